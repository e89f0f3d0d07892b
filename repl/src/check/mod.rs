//! `holm check`: checks each declaration in `.holm` files.

mod checker;
mod fix;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

pub use checker::Checker;
use holm_goal::Settings;
use holm_lang::store::{Purpose, Store};
use holm_logic::certificate::Digester;

use crate::batch::{self, Batch, Limits};

#[derive(clap::Args)]
pub struct Arguments {
    /// Proof files, or folders to search for `.holm` files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Ignore stored results
    #[arg(long)]
    fresh: bool,
    /// List each `axiom` and `sorry` under each theorem
    #[arg(long)]
    axioms: bool,
    /// Replace each `hammer` and `sorry` with a one-line proof, where one is found
    #[arg(long, conflicts_with = "watch")]
    fix: bool,
    /// Check again whenever a file changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    options: batch::Options,
}

pub const EXTENSION: &str = "holm";

/// The tactics, with the time and the solvers that `limits` allow them.
pub fn settings(limits: &Limits) -> Settings {
    let solvers = limits.solvers().0.iter().map(|solver| solver.name().to_owned()).collect();
    Settings { registry: holm_tactics::registry(), solvers, timeout: Some(limits.timeout) }
}

pub fn run(Arguments { paths, fresh, axioms, fix, watch, options }: Arguments) -> ExitCode {
    let settings = settings(&options.limits);
    let store = match &options.certs {
        Some(folder) => Store::new(Some(folder.clone()), Purpose::Keep, fresh),
        None => cache(&settings, fresh),
    };
    let store = Arc::new(store);
    if fix && let Err(status) = fix::all(&paths, &options, &settings, &store) {
        return status;
    }
    let checker = Arc::new(Checker::new(settings, store, axioms));
    let check = || {
        let checker = checker.clone();
        let batch = Batch {
            paths: &paths,
            extensions: &[EXTENSION],
            options: &options,
            needs_goals: false,
        };
        batch::run(batch, move |file| checker.check(file))
    };
    if watch { watch::repeat(&paths, &checker, check) } else { check() }
}

/// Where holm keeps what it can make again.
pub fn cache_folder() -> Option<PathBuf> {
    let base =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|base| base.is_absolute());
    Some(base.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("holm"))
}

/// The proofs that this very holm found before, with these solvers.
pub fn cache(settings: &Settings, is_fresh: bool) -> Store {
    let program = std::env::current_exe().and_then(std::fs::metadata).ok();
    let mut build = Digester::default();
    build.bytes(format!("{:?}", program.as_ref().map(|file| (file.len(), file.modified()))));
    build.bytes(settings.solvers.join(" "));
    for (header, _) in holm_stdlib::shelf()
        .iter()
        .flat_map(|shelf| shelf.theories().filter_map(|name| shelf.get(name)))
    {
        build.bytes(header.source_hash);
    }
    Store::new(
        cache_folder().filter(|_| program.is_some()),
        Purpose::Cache(build.finish()),
        is_fresh,
    )
}
