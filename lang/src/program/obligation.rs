//! What is left to prove of a program, and who proves it.

use holm_goal::{Context, Goal, Settings};
use holm_logic::prelude::*;
use holm_syntax::ast::{self, Span, TacticKind};

use super::Duty;
use crate::diagnostic::{Diagnostic, Result};
use crate::script;

/// One claim of a program, at one point of it.
#[derive(Clone)]
pub(crate) struct Obligation {
    /// What `case` selects it by, such as `preserved2`.
    pub name: String,
    pub duty: Duty,
    pub span: Span,
    /// The claim as it is written, in the program's variables.
    pub claim: Term,
    pub goal: Goal,
    /// The proof that an `assert` brings with it.
    pub proof: Option<ast::Tactic>,
    /// The version that each variable of the goal stands for.
    pub(super) versions: Vec<(Term, Term)>,
    /// The loops whose invariants are among its hypotheses.
    pub(super) loops: im::Vector<Span>,
}

/// Why an obligation is not proved.
pub(crate) enum Failure {
    /// Automation found no proof, and the user gave none.
    Open,
    /// The user's proof fails, or the work was stopped.
    Error(Diagnostic),
}

impl Duty {
    /// The name of its obligations, without their number.
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::IndexLow | Self::IndexHigh => "index",
            Self::Divisor => "divisor",
            Self::Overflow(_) | Self::Range(_) => "range",
            Self::Assertion => "assertion",
            Self::Precondition => "pre",
            Self::Postcondition => "post",
            Self::Entry => "entry",
            Self::Preserved => "preserved",
            Self::Bounded | Self::Decreases | Self::Ends | Self::Advances => "measure",
        }
    }

    /// What goes wrong if its claim is false: as a doubt, or as what a run has shown.
    pub(super) fn trouble(self, is_certain: bool) -> String {
        let (doubt, fact) = match self {
            Self::IndexLow => ("index may be negative", "index is negative"),
            Self::IndexHigh => ("index may be too large", "index is too large"),
            Self::Divisor => ("divisor may be zero", "divisor is zero"),
            Self::Overflow(_) => ("operation may overflow", "operation overflows"),
            Self::Range(_) => ("value may not fit in", "value does not fit in"),
            Self::Assertion => ("assertion may fail", "assertion fails"),
            Self::Precondition => {
                ("precondition of the call may fail", "precondition of the call fails")
            }
            Self::Postcondition => ("postcondition may fail", "postcondition fails"),
            Self::Entry => ("invariant may not hold on entry", "invariant does not hold on entry"),
            Self::Preserved => ("invariant may not be preserved", "invariant is not preserved"),
            Self::Bounded => ("measure may be negative", "measure is negative"),
            Self::Decreases => ("measure may not decrease", "measure does not decrease"),
            Self::Ends => ("loop needs a `decreasing` clause", "loop needs a `decreasing` clause"),
            Self::Advances => ("loop may never end", "loop never ends"),
        };
        let text = if is_certain { fact } else { doubt };
        match self {
            Self::Overflow(name) | Self::Range(name) => format!("{text} `{name}`"),
            _ => text.into(),
        }
    }
}

/// The theorem of `goal`, if this script of holm's own proves it. Its remarks are dropped.
pub(super) fn attempt(
    context: &Context,
    goal: &Goal,
    text: &str,
) -> holm_logic::Result<Option<Thm>> {
    let steps = holm_syntax::parse_steps(text).map_err(|error| error!("{}", error.message))?;
    let theorem = without_solvers(context, goal, &steps[0]).ok();
    interrupt::check_now().map(|()| theorem)
}

/// A solver would spend the whole program's time on one false obligation.
fn without_solvers(context: &Context, goal: &Goal, proof: &ast::Tactic) -> Result<Thm> {
    let settings = Settings { solvers: Vec::new(), ..context.settings.clone() };
    script::prove(&Context::new(context.env, &settings, context.declaration), goal.clone(), proof)
}

/// The theorem of `goal`, if automation finds it.
pub(super) fn automation(context: &Context, goal: &Goal) -> holm_logic::Result<Option<Thm>> {
    attempt(context, goal, "first [smt (steps := 2000000) | auto (steps := 1000000)]")
}

/// The steps of the proof after a program.
fn steps(proof: Option<&ast::Tactic>) -> &[ast::Tactic] {
    match proof {
        Some(ast::Tactic { kind: TacticKind::Block(steps), .. }) => steps,
        _ => proof.map(std::slice::from_ref).unwrap_or_default(),
    }
}

fn as_case(step: &ast::Tactic) -> Option<(&ast::Name, &[ast::Pattern], &ast::Tactic)> {
    let TacticKind::Case { name, patterns, body } = &step.kind else { return None };
    Some((name, patterns, body))
}

/// The `case` steps that a proof begins with, which name obligations, and the steps after them.
fn split(proof: Option<&ast::Tactic>) -> (&[ast::Tactic], &[ast::Tactic]) {
    let steps = steps(proof);
    steps.split_at(steps.iter().take_while(|step| as_case(step).is_some()).count())
}

/// Refuses a `case` that names no obligation, or one that an earlier `case` names.
pub(crate) fn check_cases(obligations: &[Obligation], proof: Option<&ast::Tactic>) -> Result<()> {
    let mut seen = Set::default();
    for (name, patterns, _) in split(proof).0.iter().filter_map(as_case) {
        if !obligations.iter().any(|own| own.name == name.text || own.duty.word() == name.text) {
            let names: Vec<&str> = obligations.iter().map(|own| own.name.as_str()).collect();
            let error =
                Diagnostic::new(name.span, format!("there is no obligation `{}`", name.text));
            return Err(error.note(format!("the obligations are: {}", names.join(" "))));
        } else if !seen.insert(&name.text) {
            return Err(Diagnostic::new(name.span, format!("`{}` has a proof already", name.text)));
        } else if let Some(pattern) = patterns.first() {
            return Err(Diagnostic::new(pattern.span, "an obligation introduces no names"));
        }
    }
    Ok(())
}

impl Obligation {
    /// Its theorem: by the proof that is its own, or by automation, or else by the rest of `proof`.
    /// No solver is asked if the program `is_wrong`.
    pub fn prove(
        &self,
        context: &Context,
        proof: Option<&ast::Tactic>,
        is_wrong: &dyn Fn() -> bool,
    ) -> Result<Thm, Failure> {
        let (cases, others) = split(proof);
        let named = |word: &str| {
            let mut cases = cases.iter().filter_map(as_case);
            cases.find(|(name, ..)| name.text == word).map(|(.., body)| body)
        };
        let run = |script: &ast::Tactic| {
            let place =
                format!("this is the obligation `{}`: {}", self.name, self.duty.trouble(false));
            let outcome = match !context.settings.solvers.is_empty() && is_wrong() {
                true => without_solvers(context, &self.goal, script),
                false => script::prove(context, self.goal.clone(), script),
            };
            outcome.map_err(|error| Failure::Error(error.note(place)))
        };
        if let Some(own) = self.proof.as_ref().or(named(&self.name)) {
            return run(own);
        }
        let blame = |error| Failure::Error(Diagnostic::from_logic(self.span, &error, context.env));
        if let Some(theorem) = automation(context, &self.goal).map_err(blame)? {
            return Ok(theorem);
        }
        let rest = proof.filter(|_| !others.is_empty());
        let rest = rest.map(|proof| ast::Tactic {
            kind: TacticKind::Block(others.to_vec()),
            span: proof.span,
        });
        run(named(self.duty.word()).or(rest.as_ref()).ok_or(Failure::Open)?)
    }
}
