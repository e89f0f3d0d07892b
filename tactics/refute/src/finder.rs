//! The search for a model of some claims, by tests and from the prover's assignments.

use holm_formats::smtlib::Semantics;
use holm_logic::prelude::*;
use holm_smt::GaveUp;

use crate::claims::{contradiction, flatten, has_quantifier};
use crate::evaluate::{Machine, Meaning, Sort, Value};
use crate::testing::{Part, Tester};
use crate::{CHECKING_FUEL, Counterexample, Proposal, Request, reading};

/// The prover's steps for claims that evaluation leaves open.
const PROOF_STEPS: u64 = 200_000;
/// The steps of tests for the claims that do not bear on the goal, once the goal's have a model.
const BACKGROUND_STEPS: u64 = 500_000;
/// The most quantified claims with which a solver's model is likely to be checked.
const MOST_QUANTIFIED: usize = 20;
/// The most of a problem's numerals that tests use.
const MOST_NUMERALS: usize = 24;

/// A search for values that make all of some claims true. It can be resumed.
pub struct ModelFinder {
    machine: Machine,
    /// The groups of claims that have no model yet. That of the last claim is last.
    open: Vec<Part>,
    solved: Vec<Part>,
    /// The free variables, in the order in which they occur.
    unknowns: Vec<Term>,
    /// Whether a model of the claims is a model of the user's problem.
    is_exact: bool,
    candidate: Option<Counterexample>,
    claims: Vec<Term>,
    quantified: Set<Term>,
    has_witnesses: bool,
    /// Whether the claims are the assertions of an SMT-LIB query.
    is_query: bool,
}

/// The unknowns and type variables that a claim depends on.
#[derive(Default)]
struct Needs {
    symbols: Set<Term>,
    unknowns: Vec<Term>,
    sorts: Set<Type>,
    types: Vec<Type>,
}

impl Needs {
    fn add(&mut self, machine: &mut Machine, term: &Term) {
        term.type_variables().iter().for_each(|ty| self.add_type(machine, ty));
        for symbol in term.free_vars() {
            match self.symbols.insert(symbol.clone()).then(|| machine.meaning(&symbol).0) {
                Some(Meaning::Free | Meaning::Selector(..)) => self.unknowns.push(symbol),
                Some(Meaning::Defined(number)) => {
                    self.add(machine, &machine.function(number).clone())
                }
                _ => {}
            }
        }
    }

    fn add_type(&mut self, machine: &mut Machine, ty: &Type) {
        match self.sorts.insert(ty.clone()).then(|| machine.sort(ty)).as_deref() {
            Some(Sort::Element) => self.types.push(ty.clone()),
            Some(Sort::Data(variants)) => {
                let fields = variants.iter().flat_map(|variant| &variant.fields);
                fields.flat_map(Type::variables).for_each(|ty| self.add_type(machine, &ty));
            }
            _ => {}
        }
    }
}

fn root(links: &mut [usize], mut claim: usize) -> usize {
    while links[claim] != claim {
        (links[claim], claim) = (links[links[claim]], links[claim]);
    }
    claim
}

/// The claims in groups that can be given models one by one.
fn independent(machine: &mut Machine, claims: &[Term]) -> Result<Vec<Vec<Term>>> {
    let mut links: Vec<usize> = (0..claims.len()).collect();
    let mut users = Map::default();
    for (number, claim) in claims.iter().enumerate() {
        interrupt::check()?;
        let mut needs = Needs::default();
        needs.add(machine, claim);
        let types = needs.types.iter().map(|ty| Term::var("", ty));
        for shared in needs.unknowns.iter().cloned().chain(types) {
            let earlier = users.insert(shared, number).map(|earlier| root(&mut links, earlier));
            links[earlier.unwrap_or(number)] = number;
        }
    }
    let mut groups = vec![Vec::new(); claims.len()];
    for (number, claim) in claims.iter().enumerate() {
        groups[root(&mut links, number)].push(claim.clone());
    }
    groups.retain(|group| !group.is_empty());
    Ok(groups)
}

