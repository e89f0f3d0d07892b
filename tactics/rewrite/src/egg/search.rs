//! Growing the e-graph, a round at a time, until the two sides of the goal meet.

use egg::Id;
use holm_logic::matching::Match;
use holm_logic::prelude::*;

use super::ac::{self, Bag};
use super::graph::{Graph, Node, Reason};
use crate::{Rule, blame};

/// How many matches a rule may have in one round at first. One with more sits some rounds out,
/// and may then have twice as many, so that no rule crowds out the others.
const FIRST_ALLOWANCE: usize = 64;
/// The largest term that is walked as a tree: a bag for its operands, or a pattern in the graph.
const LARGEST_TREE: u32 = 5_000;

/// One direction of a rule.
struct Direction {
    rule: Rule,
    /// How often it has had too many matches.
    bans: u32,
    /// The round in which it comes back.
    resumes: u32,
    /// How many nodes its instances have added to the graph.
    nodes: usize,
}

pub struct Search<'a> {
    env: &'a Env,
    pub(super) graph: Graph,
    pub(super) bags: Vec<Bag>,
    directions: Vec<Direction>,
    pub(super) claim: Term,
    pub(super) sides: [Term; 2],
    /// What a variable that matching leaves open ranges over.
    seeds: Vec<Term>,
    steps: u64,
    is_saturated: bool,
}

/// Finds the matches of one pattern.
struct Matcher<'g> {
    graph: &'g Graph,
    variables: &'g [Term],
    steps: u64,
    /// It gives up at this many steps.
    limit: u64,
}

impl Matcher<'_> {
    /// Appends each way to extend `found` so that `pattern` stands for a term of `class`.
    fn extend<'r>(
        &mut self,
        pattern: &Term,
        class: Id,
        found: &Match<'r>,
        all: &mut Vec<Match<'r>>,
    ) {
        let class = &self.graph.classes[class];
        let mut as_term = |term: &Term| {
            let mut trial = found.clone();
            all.extend(trial.extend(pattern, term).then_some(trial));
        };
        self.steps += 1;
        if interrupt::check().is_err() {
            self.limit = 0;
        }
        match pattern.as_app() {
            _ if self.steps > self.limit => {}
            Some((function, argument)) if number::as_nat(pattern).is_none() => {
                for node in &class.nodes {
                    let Node::App([f, x]) = node else { continue };
                    let mut partial = Vec::new();
                    self.extend(function, *f, found, &mut partial);
                    partial.iter().for_each(|found| self.extend(argument, *x, found, all));
                }
            }
            _ if self.variables.contains(pattern) || pattern.as_abs().is_some() => {
                as_term(&class.data)
            }
            _ => class.nodes.iter().for_each(|node| match node {
                Node::Leaf(leaf) if leaf == pattern || pattern.has_type_variables() => {
                    as_term(leaf)
                }
                _ => {}
            }),
        }
    }
}

impl<'a> Search<'a> {
    pub fn new(env: &'a Env, rules: &[Rule], claim: &Term, guides: &[Term]) -> Result<Self> {
        let sides = match claim.formula() {
            Formula::Eq(a, b) => [a.clone(), b.clone()],
            Formula::Not(denied) => [denied.clone(), connective::falsity()],
            _ => [claim.clone(), connective::truth()],
        };
        let mut known: Vec<&Term> = sides.iter().chain(guides).collect();
        known.extend(
            rules
                .iter()
                .filter(|rule| rule.variables.is_empty())
                .flat_map(|rule| [&rule.left, &rule.right]),
        );
        let (mut graph, mut seeds, mut seen) = (Graph::new(), Vec::new(), Set::default());
        for term in known {
            graph.add(term)?;
            let digits: Set<&Term> = term
                .subterms()
                .filter(|part| number::as_nat(part).is_some())
                .filter_map(|part| Some(part.as_app()?.1))
                .collect();
            seeds.extend(
                term.subterms()
                    .filter(|part| {
                        part.loose() == 0 && !digits.contains(part) && seen.insert(*part)
                    })
                    .cloned(),
            );
        }
        let mut directions = Vec::new();
        for rule in rules {
            let is_claim = rule.right.is_true() || rule.right.is_false();
            let ways = std::iter::once(rule.clone()).chain((!is_claim).then(|| rule.reversed()));
            directions.extend(ways.map(|rule| Direction { rule, bans: 0, resumes: 0, nodes: 0 }));
        }
        Ok(Self {
            env,
            graph,
            bags: Bag::among(rules),
            directions,
            claim: claim.clone(),
            sides,
            seeds,
            steps: 0,
            is_saturated: false,
        })
    }

