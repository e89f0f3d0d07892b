//! Names whose bindings can be taken back, newest first.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::sexp::Text;

pub struct Scoped<T> {
    bindings: FxHashMap<Text, SmallVec<[T; 1]>>,
    trail: Vec<Text>,
}

impl<T> Default for Scoped<T> {
    fn default() -> Self {
        Scoped { bindings: FxHashMap::default(), trail: Vec::new() }
    }
}

impl<T> Scoped<T> {
    /// All that `name` is bound to, oldest first.
    pub fn all(&self, name: &str) -> &[T] {
        self.bindings.get(name).map_or(&[], |values| values)
    }

    pub fn newest(&self, name: &str) -> Option<&T> {
        self.all(name).last()
    }

    pub fn bind(&mut self, name: &Text, value: T) {
        self.bindings.entry(name.clone()).or_default().push(value);
        self.trail.push(name.clone());
    }

    /// A point to come back to.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for name in self.trail.drain(mark..) {
            self.bindings.get_mut(&name).and_then(SmallVec::pop);
        }
    }
}
