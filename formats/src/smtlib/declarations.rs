//! The commands that declare and define sorts and functions.

use std::rc::Rc;

use holm_logic::prelude::*;

use super::At;
use super::instances::Axiom;
use super::signature::{Function, Meaning, Signature};
use super::sorts::Binding;
use super::termination::Equation;
use super::terms::Terms;
use crate::Result;
use crate::sexp::Sexp;

/// The most terms that one use of a `define-fun` may be expanded to. A larger function stays a
/// symbol with an equation, so that definitions which double cost no more than their text.
const MAX_EXPANSION: usize = 100_000;

/// The parts of `(par (parameter...) body)`. Anything else is a body with no parameters.
pub fn par(sexp: &Sexp) -> (&[Sexp], &Sexp) {
    match sexp.form() {
        Some(("par", [parameters, body])) => parameters.list().map_or((&[], sexp), |p| (p, body)),
        _ => (&[], sexp),
    }
}

/// The text of a function's name and sorts.
struct Header<'a> {
    name: &'a Sexp,
    parameters: &'a [Sexp],
    /// A list of sorts, or of sorted variables.
    domain: &'a Sexp,
    range: &'a Sexp,
}

impl<'a> Header<'a> {
    /// Reads `name domain range`, and returns what follows. Tools put `par` in various places.
    fn new(items: &'a [Sexp]) -> Option<(Self, &'a [Sexp])> {
        let inside = |sexp: &'a Sexp| match sexp.form() {
            Some(("par", [parameters, inner])) => Some((parameters.list()?, inner.list()?)),
            Some(("par", [parameters, inner @ ..])) => Some((parameters.list()?, inner)),
            _ => None,
        };
        let (name, parameters, sorts, rest) = match items {
            [only] => {
                let (parameters, inner) = inside(only)?;
                let (header, rest) = Header::new(inner)?;
                return Some((Header { parameters, ..header }, rest));
            }
            [name, second, rest @ ..] => match inside(second) {
                Some((parameters, sorts)) => (name, parameters, sorts, rest),
                None => (name, &[][..], &items[1..], &[][..]),
            },
            [] => return None,
        };
        match (sorts, rest) {
            ([domain, range], rest) | ([domain, range, rest @ ..], []) => {
                Some((Header { name, parameters, domain, range }, rest))
            }
            _ => None,
        }
    }
}

impl Signature {
    /// Carries out a declaration. `None` means that it is no declaration, or a malformed one.
    pub fn declaration(&mut self, command: &str, operands: &[Sexp]) -> Option<Result<()>> {
        Some(match (command, operands) {
            ("declare-sort", [name]) => self.sorts.declare(name, 0).map(drop),
            ("declare-sort", [name, arity]) => {
                self.sorts.declare(name, arity.small_number()? as usize).map(drop)
            }
            ("define-sort", [name, parameters, body]) => {
                self.define_sort(name, parameters.list()?, body)
            }
            ("declare-datatype", [name, body]) => self.declare_datatype(name, body),
            ("declare-datatypes", [heads, bodies]) => self.declare_datatypes(heads, bodies),
            ("declare-const", [name, sort]) => {
                let (parameters, range) = par(sort);
                self.declare_function(&Header { name, parameters, domain: &Sexp::empty(), range })
            }
            ("declare-fun", _) => match Header::new(operands)? {
                (header, []) => self.declare_function(&header),
                _ => return None,
            },
            ("define-const", [name, range, body]) => {
                self.define(&Header { name, parameters: &[], domain: &Sexp::empty(), range }, body)
            }
            ("define-fun" | "define-fun-rec", _) => match Header::new(operands)? {
                (header, [body]) if command == "define-fun" => self.define(&header, body),
                (header, bodies @ [_]) => self.define_recursive(&[header], bodies),
                _ => return None,
            },
            ("define-funs-rec", [headers, bodies]) => {
                let header = |sexp| {
                    let items = if par(sexp).0.is_empty() {
                        sexp.list()?
                    } else {
                        std::slice::from_ref(sexp)
                    };
                    Header::new(items).filter(|(_, rest)| rest.is_empty()).map(|(header, _)| header)
                };
                let headers = headers.list()?.iter().map(header).collect::<Option<Vec<_>>>()?;
                self.define_recursive(&headers, bodies.list().filter(|b| b.len() == headers.len())?)
            }
            _ => return None,
        })
    }

    /// Runs `read` with new sort parameters in scope.
    pub fn with_parameters<T>(
        &mut self,
        names: &[Sexp],
        read: impl FnOnce(&mut Terms) -> Result<T>,
    ) -> Result<T> {
        let mark = self.sorts.names.mark();
        let result = self.sorts.parameters(names).and_then(|p| read(&mut Terms::new(self, p)));
        self.sorts.names.undo(mark);
        result
    }

