//! Hash-consing tables, and the hash function that their nodes use.

use hashbrown::HashTable;

/// A counted reference to a node that lives in a [`Table`].
pub trait Interned: Clone {
    fn structural_hash(&self) -> u64;
    fn references(&self) -> usize;
}

/// The references that a table holds to each of its nodes.
pub const TABLE_REFERENCES: usize = 2;
/// Small enough that short-lived nodes come and go within the processor's cache.
const SMALLEST_LIMIT: usize = 1 << 12;

/// Every node of one kind on this thread.
///
/// The table keeps a node's children alive, so dropping a deep term never recurses.
pub struct Table<T: Interned> {
    by_hash: HashTable<T>,
    by_age: Vec<T>,
    limit: usize,
}

impl<T: Interned> Table<T> {
    pub const fn new() -> Self {
        Self { by_hash: HashTable::new(), by_age: Vec::new(), limit: SMALLEST_LIMIT }
    }

    #[inline]
    pub fn find(&self, hash: u64, is_wanted: impl FnMut(&T) -> bool) -> Option<T> {
        self.by_hash.find(hash, is_wanted).cloned()
    }

    #[inline]
    pub fn insert(&mut self, node: T) -> T {
        if self.by_age.len() >= self.limit {
            self.sweep();
        }
        self.by_hash.insert_unique(node.structural_hash(), node.clone(), T::structural_hash);
        self.by_age.push(node.clone());
        node
    }

    /// Frees the nodes that only the table refers to, and counts the others.
    #[cold]
    pub fn sweep(&mut self) -> usize {
        self.by_hash.clear();
        // A parent is younger than its children, so one pass from the youngest frees whole terms.
        let mut live = Vec::new();
        while let Some(node) = self.by_age.pop() {
            if node.references() > 1 {
                live.push(node);
            }
        }
        self.limit = SMALLEST_LIMIT.max(2 * live.len());
        self.by_hash.shrink_to(self.limit, T::structural_hash);
        self.by_age.shrink_to(self.limit);
        for node in live.into_iter().rev() {
            self.by_hash.insert_unique(node.structural_hash(), node.clone(), T::structural_hash);
            self.by_age.push(node);
        }
        self.by_age.len()
    }
}

impl<T: Interned> Drop for Table<T> {
    fn drop(&mut self) {
        self.by_hash.clear();
        while self.by_age.pop().is_some() {}
    }
}

/// Combines two hashes, the same way on every machine.
#[inline]
pub fn mix(left: u64, right: u64) -> u64 {
    let product =
        u128::from(left ^ 0x9e37_79b9_7f4a_7c15) * u128::from(right ^ 0xd1b5_4a32_d192_ed03);
    (product >> 64) as u64 ^ product as u64
}

pub fn hash_text(text: &str) -> u64 {
    let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    text.as_bytes().chunks(8).fold(text.len() as u64, |hash, bytes| mix(hash, word(bytes)))
}
