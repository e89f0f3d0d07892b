//! The propositional reasoning that the packages share.

use holm_logic::prelude::*;

use crate::equate::{beta, paired};

/// `forall variables, premises -> conclusion`
pub(crate) fn rule(variables: &[Term], premises: &[Term], conclusion: &Term) -> Result<Term> {
    connective::forall(variables, &connective::implication(premises, conclusion)?)
}

/// From `premises ⊢ conclusion`, derives its [`rule`].
pub(crate) fn close(variables: &[Term], premises: &[Term], theorem: &Thm) -> Result<Thm> {
    let discharge = |theorem: Thm, premise: &Term| theorem.discharge(premise);
    premises.iter().try_rfold(theorem.clone(), discharge)?.generalize_all(variables)
}

/// From a [`rule`] and its premises at `values`, derives the conclusion.
pub(crate) fn follow(rule: &Thm, values: &[Term], premises: &[Thm]) -> Result<Thm> {
    premises.iter().try_fold(rule.spec_all(values)?, |theorem, premise| theorem.mp(premise))
}

/// `claim ⊢ claim` for each.
pub(crate) fn assume_all(claims: &[Term]) -> Result<Vec<Thm>> {
    claims.iter().map(|claim| Ok(Thm::assume(claim)?)).collect()
}

/// `theorem` without the hypotheses that `proofs` prove.
pub(crate) fn cut(theorem: Thm, proofs: &[Thm]) -> Thm {
    proofs.iter().fold(theorem, |theorem, proof| theorem.prove_hyp(proof))
}

/// From `p1 /\ .. /\ pn`, derives each, though it be a conjunction itself.
pub(crate) fn parts(conjunction: &Thm, count: usize) -> Result<Vec<Thm>> {
    let (mut parts, mut rest) = (Vec::new(), conjunction.clone());
    for _ in 1..count {
        parts.push(rest.left()?);
        rest = rest.right()?;
    }
    parts.extend((count > 0).then_some(rest));
    Ok(parts)
}

/// From the body at `witnesses`, derives `claim`, which is `exists xs, body`.
pub(crate) fn witness(claim: &Term, witnesses: &[Term], body: &Thm) -> Result<Thm> {
    let Some((first, rest)) = witnesses.split_first() else { return Ok(body.clone()) };
    let Some(predicate) = claim.as_exists() else { fail!("{} is not an `exists`", claim) };
    witness(&predicate.beta_apply(first)?, rest, body)?.exists_intro(claim, first)
}

/// `pi ⊢ p1 \/ .. \/ pn` for each `i`, in a linear number of steps.
pub(crate) fn disjunct_rules(disjuncts: &[Term]) -> Result<Vec<Thm>> {
    let mut from_rest = Thm::assume(&connective::disjunction(disjuncts)?)?;
    let mut rest = from_rest.concl().clone();
    let mut rules = Vec::new();
    for disjunct in disjuncts {
        let Some((_, later)) = rest.as_or().filter(|_| rules.len() + 1 < disjuncts.len()) else {
            rules.push(from_rest);
            break;
        };
        rules.push(from_rest.prove_hyp(&Thm::assume(disjunct)?.or_left(later)?));
        from_rest = from_rest.prove_hyp(&Thm::assume(later)?.or_right(disjunct)?);
        rest = later.clone();
    }
    Ok(rules)
}

/// A proved induction principle.
pub(crate) struct Induction {
    /// A predicate variable for each of the things that were defined together.
    pub motives: Vec<Term>,
    /// Each is a [`rule`] that ends in a motive.
    pub cases: Vec<Term>,
    /// For each motive `p`, variables `xs`, and `cases ⊢ p xs` or `cases ⊢ premise -> p xs`.
    pub conclusions: Vec<(Vec<Term>, Thm)>,
}

impl Induction {
    /// Variables for the motives over these lists of subjects, apart from `avoid`.
    pub fn motives<'a>(subjects: impl Iterator<Item = &'a [Term]>, avoid: &[Term]) -> Vec<Term> {
        let motive = |subjects: &[Term]| {
            let types: Vec<&Type> = subjects.iter().map(Term::ty).collect();
            Term::var("motive", &Type::curried(&types, &Type::bool()))
        };
        holm_data::fresh_variables(&subjects.map(motive).collect::<Vec<_>>(), avoid)
    }

    /// Proves a claim about each list of subjects, with the premise, if any, as a hypothesis.
    /// `prove` gets a case's number, variables, premises and goal.
    pub fn prove(
        &self,
        claims: &[Term],
        mut prove: impl FnMut(usize, &[Term], &[Thm], &Term) -> Result<Thm>,
    ) -> Result<Vec<Thm>> {
        let abstracted =
            |((subjects, _), claim): (&(Vec<Term>, Thm), &Term)| Term::abs_all(subjects, claim);
        let predicates: Vec<Term> =
            self.conclusions.iter().zip(claims).map(abstracted).collect::<Result<_>>()?;
        let instance = paired(&self.motives, &predicates);
        let mut proofs = Vec::new();
        for (number, case) in self.cases.iter().enumerate() {
            interrupt::check()?;
            let (variables, generic) = case.strip_forall(&predicates)?;
            let (premises, goal) = generic.strip_imp();
            let specific = |term: &Term| term.subst(&[], &instance);
            let premises = premises.into_iter().map(specific).collect::<Result<Vec<_>, _>>()?;
            let reduced =
                assume_all(&premises)?.into_iter().map(|premise| premise.convert(conv::beta_head));
            let goal = beta(&specific(goal)?)?;
            let proof =
                prove(number, &variables, &reduced.collect::<Result<Vec<_>>>()?, goal.rhs()?)?;
            proofs.push(close(&variables, &premises, &goal.sym()?.eq_mp(&proof)?)?);
        }
        let conclude = |(_, theorem): &(Vec<Term>, Thm)| {
            let theorem = if theorem.concl().as_imp().is_some() {
                theorem.undischarge()?
            } else {
                theorem.clone()
            };
            cut(theorem.subst(&[], &instance)?, &proofs).convert(conv::beta_head)
        };
        self.conclusions.iter().map(conclude).collect()
    }
}
