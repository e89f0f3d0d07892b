//! Asking a solver which version it is.

use std::process::Command;
use std::sync::mpsc;
use std::time::Instant;

use holm_logic::interrupt;

use crate::Solver;
use crate::process::Process;

impl Solver {
    /// The version that the solver reports before this thread's time is up.
    pub fn version(self) -> Option<String> {
        let (sender, output) = mpsc::channel();
        let mut command = Command::new(self.program()?);
        let _process = Process::start(command.arg("--version"), String::new(), move |bytes| {
            drop(sender.send(bytes))
        })
        .ok()?;
        let bytes = output
            .recv_timeout(interrupt::deadline()?.saturating_duration_since(Instant::now()))
            .ok()?;
        let is_version =
            |word: &&str| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.');
        String::from_utf8_lossy(&bytes).split_whitespace().find(is_version).map(String::from)
    }
}
