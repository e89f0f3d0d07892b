//! Programs with contracts: what is proved, and what is said of the rest.

use crate::manual::blocks;
use crate::{Desk, expect};

const COUNT: &str = "program count (n : int) returns (i : int)
    requires 0 <= n
    ensures i = n
    { i := 0; while i < n invariant i <= n { i := i + 1; } }\n";

/// Asserts the exit status of checking `source`, and parts of the report.
#[track_caller]
fn reports(source: &str, status: i32, parts: &[&str]) {
    expect(Desk::new().check(source), status, parts);
}

#[test]
fn every_statement_is_proved_and_verified() {
    let desk = Desk::new();
    desk.write("all.holm", include_str!("programs.holm"));
    expect(desk.run("check --certs certs all.holm", ""), 0, &["only the runs", "15 of 15 proved"]);
    expect(desk.run("verify --certs certs all.holm", ""), 0, &["15 of 15 proved"]);
}

#[test]
fn the_manual_checks() {
    reports(&blocks(include_str!("../../../docs/programs.md"), "holm").concat(), 0, &["3 of 3"]);
}

#[test]
fn a_weak_invariant_is_unknown_and_mended() {
    let source = "program fill (a : array int) returns (b : array int) {
        b := a;
        var i := 0;
        while i < b.length { b.[i] := 7; i := i + 1; } }";
    let mend = "`invariant 0 <= i` to the loop on line 4";
    reports(
        source,
        1,
        &["unknown", "index may be negative on line 4", "proves nothing", "i = -1", mend],
    );
    reports(&COUNT.replace("invariant i <= n", ""), 1, &["unknown", "`invariant i <= n`"]);
}

#[test]
fn a_faulty_proof_calls_for_no_invariant() {
    let (status, report) =
        Desk::new().check(&format!("{COUNT} proof case post1 {{ assumption }} qed"));
    assert!(status == 1 && report.contains("post1") && !report.contains("adding"), "{report}");
}

#[test]
fn suggested_invariants_complete_the_program() {
    let programs = [
        "(a b : int) returns (r : int) requires 0 <= b ensures r = a * b
         { r := 0; var i := b; while 0 < i HERE { r := r + a; i := i - 1; } }",
        "(a b : nat) returns (x : nat) ensures x = gcd a b
         { x := a; var y := b; while y != 0 HERE decreasing y { x, y := y, x % y; } }",
        "(xs : list int) returns (n : nat) ensures n = length xs
         { n := 0; var ys := xs; while ys != [] HERE { n := n + 1; ys := tail ys; } }",
        "(a : array int) returns (b : array int)
         ensures forall j, 0 <= j /\\ j < a.length -> b.[j] = a.[j] + 1
         { b := a; for 0 <= i < a.length HERE { b.[i] := b.[i] + 1; } }",
        "(a : array int) (key : int) returns (r : int)
         ensures r < 0 -> ~exists j, 0 <= j /\\ j < a.length /\\ a.[j] = key
         { var i := 0; while i < a.length HERE { if a.[i] = key { return i; } i := i + 1; } r := -1; }",
        "(a : array int) returns (b : array int) ensures b.length = a.length
         { b := a; var i := 0;
           while i < 3 HERE { var j := 0; while j < 3 HERE { if 0 < b.length { b.[0] := j; } j := j + 1; } i := i + 1; } }",
        "(n : int) returns (s : int) requires 0 <= n ensures s = n * n
         { s := 0; var i, odd := 0, 1;
           while i < n HERE { s, i, odd := s + odd, i + 1, odd + 2; } }",
    ];
    for program in programs {
        let (desk, source) = (Desk::new(), format!("program p {program}"));
        desk.write("weak.holm", &source.replace("HERE", ""));
        let (status, report) = desk.run("check --json --timeout 120 --solvers none weak.holm", "");
        let verdict: serde_json::Value = serde_json::from_str(&report).unwrap();
        let clauses: Vec<String> =
            serde_json::from_value(verdict["suggestions"].clone()).expect(&report);
        assert_eq!((status, &verdict["status"]), (1, &"unknown".into()));
        reports(&source.replace("HERE", &clauses.join(" ")), 0, &["1 of 1 proved"]);
    }
}

