//! Which matches become instances, and when.

use std::ops::Range;

use holm_logic::{Result, Term};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Search;
use super::triggers::placeholders;
use crate::egraph::{NodeId, Symbol};
use crate::quantifier::{Body, COSTS, Forecast, Pattern, UNBOUND, inhabitant};
use crate::sat::{ClauseId, Lit};
use crate::shape::Prefix;
use crate::trace::Step;

type Values = SmallVec<[NodeId; 4]>;

/// Each time a quantifier's matches double beyond this number, more cost one more.
const CROWD: u32 = 16;
/// How much younger than a quantifier the ground terms in it count as.
const OFFER_GENERATION: u32 = 1;
/// The least cost of reading through a write that nothing reads yet, which is seldom needed.
const DEFERRED_READ: usize = 3;
/// The most instances made between two looks at their consequences.
const BATCH: usize = 400;

/// Where a quantifier comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Problem,
    /// One of [`crate::Options::laws`].
    Law,
    /// An axiom of maps, whose instances are needed and finitely many.
    Maps,
    /// It applies an abstraction wherever an equal function is applied. Its instances are trivial,
    /// and made for their terms.
    Abstraction,
}

pub struct Quantifier {
    /// The literal that claims all instances.
    pub lit: Lit,
    /// The number of different instances made.
    pub instances: usize,
    /// A bit for each generation in which it has an instance.
    pub generations: u64,
    arity: usize,
    /// The formula below the binders and triggers, with loose variables.
    claim: Term,
    triggers: Range<u32>,
    /// The ground terms of the triggers.
    anchors: Vec<NodeId>,
    /// Terms that become relevant along with it, for triggers to match.
    offered: Vec<NodeId>,
    body: Option<Body>,
    pub origin: Origin,
}

#[derive(Default)]
pub struct Instances {
    pub quantifiers: Vec<Quantifier>,
    /// The origin of each quantifier that is not the problem's own.
    pub origins: FxHashMap<Lit, Origin>,
    /// The axioms of each symbol that makes maps.
    pub axioms: FxHashMap<Symbol, SmallVec<[ClauseId; 2]>>,
    /// The clause that gives a witness, for an existential claim or a difference of functions.
    pub consequences: FxHashMap<Lit, ClauseId>,
    numbers: FxHashMap<Lit, u32>,
    made: FxHashMap<(u32, Values), (ClauseId, Lit)>,
    witnesses: usize,
    /// How many of the agenda's matches have been given a cost.
    priced: u32,
}

impl Instances {
    pub fn has_quantifiers(&self) -> bool {
        self.quantifiers.iter().any(|quantifier| quantifier.origin != Origin::Maps)
    }

    pub fn backtrack(&mut self, matches: u32) {
        self.priced = self.priced.min(matches);
    }
}

