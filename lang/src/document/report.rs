//! What came of one declaration.

use holm_goal::Context;
use holm_logic::axioms::{self, Assumption};
use holm_logic::env::Event;
use holm_logic::interrupt::Stop;
use holm_logic::{Env, Thm};
use holm_syntax::ast::{Declaration, DeclarationKind, Name, Span};

use crate::diagnostic::Diagnostic;

/// What came of one declaration. It holds no term, so it can leave its thread.
#[derive(Clone, Debug)]
pub struct Report {
    /// What was declared, or else the kind of declaration.
    pub name: String,
    /// Where the name stands.
    pub span: Span,
    /// The line of the name, counting from 1.
    pub line: u32,
    /// Whether it is a theorem, or was meant to be one.
    pub is_theorem: bool,
    /// How it went.
    pub verdict: Verdict,
    /// Whether a certificate gave the proof.
    pub is_replayed: bool,
    /// What tactics had to say, and the value of an `eval`.
    pub remarks: Vec<Diagnostic>,
    /// What is known of a theorem whose proof failed.
    pub findings: super::Findings,
    /// The names of a program's obligations that failed, or else of those that use `sorry`.
    pub open_obligations: Vec<String>,
}

/// How a declaration went.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The kernel made its theorems, which rest on HOL's axioms and on those named here.
    Accepted {
        /// The user's axioms under it.
        axioms: Vec<String>,
        /// The declarations under it, itself included, whose proofs fail or hold a `sorry`.
        gaps: Vec<String>,
    },
    /// The statement is well formed, and its proof failed.
    Failed(Diagnostic),
    /// Nothing was declared.
    IllFormed(Diagnostic),
}

pub(super) fn name_of(declaration: &Declaration) -> Option<&Name> {
    use DeclarationKind::*;
    match &declaration.kind {
        Axiom(statement) | Theorem(statement, _) | Assume(statement) => Some(&statement.name),
        Program(program) => Some(&program.name),
        Def(definitions) => Some(&definitions.first()?.name),
        Datatype(types) => Some(&types.first()?.head.name),
        Inductive(predicates) => Some(&predicates.first()?.name),
        Record(head, _) | Abbreviation(head, _) | Typedef(head, ..) => Some(&head.name),
        Import(name) | Section(name, _) | Instance { name, .. } | Infix { symbol: name, .. } => {
            Some(name)
        }
        Invalid { name, .. } | End(name) => name.as_ref(),
        Attribute(..) | Eval(_) => None,
    }
}

impl Report {
    /// The report on a declaration with nothing wrong.
    pub fn new(declaration: &Declaration, line: u32) -> Self {
        use DeclarationKind::{Eval, Invalid, Program, Theorem};
        let name = name_of(declaration);
        let unnamed = if matches!(declaration.kind, Eval(_)) { "eval" } else { "declaration" };
        Self {
            name: name.map_or(unnamed, |name| &name.text).into(),
            span: name.map_or(declaration.span, |name| name.span),
            line,
            is_theorem: matches!(
                declaration.kind,
                Theorem(..) | Program(_) | Invalid { is_theorem: true, .. }
            ),
            verdict: Verdict::of_theorems([]),
            is_replayed: false,
            remarks: Vec::new(),
            findings: Default::default(),
            open_obligations: Vec::new(),
        }
    }

    /// The error, if the fault is in this declaration itself.
    pub fn error(&self) -> Option<Diagnostic> {
        match &self.verdict {
            Verdict::Failed(error) | Verdict::IllFormed(error) => Some(error.clone()),
            Verdict::Accepted { gaps, .. } => gaps
                .contains(&self.name)
                .then(|| Diagnostic::new(self.span, format!("`{}` uses `sorry`", self.name))),
        }
    }

    pub(super) fn take_remarks(&mut self, context: &Context) {
        let print = |remark| Diagnostic::from_logic(self.span, &remark, context.env);
        self.remarks.extend(context.remarks.take().into_iter().map(print));
    }
}

impl Verdict {
    /// Whether the text is at fault. To run out of time or memory says nothing against it.
    pub fn is_ill_formed(&self) -> bool {
        let is_stop = |error: &Diagnostic| {
            [Stop::Timeout, Stop::Memory].iter().any(|stop| error.message == stop.to_string())
        };
        matches!(self, Self::IllFormed(error) if !is_stop(error))
    }

    /// Whether it was accepted and rests on no gap.
    pub fn is_proved(&self) -> bool {
        matches!(self, Self::Accepted { gaps, .. } if gaps.is_empty())
    }

    /// The verdict on a declaration that made these theorems.
    pub fn of_theorems(theorems: impl IntoIterator<Item = Thm>) -> Self {
        let mut all: Vec<_> =
            theorems.into_iter().flat_map(|theorem| axioms::assumptions(&theorem)).collect();
        all.sort();
        all.dedup();
        let (mut axioms, mut gaps) = (Vec::new(), Vec::new());
        for assumption in all {
            match assumption {
                Assumption::Axiom(name) => axioms.push(name.to_string()),
                Assumption::Sorry(name) => gaps.push(name.to_string()),
                Assumption::Foreign(claim) => gaps.push(format!("{claim:?}")),
            }
        }
        Self::Accepted { axioms, gaps }
    }

    /// The verdict on a definition that added to `env` from this length on.
    pub(super) fn of_definition(env: &Env, start: usize) -> Self {
        Self::of_theorems(env.events_since(start).filter_map(|event| match event {
            Event::Entry(entry) => entry.fact().and_then(|fact| fact.thm()).ok(),
            Event::Tag(_) => None,
        }))
    }
}
