//! `inductive`

use holm_define::inductive::{self, Rule};
use holm_logic::Space;
use holm_logic::prelude::*;
use holm_syntax::ast;

use super::{Declarer, demand, require_distinct, require_few};
use crate::diagnostic::{self, Diagnostic};
use crate::elaborate;

/// The facts that each predicate gets, whose names no rule may take.
const RESERVED: [&str; 3] = ["cases", "induct", "mutual_induct"];

/// The most rules of one declaration. Its induction has a case for each.
const MAX_RULES: usize = 5_000;

/// `claim` with all its variables before all its premises.
fn rule(written: &ast::Statement, claim: &Term, taken: &[Term]) -> Result<Rule> {
    let (mut variables, mut premises, mut conclusion) = (Vec::new(), Vec::new(), claim.clone());
    while matches!(conclusion.formula(), Formula::Forall(_) | Formula::Imp(..)) {
        let (more, body) = conclusion.strip_forall(&[taken, &variables].concat())?;
        let (own, rest) = body.strip_imp();
        if more.is_empty() && own.is_empty() {
            break;
        }
        variables.extend(more);
        premises.extend(own.into_iter().cloned());
        conclusion = rest.clone();
    }
    Ok(Rule {
        name: written.name.text.clone(),
        span: written.claim.span.range(),
        variables,
        premises,
        conclusion,
    })
}

/// The predicates as variables that no longer take the `parameters`, and the rules in their terms.
fn rules(
    written: &[ast::Inductive],
    elaborated: &[elaborate::Inductive],
    locals: &[Term],
) -> Result<(Vec<Term>, Vec<Rule>)> {
    let parameters = &elaborated[0].parameters;
    let mut uses = Vec::new();
    for (text, elaborate::Inductive { predicate, parameters: own, .. }) in
        written.iter().zip(elaborated)
    {
        let (name, at) = (&text.name.text, text.name.span.range());
        if own != parameters {
            return Err(error!(
                "`{name}` must have the same parameters as `{}`",
                written[0].name.text
            )
            .at(at));
        }
        let applied = predicate.apply(parameters)?;
        if !applied.ty().uncurry().1.is_bool() {
            return Err(
                error!("`{name}` has type {}, which does not end in `bool`", applied.ty()).at(at)
            );
        }
        uses.push((Term::var(name.as_str(), applied.ty()), applied));
    }
    let predicates: Vec<Term> = uses.iter().map(|(variable, _)| variable.clone()).collect();
    let (taken, mut rules) = ([locals, parameters, &predicates].concat(), Vec::new());
    for ((text, own), predicate) in written.iter().zip(elaborated).zip(&predicates) {
        for (statement, claim) in text.rules.iter().zip(&own.rules) {
            let at = statement.claim.span.range();
            let claim = claim.replace(&mut |part| {
                uses.iter().find(|(_, applied)| applied == part).map(|(v, _)| v.clone())
            })?;
            if let Some(misused) = elaborated
                .iter()
                .find(|other| !parameters.is_empty() && claim.has_free(&other.predicate))
            {
                return Err(error!(
                    "this rule must use {} with its parameters as they are: {}",
                    misused.predicate,
                    misused.predicate.apply(parameters)?
                )
                .note(error!(
                    "an argument that varies belongs after the colon, in the predicate's type"
                ))
                .at(at));
            }
            let rule = rule(statement, &claim, &taken)?;
            let (head, arguments) = rule.conclusion.spine();
            if head != predicate {
                return Err(error!(
                    "a rule of `{}` must end in it, but this ends in {}",
                    text.name.text, rule.conclusion
                )
                .at(at));
            } else if arguments
                .iter()
                .any(|argument| predicates.iter().any(|own| argument.has_free(own)))
            {
                return Err(error!(
                    "the arguments of {} cannot use what is being defined",
                    rule.conclusion
                )
                .at(at));
            }
            rules.push(rule);
        }
    }
    Ok((predicates, rules))
}

impl Declarer<'_> {
    /// The attributes go to the rules.
    pub(super) fn predicates(
        &mut self,
        written: &[ast::Inductive],
        attributes: &[ast::Attribute],
    ) -> diagnostic::Result<()> {
        require_few("predicates", written.iter().map(|predicate| &predicate.name))?;
        if let Some(rule) = written.iter().flat_map(|predicate| &predicate.rules).nth(MAX_RULES) {
            let message = format!("this makes more than {MAX_RULES} rules, which is the limit");
            return Err(Diagnostic::new(rule.name.span, message));
        }
        for predicate in written {
            self.require_new(Space::Constant, &predicate.name)?;
            if let Some(own) =
                predicate.parameters.iter().find(|p| p.name.text == predicate.name.text)
            {
                return Err(elaborate::taken(&own.name.text, own.name.span));
            }
            require_distinct("rule", predicate.rules.iter().map(|rule| &rule.name))?;
            if let Some(rule) =
                predicate.rules.iter().find(|rule| RESERVED.contains(&&*rule.name.text))
            {
                let message = format!(
                    "`{}.{}` is made for you: give the rule another name",
                    predicate.name.text, rule.name.text
                );
                return Err(Diagnostic::new(rule.name.span, message));
            }
        }
        self.span = written[0].name.span;
        let (elaborated, locals) =
            (elaborate::inductives(&self.env, self.locals, written)?, self.locals);
        let fixed = [
            self.used_locals(elaborated.iter().flat_map(|own| &own.rules)),
            elaborated[0].parameters.clone(),
        ]
        .concat();
        self.logic(|env| {
            let (predicates, rules) = rules(written, &elaborated, locals)?;
            inductive::declare(env, &fixed, &predicates, &rules)?;
            demand::predicates(env, &fixed, &predicates, &rules)
        })?;
        for (predicate, rule) in written
            .iter()
            .flat_map(|predicate| predicate.rules.iter().map(move |rule| (predicate, rule)))
        {
            let Some(entry) = self
                .env
                .get(Space::Fact, &format!("{}.{}", predicate.name.text, rule.name.text))
                .cloned()
            else {
                continue;
            };
            attributes.iter().for_each(|attribute| self.tag(&entry, attribute));
        }
        Ok(())
    }
}
