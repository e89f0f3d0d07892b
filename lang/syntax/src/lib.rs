//! The lexer, grammar and syntax tree of the holm proof language.
//!
//! ```
//! use holm_syntax::{ast::DeclarationKind, parse};
//!
//! let file = parse("def broken := (1 +  theorem fine : 1 = 1 by refl");
//! assert!(matches!(file[0].kind, DeclarationKind::Invalid { .. }));
//! assert!(matches!(file[1].kind, DeclarationKind::Theorem(..)));
//! ```

mod action;
pub mod ast;
mod context;
mod explain;
pub mod lexer;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar
);

use action::Parsed;
use ast::{Declaration, DeclarationKind, Name, Pattern, Span, Tactic, Term, Type};
use lexer::{Spanned, Token};

/// Why some text does not parse.
#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    /// The text ended too early: more of it could mend the error.
    pub incomplete: bool,
}

/// Parses a file. A declaration that does not parse is [`DeclarationKind::Invalid`], and hides
/// none of those after it.
pub fn parse(source: &str) -> Vec<Declaration> {
    let pieces = context::declarations(source, &lexer::tokens(source));
    pieces.iter().map(|piece| declaration(source, piece)).collect()
}

/// Parses one term.
pub fn parse_term(source: &str) -> Result<Term, SyntaxError> {
    match run("<term>", source, &lexer::tokens(source))? {
        Parsed::Term(term) => Ok(term),
        _ => unreachable!("the first token selects a term"),
    }
}

/// Parses one type.
pub fn parse_type(source: &str) -> Result<Type, SyntaxError> {
    match run("<type>", source, &lexer::tokens(source))? {
        Parsed::Type(ty) => Ok(ty),
        _ => unreachable!("the first token selects a type"),
    }
}

/// Parses proof steps, as they stand between `proof` and `qed`.
pub fn parse_steps(source: &str) -> Result<Vec<Tactic>, SyntaxError> {
    match run("<steps>", source, &lexer::tokens(source))? {
        Parsed::Steps(steps) => Ok(steps),
        _ => unreachable!("the first token selects steps"),
    }
}

/// Whether `text` reads as exactly one name, perhaps with dots.
pub fn is_name(text: &str) -> bool {
    match lexer::tokens(text)[..] {
        [(Token::Name(word), _)] => word == text,
        [(Token::Fixed(word), _)] => word == text && lexer::SOFT_TACTIC_WORDS.contains(&word),
        _ => false,
    }
}

impl Pattern {
    /// Reads a tactic's argument as a pattern, as `intro (a, b)` needs.
    pub fn from_term(term: &Term) -> Result<Pattern, SyntaxError> {
        action::pattern(term).map_err(|action::Rejection(span, message)| SyntaxError {
            span,
            message,
            incomplete: false,
        })
    }
}

fn declaration(source: &str, tokens: &[Spanned]) -> Declaration {
    let span = tokens[0].1.to(tokens[tokens.len() - 1].1);
    match run("<declaration>", source, tokens) {
        Ok(Parsed::Declaration(declaration)) => Declaration { span, ..*declaration },
        Ok(_) => unreachable!("the first token selects a declaration"),
        Err(error) => {
            let mut head = tokens.iter().skip_while(|t| !context::is_declaration_word(t.0));
            let is_theorem =
                matches!(head.next(), Some((Token::Fixed("theorem" | "lemma" | "program"), _)));
            let name = match head.next() {
                Some(&(Token::Name(text), span)) => Some(Name { text: text.into(), span }),
                _ => None,
            };
            let kind = DeclarationKind::Invalid { error, name, is_theorem };
            Declaration { doc: None, attributes: Vec::new(), kind, span }
        }
    }
}

fn run(entry: &'static str, source: &str, tokens: &[Spanned]) -> Result<Parsed, SyntaxError> {
    if let Some(span) = context::too_deep(tokens) {
        let message =
            format!("this is nested more than {} deep, which is the limit", context::MAX_NESTING);
        return Err(SyntaxError { span, message, incomplete: false });
    }
    let first = (Token::Fixed(entry), Span::default());
    let stream = std::iter::once(first).chain(context::disambiguate(tokens));
    grammar::StartParser::new()
        .parse(stream.map(|(token, span)| Ok((span.start, token, span.end))))
        .map_err(|error| explain::explain(source, tokens, error))
}
