//! An error as the user sees it: a place, a message and advice.

use holm_logic::{Env, Error};
use holm_syntax::SyntaxError;
use holm_syntax::ast::Span;

use crate::print::Printer;

/// The result of reading or checking some text.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// What is wrong, and where.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    /// The bytes at fault.
    pub span: Span,
    /// What is wrong with them.
    pub message: String,
    /// Lines of explanation or advice.
    pub notes: Vec<String>,
    /// The goal on which a tactic failed, as printed.
    pub goal: Option<String>,
}

impl Diagnostic {
    /// An error with no notes.
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Diagnostic { span, message: message.into(), notes: Vec::new(), goal: None }
    }

    /// Adds a line of explanation or advice.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Prints an error of the logic. It is blamed on `span`, unless it has a place of its own.
    pub fn from_logic(span: Span, error: &Error, env: &Env) -> Self {
        Self::printed(span, error, &Printer::new(env))
    }

    /// Like [`Diagnostic::from_logic`], with a printer that may know the variables in scope.
    pub fn printed(span: Span, error: &Error, printer: &Printer) -> Self {
        let span = error.span().map_or(span, |own| Span::new(own.start, own.end));
        let notes = error.notes().iter().map(|note| printer.error(note)).collect();
        Diagnostic { notes, ..Diagnostic::new(span, printer.error(error)) }
    }
}

impl From<SyntaxError> for Diagnostic {
    fn from(error: SyntaxError) -> Self {
        Diagnostic::new(error.span, error.message)
    }
}

/// Lets an elaboration fail inside a tactic, and keep its place.
impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        let error = holm_logic::error!("{}", diagnostic.message).at(diagnostic.span.range());
        diagnostic.notes.iter().fold(error, |error, note| error.note(holm_logic::error!("{note}")))
    }
}
