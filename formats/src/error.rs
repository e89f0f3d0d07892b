//! What is wrong with an input, and where.

use std::fmt;

/// A position in a text. Both numbers start at 1, and columns count bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub line: u32,
    pub column: u32,
}

/// A fault in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub place: Place,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Place {
    /// An error at this place.
    pub fn error(self, message: impl fmt::Display) -> Error {
        Error { place: self, message: message.to_string() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} column {}: {}", self.place.line, self.place.column, self.message)
    }
}

impl std::error::Error for Error {}
