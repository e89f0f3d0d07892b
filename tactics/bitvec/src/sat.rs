//! The search: CaDiCaL on the clauses of a circuit, with its LRAT proof kept as a trace.

use std::cell::RefCell;
use std::rc::Rc;

use cadical_sys::{CaDiCal, ProofTracer, Status, Terminator};
use holm_logic::prelude::*;

use crate::circuit::{Circuit, Lit};

/// Why a clause of the trace holds.
#[derive(Clone, Copy)]
pub enum Source {
    /// It is the given clause of this number.
    Given(u32),
    /// It is a clause of this node's gate.
    Gate(u32),
    /// It follows from its hints by unit propagation.
    Derived,
}

#[derive(Clone, Copy)]
struct Entry {
    source: Source,
    /// Where its literals and its hints end. They start where those of the last entry end.
    ends: (usize, usize),
}

/// Clauses, each after those that it follows from.
#[derive(Default)]
pub struct Trace {
    entries: Vec<Entry>,
    literals: Vec<Lit>,
    hints: Vec<u32>,
    /// The entry of the empty clause.
    empty: Option<u32>,
}

impl Trace {
    /// A clause's source, its literals, and the clauses that propagate to a conflict without it.
    pub fn clause(&self, number: u32) -> (Source, &[Lit], &[u32]) {
        let starts = number.checked_sub(1).map_or((0, 0), |last| self.entries[last as usize].ends);
        let Entry { source, ends } = self.entries[number as usize];
        (source, &self.literals[starts.0..ends.0], &self.hints[starts.1..ends.1])
    }

    /// For each clause up to the empty one, how often the refutation uses it.
    pub fn uses(&self) -> Vec<u32> {
        let Some(empty) = self.empty else { return Vec::new() };
        let mut uses = vec![0; empty as usize + 1];
        uses[empty as usize] = 1;
        for number in (0..=empty).rev() {
            if uses[number as usize] > 0 {
                self.clause(number).2.iter().for_each(|&hint| uses[hint as usize] += 1);
            }
        }
        uses
    }
}

/// What the search found.
pub enum Answer {
    Unsatisfiable(Trace),
    /// The literals that hold, of the nodes that the clauses depend on.
    Satisfiable(Vec<Lit>),
    OutOfSteps,
}

/// Turns the solver's reports into a [`Trace`].
struct Recorder {
    trace: Trace,
    /// The node of each of the solver's variables, which count from 1.
    nodes: Vec<usize>,
    /// The entry of each of the solver's clause ids.
    numbers: Vec<u32>,
    /// The source of the clause that is being added.
    adding: Source,
}

impl Recorder {
    fn record(&mut self, id: i64, source: Source, clause: &[i32], hints: &[i64]) {
        let (number, trace) = (self.trace.entries.len() as u32, &mut self.trace);
        // A panic here would abort the process, so what is unknown is left for the replay to miss.
        let lit = |&l: &i32| Some(Lit::new(*self.nodes.get(l.unsigned_abs() as usize - 1)?, l < 0));
        trace.literals.extend(clause.iter().filter_map(lit));
        trace.hints.extend(hints.iter().filter_map(|&hint| self.numbers.get(hint as usize)));
        trace.entries.push(Entry { source, ends: (trace.literals.len(), trace.hints.len()) });
        if clause.is_empty() {
            trace.empty.get_or_insert(number);
        }
        self.numbers.resize(self.numbers.len().max(id as usize + 1), 0);
        self.numbers[id as usize] = number;
    }
}

impl ProofTracer for Recorder {
    fn add_original_clause(&mut self, id: i64, _: bool, clause: &[i32], _: bool) {
        self.record(id, self.adding, clause, &[]);
    }
    fn add_derived_clause(&mut self, id: i64, _: bool, _: i32, clause: &[i32], hints: &[i64]) {
        self.record(id, Source::Derived, clause, hints);
    }
    fn delete_clause(&mut self, _: i64, _: bool, _: &[i32]) {}
    fn weaken_minus(&mut self, _: i64, _: &[i32]) {}
    fn strengthen(&mut self, _: i64) {}
    fn finalize_clause(&mut self, _: i64, _: &[i32]) {}
    fn add_assumption(&mut self, _: i32) {}
    fn add_constraint(&mut self, _: &[i32]) {}
    fn reset_assumptions(&mut self) {}
    fn add_assumption_clause(&mut self, _: i64, _: &[i32], _: &[i64]) {}
    fn conclude_sat(&mut self, _: i32, _: &[i32]) {}
    fn conclude_unsat(&mut self, _: i32, _: &[i64]) {}
    fn conclude_unknown(&mut self, _: &[i32]) {}
}

/// Stops the solver on an interrupt, or when its trace has used up the steps.
struct Watch(Rc<RefCell<Recorder>>, u64);

impl Terminator for Watch {
    fn terminated(&mut self) -> bool {
        steps_of(&self.0.borrow().trace) > self.1 || interrupt::check_now().is_err()
    }
}

/// The work behind a trace, in the steps of the built-in prover.
fn steps_of(trace: &Trace) -> u64 {
    (2 * trace.hints.len() + 10 * trace.entries.len()) as u64
}

/// Decides whether the circuit's nodes can satisfy `clauses`, and takes the work from `steps`.
pub fn solve(circuit: &Circuit, clauses: &[Vec<Lit>], steps: &mut u64) -> Result<Answer> {
    let nodes = circuit.cone(clauses.iter().flatten().copied());
    let mut variables = vec![0; circuit.size()];
    nodes.iter().zip(1..).for_each(|(&node, variable)| variables[node] = variable);
    let recorder = Rc::new(RefCell::new(Recorder {
        trace: Trace::default(),
        nodes: nodes.clone(),
        numbers: Vec::new(),
        adding: Source::Derived,
    }));

    let mut solver = CaDiCal::new();
    solver.connect_proof_tracer1(recorder.clone(), true, false);
    solver.connect_terminator(Watch(recorder.clone(), *steps));
    solver.resize(nodes.len() as i32);
    let mut add = |source, clause: &[Lit]| {
        recorder.borrow_mut().adding = source;
        for lit in clause {
            solver.add(if lit.is_negated() { -1 } else { 1 } * variables[lit.node()]);
        }
        solver.add(0);
    };
    for &node in &nodes {
        interrupt::check()?;
        let source = Source::Gate(node as u32);
        circuit.gate(node).clauses(Lit::new(node, false), |clause| add(source, clause));
    }
    clauses.iter().zip(0..).for_each(|(clause, number)| add(Source::Given(number), clause));

    let status = solver.solve();
    interrupt::check_now()?;
    let trace = std::mem::take(&mut recorder.borrow_mut().trace);
    *steps = steps.saturating_sub(steps_of(&trace));
    Ok(match status {
        Status::UNSATISFIABLE => Answer::Unsatisfiable(trace),
        Status::SATISFIABLE => {
            let holding = |&node: &usize| Lit::new(node, solver.val(variables[node]) < 0);
            Answer::Satisfiable(nodes.iter().map(holding).collect())
        }
        Status::UNKNOWN => Answer::OutOfSteps,
    })
}
