//! The library as Rust code sees it: constants and lemmas by name, loaded when first needed.
//!
//! Each thread has its own. Users' names never hide these.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{
    Const, ConstExt, Entry, Env, Fact, Item, Result, Space, Term, TermExt, Thm, Type, TypeOp,
    bootstrap, connective, error,
};

/// What the name of each of the library's modules starts with.
pub const PREFIX: &str = "Std.";

thread_local! {
    static LIBRARY: RefCell<Env> = RefCell::new(built_in().expect("the built-in facts are proved"));
    static SLOTS: RefCell<Vec<Option<Item>>> = const { RefCell::new(Vec::new()) };
}

fn built_in() -> Result<Env> {
    let mut env = Env::default();
    env.enter_module("Std.Core");
    let constants = connective::with(|c| {
        [&c.truth, &c.forall, &c.and, &c.imp, &c.exists, &c.or, &c.falsity, &c.not, &c.ite]
            .map(Const::clone)
    });
    for constant in [Const::equality(), Const::select()].into_iter().chain(constants) {
        env.declare(&constant.name().clone(), Item::Constant(constant));
    }
    env.declare("bool", Item::Abbreviation(Vec::new(), Type::bool()));
    env.declare("ind", Item::Abbreviation(Vec::new(), Type::ind()));
    for (name, fact) in bootstrap::facts()? {
        env.declare(name, Item::Fact(fact));
    }
    Ok(env)
}

/// This thread's library, which users' environments start from. At first it holds only logic.
pub fn env() -> Env {
    LIBRARY.with_borrow(Env::clone)
}

/// Replaces this thread's library by an extension of it.
pub fn install(env: Env) {
    LIBRARY.set(env);
}

/// The library's entry of exactly this name.
pub fn entry(space: Space, name: &str) -> Result<Entry> {
    let entry = LIBRARY.with_borrow(|env| env.get(space, name).cloned());
    entry.ok_or_else(|| error!("this needs `{name}` from the library, which is not available here"))
}

/// The library's constant of exactly this name.
pub fn constant(name: &str) -> Result<Const> {
    entry(Space::Constant, name)?.constant()
}

/// The library's type operator of exactly this name.
pub fn type_op(name: &str) -> Result<TypeOp> {
    entry(Space::Type, name)?.type_op()
}

/// The library's fact of exactly this name.
pub fn fact(name: &str) -> Result<Fact> {
    entry(Space::Fact, name)?.fact()
}

/// Declares statics for the library's lemmas: `lemmas! { pub ADD_COMM = "int.add_comm"; }`.
#[macro_export]
macro_rules! lemmas {
    ($($table:tt)*) => { $crate::library_table!(Lemma: $($table)*); };
}

/// Declares statics for the library's constants: `constants! { GET = "map.get"; }`.
#[macro_export]
macro_rules! constants {
    ($($table:tt)*) => { $crate::library_table!(Constant: $($table)*); };
}

/// Declares statics for the library's type operators: `type_ops! { MAP = "map"; }`.
#[macro_export]
macro_rules! type_ops {
    ($($table:tt)*) => { $crate::library_table!(TypeName: $($table)*); };
}

