//! From a goal that is stuck to lemmas that would close it: as general as the tests allow.

use holm_goal::{Goal, Progress};
use holm_logic::matching::Match;
use holm_logic::prelude::*;
use holm_refute::{Trials, Verdict, has_quantifier};

use crate::search::{Effort, Search};

/// The largest claim, as a tree, that is worth generalising.
const LARGEST: u32 = 400;

/// `premises -> conclusion`, and what its new variables stand for in the goal.
#[derive(Clone)]
pub struct Candidate {
    pub premises: Vec<Term>,
    pub conclusion: Term,
    values: Vec<(Term, Term)>,
}

/// The paths to the occurrences of `part`, each as the choices of the argument over the function.
fn occurrences(term: &Term, part: &Term, path: &mut Vec<bool>, found: &mut Vec<Vec<bool>>) {
    if term == part {
        return found.push(path.clone());
    }
    for (is_argument, side) in term
        .as_app()
        .filter(|_| number::as_numeral(term).is_none())
        .into_iter()
        .flat_map(|(f, x)| [(false, f), (true, x)])
    {
        path.push(is_argument);
        occurrences(side, part, path, found);
        path.pop();
    }
}

fn replace_at(term: &Term, path: &[bool], new: &Term) -> Result<Term> {
    Ok(match (path, term.as_app()) {
        ([false, rest @ ..], Some((f, x))) => replace_at(f, rest, new)?.app(x)?,
        ([true, rest @ ..], Some((f, x))) => f.app(&replace_at(x, rest, new)?)?,
        _ => new.clone(),
    })
}

impl Candidate {
    /// The goal without its quantified hypotheses.
    pub fn of(goal: &Goal) -> Self {
        let premises = goal.claims().into_iter().filter(|claim| !has_quantifier(claim)).collect();
        Self { premises, conclusion: goal.target.clone(), values: Vec::new() }
    }

    pub fn claim(&self) -> Result<Term> {
        connective::implication(&self.premises, &self.conclusion)
    }

    /// The claim for all values of its variables.
    pub fn statement(&self) -> Result<Term> {
        let claim = self.claim()?;
        connective::forall(&claim.free_vars(), &claim)
    }

    /// The theorem of `target`, from the goal's hypotheses and the theorem of the statement.
    pub fn specialize(&self, lemma: &Thm, target: &Term) -> Result<Thm> {
        let value = |variable: &Term| {
            self.values.iter().try_rfold(variable.clone(), |term, pair| {
                term.subst(&[], std::slice::from_ref(pair))
            })
        };
        let values = self.claim()?.free_vars().iter().map(value).collect::<Result<Vec<_>, _>>()?;
        let theorem = self
            .premises
            .iter()
            .try_fold(lemma.spec_all(&values)?, |theorem, _| theorem.undischarge())?;
        if theorem.concludes(target) { Ok(theorem) } else { theorem.ex_falso(target) }
    }

    fn is_plausible(&self, trials: &mut Trials) -> Result<bool> {
        Ok(matches!(trials.test(&self.claim()?)?, Verdict::Plausible))
    }

    /// Without the premises, and the conclusion, that the tests find no need for.
    fn trimmed(mut self, trials: &mut Trials) -> Result<Self> {
        for place in (0..self.premises.len()).rev() {
            let premise = self.premises.remove(place);
            if !self.is_plausible(trials)? {
                self.premises.insert(place, premise);
            }
        }
        let absurd = Self { conclusion: connective::falsity(), ..self.clone() };
        Ok(if !self.premises.is_empty() && absurd.is_plausible(trials)? { absurd } else { self })
    }

    /// With a new variable for `part` at these `paths` into the claim.
    fn abstracted(&self, part: &Term, paths: &[&Vec<bool>]) -> Result<Self> {
        let claim = self.claim()?;
        let avoid: Vec<&Term> = self
            .values
            .iter()
            .flat_map(|(variable, value)| [variable, value])
            .chain([&claim])
            .collect();
        let variable = fresh_var("z", part.ty(), &avoid);
        let mut rest = paths
            .iter()
            .try_fold(claim.clone(), |claim, path| replace_at(&claim, path, &variable))?;
        let mut premises = Vec::new();
        while let Some((premise, conclusion)) =
            rest.as_imp().filter(|_| premises.len() < self.premises.len())
        {
            premises.push(premise.clone());
            rest = conclusion.clone();
        }
        Ok(Self {
            premises,
            conclusion: rest,
            values: [&self.values[..], &[(variable, part.clone())]].concat(),
        })
    }

    /// A plausible claim with one more variable, for all uses of a subterm, or `in_part` for some.
    fn more_general(&self, trials: &mut Trials, in_part: bool) -> Result<Option<Self>> {
        let claim = self.claim()?;
        let is_data = |part: &&Term| {
            part.loose() == 0 && part.ty().as_fun().is_none() && !part.ty().is_bool()
        };
        let mut parts: Vec<&Term> = claim.subterms().filter(is_data).collect();
        parts.sort_by_key(|part| std::cmp::Reverse(part.size()));
        for part in parts {
            let mut paths = Vec::new();
            occurrences(&claim, part, &mut Vec::new(), &mut paths);
            let all: u32 = (1 << paths.len().min(16)) - 1;
            // For a variable, a set of its uses and the complement give the same claim.
            let is_wanted = |set: &u32| match part.as_var() {
                Some(_) => {
                    *set != all
                        && set & 1 == 1
                        && set.count_ones() > 1
                        && (all ^ set).count_ones() > 1
                }
                None => set.count_ones() > 1 || *set == all,
            };
            let sets: Vec<u32> =
                if in_part && paths.len() <= 6 { (1..=all).rev().collect() } else { vec![all] };
            for set in
                sets.into_iter().filter(is_wanted).filter(|_| (1..=16).contains(&paths.len()))
            {
                let chosen: Vec<_> = paths
                    .iter()
                    .enumerate()
                    .filter(|(place, _)| set >> place & 1 == 1)
                    .map(|(_, path)| path)
                    .collect();
                let general = self.abstracted(part, &chosen)?;
                // A premise `t = z` would only put the subterm back.
                let fixes = |premise: &Term| {
                    premise
                        .as_eq()
                        .is_some_and(|(a, b)| a.as_var().is_some() || b.as_var().is_some())
                };
                let fixed = |candidate: &Self| {
                    candidate.premises.iter().filter(|premise| fixes(premise)).count()
                };
                if fixed(&general) <= fixed(self) && general.is_plausible(trials)? {
                    return Ok(Some(general));
                }
            }
        }
        Ok(None)
    }

