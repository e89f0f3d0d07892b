//! Traversals of terms: substitution, binding and opening. Each is linear in the DAG.

use hashbrown::HashTable;

use crate::table::{Interned, TABLE_REFERENCES, mix};
use crate::{Error, Kind, Name, Result, Term, Type, TypeKind};

/// Results of a traversal, by node and by the number of binders above it.
struct Memo<T>(HashTable<(usize, u32, T)>);

impl<T> Memo<T> {
    /// A small term is quicker to redo, and one with a single parent is never met twice.
    #[inline]
    fn pays_for(term: &Term) -> bool {
        term.size() > 24 && term.references() > TABLE_REFERENCES + 1
    }

    fn get(&self, term: &Term, binders: u32) -> Option<&T> {
        let key = (term.address(), binders);
        let entry = self.0.find(mix(key.0 as u64, binders.into()), |e| (e.0, e.1) == key)?;
        Some(&entry.2)
    }

    fn insert(&mut self, term: &Term, binders: u32, value: T) {
        let hash = |entry: &(usize, u32, T)| mix(entry.0 as u64, entry.1.into());
        let entry = (term.address(), binders, value);
        self.0.insert_unique(hash(&entry), entry, hash);
    }
}

/// Rebuilds the parts of terms that `affects` selects, with `leaf` applied to their leaves.
struct Mapper<'a, A, L> {
    affects: A,
    leaf: L,
    types: &'a [(Type, Type)],
    /// 1 if the result depends on the number of binders above a node, else 0.
    binder_weight: u32,
    memo: Memo<Term>,
}

impl<'a, A, L> Mapper<'a, A, L>
where
    A: Fn(&Term, u32) -> bool,
    L: Fn(&Term, u32) -> Result<Term>,
{
    fn new(affects: A, leaf: L, types: &'a [(Type, Type)], binder_weight: u32) -> Self {
        Self { affects, leaf, types, binder_weight, memo: Memo(HashTable::new()) }
    }

    #[inline]
    fn map(&mut self, term: &Term, binders: u32) -> Result<Term> {
        if (self.affects)(term, binders) { self.rebuild(term, binders) } else { Ok(term.clone()) }
    }

    fn rebuild(&mut self, term: &Term, binders: u32) -> Result<Term> {
        let memoised = Memo::<Term>::pays_for(term);
        if memoised && let Some(known) = self.memo.get(term, binders) {
            return Ok(known.clone());
        }
        let result = match term.kind() {
            Kind::App(function, argument) => {
                let (f, x) = (self.map(function, binders)?, self.map(argument, binders)?);
                if f.is(function) && x.is(argument) { term.clone() } else { f.app(&x)? }
            }
            Kind::Abs(name, body) => {
                let body = self.map(body, binders + self.binder_weight)?;
                Term::abstraction(name.clone(), &term.ty().subst(self.types), body)?
            }
            _ => return (self.leaf)(term, binders),
        };
        if memoised {
            self.memo.insert(term, binders, result.clone());
        }
        Ok(result)
    }
}

/// Finds a variable's place in a list. Of equal variables, the last counts.
struct Variables<'a, T> {
    list: &'a [T],
    variable: fn(&T) -> &Term,
    bits: u64,
    /// The least of their classes.
    oldest: u64,
    /// Filled only for a long list.
    places: HashTable<usize>,
}

impl<'a, T> Variables<'a, T> {
    #[inline]
    fn new(list: &'a [T], variable: fn(&T) -> &Term) -> Result<Self> {
        let (mut bits, mut oldest, mut places) = (0, u64::MAX, HashTable::new());
        for (place, term) in list.iter().map(variable).enumerate() {
            term.as_var().ok_or_else(|| Error::NotAVariable(term.clone()))?;
            (bits, oldest) = (bits | term.variable_bits(), oldest.min(term.class()));
            if list.len() > 12 {
                let hash = |&place: &usize| variable(&list[place]).structural_hash();
                places.entry(hash(&place), |&p| variable(&list[p]).is(term), hash).insert(place);
            }
        }
        Ok(Self { list, variable, bits, oldest, places })
    }

