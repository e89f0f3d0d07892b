//! TIP's terms, as holm's.

use super::{File, Symbol, joined, name};
use crate::sexp::{Kind, Sexp};

/// The most bytes in one term, and the most operands that are compared. A comparison of several
/// writes some of them twice.
const MAX_LENGTH: usize = 1 << 18;
const MAX_COMPARED: usize = 50;

impl File {
    fn meaning(&self, symbol: &Sexp) -> Option<Symbol> {
        self.symbols.newest(symbol.symbol()?).copied()
    }

    fn bind(&mut self, variable: &Sexp) -> Option<String> {
        self.symbols.bind(variable.symbol()?, Symbol::Variable);
        name(variable)
    }

    /// Whether holm could take this name in a pattern for a constructor, even if a variable hides it.
    fn is_constructor(&self, symbol: &Sexp) -> bool {
        let all = symbol.symbol().map_or(&[][..], |text| self.symbols.all(text));
        matches!(all.first(), Some(Symbol::Function { is_constructor: true, .. }))
    }

    fn bind_in_pattern(&mut self, variable: &Sexp) -> Option<String> {
        if self.is_constructor(variable) { None } else { self.bind(variable) }
    }

    pub(super) fn binders(&mut self, binders: &[Sexp]) -> Option<String> {
        joined(binders, " ", |binder| {
            let [variable, sort] = binder.list()? else { return None };
            Some(format!("({} : {})", self.bind(variable)?, self.sort(sort)?))
        })
    }

    /// What `bind` writes, and `body` in the scope of what it binds.
    pub(super) fn under(
        &mut self,
        bind: impl FnOnce(&mut Self) -> Option<String>,
        body: &Sexp,
    ) -> Option<(String, String)> {
        let mark = self.symbols.mark();
        let texts = (bind(self)?, self.term(body)?);
        self.symbols.undo(mark);
        Some(texts)
    }

    /// An atom, or a term in parentheses.
    pub(super) fn term(&mut self, term: &Sexp) -> Option<String> {
        match &term.kind {
            Kind::Number(digits) => {
                digits.bytes().all(|b| b.is_ascii_digit()).then(|| format!("({digits} : int)"))
            }
            Kind::List(_) => {
                let text = self.deeper(|file| file.compound(term))?;
                (text.len() <= MAX_LENGTH).then(|| format!("({text})"))
            }
            _ if self.meaning(term).is_some() => self.identifier(term, 0),
            _ => term.word().filter(|word| matches!(*word, "true" | "false")).map(Into::into),
        }
    }

    /// A symbol of the problem's own that is given this many arguments. With another number than
    /// its own, it might be a theory's.
    fn identifier(&mut self, identifier: &Sexp, arguments: usize) -> Option<String> {
        let (symbol, sorts) = match identifier.form() {
            Some(("_", [symbol, sorts @ ..])) => (symbol, sorts),
            _ => (identifier, &[][..]),
        };
        // Without its sorts a symbol is at least as general, if the file has those sorts.
        sorts.iter().try_for_each(|sort| self.sort(sort).map(drop))?;
        let fits = match self.meaning(symbol)? {
            Symbol::Variable => sorts.is_empty(),
            Symbol::Function { arity, is_polymorphic, .. } => {
                let is_tester = !sorts.is_empty()
                    && matches!(&**symbol.symbol()?, "is" | "update" | "update-field");
                arity == arguments && (is_polymorphic || sorts.is_empty()) && !is_tester
            }
            Symbol::Unusable => false,
        };
        name(symbol).filter(|_| fits)
    }

