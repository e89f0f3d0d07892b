//! The allocator, which counts the bytes that each worker holds.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};
use std::time::Duration;

use mimalloc::MiMalloc;

/// The bytes that one thread has allocated and not freed. Any thread may read it.
#[derive(Default)]
// A cache line of its own, so that workers do not slow each other down.
#[repr(align(128))]
pub struct Gauge {
    bytes: AtomicIsize,
    is_frozen: AtomicBool,
}

/// What grows without end soon asks for this much at once, and what holds a lock hardly ever does.
const LARGE_REQUEST: isize = 1 << 20;

impl Gauge {
    pub fn bytes(&self) -> isize {
        self.bytes.load(Relaxed)
    }

    /// Stops the thread for good at its next large request. A thread cannot be killed.
    pub fn freeze(&self) {
        self.is_frozen.store(true, Relaxed);
    }

    /// A gauge that measures the calling thread from now on.
    pub fn attach() -> &'static Gauge {
        let gauge: &'static Gauge = Box::leak(Box::default());
        GAUGE.set(Some(gauge));
        gauge
    }
}

thread_local! {
    static GAUGE: Cell<Option<&'static Gauge>> = const { Cell::new(None) };
}

/// Runs `work`, whose memory another thread will free, without counting it.
pub fn uncounted<T>(work: impl FnOnce() -> T) -> T {
    let gauge = GAUGE.take();
    let result = work();
    GAUGE.set(gauge);
    result
}

#[inline]
fn record(change: isize) {
    if let Some(gauge) = GAUGE.get() {
        // Only this thread writes, so the update need not be one atomic step.
        gauge.bytes.store(gauge.bytes().wrapping_add(change), Relaxed);
        while change >= LARGE_REQUEST && gauge.is_frozen.load(Relaxed) {
            std::thread::sleep(Duration::from_secs(3600));
        }
    }
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes unchanged to mimalloc, and `record` neither allocates nor panics.
unsafe impl GlobalAlloc for Counting {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(layout.size() as isize);
        unsafe { MiMalloc.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record(layout.size() as isize);
        unsafe { MiMalloc.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        record(-(layout.size() as isize));
        unsafe { MiMalloc.dealloc(pointer, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(size as isize - layout.size() as isize);
        unsafe { MiMalloc.realloc(pointer, layout, size) }
    }
}
