//! Counterexamples, missing assumptions and contradictory hypotheses.

use std::process::Command;

use serde_json::Value;

use crate::{holm, prove, run, write};

const DEFINITIONS: &str = "
    inductive ev : nat -> bool | base : ev 0 | step : forall n, ev n -> ev (n + 2)
    datatype tree = Leaf | Node (left : tree) (key : int) (right : tree)
    def mirror (t : tree) : tree :=
      match t with | Leaf => Leaf | Node l k r => Node (mirror r) k (mirror l) end
    def size (t : tree) : nat := match t with | Leaf => 1 | Node l _ r => size l + size r end
    def chain (n : nat) : set nat := if n = 0 then {} else {x | x = n \\/ x in chain (n - 1)}
    typedef positive := fun (n : nat) => 0 < n by { use 1; arith }
    def hidden : int := select k, 0 < k";

/// The verdicts on theorems with these statements, and a proof that fails.
pub fn verdicts<'a>(statements: impl Iterator<Item = &'a str>, proof: &str) -> Vec<Value> {
    let theorem = |(number, text)| format!("\ntheorem t{number} {text} by {proof}");
    let source = DEFINITIONS.to_string() + &statements.enumerate().map(theorem).collect::<String>();
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "a.holm", &source);
    let run = run(holm("check --json --fresh --solvers none --timeout 60").arg(path), "");
    run.lines().iter().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn false_theorems_get_small_counterexamples() {
    let cases = [
        (
            "(xs ys : list int) : reverse (xs ++ ys) = reverse xs ++ reverse ys",
            "xs = [0], ys = [1]",
        ),
        ("(xs ys : list 'a) : xs ++ ys = ys ++ xs", "xs = [a1], ys = [a2]"),
        ("(x : 'a) : exists y, y != x", "has 1 element"),
        ("(t : tree) : mirror t = t", "t = Node "),
        ("(n : nat) : ev n -> n < 3", "n = 4"),
        ("(r : 'a -> 'a -> bool) (x y : 'a) : star r x y -> star r y x", "x = a"),
        ("(f g : nat -> nat) (n : nat) : f (g n) = g (f n)", "f = fun"),
        ("(x : word 32) : x <= x + 1", "x = 4294967295"),
        ("(x : word 'n) : x + 1 != 0", "x = 255, `'n` has 8 elements"),
        ("(x : word 'n) : x + 2 != x", "x = 0, `'n` has 1 element"),
        ("(x y : int) : x + y = 12345 -> x - y != 4321", "x = 8333, y = 4012"),
        ("(p : positive) : 2 <= positive.rep p", "mk 1"),
        ("(a b : bag int) : a + b = a", "to_bag [0]"),
        ("(x : real) : 3 * x != 1", "x = 1 / 3"),
        ("(f : int -> int) : (forall x, 0 <= f x) -> f 1 = f 2", "f = fun"),
        ("(a : array int) : exists i, 0 <= i /\\ i < a.length /\\ a.[i] = 0", "a = "),
        ("(n : nat) : prime (n * n + n + 41)", "n = 40"),
        ("(s t : set int) : finite s -> finite t -> card (s ∪ t) = card s + card t", "t = {0}"),
        ("(f : 'a -> 'b) (g : 'b -> 'c) : injective (g ∘ f) -> injective g", "g = fun"),
    ];
    let found = verdicts(cases.iter().map(|case| case.0), "assumption");
    assert_eq!(found.len(), cases.len());
    for ((statement, values), verdict) in cases.iter().zip(found) {
        assert_eq!(verdict["status"], "refuted", "{statement}: {verdict}");
        assert!(verdict["counterexample"].as_str().unwrap().contains(values), "{verdict}");
    }
}

