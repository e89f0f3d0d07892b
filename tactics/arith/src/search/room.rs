//! Moving the assignment within the room that the bounds leave.

use super::form::Var;
use super::simplex::{Side, Simplex};
use super::value::Value;
use crate::integer::Int;
use crate::rational::Rat;

/// How many steps a scattered variable may move either way.
const REACH: i64 = 1 << 12;

/// The changes to a variable that is not basic which keep the assignment feasible and integral.
struct Room {
    /// The least and the greatest change.
    limits: [Option<Value>; 2],
    /// If integers depend on the variable, what the change must be a multiple of.
    stride: Option<Rat>,
}

impl Room {
    /// `None` if the variable, or one that moves with it, is `frozen`.
    fn of(simplex: &Simplex, var: Var, frozen: &impl Fn(Var) -> bool) -> Option<Room> {
        let dependants = simplex.tableau.column(var).map(|row| (row.basic, row.slope(var)));
        let mut limits: [Option<Value>; 2] = [None, None];
        let mut integer_slopes = Vec::new();
        for (moved, slope) in [(var, Rat::ONE)].into_iter().chain(dependants) {
            if frozen(moved) || simplex.fixed(moved).is_some() {
                return None;
            }
            for side in [Side::Lower, Side::Upper] {
                let Some(bound) = simplex.bound(moved, side.times(slope.numerator())) else {
                    continue;
                };
                let gap =
                    (&bound.value - simplex.tableau.value(moved)).times(&(&Rat::ONE / &slope));
                let limit = &mut limits[side as usize];
                if limit.as_ref().is_none_or(|limit| side.beyond(limit, &gap)) {
                    *limit = Some(gap);
                }
            }
            if simplex.is_integer(moved) {
                integer_slopes.push(slope);
            }
        }
        let stride =
            (!integer_slopes.is_empty()).then(|| &Rat::ONE / &Rat::content(&integer_slopes));
        Some(Room { limits, stride })
    }

    fn allows(&self, change: &Value) -> bool {
        let [least, greatest] = &self.limits;
        least.as_ref().is_none_or(|least| least <= change)
            && greatest.as_ref().is_none_or(|greatest| change <= greatest)
            && self.stride.as_ref().is_none_or(|s| change.times(&(&Rat::ONE / s)).is_integer())
    }

    /// An allowed change other than zero, picked by `noise`.
    fn pick(&self, noise: u64) -> Option<Value> {
        let stride = match (&self.stride, &self.limits) {
            (Some(stride), _) => stride.clone(),
            (None, [Some(least), Some(greatest)]) if least.real != greatest.real => {
                &(&greatest.real - &least.real) / &Rat::from(REACH)
            }
            _ => Rat::ONE,
        };
        let steps = |side: Side, direction: Rat| {
            let limit = self.limits[side as usize].as_ref();
            let steps = limit.map(|limit| limit.times(&(&direction / &stride)).floor());
            steps.map_or(Some(REACH as usize), |steps| steps.min(Int::from(REACH)).to_usize())
        };
        let down = steps(Side::Lower, Rat::MINUS_ONE)? as i64;
        let up = steps(Side::Upper, Rat::ONE)? as i64;
        let count = noise.checked_rem((down + up) as u64)? as i64 - down;
        Some((&stride * &Rat::from(if count < 0 { count } else { count + 1 })).into())
    }
}

/// The variables outside the basis that `var` depends on, with the slopes.
fn levers(simplex: &Simplex, var: Var) -> Vec<(Var, Rat)> {
    match simplex.tableau.row(var) {
        Some(row) => row.form.vars().map(|lever| (lever, row.slope(lever))).collect(),
        None => vec![(var, Rat::ONE)],
    }
}

/// Try to give `var` some other value, and tell whether anything moved.
pub(crate) fn scatter(simplex: &mut Simplex, var: Var, frozen: &impl Fn(Var) -> bool) -> bool {
    if simplex.fixed(var).is_some() {
        return false;
    }
    let noise = (simplex.tableau.steps + u64::from(var)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    let parts =
        if simplex.is_bounded(var) { vec![var] } else { simplex.form(var).vars().collect() };
    let levers = parts.into_iter().flat_map(|part| levers(simplex, part));
    let moves = levers.filter_map(|(x, _)| Some((x, Room::of(simplex, x, frozen)?.pick(noise)?)));
    let first = moves.into_iter().next();
    first.map(|(lever, change)| simplex.tableau.shift(lever, &change)).is_some()
}

/// Try to give the free variable `var` the value `target`, and tell whether that worked.
pub(crate) fn steer(
    simplex: &mut Simplex,
    var: Var,
    target: Rat,
    frozen: &impl Fn(Var) -> bool,
) -> bool {
    let gap = &Value::from(target) - simplex.tableau.value(var);
    let first = levers(simplex, var).into_iter().find_map(|(lever, slope)| {
        let change = gap.times(&(&Rat::ONE / &slope));
        Room::of(simplex, lever, frozen)?.allows(&change).then_some((lever, change))
    });
    first.map(|(lever, change)| simplex.tableau.shift(lever, &change)).is_some()
}
