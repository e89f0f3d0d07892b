//! Other tools' problem formats, to and from higher-order logic.
//!
//! The readers are trusted: they decide what statement a proof is about.

mod error;
pub mod opentheory;
mod scoped;
pub mod sexp;
pub mod smtlib;
pub mod tip;
pub mod why3;

pub use error::{Error, Place, Result, one_line};
