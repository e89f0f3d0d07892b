//! `type` and `typedef`

use holm_define::typedef;
use holm_goal::Goal;
use holm_logic::{Item, Space, Type, TypeExt};
use holm_syntax::ast::{self, Span};

use super::{Declarer, demand, require_distinct};
use crate::diagnostic::{Diagnostic, Result};
use crate::elaborate;

/// Refuses a type variable among `used` that is not a parameter of `head`.
pub(super) fn require_parameters(head: &ast::TypeHead, used: &[Type], span: Span) -> Result<()> {
    let parameters = parameters(head);
    let Some(stray) = used.iter().find(|variable| !parameters.contains(variable)) else {
        return Ok(());
    };
    let name = &head.name.text;
    Err(Diagnostic::new(
        span,
        format!("the type variable `{stray:?}` is not a parameter of `{name}`"),
    )
    .note(format!("declare it after the name: `{name} {stray:?}`")))
}

/// The type variables after a type's name.
pub(super) fn parameters(head: &ast::TypeHead) -> Vec<Type> {
    head.parameters.iter().map(|name| Type::var(&name.text[1..])).collect()
}

impl Declarer<'_> {
    /// Checks the name and parameters of a new type.
    pub(super) fn require_head(&mut self, head: &ast::TypeHead) -> Result<()> {
        self.span = head.name.span;
        self.require_new(Space::Type, &head.name)?;
        require_distinct("parameter", head.parameters.iter())
    }

    pub(super) fn abbreviation(&mut self, head: &ast::TypeHead, written: &ast::Type) -> Result<()> {
        self.require_head(head)?;
        let ty = elaborate::ty(&self.env, written)?;
        require_parameters(head, &ty.variables(), written.span)?;
        self.env.declare(&head.name.text, Item::Abbreviation(parameters(head), ty));
        Ok(())
    }

    pub(super) fn typedef(
        &mut self,
        head: &ast::TypeHead,
        written: &ast::Term,
        proof: &ast::Tactic,
    ) -> Result<()> {
        self.require_head(head)?;
        let predicate = elaborate::term(&self.env, &[], written, None)?;
        if !predicate.ty().as_fun().is_some_and(|(_, range)| range.is_bool()) {
            return Err(Diagnostic::new(written.span, "a `typedef` needs a predicate here")
                .note("write which values belong to the type, as in `fun (n : int) => 0 < n`"));
        }
        require_parameters(head, &predicate.type_variables(), written.span)?;
        let claim = self.logic(|_| typedef::inhabited(&predicate))?;
        let proof = self.prove(&Goal::new(&[], claim), proof)?;
        let name = &head.name.text;
        self.logic(|env| typedef::declare(env, name, &parameters(head), &predicate, &proof))?;
        self.logic(|env| demand::typedef(env, name, &predicate))
    }
}
