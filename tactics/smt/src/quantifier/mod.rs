//! Finding instances of quantified formulas.

mod agenda;
mod body;
mod index;
mod inference;
mod matcher;
mod matching;
mod pattern;
mod solving;

pub use agenda::COSTS;
pub use body::{Body, Forecast, Head, Operation};
pub use inference::{Choice, Reach, Survey};
pub use matcher::Matcher;
pub use matching::UNBOUND;
pub use pattern::{Part, Pattern, Trigger};
pub use solving::{inhabitant, solve};
