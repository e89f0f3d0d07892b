//! Choosing triggers for a quantifier.
//!
//! A trigger may come from inside an inner quantifier, whose variables then match anything.
//! So nested quantifiers need no prenex form: each is instantiated in its turn.

use std::cmp::Reverse;

use holm_logic::prelude::*;
use rustc_hash::FxHashMap;

use super::solving::turning_points;
use crate::shape::{Args, PAIR, Prefix, Shape, fill, is_linear, shape, spine, variable_for};

/// How far to go beyond the triggers that are given, or most natural.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// The largest terms of the conclusion, so that a fact is used where its result is wanted.
    Focused,
    /// The smallest terms that hold all variables.
    Natural,
    /// Also every other set of the body's terms that covers the variables.
    Liberal,
    /// Also all relevant terms of the right types.
    Enumerating,
}

/// The terms of a trigger.
pub struct Choice {
    pub parts: Vec<Term>,
    /// Whether sums match any number, by solving for their variable, or only sums.
    pub solving: bool,
    pub weight: u32,
}

/// A set of the quantifier's variables. Those past the last bit share it.
type Variables = u128;

/// What a term holds.
#[derive(Clone, Copy, Default)]
struct Content {
    variables: Variables,
    /// A variable of an inner binder.
    inner: bool,
    /// A sum or multiple of a variable.
    arithmetic: bool,
    /// A connective, comparison, conditional or binder over a variable.
    logic: bool,
}

impl Content {
    fn and(self, other: Content) -> Content {
        Content {
            variables: self.variables | other.variables,
            inner: self.inner | other.inner,
            arithmetic: self.arithmetic | other.arithmetic,
            logic: self.logic | other.logic,
        }
    }
}

#[derive(Clone)]
struct Candidate {
    term: Term,
    /// Whether it was met in the premise of an implication.
    in_premise: bool,
    content: Content,
}

/// The most candidates that are weighed against each other.
const CANDIDATE_LIMIT: usize = 60;
const MULTI_TRIGGER_LIMIT: usize = 4;
/// What the natural triggers cost more beside focused ones.
const UNFOCUSED_WEIGHT: u32 = 3;

/// The terms of a quantifier's body that could serve in a trigger.
pub struct Survey<'a> {
    /// The variables that occur in the body.
    pub variables: &'a [Term],
    higher_order: bool,
    /// The [`Term::variable_bits`] of the variables, inner ones included.
    bits: u64,
    contents: FxHashMap<Term, Content>,
    candidates: Vec<Candidate>,
    equations: Vec<Candidate>,
    ground: Vec<Term>,
    /// The comparisons of numbers that hold one variable and no inner one.
    comparisons: Vec<Candidate>,
    in_premise: bool,
}

