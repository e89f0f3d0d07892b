//! Values to try: the ways to fill a hole, random values, and smaller ones.

use std::rc::Rc;

use dashu_int::IBig;
use dashu_ratio::RBig;
use holm_logic::number::Number;
use holm_logic::prelude::*;

use crate::evaluate::{Machine, Sort, UNKNOWN, Value};

/// The most parts of a random value. Records of records may have more in every value.
const MOST_DRAWN: usize = 5_000;

/// A SplitMix64 generator, with the numbers that the problem mentions.
#[derive(Default)]
pub struct Chance {
    state: u64,
    /// How many more parts the value that is being drawn may have.
    room: usize,
    pub numerals: Vec<IBig>,
    shapes: Map<Type, Rc<Shapes>>,
}

/// The outermost layers of a type's values, each with the types of its parts: those in which a
/// value ends, and those by which it grows.
type Shapes = [Vec<(Value, Vec<Type>)>; 2];

impl Chance {
    pub fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)]
            .iter()
            .fold(self.state, |bits, &(shift, factor)| (bits ^ bits >> shift).wrapping_mul(factor));
        (mixed % bound.max(1) as u64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|place| items.swap(place, self.below(place + 1)));
    }

    /// A small number, or now and then one next to a numeral of the problem.
    fn number(&mut self, radius: usize) -> IBig {
        let offset = |chance: &mut Self, radius| IBig::from(chance.below(2 * radius + 1)) - radius;
        if self.numerals.is_empty() || self.below(4) > 0 {
            return offset(self, radius);
        }
        let place = self.below(self.numerals.len());
        offset(self, 1) + &self.numerals[place]
    }
}

/// The value of a numeric sort that is nearest in spirit to `number`.
pub fn numeric(sort: &Sort, number: IBig) -> Value {
    match sort {
        Sort::Number(Number::Real) => Value::real(number),
        Sort::Number(Number::Nat) if number < IBig::ZERO => Value::Int(-number),
        Sort::Word(width) => Value::Int(number & ((IBig::ONE << *width) - 1)),
        _ => Value::Int(number),
    }
}

impl Machine {
    /// The types of the parts of `value`.
    pub fn part_types(&mut self, value: &Value, ty: &Type) -> Vec<Type> {
        match (value, &*self.sort(ty)) {
            (Value::Data(number, _), Sort::Data(variants)) => variants[*number].fields.clone(),
            (Value::Table(_, parts), Sort::Function(_, range)) if parts.len() == 1 => {
                vec![range.clone()]
            }
            (Value::Table(..), Sort::Function(domain, range)) => {
                vec![domain.clone(), range.clone(), ty.clone()]
            }
            _ => Vec::new(),
        }
    }

    /// The outermost layers that a value may have, with unknown parts, and the cost of each.
    /// Numbers go up to `radius`.
    pub fn layers(&mut self, ty: &Type, radius: usize) -> Vec<(Value, usize)> {
        let blank = |count| -> Rc<[Value]> { vec![UNKNOWN; count].into() };
        let sort = self.sort(ty);
        match &*sort {
            Sort::Bool => vec![(Value::Bool(false), 0), (Value::Bool(true), 0)],
            Sort::Element => (0..self.size(ty)).map(|n| (Value::int(n), n.min(1))).collect(),
            Sort::Number(Number::Nat) => (0..=radius).map(|n| (Value::int(n), n)).collect(),
            Sort::Number(_) | Sort::Word(_) => {
                let signed = (1..=radius).flat_map(|n| [(IBig::from(n), n), (-IBig::from(n), n)]);
                let all = std::iter::once((IBig::ZERO, 0)).chain(signed);
                all.map(|(number, cost)| (numeric(&sort, number), cost)).collect()
            }
            Sort::Data(variants) => {
                let layers = variants.iter().enumerate().map(|(number, variant)| {
                    let cost = usize::from(variants.len() > 1 && !variant.fields.is_empty());
                    (Value::Data(number, blank(variant.fields.len())), cost)
                });
                let mut layers: Vec<_> = layers.collect();
                layers.sort_by_key(|&(_, cost)| cost);
                layers
            }
            Sort::Function(domain, _) => {
                vec![
                    (Value::Table(domain.clone(), blank(1)), 0),
                    (Value::Table(domain.clone(), blank(3)), 1),
                ]
            }
            Sort::Opaque => Vec::new(),
        }
    }

    fn can_grow(&mut self, ty: &Type) -> bool {
        match &*self.sort(ty) {
            Sort::Data(variants) => variants.iter().any(|variant| !variant.fields.is_empty()),
            other => matches!(other, Sort::Function(..)),
        }
    }

    /// A random value with about `size` inner nodes.
    pub fn sample(&mut self, ty: &Type, size: usize, radius: usize, chance: &mut Chance) -> Value {
        chance.room = MOST_DRAWN;
        self.draw(ty, size, radius, chance)
    }

