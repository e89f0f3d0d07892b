//! One theory of the library: its source, and checking that into an archive.

use std::path::Path;
use std::time::Duration;

use holm_goal::Settings;
use holm_lang::document::{Document, Report, SourceFile};
use holm_logic::archive::{self, Header};
use holm_logic::{kernel, library};
use holm_stdlib::Shelf;
use holm_syntax::ast::{Declaration, DeclarationKind};

/// A theory's source.
pub struct Theory {
    /// `Std.Nat` for `Nat.holm`.
    pub name: String,
    pub imports: Vec<String>,
    pub file: SourceFile,
    declarations: Vec<Declaration>,
}

/// What checking a theory gave.
pub struct Checked {
    /// For each declaration, with the seconds that it took.
    pub reports: Vec<(Report, f64)>,
    pub archive: Vec<u8>,
}

impl Theory {
    pub fn read(path: &Path) -> Result<Self, String> {
        let file = SourceFile::read(path)
            .map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
        Ok(Self::new(file))
    }

    pub fn new(file: SourceFile) -> Self {
        let name =
            format!("{}{}", library::PREFIX, file.path().file_stem().unwrap_or_default().display());
        let declarations = holm_syntax::parse(file.text());
        let imports = declarations.iter().filter_map(|declaration| match &declaration.kind {
            DeclarationKind::Import(name) => Some(name.text.clone()),
            _ => None,
        });
        Self { name, imports: imports.collect(), file, declarations }
    }

    /// A hash of the source and of all that it imports, whose archives are on `shelf`.
    pub fn source_hash(&self, shelf: &Shelf) -> [u8; 32] {
        let mut hasher = blake3::Hasher::new();
        for line in self.file.text().lines() {
            hasher.update(line.as_bytes()).update(b"\n");
        }
        for (header, _) in self.imports.iter().filter_map(|import| shelf.get(import)) {
            hasher.update(&header.source_hash);
        }
        hasher.finalize().into()
    }

    /// Gives `work` an empty document that sees this theory's imports alone. That takes a thread
    /// of its own, since a thread's library only grows.
    pub fn within<T: Send>(
        &self,
        shelf: &Shelf,
        timeout: Option<Duration>,
        work: impl FnOnce(Document) -> holm_logic::Result<T> + Send,
    ) -> Result<T, String> {
        let work = || {
            let settings =
                Settings { registry: holm_tactics::registry(), timeout, ..Settings::default() };
            let installed = shelf.install(self.imports.iter().map(String::as_str));
            let done = installed.and_then(|()| work(Document::theory(&self.name, settings)));
            done.map_err(|error| format!("{}: {error}", self.name))
        };
        std::thread::scope(|scope| {
            let thread = crate::batch::worker()
                .spawn_scoped(scope, work)
                .map_err(|cause| format!("cannot start a thread: {cause}"))?;
            thread.join().unwrap_or_else(|_| Err(format!("holm crashed on {}", self.name)))
        })
    }

    /// Checks the theory against its imports alone.
    pub fn check(&self, shelf: &Shelf, timeout: Option<Duration>) -> Result<Checked, String> {
        self.within(shelf, timeout, |document| self.check_in(document, shelf))
    }

    fn check_in(&self, mut document: Document, shelf: &Shelf) -> holm_logic::Result<Checked> {
        kernel::record_proofs(true);
        let start = document.env().length();
        let run = |declaration| {
            let started = std::time::Instant::now();
            (
                document.run(declaration, self.file.line_of(declaration)),
                started.elapsed().as_secs_f64(),
            )
        };
        let reports: Vec<_> = self.declarations.iter().map(run).collect();
        let header = Header {
            module: self.name.clone(),
            imports: self.imports.clone(),
            source_hash: self.source_hash(shelf),
            is_complete: reports.iter().all(|(report, _)| report.error().is_none()),
        };
        Ok(Checked { archive: archive::write(&header, document.env(), start)?, reports })
    }
}
