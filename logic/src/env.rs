//! Names for constants, types and facts. An [`Env`] is persistent: a copy costs nothing.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::certificate::{Digest, Digester};
use crate::{Const, Fact, Name, Result, Type, TypeOp, error};

type Table<K, V> = im::HashMap<K, V, FxBuildHasher>;

/// Constants, types and facts have names apart: `def f` makes a constant `f` and a fact `f`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Space {
    Constant,
    Type,
    Fact,
}

/// What a name stands for.
#[derive(Clone)]
pub enum Item {
    /// A constant. Its name here may differ from its name in the kernel.
    Constant(Const),
    /// A type operator.
    Type(TypeOp),
    /// Another name for a type, with its parameters.
    Abbreviation(Vec<Type>, Type),
    /// A theorem.
    Fact(Fact),
}

/// Where something was declared, and what its author said of it.
#[derive(Clone, Default)]
pub struct Source {
    /// The doc comment.
    pub doc: Option<Name>,
    /// The line in the module's file, counting from 1; 0 for what is built in.
    pub line: u32,
}

/// A name and its meaning. A stored one is decoded when first asked for.
#[derive(Clone)]
pub struct Entry(Rc<Declared>);

struct Declared {
    name: Name,
    space: Space,
    module: Name,
    in_library: bool,
    source: Source,
    item: OnceCell<Item>,
    load: Option<Box<dyn Fn() -> Result<Item>>>,
    digest: OnceCell<Digest>,
}

/// A mark on an entry, such as `simp`.
#[derive(Clone)]
pub struct Tag {
    /// What is marked.
    pub entry: Entry,
    /// The kind of mark.
    pub key: Name,
    /// What the mark says, in a form that its readers agree on.
    pub value: Name,
}

/// One addition to an environment.
#[derive(Clone)]
#[allow(missing_docs)]
pub enum Event {
    Entry(Entry),
    Tag(Tag),
}

/// The names in scope.
#[derive(Clone, Default)]
pub struct Env {
    /// By the last component of the name, oldest first.
    entries: Table<(Space, Name), Rc<Vec<Entry>>>,
    tags: Table<Name, im::Vector<Tag>>,
    tags_by_entry: Table<(usize, Name), Name>,
    /// Everything added, with the module that added it.
    log: im::Vector<(Name, Event)>,
    /// How much of the log came from the library.
    library_length: usize,
    module: Name,
    source: Source,
    /// An earlier state of this environment, which its bookmarks share.
    checkpoint: Option<Rc<Env>>,
}

/// An environment, put by. Each copy that is kept makes the next addition copy a path of each table,
/// so many bookmarks share one copy, and list what was added after it.
pub struct Bookmark {
    checkpoint: Rc<Env>,
    later: Vec<(Name, Event)>,
    module: Name,
    source: Source,
}

/// The most additions that a bookmark lists.
const MOST_LATER: usize = 32;

impl Bookmark {
    /// The environment as it was.
    pub fn restore(&self) -> Env {
        let (module, source) = (self.module.clone(), self.source.clone());
        let mut env = Env { module, source, ..Env::clone(&self.checkpoint) };
        self.later.iter().cloned().for_each(|(module, event)| env.record(module, event));
        env
    }
}

fn last_component(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(_, last)| last)
}

impl Item {
    /// The names that this item's is among.
    pub fn space(&self) -> Space {
        match self {
            Self::Constant(_) => Space::Constant,
            Self::Type(_) | Self::Abbreviation(..) => Space::Type,
            Self::Fact(_) => Space::Fact,
        }
    }
}

impl Entry {
    /// The whole name.
    pub fn name(&self) -> &Name {
        &self.0.name
    }

    /// Which kind of name it is.
    pub fn space(&self) -> Space {
        self.0.space
    }

    /// The library theory or the file that declared it.
    pub fn module(&self) -> &Name {
        &self.0.module
    }

    /// Whether it comes with holm.
    pub fn in_library(&self) -> bool {
        self.0.in_library
    }

    /// Its doc comment and line.
    pub fn source(&self) -> &Source {
        &self.0.source
    }

    /// Whether it is kept out of lists and suggestions: a component of its name starts with `_`.
    pub fn is_hidden(&self) -> bool {
        self.name().split('.').any(|component| component.starts_with('_'))
    }

    /// What the name stands for. For a fact, this decodes the statement and replays no proof.
    pub fn item(&self) -> Result<&Item> {
        if let (None, Some(load)) = (self.0.item.get(), &self.0.load) {
            self.fill(load()?);
        }
        self.0.item.get().ok_or_else(|| error!("`{}` has no meaning", self.name()))
    }

    fn fill(&self, item: Item) {
        if let Item::Fact(fact) = self.0.item.get_or_init(|| item) {
            fact.add_name(self.name());
        }
    }

