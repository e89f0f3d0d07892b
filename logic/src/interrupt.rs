//! Stopping a thread's work from outside: a time limit, Ctrl-C, or a memory budget.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// Why work was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The time limit passed.
    Timeout = 1,
    /// The user asked for it.
    Cancelled,
    /// The memory budget is spent.
    Memory,
}

/// Lets any thread stop the one that called [`handle`].
#[derive(Clone, Default)]
pub struct Handle(Arc<Shared>);

#[derive(Default)]
struct Shared {
    stop: AtomicU8,
    /// See [`Handle::extra_time`]. In microseconds.
    extra_time: AtomicU64,
}

thread_local! {
    static HANDLE: Handle = Handle::default();
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
    static CALLS_TO_SKIP: Cell<u8> = const { Cell::new(0) };
}

impl Handle {
    /// Makes the thread's calls of [`check`] fail until [`Handle::clear`].
    pub fn stop(&self, stop: Stop) {
        self.0.stop.store(stop as u8, Ordering::Relaxed);
    }

    /// Lets the thread work again.
    pub fn clear(&self) {
        self.0.stop.store(0, Ordering::Relaxed);
        self.set_extra_time(Duration::ZERO);
    }

    /// What [`Handle::stop`] was last given.
    pub fn stopped(&self) -> Option<Stop> {
        let code = self.0.stop.load(Ordering::Relaxed);
        [Stop::Timeout, Stop::Cancelled, Stop::Memory].into_iter().find(|&stop| stop as u8 == code)
    }

    /// The time that [`apart`] has taken since [`Handle::clear`], and may still take.
    pub fn extra_time(&self) -> Duration {
        Duration::from_micros(self.0.extra_time.load(Ordering::Relaxed))
    }

    fn set_extra_time(&self, time: Duration) {
        self.0.extra_time.store(time.as_micros().try_into().unwrap_or(u64::MAX), Ordering::Relaxed);
    }
}

/// The handle that stops this thread.
pub fn handle() -> Handle {
    HANDLE.with(Handle::clone)
}

/// When this thread's time is up.
pub fn deadline() -> Option<Instant> {
    DEADLINE.get()
}

/// Runs `work` under a time limit, besides any that holds already.
pub fn with_timeout<T>(limit: Option<Duration>, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Instant>);
    impl Drop for Restore {
        fn drop(&mut self) {
            DEADLINE.set(self.0);
        }
    }
    let outer = Restore(DEADLINE.get());
    let inner = limit.and_then(|limit| Instant::now().checked_add(limit));
    DEADLINE.set(inner.into_iter().chain(outer.0).min());
    work()
}

/// Runs `work` under a time limit of its own, with the clock of any outer limit stopped.
pub fn apart<T>(limit: Option<Duration>, work: impl FnOnce() -> T) -> T {
    let (outer, started) = (DEADLINE.take(), Instant::now());
    // Work that starts after the outer limit has passed earns no time.
    let handle = outer.is_some_and(|deadline| started < deadline).then(handle);
    let before = handle.as_ref().map(Handle::extra_time).unwrap_or_default();
    let grant =
        |time| handle.iter().for_each(|own| own.set_extra_time(before.saturating_add(time)));
    grant(limit.unwrap_or_default());
    let result = with_timeout(limit, work);
    grant(started.elapsed());
    DEADLINE.set(outer.map(|deadline| deadline + started.elapsed()));
    result
}

/// Fails if this thread should stop. Cheap enough for inner loops: it looks every 16th time.
#[inline]
pub fn check() -> Result<()> {
    match CALLS_TO_SKIP.get().checked_sub(1) {
        Some(left) => {
            CALLS_TO_SKIP.set(left);
            Ok(())
        }
        None => check_now(),
    }
}

/// Fails if this thread should stop. For loops that wait, or whose rounds are long.
pub fn check_now() -> Result<()> {
    let is_late = || DEADLINE.get().is_some_and(|deadline| Instant::now() >= deadline);
    let stop = HANDLE.with(Handle::stopped).or_else(|| is_late().then_some(Stop::Timeout));
    CALLS_TO_SKIP.set(if stop.is_some() { 0 } else { 15 });
    stop.map_or(Ok(()), |stop| Err(Error::stopped(stop)))
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Timeout => "the time limit passed",
            Self::Cancelled => "interrupted",
            Self::Memory => "the memory limit was reached",
        })
    }
}
