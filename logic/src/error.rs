//! Errors that keep the terms they speak of, so that the front end can print them.

use std::fmt;
use std::ops::Range;

use crate::interrupt::Stop;
use crate::{Term, Type, kernel};

/// The result of anything that may fail to prove.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure or an interruption. Make one with [`error!`](crate::error!) or [`fail!`](crate::fail).
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    pieces: Vec<Piece>,
    notes: Vec<Error>,
    span: Option<Range<usize>>,
    stop: Option<Stop>,
}

/// A part of a message.
#[derive(Clone, Debug)]
pub enum Piece {
    /// Words.
    Text(String),
    /// A term, to be printed in the user's syntax.
    Term(Term),
    /// A term within a piece of script, so printed whole and without quotes.
    Source(Term),
    /// A type, likewise.
    Type(Type),
}

/// Makes an [`Error`] as `format!` makes a string. A positional `{}` may be a term or a type.
#[macro_export]
macro_rules! error {
    ($format:literal $(, $argument:expr)* $(,)?) => {{
        #[allow(unused_imports)]
        use $crate::message::{Logical as _, Plain as _};
        let parts = $crate::message::Parts::default();
        let text = format!($format $(, (&$argument).show_in(&parts))*);
        parts.into_error(&text)
    }};
}

/// Returns early with an [`error!`](crate::error!).
#[macro_export]
macro_rules! fail {
    ($($message:tt)*) => { return Err($crate::error!($($message)*).into()) };
}

impl Error {
    pub(crate) fn stopped(stop: Stop) -> Self {
        let mut error = error!("{stop}");
        error.0.stop = Some(stop);
        error
    }

    /// The message.
    pub fn pieces(&self) -> &[Piece] {
        &self.0.pieces
    }

    /// Adds a line of explanation or advice.
    pub fn note(mut self, note: Error) -> Self {
        self.0.notes.push(note);
        self
    }

    /// The lines added by [`Error::note`].
    pub fn notes(&self) -> &[Error] {
        &self.0.notes
    }

    /// Blames these bytes of the source, unless the error has a place already.
    pub fn at(mut self, span: Range<usize>) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    /// The bytes given to [`Error::at`].
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }

    /// Why work was stopped from outside, if it was. Backtracking must not swallow such an error.
    pub fn stop(&self) -> Option<Stop> {
        self.0.stop
    }

    /// Turns a failure into `None`, and lets an interruption through.
    pub fn attempt<T>(result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.stop().is_some() => Err(error),
            other => Ok(other.ok()),
        }
    }
}

impl FromIterator<Piece> for Error {
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        let pieces = pieces.into_iter().collect();
        Self(Box::new(Details { pieces, notes: Vec::new(), span: None, stop: None }))
    }
}

/// Shows terms in the kernel's raw form. The language's printer shows them as users write them.
impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for piece in self.pieces() {
            match piece {
                Piece::Text(text) => out.write_str(text)?,
                Piece::Term(term) => write!(out, "`{term:?}`")?,
                Piece::Source(term) => write!(out, "{term:?}")?,
                Piece::Type(ty) => write!(out, "`{ty:?}`")?,
            }
        }
        self.notes().iter().try_for_each(|note| write!(out, "\n{note}"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}

impl From<kernel::Error> for Error {
    #[cold]
    fn from(refusal: kernel::Error) -> Self {
        use kernel::Error::*;
        match refusal {
            WrongArity { operator, given } => {
                error!(
                    "`{}` takes {} type arguments, not {given}",
                    operator.name(),
                    operator.arity()
                )
            }
            BadApplication { function: f, argument: x } => {
                error!("{} of type {} cannot be applied to {} of type {}", f, f.ty(), x, x.ty())
            }
            WrongType { term, expected } => {
                error!("{} has type {}, where {} is needed", term, term.ty(), expected)
            }
            NotAnInstance { constant, ty } => {
                error!("`{}` of type {} cannot have type {}", constant.name(), constant.ty(), ty)
            }
            NotAVariable(term) => error!("{} is not a variable", term),
            NotATypeVariable(ty) => error!("{} is not a type variable", ty),
            LooseVariable(term) => error!("{} has a bound variable without its binder", term),
            TooDeep => error!("a term is nested more than {} deep", kernel::MAX_DEPTH),
            NotAnEquation(term) => error!("{} is not an equation", term),
            NotARedex(term) => error!("{} is not a `fun` applied to an argument", term),
            MiddleTermsDiffer { left, right } => {
                error!("one equation ends with {}, but the next starts with {}", left, right)
            }
            PremiseDiffers { expected, found } => {
                error!("a proof of {} is needed, but this proves {}", expected, found)
            }
            FreeInHypothesis { variable, hypothesis } => {
                error!("{} cannot be generalised: the hypothesis {} holds it", variable, hypothesis)
            }
            FreeInDefinition(variable) => {
                error!("the definition has a free variable, {}", variable)
            }
            HiddenTypeVariable(ty) => {
                error!("the definition depends on {}, which its own type does not show", ty)
            }
            BadTypeParameter(ty) => {
                error!("the type parameter {} is listed twice, or the predicate lacks it", ty)
            }
            WitnessHasHypothesis(term) => error!("the type's witness assumes {}", term),
            NotAWitness(term) => error!("{} is not a predicate applied to a term", term),
        }
    }
}

/// The workings of [`error!`](crate::error!).
#[doc(hidden)]
pub mod message {
    use std::cell::RefCell;

    use super::{Error, Piece, Term, Type, fmt};

    /// Stands around the number of a piece in the formatted text.
    const MARK: char = '\u{fffc}';

    #[derive(Default)]
    pub struct Parts(RefCell<Vec<Piece>>);

    impl Parts {
        fn hold(&self, piece: Piece) -> String {
            self.0.borrow_mut().push(piece);
            format!("{MARK}{}{MARK}", self.0.borrow().len() - 1)
        }

        pub fn into_error(self, text: &str) -> Error {
            let held = self.0.into_inner();
            let piece = |(place, part): (usize, &str)| {
                let number = part.parse::<usize>().ok().filter(|_| place % 2 == 1);
                number
                    .and_then(|n| held.get(n).cloned())
                    .unwrap_or_else(|| Piece::Text(part.into()))
            };
            text.split(MARK).enumerate().map(piece).collect()
        }
    }

    pub trait Logical {
        fn show_in(&self, parts: &Parts) -> String;
    }

    impl Logical for Term {
        fn show_in(&self, parts: &Parts) -> String {
            parts.hold(Piece::Term(self.clone()))
        }
    }

    impl Logical for Type {
        fn show_in(&self, parts: &Parts) -> String {
            parts.hold(Piece::Type(self.clone()))
        }
    }

    pub trait Plain: fmt::Display {
        fn show_in(&self, _: &Parts) -> String {
            self.to_string()
        }
    }

    impl<T: fmt::Display + ?Sized> Plain for T {}
}
