//! The structural tactics of holm. They need nothing but the rules of logic.
//!
//! Each is also a function on goals, for other tactics to build on.

mod apply;
mod connectives;
mod context;
pub mod edit;
mod equality;
pub mod instance;
mod patterns;
pub mod unify;

use holm_goal::{Argument, Call, Pattern, Tactic};
use holm_logic::prelude::*;

pub use apply::{apply, assumption, with_side_goals};
pub use connectives::{by_cases, contradiction, first_condition, intros, split, witness};
pub use context::revert;
pub use equality::{decide_atom, ext, reflexive, substitute_all};
pub use patterns::{
    abbreviate, assume, can_introduce, destruct, introduce, name_all, solved_form, substitute,
    take_apart,
};

/// The structural tactics.
pub fn tactics() -> Vec<Tactic> {
    [connectives::TACTICS, apply::TACTICS, equality::TACTICS, context::TACTICS].concat()
}

/// The one argument of `call`. `what` describes it for the error.
pub fn argument<'c>(call: &'c Call, what: &str) -> Result<&'c Argument> {
    match &call.arguments[..] {
        [only] => Ok(only),
        [] => fail!("this tactic needs {what}"),
        [_, extra, ..] => Err(error!("this tactic takes just {what}").at(extra.span())),
    }
}

/// The arguments of `call`, whether spaces or commas part them.
fn words(call: &Call) -> Vec<Argument> {
    call.arguments.iter().flat_map(|argument| argument.words()).collect()
}

fn word_patterns(call: &Call) -> Result<Vec<Pattern>> {
    words(call).iter().map(|word| word.pattern()).collect()
}
