//! An interpreter for definitions, which makes no theorems. Values are interned and calls are
//! remembered, so that thousands of terms can be tested in a few milliseconds.

use std::rc::Rc;

use holm_data::{Datatype, SplitKind};
use holm_logic::Origin;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

/// How many calls one evaluation may make.
const FUEL: u32 = 1_500;
/// The largest number of nodes in a value.
const LARGEST: u32 = 400;

/// An interned value: equal values have equal ids.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Id(u32);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Value {
    Bool(bool),
    /// A `nat`, an `int`, or an element of a type variable.
    Number(i64),
    /// A constructor, by its number, with its fields.
    Data(usize, Vec<Id>),
    /// A constant that lacks some arguments.
    Partial(Term, Vec<Id>),
    /// A `fun`, with the values of its loose variables.
    Closure(Term, Vec<Id>),
    /// A random function with this seed and this type of results.
    Random(u64, Type),
}

#[derive(Clone)]
enum Meaning {
    Constructor(usize),
    Equality,
    Branching(SplitKind),
    Arithmetic(Number, Op),
    /// The field of a pair.
    Projection(usize),
    /// A closed `fun` with as many parameters as the constant's arity.
    Defined(Term),
    Unknown,
}

/// Evaluates closed terms. `None` stands for a value that is unspecified, too large or too slow.
pub struct Machine<'a> {
    pub env: &'a Env,
    /// With their sizes.
    values: Vec<(Rc<Value>, u32)>,
    ids: Map<Rc<Value>, Id>,
    /// With their arities.
    meanings: Map<Term, (Meaning, usize)>,
    results: Map<(Term, Vec<Id>), Id>,
    /// The types of each constructor's fields.
    pub(crate) shapes: Map<Type, Rc<[Vec<Type>]>>,
    fuel: u32,
    /// The work done so far.
    pub steps: u64,
}

impl<'a> Machine<'a> {
    pub fn new(env: &'a Env) -> Self {
        let (ids, meanings, results, shapes) = Default::default();
        Self { env, values: Vec::new(), ids, meanings, results, shapes, fuel: 0, steps: 0 }
    }

    pub fn intern(&mut self, value: Value) -> Option<Id> {
        if let Some(&known) = self.ids.get(&value) {
            return Some(known);
        }
        let size = match &value {
            Value::Data(_, fields) => {
                1 + fields.iter().map(|field| self.values[field.0 as usize].1).sum::<u32>()
            }
            _ => 1,
        };
        let (id, value) =
            (Id(self.values.len() as u32), Rc::new((size <= LARGEST).then_some(value)?));
        self.values.push((value.clone(), size));
        self.ids.insert(value, id);
        Some(id)
    }

    pub fn value(&self, id: Id) -> Rc<Value> {
        self.values[id.0 as usize].0.clone()
    }

    pub fn truth(&self, id: Id) -> Option<bool> {
        if let Value::Bool(truth) = *self.value(id) { Some(truth) } else { None }
    }

    /// The value of the closed term `function` on `arguments`.
    pub fn run(&mut self, function: &Term, arguments: &[Id]) -> Option<Id> {
        self.fuel = FUEL;
        self.enter(function, &mut Vec::new(), arguments)
    }

    /// Applies `term` to values, without making a closure if it is a `fun`.
    fn enter(&mut self, mut term: &Term, bound: &mut Vec<Id>, mut arguments: &[Id]) -> Option<Id> {
        let depth = bound.len();
        while let (Some((.., body)), [first, rest @ ..]) = (term.as_abs(), arguments) {
            bound.push(*first);
            (term, arguments) = (body, rest);
        }
        let result = match term.as_const() {
            Some(_) if !arguments.is_empty() => self.call(term, arguments),
            _ => self.evaluate(term, bound).and_then(|function| self.apply(function, arguments)),
        };
        bound.truncate(depth);
        result
    }

    fn apply(&mut self, function: Id, arguments: &[Id]) -> Option<Id> {
        let [first, rest @ ..] = arguments else { return Some(function) };
        match &*self.value(function) {
            Value::Partial(constant, earlier) => {
                self.call(constant, &[earlier, arguments].concat())
            }
            Value::Closure(term, bound) => self.enter(term, &mut bound.clone(), arguments),
            Value::Random(seed, ty) => {
                let result = self.sample(
                    ty,
                    2,
                    &mut crate::testing::Random::new(seed ^ u64::from(first.0)),
                )?;
                self.apply(result, rest)
            }
            _ => None,
        }
    }

