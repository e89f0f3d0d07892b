//! The facts that the simplifier is given, and those that it may assume inside a term.

use std::rc::Rc;

use holm_goal::Given;
use holm_logic::conv::Change;
use holm_logic::prelude::*;

use super::Simplifier;
use super::directed::{Directed, Use, direct, unfolding_rules};
use super::index::Index;
use crate::Rule;

/// Some rules, and the results that hold while they are the innermost.
#[derive(Default)]
pub struct Scope {
    /// The rules with nothing to instantiate and no condition, by their left sides.
    pub ground: Map<Term, Rule>,
    pub index: Index<Rc<Directed>>,
    rules: usize,
    /// What may prove a condition as it is.
    facts: Vec<Thm>,
    pub results: Map<Term, Change>,
    /// The terms being simplified, each with the number of conditions open at its start.
    pub pending: Map<Term, usize>,
}

impl Scope {
    /// Drops the results, which new rules may improve on.
    pub fn forget(&mut self) {
        self.results.clear();
        self.pending.clear();
    }
}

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

    /// Adds the rules of a theorem whose variables are fixed.
    pub fn add_theorem(&mut self, name: &str, theorem: &Thm) -> Result<()> {
        self.add_local(&Given::from_theorem(name, theorem), true)
    }

    /// Adds a hypothesis as the rules so far simplify it, so that no two undo each other.
    pub fn add_hypothesis(&mut self, name: &str, theorem: &Thm) -> Result<()> {
        let is_equation = theorem
            .concl()
            .conjuncts()
            .iter()
            .any(|part| part.as_eq().is_some() || part.as_forall().is_some());
        if Rule::of_theorem(name, theorem)?.iter().any(may_loop) {
            return self.know(theorem);
        }
        self.add_local(&Given::from_theorem(name, theorem), !is_equation)
    }

    /// Lets `theorem` prove the conditions of rules, without being one.
    pub fn know(&mut self, theorem: &Thm) -> Result<()> {
        self.avoid.extend_from_slice(theorem.hyps());
        self.scope().facts.push(theorem.clone());
        Ok(())
    }

    /// A proof of `false`, if one of the facts has simplified to that.
    pub fn absurdity(&self) -> Option<Thm> {
        self.facts().find(|fact| fact.concl().is_false()).cloned()
    }

    pub(super) fn facts(&self) -> impl Iterator<Item = &Thm> {
        self.scopes.iter().rev().flat_map(|scope| scope.facts.iter().rev())
    }

    /// Adds a fact in its simplified form, which is the one that simplified terms match.
    fn add_local(&mut self, given: &Given, as_written_too: bool) -> Result<()> {
        self.avoid.extend_from_slice(given.theorem.hyps());
        let mut forms = Vec::new();
        // The fact must not prove its own rules' conditions while it is being simplified.
        let facts = std::mem::take(&mut self.scope().facts);
        self.scope().facts =
            facts.iter().filter(|fact| !fact.concludes(given.theorem.concl())).cloned().collect();
        let change = if given.reversed {
            None
        } else {
            Error::attempt(self.simplify(given.theorem.concl()))?.flatten()
        };
        self.scope().facts = facts;
        if let Some(change) = &change {
            forms.push(Given { theorem: change.eq_mp(&given.theorem)?, ..given.clone() });
        }
        if change.is_none() || as_written_too {
            forms.push(given.clone());
        }
        for form in forms {
            if form.variables.is_empty() {
                self.scope().facts.extend(form.theorem.conjuncts()?);
            }
            self.add_rules(&Rule::of(&form)?, !given.reversed)?;
        }
        Ok(())
    }

    pub(super) fn add_rules(&mut self, rules: &[Rule], is_local: bool) -> Result<()> {
        let env = self.env;
        let scope = self.scope();
        scope.forget();
        for rule in rules {
            for directed in direct(env, rule, is_local)? {
                let rule = directed.rule.clone();
                let is_rigid =
                    || rule.left.type_variables().iter().all(|ty| rule.rigid.contains(ty));
                if rule.left.is_false() || rule.left.is_true() {
                    continue;
                } else if rule.variables.is_empty()
                    && rule.conditions.is_empty()
                    && directed.usage == Use::Freely
                    && is_rigid()
                {
                    scope.ground.entry(rule.left.clone()).or_insert(rule);
                } else {
                    // Of the given rules, the first is tried first.
                    scope.rules += 1;
                    scope.index.insert(&rule, usize::MAX - scope.rules, Rc::new(directed));
                }
            }
        }
        Ok(())
    }

    /// Simplifies `term` with `assumptions`, which are simple already, as further rules.
    pub(super) fn assuming(&mut self, assumptions: &[Term], term: &Term) -> Result<Change> {
        let avoided = self.avoid.len();
        self.scopes.push(Scope::default());
        for assumption in assumptions {
            let theorem = Thm::assume(assumption)?;
            self.avoid.push(assumption.clone());
            self.scope().facts.extend(theorem.conjuncts()?);
            let rules = Rule::of_theorem("", &theorem)?;
            self.add_rules(
                &rules.into_iter().filter(|rule| !may_loop(rule)).collect::<Vec<_>>(),
                true,
            )?;
        }
        let change = self.visit(term)?;
        self.scopes.pop();
        self.avoid.truncate(avoided);
        Ok(change)
    }
}

/// Whether a quantified equation matches a part of its own right side, as a recurrence does.
/// Nobody asked for such a premise as a rule, so it must not make the simplifier fail.
fn may_loop(rule: &Rule) -> bool {
    !rule.variables.is_empty()
        && rule.right.subterms().skip(1).any(|part| rule.matches(part).is_some())
}
