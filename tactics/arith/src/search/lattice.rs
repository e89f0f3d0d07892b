//! The integer solutions of linear equations, found by unimodular changes of variables.

use holm_logic::prelude::*;

use super::form::{Form, Var};
use crate::integer::Int;

/// A form plus a constant.
#[derive(Clone)]
pub(crate) struct Affine {
    pub form: Form,
    pub constant: Int,
}

/// The solutions so far: each solved variable in terms of parameters, which range freely over the
/// integers. A parameter is an unsolved variable, or an integer form over the variables.
pub(crate) struct Lattice {
    /// A solution mentions only variables that were solved after it, so each has its place in time.
    solved: Map<Var, (usize, Affine)>,
    first_parameter: Var,
    /// What the parameters from `first_parameter` on stand for.
    parameters: Vec<Form>,
    pub steps: u64,
}

impl Lattice {
    /// All integer points in the variables below `variables`.
    pub fn new(variables: Var) -> Lattice {
        let solved = Map::default();
        Lattice { solved, first_parameter: variables, parameters: Vec::new(), steps: 0 }
    }

    /// Keep the points where `form = value`. If none is left, gives a form to which the equations
    /// so far leave only a value that is not an integer.
    pub fn intersect(&mut self, form: &Form, value: &Int) -> Result<(), Form> {
        let mut equation = self.resolve(Affine { form: form.clone(), constant: -value });
        while !equation.form.0.is_empty() {
            let content = equation.form.content();
            equation.form.divide(&content);
            if !equation.constant.remainder(&content).is_zero() {
                return Err(self.in_variables(&equation.form));
            }
            equation.constant = equation.constant.quotient(&content);
            self.eliminate_one(&equation);
            equation = self.resolve(equation);
        }
        Ok(())
    }

    /// The same function on the lattice, written in its parameters.
    pub fn resolve(&mut self, mut affine: Affine) -> Affine {
        loop {
            let solved =
                affine.form.0.iter().filter_map(|(x, c)| Some((self.solved.get(x)?, c.clone())));
            let Some(((_, zero), factor)) = solved.min_by_key(|((time, _), _)| *time) else {
                return affine;
            };
            self.steps += (affine.form.0.len() + zero.form.0.len()) as u64;
            affine = Affine {
                constant: &affine.constant + &(&factor * &zero.constant),
                form: affine.form.plus(&factor, &zero.form),
            };
        }
    }

    /// A form over parameters, written in the variables.
    pub fn in_variables(&self, form: &Form) -> Form {
        form.0.iter().fold(Form::default(), |sum, (var, c)| {
            match var.checked_sub(self.first_parameter) {
                Some(index) => sum.plus(c, &self.parameters[index as usize]),
                None => sum.plus(c, &Form::variable(*var)),
            }
        })
    }

    /// Solve for the variable with the least coefficient; if that is not a unit, trade the variable
    /// for a parameter that leaves the other coefficients smaller, as in Euclid's algorithm.
    fn eliminate_one(&mut self, equation: &Affine) {
        let entries = equation.form.0.iter();
        let Some((var, least)) = entries.clone().min_by_key(|(_, c)| c.abs()) else { return };
        let negated = |c: &Int| -&c.quotient(least);
        let entries = entries.map(|(x, c)| (*x, negated(c))).filter(|(_, c)| !c.is_zero());
        // Zero on the lattice, and `var` has the coefficient -1 in it.
        let mut zero = Affine { form: Form(entries.collect()), constant: Int::ZERO };
        if least.abs().is_one() {
            zero.constant = negated(&equation.constant);
        } else {
            let mut meaning = self.in_variables(&zero.form);
            meaning.divide(&Int::from(-1));
            zero.form.0.push((self.first_parameter + self.parameters.len() as Var, Int::ONE));
            self.parameters.push(meaning);
        }
        self.solved.insert(*var, (self.solved.len(), zero));
    }
}
