//! `--proofs` and `--save-failed`: people's proofs before the automatic prover, and files to
//! fill in after it.

use std::cell::RefCell;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use holm_formats::one_line;
use holm_formats::smtlib::{Problem, Script};
use holm_goal::Settings;
use holm_lang::document::Importer;
use holm_lang::store::{Purpose, Store};
use holm_logic::certificate::Digester;
use holm_logic::prelude::*;

use super::folder::{self, ProofFile, Stored};
use super::matching::{self, Renaming, likeness};
use super::naming::identifier;
use super::nearest::{ALIKE, Alignment};
use super::statement::Statement;
use super::write;
use crate::batch::watch::TIMED_OUT;
use crate::batch::{self, Options, Outcome, Status};
use crate::check;
use crate::condition::Evidence;

/// How many stored proofs are read whole, in search of the nearest.
const SHORTLIST: usize = 3;

/// The most time that is kept back for saving a goal, since a verifier kills a prover at its limit.
const RESERVE: Duration = Duration::from_secs(1);

#[derive(clap::Args, Clone, Default)]
pub struct Folders {
    /// Prove goals by the finished `.holm` files in this folder [default: $HOLM_PROOFS]
    #[arg(long, value_name = "DIR")]
    pub proofs: Option<PathBuf>,
    /// Write each goal that stays open to this folder, as a `.holm` file to fill in
    /// [default: $HOLM_SAVE_FAILED]
    #[arg(long, value_name = "DIR")]
    pub save_failed: Option<PathBuf>,
}

/// What the workers of one run share.
pub struct Proofs {
    folders: Folders,
    settings: Settings,
    store: Arc<Store>,
    timeout: Duration,
    used: Mutex<Set<PathBuf>>,
}

/// The folder of proofs, as one worker has read it.
struct Shelf {
    importer: Importer,
    theorems: Vec<Stored>,
    faults: Vec<String>,
}

thread_local! {
    static SHELF: RefCell<Option<Rc<Shelf>>> = const { RefCell::new(None) };
}

impl Proofs {
    pub fn new(folders: Folders, options: &Options) -> Proofs {
        let or_variable = |given: Option<PathBuf>, name| {
            given.or_else(|| std::env::var_os(name).filter(|v| !v.is_empty()).map(PathBuf::from))
        };
        let folders = Folders {
            proofs: or_variable(folders.proofs, "HOLM_PROOFS"),
            save_failed: or_variable(folders.save_failed, "HOLM_SAVE_FAILED"),
        };
        let (timeout, used) = (options.limits.timeout, Mutex::default());
        let settings = check::settings(&options.limits);
        let store = Arc::new(match (&folders.proofs, &options.certs) {
            (Some(_), None) => check::cache(&settings, false),
            (_, certificates) => Store::new(certificates.clone(), Purpose::Keep, false),
        });
        Proofs { folders, settings, store, timeout, used }
    }

    /// Proofs that run no tactic: each is replayed from `store`.
    pub fn replayed(folder: Option<PathBuf>, options: &Options, store: Arc<Store>) -> Proofs {
        let (timeout, used) = (options.limits.timeout, Mutex::default());
        let settings = Settings { timeout: Some(timeout), ..Settings::default() };
        let folders = Folders { proofs: folder, save_failed: None };
        Proofs { folders, settings, store, timeout, used }
    }

    /// The verdict on the problem that `script` has just given: by a stored proof, or by `search`.
    pub fn decide(
        &self,
        (script, text): (&mut Script, &[u8]),
        problem: &Problem,
        search: impl FnOnce() -> (Outcome, Evidence),
    ) -> (Outcome, Evidence) {
        if self.folders.proofs.is_none() && self.folders.save_failed.is_none() {
            return search();
        }
        let (started, mut remarks) = (Instant::now(), Vec::new());
        let statement = Statement::new(script, problem, text);
        let recalled = statement.as_ref().map(|statement| self.recall(statement, &mut remarks));
        match recalled {
            Ok(Ok(Some(verdict))) => return verdict,
            Ok(Ok(None)) => {}
            Ok(Err(error)) => remarks.push(error.to_string()),
            Err(error) => remarks.push(error.to_string()),
        }
        let reserve = self.folders.save_failed.as_ref().map(|_| RESERVE.min(self.timeout / 4));
        let limit = reserve.map(|time| self.timeout.saturating_sub(time + started.elapsed()));
        let stop = || interrupt::check_now().err().and_then(|error| error.stop());
        let ((mut outcome, evidence), stop) = interrupt::with_timeout(limit, || (search(), stop()));
        if outcome.status == Status::Proved {
            return (outcome, evidence);
        }
        if stop == Some(interrupt::Stop::Timeout)
            && limit.is_some()
            && outcome.status == Status::Unknown
        {
            outcome.message = Some(format!("{TIMED_OUT} (see --timeout)"));
        }
        if let (Some(folder), Ok(statement), Status::Unknown) =
            (&self.folders.save_failed, &statement, outcome.status)
        {
            let stop = interrupt::handle().stopped();
            interrupt::handle().clear();
            let saved = save(folder, statement, &remarks.join("\n"));
            stop.into_iter().for_each(|stop| interrupt::handle().stop(stop));
            outcome.has_lost_file |= saved.is_err();
            remarks.push(saved.unwrap_or_else(|error| format!("the goal was not saved: {error}")));
        }
        outcome.remarks.extend(remarks);
        (outcome, evidence)
    }

