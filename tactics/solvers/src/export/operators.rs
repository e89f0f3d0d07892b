//! The library's constants that solvers have built in.

use dashu_int::ops::UnsignedAbs;
use holm_formats::smtlib::vocabulary::{self as hol, Shape};
use holm_logic::prelude::*;

use super::{Export, NodeId};

fn width(term: &Term) -> Option<u64> {
    match hol::shape(term.ty()) {
        Shape::Word(width) => Some(width),
        _ => None,
    }
}

fn literal(term: &Term) -> Option<String> {
    let value = number::as_numeral(term)?;
    let text = value.to_string();
    let (magnitude, negative) = text.strip_prefix('-').map_or((&*text, false), |rest| (rest, true));
    let (magnitude, minus) = match hol::shape(term.ty()) {
        Shape::Nat | Shape::Int => (magnitude.to_string(), "-"),
        Shape::Real => (format!("{magnitude}.0"), "-"),
        Shape::Word(width) => {
            let mut bits = value.unsigned_abs();
            bits.clear_high_bits(width as usize);
            (format!("(_ bv{bits} {width})"), "bvneg")
        }
        _ => return None,
    };
    Some(if negative { format!("({minus} {magnitude})") } else { magnitude })
}

/// The operator that a constant is, at these arguments.
fn symbol(term: &Term, name: &str, arguments: &[&Term]) -> Option<String> {
    let (ty, name) = name.split_once('.').unwrap_or(("", name));
    let number = matches!(ty, "nat" | "int" | "real");
    let simple = match (ty, name, arguments) {
        ("", "true" | "false", []) | ("", "=", [_, _]) | ("", "ite", [_, _, _]) => name,
        ("map", "get", [_, _]) => "select",
        ("map", "set", [_, _, _]) => "store",
        (_, "add", [_, _]) if number => "+",
        (_, "mul", [_, _]) if number => "*",
        (_, "le", [_, _]) if number => "<=",
        (_, "lt", [_, _]) if number => "<",
        ("int" | "real", "sub", [_, _]) | ("int" | "real", "neg", [_]) => "-",
        ("nat" | "int", "div" | "mod", [_, _]) | ("int", "abs", [_]) => name,
        ("real", "div", [_, _]) => "/",
        ("real", "of_int" | "of_nat", [_]) => "to_real",
        ("real", "floor", [_]) => "to_int",
        ("word", _, _) => return word_symbol(term, name, arguments),
        _ => return None,
    };
    Some(simple.into())
}

fn word_symbol(term: &Term, name: &str, arguments: &[&Term]) -> Option<String> {
    let operand = arguments.last().and_then(|last| width(last));
    Some(match (name, arguments) {
        ("of_int" | "of_nat", [_]) => format!("(_ int2bv {})", width(term)?),
        _ if operand.is_none() => return None,
        ("to_nat", [_]) => "bv2nat".into(),
        ("not" | "neg", [_])
        | ("add" | "sub" | "mul" | "and" | "or" | "xor" | "sle" | "slt", [_, _])
        | ("sdiv" | "srem" | "smod" | "shl" | "lshr" | "ashr", [_, _]) => format!("bv{name}"),
        ("le" | "lt" | "div", [_, _]) => format!("bvu{name}"),
        ("mod", [_, _]) => "bvurem".into(),
        ("concat", [high, _]) if width(high)? + operand? == width(term)? => name.into(),
        ("zero_extend" | "sign_extend", [_]) => {
            format!("(_ {name} {})", width(term)?.checked_sub(operand?)?)
        }
        ("extract", [low, _]) => {
            let low = u32::try_from(number::as_numeral(low)?).ok().map(u64::from)?;
            let high = Some(low + width(term)? - 1).filter(|&high| Some(high) < operand)?;
            format!("(_ extract {high} {low})")
        }
        _ => return None,
    })
}

/// The quotient in `if b = 0 then f a else a / b`, which is how SMT-LIB's own division reads.
fn guarded_quotient<'a>(name: &str, arguments: &[&'a Term]) -> Option<&'a Term> {
    let ("ite", &[_, by_zero, quotient]) = (name, arguments) else { return None };
    let function = by_zero.as_app()?.0.as_var()?;
    matches!(&**function, "|div0" | "|mod0" | "|real_div0").then_some(quotient)
}

impl Export {
    /// The node for a term whose head is a solver's operator.
    pub(super) fn operator(
        &mut self,
        term: &Term,
        name: &str,
        arguments: &[&Term],
    ) -> Result<Option<NodeId>> {
        if let Some(text) = literal(term) {
            return Ok(Some(self.apply(text, &[], term.ty())));
        }
        if let Some(quotient) =
            guarded_quotient(name, arguments).filter(|_| self.meanings.is_none())
        {
            return Ok(Some(self.values(&[quotient])?[0]));
        }
        if let Some(symbol) = symbol(term, name, arguments) {
            let operands = self.values(&arguments[usize::from(name == "word.extract")..])?;
            let node = self.apply(symbol, &operands, term.ty());
            return self.total(term, node).map(Some);
        }
        let ty = term.ty();
        Ok(Some(match (name, arguments) {
            ("int.of_nat", [_]) => self.values(arguments)?[0],
            ("nat.succ", [_]) => {
                let operands = [self.values(arguments)?[0], self.apply("1", &[], ty)];
                self.apply("+", &operands, ty)
            }
            ("map.const", [_]) => {
                let (sort, operands) = (self.sort(ty), self.values(arguments)?);
                self.apply(format!("(as const {sort})"), &operands, ty)
            }
            ("nat.sub", [_, _]) | ("int.to_nat", [_]) => {
                let operands = self.values(arguments)?;
                let value =
                    if operands.len() == 2 { self.apply("-", &operands, ty) } else { operands[0] };
                let zero = self.apply("0", &[], ty);
                self.choose(zero, value, [value, zero])
            }
            ("nat.min" | "int.min" | "real.min", [_, _]) => {
                let operands = self.values(arguments)?;
                self.choose(operands[0], operands[1], [operands[0], operands[1]])
            }
            ("nat.max" | "int.max" | "real.max", [_, _]) => {
                let operands = self.values(arguments)?;
                self.choose(operands[0], operands[1], [operands[1], operands[0]])
            }
            _ => return Ok(None),
        }))
    }

    /// `if a <= b then then else otherwise`.
    fn choose(&mut self, a: NodeId, b: NodeId, [then, otherwise]: [NodeId; 2]) -> NodeId {
        let test = self.connective("<=", &[a, b]);
        self.graph.apply("ite", &[test, then, otherwise], &self.graph.sort(then))
    }
}
