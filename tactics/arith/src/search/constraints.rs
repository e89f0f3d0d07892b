//! Polynomial constraints as bounds of the simplex, in which each monomial is one variable.

use std::rc::Rc;

use holm_logic::prelude::*;

use super::form::{Form, Var};
use super::simplex::{Bound, Side, Simplex};
use super::value::Value;
use crate::certificate::{Proof, Relation};
use crate::expand::Leaves;
use crate::polynomial::{Monomial, Polynomial};
use crate::rational::Rat;

/// A polynomial as `factor·var + offset`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Located {
    pub var: Var,
    pub factor: Rat,
    pub offset: Rat,
}

impl Located {
    /// The value of the variable at which the polynomial is zero.
    pub fn root(&self) -> Rat {
        -&(&self.offset / &self.factor)
    }

    /// The side on which the variable is bounded if the polynomial is not negative.
    pub fn side(&self) -> Side {
        Side::Lower.times(self.factor.numerator())
    }
}

#[derive(Default)]
pub(crate) struct Constraints {
    pub simplex: Simplex,
    free: Map<Monomial, Var>,
    slack: Map<Form, Var>,
    /// What each free variable stands for; a slack one has the empty monomial.
    monomials: Vec<Monomial>,
    /// The free variables that stand for a product.
    pub products: Vec<Var>,
}

impl Constraints {
    pub fn monomial(&self, var: Var) -> &Monomial {
        &self.monomials[var as usize]
    }

    pub fn find(&self, monomial: &Monomial) -> Option<Var> {
        self.free.get(monomial).copied()
    }

    pub fn polynomial(&self, form: &Form) -> Polynomial {
        form.0.iter().map(|(var, c)| (self.monomial(*var).clone(), c.clone().into())).collect()
    }

    /// The variable of a polynomial that is not constant. Multiples and translates share it.
    pub fn locate(&mut self, polynomial: &Polynomial, leaves: &Leaves) -> Option<Located> {
        let terms = polynomial.variable_terms();
        let content = polynomial.content();
        let factor = if terms.first()?.1.is_negative() { -&content } else { content };
        let entries = terms.iter().map(|(monomial, coefficient)| {
            (self.free_variable(monomial, leaves), (coefficient / &factor).numerator().clone())
        });
        let mut form = Form(entries.collect());
        form.0.sort_unstable_by_key(|entry| entry.0);
        let var = match form.0.as_slice() {
            [(var, _)] => *var,
            _ => *self.slack.entry(form).or_insert_with_key(|form| {
                self.monomials.push(Monomial::default());
                let integer = form.vars().all(|var| self.simplex.is_integer(var));
                self.simplex.add_variable(integer, Some(form.clone()))
            }),
        };
        Some(Located { var, factor, offset: polynomial.constant_term() })
    }

    /// The bound that `var` gets on `side` from a strict or a weak comparison with `root`.
    pub fn limit(&self, var: Var, side: Side, root: Rat, strict: bool) -> Value {
        let inward = if side == Side::Lower { Rat::ONE } else { Rat::MINUS_ONE };
        let value = Value { real: root, delta: if strict { inward } else { Rat::ZERO } };
        match side {
            _ if !self.simplex.is_integer(var) => value,
            Side::Upper => Rat::from(value.floor()).into(),
            Side::Lower => Rat::from(-&(&Value::ZERO - &value).floor()).into(),
        }
    }

    /// Add the inequality that `proof` proves about `polynomial`.
    pub fn impose(
        &mut self,
        polynomial: &Polynomial,
        relation: Relation,
        proof: Proof,
        leaves: &Leaves,
    ) -> Result<(), Proof> {
        let Some(located) = self.locate(polynomial, leaves) else {
            return if relation.admits(&polynomial.constant_term()) { Ok(()) } else { Err(proof) };
        };
        let (var, side) = (located.var, located.side());
        let value = self.limit(var, side, located.root(), relation == Relation::Less);
        let bound = Bound { value, reason: Proof::Round(Rc::new(proof)) };
        self.simplex.restrict(var, side, bound).map(|_| ())
    }

    fn free_variable(&mut self, monomial: &Monomial, leaves: &Leaves) -> Var {
        if let Some(var) = self.find(monomial) {
            return var;
        }
        let integer = monomial.factors().iter().all(|&leaf| leaves.is_integer(leaf));
        let var = self.simplex.add_variable(integer, None);
        self.free.insert(monomial.clone(), var);
        self.monomials.push(monomial.clone());
        if monomial.degree() > 1 {
            self.products.push(var);
        }
        var
    }
}
