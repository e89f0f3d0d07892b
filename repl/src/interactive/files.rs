//! `:load`, `:open` and `:save`.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use holm_lang::diagnostic::Result;
use holm_lang::document::{Report, SourceFile, Verdict};
use holm_lang::store::write_atomically;
use holm_logic::interrupt;
use holm_syntax::ast::{Declaration, DeclarationKind, Tactic, TacticKind};
use holm_syntax::lexer::{Token, tokens};

use super::proof::{Proof, Subject};
use super::session::{Session, complain, refusal, status};
use super::style::{Style, count, say};
use crate::render;

/// A stretch of the session's script.
pub struct Chunk {
    text: String,
    /// Whether a blank line should follow.
    stands_apart: bool,
    /// Where its imports are found, if it may have any.
    folder: Option<PathBuf>,
}

/// What is still to come of an opened file.
#[derive(Clone)]
pub struct Rest {
    file: Rc<SourceFile>,
    start: usize,
}

fn folder_of(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    absolute.parent().map(Path::to_owned).unwrap_or_default()
}

impl Chunk {
    pub fn typed(text: &str, stands_apart: bool) -> Rc<Chunk> {
        Rc::new(Chunk { text: text.into(), stands_apart, folder: None })
    }

    /// A declaration that was entered with `folder` as the place of its imports.
    pub fn declaration(text: &str, folder: &Path) -> Rc<Chunk> {
        Rc::new(Chunk {
            text: text.into(),
            stands_apart: true,
            folder: Some(folder_of(&folder.join("input"))),
        })
    }

    fn of_file(file: &SourceFile, start: usize, end: usize) -> Rc<Chunk> {
        let text = file.text()[start..end].trim_end().into();
        Rc::new(Chunk { text, stands_apart: false, folder: Some(folder_of(file.path())) })
    }

    /// The text, with each import made to mean the same file from the folder `target`.
    fn moved(&self, target: &Path) -> String {
        let mut text = self.text.clone();
        let Some(folder) = self.folder.as_ref().filter(|folder| *folder != target) else {
            return text;
        };
        for declaration in holm_syntax::parse(&self.text).iter().rev() {
            if let DeclarationKind::Import(name) = &declaration.kind
                && !name.text.starts_with(holm_logic::library::PREFIX)
            {
                let path = folder.join(holm_lang::document::import_path(&name.text));
                text.replace_range(
                    name.span.range(),
                    &format!("{:?}", path.strip_prefix(target).unwrap_or(&path)),
                );
            }
        }
        text
    }
}

/// Where a declaration's text ends, a comment on its last line included.
pub fn end_of(text: &str, declaration: &Declaration) -> usize {
    let after = &text[declaration.span.end..];
    let line = after.split_inclusive('\n').next().unwrap_or_default();
    declaration.span.end + if tokens(line).is_empty() { line.len() } else { 0 }
}

pub fn read(path: &Path) -> Result<SourceFile> {
    SourceFile::read(path)
        .map_err(|cause| refusal(format!("cannot read {}: {cause}", path.display())))
}

/// The start of the innermost step of a block that holds the byte `at`.
fn step_at(steps: &[Tactic], at: usize) -> Option<usize> {
    let step = steps.iter().find(|step| step.span.range().contains(&at))?;
    let inner = match &step.kind {
        TacticKind::Case { body, .. } | TacticKind::Have { proof: body, .. } => body,
        _ => step,
    };
    match &inner.kind {
        TacticKind::Block(steps) => step_at(steps, at).or(Some(step.span.start)),
        _ => Some(step.span.start),
    }
}

impl Session {
    /// Checks a whole file, and adds all that it declares.
    pub fn load(&mut self, file: &SourceFile) {
        self.checkpoint();
        self.set_proof_aside();
        let home = self.state.document.folder().to_owned();
        self.state.document.set_folder(folder_of(file.path()));
        let reports = self.state.document.run_file(file, holm_lang::document::When::Now);
        self.state.document.set_folder(home);
        if interrupt::handle().stopped().is_some() {
            self.state = self.earlier.pop().unwrap_or_else(|| self.state.clone());
            return say("Interrupted: nothing is loaded.");
        }
        reports.iter().for_each(|report| self.note(file, report));
        self.known_texts.push(file.text().into());
        self.state
            .script
            .extend([Chunk::of_file(file, 0, file.text().len()), Chunk::typed("", false)]);
        let failed = reports.iter().filter(|report| !report.verdict.is_proved()).count();
        let failures =
            if failed > 0 { format!(", {failed} with an error or a gap") } else { String::new() };
        say(format!(
            "Loaded {}: {}{failures}.",
            file.path().display(),
            count(reports.len(), "declaration")
        ));
    }

