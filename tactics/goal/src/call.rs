//! What the user wrote after a tactic's name.
//!
//! Arguments mean something only in a goal, and each tactic reads them in its own way. So they
//! stay unread until the tactic asks, through [`Expr`], which the language implements.

use std::rc::Rc;

use holm_logic::Entry;
use holm_logic::prelude::*;

use crate::{Context, Goal};

/// An unread argument.
pub type Argument = Rc<dyn Expr>;

/// The ways to read an argument. Errors carry its place in the source.
pub trait Expr {
    /// The text, if it is just a name.
    fn as_name(&self) -> Option<&str>;
    /// The value, if it is just a small numeral.
    fn as_number(&self) -> Option<u64>;
    /// Whether it is `*`.
    fn is_star(&self) -> bool;
    /// The elements, if it is a list in brackets.
    fn as_list(&self) -> Option<Vec<Argument>>;
    /// `a b c` as three words. Anything else is one.
    fn words(&self) -> Vec<Argument>;
    /// Reads it as a pattern for a hypothesis.
    fn pattern(&self) -> Result<Pattern>;
    /// Reads it as a term in the goal's context.
    fn term(&self, context: &Context, goal: &Goal, expected: Option<&Type>) -> Result<Term>;
    /// Reads it as a fact: one, or several for an overloaded name or for `*`.
    fn facts(&self, context: &Context, goal: &Goal) -> Result<Vec<Given>>;
    /// Reads it as a proof of `claim`.
    fn prove(&self, context: &Context, goal: &Goal, claim: &Term) -> Result<Thm>;
    /// Its bytes in the source.
    fn span(&self) -> std::ops::Range<usize>;
}

/// A fact that the user handed to a tactic.
#[derive(Clone)]
pub struct Given {
    /// What to call it in messages.
    pub name: Name,
    /// Its hypotheses are among the goal's.
    pub theorem: Thm,
    /// Free variables of the conclusion that stand for anything: parameters and holes.
    pub variables: Vec<Term>,
    /// Type variables that are the goal's own. The others may be instantiated.
    pub rigid: Vec<Type>,
    /// It was written `<- fact`.
    pub reversed: bool,
    /// The named fact that it is, if it was given without arguments.
    pub entry: Option<Entry>,
}

impl Given {
    /// A theorem whose variables and type variables are all fixed.
    pub fn from_theorem(name: impl Into<Name>, theorem: &Thm) -> Self {
        let terms = theorem.hyps().iter().chain([theorem.concl()]);
        let rigid = terms.flat_map(Term::type_variables).collect();
        let (name, theorem) = (name.into(), theorem.clone());
        Self { name, theorem, variables: Vec::new(), rigid, reversed: false, entry: None }
    }

    /// A fact, with its parameters standing for anything.
    pub fn from_fact(name: impl Into<Name>, fact: &Fact) -> Result<Self> {
        let variables = fact.parameters().to_vec();
        Ok(Self { variables, rigid: Vec::new(), ..Self::from_theorem(name, &fact.thm()?) })
    }

    /// The fact of an entry of the environment.
    pub fn from_entry(entry: &Entry) -> Result<Self> {
        let given = Self::from_fact(entry.name().clone(), &entry.fact()?)?;
        Ok(Self { entry: Some(entry.clone()), ..given })
    }

    /// A hypothesis of the goal.
    pub fn from_hypothesis(hypothesis: &crate::Hypothesis) -> Result<Self> {
        Ok(Self::from_theorem(hypothesis.name.clone(), &Thm::assume(&hypothesis.claim)?))
    }

    /// The theorem with its variables bound by `forall`.
    pub fn closed(&self) -> Result<Thm> {
        self.theorem.generalize_all(&self.variables)
    }
}

/// How to name, or take apart, a hypothesis.
#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    /// `h`
    Name(Name),
    /// `_`
    Wildcard,
    /// `(x, hx, hy)`
    Tuple(Vec<Pattern>),
    /// `(ha | hb)`
    Alternatives(Vec<Pattern>),
}

/// Where a tactic works: `at h k`, `at h |-` or `at *`.
#[derive(Clone, Debug, Default)]
pub struct Location {
    /// The hypotheses that are named.
    pub hypotheses: Vec<Name>,
    /// The target is among the places.
    pub target: bool,
    /// `*`: every hypothesis and the target.
    pub everywhere: bool,
}

/// `only? (option := value)* (label :)? a, b  using r  generalizing x  with p  at h`
#[derive(Clone, Default)]
#[allow(missing_docs)]
pub struct Call {
    pub only: bool,
    pub options: Vec<(Name, Argument)>,
    pub label: Option<Name>,
    /// What stands between commas. `simp [a, b]` has one, a list.
    pub arguments: Vec<Argument>,
    pub using: Option<Argument>,
    pub generalizing: Vec<Name>,
    pub with: Vec<Pattern>,
    pub at: Option<Location>,
}

impl Call {
    /// The elements of the tactic's list, if it has one.
    pub fn list(&self) -> Vec<Argument> {
        self.arguments.iter().flat_map(|a| a.as_list().unwrap_or_else(|| vec![a.clone()])).collect()
    }

    /// The facts in the tactic's list, with every meaning of an overloaded name.
    pub fn facts(&self, context: &Context, goal: &Goal) -> Result<Vec<Given>> {
        let each = self.list().into_iter().map(|element| element.facts(context, goal));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The value of the option `(name := number)`.
    pub fn number_option(&self, name: &str) -> Result<Option<u64>> {
        let Some((_, value)) = self.options.iter().find(|(own, _)| **own == *name) else {
            return Ok(None);
        };
        value
            .as_number()
            .map(Some)
            .ok_or_else(|| error!("`{name}` takes a number").at(value.span()))
    }
}
