//! Cuts a file into declarations, so that each is parsed, and can fail, on its own.

use std::collections::BTreeSet;

use crate::lexer::Token::{self, Doc, Fixed, Name, Operator};
use crate::lexer::{self, SOFT_DECLARATION_WORDS, SOFT_TACTIC_WORDS, Spanned, is_declaration_word};
use crate::limits::MAX_TOKENS;

/// The tokens of one declaration so far.
#[derive(Default)]
struct Piece<'s> {
    /// Of those past [`MAX_TOKENS`], only the last is kept.
    tokens: Vec<Spanned<'s>>,
    /// It holds only a doc comment and attributes.
    is_prelude: bool,
    is_program: bool,
    depth: usize,
    open_matches: usize,
    /// The words that can begin a declaration, and that it has used as names.
    names: BTreeSet<&'s str>,
}

impl<'s> Piece<'s> {
    fn last(&self) -> Option<Token<'s>> {
        self.tokens.last().map(|(token, _)| *token)
    }

    fn is_keyword(&self, token: Token) -> bool {
        is_declaration_word(token) || (token == Fixed("end") && self.open_matches == 0)
    }

    fn ends_before(&self, token: Token) -> bool {
        (self.is_keyword(token) || begins_prelude(token)) && !self.is_prelude
    }

    /// Whether `word`, which may be a name, begins a declaration here. Once a file defines `eval`,
    /// or a declaration binds it, the `eval` of `map eval xs` is that name.
    fn begins_with(&self, word: &str, is_at_margin: bool, defined: &BTreeSet<&str>) -> bool {
        let is_name = defined.contains(word) || self.names.contains(word);
        let is_free = is_at_margin || self.is_prelude || (self.depth == 0 && !is_name);
        let is_statement = self.is_program && self.depth > 0 && word == "assume";
        let follows_end = is_free && self.last().is_none_or(can_end_declaration);
        !is_statement && (follows_end || self.last() == Some(Fixed("qed")))
    }

    fn push(&mut self, (token, span): Spanned<'s>) {
        let is_keyword = self.is_keyword(token);
        self.is_program |= token == Fixed("program");
        self.is_prelude = begins_prelude(token) || (self.is_prelude && !is_keyword);
        match token {
            Fixed("match") => {
                self.depth += 1;
                self.open_matches += 1;
            }
            Fixed("end") if !is_keyword => {
                self.depth = self.depth.saturating_sub(1);
                self.open_matches -= 1;
            }
            Fixed("(" | "[" | ".[" | "{" | "⟨" | "proof") => self.depth += 1,
            Fixed(")" | "]" | "}" | "⟩" | "qed") => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.tokens.truncate(MAX_TOKENS);
        self.tokens.push((token, span));
    }
}

/// The tokens of each declaration. None is empty.
pub fn pieces(source: &str) -> impl Iterator<Item = Vec<Spanned<'_>>> {
    let mut tokens = lexer::stream(source).peekable();
    let (mut piece, mut defined) = (Piece::default(), BTreeSet::new());
    std::iter::from_fn(move || {
        while let Some((mut token, span)) = tokens.next() {
            if let Name(word) = token
                && SOFT_DECLARATION_WORDS.contains(&word)
            {
                let is_defined = matches!(piece.last(), Some(Fixed("def" | "and" | "inductive")));
                if piece.begins_with(word, source[..span.start].ends_with('\n'), &defined) {
                    token = Fixed(word);
                } else {
                    (if is_defined { &mut defined } else { &mut piece.names }).insert(word);
                }
            }
            if matches!(token, Doc(_)) && !tokens.peek().is_some_and(|next| takes_doc(next.0)) {
                continue;
            }
            // Lean's `example` is no declaration, and must not take the one before it along.
            let is_example = token == Name("example")
                && source[..span.start].ends_with('\n')
                && piece.depth == 0
                && piece.last().is_some_and(can_end_declaration)
                && tokens.peek().is_some_and(|next| next.0 == Fixed(":"));
            let finished =
                (is_example || piece.ends_before(token)).then(|| std::mem::take(&mut piece).tokens);
            piece.push((token, span));
            if finished.as_ref().is_some_and(|tokens| !tokens.is_empty()) {
                return finished;
            }
        }
        Some(std::mem::take(&mut piece).tokens).filter(|tokens| !tokens.is_empty())
    })
}

fn begins_prelude(token: Token) -> bool {
    matches!(token, Doc(_) | Fixed("@["))
}

fn takes_doc(token: Token) -> bool {
    is_declaration_word(token)
        || token == Fixed("@[")
        || matches!(token, Name(word) if SOFT_DECLARATION_WORDS.contains(&word))
}

fn can_end_declaration(token: Token) -> bool {
    match token {
        Fixed(word) => {
            [")", "]", "}", "⟩", "qed", "end", "_"].contains(&word)
                || SOFT_TACTIC_WORDS.contains(&word)
        }
        Operator(symbol) => symbol == "|-" || symbol == "*",
        _ => true,
    }
}
