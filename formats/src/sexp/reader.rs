//! Splits a stream of bytes into s-expressions.
//!
//! The reader never looks past a closing parenthesis, so it can answer over a pipe.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::io::{ErrorKind, Read};
use std::ops::Range;

use holm_logic::interrupt;
use rustc_hash::FxBuildHasher;

use super::{Kind, Sexp, Text};
use crate::{Place, Result};

/// How deep parentheses may nest. Later passes recurse, and must fit a worker's stack.
pub const MAX_DEPTH: usize = 250_000;

/// How many bytes are asked for at once.
const CHUNK: usize = 1 << 15;

/// What stands for the operands of a command that was passed over.
const UNREAD: &str = ":unread";

const RECENT_TOKENS: usize = 1024;

/// The texts of recent tokens, by their hashes. Most tokens recur, and then cost no allocation.
struct Recent(Vec<Option<Text>>);

thread_local! {
    static RECENT: RefCell<Recent> = RefCell::new(Recent(vec![None; RECENT_TOKENS]));
}

impl Recent {
    #[inline]
    fn text(&mut self, bytes: &[u8], place: Place) -> Result<Text> {
        let index = FxBuildHasher.hash_one(bytes) as usize % RECENT_TOKENS;
        match &mut self.0[index] {
            Some(text) if text.as_bytes() == bytes => Ok(text.clone()),
            slot => {
                let text = str::from_utf8(bytes).map_err(|_| place.error("this is not UTF-8"))?;
                Ok(if text.len() > 256 { text.into() } else { slot.insert(text.into()).clone() })
            }
        }
    }
}

enum Token {
    Open,
    Close,
    /// Its bytes in the buffer, with any quotation marks.
    Atom(Range<usize>),
    End,
}

/// The bytes that end a symbol or a number.
const ENDS_ATOM: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] =
            byte.is_ascii_whitespace() || matches!(byte, b'(' | b')' | b';' | b'|' | b'"');
        byte += 1;
    }
    table
};

pub struct Reader<R> {
    input: R,
    /// The last s-expression starts at `first`, and the bytes not yet looked at are `next..end`.
    buffer: Vec<u8>,
    first: usize,
    next: usize,
    end: usize,
    line: u32,
    /// Where in the buffer the line starts. It wraps around if that part is gone.
    line_start: usize,
    /// Whether this thread has been seen to be interrupted.
    is_stopped: bool,
}

impl Sexp {
    /// Whether this is a command that an interrupted reader has passed over.
    pub fn is_unread(&self) -> bool {
        matches!(self.list(), Some([_, operand]) if operand.keyword() == Some(UNREAD))
    }
}

