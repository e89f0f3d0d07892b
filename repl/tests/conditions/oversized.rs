//! Counterexamples, suggestions and first-order search on terms that are huge as trees.

use std::fmt::Write;

use crate::{capped, run, write};

/// `x100` in `body` is `step` applied a hundred times to `x`, where `#` stands for its operand.
fn doubled(step: &str, body: &str) -> String {
    let mut text = "(let ((x0 x)) ".to_string();
    for n in 0..100 {
        let _ = write!(text, "(let ((x{} {})) ", n + 1, step.replace('#', &format!("x{n}")));
    }
    text + body + &")".repeat(101)
}

#[test]
fn a_goal_that_is_small_only_as_a_dag_gets_a_verdict() {
    let cases = [
        ("(declare-fun f (Int Int) Int) (declare-const x Int)", "(f # #)", "(< x100 0)", "refuted"),
        ("(declare-const x Bool) (declare-const y Bool)", "(or (and # y) #)", "x100", "refuted"),
        (
            "(declare-datatype T ((l) (n (a T) (b T)))) (declare-const x T) (declare-const y T)",
            "(n # #)",
            "(distinct x100 y)",
            "unknown",
        ),
    ];
    for (declarations, step, goal, status) in cases {
        let script = format!("{declarations} (assert (not {})) (check-sat)", doubled(step, goal));
        let options = "prove --json --solvers none --steps 200000 --timeout 600 /dev/stdin";
        assert_eq!(run(&mut capped(options), &script).field("status"), [status], "{step}");
    }
}

#[test]
fn a_model_that_is_too_large_is_not_printed() {
    let mut script =
        "(declare-datatype P (par (a) ((p (l a) (r a))))) (define-sort S0 () Bool)".to_string();
    (0..45).for_each(|n| script += &format!("(define-sort S{} () (P S{n}))", n + 1));
    script += "(declare-const a S45) (declare-const b S45) (assert (distinct a b)) (check-sat) (get-model)";
    let run = run(&mut capped("smt --solvers none --timeout 600"), &script);
    assert_eq!(run.lines(), ["sat", "(error \"the model is too large to print\")"]);
}

#[test]
fn an_exponential_unifier_does_not_stop_the_search() {
    let list = |item: &dyn Fn(usize) -> String| Vec::from_iter((1..60).map(item)).join(",");
    let [variables, pairs] =
        [list(&|n| format!("X{n}")), list(&|n| format!("f(X{0},X{0})", n - 1))];
    let problem = format!(
        "cnf(a, axiom, e(X, X)). cnf(b, axiom, ~e(g({variables}), g({pairs})) | r(X59)).
         cnf(c, axiom, s(X) != z). cnf(d, axiom, s(X) != s(Y) | X = Y)."
    );
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "a.p", &problem);
    let run = run(capped("prove --json --solvers none --steps 200000 --timeout 600").arg(path), "");
    assert_eq!(run.field("szs"), ["GaveUp"]);
}
