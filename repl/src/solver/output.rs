//! All that `holm smt` prints. Only a proved goal prints anything that reads as `unsat`.

use std::io::{self, Write};
use std::path::Path;

use crate::batch::memory::OUT_OF_MEMORY;
use crate::batch::watch::TIMED_OUT;
use crate::batch::{self, BAD_INPUT, Entry, Options, Outcome, Status};

/// A goal's number, and its line if that is known.
pub type Position = (usize, Option<u32>);

#[derive(Clone)]
pub struct Output {
    json: bool,
    /// The script's file, unless it comes over a pipe.
    file: Option<String>,
}

/// `text` on one line, with a hyphen in each `unsat` that stands as a word of its own.
///
/// Why3 takes any line `unsat` for a proof, and Boogie any s-expression that starts with it.
fn defuse(text: &str) -> String {
    let is_break = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    let ends_word = |c: char| !(c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    let line = text.replace(is_break, " ");
    let words =
        line.split_inclusive(ends_word).map(|word| match word.trim_end_matches(ends_word) {
            bare if bare.eq_ignore_ascii_case("unsat") => format!("{}-{}", &word[..2], &word[2..]),
            _ => word.to_string(),
        });
    words.collect()
}

fn print(line: &str) {
    if let Err(cause) = writeln!(io::stdout(), "{line}") {
        batch::tell(format_args!("error: cannot write the answer: {cause}"));
        std::process::exit(BAD_INPUT.into());
    }
}

impl Output {
    pub fn new(options: &Options, file: Option<&Path>) -> Output {
        Output { json: options.json, file: file.map(|path| path.display().to_string()) }
    }

    /// Any response but a verdict.
    pub fn respond(&self, text: &str) {
        if !self.json {
            print(&defuse(text));
        }
    }

    pub fn error(&self, message: &str) {
        match self.json {
            true => self.print_verdict(Outcome { goal: "input".into(), ..Outcome::error(message) }),
            false => self.respond(&format!("(error \"{}\")", message.replace('"', "'"))),
        }
    }

    pub fn verdict(&self, (number, line): Position, outcome: Outcome) {
        self.print_verdict(Outcome {
            goal: format!("goal {number}"),
            line: line.or(outcome.line),
            ..outcome
        });
    }

    fn print_verdict(&self, outcome: Outcome) {
        let message = outcome.message.as_deref().unwrap_or_default();
        // Boogie takes anything on standard error for a failure, so other remarks are left out.
        if outcome.has_lost_file && !self.json {
            batch::tell(defuse(&format!("warning: {}", outcome.remarks.join("; "))));
        }
        if self.json {
            let file = self.file.clone().unwrap_or_else(|| "-".into());
            print(&serde_json::to_string(&Entry { file, outcome }).unwrap_or_default());
        } else if outcome.status == Status::Proved {
            print("unsat");
        } else if outcome.status == Status::Refuted {
            print("sat");
        } else {
            print("unknown");
            // Why3 knows these words, and heeds the last. Over a pipe, Boogie would take them for a
            // failure.
            let reasons = [(TIMED_OUT, "interrupted by timeout"), (OUT_OF_MEMORY, OUT_OF_MEMORY)];
            let reason = reasons.into_iter().find(|(start, _)| message.starts_with(start));
            if let (Some((_, words)), Some(_)) = (reason, &self.file) {
                batch::tell(words);
            }
        }
    }
}
