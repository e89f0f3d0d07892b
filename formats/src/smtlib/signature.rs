//! The sorts and functions in scope.

use std::rc::Rc;

use holm_logic::prelude::*;
use rustc_hash::FxHashMap;

use super::datatypes::{Datatype, Schema};
use super::instances::Axiom;
use super::sorts::{self, Instantiation, SortId, Sorts};
use crate::Result;
use crate::scoped::Scoped;
use crate::sexp::{Sexp, Text};

/// Functions that no logic lets a script declare.
const CORE: [&str; 9] = ["true", "false", "not", "and", "or", "=>", "=", "distinct", "ite"];

const MAX_ARITY: usize = 100_000;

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
    /// The instances of those that have been asked for.
    pub instances: FxHashMap<Type, Rc<Datatype>>,
    /// What holds of recursive functions and lambdas by their definitions.
    pub axioms: Vec<Axiom>,
    /// The rules of each group of inductive predicates, with the first of the group.
    pub inductive: Vec<Axiom>,
    /// Whether a predicate has ever been said to be a least or a greatest fixed point.
    pub has_fixed_points: bool,
    /// What the symbols invented for a large `distinct` must satisfy.
    pub constraints: Vec<Term>,
    /// z3's labels, by a formula and the truth value at which it shows its label.
    pub labels: Scoped<Text, (Term, bool)>,
    invented: usize,
    /// Whether a literal or an operator of strings has been read.
    pub has_strings: bool,
    /// The short integer numerals that have been read.
    pub numerals: FxHashMap<u16, Term>,
    /// Whether numerals are reals, as in the logics that have no integers.
    pub real_numerals: bool,
}

/// The size of a signature.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    sorts: sorts::Mark,
    functions: usize,
    axioms: usize,
    inductive: usize,
    constraints: usize,
    labels: usize,
}

impl Signature {
    pub fn mark(&self) -> Mark {
        Mark {
            sorts: self.sorts.mark(),
            functions: self.functions.mark(),
            axioms: self.axioms.len(),
            inductive: self.inductive.len(),
            constraints: self.constraints.len(),
            labels: self.labels.mark(),
        }
    }

    pub fn undo(&mut self, mark: Mark) {
        let (declarations, instances) = self.sorts.undo(mark.sorts);
        declarations.iter().for_each(|id| drop(self.datatypes.remove(id)));
        instances.iter().for_each(|ty| drop(self.instances.remove(ty)));
        self.functions.undo(mark.functions);
        self.axioms.truncate(mark.axioms);
        self.inductive.truncate(mark.inductive);
        self.constraints.truncate(mark.constraints);
        self.labels.undo(mark.labels);
    }

    /// A name that nothing else has.
    pub fn invent(&mut self, stem: &str) -> String {
        self.invented += 1;
        format!("|{stem}{}", self.invented)
    }

    /// A free variable for a function about to be added. No function in scope has its name, so
    /// instances of two polymorphic ones never coincide.
    pub fn variable(&self, name: &Sexp, domain: &[Type], range: &Type) -> Result<Term> {
        if domain.len() > MAX_ARITY {
            return Err(name
                .place
                .error(format!("a function may take at most {MAX_ARITY} arguments")));
        }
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
