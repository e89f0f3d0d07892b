//! The facts that a step names, to blame when repeating it does not end.

use holm_logic::prelude::*;
use holm_syntax::ast::{self, TacticKind, TermKind};

/// Adds to `error` the facts in the lists of `step`, as in `rw [h, <- add_comm a]`.
pub fn blame(error: Error, step: &ast::Tactic) -> Error {
    let mut names = Vec::new();
    collect(step, &mut names);
    if names.is_empty() { error } else { error.note(error!("it keeps using {}", names.join(", "))) }
}

fn collect(step: &ast::Tactic, names: &mut Vec<String>) {
    match &step.kind {
        TacticKind::Call(call) => {
            for argument in &call.arguments {
                let TermKind::List(facts) = &argument.kind else { continue };
                for name in facts.iter().filter_map(head).map(|name| format!("`{name}`")) {
                    if !names.contains(&name) {
                        names.push(name);
                    }
                }
            }
        }
        TacticKind::Block(steps) | TacticKind::Sequence(steps) | TacticKind::First(steps) => {
            steps.iter().for_each(|step| collect(step, names));
        }
        TacticKind::Try(step) | TacticKind::Repeat(step) | TacticKind::AllGoals(step) => {
            collect(step, names);
        }
        TacticKind::Then(first, second) => [first, second].iter().for_each(|s| collect(s, names)),
        _ => {}
    }
}

fn head(fact: &ast::Term) -> Option<&str> {
    match &fact.kind {
        TermKind::Reversed(inner) | TermKind::Apply(inner, _) => head(inner),
        _ => fact.as_name(),
    }
}