/// A conjunction that is shallow however many its parts are.
fn all_of(claims: &[Term]) -> Result<Term> {
    connective::conjunction(
        &claims.chunks(256).map(connective::conjunction).collect::<Result<Vec<_>>>()?,
    )
}

impl ModelFinder {
    /// The search for a model of `claims`, whose free variables are the unknowns.
    pub fn new(env: &Env, claims: &[Term]) -> Result<Self> {
        Self::with(Machine::new(env), claims, true)
    }

    /// The search for a model of an SMT-LIB query.
    pub fn for_query(semantics: &Semantics) -> Result<Self> {
        // No witness may have the name of a symbol that only a definition mentions.
        let functions =
            semantics.definitions.iter().flat_map(|(symbol, function)| [symbol, function]);
        let reserved = functions.map(|term| Ok(term.equals(term)?)).collect::<Result<Vec<_>>>()?;
        let mut claims = flatten(&[&reserved[..], &semantics.assertions].concat())?;
        claims.retain(|claim| !reserved.contains(claim));
        let mut machine = Machine::new(&library::env());
        machine.learn(semantics);
        let mut finder = Self::with(machine, &claims, semantics.caveat.is_none())?;
        let own: Set<Term> = all_of(&[reserved, semantics.assertions.clone()].concat())?
            .free_vars()
            .into_iter()
            .collect();
        finder.is_query = true;
        finder.has_witnesses = !finder.unknowns.iter().all(|unknown| own.contains(unknown));
        Ok(finder)
    }

    fn with(mut machine: Machine, claims: &[Term], is_exact: bool) -> Result<Self> {
        let (mut open, mut unknowns) = (Vec::new(), Vec::new());
        for claims in independent(&mut machine, claims)? {
            let (whole, mut needs) = (all_of(&claims)?, Needs::default());
            needs.add(&mut machine, &whole);
            unknowns.extend(needs.unknowns.iter().cloned());
            let (node, Needs { unknowns, types, .. }) = (machine.compile(&whole), needs);
            let mut part = Part { claims, node, unknowns, types, progress: Default::default() };
            let numerals = whole.subterms().filter_map(number::as_numeral);
            part.progress.chance.numerals = numerals.take(MOST_NUMERALS).collect();
            open.push(part);
        }
        let (solved, candidate, has_witnesses, is_query) = Default::default();
        Ok(Self {
            machine,
            open,
            solved,
            unknowns,
            is_exact,
            candidate,
            claims: claims.to_vec(),
            quantified: claims.iter().filter(|claim| has_quantifier(claim)).cloned().collect(),
            has_witnesses,
            is_query,
        })
    }

    /// Whether it has a model, and has checked it.
    pub fn is_done(&self) -> bool {
        self.is_exact && self.open.is_empty()
    }

    /// Tests small and random values for about `steps`. Returns [`Self::is_done`].
    pub fn test(&mut self, steps: u64) -> Result<bool> {
        let until = self.machine.steps.saturating_add(steps);
        while let Some(part) = self.open.last_mut() {
            let is_fixed = part.unknowns.is_empty() && part.types.is_empty();
            if is_fixed && std::mem::replace(&mut part.progress.is_tried, true) {
                break;
            }
            let is_solved = match is_fixed {
                true => holds(&mut self.machine, part)?,
                false => {
                    Tester::new(&mut self.machine, part).test(until)?
                        && holds(&mut self.machine, part)?
                }
            };
            if !is_solved {
                // Axioms that say nothing of the goal are often true whatever the values.
                return if self.solved.is_empty() || is_fixed {
                    Ok(false)
                } else {
                    self.settle_doubts()
                };
            }
            self.solved.extend(self.open.pop());
        }
        Ok(self.is_done())
    }

