//! Connectives and binders, on parts that have been read.

use holm_logic::prelude::*;

use crate::syntax::Expr;

/// The one operator of a chain.
pub fn operator<'a>(links: &[(&'a str, Expr)]) -> Result<&'a str> {
    let name = links[0].0;
    match links[1..].iter().find(|link| link.0 != name || !["&", "|", "@"].contains(&name)) {
        Some((other, _)) => fail!("`{other}` after `{name}` needs parentheses"),
        None => Ok(name),
    }
}

/// The binary connective `name` between two formulas.
pub fn connect(name: &str, p: &Term, q: &Term) -> Result<Term> {
    match name {
        "&" => p.and(q),
        "|" => p.or(q),
        "=>" => p.implies(q),
        "<=" => q.implies(p),
        "<=>" => Ok(p.equals(q)?),
        "<~>" => p.equals(q)?.not(),
        "~|" => p.or(q)?.not(),
        "~&" => p.and(q)?.not(),
        _ => fail!("`{name}` cannot stand between formulas"),
    }
}

/// The connective `name` between two or more formulas.
pub fn connect_all(name: &str, mut formulas: Vec<Term>) -> Result<Term> {
    let last = formulas.remove(formulas.len() - 1);
    formulas.iter().try_rfold(last, |right, left| connect(name, left, &right))
}

/// `!!` or `??` on a predicate.
pub fn quantified(name: &str, predicate: Term) -> Result<Term> {
    connective::with(|c| if name == "!!" { &c.forall } else { &c.exists }.call(&[predicate]))
}

/// `binder [variables] : body`, where the variables range over what satisfies `guards`.
pub fn close(binder: &str, variables: &[Term], guards: Vec<Term>, body: Term) -> Result<Term> {
    interrupt::check()?;
    match (binder, variables) {
        ("!", _) => connective::forall(variables, &connective::implication(&guards, &body)?),
        ("?", _) => {
            connective::exists(variables, &connective::conjunction(&[guards, vec![body]].concat())?)
        }
        ("^", _) => Term::abs_all(variables, &body),
        ("@+", [variable]) => connective::select(&Term::abs(variable, &body)?),
        _ => fail!("`{binder}` with these variables is not supported"),
    }
}
