//! The snippets of the manual.

use crate::{Desk, expect};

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
    for transcript in blocks(include_str!("../../../docs/repl.md"), "console") {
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
