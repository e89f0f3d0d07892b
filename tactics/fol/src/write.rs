//! The clauses in TPTP syntax, for other provers.

use std::fmt::{self, Display, Formatter};

use holm_logic::{Propositional, Type};

use crate::Problem;
use crate::bank::{Id, Literal, TRUE};

/// Clause 3 is written `c3`, symbol 3 `f3` and sort 3 `t3`, so no name of the user's appears.
impl Display for Problem {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for sort in 0..self.sorts.len() {
            writeln!(out, "tff(t{sort}, type, t{sort}: $tType).")?;
        }
        for (number, symbol) in self.symbols.iter().enumerate() {
            // A truth value as an argument is a constant, of a sort that is not that of formulas.
            let is_value =
                symbol.head.as_ref().is_some_and(|head| head.is_true() || head.is_false());
            let result = if symbol.result == TRUE && !is_value {
                "$o".into()
            } else {
                format!("t{}", symbol.result)
            };
            let arguments = Vec::from_iter(symbol.arguments.iter().map(|sort| format!("t{sort}")));
            match &arguments[..] {
                [] => writeln!(out, "tff(f{number}, type, f{number}: {result}).")?,
                [only] => writeln!(out, "tff(f{number}, type, f{number}: {only} > {result}).")?,
                _ => writeln!(
                    out,
                    "tff(f{number}, type, f{number}: ({}) > {result}).",
                    arguments.join(" * ")
                )?,
            }
        }
        for (number, input) in self.inputs.iter().enumerate() {
            let role = if input.is_goal { "negated_conjecture" } else { "axiom" };
            write!(out, "tcf(c{number}, {role}, ")?;
            let variables = self.bank.variables(&input.literals);
            let typed =
                variables.iter().map(|&x| format!("{}: t{}", self.term_text(x), self.bank[x].sort));
            if !variables.is_empty() {
                write!(out, "![{}]: ", Vec::from_iter(typed).join(", "))?;
            }
            let literals = Vec::from_iter(input.literals.iter().map(|&l| self.literal_text(l)));
            writeln!(
                out,
                "({})).",
                if literals.is_empty() { "$false".into() } else { literals.join(" | ") }
            )?;
        }
        Ok(())
    }
}

impl Problem {
    /// The type that the sort with this number stands for.
    pub fn sort_type(&self, number: usize) -> Option<&Type> {
        self.sorts.get(number)
    }

    fn literal_text(&self, literal: Literal) -> String {
        let left = self.term_text(literal.left);
        match (literal.is_equation(), literal.positive) {
            (true, true) => format!("{left} = {}", self.term_text(literal.right)),
            (true, false) => format!("{left} != {}", self.term_text(literal.right)),
            (false, true) => left,
            (false, false) => format!("~{left}"),
        }
    }

    fn term_text(&self, term: Id) -> String {
        let arguments =
            Vec::from_iter(self.bank.arguments(term).iter().map(|&x| self.term_text(x)));
        match self.bank[term].variable() {
            Some(number) => format!("X{number}"),
            None if arguments.is_empty() => format!("f{}", self.bank[term].head),
            None => format!("f{}({})", self.bank[term].head, arguments.join(",")),
        }
    }
}
