//! A folder of certificates, shared by the workers of a run and by several runs at once.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use holm_logic::certificate::{Digest, Obligation, Sealed};
use holm_logic::{Result, Thm, error, fail, kernel};

const EXTENSION: &str = "cert";
/// The most inferences in a proof that is cached. Recording takes some 500 bytes for each, and a
/// cache must not be why a proof runs out of memory.
const MOST_CACHED: u64 = 500_000;

/// What a store is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The user's own folder. A proof found once stays proved.
    Keep,
    /// The same, and a goal with no certificate is not searched for.
    Verify,
    /// Saving time, which must never change a verdict. The digest tells one holm from another.
    Cache(Digest),
}

/// Says which certificate is meant.
#[derive(Clone, Copy)]
pub struct Label {
    /// Names its file.
    pub file: Digest,
    /// What it proves.
    pub goal: Digest,
    /// How the proof is to be found. If that has changed, the search is run again.
    pub origin: Digest,
}

/// Certificates by their labels.
pub struct Store {
    folder: Option<PathBuf>,
    purpose: Purpose,
    is_fresh: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    wanted: HashSet<Digest>,
    written: HashSet<Digest>,
    /// What a cache could not write, which still passes between workers.
    unwritten: HashMap<Digest, Vec<u8>>,
}

impl Store {
    /// A store in `folder`. One that `is_fresh` ignores what earlier runs left there.
    pub fn new(folder: Option<PathBuf>, purpose: Purpose, is_fresh: bool) -> Self {
        Self { folder, purpose, is_fresh, state: Mutex::default() }
    }

    /// What this store is for.
    pub fn purpose(&self) -> Purpose {
        self.purpose
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn path(&self, file: &Digest) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{:032x}.{EXTENSION}", u128::from_be_bytes(*file))))
    }

    /// Keeps this certificate from [`Store::prune`].
    pub fn want(&self, label: Label) {
        self.state().wanted.insert(label.file);
    }

    fn read(&self, label: Label) -> Result<Vec<u8>> {
        let (unwritten, is_current) = {
            let state = self.state();
            (
                state.unwritten.get(&label.file).cloned(),
                !self.is_fresh || state.written.contains(&label.file),
            )
        };
        let path = self.path(&label.file).filter(|_| is_current);
        match unwritten.map(Ok).or_else(|| path.map(std::fs::read)) {
            Some(Ok(bytes)) => Ok(bytes),
            Some(Err(cause)) if cause.kind() != io::ErrorKind::NotFound => {
                fail!("cannot read the certificate: {cause}")
            }
            _ => Err(error!("there is no certificate for this goal").note(error!(
                "it was never proved with this folder, or it or a definition under it has changed"
            ))),
        }
    }

    /// Replays the certificate with this label, or says why there is none that meets `obligation`.
    pub fn load(&self, label: Label, obligation: Obligation) -> Result<Thm> {
        self.want(label);
        let bytes = self.read(label)?;
        let replay = || {
            let sealed = Sealed::open(&bytes)?;
            if sealed.goal != label.goal {
                fail!("the certificate was made for another goal");
            }
            if sealed.origin != label.origin && self.purpose != Purpose::Verify {
                fail!("the certificate was made by another proof");
            }
            // What is replayed is cited by name and never written again, so its steps are not kept.
            let was_recording = kernel::record_proofs(false);
            let theorem = sealed.replay(obligation);
            kernel::record_proofs(was_recording);
            theorem
        };
        let path = self.path(&label.file).unwrap_or_default();
        replay().map_err(|error| error.note(error!("its file is {}", path.display())))
    }

    /// Runs `search` with its steps recorded, so that its theorem can be stored.
    pub fn record<T>(&self, search: impl FnOnce() -> T) -> T {
        let most = if let Purpose::Cache(_) = self.purpose { MOST_CACHED } else { u64::MAX };
        let outer_end = kernel::record_until(kernel::inferences().saturating_add(most));
        let was_recording = kernel::record_proofs(true);
        let found = search();
        kernel::record_proofs(was_recording);
        kernel::record_until(outer_end);
        found
    }

    /// `theorem` again, which lets go of its steps unless all steps are being recorded.
    pub fn without_steps(theorem: &Thm) -> Result<Thm> {
        Ok(Thm::refl(theorem.concl())?.eq_mp(theorem)?)
    }

    /// Stores `theorem`, found under [`Store::record`]. A cache never fails.
    pub fn save(&self, label: Label, obligation: Obligation, theorem: &Thm) -> Result<()> {
        let is_cache = matches!(self.purpose, Purpose::Cache(_));
        let bytes = match Sealed::write(label.goal, label.origin, obligation, theorem) {
            Err(_) if is_cache => return Ok(()),
            bytes => bytes?,
        };
        let path = self.path(&label.file);
        let write = if is_cache { overwrite } else { write_atomically };
        match path.as_ref().map(|path| write(path, &bytes)) {
            Some(Ok(())) => drop(self.state().written.insert(label.file)),
            Some(Err(cause)) if !is_cache => {
                fail!(
                    "the certificate was not stored in {}: {cause}",
                    path.unwrap_or_default().display()
                )
            }
            _ => drop(self.state().unwritten.insert(label.file, bytes)),
        }
        Ok(())
    }

    /// Removes the certificates that this run had no use for, and counts them.
    pub fn prune(&self) -> io::Result<usize> {
        let Some(folder) = &self.folder else { return Ok(0) };
        let mut removed = 0;
        for file in std::fs::read_dir(folder)? {
            let path = file?.path();
            let digest =
                path.file_stem().and_then(|stem| u128::from_str_radix(stem.to_str()?, 16).ok());
            if let Some(digest) = digest.map(u128::to_be_bytes)
                && self.path(&digest).as_ref() == Some(&path)
                && !self.state().wanted.contains(&digest)
            {
                std::fs::remove_file(path)?;
                removed += 1;
            }
        }
        Ok(removed)
    }
}

/// Much quicker than [`write_atomically`]. A reader may see a mixture, which its checksum refuses.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // File systems flush a file that is truncated on opening.
    let open = || std::fs::File::options().write(true).create(true).truncate(false).open(path);
    let mut file = open().or_else(|_| {
        std::fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| open())
    })?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)
}

/// Replaces the file at `path`, so that a reader sees all of the old bytes or all of the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = path.metadata().ok();
    // A device or a pipe, such as `/dev/stdout`, is to be written to and not replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return std::fs::write(path, bytes);
    } else if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    std::fs::create_dir_all(folder)?;
    // Made as any other file is, not for its owner alone: the folder may be shared.
    let mut file =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    Ok(file.persist(&path).map(drop)?)
}
