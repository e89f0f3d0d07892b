//! Very large input works, or is refused by a limit, under caps that only a blow-up reaches.

use std::process::Command;

use crate::saved::first_diagnostic;
use crate::{Desk, Run, expect};

fn capped(desk: &Desk, arguments: &str) -> Command {
    let mut command = Command::new("prlimit");
    command.args(["--cpu=60", "--as=6000000000", env!("CARGO_BIN_EXE_holm")]);
    command.args(arguments.split_whitespace()).args(["--solvers", "none"]);
    command.current_dir(desk.path("")).env("XDG_CACHE_HOME", desk.path("cache"));
    command
}

/// Runs holm with `source` as `big.holm`, and as its standard input.
fn run(arguments: &str, source: &str) -> Run {
    let desk = Desk::new();
    desk.write("big.holm", source);
    desk.feed(capped(&desk, arguments), source)
}

fn check(source: &str) -> Run {
    run("check -j1 --timeout 0 big.holm", source)
}

/// The `template` for each `#` from 1 to `count`, with `@` for the number before.
fn each(count: usize, template: &str) -> String {
    let one = |i: usize| template.replace('#', &i.to_string()).replace('@', &(i - 1).to_string());
    (1..=count).map(one).collect()
}

fn nested(count: usize, before: &str, inside: &str, after: &str) -> String {
    [before.repeat(count), inside.into(), after.repeat(count)].concat()
}

/// A theorem whose cost is all in reading `term`.
fn about(term: &str) -> String {
    format!(
        "theorem t (f : int -> int) (x0 : int) : (fun t => t = t) ({term}) \\/ true by {{ right; trivial }}\n"
    )
}

#[test]
fn lets_nest_a_hundred_thousand_deep() {
    let lets = each(100_000, "let x# := f x@ in ") + "x100000";
    expect(check(&about(&lets)), 0, &["1 of 1 proved"]);
}

#[test]
fn terms_nest_a_hundred_thousand_deep() {
    for term in [nested(100_000, "f (", "x0", ")"), nested(1, "[", &"x0, ".repeat(100_000), "0]")] {
        expect(check(&about(&term)), 0, &["1 of 1 proved"]);
    }
    let binders = each(20_000, "forall x#, x@ < x# -> ") + "true";
    expect(check(&about(&binders)), 0, &["1 of 1 proved"]);
}

#[test]
fn the_repl_and_the_language_server_take_deep_terms() {
    let deep = about(&nested(30_000, "x0 + (", "x0", ")"));
    expect(run("repl --timeout 0", &deep), 0, &["Proved `t`"]);
    let desk = Desk::new();
    let server = capped(&desk, "lsp --timeout 0");
    assert_eq!(first_diagnostic(server, &(deep + "eval nothing"))["range"]["start"]["line"], 1);
}

#[test]
fn the_repl_and_the_language_server_keep_to_their_memory() {
    let source = "def upto (n : nat) : list nat := if n = 0 then [] else n :: upto (n - 1)
        theorem long : length (upto 3000000) = 3000000 by decide
        theorem short : length (upto 3) = 3 by decide\n";
    let (limit, options) = ("the memory limit was reached", "--timeout 0 --memory 30");
    expect(run(&format!("repl {options}"), source), 1, &[limit, "Proved `short`"]);
    let requests = ["long", "short"].map(|name| {
        let is_wanted = |line: &&str| line.starts_with("def") || line.contains(name);
        let text = source.lines().filter(is_wanted).collect::<Vec<_>>().join(" ");
        format!("{}\n", serde_json::json!({ "declare": text }))
    });
    expect(run(&format!("repl --json {options}"), &requests.concat()), 0, &[limit, "proved"]);
    let desk = Desk::new();
    let diagnostic = first_diagnostic(capped(&desk, &format!("lsp {options}")), source);
    assert!(diagnostic["message"].as_str().unwrap().contains(limit), "{diagnostic}");
}

#[test]
fn long_comments_and_many_of_them_are_skipped() {
    let comments = format!("{}-- {}\n", "--\n".repeat(300_000), "é".repeat(1_000_000));
    expect(check(&(comments + &about("x0"))), 0, &["1 of 1 proved"]);
}

#[test]
fn a_term_that_is_astronomical_as_a_tree_prints_short() {
    let lets = each(200, "let x# := N x@ x@ in ");
    let source = format!(
        "datatype t = L | N t t\neval let x0 := L in {lets} x200
        theorem u (x0 : t) : {lets} x200 = x0 by {{ simp; intro h }}"
    );
    let (status, output) = check(&source);
    assert!(status == 1 && output.contains("..") && output.len() < 50_000, "{output}");
}

#[test]
fn long_numerals_print_in_full() {
    let digits = "7".repeat(1_000);
    expect(check(&format!("eval {digits}")), 0, &[&digits]);
}

#[test]
fn what_is_past_a_limit_is_refused() {
    for (source, limit) in [
        (about(&nested(250_001, "(", "x0", ")")), "250000 deep"),
        (about(&"7".repeat(100_001)), "100000"),
        (about(&(each(100, "let x# := (x@, x@) in ") + "x100")), "20000 parts"),
        (
            format!("def u (x : 'a * 'a) := x.1\ndef v x := {}", nested(100, "u (", "x", ")")),
            "20000",
        ),
        (format!("datatype t0 = A{}", each(500, " and t# = B# t@")), "500 types"),
        (format!("record r = {{ f0 : int{} }}", each(1_000, ", f# : int")), "1000 fields"),
        (format!("inductive p : int -> bool{}", each(5_001, " | r# : p #")), "5000 rules"),
        (format!("program p {{ {} }}", each(257, "var x# := 0; ")), "256 variables"),
    ] {
        expect(check(&source), 2, &[limit]);
    }
}

#[test]
fn a_timeout_stops_a_long_statement_in_the_repl() {
    let lets = each(30_000, "let x# := x@ + 1 in ") + "x0 < x30000";
    for (input, status) in [("theorem t (x0 : int) :", 1), (":type fun x0 : int =>", 0)] {
        let run = run("repl --timeout 0.01", &format!("{input} {lets}\n"));
        expect(run, status, &["the time limit passed"]);
    }
}

#[test]
fn a_timeout_stops_a_long_definition() {
    let family = each(199, " and t# = A# | B# int t@");
    let source = format!("datatype t0 = A0 | B0 t199{family}\ntheorem after : true by trivial");
    let run = run("check -j1 --timeout 0.5 big.holm", &source);
    expect(run, 1, &["unknown", "time", "proved  "]);
}
