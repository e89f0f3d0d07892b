//! Why a goal fails: counterexamples, missing assumptions and contradictory hypotheses.
//!
//! Tests and the prover only propose values. A goal is called false when the evaluator finds each
//! hypothesis true and the target false for them, or the kernel proves what it leaves open.

mod abduction;
mod claims;
mod evaluate;
mod finder;
mod generate;
mod reading;
mod reify;
mod request;
mod subtypes;
mod tactics;
mod testing;
mod trials;
mod widths;

use holm_goal::Goal;
use holm_logic::prelude::*;

pub use abduction::{abduce, abduce_query};
pub use claims::has_quantifier;
use evaluate::Machine;
pub use evaluate::equation;
pub use finder::ModelFinder;
pub use request::{Proposal, Request, Role};
pub use tactics::{ABDUCE, REFUTE, refute_with};
pub use trials::{Sample, Trials, Verdict};
pub use widths::usual_widths;

/// The steps that the evaluation of one candidate may take.
const CHECKING_FUEL: u64 = 5_000_000;

/// How hard to look for a counterexample.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Some hundredths of a second.
    Quick,
    /// About a second.
    Thorough,
    /// This many steps of tests, and as many of the prover.
    Steps(u64),
}

/// Values for a goal's variables.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// Each variable with its value. The elements of `'a` are the variables `a1`, `a2` and so on.
    pub values: Vec<(Term, Term)>,
    /// The variables whose values are too large to write down.
    pub omitted: Vec<Term>,
    /// The number of elements of each type variable for which it matters.
    pub sizes: Vec<(Type, usize)>,
    /// Whether the goal is known to be false for them. Otherwise they are only a candidate.
    pub checked: bool,
    /// For a candidate, a hypothesis that could not be evaluated.
    pub doubt: Option<Term>,
}

impl Counterexample {
    /// The values as `x = 1, y = 2`, to be printed as an error is.
    pub fn describe(&self) -> Error {
        use holm_logic::Piece::{Source, Text, Type};
        let values = self.values.iter().map(|(variable, value)| match variable.equals(value) {
            // In an equation the value needs no type of its own.
            Ok(equation) if !value.ty().is_bool() => vec![Source(equation)],
            _ => vec![Source(variable.clone()), Text(" = ".into()), Source(value.clone())],
        });
        let sizes = self.sizes.iter().map(|(ty, size)| {
            let plural = if *size == 1 { "" } else { "s" };
            vec![Type(ty.clone()), Text(format!(" has {size} element{plural}"))]
        });
        let omitted =
            self.omitted.iter().map(|own| vec![Source(own.clone()), Text(" = ..".into())]);
        values
            .chain(omitted)
            .chain(sizes)
            .collect::<Vec<_>>()
            .join(&Text(", ".into()))
            .into_iter()
            .collect()
    }

    /// What it shows of `subject`, such as "the goal", as a sentence.
    pub fn verdict(&self, subject: &str) -> Error {
        let values = self.describe();
        let (start, end) = match (self.checked, &self.doubt) {
            (true, _) if values.pieces().is_empty() => return error!("{subject} is false"),
            (true, _) => (error!("{subject} is false for "), error!("")),
            (false, doubt) => (
                error!("a candidate against {subject} is "),
                match doubt {
                    Some(doubt) => error!(", for which {} could not be checked", doubt),
                    None => error!(", which could not be checked"),
                },
            ),
        };
        [start, values, end].iter().flat_map(Error::pieces).cloned().collect()
    }
}

/// Looks for values that make the hypotheses of `goal` true and its target false.
pub fn refute(env: &Env, goal: &Goal, effort: Effort) -> Result<Option<Counterexample>> {
    refute_by(env, goal, effort, &ModelFinder::test)
}

/// Like [`refute`], with `search` in the place of the last and longest [`ModelFinder::test`].
pub fn refute_by(
    env: &Env,
    goal: &Goal,
    effort: Effort,
    search: &dyn Fn(&mut ModelFinder, u64) -> Result<bool>,
) -> Result<Option<Counterexample>> {
    if let Some(found) = widths::refute(env, goal, effort)? {
        return Ok(Some(found));
    }
    let steps = match effort {
        Effort::Quick => 300_000,
        Effort::Thorough => 10_000_000,
        Effort::Steps(steps) => steps,
    };
    let mut claims = claims::denial(goal)?;
    let subtypes = subtypes::Subtypes::remove(env, &mut claims)?;
    let mut finder = ModelFinder::new(env, &claims)?;
    if !finder.test(steps / 10)? && finder.ask_prover(&claims::background(env, &claims)?, steps)? {
        return Ok(None);
    }
    if !finder.is_done() && !search(&mut finder, steps)? {
        finder.settle_doubts()?;
    }
    let Some(mut found) = finder.conclude() else { return Ok(None) };
    subtypes.restore(&mut found)?;
    found
        .values
        .sort_by_key(|(variable, _)| goal.variables.index_of(variable).unwrap_or(usize::MAX));
    Ok(Some(found))
}

/// The value of `term` when its variables have these closed `values`, if that can be found. Each
/// type variable is taken to have one element.
pub fn evaluate(env: &Env, term: &Term, values: &[(Term, Term)]) -> Option<Term> {
    let mut machine = Machine::new(env);
    let computed: Vec<_> = values.iter().map(|(_, value)| machine.value(value)).collect();
    values.iter().zip(computed).for_each(|((variable, _), value)| machine.set(variable, value));
    let value = machine.value(term);
    machine.term(&value, term.ty())
}

/// Hypotheses of `goal` that contradict each other, if that is quick to see. A goal that claims
/// `false` means its hypotheses to be so.
pub fn contradictory_hypotheses(env: &Env, goal: &Goal) -> Result<Option<Vec<Term>>> {
    let mut hypotheses = goal.claims();
    let mut target = goal.target.clone();
    // Each round walks the whole goal, so what lies deeper than this is not quick to see.
    for _ in 0..32 {
        interrupt::check()?;
        if target.as_forall().and_then(Term::as_abs).is_none() && target.as_imp().is_none() {
            break;
        }
        let (_, body) = target.strip_forall(&[&hypotheses[..], &goal.terms()].concat())?;
        let (premises, conclusion) = body.strip_imp();
        hypotheses.extend(premises.into_iter().cloned());
        target = conclusion.clone();
    }
    if hypotheses.is_empty() || target.is_false() {
        return Ok(None);
    }
    let claims = claims::flatten(&hypotheses)?;
    if ModelFinder::new(env, &claims)?.test(1_000)? {
        return Ok(None);
    }
    let known = [claims::background(env, &claims)?, claims.clone()].concat();
    let theorem = claims::contradiction(&known, 10_000)?;
    Ok(theorem.map(|theorem| claims.into_iter().filter(|claim| theorem.has_hyp(claim)).collect()))
}

/// The warning for what [`contradictory_hypotheses`] found.
pub fn vacuity_warning(hypotheses: &[Term]) -> Result<Error> {
    let all = connective::conjunction(hypotheses)?;
    Ok(error!(
        "warning: the hypotheses are contradictory, so any conclusion would follow: {} never holds",
        all
    ))
}
