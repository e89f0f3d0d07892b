//! The terms that bind names: `let`, quantifiers, `lambda`, `match` and `:named`.

use std::rc::Rc;

use holm_logic::prelude::*;

use super::At;
use super::instances::Axiom;
use super::signature::{Function, Meaning};
use super::terms::Terms;
use super::vocabulary as hol;
use crate::Result;
use crate::sexp::{Sexp, Text};

/// The parts of each `(name operand)` in a list. No name may occur twice.
fn pairs<'a>(list: &'a Sexp, wanted: &str) -> Result<Vec<(&'a Text, &'a Sexp)>> {
    let pair = |item: &'a Sexp| match item.list() {
        Some([name, operand]) => Ok((name.expect_symbol("a name")?, operand)),
        _ => Err(item.expected(wanted)),
    };
    let pairs =
        list.expect_list("a list of bindings")?.iter().map(pair).collect::<Result<Vec<_>>>()?;
    require_distinct(pairs.iter().map(|(name, _)| *name).collect(), list)?;
    Ok(pairs)
}

fn require_distinct(mut names: Vec<&Text>, list: &Sexp) -> Result<()> {
    names.sort_unstable();
    match names.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(list.place.error(format!("`{}` is bound twice", pair[0]))),
        None => Ok(()),
    }
}

/// The values that follow `keyword` among some attributes.
pub fn attribute<'a>(attributes: &'a [Sexp], keyword: &'a str) -> impl Iterator<Item = &'a Sexp> {
    attributes
        .windows(2)
        .filter(move |pair| pair[0].keyword() == Some(keyword))
        .map(|pair| &pair[1])
}

