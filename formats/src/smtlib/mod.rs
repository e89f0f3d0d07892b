//! SMT-LIB 2.6, with the extensions of z3, Why3 and TIP, read as HOL.
//!
//! Each `check-sat` becomes a list of hypotheses to refute. A ground instance of a sort is a type
//! variable, and a declared symbol is a free variable. The invariant: **a model of the assertions
//! gives a model of the hypotheses**. Hypotheses may be weaker than the assertions, never stronger.
//!
//! Symbols that the reader invents have a `|` in their name, which no SMT-LIB symbol can have.
//!
//! ```
//! use holm_formats::sexp::Reader;
//! use holm_formats::smtlib::{Request, Script};
//!
//! let mut reader = Reader::new(&b"(declare-const p Bool) (assert p) (check-sat)"[..]);
//! let mut script = Script::default();
//! while let Some(command) = reader.read()? {
//!     if let Request::Check(query) = script.run(&command)? {
//!         assert_eq!(script.problem(&query)?.hypotheses.len(), 1);
//!     }
//! }
//! # Ok::<(), holm_formats::Error>(())
//! ```

mod binders;
mod bitvectors;
mod datatypes;
mod declarations;
mod distinct;
mod foreign;
mod induction;
mod instances;
mod numbers;
mod problem;
mod script;
mod semantics;
mod signature;
mod sorts;
mod strings;
mod termination;
mod terms;
mod theories;
pub mod vocabulary;

pub use datatypes::{Constructor, Datatype};
pub use induction::Principle;
pub(crate) use numbers::has_real_numerals;
pub use problem::{Assumption, Problem, Query};
pub use script::{Request, Script};
pub use semantics::Semantics;

use crate::error::At;
