//! All clauses, in one array. A clause never moves, so its id stays good.

use super::Lit;
use crate::trace::StepId;

/// The place of a clause in the array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClauseId(u32);

/// A clause is its length, its proof step, its score, and then its literals.
#[derive(Default)]
pub struct Clauses(Vec<Lit>);

const STEP: usize = 1;
const SCORE: usize = 2;
const HEADER: usize = 3;

impl Clauses {
    pub fn add(&mut self, lits: &[Lit], step: StepId) -> ClauseId {
        let id = ClauseId(self.0.len() as u32);
        self.0.extend([Lit(lits.len() as u32), Lit(step.0), Lit(0)]);
        self.0.extend_from_slice(lits);
        id
    }

    pub fn lits(&self, id: ClauseId) -> &[Lit] {
        let at = id.0 as usize;
        &self.0[at + HEADER..at + HEADER + self.0[at].index()]
    }

    pub fn lits_mut(&mut self, id: ClauseId) -> &mut [Lit] {
        let at = id.0 as usize;
        let end = at + HEADER + self.0[at].index();
        &mut self.0[at + HEADER..end]
    }

    pub fn step(&self, id: ClauseId) -> StepId {
        StepId(self.0[id.0 as usize + STEP].0)
    }

    /// The number of the last conflict that the clause took part in.
    pub fn last_used(&self, id: ClauseId) -> u32 {
        self.0[id.0 as usize + SCORE].0
    }

    pub fn set_last_used(&mut self, id: ClauseId, conflict: u32) {
        self.0[id.0 as usize + SCORE] = Lit(conflict);
    }
}
