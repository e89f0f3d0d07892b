//! Runs a job over many files, on several threads, and reports its goals in input order.

mod inputs;
mod junit;
pub mod memory;
mod options;
mod outcome;
mod report;
pub mod watch;
mod workers;

use std::path::PathBuf;
use std::process::ExitCode;

pub use options::{Limits, Options};
pub use outcome::{Outcome, Status};
pub use report::Entry;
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
    finished.unwrap_or_else(|message| {
        eprintln!("error: {message}");
        ExitCode::from(BAD_INPUT)
    })
}

#[cfg(test)]
mod tests {
    use clap::{Args, FromArgMatches};

    use super::*;

    #[test]
    fn a_goal_that_panics_or_hangs_costs_only_that_goal() {
        let xml = tempfile::NamedTempFile::new().unwrap();
        let line = ["holm", "--jobs=1", "--timeout=0.1", "--junit", xml.path().to_str().unwrap()];
        let matches = Options::augment_args(clap::Command::new("holm")).get_matches_from(line);
        let options = &Options::from_arg_matches(&matches).unwrap();
        let paths = &["first".into(), "second".into()];
        let status = run(Batch { paths, extensions: &[], options, needs_goals: true }, |file| {
            if file.path().ends_with("first") {
                file.attempt("panics".into(), None, || panic!("on purpose"));
                file.attempt("hangs".into(), None, || {
                    loop {
                        std::thread::park()
                    }
                });
            }
            file.attempt("holds".into(), None, || Outcome::proved("test"));
        });
        let xml = std::fs::read_to_string(xml).unwrap();
        assert_eq!(status, ExitCode::FAILURE);
        assert!(xml.contains(r#"tests="4" failures="2" errors="0""#), "{xml}");
        assert!(xml.contains("on purpose") && xml.contains("timed out"), "{xml}");
    }
}
