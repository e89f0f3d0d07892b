//! Text that could be read as something other than what its author meant, and then be proved.

use crate::{Desk, expect};

/// Asserts the exit status of checking `source`, and parts of the report.
#[track_caller]
pub fn reports(source: &str, status: i32, parts: &[&str]) {
    expect(Desk::new().check(source), status, parts);
}

#[test]
fn a_variable_named_as_a_declaration_does_not_cut_its_definition_short() {
    let source = "def add (a b : int) := a + b\ndef k (eval : int) := add eval 3
        theorem t : k 1 = 4 by simp [k, add]\neval k 2";
    reports(source, 0, &["5", "1 of 1 proved"]);
}

#[test]
fn a_failed_declaration_does_not_leave_its_names_to_the_library() {
    for (failed, claim) in [
        ("def reverse (xs : list int) : list int := bad", "reverse [1, 2] = [2, 1]"),
        ("def reverse (xs : list int) : list int := )", "reverse [1, 2] = [2, 1]"),
        ("def gcd (a b : nat) : nat := gcd a b + 1", "gcd 4 6 = 2"),
        ("datatype maybe = None | Some bad", "Some 1 != None"),
        ("record unit = { x : bad }", "forall a b : unit, a = b"),
        ("section s (length : bad)", "length [1] = 1"),
    ] {
        let source = format!("{failed}\ntheorem t : {claim} by auto");
        reports(&source, 2, &["cannot be used: its declaration has an error", "0 of"]);
    }
}

#[test]
fn an_operator_keeps_the_meaning_that_it_was_declared_with() {
    let source = "infixl 65 +++ := append\ndef append (a b : list int) := a
        theorem t : [1] +++ [2] = [1, 2] by simp";
    reports(source, 0, &["1 of 1 proved"]);
}

#[test]
fn a_parameter_is_not_taken_for_what_is_being_defined() {
    for source in [
        "def f (g : nat -> nat) : nat := g 0 and g (n : nat) : nat := n + 1",
        "inductive p (p : nat -> bool) : nat -> bool | r x : p x",
    ] {
        reports(source, 2, &["is already taken"]);
    }
}

#[test]
fn a_type_named_as_a_number_has_no_literal_patterns() {
    let source =
        "datatype nat = Z | S nat\ndef f (n : nat) := match n with | k + 1 => 1 | _ => 0 end";
    reports(source, 2, &["error"]);
}

#[test]
fn a_callers_verdict_names_the_assumption_of_its_callee() {
    let source = "program cheat returns (r : int) ensures false { assume false; }
        program user returns (r : int) ensures 1 = 2 { r := call cheat; }";
    reports(source, 0, &["user", "only the runs in which `false` holds in `cheat`"]);
}

#[test]
fn no_check_is_escaped_through_a_function() {
    for (body, trouble) in [
        ("r := ([-5].map (array.get a)).head;", "index is negative"),
        ("var d := (/); r := d 1 0;", "divisor is zero"),
        ("r := my.case 0 (1 / 0) 2;", "divisor is zero"),
    ] {
        let source = format!(
            "def my.case (x : int) (a b : 'r) := b
            program p (a : array int) returns (r : int) {{ {body} }}"
        );
        reports(&source, 1, &["refuted", trouble]);
    }
}
