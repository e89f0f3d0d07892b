//! Which facts are likely to help: those that share rare symbols with the goal, and those that
//! proved similar theorems. It reads statements alone, so no proof is replayed.

use holm_goal::Goal;
use holm_logic::number::Op;
use holm_logic::prelude::*;
use holm_logic::{Entry, Space};

use crate::citations;

/// How many similar theorems vote for the facts that proved them.
const NEIGHBOURS: usize = 16;
/// How many of the best facts lend their symbols to the goal in the second round.
const LENDERS: usize = 6;
/// How many of the latest facts are preferred, as a proof often builds on what stands above it.
const RECENT: usize = 12;

/// A constant, or a constant with the head of one of its arguments.
type Feature = (Const, Option<Const>);

struct Profile {
    entry: Entry,
    features: Vec<usize>,
    /// Whether it is a fact of linear arithmetic, which `smt` knows without being told.
    is_routine: bool,
}

/// The facts in scope.
pub struct Ranker<'a> {
    env: &'a Env,
    facts: Vec<Profile>,
    /// By an entry's address.
    places: Map<usize, usize>,
    numbers: Map<Feature, usize>,
    /// For each feature, how rare it is and whether it is a constant alone.
    weights: Vec<(f32, bool)>,
}

fn is_logical(constant: &Const) -> bool {
    let names = [
        "=", "forall", "exists", "and", "or", "not", "imp", "true", "false", "ite", "let_in",
        "trigger",
    ];
    names.contains(&&**constant.name())
}

fn is_linear(constant: &Const) -> bool {
    let is_digit =
        [&number::ZERO, &number::BIT0, &number::BIT1].iter().any(|digit| digit.is(constant));
    is_digit
        || matches!(
            number::operator(constant),
            Some((_, Op::Add | Op::Sub | Op::Neg | Op::Le | Op::Lt | Op::OfNat))
        )
}

fn features(formula: &Term) -> impl Iterator<Item = Feature> {
    formula.subterms().filter_map(|term| {
        let head = term.head().as_const()?;
        let Some((_, argument)) = term.as_app() else {
            return (!is_logical(head)).then(|| (head.clone(), None));
        };
        let inner = argument.head().as_const().filter(|inner| !is_logical(inner))?;
        (!is_logical(head) || &**head.name() == "=").then(|| (head.clone(), Some(inner.clone())))
    })
}

/// Whether it concludes a predicate variable, as an induction rule does, and so fits every goal.
fn is_scheme(mut claim: &Term) -> bool {
    while let Some(inner) =
        claim.as_imp().map(|(_, q)| q).or_else(|| Some(claim.as_forall()?.as_abs()?.2))
    {
        claim = inner;
    }
    claim.head().as_const().is_none()
}

/// The places of the positive scores, best first.
fn best(scores: &[f32]) -> Vec<usize> {
    let mut places = Vec::from_iter((0..scores.len()).rev().filter(|&place| scores[place] > 0.0));
    places.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    places
}

impl<'a> Ranker<'a> {
    pub fn new(env: &'a Env) -> Result<Self> {
        let (mut facts, mut places, mut numbers) = (Vec::new(), Map::default(), Map::default());
        let mut weights = Vec::<(f32, bool)>::new();
        for entry in
            env.entries().filter(|entry| entry.space() == Space::Fact && !entry.is_hidden())
        {
            interrupt::check()?;
            let fact = entry.fact()?;
            let is_visible =
                env.get(Space::Fact, entry.name()).map(Entry::address) == Some(entry.address());
            if !is_visible || entry.in_library() && is_scheme(fact.claim()) {
                continue;
            }
            let (mut own, mut is_routine) = (Vec::new(), true);
            for feature in features(fact.claim()) {
                is_routine &= feature.1.is_some() || is_linear(&feature.0);
                let is_plain = feature.1.is_none();
                own.push(*numbers.entry(feature).or_insert_with(|| {
                    weights.push((0.0, is_plain));
                    weights.len() - 1
                }));
            }
            own.sort_unstable();
            own.dedup();
            own.iter().for_each(|&feature| weights[feature].0 += 1.0);
            places.insert(entry.address(), facts.len());
            facts.push(Profile { entry: entry.clone(), features: own, is_routine });
        }
        weights.iter_mut().for_each(|(uses, _)| *uses = ((facts.len() + 1) as f32 / *uses).ln());
        Ok(Self { env, facts, places, numbers, weights })
    }

