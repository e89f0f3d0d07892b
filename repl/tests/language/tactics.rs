//! The tactics: their reference page, what they prove, and what they say when they fail.

use std::path::Path;

use crate::{Desk, expect};

#[test]
fn the_reference_page_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/tactics.md");
    if std::env::var_os("HOLM_UPDATE").is_some() {
        std::fs::write(&path, holm_tactics::reference()).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == holm_tactics::reference();
    assert!(is_current, "run this test with HOLM_UPDATE=1 to rewrite docs/tactics.md");
}

#[test]
fn every_example_uses_its_tactic_and_checks() {
    let desk = Desk::new();
    for (place, tactic) in holm_tactics::registry().tactics().iter().enumerate() {
        assert!(tactic.example.contains(tactic.name), "{}", tactic.name);
        match tactic.name {
            "sorry" => expect(desk.check(tactic.example), 1, &["sorry"]),
            _ => desk.write(&format!("examples/{place}.holm"), tactic.example),
        }
    }
    expect(desk.run("check --solvers none examples", ""), 0, &[]);
}

#[test]
fn structural_tactics_prove_their_cases() {
    expect(Desk::new().check(include_str!("tactics/structural.holm")), 0, &[]);
}

#[test]
fn simp_and_decide_prove_their_cases() {
    expect(Desk::new().check(include_str!("tactics/simp.holm")), 0, &[]);
}

#[test]
fn egg_proves_its_cases() {
    expect(Desk::new().check(include_str!("tactics/egg.holm")), 0, &[]);
}

#[test]
fn smt_proves_its_cases() {
    expect(Desk::new().check(include_str!("tactics/smt.holm")), 0, &[]);
}

#[test]
fn smt_and_arith_say_what_stopped_them() {
    let source = "theorem a (m : int) : 3 < m -> forall k, k = m + 1 -> 5 < k by arith
        theorem b (f : int -> int) (p : int -> bool) :
          (forall x, trigger (p x) (p x -> p (f x))) -> p 0 -> p 1 by smt (steps := 100000)";
    let told = ["m = 4", "k = 5", "in 100000 steps", "instances of", "(steps := 400000)"];
    expect(Desk::new().check(source), 1, &told);
}

#[test]
fn auto_proves_its_cases() {
    let desk = Desk::new();
    desk.write("auto.holm", include_str!("tactics/auto.holm"));
    expect(desk.run("check --solvers none --timeout 120 auto.holm", ""), 0, &[]);
}

const PEANO: &str = "(declare-datatype N ((Z) (S (before N))))
    (define-fun-rec + ((a N) (b N)) N (match a ((Z b) ((S k) (S (+ k b))))))";

#[test]
fn a_tip_goal_is_proved_by_induction_and_its_certificate_replays() {
    let desk = Desk::new();
    desk.write(
        "goal.smt2",
        &format!(
            "{PEANO} (prove (forall ((a N) (|by sorry| N)) (= (+ a |by sorry|) (+ |by sorry| a))))"
        ),
    );
    expect(desk.run("prove --solvers none --certs certs goal.smt2", ""), 0, &["auto"]);
    expect(desk.run("verify --certs certs goal.smt2", ""), 0, &["certificate"]);
}

#[test]
fn tip_goals_that_only_a_misreading_makes_true_are_not_proved() {
    let goals = [
        "(prove (forall ((a N) (b N)) (let ((a b) (b a)) (= a b))))",
        "(prove (forall ((a Int)) (= (div a 0) 0)))",
        "(prove (= (- 3 2 1) 2))",
        "(prove (distinct Z (S Z) Z))",
        "(prove (=> true true false))",
        "(declare-datatype T ((A (a N)) (B (b N)))) (prove (= (a (B Z)) (a (B (S Z)))))",
        "(declare-sort U 0) (declare-const u U) (assert (forall ((v U)) (= u v))) (prove (par (U) (forall ((x U) (y U)) (= x y))))",
    ];
    for goal in goals {
        let desk = Desk::new();
        desk.write("goal.smt2", &format!("{PEANO} {goal}"));
        expect(desk.run("prove --solvers none --steps 100000 goal.smt2", ""), 1, &[]);
    }
}

#[test]
fn a_term_shared_two_to_the_sixtieth_times_is_simplified_once() {
    let tower = |base: &str| {
        format!("(let b := {base} in {}b)", "let b := if p b then f b b else b in ".repeat(60))
    };
    let claim = format!("{} = {}", tower("a + 0"), tower("a"));
    let source =
        format!("theorem t (f : int -> int -> int) (p : int -> bool) (a : int) : {claim} by simp");
    expect(Desk::new().check(&source), 0, &[]);
}

#[test]
fn eval_prints_values() {
    let source = "def fib (n : nat) : nat := if n < 2 then n else fib (n - 1) + fib (n - 2)
        eval map fib [10, 90]
        eval (255 : word 8) + 2";
    expect(Desk::new().check(source), 0, &["55", "2880067194370816120]", "(1 : word 8)"]);
}

