//! The primitive inference rules.

use crate::substitution::with_substitution;
use crate::term_set::TermSet;
use crate::theorem::Conclusion;
use crate::{Error, Kind, Result, Step, Term, Thm, Type};

impl Thm {
    /// Derives `⊢ t = t`.
    pub fn refl(term: &Term) -> Result<Self> {
        term.require_no_loose()?;
        let conclusion = Conclusion::equation(term.clone(), term.clone())?;
        Ok(Self::outright(conclusion, || Step::Refl(term.clone())))
    }

    /// Derives `p ⊢ p`.
    pub fn assume(claim: &Term) -> Result<Self> {
        let (hypotheses, conclusion) = proposition(claim)?;
        Ok(Self::new(hypotheses, TermSet::default(), conclusion, || Step::Assume(claim.clone())))
    }

    /// Derives `⊢ p`, and marks it and all that follows from it as resting on the axiom `p`.
    pub fn axiom(claim: &Term) -> Result<Self> {
        let (axioms, conclusion) = proposition(claim)?;
        Ok(Self::new(TermSet::default(), axioms, conclusion, || Step::Axiom(claim.clone())))
    }

    /// Derives `⊢ (λx. t) u = t[u/x]`.
    pub fn beta(redex: &Term) -> Result<Self> {
        redex.require_no_loose()?;
        let Some((Kind::Abs(_, body), argument)) = redex.as_app().map(|(f, x)| (f.kind(), x))
        else {
            return Err(Error::NotARedex(redex.clone()));
        };
        let reduct = body.instantiate(std::slice::from_ref(argument))?;
        let conclusion = Conclusion::equation(redex.clone(), reduct)?;
        Ok(Self::outright(conclusion, || Step::Beta(redex.clone())))
    }

    /// From `Γ ⊢ a = b`, derives `Γ ⊢ b = a`.
    pub fn sym(&self) -> Result<Self> {
        let (a, b) = self.sides()?;
        Ok(self.follows(Conclusion::equation(b.clone(), a.clone())?, || Step::Sym(self.clone())))
    }

    /// From `Γ ⊢ a = b` and `Δ ⊢ b = c`, derives `Γ ∪ Δ ⊢ a = c`.
    pub fn trans(&self, next: &Self) -> Result<Self> {
        let ((a, b), (middle, c)) = (self.sides()?, next.sides()?);
        if b != middle {
            return Err(Error::MiddleTermsDiffer { left: b.clone(), right: middle.clone() });
        }
        Ok(self.join(next, Conclusion::equation(a.clone(), c.clone())?, Step::Trans))
    }

    /// From `Γ ⊢ f = g` and `Δ ⊢ x = y`, derives `Γ ∪ Δ ⊢ f x = g y`.
    pub fn app(&self, arguments: &Self) -> Result<Self> {
        let ((f, g), (x, y)) = (self.sides()?, arguments.sides()?);
        Ok(self.join(arguments, Conclusion::equation(f.app(x)?, g.app(y)?)?, Step::App))
    }

    /// From `Γ ⊢ a = b`, derives `Γ ⊢ (λx. a) = (λx. b)`, if `x` is not free in `Γ`.
    pub fn abs(&self, variable: &Term) -> Result<Self> {
        let (a, b) = self.sides()?;
        let conclusion = Conclusion::equation(Term::abs(variable, a)?, Term::abs(variable, b)?)?;
        if let Some(hypothesis) = self.hyps().iter().find(|h| h.has_free(variable)).cloned() {
            return Err(Error::FreeInHypothesis { variable: variable.clone(), hypothesis });
        }
        Ok(self.follows(conclusion, || Step::Abs(variable.clone(), self.clone())))
    }