    fn define_sort(&mut self, name: &Sexp, parameters: &[Sexp], body: &Sexp) -> Result<()> {
        let alias = self.with_parameters(parameters, |terms| {
            let body = terms.signature.sorts.read(body)?;
            Ok(Binding::Alias { parameters: terms.parameters.clone(), body })
        })?;
        self.sorts.bind(name, alias)
    }

    fn declare_function(&mut self, header: &Header) -> Result<()> {
        self.with_parameters(header.parameters, |Terms { signature, parameters, .. }| {
            let domain = signature.sorts.read_all(header.domain.expect_list("a list of sorts")?)?;
            let range = signature.sorts.read(header.range)?;
            signature.declare(header.name, parameters, domain, range).map(drop)
        })
    }

    fn define(&mut self, header: &Header, body: &Sexp) -> Result<()> {
        self.with_parameters(header.parameters, |terms| {
            let (variables, range) = terms.header(header)?;
            let body = terms.term_of(body, &range)?;
            let (parameters, domain) = (terms.parameters.clone(), sorts_of(&variables));
            let signature = &mut *terms.signature;
            if is_too_large_to_expand(&variables, &body)
                && signature.hidden(&parameters, &Type::curried(&domain, &range)).next().is_none()
            {
                let symbol = signature.declare(header.name, &parameters, domain, range)?;
                let formula = Equation { symbol: symbol.clone(), variables, body }.formula();
                let axiom = Axiom::new(parameters, formula.at(header.name.place)?, Some(symbol));
                signature.axioms.push(axiom);
                return Ok(());
            }
            let meaning = Meaning::Defined { variables, body };
            signature.add(header.name, Function { parameters, domain, range, meaning })
        })
    }

    /// The standard's meaning: declare the functions, and assert their equations. They need not
    /// terminate.
    fn define_recursive(&mut self, headers: &[Header], bodies: &[Sexp]) -> Result<()> {
        let mut declared: Vec<(Term, Rc<[Type]>)> = Vec::new();
        for header in headers {
            declared.push(self.with_parameters(header.parameters, |terms| {
                let (variables, range) = terms.header(header)?;
                let Terms { signature, parameters, .. } = terms;
                let symbol =
                    signature.declare(header.name, parameters, sorts_of(&variables), range)?;
                Ok((symbol, parameters.clone()))
            })?);
        }
        let (before, mut equations) = ((self.axioms.len(), self.constraints.len()), Vec::new());
        let mut own = Vec::new();
        for ((header, body), (symbol, parameters)) in headers.iter().zip(bodies).zip(declared) {
            let equation = self.with_parameters(&[], |terms| {
                terms.signature.sorts.name_parameters(header.parameters, &parameters);
                terms.parameters = parameters.clone();
                let (variables, range) = terms.header(header)?;
                let body = terms.term_of(body, &range)?;
                Ok(Equation { symbol: symbol.clone(), variables, body })
            })?;
            own.push(self.axioms.len());
            self.axioms.push(Axiom::new(
                parameters,
                equation.formula().at(body.place)?,
                Some(symbol),
            ));
            equations.push(equation);
        }
        // A lambda or a large `distinct` has moved its calls out of the bodies.
        let others = (before.0..self.axioms.len()).filter(|at| own.binary_search(at).is_err());
        let moved =
            others.map(|index| &self.axioms[index].formula).chain(&self.constraints[before.1..]);
        let moved: Vec<Term> = moved.cloned().collect();
        let may_loop = !self.terminates(&equations, &moved);
        own.iter().for_each(|&index| self.axioms[index].may_loop = may_loop);
        Ok(())
    }
}

/// Whether a substitution for `variables` would visit too many different parts of `body`.
fn is_too_large_to_expand(variables: &[Term], body: &Term) -> bool {
    if body.size() as usize <= MAX_EXPANSION {
        return false;
    }
    let bits = variables.iter().fold(0, |bits, variable| bits | variable.variable_bits());
    let (mut pending, mut seen) = (vec![body], Set::default());
    while let Some(part) = pending.pop().filter(|_| seen.len() <= MAX_EXPANSION) {
        match part.kind() {
            _ if part.variable_bits() & bits == 0 || !seen.insert(part) => {}
            Kind::App(function, argument) => pending.extend([function, argument]),
            Kind::Abs(_, inner) => pending.push(inner),
            _ => {}
        }
    }
    seen.len() > MAX_EXPANSION
}

impl Terms<'_> {
    /// Binds the variables of a definition, and returns them with its range.
    fn header(&mut self, header: &Header) -> Result<(Vec<Term>, Type)> {
        Ok((self.variables(header.domain)?, self.signature.sorts.read(header.range)?))
    }
}

fn sorts_of(terms: &[Term]) -> Vec<Type> {
    terms.iter().map(|term| term.ty().clone()).collect()
}
