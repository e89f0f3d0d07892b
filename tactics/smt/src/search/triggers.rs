//! Compiling a quantifier's triggers and body for the e-graph.

use holm_logic::prelude::*;
use rustc_hash::FxHashMap;

use super::Search;
use super::instances::Origin;
use crate::egraph::{EQUALS, LEAF, Symbol};
use crate::quantifier::{
    Body, Choice, Head, Operation, Part, Pattern, Reach, Survey, Trigger, inhabitant, solve,
};
use crate::shape::{Args, Prefix, Shape, fill, is_linear, is_numeral, shape};

/// What inferred triggers cost more than those that are given.
const UNASKED_WEIGHT: u32 = 2;

/// The most variables of an existential goal for which all terms are tried.
const GUESSED_WITNESSES: usize = 2;

/// The most matches of a law on one branch. Hypotheses may make it loop, and nobody asked for it.
const LAW_MATCHES: u32 = 500;

/// A trigger in the making.
struct Draft<'a, 'b> {
    survey: &'a mut Survey<'b>,
    solving: bool,
    slots: Vec<Term>,
    bound: Vec<bool>,
    /// Each sum that a slot stands for.
    sums: Vec<(Term, Term)>,
}

/// The variables that stand for a quantifier's own while it is compiled.
pub fn placeholders(prefix: &Prefix) -> Vec<Term> {
    let mut numbers = 0..;
    prefix.variables(|_| format!("?{}", numbers.next().unwrap_or(0)))
}

/// Those of a prefix's variables that occur, loose, in the formula below it.
fn occurring(body: &Term, variables: &[Term]) -> Vec<Term> {
    let mut occurs = vec![false; variables.len()];
    let (mut open, mut seen, mut missing) = (vec![(body, 0)], Set::default(), variables.len());
    while let Some((term, depth)) = open.pop().filter(|_| missing > 0) {
        match term.kind() {
            _ if term.loose() <= depth || (term.size() > 40 && !seen.insert((term, depth))) => {}
            Kind::App(function, argument) => open.extend([(argument, depth), (function, depth)]),
            Kind::Abs(_, inner) => open.push((inner, depth + 1)),
            _ => {
                let place = variables.len() - (term.loose() - depth) as usize;
                missing -= usize::from(!std::mem::replace(&mut occurs[place], true));
            }
        }
    }
    variables
        .iter()
        .zip(occurs)
        .filter(|&(_, occurs)| occurs)
        .map(|(variable, _)| variable.clone())
        .collect()
}

