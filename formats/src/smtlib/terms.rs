//! Terms: literals, identifiers and applications, checked for their sorts.

use std::rc::Rc;

use holm_logic::prelude::*;
use smallvec::SmallVec;

use super::At;
use super::signature::{Function, Meaning, Signature};
use super::sorts::Instantiation;
use super::vocabulary::{self as hol, Shape};
use crate::Result;
use crate::scoped::Scoped;
use crate::sexp::{Kind, Sexp, Text};

/// Reads the terms of one command.
pub struct Terms<'a> {
    pub signature: &'a mut Signature,
    /// The sort parameters of the command.
    pub parameters: Rc<[Type]>,
    /// What `let`, `match` and the quantifiers have bound.
    pub locals: Scoped<Term>,
    /// The variables that are still to be abstracted, outermost first.
    pub bound: Vec<Term>,
}

/// The head of an application: `name`, `(_ name indices...)`, or either inside `(as ... sort)`.
pub struct Identifier<'a> {
    pub name: &'a str,
    pub indices: &'a [Sexp],
    pub range: Option<Type>,
}

impl<'a> Terms<'a> {
    pub fn new(signature: &'a mut Signature, parameters: Rc<[Type]>) -> Self {
        Terms { signature, parameters, locals: Scoped::default(), bound: Vec::new() }
    }

    pub fn formula(&mut self, formula: &Sexp) -> Result<Term> {
        self.term_of(formula, &Type::bool())
    }

    pub fn term_of(&mut self, term: &Sexp, sort: &Type) -> Result<Term> {
        let read = self.term(term)?;
        self.coerce(&read, sort).at(term.place)
    }

    pub fn term(&mut self, term: &Sexp) -> Result<Term> {
        let Kind::List(items) = &term.kind else { return self.leaf(term) };
        let Some((head, operands)) = items.split_first() else {
            return Err(term.expected("a term"));
        };
        match (head.word(), operands) {
            (Some("let"), [bindings, body]) => self.let_in(bindings, body),
            (Some(word @ ("forall" | "exists")), [variables, body]) => {
                self.quantifier(word, variables, body)
            }
            (Some("lambda"), [variables, body]) if self.is_free("lambda") => {
                self.lambda(variables, body)
            }
            (Some("match"), [subject, cases]) if self.is_free("match") => {
                self.match_on(subject, cases)
            }
            (Some("!"), [body, attributes @ ..]) => self.annotated(body, attributes),
            (Some("_" | "as"), _) => self.application(term, &[]),
            (Some("let" | "forall" | "exists" | "!"), _) | (_, []) => {
                Err(term.expected("a well-formed term"))
            }
            _ => {
                let mut arguments = SmallVec::<[Term; 3]>::with_capacity(operands.len());
                for operand in operands {
                    arguments.push(self.term(operand)?);
                }
                self.application(head, &arguments)
            }
        }
    }

    /// Whether no function or variable in scope has this name.
    pub fn is_free(&self, name: &str) -> bool {
        self.locals.newest(name).is_none() && self.signature.functions.all(name).is_empty()
    }

    #[inline(never)]
    fn leaf(&mut self, term: &Sexp) -> Result<Term> {
        term.place.check()?;
        match &term.kind {
            Kind::Number(text) if text.starts_with('#') => {
                super::bitvectors::literal(text).at(term.place)
            }
            Kind::Number(text) => self.number(text).at(term.place),
            Kind::String(text) => Ok(self.string(text)),
            Kind::Word(name) if let Some(local) = self.locals.newest(name) => Ok(local.clone()),
            _ => self.application(term, &[]),
        }
    }

