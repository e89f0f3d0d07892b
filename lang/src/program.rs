//! Programs with contracts.
//!
//! `read`, `safety` and `meaning` say what a program and its contract mean: they are trusted.
//! `conditions` finds the obligations and, from their theorems, has the kernel make the program's.
//! The rest explains a failure.

pub(crate) mod bounded;
pub(crate) mod conditions;
pub(crate) mod diagnose;
mod guesses;
mod long_arrays;
mod meaning;
mod mend;
pub(crate) mod obligation;
mod path;
pub(crate) mod read;
mod rules;
mod safety;
mod unroll;

use std::cell::OnceCell;
use std::rc::Rc;

use holm_logic::prelude::*;
use holm_syntax::ast::{self, Span};

/// A program whose expressions are terms, in which its variables are free.
#[derive(Clone)]
pub(crate) struct Program {
    pub name: ast::Name,
    /// These never change, and are no part of the state.
    pub parameters: Vec<Term>,
    pub results: Vec<Term>,
    /// The state: the results, and then the local variables.
    pub variables: Vec<Term>,
    /// Those in which holm keeps a value for a `for` loop, and which no text has.
    pub hidden: Vec<Term>,
    pub requires: Vec<Term>,
    pub ensures: Vec<Claim>,
    pub body: Vec<Statement>,
    /// The first `assume` in it or in what it calls, with the name of the program that holds that.
    pub assumption: Option<(String, Term)>,
    /// See [`Program::meaning`]. No invariant or measure enters it.
    meaning: OnceCell<Term>,
}

/// Something that must hold at some point of a program.
#[derive(Clone)]
pub(crate) struct Claim {
    pub duty: Duty,
    pub term: Term,
    pub span: Span,
    /// The proof that an `assert` brings with it.
    pub proof: Option<ast::Tactic>,
}

/// Why a claim must hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Duty {
    IndexLow,
    IndexHigh,
    Divisor,
    /// An operation stays within the machine type of this name.
    Overflow(&'static str),
    /// A variable stays within the machine type of this name.
    Range(&'static str),
    Assertion,
    Precondition,
    Postcondition,
    Entry,
    Preserved,
    Bounded,
    Decreases,
    /// A loop has no measure, so its body must not reach its end.
    Ends,
    /// A turn changes the state. Only runs are held to this, since a measure implies it.
    Advances,
}

/// A command, with the checks of its expressions made explicit before it.
#[derive(Clone)]
pub(crate) enum Statement {
    /// All at once. A `var` declares its targets.
    Assign {
        values: Vec<(Term, Term)>,
        declares: bool,
        span: Span,
    },
    Check(Claim),
    /// One with no place says that a machine integer starts with a value of its type.
    Assume(Term, Option<Span>),
    Havoc(Term, Span),
    Return(Span),
    If(Branch),
    While(Loop),
    Call(Call),
}

/// `if test { yes } else { no }`
#[derive(Clone)]
pub(crate) struct Branch {
    pub test: Term,
    pub yes: Vec<Statement>,
    pub no: Vec<Statement>,
    /// The variables that are in scope around it.
    pub scope: Vec<Term>,
    /// Where the test stands.
    pub span: Span,
}

/// `while test { body }`
#[derive(Clone)]
pub(crate) struct Loop {
    pub test: Term,
    pub invariants: Vec<Claim>,
    /// Integers, which are compared lexicographically.
    pub measures: Vec<Term>,
    pub measures_span: Span,
    pub body: Vec<Statement>,
    /// The variables that are in scope around it.
    pub scope: Vec<Term>,
    /// Where the test stands.
    pub span: Span,
}

/// `targets := call callee arguments`
#[derive(Clone)]
pub(crate) struct Call {
    pub callee: Rc<Program>,
    pub contract: Fact,
    /// The callee's constant, applied to the arguments.
    pub run: Term,
    /// What the callee's type variables stand for here.
    pub types: Vec<(Type, Type)>,
    pub targets: Vec<Term>,
    pub span: Span,
}

impl Duty {
    /// Whether it is to stay within a machine type.
    fn is_range(self) -> bool {
        matches!(self, Self::Overflow(_) | Self::Range(_))
    }

    /// Whether it is that a loop ends.
    fn is_termination(self) -> bool {
        matches!(self, Self::Bounded | Self::Decreases | Self::Ends | Self::Advances)
    }

    /// Whether it comes from evaluating an expression.
    fn is_of_expression(self) -> bool {
        matches!(self, Self::IndexLow | Self::IndexHigh | Self::Divisor | Self::Overflow(_))
    }
}

impl Claim {
    fn new(duty: Duty, term: Term, span: Span) -> Self {
        Self { duty, term, span, proof: None }
    }
}

impl Call {
    /// Each of the callee's parameters, at the types of this call, with its argument.
    fn bindings(&self) -> Result<Vec<(Term, Term)>> {
        let pairs = self.callee.parameters.iter().zip(self.run.spine().1);
        pairs.map(|(own, value)| Ok((own.subst(&self.types, &[])?, value.clone()))).collect()
    }

    /// What a term of the callee's contract says of this call, given values for its results.
    fn instance(&self, term: &Term, results: &[Term]) -> Result<Term> {
        let mut pairs = self.bindings()?;
        for (own, value) in self.callee.results.iter().zip(results) {
            pairs.push((own.subst(&self.types, &[])?, value.clone()));
        }
        Ok(term.subst(&self.types, &[])?.subst(&[], &pairs)?)
    }
}

impl Program {
    /// Every statement at any depth, in the written order.
    pub fn statements(&self) -> Vec<&Statement> {
        flatten(&self.body)
    }
}

fn flatten(block: &[Statement]) -> Vec<&Statement> {
    let mut found = Vec::new();
    for statement in block {
        found.push(statement);
        match statement {
            Statement::If(branch) => {
                found.extend(flatten(&branch.yes).into_iter().chain(flatten(&branch.no)));
            }
            Statement::While(own) => found.extend(flatten(&own.body)),
            _ => {}
        }
    }
    found
}

/// The loops in `block` at any depth, in the written order.
fn loops(block: &[Statement]) -> impl Iterator<Item = &Loop> {
    flatten(block).into_iter().filter_map(|statement| match statement {
        Statement::While(own) => Some(own),
        _ => None,
    })
}

/// The variables that `block` may change.
fn modified(block: &[Statement]) -> Set<Term> {
    let targets = |statement: &Statement| match statement {
        Statement::Assign { values, .. } => values.iter().map(|pair| pair.0.clone()).collect(),
        Statement::Havoc(variable, _) => vec![variable.clone()],
        Statement::Call(call) => call.targets.clone(),
        _ => Vec::new(),
    };
    flatten(block).into_iter().flat_map(targets).collect()
}

/// The name of a variable, without the `#` and number that tell its versions apart.
fn name_of(variable: &Term) -> &str {
    variable.as_var().and_then(|name| name.split('#').next()).unwrap_or_default()
}

/// `term`, with `values` for `variables`.
fn at(term: &Term, variables: &[Term], values: &[Term]) -> Result<Term> {
    let pairs: Vec<_> = variables.iter().cloned().zip(values.iter().cloned()).collect();
    Ok(term.subst(&[], &pairs)?)
}
