//! The document engine, which checks declarations one after another for the REPL and for batches.
//!
//! # Adding a tactic
//!
//! A tactic gives new goals, and a way to turn their theorems into that of the old goal. It cannot
//! make a false theorem, so it needs no review. This one swaps the sides of a disjunction.
//!
//! ```
//! use holm_goal::{Call, Context, Goal, Progress, Settings, Tactic};
//! use holm_lang::document::{Document, Importer, SourceFile, When};
//! use holm_logic::prelude::*;
//!
//! fn swap(_: &Context, goal: &Goal, _: &Call) -> Result<Progress> {
//!     let Some((p, q)) = goal.target.as_or() else { fail!("{} is no disjunction", goal.target) };
//!     let (given_q, given_p) = (Thm::assume(q)?.or_right(p)?, Thm::assume(p)?.or_left(q)?);
//!     let swapped = goal.with_target(q.or(p)?);
//!     Ok(Progress::one(swapped, move |theorem| theorem.or_cases(&given_q, &given_p)))
//! }
//!
//! let example = r"theorem t (p : bool) : ~p \/ p by { swap; exact excluded_middle p }";
//! let tactic = Tactic { name: "swap", syntax: "swap", help: "Swaps sides.", example, run: swap };
//! let registry = holm_tactics::registry().with(&[tactic]);
//!
//! holm_stdlib::load()?;
//! let importer = Importer::new(Settings { registry, ..Settings::default() });
//! let file = SourceFile::new("example.holm", example.into());
//! let reports = Document::new(file.path(), &importer).run_file(&file, When::Now);
//! assert!(reports[0].verdict.is_proved());
//! # Ok::<(), Error>(())
//! ```

mod attribute;
mod failure;
mod import;
mod program;
mod proofs;
mod report;
mod section;
mod source;
mod theorem;

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use holm_goal::{Context, Settings};
use holm_logic::certificate::Digest;
use holm_logic::env::Source;
use holm_logic::{Env, Thm, interrupt, library};
use holm_syntax::ast::{Declaration, DeclarationKind};

pub use failure::{Findings, vacuity};
pub use import::{Importer, import_path, module_name};
use proofs::{Proofs, Stored};
pub use report::{Report, Verdict};
pub use source::SourceFile;
pub use theorem::Stated;

use crate::diagnostic::{Diagnostic, Result};
use crate::{declare, notation};

/// What the declarations so far have made. A copy costs nothing, so undo is keeping the old one.
#[derive(Clone)]
pub struct Document {
    env: Env,
    /// Where imports are looked for.
    folder: PathBuf,
    importer: Importer,
    /// Whether this is a theory of the library, whose facts serve the tactics as soon as they stand.
    is_theory: bool,
    section: Option<section::Section>,
    /// A digest of the attributes declared so far.
    marks: Digest,
    /// The certificates of the declaration being checked, if it comes from a file.
    stored: Option<Stored>,
    /// When the theorem being checked is proved.
    when: When,
    /// See [`Document::last_sequent`].
    sequent: Option<Thm>,
    /// The file of the program being checked, whose report names lines.
    source: Option<Rc<SourceFile>>,
}

/// When a theorem's proof is run or replayed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    /// At once, so that its report tells how it went.
    Now,
    /// Once another proof uses it, if any does. If it fails then, it marks that proof.
    OnDemand,
}

impl Document {
    /// An empty document on this thread's library, as if in the file at `path`.
    pub fn new(path: &Path, importer: &Importer) -> Self {
        let folder = path.parent().map(Path::to_owned).unwrap_or_default();
        Self { folder, ..Self::empty(&import::module_name(path), importer.clone()) }
    }

    /// An empty theory of the library. This thread's library must hold just what it imports.
    pub fn theory(name: &str, settings: Settings) -> Self {
        Self { is_theory: true, ..Self::empty(name, Importer::new(settings)) }
    }

    fn empty(module: &str, importer: Importer) -> Self {
        let mut env = library::env();
        env.enter_module(module);
        let (folder, marks) = Default::default();
        Self {
            env,
            folder,
            importer,
            is_theory: false,
            section: None,
            marks,
            stored: None,
            when: When::Now,
            sequent: None,
            source: None,
        }
    }

    /// The names in scope.
    pub fn env(&self) -> &Env {
        &self.env
    }

    /// The latest theorem proved, with the section's assumptions that it used as its hypotheses.
    pub fn last_sequent(&self) -> Option<&Thm> {
        self.sequent.as_ref()
    }

    /// Where imports are looked for.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Looks for later imports in another folder.
    pub fn set_folder(&mut self, folder: PathBuf) {
        self.folder = folder;
    }

    /// What tactics may consult here, while they work on `declaration`.
    pub fn context<'a>(&'a self, declaration: &'a str) -> Context<'a> {
        Context::new(&self.env, self.importer.settings(), declaration)
    }