    /// Whether the sides meet within the budget.
    pub fn run(&mut self, budget: u64) -> Result<bool> {
        self.grow(budget).map_err(|error| self.with_busiest(error))
    }

    fn grow(&mut self, budget: u64) -> Result<bool> {
        for round in 0.. {
            let mut has_grown = self.tidy()?;
            if self.graph.are_equal(&self.sides[0], &self.sides[1])? {
                return Ok(true);
            } else if self.steps > budget {
                break;
            }
            let size = self.graph.classes.total_size();
            let rules: Vec<Rule> =
                self.directions.iter().map(|direction| direction.rule.clone()).collect();
            let mut matches = Vec::new();
            for (place, rule) in rules.iter().enumerate() {
                matches.push(self.matches(place, rule, round, budget)?);
            }
            for (place, (rule, found)) in rules.iter().zip(&matches).enumerate() {
                let before = self.graph.classes.nodes().len();
                for found in found {
                    has_grown |= self.apply(rule, found)?;
                }
                self.directions[place].nodes += self.graph.classes.nodes().len() - before;
            }
            if !has_grown && size == self.graph.classes.total_size() {
                let Some(next) = self
                    .directions
                    .iter()
                    .map(|d| d.resumes)
                    .filter(|&resumes| resumes > round)
                    .min()
                else {
                    self.is_saturated = self.steps <= budget;
                    break;
                };
                self.directions
                    .iter_mut()
                    .for_each(|d| d.resumes = d.resumes.saturating_sub(next - round - 1));
            }
        }
        Ok(false)
    }

    /// Folds numerals, sorts bags and restores congruence, until that changes nothing.
    fn tidy(&mut self) -> Result<bool> {
        let mut has_grown = false;
        loop {
            interrupt::check()?;
            self.graph.classes.rebuild();
            let mut tops = Vec::new();
            for class in
                self.graph.classes.classes().filter(|class| class.data.ty().as_fun().is_none())
            {
                for node in &class.nodes {
                    let Node::App([f, x]) = node else { continue };
                    interrupt::check()?;
                    tops.push(self.graph.classes[*f].data.app(&self.graph.classes[*x].data)?);
                }
            }
            // The simplest `f a` need not have the simplest `a`: a numeral is larger than a variable.
            for top in &mut tops {
                interrupt::check()?;
                let (head, arguments) = top.spine();
                let simplest = arguments.into_iter().map(|argument| self.graph.simplest(argument));
                *top = head.apply(&simplest.collect::<Result<Vec<_>>>()?)?;
            }
            self.steps += tops.len() as u64;
            let mut is_changed = false;
            for term in &tops {
                is_changed |= self.settle(term)?;
            }
            self.graph.classes.rebuild();
            has_grown |= is_changed;
            if !is_changed
                || self.graph.are_equal(&self.sides[0], &self.sides[1])?
                || tops.len() > 20_000
            {
                return Ok(has_grown);
            }
        }
    }

    fn settle(&mut self, term: &Term) -> Result<bool> {
        interrupt::check()?;
        let computed = match term.as_eq() {
            Some((a, b)) if a == b => Some(Thm::refl(a)?.eq_true()?),
            _ if crate::simp::is_numeral(&self.graph.simplest(term)?) => None,
            _ => crate::simp::compute(self.env, term)?,
        };
        if let Some(equation) = computed {
            return self.graph.unite(term, &equation.rhs()?.clone(), || Reason::Computed(equation));
        }
        let Some((place, operator)) = self.bag_of(term) else { return Ok(false) };
        let mut operands = ac::operands(operator, term);
        // Numerals come last, where they stand next to each other.
        operands.sort_by_key(|operand| (crate::simp::is_numeral(operand), *operand));
        self.graph.unite(term, &ac::join(operator, &operands)?, || Reason::Rearranged(place))
    }

