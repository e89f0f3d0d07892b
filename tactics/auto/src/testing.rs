//! Testing claims on small random values. The seeds are fixed, so verdicts are repeatable.

use std::rc::Rc;

use holm_data::Datatype;
use holm_logic::number::Number;
use holm_logic::prelude::*;

use crate::machine::{Id, Machine, Value};

const TESTS: u64 = 240;

/// A SplitMix64 generator.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) % bound.max(1)
    }
}

/// What the tests say of a claim.
pub enum Verdict {
    /// It held wherever it could be computed, which was often.
    Plausible,
    /// It fails for these values of its variables.
    False(Vec<(Term, Id)>),
    Untestable,
}

impl Machine<'_> {
    fn shape(&mut self, ty: &Type) -> Option<Rc<[Vec<Type>]>> {
        if let Some(known) = self.shapes.get(ty) {
            return Some(known.clone());
        }
        let datatype = Datatype::of(self.env, ty)?;
        let fields = |constructor| {
            Some(
                datatype
                    .pattern(constructor, &[])
                    .ok()?
                    .0
                    .iter()
                    .map(|field| field.ty().clone())
                    .collect(),
            )
        };
        let shape: Rc<[Vec<Type>]> =
            (0..datatype.constructors().len()).map(fields).collect::<Option<_>>()?;
        Some(self.shapes.entry(ty.clone()).or_insert(shape).clone())
    }

    /// A value of `ty`, of about this size at the most.
    pub fn sample(&mut self, ty: &Type, size: i64, random: &mut Random) -> Option<Id> {
        self.steps += 1;
        let room = size.max(0) as u64;
        let value = match (ty.kind(), Number::of(ty)) {
            _ if size < -8 => return None,
            (TypeKind::Bool, _) => Value::Bool(random.below(2) == 0),
            (TypeKind::Fun(_, range), _) => Value::Random(random.below(u64::MAX), range.clone()),
            (TypeKind::Var(_), _) => Value::Number(random.below(room.clamp(1, 3) + 1) as i64),
            (_, Some(Number::Nat)) => Value::Number(random.below(room + 1) as i64),
            (_, Some(Number::Int)) => {
                Value::Number(random.below(room + room / 2 + 2) as i64 - (room / 2 + 1) as i64)
            }
            (_, Some(Number::Real)) => return None,
            _ => {
                let shape = self.shape(ty)?;
                // A recursive field may also hold the type inside another, as in a list of trees.
                let is_recursive =
                    |field: &Type| field == ty || field.kind().children().any(|part| part == ty);
                let branches = |constructor: &usize| {
                    shape[*constructor].iter().filter(|field| is_recursive(field)).count()
                };
                let (leaves, nodes): (Vec<usize>, Vec<usize>) =
                    (0..shape.len()).partition(|c| branches(c) == 0);
                let stops = nodes.is_empty() || (!leaves.is_empty() && random.below(room + 1) == 0);
                let among = if stops { leaves } else { nodes };
                let constructor = among[random.below(among.len() as u64) as usize];
                let smaller = if branches(&constructor) > 1 {
                    size * 2 / 3 - i64::from(size < 1)
                } else {
                    size - 1
                };
                let mut field_of = |field: &Type| {
                    let is_flat = !is_recursive(field) && size > 0;
                    self.sample(
                        field,
                        if is_flat {
                            (size + 1).min(3) - i64::from(branches(&constructor) == 0 && size < 4)
                        } else {
                            smaller
                        },
                        random,
                    )
                };
                Value::Data(
                    constructor,
                    shape[constructor].iter().map(&mut field_of).collect::<Option<_>>()?,
                )
            }
        };
        self.intern(value)
    }

    /// Tests `claim` for all values of its variables.
    pub fn test(&mut self, claim: &Term) -> Result<Verdict> {
        let variables = claim.free_vars();
        let (function, mut random, mut passed) =
            (Term::abs_all(&variables, claim)?, Random::new(1), 0);
        for round in 0..TESTS {
            interrupt::check()?;
            let size = 1 + (round * 5 / TESTS) as i64;
            let values: Option<Vec<Id>> = variables
                .iter()
                .map(|variable| self.sample(variable.ty(), size, &mut random))
                .collect();
            let Some(values) = values else { return Ok(Verdict::Untestable) };
            match self.run(&function, &values).and_then(|value| self.truth(value)) {
                Some(true) => passed += 1,
                Some(false) => {
                    return Ok(Verdict::False(variables.into_iter().zip(values).collect()));
                }
                None if round > 30 && passed < round / 3 => break,
                None => {}
            }
        }
        Ok(if passed > TESTS / 4 { Verdict::Plausible } else { Verdict::Untestable })
    }

    /// The term for a value of `ty`. The elements of a type variable are named `a0`, `a1` and so on.
    pub fn term(&self, id: Id, ty: &Type) -> Option<Term> {
        match (&*self.value(id), ty.kind()) {
            (Value::Bool(truth), _) => Some(connective::boolean(*truth)),
            (Value::Number(number), TypeKind::Var(name)) => {
                Some(Term::var(format!("{name}{number}"), ty))
            }
            (Value::Number(number), _) => number::numeral(ty, &(*number).into()).ok(),
            (Value::Data(constructor, fields), _) => {
                let (variables, pattern) =
                    Datatype::of(self.env, ty)?.pattern(*constructor, &[]).ok()?;
                let pairs = variables.iter().zip(fields).map(|(variable, &field)| {
                    Some((variable.clone(), self.term(field, variable.ty())?))
                });
                pattern.subst(&[], &pairs.collect::<Option<Vec<_>>>()?).ok()
            }
            _ => None,
        }
    }
}