    fn shelf(&self, folder: &Path) -> Result<Rc<Shelf>> {
        if let Some(shelf) = SHELF.with_borrow(Clone::clone) {
            return Ok(shelf);
        }
        let importer = Importer::with_store(self.settings.clone(), Some(self.store.clone()));
        let (theorems, faults) = folder::read(folder, &importer);
        interrupt::check_now()?;
        let shelf = Rc::new(Shelf { importer, theorems, faults });
        SHELF.set(Some(shelf.clone()));
        Ok(shelf)
    }

    /// The verdict by a stored lemma, or else by the nearest script. `remarks` gets why not.
    fn recall(
        &self,
        statement: &Statement,
        remarks: &mut Vec<String>,
    ) -> Result<Option<(Outcome, Evidence)>> {
        let Some(folder) = &self.folders.proofs else { return Ok(None) };
        let (shelf, target) = (self.shelf(folder)?, &statement.target);
        remarks.extend(shelf.faults.iter().cloned());
        if self.folders.save_failed.is_none() && !folder.exists() {
            remarks.push(format!("there is no folder {}", folder.display()));
        }
        let fits = |each: &&Stored| Renaming::default().with(&each.conclusion, target).is_some();
        for stored in shelf.theorems.iter().filter(fits) {
            match stored.check(&shelf.importer)? {
                Err(reason) => remarks.push(reason.clone()),
                Ok(checked) => {
                    if let Some(verdict) = self.apply(stored, &checked.lemma, statement, "proof")? {
                        return Ok(Some(verdict));
                    }
                }
            }
        }
        if self.store.purpose() == Purpose::Verify {
            return Ok(None);
        }
        // The automatic prover may well prove a goal that is merely like a stored one.
        interrupt::with_timeout(Some(self.timeout / 3), || self.rerun(&shelf, statement, remarks))
    }

    fn rerun(
        &self,
        shelf: &Shelf,
        statement: &Statement,
        remarks: &mut Vec<String>,
    ) -> Result<Option<(Outcome, Evidence)>> {
        let Some(nearest) = shelf.nearest(statement)? else { return Ok(None) };
        let reason = match nearest.rerun() {
            Ok(lemma) => return self.apply(nearest.stored, &lemma, statement, "script"),
            Err(reason) => reason,
        };
        let path = nearest.stored.path().display();
        let heading = format!("the nearest proof, in {path}, fails here at {reason}");
        let changes = interrupt::apart(None, || nearest.changes());
        remarks.push([vec![heading], changes].concat().join("\n"));
        Ok(None)
    }

    fn apply(
        &self,
        stored: &Stored,
        lemma: &Thm,
        statement: &Statement,
        by: &str,
    ) -> Result<Option<(Outcome, Evidence)>> {
        let instance = matching::instance(lemma, &statement.claims(), &statement.target)?;
        let Some(instance) = instance else { return Ok(None) };
        let refutation = statement.conclude(&instance)?;
        self.used.lock().unwrap_or_else(PoisonError::into_inner).insert(stored.path().into());
        let outcome = Outcome::proved(format!("{by} {}", stored.path().display()));
        Ok(Some((outcome, Evidence::Refutation(refutation))))
    }

    /// Lists, on standard error, the finished proofs of goals that none of this run's goals used.
    pub fn list_unused(&self) {
        let Some(folder) = &self.folders.proofs else { return };
        let used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        for path in folder::files(folder).unwrap_or_default() {
            if !used.contains(&path) && ProofFile::read(&path).is_ok_and(|f| f.proves_a_goal()) {
                batch::tell(one_line(&format!("no goal uses {}", path.display())));
            }
        }
    }
}

impl Shelf {
    fn nearest(&self, statement: &Statement) -> Result<Option<Alignment<'_>>> {
        let rate = |stored: &Stored| likeness(&stored.conclusion, &statement.target);
        let mut alike: Vec<_> = self.theorems.iter().map(|each| (rate(each), each)).collect();
        alike.retain(|(rating, stored)| *rating >= ALIKE && stored.file.proves_a_goal());
        alike.sort_by_key(|(rating, _)| std::cmp::Reverse(*rating));
        let mut alignments = Vec::new();
        for (_, stored) in alike.into_iter().take(SHORTLIST) {
            if let Ok(checked) = stored.check(&self.importer)? {
                alignments.push(Alignment::new(stored, checked, statement)?);
            }
        }
        Ok(alignments
            .into_iter()
            .filter(|each| each.nearness() >= ALIKE)
            .max_by_key(Alignment::nearness))
    }
}

/// Writes the goal's file unless it is there, and says which it is. A goal has one name for good.
fn save(folder: &Path, statement: &Statement, remark: &str) -> Result<String> {
    let goal = statement.readable()?;
    let digest = Digester::default().terms(&goal.terms()).finish();
    let mark: String = digest[..4].iter().map(|byte| format!("{byte:02x}")).collect();
    let name = identifier(&statement.name, "goal").replace('\'', "_");
    let path = folder.join(format!("{name}-{mark}.{}", check::EXTENSION));
    if !path.exists() {
        let text = write::document(statement, &goal, remark)?;
        match std::fs::create_dir_all(folder).map(|()| write::new_file(&path, &text)) {
            Ok(Err(cause)) if cause.kind() == ErrorKind::AlreadyExists => {}
            Ok(Ok(())) => {}
            Ok(Err(cause)) | Err(cause) => {
                fail!("cannot write {}: {}", path.display().to_string(), cause.to_string())
            }
        }
    }
    Ok(format!("the goal is in {}", path.display()))
}
