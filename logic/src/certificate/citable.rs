//! The named things that a block may cite, in place of holding their definitions and proofs.

use crate::{Const, Entry, Env, Item, Space, Thm, TypeOp, fact};

/// Some of the entries of an environment, as far as they have been loaded: no proof can have used
/// the rest.
#[derive(Clone, Copy)]
pub struct Citable<'a> {
    env: &'a Env,
    allows: &'a dyn Fn(&Entry) -> bool,
}

impl<'a> Citable<'a> {
    /// The entries of `env` that `allows` accepts.
    pub fn new(env: &'a Env, allows: &'a dyn Fn(&Entry) -> bool) -> Self {
        Self { env, allows }
    }

    /// The fact of which `theorem` is a form, and the number of that form.
    pub(super) fn theorem(self, theorem: &Thm) -> Option<(&'a Entry, usize)> {
        fact::names_of(theorem).into_iter().find_map(|name| {
            self.named(Space::Fact, &name).find_map(|entry| match entry.loaded_item()? {
                Item::Fact(fact) => Some((entry, fact.form_of(theorem)?)),
                _ => None,
            })
        })
    }

    pub(super) fn constant(self, constant: &Const) -> Option<&'a Entry> {
        let is_wanted = |item: &Item| matches!(item, Item::Constant(own) if own == constant);
        self.find(Space::Constant, constant.name(), is_wanted)
    }

    pub(super) fn operator(self, operator: &TypeOp) -> Option<&'a Entry> {
        let is_wanted = |item: &Item| matches!(item, Item::Type(own) if own == operator);
        self.find(Space::Type, operator.name(), is_wanted)
    }

    fn named(self, space: Space, name: &str) -> impl Iterator<Item = &'a Entry> {
        self.env.named(space, name).filter(move |entry| (self.allows)(entry))
    }

    /// Nearly every entry has the name that the kernel knows, which saves a look at all of them.
    fn find(
        self,
        space: Space,
        name: &str,
        is_wanted: impl Fn(&Item) -> bool,
    ) -> Option<&'a Entry> {
        let all = self.env.entries().filter(|entry| entry.space() == space && (self.allows)(entry));
        self.named(space, name).chain(all).find(|entry| entry.loaded_item().is_some_and(&is_wanted))
    }
}
