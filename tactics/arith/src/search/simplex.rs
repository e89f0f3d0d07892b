//! Bounds on variables, kept feasible by the simplex method of Dutertre and de Moura.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Not;

use holm_logic::prelude::*;

use super::descent::{Step, descend};
use super::form::{Form, Var};
use super::tableau::Tableau;
use super::value::Value;
use crate::certificate::Proof;
use crate::integer::Int;
use crate::rational::Rat;

/// How often in one check a variable may break a bound again, before the descent takes over.
const MAX_RELAPSES: usize = 4;
/// How many steps of the descent may go nowhere, before Bland's rule ensures an end.
const MAX_STALLS: usize = 200;
/// After a pivot that computes this many entries, the clock is read at once.
const LONG_PIVOT: u64 = 1_000;
/// The steps of one check, a base and some for each variable, before it tries shortest paths.
const PIVOTING: [u64; 2] = [5_000, 8];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Lower,
    Upper,
}

impl Side {
    /// Whether `a` lies strictly further to this side than `b`.
    pub fn beyond(self, a: &Value, b: &Value) -> bool {
        if self == Side::Upper { a > b } else { a < b }
    }

    /// The side of a variable that takes its multiple by `coefficient` to this side.
    pub fn times(self, coefficient: &Int) -> Side {
        if coefficient.is_negative() { !self } else { self }
    }
}

impl Not for Side {
    type Output = Side;

    fn not(self) -> Side {
        if self == Side::Upper { Side::Lower } else { Side::Upper }
    }
}

/// A bound `c` on a variable `x`. The reason proves `0 ≤ c - x` or `0 ≤ x - c`, by its side.
#[derive(Clone)]
pub(crate) struct Bound {
    pub value: Value,
    pub reason: Proof,
}

struct Variable {
    bounds: [Option<Bound>; 2],
    integer: bool,
    /// What a slack variable stands for.
    definition: Option<Form>,
    /// A slack variable gets its row with its first bound.
    in_tableau: bool,
    queued: bool,
}

#[derive(Default)]
pub(crate) struct Simplex {
    pub tableau: Tableau,
    variables: Vec<Variable>,
    /// Holds every basic variable that is out of its bounds.
    suspects: BinaryHeap<Reverse<Var>>,
    /// The bounds that were replaced, oldest first.
    trail: Vec<(Var, Side, Option<Bound>)>,
}

