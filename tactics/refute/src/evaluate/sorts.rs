//! What values a type has.

use std::rc::Rc;

use dashu_int::IBig;
use holm_data::Datatype;
use holm_logic::number::Number;
use holm_logic::prelude::*;
use holm_logic::type_ops;

use super::Machine;
use super::value::{UNKNOWN, Value};

/// The most values of a compound type that are listed.
const MOST_LISTED: usize = 256;
/// The most parts of a value that is listed.
const LARGEST_LISTED: usize = 5_000;
/// The largest domain on which other functions than the constant ones are listed.
const MOST_KEYS: usize = 16;
/// How deep the listed values are.
const DEPTH: u32 = 4;
/// How deep a type's smallest value may be.
const DEEPEST: u32 = 40;

type_ops! {
    pub MAP = "map";
    pub SET = "set";
}

pub enum Sort {
    Bool,
    Number(Number),
    Word(usize),
    /// A type variable. The model says how many elements it has.
    Element,
    Data(Vec<Variant>),
    /// A function, a map or a set, by its domain and range.
    Function(Type, Type),
    Opaque,
}

pub struct Variant {
    pub constructor: Term,
    pub fields: Vec<Type>,
}

/// Some values of a type, the small ones first.
pub struct Listing {
    pub values: Vec<Value>,
    pub is_complete: bool,
}

impl Variant {
    pub fn new(constructor: &Term) -> Variant {
        let fields = constructor.ty().uncurry().0.into_iter().cloned().collect();
        Variant { constructor: constructor.clone(), fields }
    }
}

/// Each way to take one value from each listing, and whether those are all that there are.
fn product(factors: &[Rc<Listing>]) -> (Vec<Vec<Value>>, bool) {
    let (mut tuples, mut is_complete) = (vec![Vec::new()], true);
    for factor in factors {
        is_complete &= factor.is_complete && tuples.len() * factor.values.len() <= MOST_LISTED;
        let taken = if is_complete { MOST_LISTED } else { 3 };
        let longer = factor.values.iter().take(taken).flat_map(|last| {
            tuples.iter().map(move |tuple| tuple.iter().chain([last]).cloned().collect())
        });
        tuples = longer.take(if is_complete { MOST_LISTED } else { 12 }).collect();
    }
    (tuples, is_complete)
}

impl Machine {
    pub fn sort(&mut self, ty: &Type) -> Rc<Sort> {
        if let Some(known) = self.sorts.get(ty) {
            return known.clone();
        }
        let sort = Rc::new(self.find_sort(ty).unwrap_or(Sort::Opaque));
        self.sorts.entry(ty.clone()).or_insert(sort).clone()
    }

    fn find_sort(&self, ty: &Type) -> Option<Sort> {
        Some(match (ty.kind(), Number::of(ty), holm_bitvec::width(ty)) {
            (TypeKind::Bool, ..) => Sort::Bool,
            (TypeKind::Var(_), ..) => Sort::Element,
            (TypeKind::Fun(domain, range), ..) => Sort::Function(domain.clone(), range.clone()),
            (_, Some(number), _) => Sort::Number(number),
            (.., Some(width)) => Sort::Word(width),
            _ => match (MAP.matches(ty), SET.matches(ty)) {
                (Some([key, value]), _) => Sort::Function(key.clone(), value.clone()),
                (_, Some([element])) => Sort::Function(element.clone(), Type::bool()),
                _ => {
                    let datatype = Datatype::of(&self.env, ty)?;
                    let variant = |n| Some(Variant::new(datatype.pattern(n, &[]).ok()?.1.head()));
                    let variants = (0..datatype.constructors().len()).map(variant);
                    Sort::Data(variants.collect::<Option<_>>()?)
                }
            },
        })
    }

    /// How many elements the model gives a type variable.
    pub fn size(&self, ty: &Type) -> usize {
        self.sizes.get(ty).copied().unwrap_or(1)
    }

    pub fn set_size(&mut self, ty: &Type, size: usize) {
        if self.size(ty) != size {
            self.sizes.insert(ty.clone(), size);
            self.listings.clear();
            self.epoch = self.stamp();
        }
    }

    /// Whether `value` is one of those that `ty` has in this model, as far as it is known.
    pub fn fits(&mut self, value: &Value, ty: &Type) -> bool {
        !value.is_huge() && self.is_of(value, ty)
    }

