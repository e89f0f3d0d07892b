//! The simplifier: rewriting from the inside out, until no rule applies.

mod arithmetic;
mod context;
mod defaults;
mod directed;
mod index;
mod scopes;
mod special;
mod tactic;
mod unfolding;

use std::rc::Rc;

use holm_logic::conv::Change;
use holm_logic::matching::Match;
use holm_logic::prelude::*;

use self::defaults::Defaults;
use self::directed::{Directed, Use};
use self::scopes::{Memory, Scopes};
use crate::{Rule, blame};

pub(crate) use self::arithmetic::{expose_offsets, is_numeral};
pub use self::directed::{is_recursive, is_value, unfolding_rules};
pub(crate) use self::special::{compute, take_branch};
pub(crate) use self::tactic::{TACTICS, settle};
pub use self::tactic::{simplify_all, simplify_at};

/// How deeply rewrites may nest, each inside the result of the one before.
const MOST_NESTED: usize = 20_000;
/// How deeply they may with the built-in ones, such as that of a `let`, counted in.
const MOST_NESTED_IN_ALL: usize = 150_000;
/// A time limit that passes under this many nested rewrites is blamed on their rules.
const SUSPICIOUSLY_NESTED: usize = 10;
/// A long numeral that rewriting makes counts as one rewrite for this many of its nodes.
const NODES_A_STEP: u32 = 16;
/// The nodes of a numeral with 64 binary digits, which count for nothing.
const SHORT_NUMERAL: u32 = 128;
/// How deeply the proof of a condition may use rules with conditions.
const MOST_CONDITIONS: usize = 3;

/// Proves a claim from some facts, or gives `None`.
pub type Prover<'a> = &'a dyn Fn(&[Thm], &Term) -> Result<Option<Thm>>;

/// How a [`Simplifier`] works.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// Uses the `@[simp]` facts. Without them it still knows `true`, `false` and `a = a`.
    pub defaults: bool,
    /// The number of rewrites after which it fails.
    pub steps: u64,
    /// Also sorts sums and collects their like terms, so that equal sums become one term.
    pub sorts_sums: bool,
    /// Rules that the tactics add after the given facts, just as they are.
    pub rules: &'a [Rule],
    /// Is asked for arithmetic conditions and guards that rewriting leaves open.
    pub prover: Option<Prover<'a>>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { defaults: true, steps: 200_000, sorts_sums: false, rules: &[], prover: None }
    }
}

/// A set of rules, and what they have made of the terms seen so far.
///
/// ```
/// use holm_logic::prelude::*;
/// use holm_rewrite::{Options, Simplifier};
///
/// let [a, b] = ["a", "b"].map(|name| Term::var(name, &Type::ind()));
/// let env = library::env();
/// let mut simplifier = Simplifier::new(&env, Options::default());
/// simplifier.add_hypothesis("h", &Thm::assume(&a.equals(&b)?)?)?;
/// assert_eq!(conv::result(&a, &simplifier.simplify(&a)?), &b);
/// # Ok::<(), Error>(())
/// ```
pub struct Simplifier<'a> {
    env: &'a Env,
    options: Options<'a>,
    defaults: Defaults,
    scopes: Scopes,
    /// The largest branch or conclusion, as a tree, that gets a scope of its own.
    largest_in_context: u32,
    /// What the rules assume. A bound variable must be opened apart from these.
    avoid: Vec<Term>,
    /// Default rules that the user has turned round.
    disabled: Set<Name>,
    /// The recursive calls being unfolded, each with the number of open guards above it.
    unfolding: Vec<(Term, usize)>,
    open_guards: usize,
    open_conditions: usize,
    /// The rules whose results are being simplified, outermost first.
    nested: Vec<Rule>,
    /// Their number, with the built-in rewrites.
    depth: usize,
    steps: u64,
    /// Each rule that fired, with its place in the order of first use.
    fired: Map<Name, usize>,
}

impl<'a> Simplifier<'a> {
    /// A simplifier with the default rules of `env`.
    pub fn new(env: &'a Env, options: Options<'a>) -> Self {
        Self {
            env,
            options,
            defaults: Defaults::of(env, options.defaults),
            scopes: Scopes::default(),
            largest_in_context: 0,
            avoid: Vec::new(),
            disabled: Set::default(),
            unfolding: Vec::new(),
            open_guards: 0,
            open_conditions: 0,
            nested: Vec::new(),
            depth: 0,
            steps: 0,
            fired: Map::default(),
        }
    }

    /// `⊢ term = its simplest form`.
    pub fn simplify(&mut self, term: &Term) -> Result<Change> {
        self.largest_in_context = special::largest_in_context(term);
        self.visit(term).map_err(|error| {
            let is_looping = error.stop().is_some() && self.nested.len() >= SUSPICIOUSLY_NESTED;
            let error = if is_looping { self.endless(error) } else { error };
            while self.scopes.leave() {}
            self.scopes.memory = Memory::default();
            self.nested.clear();
            self.unfolding.clear();
            (self.open_guards, self.open_conditions, self.depth) = (0, 0, 0);
            error
        })
    }

