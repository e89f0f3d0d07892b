//! Which way a lemma rewrites: the lexicographic path order, with later definitions greater.

use holm_logic::prelude::*;
use holm_refute::equation;

pub struct Order<'a> {
    env: &'a Env,
    ranks: Map<Name, u32>,
    eliminated: Set<Name>,
    /// Comparisons left, since the order is exponential at its worst.
    fuel: u32,
}

impl<'a> Order<'a> {
    pub fn new(env: &'a Env) -> Self {
        Self { env, ranks: Map::default(), eliminated: Set::default(), fuel: 0 }
    }

    /// The length of the longest chain of definitions below `head`. A constructor has none.
    fn rank(&mut self, head: &Term) -> u32 {
        let Some(constant) = head.as_const() else { return 0 };
        if let Some(&known) = self.ranks.get(constant.name()) {
            return known;
        }
        self.ranks.insert(constant.name().clone(), 0);
        let rank = match (number::operator(constant), equation(self.env, head)) {
            (Some((_, operator)), _) => 1 + u32::from(operator != number::Op::Add),
            (_, Some((_, body)))
                if !constant.name().ends_with(".case")
                    && !constant.name().starts_with("nat.bit")
                    && **constant.name() != *"nat.zero" =>
            {
                let parts = body.subterms().filter(|part| part.as_const().is_some());
                1 + parts.map(|part| self.rank(part)).max().unwrap_or(0).max(2)
            }
            _ => 0,
        };
        self.ranks.insert(constant.name().clone(), rank);
        rank
    }

    /// If `left = right` can serve as the definition of the head of `left`, makes it rewrite that way.
    pub fn eliminate(&mut self, left: &Term, right: &Term) -> bool {
        let (head, arguments) = left.spine();
        let variables: Set<&Term> =
            arguments.iter().copied().filter(|argument| argument.as_var().is_some()).collect();
        let is_general = variables.len() == arguments.len()
            && right.free_vars().iter().all(|variable| variables.contains(variable));
        let Some(constant) = head.as_const().filter(|_| is_general && self.rank(head) > 2) else {
            return false;
        };
        let (mut pending, mut seen) = (vec![right.clone()], Set::default());
        while let Some(term) = pending.pop() {
            for part in term
                .subterms()
                .filter(|part| part.as_const().is_some_and(|c| seen.insert(c.name().clone())))
            {
                pending.extend(
                    equation(self.env, part).filter(|_| self.rank(part) > 2).map(|(_, body)| body),
                );
            }
        }
        let below = right.subterms().map(|part| self.rank(part)).max().unwrap_or(0);
        let is_independent = !seen.contains(constant.name()) && seen.is_disjoint(&self.eliminated);
        if is_independent && self.eliminated.insert(constant.name().clone()) {
            let rank = self.rank(head).max(below + 1);
            self.ranks.insert(constant.name().clone(), rank);
            return true;
        }
        false
    }

    /// Whether every instance of `a` is greater than that of `b`.
    pub fn is_greater(&mut self, a: &Term, b: &Term) -> bool {
        self.fuel = 20_000;
        self.exceeds(a, b)
    }

    fn exceeds(&mut self, a: &Term, b: &Term) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        if b.as_var().is_some() {
            return a != b && a.has_free(b);
        } else if a.as_var().is_some() || self.fuel == 0 {
            return false;
        }
        let ((f, ours), (g, theirs)) = (a.spine(), b.spine());
        if ours.iter().any(|part| *part == b || self.exceeds(part, b)) {
            return true;
        }
        let name = |head: &Term| head.as_const().map(|constant| constant.name().clone());
        let leads = match name(f) == name(g) {
            true => ours
                .iter()
                .zip(&theirs)
                .find(|(x, y)| x != y)
                .is_some_and(|(x, y)| self.exceeds(x, y)),
            false => (self.rank(f), ours.len(), name(f)) > (self.rank(g), theirs.len(), name(g)),
        };
        leads && theirs.iter().all(|part| self.exceeds(a, part))
    }
}