    fn evaluate(&mut self, term: &Term, bound: &mut Vec<Id>) -> Option<Id> {
        self.steps += 1;
        match term.kind() {
            Kind::Bound(index) => return bound.iter().rev().nth(*index as usize).copied(),
            Kind::Abs(..) => return self.intern(Value::Closure(term.clone(), bound.clone())),
            Kind::Var(_) => return None,
            _ => {}
        }
        let (head, arguments) = term.spine();
        let mut values = Vec::with_capacity(arguments.len());
        if head.as_const().is_some() {
            if let Some(outcome) = self.logic(term, bound) {
                return outcome;
            } else if let (Meaning::Branching(kind), arity) = self.meaning(head)
                && arguments.len() == arity
            {
                return self.branch(&kind, &arguments, bound);
            }
        }
        for argument in arguments {
            values.push(self.evaluate(argument, bound)?);
        }
        if head.as_const().is_some() {
            self.call(head, &values)
        } else {
            self.enter(head, bound, &values)
        }
    }

    /// The value of a connective. The outer `None` says that `term` is none.
    fn logic(&mut self, term: &Term, bound: &mut Vec<Id>) -> Option<Option<Id>> {
        if !term.ty().is_bool() {
            return None;
        }
        let mut truth = |this: &mut Self, part: &Term| {
            this.evaluate(part, bound).and_then(|value| this.truth(value))
        };
        // A side that is unknown does not matter if the other settles it.
        let mut either =
            |this: &mut Self, p: &Term, p_is: bool, q: &Term, q_is: bool| match truth(this, p) {
                Some(first) if first == p_is => Some(true),
                first => match truth(this, q)? == q_is {
                    true => Some(true),
                    false => first.map(|_| false),
                },
            };
        let outcome = match term.formula() {
            Formula::True => Some(true),
            Formula::False => Some(false),
            Formula::Or(p, q) => either(self, p, true, q, true),
            Formula::Imp(p, q) => either(self, p, false, q, true),
            Formula::And(p, q) => either(self, p, false, q, false).map(|fails| !fails),
            Formula::Not(p) => truth(self, p).map(|holds| !holds),
            Formula::Eq(a, b) if a.ty().as_fun().is_none() => {
                self.evaluate(a, bound).and_then(|a| Some(a == self.evaluate(b, bound)?))
            }
            Formula::Eq(..) | Formula::Forall(_) | Formula::Exists(_) => None,
            Formula::Ite(..) | Formula::Atom => return None,
        };
        Some(outcome.and_then(|truth| self.intern(Value::Bool(truth))))
    }

    fn branch(&mut self, kind: &SplitKind, arguments: &[&Term], bound: &mut Vec<Id>) -> Option<Id> {
        let subject = self.evaluate(arguments[0], bound)?;
        let (branch, fields) = match (kind, &*self.value(subject)) {
            (SplitKind::Let, _) => (0, vec![subject]),
            (_, Value::Bool(truth)) => (usize::from(!truth), Vec::new()),
            (_, Value::Number(0)) => (0, Vec::new()),
            (_, Value::Number(n)) => (1, vec![self.intern(Value::Number(n - 1))?]),
            (_, Value::Data(constructor, fields)) => (*constructor, fields.clone()),
            _ => return None,
        };
        self.enter(arguments.get(branch + 1)?, bound, &fields)
    }

    fn call(&mut self, constant: &Term, arguments: &[Id]) -> Option<Id> {
        self.steps += 1;
        let (meaning, arity) = self.meaning(constant);
        let Some((own, extra)) = arguments.split_at_checked(arity) else {
            return self.intern(Value::Partial(constant.clone(), arguments.to_vec()));
        };
        let result = match meaning {
            Meaning::Constructor(number) => self.intern(Value::Data(number, own.to_vec()))?,
            Meaning::Equality => self.intern(Value::Bool(own[0] == own[1]))?,
            Meaning::Projection(field) => match &*self.value(own[0]) {
                Value::Data(_, fields) => *fields.get(field)?,
                _ => return None,
            },
            Meaning::Arithmetic(sort, operator) => {
                let number =
                    |&id: &Id| if let Value::Number(n) = *self.value(id) { Some(n) } else { None };
                let value = arithmetic(
                    sort,
                    operator,
                    &own.iter().map(number).collect::<Option<Vec<_>>>()?,
                )?;
                self.intern(value)?
            }
            Meaning::Defined(function) => {
                let key = (constant.clone(), own.to_vec());
                match self.results.get(&key) {
                    Some(&known) => known,
                    None => {
                        self.fuel = self.fuel.checked_sub(1)?;
                        let result = self.enter(&function, &mut Vec::new(), own)?;
                        *self.results.entry(key).or_insert(result)
                    }
                }
            }
            Meaning::Branching(_) | Meaning::Unknown => return None,
        };
        self.apply(result, extra)
    }

