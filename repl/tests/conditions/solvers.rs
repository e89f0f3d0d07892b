//! External solvers: real ones, whose hints are followed, and fake ones that misbehave.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use tempfile::tempdir;

use crate::{INVALID, holm, run, write};

/// Needs an inner instance that depends on a witness, which depends on an outer instance.
const NESTED: &str = "
    (declare-sort |a sort| 0) (declare-const |(c| |a sort|)
    (declare-fun r (|a sort| |a sort| Int) Bool) (declare-fun p (|a sort|) Bool)
    (assert (forall ((x |a sort|)) (= (p x) (exists ((y |a sort|)) (forall ((k Int)) (=> (> k 0) (r x y k)))))))
    (assert (forall ((y |a sort|)) (exists ((k Int)) (and (> k 5) (not (r |(c| y k))))))
    (assert (p |(c|))
    (check-sat)";

#[test]
fn each_solver_leads_to_a_kernel_proof() {
    for solver in ["z3", "cvc5"] {
        let run = run(
            &mut holm(&format!("prove --json --steps 0 --solvers {solver} /dev/stdin")),
            NESTED,
        );
        assert_eq!(
            [run.field("status"), run.field("by")],
            [["proved"], [solver]],
            "{}",
            run.stdout
        );
    }
}

/// A program in `folder` that runs a shell script.
pub fn fake(folder: &Path, script: &str) -> PathBuf {
    let source = write(folder, "source", &format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(&source, fs::Permissions::from_mode(0o755)).unwrap();
    // A file that this process has had open for writing may be too busy to run.
    assert!(
        Command::new("cp").args(["source", "z3"]).current_dir(folder).status().unwrap().success()
    );
    folder.join("z3")
}

/// `holm prove` on a false goal, with a shell script in the place of z3.
fn with_fake(folder: &Path, script: &str, timeout: u32) -> Command {
    let mut command = holm(&format!("prove --json --solvers z3 --timeout {timeout}"));
    let goal =
        format!("(declare-fun f (Int) Int) (assert (forall ((y Int)) (> (f y) y))) {INVALID}");
    command
        .arg(write(folder, "goal.smt2", &goal))
        .env("HOLM_Z3", fake(folder, script))
        .current_dir(folder);
    command
}

#[test]
fn a_solver_that_lies_crashes_or_babbles_yields_unknown() {
    let step = "((_ quant-inst ?a) (or (not (forall ((x0_0 Int)) true)) false))";
    for (script, report) in [
        ("echo unsat", "could not rebuild"),
        ("echo 'unsat (a0 a1 a99) (proof (asserted false))'", "could not rebuild"),
        (&format!("echo 'unsat (a0) (let ((?a (+ ?a 1))) {step})'"), "could not rebuild"),
        (
            "echo 'unsat (instantiations q0 (true) ((f0 1 2)) ((w9_9))) (instantiations q7 (1))'",
            "could not rebuild",
        ),
        ("echo 'unsat (a0'; kill -s KILL $$", "could not rebuild"),
        ("echo sat", "claims a counterexample"),
        ("echo unsat >&2; exit 3", "no answer"),
        ("printf '\\377\\0)))'", "no answer"),
        ("yes rubbish", "no answer"),
    ] {
        let folder = tempdir().unwrap();
        let run = run(&mut with_fake(folder.path(), script, 10), "");
        assert_eq!((run.field("status"), &*run.stderr), (vec!["unknown".into()], ""), "{script}");
        assert!(run.field("message")[0].contains(report), "{script}: {}", run.stdout);
    }
}

const HANGS: &str = "trap '' TERM INT HUP; sleep 600 & echo $$ $! > new; mv new pids; wait";

fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..1000).any(|_| {
        condition() || {
            thread::sleep(Duration::from_millis(20));
            false
        }
    })
}

fn assert_all_end(pids: PathBuf) {
    for pid in fs::read_to_string(pids).unwrap().split_whitespace() {
        let state = || fs::read_to_string(format!("/proc/{pid}/stat"));
        assert!(
            eventually(|| state().map_or(true, |state| state.contains(") Z "))),
            "{pid} lives on"
        );
    }
}

#[test]
fn a_solver_that_hangs_ends_with_its_goal() {
    let folder = tempdir().unwrap();
    let run = run(&mut with_fake(folder.path(), HANGS, 2), "");
    assert!(run.field("message")[0].starts_with("timed out"), "{}", run.stdout);
    assert_all_end(folder.path().join("pids"));
}

#[test]
fn no_process_outlives_a_holm_that_is_killed() {
    let folder = tempdir().unwrap();
    let mut holm = with_fake(folder.path(), HANGS, 600).stdout(Stdio::null()).spawn().unwrap();
    let started = eventually(|| folder.path().join("pids").exists());
    holm.kill().unwrap();
    holm.wait().unwrap();
    assert!(started);
    assert_all_end(folder.path().join("pids"));
}