    /// The rules that have fired, in the order of first use.
    pub fn fired(&self) -> Vec<&Name> {
        let mut names = Vec::from_iter(self.fired.keys());
        names.sort_unstable_by_key(|&name| self.fired[name]);
        names
    }

    fn visit(&mut self, term: &Term) -> Result<Change> {
        if let Some(known) = self.scopes.memory.results.get(term) {
            return Ok(known.clone());
        }
        interrupt::check()?;
        let depth = self.open_conditions;
        match self.scopes.memory.pending.insert(term.clone(), depth) {
            // A rule's condition may speak of the very term that the rule is to rewrite.
            Some(outer) if outer < depth => {
                self.scopes.memory.pending.insert(term.clone(), outer);
                return Ok(None);
            }
            Some(_) => return Err(self.endless(error!("simplifying {} leads back to it", term))),
            None => {}
        }
        let change = self.normalize(term)?;
        let is_final = self.open_conditions == 0;
        let memory = &mut self.scopes.memory;
        memory.pending.remove(term);
        // Inside a condition fewer rules apply, so what is found there may not be the simplest.
        if is_final
            || change.as_ref().is_some_and(|c| c.rhs().is_ok_and(Term::is_true))
            || term.size() > 200
        {
            if let Some(equation) = &change {
                memory.results.insert(equation.rhs()?.clone(), None);
            }
            memory.results.insert(term.clone(), change.clone());
        }
        Ok(change)
    }

    fn normalize(&mut self, term: &Term) -> Result<Change> {
        // A fact about this very term may not recognise it once its parts have changed.
        if let Some(rule) = self.scopes.ground_rule(term) {
            return self.go_on(Some(&rule), rule.theorem()?);
        }
        if is_numeral(term) {
            self.defaults.meet_numeral(self.env, term)?;
            if self.depth > 0 {
                self.steps += u64::from(term.size().saturating_sub(SHORT_NUMERAL) / NODES_A_STEP);
            }
            return Ok(None);
        }
        let inside = match self.special_form(term)? {
            special::Form::Finished(change) => return Ok(change),
            special::Form::Inside(change) => change,
            special::Form::Ordinary => self.parts(term)?,
        };
        let inner = conv::result(term, &inside).clone();
        if inside.is_some()
            && let Some(known) = self.scopes.memory.results.get(&inner).cloned()
        {
            return conv::then(inside, known);
        }
        let top = self.rewrite_top(&inner)?;
        conv::then(inside, top)
    }

    fn parts(&mut self, term: &Term) -> Result<Change> {
        match term.kind() {
            Kind::App(f, x) => {
                let (function, argument) = (self.visit(f)?, self.visit(x)?);
                let contracted = special::contract(f, conv::result(x, &argument))?;
                conv::app(term, function, conv::then(argument, contracted)?)
            }
            Kind::Abs(..) => {
                conv::under_binder(term, &self.avoid.clone(), |_, body| self.visit(body))
            }
            Kind::Const(constant) => self.defaults.meet(self.env, constant.name()).map(|()| None),
            _ => Ok(None),
        }
    }

    /// Rewrites a term whose parts are simple, and simplifies what results.
    fn rewrite_top(&mut self, term: &Term) -> Result<Change> {
        if let Some(equation) = compute(self.env, term)? {
            return self.go_on(None, equation);
        }
        if let Some(rule) = self.scopes.ground_rule(term) {
            return self.go_on(Some(&rule), rule.theorem()?);
        }
        let mut candidates: Vec<Rc<Directed>> = Vec::new();
        self.scopes.candidates(term, &mut candidates);
        let given = candidates.len();
        self.defaults.candidates(term, &mut candidates);
        for (place, directed) in candidates.iter().enumerate() {
            if place >= given && self.disabled.contains(&directed.rule.name) {
                continue;
            }
            if let Some(equation) = self.try_rule(directed, term)? {
                return Ok(Some(equation));
            }
        }
        // The early library lacks the lemmas of arithmetic, and does without.
        match Error::attempt(arithmetic::normalize(term, self.options.sorts_sums))?.flatten() {
            Some(equation) => self.go_on(None, equation),
            None => Ok(None),
        }
    }

    fn try_rule(&mut self, directed: &Directed, term: &Term) -> Result<Change> {
        let rule = &directed.rule;
        let (mut exposed, mut found) = (None, rule.matches(term));
        if found.is_none() && directed.has_offsets {
            exposed = Error::attempt(expose_offsets(&rule.left, term))?.flatten();
            found = exposed.as_ref().and_then(|equation| rule.matches(equation.rhs().ok()?));
        }
        let Some(mut found) = found else { return Ok(None) };
        let redex = conv::result(term, &exposed).clone();
        let is_allowed = match directed.usage {
            Use::Freely => true,
            Use::Downhill => found.term(&rule.right)? < redex,
            Use::Equation => self.may_recur(term),
            Use::Definition => {
                self.may_recur(term) && self.is_decided(term, &found.term(&rule.right)?)?
            }
        };
        let proofs = if is_allowed { self.prove_conditions(rule, &mut found)? } else { None };
        let Some(proofs) = proofs else { return Ok(None) };
        let equation = conv::equation(
            term,
            conv::then(exposed, Some(rule.instance(&found, &redex, &proofs)?))?,
        )?;
        if equation.rhs()? == term {
            return Ok(None);
        }
        if matches!(directed.usage, Use::Freely | Use::Downhill) {
            return self.go_on(Some(rule), equation);
        }
        self.unfolding.push((term.clone(), self.open_guards));
        let change = self.go_on(Some(rule), equation)?;
        self.unfolding.pop();
        Ok(change)
    }

