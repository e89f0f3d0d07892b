//! Holds a worker to its limits, from another thread.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use holm_logic::interrupt::{self, Stop};

use super::memory::Gauge;
use super::{Limits, Outcome, Status};

/// How often a supervisor should call [`Watch::inspect`].
pub const INTERVAL: Duration = Duration::from_millis(10);

/// How long a worker has to notice that it was told to stop, before it is given up.
const GRACE: Duration = Duration::from_secs(2);
/// The share of its time limit by which a verdict may be late, and the least that this can be.
const SLACK: f64 = 0.08;
const LEAST_SLACK: Duration = Duration::from_millis(50);

/// A goal's time limit.
#[derive(Clone, Copy)]
pub struct Limit {
    pub time: Duration,
    /// How much of it has gone into reading the goal.
    pub spent: Duration,
    /// Whether the work sets its own deadline, which [`interrupt::apart`] may put off. Otherwise
    /// the supervisor stops it.
    pub is_trusted: bool,
}

impl Limit {
    /// A limit that starts now, and that the supervisor enforces.
    pub fn of(time: Duration) -> Limit {
        Limit { time, spent: Duration::ZERO, is_trusted: false }
    }
}

/// What a late verdict says, besides why it was given.
type Word = Arc<Mutex<Outcome>>;

thread_local! {
    static WORD: Word = Word::default();
}

/// Leaves findings on this worker's goal with the supervisor, in case it gives the verdict.
pub fn leave_word(change: impl FnOnce(&mut Outcome)) {
    WORD.with(|word| change(&mut word.lock().unwrap_or_else(PoisonError::into_inner)));
}

/// A worker, as its supervisor sees it. A `G` says which goal it is on.
pub struct Watch<G> {
    gauge: &'static Gauge,
    stop: interrupt::Handle,
    word: Word,
    state: Mutex<State<G>>,
}

struct State<G> {
    running: Option<Running<G>>,
    /// When the worker was told to stop, and why.
    stopped: Option<(Instant, String)>,
    abandoned: bool,
}

struct Running<G> {
    /// Taken by whoever gives the verdict.
    goal: Option<G>,
    started: Instant,
    limit: Limit,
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
            super::refuse(error.to_string());
            std::process::exit(super::BAD_INPUT.into());
        }
        let state = Mutex::new(State { running: None, stopped: None, abandoned: false });
        Watch {
            gauge: Gauge::attach(limits.memory),
            stop: interrupt::handle(),
            word: WORD.with(Arc::clone),
            state,
        }
    }

    fn state(&self) -> MutexGuard<'_, State<G>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets the worker, which must be the caller, go on. Returns why it was stopped, if it was.
    pub fn resume(&self) -> Option<String> {
        let excess = self.gauge.excess();
        self.gauge.recover();
        let mut state = self.state();
        self.stop.clear();
        state.stopped.take().map(|(_, reason)| reason).or(excess)
    }

    /// Works on a goal. `None` means that the work was late, and the supervisor has answered.
    pub fn guard(&self, goal: G, limit: Limit, work: impl FnOnce() -> Outcome) -> Option<Outcome> {
        let started = Instant::now().checked_sub(limit.spent).unwrap_or_else(Instant::now);
        self.resume();
        leave_word(|late| *late = Outcome::default());
        self.state().running = Some(Running { goal: Some(goal), started, limit });
        let mut outcome = contain(work).unwrap_or_else(Outcome::unknown);
        let is_ours = self.state().running.take().is_some_and(|running| running.goal.is_some());
        outcome.seconds = started.elapsed().as_secs_f64();
        let stop = self.stop.stopped().map(|stop| stop.to_string()).unwrap_or_default();
        if let (Some(reason), Status::Unknown) = (self.resume(), outcome.status) {
            let said = outcome.message.unwrap_or_default();
            let more = said.lines().filter(|line| stop.is_empty() || !line.ends_with(&stop));
            outcome.message = Some(more.fold(reason, |all, line| format!("{all}; {line}")));
        }
        is_ours.then_some(outcome)
    }

    pub fn is_abandoned(&self) -> bool {
        self.state().abandoned
    }

    /// Tells the worker to stop if it is over a limit. If it is slow to, calls `answer` with the
    /// verdict on its goal. Returns true once, if it does not stop at all and is given up.
    pub fn inspect(&self, answer: impl FnOnce(G, Outcome)) -> bool {
        let state = &mut *self.state();
        let lateness = state.running.as_ref().and_then(|running| self.lateness(running));
        if state.stopped.is_none() {
            let (stop, reason) = match (self.gauge.excess(), lateness) {
                (Some(excess), _) => (Stop::Memory, excess),
                (None, Some((limit, _))) => {
                    let seconds = limit.as_secs_f64();
                    (Stop::Timeout, format!("{TIMED_OUT} after {seconds} s (see --timeout)"))
                }
                (None, None) => return false,
            };
            state.stopped = Some((Instant::now(), reason));
            self.stop.stop(stop);
        }
        let (Some(running), Some((told, reason))) = (&mut state.running, &state.stopped) else {
            return false;
        };
        let is_lost = told.elapsed() > GRACE || self.gauge.is_hopeless();
        if let Some(goal) = running.goal.take_if(|_| is_lost || matches!(lateness, Some((_, true))))
        {
            let seconds = running.started.elapsed().as_secs_f64();
            let Outcome { suggestions, szs, .. } =
                self.word.lock().unwrap_or_else(PoisonError::into_inner).clone();
            answer(goal, Outcome { seconds, suggestions, szs, ..Outcome::unknown(reason) });
        }
        if is_lost {
            self.gauge.freeze();
        }
        is_lost && !std::mem::replace(&mut state.abandoned, true)
    }

    /// The limit, if it is time to stop the work, and whether its verdict can wait no longer.
    fn lateness(&self, running: &Running<G>) -> Option<(Duration, bool)> {
        let Limit { time, is_trusted, .. } = running.limit;
        let slack = time.mul_f64(SLACK).saturating_sub(INTERVAL).max(LEAST_SLACK);
        let over = running.started.elapsed().checked_sub(time)?;
        match is_trusted {
            false => Some((time, over > slack)),
            true => (over.saturating_sub(self.stop.extra_time()) > slack).then_some((time, true)),
        }
    }
}

/// How the message on a goal that ran out of time starts.
pub const TIMED_OUT: &str = "timed out";
