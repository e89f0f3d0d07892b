//! A tactic call as written, handed to the tactic that reads it.

use std::rc::Rc;

use holm_goal::{Argument, Call, Context, Expr, Given, Goal, Location, Pattern, Tactic};
use holm_logic::prelude::*;
use holm_syntax::ast::{self, PatternKind, TermKind};

use super::fact::Reader;
use super::locals;
use crate::elaborate;

/// The tactic that `written` names, if the call has only clauses that its syntax shows.
pub fn tactic<'c>(context: &'c Context, written: &ast::Call) -> Result<&'c Tactic> {
    let (registry, name) = (&context.settings.registry, &written.name.text);
    let Some(tactic) = registry.get(name) else {
        let error = error!("there is no tactic `{name}`").at(written.name.span.range());
        let names = registry.tactics().iter().map(|tactic| tactic.name);
        let advice = super::advice::counterpart(name)
            .map(|own| format!("here that is {own}"))
            .or_else(|| elaborate::did_you_mean(name, names))
            .or_else(|| Some("`:help tactics` in the REPL lists them".into()));
        return Err(advice.into_iter().fold(error, |error, advice| error.note(error!("{advice}"))));
    };
    let words: Vec<&str> =
        tactic.syntax.split(|c: char| c.is_whitespace() || "()|".contains(c)).collect();
    let clauses = [
        (written.only, "only"),
        (written.label.is_some(), ":"),
        (written.using.is_some(), "using"),
        (!written.generalizing.is_empty(), "generalizing"),
        (!written.with.is_empty(), "with"),
        (written.at.is_some(), "at"),
    ];
    let used = clauses.into_iter().filter(|clause| clause.0).map(|clause| clause.1);
    let mut used = used.chain(written.options.iter().map(|(option, _)| option.text.as_str()));
    let takes_nothing = |form: &str| {
        let first = form.split_whitespace().nth(1);
        first.is_none_or(|word| clauses.iter().any(|clause| clause.1 == word && word != "only"))
    };
    let error = match used.find(|clause| !words.contains(clause)) {
        Some(clause) => error!("`{name}` takes no `{clause}`"),
        None if !written.arguments.is_empty() && tactic.syntax.split(" | ").all(takes_nothing) => {
            error!("`{name}` takes no argument").note(error!("is a `;` missing after it?"))
        }
        None => return Ok(tactic),
    };
    Err(error.note(error!("it is written `{}`", tactic.syntax)))
}

pub fn call(written: &ast::Call) -> Call {
    let name = |name: &ast::Name| Name::from(name.text.as_str());
    Call {
        only: written.only,
        options: written
            .options
            .iter()
            .map(|(option, value)| (name(option), argument(value)))
            .collect(),
        label: written.label.as_ref().map(name),
        arguments: written.arguments.iter().map(argument).collect(),
        using: written.using.as_ref().map(argument),
        generalizing: written.generalizing.iter().map(name).collect(),
        with: written.with.iter().map(pattern).collect(),
        at: written.at.as_ref().map(|at| Location {
            hypotheses: at.hypotheses.iter().map(name).collect(),
            target: at.goal,
            everywhere: at.everywhere,
        }),
    }
}

pub fn pattern(written: &ast::Pattern) -> Pattern {
    match &written.kind {
        PatternKind::Name(name) => Pattern::Name(name.as_str().into()),
        PatternKind::Wildcard => Pattern::Wildcard,
        PatternKind::Tuple(parts) => Pattern::Tuple(parts.iter().map(pattern).collect()),
        PatternKind::Alternatives(parts) => {
            Pattern::Alternatives(parts.iter().map(pattern).collect())
        }
    }
}

fn argument(written: &ast::Term) -> Argument {
    Rc::new(Written(written.clone()))
}

struct Written(ast::Term);

impl Expr for Written {
    fn as_name(&self) -> Option<&str> {
        self.0.as_name()
    }

    fn as_number(&self) -> Option<u64> {
        if let TermKind::Number(value) = &self.0.kind { value.try_into().ok() } else { None }
    }

    fn is_star(&self) -> bool {
        matches!(&self.0.kind, TermKind::Operator(symbol) if symbol == "*")
    }

    fn as_list(&self) -> Option<Vec<Argument>> {
        if let TermKind::List(items) = &self.0.kind {
            Some(items.iter().map(argument).collect())
        } else {
            None
        }
    }

    fn words(&self) -> Vec<Argument> {
        self.0.words().into_iter().map(argument).collect()
    }

    fn pattern(&self) -> Result<Pattern> {
        let written =
            ast::Pattern::from_term(&self.0).map_err(crate::diagnostic::Diagnostic::from)?;
        Ok(pattern(&written))
    }

    fn term(&self, context: &Context, goal: &Goal, expected: Option<&Type>) -> Result<Term> {
        Ok(elaborate::term(context.env, &locals(goal), &self.0, expected)?)
    }

    fn facts(&self, context: &Context, goal: &Goal) -> Result<Vec<Given>> {
        Reader::new(context.env, goal).facts(&self.0)
    }

    fn prove(&self, context: &Context, goal: &Goal, claim: &Term) -> Result<Thm> {
        Reader::new(context.env, goal).prove(&self.0, claim)
    }

    fn span(&self) -> std::ops::Range<usize> {
        self.0.span.range()
    }
}
