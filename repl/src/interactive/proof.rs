//! A proof in progress: its steps, the blocks that are open in it, and its end.

use std::cell::RefCell;
use std::rc::Rc;

use holm_goal::{Context, Goal, Progress, ProofState, Tactic};
use holm_lang::diagnostic::{Diagnostic, Result};
use holm_lang::document::{Stated, Verdict};
use holm_lang::script;
use holm_logic::interrupt;
use holm_syntax::ast::{Declaration, DeclarationKind, Span};
use holm_syntax::lexer::Token::Fixed;

use super::files::{Chunk, Rest};
use super::input;
use super::session::{Session, announce_theorem, complain, refusal, status, typed};
use super::style::{count, say};
use crate::render;

/// What a proof is of.
#[derive(Clone)]
pub enum Subject {
    /// A theorem, and its statement as it was typed.
    Theorem(Rc<Stated>, Rc<str>),
    /// The obligation of this name, of the program that is not proved.
    Obligation(String),
}

#[derive(Clone)]
pub struct Proof {
    pub subject: Subject,
    /// The state after the last step that is in no open block.
    closed: ProofState,
    /// Every input so far.
    pub steps: im::Vector<Rc<Step>>,
    /// The inputs since `closed`, which are run again with each new one until their blocks close.
    open: String,
    /// The goals at the place of the next step.
    pub goals: Vec<Goal>,
    /// The opened file, from this theorem on.
    pub origin: Option<Rest>,
    /// How many of the steps came from that file.
    pub original_steps: usize,
}

/// One accepted input.
pub struct Step {
    pub text: String,
    /// How many blocks are open around its first word.
    pub depth: usize,
    /// How many goals it made in place of one, or `None` if it is no plain step.
    pub subgoals: Option<usize>,
}

thread_local! {
    static SEEN: RefCell<Vec<Goal>> = const { RefCell::new(Vec::new()) };
}

/// Notes its goal and changes nothing. It shows the goals inside a block that is still open.
const LOOK: Tactic = Tactic {
    name: "_look",
    syntax: "_look",
    help: "",
    example: "",
    run: |_, goal, _| {
        SEEN.with_borrow_mut(|seen| seen.push(goal.clone()));
        Ok(Progress::unchanged(goal.clone()))
    },
};

/// Steps with their open blocks closed, each after `ending`.
fn closed_by(steps: &str, ending: &str) -> String {
    let endings = (0..input::open_blocks(steps)).map(|_| format!("\n{ending} }}"));
    input::terminated(steps) + &endings.collect::<String>()
}

/// The steps of an input without a leading `proof` or `by`, whether the proof ends with them, and
/// what follows its `qed`.
fn parts(text: &str) -> (&str, bool, &str) {
    let after = |word| input::split_at(text, word).unwrap_or_default().1;
    let (text, ends) = match input::first_token(text) {
        Some(Fixed("proof")) => (after("proof"), false),
        Some(Fixed("by")) => (after("by"), true),
        _ => (text, false),
    };
    match input::split_at(text, "qed") {
        Some((steps, after)) => (steps, true, after),
        None => (text, ends, ""),
    }
}

impl Proof {
    pub fn new(subject: Subject, goal: Goal) -> Self {
        let (closed, goals) = (ProofState::new(goal.clone()), vec![goal]);
        let (steps, open) = Default::default();
        Proof { subject, closed, steps, open, goals, origin: None, original_steps: 0 }
    }

    pub fn name(&self) -> &str {
        match &self.subject {
            Subject::Theorem(stated, _) => stated.name(),
            Subject::Obligation(name) => name,
        }
    }

    pub fn depth(&self) -> usize {
        input::open_blocks(&self.open)
    }

    pub fn is_complete(&self, text: &str) -> bool {
        let (steps, ends, _) = parts(text);
        let all = format!("{}{steps}", self.open);
        if input::first_token(text) == Some(Fixed("by")) {
            return input::first_token(steps).is_some()
                && !holm_syntax::parse_steps(&all).is_err_and(|e| e.incomplete);
        }
        // A `calc` in an open block goes on as one outside does.
        let last_block =
            steps.rsplit_once('{').filter(|_| input::open_blocks(steps) > 0).map(|(_, last)| last);
        let ends_early = holm_syntax::parse_steps(&all).is_err_and(|error| error.incomplete);
        let can_close = || holm_syntax::parse_steps(&closed_by(&all, "")).is_ok();
        ends || !(input::may_end(last_block.unwrap_or(steps)) || (ends_early && !can_close()))
    }

