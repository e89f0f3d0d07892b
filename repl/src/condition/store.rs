//! Refutations kept in a folder, which replay with no search and no solver.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Write;
use std::path::{Path, PathBuf};

use holm_formats::smtlib::Problem;
use holm_logic::certificate::{Citable, Reader, Writer};
use holm_logic::prelude::*;
use holm_logic::{Entry, Space};

/// The hash only finds the file. What it holds is checked against the problem.
fn path(folder: &Path, problem: &Problem) -> PathBuf {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&problem.hypotheses);
    folder.join(format!("{hash:016x}.cert"))
}

/// The stored refutation, unless it is missing, damaged or of another problem.
pub fn load(folder: &Path, problem: &Problem) -> Option<Thm> {
    let block = std::fs::read(path(folder, problem)).ok()?;
    let cited = |space: Space, name: &[u8]| library::entry(space, &String::from_utf8_lossy(name));
    let theorem = Reader { cited: &cited, given: &problem.hypotheses }.theorem(&block).ok()?;
    problem.check(&theorem).is_ok().then_some(theorem)
}

/// Stores a refutation whose steps were recorded.
pub fn save(folder: &Path, problem: &Problem, theorem: &Thm) -> Result<()> {
    let mut citable = Citable::default();
    library::env().entries().for_each(|entry| citable.add(entry));
    let key = |entry: &Entry| Ok(entry.name().as_bytes().to_vec());
    let mut writer = Writer::new(&citable, &key);
    for (place, hypothesis) in problem.hypotheses.iter().enumerate() {
        if theorem.has_hyp(hypothesis) {
            writer.given(place, hypothesis);
        }
    }
    writer.put_theorem(theorem)?;
    let write = || -> std::io::Result<()> {
        std::fs::create_dir_all(folder)?;
        // Workers and shards may store the same problem at once.
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&writer.finish())?;
        file.persist(path(folder, problem))?;
        Ok(())
    };
    write().map_err(|cause| error!("{}: {cause}", folder.display()))
}