    fn compound(&mut self, term: &Sexp) -> Option<String> {
        let (head, operands) = term.list()?.split_first()?;
        let is_own = head.list().is_some() || self.meaning(head).is_some();
        Some(match (head.word().unwrap_or_default(), operands) {
            ("_", _) => self.identifier(term, 0)?,
            ("!", [inner, ..]) => self.term(inner)?,
            ("as", [symbol, sort]) => format!("{} : {}", self.term(symbol)?, self.sort(sort)?),
            (word @ ("forall" | "exists"), [binders, body]) => {
                let (binders, body) = self.under(|file| file.binders(binders.list()?), body)?;
                format!("{word} {binders}, {body}")
            }
            ("let", [bindings, body]) => self.let_in(bindings.list()?, body)?,
            ("as", _) => return None,
            _ if is_own => {
                let function = self.identifier(head, operands.len())?;
                format!("{function} {}", joined(operands, " ", |operand| self.term(operand))?)
            }
            ("lambda", [binders, body]) => {
                let (binders, body) = self.under(|file| file.binders(binders.list()?), body)?;
                format!("fun {binders} => {body}")
            }
            ("match", [subject, arms]) => format!(
                "match {} with {} end",
                self.term(subject)?,
                joined(arms.list()?, " ", |arm| self.arm(arm))?
            ),
            ("ite", [test, a, b]) => {
                format!("if {} then {} else {}", self.term(test)?, self.term(a)?, self.term(b)?)
            }
            (word @ ("div" | "mod"), [a, b]) if b.small_number().is_some_and(|b| b > 0) => {
                let sign = if word == "div" { '/' } else { '%' };
                format!("({} : int) {sign} {}", self.term(a)?, self.term(b)?)
            }
            (operator, _) => operation(
                operator,
                &operands.iter().map(|operand| self.term(operand)).collect::<Option<Vec<_>>>()?,
            )?,
        })
    }

    /// The bindings are parallel, so they go through a tuple.
    fn let_in(&mut self, bindings: &[Sexp], body: &Sexp) -> Option<String> {
        let values = joined(bindings, ", ", |binding| self.term(binding.list()?.get(1)?))?;
        let bind = |file: &mut Self| {
            joined(bindings, ", ", |binding| file.bind_in_pattern(binding.list()?.first()?))
        };
        let (names, body) = self.under(bind, body)?;
        Some(format!("let ({names}) := ({values}) in {body}"))
    }

    fn arm(&mut self, arm: &Sexp) -> Option<String> {
        let [pattern, body] = arm.list()? else { return None };
        let (pattern, body) = self.under(|file| file.pattern(pattern), body)?;
        Some(format!("| {pattern} => {body}"))
    }

    fn pattern(&mut self, pattern: &Sexp) -> Option<String> {
        let variable = |file: &mut Self, field: &Sexp| match &**field.symbol()? {
            "_" => Some("_".into()),
            _ => file.bind_in_pattern(field),
        };
        let (head, fields) =
            pattern.list().and_then(<[Sexp]>::split_first).unwrap_or((pattern, &[]));
        if !self.is_constructor(head) {
            return variable(self, pattern);
        }
        let constructor = name(head).filter(|_| self.meaning(head) != Some(Symbol::Variable))?;
        Some(format!("{constructor} {}", joined(fields, " ", |field| variable(self, field))?))
    }
}

/// A built-in operator on operands that are atoms or stand in parentheses.
fn operation(operator: &str, operands: &[String]) -> Option<String> {
    let pairs: Vec<String> = match (operator, operands) {
        ("not", [p]) => return Some(format!("~{p}")),
        ("-", [a]) => return Some(format!("-({a} : int)")),
        ("@", [_, ..]) => return Some(operands.join(" ")),
        ("and", [_, ..]) => return Some(operands.join(" /\\ ")),
        ("or", [_, ..]) => return Some(operands.join(" \\/ ")),
        ("=>", [_, _, ..]) => return Some(operands.join(" -> ")),
        ("+" | "-" | "*", [first, rest @ ..]) if !rest.is_empty() => {
            return Some(rest.iter().fold(format!("({first} : int)"), |text, operand| {
                format!("{text} {operator} {operand}")
            }));
        }
        _ if operands.len() > MAX_COMPARED => return None,
        ("=", [_, _, ..]) => {
            operands.windows(2).map(|pair| format!("({} = {})", pair[0], pair[1])).collect()
        }
        ("<" | "<=" | ">" | ">=", [_, _, ..]) => operands
            .windows(2)
            .map(|pair| format!("(({} : int) {operator} {})", pair[0], pair[1]))
            .collect(),
        ("distinct", [_, _, ..]) => (1..operands.len())
            .flat_map(|j| (0..j).map(move |i| format!("({} != {})", operands[i], operands[j])))
            .collect(),
        _ => return None,
    };
    Some(pairs.join(" /\\ "))
}