    fn proofs(&self, declaration: &str) -> Proofs {
        let (env, settings) = (self.env.clone(), self.importer.settings().clone());
        Proofs { env, settings, declaration: declaration.into(), stored: self.stored.clone() }
    }

    /// Checks each declaration of `file`. One that fails hides none after it.
    pub fn run_file(&mut self, file: &SourceFile, when: When) -> Vec<Report> {
        file.declarations().map(|declaration| self.run_in(file, &declaration, when)).collect()
    }

    /// [`Document::run`] on a declaration of `file`, with the importer's certificates.
    pub fn run_in(&mut self, file: &SourceFile, declaration: &Declaration, when: When) -> Report {
        let (text, start) = (&file.text()[declaration.span.range()], self.env.length());
        self.stored =
            self.importer.store().map(|store| Stored::new(store, text, &self.env, self.marks));
        self.when = when;
        let is_program = matches!(declaration.kind, DeclarationKind::Program(_));
        self.source = is_program.then(|| file.clone().into());
        let report = self.run(declaration, file.line_of(declaration));
        (self.when, self.source) = (When::Now, None);
        if self.stored.take().is_some() {
            self.marks = proofs::extend_marks(self.marks, &self.env, start);
        }
        report
    }

    /// Checks one declaration, which stands on this line, and adds what it declares.
    /// A theorem whose proof fails is added too, marked as `sorry`.
    pub fn run(&mut self, declaration: &Declaration, line: u32) -> Report {
        let mut report = Report::new(declaration, line);
        self.env.set_source(Source { doc: declaration.doc.as_deref().map(Into::into), line });
        let limit = self.time_limit(declaration);
        if let Err(error) =
            interrupt::with_timeout(limit, || self.dispatch(declaration, &mut report))
        {
            report.verdict = Verdict::IllFormed(error);
            declare::withhold(&mut self.env, declaration);
        }
        if self.is_theory {
            library::install(self.env.clone());
        }
        report
    }

    /// How long `declaration` may take. An import has no limit, since its declarations each have one.
    pub fn time_limit(&self, declaration: &Declaration) -> Option<Duration> {
        let is_import = matches!(declaration.kind, DeclarationKind::Import(_));
        self.importer.settings().timeout.filter(|_| !is_import)
    }

    fn dispatch(&mut self, declaration: &Declaration, report: &mut Report) -> Result<()> {
        use DeclarationKind::*;
        match &declaration.kind {
            Invalid { error, .. } => Err(error.clone().into()),
            Import(name) => self.import(name),
            Axiom(statement) => self.axiom(declaration, statement),
            Theorem(statement, proof) => {
                self.theorem(declaration, statement, proof.as_ref(), report)
            }
            Attribute(attributes, names) => names
                .iter()
                .try_for_each(|name| attribute::apply_to_name(&mut self.env, attributes, name)),
            Infix { associativity, precedence, symbol, function } => notation::declare_infix(
                &mut self.env,
                *associativity,
                *precedence,
                symbol,
                function,
            ),
            Def(_) | Datatype(_) | Record(..) | Abbreviation(..) | Typedef(..) | Inductive(_) => {
                self.definition(declaration, report)
            }
            Section(name, parameters) => self.begin_section(name, parameters),
            Assume(statement) => self.assume(statement),
            End(name) => self.end_section(name.as_ref(), declaration.span),
            Instance { name, section, arguments, proof } => {
                self.instance(name, (section, arguments), proof.as_ref(), report)
            }
            Program(program) => self.program(declaration, program, report),
            Eval(term) => self.evaluate(term, report),
        }
    }

    fn evaluate(&self, written: &holm_syntax::ast::Term, report: &mut Report) -> Result<()> {
        let term = crate::elaborate::term(&self.env, &[], written, None)?;
        let blame = |error| Diagnostic::from_logic(written.span, &error, &self.env);
        let equation = holm_rewrite::evaluate(&self.env, &term).map_err(blame)?;
        let (_, value) = equation.sides().map_err(|error| blame(error.into()))?;
        let printed = crate::print::Printer::new(&self.env).term(value);
        report.remarks.push(Diagnostic::new(written.span, printed));
        Ok(())
    }

    fn definition(&mut self, declaration: &Declaration, report: &mut Report) -> Result<()> {
        attribute::check(&declaration.attributes)?;
        let (mut env, proofs) = (self.env.clone(), self.proofs(&report.name));
        let context = proofs.context();
        declare::run_within(&context, &mut env, self.locals(), declaration)?;
        report.take_remarks(&context);
        report.verdict = Verdict::of_definition(&env, self.env.length());
        let start = std::mem::replace(&mut self.env, env).length();
        self.enrol(start, 0);
        Ok(())
    }
}
