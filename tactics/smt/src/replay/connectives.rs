//! The steps of clausification.
//!
//! To prove that a formula has a value is to prove the formula, or for `false` its negation.

use holm_logic::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Replay, tables};
use crate::sat::Lit;
use crate::search::Meaning;
use crate::shape::{Shape, Signed, conjuncts, core, operands, shape, unwrap};

lemmas! {
    NOT_NOT_INTRO = "smt.not_not_intro";
    NOT_NOT_ELIM = "smt.not_not_elim";
    TRIGGER = "trigger";
    pub LET_VALUE = "let_eq";
    NOT_OR_INTRO = "smt.not_or_intro";
    NOT_OR_LEFT = "smt.not_or_left";
    NOT_OR_RIGHT = "smt.not_or_right";
    NOT_IMP_INTRO = "smt.not_imp_intro";
    NOT_IMP_LEFT = "smt.not_imp_left";
    NOT_IMP_RIGHT = "smt.not_imp_right";
    IFF_TRUE = "smt.iff_pos";
    IFF_FALSE = "smt.iff_neg";
    pub IF_TRUE = "if_pos";
    pub IF_FALSE = "if_neg";
}

/// The formula to which a theorem gives `value`.
pub fn subject(theorem: &Thm, value: bool) -> Result<&Term> {
    match (value, shape(theorem.concl())) {
        (true, _) => Ok(theorem.concl()),
        (false, Shape::Not(formula)) => Ok(formula),
        _ => fail!("{} is not a negation", theorem.concl()),
    }
}

/// `false`, from proofs that a formula has `value` and that it has the other.
pub fn clash(proof: &Thm, value: bool, opposite: &Thm) -> Result<Thm> {
    if value { opposite.contradict(proof) } else { proof.contradict(opposite) }
}

/// That a formula has not `value`, from a proof of `false` which assumes that it has.
pub fn deny(formula: &Term, value: bool, refutation: &Thm) -> Result<Thm> {
    if value { refutation.not_intro(formula) } else { refutation.by_contradiction(formula) }
}

/// From `p = q` and that `p` has a value, that `q` has it.
pub fn transport(equation: &Thm, value: bool, proof: &Thm) -> Result<Thm> {
    match proof.concl().as_app().filter(|_| !value) {
        Some((negation, _)) => Ok(Thm::refl(negation)?.app(equation)?.eq_mp(proof)?),
        None => Ok(equation.eq_mp(proof)?),
    }
}

/// That a trigger or a `let` equals its body.
fn unfolding(formula: &Term) -> Result<Option<Thm>> {
    Ok(match shape(formula) {
        Shape::Trigger { pattern, body } => Some(TRIGGER.apply(&[pattern, body], &[])?),
        Shape::Let { .. } => {
            let applied = LET_VALUE.apply(&operands(formula), &[])?;
            Some(applied.trans(&Thm::beta(applied.sides()?.1)?)?)
        }
        _ => None,
    })
}

/// From the value of a formula to that of its [`core`].
pub fn to_literal(mut proof: Thm, mut value: bool) -> Result<Thm> {
    loop {
        let formula = subject(&proof, value)?;
        if let Shape::Not(inner) = shape(formula) {
            if !value {
                proof = NOT_NOT_ELIM.apply(&[inner], &[&proof])?;
            }
            value = !value;
        } else if let Some(equation) = unfolding(formula)? {
            proof = transport(&equation, value, &proof)?;
        } else {
            return Ok(proof);
        }
    }
}

/// That a formula has `value`, from the matching value of its [`core`].
pub fn from_literal(formula: &Term, value: bool, proof: Thm) -> Result<Thm> {
    let Some((inner, inner_value)) = unwrap(formula, value)? else { return Ok(proof) };
    let proof = from_literal(&inner, inner_value, proof)?;
    match unfolding(formula)? {
        Some(equation) => transport(&equation.sym()?, value, &proof),
        None if value => Ok(proof),
        None => NOT_NOT_INTRO.apply(&[&inner], &[&proof]),
    }
}

/// The way from a conjunction down to each of its parts.
#[derive(Default)]
pub struct Projections {
    /// The conjunction that each is a side of, and whether it is the left.
    parents: FxHashMap<Signed, (Signed, bool)>,
    proved: FxHashMap<Signed, Thm>,
}

