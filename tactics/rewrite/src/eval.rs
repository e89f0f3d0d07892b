//! Computation as a theorem: call by value, over the equations of definitions.
//!
//! A constant whose definition cannot be run, such as an operation of an abstract type, is left
//! to the facts marked `@[compute]` and then to the simplifier.

use std::rc::Rc;

use holm_basic::edit;
use holm_data::{Datatype, SplitKind};
use holm_goal::{Call, Context, Goal, Progress, Tactic};
use holm_logic::Origin;
use holm_logic::conv::Change;
use holm_logic::prelude::*;

use crate::simp::{choose_branch, compute, is_value, reduce_match};
use crate::{Options, Rule, Simplifier};

pub(crate) const TACTICS: &[Tactic] = &[
    Tactic {
        name: "decide",
        syntax: "decide",
        help: "Proves the goal by computing it. Quantifiers must range over a finite datatype, a \
               list, or numbers between bounds.",
        example: "def fib (n : nat) : nat := if n < 2 then n else fib (n - 1) + fib (n - 2)\n\
                  theorem example : fib 50 = 12586269025 /\\ forall n, n < 9 -> fib n <= n * n by decide",
        run: decide,
    },
    Tactic {
        name: "compute",
        syntax: "compute | compute at h",
        help: "Replaces each subterm that has no variables by its value.",
        example: "def square (n : nat) : nat := n * n\n\
                  theorem example (p : nat -> bool) : p 144 -> p (square 12) by { compute; intro h; exact h }",
        run: compute_closed,
    },
];

lemmas! {
    TRUE_AND = "true_and";
    FALSE_AND = "false_and";
    TRUE_OR = "true_or";
    FALSE_OR = "false_or";
    TRUE_IMP = "true_imp";
    FALSE_IMP = "false_imp";
}

/// How deeply calls may nest. Calls in tail position do not count.
const DEEPEST: usize = 150_000;
/// The number of remembered results at which they are forgotten.
const MOST_REMEMBERED: usize = 1 << 20;

/// What a constant does.
enum Meaning {
    Constructor,
    /// It is an `if`, a `match` or a `let`, with this many arguments.
    Branching(SplitKind, usize),
    /// These equations are tried in order, and then the simplifier if `is_abstract`.
    Function {
        rules: Vec<Rule>,
        is_abstract: bool,
    },
}

/// Computes the values of terms, and remembers them.
pub struct Evaluator<'a> {
    env: &'a Env,
    /// By the constant at one type.
    meanings: Map<Term, Rc<Meaning>>,
    values: Map<Term, Change>,
    simplifier: Simplifier<'a>,
    depth: usize,
}

/// `⊢ term = its value`. What cannot be computed stays in the value as it is.
pub fn evaluate(env: &Env, term: &Term) -> Result<Thm> {
    conv::equation(term, Evaluator::new(env).evaluate(term)?)
}

/// Whether a value of `datatype` can hold another, in which case the type has a size.
pub fn is_recursive_type(datatype: &Datatype) -> bool {
    datatype.size_equations().is_ok_and(|equations| !equations.is_empty())
}

/// Whether running `body` would expose a choice, an unbounded search or the inside of a type.
fn is_abstract(body: &Term) -> bool {
    body.subterms().filter_map(Term::as_const).any(|constant| {
        !matches!(constant.origin(), Origin::Equality | Origin::Defined(..))
            || **constant.name() == *"set.collect"
    })
}

impl<'a> Evaluator<'a> {
    /// An evaluator for the definitions of `env`.
    pub fn new(env: &'a Env) -> Self {
        let simplifier = Simplifier::new(env, Options { steps: u64::MAX, ..Options::default() });
        Self { env, meanings: Map::default(), values: Map::default(), simplifier, depth: 0 }
    }

    /// The change from `term` to its value.
    pub fn evaluate(&mut self, term: &Term) -> Result<Change> {
        if let Some(known) = self.values.get(term) {
            return Ok(known.clone());
        } else if self.depth >= DEEPEST {
            fail!("this computation nests more than {DEEPEST} calls");
        }
        self.depth += 1;
        let outcome = self.run(term);
        self.depth -= 1;
        let change = outcome?;
        if self.values.len() >= MOST_REMEMBERED {
            self.values.clear();
        }
        self.values.insert(conv::result(term, &change).clone(), None);
        self.values.insert(term.clone(), change.clone());
        Ok(change)
    }

    fn run(&mut self, term: &Term) -> Result<Change> {
        let mut whole = None;
        loop {
            interrupt::check()?;
            let current = conv::result(term, &whole).clone();
            if let Some(known) = self.values.get(&current) {
                return conv::then(whole, known.clone());
            }
            let (inside, step) = self.step(&current)?;
            let is_value = step.is_none();
            whole = conv::then(whole, conv::then(inside, step)?)?;
            if is_value {
                return Ok(whole);
            }
        }
    }

