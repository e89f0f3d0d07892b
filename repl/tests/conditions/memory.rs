//! Runs under a limit on address space, as verifiers set one.

use tempfile::tempdir;

use crate::solvers::fake;
use crate::{VALID, each, run, within, write};

/// A script whose terms double with each definition.
fn doubling() -> String {
    let next =
        |n| format!("(define-fun f{} ((x Int)) Int (+ (f{n} (+ x 1)) (f{n} (* x 2))))", n + 1);
    let sum = each(2000, |n| format!(" (f12 (+ y {n}))"));
    format!(
        "(declare-const y Int) (define-fun f0 ((x Int)) Int x) {} (assert (= 0 (+ {sum}))) (check-sat)",
        each(12, next)
    )
}

#[test]
fn a_goal_that_outgrows_the_address_space_costs_only_that_goal() {
    let script = format!("(push) {} (pop) {VALID}", doubling());
    let run = run(&mut within(600, "smt --json --solvers none --timeout 0"), &script);
    assert_eq!(run.field("status"), ["unknown", "proved"], "{}{}", run.stdout, run.stderr);
}

#[test]
fn workers_are_as_few_as_fit() {
    let folder = tempdir().unwrap();
    for (name, script) in [("a", VALID), ("b", &doubling()), ("c", VALID)] {
        write(folder.path(), &format!("{name}.smt2"), script);
    }
    let mut command = within(1000, "prove --json --solvers none --timeout 0 --jobs 8");
    let run = run(command.arg(folder.path()), "");
    assert_eq!(run.field("status"), ["proved", "unknown", "proved"], "{}", run.stderr);
    assert!(run.field("message")[1].contains("address space"), "{}", run.stdout);
}

#[test]
#[cfg(target_os = "linux")]
fn the_threads_that_talk_to_a_solver_take_no_room() {
    let folder = tempdir().unwrap();
    let solver = fake(folder.path(), "cat > input; sleep 0.2; cat /proc/$PPID/status > status");
    let mut command = within(1000, "smt --steps 0 --solvers z3");
    command.env("HOLM_Z3", solver).current_dir(folder.path());
    run(
        &mut command,
        "(declare-fun f (Int) Int) (assert (forall ((y Int)) (> (f y) y))) (check-sat)",
    );
    let status = std::fs::read_to_string(folder.path().join("status")).unwrap();
    let mut words = status.split_whitespace().skip_while(|word| *word != "VmSize:");
    let megabytes = words.nth(1).unwrap().parse::<u64>().unwrap() >> 10;
    assert!(megabytes < 600, "{megabytes} MB are reserved");
}

#[test]
fn a_file_that_cannot_fit_is_not_read() {
    let folder = tempdir().unwrap();
    std::fs::File::create(folder.path().join("a.smt2")).unwrap().set_len(3 << 30).unwrap();
    write(folder.path(), "b.smt2", VALID);
    let run = run(within(1000, "prove --json").arg(folder.path()), "");
    assert_eq!(run.field("status"), ["error", "proved"], "{}", run.stderr);
    assert!(run.field("message")[0].contains("out of memory"), "{}", run.stdout);
}

#[test]
fn a_request_that_the_system_refuses_is_no_crash() {
    // The REPL reads its file in one piece, before any count could stop it.
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.holm");
    std::fs::File::create(&path).unwrap().set_len(3 << 30).unwrap();
    for (megabytes, arguments) in [(1000, "repl"), (300, "check")] {
        let run = run(within(megabytes, arguments).arg(&path), "");
        assert!(run.code == Some(2) && run.stderr.contains("out of memory"), "{}", run.stderr);
    }
}
