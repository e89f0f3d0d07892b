//! `holm library`: rebuilds the library's archives from its sources.

mod theory;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

use holm_lang::store::write_atomically;
use holm_logic::library::PREFIX;
use holm_stdlib::{EXTENSION, Shelf};
use theory::Checked;
pub use theory::Theory;

use crate::{batch, render};

#[derive(clap::Args)]
pub struct Arguments {
    /// Build only these theories, such as `Nat`, and what they import [default: all]
    #[arg(value_name = "THEORY")]
    theories: Vec<String>,
    /// The folder that holds `theories/` and `certificates/`
    #[arg(long, value_name = "DIR", default_value = "stdlib")]
    folder: PathBuf,
    /// Rebuild archives that are up to date too
    #[arg(long)]
    fresh: bool,
    /// How many theories to check at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

/// Far more than any declaration needs. It only ends one that loops.
const TIMEOUT: Duration = Duration::from_secs(30);

pub fn run(arguments: Arguments) -> ExitCode {
    match build(&arguments) {
        Ok(is_complete) => ExitCode::from(u8::from(!is_complete)),
        Err(message) => batch::refuse(message),
    }
}

fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>, String> {
    let paths: std::io::Result<Vec<_>> =
        std::fs::read_dir(folder).and_then(|files| files.map(|file| Ok(file?.path())).collect());
    let paths = paths.map_err(|cause| format!("cannot read {}: {cause}", folder.display()))?;
    Ok(paths
        .into_iter()
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .collect())
}

/// The theories that `names` need, themselves included.
fn needed<'a>(
    all: &'a BTreeMap<String, Theory>,
    names: &[String],
) -> Result<Vec<&'a Theory>, String> {
    let mut pending: Vec<String> = names.iter().map(|name| format!("{PREFIX}{name}")).collect();
    let mut found = if names.is_empty() { all.keys().cloned().collect() } else { BTreeSet::new() };
    while let Some(name) = pending.pop() {
        let theory = all.get(&name).ok_or_else(|| format!("there is no theory {name}"))?;
        if found.insert(name) {
            pending.extend(theory.imports.iter().cloned());
        }
    }
    Ok(found.iter().map(|name| &all[name]).collect())
}

/// Whether every theory is complete.
fn build(arguments: &Arguments) -> Result<bool, String> {
    let sources = files(&arguments.folder.join("theories"), "holm")?;
    let all =
        sources.iter().map(|path| Theory::read(path).map(|theory| (theory.name.clone(), theory)));
    let all = all.collect::<Result<BTreeMap<_, _>, _>>()?;
    let mut waiting = needed(&all, &arguments.theories)?;
    let folder = arguments.folder.join("certificates");
    std::fs::create_dir_all(&folder)
        .map_err(|cause| format!("cannot make {}: {cause}", folder.display()))?;
    remove_orphans(&folder, &all)?;
    let old =
        if arguments.fresh { Shelf::default() } else { Shelf::read(&folder).unwrap_or_default() };
    let jobs = batch::jobs(arguments.jobs);

    let (mut shelf, mut running, mut is_complete) = (Shelf::default(), 0, true);
    std::thread::scope(|scope| {
        let (sender, finished) = mpsc::channel();
        while !waiting.is_empty() || running > 0 {
            let is_ready =
                |theory: &&Theory| theory.imports.iter().all(|import| shelf.get(import).is_some());
            let archive =
                if let Some(place) = waiting.iter().position(is_ready).filter(|_| running < jobs) {
                    let theory = waiting.remove(place);
                    match old.get(&theory.name) {
                        Some((header, archive))
                            if header.is_complete
                                && header.source_hash == theory.source_hash(&shelf) =>
                        {
                            *archive
                        }
                        _ => {
                            let (sender, shelf) = (sender.clone(), shelf.clone());
                            scope.spawn(move || {
                                sender.send((theory, theory.check(&shelf, Some(TIMEOUT)))).is_ok()
                            });
                            running += 1;
                            continue;
                        }
                    }
                } else if running > 0 {
                    let (theory, checked) = finished.recv().map_err(|cause| cause.to_string())?;
                    let checked = checked?;
                    running -= 1;
                    is_complete &= describe(theory, &checked)?;
                    store(&folder, theory, &checked.archive)?;
                    checked.archive.leak()
                } else {
                    let names: Vec<_> = waiting.iter().map(|theory| theory.name.as_str()).collect();
                    return Err(format!(
                        "these import a missing theory, or each other: {}",
                        names.join(", ")
                    ));
                };
            shelf = std::mem::take(&mut shelf).with(archive).map_err(|error| error.to_string())?;
        }
        Ok(())
    })?;
    // Theories that do not import each other may still clash.
    shelf.install(shelf.theories()).map_err(|error| error.to_string())?;
    Ok(is_complete)
}

/// Prints a theory's errors and its summary, and returns whether it has none.
fn describe(theory: &Theory, Checked { reports, archive }: &Checked) -> Result<bool, String> {
    let errors: Vec<_> = reports.iter().filter_map(|(report, _)| report.error()).collect();
    let shown: String = errors.iter().map(|error| render::error(&theory.file, error)).collect();
    let theorems = reports.iter().filter(|(report, _)| report.is_theorem).count();
    let seconds: f64 = reports.iter().map(|(_, seconds)| seconds).sum();
    let (name, size) = (&theory.name, archive.len().div_ceil(1000));
    let count = errors.len();
    batch::print(&format!(
        "{shown}{name}: {theorems} theorems, {count} errors, {size} kB, {seconds:.2} s"
    ))?;
    Ok(errors.is_empty())
}

fn store(folder: &Path, theory: &Theory, archive: &[u8]) -> Result<(), String> {
    let path =
        folder.join(theory.file.path().with_extension(EXTENSION).file_name().unwrap_or_default());
    // An untouched file spares the next build of holm.
    if std::fs::read(&path).is_ok_and(|old| old == archive) {
        return Ok(());
    }
    write_atomically(&path, archive)
        .map_err(|cause| format!("cannot write {}: {cause}", path.display()))
}

fn remove_orphans(folder: &Path, theories: &BTreeMap<String, Theory>) -> Result<(), String> {
    for path in files(folder, EXTENSION)? {
        if theories.values().all(|theory| theory.file.path().file_stem() != path.file_stem()) {
            std::fs::remove_file(&path)
                .map_err(|cause| format!("cannot remove {}: {cause}", path.display()))?;
        }
    }
    Ok(())
}
