//! Unification, matching and subsumption.

use crate::bank::{Bank, Id, Literal};

/// A term, and which of two clauses it is from. Their variables are distinct.
pub type Scoped = (Id, usize);

/// Values for numbered variables, which can be taken back.
#[derive(Default)]
struct Bindings<T> {
    values: Vec<Option<T>>,
    trail: Vec<usize>,
}

impl<T: Copy> Bindings<T> {
    fn get(&self, slot: usize) -> Option<T> {
        *self.values.get(slot)?
    }

    fn bind(&mut self, slot: usize, value: T) {
        if slot >= self.values.len() {
            self.values.resize(slot + 1, None);
        }
        self.values[slot] = Some(value);
        self.trail.push(slot);
    }

    fn undo(&mut self, length: usize) {
        self.trail.drain(length..).for_each(|slot| self.values[slot] = None);
    }
}

#[derive(Default)]
pub struct Unifier {
    bindings: Bindings<Scoped>,
    /// The instances of the variables that have been applied.
    images: Bindings<Id>,
    fresh: usize,
    /// The steps left. A unifier that is small as a DAG can be too large to walk, or to use.
    fuel: u32,
}

/// The steps that a unification may take besides those for the terms as they are.
const UNIFICATION_STEPS: u32 = 5_000;

fn slot(bank: &Bank, (term, scope): Scoped) -> Option<usize> {
    Some(bank[term].variable()? * 2 + scope)
}

impl Unifier {
    /// Forgets the last unifier, and looks for that of `a` and `b`.
    pub fn unify(&mut self, bank: &Bank, a: Scoped, b: Scoped) -> bool {
        self.bindings.undo(0);
        self.images.undo(0);
        self.fresh = 0;
        self.fuel = bank[a.0].size.saturating_add(bank[b.0].size).saturating_add(UNIFICATION_STEPS);
        bank[a.0].sort == bank[b.0].sort && self.extend(bank, a, b)
    }

    fn resolve(&self, bank: &Bank, mut term: Scoped) -> Scoped {
        while let Some(value) = slot(bank, term).and_then(|slot| self.bindings.get(slot)) {
            term = value;
        }
        term
    }

    fn is_spent(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        self.fuel == 0
    }

    fn occurs(&mut self, bank: &Bank, variable: Scoped, term: Scoped) -> bool {
        let (term, scope) = self.resolve(bank, term);
        (term, scope) == variable
            || self.is_spent()
            || bank[term].variables != 0
                && bank.arguments(term).iter().any(|&x| self.occurs(bank, variable, (x, scope)))
    }

    fn extend(&mut self, bank: &Bank, a: Scoped, b: Scoped) -> bool {
        let (a, b) = (self.resolve(bank, a), self.resolve(bank, b));
        if a == b || bank[a.0].variables | bank[b.0].variables == 0 {
            return a.0 == b.0;
        }
        for (variable, value) in [(a, b), (b, a)] {
            if let Some(slot) = slot(bank, variable) {
                let is_cyclic = self.occurs(bank, variable, value);
                self.bindings.bind(slot, value);
                return !is_cyclic;
            }
        }
        let mut pairs = bank.arguments(a.0).iter().zip(bank.arguments(b.0));
        bank[a.0].head == bank[b.0].head
            && !self.is_spent()
            && pairs.all(|(&x, &y)| self.extend(bank, (x, a.1), (y, b.1)))
    }

    /// The instance of a term, with the variables that stay numbered in the order they are met.
    pub fn apply(&mut self, bank: &mut Bank, (term, scope): Scoped) -> Id {
        if bank[term].variables == 0 {
            return term;
        }
        let Some(slot) = slot(bank, (term, scope)) else {
            return bank.map(term, |bank, argument| self.apply(bank, (argument, scope)));
        };
        if let Some(image) = self.images.get(slot) {
            return image;
        }
        let image = match self.bindings.get(slot) {
            Some(value) => self.apply(bank, value),
            None => {
                self.fresh += 1;
                bank.variable(self.fresh - 1, bank[term].sort)
            }
        };
        self.images.bind(slot, image);
        image
    }
}

/// How one clause makes another redundant.
#[derive(Clone, Copy, PartialEq)]
pub enum Subsumption {
    Whole,
    /// It would, but for the sign of this literal of the other, which can therefore go.
    Cut(usize),
}

#[derive(Default)]
pub struct Matcher {
    bindings: Bindings<Id>,
    /// The work done so far.
    pub steps: u64,
}

/// How much work one test of subsumption may take, since the problem is NP-complete.
const SUBSUMPTION_STEPS: u64 = 2_000;

impl Matcher {
    /// Forgets the last match, and looks for that of `pattern` to `term`.
    pub fn matches(&mut self, bank: &Bank, pattern: Id, term: Id) -> bool {
        self.bindings.undo(0);
        self.extend(bank, pattern, term)
    }

    fn extend(&mut self, bank: &Bank, pattern: Id, term: Id) -> bool {
        self.steps += 1;
        let (general, special) = (&bank[pattern], &bank[term]);
        if general.variables == 0 {
            return pattern == term;
        }
        let Some(slot) = general.variable() else {
            let mut pairs = bank.arguments(pattern).iter().zip(bank.arguments(term));
            return general.head == special.head
                && general.size <= special.size
                && pairs.all(|(&x, &y)| self.extend(bank, x, y));
        };
        if let Some(value) = self.bindings.get(slot) {
            return value == term;
        }
        self.bindings.bind(slot, term);
        general.sort == special.sort
    }

    pub fn apply(&self, bank: &mut Bank, pattern: Id) -> Id {
        match bank[pattern].variable() {
            Some(slot) => self.bindings.get(slot).unwrap_or(pattern),
            None if bank[pattern].variables == 0 => pattern,
            None => bank.map(pattern, |bank, argument| self.apply(bank, argument)),
        }
    }

    /// Matches each literal of `general` to one of its own in `special`.
    pub fn subsumes(
        &mut self,
        bank: &Bank,
        general: &[Literal],
        special: &[Literal],
    ) -> Option<Subsumption> {
        self.bindings.undo(0);
        if general.len() > special.len() || special.len() > 64 {
            return None;
        }
        let limit = self.steps + SUBSUMPTION_STEPS;
        self.assign(bank, general, special, (0, Subsumption::Whole), limit)
    }

    fn assign(
        &mut self,
        bank: &Bank,
        general: &[Literal],
        special: &[Literal],
        (taken, so_far): (u64, Subsumption),
        limit: u64,
    ) -> Option<Subsumption> {
        let Some((first, rest)) = general.split_first() else { return Some(so_far) };
        let length = self.bindings.trail.len();
        for (index, literal) in special.iter().enumerate() {
            let is_opposite = literal.positive != first.positive;
            if taken >> index & 1 == 1
                || literal.is_equation() != first.is_equation()
                || is_opposite && so_far != Subsumption::Whole
            {
                continue;
            }
            let next =
                (taken | 1 << index, if is_opposite { Subsumption::Cut(index) } else { so_far });
            for &flipped in &[false, true][..1 + usize::from(literal.is_equation())] {
                let (left, right) = literal.sides(flipped);
                if self.extend(bank, first.left, left)
                    && self.extend(bank, first.right, right)
                    && (rest.is_empty() || self.steps < limit)
                    && let Some(found) = self.assign(bank, rest, special, next, limit)
                {
                    return Some(found);
                }
                self.bindings.undo(length);
            }
        }
        None
    }
}
