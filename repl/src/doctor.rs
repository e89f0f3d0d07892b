//! `holm doctor`: what is installed, and whether it works.

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use holm_hammer::portfolio;
use holm_logic::prelude::*;
use holm_logic::{Space, axioms};
use holm_smt::{Options, Outcome};
use holm_solvers::{Selection, Solver};

use crate::batch;

const PATIENCE: Duration = Duration::from_secs(10);

/// Exits with 1 if something that is installed does not work. No solver is needed.
pub fn run() -> ExitCode {
    batch::alone(|| {
        holm_stdlib::load().map_err(|error| error.to_string())?;
        let facts =
            library::env().entries().filter(|e| e.space() == Space::Fact && !e.is_hidden()).count();
        let mut rows = vec![(
            format!("holm {}, with {facts} facts", env!("CARGO_PKG_VERSION")),
            Some(try_out(None)),
        )];
        rows.extend(Solver::ALL.map(|solver| match solver.program() {
            Some(path) => {
                let version = interrupt::with_timeout(Some(PATIENCE), || solver.version());
                let version = version.unwrap_or_else(|| "of unknown version".into());
                (
                    format!("{} {version}, at {}", solver.name(), path.display()),
                    Some(try_out(Some(solver))),
                )
            }
            None => (
                format!(
                    "{0}, which is optional: `apt install {0}`, or put it on the PATH",
                    solver.name()
                ),
                None,
            ),
        }));
        for (what, trial) in &rows {
            let line = match trial {
                Some(Ok(())) => format!("works    {what}"),
                Some(Err(error)) => format!("BROKEN   {what}: {error}"),
                None => format!("missing  {what}"),
            };
            writeln!(std::io::stdout(), "{line}").map_err(|cause| cause.to_string())?;
        }
        Ok(ExitCode::from(u8::from(rows.iter().any(|(_, trial)| matches!(trial, Some(Err(_)))))))
    })
}

/// Refutes `forall x, p x -> p (f x)`, `p a` and `~p (f (f a))`, by the solver's hints alone.
fn try_out(solver: Option<Solver>) -> Result<()> {
    let ty = Type::var("u");
    let (p, f) =
        (Term::var("p", &Type::fun(&ty, &Type::bool())), Term::var("f", &Type::fun(&ty, &ty)));
    let (x, a) = (Term::var("x", &ty), Term::var("a", &ty));
    let step = p.app(&x)?.implies(&p.app(&f.app(&x)?)?)?;
    let assertions =
        [connective::forall(&[x], &step)?, p.app(&a)?, p.app(&f.app(&f.app(&a)?)?)?.not()?];
    let search = || search(&assertions, solver);
    let theorem = interrupt::with_timeout(Some(PATIENCE), search)?;
    axioms::require_proved(&theorem, &assertions, &connective::falsity())
}

/// With no steps of their own, the built-in provers only follow what the solver gives.
fn search(assertions: &[Term], solver: Option<Solver>) -> Result<Thm> {
    let solvers = &Selection(solver.into_iter().collect());
    let steps = if solver.is_some() { 0 } else { Options::default().steps };
    if solver == Some(Solver::Eprover) {
        let plan = portfolio::Plan::first_order(steps, solvers);
        return Ok(portfolio::refute(assertions, 1, plan)?.0);
    }
    let verdict =
        holm_solvers::refute(assertions, &Options { steps, ..Options::default() }, solvers)?;
    match verdict.outcome {
        Outcome::Refuted(theorem) => Ok(theorem),
        Outcome::GaveUp(_) => fail!("a small goal was not proved; {}", verdict.reports.join("; ")),
    }
}
