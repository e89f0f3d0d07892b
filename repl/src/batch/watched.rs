//! Runs a single worker under limits on its time and memory.

use std::ops::ControlFlow;
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};

use super::watch::{self, Limit, Watch};
use super::{Limits, Outcome};

/// Makes an option of [`Limits`] one of a whole command, which has no time limit unless it is given.
pub fn whole_limits(option: clap::Arg) -> clap::Arg {
    match option.get_id().as_str() {
        "solvers" => option.hide(true),
        "timeout" => option.default_value("0").help("Give up after this long; 0 means never"),
        "memory" => option.help("Give up if more memory than this is needed; 0 means never"),
        _ => option,
    }
}

/// Runs `prepare` and then, with the library, `work` on a new worker. `late` gets each verdict that
/// the worker is too slow to give, and may end the wait. `None` means that the worker was given up.
pub fn supervise<G: Send + 'static, T: Send + 'static>(
    limits: Limits,
    prepare: fn(),
    work: impl FnOnce(&Watch<G>) -> T + Send + 'static,
    mut late: impl FnMut(G, Outcome) -> ControlFlow<T>,
) -> Result<Option<T>, String> {
    let ((sender, finished), shared) = (mpsc::channel(), Arc::new(OnceLock::new()));
    let slot = shared.clone();
    super::start_worker(move || {
        prepare();
        let watch = slot.get_or_init(|| Watch::new(&limits));
        let _ = sender.send(watch::contain(|| work(watch)));
    })?;
    loop {
        match finished.recv_timeout(watch::INTERVAL) {
            Err(RecvTimeoutError::Timeout) => {}
            ended => return ended.map_err(|cause| cause.to_string()).flatten().map(Some),
        }
        let mut result = None;
        let answer = |goal, outcome| result = late(goal, outcome).break_value();
        if shared.get().is_some_and(|watch| watch.inspect(answer)) || result.is_some() {
            return Ok(result);
        }
    }
}

/// [`super::alone`] for a command that has no goals, such as `holm import`, under `limits`.
pub fn watched(
    limits: Limits,
    prepare: fn(),
    command: impl FnOnce() -> Result<ExitCode, String> + Send + 'static,
) -> ExitCode {
    let limit = Limit::of(limits.timeout);
    let failure = |outcome: Outcome| outcome.message.unwrap_or_default();
    let work = move |watch: &Watch<()>| {
        let mut status = None;
        let outcome = watch.guard((), limit, || {
            command()
                .map(|code| status = Some(code))
                .map_or_else(Outcome::unknown, |()| Outcome::default())
        });
        status.ok_or_else(|| outcome.map(failure).unwrap_or_default())
    };
    let late = |(), outcome| ControlFlow::Break(Err(failure(outcome)));
    match supervise(limits, prepare, work, late) {
        Ok(Some(Ok(status))) => status,
        Ok(Some(Err(message))) | Err(message) => super::refuse(message),
        Ok(None) => super::refuse("the work did not stop, and was given up".into()),
    }
}
