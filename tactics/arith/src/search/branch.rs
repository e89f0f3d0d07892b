//! Choosing an integer form to branch on when the assignment is not integral.
//!
//! Every integer method here ends in a branch `form ≤ k ∨ form ≥ k + 1`. Where it found a cut or a
//! contradiction, the simplex refutes one side or both, so the replay needs no further rule.

use holm_logic::prelude::*;

use super::form::{Form, Var};
use super::lattice::{Affine, Lattice};
use super::simplex::{Side, Simplex};
use crate::integer::Int;
use crate::rational::Rat;

/// Cuts with larger coefficients slow the simplex more than they help it.
const MAX_CUT_BITS: usize = 24;

/// A form over free integer variables whose value is not an integer, if there is one.
/// Successive rounds take turns at the methods and at the variables.
pub(crate) fn choose(simplex: &mut Simplex, round: usize) -> Option<Form> {
    let is_fractional = |var: &Var| {
        simplex.is_integer(*var)
            && simplex.definition(*var).is_none()
            && !simplex.tableau.value(*var).is_integer()
    };
    let fractional: Vec<Var> = simplex.vars().filter(is_fractional).collect();
    let var = *fractional.get(round / 3 % fractional.len().max(1))?;
    let mut lattice = Lattice::new(simplex.vars().count() as Var);
    let form = match solve(simplex, &mut lattice, &fractional, |x| simplex.fixed(x).is_some()) {
        Err(form) => Some(form),
        Ok(()) => tightened_bound(simplex, &mut lattice).or_else(|| {
            let cut = match round % 3 {
                0 => None,
                1 => vertex_cut(simplex, var),
                _ => gomory_cut(simplex, var),
            };
            let cut = cut.filter(|form| form.bits() <= MAX_CUT_BITS);
            cut.or_else(|| parameter(simplex, &mut lattice, var))
        }),
    };
    simplex.tableau.steps += lattice.steps;
    let form = form.filter(|form| !simplex.tableau.evaluate(form).is_integer());
    Some(form.unwrap_or_else(|| Form::variable(var)))
}

/// Solve the equations that pin each `chosen` integer variable to its value, as far as they are
/// linked to `seeds`. An interrupt ends it early; the caller meets it at its own next check.
fn solve(
    simplex: &Simplex,
    lattice: &mut Lattice,
    seeds: &[Var],
    chosen: impl Fn(Var) -> bool,
) -> Result<(), Form> {
    let pinned = simplex.vars().filter(|&var| simplex.is_integer(var) && chosen(var));
    let mut waiting: Vec<_> = pinned.map(|var| (var, simplex.form(var))).collect();
    let mut reached: Set<Var> = seeds.iter().copied().collect();
    loop {
        lattice.steps += waiting.len() as u64;
        let is_linked = |(_, form): &mut (Var, Form)| form.vars().any(|x| reached.contains(&x));
        let linked: Vec<_> = waiting.extract_if(.., is_linked).collect();
        if linked.is_empty() {
            return Ok(());
        }
        for (var, form) in linked {
            if interrupt::check().is_err() {
                return Ok(());
            }
            reached.extend(form.vars());
            lattice.intersect(&form, &simplex.tableau.value(var).floor())?;
        }
    }
}

/// A bounded variable that the equations confine to every `g`th integer, and whose value lies
/// between its bound and the first of those.
fn tightened_bound(simplex: &Simplex, lattice: &mut Lattice) -> Option<Form> {
    let bounded = simplex.vars().filter(|&var| simplex.is_integer(var) && simplex.is_bounded(var));
    bounded.into_iter().find_map(|var| {
        let Affine { mut form, constant } =
            lattice.resolve(Affine { form: simplex.form(var), constant: Int::ZERO });
        let content = form.content();
        if content <= Int::ONE {
            return None;
        }
        let stride = |value: &Rat| &(value - &constant.clone().into()) / &content.clone().into();
        let here = stride(&simplex.tableau.value(var).real);
        let is_gap = |side| {
            simplex.bound(var, side).is_some_and(|bound| {
                let there = stride(&bound.value.real);
                !there.is_integer() && !here.is_integer() && there.floor() == here.floor()
            })
        };
        (is_gap(Side::Lower) || is_gap(Side::Upper)).then(|| {
            form.divide(&content);
            lattice.in_variables(&form)
        })
    })
}

/// A fractional parameter on which `var` depends. Branching on it respects the equations.
fn parameter(simplex: &Simplex, lattice: &mut Lattice, var: Var) -> Option<Form> {
    let solution = lattice.resolve(Affine { form: Form::variable(var), constant: Int::ZERO });
    let parameters = solution.form.vars().map(|x| lattice.in_variables(&Form::variable(x)));
    parameters.filter(|form| !simplex.tableau.evaluate(form).is_integer()).min_by_key(Form::bits)
}

/// A "cut from a proof" (Dillig, Dillig and Aiken): why the face on which `var` has its value holds
/// no integer point. It cuts off unbounded strips, along which plain branching never ends.
fn vertex_cut(simplex: &Simplex, var: Var) -> Option<Form> {
    let is_tight = |x| simplex.is_stopped(x, Side::Lower) || simplex.is_stopped(x, Side::Upper);
    let mut lattice = Lattice::new(simplex.vars().count() as Var);
    solve(simplex, &mut lattice, &[var], is_tight).err()
}

/// The split behind Gomory's mixed-integer cut: `var` less its row, with coefficients rounded.
fn gomory_cut(simplex: &Simplex, var: Var) -> Option<Form> {
    let row = simplex.tableau.row(var)?;
    let half = Rat::new(&Int::ONE, &Int::from(2));
    let mut form = Form::variable(var);
    for other in row.form.vars().filter(|&other| simplex.is_integer(other)) {
        let nearest = (&row.slope(other) + &half).floor();
        if !nearest.is_zero() {
            form = form.plus(&-&nearest, &simplex.form(other));
        }
    }
    let content = form.content();
    form.divide(&content);
    Some(form)
}
