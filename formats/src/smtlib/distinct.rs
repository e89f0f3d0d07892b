//! `distinct`, which for many terms cannot be spelled out pair by pair.

use holm_logic::prelude::*;

use super::At;
use super::terms::Terms;
use super::theories::{differ, grouped};
use super::vocabulary as hol;
use crate::sexp::Sexp;

/// The most terms that are told apart pair by pair: as a whole assertion, and inside a formula.
const MAX_ASSERTED: usize = 24;
const MAX_INSIDE: usize = 300;

/// Whether a symbol stands for a large `distinct`, and has its meaning from constraints.
pub fn is_invented(symbol: &Term) -> bool {
    hol::name(symbol).starts_with("|distinct")
}

fn pairwise(terms: &[Term]) -> Result<Term> {
    let mut pairs = Vec::new();
    for (index, a) in terms.iter().enumerate() {
        interrupt::check()?;
        for b in &terms[index + 1..] {
            pairs.push(differ(a, b)?);
        }
    }
    grouped(&pairs, connective::conjunction)
}

/// What `each` makes of each term and its position.
fn by_position(terms: &[Term], each: impl Fn(&Term, &Term) -> Result<Term>) -> Result<Vec<Term>> {
    let int = hol::int()?;
    let at = |(index, term): (usize, &Term)| {
        interrupt::check()?;
        each(term, &number::numeral(&int, &index.into())?)
    };
    terms.iter().enumerate().map(at).collect()
}

/// That the function of this name gives each term its position, as one does if they are distinct.
fn numbered(name: &str, terms: &[Term]) -> Result<Term> {
    let equations = by_position(terms, |term, position| {
        hol::equal(&hol::uninterpreted(name, std::slice::from_ref(term), position.ty())?, position)
    })?;
    grouped(&equations, connective::conjunction)
}

/// Variables for a value and two positions, and the claim that the value stands in both.
fn repeated(name: &str, terms: &[Term]) -> Result<([Term; 3], Term)> {
    let value = Term::var(format!("{name}v"), terms[0].ty());
    let [i, j] =
        ["i", "j"].map(|own| hol::int().map(|int| Term::var(format!("{name}{own}"), &int)));
    let (i, j) = (i?, j?);
    let stands_at = |wanted: &Term| {
        let cases = by_position(terms, |term, position| {
            hol::equal(wanted, position)?.and(&hol::equal(&value, term)?)
        })?;
        grouped(&cases, connective::disjunction)
    };
    let claim = connective::conjunction(&[differ(&i, &j)?, stands_at(&i)?, stands_at(&j)?])?;
    Ok(([value, i, j], claim))
}

impl Terms<'_> {
    /// A formula that is asserted as it stands, and so may ask that a new function exists.
    pub fn assertion(&mut self, source: &Sexp) -> crate::Result<Term> {
        match source.form() {
            Some(("distinct", all)) if all.len() > MAX_ASSERTED && self.parameters.is_empty() => {
                let terms =
                    all.iter().map(|term| self.term(term)).collect::<Result<Vec<_>, _>>()?;
                let name = self.signature.invent("number");
                self.unify(&terms).and_then(|terms| numbered(&name, &terms)).at(source.place)
            }
            _ => self.formula(source),
        }
    }

    /// That `terms`, which have one sort, differ.
    pub fn distinct(&mut self, terms: &[Term]) -> Result<Term> {
        if terms.len() <= MAX_INSIDE {
            return pairwise(terms);
        }
        let name = self.signature.invent("distinct");
        let (witnesses, repeats) = repeated(&name, terms)?;
        if !self.is_closed(terms) {
            return connective::exists(&witnesses, &repeats)?.not();
        }
        // Either truth value of the new symbol comes with a reason that needs no quantifier.
        let symbol = Term::var(name.as_str(), &Type::bool());
        let differs = symbol.implies(&numbered(&format!("{name}n"), terms)?)?;
        self.signature.constraints.push(differs.and(&symbol.or(&repeats)?)?);
        Ok(symbol)
    }
}
