//! The finished theorems in a folder of proofs. Each is read no further than a goal needs it.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use holm_goal::Goal;
use holm_lang::document::{Document, Importer, SourceFile, When};
use holm_logic::prelude::*;
use holm_syntax::ast::{Declaration, DeclarationKind, Tactic};
use holm_syntax::lexer::{Token, tokens};

use crate::{batch, check, render};

pub struct ProofFile {
    pub source: SourceFile,
    declarations: Vec<Declaration>,
}

/// A theorem with no `sorry` in its own proof.
pub struct Stored {
    pub file: Rc<ProofFile>,
    index: usize,
    /// What it concludes, below its quantifiers and premises.
    pub conclusion: Term,
    checked: OnceCell<Result<Checked, String>>,
}

pub struct Checked {
    /// What stands above the theorem.
    pub document: Document,
    /// The goal that its proof starts from.
    pub goal: Goal,
    /// The conclusion, from the premises and from just the assumptions that the proof used.
    pub lemma: Thm,
}

impl ProofFile {
    pub fn read(path: &Path) -> std::io::Result<ProofFile> {
        let source = SourceFile::read(path)?;
        Ok(ProofFile { declarations: holm_syntax::parse(source.text()), source })
    }

    fn is_finished(&self, declaration: &Declaration) -> bool {
        let words = || tokens(&self.source.text()[declaration.span.range()]);
        matches!(declaration.kind, DeclarationKind::Theorem(_, Some(_)))
            && words().iter().all(|(token, _)| *token != Token::Name("sorry"))
    }

    /// Whether it has a finished theorem in a section, as a goal's file has.
    pub fn proves_a_goal(&self) -> bool {
        let mut all = self.declarations.iter();
        all.any(|each| matches!(each.kind, DeclarationKind::Section(..)))
            && all.any(|each| self.is_finished(each))
    }

    /// Reads the statements alone. One that needs the file's own definitions is no verifier's goal.
    fn theorems(self: &Rc<Self>, importer: &Importer) -> Vec<Stored> {
        let (mut document, mut found) = (Document::new(self.source.path(), importer), Vec::new());
        for (index, declaration) in self.declarations.iter().enumerate() {
            match &declaration.kind {
                DeclarationKind::Section(..) | DeclarationKind::End(_) => {
                    document.run(declaration, 0);
                }
                DeclarationKind::Theorem(statement, _) if self.is_finished(declaration) => {
                    let goal = document.state(declaration, statement).map(|stated| stated.goal());
                    let opened = goal.ok().and_then(|goal| conclusion(&goal.target).ok());
                    found.extend(opened.map(|conclusion| Stored {
                        file: self.clone(),
                        index,
                        conclusion,
                        checked: OnceCell::new(),
                    }));
                }
                _ => {}
            }
        }
        found
    }
}

/// The proof files in a folder, which need not exist yet.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let is_empty = folder.read_dir().map_or(!folder.exists(), |mut all| all.next().is_none());
    if is_empty { Ok(Vec::new()) } else { batch::find(&[folder.into()], &[check::EXTENSION]) }
}

/// The theorems of the folder, and what is wrong with each file that cannot be read.
pub fn read(folder: &Path, importer: &Importer) -> (Vec<Stored>, Vec<String>) {
    let (mut theorems, mut faults) = (Vec::new(), Vec::new());
    for path in files(folder).map_err(|fault| faults.push(fault)).unwrap_or_default() {
        match ProofFile::read(&path) {
            Ok(file) => theorems.extend(Rc::new(file).theorems(importer)),
            Err(cause) => faults.push(format!("cannot read {}: {cause}", path.display())),
        }
    }
    (theorems, faults)
}

fn conclusion(claim: &Term) -> Result<Term> {
    Ok(opened(Thm::assume(claim)?)?.concl().clone())
}

/// `claim`, from each of its conjuncts.
fn from_conjuncts(claim: &Term) -> Result<Thm> {
    match claim.formula() {
        Formula::And(left, right) => from_conjuncts(left)?.and(&from_conjuncts(right)?),
        _ if claim.is_true() => Ok(Thm::truth()),
        _ => Ok(Thm::assume(claim)?),
    }
}

/// Removes a theorem's quantifiers and premises, as those of a goal are removed.
fn opened(mut theorem: Thm) -> Result<Thm> {
    loop {
        theorem = theorem.spec_fresh(theorem.hyps())?.1;
        let Some((premise, _)) = theorem.concl().as_imp() else { return Ok(theorem) };
        theorem = theorem.mp(&from_conjuncts(premise)?)?;
    }
}

impl Stored {
    pub fn path(&self) -> &Path {
        self.file.source.path()
    }

    /// Its name, its proof and the text of that.
    pub fn script(&self) -> Option<(&str, &Tactic, &str)> {
        let DeclarationKind::Theorem(statement, Some(proof)) = &self.declaration().kind else {
            return None;
        };
        Some((&statement.name.text, proof, &self.file.source.text()[proof.span.range()]))
    }

    fn declaration(&self) -> &Declaration {
        &self.file.declarations[self.index]
    }

    /// The theorem, or why its proof does not hold. The outer error is an interruption.
    pub fn check(&self, importer: &Importer) -> Result<&Result<Checked, String>> {
        if let Some(known) = self.checked.get() {
            return Ok(known);
        }
        let checked = self.prove(importer).map_err(|reason| {
            format!("the proof in {} does not hold: {reason}", self.path().display())
        });
        interrupt::check_now()?;
        Ok(self.checked.get_or_init(|| checked))
    }

    fn prove(&self, importer: &Importer) -> Result<Checked, String> {
        let (source, declaration) = (&self.file.source, self.declaration());
        let mut document = Document::new(source.path(), importer);
        for earlier in &self.file.declarations[..self.index] {
            document.run_in(source, earlier, When::OnDemand);
        }
        let mut after = document.clone();
        let report = after.run_in(source, declaration, When::Now);
        if let Some(error) = report.error() {
            return Err(format!("line {}: {}", source.line_at(error.span.start), error.message));
        }
        let (DeclarationKind::Theorem(statement, _), Some(sequent)) =
            (&declaration.kind, after.last_sequent())
        else {
            return Err("it is no theorem".into());
        };
        if !holm_logic::axioms::assumptions(sequent).is_empty() {
            return Err("it rests on an `axiom`, a `sorry` or a failed proof".into());
        }
        let stated = document.state(declaration, statement).map_err(|e| render::plain(&e))?;
        let lemma = opened(sequent.clone()).map_err(|error| error.to_string())?;
        Ok(Checked { document, goal: stated.goal(), lemma })
    }
}