impl Terms<'_> {
    /// Runs `read` and then forgets the locals that it bound.
    fn scope<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (locals, bound) = (self.locals.mark(), self.bound.len());
        let result = read(self);
        self.locals.undo(locals);
        self.bound.truncate(bound);
        result
    }

    /// Binds `((x Sort) ...)`.
    pub fn variables(&mut self, list: &Sexp) -> Result<Vec<Term>> {
        let bind = |(name, sort)| {
            let sort = self.signature.sorts.read(sort)?;
            Ok(self.bind(name, &sort))
        };
        pairs(list, "`(name sort)`")?.into_iter().map(bind).collect()
    }

    /// The bindings are parallel: no value sees the names beside it.
    #[inline(never)]
    pub fn let_in(&mut self, bindings: &Sexp, body: &Sexp) -> Result<Term> {
        let mut values = Vec::new();
        for (name, value) in pairs(bindings, "`(name term)`")? {
            values.push((name, self.term(value)?));
        }
        self.scope(|terms| {
            values.into_iter().for_each(|(name, value)| terms.locals.bind(name, value));
            terms.term(body)
        })
    }

    #[inline(never)]
    pub fn quantifier(&mut self, word: &str, list: &Sexp, mut body: &Sexp) -> Result<Term> {
        let quantify = if word == "forall" { connective::forall } else { connective::exists };
        self.scope(|terms| {
            // A run of one quantifier is bound in one pass over its body.
            let mut variables = terms.variables(list)?;
            while let Some((_, [list, inner])) = body.form().filter(|(own, _)| *own == word) {
                variables.extend(terms.variables(list)?);
                body = inner;
            }
            let formula = terms.formula(body)?;
            let (mut patterns, mut annotated) = (Vec::new(), body);
            while let Some(("!", [inner, attributes @ ..])) = annotated.form() {
                for pattern in attribute(attributes, ":pattern") {
                    patterns.push(terms.pattern(pattern)?);
                }
                annotated = inner;
            }
            let formula = hol::with_triggers(&patterns, formula).at(body.place)?;
            list.place.check()?;
            quantify(&variables, &formula).at(list.place)
        })
    }

    fn pattern(&mut self, pattern: &Sexp) -> Result<Vec<Term>> {
        let items = pattern.expect_list("a list of terms")?;
        let is_constant = |name: &str| {
            let mut functions = self.signature.functions.all(name).iter();
            self.locals.newest(name).is_some() || functions.any(|f| f.domain.is_empty())
        };
        match items.first().and_then(Sexp::symbol) {
            // z3 takes `(f x)` for `((f x))`.
            Some(name) if items.len() > 1 && !is_constant(name) => Ok(vec![self.term(pattern)?]),
            _ => items.iter().map(|item| self.term(item)).collect(),
        }
    }

    /// No attribute changes what a term means, but `:named` defines a constant.
    #[inline(never)]
    pub fn annotated(&mut self, body: &Sexp, attributes: &[Sexp]) -> Result<Term> {
        if let Some(stray) = attributes.first().filter(|first| first.keyword().is_none()) {
            return Err(stray.expected("an attribute"));
        }
        let term = self.term(body)?;
        for (keyword, value) in [(":lblpos", true), (":lblneg", false)] {
            for label in attribute(attributes, keyword).filter_map(Sexp::symbol) {
                self.signature.labels.bind(&(term.clone(), value), label.clone());
            }
        }
        for name in attribute(attributes, ":named") {
            // An open term defines nothing, so a use of its name is an unknown symbol.
            if self.is_closed(std::slice::from_ref(&term)) {
                let meaning = Meaning::Defined { variables: Vec::new(), body: term.clone() };
                let (parameters, range) = (Rc::default(), term.ty().clone());
                self.signature
                    .add(name, Function { parameters, domain: vec![], range, meaning })?;
            }
        }
        Ok(term)
    }

    /// Whether `terms` mean the same wherever they stand, and at whatever sorts.
    pub fn is_closed(&self, terms: &[Term]) -> bool {
        self.parameters.is_empty() && terms.iter().all(|term| self.captured(term).is_empty())
    }

    /// The bound variables that occur in `term`.
    fn captured(&self, term: &Term) -> Vec<Term> {
        self.bound.iter().filter(|variable| term.has_free(variable)).cloned().collect()
    }

    /// A lambda is a new function of the variables that it captures, defined by an axiom.
    #[inline(never)]
    pub fn lambda(&mut self, list: &Sexp, body: &Sexp) -> Result<Term> {
        let (variables, value) = self.scope(|t| Ok((t.variables(list)?, t.term(body)?)))?;
        list.place.check()?;
        self.lift(&variables, &value).at(list.place)
    }

    fn lift(&mut self, variables: &[Term], value: &Term) -> holm_logic::Result<Term> {
        let captured = self.captured(value);
        // Each sort parameter must show in the new symbol's type, or its instances would coincide.
        let witnesses = self.parameters.iter().map(|sort| Term::var("|any", sort));
        let arguments: Vec<Term> = witnesses.chain(captured.iter().cloned()).collect();
        let domain: Vec<Type> = arguments.iter().map(|term| term.ty().clone()).collect();
        let range = variables.iter().try_rfold(value.ty().clone(), |v, k| hol::map(k.ty(), &v))?;
        let name = self.signature.invent("lambda");
        let symbol = Term::var(name, &Type::curried(&domain, &range));
        let array = symbol.apply(&arguments)?;
        let element = self.select(&array, variables)?;
        let formula = hol::definition(&[&captured, variables].concat(), &element, value)?;
        let parameters = self.parameters.clone();
        self.signature.axioms.push(Axiom::new(parameters, formula, Some(symbol)));
        Ok(array)
    }

    /// A chain of tests, whose branches use selectors in place of the pattern's variables.
    #[inline(never)]
    pub fn match_on(&mut self, subject: &Sexp, cases: &Sexp) -> Result<Term> {
        let value = self.term(subject)?;
        let Some(datatype) = self.signature.datatype(value.ty()).at(subject.place)? else {
            return Err(subject.expected("a term of a datatype"));
        };
        let mut is_covered = vec![false; datatype.constructors.len()];
        let (mut tests, mut branches) = (Vec::new(), Vec::new());
        for case in cases.expect_list("a list of cases")? {
            let Some([pattern, body]) = case.list() else {
                return Err(case.expected("`(pattern term)`"));
            };
            let (head, fields) =
                pattern.list().and_then(<[Sexp]>::split_first).unwrap_or((pattern, &[]));
            let name = head.expect_symbol("a pattern")?;
            let index = datatype.constructors.iter().position(|other| other.name == *name);
            let mut bindings = Vec::new();
            match index.map(|index| (index, &datatype.constructors[index])) {
                Some((index, constructor)) if constructor.selectors.len() == fields.len() => {
                    for (field, selector) in fields.iter().zip(&constructor.selectors) {
                        let selected = selector.apply(&[&value]).at(field.place)?;
                        bindings.push((field.expect_symbol("a variable")?, selected));
                    }
                    tests.push(constructor.tester.apply(&[&value]).at(case.place)?);
                    is_covered[index] = true;
                }
                None if pattern.list().is_none() => {
                    bindings.push((name, value.clone()));
                    tests.push(connective::boolean(true));
                    is_covered.fill(true);
                }
                _ => return Err(pattern.expected("a constructor of this sort with its fields")),
            }
            bindings.retain(|(name, _)| &***name != "_");
            require_distinct(bindings.iter().map(|(name, _)| *name).collect(), pattern)?;
            branches.push(self.scope(|terms| {
                bindings.into_iter().for_each(|(name, value)| terms.locals.bind(name, value));
                terms.term(body)
            })?);
        }
        let mut branches = self.unify(&branches).at(cases.place)?;
        if let Some(index) = is_covered.iter().position(|is_covered| !is_covered) {
            let name = &datatype.constructors[index].name;
            return Err(cases.place.error(format!("this `match` has no case for `{name}`")));
        }
        let last = branches.pop().ok_or_else(|| cases.expected("at least one case"))?;
        let choose =
            |otherwise, (branch, test): (&Term, &Term)| connective::ite(test, branch, &otherwise);
        branches.iter().zip(&tests).try_rfold(last, choose).at(cases.place)
    }
}
