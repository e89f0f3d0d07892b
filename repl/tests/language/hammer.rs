//! `fol`, `hammer` and `holm check --fix`.

use super::{Desk, expect};

#[test]
fn fol_takes_higher_order_goals_apart() {
    let goals = [
        "(r : 'a -> 'a -> bool) : ~(exists s, forall x, r x s <-> ~(r x x)) by fol",
        "(p q r s t u : bool) : (p <-> (q <-> (r <-> (s <-> (t <-> u))))) <-> (u <-> (t <-> (s <-> (r <-> (q <-> p))))) by fol",
        "(f g : 'a -> 'b) (p : ('a -> 'b) -> bool) : (forall x, f x = g x) -> f = g by fol",
        "(p : ('a -> 'a) -> bool) (f : 'a -> 'a) : (forall g, (forall x, g x = f (f x)) -> p g) -> p (fun y => f (f y)) by fol",
        "(f : 'a -> 'b -> 'c) (a : 'a) (b : 'b) : exists g, g b = f a b by fol",
        "(f : bool -> 'a) (p q : bool) : f (p /\\ q) = f (q /\\ p) by fol",
        "(p : 'a -> bool) (c : bool) (a b : 'a) : p a -> p b -> (let x := (if c then a else b) in p x) by fol",
        "(a b c : 'a) : (forall x, x = a \\/ x = b) -> c != a -> c = b by fol",
        "(xs : list nat) (ys : list bool) : reverse (reverse xs) = xs /\\ ys = reverse (reverse ys) by fol [reverse_reverse]",
    ];
    let source: String =
        goals.iter().enumerate().map(|(n, goal)| format!("theorem t{n} {goal}\n")).collect();
    expect(Desk::new().check(&source), 0, &["9 of 9 proved"]);
}

#[test]
fn fol_says_when_nothing_more_follows() {
    let source = "theorem t (p : 'a -> bool) (a b : 'a) : p a -> p b by fol";
    expect(Desk::new().check(source), 1, &["ended with no contradiction"]);
}

const FACTS: &str = "axiom step (p : nat) : prime p -> prime (p * p + 7)\n";
const GOAL: &str = "theorem t (xs ys : list 'a) : perm xs ys -> length (reverse ys) = length xs";

#[test]
fn hammer_names_only_the_facts_that_it_needs() {
    let source =
        format!("{FACTS}theorem t (n : nat) : prime n -> prime (n * n + 7) \\/ n = 4 by hammer");
    expect(Desk::new().check(&source), 0, &["`hammer` found: smt [step]\n"]);
}

#[test]
fn fix_changes_nothing_but_the_gaps() {
    let desk = Desk::new();
    let file = |first: &str, second: &str| {
        format!(
            "\u{feff}-- sorry\r\n{FACTS}theorem a (n : nat) : prime n -> prime (n * n + 7)\tby {first} -- hammer\r\n\
             theorem b (n : nat) : n < n + 1 /\\ n < n\r\nproof\r\n  split\r\n  ; {second}; sorry\r\nqed"
        )
    };
    desk.write("gaps.holm", &file("hammer", "sorry"));
    expect(
        desk.run("check --fix --solvers none --timeout 3 gaps.holm", ""),
        1,
        &["1 of 2 proved", "fixed"],
    );
    assert_eq!(desk.read("gaps.holm"), file("smt [step]", "simp"));
}

#[test]
fn the_repl_saves_the_line_and_not_the_hammer() {
    let desk = Desk::new();
    let typed =
        format!("{GOAL}\nhammer\n{} by hammer\n:save out.holm\n", GOAL.replace(" t ", " u "));
    expect(desk.run("repl --solvers none", &typed), 0, &["`hammer` found: "]);
    assert!(!desk.read("out.holm").contains("hammer"));
    expect(desk.run("check --solvers none out.holm", ""), 0, &["2 of 2 proved"]);
}
