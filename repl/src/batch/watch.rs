//! Holds a worker to its limits, from another thread.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use holm_logic::interrupt::{self, Stop};

use super::memory::Gauge;
use super::{Limits, Outcome, Status};

/// How often a supervisor should call [`Watch::inspect`].
pub const INTERVAL: Duration = Duration::from_millis(10);

/// How long a worker has to notice that it was told to stop.
const GRACE: Duration = Duration::from_secs(2);

/// A worker, as its supervisor sees it. A `G` says which goal it is on.
pub struct Watch<G> {
    gauge: &'static Gauge,
    stop: interrupt::Handle,
    megabytes: u32,
    state: Mutex<State<G>>,
}

struct State<G> {
    /// The goal, when it started, and how long it may take.
    running: Option<(G, Instant, Duration)>,
    /// When the worker was told to stop, and why.
    stopped: Option<(Instant, String)>,
    abandoned: bool,
}

/// Runs `work`, and turns a panic into a message.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|panic: Box<dyn Any + Send>| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
        format!("internal error, which is a bug in holm: {}", text.unwrap_or("a panic"))
    })
}

impl<G> Watch<G> {
    /// Gives the calling thread the library, and watches it.
    pub fn new(limits: &Limits) -> Self {
        if let Err(error) = holm_stdlib::load() {
            eprintln!("error: {error}");
            std::process::exit(super::BAD_INPUT.into());
        }
        let state = Mutex::new(State { running: None, stopped: None, abandoned: false });
        Watch { gauge: Gauge::attach(), stop: interrupt::handle(), megabytes: limits.memory, state }
    }

    fn state(&self) -> MutexGuard<'_, State<G>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets the worker, which must be the caller, go on. Returns why it was stopped, if it was.
    pub fn resume(&self) -> Option<String> {
        if self.state().stopped.is_some() {
            holm_logic::kernel::collect_garbage();
        }
        let mut state = self.state();
        self.stop.clear();
        state.stopped.take().map(|(_, reason)| reason)
    }

    /// Works on a goal. `None` means that the supervisor has given up on this worker, and has
    /// answered for it.
    pub fn guard(
        &self,
        goal: G,
        timeout: Duration,
        work: impl FnOnce() -> Outcome,
    ) -> Option<Outcome> {
        let started = Instant::now();
        self.resume();
        self.state().running = Some((goal, started, timeout));
        let mut outcome = contain(work).unwrap_or_else(Outcome::unknown);
        self.state().running.take()?;
        outcome.seconds = started.elapsed().as_secs_f64();
        let stop = self.stop.stopped().map(|stop| stop.to_string());
        if let (Some(reason), Status::Unknown) = (self.resume(), outcome.status) {
            let more =
                outcome.message.filter(|message| stop.is_none_or(|stop| !message.ends_with(&stop)));
            outcome.message = Some(more.map_or(reason.clone(), |more| format!("{reason}; {more}")));
        }
        Some(outcome)
    }

    pub fn is_abandoned(&self) -> bool {
        self.state().abandoned
    }

    /// Tells the worker to stop if it is over a limit. If it will not, abandons it, and returns
    /// the verdict on its goal.
    pub fn inspect(&self) -> Option<(G, Outcome)> {
        let mut state = self.state();
        if let Some((told, reason)) = &state.stopped {
            let outcome = (told.elapsed() > GRACE).then(|| Outcome::unknown(reason))?;
            let (goal, started, _) = state.running.take()?;
            state.abandoned = true;
            return Some((goal, Outcome { seconds: started.elapsed().as_secs_f64(), ..outcome }));
        }
        let (stop, reason) = match state.running {
            _ if self.megabytes > 0 && self.gauge.bytes() >> 20 >= self.megabytes as isize => {
                (Stop::Memory, format!("out of memory: over {} MB (see --memory)", self.megabytes))
            }
            Some((_, started, timeout)) if started.elapsed() >= timeout => (
                Stop::Timeout,
                format!("{TIMED_OUT} after {} s (see --timeout)", timeout.as_secs_f64()),
            ),
            _ => return None,
        };
        state.stopped = Some((Instant::now(), reason));
        self.stop.stop(stop);
        None
    }
}

/// How the message on a goal that ran out of time starts.
pub const TIMED_OUT: &str = "timed out";

/// The stack of a thread that handles terms, which may be very deep. Only what is used is touched.
pub const STACK_SIZE: usize = 384 << 20;
