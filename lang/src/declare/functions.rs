//! `def`

use holm_define::function::{self, Definition};
use holm_logic::Space;
use holm_syntax::ast;

use super::{Declarer, demand};
use crate::diagnostic::Result;
use crate::elaborate;

impl Declarer<'_> {
    pub(super) fn functions(
        &mut self,
        written: &[ast::Definition],
        attributes: &[ast::Attribute],
    ) -> Result<()> {
        written
            .iter()
            .try_for_each(|definition| self.require_new(Space::Fact, &definition.name))?;
        let convert = |elaborate::Definition { function, parameters, body, measures }| Definition {
            function,
            parameters,
            body,
            measures,
        };
        let definitions: Vec<_> = elaborate::definitions(&self.env, self.locals, written)?
            .into_iter()
            .map(convert)
            .collect();
        let fixed = self.used_locals(definitions.iter().map(|definition| &definition.body));
        self.span = written[0].name.span;
        let context = self.context;
        self.logic(|env| function::declare(context, env, &fixed, &definitions))?;
        self.logic(|env| demand::functions(env, &fixed, &definitions))?;
        for (definition, attribute) in
            written.iter().flat_map(|d| attributes.iter().map(move |a| (d, a)))
        {
            let Some(whole) = self.env.get(Space::Fact, &definition.name.text) else { continue };
            let by_pattern =
                self.env.companion(whole, Space::Fact, &format!("{}.equations", whole.name()));
            let entry =
                by_pattern.filter(|_| attribute.name.text == "simp").unwrap_or(whole).clone();
            self.tag(&entry, attribute);
        }
        Ok(())
    }
}
