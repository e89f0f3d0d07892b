//! The registry of every holm tactic.

mod reference;

use holm_goal::Registry;

pub use reference::reference;

/// Every tactic that comes with holm.
pub fn registry() -> Registry {
    Registry::default()
        .with(&holm_basic::tactics())
        .with(holm_define::TACTICS)
        .with(&[holm_solvers::REFUTE, holm_refute::ABDUCE])
        .with(&holm_rewrite::tactics())
        .with(&[holm_bitvec::RING, holm_bitvec::BV_DECIDE])
        .with(&[holm_smt::ARITH, holm_solvers::SMT])
        .with(holm_auto::TACTICS)
        .with(holm_hammer::TACTICS)
}
