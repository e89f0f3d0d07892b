//! Sorts, as HOL types.
//!
//! `Bool`, `Int`, `Real`, arrays and bit-vectors are the library's types. Every other sort is a
//! type variable, one for each instance: `(List Int)` and `(List Bool)` are unrelated.

use std::rc::Rc;

use holm_logic::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::At;
use super::vocabulary::{self as hol, Shape};
use crate::Result;
use crate::scoped::Scoped;
use crate::sexp::{Sexp, Text};

const MAX_PARTS: usize = 1000;

/// Stands for one declaration of a sort, whatever its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SortId(usize);

/// Sorts for the parameters of a declaration.
pub type Instantiation = Vec<(Type, Type)>;

#[derive(Clone)]
pub enum Binding {
    Declared { id: SortId, arity: usize },
    Alias { parameters: Rc<[Type]>, body: Type },
}

#[derive(Default)]
pub struct Sorts {
    pub names: Scoped<Binding>,
    /// The arguments of sorts that may for now be written without them.
    pub implicit: FxHashMap<SortId, Rc<[Type]>>,
    /// The name of each [`SortId`].
    declared: FxHashMap<SortId, Text>,
    ids_made: usize,
    /// Sorts of theories that the library lacks, by name and indices.
    foreign: FxHashMap<String, SortId>,
    instances: FxHashMap<(SortId, Vec<Type>), Type>,
    meanings: FxHashMap<Type, (SortId, Rc<[Type]>)>,
    /// The instances, oldest first, each with its name if that needed a number.
    trail: Vec<(Type, Option<String>)>,
    /// A plain name stays taken, so that what a sort is called does not depend on a `pop`.
    variable_names: FxHashSet<String>,
    names_made: usize,
    no_arguments: Rc<[Type]>,
}

/// How many names, declarations and instances there are.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    names: usize,
    ids: usize,
    instances: usize,
}

impl Sorts {
    pub fn mark(&self) -> Mark {
        Mark { names: self.names.mark(), ids: self.ids_made, instances: self.trail.len() }
    }

    /// Forgets the sorts declared since `mark` and the instances that hold them, and returns both.
    pub fn undo(&mut self, mark: Mark) -> (Vec<SortId>, FxHashSet<Type>) {
        self.names.undo(mark.names);
        let is_own = |id: &SortId| {
            self.declared.get(id).is_some_and(|name| self.foreign.get(&**name) != Some(id))
        };
        let ids: Vec<SortId> = (mark.ids..self.ids_made).map(SortId).filter(is_own).collect();
        ids.iter().for_each(|id| drop(self.declared.remove(id)));
        let mut gone = FxHashSet::default();
        for (ty, numbered_name) in self.trail.split_off(mark.instances) {
            let (id, arguments) = self.meanings[&ty].clone();
            let mut parts = arguments.iter().flat_map(Type::variables);
            if self.declared.contains_key(&id) && !parts.any(|part| gone.contains(&part)) {
                self.trail.push((ty, numbered_name));
                continue;
            }
            self.meanings.remove(&ty);
            self.instances.remove(&(id, arguments.to_vec()));
            numbered_name.map(|name| self.variable_names.remove(&name));
            gone.insert(ty);
        }
        (ids, gone)
    }

    fn fresh(&mut self, name: &Text) -> SortId {
        let id = SortId(self.ids_made);
        self.ids_made += 1;
        self.declared.insert(id, name.clone());
        id
    }

    pub fn declare(&mut self, name: &Sexp, arity: usize) -> Result<SortId> {
        let id = self.fresh(name.expect_symbol("the name of a sort")?);
        self.bind(name, Binding::Declared { id, arity })?;
        Ok(id)
    }

    pub fn bind(&mut self, name: &Sexp, binding: Binding) -> Result<()> {
        let text = name.expect_symbol("the name of a sort")?;
        if self.names.newest(text).is_some() || &**text == "Bool" {
            return Err(name.place.error(format!("the sort `{name}` is already declared")));
        }
        self.names.bind(text, binding);
        Ok(())
    }

    /// Makes each name a new sort, until the caller undoes that in `names`.
    pub fn parameters(&mut self, names: &[Sexp]) -> Result<Rc<[Type]>> {
        if names.is_empty() {
            return Ok(self.no_arguments.clone());
        }
        let fresh = |name: &Sexp| {
            let id = self.fresh(name.expect_symbol("a sort parameter")?);
            Ok(self.instance(id, Vec::new()))
        };
        let parameters = names.iter().map(fresh).collect::<Result<Rc<[Type]>>>()?;
        self.name_parameters(names, &parameters);
        Ok(parameters)
    }

    /// Binds the names to the result of an earlier call of [`Sorts::parameters`].
    pub fn name_parameters(&mut self, names: &[Sexp], parameters: &[Type]) {
        for (name, body) in names.iter().filter_map(Sexp::symbol).zip(parameters) {
            self.names.bind(name, Binding::Alias { parameters: Rc::new([]), body: body.clone() });
        }
    }

