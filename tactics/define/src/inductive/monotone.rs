//! Carries a premise from some predicates over to others that they imply.

use holm_data::Split;
use holm_logic::Space;
use holm_logic::matching::Match;
use holm_logic::prelude::*;

use crate::deduce;
use crate::equate::beta;

/// Proves a claim from a theorem, if both are just a predicate with its arguments.
pub(super) type Lift<'a> = &'a dyn Fn(&Thm, &Term) -> Result<Option<Thm>>;

pub(super) struct Monotone<'a> {
    pub env: &'a Env,
    pub predicates: &'a [Term],
    pub lift: Lift<'a>,
    /// Variables that the hypotheses so far may hold.
    pub taken: Vec<Term>,
}

impl Monotone<'_> {
    /// Derives `wanted` from `known`, which differs from it only in the predicates.
    pub fn follows(&mut self, known: &Thm, wanted: &Term) -> Result<Thm> {
        let claim = known.concl();
        if claim == wanted {
            return Ok(known.clone());
        } else if let Some(proof) = (self.lift)(known, wanted)? {
            return Ok(proof);
        } else if let Some(reduced) = conv::beta_head(claim)? {
            return self.follows(&reduced.eq_mp(known)?, wanted);
        } else if wanted.head().as_abs().is_some() {
            let reduced = beta(wanted)?;
            return Ok(reduced.sym()?.eq_mp(&self.follows(known, reduced.rhs()?)?)?);
        }
        interrupt::check()?;
        match (claim.formula(), wanted.formula()) {
            (Formula::And(..), Formula::And(p, q)) => {
                self.follows(&known.left()?, p)?.and(&self.follows(&known.right()?, q)?)
            }
            (Formula::Or(a, b), Formula::Or(p, q)) => {
                let left = self.follows(&Thm::assume(a)?, p)?.or_left(q)?;
                known.or_cases(&left, &self.follows(&Thm::assume(b)?, q)?.or_right(p)?)
            }
            (Formula::Imp(a, _), Formula::Imp(p, q)) if a == p => {
                self.follows(&known.undischarge()?, q)?.discharge(p)
            }
            (Formula::Imp(..), Formula::Imp(p, _)) => Err(self.refusal(p, "before a `->`")),
            (Formula::Not(_), _) => Err(self.refusal(wanted, "under a negation")),
            (Formula::Eq(..), _) => Err(self.refusal(wanted, "in an equation")),
            (Formula::Forall(_), Formula::Forall(predicate)) => {
                let x = self.fresh(predicate)?;
                self.follows(&known.spec(&x)?, &predicate.beta_apply(&x)?)?
                    .generalize(&x)?
                    .fit(wanted)
            }
            (Formula::Exists(given), Formula::Exists(predicate)) => {
                let x = self.fresh(predicate)?;
                let member = self
                    .follows(&Thm::assume(&given.beta_apply(&x)?)?, &predicate.beta_apply(&x)?)?;
                known.exists_elim(&x, &member.exists_intro(wanted, &x)?)
            }
            _ => match Split::of(self.env, wanted, &self.taken)? {
                Some(split) if claim.spine().1.first() == Some(&&split.subject) => {
                    self.branches(&split, known, wanted)
                }
                Some(split) => Err(self.refusal(&split.subject, "in a test")),
                None => self.by_rule(known, wanted),
            },
        }
    }

    fn fresh(&mut self, predicate: &Term) -> Result<Term> {
        let variable = conv::argument_for(predicate, &self.taken)?;
        self.taken.push(variable.clone());
        Ok(variable)
    }

    fn branches(&mut self, split: &Split, known: &Thm, wanted: &Term) -> Result<Thm> {
        let mut proofs = Vec::new();
        for (number, branch) in split.alternatives.branches.iter().enumerate() {
            self.taken.extend_from_slice(&branch.variables);
            let (given, needed) =
                (split.reduce(known.concl(), number)?, split.reduce(wanted, number)?);
            proofs.push(needed.sym()?.eq_mp(&self.follows(&given.eq_mp(known)?, needed.rhs()?)?)?);
        }
        split.alternatives.join(wanted, &proofs)
    }

    /// Uses the fact `c_mono`, which ends in `c as -> c bs`. Its other premises are
    /// `forall xs, conditions -> p -> q`.
    fn by_rule(&mut self, known: &Thm, wanted: &Term) -> Result<Thm> {
        let env = self.env;
        let owner = wanted.head().as_const().and_then(|head| env.constant_entry(head));
        let rule = owner
            .and_then(|owner| env.companion(owner, Space::Fact, &format!("{}_mono", owner.name())));
        let refusal = || {
            let error = self.refusal(wanted, "as an argument");
            match owner {
                Some(owner) => error.note(error!(
                    "if `{0}` is monotone, a theorem `{0}_mono` can say so",
                    owner.name()
                )),
                None => error,
            }
        };
        let rule = rule.ok_or_else(refusal)?.fact()?;
        let (variables, body) = rule.stripped()?;
        let (premises, conclusion) = body.strip_imp();
        let mut found = Match::new(variables, &[]);
        let main = premises
            .iter()
            .position(|premise| premise.head().as_const() == wanted.head().as_const());
        if !main.is_some_and(|main| {
            found.extend(premises[main], known.concl()) && found.extend(conclusion, wanted)
        }) {
            return Err(refusal());
        }
        let (types, terms) = found.substitution()?;
        let mut proof = rule.rule(0)?.subst(&types, &terms)?;
        for number in 0..premises.len() {
            let Some((premise, _)) = proof.concl().as_imp() else { break };
            proof = proof.mp(&if Some(number) == main {
                known.clone()
            } else {
                self.implication(premise)?
            })?;
        }
        Ok(proof)
    }

    fn implication(&mut self, premise: &Term) -> Result<Thm> {
        let (variables, body) = premise.strip_forall(&self.taken)?;
        self.taken.extend_from_slice(&variables);
        let (conditions, wanted) = body.strip_imp();
        let conditions: Vec<Term> = conditions.into_iter().cloned().collect();
        let Some(known) = conditions.last() else {
            fail!("the premise {} is not an implication", premise)
        };
        deduce::close(&variables, &conditions, &self.follows(&Thm::assume(known)?, wanted)?)
    }

    fn refusal(&self, part: &Term, place: &str) -> Error {
        let predicate = self
            .predicates
            .iter()
            .find(|predicate| part.has_free(predicate))
            .unwrap_or(&self.predicates[0]);
        error!("this rule is not monotone: {} stands {place}, in {}", predicate, part)
            .note(error!("a premise may require that the predicate holds, but never that it fails"))
    }
}
