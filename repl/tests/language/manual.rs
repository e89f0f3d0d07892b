//! The snippets of the manual.

use crate::{Desk, expect};

const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");
const TRUST: &str = include_str!("../../../docs/trust.md");

/// The fenced blocks of a page that are in this language.
pub fn blocks<'p>(page: &'p str, language: &str) -> Vec<&'p str> {
    let fenced = page.split("```").skip(1).step_by(2);
    let found: Vec<_> =
        fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect();
    assert!(!found.is_empty());
    found
}

#[test]
fn the_language_reference_checks() {
    let source = blocks(include_str!("../../../docs/language.md"), "holm").concat();
    expect(Desk::new().check(&source), 0, &[]);
}

#[test]
fn the_transcripts_are_what_the_repl_prints() {
    let pages = [include_str!("../../../docs/repl.md"), TUTORIAL, TRUST];
    for transcript in pages.into_iter().flat_map(|page| blocks(page, "console")) {
        let (mut input, mut output) = (String::new(), String::new());
        for line in transcript.lines() {
            let is_prompt = |text: &str| {
                text.starts_with(char::is_lowercase)
                    && !text.trim_end_matches([' ', '{']).contains(' ')
            };
            match line.split_once("> ").filter(|(prompt, _)| is_prompt(prompt)) {
                Some((_, typed)) => input += &format!("{typed}\n"),
                None => output += &format!("{line}\n"),
            }
        }
        assert_eq!(Desk::new().run("repl --solvers none", &input).1, output);
    }
}

#[test]
fn the_page_on_bit_vectors_checks() {
    let source = blocks(include_str!("../../../docs/bit-vectors.md"), "holm").concat();
    expect(Desk::new().check(&source), 0, &[]);
}

#[test]
fn the_page_on_interactive_conditions_checks() {
    let source = blocks(include_str!("../../../docs/interactive-conditions.md"), "holm").concat();
    expect(Desk::new().check(&source), 0, &[]);
}

#[test]
fn the_guides_check() {
    for page in [TUTORIAL, TRUST, include_str!("../../../docs/coming-from.md")] {
        expect(Desk::new().check(&blocks(page, "holm").concat()), 0, &[]);
    }
}

#[test]
fn the_tutorials_failures_print_what_it_quotes() {
    for (failure, quoted) in
        blocks(TUTORIAL, "holm-fails").into_iter().zip(blocks(TUTORIAL, "text"))
    {
        let (before, _) = TUTORIAL.split_once(&format!("```holm-fails\n{failure}")).unwrap();
        let source = blocks(before, "holm").concat() + failure;
        expect(Desk::new().check(&source), 1, &quoted.lines().collect::<Vec<_>>());
    }
}

#[test]
fn habits_from_other_provers_are_answered() {
    for (source, advice) in [
        ("theorem t (n : nat) : n = n by induction n with | zero => rfl", "`case name"),
        ("theorem t : exists n, n = 1 by exists 1", "`use t`"),
        ("theorem t (n : nat) (h : 0 < n) : n != 0 by arith", "a claim is no type"),
        ("theorem t : { x := 1 }.x = 1 by simp", "takes parentheses"),
        ("inductive tree = Leaf", "`datatype`"),
    ] {
        expect(Desk::new().check(source), 2, &[advice]);
    }
}

#[test]
fn failures_say_what_to_try() {
    let definition = "def f (n : nat) : nat := match [n] with | [] => 0 | _ => 1 end\n";
    for (proof, advice) in [
        ("omega", "here that is `arith`"),
        ("split", "`intro` comes first"),
        ("smt", "try `smt [f]`"),
        ("{ intro h; unfold f; split_ifs }", "`split_match`"),
    ] {
        let source = format!("{definition}theorem t (n : nat) : 0 < n -> f n = 1 by {proof}");
        expect(Desk::new().check(&source), 1, &[advice]);
    }
    let recursive = "def g (n : nat) : nat := if n = 0 then 0 else g (n - 1) + 2
        theorem t (n : nat) : g n = 2 * n by arith";
    expect(Desk::new().check(recursive), 1, &["`g` is recursive: try `induction`"]);
}

#[test]
fn the_readmes_example_checks() {
    let source = blocks(include_str!("../../../README.md"), "holm").concat();
    expect(Desk::new().check(&source), 0, &[]);
}
