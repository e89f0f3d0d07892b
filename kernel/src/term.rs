//! Well-typed terms, hash-consed and locally nameless.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use crate::table::{Interned, Table, hash_text, mix};
use crate::{Const, Error, Name, Origin, Result, Type};

/// How deep a term may nest. The kernel recurses on terms, with under 400 bytes of stack a level.
pub const MAX_DEPTH: u32 = 500_000;

/// A well-typed term.
///
/// `==` is alpha-equivalence and takes one comparison. `Hash` and `Ord` depend on structure alone.
/// The body of an abstraction has *loose* bound variables; no rule accepts such a term.
#[derive(Clone)]
pub struct Term(Rc<Node>);

/// The top of a term. Its type is [`Term::ty`].
#[derive(PartialEq, Eq)]
pub enum Kind {
    /// A free variable. Two with one name and different types are different.
    Var(Name),
    /// A constant, at an instance of its type.
    Const(Const),
    /// A bound variable, by the number of binders between it and its own.
    Bound(u32),
    /// A function and its argument.
    App(Term, Term),
    /// An abstraction: a name to print the bound variable by, and the body.
    Abs(Name, Term),
}

struct Node {
    /// Shared by exactly the terms that differ only in their binders' names. Classes are numbered
    /// as they arise, so a term's is greater than those of its parts.
    class: u64,
    hash: u64,
    ty: Type,
    /// One bit for each name of a free variable; several names share a bit.
    variable_bits: u64,
    loose: u32,
    depth: u32,
    size: u32,
    has_type_variables: bool,
    has_redex: bool,
    kind: Kind,
}

thread_local! {
    static TERMS: RefCell<Table<Term>> = const { RefCell::new(Table::new()) };
    /// Equations mostly come in runs at one type.
    static LAST_EQUALS_SIGN: Cell<Option<Term>> = const { Cell::new(None) };
    static CLASSES: Cell<u64> = const { Cell::new(0) };
}

/// Frees unused terms and types now, which also happens whenever their number has doubled.
/// Returns the number of terms still in use on this thread.
pub fn collect_garbage() -> usize {
    let live = TERMS.with_borrow_mut(Table::sweep);
    crate::types::sweep();
    live
}

impl Node {
    fn new(kind: Kind, ty: Type, hash: u64, class: u64) -> Self {
        let (variable_bits, loose, depth, size, polymorphic_part) = match &kind {
            Kind::Var(name) => (1 << (hash_text(name) % 64), 0, 0, 0, false),
            Kind::Const(_) => (0, 0, 0, 0, false),
            Kind::Bound(index) => (0, index + 1, 0, 0, false),
            Kind::App(Term(f), Term(x)) => (
                f.variable_bits | x.variable_bits,
                f.loose.max(x.loose),
                f.depth.max(x.depth),
                f.size.saturating_add(x.size),
                f.has_type_variables || x.has_type_variables,
            ),
            Kind::Abs(_, Term(b)) => {
                (b.variable_bits, b.loose.saturating_sub(1), b.depth, b.size, b.has_type_variables)
            }
        };
        let (depth, size) = (depth + 1, size.saturating_add(1));
        let has_type_variables = polymorphic_part || ty.has_variables();
        let has_redex = match &kind {
            Kind::App(Term(f), Term(x)) => {
                f.has_redex || x.has_redex || matches!(f.kind, Kind::Abs(..))
            }
            Kind::Abs(_, Term(body)) => body.has_redex,
            _ => false,
        };
        Self {
            class,
            hash,
            ty,
            variable_bits,
            loose,
            depth,
            size,
            has_type_variables,
            has_redex,
            kind,
        }
    }
}

