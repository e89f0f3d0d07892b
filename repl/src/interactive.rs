//! `holm repl`: state a theorem, and prove it a step at a time.

mod commands;
mod editor;
mod files;
mod goals;
mod input;
mod journal;
mod lookup;
mod program;
mod proof;
mod session;
mod style;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use holm_logic::interrupt::{self, Stop};

use crate::batch::memory::{self, Gauge};
use crate::batch::{Limits, watch};
use editor::Terminal;
use input::Pending;
use journal::Journal;
use session::Session;
use style::{Style, say};

/// The arguments of `holm repl`.
#[derive(clap::Args)]
pub struct Arguments {
    /// A proof file to open at its first failure or `sorry`, or a verification condition
    file: Option<PathBuf>,
    /// Print `∀` for `forall`, and so on
    #[arg(long)]
    unicode: bool,
    /// Serve a program: read one JSON request a line, and print one answer a line
    #[arg(long, conflicts_with = "unicode")]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

/// Whether an input is being worked on, which Ctrl-C then stops.
static IS_BUSY: AtomicBool = AtomicBool::new(false);

/// What a read gave.
enum Line {
    Text(String),
    /// Ctrl-C at the prompt.
    Cancelled,
    End,
}

/// Runs a session until its input ends.
pub fn run(arguments: Arguments) -> ExitCode {
    if arguments.json {
        return crate::json::run(arguments.file, arguments.limits);
    }
    crate::batch::alone(move || {
        serve(&arguments).map(ExitCode::from).map_err(|error| error.to_string())
    })
}

fn serve(arguments: &Arguments) -> io::Result<u8> {
    holm_stdlib::load().map_err(|error| io::Error::other(error.to_string()))?;
    Gauge::attach(arguments.limits.memory);
    stop_on_signal()?;
    let mut session = Session::new(arguments.file.as_deref(), &arguments.limits, arguments.unicode);
    let mut terminal = io::stdin().is_terminal().then(Terminal::new).transpose()?;
    let mut journal = terminal.as_ref().and_then(|_| Journal::open());
    if let Some(terminal) = &mut terminal {
        session.width = terminal.width();
        say(format!("holm {}. State a theorem, or type :help.", env!("CARGO_PKG_VERSION")));
        journal.iter().for_each(Journal::report_survivors);
    }
    if let Some(path) = &arguments.file {
        // A file that is not there yet is where `:save` will write, unless a script named it.
        if terminal.is_some() && !path.exists() {
            say(format!("{} is a new file.", path.display()));
        } else {
            let read = || files::read(path).map_err(|error| error.message);
            let file =
                crate::open::as_source(path).unwrap_or_else(read).map_err(io::Error::other)?;
            work(&mut session, |session| session.open(&file));
        }
    }

    let (mut pending, mut piped) = (Pending::default(), piped_lines());
    while !session.is_over {
        let line = match &mut terminal {
            Some(terminal) => terminal.read(&mut session, !pending.is_empty())?,
            None => piped.next().transpose()?.map_or(Line::End, Line::Text),
        };
        let mut enter = |session: &mut Session, input: Option<String>| {
            let Some(input) = input else { return };
            terminal.iter_mut().for_each(|terminal| terminal.remember(&input));
            work(session, |session| session.enter(&input));
        };
        match &line {
            Line::Text(text) => enter(&mut session, pending.push(text)),
            Line::Cancelled => pending = Pending::default(),
            Line::End => enter(&mut session, pending.take()),
        }
        let complete = pending.take_if(|text| session.is_complete(text));
        enter(&mut session, complete);
        journal.iter_mut().for_each(|journal| journal.record(session.unsaved()));
        session.is_over |= matches!(line, Line::End);
    }
    journal.into_iter().for_each(Journal::close);
    let status = if terminal.is_some() { 0 } else { session.conclude() };
    style::LOST_OUTPUT
        .get()
        .map_or(Ok(status), |cause| Err(io::Error::other(format!("cannot print: {cause}"))))
}

/// The lines of standard input, however they end, and with no byte-order mark.
fn piped_lines() -> impl Iterator<Item = io::Result<String>> {
    let own = |line: &str| Ok(line.trim_start_matches('\u{feff}').to_owned());
    std::iter::from_fn(|| io::stdin().lines().next()).flat_map(move |read| match read {
        Ok(text) => text.split('\r').map(own).collect(),
        Err(cause) => vec![Err(cause)],
    })
}

/// A signal stops the work at hand. With none at hand, or a second time, it ends the process.
fn stop_on_signal() -> io::Result<()> {
    let handle = interrupt::handle();
    let on_signal = move || {
        if !IS_BUSY.load(Ordering::SeqCst) || handle.stopped() == Some(Stop::Cancelled) {
            std::process::exit(130);
        }
        handle.stop(Stop::Cancelled);
    };
    ctrlc::set_handler(on_signal).map_err(io::Error::other)
}

/// Does some work that Ctrl-C may stop. Even a bug in a tactic costs only this input.
fn work(session: &mut Session, job: impl FnOnce(&mut Session)) {
    interrupt::handle().clear();
    IS_BUSY.store(true, Ordering::SeqCst);
    if memory::afresh(|| watch::contain(|| job(session))).is_err() {
        say(format!(
            "{} this is a bug in holm; your work is as it was",
            Style::Error.paint("error:")
        ));
    }
    IS_BUSY.store(false, Ordering::SeqCst);
}