    pub fn instance(&mut self, id: SortId, arguments: Vec<Type>) -> Type {
        let key = (id, arguments);
        if let Some(ty) = self.instances.get(&key) {
            return ty.clone();
        }
        let mut name = self.declared[&id].to_string();
        key.1.iter().for_each(|argument| name += &format!("_{:.30}", self.describe(argument)));
        let plain = name.len();
        while !self.variable_names.insert(name.clone()) {
            name += &format!("_{}", self.names_made);
        }
        self.names_made += 1;
        let ty = Type::var(name.as_str());
        self.trail.push((ty.clone(), (name.len() > plain).then_some(name)));
        self.meanings.insert(ty.clone(), (id, key.1.as_slice().into()));
        self.instances.insert(key, ty.clone());
        ty
    }

    /// The declaration and the arguments that a type variable stands for.
    pub fn meaning(&self, ty: &Type) -> Option<(SortId, Rc<[Type]>)> {
        self.meanings.get(ty).cloned()
    }

    /// The sorts that `ty` is applied to.
    pub fn arguments(&self, ty: &Type) -> Rc<[Type]> {
        match hol::shape(ty) {
            Shape::Map(a, b) | Shape::Function(a, b) => Rc::new([a, b]),
            _ => {
                self.meanings.get(ty).map_or(&self.no_arguments, |(_, arguments)| arguments).clone()
            }
        }
    }

    /// `ty` and all the sorts inside it, once each.
    pub fn parts(&self, ty: &Type) -> Vec<Type> {
        let (mut parts, mut seen) = (vec![ty.clone()], FxHashSet::default());
        let mut next = 0;
        while let Some(part) = parts.get(next) {
            let arguments = self.arguments(part);
            parts.extend(arguments.iter().filter(|&ty| seen.insert(ty.clone())).cloned());
            next += 1;
        }
        parts
    }

    pub fn foreign(&mut self, name: &str, arguments: Vec<Type>) -> Type {
        let id = self.foreign.get(name).copied().unwrap_or_else(|| self.fresh(&name.into()));
        self.foreign.insert(name.into(), id);
        self.instance(id, arguments)
    }

    pub fn has_foreign(&self) -> bool {
        !self.foreign.is_empty()
    }

    /// The name of a sort that [`Sorts::foreign`] made.
    pub fn foreign_name(&self, ty: &Type) -> Option<&str> {
        let (id, _) = self.meanings.get(ty)?;
        let name = &*self.declared[id];
        (self.foreign.get(name) == Some(id)).then_some(name)
    }

    pub fn float(&mut self, exponent: u32, significand: u32) -> Type {
        self.foreign(&format!("(_ FloatingPoint {exponent} {significand})"), Vec::new())
    }

    /// Sequences of `element`, or strings.
    pub fn sequence(&mut self, element: Option<Type>) -> Type {
        let element = element.unwrap_or_else(|| self.foreign("Unicode", Vec::new()));
        self.foreign("Seq", vec![element])
    }

    pub fn read(&mut self, sort: &Sexp) -> Result<Type> {
        let (head, operands) = match sort.list() {
            None => (sort, &[][..]),
            // F* puts parentheses around a sort with no arguments.
            Some(items) => items.split_first().ok_or_else(|| sort.expected("a sort"))?,
        };
        if head.word() == Some("_") {
            return self.indexed(operands).unwrap_or_else(|| Err(sort.expected("a sort")));
        }
        let name = head.expect_symbol("a sort")?;
        let arguments = self.read_all(operands)?;
        sort.place.check()?;
        let is_large =
            |ty: &Type| !self.arguments(ty).is_empty() && self.parts(ty).len() > MAX_PARTS;
        if arguments.iter().any(is_large) {
            return Err(sort
                .place
                .error(format!("a sort may be made of at most {MAX_PARTS} others")));
        }
        match self.names.newest(name).cloned() {
            Some(Binding::Declared { id, arity }) if arity == arguments.len() => {
                Ok(self.instance(id, arguments))
            }
            Some(Binding::Declared { id, .. })
                if operands.is_empty() && self.implicit.contains_key(&id) =>
            {
                Ok(self.instance(id, self.implicit[&id].to_vec()))
            }
            Some(Binding::Alias { parameters, body }) if parameters.len() == arguments.len() => {
                let instantiation = parameters.iter().cloned().zip(arguments).collect();
                self.instantiate(&body, &instantiation).at(sort.place)
            }
            Some(_) => Err(sort.place.error(format!("wrong number of arguments in `{sort}`"))),
            None => self.built_in(name, &arguments).at(sort.place),
        }
    }

    pub fn read_all(&mut self, sorts: &[Sexp]) -> Result<Vec<Type>> {
        sorts.iter().map(|sort| self.read(sort)).collect()
    }

