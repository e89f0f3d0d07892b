//! `for`, the measures of loops, and the REPL's way into a program's obligations.

use crate::meaning::reports;
use crate::{Desk, expect};

#[test]
fn a_for_takes_each_value_once() {
    for (range, first, turns) in [
        ("1 <= i < 4", 1, 3),
        ("1 < i <= 4", 2, 3),
        ("4 > i >= 1", 3, 3),
        ("4 >= i > 1", 4, 3),
        ("4 <= i < 1", 4, 0),
    ] {
        let gone =
            if range.contains('<') { format!("i - {first}") } else { format!("{first} - i") };
        let source = format!(
            "program p returns (n : int) ensures n = {turns}
            {{ n := 0; for {range} invariant n = {gone} {{ n := n + 1; }} }}"
        );
        reports(&source, 0, &["1 of 1 proved"]);
    }
}

#[test]
fn a_for_evaluates_its_bounds_once() {
    let source = "program p returns (n : int) ensures n = 6
        { n := 3; for 0 <= i < n invariant n = 3 + i { n := n + 1; } }";
    reports(source, 0, &["1 of 1 proved"]);
}

#[test]
fn a_for_knows_which_arrays_keep_their_length() {
    let program = |body: &str| {
        format!(
            "program p (a : array int) returns (b : array int) ensures b.length = a.length
            {{ b := a; for 0 <= i < b.length {{ {body} }} }}"
        )
    };
    let nested = "for 0 <= j < i { if b.[i] < b.[j] { b.[i], b.[j] := b.[j], b.[i]; } }";
    reports(&program(nested), 0, &["1 of 1 proved"]);
    reports(&program("b := array.make 1 0;"), 1, &["refuted", "postcondition fails"]);
}

#[test]
fn a_for_that_goes_too_far_is_refuted() {
    let source =
        "program p (a : array int) returns (r : int) { for 0 <= i <= a.length { r := a.[i]; } }";
    reports(source, 1, &["refuted", "index is too large"]);
}

#[test]
fn elements_swap_and_a_list_measures_a_loop() {
    let source = "program swap (a : array int) returns (b : array int)
          requires 1 < a.length ensures b.[0] = a.[1] /\\ b.[1] = a.[0]
        { b := a; b.[0], b.[1] := b.[1], b.[0]; }
        program drain (xs : list int) returns (ys : list int) ensures ys = []
        { ys := xs; while ys != [] { ys := ys.tail; } }";
    reports(source, 0, &["2 of 2 proved"]);
}

#[test]
fn habits_from_other_languages_are_explained() {
    for (body, message) in [
        ("for i in 0..10 { }", "a `for` is written"),
        ("for 0 <= i < 3 { break; }", "there is no `break`"),
        ("for 0 <= i < 3 { i := 2; }", "so it cannot change"),
        ("int x = 3;", "a variable is declared by"),
        ("var x := 0; x += 1;", "write it out"),
        ("var x := (array.make 1 0)[0];", "`a.[i]`"),
        ("var x := q 1;", "call q"),
        ("var xs := [];", "state one"),
    ] {
        reports(&format!("program q (x : int) {{ }} program p {{ {body} }}"), 2, &[message]);
    }
}

const POWER: &str = "program power (p a n : nat) returns (r : nat)
  requires prime p requires ~dvd p a ensures ~dvd p r { var i := n; r := a;
  while i != 0 invariant ~dvd p r decreasing i { r, i := r * a, i - 1; } }
";

#[test]
fn an_obligation_is_proved_step_by_step_and_saved() {
    let desk = Desk::new();
    let steps = ":prove post9\n:prove\nhave step := nat.prime_dvd_mul\n:save part.holm\n";
    let said = ["`:prove` works on `preserved1`", "no open obligation", "~dvd p (r * a)"];
    expect(desk.run("repl --solvers none", &format!("{POWER}{steps}")), 1, &said);

    desk.write("part.holm", &(desk.read("part.holm") + "theorem after : true by trivial\n"));
    let run = desk.run("repl --solvers none part.holm", ":prove\nsmt [nat.prime_dvd_mul]\n:save\n");
    expect(run, 0, &["Proved `power`", "Reached the end"]);
    expect(desk.run("check --solvers none part.holm", ""), 0, &["2 of 2 proved"]);
}
