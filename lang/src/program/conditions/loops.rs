//! The conditions of a loop, whose weakest precondition is proved by induction on its measure.

use holm_logic::prelude::*;

use super::{Generator, Passage, Place, Proof, all, parts, reached};
use crate::program::meaning::tuple;
use crate::program::path::Path;
use crate::program::rules::{INDUCT, WP, WP_LOOP, compare, order, reduce, reduced};
use crate::program::safety::int;
use crate::program::{Claim, Duty, Loop, modified};

/// A point at which a run comes to the head of a loop.
struct Arrival {
    /// Of the variables that the loop changes.
    values: Vec<Term>,
    measures: Vec<Term>,
    invariants: Vec<Proof>,
}

impl Arrival {
    /// The loop's weakest precondition here, given the induction's claim of this measure.
    fn conclude(self, claim: &Thm, proved: &[Thm]) -> Result<Thm> {
        let instance =
            reduced(claim)?.spec_all(&self.values)?.mp(&Thm::refl(&tuple(&self.measures)?)?)?;
        all(self.invariants, proved)?.iter().try_fold(instance, |theorem, holds| theorem.mp(holds))
    }
}

impl Generator<'_> {
    fn measures(&self, own: &Loop, path: &Path) -> Result<Vec<Term>> {
        match own.measures.is_empty() {
            true => Ok(vec![int(0)?]),
            false => own.measures.iter().map(|measure| self.value(measure, path)).collect(),
        }
    }

    fn arrive(&mut self, own: &Loop, changed: &[Term], path: &Path, duty: Duty) -> Result<Arrival> {
        let values =
            changed.iter().map(|variable| self.value(variable, path)).collect::<Result<_>>()?;
        let measures = self.measures(own, path)?;
        let demand = |claim: &Claim| {
            let duty = if claim.duty == Duty::Entry { duty } else { claim.duty };
            self.demand(path, &Claim { duty, ..claim.clone() })
        };
        Ok(Arrival {
            values,
            measures,
            invariants: own.invariants.iter().map(demand).collect::<Result<_>>()?,
        })
    }

    /// Demands `smaller`, which says that the measure has decreased.
    fn descend(&mut self, own: &Loop, path: &Path, smaller: &Term) -> Result<Proof> {
        let claim = |duty, term: &Term| Claim::new(duty, term.clone(), own.measures_span);
        match (&own.measures[..], smaller.as_and()) {
            ([], _) => {
                let never = connective::falsity();
                let (proof, smaller) =
                    (self.oblige(path, &claim(Duty::Ends, &never), &never)?, smaller.clone());
                Ok(Box::new(move |proved| proof(proved)?.ex_falso(&smaller)))
            }
            ([measure], Some((bounded, less))) => {
                let bounded = self.oblige(path, &claim(Duty::Bounded, measure), bounded)?;
                let less = self.oblige(path, &claim(Duty::Decreases, measure), less)?;
                Ok(Box::new(move |proved| bounded(proved)?.and(&less(proved)?)))
            }
            (measures, _) => self.oblige(path, &claim(Duty::Decreases, &tuple(measures)?), smaller),
        }
    }

    /// The claim of the induction is `fun m => forall versions, measure = m -> invariants -> wp`.
    pub(super) fn repeat(&mut self, own: &Loop, place: Place, mut head: Path) -> Result<Passage> {
        let (changes, [test, body]) = (modified(&own.body), parts(&place.command)?);
        let changed: Vec<Term> =
            self.program.variables.iter().filter(|own| changes.contains(own)).cloned().collect();
        let entry = self.arrive(own, &changed, &head, Duty::Entry)?;
        let (versions, mut premises) = (self.renew(&mut head, &changed), Vec::new());
        let old = self.measures(own, &head)?;
        let measure = tuple(&old)?;
        let [k, m] =
            ["smaller", "measure"].map(|name| self.version(&Term::var(name, measure.ty())));
        premises.push(measure.equals(&m)?);
        for claim in &own.invariants {
            let fact = self.value(&claim.term, &head)?;
            premises.push(fact.clone());
            head = head.given(if claim.duty == Duty::Entry { "inv" } else { "fits" }, fact);
        }
        head.loops.push_back(own.span);
        let (place, test) = (self.place(&place.command, &head)?, reduce(&test, &head.state)?);
        let (end, turn) =
            self.block(&own.body, &body, head.clone().given("test", test.rhs()?.clone()))?;
        let mut again = None;
        if let Some(end) = end {
            let arrival = self.arrive(own, &changed, &end, Duty::Preserved)?;
            let comparison = compare(&arrival.measures, &old)?;
            again = Some((arrival, self.descend(own, &end, comparison.rhs()?)?, comparison));
        }
        let after = head.given("test", test.rhs()?.not()?);
        let step = move |proved: &[Thm], post: &Term, done: Option<Thm>| {
            let (wp, (less, founded)) =
                (WP.call(&[&place.command, post, &place.exit])?, order(old.len())?);
            let body = connective::implication(&premises, &wp.app(&place.state)?)?;
            let claim = Term::abs(&m, &connective::forall(&versions, &body)?)?;
            let hypothesis = less.apply(&[&k, &m])?.implies(&claim.app(&k)?)?;
            let hypothesis = connective::forall(&[k], &hypothesis)?;
            let next = |(arrival, smaller, comparison): (Arrival, Proof, Thm)| {
                let (new, smaller) =
                    (tuple(&arrival.measures)?, comparison.sym()?.eq_mp(&smaller(proved)?)?);
                let smaller =
                    Thm::assume(&premises[0])?.ap_term(&less.app(&new)?)?.eq_mp(&smaller)?;
                arrival.conclude(&Thm::assume(&hypothesis)?.spec(&new)?.mp(&smaller)?, proved)
            };
            let turn = turn(proved, &wp, again.map(next).transpose()?)?;
            let here = place.split(&WP_LOOP, post, &test, &turn, &reached(done)?)?;
            let here =
                premises.iter().try_rfold(here, |theorem, premise| theorem.discharge(premise))?;
            let here =
                Thm::beta(&claim.app(&m)?)?.sym()?.eq_mp(&here.generalize_all(&versions)?)?;
            let inductive = here.discharge(&hypothesis)?.generalize(&m)?;
            let start = INDUCT
                .apply(&[&less, &claim, &tuple(&entry.measures)?], &[&founded, &inductive])?;
            entry.conclude(&start, proved)
        };
        Ok((Some(after), Box::new(step)))
    }
}
