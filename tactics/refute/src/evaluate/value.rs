//! The values of terms.

use std::rc::Rc;

use dashu_int::IBig;
use dashu_ratio::RBig;
use holm_logic::Type;
use smallvec::SmallVec;

use super::code::Node;

/// The number of a part of the input that has not been chosen yet.
pub type Hole = u32;

/// A value, or what is known of one. A type made by `typedef` has the values that represent it.
#[derive(Clone)]
pub enum Value {
    /// Any value of its type. Filling the hole, if one is named, may tell more.
    Unknown(Option<Hole>),
    Bool(bool),
    /// A `nat`, an `int`, a word, or the number of an element of a type variable.
    Int(IBig),
    Real(Rc<RBig>),
    /// A constructor, by its number, with its fields.
    Data(usize, Rc<[Value]>),
    /// A function on a domain: `[result]` is constant, and `[key, result, other]` updates another.
    Table(Type, Rc<[Value]>),
    Closure(Rc<Closure>),
}

/// A `fun`, with the values of its loose variables.
pub struct Closure {
    pub domain: Type,
    pub lambda: Rc<Node>,
    pub captured: Vec<Value>,
}

/// The most parts that a value in a model may have.
const LARGEST: usize = 250_000;
/// The most parts of two values that are compared to see whether they are written alike.
const MOST_COMPARED: u32 = 10_000;

pub const UNKNOWN: Value = Value::Unknown(None);

impl Value {
    pub fn int(number: impl Into<IBig>) -> Value {
        Value::Int(number.into())
    }

    pub fn real(number: impl Into<RBig>) -> Value {
        Value::Real(Rc::new(number.into()))
    }

    pub fn constant(domain: &Type, result: Value) -> Value {
        Value::Table(domain.clone(), [result].into())
    }

    pub fn updated(self, domain: &Type, key: Value, result: Value) -> Value {
        Value::Table(domain.clone(), [key, result, self].into())
    }

    pub fn is(&self, truth: bool) -> bool {
        matches!(self, Value::Bool(own) if *own == truth)
    }

    pub fn negated(self) -> Value {
        if let Value::Bool(truth) = self { Value::Bool(!truth) } else { self }
    }

    pub fn hole(&self) -> Option<Hole> {
        if let Value::Unknown(hole) = self { *hole } else { None }
    }

    /// The fields of a constructor, or the parts of a table.
    pub fn parts(&self) -> &[Value] {
        if let Value::Data(_, parts) | Value::Table(_, parts) = self { parts } else { &[] }
    }

    pub fn with_parts(&self, parts: Rc<[Value]>) -> Value {
        match self {
            Value::Data(constructor, _) => Value::Data(*constructor, parts),
            Value::Table(domain, _) => Value::Table(domain.clone(), parts),
            _ => self.clone(),
        }
    }

    /// The number of its parts as a tree, or [`LARGEST`] if that is less.
    pub fn size(&self) -> usize {
        self.size_up_to(LARGEST)
    }

    pub fn size_up_to(&self, most: usize) -> usize {
        let (mut pending, mut size) = (SmallVec::<[&Value; 16]>::from_elem(self, 1), 0);
        while let Some(value) = pending.pop().filter(|_| size < most) {
            pending.extend(value.parts());
            size += 1;
        }
        size
    }

    /// Whether it is too large to walk as a tree, and so to be part of a model.
    pub fn is_huge(&self) -> bool {
        self.size() == LARGEST
    }

    /// The keys at which a function has been updated, and the function that it was before.
    pub fn updates(&self) -> (Vec<Value>, &Value) {
        let (mut keys, mut base) = (Vec::new(), self);
        while let (Value::Table(..), [key, _, other]) = (base, base.parts()) {
            keys.push(key.clone());
            base = other;
        }
        (keys, base)
    }

    /// Whether both are known and written alike, so that they are equal. A value that is small only
    /// because its parts are shared is not compared in full.
    pub fn is_identical(&self, other: &Value) -> bool {
        self.is_alike(other, &mut { MOST_COMPARED })
    }

    fn is_alike(&self, other: &Value, fuel: &mut u32) -> bool {
        let mut all = |a: &[Value], b: &[Value]| {
            *fuel = fuel.saturating_sub(1);
            *fuel > 0 && a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_alike(b, fuel))
        };
        match (self, other) {
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::Real(a), Value::Real(b)) => a == b,
            (Value::Data(c, a), Value::Data(d, b)) => c == d && (Rc::ptr_eq(a, b) || all(a, b)),
            (Value::Table(_, a), Value::Table(_, b)) => Rc::ptr_eq(a, b) || all(a, b),
            (Value::Closure(a), Value::Closure(b)) => {
                Rc::ptr_eq(&a.lambda, &b.lambda) && all(&a.captured, &b.captured)
            }
            _ => false,
        }
    }
}

/// A disjunction or a conjunction of three-valued parts, taken one at a time.
pub struct Junction {
    decisive: bool,
    pub so_far: Value,
}

impl Junction {
    /// One part with the value `decisive` gives that value to the whole.
    pub fn new(decisive: bool) -> Junction {
        Junction { decisive, so_far: Value::Bool(!decisive) }
    }

    /// Returns whether `part` decides the whole.
    pub fn add(&mut self, part: Value) -> bool {
        match part {
            Value::Bool(truth) if truth != self.decisive => {}
            Value::Bool(_) => self.so_far = part,
            _ => self.so_far = Value::Unknown(self.so_far.hole().or(part.hole())),
        }
        self.so_far.is(self.decisive)
    }
}
