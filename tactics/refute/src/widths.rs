//! Goals about words of any width. One that is false at some width is false.

use holm_formats::smtlib::vocabulary::word;
use holm_goal::Goal;
use holm_logic::prelude::*;

use crate::{Counterexample, Effort};

/// The widths that are tried: a usual one, and one at which `2` is `0`.
const WIDTHS: [usize; 2] = [8, 1];

/// The type variables that are the width of a word in `ty`.
fn collect(ty: &Type, seen: &mut Set<Type>, found: &mut Vec<Type>) {
    if !ty.has_variables() || !seen.insert(ty.clone()) {
        return;
    } else if holm_bitvec::is_word(ty) {
        return ty.collect_variables(found);
    }
    ty.kind().children().for_each(|part| collect(part, seen, found));
}

/// Each type variable that is the width of a word in `terms`, with the type numeral for `bits`.
fn fixed(terms: &[Term], bits: usize) -> Result<Vec<(Type, Type)>> {
    let (mut seen, mut widths) = (Set::default(), Vec::new());
    for term in terms.iter().filter(|term| term.has_type_variables()) {
        term.subterms().for_each(|part| collect(part.ty(), &mut seen, &mut widths));
    }
    let with_numeral = |width| match word(bits as u64)?.as_app() {
        Some((_, [numeral])) => Ok((width, numeral.clone())),
        _ => fail!("a word has no width"),
    };
    widths.into_iter().map(with_numeral).collect()
}

/// A width to test at, for each type variable that is the width of a word in `terms`.
pub fn usual_widths(terms: &[Term]) -> Result<Vec<(Type, Type)>> {
    fixed(terms, WIDTHS[0])
}

/// A checked counterexample to `goal`, with one width for all its words that have none.
pub fn refute(env: &Env, goal: &Goal, effort: Effort) -> Result<Option<Counterexample>> {
    for bits in WIDTHS {
        let types = fixed(&goal.terms(), bits)?;
        if types.is_empty() {
            break;
        }
        let mut instance = goal.clone();
        let claims = instance.hypotheses.iter_mut().map(|hypothesis| &mut hypothesis.claim);
        for term in claims.chain(instance.variables.iter_mut()).chain([&mut instance.target]) {
            *term = term.subst(&types, &[])?;
        }
        if let Some(mut found) = crate::refute(env, &instance, effort)?.filter(|own| own.checked) {
            found.sizes.extend(types.into_iter().map(|(width, _)| (width, bits)));
            return Ok(Some(found));
        }
    }
    Ok(None)
}
