//! The text that Why3's XML printer writes: elements, and between them the s-expressions of a
//! driver's `syntax` rules. These hold a bare `<`, so it is not XML to any other parser.

use crate::sexp::MAX_DEPTH;
use crate::{Error, Place, Result};

pub struct Node<'t> {
    /// An element's tag, a word of a `syntax` rule, or [`LIST`].
    pub name: &'t str,
    pub is_word: bool,
    attributes: &'t str,
    pub children: Vec<Node<'t>>,
    /// Where it starts, in bytes.
    offset: usize,
}

/// The name of a node that is a pair of parentheses.
pub const LIST: &str = "(";

/// The place of a byte. Why3 writes a task as one line.
fn place_at(offset: usize) -> Place {
    Place { line: 1, column: u32::try_from(offset + 1).unwrap_or(u32::MAX) }
}

impl<'t> Node<'t> {
    pub fn is(&self, tag: &str) -> bool {
        !self.is_word && self.name == tag
    }

    /// An attribute's value, with its entities as they stand.
    pub fn attribute(&self, key: &str) -> Option<&'t str> {
        let mut rest = self.attributes;
        loop {
            let (before, after) = split_at_byte(rest, b'"')?;
            let (value, next) = split_at_byte(after, b'"')?;
            if before.trim_ascii().strip_suffix('=') == Some(key) {
                return Some(value);
            }
            rest = next;
        }
    }

    /// This node and all below it, parents first.
    pub fn descendants(&self) -> impl Iterator<Item = &Node<'t>> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children.iter().rev());
            Some(node)
        })
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        self.place().error(message)
    }

    pub fn place(&self) -> Place {
        place_at(self.offset)
    }

    /// The error for finding this where `wanted` should stand.
    pub fn expected(&self, wanted: &str) -> Error {
        self.error(format!("expected {wanted}, found `{:.60}`", self.name))
    }
}

/// [`str::split_once`] for an ASCII character that is only a few bytes away.
fn split_at_byte(text: &str, mark: u8) -> Option<(&str, &str)> {
    text.bytes().position(|byte| byte == mark).map(|at| (&text[..at], &text[at + 1..]))
}

fn starts_tag(text: &str) -> bool {
    matches!(text.as_bytes(), [b'<', next, ..] if *next == b'/' || next.is_ascii_alphabetic())
}

/// The length of the word that `text` starts with. A bit-vector literal needs no space before it.
fn word_length(text: &str) -> usize {
    let ends = |&(at, c): &(usize, char)| {
        c.is_whitespace() || "()#".contains(c) || starts_tag(&text[at..])
    };
    text.char_indices().skip(1).find(ends).map_or(text.len(), |(at, _)| at)
}

/// The nodes at the top of `text`.
pub fn parse(text: &str) -> Result<Vec<Node<'_>>> {
    let (mut top, mut open) = (Vec::new(), Vec::<Node>::new());
    let mut rest = text.trim_start_matches('\u{feff}').trim_start();
    while !rest.is_empty() {
        let offset = text.len() - rest.len();
        place_at(offset).check()?;
        let node = |name, attributes| Node {
            name,
            is_word: false,
            attributes,
            children: Vec::new(),
            offset,
        };
        let (token, after) = match rest.as_bytes()[0] {
            b'(' | b')' => rest.split_at(1),
            _ if starts_tag(rest) => {
                let end =
                    rest.find('>').ok_or_else(|| place_at(offset).error("this tag never ends"))?;
                rest.split_at(end + 1)
            }
            _ => rest.split_at(word_length(rest)),
        };
        rest = after.trim_start();
        let tag = starts_tag(token).then(|| &token[1..token.len() - 1]);
        let closed = if token == ")" { Some(LIST) } else { tag.and_then(|t| t.strip_prefix('/')) };
        let complete = match (closed, tag) {
            (Some(name), _) => match open.pop().filter(|node| node.name == name) {
                Some(node) => node,
                None => return Err(place_at(offset).error(format!("unmatched `{token:.60}`"))),
            },
            (None, None) if token != LIST => Node { is_word: true, ..node(token, "") },
            (None, _) => {
                let inside = tag.unwrap_or(LIST).trim_end_matches('/');
                let (name, attributes) = inside.split_at(
                    inside.bytes().position(|b| b.is_ascii_whitespace()).unwrap_or(inside.len()),
                );
                if !token.ends_with("/>") {
                    open.push(node(name, attributes));
                    if open.len() > MAX_DEPTH {
                        return Err(
                            place_at(offset).error(format!("this nests over {MAX_DEPTH} deep"))
                        );
                    }
                    continue;
                }
                node(name, attributes)
            }
        };
        open.last_mut().map_or(&mut top, |parent| &mut parent.children).push(complete);
    }
    match open.last() {
        Some(node) => Err(node.error(format!("this `{:.60}` is never closed", node.name))),
        None => Ok(top),
    }
}
