//! The Knuth-Bendix order, and the literals of a clause that inferences may use.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use smallvec::SmallVec;

use crate::bank::{Bank, Id, Literal, TRUE};
use crate::strategy::Selection;

pub struct Order {
    /// The rank of each symbol.
    pub precedence: Vec<u32>,
}

/// Whether no variable occurs more often in `small` than in `large`.
pub fn covers(bank: &Bank, large: Id, small: Id) -> bool {
    if bank[small].variables & !bank[large].variables != 0 {
        return false;
    }
    let mut balance = SmallVec::<[i32; 16]>::new();
    for (side, change) in [(small, -1), (large, 1)] {
        bank.walk(side, &mut |term| {
            if let Some(number) = bank[term].variable() {
                balance.resize(balance.len().max(number + 1), 0);
                balance[number] += change;
            }
            bank[term].variables & bank[small].variables != 0
        });
    }
    balance.iter().all(|&count| count >= 0)
}

impl Order {
    pub fn compare(&self, bank: &Bank, a: Id, b: Id) -> Option<Ordering> {
        let (left, right) = (&bank[a], &bank[b]);
        if a == b || a == TRUE || b == TRUE {
            return Some(a.cmp(&b));
        }
        let order = match left.measure.weight.cmp(&right.measure.weight) {
            Equal if left.variable().or(right.variable()).is_some() => return None,
            Equal if left.head == right.head => {
                let mut pairs = bank.arguments(a).iter().zip(bank.arguments(b));
                let (&x, &y) = pairs.find(|(x, y)| x != y)?;
                self.compare(bank, x, y)?
            }
            Equal => self.precedence[left.head as usize].cmp(&self.precedence[right.head as usize]),
            unequal => unequal,
        };
        let (large, small) = if order == Greater { (a, b) } else { (b, a) };
        covers(bank, large, small).then_some(order)
    }

    pub fn exceeds(&self, bank: &Bank, a: Id, b: Id) -> bool {
        bank[a].measure.weight >= bank[b].measure.weight
            && self.compare(bank, a, b) == Some(Greater)
    }

    /// Whether `a` is the greater in every instance. Predicates stand above all equations.
    fn dominates(&self, bank: &Bank, a: Literal, b: Literal) -> bool {
        if a.is_equation() != b.is_equation() {
            return b.is_equation();
        }
        let tops = |side| self.exceeds(bank, side, b.left) && self.exceeds(bank, side, b.right);
        tops(a.left) || tops(a.right)
    }

    /// The sides of a literal that may be the greater, as values of `flipped`.
    pub fn greater_sides(&self, bank: &Bank, literal: Literal) -> &'static [bool] {
        match self.compare(bank, literal.left, literal.right) {
            Some(Greater) => &[false],
            Some(Less) => &[true],
            _ => &[false, true],
        }
    }

    /// One selected negative literal, or else those that are maximal.
    pub fn eligible(&self, bank: &Bank, literals: &[Literal], selection: Selection) -> Vec<usize> {
        let is_maximal = |&index: &usize| {
            literals.iter().all(|&other| !self.dominates(bank, other, literals[index]))
        };
        let maximal: Vec<usize> = (0..literals.len()).filter(is_maximal).collect();
        let negative = (0..literals.len()).filter(|&index| !literals[index].positive);
        let is_ground = |l: Literal| bank[l.left].variables | bank[l.right].variables == 0;
        let is_concluded = |l: Literal| {
            literals
                .iter()
                .any(|other| other.positive && bank[other.left].head == bank[l.left].head)
        };
        let shape = |index: usize| {
            let literal = literals[index];
            let variables = bank[literal.left].variables | bank[literal.right].variables;
            (bank.size(literal), variables.count_ones())
        };
        let selected = match selection {
            Selection::Never => None,
            Selection::Ambiguous if maximal.len() == 1 => None,
            Selection::Largest | Selection::Ambiguous => {
                negative.max_by_key(|&index| (maximal.contains(&index), shape(index)))
            }
            Selection::Specific => negative.max_by_key(|&index| {
                let literal = literals[index];
                (is_ground(literal), maximal.contains(&index), !is_concluded(literal), shape(index))
            }),
        };
        selected.map_or(maximal, |index| vec![index])
    }
}