    /// A hash of what it means, which its name and its proof do not enter.
    pub fn digest(&self) -> Result<Digest> {
        if let Some(known) = self.0.digest.get() {
            return Ok(*known);
        }
        let digest = Digester::default().item(self.item()?)?.finish();
        Ok(*self.0.digest.get_or_init(|| digest))
    }

    pub(crate) fn loaded_item(&self) -> Option<&Item> {
        self.0.item.get()
    }

    /// The constant, if it is one.
    pub fn constant(&self) -> Result<Const> {
        let Item::Constant(constant) = self.item()? else { return Err(self.is_no("constant")) };
        Ok(constant.clone())
    }

    /// The type operator, if it is one.
    pub fn type_op(&self) -> Result<TypeOp> {
        let Item::Type(operator) = self.item()? else { return Err(self.is_no("type operator")) };
        Ok(operator.clone())
    }

    /// The fact, if it is one.
    pub fn fact(&self) -> Result<Fact> {
        let Item::Fact(fact) = self.item()? else { return Err(self.is_no("fact")) };
        Ok(fact.clone())
    }

    fn is_no(&self, what: &str) -> crate::Error {
        error!("`{}` is not a {what}", self.name())
    }

    /// A key that tells live entries apart. It varies between runs.
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }
}

impl Env {
    /// Makes later declarations belong to this theory or file.
    pub fn enter_module(&mut self, module: &str) {
        self.module = module.into();
    }

    /// The module that declarations go to.
    pub fn module(&self) -> &Name {
        &self.module
    }

    /// Gives later declarations this doc comment and line.
    pub fn set_source(&mut self, source: Source) {
        self.source = source;
    }

    /// This environment, for one who keeps many and will look at few.
    pub fn bookmark(&mut self) -> Bookmark {
        let recent =
            self.checkpoint.take().filter(|old| self.length() - old.length() <= MOST_LATER);
        let checkpoint = recent.unwrap_or_else(|| Rc::new(self.clone()));
        self.checkpoint = Some(checkpoint.clone());
        let later = (checkpoint.length()..self.length()).map(|place| self.log[place].clone());
        let (module, source) = (self.module.clone(), self.source.clone());
        Bookmark { later: later.collect(), checkpoint, module, source }
    }

    /// Gives `item` a name, which hides any earlier meaning of it.
    pub fn declare(&mut self, name: &str, item: Item) -> Entry {
        let entry = self.add_entry(name, item.space(), None);
        entry.fill(item);
        entry
    }

    /// Gives a name to what `load` returns when it is first needed.
    pub fn declare_lazy(
        &mut self,
        space: Space,
        name: &str,
        load: impl Fn() -> Result<Item> + 'static,
    ) -> Entry {
        self.add_entry(name, space, Some(Box::new(load)))
    }

    fn add_entry(
        &mut self,
        name: &str,
        space: Space,
        load: Option<Box<dyn Fn() -> Result<Item>>>,
    ) -> Entry {
        let (module, source) = (self.module.clone(), self.source.clone());
        let in_library = module.starts_with(crate::library::PREFIX);
        let entry = Entry(Rc::new(Declared {
            name: name.into(),
            space,
            module,
            in_library,
            source,
            item: OnceCell::new(),
            load,
            digest: OnceCell::new(),
        }));
        self.record(self.module.clone(), Event::Entry(entry.clone()));
        entry
    }

    /// Marks `entry`. A later mark with the same key replaces the value.
    pub fn tag(&mut self, entry: &Entry, key: &str, value: &str) {
        let tag = Tag { entry: entry.clone(), key: key.into(), value: value.into() };
        self.record(self.module.clone(), Event::Tag(tag));
    }

    fn record(&mut self, module: Name, event: Event) {
        match &event {
            Event::Entry(entry) => {
                let last = last_component(entry.name());
                let last = if last.len() == entry.name().len() {
                    entry.name().clone()
                } else {
                    last.into()
                };
                Rc::make_mut(self.entries.entry((entry.space(), last)).or_default())
                    .push(entry.clone());
            }
            Event::Tag(tag) => {
                self.tags.entry(tag.key.clone()).or_default().push_back(tag.clone());
                self.tags_by_entry
                    .insert((tag.entry.address(), tag.key.clone()), tag.value.clone());
            }
        }
        if module.starts_with(crate::library::PREFIX) {
            self.library_length = self.log.len() + 1;
        }
        self.log.push_back((module, event));
    }

    /// Adds what `other` has from the users' modules that this environment lacks.
    pub fn import(&mut self, other: &Self) {
        let present: crate::Set<Name> = self.users_log().map(|(module, _)| module).collect();
        for (module, event) in other.users_log().filter(|(module, _)| !present.contains(module)) {
            self.record(module, event);
        }
    }

    fn users_log(&self) -> impl Iterator<Item = (Name, Event)> + use<> {
        self.log.skip(self.library_length).into_iter()
    }