    fn bag_of<'t>(&self, term: &'t Term) -> Option<(usize, &'t Term)> {
        let mut bags = self.bags.iter().enumerate().filter(|_| term.size() <= LARGEST_TREE);
        bags.find_map(|(place, bag)| Some((place, bag.operator(term)?)))
    }

    /// The matches of one direction in this round, with every variable fixed.
    fn matches<'r>(
        &mut self,
        place: usize,
        rule: &'r Rule,
        round: u32,
        budget: u64,
    ) -> Result<Vec<Match<'r>>> {
        interrupt::check()?;
        let Direction { bans, resumes, .. } = self.directions[place];
        if resumes > round {
            return Ok(Vec::new());
        }
        let (allowance, start) =
            (FIRST_ALLOWANCE << bans.min(20), Match::new(&rule.variables, &rule.rigid));
        self.match_bags(rule, &start, budget)?;
        let mut found = Vec::new();
        // A left side that matches anything would make every class grow in every round. Such a one
        // is matched with the simplest term of each class alone, as is one that is large or binds.
        let is_open = rule.variables.contains(rule.left.head())
            || rule.left.size() > LARGEST_TREE
            || rule.left.subterms().any(|part| {
                part.as_abs().is_some() && rule.variables.iter().any(|v| part.has_free(v))
            });
        if rule.variables.contains(&rule.left)
            || rule.variables.is_empty() && !rule.left.has_type_variables()
        {
            found.push(start);
        } else {
            let mut matcher = Matcher {
                graph: &self.graph,
                variables: &rule.variables,
                steps: self.steps,
                limit: budget,
            };
            for class in self.graph.classes.classes() {
                if rule.left.ty().has_variables() || rule.left.ty() == class.data.ty() {
                    let mut trial = start.clone();
                    match is_open {
                        true => {
                            found.extend(trial.extend(&rule.left, &class.data).then_some(trial))
                        }
                        false => matcher.extend(&rule.left, class.id, &start, &mut found),
                    }
                }
                if found.len() > allowance {
                    break;
                }
            }
            self.steps = matcher.steps;
            interrupt::check()?;
        }
        for variable in &rule.variables {
            let parts = || rule.conditions.iter().chain([&rule.left, &rule.right]);
            if found.first().is_some_and(|first| first.unsolved().any(|open| open == variable))
                && parts().any(|part| part.has_free(variable))
            {
                found = self.range_over_seeds(variable, &found, allowance)?;
            }
        }
        self.steps += found.len() as u64 * u64::from(rule.right.size().min(20));
        if found.len() > allowance {
            let direction = &mut self.directions[place];
            (direction.bans, direction.resumes) = (bans + 1, round + 2 + bans);
            found.clear();
        }
        Ok(found)
    }

    fn range_over_seeds<'r>(
        &mut self,
        variable: &Term,
        found: &[Match<'r>],
        allowance: usize,
    ) -> Result<Vec<Match<'r>>> {
        let mut seen = Set::default();
        let mut values = self
            .seeds
            .clone()
            .iter()
            .map(|seed| self.graph.simplest(seed))
            .collect::<Result<Vec<_>>>()?;
        values.retain(|value| seen.insert(value.clone()));
        let extended = found.iter().flat_map(|found| {
            values.iter().filter_map(|value| {
                let mut trial = found.clone();
                trial.extend(variable, value).then_some(trial)
            })
        });
        Ok(extended.take(allowance + 1).collect())
    }

    /// If the left side of `rule` is a bag, finds its operands among those of larger bags, and
    /// groups them so that the rule applies in the next round.
    fn match_bags(&mut self, rule: &Rule, start: &Match, budget: u64) -> Result<()> {
        let is_law = |bag: &Bag| {
            [&bag.associative, &bag.commutative]
                .iter()
                .any(|law| law.name == rule.name && law.left.size() == rule.left.size())
        };
        let Some((place, own)) =
            self.bag_of(&rule.left).filter(|(place, _)| !is_law(&self.bags[*place]))
        else {
            return Ok(());
        };
        let mut patterns = ac::operands(own, &rule.left);
        if rule.right.size() > rule.left.size() {
            return Ok(());
        }
        // The most specific come first, and a bare variable is then known or takes one operand.
        patterns.sort_by(|a, b| b.cmp(a));
        for side in self.sides.clone() {
            for term in self.graph.simplest(&side)?.subterms().filter(|term| term.loose() == 0) {
                let Some((_, operator)) = self.bag_of(term).filter(|found| found.0 == place) else {
                    continue;
                };
                let mut rest = ac::operands(operator, term);
                let Some(found) = pick(&patterns, &mut rest, start, &mut self.steps, budget)?
                else {
                    continue;
                };
                let instance = found.term(&rule.left)?;
                rest.insert(0, &instance);
                // A variable may stand for a bag, whose operands would then count twice.
                let (grouped, count) =
                    (ac::join(operator, &rest)?, ac::operands(operator, term).len());
                if ac::operands(operator, &grouped).len() == count {
                    self.graph.unite(term, &grouped, || Reason::Rearranged(place))?;
                }
            }
        }
        self.graph.classes.rebuild();
        Ok(())
    }

    /// Unites the sides of an instance whose conditions are known. False if that is nothing new.
    fn apply(&mut self, rule: &Rule, found: &Match) -> Result<bool> {
        interrupt::check()?;
        let (left, truth) = (found.term(&rule.left)?, connective::truth());
        let conditions = rule
            .conditions
            .iter()
            .map(|condition| found.term(condition))
            .collect::<Result<Vec<_>>>()?;
        let sides = |condition: &Term| match condition.formula() {
            Formula::Not(denied) => (denied.clone(), connective::falsity()),
            Formula::Eq(a, b) => (a.clone(), b.clone()),
            _ => (condition.clone(), truth.clone()),
        };
        for (a, b) in conditions.iter().map(sides) {
            if !self.graph.are_equal(&a, &b)? {
                return Ok(false);
            }
        }
        let right = found.term(&rule.right)?;
        if self.graph.are_equal(&left, &right)? {
            return Ok(false);
        }
        // Explained later, a condition might rest on the very union that it allows.
        let conditions = conditions
            .iter()
            .map(sides)
            .map(|(a, b)| self.graph.explain(&a, &b))
            .collect::<Result<_>>()?;
        let (types, values) = found.substitution()?;
        self.graph.unite(&left, &right, || Reason::Rule {
            rule: rule.clone(),
            types,
            values,
            conditions,
        })
    }

    /// The names of the facts that it may use.
    pub fn fact_names(&self) -> Vec<Name> {
        self.directions.iter().map(|direction| direction.rule.name.clone()).collect()
    }

    /// Adds to `error` the rules that made most of the graph.
    fn with_busiest(&self, error: Error) -> Error {
        let mut busiest = Vec::from_iter(&self.directions);
        busiest.sort_by_key(|direction| std::cmp::Reverse(direction.nodes));
        let most = busiest.first().map_or(0, |direction| direction.nodes);
        let large = busiest.iter().take(4).filter(|direction| direction.nodes > most / 4);
        match blame::list(large.map(|direction| &direction.rule.name)) {
            Some(names) => error.note(error!("most of its terms came from {names}")),
            None => error,
        }
    }

    /// Where the search stood when it gave up.
    pub fn failure(&mut self, budget: u64) -> Error {
        let mut error = match self.is_saturated {
            true => error!("`egg` has applied the rules in every way, and the sides have not met"),
            false => error!("`egg` has not joined the sides in {budget} steps"),
        };
        for (name, side) in ["left", "right"].into_iter().zip(self.sides.clone()) {
            if let Ok(simplest) = self.graph.simplest(&side) {
                error = error.note(error!("the smallest form of the {name} side is {}", simplest));
            }
        }
        if self.is_saturated {
            return error;
        }
        self.with_busiest(error).note(error!("a term on the way may help, as in `egg [..] using t`; `egg (steps := {})` searches for longer", budget.saturating_mul(4)))
    }
}

/// Takes an operand out of `rest` for each pattern, if a way is found before `steps` reach `limit`.
fn pick<'r>(
    patterns: &[&Term],
    rest: &mut Vec<&Term>,
    found: &Match<'r>,
    steps: &mut u64,
    limit: u64,
) -> Result<Option<Match<'r>>> {
    let Some((pattern, others)) = patterns.split_first() else { return Ok(Some(found.clone())) };
    for place in 0..rest.len() {
        interrupt::check()?;
        *steps += 1;
        let mut trial = found.clone();
        if *steps <= limit && trial.extend(pattern, rest[place]) {
            let operand = rest.remove(place);
            if let Some(found) = pick(others, rest, &trial, steps, limit)? {
                return Ok(Some(found));
            }
            rest.insert(place, operand);
        }
    }
    Ok(None)
}
