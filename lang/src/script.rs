//! The interpreter of proof scripts.

mod advice;
mod argument;
mod calc;
mod cited;
mod fact;
mod structured;
mod trace;

use holm_goal::{Context, Goal, Progress, ProofState};
use holm_logic::prelude::*;
use holm_syntax::ast::{self, Span, TacticKind};

pub use trace::{Moment, trace};

use crate::diagnostic::{self, Diagnostic};
use crate::print::Printer;

/// How often `repeat` may go round, so that one that would never end fails instead.
const MOST_REPEATS: usize = 2_000;
/// A time limit that passes after this many rounds of `repeat` is blamed on its facts.
const MANY_REPEATS: usize = 10;

/// Runs `steps` one after another.
pub fn run(
    context: &Context,
    state: &ProofState,
    steps: &[ast::Tactic],
) -> diagnostic::Result<ProofState> {
    let outcome = Interpreter { context }.sequence(state, steps);
    outcome.map_err(|failure| failure.examine(context.env, None))
}

/// The theorem of `goal`, which `proof` must close.
pub fn prove(context: &Context, goal: Goal, proof: &ast::Tactic) -> diagnostic::Result<Thm> {
    Interpreter { context }
        .close(&goal, proof)
        .map_err(|failure| failure.examine(context.env, Some(&goal)))
}

/// A step that failed, and the goal that it met.
struct Failure {
    error: Error,
    span: Span,
    goal: Option<Goal>,
    /// The script is at fault whatever the goal, so `try` and `first` do not go on.
    is_misuse: bool,
}

type Outcome<T> = Result<T, Box<Failure>>;

impl Failure {
    fn new(error: Error, span: Span, goal: Option<&Goal>) -> Box<Self> {
        Box::new(Self { error, span, goal: goal.cloned(), is_misuse: false })
    }

    /// The report, with what is wrong with the goal. The `whole` goal is its owner's to examine.
    fn examine(&self, env: &Env, whole: Option<&Goal>) -> Diagnostic {
        let mut report = self.report(env);
        let is_part = |goal: &&Goal| whole.is_none_or(|whole| whole.terms() != goal.terms());
        if let Some(goal) = self.goal.as_ref().filter(is_part)
            && !self.is_misuse
            && !report.message.starts_with("the goal is false")
        {
            crate::document::Findings::of(env, goal, "this goal", false).add_to(&mut report);
        }
        report
    }

    fn report(&self, env: &Env) -> Diagnostic {
        let locals = self.goal.as_ref().map(locals).unwrap_or_default();
        let printer = Printer::new(env).locals(&locals);
        let goal = self.goal.as_ref().map(|goal| printer.goal(goal));
        let mut report =
            Diagnostic { goal, ..Diagnostic::printed(self.span, &self.error, &printer) };
        if let Some(name) = self.still_bound(&report.message) {
            report.notes = vec![format!("the goal still binds `{name}`: `intro` it first")];
        }
        report
    }

    /// The variable of the goal's leading `forall`s that `message` calls unknown.
    fn still_bound<'m>(&self, message: &'m str) -> Option<&'m str> {
        let unknown = message.strip_prefix("unknown name `")?.strip_suffix('`')?;
        let mut claim = &self.goal.as_ref()?.target;
        while let Kind::Abs(name, body) = claim.as_forall()?.kind() {
            if **name == *unknown {
                return Some(unknown);
            }
            claim = body;
        }
        None
    }
}

/// Turns a failure into `None`, unless the run was interrupted or the script is at fault.
fn attempt<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    match outcome {
        Err(failure) if failure.is_misuse || failure.error.stop().is_some() => Err(failure),
        other => Ok(other.ok()),
    }
}

/// Blames a step for an error of the logic.
trait Blame<T> {
    fn blame(self, span: Span, goal: &Goal) -> Outcome<T>;
}

impl<T, E: Into<Error>> Blame<T> for Result<T, E> {
    fn blame(self, span: Span, goal: &Goal) -> Outcome<T> {
        self.map_err(|error| Failure::new(error.into(), span, Some(goal)))
    }
}

fn locals(goal: &Goal) -> Vec<Term> {
    goal.variables.iter().cloned().collect()
}

struct Interpreter<'a> {
    context: &'a Context<'a>,
}

