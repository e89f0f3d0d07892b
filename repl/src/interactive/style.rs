//! Colour and output.

use std::fmt::Display;
use std::io::Write;

/// What a piece of text is, which decides its colour.
#[derive(Clone, Copy)]
pub enum Style {
    Error,
    Success,
    /// What the last step changed.
    Changed,
    Heading,
    Keyword,
    Literal,
    Faint,
}

impl Style {
    /// The text in this style, where colour is wanted.
    pub fn paint(self, text: &str) -> String {
        let code = match self {
            Style::Error => "1;31",
            Style::Success => "1;32",
            Style::Changed => "32",
            Style::Heading => "1",
            Style::Keyword => "1;34",
            Style::Literal => "36",
            Style::Faint => "2",
        };
        if crate::render::has_colour() { format!("\x1b[{code}m{text}\x1b[0m") } else { text.into() }
    }
}

/// Prints a line. A reader that has gone away is no reason to stop: a `:save` may follow.
pub fn say(line: impl Display) {
    if let Err(cause) = writeln!(std::io::stdout(), "{line}") {
        LOST_OUTPUT.get_or_init(|| cause);
    }
}

/// Why a line could not be printed, if one could not. The session goes on, so that `:save` works.
pub static LOST_OUTPUT: std::sync::OnceLock<std::io::Error> = std::sync::OnceLock::new();

/// Prose, with its lines broken to fit in `width` columns.
pub fn wrap(prose: &str, width: usize) -> String {
    let mut lines = Vec::new();
    for paragraph in prose.lines() {
        let mut line = String::new();
        for word in paragraph.split_inclusive(' ') {
            if line.chars().count() + word.chars().count() > width && !line.is_empty() {
                lines.push(std::mem::take(&mut line).trim_end().to_string());
            }
            line += word;
        }
        lines.push(line);
    }
    lines.join("\n")
}

/// `1 goal`, `2 goals`
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
