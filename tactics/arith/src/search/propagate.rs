//! Deciding atoms by the bounds that a row of the tableau gives its variables.

use super::atoms::Atoms;
use super::form::Var;
use super::simplex::{Side, Simplex};
use super::solver::Solver;
use super::tableau::Row;
use super::value::Value;
use crate::certificate::Proof;
use crate::integer::Int;
use crate::rational::Rat;

/// Longer rows seldom bound anything, and give long explanations when they do.
const MAX_ROW: usize = 12;

impl Solver {
    pub(super) fn propagate(&mut self) {
        let simplex = &self.constraints.simplex;
        let tableau = &simplex.tableau;
        let mut rows: Vec<&Row> = Vec::new();
        for var in self.touched.drain(..) {
            let holders = tableau.row(var).into_iter().chain(tableau.column(var));
            rows.extend(holders.filter(|row| row.form.0.len() <= MAX_ROW));
        }
        rows.sort_unstable_by_key(|row| row.basic);
        rows.dedup_by_key(|row| row.basic);
        let steps = rows.len() as u64;
        for row in rows {
            for side in [Side::Lower, Side::Upper] {
                propagate_row(simplex, &mut self.atoms, row, side);
            }
        }
        self.constraints.simplex.tableau.steps += 2 * steps;
    }
}

/// The terms of a row add up to zero. So if all but one are bounded on `side`, the last is bounded
/// on the other side.
fn propagate_row(simplex: &Simplex, atoms: &mut Atoms, row: &Row, side: Side) {
    let basic = (row.basic, -&row.scale);
    let terms = || row.form.0.iter().chain([&basic]);
    let bound = |(var, c): &(Var, Int)| simplex.bound(*var, side.times(c));
    let mut unbounded = terms().filter(|term| bound(term).is_none());
    let only = unbounded.next();
    if unbounded.next().is_some() {
        return;
    }
    let extreme = |term: &(Var, Int)| bound(term).map(|b| b.value.times(&term.1.clone().into()));
    let mut total = None;
    for target @ (var, coefficient) in terms().filter(|t| only.is_none_or(|only| only.0 == t.0)) {
        if atoms.open(*var).next().is_none() {
            continue;
        }
        let total = total
            .get_or_insert_with(|| terms().filter_map(extreme).fold(Value::ZERO, |a, b| &a + &b));
        let own = extreme(target).unwrap_or(Value::ZERO);
        let value = (&own - total).times(&Rat::new(&Int::ONE, coefficient));
        // However many bounds are strict, the sum is just strict.
        let value = Value { delta: Rat::from(value.delta.sign() as i64), ..value };
        atoms.imply(*var, (!side).times(coefficient), &value, || {
            let others = terms().filter(|other| other.0 != *var).filter_map(|other| {
                Some((Rat::new(&other.1, coefficient).abs(), bound(other)?.reason.clone()))
            });
            Proof::Sum(others.collect())
        });
    }
}