    fn identifier<'s>(&mut self, head: &'s Sexp) -> Result<Identifier<'s>> {
        let (name, indices) = match head.form() {
            Some(("as", [inner, sort])) if !matches!(inner.form(), Some(("as", _))) => {
                let range = Some(self.signature.sorts.read(sort)?);
                return Ok(Identifier { range, ..self.identifier(inner)? });
            }
            Some(("_", [name, indices @ ..])) if !indices.is_empty() => (name, indices),
            _ => (head, &[][..]),
        };
        Ok(Identifier { name: name.expect_symbol("a term")?, indices, range: None })
    }

    #[inline(never)]
    pub fn application(&mut self, head: &Sexp, arguments: &[Term]) -> Result<Term> {
        head.place.check()?;
        let identifier = self.identifier(head)?;
        let term = match (identifier.name, identifier.indices, arguments) {
            ("is", [constructor], [subject]) => self.test(constructor, subject)?,
            ("update-field" | "update", [selector], [subject, value]) => {
                self.update(selector, subject, value)?
            }
            _ => self.resolve(&identifier, arguments).map_err(|error| {
                let sorts = arguments.iter().map(|term| self.signature.sorts.describe(term.ty()));
                let sorts = sorts.take(8).collect::<Vec<_>>().join(" ");
                head.place.error(match arguments {
                    [] => error.to_string(),
                    _ => format!("cannot apply `{head}` to arguments of sorts ({sorts}): {error}"),
                })
            })?,
        };
        match &identifier.range {
            Some(range) => self.coerce(&term, range).at(head.place),
            None => Ok(term),
        }
    }

    /// Locals hide all else. Then come the script's functions at exactly these sorts, the
    /// theories' functions, and last the script's functions with integers taken as reals.
    fn resolve(&mut self, head: &Identifier, arguments: &[Term]) -> holm_logic::Result<Term> {
        if let Some(local) = self.locals.newest(head.name).filter(|_| head.indices.is_empty()) {
            return self.select(&local.clone(), arguments);
        }
        if let ([only], []) = (self.signature.functions.all(head.name), head.indices)
            && let Meaning::Declared(symbol) = &only.meaning
            && only.parameters.is_empty()
            && only.domain.iter().eq(arguments.iter().map(Term::ty))
        {
            return symbol.apply(arguments);
        }
        let mut candidates = Vec::new();
        for index in 0..self.signature.functions.all(head.name).len() {
            let function = self.signature.functions.all(head.name)[index].clone();
            if let Some(instantiation) = self.instantiation(&function, head, arguments)? {
                candidates.push((function, instantiation));
            }
        }
        let mut exact = None;
        for (index, (function, by)) in candidates.iter().enumerate() {
            if self.fits(function, by, head, arguments)? && exact.replace(index).is_some() {
                fail!("`{}` is ambiguous: write `(as {} SORT)`", head.name, head.name);
            }
        }
        if let Some((function, by)) = exact.map(|index| &candidates[index]) {
            return self.call(function, by, arguments);
        }
        match (self.theory(head, arguments), &candidates[..]) {
            (Ok(Some(term)), _) => Ok(term),
            (Err(error), _) if error.stop().is_some() => Err(error),
            (_, [(function, by)]) => self.call(function, by, arguments),
            (Err(error), []) => Err(error),
            _ => self.unusual(head, arguments),
        }
    }

    /// z3's spellings, or else the reason why `head` means nothing.
    fn unusual(&mut self, head: &Identifier, arguments: &[Term]) -> holm_logic::Result<Term> {
        let name = head.name;
        match (self.signature.functions.all(name), arguments, head.indices) {
            ([], [subject], []) if name.starts_with("is-") => {
                if let Some(tester) = self.tester(&name[3..], subject.ty())? {
                    return tester.apply(arguments);
                }
                fail!("`{}` is not a constructor of that sort", &name[3..])
            }
            ([], [], []) if name.starts_with('-') && name[1..].starts_with(char::is_numeric) => {
                let magnitude = self.number(&name[1..])?;
                hol::operator("neg", &[magnitude])
            }
            ([], ..) => fail!("unknown symbol `{}`", name),
            ([function], [_, ..], []) if function.domain.is_empty() => {
                let array = self.resolve(&Identifier { range: None, ..*head }, &[])?;
                self.select(&array, arguments)
            }
            ([function], ..) if function.domain.len() != arguments.len() => {
                fail!("`{}` takes {} arguments", name, function.domain.len())
            }
            (_, [], _) => fail!("the sort of `{}` is unclear: write `(as {} SORT)`", name, name),
            _ => fail!("no declaration of `{}` fits", name),
        }
    }

    /// The sorts for a function's parameters, if this use could be of that function.
    fn instantiation(
        &mut self,
        function: &Function,
        head: &Identifier,
        arguments: &[Term],
    ) -> holm_logic::Result<Option<Instantiation>> {
        let (sorts, parameters) = (&mut self.signature.sorts, &function.parameters);
        let mut by = Instantiation::new();
        if function.domain.len() != arguments.len() {
            return Ok(None);
        }
        if !head.indices.is_empty() {
            // TIP gives the parameters as indices: `(_ nil Int)`.
            let given = sorts.read_all(head.indices).ok().filter(|s| s.len() == parameters.len());
            // Reading them may have failed only because it was interrupted.
            interrupt::check()?;
            return Ok(given.map(|given| parameters.iter().cloned().zip(given).collect()));
        }
        if !parameters.is_empty() {
            let uses = function.domain.iter().zip(arguments.iter().map(Term::ty));
            for (pattern, actual) in head.range.iter().map(|r| (&function.range, r)).chain(uses) {
                sorts.infer(parameters, pattern, actual, &mut by);
            }
        }
        Ok((by.len() == parameters.len()).then_some(by))
    }

    fn fits(
        &mut self,
        function: &Function,
        by: &Instantiation,
        head: &Identifier,
        arguments: &[Term],
    ) -> holm_logic::Result<bool> {
        let uses = function.domain.iter().zip(arguments.iter().map(Term::ty));
        for (pattern, actual) in uses.chain(head.range.iter().map(|r| (&function.range, r))) {
            if self.signature.sorts.instantiate(pattern, by)? != *actual {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn call(
        &mut self,
        function: &Function,
        by: &Instantiation,
        arguments: &[Term],
    ) -> holm_logic::Result<Term> {
        let mut values = Vec::with_capacity(arguments.len());
        for (sort, argument) in function.domain.iter().zip(arguments) {
            let sort = self.signature.sorts.instantiate(sort, by)?;
            values.push(self.coerce(argument, &sort)?);
        }
        match &function.meaning {
            Meaning::Declared(head) => self.signature.instantiate(head, by)?.apply(&values),
            Meaning::Defined { variables, body } => {
                let mut pairs = Vec::with_capacity(values.len());
                for (variable, value) in variables.iter().zip(values) {
                    pairs.push((self.signature.instantiate(variable, by)?, value));
                }
                pairs.retain(|(variable, value)| variable != value);
                if body.size() > 1000 {
                    interrupt::check_now()?;
                }
                Ok(self.signature.instantiate(body, by)?.subst(&[], &pairs)?)
            }
        }
    }

    /// `term` at `sort`. As in z3, an integer may stand for a real.
    pub fn coerce(&self, term: &Term, sort: &Type) -> holm_logic::Result<Term> {
        if term.ty() == sort {
            return Ok(term.clone());
        }
        if let (Shape::Int, Shape::Real) = (hol::shape(term.ty()), hol::shape(sort)) {
            return super::numbers::to_real(term);
        }
        let [wanted, found] = [sort, term.ty()].map(|ty| self.signature.sorts.describe(ty));
        fail!("expected sort {}, found {}", wanted, found)
    }

    /// `terms`, all at one sort.
    pub fn unify(&self, terms: &[Term]) -> holm_logic::Result<Vec<Term>> {
        let Some(first) = terms.first() else { return Ok(Vec::new()) };
        let real = terms.iter().find(|t| t.ty() != first.ty() && hol::shape(t.ty()) == Shape::Real);
        let sort = real.unwrap_or(first).ty();
        terms.iter().map(|term| self.coerce(term, sort)).collect()
    }

    /// Brings a variable into scope, under a name that no other free variable has.
    pub fn bind(&mut self, name: &Text, sort: &Type) -> Term {
        let variable = match self.is_free(name) {
            true => Term::var(name.clone(), sort),
            false => Term::var(format!("{name}|b{}", self.bound.len()), sort),
        };
        self.locals.bind(name, variable.clone());
        self.bound.push(variable.clone());
        variable
    }
}
