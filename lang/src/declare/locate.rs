//! Finds the place in the source of a recursive call. Terms keep no places, so it goes by names.

use holm_logic::prelude::*;
use holm_syntax::ast::{self, Link, Span, TermKind};

use crate::names::last_part;

/// In bytes.
const LONGEST_CALL: usize = 2_000;

fn children(term: &ast::Term) -> Vec<&ast::Term> {
    match &term.kind {
        TermKind::Apply(head, arguments) => std::iter::once(&**head).chain(&**arguments).collect(),
        TermKind::Chain(links) => links
            .iter()
            .filter_map(|link| if let Link::Operand(term) = link { Some(term) } else { None })
            .collect(),
        TermKind::Field(part, _) | TermKind::Ascribe(part, _) | TermKind::Bind(_, _, part) => {
            vec![part]
        }
        TermKind::Index(first, second) | TermKind::Let(_, first, second) => vec![first, second],
        TermKind::If(condition, yes, no) => vec![condition, yes, no],
        TermKind::Match(subject, arms) => {
            std::iter::once(&**subject).chain(arms.iter().map(|arm| &arm.body)).collect()
        }
        TermKind::Tuple(items) | TermKind::List(items) | TermKind::Set(items) => {
            items.iter().collect()
        }
        TermKind::Record(base, fields) => {
            base.as_deref().into_iter().chain(fields.iter().map(|field| &field.1)).collect()
        }
        _ => Vec::new(),
    }
}

/// The word by which text and term are compared. A variable may have been given a number.
fn stem(name: &str) -> String {
    let name = match last_part(name) {
        "+" => "add",
        "-" => "sub",
        "*" => "mul",
        "/" => "div",
        "%" => "mod",
        "::" => "Cons",
        "++" => "append",
        name => name,
    };
    name.trim_end_matches(|c: char| c.is_ascii_digit()).into()
}

fn written_words(term: &ast::Term, words: &mut Vec<String>) {
    match &term.kind {
        TermKind::Name(name) => words.push(stem(name)),
        TermKind::Number(value) => words.push(value.to_string()),
        TermKind::Chain(links) => {
            words.extend(links.iter().filter_map(|link| {
                if let Link::Operator(symbol) = link { Some(stem(&symbol.text)) } else { None }
            }));
        }
        _ => {}
    }
    children(term).into_iter().for_each(|child| written_words(child, words));
}

fn words(term: &Term, found: &mut Vec<String>) {
    let (head, arguments) = term.spine();
    if let Some(value) = number::as_numeral(term) {
        found.push(value.to_string());
    } else if term.size() < 10_000 {
        found.extend(head.as_var().or(head.as_const().map(Const::name)).map(|name| stem(name)));
        arguments.into_iter().for_each(|argument| words(argument, found));
    }
}

/// How many words only one of the lists has.
fn distance(written: &[String], wanted: &[String]) -> usize {
    let mut left: Vec<&String> = wanted.iter().collect();
    let is_missing = |word: &&String| {
        left.iter().position(|own| own == word).map(|place| left.remove(place)).is_none()
    };
    written.iter().filter(is_missing).count() + left.len()
}

/// The use in `body` of the function of `call` that is most like `call`.
pub(super) fn call(body: &ast::Term, call: &Term) -> Option<Span> {
    let (name, mut wanted) = (last_part(call.head().as_var()?), Vec::new());
    words(call, &mut wanted);
    let (mut pending, mut uses) = (vec![body], Vec::new());
    while let Some(term) = pending.pop() {
        let is_use = term.words()[0].as_name().is_some_and(|head| last_part(head) == name);
        pending.extend(children(term).into_iter().skip(usize::from(is_use)).rev());
        // Comparing is quadratic, so a long call is not placed.
        if is_use && term.span.range().len() < LONGEST_CALL {
            let mut written = Vec::new();
            written_words(term, &mut written);
            uses.push(((distance(&written, &wanted), written != wanted), term.span));
        }
    }
    uses.into_iter().min_by_key(|(distance, _)| *distance).map(|(_, span)| span)
}
