//! Rules that a goal has as hypotheses, as one from a verifier has for its datatypes and inductive
//! predicates. They go by the names `T_induct`, `T_cases` and `p_inversion`.

use holm_data::Alternatives;
use holm_goal::{Given, Goal, Hypothesis};
use holm_logic::matching::Match;
use holm_logic::prelude::*;

use super::names_in;

/// The hypotheses whose names end in `role`, or in that and a number.
fn with_role<'g>(goal: &'g Goal, role: &'g str) -> impl Iterator<Item = &'g Hypothesis> {
    let has_role = move |name: &str| name.trim_end_matches(char::is_numeric).ends_with(role);
    goal.hypotheses.iter().filter(move |hypothesis| has_role(&hypothesis.name))
}

pub(super) fn inductions(goal: &Goal) -> Result<Vec<Given>> {
    let given =
        |rule: &Hypothesis| Ok(Given::from_theorem(rule.name.clone(), &Thm::assume(&rule.claim)?));
    with_role(goal, "_induct").map(given).collect()
}

/// The variable at the head of `value`, which names its case.
pub(super) fn constructor(value: &Term) -> Option<&Name> {
    value.head().as_var()
}

/// The forms that `value` may have, and their names.
pub(super) fn cases(goal: &Goal, value: &Term) -> Result<Option<(Alternatives, Vec<Name>)>> {
    let instance = |rule: &Hypothesis| Thm::assume(&rule.claim).ok()?.spec(value).ok();
    let Some(theorem) = with_role(goal, "_cases").find_map(instance) else { return Ok(None) };
    let count = theorem.concl().disjuncts().len();
    let cases = Alternatives::fresh(theorem, count, &names_in(goal))?;
    let forms =
        cases.branches.iter().map(|branch| constructor(branch.condition.as_eq()?.1).cloned());
    let names: Option<Vec<Name>> = forms.collect();
    Ok(names.map(|names| (cases, names)))
}

/// The disjunction of the ways in which `fact` may have been proved.
pub(super) fn inverted(goal: &Goal, fact: &Thm) -> Result<Option<Thm>> {
    for rule in with_role(goal, "_inversion").filter(|rule| {
        fact.concl().head().as_var().is_some() && rule.claim.has_free(fact.concl().head())
    }) {
        let (variables, theorem) = Thm::assume(&rule.claim)?.spec_fresh(&names_in(goal))?;
        let mut found = Match::new(&variables, &rule.claim.type_variables());
        if theorem.concl().as_imp().is_some_and(|(premise, _)| found.extend(premise, fact.concl()))
        {
            return found.theorem(&theorem)?.mp(fact).map(Some);
        }
    }
    Ok(None)
}
