//! Natural deduction and congruence, derived from the kernel's rules.

use std::borrow::Borrow;

use crate::bootstrap::{self, Schema, with_classical};
use crate::conv::{self, Change};
use crate::{Error, Propositional, Result, Term, TermExt, Thm, Type, error, fail, interrupt};

/// Derived rules. In each, `self` is the first premise, and hypotheses carry over unless stated.
pub trait Derived: Sized {
    /// `⊢ true`
    fn truth() -> Thm;
    /// `⊢ p \/ ~p`
    fn excluded_middle(p: &Term) -> Result<Thm>;

    /// The left side of an equation.
    fn lhs(&self) -> Result<&Term>;
    /// The right side of an equation.
    fn rhs(&self) -> Result<&Term>;
    /// From `x = y`, derives `f x = f y`.
    fn ap_term(&self, f: &Term) -> Result<Thm>;
    /// From `f = g`, derives `f x = g x`.
    fn ap_thm(&self, x: &Term) -> Result<Thm>;
    /// From `f x = g x` for a variable `x` that is free nowhere else, derives `f = g`.
    fn extensionality(&self) -> Result<Thm>;
    /// From `p`, derives what `conversion` makes of `p`.
    fn convert(&self, conversion: impl FnOnce(&Term) -> Result<Change>) -> Result<Thm>;
    /// From `p`, derives `claim`, which may differ from `p` by beta and eta reduction.
    fn fit(&self, claim: &Term) -> Result<Thm>;

    /// From `p`, derives `p = true`.
    fn eq_true(&self) -> Result<Thm>;
    /// From `p = true`, derives `p`.
    fn holds(&self) -> Result<Thm>;
    /// From `~p`, derives `p = false`.
    fn eq_false(&self) -> Result<Thm>;
    /// From `p = false`, derives `~p`.
    fn fails(&self) -> Result<Thm>;

    /// From `p` and `q`, derives `p /\ q`.
    fn and(&self, other: &Thm) -> Result<Thm>;
    /// From `p1 .. pn`, derives their conjunction, nested to the right; `true` from none.
    fn and_all(parts: &[Thm]) -> Result<Thm>;
    /// From `p /\ q`, derives `p`.
    fn left(&self) -> Result<Thm>;
    /// From `p /\ q`, derives `q`.
    fn right(&self) -> Result<Thm>;
    /// Each conjunct at any nesting, from left to right.
    fn conjuncts(&self) -> Result<Vec<Thm>>;

    /// From `p -> q` and `p`, derives `q`.
    fn mp(&self, premise: &Thm) -> Result<Thm>;
    /// From `Γ ⊢ q`, derives `Γ − {p} ⊢ p -> q`.
    fn discharge(&self, p: &Term) -> Result<Thm>;
    /// From `Γ ⊢ p -> q`, derives `Γ, p ⊢ q`.
    fn undischarge(&self) -> Result<Thm>;

    /// From `forall x, p`, derives `p[value/x]`. The types must agree as they are.
    fn spec(&self, value: &Term) -> Result<Thm>;
    /// [`Derived::spec`] with each value in turn.
    fn spec_all<T: Borrow<Term>>(&self, values: &[T]) -> Result<Thm>;
    /// Removes the leading `forall`s, giving fresh variables, apart from `avoid` too, and the body.
    fn spec_fresh(&self, avoid: &[Term]) -> Result<(Vec<Term>, Thm)>;
    /// From `p`, derives `forall x, p`, if no hypothesis holds `x`.
    fn generalize(&self, x: &Term) -> Result<Thm>;
    /// From `p`, derives `forall x1 .. xn, p`.
    fn generalize_all(&self, variables: &[Term]) -> Result<Thm>;

    /// From `p[witness/x]`, derives `claim`, which is `exists x, p`.
    fn exists_intro(&self, claim: &Term, witness: &Term) -> Result<Thm>;
    /// From `exists x, p` and `Δ ⊢ q`, derives `Δ − {p[v/x]} ⊢ q`, if `v` is free nowhere else.
    fn exists_elim(&self, v: &Term, consequence: &Thm) -> Result<Thm>;
    /// From `exists x, p`, derives `p[(select x, p)/x]`.
    fn chosen(&self) -> Result<Thm>;

