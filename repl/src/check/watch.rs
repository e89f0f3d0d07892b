//! `holm check --watch`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use super::{Checker, EXTENSION};
use crate::batch;

const INTERVAL: Duration = Duration::from_millis(100);

type Stamps = BTreeMap<PathBuf, Option<(SystemTime, u64)>>;

fn stamps(paths: &[PathBuf], checker: &Checker) -> Stamps {
    let files =
        batch::find(paths, &[EXTENSION]).unwrap_or_default().into_iter().chain(checker.imported());
    let stamp =
        |path: &PathBuf| path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok();
    files.map(|path| (path.clone(), stamp(&path))).collect()
}

/// Runs `check`, and again after each change to the files or to what they import, until killed.
pub fn repeat(paths: &[PathBuf], checker: &Checker, check: impl Fn() -> ExitCode) -> ! {
    loop {
        // Taken before the check, so that an edit during it counts.
        let before = stamps(paths, checker);
        check();
        let mut seen = stamps(paths, checker);
        seen.retain(|path, _| checker.imported().contains(path));
        seen.extend(before);
        batch::tell("watching for changes; Ctrl-C ends");
        while stamps(paths, checker) == seen {
            std::thread::sleep(INTERVAL);
        }
    }
}
