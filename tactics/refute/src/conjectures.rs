//! Short formulas, in a goal's own terms, that might be the hypothesis that it lacks.

use holm_logic::Space;
use holm_logic::matching::Match;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use crate::claims::has_quantifier;

/// The most terms that are compared with each other.
const MOST_TERMS: usize = 28;
/// The largest term that is compared, and the largest atom, counted in symbols.
const LARGEST_TERM: usize = 7;
const LARGEST_ATOM: usize = 14;
const MOST_ATOMS: usize = 120;
/// The most patterns for one variable and constructor.
const MOST_PATTERNS: usize = 12;
/// The most atoms whose arguments are varied.
const MOST_VARIED: usize = 3;
/// The most instances of the library's lemmas that are used.
const MOST_LEMMAS: usize = 40;

/// The number of symbols in a term, a numeral being one, or more than any limit here.
pub fn length(term: &Term) -> usize {
    match term.kind() {
        _ if number::as_numeral(term).is_some() => 1,
        _ if term.size() > 500 => 500,
        Kind::App(function, argument) => length(function) + length(argument),
        Kind::Abs(_, body) => 1 + length(body),
        _ => 1,
    }
}

/// The claims with no quantifier, those nearest to the last claim first.
pub fn by_relevance(claims: &[Term]) -> Vec<Term> {
    let Some((last, others)) = claims.split_last() else { return Vec::new() };
    let mut left: Vec<_> = others.iter().rev().filter(|claim| !has_quantifier(claim)).collect();
    let (mut found, mut next) = (vec![last.clone()], 0);
    while let Some(claim) = found.get(next).filter(|_| next < MOST_ATOMS) {
        let mut variables = claim.free_vars();
        variables.retain(|variable| variable.ty().as_fun().is_none());
        let is_near = |other: &mut &Term| variables.iter().any(|variable| other.has_free(variable));
        found.extend(left.extract_if(.., is_near).cloned());
        next += 1;
    }
    found.extend(left.into_iter().cloned());
    found
}

fn is_atom(term: &Term) -> bool {
    let is_atomic = match term.formula() {
        Formula::Eq(left, _) => !left.ty().is_bool(),
        other => matches!(other, Formula::Atom),
    };
    is_atomic && term.ty().is_bool() && term.loose() == 0 && length(term) <= LARGEST_ATOM
}

/// The negation of a formula as people write it: `b < a` for `~(a <= b)`.
pub fn opposite(formula: &Term) -> Result<Term> {
    match (formula.as_not(), number::as_operation(formula)) {
        (Some(inner), _) => Ok(inner.clone()),
        (_, Some((number, Op::Le, [a, b]))) => number.op(Op::Lt).call(&[b, a]),
        (_, Some((number, Op::Lt, [a, b]))) => number.op(Op::Le).call(&[b, a]),
        _ => formula.not(),
    }
}

/// The atoms in `formulas`, and their negations.
pub fn literals<'a>(formulas: impl Iterator<Item = &'a Term>) -> Result<Vec<Term>> {
    let atoms = formulas.flat_map(|formula| formula.subterms().filter(|part| is_atom(part)));
    let both = atoms.take(MOST_ATOMS).map(|atom| Ok([atom.clone(), opposite(atom)?]));
    Ok(both.collect::<Result<Vec<_>>>()?.concat())
}

/// The small terms in `claims`, in their order.
fn terms(claims: &[Term]) -> Vec<Term> {
    let (mut terms, mut seen) = (Vec::new(), Set::default());
    let mut pending: Vec<&Term> = claims.iter().rev().collect();
    while let Some(term) = pending.pop().filter(|_| terms.len() < MOST_TERMS) {
        if !seen.insert(term) {
            continue;
        }
        let is_value = !term.ty().is_bool() && term.ty().as_fun().is_none() && term.loose() == 0;
        if is_value && length(term) <= LARGEST_TERM {
            let variables = term.free_vars();
            let varies = variables.iter().any(|variable| variable.ty().as_fun().is_none());
            terms.extend((varies || variables.is_empty()).then(|| term.clone()));
        }
        match term.kind() {
            _ if number::as_numeral(term).is_some() => {}
            Kind::App(function, argument) => pending.extend([argument, function]),
            Kind::Abs(_, body) => pending.push(body),
            _ => {}
        }
    }
    terms
}