    /// From `Γ ⊢ p = q` and `Δ ⊢ p`, derives `Γ ∪ Δ ⊢ q`.
    pub fn eq_mp(&self, premise: &Self) -> Result<Self> {
        let (p, q) = self.sides()?;
        if !premise.concludes(p) {
            let found = premise.concl().clone();
            return Err(Error::PremiseDiffers { expected: p.clone(), found });
        }
        Ok(self.join(premise, Conclusion::Term(q.clone()), Step::EqMp))
    }

    /// From `Γ ⊢ p` and `Δ ⊢ q`, derives `(Γ − {q}) ∪ (Δ − {p}) ⊢ p = q`.
    pub fn deduct_antisym(&self, other: &Self) -> Result<Self> {
        let ((gamma, ours, _), (delta, theirs, _)) = (self.parts(), other.parts());
        let (p, q) = (self.concl(), other.concl());
        let hypotheses = TermSet::default().union_without(gamma, q).union_without(delta, p);
        let conclusion = Conclusion::equation(p.clone(), q.clone())?;
        let step = || Step::DeductAntisym(self.clone(), other.clone());
        Ok(Self::new(hypotheses, ours.union(theirs), conclusion, step))
    }

    /// From `Δ ⊢ q`, which is `self`, and `Γ ⊢ p`, derives `Γ ∪ (Δ − {p}) ⊢ q`.
    pub fn prove_hyp(&self, proof: &Self) -> Self {
        let ((delta, ours, q), (gamma, theirs, _)) = (self.parts(), proof.parts());
        let hypotheses = gamma.union_without(delta, proof.concl());
        let step = || Step::ProveHyp(self.clone(), proof.clone());
        Self::new(hypotheses, ours.union(theirs), q.clone(), step)
    }

    /// From `Γ ⊢ p`, derives `Γσ ⊢ pσ`, where `σ` acts as in [`Term::subst`].
    pub fn subst(&self, types: &[(Type, Type)], terms: &[(Term, Term)]) -> Result<Self> {
        let (gamma, axioms, _) = self.parts();
        with_substitution(types, terms, |apply| {
            let conclusion = match self.sides() {
                Ok((a, b)) => Conclusion::equation(apply(a)?, apply(b)?)?,
                Err(_) => Conclusion::Term(apply(self.concl())?),
            };
            let changed: Vec<_> = gamma.terms().iter().map(apply).collect::<Result<_>>()?;
            let hypotheses =
                if changed == gamma.terms() { gamma.clone() } else { TermSet::from_terms(changed) };
            let step = || Step::Subst(types.to_vec(), terms.to_vec(), self.clone());
            Ok(Self::new(hypotheses, axioms.clone(), conclusion, step))
        })
    }

    /// A theorem with no hypothesis and no axiom.
    #[inline]
    pub(crate) fn outright(conclusion: Conclusion, step: impl FnOnce() -> Step) -> Self {
        Self::new(TermSet::default(), TermSet::default(), conclusion, step)
    }

    /// A theorem with the hypotheses and axioms of `self`.
    #[inline]
    pub(crate) fn follows(&self, conclusion: Conclusion, step: impl FnOnce() -> Step) -> Self {
        let (hypotheses, axioms, _) = self.parts();
        Self::new(hypotheses.clone(), axioms.clone(), conclusion, step)
    }

    /// A theorem with the hypotheses and axioms of both premises.
    #[inline]
    fn join(&self, other: &Self, conclusion: Conclusion, step: fn(Self, Self) -> Step) -> Self {
        let ((gamma, ours, _), (delta, theirs, _)) = (self.parts(), other.parts());
        let step = || step(self.clone(), other.clone());
        Self::new(gamma.union(delta), ours.union(theirs), conclusion, step)
    }
}

/// Checks that `claim` is a proposition, and gives it as a set and as a conclusion.
fn proposition(claim: &Term) -> Result<(TermSet, Conclusion)> {
    claim.require_no_loose()?;
    claim.require_type(&Type::bool())?;
    Ok((TermSet::singleton(claim.clone()), Conclusion::Term(claim.clone())))
}
