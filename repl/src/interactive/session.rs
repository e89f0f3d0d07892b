//! The state of a session, and what an input does to it.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use holm_goal::Settings;
use holm_lang::diagnostic::Diagnostic;
use holm_lang::document::{Document, Importer, Report, SourceFile, Verdict};
use holm_lang::print::Printer;
use holm_logic::env::Event;
use holm_logic::{Item, interrupt};
use holm_syntax::ast::{Declaration, DeclarationKind, Span};
use holm_syntax::lexer::Token::Fixed;

use super::files::{Chunk, Rest};
use super::input;
use super::program::Unproved;
use super::proof::Proof;
use super::style::{Style, say, wrap};
use crate::batch::Limits;
use crate::render;

/// All that `:undo` takes back.
#[derive(Clone)]
pub struct State {
    pub document: Document,
    /// The text of what has been declared.
    pub script: im::Vector<Rc<Chunk>>,
    pub proof: Option<Proof>,
    pub unproved: Option<Unproved>,
    /// What is still to come of an opened file.
    pub rest: Option<Rest>,
    /// The exit status that the declarations so far deserve.
    pub status: u8,
    /// A proof has just been finished, and no `qed` has been said for it.
    pub awaits_qed: bool,
}

pub struct Session {
    pub state: State,
    pub settings: Settings,
    pub undone: Vec<State>,
    pub earlier: Vec<State>,
    /// The last input, with the state and the number of earlier states before it.
    last: Option<(String, State, usize)>,
    /// The file that `:save` writes by default, and what was last read from it or written to it.
    pub file: Option<(PathBuf, String)>,
    /// The texts of the files read or written so far, which `:save` may replace.
    pub known_texts: Vec<String>,
    pub width: usize,
    pub unicode: bool,
    pub is_over: bool,
}

/// An error that is about no source text.
pub fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Span::default(), message)
}

/// Typed text, as a file for errors to point into.
pub fn typed(text: &str) -> SourceFile {
    SourceFile::new("input", text.into())
}

/// Prints an error, with its source if it has a place.
pub fn complain(file: &SourceFile, error: &Diagnostic) {
    if error.span == Span::default() {
        say(format!("{} {}", Style::Error.paint("error:"), render::plain(error)));
    } else {
        say(render::error(file, error).trim_end());
    }
}

impl Session {
    pub fn new(path: Option<&Path>, limits: &Limits, unicode: bool) -> Self {
        let settings = crate::check::settings(limits);
        let document =
            Document::new(path.unwrap_or(Path::new("input")), &Importer::new(settings.clone()));
        Session {
            state: State {
                document,
                script: im::Vector::new(),
                proof: None,
                unproved: None,
                rest: None,
                status: 0,
                awaits_qed: false,
            },
            settings,
            undone: Vec::new(),
            earlier: Vec::new(),
            last: None,
            file: path.map(|path| (path.into(), String::new())),
            known_texts: Vec::new(),
            width: 100,
            unicode,
            is_over: false,
        }
    }

