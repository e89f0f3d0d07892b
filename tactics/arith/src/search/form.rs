//! Sparse linear forms with integer coefficients.

use std::cmp::Ordering;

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

    /// `a·self + b·other`, for `a` and `b` other than zero.
    pub fn combine(&self, a: &Int, b: &Int, other: &Form) -> Form {
        self.combine_noting(a, b, other, |_, _| {})
    }

    /// [`Form::combine`], telling `note` of each variable that enters (true) or leaves `self`.
    pub fn combine_noting(
        &self,
        a: &Int,
        b: &Int,
        other: &Form,
        mut note: impl FnMut(Var, bool),
    ) -> Form {
        let (left, right) = (&self.0, &other.0);
        let mut sum = Vec::with_capacity(left.len() + right.len());
        let (mut i, mut j) = (0, 0);
        while i < left.len() || j < right.len() {
            let var = |side: &[(Var, Int)], at: usize| side.get(at).map_or(Var::MAX, |e| e.0);
            let (x, y) = (var(left, i), var(right, j));
            match x.cmp(&y) {
                Ordering::Less => sum.push((x, a * &left[i].1)),
                Ordering::Greater => {
                    note(y, true);
                    sum.push((y, b * &right[j].1));
                }
                Ordering::Equal => {
                    let coefficient = Int::dot([a, b], [&left[i].1, &right[j].1]);
                    if coefficient.is_zero() { note(x, false) } else { sum.push((x, coefficient)) }
                }
            }
            i += usize::from(x <= y);
            j += usize::from(y <= x);
        }
        Form(sum)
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