    /// Evaluates the parts that `term` needs, and then takes one step at its top.
    fn step(&mut self, term: &Term) -> Result<(Change, Change)> {
        let (head, arguments) = term.spine();
        if number::as_numeral(term).is_some_and(|_| number::Number::of(term.ty()).is_some()) {
            return Ok((None, None));
        }
        let meaning = head.as_const().map(|constant| self.meaning(head, constant)).transpose()?;
        if let Some(Meaning::Branching(kind, count)) =
            meaning.as_deref().filter(|_| !arguments.is_empty())
        {
            if let Some((function, _)) = term.as_app().filter(|_| arguments.len() > *count) {
                let chosen = self.evaluate(function)?;
                return Ok((None, conv::app(term, chosen, None)?));
            } else if arguments.len() == *count {
                let (known, term) = self.first_argument(term)?;
                return Ok((
                    known,
                    match kind {
                        SplitKind::If => choose_branch(&term)?,
                        SplitKind::Match(datatype) => reduce_match(datatype, &term)?,
                        SplitKind::Let => Some(conv::unfold(&term)?),
                    },
                ));
            }
        }
        if let Some(outcome) = self.connective(term)? {
            return Ok(outcome);
        }
        let inside = conv::arguments(term, &mut |argument| self.evaluate(argument))?;
        let term = conv::result(term, &inside);
        let step = match meaning.as_deref() {
            Some(Meaning::Function { rules, is_abstract }) => {
                self.call(term, rules, *is_abstract)?
            }
            Some(_) => None,
            None => conv::beta_head(term)?,
        };
        Ok((inside, step))
    }

    /// The change to `term` from evaluating its first argument, and what it then is.
    fn first_argument(&mut self, term: &Term) -> Result<(Change, Term)> {
        let value = self.evaluate(term.spine().1[0])?;
        let known =
            value.map(|equation| holm_data::replace_subject(term, &equation)).transpose()?;
        let result = conv::result(term, &known).clone();
        Ok((known, result))
    }

    /// `/\`, `\/` and `->` look at their right side only if they must.
    fn connective(&mut self, term: &Term) -> Result<Option<(Change, Change)>> {
        let (lemmas, right) = match term.formula() {
            Formula::And(_, right) => ([&TRUE_AND, &FALSE_AND], right),
            Formula::Or(_, right) => ([&TRUE_OR, &FALSE_OR], right),
            Formula::Imp(_, right) => ([&TRUE_IMP, &FALSE_IMP], right),
            _ => return Ok(None),
        };
        let (known, term) = self.first_argument(term)?;
        let step = match term.spine().1[0].formula() {
            Formula::True => Some(lemmas[0].apply(&[right], &[])?),
            Formula::False => Some(lemmas[1].apply(&[right], &[])?),
            _ => None,
        };
        Ok(Some((known, step)))
    }

    fn call(&mut self, term: &Term, rules: &[Rule], is_abstract: bool) -> Result<Change> {
        if let Some(equation) = compute(self.env, term)? {
            return Ok(Some(equation));
        }
        let count = term.spine().1.len();
        for rule in rules.iter().filter(|rule| rule.left.spine().1.len() <= count) {
            if let Some(equation) = rewrite_head(rule, term, count - rule.left.spine().1.len())? {
                return Ok(Some(equation));
            }
        }
        if let Some(cases) = self.enumerate(term)? {
            return Ok(Some(cases));
        }
        let change = if is_abstract { self.simplifier.simplify(term)? } else { None };
        Ok(change.filter(|equation| equation.rhs().is_ok_and(|value| value != term)))
    }

    /// `⊢ (forall x, p x) = (p A /\ (forall y, p (B y)) /\ ..)`, over a datatype that is not recursive.
    fn enumerate(&self, term: &Term) -> Result<Change> {
        let Some(predicate) = term.as_forall() else { return Ok(None) };
        let subject = conv::argument_for(predicate, &[])?;
        let is_finite = |datatype: &Datatype| {
            number::Number::of(datatype.ty()).is_none() && !is_recursive_type(datatype)
        };
        let Some(datatype) = Datatype::of(self.env, subject.ty()).filter(is_finite) else {
            return Ok(None);
        };
        let alternatives = datatype.cases(&subject, &[predicate.clone(), subject.clone()])?;
        let (whole, mut parts) = (Thm::assume(term)?, Vec::new());
        for branch in &alternatives.branches {
            let value = Thm::assume(&branch.condition)?.rhs()?.clone();
            parts.push(whole.spec(&value)?.generalize_all(&branch.variables)?);
        }
        let forward = Thm::and_all(&parts)?;
        let (claim, mut rest, mut proofs) =
            (predicate.beta_apply(&subject)?, Thm::assume(forward.concl())?, Vec::new());
        for (place, branch) in alternatives.branches.iter().enumerate() {
            let part = if place + 1 == parts.len() { rest.clone() } else { rest.left()? };
            rest = if place + 1 == parts.len() { rest } else { rest.right()? };
            let same = Thm::assume(&branch.condition)?.sym()?.ap_term(predicate)?;
            proofs.push(
                same.eq_mp(&part.spec_all(&branch.variables)?.fit(same.lhs()?)?)?.fit(&claim)?,
            );
        }
        let backward = alternatives.join(&claim, &proofs)?.generalize(&subject)?.fit(term)?;
        Ok(Some(backward.deduct_antisym(&forward)?))
    }