    /// Asks the prover about a few inputs on which tests could not evaluate the claims.
    pub fn settle_doubts(&mut self) -> Result<bool> {
        let Some(part) = self.open.last_mut() else { return Ok(self.is_done()) };
        for (size, values) in std::mem::take(&mut part.progress.doubtful) {
            part.types.iter().for_each(|ty| self.machine.set_size(ty, size));
            part.unknowns
                .iter()
                .zip(values)
                .for_each(|(unknown, value)| self.machine.set(unknown, value));
            if holds(&mut self.machine, part)? {
                self.solved.extend(self.open.pop());
                return self.test(BACKGROUND_STEPS);
            }
        }
        Ok(false)
    }

    /// Whether it has named witnesses of its own, of which another's assignment says nothing.
    pub fn has_witnesses(&self) -> bool {
        self.has_witnesses
    }

    /// Has the prover look for a model, with the help of `background`. Returns whether it proved
    /// that there is none.
    pub fn ask_prover(&mut self, background: &[Term], steps: u64) -> Result<bool> {
        let (known, finder) = ([background, &self.claims].concat(), std::cell::RefCell::new(self));
        let adopt = |gave_up: &GaveUp| drop(finder.borrow_mut().adopt(gave_up));
        let outcome = Error::attempt(crate::claims::search(&known, steps, &adopt))?;
        Ok(matches!(outcome, Some(holm_smt::Outcome::Refuted(_))))
    }

    /// Tries the model that an assignment of the prover suggests. Returns [`Self::is_done`].
    pub fn adopt(&mut self, gave_up: &GaveUp) -> Result<bool> {
        let (unknowns, types) = self.sought();
        reading::read(&mut self.machine, gave_up, &unknowns, &types)?;
        self.check()
    }

    /// Whether it is worth asking a solver. The models of a verifier's many axioms are infinite.
    pub fn is_checkable(&self) -> bool {
        self.is_exact && self.quantified.len() <= MOST_QUANTIFIED
    }

    /// Whether any claim has a quantifier.
    pub fn has_quantifiers(&self) -> bool {
        !self.quantified.is_empty()
    }

    /// What a solver should find a model of.
    pub fn request(&mut self) -> Result<Request> {
        let claims = self.open.iter().flat_map(|part| &part.claims).cloned().collect();
        Request::new(&mut self.machine, claims)
    }

