//! Small persistent sets of terms, for hypotheses and axioms.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::Term;

/// Terms sorted by alpha class. An operation that changes nothing shares its input.
#[derive(Clone, Default)]
pub struct TermSet(Option<Rc<[Term]>>);

impl TermSet {
    pub fn singleton(term: Term) -> Self {
        Self(Some(Rc::new([term])))
    }

    pub fn from_terms(mut terms: Vec<Term>) -> Self {
        terms.sort_unstable_by_key(Term::class);
        terms.dedup();
        Self((!terms.is_empty()).then(|| terms.into()))
    }

    #[inline]
    pub fn terms(&self) -> &[Term] {
        self.0.as_deref().unwrap_or_default()
    }

    #[inline]
    pub fn contains(&self, term: &Term) -> bool {
        self.terms().binary_search_by_key(&term.class(), Term::class).is_ok()
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        match (&self.0, &other.0) {
            (None, _) => other.clone(),
            (Some(ours), Some(theirs)) if !Rc::ptr_eq(ours, theirs) => self.merge(other, None),
            _ => self.clone(),
        }
    }

    /// `self ∪ (other − {removed})`.
    #[inline]
    pub fn union_without(&self, other: &Self, removed: &Term) -> Self {
        if other.contains(removed) && !self.contains(removed) {
            self.merge(other, Some(removed))
        } else {
            self.union(other)
        }
    }

    /// The union, less `removed`, which is in `other` and not in `self`.
    fn merge(&self, other: &Self, removed: Option<&Term>) -> Self {
        let (mut ours, mut theirs) = (self.terms(), other.terms());
        let (small, large) = if ours.len() < theirs.len() { (ours, other) } else { (theirs, self) };
        let shared = small.iter().filter(|term| large.contains(term)).count();
        let count = ours.len() + theirs.len() - shared - usize::from(removed.is_some());
        if count == ours.len() {
            return self.clone();
        }
        if count == theirs.len() && removed.is_none() {
            return other.clone();
        }
        let mut next = || loop {
            let order = match (ours.first(), theirs.first()) {
                (Some(a), Some(b)) => a.class().cmp(&b.class()),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let term = if order.is_le() { &ours[0] } else { &theirs[0] };
            ours = &ours[usize::from(order.is_le())..];
            theirs = &theirs[usize::from(order.is_ge())..];
            if Some(term) != removed {
                return term.clone();
            }
        };
        // Collecting a range allocates once, at the right size.
        Self(Some((0..count).map(|_| next()).collect()))
    }
}
