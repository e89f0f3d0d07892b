//! The rules of `Std.Program`, and the steps with tuples that they need.

use holm_logic::prelude::*;

use super::meaning::tuple;

constants! {
    pub WP = "_program.wp";
    pub MEETS = "_program.meets";
    BELOW = "_program.below";
    LEX = "_program.lex";
    FST = "prod.fst";
    SND = "prod.snd";
}

lemmas! {
    pub WP_SKIP = "_program.wp_skip";
    pub WP_LEAVE = "_program.wp_leave";
    pub WP_ASSIGN = "_program.wp_assign";
    pub WP_CHECK = "_program.wp_check";
    pub WP_SUPPOSE = "_program.wp_suppose";
    pub WP_SEQ = "_program.wp_seq";
    pub WP_BRANCH = "_program.wp_branch";
    pub WP_LOOP = "_program.wp_loop";
    pub WP_CALL = "_program.wp_call";
    pub ANYTHING_CORRECT = "_program.anything_correct";
    pub MEETS_INTRO = "_program.meets_intro";
    pub PROCEDURE_CORRECT = "_program.procedure_correct";
    pub INDUCT = "relation.well_founded_induct";
    BELOW_IFF = "_program.below";
    BELOW_FOUNDED = "_program.below_founded";
    LEX_IFF = "_program.lex_iff";
    LEX_FOUNDED = "_program.lex_founded";
    UNCURRY_PAIR = "_program.uncurry_Pair";
    ETA = "prod.eta";
    UNIT_CASES = "unit.cases";
}

/// `⊢ function (values) = body`, for a function that `meaning::function` made.
pub(super) fn reduce(function: &Term, values: &[Term]) -> Result<Thm> {
    reduce_at(function, &tuple(values)?)
}

fn reduce_at(function: &Term, values: &Term) -> Result<Thm> {
    interrupt::check()?;
    let (Some((_, curried)), Some((_, [first, others]))) = (function.as_app(), values.as_call())
    else {
        return Ok(Thm::beta(&function.app(values)?)?);
    };
    let step = Thm::beta(&curried.app(first)?)?;
    let unpacked = UNCURRY_PAIR.apply(&[curried, first, others], &[])?;
    Ok(unpacked.trans(&step.ap_thm(others)?)?.trans(&reduce_at(step.rhs()?, others)?)?)
}

/// From `p (variables)`, derives `forall whole, p whole`. `claim` makes `p` of a tuple.
pub(super) fn for_any_tuple(
    variables: &[Term],
    theorem: &Thm,
    claim: impl FnOnce(&Term) -> Result<Term>,
) -> Result<Thm> {
    let whole = Term::var("whole#", tuple(variables)?.ty());
    let mut parts = Vec::new();
    let same = components(&whole, variables.len(), &mut parts)?;
    let predicate = Term::abs(&whole, &claim(&whole)?)?;
    let instance = theorem.subst(&[], &variables.iter().cloned().zip(parts).collect::<Vec<_>>())?;
    let applied = Thm::beta(&predicate.app(same.lhs()?)?)?.sym()?.eq_mp(&instance)?;
    reduced(&same.ap_term(&predicate)?.eq_mp(&applied)?)?.generalize(&whole)
}

/// `⊢ (parts) = whole`, for the `count` parts that it adds to `parts`.
fn components(whole: &Term, count: usize, parts: &mut Vec<Term>) -> Result<Thm> {
    if count == 0 {
        return Ok(UNIT_CASES.apply(&[whole], &[])?.sym()?);
    } else if count == 1 {
        parts.push(whole.clone());
        return Ok(Thm::refl(whole)?);
    }
    parts.push(FST.call(&[whole])?);
    let rest = components(&SND.call(&[whole])?, count - 1, parts)?;
    let eta = ETA.apply(&[whole], &[])?;
    let Some((with_first, _)) = eta.lhs()?.as_app() else { fail!("{} is no pair", eta.lhs()?) };
    Ok(rest.ap_term(with_first)?.trans(&eta)?)
}

/// From `(fun x => p) a`, derives `p` of `a`.
pub(super) fn reduced(theorem: &Thm) -> Result<Thm> {
    Ok(Thm::beta(theorem.concl())?.eq_mp(theorem)?)
}

/// The lexicographic order on tuples of `count` measures, and that it is well founded.
pub(super) fn order(count: usize) -> Result<(Term, Thm)> {
    let start = (BELOW.get()?.term(), BELOW_FOUNDED.fact()?.thm()?);
    (1..count).try_fold(start, |(less, founded), _| {
        Ok((LEX.call(&[&less])?, LEX_FOUNDED.apply(&[&less], &[&founded])?))
    })
}

/// `⊢ less (new) (old) = q`, where `less` is their [`order`] and `q` is arithmetic.
pub(super) fn compare(new: &[Term], old: &[Term]) -> Result<Thm> {
    if new.len() == 1 {
        return BELOW_IFF.apply(&[&new[0], &old[0]], &[]);
    }
    let rest = compare(&new[1..], &old[1..])?;
    let (less, ks, ms) = (order(new.len() - 1)?.0, tuple(&new[1..])?, tuple(&old[1..])?);
    LEX_IFF.apply(&[&less, &new[0], &old[0], &ks, &ms, rest.rhs()?], &[&rest])
}
