//! `holm smt`: behaves as an SMT-LIB solver, on a file or over a pipe.

mod labels;
mod output;
mod session;
pub mod why3;

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};

use crate::batch::watch::{self, Watch};
use crate::batch::{self, BAD_INPUT};
use crate::condition::Effort;
use crate::open::{Folders, Proofs};
use output::Output;
use session::Session;

#[derive(clap::Args)]
pub struct Arguments {
    /// The script to run [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    options: batch::Options,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    folders: Folders,
}

/// Turns a command line that was meant for z3 into one for `holm smt`, and leaves others alone.
///
/// Boogie, Dafny and others let users choose the program to run, but not its arguments.
pub fn translate(arguments: Vec<OsString>) -> Vec<OsString> {
    let for_z3 = |word: &OsString| ["-in", "-smt2", "/in", "/smt2"].iter().any(|flag| word == flag);
    if !arguments.iter().any(for_z3) {
        return arguments;
    }
    let mut translated = vec![arguments[0].clone(), "smt".into()];
    for argument in &arguments[1..] {
        let word = argument.to_str().unwrap_or_default();
        let is_setting =
            word == "smt" || for_z3(argument) || word.starts_with('-') || word.contains('=');
        let number =
            |flag| word.strip_prefix(flag).and_then(|digits: &str| digits.parse::<f64>().ok());
        if let Some(seconds) =
            number("-T:").or(number("-t:").map(|milliseconds| milliseconds / 1e3))
        {
            translated.push(format!("--timeout={seconds}").into());
        } else if word.starts_with("--") || Path::new(argument).is_file() || !is_setting {
            translated.push(argument.clone());
        }
    }
    translated
}

pub fn run(Arguments { file, options, effort, folders }: Arguments) -> ExitCode {
    let file = file.filter(|path| path != Path::new("-"));
    let output = Output::new(&options, file.as_deref());
    let fail = |message: String| {
        output.error(&message);
        ExitCode::from(BAD_INPUT)
    };
    if options.junit.is_some() || !options.shard.is_whole() {
        return fail("--junit and --shard are for `holm prove`".into());
    }
    let input: Box<dyn Read + Send> =
        match file.as_ref().map(|path| (path, std::fs::File::open(path))) {
            Some((_, Ok(file))) => Box::new(file),
            Some((path, Err(error))) => {
                return fail(format!("cannot read {}: {error}", path.display()));
            }
            None => Box::new(io::stdin()),
        };
    // A panic's message may quote the input, and verifiers read standard error too.
    std::panic::set_hook(Box::new(|_| ()));
    let (sender, watches) = mpsc::channel();
    let worker = batch::worker().spawn({
        let output = output.clone();
        move || {
            let watch = Arc::new(Watch::new(&options.limits));
            let _ = sender.send(Ok(watch.clone()));
            let proofs = Proofs::new(folders, &options);
            let mut session = Session::new(&options, effort, proofs, &watch, output);
            let _ = sender.send(Err(watch::contain(|| match file.filter(|path| path.is_file()) {
                Some(path) => session.run_file(&path),
                None => session.run(input),
            })));
        }
    });
    if let Err(error) = worker {
        return fail(format!("cannot start a thread: {error}"));
    }
    let mut watched = None;
    loop {
        match watches.recv_timeout(watch::INTERVAL) {
            Ok(Ok(watch)) => watched = Some(watch),
            Ok(Err(Ok(true))) => return ExitCode::SUCCESS,
            Ok(Err(Err(panic))) => return fail(panic),
            Ok(Err(Ok(false))) | Err(RecvTimeoutError::Disconnected) => {
                return ExitCode::from(BAD_INPUT);
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        // The script's state is lost with a worker that hangs, so its answer is the last.
        if watched.as_ref().is_some_and(|watch| watch.inspect(|(), late| output.verdict(&late))) {
            return ExitCode::FAILURE;
        }
    }
}
