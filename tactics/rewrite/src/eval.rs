//! Computation as a theorem: call by value, over the equations of definitions.
//!
//! A constant whose definition cannot be run, such as an operation of an abstract type, is left
//! to the facts marked `@[compute]` and then to the simplifier.

use std::collections::VecDeque;
use std::rc::Rc;

use holm_basic::edit;
use holm_bitvec::{MAX_WIDTH, is_word, width};
use holm_data::{Datatype, SplitKind};
use holm_goal::{Call, Context, Goal, Progress, Tactic};
use holm_logic::Origin;
use holm_logic::conv::Change;
use holm_logic::prelude::*;

use crate::simp::{compute, is_numeral, is_value, take_branch};
use crate::{Options, Rule, Simplifier, blame};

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
/// A term of this size that takes this many steps is quicker to redo than to remember.
const CHEAP: (u32, u64) = (300, 3);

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
struct Evaluator<'a> {
    env: &'a Env,
    /// By the constant at one type.
    meanings: Map<Term, Rc<Meaning>>,
    values: Map<Term, Change>,
    simplifier: Simplifier<'a>,
    depth: usize,
    steps: u64,
    /// The names of the last rules that fired.
    recent: VecDeque<Name>,
}

/// `⊢ term = its value`. What cannot be computed stays in the value as it is, unless it is a number
/// that is too large.
pub fn evaluate(env: &Env, term: &Term) -> Result<Thm> {
    let equation = conv::equation(term, Evaluator::new(env).evaluate(term)?)?;
    refuse_large_numbers(equation.rhs()?).map(|()| equation)
}

/// Fails with the reason, if `value` holds an operator on numerals that has been left for its size.
fn refuse_large_numbers(value: &Term) -> Result<()> {
    let is_too_wide = |ty: &Type| is_word(ty) && !ty.has_variables() && width(ty).is_none();
    for part in value.subterms().filter(|part| part.ty().as_fun().is_none()) {
        if number::as_operation::<2>(part).is_some() {
            holm_arith::evaluate(part)?;
        } else if let Some((_, word)) = part.as_app()
            && is_too_wide(word.ty())
            && part.head().as_const().is_some_and(|head| head.name().starts_with("word."))
            && number::as_numeral(part).is_none()
        {
            fail!("{} is too large to compute: a word may have {MAX_WIDTH} bits", part);
        }
    }
    Ok(())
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
    fn new(env: &'a Env) -> Self {
        let simplifier = Simplifier::new(env, Options { steps: u64::MAX, ..Options::default() });
        let (meanings, values, recent) = Default::default();
        Self { env, meanings, values, simplifier, depth: 0, steps: 0, recent }
    }

    /// The change from `term` to its value.
    fn evaluate(&mut self, term: &Term) -> Result<Change> {
        if is_numeral(term) {
            return Ok(None);
        } else if let Some(known) = self.values.get(term) {
            return Ok(known.clone());
        } else if self.depth >= DEEPEST {
            return Err(self.endless(error!("this computation nests more than {DEEPEST} calls")));
        }
        let before = self.steps;
        self.depth += 1;
        let outcome = self.run(term);
        self.depth -= 1;
        let change = outcome.map_err(|error| match error.stop() {
            Some(_) if error.notes().is_empty() => self.endless(error),
            _ => error,
        })?;
        if term.size() > CHEAP.0 || self.steps - before > CHEAP.1 {
            if self.values.len() >= MOST_REMEMBERED {
                self.values.clear();
            }
            self.values.insert(conv::result(term, &change).clone(), None);
            self.values.insert(term.clone(), change.clone());
        }
        Ok(change)
    }

    fn run(&mut self, term: &Term) -> Result<Change> {
        let (mut whole, mut current, mut landmark) = (None, term.clone(), None);
        for round in 1usize.. {
            interrupt::check()?;
            self.steps += 1;
            let (inside, step) = self.step(&current)?;
            let is_value = step.is_none();
            whole = conv::then(whole, conv::then(inside, step)?)?;
            current = conv::result(term, &whole).clone();
            if is_value || is_numeral(&current) {
                break;
            } else if let Some(known) = self.values.get(&current) {
                return conv::then(whole, known.clone());
            } else if landmark.as_ref() == Some(&current) {
                return Err(self.endless(error!("computing {} leads back to it", current)));
            } else if round > blame::RECENT && round.is_power_of_two() {
                landmark = Some(current.clone());
            }
        }
        Ok(whole)
    }

    /// Adds to `error` the rules that the computation is busy with.
    fn endless(&self, error: Error) -> Error {
        match blame::list(self.recent.iter().rev()) {
            Some(names) => error.note(error!("its last steps were by {names}")),
            None => error,
        }
    }

    /// Evaluates the parts that `term` needs, and then takes one step at its top.
    fn step(&mut self, term: &Term) -> Result<(Change, Change)> {
        let (head, arguments) = term.spine();
        let meaning = head.as_const().map(|constant| self.meaning(head, constant)).transpose()?;
        if let Some(Meaning::Branching(kind, count)) =
            meaning.as_deref().filter(|_| !arguments.is_empty())
        {
            if let Some((function, _)) = term.as_app().filter(|_| arguments.len() > *count) {
                let chosen = self.evaluate(function)?;
                return Ok((None, conv::app(term, chosen, None)?));
            } else if arguments.len() == *count {
                let (known, term) = self.first_argument(term)?;
                return Ok((known, take_branch(kind, &term)?));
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
        for rule in rules {
            if let Some(extra) = count.checked_sub(rule.left.spine().1.len())
                && let Some(equation) = rewrite_head(rule, term, extra)?
            {
                self.recent.truncate(blame::RECENT - 1);
                self.recent.push_front(rule.name.clone());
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
    refuse_large_numbers(value.rhs()?)?;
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
