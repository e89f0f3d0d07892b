//! Which literals and terms the current branch needs.
//!
//! A relevant formula makes each clause of its definition a *demand*. The first literal that
//! satisfies a demand becomes relevant in turn, and decisions are made only for open demands.

use std::collections::VecDeque;
use std::rc::Rc;

use holm_logic::{Result, interrupt};

use super::{Meaning, Search};
use crate::egraph::{FALSE, NodeId, TRUE};
use crate::sat::{ClauseId, Lit, Sat, Var};
use crate::trace::Step;

#[derive(Default)]
struct State {
    active: bool,
    relevant: bool,
    /// The number of open demands that the literal would satisfy.
    open: u32,
    /// The demands that were open when they were made, and have the literal.
    demands: Vec<u32>,
    /// The clauses that say what the literal implies, once it has been active.
    definition: Option<Rc<[ClauseId]>>,
}

struct Demand {
    clause: ClauseId,
    generation: u32,
    satisfied: bool,
}

enum Undo {
    Activate(Lit),
    Relevant(Lit),
    Demand,
    Satisfy(u32),
}

#[derive(Clone, Copy)]
enum Task {
    Literal(Lit),
    Node(NodeId),
}

#[derive(Default)]
pub struct Relevancy {
    /// Without quantifiers and maps it pays to decide every active variable, and to keep no demands.
    pub enabled: bool,
    states: Vec<State>,
    demands: Vec<Demand>,
    /// What has become relevant and is still to be looked into, with its generation.
    tasks: VecDeque<(Task, u32)>,
    trail: Vec<Undo>,
    level_starts: Vec<usize>,
}

impl Relevancy {
    pub fn add_var(&mut self) {
        self.states.extend([State::default(), State::default()]);
    }

    pub fn is_settled(&self) -> bool {
        self.tasks.is_empty()
    }

    pub fn is_relevant(&self, lit: Lit) -> bool {
        self.states[lit.index()].relevant
    }

    pub fn definition(&self, lit: Lit) -> Option<&[ClauseId]> {
        self.states[lit.index()].definition.as_deref()
    }

    pub fn is_active(&self, var: Var) -> bool {
        self.states[var.is(true).index()].active || self.states[var.is(false).index()].active
    }

    /// Whether deciding the literal would serve a purpose.
    pub fn wants(&self, lit: Lit) -> bool {
        match self.enabled {
            true => self.states[lit.index()].open > 0,
            false => self.is_active(lit.var()),
        }
    }

    fn open(&mut self, clause: ClauseId, sat: &mut Sat) {
        for at in 0..sat.lits(clause).len() {
            let lit = sat.lits(clause)[at];
            self.states[lit.index()].open += 1;
            if sat.value(lit).is_none() {
                sat.order.insert(lit.var());
            }
        }
    }

    fn close(&mut self, clause: ClauseId, sat: &Sat) {
        sat.lits(clause).iter().for_each(|lit| self.states[lit.index()].open -= 1);
    }

    pub fn push(&mut self) {
        self.level_starts.push(self.trail.len());
    }

    pub fn backtrack(&mut self, level: usize, sat: &mut Sat) {
        while self.trail.len() > self.level_starts[level]
            && let Some(undo) = self.trail.pop()
        {
            match undo {
                Undo::Activate(lit) => self.states[lit.index()].active = false,
                Undo::Relevant(lit) => self.states[lit.index()].relevant = false,
                Undo::Demand => {
                    let Some(Demand { clause, .. }) = self.demands.pop() else { continue };
                    self.close(clause, sat);
                    for lit in sat.lits(clause) {
                        self.states[lit.index()].demands.pop();
                    }
                }
                Undo::Satisfy(demand) => {
                    self.demands[demand as usize].satisfied = false;
                    self.open(self.demands[demand as usize].clause, sat);
                }
            }
        }
        self.level_starts.truncate(level);
        self.tasks.clear();
    }
}

