//! One syntax tree for formulas, types and annotations of every dialect.

use std::ops::Range;

use holm_logic::{Result, error, interrupt};
use lalrpop_util::ParseError;
use logos::Logos;

/// A token. The text of a word has no quotes unless it needs them.
#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\r\n\f\u{feff}]+")]
#[logos(skip(r"%[^\r\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
#[allow(missing_docs)]
pub enum Token<'a> {
    #[regex(r"\$?\$?[a-z][a-zA-Z0-9_]*")]
    #[regex(r"'([^'\\\r\n]|\\['\\])+'", |lexer| unquoted(lexer.slice()))]
    #[token("!!")]
    #[token("??")]
    Word(&'a str),
    #[regex(r"[A-Z][a-zA-Z0-9_]*")]
    Variable(&'a str),
    #[regex(r"[+-]?[0-9]+(/[0-9]+|(\.[0-9]+)?([eE][+-]?[0-9]+)?)")]
    Number(&'a str),
    #[regex(r#""([^"\\\r\n]|\\["\\])*""#)]
    Object(&'a str),
    #[regex(r"&|\||=>|<=|<=>|<~>|~\||~&|@|>|\*|:=")]
    Operator(&'a str),
    #[regex(r"=|!=")]
    Equality(&'a str),
    #[regex(r"!|\?|\^|@\+|@-|!>|\?\*")]
    Binder(&'a str),
    #[regex(r"[()\[\],.:~]")]
    Mark(&'a str),
}

fn unquoted(text: &str) -> &str {
    let inner = &text[1..text.len() - 1];
    let is_plain = inner.starts_with(|c: char| c.is_ascii_lowercase())
        && inner.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_plain { inner } else { text }
}

/// A piece of a problem.
#[derive(Debug)]
pub struct Expr<'a> {
    /// What it is.
    pub form: Form<'a>,
    /// Its bytes.
    pub span: Range<usize>,
}

/// The top of an [`Expr`].
#[derive(Debug)]
pub enum Form<'a> {
    /// A word or a connective, with its arguments in parentheses if it has any.
    Call(&'a str, Vec<Expr<'a>>),
    /// `X`
    Variable(&'a str),
    /// `-1`, `1/2` or `1.5e3`
    Number(&'a str),
    /// `"text"`
    Object(&'a str),
    /// `a op b op c`
    Chain(Box<Expr<'a>>, Vec<(&'a str, Expr<'a>)>),
    /// `! [X, Y: t] : body`
    Binding(&'a str, Vec<Expr<'a>>, Box<Expr<'a>>),
    /// `a : t`
    Typed(Box<Expr<'a>>, Box<Expr<'a>>),
    /// `[a, b]`
    List(Vec<Expr<'a>>),
}

/// However deep it is, it is freed without recursion.
impl Drop for Expr<'_> {
    fn drop(&mut self) {
        let (mut next, mut pending) = (Some(self.take()), Vec::new());
        while let Some(form) = next.take().or_else(|| pending.pop()) {
            match form {
                Form::Call(_, mut parts) | Form::List(mut parts) => {
                    pending.extend(parts.iter_mut().map(Expr::take));
                }
                Form::Chain(mut first, mut rest) => {
                    pending.extend(rest.iter_mut().map(|link| link.1.take()).chain([first.take()]));
                }
                Form::Binding(_, mut variables, mut body) => {
                    pending.extend(variables.iter_mut().map(Expr::take).chain([body.take()]));
                }
                Form::Typed(mut term, mut ty) => pending.extend([term.take(), ty.take()]),
                Form::Variable(_) | Form::Number(_) | Form::Object(_) => {}
            }
        }
    }
}

impl<'a> Expr<'a> {
    /// Leaves an atom in place of the form.
    fn take(&mut self) -> Form<'a> {
        std::mem::replace(&mut self.form, Form::Variable(""))
    }

    /// The text, if it is a word or a number, as the name of a formula is.
    pub fn name(&self) -> Option<&'a str> {
        match &self.form {
            Form::Call(word, arguments) if arguments.is_empty() => Some(word),
            Form::Number(digits) => Some(digits),
            _ => None,
        }
    }
}

/// The statements of a file, each a [`Form::Call`].
pub fn parse(text: &str) -> Result<Vec<Expr<'_>>> {
    let tokens = Token::lexer(text).spanned().map(|(token, span)| match token {
        Ok(token) => Ok((span.start, token, span.end)),
        Err(()) => Err(span.start),
    });
    let tokens = tokens.take_while(|_| interrupt::check().is_ok());
    let statements = crate::grammar::FileParser::new().parse(tokens);
    interrupt::check_now()?;
    statements.map_err(|fault| match fault {
        ParseError::User { error: at } | ParseError::InvalidToken { location: at } => {
            error!("no word, number, closed quotation or closed comment starts here").at(at..at)
        }
        ParseError::UnrecognizedEof { location: at, .. } => {
            error!("the file ends within a statement, which needs `).` at its end").at(at..at)
        }
        ParseError::UnrecognizedToken { token: (start, _, end), .. }
        | ParseError::ExtraToken { token: (start, _, end) } => {
            error!("`{:.60}` cannot stand here", &text[start..end]).at(start..end)
        }
    })
}