#[doc(hidden)]
#[macro_export]
macro_rules! library_table {
    ($kind:ident: $($(#[$doc:meta])* $visibility:vis $item:ident = $name:expr;)*) => {$(
        $(#[$doc])*
        $visibility static $item: $crate::library::$kind = $crate::library::$kind::new($name);
    )*};
}

/// A name, and the place where each thread keeps what it stands for.
struct Slot {
    name: &'static str,
    place: OnceLock<usize>,
}

impl Slot {
    const fn new(name: &'static str) -> Self {
        Self { name, place: OnceLock::new() }
    }

    #[inline]
    fn get<T>(&self, space: Space, view: fn(&Item) -> Option<T>) -> Result<T> {
        static PLACES: AtomicUsize = AtomicUsize::new(0);
        let place = *self.place.get_or_init(|| PLACES.fetch_add(1, Ordering::Relaxed));
        if let Some(known) = SLOTS.with_borrow(|slots| view(slots.get(place)?.as_ref()?)) {
            return Ok(known);
        }
        let item = entry(space, self.name)?.item()?.clone();
        let found = view(&item).ok_or_else(|| error!("`{}` is an abbreviation", self.name));
        SLOTS.with_borrow_mut(|slots| {
            slots.resize(slots.len().max(place + 1), None);
            slots[place] = Some(item);
        });
        found
    }
}

/// A lemma of the library; see [`lemmas!`](crate::lemmas).
pub struct Lemma(Slot);

impl Lemma {
    /// The lemma of this name. It is quick to use when kept in a `static`.
    pub const fn new(name: &'static str) -> Self {
        Self(Slot::new(name))
    }

    /// The fact itself.
    pub fn fact(&self) -> Result<Fact> {
        self.0.get(
            Space::Fact,
            |item| if let Item::Fact(fact) = item { Some(fact.clone()) } else { None },
        )
    }

    /// See [`Fact::apply`].
    pub fn apply(&self, values: &[&Term], premises: &[&Thm]) -> Result<Thm> {
        self.fact()?.apply(values, premises)
    }

    /// See [`Fact::mp`].
    pub fn mp(&self, premises: &[&Thm]) -> Result<Thm> {
        self.fact()?.mp(premises)
    }

    /// See [`Fact::rewrite`].
    pub fn rewrite(&self, term: &Term) -> Result<Option<Thm>> {
        self.fact()?.rewrite(term)
    }
}

/// A constant of the library; see [`constants!`](crate::constants).
pub struct Constant(Slot);

impl Constant {
    /// The constant of this name. It is quick to use when kept in a `static`.
    pub const fn new(name: &'static str) -> Self {
        Self(Slot::new(name))
    }

    /// The constant itself.
    pub fn get(&self) -> Result<Const> {
        self.0.get(Space::Constant, |item| {
            if let Item::Constant(c) = item { Some(c.clone()) } else { None }
        })
    }

    /// Whether `constant` is this one. One of another name loads nothing.
    #[inline]
    pub fn is(&self, constant: &Const) -> bool {
        **constant.name() == *self.0.name && self.get().is_ok_and(|own| own == *constant)
    }

    /// This constant applied to `arguments`, at the type instance that they need.
    pub fn call<T: Borrow<Term>>(&self, arguments: &[T]) -> Result<Term> {
        self.get()?.call(arguments)
    }

    /// The arguments, if `term` is this constant applied to exactly `N`:
    /// `if let Some([m, k]) = GET.matches(term)`.
    #[inline]
    pub fn matches<'t, const N: usize>(&self, term: &'t Term) -> Option<[&'t Term; N]> {
        term.as_call().filter(|(head, _)| self.is(head)).map(|(_, arguments)| arguments)
    }
}

/// A type operator of the library; see [`type_ops!`](crate::type_ops).
pub struct TypeName(Slot);

impl TypeName {
    /// The type operator of this name. It is quick to use when kept in a `static`.
    pub const fn new(name: &'static str) -> Self {
        Self(Slot::new(name))
    }

    /// The operator itself.
    pub fn get(&self) -> Result<TypeOp> {
        self.0
            .get(Space::Type, |item| if let Item::Type(t) = item { Some(t.clone()) } else { None })
    }

    /// This operator applied to `arguments`.
    pub fn apply(&self, arguments: &[&Type]) -> Result<Type> {
        Ok(Type::app(&self.get()?, arguments.iter().copied().cloned().collect())?)
    }

    /// The arguments, if `ty` is made by this operator. One of another name loads nothing.
    #[inline]
    pub fn matches<'t>(&self, ty: &'t Type) -> Option<&'t [Type]> {
        let (operator, arguments) = ty.as_app().filter(|(op, _)| **op.name() == *self.0.name)?;
        self.get().is_ok_and(|own| own == *operator).then_some(arguments)
    }
}