#[test]
fn a_wrong_program_is_refuted_by_a_run() {
    let source = "program has (a : array 'a) (key : 'a) returns (found : bool)
        ensures found <-> exists k, 0 <= k /\\ k < a.length /\\ a.[k] = key
        {
          found := false;
          var i := 1;
          while i < a.length { if a.[i] = key { found := true; } i := i + 1; }
        }";
    let run =
        ["refuted", "postcondition fails on line 2", "key =", "line 5: i := 1", "found = false"];
    reports(source, 1, &run);
    let source = "program next (x : word 'n) returns (y : word 'n) ensures x < y { y := x + 1; }";
    reports(source, 1, &["refuted", "x = 255"]);
}

#[test]
fn a_wrong_clause_does_not_refute_the_program() {
    let wrong = COUNT.replace("invariant i <= n", "invariant i <= n /\\ i < 2");
    reports(&wrong, 1, &["unknown", "invariant is not preserved on line 4: `i < 2`", "n = 2"]);
    let wrong = COUNT.replace("invariant i <= n", "invariant i <= n decreasing i");
    reports(&wrong, 1, &["unknown", "measure does not decrease"]);
    let endless = "program p (n : int) { var i := 0; while i != n { i := i + 1; } }";
    reports(endless, 1, &["unknown", "has no `decreasing`", "n = -1"]);
}

#[test]
fn the_usual_midpoint_overflows() {
    let source = include_str!("../../../examples/binary_search.holm");
    let source = source.replace("lo + (hi - lo) / 2", "(lo + hi) / 2");
    reports(
        &source,
        1,
        &["refuted", "operation overflows `int32`", "lo + hi <= 2147483647", "the run"],
    );
}

#[test]
fn each_check_can_fail() {
    for (body, trouble) in [
        ("r := 1 / x;", "divisor is zero"),
        ("r := (array.make 2 0).[abs x];", "index is too large"),
        ("r := [1].[to_nat x];", "index is too large"),
        ("r := let y := x in 1 % y;", "divisor is zero"),
        ("r := match Some x with | Some y => 1 / y | None => 0 end;", "divisor is zero"),
        ("var y : uint8 := x;", "value does not fit in `uint8`"),
        ("var y : int8 := -128; r := -y;", "operation overflows `int8`"),
        ("var y : int8 := -128; r := y / -1;", "operation overflows `int8`"),
        ("havoc r; assert r != 5;", "assertion fails"),
        ("assert r = 0;", "assertion fails"),
        ("r := call count x;", "precondition of the call fails"),
        ("r := call count 2; assert r = 3;", "assertion fails"),
    ] {
        let source = format!("{COUNT}program p (x : int) returns (r : int) {{ {body} }}");
        reports(&source, 1, &["refuted", trouble, "on line 5"]);
    }
}

#[test]
fn a_missing_precondition_is_suggested() {
    let source = "program p (x y : int) returns (r : int) ensures x <= r { r := x + y; }";
    reports(source, 1, &["refuted", "adding `requires "]);
}

#[test]
fn what_no_short_run_shows_is_not_proved() {
    let endless = "program p ensures false { var i := 0; while true { i := i + 1; } }";
    reports(endless, 1, &["unknown", "needs a `decreasing`"]);
    let late = "program p { var i := 0; while i < 1000 { assert i != 999; i := i + 1; } }";
    reports(late, 1, &["unknown", "assertion may fail", "16 turns"]);
}

#[test]
fn a_long_run_or_an_endless_one_is_shown() {
    let past_the_end = "program p returns (a : array int)
        { a := array.make 30 0; for 0 <= i <= 30 { a.[i] := i; } }";
    reports(past_the_end, 1, &["refuted", "index is too large", "i = 30"]);
    let doubling =
        "program p (n : int32) returns (r : int64) { r := 1; for 0 <= i < n { r := 2 * r; } }";
    reports(doubling, 1, &["refuted", "overflows `int64`", "n = 100"]);
    let division =
        "program p (a b : nat) returns (r : nat) { r := a; while b <= r { r := r - b; } }";
    reports(division, 1, &["refuted", "loop never ends", "b = 0"]);
    // Only the counter changes, and the measure is wrong.
    let idle = "program p (n : int) { for 0 <= i < n { var k := 1; while k = 1 decreasing k + 0 * i - 2 { k := 0; } } }";
    reports(idle, 1, &["unknown", "measure is negative", "may be right"]);
}

