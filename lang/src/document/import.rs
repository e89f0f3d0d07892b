//! `import`: finding a file, checking it once, and taking its names.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use holm_goal::Settings;
use holm_logic::{Env, Map, library};
use holm_syntax::ast::Name;

use super::{Document, SourceFile, Verdict, When};
use crate::diagnostic::{Diagnostic, Result};
use crate::names;
use crate::store::Store;

/// What the documents of one run share: the settings, and the files that they have imported.
#[derive(Clone)]
pub struct Importer(Rc<Shared>);

struct Shared {
    settings: Rc<Settings>,
    store: Option<Arc<Store>>,
    checked: RefCell<Map<String, Rc<Module>>>,
    /// The files whose imports are being checked, outermost first.
    importing: RefCell<Vec<String>>,
}

struct Module {
    env: Env,
    /// The first ill-formed declaration. A failed proof needs no word: it marks what uses it.
    fault: Option<String>,
}

impl Importer {
    /// An importer that has read no file.
    pub fn new(settings: Settings) -> Self {
        Self::with_store(settings, None)
    }

    /// The same, with certificates for the proofs in files.
    pub fn with_store(settings: Settings, store: Option<Arc<Store>>) -> Self {
        Self(Rc::new(Shared {
            settings: Rc::new(settings),
            store,
            checked: RefCell::default(),
            importing: RefCell::default(),
        }))
    }

    /// What holds for the whole run.
    pub fn settings(&self) -> &Rc<Settings> {
        &self.0.settings
    }

    pub(super) fn store(&self) -> Option<&Arc<Store>> {
        self.0.store.as_ref()
    }

    /// The files that have been imported.
    pub fn files(&self) -> Vec<PathBuf> {
        self.0.checked.borrow().keys().map(PathBuf::from).collect()
    }

    fn check(&self, file: &SourceFile) -> Module {
        let mut document = Document::new(file.path(), self);
        let fault = document.run_file(file, When::OnDemand).into_iter().find_map(|report| {
            let Verdict::IllFormed(error) = report.verdict else { return None };
            let place = format!("{}:{}", file.path().display(), file.line_at(error.span.start));
            Some(
                [format!("{place}: {}", error.message)]
                    .into_iter()
                    .chain(error.notes)
                    .collect::<Vec<_>>()
                    .join("\n"),
            )
        });
        Module { env: document.env, fault }
    }
}

/// The same for every path to one file. It is absolute, so it is never a theory's name.
pub fn module_name(path: &Path) -> String {
    let absolute = path.canonicalize().or_else(|_| std::path::absolute(path));
    absolute.unwrap_or_else(|_| Path::new("/").join(path)).display().to_string()
}

/// `A.B` is the file `A/B.holm`. A path in quotes stands for itself.
pub fn import_path(name: &str) -> PathBuf {
    if name.ends_with(".holm") {
        name.into()
    } else {
        format!("{}.holm", name.replace('.', "/")).into()
    }
}

impl Document {
    pub(super) fn import(&mut self, name: &Name) -> Result<()> {
        if name.text.starts_with(library::PREFIX) {
            return self.require_theory(name);
        }
        let error = |message: String| Diagnostic::new(name.span, message);
        if self.is_theory {
            return Err(error("a theory of the library may import only others of it".into()));
        }
        let path = self.folder.join(import_path(&name.text));
        let (shared, key) = (&self.importer.0, module_name(&path));
        let mut chain = shared.importing.borrow().clone();
        chain.push(self.env.module().to_string());
        if let Some(start) = chain.iter().position(|module| *module == key) {
            let cycle = format!("{} imports {key}", chain[start..].join(" imports "));
            return Err(error("the imports form a cycle".into()).note(cycle));
        }
        let known = shared.checked.borrow().get(&key).cloned();
        let module = match known {
            Some(module) => module,
            None => {
                let file = SourceFile::read(&path)
                    .map_err(|cause| error(format!("cannot read {}: {cause}", path.display())))?;
                let outer = shared.importing.replace(chain);
                let module = Rc::new(self.importer.check(&file));
                shared.importing.replace(outer);
                shared.checked.borrow_mut().insert(key, module.clone());
                module
            }
        };
        self.env.import(&module.env);
        match &module.fault {
            Some(fault) => Err(error(format!("{} has an error", path.display())).note(fault)),
            None => Ok(()),
        }
    }

    /// The library is in scope already, so importing a theory only checks its name.
    fn require_theory(&self, name: &Name) -> Result<()> {
        let library = library::env();
        let theories = || library.entries().map(|entry| &**entry.module());
        if self.is_theory || theories().any(|theory| theory == name.text) {
            return Ok(());
        }
        let mut error =
            Diagnostic::new(name.span, format!("the library has no theory `{}`", name.text));
        error.notes.extend(names::did_you_mean(&name.text, theories()));
        Err(error)
    }
}
