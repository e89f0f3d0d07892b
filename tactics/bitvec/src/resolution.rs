//! The replay of a refutation: only the clauses that it uses become theorems.
//!
//! A clause is a theorem of `false` from the negations of its literals. Once it is turned round to
//! conclude the literal that it propagates, a resolution step is a single `prove_hyp`.

use holm_logic::prelude::*;

use crate::circuit::Lit;
use crate::gates::Gates;
use crate::sat::{Source, Trace};

/// A proved clause, and the forms of it that conclude one of its literals.
struct Proved {
    conflict: Thm,
    turned: Vec<(Lit, Thm)>,
}

struct Replay<'a> {
    gates: &'a mut Gates,
    trace: &'a Trace,
    clauses: Vec<Option<Proved>>,
    /// For a literal `l`: `false ⊢ ~l`, and `⊢ (~l = false) = l`.
    turns: Vec<Option<(Thm, Thm)>>,
    /// Whether each literal holds during the propagation of one clause.
    holds: Vec<bool>,
}

/// Derives `false`. `given` proves the given clause of a number; `uses` is the trace's own.
pub fn replay(
    gates: &mut Gates,
    trace: &Trace,
    mut uses: Vec<u32>,
    mut given: impl FnMut(&mut Gates, u32) -> Result<Thm>,
) -> Result<Thm> {
    let literals = 2 * gates.circuit().size();
    let (turns, holds) = (vec![None; literals], vec![false; literals]);
    let mut replay = Replay { gates, trace, clauses: Vec::with_capacity(uses.len()), turns, holds };
    for number in 0..uses.len() {
        if uses[number] == 0 {
            replay.clauses.push(None);
            continue;
        }
        interrupt::check()?;
        let (source, clause, hints) = trace.clause(number as u32);
        let conflict = match source {
            Source::Given(place) => given(replay.gates, place)?,
            Source::Gate(node) => replay.gates.clause(node as usize, clause)?,
            Source::Derived => replay.derive(clause, hints)?,
        };
        replay.clauses.push(Some(Proved { conflict, turned: Vec::new() }));
        for &hint in hints {
            uses[hint as usize] -= 1;
            replay.clauses[hint as usize].take_if(|_| uses[hint as usize] == 0);
        }
    }
    replay.clauses.pop().flatten().map(|empty| empty.conflict).ok_or_else(faulty)
}

fn faulty() -> Error {
    error!("the SAT solver's proof has a step that does not follow")
}

impl Replay<'_> {
    fn derive(&mut self, clause: &[Lit], hints: &[u32]) -> Result<Thm> {
        clause.iter().for_each(|&lit| self.holds[(!lit).index()] = true);
        let (mut units, mut conflict) = (Vec::with_capacity(hints.len()), None);
        for &hint in hints {
            let mut open =
                self.trace.clause(hint).1.iter().filter(|&&lit| !self.holds[(!lit).index()]);
            let Some(&unit) = open.next() else {
                conflict = Some(hint);
                break;
            };
            if !std::mem::replace(&mut self.holds[unit.index()], true) {
                units.push((hint, unit));
            }
        }
        clause.iter().for_each(|&lit| self.holds[(!lit).index()] = false);
        units.iter().for_each(|&(_, unit)| self.holds[unit.index()] = false);

        let mut theorem = self.proved(conflict.ok_or_else(faulty)?)?.conflict.clone();
        for &(hint, unit) in units.iter().rev() {
            theorem = theorem.prove_hyp(self.concluding(hint, unit)?);
        }
        Ok(theorem)
    }

    fn proved(&mut self, number: u32) -> Result<&mut Proved> {
        self.clauses.get_mut(number as usize).and_then(Option::as_mut).ok_or_else(faulty)
    }

    /// The form of a clause that concludes `lit`.
    fn concluding(&mut self, number: u32, lit: Lit) -> Result<&Thm> {
        let known = self.proved(number)?.turned.iter().position(|&(own, _)| own == lit);
        if known.is_none() {
            let (absurd, finish) = self.turn(lit)?;
            let proved = self.proved(number)?;
            proved.turned.push((lit, finish.eq_mp(&absurd.deduct_antisym(&proved.conflict)?)?));
        }
        let turned = &self.proved(number)?.turned;
        Ok(&turned[known.unwrap_or(turned.len() - 1)].1)
    }

    fn turn(&mut self, lit: Lit) -> Result<(Thm, Thm)> {
        if let Some(known) = &self.turns[lit.index()] {
            return Ok(known.clone());
        }
        let opposite = self.gates.formula(!lit)?;
        let absurd = Thm::assume(&connective::falsity())?.ex_falso(&opposite)?;
        let finish = self.gates.denial(lit)?;
        Ok(self.turns[lit.index()].insert((absurd, finish)).clone())
    }
}
