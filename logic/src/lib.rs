//! Derived rules, named facts and certificates for holm.
//!
//! Nothing here is trusted to prove: every theorem comes from the kernel, which this crate
//! re-exports. `use holm_logic::prelude::*` brings in what proof-producing code needs.
//!
//! ```
//! use holm_logic::prelude::*;
//!
//! let (p, q) = (Term::var("p", &Type::bool()), Term::var("q", &Type::bool()));
//! let both = Thm::assume(&p.and(&q)?)?;
//! let swapped = both.right()?.and(&both.left()?)?.discharge(both.concl())?;
//! assert!(matches!(swapped.concl().formula(), Formula::Imp(..)));
//! assert!(swapped.hyps().is_empty());
//! # Ok::<(), Error>(())
//! ```

pub mod archive;
pub mod axioms;
mod bootstrap;
pub mod certificate;
pub mod connective;
pub mod conv;
pub mod env;
mod error;
mod fact;
pub mod interrupt;
pub mod library;
pub mod matching;
pub mod number;
pub mod relevance;
mod rule;
mod terms;

pub use connective::{Formula, Propositional};
pub use env::{Entry, Env, Item, Space};
pub use error::{Error, Piece, Result, message};
pub use fact::Fact;
pub use holm_kernel as kernel;
pub use holm_kernel::{Const, Kind, Name, Origin, Subtype, Term, Thm, Type, TypeKind, TypeOp};
pub use rule::Derived;
pub use terms::{ConstExt, TermExt, TypeExt, fresh_var};

/// A hash map that is quick, and iterates in the same order on every run when keyed by terms.
pub type Map<K, V> = rustc_hash::FxHashMap<K, V>;
/// The set that goes with [`Map`].
pub type Set<T> = rustc_hash::FxHashSet<T>;

/// What nearly every user of this crate needs.
pub mod prelude {
    pub use crate::{
        Const, ConstExt, Derived, Env, Error, Fact, Formula, Kind, Map, Name, Propositional,
        Result, Set, Term, TermExt, Thm, Type, TypeExt, TypeKind, TypeOp, connective, constants,
        conv, error, fail, fresh_var, interrupt, lemmas, library, number,
    };
}