impl Term {
    /// The caller has checked that `ty` is the type of `kind`.
    #[inline]
    pub(crate) fn intern(kind: Kind, ty: &Type) -> Self {
        let hash = match &kind {
            Kind::Var(name) => mix(hash_text(name), ty.structural_hash()),
            Kind::Const(constant) => mix(constant.structural_hash(), ty.structural_hash()),
            Kind::Bound(index) => mix(u64::from(*index), ty.structural_hash()),
            Kind::App(function, argument) => mix(function.0.hash, argument.0.hash),
            Kind::Abs(_, body) => mix(ty.structural_hash(), !body.0.hash),
        };
        let mut class = None;
        let is_identical = |known: &Self| {
            let (equivalent, identical) = match (&kind, known.kind()) {
                _ if known.ty() != ty => return false,
                (Kind::App(f, x), Kind::App(g, y)) => (f == g && x == y, f.is(g) && x.is(y)),
                (Kind::Abs(m, a), Kind::Abs(n, b)) => (a == b, a.is(b) && m == n),
                (ours, theirs) => return ours == theirs,
            };
            if equivalent {
                class = Some(known.0.class);
            }
            identical
        };
        if let Some(known) = TERMS.with_borrow(|table| table.find(hash, is_identical)) {
            return known;
        }
        let class = class.unwrap_or_else(|| CLASSES.replace(CLASSES.get() + 1));
        let term = Self(Rc::new(Node::new(kind, ty.clone(), hash, class)));
        TERMS.with_borrow_mut(|table| table.insert(term))
    }

    /// A free variable.
    pub fn var(name: impl Into<Name>, ty: &Type) -> Self {
        Self::intern(Kind::Var(name.into()), ty)
    }

    /// A constant at an instance of its type.
    pub fn constant(constant: &Const, ty: &Type) -> Result<Self> {
        if !constant.ty().matches(ty, &mut Vec::new()) {
            return Err(Error::NotAnInstance { constant: constant.clone(), ty: ty.clone() });
        }
        Ok(Self::intern(Kind::Const(constant.clone()), ty))
    }

    /// A loose bound variable, for [`Term::lambda`] to bind.
    pub fn bound(index: u32, ty: &Type) -> Result<Self> {
        if index >= MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        Ok(Self::intern(Kind::Bound(index), ty))
    }

    /// This function applied to an argument.
    #[inline]
    pub fn app(&self, argument: &Self) -> Result<Self> {
        match self.ty().as_fun() {
            _ if self.depth().max(argument.depth()) >= MAX_DEPTH => Err(Error::TooDeep),
            Some((domain, range)) if domain == argument.ty() => {
                Ok(Self::intern(Kind::App(self.clone(), argument.clone()), range))
            }
            _ => Err(Error::BadApplication { function: self.clone(), argument: argument.clone() }),
        }
    }

    /// The caller has checked that `ty` is right, for the body and for its bound variable.
    pub(crate) fn abstraction(name: Name, ty: &Type, body: Self) -> Result<Self> {
        if body.depth() >= MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        Ok(Self::intern(Kind::Abs(name, body), ty))
    }

    /// The equation `self = right`.
    pub fn equals(&self, right: &Self) -> Result<Self> {
        let is_at_this_type = |sign: &Self| sign.ty().as_fun().is_some_and(|ty| ty.0 == self.ty());
        let sign = LAST_EQUALS_SIGN.take().filter(is_at_this_type).unwrap_or_else(|| {
            let relation = Type::fun(self.ty(), &Type::fun(self.ty(), &Type::bool()));
            Self::intern(Kind::Const(Const::equality()), &relation)
        });
        let equation = sign.app(self)?.app(right);
        LAST_EQUALS_SIGN.set(Some(sign));
        equation
    }

    /// The top of this term.
    #[inline]
    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    /// The type of this term.
    #[inline]
    pub fn ty(&self) -> &Type {
        &self.0.ty
    }

    /// The function and argument of an application.
    #[inline]
    pub fn as_app(&self) -> Option<(&Self, &Self)> {
        match self.kind() {
            Kind::App(function, argument) => Some((function, argument)),
            _ => None,
        }
    }

    /// The name of a free variable.
    #[inline]
    pub fn as_var(&self) -> Option<&Name> {
        match self.kind() {
            Kind::Var(name) => Some(name),
            _ => None,
        }
    }

    /// The constant that this term is.
    #[inline]
    pub fn as_const(&self) -> Option<&Const> {
        match self.kind() {
            Kind::Const(constant) => Some(constant),
            _ => None,
        }
    }

    /// The sides of an equation.
    #[inline]
    pub fn as_eq(&self) -> Option<(&Self, &Self)> {
        let (partial, right) = self.as_app()?;
        let (relation, left) = partial.as_app()?;
        matches!(relation.as_const()?.origin(), Origin::Equality).then_some((left, right))
    }

