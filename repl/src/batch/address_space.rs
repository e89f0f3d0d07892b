//! What fits under the system's limit on address space, which Why3 and `ulimit -v` set.

use rustix::process::{Resource, getrlimit};

/// A worker's stack. Only what it uses is touched, but all of it counts against the limit.
pub const STACK: usize = 384 << 20;

/// The program itself, and the small threads.
const FIXED: usize = 48 << 20;

/// How much of the heap workers may count on, in percent. The rest is for the allocator's gaps, for
/// tables that double at one stroke, and for the time that a worker takes to stop.
const USABLE: usize = 60;

fn limit() -> Option<usize> {
    getrlimit(Resource::As).current?.try_into().ok()
}

/// How many workers fit, if each is to have as much heap as stack.
pub fn most_workers() -> usize {
    limit().map_or(usize::MAX, |limit| (limit / (2 * STACK)).max(1))
}

/// The bytes that each of so many workers may hold.
pub fn share(workers: usize) -> Option<usize> {
    Some((limit()? / workers.max(1)).saturating_sub(STACK + FIXED) / 100 * USABLE)
}

/// Why a worker did not start.
pub fn no_worker(cause: std::io::Error) -> String {
    match limit() {
        Some(limit) => {
            let (stack, limit) = (STACK >> 20, limit >> 20);
            format!(
                "out of memory: no room for a stack of {stack} MB in {limit} MB of address space"
            )
        }
        None => format!("cannot start a thread: {cause}"),
    }
}
