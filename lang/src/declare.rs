//! Runs the declarations that define something, by handing them to the definition packages.
//!
//! The packages are not trusted: `demand` states what each definition must satisfy, and a
//! declaration is accepted only if the facts that it made are those.

mod datatypes;
mod demand;
mod functions;
mod locate;
mod predicates;
mod types;
mod withhold;

use holm_goal::Context;
use holm_logic::{Entry, Env, Space, Term};
use holm_syntax::ast::{self, DeclarationKind, Span};

pub(crate) use withhold::withhold;

use crate::diagnostic::{Diagnostic, Result};

/// Each of a family has an induction rule that speaks of them all, so the work is quadratic at best.
const MAX_MUTUAL: usize = 500;

/// Runs a `def`, `datatype`, `record`, `type`, `typedef` or `inductive`, with its attributes.
/// On an error, `env` stays as it was.
pub fn run(context: &Context, env: &mut Env, declaration: &ast::Declaration) -> Result<()> {
    run_within(context, env, &[], declaration)
}

/// Like [`run`], with variables in scope. Functions and predicates take those that they use as
/// their first parameters.
pub fn run_within(
    context: &Context,
    env: &mut Env,
    locals: &[Term],
    declaration: &ast::Declaration,
) -> Result<()> {
    let mut declarer = Declarer { context, env: env.clone(), locals, span: declaration.span };
    let attributes = &declaration.attributes;
    match &declaration.kind {
        DeclarationKind::Def(definitions) => declarer.functions(definitions, attributes),
        DeclarationKind::Inductive(predicates) => declarer.predicates(predicates, attributes),
        _ if !attributes.is_empty() => {
            Err(Diagnostic::new(attributes[0].name.span, "a type takes no attribute"))
        }
        DeclarationKind::Datatype(datatypes) => declarer.datatypes(datatypes),
        DeclarationKind::Record(head, fields) => declarer.record(head, fields),
        DeclarationKind::Abbreviation(head, ty) => declarer.abbreviation(head, ty),
        DeclarationKind::Typedef(head, predicate, proof) => {
            declarer.typedef(head, predicate, proof)
        }
        _ => Err(Diagnostic::new(declaration.span, "this declaration defines nothing")),
    }?;
    *env = declarer.env;
    Ok(())
}

/// The state of one declaration.
struct Declarer<'a> {
    context: &'a Context<'a>,
    env: Env,
    locals: &'a [Term],
    /// What an error with no place of its own is blamed on.
    span: Span,
}

impl Declarer<'_> {
    /// Runs `step`, and prints its error.
    fn logic<T>(&mut self, step: impl FnOnce(&mut Env) -> holm_logic::Result<T>) -> Result<T> {
        step(&mut self.env).map_err(|error| Diagnostic::from_logic(self.span, &error, &self.env))
    }

    fn prove(&self, goal: &holm_goal::Goal, proof: &ast::Tactic) -> Result<holm_logic::Thm> {
        let context = Context::new(&self.env, self.context.settings, self.context.declaration);
        // The script's own error shows the goal, which an error of the logic cannot.
        let mut failure = None;
        let theorem = self.context.prove(goal, || {
            crate::script::prove(&context, goal.clone(), proof)
                .map_err(|error| failure.insert(error).clone().into())
        });
        theorem.map_err(|error| {
            failure.unwrap_or_else(|| Diagnostic::from_logic(proof.span, &error, &self.env))
        })
    }

    /// Refuses a name that this module has declared already.
    fn require_new(&self, space: Space, name: &ast::Name) -> Result<()> {
        let is_own = |entry: &&Entry| entry.module() == self.env.module() && entry.item().is_ok();
        match self.env.get(space, &name.text).filter(is_own) {
            None => Ok(()),
            Some(entry) => {
                Err(Diagnostic::new(name.span, format!("`{}` is already declared", name.text))
                    .note(format!("the first is on line {}", entry.source().line)))
            }
        }
    }

    /// The `locals` that are free in any of `terms`.
    fn used_locals<'t>(&self, terms: impl Iterator<Item = &'t Term> + Clone) -> Vec<Term> {
        let is_used = |local: &&Term| terms.clone().any(|term| term.has_free(local));
        self.locals.iter().filter(is_used).cloned().collect()
    }

    fn tag(&mut self, entry: &Entry, attribute: &ast::Attribute) {
        let arguments: Vec<&str> = attribute.arguments.iter().map(|a| a.text.as_str()).collect();
        match attribute.name.text.as_str() {
            "simp" => holm_goal::mark_rule(&mut self.env, entry, "simp"),
            key => self.env.tag(entry, key, &arguments.join(" ")),
        }
    }
}

/// Refuses a name that `names` holds twice.
fn require_distinct<'n>(what: &str, names: impl Iterator<Item = &'n ast::Name>) -> Result<()> {
    let mut seen = holm_logic::Set::default();
    for name in names {
        if !seen.insert(&name.text) {
            return Err(Diagnostic::new(
                name.span,
                format!("there is already a {what} `{}`", name.text),
            ));
        }
    }
    Ok(())
}

/// Refuses more than [`MAX_MUTUAL`] things that are declared together.
fn require_few<'n>(what: &str, mut names: impl Iterator<Item = &'n ast::Name>) -> Result<()> {
    let Some(name) = names.nth(MAX_MUTUAL) else { return Ok(()) };
    let message = format!("`and` joins more than {MAX_MUTUAL} {what} here, which is the limit");
    Err(Diagnostic::new(name.span, message).note("join only those that refer to each other"))
}