    /// How many binders are missing around this term.
    #[inline]
    pub fn loose(&self) -> u32 {
        self.0.loose
    }

    /// The length of the longest path to a leaf.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.0.depth
    }

    /// The number of nodes as a tree, saturating.
    #[inline]
    pub fn size(&self) -> u32 {
        self.0.size
    }

    /// A filter of the free variables: a term whose bits miss a variable's bit does not hold it.
    #[inline]
    pub fn variable_bits(&self) -> u64 {
        self.0.variable_bits
    }

    /// Whether a type variable occurs anywhere.
    #[inline]
    pub fn has_type_variables(&self) -> bool {
        self.0.has_type_variables
    }

    /// Whether an abstraction is applied anywhere. No rule relies on this.
    #[inline]
    pub fn has_redex(&self) -> bool {
        self.0.has_redex
    }

    /// A key that tells live terms apart even by their binders' names. It varies between runs.
    #[inline]
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    #[inline]
    pub(crate) fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    #[inline]
    pub(crate) fn class(&self) -> u64 {
        self.0.class
    }

    #[inline]
    pub(crate) fn require_no_loose(&self) -> Result<()> {
        if self.loose() == 0 { Ok(()) } else { Err(Error::LooseVariable(self.clone())) }
    }

    #[inline]
    pub(crate) fn require_type(&self, expected: &Type) -> Result<()> {
        if self.ty() != expected {
            return Err(Error::WrongType { term: self.clone(), expected: expected.clone() });
        }
        Ok(())
    }

    fn write(&self, out: &mut fmt::Formatter, nodes_left: &mut u32) -> fmt::Result {
        *nodes_left = nodes_left.saturating_sub(1);
        match self.kind() {
            Kind::Var(name) => write!(out, "{name}"),
            Kind::Const(constant) => write!(out, "{constant:?}"),
            Kind::Bound(index) => write!(out, "#{index}"),
            _ if *nodes_left == 0 => write!(out, ".."),
            Kind::App(function, argument) => {
                let nested = argument.as_app().is_some();
                function.write(out, nodes_left)?;
                out.write_str(if nested { " (" } else { " " })?;
                argument.write(out, nodes_left)?;
                out.write_str(if nested { ")" } else { "" })
            }
            Kind::Abs(name, body) => {
                write!(out, "(fun {name} => ")?;
                body.write(out, nodes_left)?;
                write!(out, ")")
            }
        }
    }
}

impl Interned for Term {
    #[inline]
    fn structural_hash(&self) -> u64 {
        self.0.hash
    }

    #[inline]
    fn references(&self) -> usize {
        Rc::strong_count(&self.0)
    }
}

impl PartialEq for Term {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.is(other) || self.0.class == other.0.class
    }
}

impl Eq for Term {}

impl Hash for Term {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

/// Smaller terms first, then by the leftmost difference, with names in alphabetical order.
impl Ord for Term {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |term: &Self| match term.kind() {
            Kind::Const(_) => 0,
            Kind::Var(_) => 1,
            Kind::Bound(_) => 2,
            Kind::App(..) => 3,
            Kind::Abs(..) => 4,
        };
        let (mut a, mut b) = (self, other);
        while a != b {
            let order = match (a.kind(), b.kind()) {
                _ if a.size() != b.size() => a.size().cmp(&b.size()),
                (Kind::App(f, x), Kind::App(g, y)) => {
                    (a, b) = if f == g { (x, y) } else { (f, g) };
                    continue;
                }
                (Kind::Abs(_, x), Kind::Abs(_, y)) if x != y => {
                    (a, b) = (x, y);
                    continue;
                }
                (Kind::Var(m), Kind::Var(n)) => m.cmp(n),
                (Kind::Const(c), Kind::Const(d)) => c.name().cmp(d.name()),
                (Kind::Bound(i), Kind::Bound(j)) => j.cmp(i),
                _ => rank(a).cmp(&rank(b)),
            };
            return order.then(a.0.hash.cmp(&b.0.hash)).then(a.0.class.cmp(&b.0.class));
        }
        Ordering::Equal
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.write(out, &mut 400)
    }
}
