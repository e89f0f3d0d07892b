//! What is wrong with an input, and where.

use std::fmt;

use holm_logic::interrupt::{self, Stop};

/// The most characters of a message. A name that it quotes may have millions.
const LONGEST: usize = 1000;

/// A position in a text. Both numbers start at 1, and columns count bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub line: u32,
    pub column: u32,
}

/// A fault in the input, or the place where reading was stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub place: Place,
    /// One line, whatever the input holds.
    pub message: String,
    /// Why reading was stopped from outside, if it was. The input may then be right.
    pub stop: Option<Stop>,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Place {
    /// An error at this place.
    pub fn error(self, message: impl fmt::Display) -> Error {
        let message = one_line(&format!("{:.LONGEST$}", message.to_string()));
        Error { place: self, message, stop: None }
    }

    /// Fails if this thread should stop. It looks now and then, as [`interrupt::check`] does.
    #[inline]
    pub(crate) fn check(self) -> Result<()> {
        interrupt::check().at(self)
    }
}

/// Gives a place to an error of the logic.
pub(crate) trait At<T> {
    fn at(self, place: Place) -> Result<T>;
}

impl<T> At<T> for holm_logic::Result<T> {
    #[inline]
    fn at(self, place: Place) -> Result<T> {
        self.map_err(|error| Error { stop: error.stop(), ..place.error(&error) })
    }
}

/// `text` with escapes such as `\u{a}` for what could end a line or steer a terminal.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
            true => line.extend(character.escape_unicode()),
            false => line.push(character),
        }
    }
    line
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} column {}: {}", self.place.line, self.place.column, self.message)
    }
}

impl std::error::Error for Error {}
