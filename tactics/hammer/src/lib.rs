//! `hammer`, `fol`, and the portfolio of provers behind them.
//!
//! No external prover is believed: its answer is a hint, from which the built-in ones make the theorem.

mod citations;
mod eprover;
mod first_order;
pub mod portfolio;
mod rank;
mod search;
mod suggestion;
mod trial;

use holm_goal::Tactic;

pub use suggestion::{apply_suggestions, hammer_or_sorry};

/// The tactics of this crate.
pub const TACTICS: &[Tactic] = &[
    Tactic {
        name: "fol",
        syntax: "fol (steps := number) [fact, fact]",
        help: "Proves the goal from its hypotheses and the given facts by first-order logic with equality. \
               It finds instances by unification, so it needs no triggers and proves goals that `smt` misses. \
               It knows no arithmetic.",
        example: "theorem drinker (drinks : 'a -> bool) : exists x, drinks x -> (forall y, drinks y)\nby fol",
        run: first_order::run,
    },
    Tactic {
        name: "hammer",
        syntax: "hammer",
        help: "Picks facts from the library and from your files, tries the provers on them, and prints a \
               one-line proof that it has just run. The REPL and `holm check --fix` put that line in its place.",
        example: "theorem example (xs ys : list 'a) : perm xs ys -> length (reverse ys) = length xs\nby hammer",
        run: |context, goal, _| suggestion::hammer(context, goal),
    },
];
