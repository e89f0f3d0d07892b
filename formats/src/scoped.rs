//! Names whose bindings can be taken back, newest first.

use std::borrow::Borrow;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::sexp::Text;

pub struct Scoped<T, K = Text> {
    bindings: FxHashMap<K, SmallVec<[T; 1]>>,
    trail: Vec<K>,
}

impl<T, K> Default for Scoped<T, K> {
    fn default() -> Self {
        Scoped { bindings: FxHashMap::default(), trail: Vec::new() }
    }
}

impl<T, K: Clone + Eq + Hash> Scoped<T, K> {
    /// All that `name` is bound to, oldest first.
    #[inline]
    pub fn all<Q: Eq + Hash + ?Sized>(&self, name: &Q) -> &[T]
    where
        K: Borrow<Q>,
    {
        self.bindings.get(name).map_or(&[], |values| values)
    }

    #[inline]
    pub fn newest<Q: Eq + Hash + ?Sized>(&self, name: &Q) -> Option<&T>
    where
        K: Borrow<Q>,
    {
        self.all(name).last()
    }

    pub fn bind(&mut self, name: &K, value: T) {
        self.bindings.entry(name.clone()).or_default().push(value);
        self.trail.push(name.clone());
    }

    /// A point to come back to.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for name in self.trail.drain(mark..) {
            match self.bindings.entry(name) {
                Entry::Occupied(mut values) if values.get().len() > 1 => {
                    drop(values.get_mut().pop())
                }
                Entry::Occupied(last) => drop(last.remove()),
                Entry::Vacant(_) => {}
            }
        }
    }
}