    pub fn printer(&self) -> Printer<'_> {
        Printer::new(self.state.document.env()).width(self.width - 2).unicode(self.unicode)
    }

    /// Makes the present state one that `:undo` returns to.
    pub fn checkpoint(&mut self) {
        self.earlier.push(self.state.clone());
        self.undone.clear();
    }

    /// The exit status of a script: whether all that it stated was proved.
    pub fn conclude(&self) -> u8 {
        if let Some(proof) = &self.state.proof {
            say(format!("`{}` is not proved.", proof.name()));
        }
        self.state.status.max((self.state.proof.is_some() || self.state.unproved.is_some()).into())
    }

    /// Counts a report for the exit status, unless `:prove` may yet mend its program.
    pub fn count(&mut self, report: &Report) {
        if report.open_obligations.is_empty() {
            self.state.status = self.state.status.max(status(&report.verdict));
        }
    }

    /// Whether `text` can be entered as it is, or needs another line.
    pub fn is_complete(&self, text: &str) -> bool {
        if input::is_command(text) {
            return true;
        }
        let joined = self.continued(text);
        let (state, text) =
            joined.as_ref().map_or((&self.state, text), |(text, state, _)| (state, text));
        if input::may_end(text) {
            return false;
        }
        match &state.proof {
            Some(proof) if !input::begins_declaration(text) => proof.is_complete(text),
            _ => match holm_syntax::parse(text).last().map(|last| (&last.kind, last.span)) {
                Some((DeclarationKind::Invalid { error, is_theorem, .. }, span))
                    if error.incomplete =>
                {
                    *is_theorem && input::split_at(&text[span.range()], "proof").is_some()
                }
                _ => true,
            },
        }
    }

    /// The last input with `text` after it, if `text` makes sense only so, and the state before it.
    fn continued(&self, text: &str) -> Option<(String, State, usize)> {
        let (last, state, depth) = self.last.as_ref()?;
        let is_stray = self.state.proof.is_none()
            && (matches!(input::first_token(text), Some(Fixed("by" | "proof")))
                || text.starts_with(' ') && !input::begins_declaration(text))
            && input::begins_declaration(last)
            && !matches!(input::first_token(last), Some(Fixed("theorem" | "lemma")));
        (input::continues(text) || is_stray)
            .then(|| (format!("{last}\n{text}"), state.clone(), *depth))
    }

    /// Acts on one input: a command, declarations, or proof steps.
    pub fn enter(&mut self, text: &str) {
        if input::is_command(text) {
            self.last = None;
            return self.command(text.trim());
        }
        let mut text = text.to_string();
        if let Some((joined, state, depth)) = self.continued(&text) {
            (text, self.state) = (joined, state);
            self.earlier.truncate(depth);
        }
        if input::first_token(&text).is_some() {
            self.last = Some((text.clone(), self.state.clone(), self.earlier.len()));
        }
        self.feed(&text);
    }

    pub fn feed(&mut self, text: &str) {
        let first = input::first_token(text);
        let declares = input::begins_declaration(text) || first == Some(Fixed("end"));
        match &mut self.state.proof {
            _ if text.trim().is_empty() => {}
            Some(proof) if first.is_none() => proof.comment(text),
            None if first.is_none() => self.state.script.push_back(Chunk::typed(text, false)),
            Some(_) if !declares => self.prove(text),
            None if first == Some(Fixed("qed")) && self.state.awaits_qed => {
                self.state.awaits_qed = false;
                self.feed(input::split_at(text, "qed").unwrap_or_default().1);
            }
            None if !declares => {
                let advice = "state one, as in `theorem easy (n : nat) : n <= n + 1`; `eval TERM` computes; `:help` lists the rest";
                complain(&typed(text), &refusal("no proof is in progress").note(advice));
            }
            _ => self.declare(text),
        }
    }

    /// Runs typed declarations, up to the first that fails or that opens a proof.
    fn declare(&mut self, text: &str) {
        let (file, mut start) = (typed(text), 0);
        for declaration in holm_syntax::parse(text) {
            let end = super::files::end_of(text, &declaration);
            let source = text[std::mem::replace(&mut start, end)..end].trim();
            if matches!(declaration.kind, DeclarationKind::Eval(_)) {
                let report = self.state.document.clone().run(&declaration, 0);
                self.count(&report);
                self.announce(&file, &report, usize::MAX);
                continue;
            }
            self.checkpoint();
            self.set_proof_aside();
            self.state.awaits_qed = false;
            let unfinished = input::split_at(source, "proof")
                .filter(|(_, steps)| input::split_at(steps, "qed").is_none());
            match (&declaration.kind, unfinished) {
                (DeclarationKind::Theorem(_, None), _) => {
                    self.begin(source);
                    self.show_goals(&[]);
                }
                (DeclarationKind::Invalid { is_theorem: true, .. }, Some((header, steps))) => {
                    self.begin(header.trim_end());
                    if self.state.proof.is_some() {
                        self.prove(&format!("proof {steps}"));
                    }
                }
                _ => self.declare_whole(&file, &declaration, source),
            }
        }
    }

    fn declare_whole(&mut self, file: &SourceFile, declaration: &Declaration, source: &str) {
        let mut document = self.state.document.clone();
        let (length, mut report) = (document.env().length(), document.run(declaration, 0));
        if matches!(report.verdict, Verdict::Accepted { .. }) {
            // A typed `sorry` is meant to stay.
            report.open_obligations.clear();
        }
        let is_program = matches!(declaration.kind, DeclarationKind::Program(_));
        if is_program {
            self.keep_program(source, &report, None);
        }
        self.count(&report);
        if matches!(report.verdict, Verdict::Accepted { .. }) {
            self.state.document = document;
            let (text, part) = (file.text(), declaration.span.range());
            let kept = holm_hammer::apply_suggestions(text, part.clone(), &report.remarks);
            let source = &source.replacen(&text[part], &kept, 1);
            self.state.script.push_back(Chunk::declaration(source, self.state.document.folder()));
        }
        let is_import = matches!(declaration.kind, DeclarationKind::Import(_));
        self.announce(file, &report, if is_import { usize::MAX } else { length });
        let is_failed = matches!(report.verdict, Verdict::Failed(_));
        if is_failed && is_program {
            say(format!("`{}` is not added.", report.name));
            self.offer_obligation();
        } else if is_failed && interrupt::handle().stopped().is_none() {
            say(format!(
                "`{}` is not added. State it without a proof to work on it step by step.",
                report.name
            ));
        }
    }

    /// Says what came of a declaration, and what it added to the environment from `length` on.
    pub fn announce(&self, file: &SourceFile, report: &Report, length: usize) {
        report.remarks.iter().for_each(|remark| say(render::plain(remark)));
        match &report.verdict {
            Verdict::Failed(error) | Verdict::IllFormed(error) => complain(file, error),
            verdict if report.is_theorem => announce_theorem(&report.name, verdict),
            _ => self.list_additions(length),
        }
    }

    fn list_additions(&self, length: usize) {
        let (env, mut facts) = (self.state.document.env(), Vec::new());
        for event in env.events_since(length.min(env.length())) {
            let Event::Entry(entry) = event else { continue };
            match entry.item() {
                _ if entry.is_hidden() => {}
                Ok(Item::Constant(constant)) => {
                    say(format!("{} : {}", entry.name(), self.printer().ty(constant.ty())))
                }
                Ok(Item::Fact(_)) => facts.push(entry.name().to_string()),
                _ => say(format!("type {}", entry.name())),
            }
        }
        if !facts.is_empty() {
            say(Style::Faint.paint(&wrap(&format!("facts: {}", facts.join(", ")), self.width)));
        }
    }
}

/// The exit status that a verdict deserves.
pub fn status(verdict: &Verdict) -> u8 {
    if verdict.is_ill_formed() { 2 } else { (!verdict.is_proved()).into() }
}

/// Says that a theorem stands, and on what.
pub fn announce_theorem(name: &str, verdict: &Verdict) {
    let Verdict::Accepted { axioms, gaps } = verdict else { return };
    if !gaps.is_empty() {
        say(format!("`{name}` is not proved: it rests on the `sorry` in `{}`.", gaps.join("`, `")));
    } else if axioms.is_empty() {
        say(format!("{} `{name}`.", Style::Success.paint("Proved")));
    } else {
        say(format!(
            "{} `{name}`, assuming `{}`.",
            Style::Success.paint("Proved"),
            axioms.join("`, `")
        ));
    }
}
