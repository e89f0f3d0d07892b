//! Where one input ends and the next begins.

use holm_syntax::ast::{DeclarationKind, TacticKind};
use holm_syntax::lexer::Token::{self, Doc, Fixed, Name, Operator};
use holm_syntax::lexer::{DECLARATION_WORDS, Fault, SOFT_DECLARATION_WORDS, stream, tokens};

/// Past this many bytes, an input is not parsed again at a line after which it plainly goes on.
const LONG_INPUT: usize = 4_000;

/// The lines of an input that is not complete yet.
#[derive(Default)]
pub struct Pending {
    text: String,
    /// How many brackets the lines leave open.
    brackets: usize,
    /// Whether the last token needs another after it.
    is_unfinished: bool,
}

impl Pending {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    fn surely_goes_on(&self) -> bool {
        self.text.len() > LONG_INPUT && (self.brackets > 0 || self.is_unfinished)
    }

    /// Adds a line. Returns the lines before it, if it shows that they are an input of their own.
    pub fn push(&mut self, line: &str) -> Option<String> {
        let line = line.trim_end().replace("\r\n", "\n");
        let may_begin = !self.surely_goes_on() || is_command(&line) || begins_declaration(&line);
        let finished = (may_begin && ends_before(&self.text, &line)).then(|| self.take()).flatten();
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text.push_str(&line);
        for (token, _) in stream(&line) {
            match token {
                Fixed("(" | "[" | ".[" | "@[" | "{" | "⟨" | "match") => self.brackets += 1,
                Fixed(")" | "]" | "}" | "⟩" | "end") => {
                    self.brackets = self.brackets.saturating_sub(1)
                }
                _ => {}
            }
            self.is_unfinished = match token {
                Fixed(word) => ["in", "then", "else", ",", ":=", "=>", "="].contains(&word),
                Operator(symbol) => symbol != "*" && symbol != "|-",
                _ => false,
            };
        }
        finished
    }

    /// The lines so far, if there are any.
    pub fn take(&mut self) -> Option<String> {
        Some(std::mem::take(self).text).filter(|text| !text.is_empty())
    }

    pub fn take_if(&mut self, is_complete: impl FnOnce(&str) -> bool) -> Option<String> {
        (!self.is_empty() && !self.surely_goes_on() && is_complete(&self.text))
            .then(|| self.take())?
    }
}

/// Whether `line` is no part of the input that `pending` has begun.
fn ends_before(pending: &str, line: &str) -> bool {
    let so_far = tokens(pending);
    if matches!(so_far.last(), Some((Token::Bad(Fault::OpenComment), _))) {
        return false;
    }
    let (declares, is_indented) = (begins_declaration(pending), line.starts_with([' ', '\t']));
    let is_prelude = declares && !so_far.iter().any(|(token, _)| is_declaration_word(*token));
    let is_comment = !line.is_empty() && first_token(line).is_none();
    let goes_on = is_comment || continues(line) || (declares && is_indented);
    is_command(line)
        || (begins_declaration(line) && !is_indented && !is_prelude)
        || (may_end(pending) && !goes_on)
}

/// Whether the text is a command, such as `:help`.
pub fn is_command(text: &str) -> bool {
    text.trim_start()
        .strip_prefix(':')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_alphabetic() || c == '?'))
}

pub fn first_token(text: &str) -> Option<Token<'_>> {
    stream(text).next().map(|(token, _)| token)
}

fn is_declaration_word(token: Token) -> bool {
    match token {
        Fixed(word) => DECLARATION_WORDS.contains(&word),
        Name(word) => SOFT_DECLARATION_WORDS.contains(&word),
        _ => false,
    }
}

pub fn begins_declaration(text: &str) -> bool {
    first_token(text)
        .is_some_and(|token| matches!(token, Doc(_) | Fixed("@[")) || is_declaration_word(token))
}

/// Whether the text can only be the continuation of the input before it.
pub fn continues(text: &str) -> bool {
    let words = ["|", "=", "_", "<;>", "and", "decreasing", "using", "generalizing", "with", "at"];
    match first_token(text) {
        Some(Fixed(word)) => words.contains(&word),
        token => matches!(token, Some(Operator(_))),
    }
}

/// Whether the text parses, but is of a kind whose further lines usually follow.
pub fn may_end(text: &str) -> bool {
    if begins_declaration(text) {
        let is_open = |kind: &DeclarationKind| match kind {
            DeclarationKind::Inductive(_) => text.contains('\n') || !text.contains('|'),
            DeclarationKind::Datatype(_) => text.contains('\n'),
            _ => false,
        };
        return (text.contains("inductive") || text.contains("datatype"))
            && holm_syntax::parse(text).last().is_some_and(|last| is_open(&last.kind));
    }
    let Ok(steps) = holm_syntax::parse_steps(text) else { return false };
    let is_calc = steps.last().is_some_and(|last| matches!(last.kind, TacticKind::Calc(_)));
    is_calc && !matches!(tokens(text).last(), Some((Fixed(";"), _)))
}

/// The text before and after the first keyword `word` that is outside every `proof .. qed`.
pub fn split_at<'t>(text: &'t str, word: &str) -> Option<(&'t str, &'t str)> {
    let mut depth = 0;
    for (token, span) in tokens(text) {
        match token {
            Fixed(found) if found == word && depth == 0 => {
                return Some((&text[..span.start], &text[span.end..]));
            }
            Fixed("proof") => depth += 1,
            Fixed("qed") => depth -= 1,
            _ => {}
        }
    }
    None
}

/// How many blocks the text leaves open.
pub fn open_blocks(text: &str) -> usize {
    tokens(text).iter().fold(0, |depth, (token, _)| match token {
        Fixed("{") => depth + 1,
        Fixed("}") => depth.saturating_sub(1),
        _ => depth,
    })
}

/// Steps to which another can be added: with a `;` after their last token, if it needs one.
pub fn terminated(steps: &str) -> String {
    match tokens(steps).last() {
        None | Some((Fixed(";" | "{" | "}"), _)) => steps.into(),
        Some((_, span)) => format!("{};{}", &steps[..span.end], &steps[span.end..]),
    }
}
