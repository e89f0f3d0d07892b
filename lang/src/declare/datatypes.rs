//! `datatype` and `record`

use std::cell::Cell;

use holm_define::datatype::{self, Constructor, Declaration, stand_in};
use holm_logic::prelude::{Map, Term, Type, TypeExt, TypeKind, fresh_var};
use holm_syntax::ast;

use super::types::{parameters, require_parameters};
use super::{Declarer, demand, require_distinct, require_few};
use crate::diagnostic::{Diagnostic, Result};
use crate::elaborate;

/// The most constructors of one type. Its `match` has a branch for each, so the work is quadratic.
const MAX_CONSTRUCTORS: usize = 500;
/// The fact about each field of a constructor names all the others.
const MAX_FIELDS: usize = 1_000;

/// What to call a field that has no name.
fn default_name(written: &ast::Type, ty: &Type) -> String {
    match (&written.kind, ty.kind()) {
        (ast::TypeKind::Apply(name, _), _) => match crate::names::last_part(&name.text) {
            "list" => "xs".into(),
            "nat" => "n".into(),
            name => {
                name.chars().find(|c| c.is_alphabetic()).unwrap_or('x').to_lowercase().collect()
            }
        },
        (_, TypeKind::Fun(..)) => "f".into(),
        _ => "x".into(),
    }
}

/// Refuses a name that the type's own constants take, or that would not be found under the type.
fn require_plain(name: &ast::Name, owner: &ast::TypeHead) -> Result<()> {
    let message = match name.text.as_str() {
        "case" => format!("`{}.case` is made for you: choose another name", owner.name.text),
        text if text.contains('.') || text.starts_with('_') => {
            "this name cannot hold a `.`, or start with `_`".into()
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::new(name.span, message))
}

impl Declarer<'_> {
    pub(super) fn datatypes(&mut self, written: &[ast::Datatype]) -> Result<()> {
        let (parameters, declarations) = self.declarations(written)?;
        let context = self.context;
        self.logic(|env| datatype::declare(context, env, &parameters, &declarations))?;
        self.logic(|env| demand::datatypes(env, &parameters, &declarations))
    }

    pub(super) fn record(
        &mut self,
        head: &ast::TypeHead,
        fields: &[(ast::Name, ast::Type)],
    ) -> Result<()> {
        let fields = fields.iter().map(|(name, ty)| (Some(name.clone()), ty.clone())).collect();
        let constructors = vec![ast::Constructor {
            name: ast::Name { text: "mk".into(), span: head.name.span },
            fields,
        }];
        let (parameters, declarations) =
            self.declarations(&[ast::Datatype { head: head.clone(), constructors }])?;
        let context = self.context;
        self.logic(|env| datatype::declare_record(context, env, &parameters, &declarations[0]))?;
        self.logic(|env| demand::record(env, &declarations[0]))?;
        self.logic(|env| demand::datatypes(env, &parameters, &declarations))
    }

    fn declarations(&mut self, written: &[ast::Datatype]) -> Result<(Vec<Type>, Vec<Declaration>)> {
        let first = &written[0].head;
        require_few("types", written.iter().map(|datatype| &datatype.head.name))?;
        require_distinct("type", written.iter().map(|datatype| &datatype.head.name))?;
        let mut declarations = Vec::new();
        for ast::Datatype { head, constructors } in written {
            self.require_head(head)?;
            if parameters(head) != parameters(first) {
                let message = format!(
                    "`{}` must have the same parameters as `{}`",
                    head.name.text, first.name.text
                );
                return Err(Diagnostic::new(head.name.span, message));
            } else if constructors.len() > MAX_CONSTRUCTORS {
                let message = format!(
                    "this type has more than {MAX_CONSTRUCTORS} constructors, which is the limit"
                );
                return Err(Diagnostic::new(head.name.span, message));
            }
            require_distinct(
                "constructor",
                constructors.iter().map(|constructor| &constructor.name),
            )?;
            let mut selectors = Map::default();
            let mut converted = Vec::new();
            for constructor in constructors {
                let names = constructor.fields.iter().filter_map(|(name, _)| name.as_ref());
                require_distinct(
                    "field or constructor",
                    constructors
                        .iter()
                        .map(|c| &c.name)
                        .filter(|_| names.clone().next().is_some())
                        .chain(names.clone()),
                )?;
                names.chain([&constructor.name]).try_for_each(|name| require_plain(name, head))?;
                converted.push(self.constructor(written, constructor, &mut selectors)?);
            }
            declarations.push(Declaration {
                name: head.name.text.clone(),
                span: head.name.span.range(),
                constructors: converted,
            });
        }
        self.span = first.name.span;
        Ok((parameters(first), declarations))
    }

    /// `selectors` has the type of each field that was named so far.
    fn constructor(
        &self,
        family: &[ast::Datatype],
        written: &ast::Constructor,
        selectors: &mut Map<String, Type>,
    ) -> Result<Constructor> {
        if let Some((_, first_past)) = written.fields.get(MAX_FIELDS) {
            let message =
                format!("there are more than {MAX_FIELDS} fields here, which is the limit");
            return Err(Diagnostic::new(first_past.span, message));
        }
        let named = written.fields.iter().filter_map(|(name, _)| name.as_ref());
        let mut taken: Vec<Term> =
            named.map(|name| Term::var(name.text.as_str(), &Type::bool())).collect();
        let mut fields = Vec::new();
        for (name, text) in &written.fields {
            let ty = self.field_type(family, text)?;
            let Some(name) = name else {
                taken.push(fresh_var(&default_name(text, &ty), &ty, &taken));
                fields.extend(taken.last().cloned());
                continue;
            };
            if *selectors.entry(name.text.clone()).or_insert_with(|| ty.clone()) != ty {
                return Err(Diagnostic::new(
                    text.span,
                    format!("the field `{}` has another type in an earlier constructor", name.text),
                ));
            }
            fields.push(Term::var(name.text.as_str(), &ty));
        }
        let selectors = written.fields.iter().map(|(name, _)| name.is_some()).collect();
        Ok(Constructor { name: written.name.text.clone(), fields, selectors })
    }

    fn field_type(&self, family: &[ast::Datatype], written: &ast::Type) -> Result<Type> {
        let head = &family[0].head;
        let (parameters, misused) = (parameters(head), Cell::new(None));
        let ty = elaborate::ty_with(&self.env, written, &|name, arguments| {
            let member = &family.iter().find(|member| member.head.name.text == name)?.head;
            if arguments != parameters {
                misused.set(Some(member));
            }
            Some(stand_in(name))
        })?;
        if let Some(ast::TypeHead { name, parameters }) = misused.get() {
            let whole: Vec<&str> =
                std::iter::once(name).chain(parameters).map(|word| word.text.as_str()).collect();
            let message = format!(
                "within its declaration, `{}` must be written `{}`",
                name.text,
                whole.join(" ")
            );
            return Err(Diagnostic::new(written.span, message)
                .note("a recursive type keeps its own parameters, in parentheses as a field"));
        }
        let mut used = ty.variables();
        used.retain(|variable| {
            family.iter().all(|member| stand_in(&member.head.name.text) != *variable)
        });
        require_parameters(head, &used, written.span)?;
        Ok(ty)
    }
}
