//! Refuting facts: from their circuit to clauses, to the search, and back to a theorem.

use dashu_int::UBig;
use holm_logic::prelude::*;

use crate::blast::Blaster;
use crate::circuit::{Assignment, Circuit, Gate, Lit};
use crate::gates::Gates;
use crate::resolution;
use crate::sat::{self, Answer, Source, Trace};
use crate::vocabulary::{MOD, width};

lemmas! {
    REMAINDER_BOUNDS = "bits.remainder_bounds";
    QUOTIENT_BOUNDS = "bits.quotient_bounds";
}

/// The cases of a disjunction get searches of their own if they have this many gates on average.
const CASE_GATES: usize = 150;

/// What became of some facts.
pub enum Outcome {
    /// `false`, from the hypotheses of those facts that it needs.
    Refuted(Thm),
    /// They hold with the values of [`Solver::value`], if its unknowns may take any values.
    Satisfied,
    /// The search ran out of steps.
    OutOfSteps,
}

/// Decides formulas on words of fixed widths. It keeps their circuits from call to call.
#[derive(Default)]
pub struct Solver {
    pub(crate) blaster: Blaster,
    /// The last model, of which most often still serves for the next facts.
    model: Assignment,
    /// Whether words that nothing constrains should differ, rather than be zero.
    scatters: bool,
    /// What is known of the dividers in the circuit.
    bounds: Vec<Root>,
    /// The roots of each assumption that has been a fact, since most come again.
    assumed: Map<Term, Vec<Root>>,
}

/// A fact that is not a conjunction, and the clause that it stands for.
#[derive(Clone)]
struct Root {
    theorem: Thm,
    lit: Lit,
    clause: Vec<Lit>,
}

impl Solver {
    /// A solver for which the equations among `facts` define words, which saves gates and search.
    /// Its theorems may rest on those facts.
    pub fn assuming(facts: &[Thm]) -> Result<Self> {
        let mut solver = Self::default();
        facts.iter().try_for_each(|fact| solver.blaster.assume(fact))?;
        Ok(solver)
    }

    /// Builds the circuit of `facts`, after which [`Solver::unknowns`] knows of them.
    pub fn prepare(&mut self, facts: &[Thm]) -> Result<()> {
        facts.iter().for_each(|fact| self.blaster.count_uses(fact.concl()));
        facts.iter().try_for_each(|fact| self.blaster.blast(fact.concl()).map(drop))
    }

    /// Tries to refute `facts`, and takes the work from `steps`.
    pub fn refute(&mut self, facts: &[Thm], steps: &mut u64) -> Result<Outcome> {
        self.prepare(facts)?;
        self.bound_divisions()?;
        let mut roots = self.bounds.clone();
        for fact in facts {
            self.add_fact(fact, &mut roots)?;
        }
        self.complete_model();
        let lits: Vec<_> = roots.iter().map(|root| root.lit).collect();
        let components = self.blaster.gates.circuit().components(&lits);
        let failing = lits.iter().zip(&components).filter(|&(&lit, _)| !self.model.holds(lit));
        let unsettled: Set<usize> = failing.map(|(_, &component)| component).collect();
        let mut is_unsettled = components.iter().map(|component| unsettled.contains(component));
        roots.retain(|_| is_unsettled.next() == Some(true));
        self.refute_by_cases(roots, steps)
    }

    fn add_fact(&mut self, fact: &Thm, roots: &mut Vec<Root>) -> Result<()> {
        let is_assumed = fact.has_hyp(fact.concl());
        if let Some(known) = self.assumed.get(fact.concl()).filter(|_| is_assumed) {
            roots.extend_from_slice(known);
            return Ok(());
        }
        let (start, theorem) = (roots.len(), fact.convert(|claim| self.blaster.blast(claim))?);
        add_roots(&self.blaster.gates, theorem, roots)?;
        if is_assumed && fact.hyps().len() == 1 {
            self.assumed.insert(fact.concl().clone(), roots[start..].to_vec());
        }
        Ok(())
    }

    /// The bounds of a quotient or a remainder follow from its circuit, but only by a long search.
    fn bound_divisions(&mut self) -> Result<()> {
        let mut roots = std::mem::take(&mut self.bounds);
        for division in std::mem::take(&mut self.blaster.divisions) {
            let is_remainder = MOD.matches::<2>(&division).is_some();
            let lemma = if is_remainder { &REMAINDER_BOUNDS } else { &QUOTIENT_BOUNDS };
            self.add_fact(&lemma.apply(&division.spine().1, &[])?, &mut roots)?;
        }
        self.bounds = roots;
        Ok(())
    }

