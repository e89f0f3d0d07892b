//! Finds facts by name, by constant and by pattern.

use holm_logic::prelude::*;
use holm_logic::{Entry, Space};
use holm_syntax::ast::{self, Binder, Quantifier, Span, TermKind};
use holm_syntax::lexer::{self, Token};

use crate::diagnostic::{Diagnostic, Result};
use crate::{elaborate, names};

/// One thing that a fact must satisfy.
enum Criterion {
    /// Its name holds this text, or its claim one of these constants.
    Word(String, Vec<Const>),
    Pattern(Pattern),
}

/// A term that a part of the claim must be like.
struct Pattern {
    term: Term,
    /// The variables that stand for any term.
    wild: Vec<Term>,
    /// Whether the query says which types it means. If not, `+` is any type's.
    is_typed: bool,
}

/// The facts that satisfy all the comma-separated criteria of `query`, the simplest first.
///
/// A criterion is a `"part of a name"`, a word, which may also be a constant that the fact
/// mentions, or a pattern, in which `_` and unknown names stand for any term.
pub fn find(env: &Env, locals: &[Term], query: &str) -> Result<Vec<(Entry, Fact)>> {
    let criteria = parts(query).into_iter().map(|span| criterion(env, locals, query, span));
    let criteria = criteria.collect::<Result<Vec<_>>>()?;
    let mut found = Vec::new();
    for entry in env.entries().filter(|entry| entry.space() == Space::Fact && !entry.is_hidden()) {
        let is_latest =
            env.get(Space::Fact, entry.name()).map(Entry::address) == Some(entry.address());
        if is_latest && criteria.iter().all(|criterion| criterion.accepts(entry)) {
            found.extend(entry.fact().ok().map(|fact| (entry.clone(), fact)));
        }
    }
    found.sort_by_key(|(entry, fact)| (entry.in_library(), fact.claim().size()));
    Ok(found)
}

/// The stretches between the commas that belong to no bracket and no quantifier.
fn parts(query: &str) -> Vec<Span> {
    let (mut parts, mut start) = (Vec::new(), 0);
    let (mut depth, mut open_binders) = (0, 0);
    for (token, span) in lexer::tokens(query) {
        match token {
            Token::Fixed("(" | "[" | ".[" | "{" | "⟨" | "match") => depth += 1,
            Token::Fixed(")" | "]" | "}" | "⟩" | "end") => depth -= 1,
            _ if depth > 0 => {}
            Token::Fixed("forall" | "exists" | "exists!" | "select") => open_binders += 1,
            Token::Fixed(",") if open_binders > 0 => open_binders -= 1,
            Token::Fixed(",") => {
                parts.push(Span::new(std::mem::replace(&mut start, span.end), span.start))
            }
            _ => {}
        }
    }
    parts.push(Span::new(start, query.len()));
    parts
}

fn criterion(env: &Env, locals: &[Term], query: &str, span: Span) -> Result<Criterion> {
    // Blanks in place of what comes before keep the spans those of the whole query.
    let text = " ".repeat(span.start) + &query[span.range()];
    let tokens = lexer::tokens(&text);
    let is_local =
        |name: &str| locals.iter().any(|local| local.as_var().is_some_and(|own| **own == *name));
    match tokens[..] {
        [(Token::Name(word) | Token::Fixed(word), _)] if !is_local(word) => {
            return Ok(Criterion::Word(word.into(), names::meanings(env, word)));
        }
        [(Token::String(quoted), _)] => {
            return Ok(Criterion::Word(quoted.trim_matches('"').into(), Vec::new()));
        }
        _ => {}
    }
    let body = match tokens[..] {
        [(Token::Operator(symbol), span)] => {
            ast::Term { kind: TermKind::Operator(symbol.into()), span }
        }
        _ => holm_syntax::parse_term(&text)?,
    };
    let mut unknown: Vec<Binder> = Vec::new();
    let mut is_typed = false;
    for (token, span) in tokens {
        is_typed |= token == Token::Fixed(":");
        let Token::Name(name) = token else { continue };
        let root = name.split('.').next().unwrap_or(name);
        let is_constant = !names::meanings(env, name).is_empty();
        is_typed |= is_local(root) || (is_constant && root != name);
        // A longer name is more likely a misspelt constant than a variable.
        if root.chars().count() <= 2
            && !is_constant
            && !is_local(root)
            && unknown.iter().all(|b| b.name.text != root)
        {
            unknown.push(Binder {
                name: ast::Name { text: root.into(), span },
                ty: None,
                pattern: None,
            });
        }
    }
    let count = unknown.len();
    let function =
        ast::Term { kind: TermKind::Bind(Quantifier::Fun, unknown.into(), body.into()), span };
    let elaborate::Open { mut term, holes: mut wild, .. } =
        elaborate::open_term(env, locals, &function, None, &[])?;
    for _ in 0..count {
        let (variable, body) =
            term.open(locals).map_err(|error| Diagnostic::from_logic(span, &error, env))?;
        wild.push(variable);
        term = body;
    }
    Ok(Criterion::Pattern(Pattern { term, wild, is_typed }))
}

impl Criterion {
    fn accepts(&self, entry: &Entry) -> bool {
        let any_part = |is_wanted: &dyn Fn(&Term) -> bool| {
            entry.fact().is_ok_and(|fact| fact.claim().subterms().any(is_wanted))
        };
        match self {
            Criterion::Word(word, constants) => {
                let is_meant = |part: &Term| part.as_const().is_some_and(|c| constants.contains(c));
                entry.name().contains(word) || (!constants.is_empty() && any_part(&is_meant))
            }
            Criterion::Pattern(pattern) => any_part(&|part| {
                let flipped = || part.as_eq().and_then(|(left, right)| right.equals(left).ok());
                let is_like = |part: &Term| pattern.is_like(&pattern.term, part, &mut Vec::new());
                is_like(part)
                    || (pattern.term.as_eq().is_some() && flipped().as_ref().is_some_and(is_like))
            }),
        }
    }
}

/// The value of a numeral of any type.
fn numeral(term: &Term) -> Option<dashu_int::UBig> {
    let cast =
        term.as_app().filter(|(f, _)| f.as_const().is_some_and(|c| c.name().ends_with(".of_nat")));
    number::as_nat(cast.map_or(term, |(_, number)| number))
}

impl Pattern {
    fn is_like(&self, pattern: &Term, term: &Term, values: &mut Vec<(Term, Term)>) -> bool {
        if self.is_typed && !pattern.ty().matches(term.ty(), &mut Vec::new()) {
            return false;
        } else if let Some(value) = numeral(pattern) {
            return numeral(term) == Some(value);
        }
        match (pattern.kind(), term.kind()) {
            (Kind::Var(_), _) if self.wild.contains(pattern) => {
                values.push((pattern.clone(), term.clone()));
                values.iter().all(|(variable, value)| variable != pattern || value == term)
            }
            // A variable of the goal is an instance of a fact's variable.
            (Kind::Var(_), Kind::Var(_) | Kind::Bound(_)) => true,
            (Kind::Const(a), Kind::Const(b)) if self.is_typed => a == b,
            (Kind::Const(a), Kind::Const(b)) => {
                names::last_part(a.name()) == names::last_part(b.name())
            }
            (Kind::App(f, x), Kind::App(g, y)) => {
                self.is_like(f, g, values) && self.is_like(x, y, values)
            }
            (Kind::Abs(_, a), Kind::Abs(_, b)) => self.is_like(a, b, values),
            (Kind::Bound(i), Kind::Bound(j)) => i == j,
            _ => false,
        }
    }
}
