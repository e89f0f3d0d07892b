//! The predicates that quantified hypotheses speak of, applied to the goal's own terms.

use holm_logic::prelude::*;

use super::conjectures::{argument_cost, is_atom, is_predicate, length, tuples};
use super::question::Question;

/// The most instances of one predicate.
const MOST_INSTANCES: usize = 60;
const MOST_PREDICATES: usize = 40;

/// An atom whose bound variables have been replaced by `places`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Template {
    atom: Term,
    places: Vec<Term>,
}

impl Template {
    fn of(atom: &Term) -> Result<Template> {
        let bound: Vec<_> =
            atom.subterms().filter(|part| matches!(part.kind(), Kind::Bound(_))).collect();
        let place = |(number, own): (usize, &&Term)| Term::var(format!("\\{number}"), own.ty());
        let places: Vec<Term> = bound.iter().enumerate().map(place).collect();
        let named = |part: &Term| Some(places[bound.iter().position(|own| *own == part)?].clone());
        Ok(Template { atom: atom.replace(&mut { named })?, places })
    }
}

fn symbols(formula: &Term) -> impl Iterator<Item = &Term> {
    formula.subterms().filter(|part| part.as_var().or(part.as_const().map(Const::name)).is_some())
}

/// Whether `atom` gives a term of the goal a shape, as `xs = y :: ys` does under `forall y ys`.
fn is_shape(atom: &Term) -> bool {
    let is_shape = |subject: &Term, shape: &Term| {
        let (head, fields) = shape.spine();
        subject.loose() == 0
            && head.loose() == 0
            && number::as_operation::<2>(shape).is_none()
            && fields.iter().all(|field| matches!(field.kind(), Kind::Bound(_)))
    };
    is_atom(atom) && atom.as_eq().is_some_and(|(a, b)| is_shape(a, b) || is_shape(b, a))
}

/// The atoms under the conclusion's quantifiers, and then those of the quantified hypotheses, first
/// from those that share a rare symbol with the goal.
fn templates(question: &Question) -> Result<Vec<Template>> {
    let mut counts = Map::<&Term, usize>::default();
    let known =
        || question.background.iter().chain(&question.hypotheses).chain([&question.conclusion]);
    known().flat_map(symbols).for_each(|symbol| *counts.entry(symbol).or_default() += 1);
    let mut distances = Map::<&Term, usize>::default();
    for (place, claim) in question.relevant.iter().enumerate().take(MOST_PREDICATES) {
        for symbol in symbols(claim) {
            distances.entry(symbol).or_insert(place);
        }
    }
    let mut ranked = Vec::new();
    for claim in known().rev() {
        interrupt::check()?;
        let remoteness = |symbol| Some(counts[symbol] * (1 + distances.get(symbol)?));
        let remoteness = symbols(claim).filter_map(remoteness).min().unwrap_or(usize::MAX);
        let remoteness = if *claim == question.conclusion { 0 } else { remoteness };
        let atoms = claim.subterms().filter(|atom| atom.loose() > 0);
        let atoms = atoms.filter(|atom| is_predicate(atom) || is_shape(atom));
        ranked.extend(atoms.map(|atom| ((remoteness, length(atom)), atom)));
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    let (mut templates, mut seen) = (Vec::new(), Set::default());
    for (_, atom) in ranked {
        interrupt::check()?;
        let is_filled = |place: &Term| question.terms.iter().any(|own| own.ty() == place.ty());
        if templates.len() < MOST_PREDICATES
            && !atom.subterms().any(|part| part.as_abs().is_some())
            && let template = Template::of(atom)?
            && template.places.iter().all(is_filled)
            && seen.insert(template.clone())
        {
            templates.push(template);
        }
    }
    Ok(templates)
}

/// Their instances, the likeliest first.
pub fn premises(question: &Question) -> Result<Vec<Term>> {
    let mut found = Vec::new();
    for (rank, Template { atom, places }) in templates(question)?.into_iter().enumerate() {
        let choices = |place: &Term| {
            let fitting = question.terms.iter().filter(|own| own.ty() == place.ty());
            fitting.enumerate().map(|(rank, own)| (own, rank + 2 * argument_cost(own))).collect()
        };
        let choices: Vec<_> = places.iter().map(choices).collect();
        for (place, tuple) in tuples(&choices, MOST_INSTANCES).into_iter().enumerate() {
            let pairs: Vec<_> = places.iter().cloned().zip(tuple.into_iter().cloned()).collect();
            found.push(((rank + 2) * (place + 2), atom.subst(&[], &pairs)?));
        }
    }
    found.sort_by_key(|&(cost, _)| cost);
    Ok(found.into_iter().map(|(_, literal)| literal).collect())
}
