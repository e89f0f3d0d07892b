//! What the search hands to the replay.

use std::ops::Not;
use std::rc::Rc;

use holm_logic::prelude::*;

use crate::rational::Rat;

/// A literal of the caller: twice its variable, plus one if negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(pub u32);

impl Lit {
    /// The literal that gives `var` the value `truth`.
    pub fn new(var: u32, truth: bool) -> Lit {
        Lit(2 * var + u32::from(!truth))
    }

    /// The variable.
    pub fn var(self) -> u32 {
        self.0 / 2
    }

    /// Whether the literal says that its atom holds.
    pub fn is_positive(self) -> bool {
        self.0.is_multiple_of(2)
    }
}

impl Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}

/// How a polynomial compares with zero: `0 = p`, `0 ≤ p` or `0 < p`. A sum has the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Relation {
    Equal,
    AtMost,
    Less,
}

impl Relation {
    /// Whether zero stands in this relation to `value`.
    pub fn admits(self, value: &Rat) -> bool {
        match self {
            Relation::Equal => value.is_zero(),
            Relation::AtMost => !value.is_negative(),
            Relation::Less => value.is_positive(),
        }
    }
}

/// A derivation of `0 = p`, `0 ≤ p` or `0 < p` for a polynomial `p`.
///
/// A comparison of `a` with `b` stands for `b - a`, divided by its content, and rounded if it is
/// an inequality over the integers. Wherever an inequality is wanted, an equation is weakened.
#[derive(Clone)]
pub(crate) enum Proof {
    /// The comparison that a literal asserts.
    Premise(Lit),
    /// The comparison that a theorem concludes.
    Theorem(Thm),
    /// `0 ≤ t·t`.
    Square(Term),
    /// A linear combination. Only an equation can have a negative factor.
    Sum(Rc<[(Rat, Proof)]>),
    /// The product of two inequalities.
    Product(Rc<[Proof; 2]>),
    /// An equation times any term.
    Multiple(Rc<(Term, Proof)>),
    /// `0 = p`, from `0 ≤ p` and `0 ≤ -p`.
    Squeeze(Rc<[Proof; 2]>),
    /// An inequality divided by its content, and rounded if it is over the integers.
    Round(Rc<Proof>),
}

impl Proof {
    pub fn plus(self, other: Proof) -> Proof {
        Proof::Sum(Rc::new([(Rat::ONE, self), (Rat::ONE, other)]))
    }

    pub fn scaled(self, factor: Rat) -> Proof {
        if factor.is_one() { self } else { Proof::Sum(Rc::new([(factor, self)])) }
    }

    /// What identifies a step that others may share.
    pub fn address(&self) -> Option<*const ()> {
        match self {
            Proof::Premise(_) | Proof::Theorem(_) | Proof::Square(_) => None,
            Proof::Sum(parts) => Some(Rc::as_ptr(parts).cast()),
            Proof::Product(parts) | Proof::Squeeze(parts) => Some(Rc::as_ptr(parts).cast()),
            Proof::Multiple(parts) => Some(Rc::as_ptr(parts).cast()),
            Proof::Round(part) => Some(Rc::as_ptr(part).cast()),
        }
    }

    /// Shows `meet` each step that has no parts.
    fn gather(&self, meet: &mut impl FnMut(&Proof), seen: &mut Set<*const ()>) {
        let mut visit = |part: &Proof| {
            if part.address().is_none_or(|address| seen.insert(address)) {
                part.gather(meet, seen);
            }
        };
        match self {
            Proof::Premise(_) | Proof::Theorem(_) | Proof::Square(_) => meet(self),
            Proof::Sum(parts) => parts.iter().for_each(|(_, part)| visit(part)),
            Proof::Product(parts) | Proof::Squeeze(parts) => parts.iter().for_each(visit),
            Proof::Multiple(parts) => visit(&parts.1),
            Proof::Round(part) => visit(part),
        }
    }
}

pub(crate) enum Refutation {
    /// A false comparison of zero with a constant follows from the literals.
    Absurd(Vec<Lit>, Proof),
    /// The first literal denies `a = b`. It stands for `a < b` in one case, `b < a` in the other.
    Apart(Vec<Lit>, [Proof; 2]),
    /// A chain of implications, whose premises hold and whose conclusion is denied.
    Implication(Thm),
}

/// Why some literals contradict each other, in a form that [`crate::Replay`] turns into a theorem.
#[derive(Clone)]
pub struct Certificate(pub(crate) Rc<Refutation>);

/// Literals that cannot all be true.
pub struct Conflict {
    /// The literals, each once.
    pub lits: Vec<Lit>,
    /// Refutes them, given in this order.
    pub certificate: Certificate,
}

impl Conflict {
    pub(crate) fn absurd(proof: Proof) -> Conflict {
        Conflict::led_by(None, proof)
    }

    /// Like [`Conflict::absurd`], with `first` in first place.
    pub(crate) fn led_by(first: Option<Lit>, proof: Proof) -> Conflict {
        let lits = premises(first, std::slice::from_ref(&proof));
        Conflict {
            certificate: Certificate(Rc::new(Refutation::Absurd(lits.clone(), proof))),
            lits,
        }
    }

    /// The theorems that it rests on besides its literals, such as the bounds of a quotient.
    pub(crate) fn axioms(&self) -> Vec<Thm> {
        let mut found = Vec::new();
        let mut meet = |step: &Proof| {
            if let Proof::Theorem(theorem) = step {
                found.push(theorem.clone());
            }
        };
        if let Refutation::Absurd(_, proof) = &*self.certificate.0 {
            proof.gather(&mut meet, &mut Set::default());
        }
        found
    }

    pub(crate) fn apart(denial: Lit, cases: [Proof; 2]) -> Conflict {
        let lits = premises(Some(denial), &cases);
        Conflict { certificate: Certificate(Rc::new(Refutation::Apart(lits.clone(), cases))), lits }
    }
}

fn premises(first: Option<Lit>, proofs: &[Proof]) -> Vec<Lit> {
    let mut lits = Vec::from_iter(first);
    let mut seen = Set::default();
    let mut meet = |step: &Proof| {
        if let Proof::Premise(lit) = step {
            lits.push(*lit);
        }
    };
    proofs.iter().for_each(|proof| proof.gather(&mut meet, &mut seen));
    lits.sort_unstable_by_key(|&lit| (Some(lit) != first, lit));
    lits.dedup();
    lits
}

/// A valid clause of arithmetic atoms, which may be new to the caller.
pub struct Lemma {
    /// Each atom with the truth value that satisfies the clause.
    pub clause: Vec<(Term, bool)>,
    /// Refutes the negations of those literals, given in this order.
    pub certificate: Certificate,
}