impl Reader<&[u8]> {
    /// Whether it is plain that no more is to come than `(exit)`.
    pub fn is_spent(&self) -> bool {
        let rest = self.buffer[self.next..self.end].trim_ascii();
        self.input.is_empty() && matches!(rest, b"" | b"(exit)")
    }
}

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Self {
        Self::at(Place { line: 1, column: 1 }, input)
    }

    /// A reader of text that was cut from this place.
    pub fn at(Place { line, column }: Place, input: R) -> Self {
        let (buffer, first, next, end, is_stopped) = Default::default();
        let line_start = 1usize.wrapping_sub(column as usize);
        Reader { input, buffer, first, next, end, line, line_start, is_stopped }
    }

    /// The next s-expression, or `None` at the end of the input.
    ///
    /// After an error, where the next one starts is anybody's guess: stop reading.
    ///
    /// On an interrupted thread it hurries: a command may come as its head alone, which
    /// [`Sexp::is_unread`] tells.
    pub fn read(&mut self) -> Result<Option<Sexp>> {
        if self.next > 4 * CHUNK {
            self.buffer.drain(..self.next);
            self.buffer.shrink_to(8 * CHUNK);
            self.line_start = self.line_start.wrapping_sub(self.next);
            (self.next, self.end) = (0, self.end - self.next);
        }
        self.is_stopped = self.is_stopped && interrupt::check_now().is_err();
        RECENT.with_borrow_mut(|recent| self.expression(recent))
    }

    /// The text of the s-expression that [`Reader::read`] has just returned.
    pub fn source(&self) -> &[u8] {
        &self.buffer[self.first..self.next]
    }

    fn expression(&mut self, recent: &mut Recent) -> Result<Option<Sexp>> {
        let mut items: Vec<Sexp> = Vec::with_capacity(32);
        let mut open: Vec<(Place, usize)> = Vec::with_capacity(32);
        loop {
            let (mut place, token) = self.token()?;
            let kind = match token {
                Token::End => return open.first().map_or(Ok(None), |(place, _)| unclosed(*place)),
                Token::Open if open.len() == MAX_DEPTH => {
                    return Err(place.error(format!("parentheses nest over {MAX_DEPTH} deep")));
                }
                Token::Open if self.is_stopped && !open.is_empty() => {
                    return self.pass_over(open[0].0, items, open.len() + 1);
                }
                Token::Open => {
                    if open.is_empty() {
                        self.first = self.next - 1;
                    }
                    open.push((place, items.len()));
                    continue;
                }
                Token::Close => {
                    let first;
                    (place, first) = open.pop().ok_or_else(|| place.error("unmatched `)`"))?;
                    Kind::List(items.drain(first..).collect())
                }
                Token::Atom(range) if open.is_empty() => {
                    self.first = range.start;
                    match atom(&self.buffer[range], place, recent)? {
                        Kind::Word(text) if text.chars().all(is_invisible) => continue,
                        kind => kind,
                    }
                }
                Token::Atom(range) => atom(&self.buffer[range], place, recent)?,
            };
            if open.is_empty() {
                return Ok(Some(Sexp { place, kind }));
            }
            items.push(Sexp { place, kind });
        }
    }

    /// Goes to the end of the command at `place`, which starts with `items`.
    #[cold]
    fn pass_over(
        &mut self,
        place: Place,
        mut items: Vec<Sexp>,
        mut depth: usize,
    ) -> Result<Option<Sexp>> {
        while depth > 0 {
            match self.token()?.1 {
                Token::Open => depth += 1,
                Token::Close => depth -= 1,
                Token::Atom(_) => {}
                Token::End => return unclosed(place),
            }
        }
        items.truncate(1);
        items.push(Sexp { place, kind: Kind::Keyword(UNREAD.into()) });
        Ok(Some(Sexp { place, kind: Kind::List(items.into()) }))
    }

    #[inline]
    fn token(&mut self) -> Result<(Place, Token)> {
        loop {
            let (start, place) = (self.next, self.place());
            let Some(byte) = self.peek()? else { return Ok((place, Token::End)) };
            self.next += 1;
            match byte {
                b'(' => return Ok((place, Token::Open)),
                b')' => return Ok((place, Token::Close)),
                b' ' => {}
                b'\n' => self.start_line(),
                b'\r' if self.peek()? != Some(b'\n') => self.start_line(),
                b';' => self.skip_while(|byte| byte != b'\n' && byte != b'\r')?,
                b'|' | b'"' => {
                    self.skip_quoted(byte, place)?;
                    return Ok((place, Token::Atom(start..self.next)));
                }
                _ if byte.is_ascii_whitespace() => {}
                _ => {
                    self.skip_while(|byte| !ENDS_ATOM[usize::from(byte)])?;
                    return Ok((place, Token::Atom(start..self.next)));
                }
            }
        }
    }

    /// Goes past the closing `mark`. In a string, two of them close nothing.
    fn skip_quoted(&mut self, mark: u8, place: Place) -> Result<()> {
        loop {
            self.skip_while(|byte| byte != mark && byte != b'\n')?;
            let Some(byte) = self.peek()? else {
                return Err(place.error(format!("this `{}` is never closed", mark as char)));
            };
            self.next += 1;
            match byte {
                b'\n' => self.start_line(),
                b'"' if self.peek()? == Some(b'"') => self.next += 1,
                _ => return Ok(()),
            }
        }
    }

    #[inline]
    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) -> Result<()> {
        loop {
            let rest = &self.buffer[self.next..self.end];
            let mut count = 0;
            while count < rest.len() && wanted(rest[count]) {
                count += 1;
            }
            self.next += count;
            if self.next < self.end || !self.refill()? {
                return Ok(());
            }
        }
    }

    #[inline]
    fn place(&self) -> Place {
        let column = u32::try_from(self.next.wrapping_sub(self.line_start) + 1);
        Place { line: self.line, column: column.unwrap_or(u32::MAX) }
    }

    fn start_line(&mut self) {
        (self.line, self.line_start) = (self.line.saturating_add(1), self.next);
    }

    #[inline]
    fn peek(&mut self) -> Result<Option<u8>> {
        Ok((self.next < self.end || self.refill()?).then(|| self.buffer[self.next]))
    }

    /// Returns whether there are more bytes.
    #[cold]
    fn refill(&mut self) -> Result<bool> {
        self.is_stopped = interrupt::check_now().is_err();
        if self.buffer.len() < self.end + CHUNK / 8 {
            self.buffer.resize(self.end + CHUNK, 0);
        }
        loop {
            match self.input.read(&mut self.buffer[self.end..]) {
                Ok(count) => {
                    self.end += count;
                    return Ok(count > 0);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(self.place().error(format!("cannot read: {error}"))),
            }
        }
    }
}

#[inline]
fn atom(bytes: &[u8], place: Place, recent: &mut Recent) -> Result<Kind> {
    let mut text = |bytes| recent.text(bytes, place);
    Ok(match bytes {
        [b'|', inner @ .., _] => Kind::Quoted(text(inner)?),
        [b'"', inner @ .., _] => Kind::String(text(inner)?.replace("\"\"", "\"").into()),
        [b':', ..] => Kind::Keyword(text(bytes)?),
        [b'0'..=b'9' | b'#', ..] => Kind::Number(text(bytes)?),
        _ => Kind::Word(text(bytes)?),
    })
}

fn unclosed<T>(place: Place) -> Result<T> {
    Err(place.error("this `(` is never closed"))
}

/// A byte order mark or a zero-width space, which editors and verifiers leave between commands.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{feff}' | '\u{200b}')
}