    fn note(&mut self, file: &SourceFile, report: &Report) {
        report.remarks.iter().for_each(|remark| say(render::plain(remark)));
        report.error().iter().for_each(|error| complain(file, error));
        self.state.status = self.state.status.max(status(&report.verdict));
    }

    /// Checks a file up to its first failing proof or `sorry`, and continues that proof.
    pub fn open(&mut self, file: &SourceFile) {
        self.state.document.set_folder(folder_of(file.path()));
        self.file = Some((file.path().into(), file.text().into()));
        self.known_texts.push(file.text().into());
        let file = Rc::new(SourceFile::new(file.path(), file.text().into()));
        self.state.rest = Some(Rest { file, start: 0 });
        self.resume();
    }

    /// Goes on with the opened file.
    pub fn resume(&mut self) {
        self.resume_after(0);
    }

    /// Goes on with the opened file, and leaves this many failures as they are.
    pub fn resume_after(&mut self, mut skipped: usize) {
        let Some(Rest { file, start: first }) = self.state.rest.take() else { return };
        let mut start = first;
        for declaration in holm_syntax::parse(file.text()).iter().filter(|d| d.span.start >= first)
        {
            let mut document = self.state.document.clone();
            let report = document.run(declaration, file.line_of(declaration));
            let is_stopped = interrupt::handle().stopped().is_some();
            let is_gap =
                report.error().is_some() && !matches!(report.verdict, Verdict::IllFormed(_));
            if is_stopped || (report.is_theorem && is_gap && skipped == 0) {
                self.state.script.push_back(Chunk::of_file(&file, first, start));
                self.state.rest = Some(Rest { file: file.clone(), start });
                return match is_stopped {
                    true => say(format!("Interrupted at `{}`: `:next` goes on.", report.name)),
                    false => self.reopen(&file, declaration, &report, start),
                };
            }
            skipped = skipped.saturating_sub(is_gap.into());
            self.state.document = document;
            self.note(&file, &report);
            start = end_of(file.text(), declaration);
        }
        self.state
            .script
            .extend([Chunk::of_file(&file, first, file.text().len()), Chunk::typed("", false)]);
        say(format!("Reached the end of {}.", file.path().display()));
    }

    /// Continues a file's proof just before the step at fault. Its text begins at `start`.
    fn reopen(
        &mut self,
        file: &SourceFile,
        declaration: &Declaration,
        report: &Report,
        start: usize,
    ) {
        let text = file.text();
        let end = end_of(text, declaration);
        let after = self.state.rest.clone().map(|rest| Rest { start: end, ..rest });
        let DeclarationKind::Theorem(statement, proof) = &declaration.kind else {
            self.keep_program(text[start..end].trim_end(), report, after);
            self.count(report);
            report.remarks.iter().for_each(|remark| say(render::plain(remark)));
            report.error().iter().for_each(|error| complain(file, error));
            return self.offer_obligation();
        };
        let fault = match &report.verdict {
            Verdict::Failed(error) => {
                complain(file, error);
                Some(error.span.start)
            }
            _ => {
                let is_gap = |(token, _): &(Token, _)| *token == Token::Name("sorry");
                let gap = tokens(&text[declaration.span.range()]).into_iter().find(is_gap);
                gap.map(|(_, span)| declaration.span.start + span.start)
            }
        };
        let steps = match proof {
            Some(Tactic { kind: TacticKind::Block(steps), .. }) => &steps[..],
            _ => proof.as_slice(),
        };
        let after_claim = &text[statement.claim.span.end..declaration.span.end];
        let closers =
            tokens(after_claim).into_iter().take_while(|(token, _)| *token == Token::Fixed(")"));
        self.begin(
            &text[start..statement.claim.span.end + closers.last().map_or(0, |(_, span)| span.end)],
        );
        let Some(mut opened) = self.state.proof.take() else { return };
        let end = steps.last().map(|last| last.span.end);
        let cut = fault.and_then(|at| step_at(steps, at)).or(end).unwrap_or(declaration.span.end);
        if let Some(first) = steps.first().filter(|first| first.span.start < cut) {
            opened =
                self.advance(&opened, text[first.span.start..cut].trim_end()).unwrap_or(opened);
        }
        say(format!(
            "Opened `{}` at line {}. `:skip` leaves it as it is.",
            report.name,
            file.line_at(cut)
        ));
        if let Some(end) = end.filter(|&end| cut < end) {
            say(Style::Faint.paint(&format!("The proof went on: {}", &text[cut..end])));
        }
        opened.origin = self.state.rest.take();
        opened.original_steps = opened.steps.len();
        self.state.rest = after;
        self.state.proof = Some(opened);
        self.show_goals(&[]);
    }

