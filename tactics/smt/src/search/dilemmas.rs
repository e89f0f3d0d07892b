//! The dilemma rule: an equation or a bound that follows in every case of a disjunction holds outright.
//!
//! Learned clauses speak only of the atoms at hand, so without new ones a chain of `n` two-way
//! joins, or a counter that `n` conditionals may each step, costs `2^n` conflicts.

use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::{Meaning, Search};
use crate::egraph::NodeId;
use crate::sat::Lit;

/// The most cases of a disjunction that is looked into.
const CASE_LIMIT: usize = 4;
/// The most equations between numbers that are noted of one case.
const EQUATION_LIMIT: usize = 6;
/// The most hopes that are tried on one disjunction.
const HOPE_LIMIT: usize = 12;
/// The most rounds of instances in one case.
const INSTANCE_ROUNDS: usize = 3;
/// The steps allowed for looking in vain: a base, and a share of all.
const BASE_ALLOWANCE: u64 = 100_000;
const ALLOWANCE_SHARE: u64 = 20;
/// The steps that each find adds to that.
const REWARD: u64 = 20_000;

#[derive(Default)]
pub struct Dilemmas {
    /// Whether a restart has asked for another look.
    pub due: bool,
    /// The place on the trail of the next formula to look at.
    next: usize,
    wasted: u64,
    /// The steps after which this look makes no more instances, which could go on without end.
    end: u64,
    /// The nodes that have changed class in the case at hand.
    moved: Vec<NodeId>,
    /// For a number and whether it is bounded from above, the bounds that were found.
    bounds: Map<(NodeId, bool), Vec<Term>>,
}

/// What the cases of a disjunction have in common.
#[derive(Default)]
struct Common {
    /// Compound formulas that each case makes true, such as the rest of a program after a join,
    /// and the bounds that are hoped for of the numbers to which the first case gives a value.
    formulas: Vec<Lit>,
    /// Pairs of terms that are not yet equal, and become so in each case.
    equations: Vec<(NodeId, NodeId)>,
    /// The numbers that each case gives a value, with those values.
    values: Vec<(NodeId, Vec<NodeId>)>,
}

/// `number <= limit` for a bound from above, and else `limit <= number`.
fn bounded(number: &Term, is_upper: bool, limit: &Term) -> Result<Term> {
    let sides = if is_upper { [number, limit] } else { [limit, number] };
    let sort = Number::of(number.ty()).ok_or_else(|| error!("{} is no number", number))?;
    sort.op(Op::Le).call(&sides)
}

/// Where `equations` lead from `start`: a value may reach a variable by way of others.
fn far_end(equations: &[(NodeId, NodeId)], start: NodeId) -> Option<NodeId> {
    let mut path = vec![start];
    while let Some(&(_, next)) =
        equations.iter().find(|(from, to)| Some(from) == path.last() && !path.contains(to))
    {
        path.push(next);
    }
    path.pop().filter(|&end| end != start)
}

