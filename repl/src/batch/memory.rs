//! The allocator, which counts the bytes that each worker holds, and stops one that has too many.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::{Cell, OnceCell};
use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use holm_logic::interrupt::{self, Stop};
use mimalloc::MiMalloc;
use rustix::io::Errno;

use super::address_space;

/// How the message on a goal that ran out of memory starts.
pub const OUT_OF_MEMORY: &str = "out of memory";

/// What grows without end soon asks for this much at once, and what holds a lock hardly ever does.
const LARGE_REQUEST: isize = 1 << 20;

/// How far past its limit a worker may go before it is given up. A table doubles at one stroke.
const GRACE: f64 = 2.5;

/// How long a worker that the system refuses memory waits to be given up.
const PATIENCE: Duration = Duration::from_secs(1);

/// The bytes that each worker may hold.
static ALLOWED: AtomicIsize = AtomicIsize::new(isize::MAX);

/// The bytes that one thread has allocated and not freed. Any thread may read it.
#[derive(Default)]
// A cache line of its own, so that workers do not slow each other down.
#[repr(align(128))]
pub struct Gauge {
    bytes: AtomicIsize,
    stop: interrupt::Handle,
    /// `--memory`, in bytes.
    asked: isize,
    /// Whether the thread has been told to stop. It is told once, so that it can save its work.
    is_over: AtomicBool,
    is_refused: AtomicBool,
    is_frozen: AtomicBool,
}

thread_local! {
    static GAUGE: Cell<Option<&'static Gauge>> = const { Cell::new(None) };
    static SEAT: OnceCell<Seat> = const { OnceCell::new() };
}

/// A worker's claim to a share of the address space, which lasts as long as its thread.
struct Seat(&'static Gauge);

impl Seat {
    fn count(&self, change: isize) {
        static WORKERS: Mutex<usize> = Mutex::new(0);
        let mut workers = WORKERS.lock().unwrap_or_else(PoisonError::into_inner);
        *workers = workers.saturating_add_signed(change);
        let share = address_space::share(*workers).and_then(|bytes| bytes.try_into().ok());
        ALLOWED.store(self.0.asked.min(share.unwrap_or(isize::MAX)), Relaxed);
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.count(-1);
    }
}

impl Gauge {
    /// Holds the calling thread to `megabytes` from now on. 0 means no limit but the system's.
    pub fn attach(megabytes: u32) -> &'static Gauge {
        let asked = if megabytes == 0 { isize::MAX } else { (megabytes as isize) << 20 };
        let gauge =
            Box::leak(Box::new(Gauge { stop: interrupt::handle(), asked, ..Gauge::default() }));
        SEAT.with(|seat| seat.get_or_init(|| Seat(gauge)).count(1));
        GAUGE.set(Some(gauge));
        // SAFETY: the handler lives for ever, and ignores its second argument.
        unsafe { mimalloc::sys::mi_register_error(Some(on_error), std::ptr::null_mut()) };
        gauge
    }

    /// Why the thread has to stop, if it has.
    pub fn excess(&self) -> Option<String> {
        if self.is_refused.load(Relaxed) {
            return Some(format!("{OUT_OF_MEMORY}: the system gave no more"));
        }
        self.is_over.load(Relaxed).then(|| self.over())
    }

    fn over(&self) -> String {
        let allowed = ALLOWED.load(Relaxed);
        let source = match allowed == self.asked {
            true => "see --memory",
            false => "the limit on address space leaves no more",
        };
        format!("{OUT_OF_MEMORY}: over {} MB ({source})", allowed >> 20)
    }

    /// Whether there is no time to wait for the thread to stop.
    pub fn is_hopeless(&self) -> bool {
        self.is_refused.load(Relaxed)
            || self.bytes.load(Relaxed) as f64 > GRACE * ALLOWED.load(Relaxed) as f64
    }

    /// Frees the terms of work that went over the limit, and lets the thread, which must be the
    /// caller, go on.
    pub fn recover(&self) {
        if self.is_over.load(Relaxed) {
            holm_logic::kernel::collect_garbage();
            if self.stop.stopped() == Some(Stop::Memory) {
                self.stop.clear();
            }
            self.is_over.store(false, Relaxed);
        }
    }

    /// Stops the thread for good at its next large request. A thread cannot be killed.
    pub fn freeze(&self) {
        self.is_frozen.store(true, Relaxed);
    }

    #[cold]
    fn pass_limit(&self) {
        if !self.is_over.swap(true, Relaxed) && self.stop.stopped().is_none() {
            self.stop.stop(Stop::Memory);
        }
    }

    fn heed_freeze(&self) {
        while self.is_frozen.load(Relaxed) {
            std::thread::sleep(Duration::from_secs(3600));
        }
    }
}

/// Fails if the calling worker could never hold so many bytes.
pub fn admit(bytes: u64) -> Result<(), String> {
    let is_too_much = |_: &_| bytes > ALLOWED.load(Relaxed) as u64;
    GAUGE.get().filter(is_too_much).map_or(Ok(()), |gauge| Err(gauge.over()))
}

/// Runs one input of an interactive session, with the whole limit to itself.
pub fn afresh<T>(work: impl FnOnce() -> T) -> T {
    let start_over = || {
        if let Some(gauge) = GAUGE.get() {
            gauge.recover();
            gauge.bytes.store(0, Relaxed);
        }
    };
    start_over();
    let result = work();
    start_over();
    result
}

/// Runs `work`, whose memory another thread will free, without counting it.
pub fn uncounted<T>(work: impl FnOnce() -> T) -> T {
    let gauge = GAUGE.take();
    let result = work();
    GAUGE.set(gauge);
    result
}

/// Both Rust and CaDiCaL would abort at a refused request, so this does not return from one.
extern "C" fn on_error(code: c_int, _: *mut c_void) {
    if code != Errno::NOMEM.raw_os_error() {
        return;
    }
    if let Some(gauge) = GAUGE.get() {
        gauge.is_refused.store(true, Relaxed);
        std::thread::sleep(PATIENCE);
        gauge.heed_freeze();
    }
    super::tell(format_args!("error: {OUT_OF_MEMORY}: the system gave no more"));
    std::process::exit(super::BAD_INPUT.into());
}

#[inline]
fn record(change: isize) {
    if let Some(gauge) = GAUGE.get() {
        // Only this thread writes, so the update need not be one atomic step.
        let bytes = gauge.bytes.load(Relaxed).wrapping_add(change);
        gauge.bytes.store(bytes, Relaxed);
        if change > 0 && bytes > ALLOWED.load(Relaxed) {
            gauge.pass_limit();
        }
        if change >= LARGE_REQUEST {
            gauge.heed_freeze();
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