    fn meaning(&mut self, head: &Term, constant: &Const) -> Result<Rc<Meaning>> {
        if let Some(known) = self.meanings.get(head) {
            return Ok(known.clone());
        }
        let meaning = Rc::new(self.find_meaning(head, constant)?);
        self.meanings.insert(head.clone(), meaning.clone());
        Ok(meaning)
    }

    fn find_meaning(&self, head: &Term, constant: &Const) -> Result<Meaning> {
        let mut call = head.clone();
        for (count, ty) in (1..).zip(head.ty().uncurry().0) {
            call = call.app(&Term::var("x", ty))?;
            if let Some(kind) = SplitKind::of(self.env, &call) {
                return Ok(Meaning::Branching(kind, count));
            }
        }
        if is_value(self.env, &call) && **constant.name() != *"nat.succ" {
            return Ok(Meaning::Constructor);
        }
        let mut rules = Vec::new();
        let is_about = |value: &str| value.split(' ').next() == Some(constant.name());
        for tag in self.env.tagged("compute").iter().rev().filter(|tag| is_about(&tag.value)) {
            rules.extend(Rule::of_entry(&tag.entry)?);
        }
        let is_built_in = number::operator(constant).is_some()
            || ["nat.bit0", "nat.bit1", "nat.rec"].contains(&&**constant.name())
            || constant.name().starts_with("word.");
        let definition = self
            .env
            .constant_fact(constant, "")
            .filter(|fact| !is_built_in && !is_abstract(fact.claim()));
        let is_abstract = definition.is_none();
        // The equations for each pattern are quicker than the whole, which has a `match` to reduce.
        for fact in definition.iter().flat_map(|whole| {
            self.env.constant_fact(constant, "equations").into_iter().chain([whole.clone()])
        }) {
            rules.extend(Rule::of_fact(constant.name(), &fact)?);
        }
        rules.retain(|rule| {
            rule.conditions.is_empty() && rule.left.head().as_const() == Some(constant)
        });
        Ok(Meaning::Function { rules, is_abstract })
    }
}

/// Rewrites `term` without its last `extra` arguments.
fn rewrite_head(rule: &Rule, term: &Term, extra: usize) -> Result<Change> {
    match term.as_app().filter(|_| extra > 0) {
        Some((function, _)) => conv::app(term, rewrite_head(rule, function, extra - 1)?, None),
        None => rule.matches(term).map(|found| rule.instance(&found, term, &[])).transpose(),
    }
}

fn decide(context: &Context, goal: &Goal, _: &Call) -> Result<Progress> {
    let bound = connective::forall(&goal.target.free_vars(), &goal.target)?;
    let mut evaluator = Evaluator::new(context.env);
    let value = conv::equation(&goal.target, evaluator.evaluate(&goal.target)?)?;
    match value.rhs()?.formula() {
        Formula::True => return value.holds().map(Progress::done),
        Formula::False => {
            let error = error!("{} is false", goal.target);
            let sides = goal
                .target
                .as_call::<2>()
                .filter(|(_, [a, _])| !a.ty().is_bool())
                .map_or(Vec::new(), |(_, sides)| sides.to_vec());
            let values = sides.into_iter().filter_map(|side| {
                Some((side, evaluator.evaluate(side).ok()??.rhs().ok()?.clone()))
            });
            return Err(values
                .fold(error, |error, (side, value)| error.note(error!("{} is {}", side, value))));
        }
        _ => {}
    }
    // The goal's variables may range over finite types.
    match evaluator
        .evaluate(&bound)?
        .filter(|value| value.rhs().is_ok_and(|v| v.is_true() || v.is_false()))
    {
        Some(value) if value.rhs()?.is_true() => {
            value.holds()?.spec_all(&goal.target.free_vars()).map(Progress::done)
        }
        Some(_) => fail!("{} is false", bound),
        None => fail!("the computation stops at {}", value.rhs()?),
    }
}

fn compute_closed(context: &Context, goal: &Goal, call: &Call) -> Result<Progress> {
    let (mut evaluator, mut is_changed) = (Evaluator::new(context.env), false);
    let mut progress = Progress::unchanged(goal.clone());
    for place in edit::places(goal, call)? {
        let is_closed = |part: &Term| part.variable_bits() == 0 && part.ty().as_fun().is_none();
        let convert =
            &mut |part: &Term| if is_closed(part) { evaluator.evaluate(part) } else { Ok(None) };
        let change =
            edit::top_down(edit::claim_at(goal, &place)?, &[], &|part| !is_closed(part), convert)?;
        is_changed |= change.is_some();
        progress = progress.then(|goal| {
            edit::change_at(goal, &place, change.clone())?
                .then(|goal| crate::simp::settle(goal, &place))
        })?;
    }
    if !is_changed {
        fail!("there is nothing to compute");
    }
    Ok(progress)
}