    /// The number of additions so far.
    pub fn length(&self) -> usize {
        self.log.len()
    }

    /// The additions since [`Env::length`] was `start`, in order.
    pub fn events_since(&self, start: usize) -> impl Iterator<Item = Event> + use<> {
        self.log.skip(start).into_iter().map(|(_, event)| event)
    }

    /// Every entry, oldest first, those that later ones hide included.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.log.iter().filter_map(|(_, event)| match event {
            Event::Entry(entry) => Some(entry),
            Event::Tag(_) => None,
        })
    }

    /// The entries whose names end as `name` does, oldest first.
    fn similar(&self, space: Space, name: &str) -> &[Entry] {
        self.entries.get(&(space, last_component(name).into())).map_or(&[], |entries| entries)
    }

    /// The entries with exactly this name, oldest first.
    pub(crate) fn named(
        &self,
        space: Space,
        name: &str,
    ) -> impl DoubleEndedIterator<Item = &Entry> + Clone {
        self.similar(space, name).iter().filter(move |entry| **entry.name() == *name)
    }

    /// The latest entry with exactly this name.
    pub fn get(&self, space: Space, name: &str) -> Option<&Entry> {
        self.named(space, name).next_back()
    }

    /// What `name` may mean, best first: the entries named `name` or `T.name`.
    ///
    /// A user's entry of exactly this name hides all others. Else the user's come first, latest
    /// first, and then the library's, oldest first, so that new ones never take an old one's place.
    pub fn resolve(&self, space: Space, name: &str) -> Vec<&Entry> {
        let exact = self.get(space, name);
        if let Some(entry) = exact.filter(|entry| !entry.in_library()) {
            return vec![entry];
        }
        let is_qualified = |entry: &&Entry| {
            entry.name().strip_suffix(name).is_some_and(|owner| owner.ends_with('.'))
                && !entry.is_hidden()
        };
        let qualified = self.similar(space, name).iter().filter(is_qualified);
        let users = qualified.clone().rev().filter(|entry| !entry.in_library());
        users.chain(exact).chain(qualified.filter(|entry| entry.in_library())).collect()
    }

    /// The entry that declared `constant`, even if a later one hides it.
    pub fn constant_entry(&self, constant: &Const) -> Option<&Entry> {
        self.declaring(
            Space::Constant,
            constant.name(),
            |item| matches!(item, Item::Constant(c) if c == constant),
        )
    }

    /// The entry that declared `operator`, even if a later one hides it.
    pub fn type_entry(&self, operator: &TypeOp) -> Option<&Entry> {
        self.declaring(
            Space::Type,
            operator.name(),
            |item| matches!(item, Item::Type(t) if t == operator),
        )
    }

    fn declaring(
        &self,
        space: Space,
        name: &str,
        is_wanted: impl Fn(&Item) -> bool,
    ) -> Option<&Entry> {
        self.named(space, name).rfind(|entry| entry.item().is_ok_and(&is_wanted))
    }

    /// The entry of exactly this name that goes with `owner`, such as `list.induct` with the type
    /// `list`: one from the owner's module, or else the latest that is not from another `owner`'s.
    pub fn companion(&self, owner: &Entry, space: Space, name: &str) -> Option<&Entry> {
        let rivals = self.similar(owner.space(), owner.name());
        let has_rival =
            |module: &Name| rivals.iter().any(|r| r.name() == owner.name() && r.module() == module);
        let mut named = self.named(space, name);
        let own = named.clone().rfind(|entry| entry.module() == owner.module());
        own.or_else(|| {
            named.rfind(|e| !has_rival(e.module()) && (owner.in_library() || !e.in_library()))
        })
    }

    /// The fact `T.role` that goes with the type operator `T`.
    pub fn type_fact(&self, operator: &TypeOp, role: &str) -> Option<Fact> {
        let name = format!("{}.{role}", operator.name());
        self.companion(self.type_entry(operator)?, Space::Fact, &name)?.fact().ok()
    }

    /// The fact `c.role` that goes with the constant `c`; for an empty role, the fact `c`.
    pub fn constant_fact(&self, constant: &Const, role: &str) -> Option<Fact> {
        let name = format!("{}{}{role}", constant.name(), if role.is_empty() { "" } else { "." });
        self.companion(self.constant_entry(constant)?, Space::Fact, &name)?.fact().ok()
    }

    /// The marks with this key, oldest first. The vector is shared, and only ever grows.
    pub fn tagged(&self, key: &str) -> im::Vector<Tag> {
        self.tags.get(key).cloned().unwrap_or_default()
    }

    /// The value of the latest mark on `entry` with this key.
    pub fn tag_of(&self, entry: &Entry, key: &str) -> Option<&Name> {
        self.tags_by_entry.get(&(entry.address(), key.into()))
    }
}