    /// From `p`, derives `p \/ q`.
    fn or_left(&self, q: &Term) -> Result<Thm>;
    /// From `q`, derives `p \/ q`.
    fn or_right(&self, p: &Term) -> Result<Thm>;
    /// From `p \/ q`, `p ⊢ r` and `q ⊢ r`, derives `r`.
    fn or_cases(&self, given_p: &Thm, given_q: &Thm) -> Result<Thm>;

    /// From `false`, derives `p`.
    fn ex_falso(&self, p: &Term) -> Result<Thm>;
    /// From `~p` and `p`, derives `false`.
    fn contradict(&self, p: &Thm) -> Result<Thm>;
    /// From `Γ ⊢ false`, derives `Γ − {p} ⊢ p = false`.
    fn refutes(&self, p: &Term) -> Result<Thm>;
    /// From `Γ ⊢ false`, derives `Γ − {p} ⊢ ~p`.
    fn not_intro(&self, p: &Term) -> Result<Thm>;
    /// From `Γ ⊢ false`, derives `Γ − {~p} ⊢ p`.
    fn by_contradiction(&self, p: &Term) -> Result<Thm>;
}

fn is_not(what: &str, term: &Term) -> Error {
    error!("{} is not {what}", term)
}

fn require(theorem: &Thm, claim: &Term) -> Result<()> {
    if !theorem.concludes(claim) {
        fail!("a proof of {} is needed, but this proves {}", claim, theorem.concl());
    }
    Ok(())
}

/// From `predicate x`, derives the same with the redex reduced, if it is one.
fn reduced(theorem: Thm) -> Result<Thm> {
    match theorem.concl().as_app() {
        Some((f, _)) if f.as_abs().is_some() => Ok(Thm::beta(theorem.concl())?.eq_mp(&theorem)?),
        _ => Ok(theorem),
    }
}

// The bootstrap needs these three rules before all its lemmas exist, so they take theirs.

pub(crate) fn discharge([and, left, imp]: [&Schema; 3], p: &Term, theorem: &Thm) -> Result<Thm> {
    let parts = [p, theorem.concl()];
    let same = and.apply(&parts, &[theorem])?.deduct_antisym(&left.at(&parts)?)?;
    Ok(imp.at(&parts)?.eq_mp(&same)?)
}

pub(crate) fn generalize(all: &Schema, variable: &Term, is_true: &Thm) -> Result<Thm> {
    let everywhere = is_true.abs(variable)?;
    Ok(all.at(&[everywhere.lhs()?])?.eq_mp(&everywhere)?)
}

pub(crate) fn specialize(spec: &Schema, theorem: &Thm, value: &Term) -> Result<Thm> {
    let claim = theorem.concl();
    let predicate = claim.as_forall().ok_or_else(|| is_not("a `forall`", claim))?;
    reduced(spec.apply(&[predicate, value], &[theorem])?)
}

fn project(theorem: &Thm, lemma: fn(&bootstrap::Base) -> &Schema) -> Result<Thm> {
    let claim = theorem.concl();
    let (p, q) = claim.as_and().ok_or_else(|| is_not("a conjunction", claim))?;
    bootstrap::with(|base| lemma(base).apply(&[p, q], &[theorem]))
}

fn existential(claim: &Term) -> Result<&Term> {
    claim.as_exists().ok_or_else(|| is_not("an `exists`", claim))
}

impl Derived for Thm {
    fn truth() -> Thm {
        bootstrap::with(|base| base.truth.at(&[])).expect("nothing is instantiated")
    }

    fn excluded_middle(p: &Term) -> Result<Thm> {
        with_classical(|lemmas| lemmas.excluded_middle.at(&[p]))
    }

    #[inline]
    fn lhs(&self) -> Result<&Term> {
        Ok(self.sides()?.0)
    }

    #[inline]
    fn rhs(&self) -> Result<&Term> {
        Ok(self.sides()?.1)
    }