    /// Counts a rewrite by `rule`, or a built-in one, and simplifies its result.
    fn go_on(&mut self, rule: Option<&Rule>, equation: Thm) -> Result<Change> {
        (self.steps, self.depth) = (self.steps + 1, self.depth + 1);
        if let Some(rule) = rule.filter(|rule| !rule.name.is_empty()) {
            let place = self.fired.len();
            self.fired.entry(rule.name.clone()).or_insert(place);
        }
        let (outer, allowed) = (self.nested.len(), self.options.steps);
        self.nested.extend(rule.cloned());
        if self.steps > allowed {
            let error = error!("simplification has not ended after {allowed} rewrites");
            let more = allowed.saturating_mul(10);
            let advice = error!("if it would end, `simp (steps := {more})` allows more");
            return Err(self.endless(error).note(advice));
        } else if self.nested.len() > MOST_NESTED {
            return Err(self.endless(error!("simplification has nested {MOST_NESTED} rewrites")));
        } else if self.depth > MOST_NESTED_IN_ALL {
            return Err(
                self.endless(error!("simplification has nested {MOST_NESTED_IN_ALL} steps"))
            );
        }
        let rest = self.visit(equation.rhs()?)?;
        self.nested.truncate(outer);
        self.depth -= 1;
        conv::then(Some(equation), rest)
    }

    /// Adds to `error` the rules that seem to loop.
    fn endless(&self, mut error: Error) -> Error {
        let (earlier, recent) =
            self.nested.split_at(self.nested.len().saturating_sub(blame::RECENT));
        // The rule that drives a loop may lie far outside those that tidy up after it.
        let mut seen = Set::default();
        let recurring = earlier.iter().filter(|rule| !seen.insert((&rule.name, &rule.left)));
        let rules = Vec::from_iter(recurring.chain(recent));
        if let Some(names) = blame::list(rules.iter().map(|rule| &rule.name)) {
            error = error.note(error!("it keeps rewriting with {names}"));
        }
        let mut shown = Set::default();
        let premises = rules.iter().filter(|rule| rule.name.is_empty() && shown.insert(&rule.left));
        for rule in premises.take(3) {
            error = error
                .note(error!("it keeps rewriting {} to {}, by a premise", rule.left, rule.right));
        }
        if rules.is_empty() { error } else { error.note(error!("`rw` applies a rule once")) }
    }

    fn prove_conditions<'r>(
        &mut self,
        rule: &'r Rule,
        found: &mut Match<'r>,
    ) -> Result<Option<Vec<Thm>>> {
        let mut proofs = Vec::new();
        for condition in &rule.conditions {
            let proof = if Rule::open_variable(found, condition).is_some() {
                self.scopes.facts().find_map(|fact| {
                    let mut trial = found.clone();
                    trial.extend(condition, fact.concl()).then(|| {
                        *found = trial;
                        fact.clone()
                    })
                })
            } else {
                self.prove(&found.term(condition)?)?
            };
            let Some(proof) = proof else { return Ok(None) };
            proofs.push(proof);
        }
        Ok(Rule::open_variable(found, &rule.right).is_none().then_some(proofs))
    }

    /// The theorem of `claim`, if it is known or simplifies to something known.
    fn prove(&mut self, claim: &Term) -> Result<Option<Thm>> {
        if let Some(fact) = self.scopes.fact(claim) {
            return Ok(Some(fact));
        } else if self.open_conditions >= MOST_CONDITIONS {
            return Ok(None);
        }
        self.open_conditions += 1;
        let change = self.visit(claim)?;
        self.open_conditions -= 1;
        let rest = conv::result(claim, &change);
        let proof = match self.scopes.fact(rest) {
            _ if rest.is_true() => Some(Thm::truth()),
            None if self.open_conditions == 0 => self.ask_prover(rest)?,
            proof => proof,
        };
        proof
            .map(|proof| {
                Ok(change.as_ref().map_or(Ok(proof.clone()), |c| c.sym()?.eq_mp(&proof))?)
            })
            .transpose()
    }

    fn ask_prover(&self, claim: &Term) -> Result<Option<Thm>> {
        let is_arithmetic = |part: &&Term| holm_arith::is_atom(part.as_not().unwrap_or(part));
        match self.options.prover {
            Some(prover)
                if claim.size() <= self.largest_in_context
                    && claim.conjuncts().iter().all(is_arithmetic) =>
            {
                let facts: Vec<Thm> = self
                    .scopes
                    .facts()
                    .filter(|fact| is_arithmetic(&fact.concl()))
                    .cloned()
                    .collect();
                prover(&facts, claim)
            }
            _ => Ok(None),
        }
    }
}