    fn refute_by_cases(&mut self, mut roots: Vec<Root>, steps: &mut u64) -> Result<Outcome> {
        let gates = &mut self.blaster.gates;
        if roots.is_empty() {
            return Ok(Outcome::Satisfied);
        }
        if let Some(root) = roots.iter().find(|root| root.lit == Lit::FALSE) {
            return Ok(Outcome::Refuted(root.theorem.clone()));
        }
        let splits = splits_well(gates.circuit(), &roots);
        let Some(disjunction) = roots.pop_if(|_| splits) else {
            let clauses: Vec<_> = roots.iter().map(|root| root.clause.clone()).collect();
            let answer = sat::solve(gates.circuit(), &clauses, steps)?;
            return Ok(match answer {
                Answer::Unsatisfiable(trace) => Outcome::Refuted(replay(gates, &roots, &trace)?),
                Answer::Satisfiable(holding) => {
                    holding.iter().for_each(|lit| self.model.0[lit.node()] = !lit.is_negated());
                    gates.circuit().simulate(&mut self.model, 0);
                    Outcome::Satisfied
                }
                Answer::OutOfSteps => Outcome::OutOfSteps,
            });
        };
        let mut theorem = disjunction.conflict(gates, &disjunction.theorem)?;
        for &case in &disjunction.clause {
            let gates = &mut self.blaster.gates;
            let (formula, mut roots) = (gates.formula(case)?, roots.clone());
            add_roots(gates, Thm::assume(&formula)?, &mut roots)?;
            match self.refute_by_cases(roots, steps)? {
                Outcome::Refuted(conflict) => {
                    let denial =
                        self.blaster.gates.denial(!case)?.eq_mp(&conflict.refutes(&formula)?)?;
                    theorem = theorem.prove_hyp(&denial);
                }
                other => return Ok(other),
            }
        }
        Ok(Outcome::Refuted(theorem))
    }

    /// Has it give words different values where it is free to.
    pub fn scattering(self) -> Self {
        Self { scatters: true, ..self }
    }

    /// Gives the nodes that are newer than the model their values.
    fn complete_model(&mut self) {
        let (circuit, known) = (self.blaster.gates.circuit(), self.model.0.len());
        if self.scatters {
            self.model.scatter(circuit.size());
        }
        circuit.simulate(&mut self.model, known);
    }

    /// The value of a word of fixed width in the last model.
    pub fn value(&mut self, word: &Term) -> Result<UBig> {
        let (bits, mut value) = (self.blaster.bits(word)?, UBig::ZERO);
        self.complete_model();
        let ones = bits.into_iter().enumerate().filter(|&(_, bit)| self.model.holds(bit));
        ones.for_each(|(place, _)| value.set_bit(place));
        Ok(value)
    }

    /// The value in the last model of a formula that has a circuit.
    pub fn truth(&self, formula: &Term) -> Option<bool> {
        let change = self.blaster.known.get(formula);
        let gate = change.map_or(formula, |change| conv::result(formula, change));
        let lit = self.blaster.gates.literal(gate).filter(|lit| lit.node() < self.model.0.len())?;
        Some(self.model.holds(lit))
    }

    /// The unknowns and the variables of `claims`, in their order there, with their values as text.
    pub fn describe(&mut self, claims: &[Term]) -> Result<Vec<(Term, String)>> {
        let unknowns: Set<Term> = self.unknowns().iter().cloned().collect();
        let is_shown = |term: &&Term| {
            let has_value = term.ty().is_bool() || width(term.ty()).is_some();
            has_value && (term.as_var().is_some() || unknowns.contains(term))
        };
        let (all, mut values) = (connective::conjunction(claims)?, Vec::new());
        for term in all.subterms().filter(is_shown) {
            let text = match width(term.ty()) {
                None => self
                    .blaster
                    .gates
                    .literal(term)
                    .is_some_and(|lit| self.model.holds(lit))
                    .to_string(),
                Some(width) => match self.value(term)? {
                    value if value < UBig::from(10u8) => value.to_string(),
                    value => format!("{value} (0x{value:0digits$x})", digits = width.div_ceil(4)),
                },
            };
            values.push((term.clone(), text));
        }
        Ok(values)
    }

