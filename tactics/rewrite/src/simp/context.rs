//! The facts that the simplifier is given, and those that it may assume inside a term.

use holm_goal::Given;
use holm_logic::conv::Change;
use holm_logic::prelude::*;

use super::Simplifier;
use super::directed::{direct, unfolding_rules};
use super::scopes::Memory;
use crate::Rule;

impl Simplifier<'_> {
    /// Adds the rules of a fact. A recursive definition unfolds only where that makes progress.
    pub fn add(&mut self, given: &Given) -> Result<()> {
        let Some(entry) = &given.entry else { return self.add_local(given, true) };
        if !given.reversed {
            return self.add_rules(&unfolding_rules(self.env, entry)?, false);
        }
        self.disabled.extend([entry.name().clone(), format!("{}.equations", entry.name()).into()]);
        self.add_rules(&Rule::of(given)?, false)
    }

    /// Adds a hypothesis as the rules so far simplify it, so that no two undo each other.
    pub fn add_hypothesis(&mut self, name: &str, theorem: &Thm) -> Result<()> {
        let is_equation = distinct_conjuncts(theorem)?
            .iter()
            .any(|part| part.sides().is_ok() || part.concl().as_forall().is_some());
        if Rule::of_theorem(name, theorem)?.iter().any(may_loop) {
            return self.know(theorem);
        }
        self.add_local(&Given::from_theorem(name, theorem), !is_equation)
    }

    /// Lets `theorem` prove the conditions of rules, without being one.
    pub fn know(&mut self, theorem: &Thm) -> Result<()> {
        self.avoid.extend_from_slice(theorem.hyps());
        self.scopes.add_fact(theorem.clone());
        Ok(())
    }

    /// A proof of `false`, if one of the facts has simplified to that.
    pub fn absurdity(&self) -> Option<Thm> {
        self.scopes.fact(&connective::falsity())
    }

    /// Adds a fact in its simplified form, which is the one that simplified terms match.
    fn add_local(&mut self, given: &Given, as_written_too: bool) -> Result<()> {
        self.avoid.extend_from_slice(given.theorem.hyps());
        let mut forms = Vec::new();
        // The fact must not prove its own rules' conditions while it is being simplified.
        self.scopes.withheld = Some(given.theorem.concl().clone());
        let change = if given.reversed { Ok(None) } else { self.simplify(given.theorem.concl()) };
        self.scopes.withheld = None;
        let change = Error::attempt(change)?.flatten();
        if let Some(change) = &change {
            forms.push(Given { theorem: change.eq_mp(&given.theorem)?, ..given.clone() });
        }
        if change.is_none() || as_written_too {
            forms.push(given.clone());
        }
        for form in forms {
            if form.variables.is_empty() {
                self.add_facts(&form.theorem)?;
            }
            self.add_rules(&Rule::of(&form)?, !given.reversed)?;
        }
        Ok(())
    }

    fn add_facts(&mut self, theorem: &Thm) -> Result<()> {
        distinct_conjuncts(theorem)?.into_iter().for_each(|fact| self.scopes.add_fact(fact));
        Ok(())
    }

    pub(super) fn add_rules(&mut self, rules: &[Rule], is_local: bool) -> Result<()> {
        // The new rules may improve on the results so far.
        self.scopes.memory = Memory::default();
        for rule in rules {
            interrupt::check()?;
            for directed in direct(self.env, rule, is_local)? {
                if !directed.rule.left.is_false() && !directed.rule.left.is_true() {
                    self.scopes.add_rule(directed);
                }
            }
        }
        Ok(())
    }

    /// Simplifies `term` with `assumptions`, which are simple already, as further rules.
    pub(super) fn assuming(&mut self, assumptions: &[Term], term: &Term) -> Result<Change> {
        let avoided = self.avoid.len();
        self.scopes.enter();
        for assumption in assumptions {
            let theorem = Thm::assume(assumption)?;
            self.avoid.push(assumption.clone());
            self.add_facts(&theorem)?;
            let rules = Rule::of_theorem("", &theorem)?;
            self.add_rules(
                &rules.into_iter().filter(|rule| !may_loop(rule)).collect::<Vec<_>>(),
                true,
            )?;
        }
        let change = self.visit(term)?;
        self.scopes.leave();
        self.avoid.truncate(avoided);
        Ok(change)
    }
}

/// The conjuncts from left to right, each once: a shared conjunction may be astronomical as a tree.
fn distinct_conjuncts(theorem: &Thm) -> Result<Vec<Thm>> {
    let (mut parts, mut pending, mut seen) = (Vec::new(), vec![theorem.clone()], Set::default());
    while let Some(part) = pending.pop() {
        match part.concl().as_and() {
            _ if !seen.insert(part.concl().clone()) => {}
            Some(_) => pending.extend([part.right()?, part.left()?]),
            None => parts.push(part),
        }
    }
    Ok(parts)
}

/// Whether a quantified equation matches a part of its own right side, as a recurrence does.
/// Nobody asked for such a premise as a rule, so it must not make the simplifier fail.
fn may_loop(rule: &Rule) -> bool {
    !rule.variables.is_empty()
        && rule.right.subterms().skip(1).any(|part| rule.matches(part).is_some())
}
