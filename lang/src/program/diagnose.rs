//! The report on a program that is not proved. It tells a wrong program from a weak invariant.

use holm_goal::Context;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;
use holm_refute::Effort;
use holm_syntax::ast::Span;

use super::bounded::{self, Aim, Finding, Run};
use super::mend::{Clause, Remedy, seek_remedies};
use super::obligation::{Failure, Obligation};
use super::unroll::Event;
use super::{Duty, Program, Statement, loops, name_of};
use crate::diagnostic::Diagnostic;
use crate::document::{Findings, SourceFile};
use crate::print::Printer;

/// How many further obligations a report lists.
const MOST_LISTED: usize = 8;

/// How many steps are shown at each end of a long run.
const STEPS_SHOWN: usize = 12;

/// Explains what came of one program.
pub(crate) struct Doctor<'a> {
    pub context: &'a Context<'a>,
    pub program: &'a Program,
    /// The file that holds it, if its lines are known.
    pub source: Option<&'a SourceFile>,
}

/// The obligations that are not proved, in the program's order.
type Failures<'f> = [(&'f Obligation, Failure)];

/// Whether a run on which this fails shows a fault in a loop's clauses, and none in the program.
fn is_annotation(duty: Duty) -> bool {
    matches!(duty, Duty::Entry | Duty::Preserved | Duty::Bounded | Duty::Decreases)
}

/// The variable of a `forall i < n, ..` in `claim` that ranges over `int` and has no lower bound.
fn unbounded_index(claim: &Term) -> Option<&Name> {
    claim.subterms().find_map(|part| {
        let (name, _, body) = part.as_forall()?.as_abs()?;
        let is_bound = |term: &Term| matches!(term.kind(), Kind::Bound(0));
        let has_guard = |side: usize| {
            body.strip_imp().0.into_iter().flat_map(Term::conjuncts).any(|guard| {
                matches!(number::as_operation::<2>(guard), Some((Number::Int, Op::Lt | Op::Le, sides)) if is_bound(sides[side]))
            })
        };
        (has_guard(0) && !has_guard(1)).then_some(name)
    })
}

