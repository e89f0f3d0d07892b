//! The sorts and functions in scope.

use std::rc::Rc;

use holm_logic::prelude::*;
use rustc_hash::FxHashMap;

use super::datatypes::Schema;
use super::instances::Axiom;
use super::scoped::Scoped;
use super::sorts::{Instantiation, SortId, Sorts};
use crate::Result;
use crate::sexp::{Sexp, Text};

/// Functions that no logic lets a script declare.
const CORE: [&str; 9] = ["true", "false", "not", "and", "or", "=>", "=", "distinct", "ite"];

pub struct Function {
    /// Its sort parameters, if it is polymorphic.
    pub parameters: Rc<[Type]>,
    pub domain: Vec<Type>,
    pub range: Type,
    pub meaning: Meaning,
}

pub enum Meaning {
    /// A free variable.
    Declared(Term),
    /// An abbreviation, which is expanded.
    Defined { variables: Vec<Term>, body: Term },
}

#[derive(Default)]
pub struct Signature {
    pub sorts: Sorts,
    /// As in z3, a name may be declared at several sorts.
    pub functions: Scoped<Rc<Function>>,
    pub datatypes: FxHashMap<SortId, Rc<Schema>>,
    /// What holds of recursive functions and lambdas by their definitions.
    pub axioms: Vec<Axiom>,
    /// The rules of each group of inductive predicates, with the first of the group.
    pub inductive: Vec<Axiom>,
    /// Whether a predicate has ever been said to be a least or a greatest fixed point.
    pub has_fixed_points: bool,
    /// Where each formula was asserted.
    pub places: FxHashMap<Term, crate::Place>,
    /// z3's labels, by a formula and the truth value at which it shows its label.
    pub labels: FxHashMap<(Term, bool), Text>,
    invented: usize,
    /// Whether a literal or an operator of strings has been read.
    pub has_strings: bool,
    /// Whether numerals are reals, as in the logics that have no integers.
    pub real_numerals: bool,
}

/// The size of a signature.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    sorts: usize,
    functions: usize,
    axioms: usize,
    inductive: usize,
}

impl Signature {
    pub fn mark(&self) -> Mark {
        let (sorts, functions) = (self.sorts.names.mark(), self.functions.mark());
        Mark { sorts, functions, axioms: self.axioms.len(), inductive: self.inductive.len() }
    }

    pub fn undo(&mut self, mark: Mark) {
        self.sorts.names.undo(mark.sorts);
        self.functions.undo(mark.functions);
        self.axioms.truncate(mark.axioms);
        self.inductive.truncate(mark.inductive);
    }

    /// A name that nothing else has.
    pub fn invent(&mut self, stem: &str) -> String {
        self.invented += 1;
        format!("|{stem}{}", self.invented)
    }

    /// A free variable for a function about to be added. No function in scope has its name, so
    /// instances of two polymorphic ones never coincide.
    pub fn variable(&self, name: &Sexp, domain: &[Type], range: &Type) -> Result<Term> {
        let name = name.expect_symbol("the name of a function")?;
        let ty = Type::curried(domain, range);
        Ok(match self.functions.all(name).len() {
            0 => Term::var(name.clone(), &ty),
            overloads => Term::var(format!("{name}|o{overloads}"), &ty),
        })
    }

    /// Adds an uninterpreted function and returns its variable.
    pub fn declare(
        &mut self,
        name: &Sexp,
        parameters: &Rc<[Type]>,
        domain: Vec<Type>,
        range: Type,
    ) -> Result<Term> {
        let variable = self.variable(name, &domain, &range)?;
        // HOL tells the instances of a variable apart by their types alone.
        if !parameters.is_empty() && self.hidden(parameters, variable.ty()).next().is_some() {
            return Err(name.place.error(format!("`{name}` does not use all its sort parameters")));
        }
        let (parameters, meaning) = (parameters.clone(), Meaning::Declared(variable.clone()));
        self.add(name, Function { parameters, domain, range, meaning })?;
        Ok(variable)
    }

    /// The parameters that do not show in `ty`.
    pub fn hidden<'a>(
        &self,
        parameters: &'a [Type],
        ty: &Type,
    ) -> impl Iterator<Item = &'a Type> + use<'a> {
        let parts = self.sorts.parts(ty);
        parameters.iter().filter(move |parameter| !parts.contains(parameter))
    }

    pub fn add(&mut self, name: &Sexp, function: Function) -> Result<()> {
        let text: &Text = name.expect_symbol("the name of a function")?;
        let same =
            |old: &Rc<Function>| old.domain == function.domain && old.range == function.range;
        if CORE.contains(&&**text) || self.functions.all(text).iter().any(same) {
            return Err(name.place.error(format!("`{name}` is already declared")));
        }
        self.functions.bind(text, Rc::new(function));
        Ok(())
    }

    /// Replaces sort parameters throughout a term.
    pub fn instantiate(&mut self, term: &Term, by: &Instantiation) -> holm_logic::Result<Term> {
        if by.is_empty() {
            return Ok(term.clone());
        }
        let mut types = Vec::new();
        for variable in term.type_variables() {
            let instance = self.sorts.instantiate(&variable, by)?;
            types.push((variable, instance));
        }
        Ok(term.subst(&types, &[])?)
    }
}
