//! What stands where in a checked declaration: the goals at each place, and what each name means.

use holm_goal::Goal;
use holm_logic::env::Event;
use holm_logic::{Const, Entry, Env, Item, Set, Space, Term, TermExt};
use holm_syntax::ast::{Declaration, Span};

use crate::document::{Document, Report};
use crate::names;
use crate::script::{Moment, trace};

/// A declaration that was checked with its steps kept.
pub struct Inspection {
    /// How it went.
    pub report: Report,
    /// The names in scope after it.
    pub env: Env,
    /// What it declared.
    pub declared: Vec<Entry>,
    moments: Vec<Moment>,
    /// The constants and the names of variables in its statements and goals.
    constants: Set<Const>,
    variables: Set<holm_logic::Name>,
}

/// What a name stands for at some place.
pub enum Meaning {
    /// A variable.
    Variable(Term),
    /// A hypothesis of this goal, with its claim.
    Hypothesis(Goal, Term),
    /// Declared things. An overloaded name may leave several.
    Declared(Vec<Entry>),
}

impl Inspection {
    /// Checks `declaration`, which stands on this line, and adds it to `document`.
    pub fn new(document: &mut Document, declaration: &Declaration, line: u32) -> Self {
        let (start, name) = (document.env().length(), Report::new(declaration, line).name);
        let (report, moments) = trace(&name, || document.run(declaration, line));
        let env = document.env().clone();
        let declared = env.events_since(start).filter_map(|event| match event {
            Event::Entry(entry) if entry.module() == env.module() && !entry.is_hidden() => {
                Some(entry)
            }
            _ => None,
        });
        let declared: Vec<_> = declared.collect();
        let statements = declared.iter().filter_map(|entry| entry.fact().ok()?.statement().ok());
        let goals = moments.iter().filter_map(|moment| moment.before.goal(0)).flat_map(Goal::terms);
        let (mut constants, mut variables) = (Set::default(), Set::default());
        for term in statements.chain(goals).collect::<Set<_>>() {
            for part in term.subterms() {
                constants.extend(part.as_const().cloned());
                variables.extend(part.as_var().or(part.as_abs().map(|(name, ..)| name)).cloned());
            }
        }
        Self { report, env, declared, moments, constants, variables }
    }

    /// Each place at which a step starts, in order, with the first goal that the step met.
    pub fn steps(&self) -> Vec<(usize, &Goal)> {
        let first_goal =
            |moment: &'_ Moment| moment.before.goal(0).is_some().then_some(moment.span.start);
        let mut steps: Vec<_> =
            self.moments.iter().filter_map(|m| Some((first_goal(m)?, m.before.goal(0)?))).collect();
        steps.sort_by_key(|step| step.0);
        steps.dedup_by_key(|step| step.0);
        steps
    }

    /// The smallest step that covers `offset`, with the first goal that it met.
    pub fn step_at(&self, offset: usize) -> Option<(Span, &Goal)> {
        let moment = self.moment_at(offset)?;
        Some((moment.span, moment.before.goal(0)?))
    }

    fn moment_at(&self, offset: usize) -> Option<&Moment> {
        let covering =
            self.moments.iter().filter(|m| (m.span.start..=m.span.end).contains(&offset));
        covering.min_by_key(|moment| moment.span.range().len())
    }

    /// The goals at `offset`: on a step those that it meets, and after one those that it leaves.
    pub fn goals_at(&self, offset: usize) -> Option<Vec<&Goal>> {
        let around = self.moments.iter().filter(|moment| moment.span.range().contains(&offset));
        let around = around.min_by_key(|moment| moment.span.range().len());
        let from = around.map_or(0, |moment| moment.span.start);
        let to = around.map_or(usize::MAX, |moment| moment.span.end);
        let inside = || self.moments.iter().filter(|m| from <= m.span.start && m.span.end <= to);
        // Of steps that end together, the outermost ended last.
        let state = match inside().filter(|m| m.span.end <= offset).max_by_key(|m| m.span.end) {
            Some(last) => last.after.as_ref().unwrap_or(&last.before),
            None => {
                &inside()
                    .filter(|m| m.span.end > offset)
                    .min_by_key(|m| (m.span.start == from, m.span.start))?
                    .before
            }
        };
        Some(state.goals().collect())
    }

    /// What `name`, written at `offset`, stands for. `None` for a tactic, a bound variable or a slip.
    pub fn meaning(&self, name: &str, offset: usize) -> Option<Meaning> {
        let states =
            self.moment_at(offset).into_iter().flat_map(|m| [Some(&m.before), m.after.as_ref()]);
        for goal in states.flatten().flat_map(|state| state.goals()) {
            if let Some(hypothesis) = goal.hypothesis(name) {
                return Some(Meaning::Hypothesis(goal.clone(), hypothesis.claim.clone()));
            }
            if let Some(variable) = goal.variable(name) {
                return Some(Meaning::Variable(variable.clone()));
            }
        }
        let mut parameters = self
            .declared
            .iter()
            .filter_map(|entry| entry.fact().ok())
            .flat_map(|f| f.parameters().to_vec());
        if let Some(parameter) = parameters.find(|p| p.as_var().is_some_and(|own| **own == *name)) {
            return Some(Meaning::Variable(parameter));
        }
        let all = |space| names::entries(&self.env, space, name);
        let mut used = all(Space::Constant);
        used.retain(
            |entry| matches!(entry.item(), Ok(Item::Constant(c)) if self.constants.contains(c)),
        );
        if used.is_empty() && self.variables.contains(name) {
            return None;
        }
        let choices = [used, all(Space::Type), all(Space::Constant), all(Space::Fact)];
        let declared =
            choices.into_iter().find(|entries| !entries.is_empty()).map(Meaning::Declared);
        // `h.symm` and `xs.length` mean what their first part does.
        declared.or_else(|| self.meaning(name.rsplit_once('.')?.0, offset))
    }
}
