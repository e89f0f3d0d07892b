//! Gives a statement's sorts, symbols and hypotheses names that can be typed.

use holm_goal::{Goal, Hypothesis};
use holm_logic::prelude::*;
use holm_syntax::lexer::{SOFT_DECLARATION_WORDS, SOFT_TACTIC_WORDS};

use super::statement::Statement;

/// Names that a variable had better not hide, since printed terms and patterns use them.
const NEEDED: [&str; 4] = ["true", "false", "trigger", "rfl"];

/// The longest name that is kept whole.
const MAX_LENGTH: usize = 80;

/// Names to use in place of the verifier's.
#[derive(Default)]
pub struct Wishes {
    pub types: Map<Type, Name>,
    pub symbols: Map<Term, Name>,
    /// By their place in the statement.
    pub hypotheses: Map<usize, Name>,
}

/// The letters, digits and primes of `text`, with `_` for each run of anything else.
pub fn identifier(text: &str, fallback: &str) -> String {
    let words = text.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '\''));
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    let mut name = format!("{:.MAX_LENGTH$}", joined.trim_start_matches(['_', '\'']));
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name.insert_str(0, fallback);
    }
    let is_taken = [SOFT_DECLARATION_WORDS, SOFT_TACTIC_WORDS, &NEEDED]
        .iter()
        .any(|words| words.contains(&name.as_str()));
    if is_taken || !holm_syntax::is_name(&name) { name + "_" } else { name }
}

/// A different name for each of some things: its wish, else its own, else its own and a number.
fn assign(things: &[(Option<&Name>, String)]) -> Vec<Name> {
    let mut taken = Set::<Name>::default();
    let mut names: Vec<Option<Name>> = Vec::new();
    names.extend(things.iter().map(|(wish, _)| wish.cloned().filter(|w| taken.insert(w.clone()))));
    for (name, (_, own)) in names.iter_mut().zip(things).filter(|(name, _)| name.is_none()) {
        *name = Some(Name::from(own.as_str())).filter(|own| taken.insert(own.clone()));
    }
    let mut counts = Map::<&str, usize>::default();
    for (name, (_, own)) in names.iter_mut().zip(things) {
        let joint = if own.ends_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
        while name.is_none() {
            let count = counts.entry(own).or_default();
            *count += 1;
            let numbered = Name::from(format!("{own}{joint}{count}"));
            *name = Some(numbered).filter(|numbered| taken.insert(numbered.clone()));
        }
    }
    names.into_iter().flatten().collect()
}

/// The name of a type variable.
pub fn type_name(ty: &Type) -> Option<&Name> {
    if let TypeKind::Var(name) = ty.kind() { Some(name) } else { None }
}

impl Statement {
    /// This statement under the verifier's names, as far as they can be typed.
    pub fn readable(&self) -> Result<Goal> {
        self.renamed(&Wishes::default())
    }

    /// The goal has the hypotheses in their order. Those nearest the target get the plainest names.
    pub fn renamed(&self, wishes: &Wishes) -> Result<Goal> {
        let claims = self.claims();
        let whole =
            connective::conjunction(&[std::slice::from_ref(&self.target), &claims].concat())?;
        let (sorts, symbols) = (whole.type_variables(), whole.free_vars());
        let own = |name: Option<&Name>, fallback| identifier(name.map_or("", |n| n), fallback);
        let wanted = |ty| (wishes.types.get(ty), own(type_name(ty), "t").replace('\'', "_"));
        let names = assign(&sorts.iter().map(wanted).collect::<Vec<_>>());
        let types: Vec<_> = sorts.iter().cloned().zip(names.into_iter().map(Type::var)).collect();

        let of_symbols =
            symbols.iter().map(|each| (wishes.symbols.get(each), own(each.as_var(), "x")));
        let of_hypotheses = self.hypotheses.iter().enumerate();
        let of_hypotheses = of_hypotheses
            .map(|(index, each)| (wishes.hypotheses.get(&index), identifier(&each.name, "h")));
        let mut names = assign(&of_symbols.chain(of_hypotheses).collect::<Vec<_>>()).into_iter();
        let mut terms = Vec::new();
        for (symbol, name) in symbols.iter().zip(&mut names) {
            let symbol = symbol.subst(&types, &[])?;
            terms.push((symbol.clone(), Term::var(name, symbol.ty())));
        }
        let variables: Vec<Term> = terms.iter().map(|(_, renamed)| renamed.clone()).collect();
        // One substitution for all, since each costs as much as there are symbols.
        let mut rest = &whole.subst(&types, &terms)?;
        let mut parts = Vec::new();
        while let Formula::And(first, others) = rest.formula()
            && parts.len() < claims.len()
        {
            parts.push(first.clone());
            rest = others;
        }
        parts.push(rest.clone());
        let mut goal = Goal::new(&variables, parts.remove(0));
        for (claim, name) in parts.into_iter().zip(names) {
            goal.hypotheses.push_back(Hypothesis { name, claim });
        }
        Ok(goal)
    }
}
