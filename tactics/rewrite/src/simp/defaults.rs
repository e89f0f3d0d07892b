//! The `@[simp]` facts, indexed once for each thread.
//!
//! A fact's mark lists the constants that its left sides need. Its statement is not even decoded
//! until the simplifier has met them all, so a goal pays only for the theories that it speaks of.

use std::cell::RefCell;
use std::rc::Rc;

use holm_logic::env::Tag;
use holm_logic::prelude::*;
use holm_logic::{Entry, Space};

use super::directed::{Directed, direct};
use super::index::Index;
use crate::Rule;

/// What `simp only` knows too.
pub const CORE: [&str; 24] = [
    "eq_self",
    "not_true",
    "not_false",
    "not_not",
    "iff_true",
    "true_iff",
    "iff_false",
    "false_iff",
    "true_and",
    "and_true",
    "false_and",
    "and_false",
    "true_or",
    "or_true",
    "false_or",
    "or_false",
    "true_imp",
    "imp_true",
    "false_imp",
    "imp_false",
    "imp_self",
    "forall_const",
    "exists_const",
    "ite_self",
];

/// A handle on the default rules of one environment, and its congruence rules.
pub struct Defaults(Rc<RefCell<Table>>, Vec<Tag>);

#[derive(Default)]
struct Table {
    tags: Vec<Tag>,
    /// Places in `tags`, by a constant that they still wait for.
    waiting: Map<Name, Vec<usize>>,
    /// Places in `tags` that wait for nothing and are not yet in the index.
    ready: Vec<usize>,
    met: Set<Name>,
    index: Index<Rc<Directed>>,
}

thread_local! {
    /// The last table without the defaults, and the last with them.
    static TABLES: RefCell<[Rc<RefCell<Table>>; 2]> = RefCell::default();
}

fn core_tags(env: &Env) -> Vec<Tag> {
    let library = library::env();
    let entry = |name: &&str| {
        library
            .get(Space::Fact, name)
            .or(env.get(Space::Fact, name).filter(|e| e.in_library()))
            .cloned()
    };
    CORE.iter()
        .filter_map(entry)
        .map(|entry| Tag { entry, key: "simp".into(), value: "".into() })
        .collect()
}

impl Defaults {
    /// The marked facts of `env`, or only the core.
    pub fn of(env: &Env, all: bool) -> Self {
        let (marked, core) = if all {
            (env.tagged("simp"), Vec::new())
        } else {
            (Default::default(), core_tags(env))
        };
        let tags = || marked.iter().chain(&core);
        TABLES.with_borrow_mut(|tables| {
            let shared = &mut tables[usize::from(all)];
            let known = shared.borrow().tags.len();
            let agreeing = shared
                .borrow()
                .tags
                .iter()
                .zip(tags())
                .take_while(|(a, b)| a.entry.address() == b.entry.address())
                .count();
            if agreeing < known {
                *shared = Rc::default();
            }
            let mut table = shared.borrow_mut();
            for tag in tags().skip(table.tags.len()) {
                table.tags.push(tag.clone());
                let place = table.tags.len() - 1;
                table.file(place);
            }
            Self(shared.clone(), env.tagged("cong").into_iter().collect())
        })
    }

    /// Notes that the constant `name` occurs, which may bring rules in.
    pub fn meet(&self, env: &Env, name: &Name) -> Result<()> {
        let mut table = self.0.borrow_mut();
        if !table.met.contains(name) {
            table.met.insert(name.clone());
            table.waiting.remove(name).into_iter().flatten().for_each(|place| table.file(place));
        }
        while let Some(&place) = table.ready.last() {
            let entry: Entry = table.tags[place].entry.clone();
            let rules = Rule::of_entry(&entry)?
                .iter()
                .map(|rule| direct(env, rule, false))
                .collect::<Result<Vec<_>>>()?;
            for directed in rules.into_iter().flatten() {
                table.index.insert(&directed.rule.clone(), place, Rc::new(directed));
            }
            table.ready.pop();
        }
        Ok(())
    }

    /// Notes the constants of a numeral, and the `+` of the pattern `k + 1`, which it may match.
    pub fn meet_numeral(&self, env: &Env, numeral: &Term) -> Result<()> {
        let mut met = Vec::new();
        for part in std::iter::successors(Some(numeral), |part| Some(part.as_app()?.1)) {
            if let Some(constant) = part.head().as_const().filter(|_| !met.contains(&part.head())) {
                self.meet(env, constant.name())?;
                met.push(part.head());
            }
        }
        self.meet(env, &"nat.add".into())
    }

    /// The latest fact marked `@[cong]` for the constant `name`.
    pub fn congruence(&self, name: &str) -> Option<Fact> {
        self.1.iter().rfind(|tag| tag.value.split(' ').next() == Some(name))?.entry.fact().ok()
    }

    /// Appends the rules that may match `term`, the latest first.
    pub fn candidates(&self, term: &Term, found: &mut Vec<Rc<Directed>>) {
        self.0.borrow().index.candidates(term, found);
    }
}

impl Table {
    fn file(&mut self, place: usize) {
        match self.tags[place].value.split_whitespace().find(|name| !self.met.contains(*name)) {
            Some(name) => self.waiting.entry(name.into()).or_default().push(place),
            None => self.ready.push(place),
        }
    }
}