#[test]
fn true_and_unspecified_claims_are_never_refuted() {
    let statements = [
        ": exists (n : nat), n = 1000 * 1000 /\\ 0 < n",
        ": exists (k : int), 100 < k * k",
        "(k : int) : (forall (j : int), j * j < 500) -> k = 1",
        "(n : nat) : (forall i j, i < j -> j < n + 2 -> i < n) -> n = 77",
        "(k : int) : exists j, k - 1 < j /\\ j + 1 <= k + 1",
        "(xs : list int) : exists ys, length ys = length xs + 9",
        "(f : int -> int) : f != fun x => if x = 99 then f x + 1 else f x",
        "(m : map bool int) : (m.set true 0).set false 0 = map.const 0",
        "(n : nat) : ev (2 * n)",
        "(r : 'a -> 'a -> bool) (x y z : 'a) : star r x y -> star r y z -> star r x z",
        "(t : tree) : mirror (mirror t) = t",
        "(xs : list int) : xs.[length xs] = 0",
        ": Leaf.key = 0",
        ": hidden = 2",
        "(x : word 'n) : x - x = 0",
        ": chain 3000000 != {}",
        "(p : positive) : 0 < positive.rep p",
        "(a b : bag int) : a + b = b + a",
        "(s : set nat) (n : nat) : finite s -> card (insert n s) <= card s + 1",
        "(s : set 'a) (x : 'a) : finite (insert x s) -> 0 < card (insert x s)",
        ": card ({n : nat | n + 1 = 0} ∪ {0}) = 1",
        "(a : bag 'a) (x : 'a) : bag.erase x (bag.insert x a) = a",
    ];
    let found = verdicts(statements.into_iter(), "assumption");
    assert_eq!(found.len(), statements.len());
    for (statement, verdict) in statements.iter().zip(found) {
        assert_eq!(verdict["status"], "unknown", "{statement}: {verdict}");
        let message = verdict["message"].as_str().unwrap();
        let doubt = "k = 0, for which `forall j : int, j * j < 500` could not be checked";
        assert!(!message.contains("candidate") || message.contains(doubt), "{message}");
    }
}

#[test]
fn a_hypothesis_that_nothing_meets_is_no_suggestion() {
    let statement = "(t : tree) : size t + size (mirror t) <= size t";
    let verdict = &verdicts([statement].into_iter(), "auto")[0];
    assert_eq!(verdict["status"], "refuted", "{verdict}");
    assert_eq!(verdict["suggestions"], Value::Null, "{verdict}");
}

