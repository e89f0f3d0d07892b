//! `holm smt`: behaves as an SMT-LIB solver, on a file or over a pipe.

mod inquiries;
mod journal;
mod labels;
mod output;
mod session;
pub mod why3;

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};

use crate::batch::watch::Watch;
use crate::batch::{self, BAD_INPUT};
use crate::condition::Effort;
use crate::open::Folders;
use output::Output;
use session::{Dialogue, Session};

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

pub fn run(mut arguments: Arguments) -> ExitCode {
    arguments.file.take_if(|path| path == Path::new("-"));
    let output = Output::new(&arguments.options, arguments.file.as_deref());
    // A panic's message may quote the input, and verifiers read standard error too.
    std::panic::set_hook(Box::new(|_| ()));
    match serve(Arc::new(arguments), &output) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(BAD_INPUT),
        Err(message) => {
            output.error(&message);
            ExitCode::from(BAD_INPUT)
        }
    }
}

/// Answers the whole script, with a new worker after each that hangs. Returns whether the script
/// was well-formed.
fn serve(arguments: Arc<Arguments>, output: &Output) -> Result<bool, String> {
    let Arguments { file, options, .. } = &*arguments;
    if options.junit.is_some() || !options.shard.is_whole() {
        return Err("--junit and --shard are for `holm prove`".into());
    }
    let dialogue = Arc::new(Mutex::new(Dialogue::new(file.clone(), options.limits.timeout)));
    loop {
        let (own_arguments, dialogue, own_output) =
            (arguments.clone(), dialogue.clone(), output.clone());
        let work = move |watch: &Watch<_>| {
            let mut session = Session::new(&own_arguments, watch, own_output);
            let is_well_formed = session.run(&dialogue);
            if !watch.is_abandoned() {
                // The process is about to end, and need not wait for the terms to be freed.
                std::mem::forget(session);
            }
            is_well_formed
        };
        let late = |goal, outcome| {
            output.verdict(goal, outcome);
            ControlFlow::Continue(())
        };
        if let Some(is_well_formed) = batch::supervise(options.limits.clone(), || (), work, late)? {
            return Ok(is_well_formed);
        }
    }
}
