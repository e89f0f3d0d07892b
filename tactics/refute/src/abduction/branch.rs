//! Conjectures drawn from a branch on which the goal fails.

use holm_logic::prelude::*;
use holm_smt::Branch;

use super::conjectures::{LARGEST_ATOM, is_product, length, merged, opposite};
use super::question::Question;
use super::residues::Facts;

/// The most equal terms that are put in the place of one.
const MOST_MATES: usize = 3;
/// The most conjuncts in a suggestion.
pub const MOST_JOINED: usize = 3;
/// The most failed claims that are put in other words.
const MOST_WANTED: usize = 8;
/// The most equations under which a claim is multiplied out, and the most of its forms that are tried.
const MOST_EQUATIONS: usize = 100;
const MOST_REMAINDERS: usize = 3;
/// The most symbols in a claim that is looked at.
pub const LARGEST_CLAIM: usize = 4 * LARGEST_ATOM;

/// The terms that are equal on a branch.
pub struct Classes {
    of: Map<Term, usize>,
    /// Those that the user could write, the plainest first.
    members: Map<usize, Vec<Term>>,
}

impl Classes {
    pub fn new(branch: &Branch, question: &Question) -> Classes {
        let terms = || branch.terms.iter().filter(|(term, _)| !term.ty().is_bool());
        let mut classes = Classes { of: terms().cloned().collect(), members: Map::default() };
        for (term, class) in terms() {
            if length(term) < LARGEST_ATOM
                && question.is_sayable(term)
                && !question.is_name(term)
                && classes.core(term) == term
            {
                classes.members.entry(*class).or_default().push(term.clone());
            }
        }
        for members in classes.members.values_mut() {
            members.sort_by_cached_key(|term| question.plainness(term));
            members.truncate(MOST_MATES + 1);
        }
        classes
    }

    /// The smallest part of a short term that is equal to it, as `x` is to `x + 0`.
    fn core<'a>(&self, term: &'a Term) -> &'a Term {
        let class = self.of.get(term).filter(|_| length(term) <= LARGEST_CLAIM);
        let parts = class.into_iter().flat_map(|class| {
            term.subterms().filter(move |part| self.of.get(*part) == Some(class))
        });
        parts.min_by_key(|part| part.size()).unwrap_or(term)
    }

    /// `formula` without the wrappings that the prover's instances have put on the goal's terms.
    pub fn unpadded(&self, formula: &Term, own: &Set<Term>) -> Result<Term> {
        formula.replace(&mut |part| match own.contains(part) {
            true => Some(part.clone()),
            false => Some(self.core(part)).filter(|core| *core != part).cloned(),
        })
    }

    pub fn mates<'a>(&'a self, term: &'a Term) -> impl Iterator<Item = &'a Term> {
        let members = self.of.get(term).and_then(|class| self.members.get(class));
        members.into_iter().flatten().filter(move |mate| *mate != term)
    }

    /// `formula` with one term replaced by an equal one, in each way.
    fn rewritings(&self, formula: &Term) -> Result<Vec<Term>> {
        let mut found = Vec::new();
        for part in formula.subterms().filter(|part| part.variable_bits() != 0) {
            for mate in self.mates(part) {
                found.push(formula.replace(&mut |own| (own == part).then(|| mate.clone()))?);
            }
        }
        Ok(found)
    }
}

/// Short claims that give `claim` on the branch, the likeliest first.
fn forms(claim: &Term, classes: &Classes, facts: &Facts, question: &Question) -> Result<Vec<Term>> {
    let mut rewritten = classes.rewritings(claim)?;
    for once in rewritten.clone().iter().take(MOST_WANTED) {
        rewritten.extend(classes.rewritings(once)?);
    }
    rewritten.sort_by_cached_key(|own| question.plainness(own));
    let residues = facts.residues(claim, question)?;
    let all = merged([(1, &residues), (1, &rewritten)]).into_iter();
    Ok(all.filter(|own| length(own) <= LARGEST_ATOM && question.is_sayable(own)).cloned().collect())
}

