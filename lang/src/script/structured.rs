//! The steps that state something: `have`, `obtain`, `suffices`, `show`, `set` and `case`.

use holm_basic::unify::Unifier;
use holm_basic::{assume, edit, take_apart};
use holm_goal::{Goal, Pattern, Progress, ProofState};
use holm_logic::prelude::*;
use holm_syntax::ast::{self, TacticKind};

use super::fact::{self, Reader};
use super::{Blame, Failure, Interpreter, Outcome, argument, locals};
use crate::elaborate;

impl Interpreter<'_> {
    pub(super) fn structured(&self, goal: &Goal, step: &ast::Tactic) -> Outcome<Progress> {
        let (env, span) = (self.context.env, step.span);
        let proposition = |claim| {
            elaborate::term(env, &locals(goal), claim, Some(&Type::bool())).blame(span, goal)
        };
        let named = |pattern: &Option<ast::Pattern>| {
            pattern.as_ref().map_or(Pattern::Name("this".into()), argument::pattern)
        };
        let place =
            |pattern: &Option<ast::Pattern>| pattern.as_ref().map_or(span, |pattern| pattern.span);
        match &step.kind {
            TacticKind::Have { pattern, claim, proof } => {
                let theorem = self.close(&subgoal(goal, proposition(claim)?), proof)?;
                assume(goal, &theorem, &named(pattern)).blame(place(pattern), goal)
            }
            TacticKind::Obtain { pattern, fact } => {
                self.obtain(goal, &named(pattern), fact).blame(place(pattern), goal)
            }
            TacticKind::Suffices { pattern, claim, proof } => {
                let claim = proposition(claim)?;
                let assumed =
                    assume(goal, &Thm::assume(&claim).blame(span, goal)?, &named(pattern));
                let theorem = self
                    .close_all(&assumed.blame(place(pattern), goal)?, proof)?
                    .blame(span, goal)?;
                Ok(Progress::one(goal.with_target(claim), move |proof| {
                    Ok(edit::cut(&theorem, proof))
                }))
            }
            TacticKind::Show { claim, proof } => {
                let restated = self.restate(goal, claim).blame(claim.span, goal)?;
                let Some(proof) = proof else { return Ok(restated) };
                self.close_all(&restated, proof)?.map(Progress::done).blame(span, goal)
            }
            TacticKind::Set { name, ty, value, equation } => {
                self.set(goal, name, ty.as_deref(), value, equation).blame(span, goal)
            }
            _ => Err(Failure::new(error!("this step cannot stand here"), span, Some(goal))),
        }
    }

    /// Closes each goal that `progress` leaves by `proof`.
    fn close_all(&self, progress: &Progress, proof: &ast::Tactic) -> Outcome<Result<Thm>> {
        let theorems = progress.subgoals.iter().map(|goal| self.close(goal, proof));
        Ok(progress.justify(&theorems.collect::<Outcome<Vec<_>>>()?))
    }

    fn obtain(&self, goal: &Goal, pattern: &Pattern, written: &ast::Term) -> Result<Progress> {
        let is_renaming = matches!(pattern, Pattern::Name(name) if **name != *"rfl")
            || *pattern == Pattern::Wildcard;
        let is_local = |name: &&str| goal.has_name(name);
        if let Some(name) = written.as_name().filter(is_local).filter(|_| !is_renaming) {
            return take_apart(goal, &name.into(), pattern);
        }
        let facts = Reader::new(self.context.env, goal).facts(written)?;
        let Some(given) = facts.first() else { fail!("this is no fact") };
        if !is_renaming
            && let Some(open) = given.variables.iter().find(|v| given.theorem.concl().has_free(v))
        {
            let error = error!("nothing fixes {} in {}", open, given.theorem.concl());
            return Err(error.note(error!("give it as an argument")).at(written.span.range()));
        }
        let mut given = given.clone();
        let claim = given.theorem.concl().clone();
        given.variables.retain(|variable| claim.has_free(variable));
        assume(goal, &given.closed()?, pattern)
    }

    /// The goal with its target written as `claim`, in which `_` stands for what is there.
    fn restate(&self, goal: &Goal, claim: &ast::Term) -> Result<Progress> {
        let mut unifier = Unifier::default();
        let stated =
            fact::open_term(self.context.env, &locals(goal), claim, &Type::bool(), &mut unifier)?;
        if !unifier.unify(&stated, &goal.target)? {
            fail!("the goal is {}, not {}", goal.target, fact::shown(&stated)?);
        }
        let target = goal.target.clone();
        Ok(Progress::one(goal.with_target(unifier.resolve(&stated)?), move |theorem| {
            theorem.fit(&target)
        }))
    }

    fn set(
        &self,
        goal: &Goal,
        name: &ast::Name,
        ty: Option<&ast::Type>,
        value: &ast::Term,
        equation: &Option<ast::Name>,
    ) -> Result<Progress> {
        let env = self.context.env;
        let ty = ty.map(|ty| elaborate::ty(env, ty)).transpose()?;
        let value = elaborate::term(env, &locals(goal), value, ty.as_ref())?;
        let (variable, claim) = (goal.fresh_name("#variable"), goal.fresh_name("#equation"));
        let equation = equation.as_ref().map_or_else(
            || goal.fresh_name(&format!("{}_def", name.text)),
            |name| name.text.as_str().into(),
        );
        let names = [(variable.clone(), name.text.as_str().into()), (claim.clone(), equation)];
        holm_basic::abbreviate(
            goal,
            &Term::var(variable, value.ty()),
            &value,
            Some(&claim),
            &edit::everywhere(goal),
        )?
        .then(|goal| edit::rename(goal, &names))
    }

    pub(super) fn case(
        &self,
        state: &ProofState,
        name: &ast::Name,
        patterns: &[ast::Pattern],
        body: &ast::Tactic,
    ) -> Outcome<ProofState> {
        let is_wanted = |label: &str| {
            label == name.text || name.text.rsplit('.').next() == label.rsplit('.').next()
        };
        let mut labelled = state
            .goals()
            .enumerate()
            .filter_map(|(place, goal)| Some((place, goal, goal.case.as_ref()?)));
        let labels: Vec<String> =
            labelled.by_ref().map(|(_, _, case)| format!("`{}`", case.name)).collect();
        let wanted = |(place, goal): (usize, &Goal)| {
            Some((place, goal.clone(), goal.case.clone().filter(|case| is_wanted(&case.name))?))
        };
        let Some((place, goal, case)) = state.goals().enumerate().find_map(wanted) else {
            let note = match labels.len() {
                0 => error!("no open goal comes from `induction` or `cases`"),
                _ => error!("the open cases are {}", labels.join(", ")),
            };
            return Err(Failure::new(
                error!("there is no case `{}`", name.text).note(note),
                name.span,
                state.goal(0),
            ));
        };
        if let Some(extra) = patterns.get(case.introduced.len()) {
            let error =
                error!("the case `{}` introduces only {} names", case.name, case.introduced.len());
            return Err(Failure::new(error, extra.span, Some(&goal)));
        }
        let patterns: Vec<Pattern> = patterns.iter().map(argument::pattern).collect();
        let unlabelled = Goal { case: None, ..goal.clone() };
        let renamed = holm_basic::name_all(&unlabelled, &case.introduced, &patterns)
            .blame(name.span, &goal)?;
        let theorem = self.close_all(&renamed, body)?.blame(name.span, &goal)?;
        state.refine(place, Progress::done(theorem)).blame(name.span, &goal)
    }
}

/// A goal for `claim` in the context of `goal`.
pub(super) fn subgoal(goal: &Goal, claim: Term) -> Goal {
    Goal { case: None, ..goal.with_target(claim) }
}