impl Search<'_> {
    /// Give a relevant existential claim its witnesses.
    pub(super) fn witness(&mut self, existential: Lit, generation: u32) -> Result<()> {
        if !self.instances.consequences.contains_key(&existential) {
            let formula = self.formulas.get(existential.var()).term.clone();
            let prefix = Prefix::of(&formula);
            // No name in a source file has a backslash in it.
            let fresh = |name: &str| {
                self.instances.witnesses += 1;
                format!("{name}\\{}", self.instances.witnesses)
            };
            let given =
                self.options.witnesses.get(&formula).filter(|w| w.len() == prefix.binders.len());
            let witnesses: Box<[Term]> =
                given.cloned().unwrap_or_else(|| prefix.variables(fresh)).into();
            let claim = prefix.triggers().1.instantiate(&witnesses)?;
            let body = self.literal(&claim)?.is(existential.is_positive());
            let step = Step::Witness { existential, witnesses, body };
            self.instances
                .consequences
                .insert(existential, self.sat.add(&[!existential, body], step));
        }
        self.hold(self.instances.consequences[&existential], generation)
    }

    /// Start to look for instances of a relevant universal claim.
    pub(super) fn enable(&mut self, lit: Lit, generation: u32) -> Result<()> {
        let number = match self.instances.numbers.get(&lit) {
            Some(&number) => number,
            None => self.add_quantifier(lit)?,
        };
        let quantifier = &self.instances.quantifiers[number as usize];
        let generation = generation.saturating_sub(self.strategy.background);
        for trigger in quantifier.triggers.clone() {
            self.matcher
                .enable(trigger, if quantifier.origin == Origin::Maps { 0 } else { generation });
        }
        let (anchors, offered) = (quantifier.anchors.clone(), quantifier.offered.clone());
        if quantifier.triggers.is_empty() && self.options.quantifiers {
            let variables = placeholders(&Prefix::of(&self.formulas.get(lit.var()).term));
            let values = variables.iter().map(|variable| self.node(&inhabitant(variable.ty())?));
            let values = values.collect::<Result<_>>()?;
            self.instantiate(number, values, generation + 1)?;
        }
        for &node in anchors.iter().chain(&offered) {
            self.activate_node(node)?;
        }
        for node in offered {
            self.need_node(node, generation + self.strategy.background + OFFER_GENERATION)?;
        }
        for (formula, terms) in &self.options.hints {
            if *formula == self.formulas.get(lit.var()).term
                && terms.len() == self.instances.quantifiers[number as usize].arity
            {
                let values = terms.iter().map(|term| self.node(term)).collect::<Result<_>>()?;
                self.instantiate(number, values, 0)?;
            }
        }
        Ok(())
    }

    fn add_quantifier(&mut self, lit: Lit) -> Result<u32> {
        let number = self.instances.quantifiers.len() as u32;
        let formula = self.formulas.get(lit.var()).term.clone();
        let stated =
            if self.options.laws.contains(&formula) { Origin::Law } else { Origin::Problem };
        let origin = self.instances.origins.get(&lit).copied().unwrap_or(stated);
        let (first, mut anchors) = (self.matcher.trigger_count(), Vec::new());
        let mut offered = Vec::new();
        if origin != Origin::Problem || self.options.quantifiers {
            let (triggers, terms) = self.triggers(&formula, number, origin)?;
            offered = terms.iter().map(|term| self.node(term)).collect::<Result<_>>()?;
            for trigger in triggers {
                for part in &trigger.parts {
                    part.pattern.walk(&mut |pattern| {
                        if let Pattern::Ground(node) = pattern {
                            anchors.push(*node);
                        }
                    });
                }
                self.matcher.add_trigger(trigger);
            }
        }
        let prefix = Prefix::of(&formula);
        self.instances.numbers.insert(lit, number);
        self.instances.quantifiers.push(Quantifier {
            lit,
            instances: 0,
            generations: 0,
            arity: prefix.binders.len(),
            claim: prefix.triggers().1.clone(),
            triggers: first..self.matcher.trigger_count(),
            anchors,
            offered,
            body: None,
            origin,
        });
        Ok(number)
    }

    /// The quantifier of a match, and the values of its variables.
    fn values(&mut self, id: u32) -> Result<(u32, Values)> {
        let (found, slots) = self.matcher.agenda.get(id);
        let trigger = self.matcher.trigger(found.trigger);
        let (owner, mut values) = (trigger.owner, Values::from(slots));
        if values.contains(&UNBOUND) {
            let (variables, solved) = (trigger.slots.clone(), trigger.solved.clone());
            for (slot, formula) in solved {
                let known = variables.iter().zip(&values).filter(|(v, _)| formula.has_free(v));
                let pairs: Vec<_> =
                    known.map(|(v, &node)| (v.clone(), self.formulas.term(node).clone())).collect();
                let node = self.node(&formula.subst(&[], &pairs)?)?;
                self.share(node)?;
                values[slot] = self.formulas.subterm(node).twin.unwrap_or(node);
            }
            for (value, variable) in
                values.iter_mut().zip(variables).filter(|(value, _)| **value == UNBOUND)
            {
                *value = self.node(&inhabitant(variable.ty())?)?;
            }
        }
        values.truncate(self.instances.quantifiers[owner as usize].arity);
        Ok((owner, values))
    }

    fn forecast(&mut self, number: u32, values: &[NodeId]) -> Result<Forecast> {
        let quantifier = &mut self.instances.quantifiers[number as usize];
        if quantifier.origin == Origin::Abstraction {
            return Ok(Forecast { value: None, new_terms: 0, breeds: false });
        }
        let body = match quantifier.body.take() {
            Some(body) => body,
            None => {
                let lit = quantifier.lit;
                self.body(&self.formulas.get(lit.var()).term.clone(), lit.is_positive())?
            }
        };
        self.steps += 1 + body.0.len() as u64 / 4;
        let forecast = body.forecast(values, &self.theories.egraph, &self.matcher.index);
        self.instances.quantifiers[number as usize].body = Some(body);
        Ok(forecast)
    }

    /// Whether the instance has been made before, and took part in a conflict.
    fn has_served(&self, key: &(u32, Values)) -> bool {
        self.instances.made.get(key).is_some_and(|&(_, body)| self.sat.order.was_bumped(body.var()))
    }

    /// The cost of a match, or none if its instance is known to be true.
    fn price(&mut self, id: u32) -> Result<Option<usize>> {
        let found = self.matcher.agenda.get(id).0;
        let trigger = self.matcher.trigger(found.trigger);
        let (weight, is_multiple) = (trigger.weight, trigger.parts.len() > 1);
        let mut cost = found.generation + weight;
        if self.instances.quantifiers[trigger.owner as usize].origin == Origin::Maps {
            return Ok(Some((cost as usize).max(usize::from(is_multiple) * DEFERRED_READ)));
        }
        cost += (found.rank / CROWD + 1).ilog2();
        if !trigger.solved.is_empty() {
            return Ok(Some((cost + 1 + self.strategy.novelty) as usize));
        }
        let key = self.values(id)?;
        let Forecast { value, new_terms, breeds } = self.forecast(key.0, &key.1)?;
        cost += u32::from(breeds) * self.strategy.novelty;
        Ok(match value {
            Some(true) => None,
            Some(false) => Some(0),
            None if self.has_served(&key) => Some(0),
            None => Some(cost as usize + usize::from(new_terms > 0) + usize::from(new_terms > 8)),
        })
    }

    /// Put the new matches on the agenda. This comes before every decision.
    pub(super) fn find_matches(&mut self) -> Result<()> {
        let steps = self.steps();
        self.matcher.update(&mut self.theories.egraph, steps);
        while let Some(id) = self.matcher.agenda.returned.pop() {
            let key = self.values(id)?;
            if self.has_served(&key) {
                self.matcher.agenda.enqueue(id, 0);
            }
        }
        while self.instances.priced < self.matcher.agenda.len() {
            if let Some(cost) = self.price(self.instances.priced)? {
                self.matcher.agenda.enqueue(self.instances.priced, cost.min(COSTS - 1));
            }
            self.instances.priced += 1;
        }
        Ok(())
    }

    /// Make the instances that are cheap. Returns whether there were any.
    pub(super) fn instantiate_eagerly(&mut self) -> Result<bool> {
        self.find_matches()?;
        match self.matcher.agenda.cheapest() {
            Some(cost) if cost <= self.strategy.eager => self.instantiate_all(cost).map(|()| true),
            _ => Ok(false),
        }
    }

    /// Make the instances of one cost.
    pub(super) fn instantiate_all(&mut self, cost: usize) -> Result<()> {
        let mut made = 0;
        while made < BATCH
            && self.sat.conflict.is_none()
            && let Some(id) = self.matcher.agenda.take(cost)
        {
            let found = self.matcher.agenda.get(id).0;
            let (number, values) = self.values(id)?;
            let Forecast { value, breeds, .. } = self.forecast(number, &values)?;
            let step = match self.instances.quantifiers[number as usize].origin {
                Origin::Maps => 0,
                _ => {
                    1 + u32::from(breeds) * self.strategy.novelty
                        + self.matcher.trigger(found.trigger).weight
                }
            };
            if value != Some(true) {
                self.instantiate(number, values, found.generation + step)?;
                made += if value.is_some() { BATCH } else { 1 };
            }
        }
        Ok(())
    }

    fn instantiate(&mut self, number: u32, values: Values, generation: u32) -> Result<()> {
        let key = (number, values);
        if let Some(&(clause, _)) = self.instances.made.get(&key) {
            return self.hold(clause, generation);
        }
        let quantifier = &mut self.instances.quantifiers[number as usize];
        quantifier.instances += 1;
        quantifier.generations |= 1 << generation.min(u64::BITS - 1);
        self.steps += 10 + u64::from(quantifier.claim.size().min(5000));
        let values: Box<[Term]> =
            key.1.iter().map(|&node| self.formulas.term(node).clone()).collect();
        let (universal, claim) = (quantifier.lit, quantifier.claim.instantiate(&values)?);
        let body = self.literal(&claim)?.is(universal.is_positive());
        let clause = self.sat.add(&[!universal, body], Step::Instance { universal, values, body });
        self.instances.made.insert(key, (clause, body));
        self.hold(clause, generation)
    }
}
