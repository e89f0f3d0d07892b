//! Arithmetic for holm, over `nat`, `int` and `real`.
//!
//! - [`evaluate`] computes with numerals, and [`ring_equal`] with polynomials.
//! - [`Solver`] is the arithmetic theory of the `smt` and `arith` tactics. It searches on its own
//!   data and leaves [`Certificate`]s, of which [`Replay`] turns those that are needed into theorems.
//!
//! Both sides read terms through one module, `shape`, so they agree on what polynomial a term is.

mod certificate;
mod expand;
mod ground;
mod integer;
mod lemmas;
mod operator;
mod polynomial;
mod rational;
mod remainders;
mod replay;
mod ring;
mod search;
mod shape;

pub use certificate::{Certificate, Conflict, Lemma, Lit};
pub use remainders::remainders;
pub use replay::{Replay, evaluate};
pub use ring::{RING, ring_equal};
pub use search::{Final, Solver, TermId, Value, Waypoint};
pub use shape::{is_atom, is_interpreted, is_number_type};
