//! The inferences that make new clauses.

use super::index::Relation::Unifiable;
use super::{ClauseId, Inference, Literals, Origin, Search, Side};
use crate::bank::{Id, Literal};

impl Inference {
    pub fn parents(self) -> [ClauseId; 2] {
        match self {
            Self::Superposition { from, into, .. } => [from.clause, into.clause],
            Self::Resolution(side) | Self::Factoring(side, _) => [side.clause; 2],
        }
    }
}

impl Search {
    /// The inferences between the given clause, with these eligible sides, and the active ones.
    pub(super) fn inferences(&mut self, given: ClauseId, eligible: &[Side]) -> Vec<Inference> {
        let mut found = Vec::new();
        for &side in eligible {
            let (top, targets, literal) =
                (self.sides(side).0, self.targets(side), self.literal(side));
            let Self { bank, unifier, matcher, active, .. } = self;
            let mut unifies = |a: Id, b: Id| {
                matcher.steps += 8;
                unifier.unify(bank, (a, 0), (b, 1))
            };
            for at in targets {
                active.sources.find(bank, at, Unifiable, |source, sides| {
                    let others = sides.iter().filter(|from| from.clause != given);
                    if unifies(source, at) {
                        found.extend(others.map(|&from| Inference::Superposition {
                            from,
                            into: side,
                            at,
                        }));
                    }
                    None::<()>
                });
            }
            if !literal.positive {
                found.extend(literal.is_equation().then_some(Inference::Resolution(side)));
                continue;
            }
            active.targets.find(bank, top, Unifiable, |at, sides| {
                if unifies(top, at) {
                    found.extend(sides.iter().map(|&into| Inference::Superposition {
                        from: side,
                        into,
                        at,
                    }));
                }
                None::<()>
            });
            for (index, other) in (0..).zip(&self.clause(given).literals) {
                if other.positive
                    && index != side.literal
                    && other.is_equation() == literal.is_equation()
                {
                    let seconds =
                        [false, true].map(|flipped| Side { literal: index, flipped, ..side });
                    found.extend(seconds.map(|second| Inference::Factoring(side, second)));
                }
            }
        }
        found
    }

    pub(super) fn infer(&mut self, inference: Inference) -> Option<ClauseId> {
        let is_supported =
            inference.parents().iter().any(|&parent| self.clause(parent).is_supported);
        let literals = self.conclusion(inference)?;
        self.record(literals, Origin::Inferred(inference), is_supported)
    }

    /// What an inference gives. It leaves its unifier behind, which is how the replay learns that.
    pub fn conclusion(&mut self, inference: Inference) -> Option<Literals> {
        let mut literals = Literals::new();
        match inference {
            Inference::Superposition { from, into, at } => {
                self.unifier.unify(&self.bank, (self.sides(from).0, 0), (at, 1)).then_some(())?;
                let (old, new) = self.decreasing(from, 0)?;
                self.decreasing(into, 1)?;
                self.instances(into.clause, 1, None, &mut literals);
                for literal in &mut literals {
                    (self.bank.size(*literal) / 16 <= self.size_limit).then_some(())?;
                    *literal = literal.map(|side| self.bank.replace(side, old, new));
                }
                self.instances(from.clause, 0, Some(from.literal), &mut literals);
            }
            Inference::Resolution(side) => {
                let (left, right) = self.sides(side);
                self.unifier.unify(&self.bank, (left, 0), (right, 0)).then_some(())?;
                self.instances(side.clause, 0, Some(side.literal), &mut literals);
            }
            Inference::Factoring(first, second) => {
                let (left, right) = self.sides(second);
                self.unifier.unify(&self.bank, (self.sides(first).0, 0), (left, 0)).then_some(())?;
                let (_, value) = self.decreasing(first, 0)?;
                self.instances(first.clause, 0, Some(first.literal), &mut literals);
                let other = self.unifier.apply(&mut self.bank, (right, 0));
                literals.push(Literal::new(value, other, false));
            }
        }
        Some(literals)
    }

    /// The instances of a side and of its opposite, unless the opposite is the greater.
    fn decreasing(&mut self, side: Side, scope: usize) -> Option<(Id, Id)> {
        let sides = <[Id; 2]>::from(self.sides(side));
        let [own, other] = sides.map(|term| self.unifier.apply(&mut self.bank, (term, scope)));
        let is_small = self.bank[own].size.max(self.bank[other].size) <= self.size_limit;
        (is_small && own != other && !self.order.exceeds(&self.bank, other, own))
            .then_some((own, other))
    }

    fn instances(
        &mut self,
        clause: ClauseId,
        scope: usize,
        omitted: Option<u32>,
        out: &mut Literals,
    ) {
        for (index, literal) in (0..).zip(&self.clauses[clause as usize].literals) {
            if Some(index) != omitted {
                out.push(literal.map(|side| self.unifier.apply(&mut self.bank, (side, scope))));
            }
        }
    }
}