    /// The whole session as the text of a file in the folder `target`.
    fn script(&self, target: &Path) -> String {
        let (mut chunks, mut rest) = (self.state.script.clone(), self.state.rest.as_ref());
        match &self.state.proof {
            Some(Proof { subject: Subject::Obligation(_), .. }) => {}
            Some(proof) if proof.origin.is_some() && proof.steps.len() == proof.original_steps => {
                rest = proof.origin.as_ref();
            }
            Some(proof) => {
                chunks.push_back(Chunk::typed(&proof.source(), false));
                // Until the new proof is finished, the old one may still be wanted.
                if let (Some(from), Some(to)) = (&proof.origin, rest) {
                    let old = from.file.text()[from.start..to.start].trim().replace('\n', "\n-- ");
                    chunks.push_back(Chunk::typed(&format!("-- {old}"), false));
                }
            }
            None => {}
        }
        if let Some((text, program)) = self.changed_program() {
            chunks.push_back(Chunk::typed(&text, false));
            rest = program.after.as_ref().or(rest);
        }
        chunks.extend(
            rest.map(|rest| Chunk::of_file(&rest.file, rest.start, rest.file.text().len())),
        );
        let part = |chunk: &Rc<Chunk>| {
            let is_void = chunk.text.is_empty() && chunk.folder.is_some();
            let ending = if chunk.stands_apart { "\n\n" } else { "\n" };
            if is_void { String::new() } else { chunk.moved(target) + ending }
        };
        chunks.iter().map(part).collect::<String>().trim_end().to_string() + "\n"
    }

    /// The script, if it holds work that no file does.
    pub fn unsaved(&self) -> Option<String> {
        let (path, saved) = self.file.clone().unwrap_or_else(|| ("input".into(), String::new()));
        let script = self.script(&folder_of(&path));
        (!script.split_whitespace().eq(saved.split_whitespace())).then_some(script)
    }

    /// Writes the session to a file. Unless `forced`, no text that the session lacks is replaced.
    pub fn save(&mut self, path: &str, forced: bool) -> Result<()> {
        let path = match (&self.file, path) {
            (Some((known, _)), "") => known.clone(),
            (None, "") => return Err(refusal("say where to save, as in `:save work.holm`")),
            _ => PathBuf::from(path.trim_matches('"')),
        };
        let is_ours = |old: &[u8]| {
            old.is_empty() || self.known_texts.iter().any(|known| known.as_bytes() == old)
        };
        if !forced && path.is_file() && !std::fs::read(&path).is_ok_and(|old| is_ours(&old)) {
            let error =
                refusal(format!("{} holds text that this session does not", path.display()));
            return Err(error.note(format!(
                "choose another name, or replace it with `:save! {}`",
                path.display()
            )));
        }
        let mut script = self.script(&folder_of(&path));
        if self.file.as_ref().is_some_and(|(_, old)| old.contains("\r\n")) {
            script = script.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        write_atomically(&path, script.as_bytes())
            .map_err(|cause| refusal(format!("cannot write {}: {cause}", path.display())))?;
        say(format!("Saved {}.", path.display()));
        if let Some(proof) = &self.state.proof {
            say(format!(
                "`{}` is saved unfinished: `holm repl {}` takes it up again.",
                proof.name(),
                path.display()
            ));
        }
        self.known_texts.push(script.clone());
        self.file = Some((path, script));
        Ok(())
    }
}
