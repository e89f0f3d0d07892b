//! The LCF kernel of holm: types, terms, theorems and the rules of higher-order logic.
//!
//! The logic and the rules are those of OpenTheory version 6. A [`Thm`] can be made only by the
//! functions in `rules.rs` and `definition.rs`, and knows the axioms that it rests on.
//!
//! Three invariants keep the kernel small and fast:
//!
//! - **Terms are hash-consed and locally nameless.** Alpha-equivalence is one comparison, and
//!   substitution cannot capture.
//! - **Definitions are stateless.** A constant is its name together with its body, and a type
//!   operator its name together with its predicate. There is no signature to get out of date.
//! - **Handles are counted references that stay on their thread.** None can dangle or meet another
//!   thread's table, and what nothing refers to is given back.
//!
//! # A theorem cannot be forged
//!
//! It has no constructor:
//!
//! ```compile_fail,E0423
//! fn forge() -> holm_kernel::Thm { holm_kernel::Thm(forge_inner()) }
//! fn forge_inner<T>() -> T { loop {} }
//! ```
//!
//! It has no default, and its parts are out of reach:
//!
//! ```compile_fail,E0277
//! let _: holm_kernel::Thm = Default::default();
//! ```
//!
//! ```compile_fail,E0616
//! fn tamper(theorem: holm_kernel::Thm) { let _ = theorem.0; }
//! ```
//!
//! It cannot be carried to another thread, whose terms have other identities:
//!
//! ```compile_fail,E0277
//! fn smuggle(theorem: holm_kernel::Thm) { std::thread::spawn(move || drop(theorem)); }
//! ```

#![forbid(unsafe_code)]

mod binders;
mod definition;
mod error;
mod rules;
mod substitution;
mod table;
mod term;
mod term_set;
mod theorem;
mod types;

pub use binders::Binders;
pub use definition::{Const, Origin, Subtype, TypeOp};
pub use error::{Error, Result};
pub use term::{Kind, MAX_DEPTH, Term, collect_garbage};
pub use theorem::{Step, Thm, inferences, record_proofs, record_until};
pub use types::{Type, TypeKind};

/// The name of a variable, a constant or a type.
pub type Name = std::rc::Rc<str>;
