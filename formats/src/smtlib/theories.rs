//! The core theory and arrays, and the way to the other theories.

use holm_logic::prelude::*;

use super::terms::{Identifier, Terms};
use super::vocabulary::{self as hol, Shape};

/// The longest chain of one connective.
const GROUP: usize = 10_000;

/// The conjunction of `relation` on each two neighbours.
pub fn chain(terms: &[Term], relation: impl Fn(&Term, &Term) -> Result<Term>) -> Result<Term> {
    if let [a, b] = terms {
        return relation(a, b);
    }
    let links = terms.windows(2).map(|pair| relation(&pair[0], &pair[1]));
    connective::conjunction(&links.collect::<Result<Vec<_>>>()?)
}

/// `terms`, of which there is at least one, combined from the left.
pub fn fold(terms: &[Term], combine: impl Fn(&Term, &Term) -> Result<Term>) -> Result<Term> {
    terms[1..].iter().try_fold(terms[0].clone(), |left, right| {
        interrupt::check()?;
        combine(&left, right)
    })
}

/// `join` on `parts`, in groups if they are so many that one chain would be too deep a term.
pub fn grouped(parts: &[Term], join: fn(&[Term]) -> Result<Term>) -> Result<Term> {
    if parts.len() <= GROUP {
        return join(parts);
    }
    join(&parts.chunks(GROUP).map(join).collect::<Result<Vec<_>>>()?)
}

pub fn differ(a: &Term, b: &Term) -> Result<Term> {
    hol::equal(a, b)?.not()
}

impl Terms<'_> {
    /// A theory's function applied to `arguments`, or `None` if no theory has it.
    pub fn theory(&mut self, head: &Identifier, arguments: &[Term]) -> Result<Option<Term>> {
        if head.indices.is_empty()
            && let Some(term) = self.core(head, arguments)?
        {
            return Ok(Some(term));
        }
        if let Some(term) = self.arithmetic(head, arguments)? {
            return Ok(Some(term));
        }
        if let Some(term) = self.bitvector(head, arguments)? {
            return Ok(Some(term));
        }
        self.foreign(head, arguments)
    }

    fn core(&mut self, head: &Identifier, arguments: &[Term]) -> Result<Option<Term>> {
        if let "not" | "and" | "or" | "=>" | "implies" | "xor" | "iff" = head.name {
            arguments.iter().try_for_each(|term| self.coerce(term, &Type::bool()).map(drop))?;
        }
        Ok(Some(match (head.name, arguments) {
            ("true", []) => connective::boolean(true),
            ("false", []) => connective::boolean(false),
            ("not", [formula]) => formula.not()?,
            ("and", _) => grouped(arguments, connective::conjunction)?,
            ("or", _) => grouped(arguments, connective::disjunction)?,
            ("=>" | "implies", [premises @ .., conclusion]) if !premises.is_empty() => {
                premises.iter().try_rfold(conclusion.clone(), |q, p| p.implies(&q))?
            }
            ("xor", [_, ..]) => fold(arguments, differ)?,
            ("=", [a, b]) if a.ty() == b.ty() => hol::equal(a, b)?,
            ("=", [_, _, ..]) | ("iff", [_, _]) => chain(&self.unify(arguments)?, hol::equal)?,
            ("distinct", [_, ..]) => self.distinct(&self.unify(arguments)?)?,
            ("ite" | "if", [condition, _, _]) => {
                let branches = self.unify(&arguments[1..])?;
                connective::ite(
                    &self.coerce(condition, &Type::bool())?,
                    &branches[0],
                    &branches[1],
                )?
            }
            ("select" | "@", [array, keys @ ..]) if !keys.is_empty() => self.select(array, keys)?,
            ("store", [array, keys @ .., value]) if !keys.is_empty() => {
                self.store(array, keys, value)?
            }
            ("const", [value]) => match head.range.as_ref().map(|sort| (sort, hol::shape(sort))) {
                Some((sort, Shape::Map(_, element))) => {
                    hol::call("map.const", &[self.coerce(value, &element)?], sort)?
                }
                _ => fail!("write `(as const (Array KEY VALUE))`"),
            },
            ("not" | "=>" | "=" | "ite" | "select" | "store" | "true" | "false", _) => {
                fail!("wrong number of arguments for `{}`", head.name)
            }
            _ => return Ok(None),
        }))
    }

    fn entry(&self, array: &Term, key: &Term) -> Result<(Term, Type)> {
        match hol::shape(array.ty()) {
            Shape::Map(sort, element) => Ok((self.coerce(key, &sort)?, element)),
            _ => fail!("expected an array, found {}", self.signature.sorts.describe(array.ty())),
        }
    }

    /// An array with several keys is an array of arrays.
    pub fn select(&self, array: &Term, keys: &[Term]) -> Result<Term> {
        keys.iter().try_fold(array.clone(), |array, key| {
            let (key, element) = self.entry(&array, key)?;
            hol::call("map.get", &[array, key], &element)
        })
    }

    fn store(&self, array: &Term, keys: &[Term], value: &Term) -> Result<Term> {
        let (key, element) = self.entry(array, &keys[0])?;
        let value = match &keys[1..] {
            [] => self.coerce(value, &element)?,
            rest => self.store(&self.select(array, &keys[..1])?, rest, value)?,
        };
        hol::call("map.set", &[array.clone(), key, value], array.ty())
    }
}
