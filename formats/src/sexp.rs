//! The s-expressions of SMT-LIB.

mod reader;

use std::fmt;
use std::rc::Rc;

pub use reader::{MAX_DEPTH, Reader};

use crate::{Error, Place, Result};

/// The text of a token.
pub type Text = Rc<str>;

/// An s-expression and where it starts.
#[derive(Clone, Debug)]
pub struct Sexp {
    pub place: Place,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    List(Box<[Sexp]>),
    /// A symbol or a reserved word.
    Word(Text),
    /// `|text|`: the same symbol as `text`, but never a reserved word.
    Quoted(Text),
    /// `:text`, with its colon.
    Keyword(Text),
    /// A token that starts with a digit or with `#`.
    Number(Text),
    /// A string literal, with `""` read as one quotation mark.
    String(Text),
}

impl Sexp {
    /// `()`.
    pub fn empty() -> Sexp {
        Sexp { place: Place::default(), kind: Kind::List(Box::new([])) }
    }

    pub fn list(&self) -> Option<&[Sexp]> {
        match &self.kind {
            Kind::List(items) => Some(items),
            _ => None,
        }
    }

    /// The name of a symbol, quoted or not.
    pub fn symbol(&self) -> Option<&Text> {
        match &self.kind {
            Kind::Word(text) | Kind::Quoted(text) => Some(text),
            _ => None,
        }
    }

    /// The text of an unquoted symbol, which may be a reserved word.
    pub fn word(&self) -> Option<&str> {
        match &self.kind {
            Kind::Word(text) => Some(text),
            _ => None,
        }
    }

    pub fn keyword(&self) -> Option<&str> {
        match &self.kind {
            Kind::Keyword(text) => Some(text),
            _ => None,
        }
    }

    /// The value of a numeral that fits 32 bits.
    pub fn small_number(&self) -> Option<u32> {
        match &self.kind {
            Kind::Number(text) => text.parse().ok(),
            _ => None,
        }
    }

    /// The word and the operands of `(word operands...)`.
    pub fn form(&self) -> Option<(&str, &[Sexp])> {
        let (head, operands) = self.list()?.split_first()?;
        Some((head.word()?, operands))
    }

    /// The error for finding this where `wanted` should stand.
    pub fn expected(&self, wanted: &str) -> Error {
        self.place.error(format_args!("expected {wanted}, found `{self}`"))
    }

    pub fn expect_list(&self, wanted: &str) -> Result<&[Sexp]> {
        self.list().ok_or_else(|| self.expected(wanted))
    }

    pub fn expect_symbol(&self, wanted: &str) -> Result<&Text> {
        self.symbol().ok_or_else(|| self.expected(wanted))
    }

    /// Writes the parts down to `depth`, and the first `length` characters of each token.
    fn write(&self, depth: usize, length: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mark, text) = match &self.kind {
            Kind::Word(text) | Kind::Keyword(text) | Kind::Number(text) => ("", text.to_string()),
            Kind::Quoted(text) => ("|", text.to_string()),
            Kind::String(text) => ("\"", text.replace('"', "\"\"")),
            Kind::List(items) => {
                let shown = items.len().min(depth.saturating_mul(2));
                f.write_str("(")?;
                for (index, item) in items[..shown].iter().enumerate() {
                    f.write_str(if index == 0 { "" } else { " " })?;
                    item.write(depth - 1, length, f)?;
                }
                return f.write_str(if shown == items.len() { ")" } else { " ...)" });
            }
        };
        write!(f, "{mark}{}{mark}", text.chars().take(length).collect::<String>())
    }
}

/// Abridged, for messages. `{:#}` writes it whole.
impl fmt::Display for Sexp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() { self.write(usize::MAX, usize::MAX, f) } else { self.write(2, 60, f) }
    }
}
