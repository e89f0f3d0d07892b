//! `holm prove` and `holm smt`, run as users and verifiers run them.
//!
//! These tests need z3, cvc5, eprover, why3, frama-c, boogie, dafny and GNU parallel.

mod articles;
mod batches;
mod branches;
mod certificates;
mod checking;
mod clients;
mod corners;
mod differential;
mod fuzzed;
mod interactive;
mod large_inputs;
mod library;
mod meaning;
mod memory;
mod models;
mod oversized;
mod protocol;
mod refuting;
mod rewriting;
mod scale;
mod sessions;
mod sets;
mod solvers;
mod surroundings;
mod tip;
mod tptp;
mod verifiers;

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

const HOLM: &str = env!("CARGO_BIN_EXE_holm");

struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Run {
    fn lines(&self) -> Vec<&str> {
        self.stdout.lines().collect()
    }

    /// A field of each line of `--json` output.
    fn field(&self, name: &str) -> Vec<String> {
        let field = |line| {
            let object: Value = serde_json::from_str(line).expect(line);
            object[name].as_str().unwrap_or_default().to_string()
        };
        self.stdout.lines().map(field).collect()
    }
}

fn run(command: &mut Command, input: &str) -> Run {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).unwrap();
    file.rewind().unwrap();
    let output =
        command.stdin(file).output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|b| String::from_utf8_lossy(&b).into());
    Run { code: output.status.code(), stdout, stderr }
}

/// holm with these arguments, which are separated by spaces.
fn holm(arguments: &str) -> Command {
    let mut command = Command::new(HOLM);
    command.args(arguments.split_whitespace());
    command
}

/// [`holm`] under caps on its CPU time and its data, which only a blow-up reaches.
fn capped(arguments: &str) -> Command {
    within(4000, arguments)
}

/// [`capped`], with so many megabytes of address space.
fn within(megabytes: u64, arguments: &str) -> Command {
    let mut command = Command::new("prlimit");
    command.args(["--cpu=60", &format!("--as={}", megabytes << 20), HOLM]);
    command.args(arguments.split_whitespace());
    command
}

/// `holm prove --json` on a script, with no solver.
fn prove(script: &str, options: &str) -> Run {
    run(&mut holm(&format!("prove --json --solvers none {options} /dev/stdin")), script)
}

/// The texts for 0 up to `count`, joined.
fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn write(folder: &Path, name: &str, text: &str) -> PathBuf {
    let path = folder.join(name);
    std::fs::write(&path, text).unwrap();
    path
}

const VALID: &str = "(declare-const x Int) (assert (< x x)) (check-sat)";
const INVALID: &str = "(declare-const x Int) (assert (< 0 x)) (check-sat)";

/// Assertions that are contradictory, and that no search by resolution will refute.
fn pigeonhole() -> String {
    let holes = 16;
    let mut script = String::new();
    for pigeon in 0..=holes {
        let places: Vec<String> = (0..holes).map(|hole| format!("p{pigeon}_{hole}")).collect();
        script.extend(places.iter().map(|place| format!("(declare-const {place} Bool)")));
        script += &format!("(assert (or {}))", places.join(" "));
        for (other, hole) in (0..pigeon).flat_map(|other| (0..holes).map(move |h| (other, h))) {
            script += &format!("(assert (not (and p{pigeon}_{hole} p{other}_{hole})))\n");
        }
    }
    script
}
