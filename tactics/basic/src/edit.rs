//! Small changes to a goal, from which the tactics are put together.

use holm_goal::{Call, Goal, Hypothesis, Progress};
use holm_logic::conv::Change;
use holm_logic::prelude::*;

/// The target, or the hypothesis of this name.
pub type Place = Option<Name>;

/// The hypothesis of this name, or an error that lists those there are.
pub fn hypothesis<'g>(goal: &'g Goal, name: &str) -> Result<&'g Hypothesis> {
    goal.hypothesis(name).ok_or_else(|| {
        let names: Vec<_> = goal.hypotheses.iter().map(|h| format!("`{}`", h.name)).collect();
        let error = error!("there is no hypothesis `{name}`");
        if names.is_empty() {
            error
        } else {
            error.note(error!("the hypotheses are {}", names.join(", ")))
        }
    })
}

/// The places that the call's `at` names, with the target last. With no `at`, the target.
pub fn places(goal: &Goal, call: &Call) -> Result<Vec<Place>> {
    let Some(at) = &call.at else { return Ok(vec![None]) };
    at.hypotheses.iter().try_for_each(|name| hypothesis(goal, name).map(drop))?;
    let mut places: Vec<Place> = Vec::new();
    let all = goal.hypotheses.iter().map(|h| &h.name).filter(|_| at.everywhere);
    for name in all.chain(&at.hypotheses) {
        if !places.contains(&Some(name.clone())) {
            places.push(Some(name.clone()));
        }
    }
    places.extend((at.target || at.everywhere).then_some(None));
    Ok(places)
}

/// What stands at `place`.
pub fn claim_at<'g>(goal: &'g Goal, place: &Place) -> Result<&'g Term> {
    place.as_ref().map_or(Ok(&goal.target), |name| Ok(&hypothesis(goal, name)?.claim))
}

/// Replaces what stands at `place` by the right side of `change`.
pub fn change_at(goal: &Goal, place: &Place, change: Change) -> Result<Progress> {
    let Some(equation) = change else { return Ok(Progress::unchanged(goal.clone())) };
    match place {
        Some(name) => {
            let theorem = equation.eq_mp(&Thm::assume(equation.lhs()?)?)?;
            Ok(replace_hypothesis(goal, name, vec![(name.clone(), theorem)]))
        }
        None => {
            let subgoal = goal.with_target(equation.rhs()?.clone());
            Ok(Progress::one(subgoal, move |theorem| Ok(equation.sym()?.eq_mp(theorem)?)))
        }
    }
}

/// Puts these theorems as hypotheses where `name` stood, or last if there is no such hypothesis.
pub fn replace_hypothesis(goal: &Goal, name: &str, new: Vec<(Name, Thm)>) -> Progress {
    let claims = new.iter().map(|(name, theorem)| (name.clone(), theorem.concl().clone()));
    Progress::one(splice(goal, name, claims.collect()), move |theorem| {
        Ok(new.iter().rfold(theorem.clone(), |theorem, (_, proof)| cut(&theorem, proof)))
    })
}

/// `goal` with these hypotheses where `name` stood, or last if there is no such hypothesis.
pub(crate) fn splice(goal: &Goal, name: &str, new: Vec<(Name, Term)>) -> Goal {
    let mut next = goal.clone();
    let found = goal.hypotheses.iter().position(|h| *h.name == *name);
    found.map(|place| next.hypotheses.remove(place));
    for (place, (name, claim)) in (found.unwrap_or(goal.hypotheses.len())..).zip(new) {
        next.hypotheses.insert(place, Hypothesis { name, claim });
    }
    next
}

/// `theorem` with the hypothesis that `proof` concludes proved, if it has that.
pub fn cut(theorem: &Thm, proof: &Thm) -> Thm {
    let is_needed = theorem.has_hyp(proof.concl()) && !proof.has_hyp(proof.concl());
    if is_needed { theorem.prove_hyp(proof) } else { theorem.clone() }
}

/// Whether the target or a hypothesis holds `variable`.
pub(crate) fn mentions(goal: &Goal, variable: &Term) -> bool {
    goal.target.has_free(variable) || goal.hypotheses.iter().any(|h| h.claim.has_free(variable))
}

