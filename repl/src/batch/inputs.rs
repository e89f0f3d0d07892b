//! Finds and reads the files of a batch.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use walkdir::{DirEntry, WalkDir};

/// The given files, and those below the given folders that have one of `extensions`, by name.
pub fn find(paths: &[PathBuf], extensions: &[&str]) -> Result<Vec<PathBuf>, String> {
    let wanted = |path: &Path| {
        let extension = path.extension().unwrap_or_default();
        extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted))
    };
    let visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            // A missing file is reported in its turn, like any other that cannot be read.
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(visible) {
            let entry = entry.map_err(|error| error.to_string())?;
            if wanted(entry.path()) && !entry.path().is_dir() {
                files.push(entry.into_path());
            }
        }
        if files.len() == before {
            return Err(format!("no .{} file below {}", extensions.join(" or ."), path.display()));
        }
    }
    Ok(files)
}

/// The bytes at `path`. Those of a pipe are kept, for the worker that takes over from one that hangs.
pub fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    static PIPES: Mutex<BTreeMap<PathBuf, Vec<u8>>> = Mutex::new(BTreeMap::new());
    let pipes = || PIPES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(bytes) = pipes().get(path) {
        return Ok(bytes.clone());
    }
    super::memory::admit(path.metadata()?.len()).map_err(std::io::Error::other)?;
    let bytes = std::fs::read(path)?;
    if !path.is_file() {
        pipes().insert(path.into(), bytes.clone());
    }
    Ok(bytes)
}
