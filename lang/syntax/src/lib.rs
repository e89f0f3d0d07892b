//! The lexer, grammar and syntax tree of the holm proof language.

pub mod ast;

/// Why some text does not parse.
#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub span: ast::Span,
    pub message: String,
    /// The text ended too early: more of it could mend the error.
    pub incomplete: bool,
}
