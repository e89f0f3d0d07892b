//! Demodulation, subsumption and cutting, forwards and backwards.

use smallvec::SmallVec;

use super::index::Relation::{Generalizations, Instances};
use super::{ClauseId, Inference, Literals, Origin, Search, Side, Subsumption};
use crate::bank::{Id, Ids, TRUE};

impl Search {
    /// What the active unit clauses make of a clause, or `None` if it is redundant.
    pub(super) fn simplify_by_units(&mut self, clause: ClauseId) -> Option<ClauseId> {
        let mut literals = Literals::from_slice(&self.clause(clause).literals);
        let mut rewrites = Vec::new();
        for literal in &mut literals {
            *literal = literal.map(|side| self.normal_form(side, &mut rewrites));
        }
        if rewrites.is_empty() {
            return self.subsume(clause, true);
        }
        let is_supported = self.clause(clause).is_supported
            || rewrites.iter().any(|(rule, _)| self.clause(rule.clause).is_supported);
        let rewritten =
            self.record(literals, Origin::Rewritten(clause, rewrites.into()), is_supported)?;
        self.subsume(rewritten, true)
    }

    /// What all the active clauses make of a clause, or `None` if it is redundant.
    pub(super) fn simplify_fully(&mut self, mut clause: ClauseId) -> Option<ClauseId> {
        loop {
            clause = self.simplify_by_units(clause)?;
            let Some(side) = self.solved_variable(clause) else {
                return self.subsume(clause, false);
            };
            clause = self.infer(Inference::Resolution(side))?;
        }
    }

    /// A literal `x != t`, by which `t` can stand for `x`.
    fn solved_variable(&mut self, clause: ClauseId) -> Option<Side> {
        let Self { bank, unifier, clauses, .. } = self;
        let index = clauses[clause as usize].literals.iter().position(|literal| {
            !literal.positive
                && bank[literal.left].variable().or(bank[literal.right].variable()).is_some()
                && unifier.unify(bank, (literal.left, 0), (literal.right, 0))
        })?;
        Some(Side { clause, literal: index as u32, flipped: false })
    }

    fn normal_form(&mut self, term: Id, rewrites: &mut Vec<(Side, Id)>) -> Id {
        let known = self.active.irreducible.get(term as usize).copied().unwrap_or(0);
        if known == self.active.generation
            || self.bank[term].variable().is_some()
            || self.bank[term].size > self.size_limit
        {
            return term;
        }
        let mut arguments = Ids::from_slice(self.bank.arguments(term));
        arguments.iter_mut().for_each(|argument| *argument = self.normal_form(*argument, rewrites));
        let term = self.bank.make(self.bank[term].head, self.bank[term].sort, &arguments);
        if let Some((rule, result)) = self.rewrite_top(term) {
            rewrites.push((rule, term));
            return self.normal_form(result, rewrites);
        }
        let irreducible = &mut self.active.irreducible;
        irreducible.resize(irreducible.len().max(term as usize + 1), 0);
        irreducible[term as usize] = self.active.generation;
        term
    }

    fn rewrite_top(&mut self, term: Id) -> Option<(Side, Id)> {
        let mut unoriented = SmallVec::<[Side; 4]>::new();
        let Self { bank, matcher, active, .. } = self;
        bank.steps += 2;
        let oriented = active.rules.find(bank, term, Generalizations, |left, rules| {
            matcher.matches(bank, left, term).then_some(())?;
            unoriented.extend(rules.iter().map(|rule| rule.0));
            rules.iter().find(|rule| rule.1).map(|rule| rule.0)
        });
        if let Some(rule) = oriented {
            return Some((rule, self.rewritten(rule, term)?));
        }
        unoriented.into_iter().find_map(|rule| {
            let result = self.rewritten(rule, term)?;
            self.order.exceeds(&self.bank, term, result).then_some((rule, result))
        })
    }

    /// What `rule` makes of `term`. It leaves its match behind.
    pub fn rewritten(&mut self, rule: Side, term: Id) -> Option<Id> {
        let (left, right) = self.sides(rule);
        self.matcher
            .matches(&self.bank, left, term)
            .then(|| self.matcher.apply(&mut self.bank, right))
    }

    /// Cuts literals from a clause by the active units or by the others, unless one subsumes it.
    fn subsume(&mut self, mut clause: ClauseId, by_units: bool) -> Option<ClauseId> {
        loop {
            let Self { bank, matcher, active, clauses, .. } = self;
            let index = if by_units { &active.units } else { &active.others };
            let special = &clauses[clause as usize];
            let sides = special.literals.iter().flat_map(|literal| [literal.left, literal.right]);
            let found = sides.filter(|&side| side != TRUE).find_map(|side| {
                matcher.steps += 8;
                index.find(bank, side, Generalizations, |key, candidates| {
                    matcher.matches(bank, key, side).then_some(())?;
                    matcher.steps += candidates.len() as u64;
                    candidates.iter().find_map(|&other| {
                        let general = &clauses[other as usize];
                        (general.symbols & !special.symbols == 0).then_some(())?;
                        Some((other, matcher.subsumes(bank, &general.literals, &special.literals)?))
                    })
                })
            });
            match found {
                None => return Some(clause),
                Some((_, Subsumption::Whole)) => return None,
                Some((by, Subsumption::Cut(index))) => clause = self.cut(clause, by, index)?,
            }
        }
    }

    fn cut(&mut self, clause: ClauseId, by: ClauseId, index: usize) -> Option<ClauseId> {
        let mut literals = Literals::from_slice(&self.clause(clause).literals);
        literals.remove(index);
        let is_supported = self.clause(clause).is_supported || self.clause(by).is_supported;
        self.record(literals, Origin::Cut(clause, by), is_supported)
    }

    /// The active clauses but `given` that hold an instance of `pattern`, each with that instance.
    fn holders(&mut self, pattern: Id, given: ClauseId) -> Vec<(ClauseId, Id)> {
        let (Self { bank, matcher, active, .. }, mut found) = (self, Vec::new());
        active.subterms.find(bank, pattern, Instances, |term, clauses| {
            if matcher.matches(bank, pattern, term) {
                matcher.steps += clauses.len() as u64;
                found.extend(clauses.iter().filter(|&&c| c != given).map(|&clause| (clause, term)));
            }
            None::<()>
        });
        found
    }

    /// Takes out the active clauses that the given one simplifies, and queues what is left of them.
    pub(super) fn simplify_others(&mut self, given: ClauseId) {
        let mut simpler = Vec::new();
        for (clause, _) in self.holders(self.key(given), given) {
            let (general, special) =
                (&self.clauses[given as usize], &self.clauses[clause as usize]);
            if special.is_active
                && general.symbols & !special.symbols == 0
                && let Some(found) =
                    self.matcher.subsumes(&self.bank, &general.literals, &special.literals)
            {
                self.deactivate(clause);
                if let Subsumption::Cut(index) = found {
                    simpler.extend(self.cut(clause, given, index));
                }
            }
        }
        for (rule, _) in self.rules(given) {
            for (clause, term) in self.holders(self.sides(rule).0, given) {
                if self.clause(clause).is_active
                    && let Some(result) = self.rewritten(rule, term)
                    && self.order.exceeds(&self.bank, term, result)
                {
                    self.deactivate(clause);
                    simpler.push(clause);
                }
            }
        }
        for clause in simpler {
            self.admit(clause);
        }
    }
}
