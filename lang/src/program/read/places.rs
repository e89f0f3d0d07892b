//! Assignments to the parts of a variable, as new values of the whole. It is trusted.

use holm_logic::prelude::*;
use holm_syntax::ast::{self, Span, TermKind};

use super::Reader;
use crate::diagnostic::{Diagnostic, Result};
use crate::elaborate;

/// Stands for the variable whose part is changed. No user can write it.
const WHOLE: &str = "#whole";

/// `.[i]` or `.field`
enum Part {
    Element(ast::Term),
    Field(ast::Name),
}

/// The variable of `place`, and the way from it to that place.
fn path(place: &ast::Term) -> Result<(ast::Name, Vec<Part>)> {
    let (mut place, mut parts) = (place.clone(), Vec::new());
    loop {
        let (owner, part) = match (&place.kind, place.as_field()) {
            (TermKind::Index(owner, index), _) => {
                ((**owner).clone(), Part::Element((**index).clone()))
            }
            (_, Some((owner, field))) => (owner, Part::Field(field)),
            (TermKind::Name(text), _) => {
                parts.reverse();
                return Ok((ast::Name { text: text.clone(), span: place.span }, parts));
            }
            _ => {
                let message = "only a variable, an element or a field can be assigned to";
                return Err(Diagnostic::new(place.span, message));
            }
        };
        parts.push(part);
        place = owner;
    }
}

/// [`WHOLE`] with `value` at the end of the way along `parts`.
fn changed(parts: &[Part], value: &ast::Term, place: Span, span: Span) -> ast::Term {
    let term = |kind| ast::Term { kind, span: place };
    let mut owners = vec![term(TermKind::Name(WHOLE.into()))];
    for part in parts {
        let owner = owners[owners.len() - 1].clone().into();
        owners.push(term(match part {
            Part::Element(index) => TermKind::Index(owner, index.clone().into()),
            Part::Field(name) => TermKind::Field(owner, name.clone()),
        }));
    }
    parts.iter().zip(owners).rfold(value.clone(), |value, (part, owner)| {
        let kind = match part {
            Part::Element(index) => {
                let set =
                    TermKind::Field(owner.into(), ast::Name { text: "set".into(), span: place });
                TermKind::Apply(term(set).into(), [index.clone(), value].into())
            }
            Part::Field(name) => {
                TermKind::Record(Some(owner.into()), [(name.clone(), value)].into())
            }
        };
        ast::Term { kind, span }
    })
}

impl Reader<'_> {
    /// Each variable that `places := terms` changes, with its new value. All that is written is
    /// evaluated before any change, and the parts of one variable change from left to right.
    pub(super) fn updates(
        &mut self,
        places: &[ast::Term],
        terms: &[ast::Term],
        span: Span,
    ) -> Result<Vec<(Term, Term)>> {
        let (mut values, mut partial) = (Vec::<(Term, Term)>::new(), Map::default());
        for (place, term) in places.iter().zip(terms) {
            let (name, parts) = path(place)?;
            let target = self.target(&name.text, name.span)?;
            if parts.is_empty() {
                values.push((target.clone(), self.expression(term, Some(target.ty()))?));
                continue;
            }
            let slot = *partial.entry(target.clone()).or_insert_with(|| {
                values.push((target.clone(), target.clone()));
                values.len() - 1
            });
            let whole = Term::var(WHOLE, target.ty());
            let scope = [&self.scope[..], std::slice::from_ref(&whole)].concat();
            let written = changed(&parts, term, place.span, span);
            let value = elaborate::term(self.env, &scope, &written, Some(target.ty()))?;
            let value = value.subst(&[], &[(whole, values[slot].1.clone())]);
            values[slot].1 = self.logic(span, value.map_err(Error::from))?;
            self.guard(&values[slot].1, span)?;
        }
        Ok(values)
    }
}
