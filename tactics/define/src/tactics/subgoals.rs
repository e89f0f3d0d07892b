//! The goals of an induction: one for each case of its rule.

use holm_basic::edit;
use holm_goal::{Context, Goal, Progress};
use holm_logic::matching::Match;
use holm_logic::prelude::*;

use super::motive::Motive;
use super::rule::{Rule, take_apart};
use super::{add_premise, names_in, open_case, unify};
use crate::deduce;
use crate::equate::beta;

/// One case of the rule, and how it follows from its goal.
struct Case {
    variables: Vec<Term>,
    premises: Vec<Term>,
    /// Each premise with its redexes reduced, as the goal has it.
    reduced: Vec<Thm>,
    /// `conclusion = forall general, opened -> target`
    conclusion: Thm,
    general: Vec<Term>,
    opened: Vec<Term>,
    /// The case is of a motive that the goal does not use, which is `true`. It has no goal.
    is_idle: bool,
}

impl Case {
    fn new(claim: &Term, avoid: &[Term], is_idle: bool) -> Result<Self> {
        let (variables, premises, conclusion) = take_apart(claim, avoid)?;
        let reduce = |premise: &Term| Thm::assume(premise)?.convert(conv::beta_normalize);
        let reduced = premises.iter().map(reduce).collect::<Result<_>>()?;
        let (conclusion, general, opened) = (beta(&conclusion)?, Vec::new(), Vec::new());
        Ok(Self { variables, premises, reduced, conclusion, general, opened, is_idle })
    }

    /// The goal for the conclusion alone. If that is of `motive`, its premises are opened.
    fn start(&mut self, goal: &Goal, motive: Option<&Motive>) -> Result<Goal> {
        let conclusion = self.conclusion.lhs()?.clone();
        let Some(motive) = motive else {
            self.conclusion = conv::equation(&conclusion, conv::beta_normalize(&conclusion)?)?;
            return Ok(goal.with_target(self.conclusion.rhs()?.clone()));
        };
        let (start, opened) =
            motive.at(&conclusion.spine().1.into_iter().cloned().collect::<Vec<_>>())?;
        (self.general, self.opened) = (motive.general.clone(), opened);
        Ok(start)
    }

    /// Adds the premises to `goal`, and gives the names of the induction hypotheses among them.
    fn assume(&self, goal: &mut Goal, are_hypotheses: &[bool]) -> Vec<Name> {
        let is_vacuous = |claim: &Term| take_apart(claim, &[]).is_ok_and(|(.., end)| end.is_true());
        let mut known: Vec<_> = self.reduced.iter().map(Thm::concl).zip(are_hypotheses).collect();
        known.retain(|&(claim, &is_hypothesis)| !(is_hypothesis && is_vacuous(claim)));
        let (count, mut names) = (known.iter().filter(|premise| *premise.1).count(), Vec::new());
        for (claim, &is_hypothesis) in known {
            let base = match (is_hypothesis, count) {
                (false, _) => "h".into(),
                (true, 1) => "ih".into(),
                (true, _) => format!("ih{}", names.len() + 1),
            };
            let name = add_premise(goal, &base, claim.clone());
            names.extend(is_hypothesis.then_some(name));
        }
        names
    }

    fn justify(&self, proofs: &mut std::slice::Iter<Thm>) -> Result<Thm> {
        let proof = if self.is_idle { Some(Thm::truth()) } else { proofs.next().cloned() };
        let proof = proof.ok_or_else(|| error!("a case is left to prove"))?;
        let proof =
            self.conclusion.sym()?.eq_mp(&deduce::close(&self.general, &self.opened, &proof)?)?;
        deduce::close(&self.variables, &self.premises, &deduce::cut(proof, &self.reduced))
    }
}

/// `fun xs => true`
fn always(ty: &Type) -> Result<Term> {
    let mut domains = ty.uncurry().0.into_iter();
    Ok(domains.try_rfold(connective::truth(), |body, domain| Term::lambda("x", domain, &body))?)
}

/// A goal for each case, and for each condition that is no hypothesis. With a `motive`, which is the
/// rule's first, they prove it at its values. Without, they prove `goal`.
pub(super) fn split(
    context: &Context,
    goal: &Goal,
    rule: &Rule,
    found: &Match,
    motive: Option<&Motive>,
) -> Result<Progress> {
    let (types, mut terms) = found.substitution()?;
    let (idle, unknown): (Vec<&Term>, Vec<&Term>) =
        found.unsolved().partition(|variable| rule.motives.contains(variable));
    if let Some(variable) = unknown.iter().find(|v| rule.cases.iter().any(|case| case.has_free(v)))
    {
        fail!("nothing fixes {} in `{}`: give it after the rule's name", **variable, rule.name);
    }
    for variable in &idle {
        let variable = variable.subst(&types, &[])?;
        terms.push((variable.clone(), always(variable.ty())?));
    }
    let avoid = motive.map_or_else(|| names_in(goal), Motive::taken);
    let (mut subgoals, mut cases, mut hypotheses) = (Vec::new(), Vec::new(), Vec::new());
    for (number, generic) in rule.cases.iter().enumerate() {
        interrupt::check()?;
        let (_, premises, end) = take_apart(generic, &[])?;
        let mut case =
            Case::new(&generic.subst(&types, &terms)?, &avoid, idle.contains(&end.head()))?;
        if !case.is_idle {
            let start = case.start(goal, motive.filter(|_| rule.motives[0] == *end.head()))?;
            let mut subgoal = open_case(&start, rule.label(number), &case.variables);
            let are_hypotheses: Vec<bool> =
                premises.iter().map(|premise| rule.uses_motive(premise)).collect();
            hypotheses.push(case.assume(&mut subgoal, &are_hypotheses));
            subgoals.push(subgoal);
        }
        cases.push(case);
    }
    let (instance, target) =
        (rule.theorem.subst(&types, &terms)?, motive.is_none().then(|| goal.target.clone()));
    let mut hypotheses = hypotheses.into_iter();
    let main = Progress::new(subgoals, move |proofs| {
        let (mut proofs, mut whole) = (proofs.iter(), instance.clone());
        for case in &cases {
            whole = edit::cut(&whole, &case.justify(&mut proofs)?);
        }
        target.as_ref().map_or(Ok(whole.clone()), |target| whole.fit(target))
    })
    .then(|goal| {
        let mut progress = unify::solve(context, goal)?;
        for (name, motive) in
            hypotheses.next().iter().flatten().filter_map(|name| Some((name, motive?)))
        {
            progress = progress.then(|goal| motive.specialize(goal, name))?;
        }
        Ok(progress)
    })?;
    let conditions = rule.conditions.iter().map(|condition| condition.subst(&types, &terms));
    let mut open = conditions.collect::<Result<Vec<_>, _>>()?;
    open.retain(|condition| {
        goal.hypotheses.iter().all(|hypothesis| hypothesis.claim != *condition)
    });
    holm_basic::with_side_goals(&Goal { case: None, ..goal.clone() }, main, &open)
}