impl Projections {
    fn prove(&mut self, claim: &Signed) -> Result<Thm> {
        if let Some(proof) = self.proved.get(claim) {
            return Ok(proof.clone());
        }
        interrupt::check()?;
        let (parent, is_left) = self.parents[claim].clone();
        let whole = self.prove(&parent)?;
        let (proof, value) = match (shape(&parent.0), is_left) {
            (Shape::Or(p, q), true) => (NOT_OR_LEFT.apply(&[p, q], &[&whole])?, false),
            (Shape::Or(p, q), false) => (NOT_OR_RIGHT.apply(&[p, q], &[&whole])?, false),
            (Shape::Implies(p, q), true) => (NOT_IMP_LEFT.apply(&[p, q], &[&whole])?, true),
            (Shape::Implies(p, q), false) => (NOT_IMP_RIGHT.apply(&[p, q], &[&whole])?, false),
            (_, true) => (whole.left()?, true),
            (_, false) => (whole.right()?, true),
        };
        let proof = to_literal(proof, value)?;
        self.proved.insert(claim.clone(), proof.clone());
        Ok(proof)
    }
}

impl Replay<'_> {
    fn claim(&self, lit: Lit) -> Signed {
        (self.atom(lit).clone(), lit.is_positive())
    }

    pub(super) fn part(&mut self, whole: Lit, part: Lit) -> Result<Thm> {
        let mut projections = match self.projections.remove(&whole) {
            Some(projections) => projections,
            None => self.map_parts(whole)?,
        };
        let proof = projections.prove(&self.claim(part));
        self.projections.insert(whole, projections);
        proof
    }

    fn map_parts(&mut self, whole: Lit) -> Result<Projections> {
        let mut projections = Projections::default();
        projections.proved.insert(self.claim(whole), self.assume(whole)?);
        let mut open = vec![self.claim(whole)];
        while let Some(parent) = open.pop() {
            for (side, is_left) in
                conjuncts(&parent.0, parent.1).into_iter().flatten().zip([true, false])
            {
                let side = core(&side.0, side.1)?;
                projections.parents.entry(side.clone()).or_insert_with(|| {
                    open.extend(self.formulas.was_flattened(&side.0).then_some(side));
                    (parent.clone(), is_left)
                });
            }
        }
        Ok(projections)
    }

    pub(super) fn whole(&mut self, whole: Lit) -> Result<Thm> {
        let Meaning::Junction { parts, .. } = &self.formulas.get(whole.var()).meaning else {
            unreachable!("only a junction has parts")
        };
        self.assemble(&self.claim(whole), &parts.iter().copied().collect())
    }

    fn assemble(&mut self, (formula, value): &Signed, parts: &FxHashSet<Lit>) -> Result<Thm> {
        interrupt::check()?;
        let part = self.formulas.literal(formula).map(|lit| lit.is(*value));
        if let Some(part) = part.filter(|part| parts.contains(part)) {
            return self.assume(part);
        }
        let Some([left, right]) = conjuncts(formula, *value) else {
            fail!("{} has no parts", formula)
        };
        let mut prove = |(side, value): &Signed| {
            from_literal(side, *value, self.assemble(&core(side, *value)?, parts)?)
        };
        let proofs = [&prove(&left)?, &prove(&right)?];
        match shape(formula) {
            Shape::Or(p, q) => NOT_OR_INTRO.apply(&[p, q], &proofs),
            Shape::Implies(p, q) => NOT_IMP_INTRO.apply(&[p, q], &proofs),
            _ => proofs[0].and(proofs[1]),
        }
    }

    pub(super) fn case(&mut self, whole: Lit, first: bool, case: Lit) -> Result<Thm> {
        let formula = self.atom(whole).clone();
        let operands = operands(&formula);
        let lemma = match (operands.len(), first) {
            (2, true) => &IFF_TRUE,
            (2, false) => &IFF_FALSE,
            (_, true) => &IF_TRUE,
            (_, false) => &IF_FALSE,
        };
        let equation = match tables::condition(&formula) {
            Some(condition) => tables::branch(
                &formula,
                first,
                &from_literal(condition, first, self.assume(case)?)?,
            )?,
            None => {
                lemma.apply(&operands, &[&from_literal(operands[0], first, self.assume(case)?)?])?
            }
        };
        to_literal(
            transport(&equation, whole.is_positive(), &self.assume(whole)?)?,
            whole.is_positive(),
        )
    }
}

/// The formula which says that `formula` has `value`.
pub fn signed(formula: &Term, value: bool) -> Result<Term> {
    if value { Ok(formula.clone()) } else { formula.not() }
}
