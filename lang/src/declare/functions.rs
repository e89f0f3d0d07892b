//! `def`

use std::cell::Cell;
use std::ops::Range;

use holm_define::function::{self, Definition, Text};
use holm_goal::Goal;
use holm_logic::Space;
use holm_logic::prelude::{Propositional, Term, Thm};
use holm_syntax::ast;

use super::{Declarer, demand, locate, require_few};
use crate::diagnostic::{Diagnostic, Result};
use crate::elaborate;

/// The text of the definitions, for the package to ask about.
struct Written<'a> {
    declarer: &'a Declarer<'a>,
    definitions: &'a [ast::Definition],
    /// The error of a proof, which shows its goal as no error of the logic can.
    failure: Cell<Option<Diagnostic>>,
}

impl Written<'_> {
    fn proof(&self, function: usize) -> Option<&ast::Tactic> {
        self.definitions[function].decreasing.as_ref()?.proof.as_ref()
    }
}

impl Text for Written<'_> {
    fn has_proof(&self, function: usize) -> bool {
        self.proof(function).is_some()
    }

    fn prove(&self, function: usize, goal: &Goal) -> holm_logic::Result<Thm> {
        let Some(proof) = self.proof(function) else { return ().prove(function, goal) };
        Ok(self
            .declarer
            .prove(goal, proof)
            .inspect_err(|error| self.failure.set(Some(error.clone())))?)
    }

    fn locate(&self, function: usize, call: &Term) -> Option<Range<usize>> {
        locate::call(&self.definitions[function].body, call).map(ast::Span::range)
    }
}

impl Declarer<'_> {
    pub(super) fn functions(
        &mut self,
        written: &[ast::Definition],
        attributes: &[ast::Attribute],
    ) -> Result<()> {
        require_few("functions", written.iter().map(|definition| &definition.name))?;
        written
            .iter()
            .try_for_each(|definition| self.require_new(Space::Fact, &definition.name))?;
        self.span = written[0].name.span;
        let definitions = self.definitions(written)?;
        let fixed = self.used_locals(definitions.iter().map(|definition| &definition.body));
        let mut env = self.env.clone();
        let text = Written { declarer: self, definitions: written, failure: Cell::new(None) };
        function::declare(self.context, &mut env, &fixed, &definitions, &text)
            .and_then(|()| demand::functions(&env, &fixed, &definitions))
            .map_err(|error| {
                text.failure
                    .take()
                    .unwrap_or_else(|| Diagnostic::from_logic(self.span, &error, &self.env))
            })?;
        self.env = env;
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

    fn definitions(&mut self, written: &[ast::Definition]) -> Result<Vec<Definition>> {
        let convert = |elaborate::Definition { function, parameters, body, measures }| Definition {
            function,
            parameters,
            body,
            measures,
        };
        let mut definitions: Vec<_> = elaborate::definitions(&self.env, self.locals, written)?
            .into_iter()
            .map(convert)
            .collect();
        if !function::are_recursive(&definitions) {
            return match written.iter().find_map(|definition| definition.decreasing.as_ref()) {
                Some(clause) => Err(Diagnostic::new(
                    clause.measures[0].span,
                    "this definition is not recursive, so it needs no measure",
                )),
                None => Ok(definitions),
            };
        }
        // Recursion may be on a variable that the body's `fun` binds.
        let functions: Vec<Term> = definitions.iter().map(|own| own.function.clone()).collect();
        for (definition, text) in definitions.iter_mut().zip(written) {
            let avoid = [self.locals, &functions, &definition.parameters].concat();
            let (more, body) = self.logic(|_| definition.body.strip_abs(&avoid))?;
            definition.parameters.extend(more);
            definition.body = body;
            if definition.parameters.is_empty() {
                let message = format!(
                    "`{}` is defined by recursion, so it needs a parameter",
                    text.name.text
                );
                return Err(Diagnostic::new(text.name.span, message));
            }
        }
        Ok(definitions)
    }
}
