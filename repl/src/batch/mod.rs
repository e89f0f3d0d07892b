//! Runs a job over many files, on several threads, and reports its goals in input order.

mod address_space;
mod inputs;
mod junit;
pub mod memory;
mod options;
mod outcome;
mod report;
pub mod watch;
mod watched;
mod workers;

use std::fmt::Display;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;

pub use inputs::{find, read};
pub use options::{FOREVER, Limits, Options};
pub use outcome::{Outcome, Status};
pub use report::{Entry, print};
pub use watched::{supervise, watched, whole_limits};
pub use workers::File;

use report::Report;

/// The exit status for bad usage, and for input that is unreadable or ill-formed.
pub const BAD_INPUT: u8 = 2;

/// What to run a job on.
pub struct Batch<'a> {
    /// Files, and folders to search.
    pub paths: &'a [PathBuf],
    /// Which files to take from a folder.
    pub extensions: &'a [&'a str],
    pub options: &'a Options,
    /// Whether input that holds no goal is an error.
    pub needs_goals: bool,
}

/// Calls `job` on each file, on a worker thread, and returns the exit status.
///
/// A job may be started on one file more than once, and must then meet the same goals in the same
/// order. Each goal is reported once.
pub fn run(batch: Batch, job: impl Fn(&mut File) + Send + Sync + 'static) -> ExitCode {
    let Batch { paths, extensions, options, needs_goals } = batch;
    let finished = inputs::find(paths, extensions).and_then(|all| {
        let files = options.shard.select(&all);
        let needs_goals = needs_goals && files.len() == all.len();
        let mut report = Report::new(options, files.len());
        workers::run(files, options, job, &mut report)?;
        report.close(needs_goals)
    });
    finished.unwrap_or_else(refuse)
}

/// Writes a line to standard error. If that is closed, there is nowhere left to say so.
pub fn tell(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// Says why the command cannot go on.
pub fn refuse(message: String) -> ExitCode {
    tell(format_args!("error: {message}"));
    ExitCode::from(BAD_INPUT)
}

/// How many workers to have: as many as were asked for, or one for each core, if they fit.
pub fn jobs(asked: Option<NonZeroUsize>) -> usize {
    let wanted = asked.or_else(|| thread::available_parallelism().ok());
    wanted.map_or(1, NonZeroUsize::get).min(address_space::most_workers())
}

/// A thread that can handle terms, which may be very deep.
pub fn worker() -> thread::Builder {
    thread::Builder::new().stack_size(address_space::STACK)
}

/// Starts a [`worker`] that is never joined: the process need not wait for it to free its terms.
fn start_worker(work: impl FnOnce() + Send + 'static) -> Result<(), String> {
    worker().spawn(work).map(drop).map_err(address_space::no_worker)
}

/// Runs a command that needs one [`worker`].
pub fn alone(command: impl FnOnce() -> Result<ExitCode, String> + Send + 'static) -> ExitCode {
    let (sender, finished) = std::sync::mpsc::channel();
    start_worker(move || drop(sender.send(watch::contain(command).flatten())))
        .and_then(|()| finished.recv().map_err(|cause| cause.to_string()).flatten())
        .unwrap_or_else(refuse)
}
