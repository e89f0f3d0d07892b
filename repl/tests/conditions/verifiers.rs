//! Real verifiers with holm as their prover. A correct program verifies, and a wrong one fails.

use std::process::Command;

use tempfile::tempdir;

use crate::{HOLM, holm, run, write};

/// What a verifier prints about a program, and about the same with a comparison turned round.
fn verify(name: &str, program: &str, verifier: &str) -> [String; 2] {
    let folder = tempdir().unwrap();
    let configuration = folder.path().join("why3.conf");
    for _ in 0..2 {
        let registered = run(holm("register-why3").env("WHY3CONFIG", &configuration), "");
        assert_eq!(registered.code, Some(0), "{}", registered.stderr);
    }
    assert_eq!(std::fs::read_to_string(&configuration).unwrap().matches("[prover]").count(), 1);
    [program, &program.replace("> best", "< best")].map(|text| {
        let path = write(folder.path(), name, text);
        let mut words = verifier.split(' ').map(|word| word.replace("HOLM", HOLM));
        let mut command = Command::new(words.next().unwrap());
        command.args(words).arg(path).current_dir(folder.path()).env("WHY3CONFIG", &configuration);
        let run = run(&mut command, "");
        run.stdout + &run.stderr
    })
}

#[test]
fn why3_under_its_memory_limit() {
    let verifier = "why3 prove -P holm -t 2 -m 1000 -a split_vc";
    let [right, wrong] = verify("largest.mlw", include_str!("programs/largest.mlw"), verifier);
    let results = right.matches("Prover result is").count();
    assert!(results > 4 && right.matches("is: Valid").count() == results, "{right}");
    assert!(wrong.contains("is: Unknown") || wrong.contains("is: Timeout"), "{wrong}");
    assert!(!wrong.contains("failure"), "{wrong}");
}

#[test]
fn why3_is_told_when_memory_runs_out() {
    // One of its goals needs induction, and the search for a proof grows until it is stopped.
    let verifier = "why3 prove -P holm -t 60 -m 600 -a split_vc";
    let report = &verify("selection.mlw", include_str!("programs/selection.mlw"), verifier)[0];
    let count = |words| report.matches(words).count();
    assert_eq!(
        (count("is: Out of memory"), count("is: Valid") + 1),
        (1, count("is: ")),
        "{report}"
    );
}

#[test]
fn frama_c() {
    let verifier = "frama-c -wp -wp-prover holm -wp-timeout 2";
    let [right, wrong] = verify("largest.c", include_str!("programs/largest.c"), verifier);
    let all_proved = |output: &str| {
        let counts =
            output.lines().find_map(|line| line.split_once("Proved goals:")).expect(output).1;
        counts.split_once('/').is_some_and(|(proved, all)| proved.trim() == all.trim())
    };
    assert!(all_proved(&right) && right.contains("holm"), "{right}");
    assert!(!all_proved(&wrong) && !wrong.contains("Failed"), "{wrong}");
}

#[test]
fn boogie() {
    let verifier = "boogie /z3exe:HOLM /timeLimit:2";
    let [right, wrong] = verify("largest.bpl", include_str!("programs/largest.bpl"), verifier);
    assert!(right.contains("1 verified, 0 errors\n"), "{right}");
    assert!(
        wrong.contains("largest.bpl(8,5): Error BP5005") && wrong.contains("0 verified, 1 error"),
        "{wrong}"
    );
}

#[test]
fn dafny() {
    let verifier = "dafny /compile:0 /z3exe:HOLM /timeLimit:3";
    let [right, wrong] = verify("largest.dfy", include_str!("programs/largest.dfy"), verifier);
    assert!(right.contains("2 verified, 0 errors\n"), "{right}");
    assert!(wrong.contains("1 verified") && !wrong.contains("0 errors\n"), "{wrong}");
}
