//! The library of holm. Its sources are in `theories/`, and `holm library` turns them into the
//! archives in `certificates/`, which this crate embeds.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use holm_logic::archive::{self, Header};
use holm_logic::{Env, Result, Set, error, fail, library};

/// The extension of an archive's file.
pub const EXTENSION: &str = "cert";

/// The environment variable that names a folder of archives to use in place of the embedded ones.
const FOLDER_VARIABLE: &str = "HOLM_LIBRARY";

static EMBEDDED: &[&[u8]] = include!(concat!(env!("OUT_DIR"), "/certificates.rs"));

/// The source of each theory, by the name of its file: `Nat` for `Std.Nat`.
pub static SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/theories.rs"));

/// Archives by the names of their theories.
#[derive(Clone, Default)]
pub struct Shelf(BTreeMap<String, (Header, &'static [u8])>);

/// Makes the whole library this thread's, if it is not yet. That reads names and replays nothing.
pub fn load() -> Result<()> {
    thread_local! {
        static LOADED: Result<()> = shelf().and_then(|shelf| shelf.install(shelf.theories()));
    }
    LOADED.with(Clone::clone)
}

/// The library that this process uses.
pub fn shelf() -> Result<&'static Shelf> {
    static SHELF: OnceLock<Result<Shelf, String>> = OnceLock::new();
    let open = || match std::env::var_os(FOLDER_VARIABLE) {
        Some(folder) => Shelf::read(Path::new(&folder)),
        None => EMBEDDED.iter().try_fold(Shelf::default(), |shelf, archive| shelf.with(archive)),
    };
    let shelf = SHELF.get_or_init(|| open().map_err(|error| error.to_string()));
    shelf.as_ref().map_err(|message| error!("{message}"))
}

impl Shelf {
    /// The archives in `folder`. They stay in memory until the process ends.
    pub fn read(folder: &Path) -> Result<Self> {
        let unreadable = |cause| error!("cannot read the library in {}: {cause}", folder.display());
        let mut shelf = Self::default();
        for file in std::fs::read_dir(folder).map_err(unreadable)? {
            let path = file.map_err(unreadable)?.path();
            if path.extension().is_some_and(|extension| extension == EXTENSION) {
                shelf = shelf.with(std::fs::read(path).map_err(unreadable)?.leak())?;
            }
        }
        Ok(shelf)
    }

    /// This shelf with one more archive, which replaces any of the same theory.
    pub fn with(mut self, archive: &'static [u8]) -> Result<Self> {
        let header = archive::header(archive)?;
        self.0.insert(header.module.clone(), (header, archive));
        Ok(self)
    }

    /// The names of the theories, in alphabetical order.
    pub fn theories(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The archive of `theory`, with its header.
    pub fn get(&self, theory: &str) -> Option<&(Header, &'static [u8])> {
        self.0.get(theory)
    }

    /// Makes `theories` and all that they import the library of this thread, which has none yet.
    pub fn install<'a>(&'a self, theories: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let (mut env, mut seen) = (library::env(), Set::default());
        theories.into_iter().try_for_each(|theory| self.add(theory, &mut env, &mut seen))?;
        library::install(env);
        Ok(())
    }

    fn add<'a>(&'a self, theory: &'a str, env: &mut Env, seen: &mut Set<&'a str>) -> Result<()> {
        if !seen.insert(theory) {
            return Ok(());
        }
        let Some((header, archive)) = self.get(theory) else { fail!("the library lacks {theory}") };
        header.imports.iter().try_for_each(|import| self.add(import, env, seen))?;
        archive::load(archive, env)
    }
}
