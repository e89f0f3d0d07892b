//! The worker threads, and the supervisor that puts their verdicts in order.
//!
//! Terms cannot cross threads. So workers that share a file each read all of it, and whoever comes
//! to a goal first takes it. The same lets a new worker finish the file of one that hangs.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::report::Report;
use super::watch::{self, Limit, Watch};
use super::{Limits, Options, Outcome, memory};

/// After so many verdicts, the supervisor takes them in lots, with a nap between.
const FEW_GOALS: usize = 100;
const NAP: Duration = Duration::from_millis(2);

/// The index of a file in the batch, and of a goal in that file.
type Position = (usize, usize);

/// A goal's position, name and line.
type Goal = (Position, String, Option<u32>);

struct Input {
    path: PathBuf,
    /// How many of its goals have been taken.
    taken: AtomicUsize,
    shared: AtomicBool,
    /// Whether a worker has come to its end.
    exhausted: AtomicBool,
}

struct Pool {
    inputs: Vec<Input>,
    /// The files that want a worker.
    queue: Mutex<VecDeque<usize>>,
    jobs: usize,
    limits: Limits,
    job: Box<dyn Fn(&mut File) + Send + Sync>,
    events: Sender<Event>,
}

struct Worker {
    watch: Watch<Goal>,
    /// The index of the file that it is on.
    file: AtomicUsize,
}

enum Event {
    Started(Arc<Worker>),
    /// The verdict on the goal at a position, or `None` for the end of the file.
    Reached(Position, Option<Box<Outcome>>),
    Queued,
    Left,
}

/// A job's view of its file.
pub struct File<'a> {
    pool: &'a Pool,
    watch: &'a Watch<Goal>,
    /// The position of the next goal.
    next: Position,
    is_last: bool,
}

impl<'a> File<'a> {
    pub fn path(&self) -> &'a Path {
        &self.pool.inputs[self.next.0].path
    }

    /// The time that a goal may take.
    pub fn timeout(&self) -> Duration {
        self.pool.limits.timeout
    }

    /// Invites idle workers to this file, whose goals must not depend on each other.
    pub fn share(&self) {
        if self.path().is_file() && !self.pool.inputs[self.next.0].shared.swap(true, SeqCst) {
            self.pool.queue().extend(std::iter::repeat_n(self.next.0, self.pool.jobs - 1));
            self.pool.send(Event::Queued);
        }
    }

    /// Moves past a goal. Returns its position if no other worker has taken it.
    fn take(&mut self) -> Option<Position> {
        let (file, goal) = self.next;
        self.next.1 += 1;
        let taken = &self.pool.inputs[file].taken;
        let ours = !self.watch.is_abandoned()
            && taken.compare_exchange(goal, goal + 1, SeqCst, SeqCst).is_ok();
        ours.then_some((file, goal))
    }

    /// Gives the verdict on the next goal.
    pub fn report(&mut self, mut outcome: Outcome) {
        if let (Some(reason), Some(message)) = (self.watch.resume(), &mut outcome.message) {
            *message += &format!(": {reason}");
        }
        if let Some(position) = self.take() {
            self.pool.reach(position, Some(&outcome));
        }
    }

    /// Says that the file has no more goals. The batch may then end before the job has freed its terms.
    pub fn finish(&mut self) {
        let input = &self.pool.inputs[self.next.0];
        if self.watch.is_abandoned() {
            return;
        }
        input.exhausted.store(true, SeqCst);
        // Taking the end keeps a worker that is still reading from going past it.
        let (file, mut end) = (self.next.0, input.taken.swap(usize::MAX, SeqCst));
        if end == usize::MAX {
            return;
        } else if end != self.next.1 {
            let fault = Outcome::error("it changed while it was read");
            self.pool.reach((file, end), Some(&Outcome { goal: "input".into(), ..fault }));
            end += 1;
        }
        self.pool.reach((file, end), None);
    }

    /// Says that the next goal is the file's last. The batch may then end with its verdict, even if
    /// the supervisor gives that.
    pub fn expect_last(&mut self) {
        self.is_last = true;
    }

    /// Works on the next goal. If `work` panics, hangs or passes a limit, the verdict is unknown.
    pub fn attempt(&mut self, goal: String, line: Option<u32>, work: impl FnOnce() -> Outcome) {
        self.attempt_within(Limit::of(self.timeout()), goal, line, work);
    }

    /// [`File::attempt`] with another time limit.
    pub fn attempt_within(
        &mut self,
        limit: Limit,
        goal: String,
        line: Option<u32>,
        work: impl FnOnce() -> Outcome,
    ) {
        let Some(position) = self.take() else { return };
        if self.is_last {
            self.finish();
        }
        if let Some(outcome) = self.watch.guard((position, goal.clone(), line), limit, work) {
            self.pool.reach(position, Some(&Outcome { goal, line, ..outcome }));
        }
    }
}

