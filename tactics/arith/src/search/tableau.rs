//! The equations of the simplex, solved for its basic variables, and an assignment that obeys them.

use super::form::{Form, Var};
use super::value::Value;
use crate::integer::Int;
use crate::rational::Rat;

/// The equation `scale·basic = form`. Rows stay free of fractions, which saves a gcd per entry.
pub(crate) struct Row {
    pub basic: Var,
    /// Positive.
    pub scale: Int,
    pub form: Form,
}

impl Row {
    /// How much the basic variable moves when `var` grows by one.
    pub fn slope(&self, var: Var) -> Rat {
        self.form.coefficient(var).map_or(Rat::ZERO, |c| Rat::new(c, &self.scale))
    }

    /// Divide by the greatest common divisor. It is seldom smaller than that of the first entries,
    /// so each entry is divided at once, and the earlier ones are scaled back if that fails.
    fn reduce(&mut self) {
        let mut common = self.scale.clone();
        for at in 0..self.form.0.len() {
            if common.is_one() {
                break;
            }
            let (done, rest) = self.form.0.split_at_mut(at);
            let coefficient = &mut rest[0].1;
            *coefficient = coefficient.exact_quotient(&common).unwrap_or_else(|| {
                let smaller = common.gcd(coefficient);
                let excess = std::mem::replace(&mut common, smaller).quotient(&common);
                done.iter_mut().for_each(|(_, c)| *c = &*c * &excess);
                coefficient.quotient(&common)
            });
        }
        self.scale = self.scale.quotient(&common);
    }
}

#[derive(Default)]
pub(crate) struct Tableau {
    rows: Vec<Row>,
    /// For a basic variable, its row.
    row_of: Vec<Option<u32>>,
    /// For any other, the rows that it occurs in.
    columns: Vec<Vec<u32>>,
    values: Vec<Value>,
    /// Entries computed so far.
    pub steps: u64,
}

impl Tableau {
    pub fn add_variable(&mut self) -> Var {
        self.row_of.push(None);
        self.columns.push(Vec::new());
        self.values.push(Value::ZERO);
        self.values.len() as Var - 1
    }

    pub fn value(&self, var: Var) -> &Value {
        &self.values[var as usize]
    }

    pub fn evaluate(&self, form: &Form) -> Value {
        form.0
            .iter()
            .fold(Value::ZERO, |sum, (x, c)| &sum + &self.value(*x).times(&c.clone().into()))
    }

    pub fn row(&self, basic: Var) -> Option<&Row> {
        self.row_of[basic as usize].map(|row| &self.rows[row as usize])
    }

    /// The rows in which a variable that is not basic occurs.
    pub fn column(&self, var: Var) -> impl ExactSizeIterator<Item = &Row> {
        self.columns[var as usize].iter().map(|&row| &self.rows[row as usize])
    }

    /// Add the equation `basic = definition`, where `basic` is in no equation yet.
    pub fn add_row(&mut self, basic: Var, definition: &Form) {
        let mut row = Row { basic, scale: Int::ONE, form: definition.clone() };
        for var in definition.vars() {
            if let Some(solved) = self.row(var) {
                eliminate(&mut row, solved, |_, _| {});
            }
        }
        let index = self.rows.len() as u32;
        row.form.vars().for_each(|var| self.columns[var as usize].push(index));
        self.steps += row.form.0.len() as u64;
        self.values[basic as usize] = self.evaluate(definition);
        self.row_of[basic as usize] = Some(index);
        self.rows.push(row);
    }

    /// Move a variable that is not basic, and with it the basic ones that depend on it.
    pub fn shift(&mut self, var: Var, change: &Value) {
        self.values[var as usize] = self.value(var) + change;
        self.steps += 1 + self.columns[var as usize].len() as u64;
        for &index in &self.columns[var as usize] {
            let row = &self.rows[index as usize];
            let value = &mut self.values[row.basic as usize];
            *value = &*value + &change.times(&row.slope(var));
        }
    }

    /// Solve the row of `leaving` for `entering`, and substitute that in every other row.
    pub fn pivot(&mut self, leaving: Var, entering: Var) {
        let index = self.row_of[leaving as usize].take().expect("the leaving variable is basic");
        let mut form = std::mem::take(&mut self.rows[index as usize].form);
        let coefficient = take(&mut form, entering);
        let at = form.0.partition_point(|entry| entry.0 < leaving);
        form.0.insert(at, (leaving, -&self.rows[index as usize].scale));
        if coefficient.is_positive() {
            form.0.iter_mut().for_each(|(_, c)| *c = -&*c);
        }
        let solved = Row { basic: entering, scale: coefficient.abs(), form };

        let columns = &mut self.columns;
        columns[leaving as usize].push(index);
        for other in std::mem::take(&mut columns[entering as usize]) {
            if other == index {
                continue;
            }
            let row = &mut self.rows[other as usize];
            eliminate(row, &solved, |var, enters| {
                let column = &mut columns[var as usize];
                if enters {
                    column.push(other);
                } else if let Some(at) = column.iter().position(|&row| row == other) {
                    column.swap_remove(at);
                }
            });
            self.steps += (row.form.0.len() * (1 + row.scale.bits() / 16)) as u64;
        }
        self.row_of[entering as usize] = Some(index);
        self.rows[index as usize] = solved;
    }
}

/// Replace the basic variable of `solved` in `row`.
fn eliminate(row: &mut Row, solved: &Row, note: impl FnMut(Var, bool)) {
    let ratio = Rat::new(&take(&mut row.form, solved.basic), &solved.scale);
    row.form.combine(ratio.denominator(), ratio.numerator(), &solved.form, note);
    row.scale = &row.scale * ratio.denominator();
    row.reduce();
}

fn take(form: &mut Form, var: Var) -> Int {
    let at =
        form.0.binary_search_by_key(&var, |entry| entry.0).expect("the variable is in the row");
    form.0.remove(at).1
}
