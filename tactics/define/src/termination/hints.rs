//! Instances of the facts tagged `termination`, such as `length (filter p xs) <= length xs`.

use holm_logic::matching::Match;
use holm_logic::prelude::*;

use crate::equate::Rewriter;

/// How often the instances' own terms are looked at for further instances, besides once for each
/// condition: a value deep in nested lists has one for each level.
const ROUNDS: usize = 4;
/// No instance is made once this many are.
const MAX_INSTANCES: usize = 64;

/// Adds to `known` the instances in which a side of the conclusion is a part of `claim`.
pub(super) fn extend(
    hints: &[Fact],
    sizes: &mut Rewriter,
    claim: &Term,
    known: &mut Vec<Thm>,
) -> Result<()> {
    let (conditions, mut seen) = (known.clone(), Set::default());
    let mut fresh = vec![claim.clone()];
    for _ in 0..ROUNDS + conditions.len() {
        let parts = fresh
            .iter()
            .flat_map(Term::subterms)
            .filter(|part| part.loose() == 0 && part.as_app().is_some());
        let parts: Vec<Term> = parts.filter(|&part| seen.insert(part.clone())).cloned().collect();
        fresh.clear();
        for (hint, part) in hints.iter().flat_map(|hint| parts.iter().map(move |part| (hint, part)))
        {
            for instance in instances(hint, part, &conditions)? {
                let instance = instance.convert(|term| sizes.normalize(term))?;
                let is_new = known.iter().all(|old| old.concl() != instance.concl());
                if is_new && known.len() < conditions.len() + MAX_INSTANCES {
                    fresh.push(instance.concl().clone());
                    known.push(instance);
                }
            }
        }
    }
    Ok(())
}

/// The instances of `hint` with `part` as a side. `conditions` fix the other variables, and prove
/// the premises that they can.
fn instances(hint: &Fact, part: &Term, conditions: &[Thm]) -> Result<Vec<Thm>> {
    let (variables, body) = hint.stripped()?;
    let (premises, conclusion) = body.strip_imp();
    let sides = conclusion
        .conjuncts()
        .into_iter()
        .filter_map(Term::as_call::<2>)
        .flat_map(|(_, sides)| sides);
    let mut matches = Vec::new();
    for side in sides.filter(|side| {
        side.head().as_const().is_some() && side.head().as_const() == part.head().as_const()
    }) {
        let mut found = Match::new(variables, &[]);
        matches.extend(found.extend(side, part).then_some(found));
    }
    for premise in premises {
        let (done, open): (Vec<_>, Vec<_>) =
            matches.into_iter().partition(|found| found.unsolved().next().is_none());
        matches = done;
        for (found, condition) in
            open.iter().flat_map(|found| conditions.iter().map(move |c| (found, c)))
        {
            let mut found = found.clone();
            matches.extend(found.extend(premise, condition.concl()).then_some(found));
        }
    }
    let mut instances = Vec::new();
    for found in matches.iter().filter(|found| found.unsolved().next().is_none()) {
        let mut instance = found.theorem(&hint.rule(0)?)?;
        while let Some((premise, _)) = instance.concl().as_imp()
            && let Some(proof) = conditions.iter().find(|condition| condition.concludes(premise))
        {
            instance = instance.mp(proof)?;
        }
        instances.push(instance);
    }
    Ok(instances)
}
