//! Tries a prover on facts that are only assumed, to learn which of them it needs.

use holm_goal::{Call, Given, Progress};
use holm_logic::Entry;
use holm_logic::prelude::*;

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
    let call =
        holm_auto::with_facts(&facts.iter().map(assumed).collect::<Result<Vec<_>>>()?, Some(steps));
    let theorem = Error::attempt(prover(&call).and_then(|progress| progress.justify(&[])))?;
    Ok(theorem.map(|theorem| {
        let markers: Set<&Term> =
            theorem.hyps().iter().filter_map(|h| Some(h.as_and()?.0)).collect();
        facts.iter().filter(|entry| markers.contains(&marker(entry))).cloned().collect()
    }))
}
