//! The commands that declare and define sorts and functions.

use std::rc::Rc;

use holm_logic::prelude::*;

use super::At;
use super::instances::Axiom;
use super::signature::{Function, Meaning, Signature};
use super::sorts::Binding;
use super::terms::Terms;
use super::vocabulary as hol;
use crate::Result;
use crate::sexp::Sexp;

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
            let meaning = Meaning::Defined { variables, body };
            terms.signature.add(header.name, Function { parameters, domain, range, meaning })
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
        for ((header, body), (symbol, parameters)) in headers.iter().zip(bodies).zip(declared) {
            let formula = self.with_parameters(&[], |terms| {
                terms.signature.sorts.name_parameters(header.parameters, &parameters);
                terms.parameters = parameters.clone();
                let (variables, range) = terms.header(header)?;
                let value = terms.term_of(body, &range)?;
                let call = symbol.apply(&variables).at(body.place)?;
                hol::definition(&variables, &call, &value).at(body.place)
            })?;
            self.axioms.push(Axiom { parameters, formula, defines: Some(symbol) });
        }
        Ok(())
    }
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
