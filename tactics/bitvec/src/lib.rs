//! Reasoning about machine words for holm.
//!
//! - [`evaluate`] computes with word numerals, and [`ring_equal`] with polynomials of words.
//! - [`Solver`] decides formulas on words of fixed widths. It turns them into a circuit, by
//!   theorems, has CaDiCaL search that, and replays the part of its LRAT proof that is needed.
//! - [`Theory`] offers the same to the built-in prover, and relates words to numbers for it.

mod blast;
mod bridge;
mod circuit;
mod decide;
mod digits;
mod evaluate;
mod gates;
mod offsets;
mod resolution;
mod ring;
mod sat;
mod sum;
mod tactic;
mod tautology;
mod theory;
mod vocabulary;

pub use decide::{Outcome, Solver};
pub use evaluate::{evaluate, ring_equal};
pub use offsets::Offsets;
pub use tactic::{BV_DECIDE, RING};
pub use theory::{Branch, Theory, Verdict};
pub use vocabulary::{MAX_WIDTH, is_word, width};
