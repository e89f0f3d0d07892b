//! Tries a prover on facts that are only assumed, to learn which of them it needs.

use std::ops::Range;
use std::rc::Rc;

use holm_goal::{Argument, Call, Context, Expr, Given, Goal, Pattern, Progress};
use holm_logic::Entry;
use holm_logic::prelude::*;

/// An argument of a tactic that nobody wrote.
enum Ready {
    Facts(Vec<Given>),
    Number(u64),
}

fn unwritten<T>() -> Result<T> {
    fail!("this argument is a list of facts or a number")
}

impl Expr for Ready {
    fn as_name(&self) -> Option<&str> {
        None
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
        Vec::new()
    }

    fn pattern(&self) -> Result<Pattern> {
        unwritten()
    }

    fn term(&self, _: &Context, _: &Goal, _: Option<&Type>) -> Result<Term> {
        unwritten()
    }

    fn facts(&self, _: &Context, _: &Goal) -> Result<Vec<Given>> {
        if let Self::Facts(facts) = self { Ok(facts.clone()) } else { unwritten() }
    }

    fn prove(&self, _: &Context, _: &Goal, _: &Term) -> Result<Thm> {
        unwritten()
    }

    fn span(&self) -> Range<usize> {
        0..0
    }
}

/// Stands beside a fact in its hypothesis, and tells it apart at every instance of its types.
fn marker(entry: &Entry) -> Term {
    Term::var(format!("|{}", entry.name()), &Type::bool())
}

fn assumed(entry: &Entry) -> Result<Given> {
    let fact = entry.fact()?;
    let closed = Thm::assume(&marker(entry).and(&fact.statement()?)?)?.right()?;
    let (theorem, variables) = (closed.spec_all(fact.parameters())?, fact.parameters().to_vec());
    Ok(Given {
        name: entry.name().clone(),
        theorem,
        variables,
        rigid: Vec::new(),
        reversed: false,
        entry: None,
    })
}

/// Those of `facts` that `prover` uses, if it closes the goal with them within `steps`.
pub fn used(
    facts: &[Entry],
    steps: u64,
    prover: impl FnOnce(&Call) -> Result<Progress>,
) -> Result<Option<Vec<Entry>>> {
    let given: Argument = Rc::new(Ready::Facts(facts.iter().map(assumed).collect::<Result<_>>()?));
    let budget: Argument = Rc::new(Ready::Number(steps));
    let call =
        Call { arguments: vec![given], options: vec![("steps".into(), budget)], ..Call::default() };
    let theorem = Error::attempt(prover(&call).and_then(|progress| progress.justify(&[])))?;
    Ok(theorem.map(|theorem| {
        let markers: Set<&Term> =
            theorem.hyps().iter().filter_map(|h| Some(h.as_and()?.0)).collect();
        facts.iter().filter(|entry| markers.contains(&marker(entry))).cloned().collect()
    }))
}
