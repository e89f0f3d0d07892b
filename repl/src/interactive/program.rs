//! `:prove`: works on the obligations of a program one at a time, and writes their proofs into it.

use holm_lang::diagnostic::Result;
use holm_lang::document::{Report, Verdict};
use holm_syntax::ast::{Declaration, DeclarationKind, Program, Tactic, TacticKind};
use holm_syntax::lexer::{self, Token};

use super::files::{Chunk, Rest};
use super::proof::{Proof, Subject};
use super::session::{Session, refusal, typed};
use super::style::say;

/// The latest program, if it has an open obligation. It counts for the exit status while it has.
#[derive(Clone)]
pub struct Unproved {
    name: String,
    /// Its text, with the proofs that have been entered since.
    text: String,
    is_changed: bool,
    /// The names of the obligations that are not proved.
    open: Vec<String>,
    /// What follows it, if it is from the opened file.
    pub after: Option<Rest>,
}

fn parsed(text: &str) -> Result<(Declaration, Box<Program>)> {
    let program = |whole: Declaration| {
        let DeclarationKind::Program(own) = whole.kind.clone() else { return None };
        Some((whole, own))
    };
    holm_syntax::parse(text).pop().and_then(program).ok_or_else(|| refusal("expected a program"))
}

fn case_name(step: &Tactic) -> Option<&str> {
    if let TacticKind::Case { name, .. } = &step.kind { Some(&name.text) } else { None }
}

/// The `text` of a program, in which `case` proves the obligation `name`.
fn with_case(text: &str, name: &str, case: &str) -> Result<String> {
    let (whole, program) = parsed(text)?;
    let (replaced, new) = match &program.proof {
        None => (whole.span.end..whole.span.end, format!("\nproof\n  {case}\nqed")),
        Some(Tactic { kind: TacticKind::Block(steps), span }) => {
            let cases = || steps.iter().take_while(|step| case_name(step).is_some());
            let opener = if text[span.start..].starts_with('{') { "{" } else { "proof" };
            let end = cases().last().map_or(span.start + opener.len(), |last| last.span.end);
            match cases().find(|step| case_name(step) == Some(name)) {
                Some(old) => (old.span.range(), case.into()),
                None => (end..end, format!("\n  {case}")),
            }
        }
        Some(step) => {
            let before = lexer::tokens(&text[..step.span.start]);
            let body = before.iter().rfind(|(token, _)| *token == Token::Fixed("}"));
            let has_tactic = matches!(before.last(), Some((Token::Fixed("by"), _)));
            let old = [if has_tactic { "" } else { "exact " }, &text[step.span.range()]].concat();
            let old = if case_name(step) == Some(name) { "".into() } else { format!("\n  {old}") };
            let start = body.map_or(step.span.start, |(_, span)| span.end);
            (start..whole.span.end, format!("\nproof\n  {case}{old}\nqed"))
        }
    };
    Ok([&text[..replaced.start], &new, &text[replaced.end..]].concat())
}

impl Session {
    /// Keeps the program of this `text` for `:prove`, if its `report` names an open obligation.
    pub fn keep_program(&mut self, text: &str, report: &Report, after: Option<Rest>) {
        if let Some(replaced) = self.state.unproved.take() {
            self.state.status = self.state.status.max((replaced.name != report.name).into());
        }
        let (name, open) = (report.name.clone(), report.open_obligations.clone());
        let unproved = Unproved { name, text: text.into(), is_changed: false, open, after };
        self.state.unproved = Some(unproved).filter(|own| !own.open.is_empty());
    }

    /// Says that `:prove` can go on with the program, if it can.
    pub fn offer_obligation(&self) {
        if let Some(first) = self.state.unproved.as_ref().and_then(|own| own.open.first()) {
            say(format!("`:prove` works on `{first}` step by step."));
        }
    }

    /// Starts the proof of the obligation `name`, or else of the first that is open.
    pub fn begin_obligation(&mut self, name: &str) -> Result<()> {
        let Some(unproved) = self.state.unproved.clone() else {
            return Err(refusal("no program has an open obligation")
                .note("to prove a theorem step by step, state it with no proof"));
        };
        let name = unproved.open.iter().find(|open| name.is_empty() || *open == name).ok_or_else(
            || {
                refusal(format!("`{name}` is no open obligation"))
                    .note(format!("the open ones are: {}", unproved.open.join(" ")))
            },
        )?;
        let goal = self.state.document.obligation(&parsed(&unproved.text)?.1, name);
        let goal = goal.map_err(|error| refusal(error.message))?;
        self.checkpoint();
        self.set_proof_aside();
        self.state.proof = Some(Proof::new(Subject::Obligation(name.clone()), goal));
        self.show_goals(&[]);
        Ok(())
    }

    /// The program's text with all the work on it, if any has been done.
    pub fn changed_program(&self) -> Option<(String, &Unproved)> {
        let unproved = self.state.unproved.as_ref()?;
        let proof = self.state.proof.as_ref().filter(|proof| !proof.steps.is_empty());
        let text = match proof.filter(|proof| matches!(proof.subject, Subject::Obligation(_))) {
            Some(proof) => with_case(&unproved.text, proof.name(), &proof.source()).ok()?,
            None => unproved.is_changed.then(|| unproved.text.clone())?,
        };
        Some((text, unproved))
    }

    /// Checks the program again, now that the proof in progress has closed its obligation.
    pub fn finish_obligation(&mut self) -> Result<()> {
        let (text, unproved) =
            self.changed_program().ok_or_else(|| refusal("no program is open"))?;
        let (after, whole) = (unproved.after.clone(), parsed(&text)?.0);
        let mut document = self.state.document.clone();
        let mut report = document.run(&whole, 0);
        let is_accepted = matches!(report.verdict, Verdict::Accepted { .. });
        if is_accepted {
            // A `sorry` that was typed is meant to stay. One from the file is still to be filled.
            let done = self.state.proof.as_ref().map(Proof::name);
            let is_left = |name: &String| unproved.open.contains(name) && done != Some(name);
            report.open_obligations.retain(is_left);
        }
        self.state.proof = None;
        self.keep_program(&text, &report, after.clone());
        self.state.unproved.iter_mut().for_each(|own| own.is_changed = true);
        self.count(&report);
        self.announce(&typed(&text), &report, usize::MAX);
        self.offer_obligation();
        if is_accepted && report.open_obligations.is_empty() {
            self.state.document = document;
            self.state.script.push_back(Chunk::typed(&text, after.is_none()));
            if after.is_some() {
                self.state.rest = after;
                self.resume();
            }
        }
        Ok(())
    }
}
