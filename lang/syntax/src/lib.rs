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
mod cut;
mod explain;
pub mod lexer;
pub mod limits;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar
);

use action::{Edge, Parsed, Rejection};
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
    declarations(source, &|| Ok(())).collect()
}

/// Asked at each token. Its error stops the parser, and becomes the message.
pub type MayGoOn<'a> = &'a dyn Fn() -> Result<(), String>;

/// Like [`parse`], but each declaration is read when it is asked for.
pub fn declarations<'a>(
    source: &'a str,
    may_go_on: MayGoOn<'a>,
) -> impl Iterator<Item = Declaration> {
    cut::pieces(source).map(move |piece| declaration(source, &piece, may_go_on))
}

/// Parses one term.
pub fn parse_term(source: &str) -> Result<Term, SyntaxError> {
    match whole("<term>", source)? {
        Parsed::Term(term) => Ok(term),
        _ => unreachable!("the first token selects a term"),
    }
}

/// Parses one type.
pub fn parse_type(source: &str) -> Result<Type, SyntaxError> {
    match whole("<type>", source)? {
        Parsed::Type(ty) => Ok(ty),
        _ => unreachable!("the first token selects a type"),
    }
}

/// Parses proof steps, as they stand between `proof` and `qed`.
pub fn parse_steps(source: &str) -> Result<Vec<Tactic>, SyntaxError> {
    match whole("<steps>", source)? {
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
        action::pattern(term).map_err(|Rejection(span, message)| SyntaxError {
            span,
            message,
            incomplete: false,
        })
    }
}

fn declaration(source: &str, tokens: &[Spanned], may_go_on: MayGoOn) -> Declaration {
    let span = tokens[0].1.to(tokens[tokens.len() - 1].1);
    match run("<declaration>", source, tokens, may_go_on) {
        Ok(Parsed::Declaration(declaration)) => Declaration { span, ..*declaration },
        Ok(_) => unreachable!("the first token selects a declaration"),
        Err(error) => {
            let mut head = tokens.iter().skip_while(|t| !lexer::is_declaration_word(t.0));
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

fn whole(entry: &'static str, source: &str) -> Result<Parsed, SyntaxError> {
    let tokens: Vec<_> = lexer::stream(source).take(limits::MAX_TOKENS + 1).collect();
    run(entry, source, &tokens, &|| Ok(()))
}

fn run(
    entry: &'static str,
    source: &str,
    tokens: &[Spanned],
    may_go_on: MayGoOn,
) -> Result<Parsed, SyntaxError> {
    if let Some((span, message)) = limits::exceeded(tokens) {
        return Err(SyntaxError { span, message, incomplete: false });
    }
    let (first, mut previous) = ((Token::Fixed(entry), Span::default()), 0);
    let stream =
        std::iter::once(first).chain(context::disambiguate(tokens)).map(|(token, span)| {
            may_go_on().map_err(|message| Rejection(span, message))?;
            let before =
                Edge { start: span.start, end: std::mem::replace(&mut previous, span.end) };
            Ok((before, token, Edge { start: span.end, end: span.end }))
        });
    grammar::StartParser::new()
        .parse(stream)
        .map_err(|error| explain::explain(source, tokens, error))
}
