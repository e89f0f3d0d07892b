//! TIP's conjectures: programs may loop, and the translation for `auto` must keep the meaning.

use crate::{holm, prove, run};

const NATURALS: &str = "(declare-datatype N ((Z) (S (p N))))";

/// An axiom with no finite model, so that no counterexample forestalls a wrong proof.
const NO_MODEL: &str = "(declare-fun up (Int) Int) (assert (forall ((x Int)) (< x (up x))))";

fn smt(script: &str) -> String {
    run(&mut holm("smt --solvers none --steps 20000"), &format!("{NATURALS} {script}")).stdout
}

#[test]
fn the_equation_of_a_program_that_may_loop_is_no_hypothesis() {
    let loops = [
        "(define-fun-rec f ((x Int)) Int (+ (f x) (div 2 2)))",
        "(define-fun-rec f ((x Int)) Int (ite (< x 1) (+ (f (- x 0)) 1) 0))",
        "(define-fun-rec f ((x Int)) Int (+ 1 (select (lambda ((y Int)) (f y)) x)))",
        "(define-funs-rec ((f ((x Int)) Int) (g ((x Int)) Int)) ((+ (g x) 1) (f x)))",
        // These have no bound, or no field to go down to.
        "(define-fun-rec f ((x Int)) Int (+ (abs (f (- x 1))) 1))",
        "(define-fun-rec f ((x Int)) Int (ite (< x 9) (+ (abs (f (- x 1))) 1) 0))",
        "(define-fun-rec f ((n N)) Int (+ (abs (f (p n))) 1))",
        "(define-fun-rec f ((n N)) Int (ite ((_ is Z) n) (+ (abs (f (p n))) 1) 0))",
        // Each argument shrinks while the other grows.
        "(define-fun-rec f ((m N) (n N)) Int
           (+ 1 (match m ((Z 0) ((S k) (f k (S n))))) (match n ((Z 0) ((S k) (f (S m) k))))))",
    ];
    for definition in loops {
        let call = match definition {
            _ if definition.contains("(m N)") => "(f (S Z) Z)",
            _ if definition.contains("(n N)") => "(f Z)",
            _ => "(f 0)",
        };
        let script = format!("{definition} {NO_MODEL} (prove (= {call} 5))");
        let run = run(
            &mut holm("smt --json --solvers none --steps 20000"),
            &format!("{NATURALS} {script}"),
        );
        assert_eq!(run.field("status"), ["unknown"], "{definition}");
        assert!(run.stdout.contains("`f` was not seen to terminate"), "{}", run.stdout);
        assert_ne!(smt(&format!("{definition} (check-sat)")), "sat\n", "{definition}");
    }
    let script = format!("{} (prove (= (f 0) 5))", loops[0]);
    assert_eq!(prove(&script, "--steps 20000").field("status"), ["unknown"]);
    assert_eq!(smt(&format!("{} (assert (< 0 (f 0))) (check-sat)", loops[0])), "unsat\n");
}

#[test]
fn a_program_that_terminates_is_unfolded_and_has_a_model() {
    for (definition, call) in [
        ("(define-fun-rec f ((x Int)) Int (ite (<= x 0) 0 (+ (f (- x 1)) 1)))", "(f 2)"),
        ("(define-fun-rec f ((n N)) Int (ite (= n Z) 0 (+ (f (p n)) 1)))", "(f (S (S Z)))"),
        ("(define-fun-rec f ((n N)) Int (ite ((_ is S) n) (+ (f (p n)) 2) 0))", "(f (S Z))"),
        (
            "(define-funs-rec ((f ((n N)) Int) (g ((n N)) Int))
               ((+ (g n) 1) (match n (((S k) (f k)) (Z 0)))))",
            "(f (S Z))",
        ),
        (
            "(define-fun-rec f ((m N) (n N)) Int
               (match n ((Z (match m ((Z 2) ((S k) (f k (S Z)))))) ((S k) (f m k)))))",
            "(f (S Z) Z)",
        ),
    ] {
        assert_eq!(smt(&format!("{definition} (prove (= {call} 2))")), "unsat\n", "{definition}");
        assert_eq!(smt(&format!("{definition} (assert (= {call} 2)) (check-sat)")), "sat\n");
    }
}

#[test]
fn a_name_that_a_theory_shares_does_not_prove_a_false_conjecture() {
    let false_claims = [
        "(declare-fun is (N) Bool) (assert (forall ((n N)) (is n))) (prove ((_ is Z) (S Z)))",
        "(declare-const bv1 Int) (declare-const bv3 Int) (assert (< bv1 bv3))
         (prove (distinct (_ bv1 1) (_ bv3 1)))",
        "(define-fun abs ((x Int)) Int (ite (<= x 0) 7 (abs (- x 1)))) (prove (= (abs 1) 7))",
        "(declare-fun - (Int Int) Int) (assert (forall ((a Int) (b Int)) (= (- a b) 0)))
         (prove (= (- 1) (- 2)))",
        "(declare-fun |!| (Bool) Bool) (assert (|!| false)) (prove (! false))",
        "(prove (forall ((Z N) (n N)) (match n ((Z true) (_ false)))))",
    ];
    for claim in false_claims {
        let run = prove(&format!("{NATURALS} {NO_MODEL} {claim}"), "--steps 20000 --timeout 1");
        assert_eq!(run.field("status"), ["unknown"], "{claim}");
    }
}

#[test]
fn induction_applies_to_a_division_by_a_numeral() {
    let script = "(define-fun-rec twice ((n N)) Int (match n ((Z 0) ((S k) (+ (twice k) 2)))))
        (prove (forall ((n N)) (= (mod (twice n) 2) (div 1 2))))";
    assert_eq!(prove(&format!("{NATURALS} {script}"), "").field("by"), ["auto"]);
}
