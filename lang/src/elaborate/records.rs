//! Record literals and updates, as applications of the record's constructor.

use holm_logic::{Const, TypeOp};
use holm_syntax::ast::{self, Name, Span};

use super::infer::Typed;
use super::unify::Ty;
use super::{Draft, Elaborator};
use crate::diagnostic::{Diagnostic, Result};
use crate::names::{self, Record};

impl Elaborator<'_> {
    /// `{ f := a, .. }` or `{ base with f := a, .. }`
    pub(super) fn record(
        &mut self,
        base: Option<&ast::Term>,
        given: &[(Name, ast::Term)],
        expected: Ty,
        span: Span,
    ) -> Result<Typed> {
        let base = base.map(|base| self.infer(base, expected)).transpose()?;
        let record = self.record_meant(given, expected, base.is_some(), span)?;
        let constructor = self.types.instance(record.constructor.ty());
        let domains: Vec<_> = record.fields.iter().map(|_| self.types.unknown()).collect();
        let wanted = self.types.function(&domains, expected);
        self.require(span, constructor, wanted)?;

        let mut fields = Vec::new();
        for (selector, &domain) in record.fields.iter().zip(&domains) {
            let name = names::last_part(selector.name());
            fields.push(match given.iter().find(|(field, _)| field.text == name) {
                Some((_, value)) => Ok(self.infer(value, domain)?),
                None if base.is_some() => {
                    Err(Draft::Constant(selector.clone(), self.types.function(&[expected], domain)))
                }
                None => {
                    let message = format!("this record lacks its field `{name}`");
                    return Err(Diagnostic::new(span, message).note(format!("add `{name} := ...`")));
                }
            });
        }
        let constructor = Draft::Constant(record.constructor, constructor);
        let draft = match base {
            Some(base) => Draft::Update(constructor.into(), base.into(), fields),
            None => constructor.apply(fields.into_iter().flatten().collect()),
        };
        Ok((draft, expected))
    }

    /// The record of the expected type, or else the only one with these fields.
    fn record_meant(
        &self,
        given: &[(Name, ast::Term)],
        expected: Ty,
        is_update: bool,
        span: Span,
    ) -> Result<Record> {
        let has = |record: &Record, field: &Name| {
            record.fields.iter().any(|selector| names::last_part(selector.name()) == field.text)
        };
        let owner = |selector: &Const| -> Option<TypeOp> {
            Some(selector.ty().as_fun()?.0.as_app()?.0.clone())
        };
        let first = &given[0].0;
        let operators: Vec<_> = match self.types.view(expected) {
            Some(_) => self.types.operator(expected).cloned().into_iter().collect(),
            None => names::overloads(self.env, &first.text).iter().filter_map(owner).collect(),
        };
        let mut records: Vec<_> =
            operators.iter().filter_map(|op| names::record(self.env, op)).collect();
        if records.len() > 1 {
            records.retain(|record| {
                given.iter().all(|(field, _)| has(record, field))
                    && (is_update || record.fields.len() == given.len())
            });
        }
        let record = match <[Record; 1]>::try_from(records) {
            Ok([record]) => record,
            Err(records) => {
                let [ty] = self.show([expected]);
                let message = match self.types.view(expected) {
                    Some(_) => format!("a record stands here, but `{ty}` is expected"),
                    None if records.is_empty() => "no record has these fields".into(),
                    None => "several records have these fields: write `({ .. } : T)`".into(),
                };
                return Err(Diagnostic::new(span, message));
            }
        };
        for (index, (field, _)) in given.iter().enumerate() {
            if given[..index].iter().any(|(earlier, _)| earlier.text == field.text) {
                return Err(Diagnostic::new(field.span, "this field is given twice"));
            } else if !has(&record, field) {
                let known: Vec<_> =
                    record.fields.iter().map(|f| names::last_part(f.name())).collect();
                let error = Diagnostic::new(
                    field.span,
                    format!("the record has no field `{}`", field.text),
                );
                return Err(error.note(format!("its fields are `{}`", known.join("`, `"))));
            }
        }
        Ok(record)
    }
}