#[test]
fn namesakes_of_two_types_stay_apart_on_a_run() {
    let counting = "if true { var x : int := 0; while x != 5 { x := x + 1; } r := x; } var x := v;";
    let source = format!("program p (v : 'a) returns (r : int) ensures r = 5 {{ {counting} }}");
    reports(&source, 1, &["unknown", "no small input"]);
}

#[test]
fn textbook_programs_need_no_proof() {
    reports(include_str!("textbook.holm"), 0, &["11 of 11 proved"]);
}

#[test]
fn a_report_names_the_usual_cause() {
    let unbounded = "program p (a : array int) requires a.length = 0 ensures forall i < a.length, a.[i] = 0 { }";
    reports(unbounded, 1, &["is `0 <= i` missing?", "by hammer"]);
    let caller = "program q returns (r : int) { r := 1; } program p returns (r : int) ensures r = 1 { r := call q; }";
    reports(caller, 1, &["only the callee's `ensures`"]);
    let (status, output) = Desk::new()
        .check("program p (a : array int) returns (b : array int) { b := a; for 0 <= i < a.length { b.[i + 1] := 0; } }");
    assert!(
        status == 1 && output.contains("i := 0") && !output.contains("b_length :="),
        "{output}"
    );
}

#[test]
fn habits_from_other_languages_get_advice() {
    for (source, advice) in [
        ("program p (m : int, n : int) { }", "its own parentheses"),
        ("program p ensures forall k :: k = k { }", "end with a comma"),
        ("program p (n : int) ensures old n = n { }", "needs no `old`"),
        ("program p { var i := 1; while 0 < i decreases i { i := 0; } }", "`decreasing`"),
        ("program p { while false invariant { true } { } }", "takes no braces"),
        ("program p { var i := 0, j := 0; }", "`var i, j := 0, 0;`"),
        ("program p { ghost var x := 0; }", "leave out `ghost`"),
        ("program p { var (x, y) := (1, 2); }", "`var` takes names"),
        ("program p returns (a : array int) { a[0] := 1; }", "`a.[i]`"),
        ("program p returns (r : int) { match 1 with | _ => r := 1; end }", "no statement"),
        ("def f (x : int32) := x", "only a program's variables"),
        ("theorem t : true by trivial\nexample : true by trivial", "1 of 2 proved"),
    ] {
        reports(source, 2, &[advice]);
    }
}

#[test]
fn a_caller_rests_on_its_callee() {
    let desk = Desk::new();
    let caller =
        "import \"callee.holm\"\nprogram p returns (r : int) ensures r = 3 { r := call count 3; }";
    desk.write("callee.holm", COUNT);
    expect(desk.check(caller), 0, &["1 of 1 proved"]);
    desk.write("callee.holm", &COUNT.replace("i + 1", "i + 2"));
    expect(desk.check(caller), 1, &["unknown", "unproved `count`"]);
}

#[test]
fn a_contract_that_says_nothing_is_pointed_out() {
    reports(
        "program p (x : int) requires x < 0 requires 0 < x ensures false { }",
        0,
        &["contradictory"],
    );
}

#[test]
fn the_proof_after_the_body_is_checked() {
    reports(&format!("{COUNT} proof case post1 {{ exact pre1 }} qed"), 1, &["obligation `post1`"]);
    reports(&format!("{COUNT} proof case post1 {{ sorry }} qed"), 1, &["uses `sorry`"]);
    reports(
        &format!("{COUNT} proof case post9 {{ smt }} qed"),
        1,
        &["no obligation `post9`", "post1"],
    );
}

#[test]
fn mistakes_are_explained() {
    for (body, message) in [
        ("r = 1;", "an assignment is written with `:=`"),
        ("r := 1", "end the statement before it with `;`"),
        ("x := 1;", "`x` is a parameter"),
        ("if true { var y := 1; } y := 2;", "there is no variable `y`"),
        ("var x := 1;", "already taken"),
        ("var y;", "needs a type"),
        ("r, r := 1, 2;", "assigned to twice"),
        ("return 1, 2;", "differ: 1 and 2"),
        ("r := call p x;", "cannot call itself"),
        ("var b : bool := call count 1;", "do not have the types"),
        ("while true decreasing true { }", "a measure is"),
    ] {
        reports(
            &format!("{COUNT}program p (x : int) returns (r : int) {{ {body} }}"),
            2,
            &[message],
        );
    }
}
