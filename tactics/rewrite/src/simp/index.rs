//! A discrimination tree: finds the few patterns that may match a term.

use holm_logic::prelude::*;

use super::arithmetic::as_offset;
use crate::Rule;

/// How many symbols of a pattern are looked at.
const LONGEST_PATH: usize = 12;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    /// A constant or a fixed variable, with its number of arguments.
    Symbol(Name, usize),
    /// A numeral of `nat`. Those of other types are applications, which `of_nat n` matches.
    Numeral(Term),
}

/// Values by the left sides of rules.
pub struct Index<T> {
    root: Node<T>,
}

struct Node<T> {
    /// The values whose path ends here, each with its priority.
    values: Vec<(usize, T)>,
    by_key: Map<Key, Node<T>>,
    by_anything: Option<Box<Node<T>>>,
}

impl<T> Default for Node<T> {
    fn default() -> Self {
        Self { values: Vec::new(), by_key: Map::default(), by_anything: None }
    }
}

impl<T> Default for Index<T> {
    fn default() -> Self {
        Self { root: Node::default() }
    }
}

/// The key of `term`, whose arguments are put on `pending`, the first on top.
fn take_apart<'t>(term: &'t Term, pending: &mut Vec<&'t Term>) -> Option<Key> {
    if number::as_nat(term).is_some() {
        return Some(Key::Numeral(term.clone()));
    }
    let head = term.head();
    let name = head.as_const().map(Const::name).or(head.as_var())?;
    let (mut rest, before) = (term, pending.len());
    while let Some((function, argument)) = rest.as_app() {
        pending.push(argument);
        rest = function;
    }
    Some(Key::Symbol(name.clone(), pending.len() - before))
}

impl<T: Clone> Index<T> {
    /// Files `value` under the left side of `rule`.
    pub fn insert(&mut self, rule: &Rule, priority: usize, value: T) {
        let (mut node, mut pending) = (&mut self.root, vec![&rule.left]);
        for place in 0..LONGEST_PATH {
            let Some(pattern) = pending.pop() else { break };
            let is_open = rule.variables.contains(pattern.head())
                || (place > 0 && as_offset(pattern).is_some());
            node = match if is_open { None } else { take_apart(pattern, &mut pending) } {
                Some(key) => node.by_key.entry(key).or_default(),
                None => node.by_anything.get_or_insert_default(),
            };
        }
        node.values.push((priority, value));
    }

    /// Appends the values whose rules may match `term`, the highest priority first.
    pub fn candidates(&self, term: &Term, found: &mut Vec<T>) {
        let mut own = Vec::new();
        self.root.collect(&mut vec![term], &mut own);
        own.sort_by_key(|(priority, _)| std::cmp::Reverse(*priority));
        found.extend(own.into_iter().map(|(_, value)| value.clone()));
    }
}

impl<T> Node<T> {
    fn collect<'s>(&'s self, pending: &mut Vec<&Term>, found: &mut Vec<&'s (usize, T)>) {
        found.extend(&self.values);
        let Some(term) = pending.pop() else { return };
        let rest = pending.len();
        if let Some(next) = &self.by_anything {
            next.collect(pending, found);
        }
        if !self.by_key.is_empty()
            && let Some(next) = take_apart(term, pending).and_then(|key| self.by_key.get(&key))
        {
            next.collect(pending, found);
        }
        pending.truncate(rest);
        pending.push(term);
    }
}