    fn draw(&mut self, ty: &Type, size: usize, radius: usize, chance: &mut Chance) -> Value {
        let Some(room) = chance.room.checked_sub(1) else { return UNKNOWN };
        (chance.room, self.steps) = (room, self.steps + 4);
        let sort = self.sort(ty);
        match &*sort {
            Sort::Bool => return Value::Bool(chance.below(2) == 0),
            Sort::Element => return Value::int(chance.below(self.size(ty))),
            Sort::Word(width) if chance.below(2) == 0 => {
                let power = IBig::ONE << [width - 1, chance.below(*width)][chance.below(2)];
                return numeric(&sort, power + chance.number(1));
            }
            Sort::Number(Number::Real) => {
                let below = 1 + chance.below(radius.min(4));
                return Value::real(RBig::from_parts(chance.number(radius), below.into()));
            }
            Sort::Number(_) | Sort::Word(_) => return numeric(&sort, chance.number(radius)),
            _ => {}
        }
        let shapes = match chance.shapes.get(ty) {
            Some(known) => known.clone(),
            None => chance.shapes.entry(ty.clone()).or_insert(self.shapes(ty).into()).clone(),
        };
        let mut grows = size > 0 && chance.below(size + 2) > 0;
        grows ^= size > 0 && shapes[usize::from(grows)].is_empty();
        let layers = &shapes[usize::from(grows)];
        // Leaves with fields are the more telling, and a small radius makes constants repeat.
        let place = match layers.last().is_some_and(|(_, types)| types.is_empty()) {
            true => chance.below(layers.len().min(radius * radius)),
            false if grows => chance.below(layers.len()),
            false => chance.below(2 * layers.len()).min(layers.len().saturating_sub(1)),
        };
        let Some((layer, types)) = layers.get(place) else {
            return self.smallest(ty);
        };
        let inner = size - usize::from(grows);
        let (mut left, mut heirs) = (inner, types.iter().filter(|part| *part == ty).count());
        let parts = types.iter().map(|part| {
            let share = match part == ty {
                true if heirs == 1 => left,
                true => chance.below(left + 1),
                false => chance.below(inner.min(4) + 1).max(inner * usize::from(!grows)),
            };
            if part == ty {
                (left, heirs) = (left - share, heirs - 1);
            }
            self.draw(part, share, radius, chance)
        });
        layer.with_parts(parts.collect())
    }

    fn shapes(&mut self, ty: &Type) -> Shapes {
        let mut shapes = Shapes::default();
        for (layer, cost) in self.layers(ty, 0) {
            let types = self.part_types(&layer, ty);
            let grows = cost > 0 && types.iter().any(|part| self.can_grow(part));
            shapes[usize::from(grows)].push((layer, types));
        }
        shapes
    }

    /// `value` with its unknown parts made as small as can be.
    pub fn completed(&mut self, value: &Value, ty: &Type) -> Value {
        if value.is_huge() { value.clone() } else { self.with_smallest(value, ty) }
    }

    fn with_smallest(&mut self, value: &Value, ty: &Type) -> Value {
        if let Value::Unknown(_) = value {
            return self.smallest(ty);
        }
        let types = self.part_types(value, ty);
        value.with_parts(
            value
                .parts()
                .iter()
                .zip(&types)
                .map(|(part, ty)| self.with_smallest(part, ty))
                .collect(),
        )
    }

    /// Values that are simpler than `value`, the simplest first.
    pub fn simpler(&mut self, value: &Value, ty: &Type) -> Vec<Value> {
        self.steps += 4;
        let nearer_zero = |number: &IBig| {
            let mut numbers = vec![IBig::ZERO, number / 2, number - number.signum()];
            numbers.extend((*number < IBig::ZERO).then(|| -number));
            numbers.retain(|other| other != number);
            numbers.dedup();
            numbers.into_iter()
        };
        match value {
            Value::Int(number) => return nearer_zero(number).map(Value::Int).collect(),
            Value::Real(number) if number.denominator().is_one() => {
                return nearer_zero(number.numerator()).map(Value::real).collect();
            }
            Value::Real(number) => return [number.floor(), number.ceil()].map(Value::real).into(),
            _ => {}
        }
        let (types, smallest) = (self.part_types(value, ty), self.smallest(ty));
        let mut found = Vec::from_iter((smallest.size() < value.size()).then_some(smallest));
        let parts = || value.parts().iter().zip(&types);
        found.extend(parts().filter(|(_, own)| *own == ty).map(|(part, _)| part.clone()));
        for (place, (part, ty)) in parts().enumerate() {
            for simpler in self.simpler(part, ty) {
                let mut changed = value.parts().to_vec();
                changed[place] = simpler;
                self.steps += 1;
                found.push(value.with_parts(changed.into()));
            }
        }
        found
    }
}
