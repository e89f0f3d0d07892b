//! Long sessions of `holm smt`, and ones that lose a worker.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::{capped, holm, run};

#[test]
fn memory_is_flat_however_many_scopes_come_and_go() {
    let scope = |n| {
        format!(
            "(push) (declare-sort U{} 1) (declare-datatype L{0} (par (a) ((nil) (cons (hd a) (tl (L{0} a))))))
             (declare-const a{n} (Array (U{0} Int) (L{0} Bool))) (declare-const u (U{0} Int))
             (assert (! (not (= (select a{n} u) (select a{n} u))) :lblneg label{n} :named name{n}))
             (check-sat) (pop)\n",
            n % 7
        )
    };
    let script: String = (0..4000).map(scope).collect();
    let run = run(&mut capped("smt --solvers none --timeout 0 --memory 6"), &script);
    assert_eq!(run.lines(), ["unsat"; 4000]);
}

#[test]
#[cfg(unix)]
fn a_session_goes_on_when_its_worker_hangs() {
    // To read a pipe that nobody writes to cannot be interrupted.
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("stuck.holm");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut command = holm("smt --solvers none --proofs");
    command.arg(folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut lines = BufReader::new(output).lines();
    let mut ask = |commands: &str| {
        input.write_all(commands.as_bytes()).unwrap();
        lines.next().unwrap().unwrap()
    };
    let past = "(assert false) (reset) (declare-const x Int) (assert (< 0 x))
        (push 3) (assert false) (pop) (push) (assert y) (pop) (assert (< x 0))";
    assert!(ask(past).starts_with("(error"));
    assert_eq!(ask("(set-option :timeout 1000) (check-sat)"), "unknown");
    std::fs::remove_file(&pipe).unwrap();
    assert_eq!(ask("(get-info :reason-unknown)"), "(:reason-unknown \"timeout\")");
    assert_eq!(ask("(set-option :timeout 0) (check-sat)"), "unsat");
    assert_eq!(ask("(pop) (check-sat)"), "sat");
    assert_eq!(ask("(pop) (assert (< x 1)) (check-sat)"), "unsat");
    assert!(ask("(pop)").contains("pops more than was pushed"));
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn an_answer_repeats_its_question_whole() {
    let (name, mut command) = ("x".repeat(100), holm("smt --solvers none"));
    let sum = format!("(+ 1 2 3 4 (* 2 (- (- {name}))))");
    let script = format!(
        "(declare-const {name} Int) (assert (= {name} 1)) (check-sat) (get-value ({sum}))
         (check-sat-assuming ((= {sum} 0))) (get-unsat-assumptions)"
    );
    let expected = format!("sat\n(({sum} 12))\nunsat\n((= {sum} 0))\n");
    assert_eq!(run(&mut command, &script).stdout, expected);
}

#[test]
fn a_scope_takes_its_inductive_predicates_with_it() {
    let script = "(set-option :global-declarations true) (declare-fun e (Int) Bool)
        (push) (assert-inductive (e 0)) (pop) (assert (e 1)) (check-sat)";
    assert_eq!(run(&mut holm("smt --solvers none"), script).lines()[1..], ["unknown"]);
}

#[test]
fn waiting_for_a_pipe_costs_no_time() {
    let script = r#"{ printf '(assert (and true'; sleep 1.5; echo ' (not true))) (check-sat)'; } | "$0" smt --timeout 1"#;
    assert_eq!(run(Command::new("bash").args(["-c", script, crate::HOLM]), "").stdout, "unsat\n");
}
