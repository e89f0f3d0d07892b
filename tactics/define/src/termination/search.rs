//! The search for a lexicographic order: take any column that no call raises and some call lowers,
//! and go on with the calls that it leaves level.

use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::candidates::{natural, numeral, successor};
use super::compare::Effort;
use super::{Descent, Order, Problem};

/// The most choices of a measure that the search for one column makes.
const MAX_CHOICES: usize = 20_000;

/// `after < before` if the flag is set, and else `after <= before`, as settled.
type Comparison = (bool, Thm);

struct Search<'p, 'a> {
    problem: &'p mut Problem<'a>,
    candidates: Vec<Vec<Term>>,
    /// The calls that no column so far lowers.
    open: Vec<usize>,
    known: Map<(usize, Term, Term, Effort), Option<Comparison>>,
    choices: usize,
}

impl Problem<'_> {
    /// An order, or else the call at fault. A function with stated `measures` gets only those.
    pub(super) fn search(&mut self, measures: &[Vec<Term>]) -> Result<Result<Order, usize>> {
        let mut candidates = Vec::new();
        for (function, stated) in measures.iter().enumerate() {
            let stated = stated.iter().map(natural).collect::<Result<Vec<_>>>()?;
            let own = if stated.is_empty() { self.candidates(function)? } else { stated };
            candidates.push([own, vec![numeral(0)?]].concat());
        }
        let open = (0..self.calls.len()).collect();
        Search { problem: self, candidates, open, known: Map::default(), choices: 0 }.run()
    }
}

impl Search<'_, '_> {
    fn run(mut self) -> Result<Result<Order, usize>> {
        let mut columns = Vec::new();
        let mut proofs: Vec<Vec<Thm>> = vec![Vec::new(); self.open.len()];
        while !self.open.is_empty() {
            let Some((column, effort)) = self.column()? else { return self.culprit().map(Err) };
            for call in std::mem::take(&mut self.open) {
                let Some((is_less, proof)) = self.compare_in(call, &column, effort)? else {
                    return Ok(Err(call));
                };
                let site = &self.problem.calls[call];
                let claim = comparison(
                    is_less,
                    &self.problem.at_call(call, &column[site.callee])?,
                    &column[site.caller],
                )?;
                proofs[call].push(self.problem.scopes[call].restore(&claim, proof)?);
                self.open.extend((!is_less).then_some(call));
            }
            columns.push(column);
        }
        let descent = |mut proofs: Vec<Thm>| {
            let last = Descent::Less(proofs.pop()?);
            Some(proofs.into_iter().rfold(last, |later, level| Descent::Same(level, later.into())))
        };
        Ok(Ok(Order { columns, descents: proofs.into_iter().filter_map(descent).collect() }))
    }

    /// The functions that `start` reaches by open calls, itself first.
    fn reached(&self, start: usize) -> Vec<usize> {
        let (mut reached, mut done) = (vec![start], 0);
        while let Some(&caller) = reached.get(done) {
            for call in self.open.iter().map(|&call| &self.problem.calls[call]) {
                if call.caller == caller && !reached.contains(&call.callee) {
                    reached.push(call.callee);
                }
            }
            done += 1;
        }
        reached
    }

    fn column(&mut self) -> Result<Option<(Vec<Term>, Effort)>> {
        let calls = self.problem.calls;
        // A call that is on no cycle leads to a function that reaches fewer others.
        let ranks: Vec<usize> =
            (0..self.candidates.len()).map(|function| self.reached(function).len()).collect();
        if self.open.iter().any(|&call| ranks[calls[call].caller] != ranks[calls[call].callee]) {
            let unary = |&rank: &usize| {
                (1..rank).try_fold(numeral(0)?, |below, _| successor(Number::Nat, &below))
            };
            return Ok(Some((ranks.iter().map(unary).collect::<Result<_>>()?, Effort::Structural)));
        }
        let cycle = self.reached(calls[self.open[0]].caller);
        for effort in [Effort::Structural, Effort::Arithmetic] {
            let mut column = vec![numeral(0)?; self.candidates.len()];
            self.choices = 0;
            if self.choose(&cycle, 0, false, &mut column, effort)? {
                return Ok(Some((column, effort)));
            }
        }
        Ok(None)
    }

    /// Chooses measures for `cycle[chosen..]`. `lowers` is whether those before lower a call.
    fn choose(
        &mut self,
        cycle: &[usize],
        chosen: usize,
        lowers: bool,
        column: &mut [Term],
        effort: Effort,
    ) -> Result<bool> {
        let Some(&function) = cycle.get(chosen) else { return Ok(lowers) };
        let is_decided = |&call: &usize| {
            let ends = [self.problem.calls[call].caller, self.problem.calls[call].callee];
            ends.contains(&function) && ends.iter().all(|end| cycle[..=chosen].contains(end))
        };
        let decided: Vec<usize> = self.open.iter().copied().filter(is_decided).collect();
        'candidates: for candidate in self.candidates[function].clone() {
            self.choices += 1;
            if self.choices > MAX_CHOICES {
                break;
            }
            column[function] = candidate;
            let mut lowers = lowers;
            for &call in &decided {
                let Some((is_less, _)) = self.compare_in(call, column, effort)? else {
                    continue 'candidates;
                };
                lowers |= is_less;
            }
            if self.choose(cycle, chosen + 1, lowers, column, effort)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn compare_in(
        &mut self,
        call: usize,
        column: &[Term],
        effort: Effort,
    ) -> Result<Option<Comparison>> {
        let site = &self.problem.calls[call];
        self.compare(call, &column[site.callee], &column[site.caller], effort)
    }

    fn compare(
        &mut self,
        call: usize,
        callees: &Term,
        callers: &Term,
        effort: Effort,
    ) -> Result<Option<Comparison>> {
        let key = (call, callees.clone(), callers.clone(), effort);
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        interrupt::check()?;
        let scope = &self.problem.scopes[call];
        let (after, before) =
            (scope.settle(&self.problem.at_call(call, callees)?)?, scope.settle(callers)?);
        let mut prove = |is_less| {
            self.problem.prover.prove(
                &scope.conditions,
                &comparison(is_less, &after, &before)?,
                effort,
            )
        };
        let found = match if after == before { None } else { prove(true)? } {
            Some(less) => Some((true, less)),
            None => prove(false)?.map(|level| (false, level)),
        };
        self.known.insert(key, found.clone());
        Ok(found)
    }

    /// An open call that lowers no measure at all, or else the last.
    fn culprit(&mut self) -> Result<usize> {
        'calls: for call in self.open.clone() {
            let site = &self.problem.calls[call];
            for callers in self.candidates[site.caller].clone() {
                let callees = if site.caller == site.callee {
                    vec![callers.clone()]
                } else {
                    self.candidates[site.callee].clone()
                };
                for callees in &callees {
                    if matches!(
                        self.compare(call, callees, &callers, Effort::Arithmetic)?,
                        Some((true, _))
                    ) {
                        continue 'calls;
                    }
                }
            }
            return Ok(call);
        }
        Ok(self.open[self.open.len() - 1])
    }
}

fn comparison(is_less: bool, after: &Term, before: &Term) -> Result<Term> {
    Number::Nat.op(if is_less { Op::Lt } else { Op::Le }).call(&[after, before])
}
