//! The definition packages, and the tactics that follow a definition.

use crate::manual::blocks;
use crate::{Desk, expect};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Checks the files of a folder of the project, and then replays their certificates with no tactic.
fn accepts(folder: &str) {
    let desk = Desk::new();
    for file in std::fs::read_dir(format!("{ROOT}/{folder}")).unwrap().map(Result::unwrap) {
        if let Some(name) = file.file_name().to_str().filter(|name| name.ends_with(".holm")) {
            desk.write(&format!("source/{name}"), &std::fs::read_to_string(file.path()).unwrap());
        }
    }
    expect(
        desk.run("check --solvers none --timeout 120 --certs stored source", ""),
        0,
        &["proved"],
    );
    expect(desk.run("verify --certs stored source", ""), 0, &["proved"]);
}

/// Each source must fail with the message. `«` marks where the error is placed.
fn refuses(status: i32, cases: &[(&str, &str)]) {
    for (source, message) in cases {
        let column = source.find('«').unwrap() + 1;
        let run = Desk::new().check(&source.replace('«', ""));
        expect(run, status, &[message, &format!("checked.holm:1:{column} ")]);
    }
}

#[test]
fn definitions_yield_their_facts() {
    accepts("tests/definitions");
}

#[test]
fn the_examples_check() {
    accepts("examples");
}

#[test]
fn the_manual_checks() {
    let source = blocks(include_str!("../../../docs/definitions.md"), "holm").concat();
    expect(Desk::new().check(&source), 0, &[]);
}

#[test]
fn a_hundred_constructors_and_equations() {
    let each = |item: fn(usize) -> String| (0..100).map(item).collect::<String>();
    let source = format!(
        "datatype t = Z {}
         def same (x y : t) : bool := match x, y with | Z, Z => true {} | _, _ => false end
         theorem reflexive (x : t) : same x x by induction x <;> simp [same, *]
         theorem apart (x y : t) : C3 x != C97 y by simp",
        each(|i| format!("| C{i} t ")),
        each(|i| format!("| C{i} a, C{i} b => same a b ")),
    );
    expect(Desk::new().check(&source), 0, &["2 of 2 proved"]);
}

#[test]
fn a_function_that_may_not_terminate_is_refused_at_its_call() {
    refuses(
        2,
        &[
            ("def f (n : nat) : nat := «f n + 1", "in the call `f n`"),
            ("def f (n : nat) : bool := ~«f n", "may not terminate"),
            ("def f (n : nat) : nat := if n = 0 then 0 else f (n - 1) + «f (n + 1)", "`f (n + 1)`"),
            ("def f (n : nat) : nat := «f (n - 1)", "`f (n - 1)`"),
            ("def f (n : int) : int := if n = 0 then 0 else «f (n - 1)", "`f (n - 1)`"),
            ("def f (a b : nat) : nat := if a = 0 then 0 else «f b a", "`f b a`"),
            ("def f (n : nat) : bool := «f (n - 1) \\/ n = 0", "`f (n - 1)`"),
            ("def f (n : nat) : nat := «g n and g (n : nat) : nat := f n", "`g n`"),
            (
                "def f (xs : list nat) : nat := match xs with | [] => 0 | x :: r => f r + «f (x :: r) end",
                "`f (x :: r)`",
            ),
            ("def f (g : (nat -> nat) -> nat) (n : nat) : nat := g «(f g)", "`f g x`"),
            (
                "def f (a b : nat) : nat := if a = 0 then b else «f (a - 1) (b + 1) decreasing b",
                "the measure is not seen to get smaller",
            ),
            (
                "def f (n : int) : int := «f (n - 1) decreasing n",
                "the measure is not seen to get smaller",
            ),
            ("def f (n : nat) : nat := f (n + 1) decreasing n by «arith", "`arith` found no proof"),
        ],
    );
}

#[test]
fn an_ill_formed_function_is_refused() {
    refuses(
        2,
        &[
            ("def «c : nat := c + 1", "needs a parameter"),
            ("def «f (n : nat) : nat := f (n - 1) decreasing true", "has no size"),
            ("def «f (n : nat) : nat := f (n - 1) decreasing f n", "which is being defined"),
            ("def f (n : nat) : nat := n decreasing «n", "needs no measure"),
            ("def «all_equal : bool := forall x y, x = y", "does not show"),
            (
                "def f (xs : list nat) : nat := «match xs with | [] => 0 | [x] => x end",
                "`_ :: _ :: _`",
            ),
            ("def f : nat := 1 def «f : nat := 2", "already declared"),
        ],
    );
}

