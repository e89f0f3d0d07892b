//! Types as text.

use holm_logic::{Type, TypeKind};

use super::Printer;
use crate::names;

const ARROW: u8 = 0;
const SUM: u8 = 1;
const PRODUCT: u8 = 2;
const APPLICATION: u8 = 3;
const ATOM: u8 = 4;

/// How many nodes of a type are printed.
const LIMIT: usize = 2000;

pub(super) fn print(printer: &Printer, ty: &Type) -> String {
    part(printer, ty, ARROW, &mut { LIMIT })
}

fn part(printer: &Printer, ty: &Type, least: u8, budget: &mut usize) -> String {
    let Some(left) = budget.checked_sub(1) else { return "..".into() };
    *budget = left;
    let mut infix = |left, symbol, right, level| {
        let (left, right) =
            (part(printer, left, level + 1, budget), part(printer, right, level, budget));
        (format!("{left} {symbol} {right}"), level)
    };
    let (text, level) = match ty.kind() {
        TypeKind::Var(name) if name.starts_with('?') => (name.to_string(), ATOM),
        TypeKind::Var(name) => (format!("'{name}"), ATOM),
        TypeKind::Fun(domain, range) => infix(domain, printer.symbol("->"), range, ARROW),
        TypeKind::Bool | TypeKind::Ind => (names::type_name(printer.env, ty), ATOM),
        TypeKind::App(_, arguments) => {
            match (names::type_name(printer.env, ty).as_str(), &arguments[..]) {
                (name, [a, b]) if name == names::notation_type(printer.env, "prod") => {
                    infix(a, if printer.unicode { "×" } else { "*" }, b, PRODUCT)
                }
                (name, [a, b]) if name == names::notation_type(printer.env, "sum") => {
                    infix(a, "+", b, SUM)
                }
                (name, []) => (name.into(), ATOM),
                (name, _) => match numeral(printer, ty) {
                    Some(number) => (number.to_string(), ATOM),
                    None => {
                        let words =
                            arguments.iter().map(|argument| match numeral(printer, argument) {
                                Some(1) if name == "word" => "1".into(),
                                _ => part(printer, argument, ATOM, budget),
                            });
                        (format!("{name} {}", words.collect::<Vec<_>>().join(" ")), APPLICATION)
                    }
                },
            }
        }
    };
    if level < least { format!("({text})") } else { text }
}

fn numeral(printer: &Printer, ty: &Type) -> Option<u32> {
    let (operator, arguments) = ty.as_app()?;
    let digit = ["bit0", "bit1", "unit"].iter().position(|name| **name == **operator.name())?;
    if names::type_name(printer.env, ty) != names::notation_type(printer.env, operator.name()) {
        return None;
    }
    match (digit, arguments) {
        (2, []) => Some(1),
        (0 | 1, [high]) => numeral(printer, high)?.checked_mul(2)?.checked_add(digit as u32),
        _ => None,
    }
}