    /// The definitions of the goal's constants, but for those that arithmetic knows.
    pub fn definitions(&self, goal: &Goal) -> Vec<Entry> {
        let mut found = Vec::<Entry>::new();
        for (constant, inner) in goal.terms().iter().rev().flat_map(features) {
            if inner.is_none()
                && !is_linear(&constant)
                && number::operator(&constant).is_none_or(|(_, op)| op == Op::Pow)
                && let Some(owner) = self.env.constant_entry(&constant)
                && let Some(entry) = self.env.companion(owner, Space::Fact, owner.name())
                && self.places.contains_key(&entry.address())
                && found.iter().all(|other| other.address() != entry.address())
            {
                found.push(entry.clone());
            }
        }
        found
    }

    /// How much of a fact is about what is `wanted`, times how much of that it is about.
    fn similarity(&self, fact: &Profile, wanted: &[f32]) -> f32 {
        let (mut shared, mut foreign) = (0.0, 0.0);
        for &feature in &fact.features {
            let (weight, is_plain) = self.weights[feature];
            shared += weight * wanted[feature];
            foreign += weight * (1.0 - wanted[feature]) * if is_plain { 2.0 } else { 0.4 };
        }
        shared.sqrt() * (shared / (shared + foreign + 0.1)).powi(2)
    }

    /// The facts that may help with `goal`, best first.
    pub fn rank(&self, goal: &Goal) -> Vec<Entry> {
        let mut wanted = vec![0.0f32; self.weights.len()];
        for feature in goal.terms().iter().flat_map(features) {
            self.numbers.get(&feature).into_iter().for_each(|&number| wanted[number] = 1.0);
        }
        let score = |wanted: &[f32]| {
            Vec::from_iter(self.facts.iter().map(|fact| self.similarity(fact, wanted)))
        };
        let direct = score(&wanted);
        let definitions = Vec::from_iter(
            self.definitions(goal).iter().map(|entry| self.places[&entry.address()]),
        );
        for &lender in best(&direct).iter().take(LENDERS).chain(&definitions) {
            self.facts[lender]
                .features
                .iter()
                .for_each(|&feature| wanted[feature] = wanted[feature].max(0.7));
        }
        let indirect = score(&wanted);
        let mut votes = vec![0.0; self.facts.len()];
        let is_cited = |place: &usize| self.facts[*place].entry.in_library();
        for neighbour in best(&direct).into_iter().filter(is_cited).take(NEIGHBOURS) {
            for name in citations::of(self.facts[neighbour].entry.name()) {
                let meanings = self.env.resolve(Space::Fact, name).into_iter();
                let places =
                    meanings.filter_map(|entry| self.places.get(&entry.address()).copied());
                if let Some(place) = places.max_by(|&a, &b| indirect[a].total_cmp(&indirect[b])) {
                    votes[place] += direct[neighbour].powi(2) * (0.1 + indirect[place]).sqrt();
                }
            }
        }
        let recent = (0..self.facts.len())
            .rev()
            .take(RECENT)
            .filter(|&place| indirect[place] > 0.0)
            .collect();
        let own = best(&indirect)
            .into_iter()
            .filter(|&place| !self.facts[place].entry.in_library())
            .collect();
        let rankings = [
            (1.0, best(&direct)),
            (0.6, best(&indirect)),
            (1.0, best(&votes)),
            (1.2, definitions),
            (0.3, recent),
            (0.6, own),
        ];
        let mut merged = vec![0.0; self.facts.len()];
        for (weight, ranking) in rankings {
            for (rank, place) in ranking.into_iter().enumerate() {
                merged[place] += weight / (rank + 5) as f32
                    * if self.facts[place].is_routine { 0.2 } else { 1.0 };
            }
        }
        best(&merged).into_iter().map(|place| self.facts[place].entry.clone()).collect()
    }
}
