//! Models from external solvers, and what the solvers are sent.

use std::fs;
use std::process::Command;

use tempfile::tempdir;

use crate::solvers::fake;
use crate::{holm, run, write};

/// Too particular for tests to hit, and with no steps for the built-in prover.
const PARTICULAR: [&str; 5] = [
    "(declare-const x Int) (declare-const y Int) (assert (= (+ x y) 123457)) (assert (= (- x y) 4321))",
    "(declare-datatypes ((T 0) (F 0)) (((node (key Int) (kids F))) ((none) (more (first T) (rest F)))))
     (declare-const t T) (assert (= (* 7 (key t)) 86415)) (assert (distinct (kids t) none))
     (assert (= (key (first (kids t))) (+ (key t) 5000) (key (first none))))",
    "(declare-sort |a sort| 0) (declare-fun f (|a sort| Int) Real) (declare-const a |a sort|)
     (declare-const b |a sort|) (assert (= (* 9 (f a 1)) (- 700.0))) (assert (= (f b 1) (* 5 (f a 1))))",
    "(declare-const m (Array Int (_ BitVec 20))) (declare-const i Int) (assert (= (* 3 i) 2997))
     (assert (= (bvmul (select m i) #x00003) #x12345))",
    "(declare-const x Int) (assert (= (* 11 (div x 0)) 45221)) (assert (= (* 3 x) (+ (div x 0) 2)))",
];

#[test]
fn each_solver_leads_to_a_checked_model() {
    let queries = PARTICULAR.map(|script| format!("(push) {script} (check-sat) (pop)")).concat();
    for solver in ["z3", "cvc5"] {
        let options = format!("--steps 0 --timeout 20 --solvers {solver} /dev/stdin");
        let run = run(&mut holm(&format!("prove --json {options}")), &queries);
        assert_eq!(run.field("status"), ["refuted"; 5], "{}", run.stdout);
        assert_eq!(run.field("by"), [solver; 5], "{}", run.stdout);
    }
}

#[test]
fn a_function_that_is_no_table_is_a_model_that_z3_accepts() {
    let claims = "(assert (forall ((x Int) (y Int)) (=> (<= x y) (<= (f x) (f y)))))
        (assert (< (f 0) (f 700)))";
    let script = format!("(declare-fun f (Int) Int) {claims} (check-sat) (get-model)");
    let answer = run(&mut holm("smt --solvers z3 --steps 100000 --timeout 60"), &script);
    let ["sat", "(", definition, ")"] = &answer.lines()[..] else { panic!("{}", answer.stdout) };
    let script = format!("{definition} {claims} (check-sat)");
    assert_eq!(run(Command::new("z3").arg("-in"), &script).lines(), ["sat"], "{script}");
}

#[test]
fn refute_asks_the_solvers_about_recursive_functions() {
    let source = "datatype tree = Leaf | Node (left : tree) (key : int) (right : tree)
        def sum (t : tree) : int := match t with | Leaf => 0 | Node l k r => sum l + k + sum r end
        theorem t (t : tree) : t != Leaf -> 3 * t.key = 2313 -> 7 * sum t != 864192
        by refute (steps := 0)";
    let folder = tempdir().unwrap();
    let path = write(folder.path(), "a.holm", source);
    for solver in ["z3", "cvc5"] {
        let command = format!("check --json --fresh --timeout 60 --solvers {solver}");
        let run = run(holm(&command).arg(&path), "");
        assert_eq!(run.field("status"), ["refuted"], "{}", run.stdout);
        assert!(
            run.field("message")[0].starts_with("the goal is false for t = Node"),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn a_wrong_model_refutes_nothing() {
    let cases = [
        ("n : nat", "0 <= n", "(define-fun NAME () Int (- 1))"),
        ("f : int -> nat", "0 <= f 1", "(define-fun NAME ((x Int)) Int (- x))"),
        ("x : word 8", "x <= 255", "(define-fun NAME () Int 256)"),
        ("x : word 8", "x <= 255", "(define-fun NAME () (_ BitVec 12) #xfff)"),
        ("x : int", "2 * x != 1", "(define-fun NAME () Real 0.5)"),
        ("x : int", "x + 1 != x", "(define-fun NAME () Int (+ NAME 1))"),
        ("x : int", "x + 1 != x", "(define-fun NAME () Bool true) (define-fun f9 (()) S7 (()))"),
    ];
    // The last is a true counterexample, which shows that the others are read.
    let control = ("x : int", "x != 54321", "(define-fun NAME () Int 54321)");
    for (variable, claim, model) in cases.into_iter().chain([control]) {
        let folder = tempdir().unwrap();
        let all: String = (0..9).map(|own| model.replace("NAME", &format!("f{own}"))).collect();
        let solver = fake(folder.path(), &format!("cat > input; echo 'sat ({all})'"));
        // The built-in prover does not look into `in`, and so leaves the goal to the solver.
        let statement = format!("({variable}) : false in [{claim}] -> false");
        let source = format!("theorem t {statement} by {{ refute (steps := 0); sorry }}");
        let mut command = holm("check --json --fresh --timeout 60 --solvers z3");
        command.arg(write(folder.path(), "a.holm", &source)).current_dir(&folder);
        let run = run(command.env("HOLM_Z3", solver), "");
        let is_refuted = run.stdout.contains("the goal is false");
        assert_eq!(is_refuted, model == control.2, "{statement}: {}", run.stdout);
        assert!(fs::read_to_string(folder.path().join("input")).unwrap().contains("(get-model)"));
    }
}

#[test]
fn no_name_or_string_of_the_input_reaches_a_solver() {
    let script = r#"(declare-sort |evil) (assert false| 0)
        (declare-datatype |evil d| ((|evil)c| (|evil;s| |evil) (assert false|)) (evil_nil)))
        (declare-fun |evil
(check-sat)| (Int |evil d|) Int)
        (assert (! (forall ((|evil) x| Int)) (! (< |evil) x| (|evil
(check-sat)| |evil) x| evil_nil)) :qid evil)) :named |evil name|))
        (push) (declare-const s String) (assert (= s "evil"") (assert false)")) (check-sat) (pop)
        (check-sat)"#;
    let problem = r#"fof('evil). x', axiom, ![Evil]: ?[Y]: 'evil). cnf(a,axiom,$false'(Evil, Y)).
        fof(b, axiom, ![X, Y]: ('evil). cnf(a,axiom,$false'(X, Y) => less(X, Y))).
        fof(c, axiom, ![X, Y, Z]: (~less(X, X) & ((less(X, Y) & less(Y, Z)) => less(X, Z)))).
        fof(d, axiom, ![X, Y]: (less(X, Y) => less(evil(X), evil(evil(Y))))).
        fof(goal, conjecture, less("evil\").", "evil"))."#;
    let cases = [
        ("a.smt2", script, "z3", &["(get-proof)", "(get-model)"][..]),
        ("a.smt2", script, "cvc5", &["(get-unsat-core)", "(get-model)"]),
        ("a.p", problem, "eprover", &["tcf("]),
    ];
    for (name, text, solver, expected) in cases {
        let folder = tempdir().unwrap();
        let recorder = fake(folder.path(), "text=$(cat); echo \"$* $text\" >> sent; echo unknown");
        let mut command = holm(&format!("prove --json --steps 300000 --solvers {solver}"));
        command.arg(write(folder.path(), name, text)).current_dir(&folder);
        let run = run(command.env(format!("HOLM_{}", solver.to_uppercase()), recorder), "");
        assert!(run.field("status").iter().all(|status| status == "unknown"), "{}", run.stdout);
        let sent = fs::read_to_string(folder.path().join("sent")).unwrap();
        assert!(expected.iter().all(|command| sent.contains(command)), "{sent}");
        assert!(!sent.to_lowercase().contains("evil"), "{sent}");
    }
}
