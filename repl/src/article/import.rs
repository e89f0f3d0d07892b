//! `holm import`: checks OpenTheory articles, and lists what they prove and assume.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use holm_formats::one_line;
use holm_formats::opentheory::Linker;
use holm_lang::print::Printer;
use holm_logic::{Term, Thm, interrupt, library};

use crate::batch;

#[derive(clap::Args)]
#[command(mut_args = batch::whole_limits)]
pub struct Arguments {
    /// Articles of version 5 or 6. Each may use what those before it prove
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Count the theorems, and do not print them
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    limits: batch::Limits,
}

pub fn run(arguments: Arguments) -> ExitCode {
    batch::watched(
        arguments.limits.clone(),
        || (),
        move || import(&arguments).map_err(|why| one_line(&why)),
    )
}

/// Exits with 1 if an article assumes more than HOL's three axioms.
fn import(Arguments { files, quiet, .. }: &Arguments) -> Result<ExitCode, String> {
    let (env, mut linker) = (library::env(), Linker::default());
    let mut out = io::BufWriter::new(io::stdout().lock());
    let mut say = |line: String| {
        interrupt::check_now().map_err(|stop| stop.to_string())?;
        writeln!(out, "{}", one_line(&line))
            .map_err(|cause| format!("cannot write the results: {cause}"))
    };
    let printer = Printer::new(&env).width(usize::MAX / 2);
    let (mut theorems, mut axioms, mut assumptions) = (0, BTreeSet::new(), BTreeSet::<Term>::new());
    for path in files {
        let name = path.display();
        let text = std::fs::read_to_string(path)
            .map_err(|cause| format!("cannot read {name}: {cause}"))?;
        let article = linker.check(&text).map_err(|(line, error)| {
            let lines: Vec<_> =
                [&error].into_iter().chain(error.notes()).map(|part| printer.error(part)).collect();
            format!("{name}:{line}: {}", lines.join("; "))
        })?;
        say(format!("{name}: {} theorems", article.theorems.len()))?;
        article
            .axioms
            .iter()
            .try_for_each(|axiom| say(format!("  assumes the axiom of {axiom}")))?;
        article
            .assumptions
            .iter()
            .try_for_each(|claim| say(format!("  assumes {}", printer.term(claim))))?;
        for theorem in article.theorems.iter().filter(|_| !quiet) {
            say(format!("  proves {}", sequent(&printer, theorem)))?;
        }
        theorems += article.theorems.len();
        axioms.extend(article.axioms);
        assumptions.extend(article.assumptions);
    }
    let axioms = if axioms.is_empty() { "none".into() } else { Vec::from_iter(axioms).join(", ") };
    say(format!("{theorems} theorems in {} articles", files.len()))?;
    say(format!("axioms: {axioms}; other assumptions: {}", assumptions.len()))?;
    out.flush().map_err(|cause| format!("cannot write the results: {cause}"))?;
    Ok(ExitCode::from(u8::from(!assumptions.is_empty())))
}

fn sequent(printer: &Printer, theorem: &Thm) -> String {
    let hypotheses: Vec<_> =
        BTreeSet::from_iter(theorem.hyps()).into_iter().map(|h| printer.term(h)).collect();
    let turnstile = if hypotheses.is_empty() { "" } else { " |- " };
    format!("{}{turnstile}{}", hypotheses.join(", "), printer.term(theorem.concl()))
}
