//! The order in which choices are made: each as soon as the types allow, and the rest by default.

use std::collections::{BTreeSet, VecDeque};

use holm_logic::Map;

use super::Elaborator;
use super::unify::Ty;
use crate::diagnostic::Result;

/// The choices that are open. One is looked at again only when its type has changed.
struct Agenda {
    due: VecDeque<usize>,
    is_due: Vec<bool>,
    /// For each unknown, the choices whose types hold it.
    waiting: Map<Ty, Vec<usize>>,
    /// Those that are no arithmetic, which waits, since any other choice may yet tell which
    /// numbers are meant.
    first_to_default: BTreeSet<usize>,
}

impl Agenda {
    fn add(&mut self, choice: usize) {
        if !std::mem::replace(&mut self.is_due[choice], true) {
            self.due.push_back(choice);
        }
    }
}

impl Elaborator<'_> {
    /// Makes every choice, and gives each numeral a type.
    pub(super) fn settle(&mut self) -> Result<()> {
        let count = self.choices.len();
        let (due, is_due) = ((0..count).collect(), vec![true; count]);
        let (waiting, first_to_default) = Default::default();
        let mut agenda = Agenda { due, is_due, waiting, first_to_default };
        self.propagate(&mut agenda)?;
        while let Some(&index) = agenda.first_to_default.first() {
            self.apply_default(index)?;
            agenda.add(index);
            self.propagate(&mut agenda)?;
        }
        for index in 0..count {
            if let Some(owner) = self.choices[index].operand_type() {
                self.default_to(owner, "int");
            }
            while !self.choices[index].is_made() {
                if !self.try_choice(index)? {
                    self.apply_default(index)?;
                }
            }
        }
        for ty in std::mem::take(&mut self.numerals) {
            self.default_to(ty, "int");
        }
        Ok(())
    }

    fn propagate(&mut self, agenda: &mut Agenda) -> Result<()> {
        while let Some(index) = agenda.due.pop_front() {
            agenda.is_due[index] = false;
            self.try_choice(index)?;
            for unknown in self.types.take_assigned() {
                agenda.waiting.remove(&unknown).into_iter().flatten().for_each(|i| agenda.add(i));
            }
            let choice = &self.choices[index];
            if choice.is_made() {
                agenda.first_to_default.remove(&index);
                continue;
            }
            agenda.first_to_default.extend((!choice.is_arithmetic()).then_some(index));
            for unknown in self.types.unknowns(choice.ty) {
                agenda.waiting.entry(unknown).or_default().push(index);
            }
        }
        Ok(())
    }
}
