//! Calling other tactics with arguments that are already read.

use std::rc::Rc;

use holm_goal::{Argument, Call, Context, Expr, Given, Goal, Pattern, Progress};
use holm_logic::prelude::*;

/// An argument that needs no reading.
#[derive(Clone)]
pub enum Ready {
    Term(Term),
    Fact(Given),
    /// The name of a hypothesis.
    Hypothesis(Name),
    Number(u64),
}

impl From<Ready> for Argument {
    fn from(ready: Ready) -> Self {
        Rc::new(ready)
    }
}

impl Expr for Ready {
    fn as_name(&self) -> Option<&str> {
        match self {
            Self::Term(term) => term.as_var().map(|name| &**name),
            Self::Hypothesis(name) => Some(name),
            _ => None,
        }
    }

    fn as_number(&self) -> Option<u64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    fn is_star(&self) -> bool {
        false
    }

    fn as_list(&self) -> Option<Vec<Argument>> {
        None
    }

    fn words(&self) -> Vec<Argument> {
        vec![self.clone().into()]
    }

    fn pattern(&self) -> Result<Pattern> {
        fail!("this is no pattern")
    }

    fn term(&self, _: &Context, _: &Goal, _: Option<&Type>) -> Result<Term> {
        if let Self::Term(term) = self { Ok(term.clone()) } else { fail!("this is no term") }
    }

    fn facts(&self, _: &Context, goal: &Goal) -> Result<Vec<Given>> {
        match self {
            Self::Fact(given) => Ok(vec![given.clone()]),
            Self::Hypothesis(name) => {
                Ok(vec![Given::from_hypothesis(holm_basic::edit::hypothesis(goal, name)?)?])
            }
            _ => fail!("this is no fact"),
        }
    }

    fn prove(&self, _: &Context, _: &Goal, claim: &Term) -> Result<Thm> {
        fail!("this is no proof of {}", claim)
    }

    fn span(&self) -> std::ops::Range<usize> {
        0..0
    }
}

/// A call with these facts as its list, and perhaps a budget.
pub fn with_facts(facts: &[Given], steps: Option<u64>) -> Call {
    Call {
        arguments: facts.iter().map(|given| Ready::Fact(given.clone()).into()).collect(),
        options: steps.iter().map(|&steps| ("steps".into(), Ready::Number(steps).into())).collect(),
        ..Call::default()
    }
}

/// Runs `induction` or `cases`. `None` if it does not apply.
pub fn split_by(
    name: &str,
    context: &Context,
    goal: &Goal,
    call: &Call,
) -> Result<Option<Progress>> {
    let Some(tactic) = holm_define::TACTICS.iter().find(|tactic| tactic.name == name) else {
        return Ok(None);
    };
    Error::attempt((tactic.run)(context, goal, call))
}
