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

/// Why a literal holds while one clause is derived.
#[derive(Clone, Copy)]
enum Cause {
    Open,
    Assumed,
    Step(u32),
}

/// A clause that implies a literal, or is the conflict.
struct Step {
    clause: u32,
    implied: Option<Lit>,
    /// How many later steps need the literal.
    readers: u32,
    is_unit: bool,
}

impl Step {
    fn is_inlined(&self) -> bool {
        self.readers <= 1 || self.is_unit
    }
}

struct Replay<'a> {
    gates: &'a mut Gates,
    trace: &'a Trace,
    clauses: Vec<Option<Proved>>,
    /// For a literal `l`: `false ⊢ ~l`, and `⊢ (~l = false) = l`.
    turns: Vec<Option<(Thm, Thm)>>,
    causes: Vec<Cause>,
}

/// Derives `false`. `given` proves the given clause of a number; `uses` is the trace's own.
pub fn replay(
    gates: &mut Gates,
    trace: &Trace,
    mut uses: Vec<u32>,
    mut given: impl FnMut(&mut Gates, u32) -> Result<Thm>,
) -> Result<Thm> {
    let literals = 2 * gates.circuit().size();
    let (turns, causes) = (vec![None; literals], vec![Cause::Open; literals]);
    let mut replay =
        Replay { gates, trace, clauses: Vec::with_capacity(uses.len()), turns, causes };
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
    /// A step costs as much as its hypotheses are many. So a literal that only one clause reads, or
    /// that holds outright, goes into its readers while those are small, and only the others wait
    /// to be taken out of the growing conflict.
    fn derive(&mut self, clause: &[Lit], hints: &[u32]) -> Result<Thm> {
        let steps = self.propagate(clause, hints);
        let mut theorems: Vec<Thm> = Vec::with_capacity(steps.len());
        for step in &steps {
            let mut theorem = match step.implied {
                Some(lit) => self.concluding(step.clause, lit)?.clone(),
                None => self.proved(step.clause)?.conflict.clone(),
            };
            for &lit in self.trace.clause(step.clause).1 {
                if let Cause::Step(earlier) = self.causes[(!lit).index()]
                    && steps[earlier as usize].is_inlined()
                    && let Some(proof) = theorems.get(earlier as usize)
                {
                    theorem = theorem.prove_hyp(proof);
                }
            }
            theorems.push(theorem);
        }
        let assigned =
            clause.iter().map(|&lit| !lit).chain(steps.iter().filter_map(|step| step.implied));
        assigned.for_each(|lit| self.causes[lit.index()] = Cause::Open);
        let conflict = theorems.pop().filter(|last| last.concl().is_false()).ok_or_else(faulty)?;
        let waiting = theorems.iter().zip(&steps).filter(|(_, step)| !step.is_inlined());
        Ok(waiting.rfold(conflict, |theorem, (proof, _)| theorem.prove_hyp(proof)))
    }

    /// Follows `hints` from the negation of `clause` up to the conflict.
    fn propagate(&mut self, clause: &[Lit], hints: &[u32]) -> Vec<Step> {
        clause.iter().for_each(|&lit| self.causes[(!lit).index()] = Cause::Assumed);
        let mut steps: Vec<Step> = Vec::with_capacity(hints.len());
        for &hint in hints {
            let (literals, mut implied) = (self.trace.clause(hint).1, None);
            for &lit in literals {
                match self.causes[(!lit).index()] {
                    Cause::Open => implied = Some(lit),
                    Cause::Assumed => {}
                    Cause::Step(earlier) => steps[earlier as usize].readers += 1,
                }
            }
            let step = Step { clause: hint, implied, readers: 0, is_unit: literals.len() == 1 };
            match implied.map(|lit| &mut self.causes[lit.index()]) {
                Some(cause @ Cause::Open) => *cause = Cause::Step(steps.len() as u32),
                Some(_) => continue,
                None => return steps.into_iter().chain([step]).collect(),
            }
            steps.push(step);
        }
        steps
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
