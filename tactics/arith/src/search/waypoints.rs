//! Waypoints: the bounds that a conflict passes through, on its way along a chain of equations.
//!
//! `x3 < 0`, `x3 = 2·x2`, `x2 = x1` and `0 ≤ x1` pass through `x2 < 0`. With that as an atom, the
//! caller can learn of the two halves of the chain apart. Nothing here is proved.

use holm_logic::number::Op;
use holm_logic::prelude::*;

use super::solver::Solver;
use crate::certificate::{Conflict, Lit, Relation};
use crate::operator::Apply;
use crate::polynomial::{Monomial, Polynomial};
use crate::rational::Rat;
use crate::shape::Comparison;

/// The fewest equations in a chain, and the most literals.
const SHORTEST: usize = 4;
const LONGEST: usize = 400;
/// The most variables in a waypoint.
const WIDEST: usize = 3;

/// `0 = p`, `0 ≤ p` or `0 < p`.
struct Link {
    polynomial: Polynomial,
    relation: Relation,
    is_fixed: bool,
}

/// A bound on the way of a conflict.
pub struct Waypoint {
    /// A comparison.
    pub atom: Term,
    /// If it says of another variable what the conflict's first bound says, the value that would
    /// rule the conflict out. That is often an invariant.
    pub hope: Option<bool>,
}

fn coefficient<'p>(polynomial: &'p Polynomial, monomial: &Monomial) -> Option<&'p Rat> {
    polynomial.variable_terms().iter().find(|(own, _)| own == monomial).map(|(_, own)| own)
}

impl Link {
    /// `sum` with a multiple of this added that cancels `pivot`.
    fn cancel(&self, sum: &Polynomial, pivot: &Monomial) -> Option<Polynomial> {
        let factor = -&(coefficient(sum, pivot)? / coefficient(&self.polynomial, pivot)?);
        (self.relation == Relation::Equal || factor.is_positive())
            .then(|| sum.plus(&factor, &self.polynomial))
    }
}

impl Solver {
    fn link(&mut self, atom: &Term, holds: bool, is_fixed: bool) -> Result<Option<Link>> {
        let Some(comparison) = Comparison::of(atom) else { return Ok(None) };
        let difference = self.expander.difference(&comparison)?;
        let (polynomial, relation) = match (comparison.relation, holds) {
            (relation, true) => (difference, relation),
            (Relation::Equal, false) => return Ok(None),
            (Relation::AtMost, false) => (difference.scaled(&Rat::MINUS_ONE), Relation::Less),
            (Relation::Less, false) => (difference.scaled(&Rat::MINUS_ONE), Relation::AtMost),
        };
        Ok(Some(Link { polynomial, relation, is_fixed }))
    }

    /// Atoms for the waypoints of `conflict`, from its oldest inequality on. None is needed before
    /// a literal that `is_fixed`.
    pub fn waypoints(
        &mut self,
        conflict: &Conflict,
        is_fixed: &dyn Fn(Lit) -> bool,
    ) -> Result<Vec<Waypoint>> {
        let mut lits = conflict.lits.clone();
        let is_equation =
            |lit: &&Lit| self.atoms.get(lit.var()).is_some_and(|own| own.term.as_eq().is_some());
        if lits.len() > LONGEST || lits.iter().filter(is_equation).count() < SHORTEST {
            return Ok(Vec::new());
        }
        lits.sort_unstable();
        let mut links = Vec::new();
        for lit in lits {
            let Some(atom) = self.atoms.get(lit.var()).map(|own| own.term.clone()) else {
                continue;
            };
            links.extend(self.link(&atom, lit.is_positive(), is_fixed(lit))?);
        }
        for axiom in conflict.axioms() {
            links.extend(self.link(axiom.concl(), true, true)?);
        }
        self.constraints.simplex.tableau.steps += (links.len() * (links.len() + 40) / 4) as u64;
        let Some(first) = links.iter().position(|link| link.relation != Relation::Equal) else {
            return Ok(Vec::new());
        };
        let Link { polynomial: start, mut relation, .. } = links.remove(first);
        let (mut sum, mut found) = (start.clone(), Vec::new());
        while let Some((place, next)) = next_link(&sum, &start, &links) {
            let link = links.remove(place);
            let width = sum.variable_terms().len();
            if !link.is_fixed && sum != start && width <= WIDEST.min(start.variable_terms().len()) {
                let (atom, _) = self.atom(&sum, relation)?;
                let like =
                    alike(&sum, &start).map(|like| self.atom(&like, relation)).transpose()?;
                if like.as_ref().is_none_or(|(like, _)| *like != atom) {
                    found.push(Waypoint { atom, hope: None });
                }
                found.extend(like.map(|(atom, value)| Waypoint { atom, hope: Some(!value) }));
            }
            (sum, relation) = (next, relation.max(link.relation));
        }
        Ok(found)
    }

    /// `0 ≤ p` or `0 < p` as an atom and its value. All multiples of `p` get the same atom.
    fn atom(&self, polynomial: &Polynomial, relation: Relation) -> Result<(Term, bool)> {
        let (leaves, content) = (&self.expander.leaves, polynomial.content());
        let is_turned = polynomial.terms()[0].1.is_negative();
        let unit = if is_turned { -&content } else { content };
        let scaled = polynomial.scaled(&(&Rat::ONE / &unit));
        let limit = -&scaled.constant_term();
        let variables = scaled.plus(&Rat::ONE, &Polynomial::constant(limit.clone()));
        let (sort, is_strict) =
            (leaves.sort(&variables), (relation == Relation::Less) != is_turned);
        let (operator, limit) = match (sort, is_strict) {
            (number::Number::Real, true) => (Op::Lt, limit),
            (number::Number::Real, false) => (Op::Le, limit),
            (_, true) => (Op::Le, &Rat::from(limit.floor()) + &Rat::ONE),
            (_, false) => (Op::Le, -&Rat::from((-&limit).floor())),
        };
        let sides = [&Polynomial::constant(limit), &variables].map(|own| leaves.term_in(sort, own));
        let [limit, variables] = sides;
        Ok((operator.on(&[&limit?, &variables?])?, !is_turned))
    }
}

/// `start` with its one variable that `sum` lacks replaced by the one that `sum` has instead.
fn alike(sum: &Polynomial, start: &Polynomial) -> Option<Polynomial> {
    let only = |own: &Polynomial, other| {
        let mut extra =
            own.variable_terms().iter().filter(|(m, _)| coefficient(other, m).is_none());
        extra.next().filter(|_| extra.next().is_none()).cloned()
    };
    let ((old, factor), (new, _)) = (only(start, sum)?, only(sum, start)?);
    Some(start.plus(&factor, &Polynomial::from(new).minus(&old.into())))
}

/// The link that leaves the fewest variables, with the new sum. What the start did not have goes first.
fn next_link(sum: &Polynomial, start: &Polynomial, links: &[Link]) -> Option<(usize, Polynomial)> {
    let steps = sum.variable_terms().iter().flat_map(|(pivot, _)| {
        let is_old = coefficient(start, pivot).is_some();
        let cancel =
            move |(place, link): (usize, &Link)| Some((is_old, place, link.cancel(sum, pivot)?));
        links.iter().enumerate().filter_map(cancel)
    });
    let best = steps.min_by_key(|(is_old, _, next)| (*is_old, next.variable_terms().len()));
    best.map(|(_, place, next)| (place, next))
}
