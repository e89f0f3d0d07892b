//! Unusual input and surroundings, where a verdict could be wrong or lost.

use crate::{VALID, holm, prove, run, write};

const NATURALS: &str = "(declare-datatype N ((Z) (S (p N))))";

#[test]
fn a_conjecture_keeps_its_meaning_under_induction() {
    let false_claims = [
        // A field of a pattern is a variable, even if a constructor has its name.
        "(prove (forall ((n N)) (match (S (S n)) (((S Z) false) (_ true)))))",
        "(declare-datatype Int ((A))) (prove (not (forall ((x Int) (y Int)) (= x y))))",
        // Only `define-fun-rec` recurses.
        "(define-fun + ((x Int) (y Int)) Int (ite (<= x 0) 7 (+ (- x 1) y))) (prove (= (+ 1 0) 7))",
    ];
    for claim in false_claims {
        assert_eq!(
            prove(&format!("{NATURALS} {claim}"), "").field("status"),
            ["refuted"],
            "{claim}"
        );
    }
}

#[test]
fn an_inductive_predicate_is_inverted_and_gets_no_arbitrary_model() {
    let status = |rules: &str, goal: &str| {
        let script =
            format!("(declare-fun e (Int) Bool) (assert {rules}) (assert-inductive {rules})");
        prove(&format!("{script} {goal}"), "--steps 100000").field("status")
    };
    assert_eq!(status("(e 0)", "(assert (e 1)) (check-sat)"), ["proved"]);
    let circular = "(forall ((n Int)) (=> (e n) (e n)))";
    assert_eq!(status(circular, "(prove (not (e 1)))"), ["unknown"]);
}

#[test]
#[cfg(target_os = "linux")]
fn an_answer_that_cannot_be_written_is_an_error() {
    for command in ["smt", "prove /dev/stdin"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let run = run(holm(command).stdout(full), VALID);
        assert_eq!(run.code, Some(2));
        assert!(run.stderr.starts_with("error: cannot write"), "{}", run.stderr);
    }
}

#[test]
fn an_error_does_not_show_a_very_long_line() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("\ntheorem t : true by nonsense -- {}", "x".repeat(100_000));
    let run = run(holm("check --fresh").arg(write(folder.path(), "a.holm", &text)), "");
    assert!(run.stdout.contains("a.holm:2: there is no tactic `nonsense`"), "{:.2000}", run.stdout);
    assert!(run.stdout.len() < 2_000);
}

#[test]
fn a_machine_integer_may_overflow_after_a_let_or_a_match() {
    let folder = tempfile::tempdir().unwrap();
    for operand in ["let w := x in w", "match o with | None => x | Some v => x end"] {
        let head = "program p (x : int8) (o : option int) returns (y : int)";
        let file = write(folder.path(), "a.holm", &format!("{head} {{ y := ({operand}) + 100; }}"));
        let run = run(holm("check --fresh --solvers none").arg(file), "");
        assert!(run.code == Some(1) && run.stdout.contains("overflow"), "{}", run.stdout);
    }
}

#[test]
fn a_timeout_names_the_rules_that_loop_and_shows_the_goal_as_written() {
    let folder = tempfile::tempdir().unwrap();
    let text = "theorem t (f g : nat -> nat) :
        (forall x, f x = g (x + 1)) -> (forall x, g x = f (2 * x)) -> f 0 = 1
        by { intro h k; simp [h, k] }";
    let file = write(folder.path(), "a.holm", text);
    let run = run(holm("check --fresh --timeout 2").arg(file), "");
    for part in ["it keeps rewriting with", "`k`", "h : forall x : nat, f x = g (x + 1)"] {
        assert!(run.stdout.contains(part), "{part}\n{}", run.stdout);
    }
}

#[test]
fn patterns_bind_once_a_verifier_turns_off_other_instances() {
    let axioms = "(declare-fun box (Bool) Int) (declare-fun unbox (Int) Bool)
        (assert (forall ((x Int)) (! (= x (box (unbox x))) :pattern ((unbox x)))))
        (declare-fun f (Int) Int) (assert (distinct (f 0) (f 1) (f 2)))";
    let status = |script: String| {
        let mut command = crate::holm("prove --json --steps 2000000 /dev/stdin");
        crate::run(&mut command, &format!("{script} (check-sat)")).field("status")
    };
    assert_eq!(status(axioms.into()), ["proved"]);
    assert_eq!(status(format!("(set-option :smt.MBQI false) {axioms}")), ["unknown"]);
    let asked = "(assert (unbox 0)) (assert (unbox 1))";
    assert_eq!(status(format!("(set-option :smt.mbqi false) {axioms} {asked}")), ["proved"]);
}

#[test]
fn a_pattern_follows_its_fixed_argument_into_a_larger_class() {
    let script = "(set-option :smt.mbqi false) (declare-sort U 0) (declare-fun f (U Int) Int)
        (declare-const a U) (declare-const b U) (declare-const c U) (declare-const j Int)
        (assert (forall ((k Int)) (! (<= 0 (f a k)) :pattern ((f a k)))))
        (assert (or (= a b) (= a c))) (assert (< (f b j) 0)) (assert (< (f c j) 0))
        (assert (= (f b 1) (f c 2) (f b 3) (f c 4))) (check-sat)";
    let mut command = crate::holm("prove --json --solvers none /dev/stdin");
    assert_eq!(crate::run(&mut command, script).field("status"), ["proved"]);
}