impl<'a> Survey<'a> {
    pub fn new(variables: &'a [Term], higher_order: bool) -> Survey<'a> {
        let content =
            |place: usize| Content { variables: 1 << place.min(127), ..Content::default() };
        Survey {
            variables,
            higher_order,
            bits: variables.iter().fold(0, |bits, variable| bits | variable.variable_bits()),
            contents: variables.iter().cloned().zip((0..).map(content)).collect(),
            candidates: Vec::new(),
            equations: Vec::new(),
            ground: Vec::new(),
            comparisons: Vec::new(),
            in_premise: false,
        }
    }

    fn all(&self) -> Variables {
        self.variables.iter().fold(0, |all, variable| all | self.contents[variable].variables)
    }

    /// Whether no variable, of this quantifier or an inner one, occurs in a term.
    pub fn is_ground(&mut self, term: &Term) -> Result<bool> {
        let content = self.visit(term)?;
        Ok(content.variables == 0 && !content.inner)
    }

    /// The largest subterms without variables, other than formulas, of those that were surveyed.
    pub fn ground_terms(&self) -> &[Term] {
        &self.ground
    }

    /// Whether the body compares a variable, and applies no function to one.
    pub fn is_arithmetical(&self) -> bool {
        self.candidates.is_empty() && !self.comparisons.is_empty()
    }

    /// The values at which the body's comparisons turn.
    pub fn turning_points(&self) -> Result<Vec<Term>> {
        let mut points = Vec::new();
        for (place, variable) in self.variables.iter().enumerate() {
            let is_own =
                |own: &&Candidate| own.content.variables.trailing_zeros() as usize == place;
            let own = Vec::from_iter(self.comparisons.iter().filter(is_own).map(|own| &own.term));
            points.extend(turning_points(&own, variable)?);
        }
        Ok(points)
    }

    /// Whether a variable of an inner quantifier occurs in a term.
    pub fn has_inner(&mut self, term: &Term) -> Result<bool> {
        Ok(self.visit(term)?.inner)
    }

    fn visit(&mut self, term: &Term) -> Result<Content> {
        if term.variable_bits() & self.bits == 0 {
            return Ok(Content::default());
        }
        if let Some(&content) = self.contents.get(term) {
            return Ok(content);
        }
        let content = match (shape(term), term.kind()) {
            (Shape::Let { value, body }, _) => self.visit(&fill(body, value)?)?,
            (Shape::Redex { value, body }, _) => {
                self.visit(&fill(body, value)?)?.and(self.visit(value)?)
            }
            (_, Kind::Abs(_, body)) => self.visit_binder(term, body)?,
            (_, Kind::App(..)) => self.visit_application(term)?,
            _ => Content::default(),
        };
        self.contents.insert(term.clone(), content);
        Ok(content)
    }

    fn visit_binder(&mut self, abstraction: &Term, body: &Term) -> Result<Content> {
        let name = |_: &str| format!("?inner{}", abstraction.depth());
        let outer = self.variables.iter().any(|variable| abstraction.has_free(variable));
        let Some(variable) = variable_for(abstraction, name).filter(|_| outer) else {
            let inner =
                abstraction.find_free(self.bits, |v| self.contents.get(v).is_some_and(|c| c.inner));
            return Ok(Content { inner: inner.is_some(), ..Content::default() });
        };
        self.bits |= variable.variable_bits();
        self.contents.insert(variable.clone(), Content { inner: true, ..Content::default() });
        Ok(Content { logic: true, ..self.visit(&fill(body, &variable)?)? })
    }

    fn visit_application(&mut self, term: &Term) -> Result<Content> {
        if let Shape::Implies(premise, conclusion) = shape(term) {
            self.visit(conclusion)?;
            let outside = std::mem::replace(&mut self.in_premise, true);
            self.visit(premise)?;
            self.in_premise = outside;
        }
        let (head, args) = spine(term);
        let mut content = self.visit(head)?;
        content.logic |= content.variables != 0 && !self.higher_order;
        let mut ground = Args::new();
        for arg in args {
            let own = self.visit(arg)?;
            if own.variables == 0 && !own.inner && !arg.ty().is_bool() && arg.as_abs().is_none() {
                ground.push(arg);
            }
            content = content.and(own);
        }
        if content.variables == 0 && !content.inner {
            return Ok(content);
        }
        self.ground.extend(ground.into_iter().cloned());
        let candidate = Candidate { term: term.clone(), in_premise: self.in_premise, content };
        if holm_arith::is_atom(term) && content.variables.is_power_of_two() && !content.inner {
            self.comparisons.push(candidate.clone());
        }
        let usable = !content.logic && content.variables != 0;
        match shape(term) {
            Shape::Other if is_linear(term) => content.arithmetic = true,
            Shape::Other if !holm_arith::is_atom(term) => {
                self.candidates.extend(usable.then_some(candidate));
            }
            Shape::Equal(a, _) if !a.ty().is_bool() => {
                self.equations.extend(usable.then_some(candidate));
                content.logic = true;
            }
            _ => content.logic = true,
        }
        Ok(content)
    }

    /// The trigger that a pattern written in the formula asks for.
    /// Variables that it leaves out are bound by further terms of the body.
    pub fn given(
        &mut self,
        pattern: &Term,
        body: impl Fn() -> Result<Term>,
        reach: Reach,
    ) -> Result<Vec<Choice>> {
        let (mut parts, mut open) = (Vec::new(), vec![pattern]);
        let mut content = Content::default();
        while let Some(term) = open.pop() {
            match PAIR.matches(term) {
                Some([first, second]) => open.extend([second, first]),
                _ if self.is_ground(term)? => {}
                _ => {
                    content = content.and(self.visit(term)?);
                    parts.push(term.clone());
                }
            }
        }
        while content.variables != self.all() {
            self.visit(&body()?)?;
            let gain = |c: &Candidate| (c.content.variables & !content.variables).count_ones();
            let joined = |c: &Candidate| c.content.variables & content.variables != 0;
            let useful = self.candidates.iter().filter(|c| gain(c) > 0 && !c.content.arithmetic);
            let best = useful
                .max_by_key(|c| (!c.content.inner, joined(c), gain(c), Reverse(c.term.size())));
            let Some(best) = best.filter(|_| !parts.is_empty()) else { return Ok(Vec::new()) };
            content = content.and(best.content);
            parts.push(best.term.clone());
        }
        let weight = u32::from(parts.iter().all(|part| part.as_var().is_some()));
        let mut choices = vec![Choice { parts: parts.clone(), solving: false, weight }];
        if content.arithmetic {
            let weight = if reach <= Reach::Natural { 4 } else { 2 };
            choices.push(Choice { parts, solving: true, weight });
        }
        Ok(choices)
    }

    /// Triggers drawn from the body.
    pub fn infer(&mut self, body: &Term, reach: Reach) -> Result<Vec<Choice>> {
        self.visit(body)?;
        let all = self.all();
        let rank = |c: &Candidate| (Reverse(c.content.variables.count_ones()), c.content.inner);
        self.candidates.sort_by_key(|candidate| (rank(candidate), candidate.term.size()));
        self.candidates.truncate(CANDIDATE_LIMIT);
        let (whole, partial): (Vec<_>, Vec<_>) =
            self.candidates.iter().partition(|candidate| candidate.content.variables == all);
        let (sums, plain): (Vec<_>, Vec<_>) = whole.into_iter().partition(|c| c.content.arithmetic);
        let focused = if reach == Reach::Focused { self.focus(&plain) } else { Vec::new() };
        let (inner, outer): (Vec<_>, Vec<_>) = plain.into_iter().partition(|c| c.content.inner);
        let (looping, safe): (Vec<_>, Vec<_>) = outer.into_iter().partition(|c| self.loops(c));

        let mut choices = Vec::new();
        let mut chosen: Vec<&Term> = Vec::new();
        let sum_weight = if safe.is_empty() { 1 } else { 3 };
        for (group, alone, beside) in
            [(safe, 0, 0), (looping, 1, 2), (inner, 0, 2), (sums, 0, sum_weight)]
        {
            let weight = if choices.is_empty() { alone } else { beside };
            if weight > 2 && reach <= Reach::Natural {
                continue;
            }
            for candidate in group {
                if !chosen.iter().any(|smaller| contains(&candidate.term, smaller)) {
                    chosen.push(&candidate.term);
                    choices.extend(choose(&[candidate], weight));
                }
            }
        }
        let natural = chosen.iter().any(|&term| {
            let content = self.contents[term];
            !content.arithmetic && !content.inner
        });
        if !natural || reach > Reach::Natural {
            let weight = if natural { 2 } else { 0 };
            choices.extend(self.combine(&partial, weight, choices.is_empty()));
        }
        if choices.is_empty() || reach > Reach::Natural {
            let whole = self.equations.iter().filter(|equation| equation.content.variables == all);
            let weight = if choices.is_empty() { 1 } else { 3 };
            choices.extend(whole.flat_map(|equation| choose(&[equation], weight)));
        }
        if !focused.is_empty() {
            choices.iter_mut().for_each(|choice| choice.weight += UNFOCUSED_WEIGHT);
            choices.retain(|choice| focused.iter().all(|better| better.parts != choice.parts));
            choices.extend(focused);
        }
        let count = self.variables.len() as u32;
        let weight = match self.variables {
            _ if self.candidates.is_empty() => Some(2 * count - 1),
            [variable] if body.size() < SIZE_LIMIT && lists_cases(body, variable) => Some(3),
            _ => (reach == Reach::Enumerating).then_some(2 * count + 1),
        };
        choices.extend(weight.map(|weight| Choice {
            parts: self.variables.to_vec(),
            solving: false,
            weight,
        }));
        Ok(choices)
    }

    /// The largest of some candidates, taken from the conclusion if it has any.
    fn focus(&self, candidates: &[&Candidate]) -> Vec<Choice> {
        let in_premise = candidates.iter().all(|candidate| candidate.in_premise);
        let eligible: Vec<_> =
            candidates.iter().filter(|c| c.in_premise == in_premise && !self.loops(c)).collect();
        let eligible = || eligible.iter().copied();
        let is_largest = |c: &Candidate| {
            !eligible().any(|other| other.term != c.term && contains(&other.term, &c.term))
        };
        eligible()
            .filter(|c| is_largest(c))
            .flat_map(|&candidate| choose(&[candidate], 0))
            .collect()
    }

    /// Triggers of several terms. With `padding`, a variable that no term covers stands alone.
    fn combine(&self, candidates: &[&Candidate], weight: u32, padding: bool) -> Vec<Choice> {
        let mut sets: Vec<Vec<usize>> = Vec::new();
        let mut choices = Vec::new();
        let plainness = |c: &Candidate| (!c.content.arithmetic, !c.content.inner);
        let redundant = |c: &Candidate| {
            candidates.iter().any(|smaller| {
                smaller.content.variables == c.content.variables
                    && smaller.term != c.term
                    && contains(&c.term, &smaller.term)
            })
        };
        let mut candidates: Vec<_> = candidates.iter().copied().filter(|c| !redundant(c)).collect();
        candidates.sort_by_key(|&candidate| Reverse(plainness(candidate)));
        for first in 0..candidates.len() {
            let (mut set, mut covered) = (vec![first], candidates[first].content.variables);
            // Of the terms that add a variable, take one that adds most and is best joined.
            let gain = |at: usize, covered: Variables| {
                let variables = candidates[at].content.variables;
                let (new, shared) = (variables & !covered, variables & covered);
                let alike = spine(&candidates[at].term).0 == spine(&candidates[first].term).0;
                (
                    plainness(candidates[at]),
                    new.count_ones(),
                    shared.count_ones(),
                    candidates[at].in_premise == candidates[first].in_premise,
                    alike,
                    Reverse(at),
                )
            };
            while let Some(next) = (0..candidates.len())
                .filter(|&at| candidates[at].content.variables & !covered != 0)
                .max_by_key(|&at| gain(at, covered))
            {
                set.push(next);
                covered |= candidates[next].content.variables;
            }
            set.sort_unstable();
            let parts: Vec<_> = set.iter().map(|&at| candidates[at]).collect();
            let spare = |skipped: usize| {
                let others = parts.iter().enumerate().filter(|&(at, _)| at != skipped);
                others.fold(0, |all, (_, part)| all | part.content.variables) == covered
            };
            let uncovered = |variable: &&Term| self.contents[*variable].variables & covered == 0;
            let bare: Vec<_> = self.variables.iter().filter(uncovered).cloned().collect();
            if sets.contains(&set) || (0..set.len()).any(spare) || !(padding || bare.is_empty()) {
                continue;
            }
            let extra = parts.len().saturating_sub(2) + 2 * bare.len();
            for mut choice in choose(&parts, weight + extra as u32) {
                choice.parts.extend(bare.iter().cloned());
                choices.push(choice);
            }
            sets.push(set);
            if sets.len() == MULTI_TRIGGER_LIMIT {
                break;
            }
        }
        choices
    }

    /// Whether each instance would hold a larger term that the candidate matches again.
    fn loops(&self, candidate: &Candidate) -> bool {
        self.candidates.iter().any(|other| {
            other.term.size() > candidate.term.size()
                && self.matches(&candidate.term, &other.term, &mut Vec::new())
        })
    }

    fn matches<'t>(
        &self,
        pattern: &'t Term,
        term: &'t Term,
        bound: &mut Vec<(&'t Term, &'t Term)>,
    ) -> bool {
        if self.variables.contains(pattern) {
            bound.push((pattern, term));
            return pattern.ty() == term.ty()
                && bound.iter().all(|&(v, t)| v != pattern || t == term);
        }
        match (pattern.as_app(), term.as_app()) {
            (Some((f, x)), Some((g, y))) if pattern.size() < SIZE_LIMIT => {
                self.matches(f, g, bound) && self.matches(x, y, bound)
            }
            _ => pattern == term,
        }
    }
}

