//! Keeps unsaved work on disk, so that it outlives a crash or a hasty exit.

use std::fs::{self, File};
use std::path::PathBuf;

use super::style::say;
use holm_lang::store::write_atomically;

/// The folder for the history and the journal. With none to write to, the REPL keeps neither.
pub fn folder() -> Option<PathBuf> {
    let given =
        std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let folder = given.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?.join("holm");
    fs::create_dir_all(&folder).ok().map(|()| folder)
}

pub struct Journal {
    /// A folder of this session's own, which is locked while the session lives.
    home: PathBuf,
    _lock: File,
    recorded: Option<String>,
}

const WORK: &str = "unsaved.holm";

impl Journal {
    pub fn open() -> Option<Journal> {
        let home = tempfile::Builder::new().prefix("session-").tempdir_in(folder()?).ok()?.keep();
        let lock = File::open(&home).ok().filter(|lock| lock.try_lock().is_ok())?;
        Some(Journal { home, _lock: lock, recorded: None })
    }

    /// Tells of the work of sessions that ended with no chance to close their journals.
    pub fn report_survivors(&self) {
        let others = self.home.parent().and_then(|folder| fs::read_dir(folder).ok());
        for home in others.into_iter().flatten().flatten().map(|entry| entry.path()) {
            let is_dead =
                home.is_dir() && File::open(&home).is_ok_and(|lock| lock.try_lock().is_ok());
            let kept = home.with_extension("holm");
            if is_dead && fs::rename(home.join(WORK), &kept).is_ok() {
                say(format!(
                    "A session ended with unsaved work: `:open {}` recovers it.",
                    kept.display()
                ));
            }
            if is_dead {
                let _ = fs::remove_dir(&home);
            }
        }
    }

    /// Notes the work that is not saved, or that there is none.
    pub fn record(&mut self, unsaved: Option<String>) {
        if unsaved != self.recorded {
            let path = self.home.join(WORK);
            let written = match &unsaved {
                Some(text) => write_atomically(&path, text.as_bytes()),
                None => fs::remove_file(&path),
            };
            self.recorded = unsaved.filter(|_| written.is_ok());
        }
    }

    /// Ends the session. Its unsaved work takes the place of the last session's.
    pub fn close(self) {
        let kept = self.home.with_file_name("last-session.holm");
        if self.recorded.is_some() && fs::rename(self.home.join(WORK), &kept).is_ok() {
            say(format!("Unsaved work is in {}.", kept.display()));
        }
        let _ = fs::remove_dir(&self.home);
    }
}
