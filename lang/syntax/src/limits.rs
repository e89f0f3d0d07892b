//! How large a declaration may be. Copying and dropping its tree recurse, so this bounds its depth.

use crate::ast::Span;
use crate::lexer::Spanned;
use crate::lexer::Token::{Field, Fixed, Name};

/// How deep a term may nest.
pub const MAX_NESTING: usize = 250_000;
/// How many words and symbols one declaration may have.
pub(crate) const MAX_TOKENS: usize = 4_000_000;
/// A numeral is a term as deep as it has bits.
pub(crate) const MAX_DIGITS: usize = 100_000;
pub(crate) const MAX_TYPE_OPERATORS: usize = 2_000;
pub(crate) const MAX_TYPE_BYTES: usize = 500_000;
pub(crate) const MAX_PATTERN_NESTING: usize = 1_000;
const MAX_DOTS: usize = 1_000;

/// The levels that a block or a proof step counts as. Each takes far more stack than a term's.
const STEP: usize = 10;

/// The message for a term that nests deeper than [`MAX_NESTING`].
pub fn too_deep() -> String {
    format!("this is nested more than {MAX_NESTING} deep, which is the limit")
}

/// The first of a declaration's tokens that is past a limit, and why.
pub(crate) fn exceeded(tokens: &[Spanned]) -> Option<(Span, String)> {
    // For each open bracket, the depths just outside and just inside it.
    let mut brackets: Vec<(usize, usize)> = Vec::new();
    // A suffix such as `.[i]` deepens what stands before it, so each counts for the whole.
    let (mut depth, mut suffixes) = (0, 0);
    for &(token, span) in tokens {
        let outside = depth;
        depth += match token {
            Fixed("(" | "[" | ".[" | "⟨" | "match" | "if" | "let" | "fun") => 1,
            Fixed("forall" | "exists" | "exists!" | "select") => 1,
            Fixed("{" | "<;>" | "try" | "repeat" | "all_goals") => STEP,
            Fixed("have" | "obtain" | "suffices" | "show") => STEP,
            _ => 0,
        };
        suffixes += usize::from(matches!(token, Field(_) | Fixed(".[")));
        match token {
            Fixed("(" | "[" | ".[" | "{" | "⟨" | "match") => brackets.push((outside, depth)),
            Fixed(")" | "]" | "}" | "⟩" | "end") => depth = brackets.pop().unwrap_or_default().0,
            Fixed(";" | "|") => depth = brackets.last().map_or(0, |bracket| bracket.1),
            Name(name) if name.len() > MAX_DOTS && name.matches('.').count() > MAX_DOTS => {
                return Some((span, format!("a name has at most {MAX_DOTS} dots")));
            }
            _ => {}
        }
        if depth + suffixes > MAX_NESTING {
            return Some((span, too_deep()));
        }
    }
    let limit = format!("{MAX_TOKENS} words and symbols, which is the limit");
    tokens.get(MAX_TOKENS).map(|_| (tokens[0].1, format!("this declaration has more than {limit}")))
}
