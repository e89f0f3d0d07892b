//! What a tactic gives back.

use std::rc::Rc;

use holm_logic::prelude::*;

use crate::Goal;

pub(crate) type Justification = Rc<dyn Fn(&[Thm]) -> Result<Thm>>;

/// The goals that are left, and how their theorems give the theorem of the old goal.
#[derive(Clone)]
pub struct Progress {
    /// The new goals, in order.
    pub subgoals: Vec<Goal>,
    pub(crate) justify: Justification,
}

impl Progress {
    /// `justify` gets one theorem for each subgoal, in their order.
    pub fn new(subgoals: Vec<Goal>, justify: impl Fn(&[Thm]) -> Result<Thm> + 'static) -> Self {
        Self { subgoals, justify: Rc::new(justify) }
    }

    /// The goal is proved by `theorem`.
    pub fn done(theorem: Thm) -> Self {
        Self::new(Vec::new(), move |_| Ok(theorem.clone()))
    }

    /// One goal is left.
    pub fn one(subgoal: Goal, justify: impl Fn(&Thm) -> Result<Thm> + 'static) -> Self {
        Self::new(vec![subgoal], move |theorems| justify(&theorems[0]))
    }

    /// A theorem of `subgoal` proves the old goal as it is.
    pub fn unchanged(subgoal: Goal) -> Self {
        Self::one(subgoal, |theorem| Ok(theorem.clone()))
    }

    /// Goes on with `tactic` on each subgoal.
    pub fn then(self, mut tactic: impl FnMut(&Goal) -> Result<Self>) -> Result<Self> {
        let steps = self.subgoals.iter().map(&mut tactic).collect::<Result<Vec<_>>>()?;
        let parts: Vec<_> =
            steps.iter().map(|step| (step.subgoals.len(), step.justify.clone())).collect();
        let (subgoals, outer) =
            (steps.into_iter().flat_map(|step| step.subgoals).collect(), self.justify);
        Ok(Self::new(subgoals, move |mut theorems| {
            interrupt::check()?;
            let mut middle = Vec::with_capacity(parts.len());
            for (count, justify) in &parts {
                let (own, rest) = theorems.split_at(*count);
                middle.push(justify(own)?);
                theorems = rest;
            }
            outer(&middle)
        }))
    }

    /// The theorem of the old goal, given one for each subgoal.
    pub fn justify(&self, theorems: &[Thm]) -> Result<Thm> {
        if let Some(open) = self.subgoals.get(theorems.len()) {
            fail!("{} is left to prove", open.target);
        }
        (self.justify)(&theorems[..self.subgoals.len()])
    }
}