    pub fn comment(&mut self, text: &str) {
        self.steps.push_back(
            Step { text: text.trim().into(), depth: self.depth(), subgoals: None }.into(),
        );
    }

    /// The theorem, or the `case`, as a file would have it. What is not proved yet is left to `sorry`.
    pub fn source(&self) -> String {
        let mut text = String::new();
        for step in &self.steps {
            text += &format!("{}{}\n", "  ".repeat(step.depth + 1), input::terminated(&step.text));
        }
        for depth in (1..=self.depth()).rev() {
            text += &format!("{0}  all_goals sorry\n{0}}}\n", "  ".repeat(depth));
        }
        if self.closed.goals().len() > 0 {
            text += "  all_goals sorry\n";
        }
        match &self.subject {
            Subject::Theorem(_, header) => format!("{header}\nproof\n{text}qed"),
            Subject::Obligation(name) => format!("case {name} {{\n{text}}}").replace('\n', "\n  "),
        }
    }
}

impl Session {
    /// Starts the proof of the theorem that `header` states, or else says what is wrong with it.
    pub fn begin(&mut self, header: &str) {
        let declaration = holm_syntax::parse(header).pop();
        let stated = match &declaration {
            Some(whole @ Declaration { kind: DeclarationKind::Theorem(statement, _), .. }) => {
                let state = || self.state.document.state(whole, statement);
                interrupt::with_timeout(self.settings.timeout, state)
            }
            Some(Declaration { kind: DeclarationKind::Invalid { error, .. }, .. }) => {
                Err(error.clone().into())
            }
            _ => Err(refusal("expected a theorem")),
        };
        match stated {
            Ok(stated) => {
                let env = self.state.document.env();
                let examine =
                    || holm_lang::document::Findings::of(env, &stated.goal(), "the theorem", false);
                let findings = interrupt::with_timeout(self.settings.timeout, examine);
                if findings.counterexample.is_some() {
                    say(format!("Warning: {}.", findings.notes.join("; ")));
                }
                let goal = stated.goal();
                self.state.proof =
                    Some(Proof::new(Subject::Theorem(stated.into(), header.into()), goal));
            }
            Err(error) => {
                complain(&typed(header), &error);
                self.state.status = self.state.status.max(status(&Verdict::IllFormed(error)));
            }
        }
    }

    /// Gives up the proof in progress. One from a file goes back among what is still to come.
    pub fn set_proof_aside(&mut self) {
        let Some(proof) = self.state.proof.take() else { return };
        let way_back = if proof.origin.is_some() {
            "`:next` opens it again"
        } else {
            "`:undo` brings it back"
        };
        say(format!("`{}` is set aside, unproved: {way_back}.", proof.name()));
        match proof.origin {
            Some(origin) => self.state.rest = Some(origin),
            None if matches!(proof.subject, Subject::Obligation(_)) => {}
            None => self.state.status = self.state.status.max(1),
        }
    }

    /// Runs typed steps, and shows the goals that they leave.
    pub fn prove(&mut self, text: &str) {
        let Some(proof) = self.state.proof.clone() else { return };
        let (steps, ends, after) = parts(text);
        let has_steps = input::first_token(steps).is_some();
        if has_steps {
            match self.advance(&proof, steps.trim()) {
                Ok(next) => {
                    self.checkpoint();
                    self.state.proof = Some(next);
                }
                Err(error) => return complain(&typed(steps.trim()), &error),
            }
        }
        match self.state.proof.as_ref().map(|proof| (proof.closed.goals().len(), proof.depth())) {
            Some((0, _)) => {
                self.finish();
                self.state.awaits_qed = !ends;
                self.feed(after);
            }
            Some((left, depth)) if ends => {
                let open = if depth > 0 { count(depth, "block") } else { count(left, "goal") };
                let error = refusal(format!("the proof is not finished: {open} still open"));
                complain(&typed(text), &error.note("go on, or give it up with `:abort`"));
                self.show_goals(&proof.goals);
            }
            _ if has_steps || text.contains(' ') => self.show_goals(&proof.goals),
            _ => {}
        }
    }

