//! A fingerprint index: terms by what stands at a few fixed positions.

use crate::bank::{Bank, Id};

const POSITIONS: [&[usize]; 9] = [&[], &[0], &[1], &[2], &[0, 0], &[0, 1], &[1, 0], &[1, 1], &[3]];

/// The features of a position that holds no symbol.
const VARIABLE: u32 = u32::MAX;
const BELOW_VARIABLE: u32 = u32::MAX - 1;
const ABSENT: u32 = u32::MAX - 2;

/// Which terms a query asks for. The index may give others too.
#[derive(Clone, Copy)]
pub enum Relation {
    Generalizations,
    Instances,
    Unifiable,
}

struct Branch<T> {
    children: Vec<(u32, u32)>,
    entries: Vec<(Id, Vec<T>)>,
}

pub struct Index<T>(Vec<Branch<T>>);

fn fingerprint(bank: &Bank, term: Id) -> [u32; POSITIONS.len()] {
    POSITIONS.map(|path| {
        let mut node = term;
        for &step in path {
            match bank.arguments(node).get(step) {
                Some(&argument) => node = argument,
                None if bank[node].variable().is_some() => return BELOW_VARIABLE,
                None => return ABSENT,
            }
        }
        bank[node].variable().map_or(bank[node].head, |_| VARIABLE)
    })
}

fn may_become(general: u32, special: u32) -> bool {
    general == special || general == BELOW_VARIABLE || general == VARIABLE && special < ABSENT
}

impl<T> Default for Index<T> {
    fn default() -> Self {
        Self(vec![Branch { children: Vec::new(), entries: Vec::new() }])
    }
}

impl<T> Index<T> {
    /// The values that are filed under `term`.
    pub fn entry(&mut self, bank: &Bank, term: Id) -> &mut Vec<T> {
        let mut at = 0;
        for feature in fingerprint(bank, term) {
            let known = self.0[at].children.iter().find(|child| child.0 == feature).copied();
            at = known.map(|child| child.1 as usize).unwrap_or_else(|| {
                let new = self.0.len();
                self.0[at].children.push((feature, new as u32));
                self.0.push(Branch { children: Vec::new(), entries: Vec::new() });
                new
            });
        }
        let entries = &mut self.0[at].entries;
        let place = entries.binary_search_by_key(&term, |entry| entry.0).unwrap_or_else(|place| {
            entries.insert(place, (term, Vec::new()));
            place
        });
        &mut entries[place].1
    }

    /// Offers each candidate with its values to `visit`, until that gives an answer.
    pub fn find<R>(
        &self,
        bank: &Bank,
        term: Id,
        relation: Relation,
        mut visit: impl FnMut(Id, &[T]) -> Option<R>,
    ) -> Option<R> {
        self.descend(0, &fingerprint(bank, term), relation, &mut visit)
    }

    fn descend<R>(
        &self,
        at: u32,
        features: &[u32],
        relation: Relation,
        visit: &mut impl FnMut(Id, &[T]) -> Option<R>,
    ) -> Option<R> {
        let branch = &self.0[at as usize];
        let Some((&asked, rest)) = features.split_first() else {
            let mut entries = branch.entries.iter().filter(|entry| !entry.1.is_empty());
            return entries.find_map(|(term, values)| visit(*term, values));
        };
        branch.children.iter().find_map(|&(stored, child)| {
            let fits = match relation {
                Relation::Generalizations => may_become(stored, asked),
                Relation::Instances => may_become(asked, stored),
                Relation::Unifiable => may_become(stored, asked) || may_become(asked, stored),
            };
            if fits { self.descend(child, rest, relation, visit) } else { None }
        })
    }
}