impl Search<'_> {
    /// Bring a clause into play on this branch, and demand that it be satisfied.
    pub(super) fn hold(&mut self, clause: ClauseId, generation: u32) -> Result<()> {
        if self.words.occur {
            self.words.guide.note(clause);
        }
        self.enforce(clause, None)?;
        self.demand(clause, generation);
        Ok(())
    }

    /// Activate the literals of a clause, all but `except`, and see whether it implies one.
    fn enforce(&mut self, clause: ClauseId, except: Option<Lit>) -> Result<()> {
        self.sat.revisit(clause);
        for at in 0..self.sat.lits(clause).len() {
            let lit = self.sat.lits(clause)[at];
            if Some(lit) != except && self.sat.value(lit) != Some(false) {
                self.activate(lit)?;
            }
        }
        Ok(())
    }

    pub(super) fn activate(&mut self, lit: Lit) -> Result<()> {
        if std::mem::replace(&mut self.relevancy.states[lit.index()].active, true) {
            return Ok(());
        }
        self.steps += 1;
        self.relevancy.trail.push(Undo::Activate(lit));
        if !self.relevancy.enabled {
            self.sat.order.insert(lit.var());
        }
        match self.formulas.get(lit.var()).meaning {
            Meaning::Equation { node, numeric: true } if self.sat.value(lit).is_none() => {
                self.theories.arithmetic.revisit(lit.var().0);
                self.activate_node(node)
            }
            Meaning::Equation { node, .. } | Meaning::Predicate(node) => self.activate_node(node),
            Meaning::Comparison(sides) => {
                sides.into_iter().try_for_each(|side| self.activate_node(side))
            }
            Meaning::Quantifier { .. } => Ok(()),
            Meaning::Junction { .. } | Meaning::Choice { .. } | Meaning::Absent => {
                for &clause in &*self.definition(lit) {
                    self.enforce(clause, Some(!lit))?;
                }
                match self.relevancy.enabled || self.sat.is_fixed(lit) {
                    true => Ok(()),
                    false => self.activate(!lit),
                }
            }
        }
    }

    fn definition(&mut self, whole: Lit) -> Rc<[ClauseId]> {
        if let Some(clauses) = &self.relevancy.states[whole.index()].definition {
            return clauses.clone();
        }
        let sat = &mut self.sat;
        let clauses: Rc<[ClauseId]> = match self.formulas.get(whole.var()).meaning {
            Meaning::Junction { all, ref parts } if all == whole.is_positive() => parts
                .iter()
                .map(|&part| sat.add(&[!whole, part], Step::Part { whole, part }))
                .collect(),
            Meaning::Junction { ref parts, .. } => {
                let lits: Vec<_> = parts.iter().chain([&whole]).map(|&lit| !lit).collect();
                Rc::new([sat.add(&lits, Step::Whole { whole: !whole })])
            }
            Meaning::Choice { case, then, otherwise } => {
                Rc::new([(true, then), (false, otherwise)].map(|(first, branch)| {
                    let (case, then) = (case.is(first), branch.is(whole.is_positive()));
                    sat.add(&[!whole, !case, then], Step::Case { whole, first, case, then })
                }))
            }
            Meaning::Absent if whole.is_positive() => {
                Rc::new([sat.add(&[!whole], Step::Absent { lit: !whole })])
            }
            _ => Rc::new([]),
        };
        self.steps += 2 * clauses.len() as u64;
        self.relevancy.states[whole.index()].definition = Some(clauses.clone());
        clauses
    }

    pub(super) fn activate_node(&mut self, node: NodeId) -> Result<()> {
        if self.theories.egraph.is_active(node) {
            return Ok(());
        }
        for at in 0..self.theories.egraph.args(node).len() {
            self.activate_node(self.theories.egraph.args(node)[at])?;
        }
        self.theories.egraph.activate(node);
        if node != TRUE && node != FALSE {
            self.value_node(node);
        }
        if !self.relevancy.enabled {
            self.relevancy.tasks.push_back((Task::Node(node), 0));
            if let Some(lit) = self.formulas.subterm(node).lit {
                self.activate(lit)?;
            }
        }
        Ok(())
    }

    fn demand(&mut self, clause: ClauseId, generation: u32) {
        let Search { relevancy, sat, .. } = self;
        if !relevancy.enabled {
            return;
        }
        let satisfying = sat.lits(clause).iter().copied().filter(|&lit| sat.is_true(lit));
        match satisfying.min_by_key(|&lit| (!relevancy.is_relevant(lit), sat.position(lit))) {
            Some(lit) => relevancy.tasks.push_back((Task::Literal(lit), generation)),
            None => {
                for lit in sat.lits(clause) {
                    relevancy.states[lit.index()].demands.push(relevancy.demands.len() as u32);
                }
                relevancy.demands.push(Demand { clause, generation, satisfied: false });
                relevancy.trail.push(Undo::Demand);
                relevancy.open(clause, sat);
            }
        }
    }

    /// Close the demands that a literal satisfies, now that it is true.
    pub(super) fn satisfy(&mut self, lit: Lit) {
        let Search { relevancy, sat, .. } = self;
        if !relevancy.enabled {
            let needs_lemmas = match self.formulas.get(lit.var()).meaning {
                Meaning::Equation { .. } => !lit.is_positive(),
                Meaning::Quantifier { .. } => true,
                _ => false,
            };
            relevancy.tasks.extend(needs_lemmas.then_some((Task::Literal(lit), 0)));
            return;
        }
        for at in 0..relevancy.states[lit.index()].demands.len() {
            let id = relevancy.states[lit.index()].demands[at];
            let demand = &mut relevancy.demands[id as usize];
            if !std::mem::replace(&mut demand.satisfied, true) {
                let clause = demand.clause;
                relevancy.tasks.push_back((Task::Literal(lit), demand.generation));
                relevancy.trail.push(Undo::Satisfy(id));
                relevancy.close(clause, sat);
            }
        }
    }

    /// Look into all that has become relevant.
    pub(super) fn settle(&mut self) -> Result<()> {
        while let Some((task, generation)) = self.relevancy.tasks.pop_front() {
            interrupt::check()?;
            match task {
                Task::Literal(lit) => self.need(lit, generation)?,
                Task::Node(node) => self.need_node(node, generation)?,
            }
        }
        Ok(())
    }

    /// Make a true literal relevant.
    fn need(&mut self, lit: Lit, generation: u32) -> Result<()> {
        if std::mem::replace(&mut self.relevancy.states[lit.index()].relevant, true) {
            return Ok(());
        }
        self.steps += 1;
        self.relevancy.trail.push(Undo::Relevant(lit));
        self.activate(lit)?;
        match self.formulas.get(lit.var()).meaning {
            Meaning::Predicate(node) => self.need_node(node, generation),
            Meaning::Equation { node, numeric } => {
                self.need_node(node, generation)?;
                match lit.is_positive() {
                    true => Ok(()),
                    false => self.separate(lit, node, numeric, generation),
                }
            }
            Meaning::Comparison(sides) => {
                sides.into_iter().try_for_each(|side| self.need_node(side, generation))
            }
            Meaning::Quantifier { universal } if universal == lit.is_positive() => {
                self.enable(lit, generation)
            }
            Meaning::Quantifier { .. } => self.witness(lit, generation),
            Meaning::Junction { .. } | Meaning::Choice { .. } | Meaning::Absent => {
                self.definition(lit).iter().for_each(|&clause| self.demand(clause, generation));
                Ok(())
            }
        }
    }

    /// Make an active node relevant.
    pub(super) fn need_node(&mut self, node: NodeId, generation: u32) -> Result<()> {
        if self.matcher.index.contains(node) {
            return Ok(());
        }
        self.steps += 1;
        for at in 0..self.theories.egraph.args(node).len() {
            let arg = self.theories.egraph.args(node)[at];
            if let Some(lit) = self.formulas.subterm(arg).lit
                && !self.matcher.index.contains(arg)
            {
                self.ask(lit, generation)?;
            }
            self.need_node(arg, generation)?;
        }
        self.matcher.index.insert(node, generation, &self.theories.egraph);
        self.hold_lemmas(node, generation)
    }

    /// Demand a value, either one, for a literal.
    pub(super) fn ask(&mut self, lit: Lit, generation: u32) -> Result<()> {
        let step = self.sat.trace.push(Step::Tautology);
        let clause = self.sat.store(&[lit, !lit], step);
        self.hold(clause, generation)
    }
}