    /// The proof after some more steps. The spans of an error count from their start.
    pub fn advance(&self, proof: &Proof, steps: &str) -> Result<Proof> {
        let all = format!("{}{steps}", proof.open);
        let mut settings = self.settings.clone();
        settings.registry = settings.registry.with(&[LOOK]);
        let context = Context::new(self.state.document.env(), &settings, proof.name());
        let is_open = input::open_blocks(&all) > 0;
        // `_stop` is no tactic, so the run ends there, before any block is asked to be finished.
        let text = if is_open { closed_by(&all, "all_goals _look; _stop") } else { all.clone() };
        let outcome = holm_syntax::parse_steps(&text).map_err(Diagnostic::from).and_then(|steps| {
            interrupt::with_timeout(settings.timeout, || {
                script::run(&context, &proof.closed, &steps)
            })
        });
        let (seen, mut next) = (SEEN.take(), proof.clone());
        let print = |remark| Diagnostic::printed(Span::default(), &remark, &self.printer());
        let remarks = Vec::from_iter(context.remarks.take().into_iter().map(print));
        let kept = holm_hammer::apply_suggestions(&all, proof.open.len()..all.len(), &remarks);
        match outcome {
            Ok(state) if !is_open => {
                next.goals = state.goals().cloned().collect();
                (next.closed, next.open) = (state, String::new());
            }
            Err(error)
                if error.span.start < all.len() || interrupt::handle().stopped().is_some() =>
            {
                let shift = |offset: usize| offset.saturating_sub(proof.open.len());
                let span =
                    Span::new(shift(error.span.start), shift(error.span.end).min(steps.len()));
                return Err(Diagnostic { span, ..error });
            }
            _ => {
                (next.goals, next.open) =
                    (seen, input::terminated(&(proof.open.clone() + &kept)) + "\n")
            }
        }
        remarks.iter().for_each(|remark| say(render::plain(remark)));
        let is_plain = next.depth() == proof.depth();
        let subgoals = (next.goals.len() + 1).checked_sub(proof.goals.len()).filter(|_| is_plain);
        let depth = proof.depth().saturating_sub(steps.starts_with('}').into());
        next.steps.push_back(Step { text: kept, depth, subgoals }.into());
        Ok(next)
    }

    /// Ends a proof that has no goal left. If that fails, its last step is taken back.
    fn finish(&mut self) {
        let Some(proof) = self.state.proof.clone() else { return };
        let outcome = match &proof.subject {
            Subject::Theorem(stated, _) => self.finish_theorem(&proof, stated),
            Subject::Obligation(_) => self.finish_obligation(),
        };
        if let Err(error) = outcome {
            complain(&typed(""), &Diagnostic { span: Span::default(), ..error });
            self.state = self.earlier.pop().unwrap_or_else(|| self.state.clone());
        }
    }

    /// Has the kernel make the theorem, adds it, and goes on with an opened file.
    fn finish_theorem(&mut self, proof: &Proof, stated: &Stated) -> Result<()> {
        let theorem = interrupt::with_timeout(self.settings.timeout, || proof.closed.finish());
        let theorem = theorem
            .map_err(|error| Diagnostic::printed(Span::default(), &error, &self.printer()))?;
        let verdict = self.state.document.accept(stated, &theorem)?;
        announce_theorem(proof.name(), &verdict);
        let examine = || holm_lang::document::vacuity(self.state.document.env(), &stated.goal());
        if let Some(warning) = interrupt::with_timeout(self.settings.timeout, examine) {
            say(self.printer().error(&warning));
        }
        self.state.status = self.state.status.max(status(&verdict));
        self.state.script.push_back(Chunk::typed(&proof.source(), proof.origin.is_none()));
        self.state.proof = None;
        if proof.origin.is_some() {
            self.resume();
        }
        Ok(())
    }
}