impl Interpreter<'_> {
    fn sequence(&self, state: &ProofState, steps: &[ast::Tactic]) -> Outcome<ProofState> {
        steps.iter().try_fold(state.clone(), |state, step| self.step(&state, step))
    }

    fn step(&self, state: &ProofState, step: &ast::Tactic) -> Outcome<ProofState> {
        let outcome = crate::stack::deeper(|| self.execute(state, step));
        trace::note(self.context, step.span, state, outcome.as_ref().ok());
        outcome
    }

    fn execute(&self, state: &ProofState, step: &ast::Tactic) -> Outcome<ProofState> {
        interrupt::check().map_err(|error| Failure::new(error, step.span, None))?;
        match &step.kind {
            TacticKind::Sequence(steps) => return self.sequence(state, steps),
            TacticKind::Try(inner) => {
                return Ok(attempt(self.step(state, inner))?.unwrap_or_else(|| state.clone()));
            }
            TacticKind::AllGoals(inner) => return self.on_each(state, state.goals().len(), inner),
            TacticKind::Repeat(inner) => return self.repeat(state, inner),
            _ => {}
        }
        let Some(goal) = state.goal(0) else {
            let error = error!("no goal is left for this step")
                .note(error!("the steps before it finish the proof"));
            return Err(Failure::new(error, step.span, None));
        };
        let progress = match &step.kind {
            TacticKind::First(alternatives) => return self.first(state, alternatives, step.span),
            TacticKind::Case { name, patterns, body } => {
                return self.case(state, name, patterns, body);
            }
            TacticKind::Then(first, rest) => {
                let progress = self.focus(goal, first)?;
                let count = progress.subgoals.len();
                return self.on_each(
                    &state.refine(0, progress).blame(step.span, goal)?,
                    count,
                    rest,
                );
            }
            TacticKind::Block(_) => Progress::done(self.close(goal, step)?),
            TacticKind::Call(call) => self.call(goal, call, step.span)?,
            TacticKind::Calc(steps) => self.calc(goal, steps, step.span)?,
            _ => self.structured(goal, step)?,
        };
        state.refine(0, progress).blame(step.span, goal)
    }

    /// Runs `step` on `goal` alone.
    fn focus(&self, goal: &Goal, step: &ast::Tactic) -> Outcome<Progress> {
        Ok(self.step(&ProofState::new(goal.clone()), step)?.progress())
    }

    /// The theorem of `goal`, which `proof` must close.
    fn close(&self, goal: &Goal, proof: &ast::Tactic) -> Outcome<Thm> {
        let steps = if let TacticKind::Block(steps) = &proof.kind {
            steps
        } else {
            std::slice::from_ref(proof)
        };
        let state = self.sequence(&ProofState::new(goal.clone()), steps)?;
        let last = steps.last().map_or(proof.span, |step| step.span);
        match state.goals().len() {
            0 => state.finish().blame(proof.span, goal),
            1 => Err(Failure::new(
                error!("the proof ends here, but a goal is left"),
                last,
                state.goal(0),
            )),
            count => Err(Failure::new(
                error!("the proof ends here, but {count} goals are left"),
                last,
                state.goal(0),
            )),
        }
    }

    /// Runs `step` on each of the first `count` goals.
    fn on_each(&self, state: &ProofState, count: usize, step: &ast::Tactic) -> Outcome<ProofState> {
        let (mut next, mut place) = (state.clone(), 0);
        for goal in state.goals().take(count) {
            let progress = self.focus(goal, step)?;
            let made = progress.subgoals.len();
            next = next.refine(place, progress).blame(step.span, goal)?;
            place += made;
        }
        Ok(next)
    }

    /// Runs `step` on the first goal and on what comes of it, and on the next if nothing is left.
    fn repeat(&self, state: &ProofState, step: &ast::Tactic) -> Outcome<ProofState> {
        let (mut state, mut place, mut end) = (state.clone(), 0, 1);
        for round in 0..MOST_REPEATS {
            let Some(goal) = state.goal(place).filter(|_| place < end).cloned() else {
                return Ok(state);
            };
            let is_same =
                |next: &Goal| next.target == goal.target && next.claims() == goal.claims();
            let outcome = attempt(self.focus(&goal, step)).map_err(|mut failure| {
                if round >= MANY_REPEATS && failure.error.stop().is_some() {
                    failure.error = cited::blame(failure.error, step);
                }
                failure
            });
            match outcome? {
                Some(progress) if !progress.subgoals.iter().any(is_same) => {
                    end = (end + progress.subgoals.len() - 1).max(1);
                    state = state.refine(place, progress).blame(step.span, &goal)?;
                }
                _ => place += 1,
            }
        }
        let error = error!("this step still succeeds after {MOST_REPEATS} repetitions");
        Err(Failure::new(cited::blame(error, step), step.span, None))
    }

    fn first(
        &self,
        state: &ProofState,
        alternatives: &[ast::Tactic],
        span: Span,
    ) -> Outcome<ProofState> {
        let mut error = error!("no alternative succeeds");
        for alternative in alternatives {
            match self.step(state, alternative) {
                Err(failure) if !failure.is_misuse && failure.error.stop().is_none() => {
                    error = error.note(failure.error)
                }
                outcome => return outcome,
            }
        }
        Err(Failure::new(error, span, state.goal(0)))
    }

    fn call(&self, goal: &Goal, written: &ast::Call, span: Span) -> Outcome<Progress> {
        let tactic =
            argument::tactic(self.context, written).blame(span, goal).map_err(|mut failure| {
                failure.is_misuse = true;
                failure
            })?;
        let earlier = self.context.remarks.borrow().len();
        let outcome = (tactic.run)(self.context, goal, &argument::call(written));
        for remark in self.context.remarks.borrow_mut().iter_mut().skip(earlier) {
            *remark = remark.clone().at(span.range());
        }
        let advise = |error: Error| {
            let error = self.suspect_semicolon(error, goal, written);
            let advice = advice::next_move(self.context.env, goal, written);
            advice.filter(|_| error.stop().is_none()).into_iter().fold(error, Error::note)
        };
        outcome.map_err(advise).blame(span, goal)
    }

    /// A tactic's name among another's arguments is most likely the next step.
    fn suspect_semicolon(&self, error: Error, goal: &Goal, written: &ast::Call) -> Error {
        let words =
            written.arguments.iter().flat_map(ast::Term::words).filter_map(ast::Term::as_name);
        let places = written.at.iter().flat_map(|at| &at.hypotheses).map(|name| name.text.as_str());
        let patterns = written.with.iter().filter_map(|pattern| match &pattern.kind {
            ast::PatternKind::Name(name) => Some(name.as_str()),
            _ => None,
        });
        let is_step = |word: &&str| {
            let is_local = goal.has_name(word);
            let is_pattern = *word == "rfl" && !error.to_string().contains("`rfl`");
            !is_pattern && !is_local && self.context.settings.registry.get(word).is_some()
        };
        match words.chain(places).chain(patterns).find(is_step) {
            Some(word) => error.note(error!("`{word}` is a tactic: is a `;` missing before it?")),
            None => error,
        }
    }
}