impl Pool {
    fn queue(&self) -> MutexGuard<'_, VecDeque<usize>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn send(&self, event: Event) {
        // Nobody listens once the batch has ended.
        let _ = self.events.send(event);
    }

    fn reach(&self, position: Position, outcome: Option<&Outcome>) {
        memory::uncounted(|| self.send(Event::Reached(position, outcome.cloned().map(Box::new))));
    }

    fn work(&self) {
        let worker = Arc::new(Worker { watch: Watch::new(&self.limits), file: 0.into() });
        let watch = &worker.watch;
        self.send(Event::Started(worker.clone()));
        while let Some(index) = { self.queue().pop_front() } {
            if self.inputs[index].exhausted.load(SeqCst) {
                continue;
            }
            worker.file.store(index, SeqCst);
            let mut file = File { pool: self, watch, next: (index, 0), is_last: false };
            watch.resume();
            if let Err(message) = watch::contain(|| (self.job)(&mut file)) {
                file.report(Outcome::error(message));
            }
            if watch.is_abandoned() {
                return;
            }
            file.finish();
        }
        self.send(Event::Left);
    }
}

/// Runs `job` on each file, and gives the verdicts to `report` in order.
pub fn run(
    files: Vec<PathBuf>,
    options: &Options,
    job: impl Fn(&mut File) + Send + Sync + 'static,
    report: &mut Report,
) -> Result<(), String> {
    let jobs = super::jobs(options.jobs);
    let (events, received) = mpsc::channel();
    let queue = Mutex::new((0..files.len()).collect());
    let input =
        |path| Input { path, taken: 0.into(), shared: false.into(), exhausted: false.into() };
    let (inputs, limits) = (files.into_iter().map(input).collect(), options.limits.clone());
    let pool =
        Arc::new(Pool { inputs, queue, jobs: jobs.min(1024), limits, job: Box::new(job), events });
    let (mut workers, mut watched, mut reported) = (0, Vec::new(), 0);
    let (mut next, mut waiting) = ((0, 0), HashMap::<Position, Option<Outcome>>::new());
    while next.0 < pool.inputs.len() {
        let wanted = pool.queue().len().min(pool.jobs - workers);
        for _ in 0..wanted {
            let pool = pool.clone();
            match super::start_worker(move || pool.work()) {
                Ok(()) => workers += 1,
                Err(message) if workers == 0 => return Err(message),
                Err(_) => break,
            }
        }
        // Waking for each of many quick verdicts would take a core from the workers.
        if reported > FEW_GOALS {
            std::thread::sleep(NAP);
        }
        for event in received.recv_timeout(watch::INTERVAL).into_iter().chain(received.try_iter()) {
            match event {
                Event::Started(worker) => watched.push(worker),
                Event::Reached(position, outcome) => {
                    waiting.insert(position, outcome.map(|boxed| *boxed));
                }
                Event::Left => workers -= 1,
                Event::Queued => {}
            }
        }
        report.tick();
        for worker in &watched {
            let answer = |(position, goal, line), outcome| {
                waiting.insert(position, Some(Outcome { goal, line, ..outcome }));
            };
            if let Some(file) = worker.watch.inspect(answer).then(|| worker.file.load(SeqCst)) {
                pool.queue().push_front(file);
                workers -= 1;
            }
        }
        while let Some(reached) = waiting.remove(&next) {
            if let Some(outcome) = reached {
                report.goal(&pool.inputs[next.0].path, outcome)?;
                (next.1, reported) = (next.1 + 1, reported + 1);
            } else {
                report.file_done();
                next = (next.0 + 1, 0);
            }
        }
    }
    Ok(())
}
