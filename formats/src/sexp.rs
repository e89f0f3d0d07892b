//! The s-expressions of SMT-LIB, read one at a time.
//!
//! The reader never looks past a closing parenthesis, so it can answer over a pipe.

use std::fmt;
use std::io::{ErrorKind, Read};
use std::rc::Rc;

use crate::{Error, Place, Result};

/// How deep parentheses may nest. Later passes recurse, and must fit a worker's stack.
pub const MAX_DEPTH: usize = 250_000;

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

    fn sketch(&self, depth: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Word(text) | Kind::Keyword(text) | Kind::Number(text) => write!(f, "{text:.60}"),
            Kind::Quoted(text) => write!(f, "|{text:.60}|"),
            Kind::String(text) => write!(f, "\"{text:.60}\""),
            Kind::List(items) => {
                let shown = items.len().min(2 * depth);
                f.write_str("(")?;
                for (index, item) in items[..shown].iter().enumerate() {
                    f.write_str(if index == 0 { "" } else { " " })?;
                    item.sketch(depth - 1, f)?;
                }
                f.write_str(if shown == items.len() { ")" } else { " ...)" })
            }
        }
    }
}

/// Abridged, for messages.
impl fmt::Display for Sexp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sketch(2, f)
    }
}

/// Splits a stream of bytes into s-expressions.
pub struct Reader<R> {
    input: R,
    buffer: Box<[u8]>,
    /// The bytes not yet looked at are `buffer[start..end]`.
    start: usize,
    end: usize,
    place: Place,
    token: Vec<u8>,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Self {
        let place = Place { line: 1, column: 1 };
        Reader { input, buffer: vec![0; 1 << 15].into(), start: 0, end: 0, place, token: vec![] }
    }

    /// The next s-expression, or `None` at the end of the input.
    ///
    /// After an error, where the next one starts is anybody's guess: stop reading.
    pub fn read(&mut self) -> Result<Option<Sexp>> {
        let mut items: Vec<Sexp> = Vec::new();
        let mut open: Vec<(Place, usize)> = Vec::new();
        loop {
            let Some(byte) = self.peek()? else {
                return match open.first() {
                    Some((place, _)) => Err(place.error("this `(` is never closed")),
                    None => Ok(None),
                };
            };
            let mut place = self.place;
            let kind = match byte {
                b';' => {
                    self.take_while(|byte| byte != b'\n' && byte != b'\r')?;
                    continue;
                }
                _ if byte.is_ascii_whitespace() => {
                    self.advance();
                    continue;
                }
                b'(' if open.len() == MAX_DEPTH => {
                    return Err(place.error(format!("parentheses nest over {MAX_DEPTH} deep")));
                }
                b'(' => {
                    self.advance();
                    open.push((place, items.len()));
                    continue;
                }
                b')' => {
                    self.advance();
                    let first;
                    (place, first) = open.pop().ok_or_else(|| place.error("unmatched `)`"))?;
                    Kind::List(items.drain(first..).collect())
                }
                b'|' => Kind::Quoted(self.delimited(b'|')?),
                b'"' => Kind::String(self.string()?),
                _ => {
                    self.take_while(|byte| !ends_token(byte))?;
                    let text = self.token_text(place)?;
                    match byte {
                        b':' => Kind::Keyword(text),
                        b'0'..=b'9' | b'#' => Kind::Number(text),
                        _ if open.is_empty() && text.chars().all(is_invisible) => continue,
                        _ => Kind::Word(text),
                    }
                }
            };
            if open.is_empty() {
                return Ok(Some(Sexp { place, kind }));
            }
            items.push(Sexp { place, kind });
        }
    }

    fn string(&mut self) -> Result<Text> {
        let mut text = self.delimited(b'"')?.to_string();
        while self.peek()? == Some(b'"') {
            text.push('"');
            text.push_str(&self.delimited(b'"')?);
        }
        Ok(text.into())
    }

    fn delimited(&mut self, mark: u8) -> Result<Text> {
        let place = self.place;
        self.advance();
        self.take_while(|byte| byte != mark)?;
        if self.peek()?.is_none() {
            return Err(place.error(format!("this `{}` is never closed", mark as char)));
        }
        self.advance();
        self.token_text(place)
    }

    fn token_text(&self, place: Place) -> Result<Text> {
        str::from_utf8(&self.token).map(Text::from).map_err(|_| place.error("this is not UTF-8"))
    }

    /// Puts the longest run of `wanted` bytes in `token`.
    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> Result<()> {
        self.token.clear();
        while self.peek()?.is_some() {
            let first = self.start;
            while self.start < self.end && wanted(self.buffer[self.start]) {
                self.advance();
            }
            self.token.extend_from_slice(&self.buffer[first..self.start]);
            if self.start < self.end {
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn advance(&mut self) {
        let Place { line, column } = self.place;
        self.place = match self.buffer[self.start] {
            b'\n' => Place { line: line.saturating_add(1), column: 1 },
            _ => Place { line, column: column.saturating_add(1) },
        };
        self.start += 1;
    }

    #[inline]
    fn peek(&mut self) -> Result<Option<u8>> {
        if self.start == self.end {
            self.refill()?;
        }
        Ok((self.start < self.end).then(|| self.buffer[self.start]))
    }

    #[cold]
    fn refill(&mut self) -> Result<()> {
        loop {
            match self.input.read(&mut self.buffer) {
                Ok(count) => (self.start, self.end) = (0, count),
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(self.place.error(format!("cannot read: {error}"))),
            }
            return Ok(());
        }
    }
}

#[inline]
fn ends_token(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b'(' | b')' | b';' | b'|' | b'"')
}

/// A byte order mark or a zero-width space, which editors and verifiers leave between commands.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{feff}' | '\u{200b}')
}
