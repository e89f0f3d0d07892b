//! Large and endless problems for the built-in prover, under caps on time and memory.

use crate::{Run, capped, each, run, write};

fn prove(script: &str, options: &str) -> Run {
    let options = format!("prove --json --solvers none --jobs 1 {options} /dev/stdin");
    run(&mut capped(&options), &format!("{script} (check-sat)"))
}

#[test]
fn a_goal_is_not_lost_among_many_axioms() {
    let axiom = |n| {
        format!("(declare-fun g{n} (Int) Int) (assert (forall ((x Int)) (< (g{n} x) (+ x {n}))))")
    };
    let goal = "(declare-const a Int) (assert (not (< (g7 (g9 a)) (+ a 16))))";
    let run = prove(&(each(20_000, axiom) + goal), "--timeout 0 --steps 1000000");
    assert_eq!(run.field("status"), ["proved"], "{}", run.stdout);
}

#[test]
fn a_contradiction_far_from_the_goal_is_found_in_a_large_problem() {
    let facts = each(3000, |n| format!("(declare-const p{n} Bool) (assert p{n})"));
    let run = prove(&format!("{facts} (assert (not p17)) (declare-const q Bool) (assert q)"), "");
    assert_eq!(run.field("status"), ["proved"], "{}", run.stdout);
}

#[test]
fn a_proof_may_need_every_one_of_many_assertions() {
    let count = 50_000;
    let atoms = each(count + 1, |n| format!("(declare-const p{n} Bool)"));
    let links = each(count, |n| format!("(assert (=> p{n} p{}))", n + 1));
    let all = each(count, |n| format!(" p{n}"));
    let run =
        prove(&format!("{atoms} {links} (assert p0) (assert (not (and {all})))"), "--timeout 0");
    assert_eq!(run.field("status"), ["proved"], "{}", run.stdout);
}

#[test]
fn a_counter_that_conditionals_step_needs_no_case_for_each_path() {
    for (step, bounds) in [
        ("(= Y (ite B (+ X 1) X))", "0 Y 40"),
        ("(= Y (+ X (ite B 2 (ite (< A 0) 1 0))))", "0 Y 80"),
        ("(and (=> B (= Y (- X 1))) (=> (not B) (= Y X)))", "(- 40) Y 0"),
        ("(ite B (= Y X) (= Y (+ X 3)))", "0 Y 120"),
        ("(= Y (ite (< 0 A) (+ X A) X))", "0 Y"),
        ("(= Y (ite (< X A) A X))", "a7 Y"),
    ] {
        let stage = |n| {
            let names = [("X", 'x', n), ("Y", 'x', n + 1), ("A", 'a', n), ("B", 'b', n)];
            let fill = |text: String, (old, new, n)| text.replace(old, &format!("{new}{n}"));
            let step = names.into_iter().fold(step.to_string(), fill);
            let next = n + 1;
            format!(
                "(declare-const b{n} Bool) (declare-const a{n} Int) (declare-const x{next} Int) (assert {step})"
            )
        };
        let (stages, bounds) = (each(40, stage), bounds.replace('Y', "x40"));
        let script = format!("(define-const x0 Int 0) {stages} (assert (not (<= {bounds})))");
        let run = prove(&script, "--timeout 0 --steps 3000000");
        assert_eq!(run.field("status"), ["proved"], "{step}: {}", run.stdout);
    }
}

#[test]
fn a_matching_loop_is_named() {
    let script = "(declare-fun f (Int) Int) (declare-fun next (Int) Int)
        (assert (forall ((x Int)) (! (< (f x) (f (next x))) :pattern ((f x)))))
        (assert (forall ((x Int)) (< x (next x)))) (assert (< 0 (f 0)))";
    let message = prove(script, "--timeout 0 --steps 300000").field("message").remove(0);
    assert!(message.contains("matching loop") && message.contains("f (next x)"), "{message}");

    let folder = tempfile::tempdir().unwrap();
    let theorem = "theorem t (f next : int -> int) :
        (forall x, trigger (f x) (f x < f (next x))) -> f 0 < 0 by smt";
    let file = write(folder.path(), "t.holm", theorem);
    let mut command = capped("check --json --solvers none --timeout 0");
    let message = run(command.arg(file), "").field("message").remove(0);
    assert!(message.contains("matching loop") && message.contains("f (next x)"), "{message}");
}

