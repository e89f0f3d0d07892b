//! Simple types with type variables.

use std::cell::RefCell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use hashbrown::HashTable;

use crate::table::{Interned, Table, hash_text, mix};
use crate::{Error, Name, Result, TypeOp};

/// A hash-consed type.
#[derive(Clone)]
pub struct Type(Rc<Node>);

/// The top of a type.
#[derive(PartialEq, Eq)]
pub enum TypeKind {
    /// A type variable. Its name has no leading quote.
    Var(Name),
    /// The truth values.
    Bool,
    /// The individuals, of which the axiom of infinity speaks.
    Ind,
    /// Functions, by domain and range.
    Fun(Type, Type),
    /// A defined type operator with its arguments.
    App(TypeOp, Vec<Type>),
}

struct Node {
    kind: TypeKind,
    hash: u64,
    size: u32,
    has_variables: bool,
}

thread_local! {
    static TYPES: RefCell<Table<Type>> = const { RefCell::new(Table::new()) };
    static BOOL: Type = Type::intern(TypeKind::Bool);
}

pub(crate) fn sweep() {
    TYPES.with_borrow_mut(Table::sweep);
}

impl TypeKind {
    /// The types directly below this one.
    pub fn children(&self) -> impl Iterator<Item = &Type> {
        let (pair, rest) = match self {
            Self::Fun(domain, range) => (Some([domain, range]), [].iter()),
            Self::App(_, arguments) => (None, arguments.iter()),
            _ => (None, [].iter()),
        };
        pair.into_iter().flatten().chain(rest)
    }
}

impl Type {
    fn intern(kind: TypeKind) -> Self {
        let top = match &kind {
            TypeKind::Var(name) => hash_text(name),
            TypeKind::Bool => mix(0, 1),
            TypeKind::Ind => mix(0, 2),
            TypeKind::Fun(..) => 3,
            TypeKind::App(operator, _) => operator.structural_hash(),
        };
        let hash = kind.children().fold(top, |hash, child| mix(hash, child.0.hash));
        TYPES.with_borrow_mut(|table| {
            table.find(hash, |known| known.0.kind == kind).unwrap_or_else(|| {
                let size = kind.children().map(Self::size).fold(1, u32::saturating_add);
                let has_variables =
                    matches!(kind, TypeKind::Var(_)) || kind.children().any(Self::has_variables);
                table.insert(Self(Rc::new(Node { kind, hash, size, has_variables })))
            })
        })
    }

    /// The type variable of this name, given without its quote.
    pub fn var(name: impl Into<Name>) -> Self {
        Self::intern(TypeKind::Var(name.into()))
    }

    /// The type of truth values.
    pub fn bool() -> Self {
        BOOL.with(Self::clone)
    }

    /// The type of individuals.
    pub fn ind() -> Self {
        Self::intern(TypeKind::Ind)
    }

    /// The type `domain -> range`.
    pub fn fun(domain: &Self, range: &Self) -> Self {
        Self::intern(TypeKind::Fun(domain.clone(), range.clone()))
    }

    /// A type operator applied to all its arguments.
    pub fn app(operator: &TypeOp, arguments: Vec<Self>) -> Result<Self> {
        if arguments.len() != operator.arity() {
            return Err(Error::WrongArity { operator: operator.clone(), given: arguments.len() });
        }
        Ok(Self::intern(TypeKind::App(operator.clone(), arguments)))
    }

    /// The top of this type.
    #[inline]
    pub fn kind(&self) -> &TypeKind {
        &self.0.kind
    }

    /// Whether this is the type of truth values.
    #[inline]
    pub fn is_bool(&self) -> bool {
        matches!(self.kind(), TypeKind::Bool)
    }

    /// The domain and range of a function type.
    #[inline]
    pub fn as_fun(&self) -> Option<(&Self, &Self)> {
        match self.kind() {
            TypeKind::Fun(domain, range) => Some((domain, range)),
            _ => None,
        }
    }

    /// The operator and arguments of a defined type.
    pub fn as_app(&self) -> Option<(&TypeOp, &[Self])> {
        match self.kind() {
            TypeKind::App(operator, arguments) => Some((operator, arguments)),
            _ => None,
        }
    }

    /// Whether a type variable occurs.
    #[inline]
    pub fn has_variables(&self) -> bool {
        self.0.has_variables
    }

    /// The number of nodes as a tree, saturating.
    pub fn size(&self) -> u32 {
        self.0.size
    }

