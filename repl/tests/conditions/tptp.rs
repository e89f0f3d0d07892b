//! `holm prove` on TPTP problems.

use std::os::unix::fs::PermissionsExt;

use super::{Run, holm, run, write};

fn prove(problem: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "problem.p", problem);
    run(holm("prove --json --solvers none --steps 400000").arg(path), "")
}

#[track_caller]
fn check(problems: &[&str], szs: &str) {
    for problem in problems {
        let verdict = prove(problem);
        assert_eq!(verdict.field("szs"), [szs], "{problem}\n{}", verdict.stdout);
    }
}

const GROUP: &str = "cnf(unit, axiom, m(e, X) = X). cnf(inverse, axiom, m(i(X), X) = e).
    cnf(associative, axiom, m(m(X, Y), Z) = m(X, m(Y, Z))).\n";

fn group_problem() -> String {
    format!("{GROUP} fof(goal, conjecture, ![X, Y]: i(m(X, Y)) = m(i(Y), i(X))).")
}

#[test]
fn each_dialect_is_read() {
    check(
        &[
            &group_problem(),
            "fof(1, conjecture, ?[X]: (d(X) => ![Y]: d(Y)), file('a', b), [x:y]).",
            "fof(a, conjecture, ((p <~> q) <=> ~(p <=> q)) & ((p ~| q) => (~p ~& q)) & ('p' <= p)).",
            r#"fof(a, conjecture, "one" != "two")."#,
            "tff(t, type, t: $tType). tff(f, type, f: (t * $int) > $int).
             tff(a, conjecture, ![X: t]: $less(f(X, 1), $sum(f(X, $difference(3, 2)), 1))).",
            "tff(a, conjecture, $quotient_t(-7, 2) = -3 & $quotient_f(7, -2) = -4
               & $remainder_f(7, -2) = -1 & $remainder_e(-7, 2) = 1).",
            "tff(a, conjecture, $product(2.5e-1, 4.0) = 1.0 & $to_int(-1.5) = -2).",
            "tff(a, conjecture, ![X: $rat]: $greater($sum(X, 1/2), X)).",
            "thf(f, type, f: $i > $i). thf(p, type, p: ($i > $i) > $o).
             thf(a, conjecture, (p @ (^[X: $i]: (f @ X))) => ?[G: $i > $i]: (p @ G)).",
        ],
        "Theorem",
    );
    check(
        &["cnf(a, axiom, p(X) | p(Y)). cnf(b, negated_conjecture, ~p(X) | ~p(Y))."],
        "Unsatisfiable",
    );
}

