//! A proof in progress. States are persistent, so undo is keeping the old one.

use std::rc::Rc;

use holm_logic::prelude::*;

use crate::{Goal, Progress};

/// The open goals of a proof, and the steps that led to them.
///
/// A changed vector copies a block of 64 elements, so the elements are small handles.
#[derive(Clone)]
pub struct ProofState {
    /// Each with its number. The first goal of the proof has the number 0.
    open: im::Vector<(usize, Rc<Goal>)>,
    steps: im::Vector<Rc<Step>>,
    goals_made: usize,
}

struct Step {
    number: usize,
    goal: Rc<Goal>,
    /// The subgoals are numbered from here on.
    first_subgoal: usize,
    progress: Progress,
}

impl ProofState {
    /// The start of a proof of `goal`.
    pub fn new(goal: Goal) -> Self {
        Self { open: im::Vector::unit((0, goal.into())), steps: im::Vector::new(), goals_made: 1 }
    }

    /// The open goals, in order.
    pub fn goals(&self) -> impl ExactSizeIterator<Item = &Goal> {
        self.open.iter().map(|(_, goal)| &**goal)
    }

    /// The open goal at this place.
    pub fn goal(&self, place: usize) -> Option<&Goal> {
        self.open.get(place).map(|(_, goal)| &**goal)
    }

    /// The state in which the subgoals of `progress` stand where the goal at `place` stood.
    pub fn refine(&self, place: usize, progress: Progress) -> Result<Self> {
        let Some((number, goal)) = self.open.get(place).cloned() else { fail!("no goal is left") };
        let mut next = self.clone();
        next.open.remove(place);
        for (offset, subgoal) in progress.subgoals.iter().enumerate() {
            next.open.insert(place + offset, (self.goals_made + offset, subgoal.clone().into()));
        }
        next.goals_made += progress.subgoals.len();
        next.steps.push_back(Rc::new(Step {
            number,
            goal,
            first_subgoal: self.goals_made,
            progress,
        }));
        Ok(next)
    }

    /// The theorem of the first goal, once none is open. Each step is checked against its goal.
    pub fn finish(&self) -> Result<Thm> {
        self.justify(&[])
    }

    /// All the steps so far as one, from the first goal to the open ones.
    pub fn progress(&self) -> Progress {
        let state = self.clone();
        Progress::new(self.goals().cloned().collect(), move |theorems| state.justify(theorems))
    }

    fn justify(&self, of_open: &[Thm]) -> Result<Thm> {
        let numbers = self.open.iter().map(|(number, _)| *number);
        let mut proved: Map<usize, Thm> = numbers.zip(of_open.iter().cloned()).collect();
        for Step { number, goal, first_subgoal, progress } in
            self.steps.iter().rev().map(Rc::as_ref)
        {
            interrupt::check()?;
            let numbers = *first_subgoal..first_subgoal + progress.subgoals.len();
            let theorems: Vec<Thm> = numbers.map_while(|number| proved.remove(&number)).collect();
            let theorem = progress.justify(&theorems)?;
            goal.check(&theorem)?;
            proved.insert(*number, theorem);
        }
        proved.remove(&0).ok_or_else(|| error!("the proof has no step"))
    }
}