/// Whether a formula says that a variable has one of several forms. Any term of its type may
/// then need that case split, though nothing takes it apart.
fn lists_cases(formula: &Term, variable: &Term) -> bool {
    match shape(formula) {
        Shape::Or(p, q) => lists_cases(p, variable) && lists_cases(q, variable),
        Shape::Equal(a, b) => a == variable || b == variable,
        Shape::Quantifier { universal: false, .. } => {
            lists_cases(Prefix::of(formula).body, variable)
        }
        _ => false,
    }
}

/// Terms are compared as trees only below this size.
const SIZE_LIMIT: u32 = 1000;

fn contains(term: &Term, part: &Term) -> bool {
    term == part
        || term.size() >= SIZE_LIMIT
        || (term.size() > part.size()
            && term.as_app().is_some_and(|(f, x)| contains(f, part) || contains(x, part)))
}

/// The triggers that these terms give: as they stand, and with their sums solved.
fn choose(candidates: &[&Candidate], weight: u32) -> Vec<Choice> {
    let parts = || candidates.iter().map(|candidate| candidate.term.clone()).collect();
    let mut choices = vec![Choice { parts: parts(), solving: false, weight }];
    if candidates.iter().any(|candidate| candidate.content.arithmetic) {
        choices.push(Choice { parts: parts(), solving: true, weight: weight + 1 });
    }
    choices
}