impl Search<'_> {
    /// The triggers of quantifier number `owner`, and the terms to make relevant along with it.
    pub(super) fn triggers(
        &mut self,
        formula: &Term,
        owner: u32,
        origin: Origin,
    ) -> Result<(Vec<Trigger>, Vec<Term>)> {
        let prefix = Prefix::of(formula);
        let (mut patterns, body) = prefix.triggers();
        if origin == Origin::Law && patterns.is_empty() {
            patterns.extend(body.strip_imp().1.as_eq().map(|(left, _)| left));
        }
        let variables = placeholders(&prefix);
        let used = occurring(prefix.body, &variables);
        if used.is_empty() {
            return Ok((Vec::new(), Vec::new()));
        }
        let mut survey = Survey::new(&used, self.signature.is_higher_order());
        let reach = match (origin, self.strategy.reach) {
            _ if self.options.keeps_to_triggers && !patterns.is_empty() => Reach::Natural,
            // No term need be at hand for the witness that an existential goal asks for.
            (Origin::Problem, Reach::Focused | Reach::Liberal)
                if formula.as_exists().is_some() && used.len() <= GUESSED_WITNESSES =>
            {
                Reach::Enumerating
            }
            (Origin::Problem, reach) | (Origin::Abstraction, reach @ Reach::Enumerating) => reach,
            _ => Reach::Natural,
        };
        let opened = || Ok(body.instantiate(&variables)?);
        let mut choices = Vec::new();
        for pattern in patterns {
            choices.extend(survey.given(&pattern.instantiate(&variables)?, opened, reach)?);
        }
        let mut triggers = self.compile_all(choices, &mut survey, &variables, 0)?;
        if triggers.is_empty() || reach > Reach::Natural {
            let extra = if triggers.is_empty() { 0 } else { UNASKED_WEIGHT };
            self.steps += u64::from(body.size().min(2000));
            let choices = survey.infer(&opened()?, reach)?;
            triggers.extend(self.compile_all(choices, &mut survey, &variables, extra)?);
        }
        let limit = match origin {
            Origin::Maps => u32::MAX,
            Origin::Law => LAW_MATCHES,
            _ => self.strategy.match_limit,
        };
        triggers.iter_mut().for_each(|trigger| (trigger.owner, trigger.limit) = (owner, limit));
        triggers.sort_by_key(|trigger| trigger.weight);
        let mut offered = Vec::new();
        if reach > Reach::Natural {
            offered.extend_from_slice(survey.ground_terms());
        }
        if reach == Reach::Enumerating || survey.is_arithmetical() {
            offered.extend(survey.turning_points()?);
        }
        if reach == Reach::Enumerating {
            offered.extend(
                used.iter()
                    .map(|variable| inhabitant(variable.ty()))
                    .collect::<Result<Vec<_>>>()?,
            );
        }
        Ok((triggers, offered))
    }

    fn compile_all(
        &mut self,
        choices: Vec<Choice>,
        survey: &mut Survey,
        variables: &[Term],
        extra_weight: u32,
    ) -> Result<Vec<Trigger>> {
        let mut triggers = Vec::new();
        for Choice { parts, solving, weight } in choices {
            let (slots, bound) = (variables.to_vec(), vec![false; variables.len()]);
            let draft = Draft { survey, solving, slots, bound, sums: Vec::new() };
            triggers.extend(self.compile(&parts, draft, weight + extra_weight)?);
        }
        Ok(triggers)
    }

    /// The trigger of these terms, unless a variable is neither bound nor solved for.
    fn compile(
        &mut self,
        terms: &[Term],
        mut draft: Draft,
        weight: u32,
    ) -> Result<Option<Trigger>> {
        self.steps += 20;
        let mut parts = Vec::new();
        for term in terms {
            let pattern = self.pattern(term, &mut draft)?;
            let symbol = match pattern {
                Pattern::App(symbol, _) => symbol,
                Pattern::Slot(slot) if draft.slots[slot] == *term => self.signature.sort(term.ty()),
                _ => return Ok(None),
            };
            parts.push(Part { symbol, pattern });
        }
        let mut solved = Vec::new();
        for (sum, slot) in &draft.sums {
            let unknown = |&at: &usize| !draft.bound[at] && sum.has_free(&draft.slots[at]);
            if let [at] = (0..draft.slots.len()).filter(unknown).collect::<Vec<_>>()[..]
                && let Some(value) = solve(sum, &draft.slots[at], slot.clone())?
            {
                draft.bound[at] = true;
                solved.push((at, value));
            }
        }
        let mut slots = draft.slots.iter().zip(&draft.bound);
        let is_complete =
            slots.all(|(slot, &bound)| bound || !draft.survey.variables.contains(slot));
        Ok(is_complete.then(|| Trigger {
            owner: 0,
            parts: parts.into(),
            sorts: draft.slots.iter().map(|slot| self.signature.sort(slot.ty())).collect(),
            slots: draft.slots.into(),
            solved: solved.into(),
            weight,
            limit: 0,
        }))
    }

    fn pattern(&mut self, term: &Term, draft: &mut Draft) -> Result<Pattern> {
        if draft.survey.is_ground(term)? {
            return Ok(Pattern::Ground(self.node(term)?));
        }
        if let Some(slot) = draft.slots.iter().position(|variable| variable == term) {
            draft.bound[slot] = true;
            return Ok(Pattern::Slot(slot));
        }
        let (symbol, args): (Symbol, Args) = match shape(term) {
            Shape::Let { value, body } => return self.pattern(&fill(body, value)?, draft),
            Shape::Equal(a, b) if !a.ty().is_bool() => (EQUALS, [a, b].into_iter().collect()),
            Shape::Other if draft.solving && is_linear(term) => {
                if draft.survey.has_inner(term)? {
                    return Ok(Pattern::Any);
                }
                let slot = Term::var(format!("?{}", draft.slots.len()), term.ty());
                draft.sums.push((term.clone(), slot.clone()));
                draft.slots.push(slot);
                draft.bound.push(true);
                return Ok(Pattern::Slot(draft.slots.len() - 1));
            }
            Shape::Other | Shape::Redex { .. } if term.size() < PATTERN_SIZE_LIMIT => {
                self.signature.application(term)
            }
            _ => return Ok(Pattern::Any),
        };
        let args = args.into_iter().map(|arg| self.pattern(arg, draft)).collect::<Result<_>>()?;
        Ok(if symbol == LEAF { Pattern::Any } else { Pattern::App(symbol, args) })
    }

    /// The body of a quantifier, as operations whose result is true when an instance is.
    pub(super) fn body(&mut self, formula: &Term, value: bool) -> Result<Body> {
        let prefix = Prefix::of(formula);
        let variables = placeholders(&prefix);
        let mut body = Body((0..variables.len()).map(Operation::Slot).collect());
        let mut places = variables.iter().cloned().zip(0..).collect();
        let claim = prefix.triggers().1.instantiate(&variables)?;
        let mut last = self.operation(&claim, &mut body, &mut places)?;
        for _ in 0..if value { 2 } else { 1 } {
            last = body.add(Operation::Not(last));
        }
        self.steps += 4 * body.0.len() as u64;
        Ok(body)
    }

    fn operation(
        &mut self,
        term: &Term,
        body: &mut Body,
        places: &mut FxHashMap<Term, usize>,
    ) -> Result<usize> {
        if let Some(&place) = places.get(term) {
            return Ok(place);
        }
        if let Some(node) = self.formulas.known_node(term) {
            return Ok(body.add(Operation::Ground(node)));
        }
        let mut operand = |search: &mut Self, term: &Term, value: bool| -> Result<usize> {
            let place = search.operation(term, body, places)?;
            Ok(if value { place } else { body.add(Operation::Not(place)) })
        };
        let operation = match shape(term) {
            Shape::Not(p) => Operation::Not(operand(self, p, true)?),
            Shape::And(p, q) => Operation::And(operand(self, p, true)?, operand(self, q, true)?),
            Shape::Or(p, q) => Operation::Or(operand(self, p, true)?, operand(self, q, true)?),
            Shape::Implies(p, q) => {
                Operation::Or(operand(self, p, false)?, operand(self, q, true)?)
            }
            Shape::Equal(a, b) => {
                Operation::Equal(operand(self, a, true)?, operand(self, b, true)?)
            }
            Shape::If(case, a, b) => Operation::If(
                operand(self, case, true)?,
                operand(self, a, true)?,
                operand(self, b, true)?,
            ),
            Shape::Let { value, body } | Shape::Redex { value, body } => {
                return operand(self, &fill(body, value)?, true);
            }
            Shape::Trigger { body, .. } => return operand(self, body, true),
            Shape::Quantifier { .. } => Operation::Binder,
            Shape::Other if term.as_app().is_none() || is_numeral(term) => match term.kind() {
                Kind::Abs(..) => Operation::Binder,
                _ => Operation::Ground(self.node(term)?),
            },
            Shape::Other => {
                let (symbol, args) = self.signature.application(term);
                let args =
                    args.into_iter().map(|arg| operand(self, arg, true)).collect::<Result<_>>()?;
                let head = match term.ty().is_bool() {
                    _ if holm_arith::is_atom(term) || is_linear(term) => Head::Arithmetic,
                    true => Head::Predicate,
                    false => Head::Function,
                };
                Operation::App(symbol, args, head)
            }
        };
        let place = body.add(operation);
        places.insert(term.clone(), place);
        Ok(place)
    }
}

/// A pattern is a tree, so a larger term, which may be small as a graph, matches anything.
const PATTERN_SIZE_LIMIT: u32 = 5000;
