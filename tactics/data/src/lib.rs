//! What tactics know about datatypes.
//!
//! A type `T` is a datatype if it has the tag `constructors`, the fact `T.cases`, and a fact
//! `T.case_C` for each constructor `C`. All else is derived from those when it is needed, so what
//! is stored has no fact for each pair of constructors.

mod alternatives;
mod datatype;
mod first_order;
mod split;

pub use alternatives::{Alternatives, Branch};
pub use datatype::{Datatype, arbitrary, distinguish, fresh_variables};
pub use first_order::facts;
pub use split::{Split, SplitKind, replace_subject};
