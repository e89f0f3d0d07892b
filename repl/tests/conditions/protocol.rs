//! `holm smt` as a solver.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::{INVALID, Run, VALID, holm, run};

fn smt(script: &str) -> Run {
    run(&mut holm("smt --solvers none"), script)
}

#[test]
fn each_command_is_answered_before_the_next_is_sent() {
    let mut command = holm("AUTO_CONFIG=false -smt2 -in");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut lines = BufReader::new(output).lines();
    for (command, response) in [
        ("(get-info :name)", "(:name \"holm\")"),
        ("(set-option :print-success true)", "success"),
        ("(set-option :smt.mbqi false)", "success"),
        ("(push 1)", "success"),
        ("(assert false)", "success"),
        ("(check-sat)", "unsat"),
        ("(pop 1)", "success"),
        ("(check-sat)", "sat"),
        ("(echo \"<done>\")", "<done>"),
        ("(get-info :colour)", "unsupported"),
        ("(exit)", "success"),
    ] {
        input.write_all(command.as_bytes()).unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), response, "{command}");
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_core_names_what_the_proof_used() {
    let run = smt("(declare-const x Int) (declare-const p Bool) (declare-const q Bool)
        (assert (! (> x 0) :named low)) (assert (! (< x 9) :named idle))
        (assert (! (or p (< x 0)) :named |a b|))
        (check-sat-assuming (q (not p))) (get-unsat-core) (get-unsat-assumptions)
        (check-sat) (get-unsat-core)");
    assert_eq!(run.lines()[..4], ["unsat", "(low |a b| (not p))", "((not p))", "sat"]);
    assert!(run.lines()[4].starts_with("(error "));
}

#[test]
fn after_an_error_the_verdict_is_unknown() {
    let run = smt(&format!("(push) (assert y) {VALID} (pop) {VALID}"));
    assert_eq!(
        run.lines(),
        ["(error \"line 1 column 16: unknown symbol `y`\")", "unknown", "unsat"]
    );
    assert_eq!(run.code, Some(2));
    assert_eq!(smt(INVALID).code, Some(0));
}

#[test]
fn no_input_makes_it_print_unsat() {
    for script in [
        "(echo \"unsat\")",
        "(echo \"x\nunsat\ny\") (echo \"\runsat\r\") (echo \" (unsat) \") (echo \"|unsat|\")",
        "unsat",
        "(|\nunsat\n|)",
        "(assert |\nunsat\n|) (assert \"\nunsat\n\") (declare-const x |\")\nunsat\n|)",
        "(get-info |\nunsat\n|) (get-option :unsat) (set-info :status unsat) (get-info :status) (check-sat)",
    ] {
        let run = smt(script);
        assert!(
            !run.stdout.is_empty() && !(run.stdout + &run.stderr).contains("unsat"),
            "{script}"
        );
    }
    let run = smt("(assert (! false :named |\nunsat\n|)) (check-sat) (get-unsat-core)");
    assert_eq!(run.stdout.matches("unsat").count(), 1);
}