impl Search<'_> {
    /// Look through the disjunctions that hold for good. No decision has been made.
    pub(super) fn solve_dilemmas(&mut self) -> Result<()> {
        let mut fruitless = 0;
        self.dilemmas.end = self.steps() + (self.steps() + BASE_ALLOWANCE) / 3;
        self.propagate()?;
        while fruitless < self.sat.trail().len()
            && self.sat.conflict.is_none()
            && self.dilemmas.wasted < BASE_ALLOWANCE + self.steps() / ALLOWANCE_SHARE
        {
            interrupt::check()?;
            // The lemma of a conditional comes before those of the conditionals within it.
            self.dilemmas.next =
                self.dilemmas.next.checked_sub(1).unwrap_or(self.sat.trail().len() - 1);
            let (before, cases) = (self.steps(), self.cases(self.sat.trail()[self.dilemmas.next]));
            fruitless += 1;
            let Common { formulas: mut lits, equations, values } = self.compare_cases(&cases)?;
            for (a, b) in equations {
                lits.push(self.equation(a, b)?);
            }
            lits.extend(self.common_bounds(&cases, &values)?);
            for lit in lits {
                self.activate(lit)?;
                self.assume(&[&[!lit], &cases[..]].concat())?;
                self.retract()?;
                if self.sat.is_true(lit) && self.sat.conflict.is_none() {
                    fruitless = 0;
                    if self.is_compound(lit) {
                        self.ask(lit, 0)?;
                    }
                }
            }
            self.dilemmas.wasted = match fruitless {
                0 => self.dilemmas.wasted.saturating_sub(REWARD),
                _ => self.dilemmas.wasted + 1 + self.steps() - before,
            };
        }
        Ok(())
    }

    fn is_compound(&self, lit: Lit) -> bool {
        matches!(self.formulas.get(lit.var()).meaning, Meaning::Junction { .. })
    }

    /// The open cases of a true literal, if it is a short disjunction that is not yet satisfied.
    fn cases(&self, lit: Lit) -> Vec<Lit> {
        let clause = match (self.relevancy.definition(lit), &self.formulas.get(lit.var()).meaning) {
            (Some(&[clause]), _) => clause,
            // Either the condition fails, or the first branch holds. An equivalence is of no use.
            (Some(&[clause, _]), Meaning::Choice { then, otherwise, .. })
                if *then != !*otherwise =>
            {
                clause
            }
            _ => return Vec::new(),
        };
        let open = self.sat.lits(clause).iter().filter(|&&case| !self.sat.is_true(!case));
        let mut cases: Vec<Lit> = open.copied().collect();
        // A condition comes before the equation that it guards, which is then known to meet it.
        cases.sort_by_key(|case| {
            case.is_positive()
                && matches!(self.formulas.get(case.var()).meaning, Meaning::Equation { .. })
        });
        let is_dilemma =
            cases.len() <= CASE_LIMIT && !cases.iter().any(|&case| self.sat.is_true(case));
        if is_dilemma { cases } else { Vec::new() }
    }

    fn compare_cases(&mut self, cases: &[Lit]) -> Result<Common> {
        // Each node stands with the first of those that were equal to it in all cases so far.
        let (mut nodes, mut values) = (Vec::<(NodeId, NodeId)>::new(), Vec::new());
        let (mut formulas, mut hopes) = (Vec::new(), Vec::new());
        for number in 0..cases.len() {
            let fixed = self.sat.trail().len();
            let holds = self.enter_case(cases, number)?;
            let equal = self.equal_numbers(fixed);
            formulas.retain(|&lit| self.sat.is_true(lit));
            if number == 0 {
                let matters = |&&lit: &&Lit| {
                    self.is_compound(lit)
                        && (!self.relevancy.enabled || self.relevancy.is_relevant(lit))
                };
                formulas.extend(self.sat.trail().iter().skip(fixed).filter(matters));
                values.extend(equal.iter().map(|&(own, _)| (own, Vec::new())));
            }
            values.retain_mut(|(own, so_far): &mut (NodeId, Vec<NodeId>)| {
                so_far.extend(far_end(&equal, *own));
                so_far.len() > number
            });
            let egraph = &self.theories.egraph;
            if number == 0 {
                let moved = self.dilemmas.moved.iter().flat_map(|&node| [egraph.root(node), node]);
                let terms = moved.filter(|&node| self.formulas.subterm(node).lit.is_none());
                nodes.extend(terms.map(|node| (node, NodeId(0))));
                hopes = self.hopes(fixed);
            }
            let mut firsts = Map::default();
            for (node, first) in &mut nodes {
                *first = *firsts.entry((*first, egraph.root(*node))).or_insert(*node);
            }
            self.retract()?;
            let is_barren = formulas.is_empty() && values.is_empty();
            if !holds || is_barren && nodes.iter().all(|(node, first)| node == first) {
                let formulas = if holds { hopes } else { Vec::new() };
                return Ok(Common { formulas, ..Common::default() });
            }
        }
        let egraph = &self.theories.egraph;
        nodes.retain(|&(a, b)| {
            egraph.is_active(a) && egraph.is_active(b) && egraph.root(a) != egraph.root(b)
        });
        nodes.sort_unstable_by_key(|&(node, _)| egraph.root(node));
        nodes.dedup_by_key(|(node, _)| egraph.root(*node));
        values.retain(|(_, own)| own.iter().any(|value| *value != own[0]));
        formulas.extend(hopes);
        Ok(Common { formulas, equations: nodes, values })
    }

    /// The open hopes about the numbers that equations from `start` on the trail speak of.
    fn hopes(&self, start: usize) -> Vec<Lit> {
        let egraph = &self.theories.egraph;
        let mut classes: Vec<_> =
            self.equal_numbers(start).iter().map(|&(own, _)| egraph.root(own)).collect();
        classes.sort_unstable();
        classes.dedup();
        let numbers = classes.into_iter().flat_map(|class| egraph.members(class));
        let hopes = numbers.filter_map(|number| self.waypoints.hopes.get(&number)).flatten();
        hopes.copied().filter(|&lit| !self.sat.is_fixed(lit)).take(HOPE_LIMIT).collect()
    }

    /// The sides, both ways round, of the first equations between numbers from `start` on the trail.
    fn equal_numbers(&self, start: usize) -> Vec<(NodeId, NodeId)> {
        let sides = |lit: &Lit| match self.formulas.get(lit.var()).meaning {
            Meaning::Equation { node, numeric: true } if lit.is_positive() => {
                Some(self.theories.egraph.args(node))
            }
            _ => None,
        };
        let equations = self.sat.trail().iter().skip(start).filter_map(sides).take(EQUATION_LIMIT);
        equations.flat_map(|sides| [(sides[0], sides[1]), (sides[1], sides[0])]).collect()
    }

    /// For each number, a value of one case, or a bound of that, which no other case's value passes.
    fn common_bounds(
        &mut self,
        cases: &[Lit],
        values: &[(NodeId, Vec<NodeId>)],
    ) -> Result<Vec<Lit>> {
        let mut candidates = Vec::new();
        for ((number, values), is_upper) in
            values.iter().flat_map(|own| [(own, true), (own, false)])
        {
            let own = values.iter().map(|&value| self.formulas.term(value));
            let known = values
                .iter()
                .filter_map(|&value| self.dilemmas.bounds.get(&(value, is_upper)))
                .flatten();
            if !self.dilemmas.bounds.contains_key(&(*number, is_upper)) {
                candidates.extend(
                    own.chain(known).map(|limit| ((*number, is_upper), values, limit.clone())),
                );
            }
        }
        for place in 0..cases.len() {
            if candidates.is_empty() {
                break;
            }
            self.enter_case(cases, place)?;
            for candidate @ ((_, is_upper), values, _) in std::mem::take(&mut candidates) {
                self.steps += 10;
                let claim = bounded(self.formulas.term(values[place]), is_upper, &candidate.2)?;
                if self.theories.arithmetic.is_evident(&claim)? {
                    candidates.push(candidate);
                }
            }
            self.retract()?;
        }
        let mut lits = Vec::new();
        for (bound @ (number, is_upper), _, limit) in candidates {
            let claim = bounded(self.formulas.term(number), is_upper, &limit)?;
            if !self.theories.arithmetic.is_evident(&claim)? {
                lits.push(self.literal(&claim)?);
            }
            let known = self.dilemmas.bounds.entry(bound).or_default();
            if known.len() < CASE_LIMIT && !known.contains(&limit) {
                known.push(limit);
            }
        }
        Ok(lits)
    }

    /// Assume the case at `place`, and that those before it fail. Returns whether it holds.
    fn enter_case(&mut self, cases: &[Lit], place: usize) -> Result<bool> {
        let earlier = cases[..place].iter().map(|&case| !case);
        self.assume(&Vec::from_iter(std::iter::once(cases[place]).chain(earlier)))
    }

    /// Decide the literals in turn and make a few rounds of cheap instances, learning from
    /// conflicts. Returns whether the first then holds.
    fn assume(&mut self, lits: &[Lit]) -> Result<bool> {
        let mut rounds = 0;
        self.dilemmas.moved.clear();
        loop {
            self.propagate()?;
            if let Some(conflict) = self.sat.conflict.take() {
                if !self.resolve(conflict) {
                    self.sat.conflict = Some(conflict);
                    return Ok(false);
                }
                rounds = 0;
                continue;
            }
            if self.sat.is_true(!lits[0]) {
                return Ok(false);
            }
            self.dilemmas.moved.extend(&self.theories.egraph.changes.moved);
            match lits.iter().find(|&&lit| self.sat.value(lit).is_none()) {
                Some(&lit) => {
                    self.find_matches()?;
                    self.open_level(lit);
                }
                None if rounds == INSTANCE_ROUNDS || self.steps() > self.dilemmas.end => {
                    return Ok(true);
                }
                None if self.instantiate_eagerly()? => rounds += 1,
                None => return Ok(true),
            }
        }
    }

    fn retract(&mut self) -> Result<()> {
        if self.sat.conflict.is_none() && self.sat.level() > 0 {
            self.backtrack(0);
        }
        self.propagate()
    }
}