impl Doctor<'_> {
    /// A term on one line.
    fn show(&self, term: &Term) -> String {
        let message = [holm_logic::Piece::Source(term.clone())].into_iter().collect();
        Printer::new(self.context.env).locals(&term.free_vars()).error(&message)
    }

    /// Such as `x = 1, y = 2`.
    fn values(&self, values: &[(Term, Term)], sign: &str) -> String {
        let one = |(variable, value): &(Term, Term)| {
            let shown = match number::as_numeral(value) {
                Some(number) => number.to_string(),
                None if value.variable_bits() != 0 => "anything".into(),
                None => self.show(value),
            };
            format!("{} {sign} {shown}", name_of(variable))
        };
        values.iter().map(one).collect::<Vec<_>>().join(", ")
    }

    /// The line of `span` between these words, if it is known.
    fn line(&self, before: &str, span: Span, after: &str) -> String {
        self.source
            .map(|file| format!("{before}{}{after}", file.line_at(span.start)))
            .unwrap_or_default()
    }

    fn headline(&self, duty: Duty, claim: &Term, span: Span, is_certain: bool) -> String {
        let (trouble, line) = (duty.trouble(is_certain), self.line(" on line ", span, ""));
        match duty {
            Duty::Ends => format!("{trouble}{line}"),
            Duty::Advances => format!("{trouble}{line}: a turn changes nothing"),
            Duty::Bounded | Duty::Decreases
                if loops(&self.program.body).any(|own| own.span == span) =>
            {
                let guess = "which holm chose since the loop has no `decreasing`";
                format!("{trouble}{line}: `{}`, {guess}", self.show(claim))
            }
            _ => format!("{trouble}{line}: `{}`", self.show(claim)),
        }
    }

    fn doubt(&self, own: &Obligation) -> String {
        self.headline(own.duty, &own.claim, own.span, false)
    }

    /// The report on the first of `failures`, which lists the others.
    pub fn report(&self, failures: &Failures) -> Diagnostic {
        let (first, failure) = &failures[0];
        let mut report = match failure {
            Failure::Error(error) => error.clone(),
            Failure::Open => {
                let goal = Printer::new(self.context.env).goal(&first.goal);
                let goal = Some(format!("case {}\n{goal}", first.name));
                Diagnostic { goal, ..Diagnostic::new(first.span, self.doubt(first)) }
            }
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

    /// Looks for the cause of `failures`, and puts it in the `report`. If time runs out, what was
    /// found until then stays.
    pub fn examine(
        &self,
        failures: &Failures,
        report: &mut Diagnostic,
        findings: &mut Findings,
    ) -> Result<()> {
        let has_loop = loops(&self.program.body).next().is_some();
        let may_overflow = failures.iter().any(|(own, _)| own.duty.is_range());
        let search = |aim| bounded::search(self.context.env, self.program, aim);
        let mut finding = search(Aim::Contract)?;
        let may_not_end = failures.iter().any(|(own, _)| own.duty.is_termination());
        for (aim, applies) in [
            (Aim::LongArrays, may_overflow),
            (Aim::Endless, may_not_end),
            (Aim::LongRuns, has_loop),
            (Aim::Annotations, has_loop),
        ] {
            if applies
                && matches!(finding, Finding::Nothing(_))
                && let wrong @ Finding::Wrong(_) = search(aim)?
            {
                finding = wrong;
            }
        }
        let mut open: Vec<&Obligation> =
            failures.iter().map(|(obligation, _)| *obligation).collect();
        let has_no_run = matches!(finding, Finding::Nothing(_));
        match finding {
            Finding::Wrong(run) => {
                *report = self.show_run(&run, findings);
                let broken = &run.broken.claim;
                open.retain(|own| {
                    own.span == broken.span && own.duty == broken.duty && own.loops.is_empty()
                });
            }
            Finding::Nothing(0) => {}
            Finding::Nothing(turns) => {
                let turns = format!(
                    " in up to {turns} turn{} of each loop",
                    if turns == 1 { "" } else { "s" }
                );
                let bound = if has_loop { turns.as_str() } else { "" };
                report.notes.push(format!(
                    "holm found no small input that breaks the contract{bound}, which proves nothing"
                ));
            }
        }
        let mut may_hold = has_no_run && matches!(failures[0].1, Failure::Open);
        if let (true, (first, _)) = (may_hold, &failures[0])
            && first.duty != Duty::Ends
            && let Some(state) = holm_refute::refute(self.context.env, &first.goal, Effort::Quick)?
            && state.checked
        {
            let values = self.values(&state.values, "=");
            report.notes.push(format!("what is known there does not rule out {values}"));
            may_hold = false;
        }
        if has_no_run {
            report.notes.extend(self.doubts(failures[0].0));
        }
        seek_remedies(self.context, self.program, &open, |remedy| {
            self.show_remedy(&remedy, report, findings);
        })?;
        if may_hold && findings.suggestions.is_empty() && failures[0].0.duty != Duty::Ends {
            report.notes.push(
                "if it does hold, `by hammer` after the body may find the lemma that it needs"
                    .into(),
            );
        }
        Ok(())
    }

    fn show_remedy(&self, remedy: &Remedy, report: &mut Diagnostic, findings: &mut Findings) {
        let show = |clause: &Clause| match clause {
            Clause::Invariant(term, span) => (
                format!("invariant {}", self.show(term)),
                self.line(" to the loop on line ", *span, ""),
            ),
            Clause::Precondition(term) => (format!("requires {}", self.show(term)), String::new()),
        };
        let clauses: Vec<_> = remedy.clauses.iter().map(show).collect();
        if clauses.iter().all(|(clause, _)| findings.suggestions.contains(clause)) {
            return;
        }
        let names: Vec<&str> = remedy.settled.iter().map(|own| own.name.as_str()).collect();
        let proves = format!("proves `{}`", names.join("`, `"));
        report.notes.push(match &clauses[..] {
            [(clause, place)] => format!("adding `{clause}`{place} {proves}"),
            _ => {
                let lines = clauses.iter().map(|(clause, place)| format!("\n  `{clause}`{place}"));
                format!("adding these {proves}:{}", lines.collect::<String>())
            }
        });
        findings.suggestions.extend(clauses.into_iter().map(|(clause, _)| clause));
    }

    /// The usual reasons for an obligation to fail though no run does.
    fn doubts(&self, obligation: &Obligation) -> Vec<String> {
        let mut notes = Vec::new();
        if self.program.statements().iter().any(|own| matches!(own, Statement::Call(_))) {
            notes.push("of a call, only the callee's `ensures` is known, and not its body".into());
        }
        if let Some(name) = unbounded_index(&obligation.claim) {
            notes.push(format!(
                "`{name}` is an `int`, so it may be negative: is `0 <= {name}` missing?"
            ));
        }
        notes
    }

    fn show_run(&self, run: &Run, findings: &mut Findings) -> Diagnostic {
        let (claim, input) = (&run.broken.claim, self.values(&run.input, "="));
        let mut report =
            Diagnostic::new(claim.span, self.headline(claim.duty, &claim.term, claim.span, true));
        let inputs = if input.is_empty() { String::new() } else { format!(" for {input}") };
        if is_annotation(claim.duty) {
            report.notes.push(format!("that is so{inputs}, though the program may be right"));
        } else {
            report.notes.push(format!("`{}` breaks its contract{inputs}", self.program.name.text));
            findings.counterexample = Some(input);
        }
        if claim.term.as_forall().is_some() && claim.duty.is_of_expression() {
            report
                .notes
                .push("a function that a program makes is checked for every argument".into());
        }
        let step = |(span, event): &(Span, Event)| {
            let what = match event {
                Event::Stored(values) => self.values(values, ":="),
                Event::Tested(test, value) => format!("`{}` is {value}", self.show(test)),
                Event::Returned => "return".into(),
            };
            format!("  {}{what}", self.line("line ", *span, ": "))
        };
        let mut steps: Vec<String> = run.events.iter().map(step).collect();
        if steps.len() > 2 * STEPS_SHOWN + 1 {
            let gap = format!("  ({} more steps)", steps.len() - 2 * STEPS_SHOWN);
            steps.splice(STEPS_SHOWN..steps.len() - STEPS_SHOWN, [gap]);
        }
        if !run.broken.values.is_empty() {
            steps.push(format!("  it fails with {}", self.values(&run.broken.values, "=")));
        }
        report
            .notes
            .extend((!steps.is_empty()).then(|| format!("the run is\n{}", steps.join("\n"))));
        report
    }

    /// A remark for each `assume`, which makes the program's theorem say less than it seems to.
    /// So does one in a program that it calls.
    pub fn assumptions(&self) -> Vec<Diagnostic> {
        let remark = |statement: &Statement| {
            let (fact, place, span) = match statement {
                Statement::Assume(fact, Some(span)) => {
                    (fact, self.line(" on line ", *span, ""), *span)
                }
                Statement::Call(call) => {
                    let (owner, fact) = call.callee.assumption.as_ref()?;
                    (fact, format!(" in `{owner}`"), call.span)
                }
                _ => return None,
            };
            let fact = self.show(fact);
            Some(Diagnostic::new(
                span,
                format!("this covers only the runs in which `{fact}` holds{place}"),
            ))
        };
        self.program.statements().into_iter().filter_map(remark).collect()
    }
}
