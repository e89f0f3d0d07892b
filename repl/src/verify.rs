//! `holm verify`: replays stored certificates against their sources.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use holm_goal::Settings;
use holm_lang::store::{Purpose, Store};

use crate::batch::{self, BAD_INPUT, Batch};
use crate::check::{self, Checker};
use crate::condition::{Effort, Prover};
use crate::open::Proofs;
use crate::prove;

#[derive(clap::Args)]
#[command(mut_arg("certs", |certs| certs.required(true).help("The folder of certificates")))]
#[command(mut_arg("solvers", |solvers| solvers.hide(true)))]
pub struct Arguments {
    /// Proof files and problem files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Afterwards, remove the certificates that these sources have no use for
    #[arg(long, conflicts_with = "shard")]
    prune: bool,
    /// List each `axiom` and `sorry` under each theorem
    #[arg(long)]
    axioms: bool,
    /// Prove goals by the finished `.holm` files in this folder, replayed from their certificates
    #[arg(long, value_name = "DIR")]
    proofs: Option<PathBuf>,
    #[command(flatten)]
    options: batch::Options,
}

pub fn run(Arguments { paths, prune, axioms, proofs, options }: Arguments) -> ExitCode {
    let store = Arc::new(Store::new(options.certs.clone(), Purpose::Verify, false));
    // The registry is empty, so no tactic can run.
    let settings = Settings { timeout: Some(options.limits.timeout), ..Settings::default() };
    let checker = Checker::new(settings, store.clone(), axioms);
    let prover = Prover::new(&options, Effort::default()).with_store(store.clone());
    let proofs = Proofs::replayed(proofs, &options, store.clone());
    let extensions = &[&[check::EXTENSION], prove::EXTENSIONS].concat();
    let status = batch::run(
        Batch { paths: &paths, extensions, options: &options, needs_goals: true },
        move |file| match file.path().extension().is_some_and(|own| own == check::EXTENSION) {
            true => checker.check(file),
            false => prove::prove_file(&prover, &proofs, file),
        },
    );
    if !prune {
        return status;
    }
    if status == ExitCode::from(BAD_INPUT) {
        batch::tell(
            "nothing was pruned, since a source that could not be read may need its certificates",
        );
        return status;
    }
    match store.prune() {
        Ok(count) => batch::tell(format_args!("pruned {count} certificates")),
        Err(cause) => return batch::refuse(format!("cannot prune: {cause}")),
    }
    status
}
