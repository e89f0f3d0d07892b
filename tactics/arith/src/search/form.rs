//! Sparse linear forms with integer coefficients.

use crate::integer::Int;

/// A variable of the simplex.
pub(crate) type Var = u32;

/// A sum of multiples of variables, sorted by variable. No coefficient is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Form(pub Vec<(Var, Int)>);

impl Form {
    pub fn variable(var: Var) -> Form {
        Form(vec![(var, Int::ONE)])
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.0.iter().map(|(var, _)| *var)
    }

    pub fn coefficient(&self, var: Var) -> Option<&Int> {
        self.0.binary_search_by_key(&var, |entry| entry.0).ok().map(|at| &self.0[at].1)
    }

    /// `self + b·other`, for `b` other than zero.
    pub fn plus(mut self, b: &Int, other: &Form) -> Form {
        self.combine(&Int::ONE, b, other, |_, _| {});
        self
    }

    /// Become `a·self + b·other`, for `a` and `b` other than zero. `note` is told of each variable
    /// that enters (true) or leaves.
    pub fn combine(&mut self, a: &Int, b: &Int, other: &Form, mut note: impl FnMut(Var, bool)) {
        let scaled = |(var, c): (Var, Int)| if a.is_one() { (var, c) } else { (var, a * &c) };
        let sum = Vec::with_capacity(self.0.len() + other.0.len());
        let mut own = std::mem::replace(&mut self.0, sum).into_iter();
        for (var, y) in &other.0 {
            let before = own.as_slice().iter().take_while(|entry| entry.0 < *var).count();
            if before > 0 {
                self.0.extend(own.by_ref().take(before).map(scaled));
            }
            let coefficient = match own.as_slice().first() {
                Some((same, x)) if same == var => {
                    let coefficient = Int::dot([a, b], [x, y]);
                    own.next();
                    coefficient
                }
                _ => {
                    note(*var, true);
                    b * y
                }
            };
            if coefficient.is_zero() { note(*var, false) } else { self.0.push((*var, coefficient)) }
        }
        self.0.extend(own.map(scaled));
    }

    /// The greatest common divisor of the coefficients; zero for the empty form.
    pub fn content(&self) -> Int {
        let mut content = Int::ZERO;
        for (_, coefficient) in &self.0 {
            content = content.gcd(coefficient);
            if content.is_one() {
                break;
            }
        }
        content
    }

    /// Divide by a common divisor of the coefficients.
    pub fn divide(&mut self, divisor: &Int) {
        if !divisor.is_one() {
            self.0.iter_mut().for_each(|(_, c)| *c = c.quotient(divisor));
        }
    }

    /// The binary digits of the largest coefficient.
    pub fn bits(&self) -> usize {
        self.0.iter().map(|(_, coefficient)| coefficient.bits()).max().unwrap_or(0)
    }
}
