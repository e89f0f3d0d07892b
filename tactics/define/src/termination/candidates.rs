//! The measures that are worth trying.

use holm_data::Datatype;
use holm_logic::number::{self, Number, Op};
use holm_logic::prelude::*;

use super::Problem;
use crate::function::scope::Step;
use crate::slots::{self, FST, SND};

holm_logic::type_ops! { WORD = "word"; }
constants! { WORD_TO_NAT = "word.to_nat"; }

/// The `nat` numeral for a small number.
pub(super) fn numeral(value: usize) -> Result<Term> {
    number::nat(&value.into())
}

/// `value + 1`, on `nat` or `int`.
pub(super) fn successor(number: Number, value: &Term) -> Result<Term> {
    number.op(Op::Add).call(&[value, &number.numeral(&1.into())?])
}

/// A measure into `nat` that falls where this one does. An integer counts from 0 upward.
pub(super) fn natural(measure: &Term) -> Result<Term> {
    match Number::of(measure.ty()) {
        Some(Number::Int) => Number::Int.op(Op::ToNat).call(&[successor(Number::Int, measure)?]),
        _ => Ok(measure.clone()),
    }
}

/// `term`, or its components if it is a pair.
fn components(term: &Term, found: &mut Vec<Term>) -> Result<()> {
    let parts = match slots::PAIR.matches(term) {
        Some([first, second]) => [first.clone(), second.clone()],
        None if slots::as_product(term.ty()).is_some() => [FST.call(&[term])?, SND.call(&[term])?],
        None => {
            found.push(term.clone());
            return Ok(());
        }
    };
    parts.iter().try_for_each(|part| components(part, found))
}

/// The distances to a bound that `condition` keeps from being negative, if it has this `truth`.
fn distances(condition: &Term, truth: bool, found: &mut Vec<Term>) -> Result<()> {
    match condition.formula() {
        Formula::Not(p) => return distances(p, !truth, found),
        Formula::And(p, q) | Formula::Or(p, q) => {
            return [p, q].into_iter().try_for_each(|part| distances(part, truth, found));
        }
        _ => {}
    }
    if let Some((number @ (Number::Nat | Number::Int), order @ (Op::Lt | Op::Le), [a, b])) =
        number::as_operation(condition)
    {
        let (low, high) = if truth { (a, b) } else { (b, a) };
        let high = if truth == (order == Op::Lt) { high.clone() } else { successor(number, high)? };
        let distance = number.op(Op::Sub).call(&[&high, low])?;
        found.push(if number == Number::Int {
            number.op(Op::ToNat).call(&[distance])?
        } else {
            distance
        });
    }
    Ok(())
}