    /// The words and atoms met so far whose insides mean nothing to the solver.
    pub fn unknowns(&self) -> &[Term] {
        &self.blaster.unknowns
    }
}

/// Adds the conjuncts of `theorem`, which proves the formula of a literal.
fn add_roots(gates: &Gates, theorem: Thm, roots: &mut Vec<Root>) -> Result<()> {
    let (mut pending, mut seen) = (vec![theorem], Set::default());
    while let Some(theorem) = pending.pop() {
        let lit = gates.require_literal(theorem.concl())?;
        match gates.circuit().gate(lit.node()) {
            _ if lit == Lit::TRUE || !seen.insert(lit) => {}
            Gate::And(_) if !lit.is_negated() => {
                pending.extend([theorem.right()?, theorem.left()?])
            }
            _ => {
                let mut clause = Vec::new();
                add_disjuncts(gates.circuit(), lit, true, &mut clause);
                clause.sort_unstable();
                clause.dedup();
                roots.push(Root { theorem, lit, clause });
            }
        }
    }
    Ok(())
}

/// A disjunction that other gates read stays one literal, or clauses could grow quadratically.
fn add_disjuncts(circuit: &Circuit, lit: Lit, is_root: bool, clause: &mut Vec<Lit>) {
    match circuit.gate(lit.node()) {
        Gate::And(parts) if lit.is_negated() && (is_root || !circuit.is_shared(lit)) => {
            parts.into_iter().for_each(|part| add_disjuncts(circuit, !part, false, clause));
        }
        _ => clause.push(lit),
    }
}

impl Root {
    /// Derives `false` from `theorem`, a proof of this fact, and the negations of its disjuncts.
    fn conflict(&self, gates: &mut Gates, theorem: &Thm) -> Result<Thm> {
        let denial = self.deny(gates, self.lit)?;
        if self.lit.is_negated() { theorem.contradict(&denial) } else { denial.contradict(theorem) }
    }

    fn deny(&self, gates: &mut Gates, lit: Lit) -> Result<Thm> {
        match gates.circuit().gate(lit.node()) {
            Gate::And([a, b]) if self.clause.binary_search(&lit).is_err() => {
                self.deny(gates, !a)?.and(&self.deny(gates, !b)?)
            }
            _ => Ok(Thm::assume(&gates.formula(!lit)?)?),
        }
    }
}

/// Whether the cases of the last root share so little that they are best searched one by one.
fn splits_well(circuit: &Circuit, roots: &[Root]) -> bool {
    let Some((last, others)) = roots.split_last() else { return false };
    let common = || others.iter().map(|root| root.lit);
    let whole = circuit.cone(common().chain([last.lit])).len();
    let mut left = whole + whole / 2;
    let mut fits = |&case: &Lit| {
        left = left.saturating_sub(circuit.cone(common().chain([case])).len());
        left > 0
    };
    (2..=whole / CASE_GATES).contains(&last.clause.len()) && last.clause.iter().all(&mut fits)
}

/// The roots that the refutation uses are assumed as one conjunction, to keep clauses short.
fn replay(gates: &mut Gates, roots: &[Root], trace: &Trace) -> Result<Thm> {
    let uses = trace.uses();
    let given = |(number, &count): (usize, &u32)| match trace.clause(number as u32).0 {
        Source::Given(place) if count > 0 => Some(place),
        _ => None,
    };
    let used: Vec<u32> = uses.iter().enumerate().filter_map(given).collect();
    let theorems: Vec<_> =
        used.iter().map(|&place| roots[place as usize].theorem.clone()).collect();
    // With `true` at its end, the conjunction is the formula of no literal.
    let all = Thm::and_all(&[theorems, vec![Thm::truth()]].concat())?;
    let (mut rest, mut parts) = (Thm::assume(all.concl())?, Map::default());
    for place in used {
        parts.insert(place, rest.left()?);
        rest = rest.right()?;
    }
    let clause = |gates: &mut Gates, place| roots[place as usize].conflict(gates, &parts[&place]);
    let conflict = resolution::replay(gates, trace, uses, clause)?;
    if conflict.hyps().iter().any(|hypothesis| hypothesis != all.concl()) {
        fail!("the SAT solver's proof leaves a literal open");
    }
    Ok(conflict.prove_hyp(&all))
}