    fn meaning(&mut self, head: &Term) -> (Meaning, usize) {
        if let Some(known) = self.meanings.get(head) {
            return known.clone();
        }
        let found = self.find_meaning(head).unwrap_or((Meaning::Unknown, 0));
        self.meanings.entry(head.clone()).or_insert(found).clone()
    }

    fn find_meaning(&self, head: &Term) -> Option<(Meaning, usize)> {
        let (constant, (domains, range)) = (head.as_const()?, head.ty().uncurry());
        let mut call = head.clone();
        for (arity, ty) in (1..).zip(&domains) {
            call = call.app(&Term::var("x", ty)).ok()?;
            if let Some(kind) = SplitKind::of(self.env, &call) {
                return Some((Meaning::Branching(kind), arity));
            }
        }
        let built_in = match (number::operator(constant), &**constant.name()) {
            (Some((Number::Real, _)), _) => return None,
            (Some((sort, operator)), _) => Some(Meaning::Arithmetic(sort, operator)),
            (_, "=") => Some(Meaning::Equality),
            (_, "nat.zero") => Some(Meaning::Arithmetic(Number::Nat, Op::Add)),
            (_, "prod.fst" | "prod.snd") => {
                return Some((
                    Meaning::Projection(usize::from(constant.name().ends_with("snd"))),
                    1,
                ));
            }
            _ => Datatype::of(self.env, range)
                .and_then(|datatype| datatype.view(&call))
                .map(|(number, _)| Meaning::Constructor(number)),
        };
        if let Some(meaning) = built_in {
            return Some((meaning, domains.len()));
        }
        if let Some((parameters, body)) = crate::theory::definition(self.env, head) {
            return Some((
                Meaning::Defined(Term::abs_all(&parameters, &body).ok()?),
                parameters.len(),
            ));
        }
        // A selector has no equation of its own, but its definition in the kernel can be run.
        let Origin::Defined(body) = constant.origin() else { return None };
        let mut types = Vec::new();
        constant.ty().matches(head.ty(), &mut types);
        Some((Meaning::Defined(body.subst(&types, &[]).ok()?), domains.len().min(1)))
    }
}

fn arithmetic(sort: Number, operator: Op, operands: &[i64]) -> Option<Value> {
    Some(Value::Number(match (operator, operands) {
        (Op::Add, []) => 0,
        (Op::Le, [a, b]) => return Some(Value::Bool(a <= b)),
        (Op::Lt, [a, b]) => return Some(Value::Bool(a < b)),
        (Op::Add, [a, b]) => a.checked_add(*b)?,
        (Op::Sub, [a, b]) if sort == Number::Nat => (a - b).max(0),
        (Op::Sub, [a, b]) => a.checked_sub(*b)?,
        (Op::Mul, [a, b]) => a.checked_mul(*b)?,
        (Op::Div, [_, 0]) => 0,
        (Op::Mod, [a, 0]) | (Op::OfNat, [a]) => *a,
        (Op::Div, [a, b]) => a.checked_div_euclid(*b)?,
        (Op::Mod, [a, b]) => a.checked_rem_euclid(*b)?,
        (Op::Pow, [a, b]) => a.checked_pow((*b).try_into().ok()?)?,
        (Op::Min, [a, b]) => *a.min(b),
        (Op::Max, [a, b]) => *a.max(b),
        (Op::Neg, [a]) => a.checked_neg()?,
        (Op::Abs, [a]) => a.checked_abs()?,
        (Op::Succ, [a]) => a.checked_add(1)?,
        (Op::ToNat, [a]) => *a.max(&0),
        _ => return None,
    }))
}