    /// The lemmas to try for a goal, the most general first. None if the goal needs its quantified hypotheses.
    pub fn all(goal: &Goal, trials: &mut Trials) -> Result<Vec<Self>> {
        let whole = Self::of(goal);
        if whole.claim()?.size() > LARGEST || !whole.is_plausible(trials)? {
            return Ok(Vec::new());
        }
        let mut found = Vec::new();
        let trimmed = whole.clone().trimmed(trials)?;
        for start in [trimmed.clone(), whole] {
            let mut general = start;
            for in_part in [false, true] {
                while let Some(next) = general.more_general(trials, in_part)? {
                    general = next;
                }
            }
            found.push(general.trimmed(trials)?);
        }
        found.push(trimmed);
        let mut seen = Set::default();
        found.retain(|candidate| {
            candidate.statement().is_ok_and(|statement| seen.insert(statement))
        });
        Ok(found)
    }
}

/// Adds an instance of each quantified hypothesis that shares a subterm with the target, since a
/// lemma may need it as a premise.
fn with_instances(goal: &Goal) -> Result<Progress> {
    let mut instances = Vec::new();
    for hypothesis in goal.hypotheses.iter().filter(|h| h.claim.as_forall().is_some()) {
        let (variables, body) = Thm::assume(&hypothesis.claim)?.spec_fresh(&goal.terms())?;
        let rigid = hypothesis.claim.type_variables();
        let fixes_all = |part: &&Term| {
            part.as_app().is_some()
                && part.ty().as_fun().is_none()
                && variables.iter().all(|v| part.has_free(v))
        };
        let found = body.concl().subterms().filter(fixes_all).find_map(|pattern| {
            goal.target.subterms().find_map(|part| {
                let mut found = Match::new(&variables, &rigid);
                found.extend(pattern, part).then_some(found)
            })
        });
        if let Some(found) = found {
            instances.push((
                goal.fresh_name(&format!("{}_here", hypothesis.name)),
                found.theorem(&body)?,
            ));
        }
    }
    Ok(holm_basic::edit::replace_hypothesis(goal, "", instances))
}

impl Search<'_> {
    /// Closes a goal that is stuck by lemmas that are found and proved for it.
    pub(crate) fn by_lemma(&mut self, goal: &Goal, effort: Effort) -> Result<Option<Thm>> {
        let Some(lemmas) = effort.lemmas.checked_sub(1) else { return Ok(None) };
        let effort = Effort {
            lemmas,
            explores: effort.explores,
            smt: effort.smt.min(60_000),
            ..Effort::NONE
        };
        if effort.explores
            && let Some(theorem) = self.by_conjectures(goal, effort)?
        {
            return Ok(Some(theorem));
        }
        let forms = [Some(Progress::unchanged(goal.clone())), self.fertilize_backwards(goal)?];
        for form in forms.into_iter().flatten() {
            let peeled = form.then(|goal| self.peel(goal))?.then(with_instances)?;
            let found = self.each(&peeled, |this, goal| {
                for candidate in Candidate::all(goal, &mut this.trials)? {
                    this.charge(100)?;
                    if let Some(lemma) = this.prove_lemma(&candidate.statement()?, effort)? {
                        return candidate.specialize(&lemma, &goal.target).map(Some);
                    }
                }
                Ok(None)
            })?;
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Reduces `f a = f b` to `a = b` for as long as the tests find that true.
    fn peel(&mut self, goal: &Goal) -> Result<Progress> {
        let unchanged = Progress::unchanged(goal.clone());
        let Some(((f, ours), (g, theirs))) =
            goal.target.as_eq().map(|(a, b)| (a.spine(), b.spine()))
        else {
            return Ok(unchanged);
        };
        if f != g || ours.len() != theirs.len() || ours.is_empty() {
            return Ok(unchanged);
        }
        let (mut parts, mut sides) = (Vec::new(), Vec::new());
        for (a, b) in ours.into_iter().zip(theirs) {
            sides.push((a == b).then(|| Thm::refl(a)).transpose()?);
            let part = goal.with_target(a.equals(b)?);
            if a != b
                && !matches!(self.trials.test(&Candidate::of(&part).claim()?)?, Verdict::Plausible)
            {
                return Ok(unchanged);
            }
            parts.extend((a != b).then_some(part));
        }
        let head = Thm::refl(f)?;
        let justify = move |proofs: &[Thm]| {
            let mut proofs = proofs.iter();
            Ok(sides
                .iter()
                .filter_map(|same| same.as_ref().or_else(|| proofs.next()))
                .try_fold(head.clone(), |f, x| f.app(x))?)
        };
        Progress::new(parts, justify).then(|goal| self.peel(goal))
    }
}