    fn indexed(&mut self, operands: &[Sexp]) -> Option<Result<Type>> {
        match (operands.first()?.word()?, &operands[1..]) {
            ("BitVec", [width]) => Some(hol::word(width.small_number()?.into()).at(width.place)),
            ("FloatingPoint", [e, s]) => Some(Ok(self.float(e.small_number()?, s.small_number()?))),
            _ => None,
        }
    }

    fn built_in(&mut self, name: &str, arguments: &[Type]) -> holm_logic::Result<Type> {
        Ok(match (name, arguments) {
            ("Bool" | "bool", []) => Type::bool(),
            ("Int", []) => hol::int()?,
            ("Real", []) => hol::real()?,
            ("Array" | "=>" | "->", [keys @ .., value]) if !keys.is_empty() => {
                keys.iter().try_rfold(value.clone(), |value, key| hol::map(key, &value))?
            }
            ("Set", [element]) => hol::map(element, &Type::bool())?,
            ("String", []) => self.sequence(None),
            ("Seq", [element]) => self.sequence(Some(element.clone())),
            ("RegLan", []) => {
                let string = self.sequence(None);
                self.foreign("RegEx", vec![string])
            }
            ("RegEx", [_]) | ("RoundingMode" | "Unicode", []) => {
                self.foreign(name, arguments.to_vec())
            }
            ("Float16", []) => self.float(5, 11),
            ("Float32", []) => self.float(8, 24),
            ("Float64", []) => self.float(11, 53),
            ("Float128", []) => self.float(15, 113),
            (_, []) => fail!("unknown sort `{}`", name),
            _ => fail!("unknown sort `{}` of arity {}", name, arguments.len()),
        })
    }

    pub fn instantiate(&mut self, ty: &Type, by: &Instantiation) -> holm_logic::Result<Type> {
        if by.is_empty() || !ty.has_variables() {
            return Ok(ty.clone());
        } else if let Some((_, value)) = by.iter().find(|(parameter, _)| parameter == ty) {
            return Ok(value.clone());
        }
        self.replace(ty, &mut by.iter().cloned().collect())
    }

    fn replace(&mut self, ty: &Type, done: &mut FxHashMap<Type, Type>) -> holm_logic::Result<Type> {
        if let Some(result) = done.get(ty) {
            return Ok(result.clone());
        }
        interrupt::check()?;
        let replaced = self.arguments(ty).iter().map(|ty| self.replace(ty, done)).collect();
        let arguments: Vec<Type> = holm_logic::Result::from(replaced)?;
        let result = match (hol::shape(ty), self.meaning(ty)) {
            (Shape::Map(..), _) => hol::map(&arguments[0], &arguments[1])?,
            (Shape::Function(..), _) => Type::curried(&arguments[..1], &arguments[1]),
            (_, Some((id, _))) => self.instance(id, arguments),
            _ => ty.clone(),
        };
        done.insert(ty.clone(), result.clone());
        Ok(result)
    }

    /// Gives each unset parameter in `pattern` the sort at its position in `actual`. This only
    /// guesses: callers compare the instantiated pattern with `actual` afterwards.
    pub fn infer(
        &self,
        parameters: &[Type],
        pattern: &Type,
        actual: &Type,
        by: &mut Instantiation,
    ) {
        let (mut pending, mut seen) =
            (vec![(pattern.clone(), actual.clone())], FxHashSet::default());
        while let Some((pattern, actual)) = pending.pop().filter(|_| by.len() < parameters.len()) {
            if parameters.contains(&pattern) {
                if by.iter().all(|(parameter, _)| *parameter != pattern) {
                    by.push((pattern, actual));
                }
            } else if seen.insert(pattern.clone()) {
                let (patterns, actuals) = (self.arguments(&pattern), self.arguments(&actual));
                pending.extend(patterns.iter().cloned().zip(actuals.iter().cloned()));
            }
        }
    }

    /// The sort as SMT-LIB writes it, abridged.
    pub fn describe(&self, ty: &Type) -> String {
        self.sketch(ty, 4, &mut { MAX_PARTS })
    }

    fn sketch(&self, ty: &Type, depth: usize, parts_left: &mut usize) -> String {
        let name = match (hol::shape(ty), self.meanings.get(ty)) {
            (Shape::Bool, _) => "Bool",
            (Shape::Int, _) => "Int",
            (Shape::Real, _) => "Real",
            (Shape::Word(width), _) => return format!("(_ BitVec {width})"),
            (Shape::Map(..), _) => "Array",
            (_, Some((id, _))) => &self.declared[id],
            _ => "?",
        };
        let arguments = self.arguments(ty);
        match &*arguments {
            [] => name.into(),
            [element] if self.foreign_name(element) == Some("Unicode") && name == "Seq" => {
                "String".into()
            }
            _ if depth == 0 || *parts_left < arguments.len() => format!("({name} ...)"),
            _ => {
                *parts_left -= arguments.len();
                let texts = arguments.iter().map(|ty| self.sketch(ty, depth - 1, parts_left));
                let texts: Vec<_> = texts.collect();
                format!("({name} {})", texts.join(" "))
            }
        }
    }
}
