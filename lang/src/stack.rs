//! Refuses input that nests deeper than a worker's stack can hold.

use std::cell::Cell;

use holm_logic::{Result, fail};

/// Workers have 384 MB. The rest is for the kernel, and for dropping what was built.
const BUDGET: usize = 280 << 20;

thread_local! {
    /// The shallowest place at which this thread has called [`check`].
    static BASE: Cell<usize> = const { Cell::new(0) };
}

/// Fails if the recursion so far has used up the budget, or the work has been interrupted.
pub(crate) fn check() -> Result<()> {
    let marker = 0_u8;
    let here = std::ptr::from_ref(&marker).addr();
    BASE.set(BASE.get().max(here));
    if BASE.get() - here > BUDGET {
        fail!("this is nested too deeply: give some of its parts names of their own");
    }
    holm_logic::interrupt::check()
}
