//! Polynomials with rational coefficients over numbered leaves. No kernel is involved.

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::rational::Rat;

/// The number of a term that arithmetic does not look into.
pub(crate) type Leaf = u32;

/// A product of leaves, highest first. The empty one is 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Monomial(SmallVec<[Leaf; 4]>);

impl Monomial {
    pub fn leaf(leaf: Leaf) -> Monomial {
        Monomial(SmallVec::from_slice(&[leaf]))
    }

    pub fn factors(&self) -> &[Leaf] {
        &self.0
    }

    pub fn degree(&self) -> usize {
        self.0.len()
    }

    pub fn times(&self, other: &Monomial) -> Monomial {
        self.0.iter().chain(&other.0).copied().collect()
    }

    /// The factors that are left when those of `other` are taken out, as far as they occur.
    pub fn without(&self, other: &Monomial) -> Monomial {
        let mut rest = self.0.clone();
        for leaf in &other.0 {
            if let Some(at) = rest.iter().position(|factor| factor == leaf) {
                rest.remove(at);
            }
        }
        Monomial(rest)
    }

    /// The quotient, if `divisor` divides this monomial.
    pub fn divide(&self, divisor: &Monomial) -> Option<Monomial> {
        // Both are sorted, so the divisor's factors must turn up in order.
        let mut own = self.factors().iter();
        let divides = divisor.factors().iter().all(|leaf| own.any(|factor| factor == leaf));
        divides.then(|| self.without(divisor))
    }
}

impl FromIterator<Leaf> for Monomial {
    fn from_iter<I: IntoIterator<Item = Leaf>>(leaves: I) -> Monomial {
        let mut factors: SmallVec<_> = leaves.into_iter().collect();
        factors.sort_unstable_by(|a: &Leaf, b| b.cmp(a));
        Monomial(factors)
    }
}

/// By degree, then by factors. Multiplying by a monomial preserves this order.
impl Ord for Monomial {
    fn cmp(&self, other: &Monomial) -> Ordering {
        (self.degree(), self.factors()).cmp(&(other.degree(), other.factors()))
    }
}

impl PartialOrd for Monomial {
    fn partial_cmp(&self, other: &Monomial) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A sum of multiples of monomials, greatest first. No coefficient is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Polynomial(Vec<(Monomial, Rat)>);

impl Polynomial {
    pub fn constant(value: Rat) -> Polynomial {
        [(Monomial::default(), value)].into_iter().collect()
    }

    pub fn terms(&self) -> &[(Monomial, Rat)] {
        &self.0
    }

    /// The terms other than the constant one.
    pub fn variable_terms(&self) -> &[(Monomial, Rat)] {
        match self.0.split_last() {
            Some(((last, _), rest)) if last.degree() == 0 => rest,
            _ => &self.0,
        }
    }

    pub fn constant_term(&self) -> Rat {
        self.0.get(self.variable_terms().len()).map_or(Rat::ZERO, |(_, c)| c.clone())
    }

    pub fn degree(&self) -> usize {
        self.0.first().map_or(0, |(monomial, _)| monomial.degree())
    }

    pub fn leaves(&self) -> impl Iterator<Item = Leaf> {
        self.0.iter().flat_map(|(monomial, _)| monomial.factors()).copied()
    }

    /// The terms that are one leaf, which occurs in no other term.
    pub fn defined(&self) -> impl Iterator<Item = &(Monomial, Rat)> {
        let occurs_once = |leaf: &Leaf| self.leaves().filter(|x| x == leaf).count() == 1;
        let terms = self.0.iter();
        terms.filter(move |(monomial, _)| matches!(monomial.factors(), [leaf] if occurs_once(leaf)))
    }

    /// What divides the coefficients of the variable terms into coprime integers.
    pub fn content(&self) -> Rat {
        Rat::content(self.variable_terms().iter().map(|(_, c)| c))
    }

    /// The terms of `factor` times this polynomial.
    pub fn scaled_terms(&self, factor: &Rat) -> impl Iterator<Item = (Monomial, Rat)> {
        self.0.iter().map(move |(monomial, c)| (monomial.clone(), c * factor))
    }

    pub fn scaled(&self, factor: &Rat) -> Polynomial {
        self.scaled_terms(factor).collect()
    }

    /// `self + factor·other`.
    pub fn plus(&self, factor: &Rat, other: &Polynomial) -> Polynomial {
        self.0.iter().cloned().chain(other.scaled_terms(factor)).collect()
    }

    pub fn minus(&self, other: &Polynomial) -> Polynomial {
        self.plus(&Rat::MINUS_ONE, other)
    }

    pub fn times(&self, other: &Polynomial) -> Polynomial {
        let (short, long) =
            if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        let row = |(m, a): &(Monomial, Rat)| {
            long.0.iter().map(|(n, b)| (m.times(n), a * b)).collect::<Vec<_>>()
        };
        short.0.iter().flat_map(row).collect()
    }
}

impl From<Monomial> for Polynomial {
    fn from(monomial: Monomial) -> Polynomial {
        Polynomial(vec![(monomial, Rat::ONE)])
    }
}

/// The sum of terms given in any order.
impl FromIterator<(Monomial, Rat)> for Polynomial {
    fn from_iter<I: IntoIterator<Item = (Monomial, Rat)>>(terms: I) -> Polynomial {
        let mut terms: Vec<_> = terms.into_iter().collect();
        // The stable sort merges runs that are already in order.
        terms.sort_by(|a, b| b.0.cmp(&a.0));
        terms.dedup_by(|next, kept| {
            let like = next.0 == kept.0;
            if like {
                kept.1 = &kept.1 + &next.1;
            }
            like
        });
        terms.retain(|(_, coefficient)| !coefficient.is_zero());
        Polynomial(terms)
    }
}
