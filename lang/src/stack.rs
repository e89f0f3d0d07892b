//! Lets a recursion go as deep as its input does, however large its frames are in this build.

/// What the kernel's own recursions, and dropping a deep tree, may need below the caller.
const RESERVE: usize = 128 << 20;

/// Runs `work`, on a new stack if little of this one is left. Only what is used is touched.
pub(crate) fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(RESERVE, 3 * RESERVE, work)
}
