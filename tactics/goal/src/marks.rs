//! Marking a fact for the simplifier, or for `smt`.

use holm_logic::Entry;
use holm_logic::number::Op;
use holm_logic::prelude::*;

constants! { TRIGGER = "trigger"; }

/// What the rules in `claim` rewrite. Its bound variables stay loose.
fn left_sides(claim: &Term) -> Vec<&Term> {
    match claim.formula() {
        Formula::Forall(predicate) if let Some((.., body)) = predicate.as_abs() => left_sides(body),
        Formula::Imp(left, rest) if rest.is_false() => vec![left],
        Formula::Imp(_, rest) => left_sides(rest),
        Formula::And(p, q) => [left_sides(p), left_sides(q)].concat(),
        Formula::Eq(left, _) | Formula::Not(left) => vec![left],
        _ => vec![claim],
    }
}

/// Marks the fact `entry` with `key`, which is `simp`, `cong` or `compute`. The mark lists the constants that
/// all its left sides have, the head first, so that the fact is read only for a goal that has them.
pub fn mark_rule(env: &mut Env, entry: &Entry, key: &str) {
    let Ok(fact) = entry.fact() else { return };
    let constants = |side: &Term| {
        side.subterms().filter_map(Term::as_const).map(|c| c.name().clone()).collect::<Vec<_>>()
    };
    let mut sides = left_sides(fact.claim()).into_iter().map(constants);
    let mut shared = sides.next().unwrap_or_default();
    sides.for_each(|names| shared.retain(|name| names.contains(name)));
    // The pattern `k + 1` also matches a numeral without the digit 1 in that place.
    let mut seen: Set<Name> =
        ["nat.zero", "nat.bit0", "nat.bit1"].into_iter().map(Name::from).collect();
    shared.retain(|name| seen.insert(name.clone()));
    env.tag(entry, key, &shared.join(" "));
}

/// Marks the fact `entry` with `smt`. The mark lists the functions of its trigger, or else of its
/// first left side, but for those of logic and of linear arithmetic. For an equation it lists the type.
pub fn mark_law(env: &mut Env, entry: &Entry) {
    let Ok(fact) = entry.fact() else { return };
    let side = left_sides(fact.claim())[0];
    let mut pending = vec![TRIGGER.matches(side).map_or(side, |[pattern, _]| pattern)];
    let equated = pending[0].as_eq().and_then(|(left, _)| left.ty().as_app());
    let names = equated.map(|(operator, _)| operator.name().clone());
    let (mut seen, mut names) = (Set::default(), Vec::from_iter(names));
    while let Some(term) = pending.pop() {
        if !seen.insert(term) || number::as_numeral(term).is_some() {
            continue;
        }
        let (head, arguments) = term.spine();
        pending.extend(arguments.into_iter().chain(head.as_abs().map(|(.., body)| body)));
        if let (Some(constant), Formula::Atom) = (head.as_const(), term.formula())
            && number::operator(constant).is_none_or(|(_, operator)| operator == Op::Pow)
            && **constant.name() != *"prod.Pair"
            && !names.contains(constant.name())
        {
            names.push(constant.name().clone());
        }
    }
    env.tag(entry, "smt", &names.join(" "));
}
