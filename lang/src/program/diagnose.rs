//! The report on a program that is not proved.

use holm_goal::{Context, Goal};
use holm_logic::prelude::*;
use holm_syntax::ast::Span;

use super::obligation::{Failure, Obligation, attempt, smt};
use super::{Duty, Program, Statement};
use crate::diagnostic::Diagnostic;
use crate::document::SourceFile;
use crate::print::Printer;

/// How many further obligations a report lists.
const MOST_LISTED: usize = 8;

/// Explains what came of one program.
pub(crate) struct Doctor<'a> {
    pub context: &'a Context<'a>,
    pub program: &'a Program,
    /// The file that holds it, if its lines are known.
    pub source: Option<&'a SourceFile>,
}

impl Doctor<'_> {
    fn show(&self, term: &Term) -> String {
        let locals = [&self.program.parameters[..], &self.program.variables].concat();
        Printer::new(self.context.env).locals(&locals).error(&error!("{}", term))
    }

    /// Such as ` on line 3`, if that is known.
    fn line(&self, span: Span) -> String {
        self.source.map(|file| format!(" on line {}", file.line_at(span.start))).unwrap_or_default()
    }

    fn doubt(&self, obligation: &Obligation) -> String {
        let (trouble, line) = (obligation.duty.trouble(false), self.line(obligation.span));
        match obligation.duty {
            Duty::Ends => format!("{trouble}{line}"),
            _ => format!("{trouble}{line}: {}", self.show(&obligation.claim)),
        }
    }

    /// The report on the first of `failures`, which lists the others.
    pub fn report(&self, failures: &[(&Obligation, Failure)]) -> Diagnostic {
        let (first, failure) = &failures[0];
        let mut report = match failure {
            Failure::Error(error) => error.clone(),
            Failure::Open => Diagnostic {
                goal: Some(format!(
                    "case {}\n{}",
                    first.name,
                    Printer::new(self.context.env).goal(&first.goal)
                )),
                ..Diagnostic::new(first.span, self.doubt(first))
            },
        };
        let others = &failures[1..];
        for (other, _) in others.iter().take(MOST_LISTED) {
            report = report.note(format!(
                "`{}` is not proved either: {}",
                other.name,
                self.doubt(other)
            ));
        }
        if others.len() > MOST_LISTED {
            report = report.note(format!("nor are {} more", others.len() - MOST_LISTED));
        }
        report
    }

    /// What makes the theorem of a proved program say less than it seems to.
    pub fn caveats(&self) -> Vec<Diagnostic> {
        let mut caveats = Vec::new();
        let mut goal = Goal::new(&self.program.parameters, connective::falsity());
        for fact in &self.program.requires {
            goal = goal.clone().with_hypothesis(goal.fresh_name("pre"), fact.clone());
        }
        if !goal.hypotheses.is_empty()
            && matches!(attempt(self.context, &goal, &smt(50_000)), Ok(Some(_)))
        {
            let message = "the preconditions contradict each other, so the contract says nothing";
            caveats.push(Diagnostic::new(self.program.name.span, message));
        }
        for statement in self.program.statements() {
            // One with no place says that a machine integer holds a value of its type.
            if let Statement::Assume(fact, span) = statement
                && *span != Span::default()
            {
                let (fact, line) = (self.show(fact), self.line(*span));
                caveats.push(Diagnostic::new(
                    *span,
                    format!("this covers only the runs in which {fact} holds{line}"),
                ));
            }
        }
        caveats
    }
}