#[test]
fn the_missing_hypothesis_comes_first() {
    let cases = [
        ("(a b : nat) : a - b + b = a", "b <= a"),
        ("(a b c : int) : a <= b -> a * c <= b * c", "0 <= c"),
        ("(xs : list int) (n : nat) : length (take n xs) = n", "n <= length xs"),
        ("(s t : set int) : (s \\ t) ∪ t = s", "subset t s"),
        ("(r s t : int) : s = r * r -> s + t = (r + 1) * (r + 1)", "t = 2 * r + 1"),
        ("(a b y : int) : y = b ^ 3 -> y + 3 * a + 3 * b + 1 = (b + 1) ^ 3", "a = b * b"),
        ("(a b c : nat) : a - (b - c) = a - b + c", "c <= b /\\ b <= a"),
        ("(a b : int) : 0 <= a * b", "0 <= a /\\ 0 <= b"),
        ("(a : array int) (i j v : int) : (a.set i v).[j] = a.[j]", "j != i"),
        ("(a b : int) : a / b * b = a", "a % b = 0"),
        ("(x : word 8) : x < x + 1", "x < 255"),
        ("(x y : word 'n) : x - y = y - x", "x = y"),
        ("(xs : list int) : head xs :: tail xs = xs", "xs != []"),
        ("(a : array int) (i : int) : a.[i] in a", "0 <= i /\\ i < length a"),
    ];
    for (case, verdict) in cases.iter().zip(verdicts(cases.iter().map(|case| case.0), "auto")) {
        assert_eq!(verdict["suggestions"][0], case.1, "{verdict}");
    }
    let script = "(declare-const i Int) (declare-const n Int) (declare-const next Int)
        (assert (= next (+ i 1))) (assert (not (<= next n))) (check-sat)";
    assert!(prove(script, "").stdout.contains(r#""suggestions":["(< i n)""#));
}

#[test]
fn a_suggestion_says_what_the_goal_comes_to() {
    let declarations = "(declare-sort A 0) (declare-const a A) (declare-const b A)
        (declare-const i Int) (declare-const j Int) (declare-const n Int) (declare-const m Int)
        (declare-fun size (A) Int) (declare-fun at (A Int) Int) (declare-fun put (A Int) A)
        (declare-fun zeros (A Int) Bool) (declare-fun path (A A) Bool) (declare-fun live (A) Bool)
        (assert (forall ((x A) (k Int)) (= (size (put x k)) (size x))))
        (assert (forall ((x A) (y A)) (=> (path x y) (live y))))
        (assert (forall ((x A) (k Int))
          (= (zeros x k) (forall ((l Int)) (=> (and (<= 0 l) (< l k)) (= (at x l) 0))))))";
    let cases = [
        // Through an equation and an axiom.
        ("(and (live a) (= b (put a i)))", "(and (<= 0 7) (< 7 (size b)))", "(< 7 (size a))"),
        // An invariant in the state before.
        ("(and (= (at a i) 0) (= j (+ i 1)))", "(zeros a (+ i 1))", "(zeros a i)"),
        // The premise of an axiom.
        ("(not (= a b))", "(live b)", "(path a b)"),
        // Two parts of three.
        ("(<= 0 m)", "(and (<= 0 m) (< i n) (< j m))", "(and (< i n) (< j m))"),
        // The shape that the goal's quantifier asks about.
        (
            "(path a b)",
            "(exists ((x A) (k Int)) (and (= b (put x k)) (path x b) (= k i)))",
            "(= b (put a i))",
        ),
        // Why a branch is never taken.
        ("(and (= j (+ i 1)) (< n j))", "false", "(< i n)"),
    ];
    let query = |(known, goal, _): &(_, _, _)| {
        format!("(push) (assert {known}) (assert (not {goal})) (check-sat) (pop)")
    };
    let script = declarations.to_string() + &cases.iter().map(query).collect::<String>();
    let run = prove(&script, "--steps 50000 --timeout 60");
    assert_eq!(run.lines().len(), cases.len());
    for (line, (.., suggestion)) in run.lines().iter().zip(cases) {
        assert!(line.contains(&format!(r#""suggestions":["{suggestion}""#)), "{line}");
    }
}

#[test]
fn the_goal_in_other_words_is_no_suggestion() {
    let script = "(declare-sort A 0) (declare-const a A) (declare-const alias Int)
        (declare-fun good (Int) Bool) (declare-fun size (A) Int) (declare-fun same (A) A)
        (assert (forall ((x A)) (! (= (same x) x) :pattern ((size x)))))
        (assert (= alias (size a))) (assert (not (good (size a)))) (check-sat)";
    let run = prove(script, "--steps 50000 --timeout 60");
    assert!(run.lines().len() == 1 && !run.stdout.contains("suggestions"), "{}", run.stdout);
    let padded = ["(p : int -> bool) : true /\\ p 0", "(p : int -> bool) : p 0 <-> false"];
    for verdict in verdicts(padded.into_iter(), "smt") {
        assert_eq!(
            (&verdict["status"], &verdict["suggestions"]),
            (&"refuted".into(), &Value::Null)
        );
    }
}

#[test]
fn contradictory_hypotheses_are_pointed_out() {
    let statements = [
        "(a b : int) : a < b -> b < a -> a = 7",
        "(a b : int) : a < b -> b < a -> false",
        "(a b : int) : a < b -> a <= b",
    ];
    let found = verdicts(statements.into_iter(), "arith");
    assert!(found.iter().all(|verdict| verdict["status"] == "proved"));
    let is_warned = found.iter().map(|verdict| verdict.to_string().contains("contradictory"));
    assert_eq!(is_warned.collect::<Vec<_>>(), [true, false, false]);
    let script = "(declare-const x Int) (assert (< x x)) (assert (not (= x 7))) (check-sat)";
    assert!(prove(script, "").stdout.contains("contradictory"));
}

#[test]
fn a_false_theorem_is_noticed_when_it_is_stated() {
    let input = "theorem t (a b : nat) : a - b + b = a\nrefute\nabduce\n";
    let run = run(&mut holm("repl --solvers none"), input);
    let printed = run.stdout + &run.stderr;
    for part in ["the theorem is false for a = 0, b = 1", "the goal is false", "from `b <= a`"] {
        assert!(printed.contains(part), "{printed}");
    }
}

#[test]
fn a_counterexample_is_shown_once() {
    for proof in ["refute", "auto", "{ intros; arith }"] {
        let found = verdicts([": forall (a b : nat), a - b + b = a"].into_iter(), proof);
        let message = found[0]["message"].as_str().unwrap();
        assert_eq!(message.matches("a = 0, b = 1").count(), 1, "{message}");
    }
}

#[test]
fn z3_accepts_the_model() {
    let sorts = "(declare-datatype L (par (a) ((nil) (cons (hd a) (tl (L a))))))";
    let symbols =
        "(declare-fun f (Int Int) Real) (declare-const |x y| Int) (declare-const l (L Int))
        (declare-const m (Array Int Bool)) (declare-const w (_ BitVec 5))";
    let claims = "(assert (< (f |x y| 1) (f 1 |x y|) 0.0)) (assert (= (hd l) |x y| (- 3)))
        (assert ((_ is cons) l)) (assert (xor (select m 0) (select m 1))) (assert (bvult #b11101 w))";
    let questions = "(check-sat) (get-value (|x y| (+ (hd l) 1))) (get-model)";
    let script = format!("{sorts} {symbols} {claims} {questions}");
    let answer = run(&mut holm("smt --solvers none"), &script);
    let ["sat", values, "(", definitions @ .., ")"] = &answer.lines()[..] else {
        panic!("{}", answer.stdout)
    };
    assert_eq!(*values, "((|x y| (- 3)) ((+ (hd l) 1) (- 2)))");
    let script = format!("{sorts} {} {claims} (check-sat)", definitions.concat());
    assert_eq!(run(Command::new("z3").arg("-in"), &script).lines(), ["sat"], "{script}");
}

#[test]
fn a_model_of_an_approximation_is_only_a_candidate() {
    for script in [
        r#"(assert (= (str.len "ab") 3))"#,
        "(declare-const x Real) (assert (< 2.0 (sin x)))",
        "(declare-const x Int) (assert (= (^ 2 x) 3.0))",
        "(define-fun-rec f ((x Int)) Int (+ (f x) 1))",
        "(assert (par (a) (forall ((x a) (y a)) (= x y))))",
        "(declare-fun p (Int) Bool) (assert-inductive (p 0)) (assert (p 1))",
        "(declare-fun f (Int) Int) (assert (forall ((x Int)) (and (<= 0 (f x)) (< (f (+ x 1)) (f x)))))",
    ] {
        let run = prove(&format!("{script} (check-sat)"), "--steps 100000");
        assert!(matches!(&*run.field("status")[0], "unknown" | "proved"), "{}", run.stdout);
    }
}

#[test]
fn a_false_conjecture_about_programs_is_refuted() {
    let script = "(declare-datatype L (par (a) ((nil) (cons (hd a) (tl (L a))))))
        (define-fun-rec app (par (a) (((x (L a)) (y (L a))) (L a)))
          (match x ((nil y) ((cons z zs) (cons z (app zs y))))))
        (prove (par (a) (forall ((x (L a)) (y (L a))) (= (app x y) (app y x)))))";
    assert_eq!(prove(script, "").field("status"), ["refuted"]);
}

#[test]
fn a_program_that_loops_proves_no_conjecture() {
    let script = "(define-fun-rec f ((x Int)) Int (+ (f x) 1)) (prove (= (f 0) 7))";
    assert_eq!(prove(script, "--timeout 1").field("status"), ["unknown"]);
}