/// Bounds and equations between the terms of `claims`.
pub fn comparisons(claims: &[Term]) -> Result<Vec<Term>> {
    let (mut terms, mut found) = (terms(claims), Vec::new());
    for number in terms.iter().filter_map(|term| Number::of(term.ty())).collect::<Vec<_>>() {
        let zero = number.numeral(&0.into())?;
        terms.extend((!terms.contains(&zero)).then_some(zero));
    }
    terms.sort_by_key(|term| term.variable_bits() == 0);
    for (place, a) in terms.iter().enumerate().filter(|(_, a)| a.variable_bits() != 0) {
        for b in terms[place + 1..].iter().filter(|b| b.ty() == a.ty()) {
            let equation = a.equals(b)?;
            found.extend([equation.not()?, equation]);
            for (x, y) in [(a, b), (b, a)] {
                if let Some(number) = Number::of(a.ty()) {
                    found.extend([
                        number.op(Op::Le).call(&[x, y])?,
                        number.op(Op::Lt).call(&[x, y])?,
                    ]);
                    if number != Number::Real && x.as_var().is_some() && y.as_var().is_some() {
                        let next = number.op(Op::Add).call(&[y, &number.numeral(&1.into())?])?;
                        found.extend([number.op(Op::Le).call(&[x, &next])?, x.equals(&next)?]);
                    }
                } else if holm_bitvec::is_word(a.ty()) {
                    for order in ["word.le", "word.lt"] {
                        found.push(library::constant(order)?.call(&[x, y])?);
                    }
                }
            }
        }
    }
    Ok(found)
}

/// The predicates in the first few `claims` with one or two other arguments, as an invariant has
/// in an earlier state.
pub fn variants(claims: &[Term]) -> Result<Vec<Term>> {
    let (mut values, mut found) = (terms(claims), Vec::new());
    values.retain(|value| length(value) == 1);
    let atoms = claims.iter().take(MOST_VARIED).flat_map(|claim| claim.subterms());
    let is_predicate = |atom: &&Term| {
        is_atom(atom) && atom.as_eq().is_none() && number::as_operation::<2>(atom).is_none()
    };
    for atom in atoms.filter(is_predicate).take(MOST_VARIED) {
        let (head, arguments) = atom.spine();
        let mut tuples = vec![(Vec::new(), 0)];
        for argument in arguments {
            let others =
                values.iter().filter(|value| value.ty() == argument.ty() && *value != argument);
            let choices = others.map(|value| (value, 1)).chain([(argument, 0)]);
            let longer = choices.flat_map(|(value, change)| {
                tuples.iter().map(move |(tuple, changes)| {
                    ([&tuple[..], &[value]].concat(), changes + change)
                })
            });
            tuples = longer.filter(|&(_, changes)| changes <= 2).collect();
        }
        tuples.sort_by_key(|&(_, changes)| changes);
        for (tuple, _) in tuples.iter().take(MOST_ATOMS) {
            found.push(head.apply::<&Term>(tuple)?);
        }
    }
    Ok(found)
}

/// Equations that give a variable of `claims` as one of `constructors` on other variables, as a
/// case of a `match` does.
pub fn patterns(claims: &[Term], constructors: &[Term]) -> Result<Vec<Term>> {
    let mut variables = terms(claims);
    variables.retain(|term| term.as_var().is_some() && !constructors.contains(term));
    let mut found = Vec::new();
    for (subject, constructor) in
        variables.iter().flat_map(|own| constructors.iter().map(move |c| (own, c)))
    {
        let (fields, ty) = constructor.ty().uncurry();
        let mut values = Vec::from_iter((ty == subject.ty()).then(|| constructor.clone()));
        for field in fields {
            let fits = variables.iter().filter(|own| own.ty() == field && *own != subject);
            let longer = values.iter().flat_map(|value| {
                fits.clone().filter(|own| !value.has_free(own)).map(|own| value.app(own))
            });
            values = longer.take(MOST_PATTERNS).collect::<Result<_, _>>()?;
        }
        for value in values {
            found.push(subject.equals(&value)?);
        }
    }
    Ok(found)
}

/// Instances of the lemmas that are named after a function in `claims`, and speak of a call of it.
pub fn lemmas(env: &Env, claims: &[Term]) -> Result<Vec<Term>> {
    let whole = connective::conjunction(claims)?;
    let is_call = |term: &&Term| {
        term.loose() == 0 && term.ty().as_fun().is_none() && term.variable_bits() != 0
    };
    let is_known =
        |head: &Const| number::operator(head).is_some() || head.name().starts_with("word.");
    let calls =
        whole.subterms().filter(is_call).filter(|term| matches!(term.formula(), Formula::Atom));
    let calls: Vec<_> = calls.filter_map(|call| Some((call, call.head().as_const()?))).collect();
    let mut instances = Vec::new();
    for (call, head) in calls.into_iter().filter(|(_, head)| !is_known(head)).take(MOST_TERMS) {
        let prefix = format!("{}_", head.name());
        for entry in env
            .entries()
            .filter(|entry| entry.space() == Space::Fact && entry.name().starts_with(&prefix))
        {
            let fact = entry.fact()?;
            let (variables, claim) = fact.stripped()?;
            let conclusion = claim.strip_imp().1;
            let mut found = Match::new(variables, &[]);
            let pattern = conclusion.as_eq().map_or(conclusion, |(left, _)| left);
            if found.extend(pattern, call) && found.unsolved().next().is_none() {
                let is_proved = holm_logic::axioms::assumptions(&fact.thm()?).is_empty();
                instances.extend(found.term(claim).ok().filter(|_| is_proved));
            }
        }
    }
    instances.truncate(MOST_LEMMAS);
    Ok(instances)
}
