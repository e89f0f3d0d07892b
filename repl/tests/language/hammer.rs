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

const FACTS: &str = "axiom step (p : nat) : prime p -> ~prime (p * p + 11)\n";
const GOAL: &str = "theorem t (xs ys : list 'a) : perm xs ys -> length (reverse ys) = length xs";

#[test]
fn hammer_names_only_the_facts_that_it_needs() {
    let source =
        format!("{FACTS}theorem t (n : nat) : prime n -> ~prime (n * n + 11) \\/ n = 4 by hammer");
    expect(Desk::new().check(&source), 0, &["`hammer` found: smt [step]\n"]);
}

#[test]
fn fix_changes_nothing_but_the_gaps() {
    let desk = Desk::new();
    let file = |first: &str, second: &str| {
        format!(
            "\u{feff}-- sorry\r\n{FACTS}theorem a (n : nat) : prime n -> ~prime (n * n + 11)\tby {first} -- hammer\r\n\
             theorem b (n : nat) : n < n + 1 /\\ n < n\r\nproof\r\n  split\r\n  ; {second} /- why -/ ; sorry\r\nqed"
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

#[test]
fn the_page_on_hammer_checks() {
    let source = crate::manual::blocks(include_str!("../../../docs/hammer.md"), "holm").concat();
    expect(Desk::new().check(&source), 0, &["smt [list.length_reverse, list.perm_length]"]);
}

#[test]
fn hammer_offers_no_proof_from_contradictory_facts() {
    let desk = Desk::new();
    desk.write("false.holm", "axiom yes : prime 4\naxiom no : ~(prime 4)\ntheorem t (n : nat) : exists p, n < p /\\ prime p /\\ prime (p + 4) by hammer");
    expect(
        desk.run("check --solvers none --timeout 5 false.holm", ""),
        1,
        &["contradict each other"],
    );
}

#[test]
fn hammer_refuses_a_false_goal() {
    expect(Desk::new().check("theorem t (n : nat) : n < 3 by hammer"), 1, &["which is false"]);
}

#[test]
fn fix_gives_each_goal_of_a_step_its_line() {
    let desk = Desk::new();
    let goal = "theorem t (n : nat) : n <= n + 1 /\\ (prime n -> ~prime (n * n + 11))";
    desk.write("gaps.holm", &format!("{FACTS}{goal} by {{ split; all_goals sorry }}"));
    expect(desk.run("check --fix --solvers none gaps.holm", ""), 0, &["1 of 1 proved"]);
    assert!(desk.read("gaps.holm").ends_with("all_goals first [{ simp } | { smt [step] }] }"));
}

/// Seeded random formulas, in which `F` stands for a formula and `T` for a term.
struct Formulas(u64);

impl Formulas {
    fn fill(&mut self, shape: &str, depth: u32) -> String {
        const FORMULAS: &[&str] = &[
            "p T",
            "r T T",
            "T = T",
            "q",
            "~F",
            "F /\\ F",
            "F \\/ F",
            "F -> F",
            "F <-> F",
            "forall (x : 'a), F",
            "exists (y : 'a), F",
            "forall (y : 'a), F",
            "exists (x : 'a), F",
            "if F then F else F",
            "forall (q : bool), F",
            "exists (f : 'a -> 'a), F",
            "f = (fun (x : 'a) => T)",
        ];
        const TERMS: &[&str] = &[
            "x",
            "y",
            "f x",
            "g T T",
            "f T",
            "if F then T else T",
            "h (fun (y : 'a) => T) F",
            "h (g T) q",
        ];
        let mut expand = |letter| {
            let (choices, leaves) = match letter {
                'F' => (FORMULAS, 4),
                'T' => (TERMS, 3),
                other => return other.to_string(),
            };
            self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            let is_leaf = depth == 0 || letter == 'T' && self.0 >> 62 != 0;
            let choice =
                choices[(self.0 >> 33) as usize % if is_leaf { leaves } else { choices.len() }];
            format!("({})", self.fill(choice, depth.saturating_sub(1)))
        };
        shape.chars().map(&mut expand).collect()
    }
}

#[test]
fn every_refutation_that_fol_finds_replays() {
    let parameters = "(x y : 'a) (q : bool) (p : 'a -> bool) (r : 'a -> 'a -> bool) (f : 'a -> 'a) \
                      (g : 'a -> 'a -> 'a) (h : ('a -> 'a) -> bool -> 'a)";
    let mut formulas = Formulas(1);
    let theorem = |number| {
        let [a, b] = [4, 3].map(|depth| formulas.fill("F", depth));
        format!(
            "theorem t{number} {parameters} : {a} /\\ {b} -> ~(~{a} \\/ ~{b}) by fol (steps := 100000)\n"
        )
    };
    let source: String = (0..200).map(theorem).collect();
    let (_, output) = Desk::new().check(&source);
    let proved =
        output.lines().filter(|line| line.starts_with("proved ") && line.contains(".holm")).count();
    assert_eq!(proved + output.matches("the first-order search").count(), 200, "{output}");
    assert!(proved > 170, "{output}");
}