#[test]
fn what_does_not_follow_is_not_proved() {
    check(
        &[
            "fof(a, conjecture, (![X]: ?[Y]: r(X, Y)) => ?[Y]: ![X]: r(X, Y)).",
            "fof(a, conjecture, $true). fof(b, conjecture, p).",
            "fof(a, axiom, p(c)). cnf(b, conjecture, p(X)).",
            "fof(a, conjecture, ![X]: X = 'X').",
            "fof(a, conjecture, ![X, Y]: (p(f(X)) => p(Y))).",
        ],
        "CounterSatisfiable",
    );
    check(
        &[r#"cnf(a, axiom, p("a") | q). cnf(b, axiom, ~p("b")). cnf(c, axiom, ~q)."#],
        "Satisfiable",
    );
    check(
        &[
            "fof(a, conjecture, 1 != 2).",
            // All its models are infinite.
            "cnf(a, axiom, s(X) != z). cnf(b, axiom, s(X) != s(Y) | X = Y).",
            "tff(a, conjecture, $quotient_e(1, 0) = 0).",
            "tff(a, conjecture, $quotient(1.0, 0.0) = $quotient(2.0, 0.0)).",
            "tff(a, conjecture, ![X: $real]: ?[Y: $rat]: $to_real(Y) = X).",
        ],
        "GaveUp",
    );
}

#[test]
fn bad_input_has_its_place() {
    for (problem, message) in [
        (
            "fof(a, axiom, p).\nfof(b, axiom, p & q | r).",
            "line 2 column 15: `|` after `&` needs parentheses",
        ),
        ("fof(a, axiom, p(X)).", "line 1 column 17: no quantifier binds `X`"),
        ("fof(a, axiom, p q).", "line 1 column 17: `q` cannot stand here"),
        ("% one\r\n% two\rfof(a, axiom, p q).", "line 3 column 17"),
        ("fof(a, axiom, p)", "the file ends within a statement"),
        ("fof(a, guess, p).", "line 1 column 8: the role `guess`"),
        ("tff(a, axiom, p(1)).", "line 1 column 17: this has the type $int, not $i"),
        ("tff(a, type, l: $tType > $tType).", "polymorphism is not supported"),
        ("include('problem.p').", "includes itself"),
        ("include('absent.ax').", "cannot find `absent.ax`"),
        ("% nothing", "holds no formula"),
        (&format!("fof(a, axiom, {}p).", "~".repeat(200_000)), "nested more than"),
    ] {
        let verdict = prove(problem);
        assert_eq!(
            (verdict.code, &verdict.field("szs")[0][..]),
            (Some(2), "InputError"),
            "{problem}"
        );
        assert!(verdict.field("message")[0].contains(message), "{}", verdict.stdout);
    }
}

#[test]
fn a_file_saved_on_windows_is_the_same() {
    check(&["\u{feff}% one\r\nfof(a,\taxiom, p). /* two **/\r\nfof(b, conjecture, p)."], "Theorem");
}

#[test]
fn includes_are_found_and_certificates_replay() {
    let (folder, library) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write(library.path(), "facts.ax", "fof(one, axiom, p). fof(two, axiom, q).");
    let go =
        |command: &str| run(holm(command).current_dir(&folder).env("TPTP", library.path()), "");
    write(folder.path(), "yes.p", "include('facts.ax', [one]). fof(goal, conjecture, p).");
    write(folder.path(), "no.p", "include('facts.ax', [one]). fof(goal, conjecture, q).");
    write(folder.path(), "group.tptp", &group_problem());
    let proved = go("prove --solvers none --certs certs .");
    for line in ["CounterSatisfiable for no", "Theorem for yes", "Theorem for group"] {
        assert!(proved.lines().contains(&&*format!("% SZS status {line}")), "{}", proved.stdout);
    }
    assert_eq!(go("verify --json --certs certs .").field("by"), ["certificate", "", "certificate"]);
}

#[test]
fn the_answer_of_e_is_proved_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "group.p", &group_problem());
    let verdict = run(holm("prove --json --solvers eprover --steps 0").arg(path), "");
    assert_eq!(verdict.field("by"), ["eprover"], "{}", verdict.stdout);
}

#[test]
fn a_lying_e_proves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "false.p", "fof(a, axiom, p). fof(goal, conjecture, q).");
    for lie in [
        "cnf(c0, axiom, $false, file(a, c0)). cnf(c1, axiom, f1, file(a, c1)). cnf(d, plain, $false, inference(r, [], [c0, c1])).",
        "cnf(c99, axiom, $false, file(a, b)).",
        "not a proof",
    ] {
        let script = format!("#!/bin/sh\necho '# SZS output start CNFRefutation'\necho '{lie}'\n");
        let liar = write(folder.path(), "liar", &script);
        std::fs::set_permissions(&liar, std::fs::Permissions::from_mode(0o755)).unwrap();
        let verdict = run(
            holm("prove --json --solvers eprover --steps 0").arg(&path).env("HOLM_EPROVER", liar),
            "",
        );
        assert_eq!(verdict.field("status"), ["unknown"]);
        assert!(verdict.field("message")[0].contains("could not rebuild"), "{}", verdict.stdout);
    }
}
