//! A solver's process, which never outlives its handle, nor holm.

use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::thread;

/// The most that is read of a solver's output, in bytes.
const OUTPUT_LIMIT: u64 = 64 << 20;

/// Enough for threads that only move bytes. Verifiers limit holm's address space.
const PUMP_STACK: usize = 128 << 10;

pub struct Process {
    solver: Option<Child>,
    /// Leads the solver's process group, and kills it all when its own input closes. The system
    /// closes that pipe however holm ends, even by SIGKILL.
    keeper: Child,
    /// Kept so that the thread that allocated it frees it, and its count of memory stays true.
    input: Arc<String>,
}

impl Process {
    /// Runs `command` on `input`. Another thread calls `done` with what it printed.
    pub fn start(
        command: &mut Command,
        input: String,
        done: impl FnOnce(Vec<u8>) + Send + 'static,
    ) -> io::Result<Process> {
        let keeper = Command::new("/bin/sh")
            .args(["-c", "read _; kill -s KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let mut process = Process { solver: None, keeper, input: Arc::new(input) };
        command.process_group(process.keeper.id() as i32);
        // A solver's words must not reach a verifier that reads holm's output.
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let solver = process.solver.insert(command.spawn()?);
        let (Some(mut stdin), Some(stdout)) = (solver.stdin.take(), solver.stdout.take()) else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let input = process.input.clone();
        let pump = || thread::Builder::new().stack_size(PUMP_STACK);
        // A solver that stops reading or writing is judged by what it has printed.
        pump().spawn(move || drop(stdin.write_all(input.as_bytes())))?;
        pump().spawn(move || {
            let mut output = Vec::new();
            let _ = stdout.take(OUTPUT_LIMIT).read_to_end(&mut output);
            done(output);
        })?;
        Ok(process)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes the keeper's input.
        let _ = self.keeper.wait();
        if let Some(solver) = &mut self.solver {
            let _ = solver.kill();
            let _ = solver.wait();
        }
    }
}