/// Checks `claim` by a tactic that prints a proof, and then by that proof.
fn suggested_proof_checks(claim: &str, tactic: &str, start: &str) -> String {
    let (status, output) = Desk::new().check(&format!("{claim}\nby {tactic}"));
    assert_eq!(status, 0, "{output}");
    let from_start = &output[output.find(start).unwrap_or_else(|| panic!("{output}"))..];
    let mut lines = from_start.lines();
    let proof: Vec<&str> =
        lines.next().into_iter().chain(lines.take_while(|line| line.starts_with(' '))).collect();
    expect(Desk::new().check(&format!("{claim}\nby {}", proof.join("\n"))), 0, &[]);
    proof.join("\n")
}

#[test]
fn printed_proofs_check() {
    let lists = "theorem t (xs : list nat) : length (xs ++ []) + 0 = length xs";
    let proof = suggested_proof_checks(lists, "simp? [mul_comm]", "simp only");
    assert_eq!(proof, "simp only [list.append_nil, nat.add_zero]");
    let ring = "theorem t (a b c : int) : a * (b + c) = c * a + a * b";
    suggested_proof_checks(ring, "egg? [mul_add, mul_comm, add_comm]", "calc");
    let onto = "def onto (xs acc : list nat) : list nat :=
          match xs with | [] => acc | x :: rest => onto rest (x :: acc) end
        theorem t (xs : list nat) : onto xs [] = reverse xs";
    let proof = suggested_proof_checks(onto, "auto?", "{ have");
    assert!(proof.contains("induction") && !proof.contains("auto"), "{proof}");
}

#[test]
fn failures_say_what_is_wrong() {
    let context = "def total (n : nat) : nat := if n = 0 then 0 else n + total (n - 1)
        theorem t (f : nat -> nat) (p q : bool) (a b : nat) : p -> a = b -> ";
    let cases: &[(&str, &str, &[&str])] = &[
        ("q", "exact h", &["this proves `p`, but `q` is needed", "h : p", "|- q"]),
        ("b = a", "exact e", &["`.symm`"]),
        ("q", "exact add_com", &["no hypothesis or theorem `add_com`", "add_comm"]),
        ("q", "exact h a", &["one argument too many"]),
        ("q", "exact a", &["`a` is a variable"]),
        ("q", "exact h.1", &["`p` has no `.1`"]),
        ("q", "try splt", &["no tactic `splt`", "split"]),
        ("p /\\ p", "split exact h", &["`split` takes no argument", "`;` missing"]),
        ("q", "exact h at e", &["`exact` takes no `at`"]),
        ("q", "intro k", &["nothing to introduce in `q`"]),
        ("p \\/ q", "split", &["is a disjunction", "`left` or `right`"]),
        ("q", "obtain (x, y) := h", &["cannot take `p` apart"]),
        ("p /\\ p", "split", &["2 goals are left"]),
        ("p", "exact h; exact h", &["no goal is left"]),
        ("q", "apply le_trans", &["does not match the goal `q`"]),
        ("q", "clear a", &["`a` cannot be cleared"]),
        ("q", "simp at k", &["no hypothesis `k`", "`h`, `e`"]),
        (
            "q",
            "first [assumption | rfl]",
            &["no alternative", "no hypothesis is `q`", "not reflexive"],
        ),
        ("q", "case zero { sorry }", &["no case `zero`"]),
        ("f b = 0", "rw [e]", &["`a` has no instance in `f b = 0`", "`<-`"]),
        ("f a = 0", "rw (occurrence := 2) [e]", &["no occurrence number 2"]),
        ("a = 0", "rw [<- nat.add_sub_cancel]", &["does not fix `b`"]),
        ("a + b = 0", "repeat rw [nat.add_comm]", &["still succeeds after"]),
        ("a < b", "calc a = b := e", &["this shows `a = b`, but the goal is `a < b`"]),
        ("total a = 0", "simp [total]", &["changes nothing", "`total` is recursive"]),
        ("a * (b + a) = 0", "simp [nat.mul_add, <- nat.mul_add]", &["leads back", "`nat.mul_add`"]),
        (
            "f a = 0",
            "have k : forall x, f x = f (x * x) by sorry; simp [k]",
            &["keeps rewriting with `k`"],
        ),
        (
            "f (a + 0) = f (f b)",
            "egg [add_zero]",
            &["have not met", "left side is `f a`", "right side is `f (f a)`"],
        ),
        ("total 4 = 11", "decide", &["is false", "`total 4` is", "10"]),
        ("total a = a", "auto", &["the goal is false", "is false for"]),
        (
            "(exists n, f n = total n)",
            "auto (steps := 100000)",
            &["found no proof", "left with `exists"],
        ),
        ("(forall (xs : list bool), length xs < 3)", "decide", &["stops at"]),
        ("f 1 < 2", "decide", &["stops at `f 1 < 2`"]),
    ];
    for (claim, steps, message) in cases {
        let (status, output) =
            Desk::new().check(&format!("{context}({claim})\nby {{ intro h e; {steps} }}"));
        expect((status.min(1), output), 1, message);
    }
}

#[test]
fn a_variable_that_the_goal_still_binds_is_named_as_that() {
    let source = "theorem t : forall a z : nat, a + z = z + a by exact nat.add_comm 0 z";
    expect(Desk::new().check(source), 1, &["unknown name `z`", "`intro` it first"]);
}