#[test]
fn the_laws_of_arrays_do_not_loop() {
    let folder = tempfile::tempdir().unwrap();
    let claims = ["a.reverse = b -> a = b", "x in a.reverse -> a.[0] = x", "x in a ++ b -> x in a"];
    let theorem = |n| {
        format!(
            "theorem t{n} (a b : array int) (x : int) : {} by smt (steps := 2000000)\n",
            claims[n]
        )
    };
    let file = write(folder.path(), "t.holm", &each(claims.len(), theorem));
    let run = run(capped("check --json --fresh --solvers none --timeout 0").arg(file), "");
    assert_eq!(run.field("status"), ["refuted"; 3]);
    assert!(!run.stdout.contains("steps") && !run.stdout.contains("loop"), "{}", run.stdout);
}

#[test]
fn memory_does_not_grow_with_the_goals_of_a_batch() {
    let goal = |n| {
        format!(
            "(push) (declare-const x{n} Int) (declare-fun f (Int) Int) \
             (assert (forall ((y Int)) (< y (f y)))) (assert (< (f (f x{n})) (- x{n} {n}))) \
             (check-sat) (pop)\n"
        )
    };
    let run = prove(&(each(10_000, goal) + "(assert false)"), "--timeout 0 --memory 24");
    assert_eq!(run.lines().len(), 10_001);
    assert_eq!(run.lines().into_iter().find(|line| !line.contains(r#""status":"proved""#)), None);
}

/// The sum of the steps decides the verdict, and the steps come in no helpful order.
#[test]
fn long_chains_of_differences_need_little_memory() {
    let count = 4001;
    let step = |n: usize| n * n % 7;
    let total: usize = (0..count).map(step).sum();
    for (sort, relation) in [("Int", "="), ("Int", "<="), ("Real", "<=")] {
        let link = |n: usize| {
            let n = n * 1237 % count;
            format!("(assert ({relation} (+ x{} 2) (+ x{n} {})))", n + 1, step(n))
        };
        let chain =
            each(count + 1, |n| format!("(declare-const x{n} {sort})")) + &each(count, link);
        for (comparison, status) in [(">", "proved"), (">=", "refuted")] {
            let goal = format!("(assert ({comparison} (+ x{count} {}) (+ x0 {total})))", 2 * count);
            let run = prove(&(chain.clone() + &goal), "--timeout 0 --memory 200");
            assert_eq!(run.field("status"), [status], "{sort} {relation}: {:.300}", run.stdout);
        }
    }
}

#[test]
fn quantifiers_may_nest_a_thousand_deep() {
    let count = 1000;
    let open = each(count, |n| format!("(forall ((x{n} U)) (=> (p x{n}) "));
    let goal = format!("(assert (not {open} (p x7) {}))", "))".repeat(count));
    let run = prove(&format!("(declare-sort U 0) (declare-fun p (U) Bool) {goal}"), "--timeout 0");
    assert_eq!(run.field("status"), ["proved"], "{}", run.stdout);
}

#[test]
fn a_file_may_have_fifty_megabytes() {
    let name = |n| format!("{}_{n}", "a_long_name".repeat(14));
    let fact = |n| format!("(declare-const {0} Int) (assert (< (f {0}) (+ {0} {n})))\n", name(n));
    let goal = format!("(assert (< (+ {0} 77) (f {0})))", name(77));
    let script = format!("(declare-fun f (Int) Int) {} {goal}", each(100_000, fact));
    assert!(script.len() > 50_000_000);
    assert_eq!(prove(&script, "--timeout 0").field("status"), ["proved"]);
}

#[test]
fn runs_of_writes_that_agree_at_each_stage_take_few_steps() {
    let places = each(20, |n| format!("(declare-const i{n} Int)"));
    let stages = |last_place: usize| {
        let stage = |n: usize| {
            let (i, j) = (n * 7 % 20, (n * n + 3) % 20);
            let swap = |side: &str, i: usize, j: usize| {
                let (old, new) = (format!("{side}{n}"), format!("{side}{}", n + 1));
                format!(
                    "(define-fun {new} () (Array Int Int) \
                     (store (store {old} i{i} (select {old} i{j})) i{j} (select {old} i{i})))"
                )
            };
            swap("a", i, j) + &swap("b", j, if n == 24 { last_place } else { i })
        };
        format!(
            "{places} (declare-const a0 (Array Int Int)) (define-fun b0 () (Array Int Int) a0) {} \
             (declare-const k Int) (assert (distinct (select a25 k) (select b25 k)))",
            each(25, stage)
        )
    };
    for (last_place, status) in [(24 * 7 % 20, "proved"), (1, "refuted")] {
        let run = prove(&stages(last_place), "--timeout 0 --steps 10000000");
        assert_eq!(run.field("status"), [status], "{:.300}", run.stdout);
    }
}