/// Renames variables and hypotheses, all at once. What else has one of the new names gets another.
pub fn rename(goal: &Goal, pairs: &[(Name, Name)]) -> Result<Progress> {
    interrupt::check()?;
    let mut new_names: Map<Name, Name> = Map::default();
    let (mut given, mut supply) = (Set::default(), None);
    pairs.iter().rev().for_each(|(old, new)| drop(new_names.insert(old.clone(), new.clone())));
    for (_, new) in pairs {
        if !given.insert(new) {
            fail!("the name `{new}` is given twice");
        }
        if !new_names.contains_key(new) && goal.has_name(new) {
            let supply = supply.get_or_insert_with(|| goal.fresh_names());
            let mut others = std::iter::repeat_with(|| supply.take(new));
            let other = others.find(|other| pairs.iter().all(|pair| pair.1 != *other));
            new_names.extend(other.map(|other| (new.clone(), other)));
        }
    }
    // Only what changes is written, so that the new goal shares the rest with the old.
    let renamed = |name: &Name| new_names.get(name).unwrap_or(name).clone();
    let (mut next, mut forward) = (goal.clone(), Vec::new());
    for (place, variable) in goal.variables.iter().enumerate() {
        if let Some(new) =
            variable.as_var().and_then(|old| new_names.get(old).filter(|new| *new != old))
        {
            next.variables[place] = Term::var(new.clone(), variable.ty());
            forward.push((variable.clone(), next.variables[place].clone()));
        }
    }
    let bits = forward.iter().fold(0, |bits, (old, _)| bits | old.variable_bits());
    for (place, Hypothesis { name, claim }) in goal.hypotheses.iter().enumerate() {
        if claim.variable_bits() & bits != 0 || new_names.contains_key(name) {
            let claim = claim.subst(&[], &forward)?;
            next.hypotheses[place] = Hypothesis { name: renamed(name), claim };
        }
    }
    next.target = goal.target.subst(&[], &forward)?;
    next.case
        .iter_mut()
        .flat_map(|case| &mut case.introduced)
        .for_each(|name| *name = renamed(name));
    if forward.is_empty() {
        return Ok(Progress::unchanged(next));
    }
    let back: Vec<_> = forward.into_iter().map(|(old, new)| (new, old)).collect();
    Ok(Progress::one(next, move |theorem| Ok(theorem.subst(&[], &back)?)))
}

/// Frees `name` for a new variable: what has it is dropped if nothing uses it, or else renamed.
pub fn make_room(goal: &Goal, name: &Name) -> Result<Progress> {
    let mut next = goal.clone();
    if let Some(unused) = goal.variable(name).filter(|variable| !mentions(goal, variable)) {
        next.variables.retain(|variable| variable != unused);
    }
    if !next.has_name(name) {
        return Ok(Progress::unchanged(next));
    }
    rename(&next, &[(name.clone(), next.fresh_name(name))])
}

/// Applies `convert` to the outermost subterms that it changes. It sees each subterm once, and goes
/// below one only if `enters` agrees. `avoid` holds the hypotheses that `convert` may use.
pub fn top_down(
    term: &Term,
    avoid: &[Term],
    enters: &dyn Fn(&Term) -> bool,
    convert: &mut dyn FnMut(&Term) -> Result<Change>,
) -> Result<Change> {
    TopDown { avoid, enters, convert, memo: Map::default() }.visit(term)
}

struct TopDown<'a> {
    avoid: &'a [Term],
    enters: &'a dyn Fn(&Term) -> bool,
    convert: &'a mut dyn FnMut(&Term) -> Result<Change>,
    memo: Map<Term, Change>,
}

impl TopDown<'_> {
    fn visit(&mut self, term: &Term) -> Result<Change> {
        if let Some(known) = self.memo.get(term) {
            return Ok(known.clone());
        }
        interrupt::check()?;
        let change = match ((self.convert)(term)?, term.kind()) {
            (Some(equation), _) => Some(equation),
            _ if !(self.enters)(term) => None,
            (_, Kind::App(f, x)) => conv::app(term, self.visit(f)?, self.visit(x)?)?,
            (_, Kind::Abs(..)) => conv::under_binder(term, self.avoid, |_, body| self.visit(body))?,
            _ => None,
        };
        self.memo.insert(term.clone(), change.clone());
        Ok(change)
    }
}

/// `change`, followed by the reduction of every redex in its result.
pub fn reduced(change: Change) -> Result<Change> {
    let Some(equation) = &change else { return Ok(None) };
    let reduction = conv::beta_normalize(equation.rhs()?)?;
    conv::then(change, reduction)
}

/// Replaces each occurrence of the left side of `equation` in `term` by the right side.
pub fn replace_all(term: &Term, equation: &Thm) -> Result<Change> {
    let (left, right) = equation.sides()?;
    let (bits, avoid) =
        (left.variable_bits(), [equation.hyps(), &[left.clone(), right.clone()]].concat());
    let enters = |part: &Term| part.variable_bits() & bits == bits && part.depth() > left.depth();
    let change =
        top_down(term, &avoid, &enters, &mut |part| Ok((part == left).then(|| equation.clone())))?;
    if right.as_abs().is_some() { reduced(change) } else { Ok(change) }
}

/// Replaces the left side of `equation` by the right at each of `places`.
pub fn replace_at(goal: &Goal, places: &[Place], equation: &Thm) -> Result<Progress> {
    places.iter().try_fold(Progress::unchanged(goal.clone()), |progress, place| {
        let Some(change) = replace_all(claim_at(goal, place)?, equation)? else {
            return Ok(progress);
        };
        progress.then(|goal| change_at(goal, place, Some(change.clone())))
    })
}

/// Every hypothesis and the target.
pub fn everywhere(goal: &Goal) -> Vec<Place> {
    goal.hypotheses.iter().map(|h| Some(h.name.clone())).chain([None]).collect()
}