    /// Tries a solver's answer to [`Self::request`]. Returns [`Self::is_done`].
    pub fn consider(&mut self, proposal: &Proposal) -> Result<bool> {
        for keeps_functions in [false, true] {
            let (unknowns, types) = self.sought();
            proposal.load(&mut self.machine, &unknowns, &types, keeps_functions);
            if self.check()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The unknowns and the type variables that have no values yet.
    fn sought(&self) -> (Vec<Term>, Vec<Type>) {
        let unknowns = self.open.iter().flat_map(|part| &part.unknowns).cloned().collect();
        (unknowns, self.open.iter().flat_map(|part| &part.types).cloned().collect())
    }

    /// Keeps the present values as a candidate, unless they are plainly no model. Those of a goal
    /// must be known to break its target, since true goals too have values that cannot be checked.
    fn note_candidate(&mut self) -> Result<bool> {
        let (mut is_likely, mut doubt) = (true, None);
        for claim in self.open.iter().flat_map(|part| &part.claims) {
            let (is_last, is_plain) =
                (Some(claim) == self.claims.last(), !self.quantified.contains(claim));
            // No finite table satisfies a verifier's axioms, and its values are of use even so.
            if is_plain || is_last || !self.is_query {
                let value = self.machine.value(claim);
                if is_plain && value.is(false) {
                    return Ok(false);
                }
                doubt = doubt.or((!value.is(true)).then(|| claim.clone()));
                is_likely &= value.is(true) || !value.is(false) && (self.is_query || !is_last);
            }
        }
        if is_likely {
            let plain = self.claims.iter().filter(|claim| !self.quantified.contains(claim));
            let mut shown = all_of(&plain.cloned().collect::<Vec<_>>())?.free_vars();
            let unknowns: Set<&Term> = self.unknowns.iter().collect();
            shown.retain(|unknown| unknowns.contains(unknown));
            let candidate = Counterexample { doubt, ..self.machine.describe(&shown, false) };
            self.candidate = Some(candidate).filter(|own| !own.values.is_empty());
        }
        Ok(true)
    }

    /// Takes the present values for each part whose claims they make true. Returns [`Self::is_done`].
    fn check(&mut self) -> Result<bool> {
        if !self.note_candidate()? {
            return Ok(false);
        }
        let mut left = Vec::new();
        while let Some(part) = self.open.pop() {
            // The rest is not worth a proof while the goal's own claims have no model.
            match (left.is_empty() || !self.solved.is_empty()) && holds(&mut self.machine, &part)? {
                true => self.solved.push(part),
                false => left.insert(0, part),
            }
        }
        self.open = left;
        Ok(!self.solved.is_empty() && self.test(BACKGROUND_STEPS)?)
    }

    /// The truth value of a formula for the present values.
    pub fn truth(&mut self, formula: &Term) -> Option<bool> {
        if let Value::Bool(truth) = self.machine.value(formula) { Some(truth) } else { None }
    }

    /// The value of a term in the model. Variables that the claims lack get the smallest values.
    pub fn value(&mut self, term: &Term, semantics: &Semantics) -> Option<Term> {
        self.machine.learn(semantics);
        let mut needs = Needs::default();
        needs.add(&mut self.machine, term);
        for variable in needs.unknowns {
            if let Value::Unknown(_) = self.machine.get(&variable) {
                let smallest = self.machine.smallest(variable.ty());
                self.machine.set(&variable, smallest);
            }
        }
        let value = self.machine.value(term);
        self.machine.term(&value, term.ty())
    }

    /// The model, made as simple as can be, or else the likeliest candidate.
    pub fn conclude(&mut self) -> Option<Counterexample> {
        if !self.open.is_empty() {
            return self.candidate.clone();
        }
        self.solved.iter_mut().for_each(|part| Tester::new(&mut self.machine, part).simplify());
        let mut found = self.machine.describe(&self.unknowns, self.is_exact);
        for part in &self.solved {
            for ty in &part.types {
                let size = self.machine.size(ty);
                self.machine.set_size(ty, size + 1);
                if !self.machine.run(&part.node, CHECKING_FUEL / 100).is(true) {
                    found.sizes.push((ty.clone(), size));
                }
                self.machine.set_size(ty, size);
            }
        }
        Some(found)
    }
}

/// Whether each claim is true for the machine's values: by evaluation, or else by a theorem.
fn holds(machine: &mut Machine, part: &Part) -> Result<bool> {
    // The evaluator takes for granted that a `nat` is not negative, and the like.
    if !part.unknowns.iter().all(|unknown| machine.fits(&machine.get(unknown), unknown.ty())) {
        return Ok(false);
    }
    let quantified = part.claims.iter().filter(|claim| has_quantifier(claim)).count();
    // A theory's many axioms can hardly be checked, and the attempt must not delay a proof.
    let fuel = CHECKING_FUEL / (1 + quantified as u64 * 2);
    if let Value::Bool(truth) = machine.run(&part.node, fuel) {
        return Ok(truth);
    }
    for claim in &part.claims {
        let node = machine.compile(claim);
        if machine.run(&node, fuel).is(true) {
            continue;
        }
        let mut values = Vec::new();
        for unknown in claim.free_vars() {
            // What stays free is proved for every value, and so for the model's.
            if let (Meaning::Free, _) = machine.meaning(&unknown) {
                values.extend(
                    machine
                        .term(&machine.get(&unknown), unknown.ty())
                        .map(|value| (unknown, value)),
                );
            }
        }
        let instance = claim.subst(&[], &values)?;
        let reduced = conv::beta_normalize(&instance)?;
        if contradiction(&[conv::result(&instance, &reduced).not()?], PROOF_STEPS)?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}
