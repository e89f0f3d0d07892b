//! The primal simplex on the sum of all violations.
//!
//! Mending one bound at a time is cheap, but on a dense problem each repair undoes others. A step
//! here costs more, and never lets the sum grow.

use super::form::{Form, Var};
use super::simplex::{Side, Simplex};
use super::value::Value;
use crate::certificate::Proof;
use crate::integer::Int;
use crate::rational::Rat;

/// Move `entering` by `change`, which takes `stopped` to a bound.
pub(super) struct Step {
    pub entering: Var,
    pub change: Value,
    pub stopped: Var,
}

/// The next step that lowers the sum, given the basic variables that are beyond a bound on each
/// side; or the proof that none can.
pub(super) fn descend(simplex: &mut Simplex, broken: &[(Var, Side)]) -> Result<Step, Proof> {
    let rows = || broken.iter().filter_map(|&(var, side)| Some((simplex.tableau.row(var)?, side)));
    // `scale` times the sum of the violations is `gradient` plus a constant.
    let scale = rows().fold(Int::ONE, |scale, (row, _)| scale.lcm(&row.scale));
    let gradient = rows().fold(Form::default(), |sum, (row, side)| {
        let factor = scale.quotient(&row.scale);
        sum.plus(&if side == Side::Upper { factor } else { -&factor }, &row.form)
    });
    let downhill = |(var, c): &&(Var, Int)| !simplex.is_stopped(*var, Side::Lower.times(c));
    let steepest = gradient.0.iter().filter(downhill).max_by_key(|(_, c)| c.abs());
    let outcome = match steepest {
        Some((var, c)) => Ok(step(simplex, *var, Side::Lower.times(c), Rat::new(&c.abs(), &scale))),
        None => {
            let violated = broken.iter().map(|&(var, side)| (var, side, scale.clone()));
            let stops = gradient.0.iter().map(|(var, c)| (*var, Side::Lower.times(c), c.abs()));
            Err(simplex.sum_of_bounds(violated.chain(stops)))
        }
    };
    simplex.tableau.steps += (broken.len() * gradient.0.len()) as u64;
    outcome
}

/// Move `entering` towards `side` for as long as the sum, which falls at `rate` at first, falls.
fn step(simplex: &Simplex, entering: Var, side: Side, mut rate: Rat) -> Step {
    let direction = if side == Side::Upper { Rat::ONE } else { Rat::MINUS_ONE };
    // Each bound that a variable reaches lessens the rate by that variable's speed.
    let mut corners = Vec::new();
    for row in simplex.tableau.column(entering) {
        let speed = &row.slope(entering) * &direction;
        let ahead = Side::Upper.times(speed.numerator());
        let value = simplex.tableau.value(row.basic);
        for of in [Side::Lower, Side::Upper] {
            if let Some(bound) = simplex.bound(row.basic, of)
                && of.beyond(value, &bound.value) != (of == ahead)
            {
                let distance = (&bound.value - value).times(&(&Rat::ONE / &speed));
                corners.push((distance, row.basic, speed.abs()));
            }
        }
    }
    if let Some(bound) = simplex.bound(entering, side) {
        let distance = (&bound.value - simplex.tableau.value(entering)).times(&direction);
        corners.push((distance, entering, rate.clone()));
    }
    corners.sort_unstable();
    let last = corners.into_iter().find(|(_, _, speed)| {
        rate = &rate - speed;
        !rate.is_positive()
    });
    let (distance, stopped, _) = last.expect("a sum of violations does not fall for ever");
    Step { entering, change: distance.times(&direction), stopped }
}