/// What the `failing` parts of the goal come to as polynomials, under its own equations and those by
/// which the branch unfolds a function to a product.
pub fn multiplied_out(branch: &Branch, failing: &[Term], question: &Question) -> Result<Vec<Term>> {
    let is_short = |claim: &&Term| length(claim) <= LARGEST_CLAIM;
    let holding = branch.literals.iter().filter(|(_, truth)| *truth).map(|(atom, _)| atom);
    let is_call = |term: &Term| term.as_app().is_some() && !holm_arith::is_interpreted(term);
    let has_product = |term: &Term| term.subterms().any(is_product);
    let naming = holding.filter(is_short).filter(|atom| {
        atom.as_eq()
            .is_some_and(|(a, b)| is_call(a) && has_product(b) || is_call(b) && has_product(a))
    });
    let equations = question.hypotheses.iter().filter(is_short).chain(naming);
    let equations = equations.filter(|own| own.as_eq().is_some() && question.is_sayable(own));
    let equations: Vec<Term> = equations.take(MOST_EQUATIONS).cloned().collect();
    let mut found = Vec::new();
    for part in failing.iter().filter(is_short).take(MOST_JOINED) {
        let claim = part.as_not().map_or_else(|| Ok(part.clone()), opposite)?;
        let forms = holm_arith::remainders(&claim, &equations)?.into_iter();
        let forms = forms.filter(|own| length(own) <= LARGEST_ATOM && question.is_sayable(own));
        found.extend(forms.take(MOST_REMAINDERS));
    }
    Ok(found)
}

/// What the `failing` parts of the goal come to, and the opposites of what holds on the branch.
/// Among those are the premises for want of which a quantified hypothesis does not apply.
pub fn drawn_from(
    branch: &Branch,
    classes: &Classes,
    failing: &[Term],
    question: &Question,
) -> Result<[Vec<Term>; 2]> {
    let is_short = |claim: &Term| length(claim) <= LARGEST_CLAIM;
    let claimed: Set<&Term> = question.conclusion.subterms().collect();
    let (mut holding, mut wanted) = (Vec::new(), Vec::new());
    for (atom, truth) in branch.literals.iter().filter(|(atom, _)| is_short(atom)) {
        let mut literals = [opposite(atom)?, atom.clone()];
        literals.rotate_left(usize::from(!truth));
        let [false_one, true_one] = literals;
        wanted.push(false_one);
        holding.extend((!claimed.contains(atom)).then_some(true_one));
    }
    let facts = Facts::new(&holding, classes);
    let mut ranked = Vec::new();
    if failing.len() <= MOST_JOINED && failing.iter().all(is_short) {
        let mut plainest = Vec::new();
        for part in failing {
            let best = forms(part, classes, &facts, question)?.into_iter().take(1);
            plainest.extend(best.chain([part.clone()]).min_by_key(|own| question.plainness(own)));
        }
        plainest.dedup();
        for parts in [&plainest[..], failing] {
            ranked.push((0, connective::conjunction(parts)?));
        }
    }
    let (claims, mut seen) = (failing.iter().filter(|own| is_short(own)), Set::default());
    let claims = claims.chain(&wanted).filter(|own| seen.insert(*own));
    for (rank, claim) in claims.take(MOST_WANTED).enumerate() {
        let cost = |(place, own)| ((rank + 1) * (place + 1), own);
        ranked.extend(forms(claim, classes, &facts, question)?.into_iter().enumerate().map(cost));
    }
    ranked.sort_by_key(|&(cost, _)| cost);
    wanted.retain(|own| length(own) <= LARGEST_ATOM && question.is_sayable(own));
    Ok([ranked.into_iter().map(|(_, own)| own).collect(), wanted])
}