    fn is_of(&mut self, mut value: &Value, ty: &Type) -> bool {
        let is_below = |number: &IBig, end: IBig| (IBig::ZERO..end).contains(number);
        let sort = self.sort(ty);
        while let (Value::Table(..), [key, result, other], Sort::Function(domain, range)) =
            (value, value.parts(), &*sort)
        {
            if !(self.is_of(key, domain) && self.is_of(result, range)) {
                return false;
            }
            value = other;
        }
        match (value, &*sort) {
            (Value::Unknown(_), _) | (Value::Bool(_), Sort::Bool) => true,
            (Value::Int(_), Sort::Number(Number::Int)) => true,
            (Value::Real(_), Sort::Number(Number::Real)) => true,
            (Value::Int(number), Sort::Number(Number::Nat)) => *number >= IBig::ZERO,
            (Value::Int(number), Sort::Word(width)) => is_below(number, IBig::ONE << *width),
            (Value::Int(number), Sort::Element) => is_below(number, self.size(ty).into()),
            (Value::Data(number, fields), Sort::Data(variants)) => {
                variants.get(*number).is_some_and(|variant| {
                    fields.len() == variant.fields.len()
                        && fields.iter().zip(&variant.fields).all(|(own, ty)| self.is_of(own, ty))
                })
            }
            (Value::Table(own, parts), Sort::Function(domain, range)) => {
                own == domain && matches!(&parts[..], [usual] if self.is_of(usual, range))
            }
            (Value::Closure(_), _) => self.source(value).is_some_and(|term| term.ty() == ty),
            _ => false,
        }
    }

    /// Whether `ty` is known to have more than `count` values.
    pub fn has_more_than(&mut self, ty: &Type, count: usize) -> bool {
        match *self.sort(ty) {
            Sort::Number(_) => true,
            Sort::Word(width) => IBig::ONE << width > IBig::from(count),
            _ => false,
        }
    }

    pub fn listing(&mut self, ty: &Type) -> Rc<Listing> {
        self.consulted += 1;
        self.listing_to(ty, DEPTH)
    }

    pub fn smallest(&mut self, ty: &Type) -> Value {
        let first =
            (1..DEEPEST).find_map(|depth| self.listing_to(ty, depth).values.first().cloned());
        first.unwrap_or(UNKNOWN)
    }

    fn listing_to(&mut self, ty: &Type, depth: u32) -> Rc<Listing> {
        if let Some(known) = self.listings.get(&(ty.clone(), depth)) {
            return known.clone();
        }
        let (values, is_complete) = self.list(ty, depth);
        self.steps += values.len() as u64;
        let listing = Rc::new(Listing { values, is_complete });
        self.listings.entry((ty.clone(), depth)).or_insert(listing).clone()
    }

    fn list(&mut self, ty: &Type, depth: u32) -> (Vec<Value>, bool) {
        let below = |end: usize| (0..end).map(Value::int).collect();
        let integers = [0, 1, -1, 2, -2, 3, -3];
        match &*self.sort(ty) {
            Sort::Bool => (vec![Value::Bool(false), Value::Bool(true)], true),
            Sort::Element => (below(self.size(ty)), true),
            Sort::Word(width @ ..=8) => (below(1 << width), true),
            Sort::Word(_) | Sort::Number(Number::Nat) => (below(6), false),
            Sort::Number(Number::Int) => (integers.map(Value::int).into(), false),
            Sort::Number(Number::Real) => (integers.map(Value::real).into(), false),
            Sort::Data(variants) if depth > 0 => {
                let (mut values, mut is_complete) = (Vec::new(), true);
                for (number, variant) in variants.iter().enumerate() {
                    let fields = variant.fields.iter().map(|ty| self.listing_to(ty, depth - 1));
                    let (tuples, all) = product(&fields.collect::<Vec<_>>());
                    values
                        .extend(tuples.into_iter().map(|tuple| Value::Data(number, tuple.into())));
                    is_complete &= all;
                }
                let count = values.len();
                values.retain(|value| value.size_up_to(LARGEST_LISTED) < LARGEST_LISTED);
                is_complete &= values.len() == count;
                values.sort_by_cached_key(Value::size);
                values.truncate(if is_complete { usize::MAX } else { 16 });
                (values, is_complete)
            }
            Sort::Function(domain, range) if depth > 0 => {
                let [keys, results] = [domain, range].map(|ty| self.listing_to(ty, depth - 1));
                let has_all_keys = keys.is_complete && keys.values.len() <= MOST_KEYS;
                let count = if has_all_keys { keys.values.len() } else { 1 };
                let (tuples, is_complete) = product(&vec![results; count]);
                let table = |tuple: Vec<Value>| {
                    let entries = keys.values.iter().zip(&tuple).skip(1);
                    let entries = entries.filter(|(_, result)| !result.is_identical(&tuple[0]));
                    entries
                        .fold(Value::constant(domain, tuple[0].clone()), |table, (key, result)| {
                            table.updated(domain, key.clone(), result.clone())
                        })
                };
                (tuples.into_iter().map(table).collect(), is_complete && has_all_keys)
            }
            _ => (Vec::new(), false),
        }
    }
}
