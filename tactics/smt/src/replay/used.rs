//! The part of the trace that a refutation rests on.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::egraph::Because;
use crate::sat::Lit;
use crate::search::Search;
use crate::trace::{Step, StepId};

#[derive(Default)]
pub struct Used {
    /// In the order in which they were made.
    pub steps: Vec<StepId>,
    pub assertions: Vec<usize>,
    /// The step that proves each literal which is used as holding for good.
    pub units: FxHashMap<Lit, StepId>,
}

impl Used {
    pub fn by(search: &mut Search, last: StepId) -> Used {
        let mut used = Used::default();
        let (mut seen_steps, mut seen_equations) = (FxHashSet::default(), FxHashSet::default());
        let (mut steps, mut equations, mut lits) = (vec![last], Vec::new(), Vec::new());
        while let Some(id) = steps.pop() {
            if !seen_steps.insert(id) {
                continue;
            }
            used.steps.push(id);
            match search.sat.trace.step(id) {
                Step::Assertion { index, .. } => used.assertions.push(*index),
                Step::Value { proof, .. } | Step::Clash { proof } => equations.push(*proof),
                Step::Resolution { start, chain, fixed } => {
                    steps.push(*start);
                    steps.extend(chain.iter().map(|&(_, reason)| reason));
                    lits.extend(fixed);
                }
                _ => {}
            }
            while let Some(proof) = equations.pop() {
                match &search.theories.egraph.equation(proof).because {
                    _ if !seen_equations.insert(proof) => {}
                    Because::Literal { lit, fixed: true } => lits.push(*lit),
                    because => equations.extend(because.premises()),
                }
            }
            for lit in lits.drain(..) {
                used.units.entry(lit).or_insert_with(|| {
                    let step = search.sat.unit_step(lit, &mut search.theories);
                    steps.push(step);
                    step
                });
            }
        }
        used.steps.sort_unstable_by_key(|step| step.0);
        used.assertions.sort_unstable();
        used
    }
}