impl Simplex {
    /// A new variable: free, or a slack one that stands for a form over free ones.
    pub fn add_variable(&mut self, integer: bool, definition: Option<Form>) -> Var {
        let in_tableau = definition.is_none();
        let bounds = [None, None];
        self.variables.push(Variable { bounds, integer, definition, in_tableau, queued: false });
        self.tableau.add_variable()
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> + use<> {
        0..self.variables.len() as Var
    }

    pub fn is_integer(&self, var: Var) -> bool {
        self.variables[var as usize].integer
    }

    pub fn definition(&self, var: Var) -> Option<&Form> {
        self.variables[var as usize].definition.as_ref()
    }

    /// The variable as a form over free ones.
    pub fn form(&self, var: Var) -> Form {
        self.definition(var).cloned().unwrap_or_else(|| Form::variable(var))
    }

    pub fn bound(&self, var: Var, side: Side) -> Option<&Bound> {
        self.variables[var as usize].bounds[side as usize].as_ref()
    }

    pub fn is_bounded(&self, var: Var) -> bool {
        self.variables[var as usize].bounds.iter().any(Option::is_some)
    }

    /// The lower and the upper bound, if they meet.
    pub fn fixed(&self, var: Var) -> Option<(&Bound, &Bound)> {
        let (lower, upper) = (self.bound(var, Side::Lower)?, self.bound(var, Side::Upper)?);
        (lower.value == upper.value).then_some((lower, upper))
    }

    pub fn value(&self, var: Var) -> Value {
        match &self.variables[var as usize] {
            Variable { in_tableau: false, definition: Some(form), .. } => {
                self.tableau.evaluate(form)
            }
            _ => self.tableau.value(var).clone(),
        }
    }

    /// Whether the variable sits at its bound on `side`, or past it.
    pub fn is_stopped(&self, var: Var, side: Side) -> bool {
        self.bound(var, side).is_some_and(|b| !side.beyond(&b.value, self.tableau.value(var)))
    }

    /// A point to which [`Simplex::undo`] can return.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// The assignment stays, since it still obeys the equations and the looser bounds.
    pub fn undo(&mut self, mark: usize) {
        for (var, side, old) in self.trail.drain(mark..).rev() {
            self.variables[var as usize].bounds[side as usize] = old;
        }
    }

    /// Add a bound, and tell whether it is tighter than the one before.
    pub fn restrict(&mut self, var: Var, side: Side, bound: Bound) -> Result<bool, Proof> {
        if self.bound(var, side).is_some_and(|old| !side.beyond(&old.value, &bound.value)) {
            return Ok(false);
        }
        if let Some(opposite) = self.bound(var, !side)
            && side.beyond(&opposite.value, &bound.value)
        {
            return Err(Proof::plus(bound.reason, opposite.reason.clone()));
        }
        let old = self.install(var, side, bound);
        self.trail.push((var, side, old));
        Ok(true)
    }

    /// Set a bound that no undo removes, unless it is recorded on the trail. Gives the old one.
    pub fn install(&mut self, var: Var, side: Side, bound: Bound) -> Option<Bound> {
        let variable = &mut self.variables[var as usize];
        if let (false, Some(form)) = (variable.in_tableau, &variable.definition) {
            self.tableau.add_row(var, form);
            variable.in_tableau = true;
        }
        if side.beyond(self.tableau.value(var), &bound.value) {
            if self.tableau.row(var).is_some() {
                self.suspect(var);
            } else {
                self.shift(var, &(&bound.value - self.tableau.value(var)));
            }
        }
        self.variables[var as usize].bounds[side as usize].replace(bound)
    }

    /// Find an assignment within all bounds, or prove that there is none.
    ///
    /// An interrupt ends the search early; the caller meets it at its own next check.
    pub fn check(&mut self) -> Result<(), Proof> {
        let mut mended = Set::default();
        let (mut relapses, mut stalls) = (0, 0);
        let patience = PIVOTING[0] + PIVOTING[1] * self.variables.len() as u64;
        let mut relax_at = Some(self.tableau.steps + patience);
        while let Some((basic, side)) = self.first_broken() {
            if relax_at.take_if(|at| *at <= self.tableau.steps).is_some() {
                super::differences::relax(self)?;
                continue;
            }
            let step = if relapses < MAX_RELAPSES || stalls >= MAX_STALLS {
                relapses += usize::from(!mended.insert(basic));
                self.mend(basic, side, stalls >= MAX_STALLS)?
            } else {
                let broken = self.all_broken();
                // A conflict within one row is shorter than that of the sum.
                broken
                    .iter()
                    .try_for_each(|&(var, side)| self.mend(var, side, true).map(|_| ()))?;
                let step = descend(self, &broken)?;
                stalls += usize::from(step.change == Value::ZERO);
                step
            };
            let before = self.tableau.steps;
            self.shift(step.entering, &step.change);
            if step.stopped != step.entering {
                self.tableau.pivot(step.stopped, step.entering);
                self.suspect(step.entering);
            }
            let is_long = self.tableau.steps - before > LONG_PIVOT;
            let check = if is_long { interrupt::check_now } else { interrupt::check };
            if check().is_err() {
                break;
            }
        }
        Ok(())
    }

    /// Whether the variable is in the tableau and not basic.
    pub fn is_movable(&self, var: Var) -> bool {
        self.variables[var as usize].in_tableau && self.tableau.row(var).is_none()
    }

    /// Take a movable variable as near to `value` as its bounds allow.
    pub fn move_towards(&mut self, var: Var, mut value: Value) {
        for side in [Side::Lower, Side::Upper] {
            if let Some(bound) = self.bound(var, side).filter(|own| side.beyond(&value, &own.value))
            {
                value = bound.value.clone();
            }
        }
        self.shift(var, &(&value - self.tableau.value(var)));
    }

    /// The sum of the given multiples of bounds.
    pub fn sum_of_bounds(&self, bounds: impl Iterator<Item = (Var, Side, Int)>) -> Proof {
        let reasons = bounds.filter_map(|(var, side, factor)| {
            Some((factor.into(), self.bound(var, side)?.reason.clone()))
        });
        Proof::Sum(reasons.collect())
    }

    /// A positive number that the infinitesimal can be, with every bound kept.
    pub fn epsilon(&self) -> Rat {
        let mut epsilon = Rat::ONE;
        for var in self.vars() {
            for bound in self.variables[var as usize].bounds.iter().flatten() {
                let gap = &bound.value - self.tableau.value(var);
                if !gap.real.is_zero() && gap.real.sign() == gap.delta.sign().reverse() {
                    epsilon = epsilon.min((&gap.real / &gap.delta).abs());
                }
            }
        }
        epsilon
    }

    /// The side on which a variable is beyond its bound.
    fn broken(&self, var: Var) -> Option<Side> {
        let is_beyond = |side: &Side| {
            self.bound(var, *side).is_some_and(|b| side.beyond(self.tableau.value(var), &b.value))
        };
        [Side::Lower, Side::Upper].into_iter().find(is_beyond)
    }

    fn first_broken(&mut self) -> Option<(Var, Side)> {
        loop {
            let &Reverse(var) = self.suspects.peek()?;
            if let Some(side) = self.broken(var) {
                return Some((var, side));
            }
            self.suspects.pop();
            self.variables[var as usize].queued = false;
        }
    }

    fn all_broken(&self) -> Vec<(Var, Side)> {
        self.suspects.iter().filter_map(|&Reverse(var)| Some((var, self.broken(var)?))).collect()
    }

    /// The step that takes `basic` back to its bound on `side`, or the proof that there is none.
    fn mend(&self, basic: Var, side: Side, bland: bool) -> Result<Step, Proof> {
        let (Some(row), Some(bound)) = (self.tableau.row(basic), self.bound(basic, side)) else {
            unreachable!("only a basic variable breaks a bound")
        };
        let mut movable = row.form.0.iter().filter(|(x, c)| !self.is_stopped(*x, (!side).times(c)));
        // Short columns keep the rows sparse, and small coefficients keep values integral.
        let cost =
            |(x, c): &&(Var, Int)| (self.is_bounded(*x), self.tableau.column(*x).len(), c.abs());
        let Some(&(entering, _)) = (if bland { movable.next() } else { movable.min_by_key(cost) })
        else {
            let stops = row.form.0.iter().map(|(var, c)| (*var, (!side).times(c), c.abs()));
            return Err(
                self.sum_of_bounds([(basic, side, row.scale.clone())].into_iter().chain(stops))
            );
        };
        let gap = &bound.value - self.tableau.value(basic);
        Ok(Step {
            entering,
            change: gap.times(&(&Rat::ONE / &row.slope(entering))),
            stopped: basic,
        })
    }

    fn shift(&mut self, var: Var, change: &Value) {
        self.tableau.shift(var, change);
        for row in self.tableau.column(var) {
            let variable = &mut self.variables[row.basic as usize];
            if !std::mem::replace(&mut variable.queued, true) {
                self.suspects.push(Reverse(row.basic));
            }
        }
    }

    fn suspect(&mut self, var: Var) {
        if !std::mem::replace(&mut self.variables[var as usize].queued, true) {
            self.suspects.push(Reverse(var));
        }
    }
}