#[test]
fn a_sorry_in_a_termination_proof_marks_what_follows() {
    let source = "def f (n : nat) : bool := ~f n decreasing n by sorry
                  theorem absurdity : false by smt [f 0]";
    expect(Desk::new().check(source), 1, &["absurdity", "unproved `f`"]);
}

#[test]
fn an_impossible_type_is_refused() {
    refuses(
        2,
        &[
            ("datatype «s = More nat s", "`s` is empty"),
            ("datatype «a = A b and b = B a", "`a` is empty"),
            ("datatype «a = A (a * nat)", "`a` is empty"),
            ("record «r = { self : r }", "`r` is empty"),
            ("datatype «t = Abs (t -> t) | V", "through a function type"),
            ("datatype «t = Many (set t) | V", "through `set`"),
            ("datatype t 'a = N («t (list 'a)) | M", "must be written `t 'a`"),
            ("datatype t = F «'a", "not a parameter"),
            ("datatype a 'x = A and «b = B", "the same parameters"),
            ("datatype t = D | «D", "already a constructor `D`"),
            ("datatype t = P (x : nat) | Q (x : «int)", "another type"),
            ("record r = { x : nat, «x : int }", "already a field"),
            ("type t = «list 'a", "not a parameter"),
            ("typedef t := fun (n : nat) => n < 0 by «arith", "`arith` found no proof"),
            ("typedef t := «true by arith", "needs a predicate"),
        ],
    );
}

#[test]
fn an_impossible_predicate_is_refused() {
    refuses(
        2,
        &[
            ("inductive p : nat -> bool | r : «forall n, ~p n -> p n", "under a negation"),
            ("inductive p : nat -> bool | r : «forall n, (p n -> false) -> p n", "before a `->`"),
            ("inductive p : nat -> bool | r : «forall n, (p n <-> false) -> p n", "in an equation"),
            (
                "inductive p : nat -> bool | r : «forall n, (if p n then false else true) -> p n",
                "in a test",
            ),
            ("inductive p : nat -> bool | r : «forall n g, g p -> p n", "as an argument"),
            ("inductive p : bool -> bool | r : «forall b, p (p b) -> p b", "not monotone"),
            ("inductive p : bool -> bool | r : «p (p true)", "cannot use what is being defined"),
            ("inductive p (k : nat) : bool | r : «p (k + 1) -> p k", "its parameters as they are"),
            ("inductive p : nat -> bool | r : «forall n, p n -> n = 0", "must end in it"),
            ("inductive «p : nat -> nat | r : p 0 = 0", "does not end in `bool`"),
            ("inductive p : nat -> bool | r : p 0 | «r : p 1", "already a rule"),
            ("inductive p : nat -> bool | «induct : p 0", "another name"),
        ],
    );
}

#[test]
fn induction_and_cases_say_what_they_need() {
    refuses(
        1,
        &[
            ("theorem t (x : real) : x = x by induction «x", "not a datatype"),
            ("theorem t (n : int) : n = n by «induction n", "a hypothesis of the form `base <= n`"),
            (
                "theorem t (n : nat) : n = n by induction n using «nat.add_comm",
                "not an induction rule",
            ),
            ("theorem t (n : nat) : n = n by induction n using «list.induct", "has type `nat`"),
            ("theorem t (n : nat) : n = n by «induction n generalizing z", "no variable `z`"),
            (
                "theorem t (p : bool) : p -> p by { intro h; induction «h }",
                "not an inductive predicate",
            ),
            ("theorem t (n : int) : n = n by cases «n", "not a datatype"),
            ("theorem t (n : nat) : n = n by «cases n with a b c", "only 1"),
        ],
    );
}

#[test]
fn huge_nested_types_are_refused() {
    for (container, depth) in [("list", 60), ("two", 12)] {
        let field = format!("({container} ").repeat(depth) + "t" + &")".repeat(depth);
        let source = format!("datatype two 'a = P 'a 'a | Q 'a 'a\ndatatype t = L | T {field}");
        expect(Desk::new().check(&source), 2, &["which is the limit"]);
    }
}
