//! Persistent sets of terms, for hypotheses and axioms.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::rc::Rc;

use crate::Term;

/// The most terms in one list. A larger set is split, so that a small change copies little of it.
const MOST_LISTED: usize = 256;
const DIGIT_BITS: u32 = 4;
const DIGITS: usize = 1 << DIGIT_BITS;

/// Terms by their alpha classes. An operation that changes nothing shares its input.
#[derive(Clone, Default)]
pub enum TermSet {
    #[default]
    Empty,
    /// Sorted by class.
    Listed(Rc<[Term]>),
    Split(Rc<Parts>),
}

/// At depth `d` in a set, part `i` has the terms whose class has `i` as its `d`th lowest digit.
pub struct Parts {
    parts: [TermSet; DIGITS],
    len: usize,
    terms: OnceCell<Vec<Term>>,
}

fn digit(term: &Term, depth: u32) -> usize {
    (term.class() >> (DIGIT_BITS * depth)) as usize % DIGITS
}

impl TermSet {
    pub fn singleton(term: Term) -> Self {
        Self::Listed(Rc::new([term]))
    }

    pub fn from_terms(mut terms: Vec<Term>) -> Self {
        terms.sort_unstable_by_key(Term::class);
        terms.dedup();
        Self::from_sorted(terms.into(), 0)
    }

    #[inline]
    fn from_sorted(terms: Rc<[Term]>, depth: u32) -> Self {
        match terms.len() {
            0 => Self::Empty,
            1..=MOST_LISTED => Self::Listed(terms),
            _ => Self::from_parts(Self::Listed(terms).parts(depth)),
        }
    }

    fn from_parts(parts: [Self; DIGITS]) -> Self {
        let len = parts.iter().map(Self::len).sum();
        let split = Self::Split(Rc::new(Parts { parts, len, terms: OnceCell::new() }));
        if len > MOST_LISTED / 2 { split } else { Self::from_terms(split.terms().to_vec()) }
    }

    /// The parts of this set, which stands at `depth`.
    fn parts(&self, depth: u32) -> [Self; DIGITS] {
        if let Self::Split(split) = self {
            return split.parts.clone();
        }
        let mut parts = [const { Vec::new() }; DIGITS];
        self.terms().iter().for_each(|term| parts[digit(term, depth)].push(term.clone()));
        parts.map(|terms| match terms.is_empty() {
            true => Self::Empty,
            false => Self::from_sorted(terms.into(), depth + 1),
        })
    }

    #[inline]
    pub fn len(&self) -> usize {
        if let Self::Split(split) = self { split.len } else { self.terms().len() }
    }

    #[inline]
    pub fn terms(&self) -> &[Term] {
        match self {
            Self::Empty => &[],
            Self::Listed(terms) => terms,
            Self::Split(split) => split
                .terms
                .get_or_init(|| split.parts.iter().flat_map(Self::terms).cloned().collect()),
        }
    }

    #[inline]
    pub fn contains(&self, term: &Term) -> bool {
        let (mut set, mut depth) = (self, 0);
        while let Self::Split(split) = set {
            (set, depth) = (&split.parts[digit(term, depth)], depth + 1);
        }
        set.terms().binary_search_by_key(&term.class(), Term::class).is_ok()
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        self.merge(other, None, 0)
    }

    /// `self ∪ (other − {removed})`.
    #[inline]
    pub fn union_without(&self, other: &Self, removed: &Term) -> Self {
        let removed = Some(removed).filter(|term| other.contains(term) && !self.contains(term));
        self.merge(other, removed, 0)
    }

    /// The union, less `removed`, which is in `other` and not in `self`. Both stand at `depth`.
    #[inline]
    fn merge(&self, other: &Self, removed: Option<&Term>, depth: u32) -> Self {
        match (self, other) {
            (_, Self::Empty) => self.clone(),
            (Self::Empty, _) if removed.is_none() => other.clone(),
            (Self::Listed(ours), Self::Listed(theirs)) if Rc::ptr_eq(ours, theirs) => self.clone(),
            (Self::Split(ours), Self::Split(theirs)) if Rc::ptr_eq(ours, theirs) => self.clone(),
            (Self::Split(_), _) | (_, Self::Split(_)) => self.merge_parts(other, removed, depth),
            _ => self.merge_lists(other, removed, depth),
        }
    }

    fn merge_parts(&self, other: &Self, removed: Option<&Term>, depth: u32) -> Self {
        let (ours, theirs) = (self.parts(depth), other.parts(depth));
        let merged = Self::from_parts(std::array::from_fn(|place| {
            let removed = removed.filter(|term| digit(term, depth) == place);
            ours[place].merge(&theirs[place], removed, depth + 1)
        }));
        self.unchanged(other, removed, merged.len()).unwrap_or(merged)
    }

    /// The input that is the result of a merge with `count` terms, if one is.
    #[inline]
    fn unchanged(&self, other: &Self, removed: Option<&Term>, count: usize) -> Option<Self> {
        let is_other = count == other.len() && removed.is_none();
        if count == self.len() { Some(self.clone()) } else { is_other.then(|| other.clone()) }
    }

    fn merge_lists(&self, other: &Self, removed: Option<&Term>, depth: u32) -> Self {
        let (mut ours, mut theirs) = (self.terms(), other.terms());
        let (small, large) = if ours.len() < theirs.len() { (ours, other) } else { (theirs, self) };
        let shared = small.iter().filter(|term| large.contains(term)).count();
        let count = ours.len() + theirs.len() - shared - usize::from(removed.is_some());
        if let Some(input) = self.unchanged(other, removed, count) {
            return input;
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
        Self::from_sorted((0..count).map(|_| next()).collect(), depth)
    }
}
