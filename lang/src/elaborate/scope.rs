//! The variables that a name can mean at some place of the text.

use holm_logic::Map;

/// Variables by their numbers. A later one hides an earlier one of its name.
#[derive(Default)]
pub(super) struct Scope {
    /// Innermost last, each with its name and the variable that it hides.
    entries: Vec<(String, Option<usize>)>,
    visible: Map<String, usize>,
}

impl Scope {
    pub fn length(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.visible.get(name).copied()
    }

    pub fn push(&mut self, name: &str, variable: usize) {
        self.entries.push((name.into(), self.visible.insert(name.into(), variable)));
    }

    /// Takes out of scope all but the outermost `length` variables.
    pub fn truncate(&mut self, length: usize) {
        for (name, hidden) in self.entries.drain(length..).rev() {
            match hidden {
                Some(variable) => self.visible.insert(name, variable),
                None => self.visible.remove(&name),
            };
        }
    }

    /// The names of the variables after the outermost `skipped`.
    pub fn names(&self, skipped: usize) -> impl Iterator<Item = &str> {
        self.entries[skipped..].iter().map(|(name, _)| name.as_str())
    }
}
