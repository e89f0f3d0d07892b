//! Goals, proof states and the interface of a holm tactic.
//!
//! A tactic takes a [`Goal`] and gives [`Progress`]: new goals, and a function that turns their
//! theorems into the goal's. Only the kernel can make those, so a faulty tactic fails and never lies.

mod call;
mod goal;
mod marks;
mod progress;
mod state;
mod tactic;

pub use call::{Argument, Call, Expr, Given, Location, Pattern};
pub use goal::{Case, FreshNames, Goal, Hypothesis};
pub use marks::{mark_law, mark_rule};
pub use progress::Progress;
pub use state::ProofState;
pub use tactic::{Context, Memory, Registry, Settings, Tactic};