    /// False only if none of them is free in `term`.
    #[inline]
    fn may_occur_in(&self, term: &Term) -> bool {
        term.variable_bits() & self.bits != 0 && term.class() >= self.oldest
    }

    #[inline]
    fn place(&self, term: &Term) -> Option<usize> {
        let is_wanted = |entry| (self.variable)(entry).is(term);
        if self.places.is_empty() {
            return self.list.iter().rposition(is_wanted);
        }
        self.places.find(term.structural_hash(), |&place| is_wanted(&self.list[place])).copied()
    }
}

/// Checks a substitution once, and hands `body` a function that applies it.
#[inline]
pub(crate) fn with_substitution<R>(
    types: &[(Type, Type)],
    terms: &[(Term, Term)],
    body: impl FnOnce(&mut dyn FnMut(&Term) -> Result<Term>) -> Result<R>,
) -> Result<R> {
    if let Some((ty, _)) = types.iter().find(|pair| !matches!(pair.0.kind(), TypeKind::Var(_))) {
        return Err(Error::NotATypeVariable(ty.clone()));
    }
    let variables = Variables::new(terms, |pair| &pair.0)?;
    for (variable, replacement) in terms {
        replacement.require_type(variable.ty())?;
        replacement.require_no_loose()?;
    }
    let retypes = |term: &Term| !types.is_empty() && term.has_type_variables();
    let affects = |term: &Term, _| variables.may_occur_in(term) || retypes(term);
    let leaf = |term: &Term, _| {
        let retyped = retypes(term).then(|| term.retyped_leaf(&term.ty().subst(types)));
        let term = retyped.as_ref().unwrap_or(term);
        Ok(variables.place(term).map_or(term, |place| &terms[place].1).clone())
    };
    let mut mapper = Mapper::new(affects, leaf, types, 0);
    body(&mut |term| mapper.map(term, 0))
}

impl Term {
    fn retyped_leaf(&self, ty: &Type) -> Self {
        let kind = match self.kind() {
            Kind::Var(name) => Kind::Var(name.clone()),
            Kind::Const(constant) => Kind::Const(constant.clone()),
            Kind::Bound(index) => Kind::Bound(*index),
            Kind::App(..) | Kind::Abs(..) => unreachable!("a mapper passes only leaves"),
        };
        Self::intern(kind, ty)
    }

    /// Replaces type variables, and then free variables, each all at once.
    ///
    /// A pair is a variable and its replacement. The variables in `terms` have the new types.
    pub fn subst(&self, types: &[(Type, Type)], terms: &[(Self, Self)]) -> Result<Self> {
        with_substitution(types, terms, |apply| apply(self))
    }

    /// The abstraction `fun variable => body`.
    pub fn abs(variable: &Self, body: &Self) -> Result<Self> {
        Self::bind(std::slice::from_ref(variable), body, Ok)
    }

    /// Binds `variables` in `body` in one pass, the first outermost. Each abstraction goes through
    /// `wrap`, which may apply a quantifier to it, before the next is put around it.
    pub fn bind(
        variables: &[Self],
        body: &Self,
        mut wrap: impl FnMut(Self) -> Result<Self>,
    ) -> Result<Self> {
        body.require_no_loose()?;
        let index = Variables::new(variables, |variable| variable)?;
        let leaf = |term: &Self, binders: u32| match index.place(term) {
            Some(place) => Self::bound(binders + (variables.len() - 1 - place) as u32, term.ty()),
            None => Ok(term.clone()),
        };
        let affects = |term: &Self, _| index.may_occur_in(term);
        let mut term = Mapper::new(affects, leaf, &[], 1).map(body, 0)?;
        // As long as `wrap` adds no loose variable and no binder, the types are known to agree.
        let mut types_agree = true;
        for variable in variables.iter().rev() {
            let name = variable.as_var().cloned().unwrap_or_default();
            let abstraction = if types_agree {
                Self::abstraction(name, &Type::fun(variable.ty(), term.ty()), term)?
            } else {
                Self::lambda(name, variable.ty(), &term)?
            };
            term = wrap(abstraction.clone())?;
            let is_quantified = |(f, x): (&Self, &Self)| f.loose() == 0 && x.is(&abstraction);
            types_agree &= term.is(&abstraction) || term.as_app().is_some_and(is_quantified);
        }
        Ok(term)
    }

