//! Why a theorem has no proof: a counterexample, and the hypotheses that it may lack.

use holm_goal::{Context, Goal};
use holm_logic::{Env, Error, Term, interrupt};
use holm_refute::{Counterexample, Effort};

use crate::diagnostic::Diagnostic;
use crate::print::Printer;

/// How the error of the tactic `refute` starts.
const REFUTED: &str = "the goal is false";

/// What is known of a statement that has not been proved.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// Values for which it is false. They have been checked.
    pub counterexample: Option<String>,
    /// Hypotheses, of which each would make it provable.
    pub suggestions: Vec<String>,
    /// All this as sentences, with any candidate that could not be checked.
    pub notes: Vec<String>,
}

/// The variables that a printer should take as known: those of `goal`, and of the `mentioned` terms.
fn locals<'t>(goal: &Goal, mentioned: impl IntoIterator<Item = &'t Term>) -> Vec<Term> {
    let others = mentioned.into_iter().flat_map(holm_logic::TermExt::free_vars);
    goal.variables.iter().cloned().chain(others).collect()
}

/// Runs `examine` in the time that a failed proof has left, or in a little more if it has none.
pub(super) fn examining<T>(context: &Context, examine: impl FnOnce() -> T) -> T {
    match interrupt::check_now() {
        Ok(()) => examine(),
        Err(_) => {
            // A caller that has no limit in its settings may have set one for this request.
            let limit = context.settings.timeout.unwrap_or(std::time::Duration::from_secs(2));
            interrupt::apart(Some(limit / 20), examine)
        }
    }
}

impl Findings {
    /// Examines `goal`, which the sentences call `subject`. A goal for which no counterexample
    /// turns up gets a candidate and suggestions only if `always_suggests`.
    pub fn of(env: &Env, goal: &Goal, subject: &str, always_suggests: bool) -> Findings {
        let found = holm_refute::refute(env, goal, Effort::Quick).ok().flatten();
        Findings::with(found, env, goal, subject, always_suggests)
    }

    fn with(
        found: Option<Counterexample>,
        env: &Env,
        goal: &Goal,
        subject: &str,
        always_suggests: bool,
    ) -> Findings {
        let found = found.filter(|found| found.checked || always_suggests);
        let values = found.iter().flat_map(|found| &found.values);
        let known = locals(goal, values.flat_map(|(variable, value)| [variable, value]));
        let (printer, mut findings) = (Printer::new(env).locals(&known), Findings::default());
        findings.notes.extend(found.iter().map(|found| printer.error(&found.verdict(subject))));
        let checked = found.filter(|found| found.checked);
        findings.counterexample = checked.map(|found| printer.error(&found.describe()));
        if always_suggests || findings.counterexample.is_some() {
            let hypotheses = holm_refute::abduce(env, goal).unwrap_or_default();
            // The counterexample's variables may be instances of these, with the same names.
            let known = locals(goal, &hypotheses);
            let printer = Printer::new(env).locals(&known);
            findings.suggestions = hypotheses.iter().map(|claim| printer.term(claim)).collect();
        }
        if !findings.suggestions.is_empty() {
            let any = findings.suggestions.join("`, or from `");
            findings.notes.push(format!("it would follow from the hypothesis `{any}`"));
        }
        findings
    }

    /// Examines a theorem whose proof has failed, and adds to the `error`.
    pub(super) fn explain(context: &Context, goal: &Goal, error: &mut Diagnostic) -> Findings {
        // A run that only replays certificates has no tactics, and looks for nothing.
        if context.settings.registry.get("refute").is_none() {
            return Findings::default();
        }
        let examine = || {
            let mut found = holm_refute::refute(context.env, goal, Effort::Quick).ok().flatten();
            // The tactic `refute` looks harder, and what it has found may hold of the theorem too.
            if error.message.starts_with(REFUTED) && !found.as_ref().is_some_and(|own| own.checked)
            {
                found =
                    holm_solvers::counterexample(context, goal, Effort::Thorough).ok().flatten();
            }
            Findings::with(found, context.env, goal, "the theorem", true)
        };
        let findings = examining(context, examine);
        findings.add_to(error);
        findings
    }

    /// Adds the sentences to a report. A checked counterexample replaces the tactic's own guess.
    pub fn add_to(&self, error: &mut Diagnostic) {
        let is_guess = |note: &String| {
            note.starts_with("it could not rule out") || note.starts_with("it fails for")
        };
        error.notes.retain(|note| self.counterexample.is_none() || !is_guess(note));
        let is_repeated = |text: &String| {
            let of_theorem = |subject| text.replacen(subject, "the theorem", 1);
            ["this goal", "the goal"]
                .iter()
                .any(|subject| self.notes.contains(&of_theorem(*subject)))
        };
        error.notes.retain(|note| !is_repeated(note));
        let is_said = error.message.starts_with(REFUTED) && is_repeated(&error.message);
        error.notes.extend(self.notes.iter().skip(usize::from(is_said)).cloned());
    }
}

/// Warns if the hypotheses of a goal that has been proved contradict each other.
pub fn vacuity(env: &Env, goal: &Goal) -> Option<Error> {
    let hypotheses = holm_refute::contradictory_hypotheses(env, goal).ok()??;
    holm_refute::vacuity_warning(&hypotheses).ok()
}