impl Problem<'_> {
    /// The sizes of `value`: its datatype's own, and those of datatypes that are nested through it.
    /// A word's size is its unsigned value.
    fn sizes(&mut self, value: &Term) -> Result<Vec<Term>> {
        if WORD.matches(value.ty()).is_some() {
            return Ok(vec![WORD_TO_NAT.call(&[value])?]);
        }
        let (mut sizes, mut pending, mut seen) = (Vec::new(), vec![value.ty()], Set::default());
        while let Some(ty) = pending.pop() {
            pending.extend(ty.kind().children().filter(|child| seen.insert(*child)));
            let Some(datatype) = Datatype::of(self.env, ty) else { continue };
            for equation in datatype.size_equations()? {
                let Some(size) = self.prover.learn(equation)? else { continue };
                let fits = size
                    .ty()
                    .as_fun()
                    .is_some_and(|(domain, _)| domain.matches(value.ty(), &mut Vec::new()));
                if fits && !sizes.contains(&size) {
                    sizes.insert(0, size);
                }
            }
        }
        sizes.iter().map(|size| size.call(&[value])).collect()
    }

    /// The fields of `value`, if it is a record.
    fn fields(&mut self, value: &Term) -> Result<Vec<Term>> {
        let entry = value.ty().as_app().and_then(|(operator, _)| self.env.type_entry(operator));
        let names = entry.and_then(|entry| self.env.tag_of(entry, "fields"));
        let (Some(names), Some(record)) = (names, Datatype::of(self.env, value.ty())) else {
            return Ok(Vec::new());
        };
        let mut fields = Vec::new();
        for name in names.split(' ').filter_map(|name| name.rsplit('.').next()) {
            let selector = self.prover.learn(record.fact(&format!("{name}_mk"))?)?;
            fields.extend(selector.map(|selector| selector.call(&[value])).transpose()?);
        }
        Ok(fields)
    }

    /// The measures of this function's `decreasing`, each on `nat` or `int`.
    pub(super) fn stated_measures(&mut self, function: usize) -> Result<Vec<Term>> {
        let definition = &self.definitions[function];
        let mut measures = Vec::new();
        definition.measures.iter().try_for_each(|measure| components(measure, &mut measures))?;
        for parameter in &definition.parameters {
            self.sizes(parameter)?;
            self.fields(parameter)?;
        }
        for measure in &mut measures {
            if let Some(own) = self.definitions.iter().find(|own| measure.has_free(&own.function)) {
                fail!(
                    "the measure {} cannot use {}, which is being defined",
                    measure.clone(),
                    own.function
                );
            } else if !matches!(Number::of(measure.ty()), Some(Number::Nat | Number::Int)) {
                let Some(size) = self.sizes(measure)?.into_iter().next() else {
                    return Err(error!(
                        "the measure {} has type {}, which has no size",
                        measure.clone(),
                        measure.ty()
                    )
                    .note(error!(
                        "a measure is a `nat`, an `int`, a word or a value of a recursive datatype"
                    )));
                };
                *measure = size;
            }
        }
        Ok(measures)
    }

    /// Measures into `nat` for a function that states none, the likeliest first.
    pub(super) fn candidates(&mut self, function: usize) -> Result<Vec<Term>> {
        let parameters = &self.definitions[function].parameters;
        let (mut values, mut sizes, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for parameter in parameters {
            others.extend(self.sizes(parameter)?);
            components(parameter, &mut values)?;
            values.extend(self.fields(parameter)?);
        }
        let mut flags = Vec::new();
        for value in &values {
            match Number::of(value.ty()) {
                Some(Number::Nat) => sizes.push(value.clone()),
                Some(Number::Int) => {
                    let to_nat = Number::Int.op(Op::ToNat);
                    others.extend([
                        to_nat.call(&[value])?,
                        to_nat.call(&[Number::Int.op(Op::Abs).call(&[value])?])?,
                    ]);
                }
                _ if value.ty().is_bool() => {
                    let (zero, one) = (numeral(0)?, numeral(1)?);
                    flags.extend([
                        connective::ite(value, &one, &zero)?,
                        connective::ite(value, &zero, &one)?,
                    ]);
                }
                _ => sizes.extend(self.sizes(value)?.into_iter().next()),
            }
        }
        let mut bounds = Vec::new();
        for call in self.calls.iter().filter(|call| call.caller == function) {
            Step::flatten(&call.scope)
                .1
                .iter()
                .try_for_each(|condition| distances(condition, true, &mut bounds))?;
        }
        let body = self.definitions[function].body.free_vars();
        let is_outer =
            |v: &Term| self.definitions.iter().all(|d| d.function != *v) && body.contains(v);
        bounds.retain(|distance| distance.free_vars().iter().all(is_outer));
        if let [first, rest @ ..] = &sizes[..] {
            others.push(rest.iter().try_fold(first.clone(), |sum, size| {
                Number::Nat.op(Op::Add).call(&[&sum, size])
            })?);
        }
        let mut seen = Set::default();
        Ok([sizes, bounds, others, flags]
            .concat()
            .into_iter()
            .filter(|measure| seen.insert(measure.clone()))
            .collect())
    }
}