    /// The abstraction that binds the loose variable 0 of `body`, which must have type `domain`.
    pub fn lambda(name: impl Into<Name>, domain: &Type, body: &Self) -> Result<Self> {
        let is_ill_typed = |term: &Self, binders| matches!(term.kind(), Kind::Bound(index) if *index == binders && term.ty() != domain);
        if let Some(term) = body.find_leaf(1, |term, binders| term.loose() > binders, is_ill_typed)
        {
            return Err(Error::WrongType { term: term.clone(), expected: domain.clone() });
        }
        Self::abstraction(name.into(), &Type::fun(domain, body.ty()), body.clone())
    }

    /// Fills the innermost loose variables with `values` in one pass: the last is for variable 0.
    pub fn instantiate(&self, values: &[Self]) -> Result<Self> {
        values.iter().try_for_each(Self::require_no_loose)?;
        let leaf = |term: &Self, binders: u32| {
            let index = term.loose() - 1;
            match values.iter().rev().nth((index - binders) as usize) {
                Some(value) => value.require_type(term.ty()).map(|()| value.clone()),
                None => Self::bound(index - values.len() as u32, term.ty()),
            }
        };
        Mapper::new(|term: &Self, binders| term.loose() > binders, leaf, &[], 1).map(self, 0)
    }

    /// The first leaf that `is_wanted`, looking only into the parts that `enters` selects.
    fn find_leaf(
        &self,
        binder_weight: u32,
        enters: impl Fn(&Self, u32) -> bool,
        mut is_wanted: impl FnMut(&Self, u32) -> bool,
    ) -> Option<&Self> {
        let mut seen = Memo(HashTable::new());
        let (mut pending, mut next) = (Vec::new(), Some((self, 0)));
        while let Some((term, binders)) = next.take().or_else(|| pending.pop()) {
            if !enters(term, binders) {
                continue;
            }
            if Memo::<()>::pays_for(term) {
                if seen.get(term, binders).is_some() {
                    continue;
                }
                seen.insert(term, binders, ());
            }
            match term.kind() {
                Kind::App(function, argument) => {
                    pending.push((argument, binders));
                    next = Some((function, binders));
                }
                Kind::Abs(_, body) => next = Some((body, binders + binder_weight)),
                _ if is_wanted(term, binders) => return Some(term),
                _ => {}
            }
        }
        None
    }

    /// The leftmost free variable that `is_wanted`, among those that have one of these
    /// [`Term::variable_bits`]. `is_wanted` may see a variable more than once.
    pub fn find_free(&self, bits: u64, mut is_wanted: impl FnMut(&Self) -> bool) -> Option<&Self> {
        self.find_leaf(0, |term, _| term.variable_bits() & bits != 0, |term, _| is_wanted(term))
    }

    /// Whether `variable` is free in this term.
    pub fn has_free(&self, variable: &Self) -> bool {
        let (bits, class) = (variable.variable_bits(), variable.class());
        let enters = |term: &Self, _| term.variable_bits() & bits != 0 && term.class() >= class;
        self.find_leaf(0, enters, |found, _| found == variable).is_some()
    }

    /// The type variables that occur anywhere in this term, each once.
    pub fn type_variables(&self) -> Vec<Type> {
        // An abstraction may bind a variable that no leaf shows.
        let found = std::cell::RefCell::new(Vec::new());
        let enters = |term: &Self, _| {
            if term.as_app().is_none() {
                term.ty().collect_variables(&mut found.borrow_mut());
            }
            term.has_type_variables()
        };
        self.find_leaf(0, enters, |_, _| false);
        found.into_inner()
    }
}