    fn ap_term(&self, f: &Term) -> Result<Thm> {
        Ok(Thm::refl(f)?.app(self)?)
    }

    fn ap_thm(&self, x: &Term) -> Result<Thm> {
        Ok(self.app(&Thm::refl(x)?)?)
    }

    fn extensionality(&self) -> Result<Thm> {
        let (Some((f, x)), Some((g, _))) = (self.lhs()?.as_app(), self.rhs()?.as_app()) else {
            return Err(is_not("of the form `f x = g x`", self.concl()));
        };
        Ok(conv::eta_of(f)?.sym()?.trans(&self.abs(x)?)?.trans(&conv::eta_of(g)?)?)
    }

    fn convert(&self, conversion: impl FnOnce(&Term) -> Result<Change>) -> Result<Thm> {
        Ok(conversion(self.concl())?.map_or(Ok(self.clone()), |equation| equation.eq_mp(self))?)
    }

    fn fit(&self, claim: &Term) -> Result<Thm> {
        if self.concludes(claim) {
            return Ok(self.clone());
        }
        Ok(conv::beta_eta_equal(self.concl(), claim)?.eq_mp(self)?)
    }

    fn eq_true(&self) -> Result<Thm> {
        Ok(self.deduct_antisym(&Thm::truth())?)
    }

    fn holds(&self) -> Result<Thm> {
        Ok(self.sym()?.eq_mp(&Thm::truth())?)
    }

    fn eq_false(&self) -> Result<Thm> {
        let p = self.concl().as_not().ok_or_else(|| is_not("a negation", self.concl()))?;
        Ok(bootstrap::with(|base| base.not.at(&[p]))?.sym()?.eq_mp(self)?)
    }

    fn fails(&self) -> Result<Thm> {
        Ok(bootstrap::with(|base| base.not.at(&[self.lhs()?]))?.eq_mp(self)?)
    }

    fn and(&self, other: &Thm) -> Result<Thm> {
        bootstrap::with(|base| base.and.apply(&[self.concl(), other.concl()], &[self, other]))
    }

    fn and_all(parts: &[Thm]) -> Result<Thm> {
        let Some((last, rest)) = parts.split_last() else { return Ok(Thm::truth()) };
        rest.iter().try_rfold(last.clone(), |right, left| left.and(&right))
    }

    fn left(&self) -> Result<Thm> {
        project(self, |base| &base.left)
    }

    fn right(&self) -> Result<Thm> {
        project(self, |base| &base.right)
    }

    fn conjuncts(&self) -> Result<Vec<Thm>> {
        let (mut parts, mut pending) = (Vec::new(), vec![self.clone()]);
        while let Some(theorem) = pending.pop() {
            match theorem.concl().as_and() {
                Some(_) => pending.extend([theorem.right()?, theorem.left()?]),
                None => parts.push(theorem),
            }
        }
        Ok(parts)
    }

    fn mp(&self, premise: &Thm) -> Result<Thm> {
        let (p, _) = self.concl().as_imp().ok_or_else(|| is_not("an implication", self.concl()))?;
        require(premise, p)?;
        Ok(self.undischarge()?.prove_hyp(premise))
    }

    fn discharge(&self, p: &Term) -> Result<Thm> {
        bootstrap::with(|base| discharge([&base.and, &base.left, &base.imp], p, self))
    }

    fn undischarge(&self) -> Result<Thm> {
        let (p, q) = self.concl().as_imp().ok_or_else(|| is_not("an implication", self.concl()))?;
        bootstrap::with(|base| base.mp.apply(&[p, q], &[self]))
    }

    fn spec(&self, value: &Term) -> Result<Thm> {
        bootstrap::with(|base| specialize(&base.spec, self, value))
    }

    fn spec_all<T: Borrow<Term>>(&self, values: &[T]) -> Result<Thm> {
        let spec = |theorem: Thm, value: &T| interrupt::check().and(theorem.spec(value.borrow()));
        values.iter().try_fold(self.clone(), spec)
    }

