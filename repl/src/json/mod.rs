//! `holm repl --json`: one request a line, and one answer a line. docs/api.md has the protocol.

mod request;
mod states;

use std::collections::HashSet;
use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use holm_logic::interrupt::{self, Stop};
use request::{Request, refusal};
use serde_json::Value;
use states::States;

use crate::batch::memory::{self, Gauge};
use crate::batch::watch::contain;
use crate::batch::{self, Limits};
use crate::check;

/// The requests that have been read and not answered, by their `id`s as text.
#[derive(Default)]
struct Pending {
    running: Option<String>,
    waiting: Vec<String>,
    cancelled: HashSet<String>,
}

fn lock(pending: &Mutex<Pending>) -> MutexGuard<'_, Pending> {
    pending.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Serves until the input ends. State 0 holds the library, and what `file` declares.
pub fn run(file: Option<PathBuf>, limits: Limits) -> ExitCode {
    batch::alone(move || {
        holm_stdlib::load().map_err(|error| error.to_string())?;
        Gauge::attach(limits.memory);
        let mut states = States::new(file.as_deref(), check::settings(&limits))?;
        let (pending, worker) = (Arc::new(Mutex::default()), interrupt::handle());
        let mut out = io::stdout().lock();
        for request in read_requests(pending.clone()) {
            let (id, mut answer) = match request {
                Err(answer) => (answer["id"].clone(), answer),
                Ok(request) => {
                    let key = request.id.to_string();
                    let mut now = lock(&pending);
                    now.waiting
                        .iter()
                        .position(|other| *other == key)
                        .map(|place| now.waiting.remove(place));
                    worker.clear();
                    if now.cancelled.remove(&key) {
                        worker.stop(Stop::Cancelled);
                    }
                    now.running = Some(key);
                    drop(now);
                    let answer = memory::afresh(|| contain(|| states.answer(&request)))
                        .unwrap_or_else(refusal);
                    lock(&pending).running = None;
                    (request.id, answer)
                }
            };
            answer["id"] = id;
            out.write_all(format!("{answer}\n").as_bytes())
                .map_err(|cause| format!("cannot answer: {cause}"))?;
        }
        Ok(ExitCode::SUCCESS)
    })
}

/// Reads on another thread, so that a `cancel` is seen while a step runs.
fn read_requests(pending: Arc<Mutex<Pending>>) -> mpsc::Receiver<Result<Request, Value>> {
    let ((sender, requests), worker) = (mpsc::channel(), interrupt::handle());
    std::thread::spawn(move || {
        for line in io::stdin()
            .lock()
            .split(b'\n')
            .map_while(Result::ok)
            .filter(|line| !line.trim_ascii().is_empty())
        {
            let request = Request::parse(&line);
            let mut now = lock(&pending);
            match &request {
                Ok(Request { cancel: Some(id), .. }) => {
                    if now.running == Some(id.to_string()) {
                        worker.stop(Stop::Cancelled);
                    } else if now.waiting.contains(&id.to_string()) {
                        now.cancelled.insert(id.to_string());
                    }
                    continue;
                }
                Ok(request) => now.waiting.push(request.id.to_string()),
                Err(_) => {}
            }
            if sender.send(request).is_err() {
                break;
            }
        }
    });
    requests
}
