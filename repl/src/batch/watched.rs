//! Runs a command that has no goals, such as `holm import`, under limits on its time and memory.

use std::process::ExitCode;
use std::sync::{Arc, OnceLock, mpsc};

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

/// [`super::alone`] under `limits`, with the library, which is loaded after `prepare` has run.
pub fn watched(
    limits: Limits,
    prepare: fn(),
    command: impl FnOnce() -> Result<ExitCode, String> + Send + 'static,
) -> ExitCode {
    let ((sender, finished), shared) = (mpsc::channel(), Arc::new(OnceLock::new()));
    let (late, slot) = (sender.clone(), shared.clone());
    let work = move || {
        prepare();
        let (watch, mut status) = (slot.get_or_init(|| Watch::new(&limits)), None);
        let outcome = watch.guard((), Limit::of(limits.timeout), || {
            command()
                .map(|code| status = Some(code))
                .map_or_else(Outcome::unknown, |()| Outcome::default())
        });
        outcome.map(|outcome| sender.send(status.ok_or(outcome.message)));
    };
    if let Err(cause) = super::worker().spawn(work) {
        return super::refuse(format!("cannot start a thread: {cause}"));
    }
    loop {
        if let Ok(result) = finished.recv_timeout(watch::INTERVAL) {
            return result.unwrap_or_else(|message| super::refuse(message.unwrap_or_default()));
        } else if let Some(watch) = shared.get() {
            watch.inspect(|(), outcome| drop(late.send(Err(outcome.message))));
        }
    }
}