    /// Appends the type variables that `found` lacks, from left to right.
    pub fn collect_variables(&self, found: &mut Vec<Self>) {
        self.collect(found, &mut Visited::new());
    }

    fn collect(&self, found: &mut Vec<Self>, visited: &mut Visited) {
        match self.kind() {
            TypeKind::Var(_) if !found.contains(self) => found.push(self.clone()),
            kind if self.has_variables() && visited.get(self).is_none() => {
                kind.children().for_each(|child| child.collect(found, visited));
                visited.insert(self, self);
            }
            _ => {}
        }
    }

    /// Replaces type variables, all at once. Each pair is a variable and its replacement.
    pub fn subst(&self, pairs: &[(Self, Self)]) -> Self {
        if pairs.is_empty() { self.clone() } else { self.replace(pairs, &mut Visited::new()) }
    }

    fn replace(&self, pairs: &[(Self, Self)], visited: &mut Visited) -> Self {
        if let Some(known) = Some(self).filter(|ty| !ty.has_variables()).or(visited.get(self)) {
            return known.clone();
        }
        let mut replace = |child: &Self| child.replace(pairs, visited);
        let result = match self.kind() {
            TypeKind::Fun(domain, range) => {
                Self::intern(TypeKind::Fun(replace(domain), replace(range)))
            }
            TypeKind::App(operator, arguments) => Self::intern(TypeKind::App(
                operator.clone(),
                arguments.iter().map(replace).collect(),
            )),
            _ => pairs.iter().find(|pair| pair.0 == *self).map_or(self, |pair| &pair.1).clone(),
        };
        visited.insert(self, &result);
        result
    }

    /// Extends `pairs` so that they turn this type into `instance`, if that can be done.
    pub fn matches(&self, instance: &Self, pairs: &mut Vec<(Self, Self)>) -> bool {
        self.fits(instance, pairs, &mut Visited::new())
    }

    fn fits(&self, instance: &Self, pairs: &mut Vec<(Self, Self)>, visited: &mut Visited) -> bool {
        if let Some(known) = Some(self).filter(|ty| !ty.has_variables()).or(visited.get(self)) {
            return known == instance;
        }
        let same_top = match (self.kind(), instance.kind()) {
            (TypeKind::Var(_), _) => {
                if let Some((_, known)) = pairs.iter().find(|pair| pair.0 == *self) {
                    return known == instance;
                }
                pairs.push((self.clone(), instance.clone()));
                return true;
            }
            (TypeKind::Fun(..), TypeKind::Fun(..)) => true,
            (TypeKind::App(ours, _), TypeKind::App(theirs, _)) => ours == theirs,
            _ => false,
        };
        visited.insert(self, instance);
        let mut children = self.kind().children().zip(instance.kind().children());
        same_top && children.all(|(ours, theirs)| ours.fits(theirs, pairs, visited))
    }
}

/// What a traversal has made of the large types that it has met, which keeps it linear in the DAG.
struct Visited(HashTable<(Type, Type)>);

impl Visited {
    /// A smaller type is quicker to redo.
    const LARGE: u32 = 32;

    fn new() -> Self {
        Self(HashTable::new())
    }

    #[inline]
    fn get(&self, ty: &Type) -> Option<&Type> {
        if ty.size() < Self::LARGE {
            return None;
        }
        self.0.find(ty.0.hash, |pair| pair.0 == *ty).map(|pair| &pair.1)
    }

    #[inline]
    fn insert(&mut self, ty: &Type, result: &Type) {
        if ty.size() >= Self::LARGE {
            self.0.insert_unique(ty.0.hash, (ty.clone(), result.clone()), |pair| pair.0.0.hash);
        }
    }
}

impl Interned for Type {
    #[inline]
    fn structural_hash(&self) -> u64 {
        self.0.hash
    }

    fn references(&self) -> usize {
        Rc::strong_count(&self.0)
    }
}

impl PartialEq for Type {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Type {}

impl Hash for Type {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.kind() {
            _ if self.size() > 400 => write!(out, ".."),
            TypeKind::Var(name) => write!(out, "'{name}"),
            TypeKind::Bool => write!(out, "bool"),
            TypeKind::Ind => write!(out, "ind"),
            TypeKind::Fun(domain, range) => write!(out, "({domain:?} -> {range:?})"),
            TypeKind::App(operator, arguments) if arguments.is_empty() => operator.fmt(out),
            TypeKind::App(operator, arguments) => write!(out, "{operator:?}{arguments:?}"),
        }
    }
}