    fn spec_fresh(&self, avoid: &[Term]) -> Result<(Vec<Term>, Thm)> {
        if self.concl().as_forall().is_none() {
            return Ok((Vec::new(), self.clone()));
        }
        let (variables, _) = self.concl().strip_forall(&[avoid, self.hyps()].concat())?;
        let body = self.spec_all(&variables)?;
        Ok((variables, body))
    }

    fn generalize(&self, x: &Term) -> Result<Thm> {
        bootstrap::with(|base| generalize(&base.all, x, &self.eq_true()?))
    }

    fn generalize_all(&self, variables: &[Term]) -> Result<Thm> {
        let generalize = |theorem: Thm, x| interrupt::check().and(theorem.generalize(x));
        variables.iter().try_rfold(self.clone(), generalize)
    }

    fn exists_intro(&self, claim: &Term, witness: &Term) -> Result<Thm> {
        let predicate = existential(claim)?;
        let member = match predicate.as_abs() {
            Some(_) => Thm::beta(&predicate.app(witness)?)?.sym()?.eq_mp(self)?,
            None => require(self, &predicate.app(witness)?).map(|()| self.clone())?,
        };
        bootstrap::with(|base| base.some.apply(&[predicate, witness], &[&member]))
    }

    fn exists_elim(&self, v: &Term, consequence: &Thm) -> Result<Thm> {
        let (predicate, q) = (existential(self.concl())?, consequence.concl());
        if let Some(holder) = [predicate, q].into_iter().find(|term| term.has_free(v)) {
            fail!("the witness {} must be fresh, but {} holds it", v, holder);
        }
        let member = predicate.app(v)?;
        let given_member = consequence.prove_hyp(&reduced(Thm::assume(&member)?)?);
        let each = given_member.discharge(&member)?.generalize(v)?;
        bootstrap::with(|base| base.choose.apply(&[predicate, q], &[&each, self]))
    }

    fn chosen(&self) -> Result<Thm> {
        let predicate = existential(self.concl())?;
        reduced(with_classical(|lemmas| lemmas.chosen.apply(&[predicate], &[self]))?)
    }

    fn or_left(&self, q: &Term) -> Result<Thm> {
        bootstrap::with(|base| base.or_left.apply(&[self.concl(), q], &[self]))
    }

    fn or_right(&self, p: &Term) -> Result<Thm> {
        bootstrap::with(|base| base.or_right.apply(&[p, self.concl()], &[self]))
    }

    fn or_cases(&self, given_p: &Thm, given_q: &Thm) -> Result<Thm> {
        let (p, q) = self.concl().as_or().ok_or_else(|| is_not("a disjunction", self.concl()))?;
        require(given_q, given_p.concl())?;
        let premises = [self, &given_p.discharge(p)?, &given_q.discharge(q)?];
        bootstrap::with(|base| base.cases.apply(&[p, q, given_p.concl()], &premises))
    }

    fn ex_falso(&self, p: &Term) -> Result<Thm> {
        require(self, &crate::connective::falsity())?;
        bootstrap::with(|base| base.ex_falso.apply(&[p], &[self]))
    }

    fn contradict(&self, p: &Thm) -> Result<Thm> {
        require(p, self.concl().as_not().ok_or_else(|| is_not("a negation", self.concl()))?)?;
        bootstrap::with(|base| base.absurd.apply(&[p.concl()], &[self, p]))
    }

    fn refutes(&self, p: &Term) -> Result<Thm> {
        if !self.concl().is_false() || *p.ty() != Type::bool() {
            fail!("a proof of `false` from {} is needed, but this proves {}", p, self.concl());
        }
        Ok(bootstrap::with(|base| base.ex_falso.at(&[p]))?.deduct_antisym(self)?)
    }

    fn not_intro(&self, p: &Term) -> Result<Thm> {
        self.refutes(p)?.fails()
    }

    fn by_contradiction(&self, p: &Term) -> Result<Thm> {
        let refuted = self.refutes(&p.not()?)?;
        Ok(with_classical(|lemmas| lemmas.by_contradiction.at(&[p]))?.eq_mp(&refuted)?)
    }
}
