//! A goal taken apart, and what can be told of a conjecture from its form alone.

use holm_goal::Goal;
use holm_logic::number::Op;
use holm_logic::prelude::*;

use super::branch::Classes;
use super::conjectures::{self, is_product, length, opposite};
use crate::Effort;
use crate::claims::{TRIGGER, has_quantifier};

constants! { ARBITRARY = "arbitrary"; }

/// The most symbols in a suggestion, and in one with functions that only axioms have.
const LONGEST: usize = 40;
const LONGEST_UNFAMILIAR: usize = 10;
/// The steps of the search for values that meet a suggestion.
const INSTANCE_STEPS: u64 = 100_000;
/// How the variables start by which Boogie traces a path. They are no part of the program.
const BOOGIE_LABEL: &str = "%lbl%";

pub struct Question {
    /// What holds of the goal's types and functions.
    pub background: Vec<Term>,
    /// The goal's own hypotheses, and the premises of its claim.
    pub hypotheses: Vec<Term>,
    pub conclusion: Term,
    /// The conclusion, and the hypotheses with no quantifier, the nearest to it first.
    pub relevant: Vec<Term>,
    /// The small terms in those, in their order.
    pub terms: Vec<Term>,
    /// Conjectures that the caller has a reason to try.
    pub hints: Vec<Term>,
    /// The names by which the goal can be run on values, if it is of the proof language.
    pub testbed: Option<Env>,
    /// The variables that the claim binds.
    bound: Vec<Term>,
    /// For each variable, how many others occur before it.
    ages: Map<Term, usize>,
    /// The subterms of `relevant`.
    parts: Set<Term>,
    /// The variables that only name a term, with that term.
    names: Vec<(Term, Term)>,
}

/// The variable that a hypothesis gives a value, and that value. One that gives it a pattern of new
/// variables does not count, since it says more of those.
fn naming<'a>(hypothesis: &'a Term, ages: &Map<Term, usize>) -> Option<(&'a Term, &'a Term)> {
    let (a, b) = match hypothesis.formula() {
        Formula::Eq(a, b) => (a, b),
        Formula::Ite(test, yes, no) => match (yes.as_eq(), no.as_eq()) {
            (Some((name, yes)), Some((same, no)))
                if name == same && yes.is_true() && no.is_false() =>
            {
                (name, test)
            }
            _ => {
                return (no.as_not() == Some(yes) && yes.as_var().is_some()).then_some((yes, test));
            }
        },
        _ => return None,
    };
    [(a, b), (b, a)].into_iter().find(|(name, value)| {
        let parts = value.spine().1;
        let is_pattern =
            parts.len() > 1 && parts.iter().all(|part| ages.get(*part) > ages.get(*name));
        name.as_var().is_some() && !value.has_free(name) && !is_pattern
    })
}

/// `formula` less a `true` or a `false` at its top, which would make its restatement seem shorter.
fn without_constant(formula: &Term) -> Result<Option<Term>> {
    let (Formula::And(a, b) | Formula::Or(a, b) | Formula::Eq(a, b)) = formula.formula() else {
        return Ok(None);
    };
    let (constant, rest) = if a.is_true() || a.is_false() { (a, b) } else { (b, a) };
    Ok(match formula.formula() {
        Formula::And(..) | Formula::Eq(..) if constant.is_true() => Some(rest.clone()),
        Formula::Or(..) if constant.is_false() => Some(rest.clone()),
        Formula::Eq(..) if constant.is_false() => Some(opposite(rest)?),
        _ => None,
    })
}

fn predicate(literal: &Term) -> &Term {
    literal.as_not().unwrap_or(literal).head()
}

/// The conjuncts of `formula`, each once however often it is shared.
pub fn conjuncts(formula: &Term) -> Vec<Term> {
    let (mut pending, mut seen, mut found) = (vec![formula], Set::default(), Vec::new());
    while let Some(part) = pending.pop() {
        match part.as_and() {
            _ if !seen.insert(part) => {}
            Some((left, right)) => pending.extend([right, left]),
            None => found.push(part.clone()),
        }
    }
    found
}

impl Question {
    /// A claim of `false` says that the last hypothesis fails, so it needs one.
    pub fn new(hypotheses: &[Term], claim: &Term) -> Result<Option<Question>> {
        let (mut stated, mut conclusion, mut bound) = (hypotheses.to_vec(), claim.clone(), vec![]);
        loop {
            interrupt::check()?;
            conclusion = if conclusion.as_forall().is_some_and(|body| body.as_abs().is_some()) {
                let taken = [&stated[..], &bound, std::slice::from_ref(claim)].concat();
                let (variables, body) = conclusion.strip_forall(&taken)?;
                bound.extend(variables);
                body
            } else if let Some((premise, rest)) = conclusion.as_imp() {
                stated.push(premise.clone());
                rest.clone()
            } else if let Some([_, body]) = TRIGGER.matches(&conclusion) {
                body.clone()
            } else if let Some(plainer) = without_constant(&conclusion)? {
                plainer
            } else {
                break;
            };
        }
        let mut hypotheses: Vec<Term> = stated.iter().flat_map(conjuncts).collect();
        if conclusion.is_false() {
            let Some(last) = hypotheses.pop() else { return Ok(None) };
            conclusion = opposite(&last)?;
        }
        let relevant = conjectures::by_relevance(&hypotheses, &conclusion);
        let (mut ages, mut uses) = (Map::default(), Map::<Term, usize>::default());
        for variable in hypotheses.iter().chain([&conclusion]).flat_map(Term::free_vars) {
            let age = ages.len();
            ages.entry(variable.clone()).or_insert(age);
            *uses.entry(variable).or_default() += 1;
        }
        let names = hypotheses.iter().filter_map(|hypothesis| naming(hypothesis, &ages));
        let names = names.filter(|(name, _)| uses[*name] == 1);
        let names: Vec<_> = names.map(|(name, value)| (name.clone(), value.clone())).collect();
        let parts = connective::conjunction(&relevant)?.subterms().cloned().collect();
        let named: Set<&Term> = names.iter().map(|(name, _)| name).collect();
        let (terms, (background, hints)) =
            (conjectures::terms(&relevant, &named), Default::default());
        Ok(Some(Question {
            background,
            hypotheses,
            conclusion,
            relevant,
            terms,
            hints,
            testbed: None,
            bound,
            ages,
            parts,
            names,
        }))
    }

    /// The hypotheses, and then that the conclusion fails.
    pub fn claims(&self) -> Result<Vec<Term>> {
        Ok([&self.hypotheses[..], &[self.conclusion.not()?]].concat())
    }

    /// All that may be assumed.
    pub fn known(&self) -> Vec<Term> {
        [&self.background[..], &self.hypotheses].concat()
    }

    /// False if, of the values that meet the hypotheses, tests find some that break `conjecture` and
    /// none that meet it. It may be impossible for a reason that only induction would show.
    pub fn is_attainable(&self, conjecture: &Term) -> Result<bool> {
        let Some(env) = &self.testbed else { return Ok(true) };
        let has_instance = |extra: &[&Term]| {
            let all =
                connective::conjunction(&[&Vec::from_iter(&self.hypotheses), extra].concat())?;
            let found =
                crate::refute(env, &Goal::new(&[], all.not()?), Effort::Steps(INSTANCE_STEPS))?;
            Ok::<_, Error>(found.is_some_and(|found| found.checked))
        };
        Ok(has_instance(&[conjecture])? || !has_instance(&[&conjecture.not()?])?)
    }

    pub fn plain_hypotheses(&self) -> Vec<Term> {
        self.hypotheses.iter().filter(|claim| !has_quantifier(claim)).cloned().collect()
    }

    /// Whether a short term has no binder, and only names that the user knows.
    pub fn is_sayable(&self, term: &Term) -> bool {
        let is_public = |name: &str| {
            !(name.contains("._") || name.contains('\\') || name.starts_with(BOOGIE_LABEL))
                && (!name.starts_with('|') || name.starts_with("|is-"))
        };
        term.subterms().all(|part| match part.kind() {
            Kind::Var(name) => is_public(name),
            Kind::Const(constant) => is_public(constant.name()),
            Kind::App(..) => true,
            _ => false,
        })
    }

    pub fn is_name(&self, term: &Term) -> bool {
        term.as_var().is_some() && self.names.iter().any(|(name, _)| name == term)
    }

    /// `conjecture` with no mere name and no padding, if it is fit to be shown.
    pub fn polished(&self, conjecture: &Term, classes: &Classes) -> Option<Term> {
        let unfolded = conjecture.subst(&[], &self.names).ok()?;
        let polished = match unfolded.as_not() {
            _ if self.hints.contains(conjecture) => unfolded,
            Some(atom) => opposite(&classes.unpadded(atom, &self.parts).ok()?).ok()?,
            None => classes.unpadded(&unfolded, &self.parts).ok()?,
        };
        Some(polished).filter(|own| {
            length(own) <= LONGEST && self.is_sayable(own) && !self.is_digression(own)
        })
    }

    /// Whether `conjecture` brings in functions from the axioms, and is the longer for it, or has
    /// what the prover made up: a product, a sum of numerals, or `arbitrary`.
    fn is_digression(&self, conjecture: &Term) -> bool {
        let is_made_up = |part: &Term| {
            let is_odd = match number::as_operation::<2>(part) {
                Some(_) if part.variable_bits() == 0 => true,
                _ => is_product(part) || ARBITRARY.matches::<0>(part).is_some(),
            };
            is_odd && !self.parts.contains(part)
        };
        let is_variant = predicate(conjecture) == predicate(&self.conclusion);
        let longest = if is_variant { length(&self.conclusion) } else { LONGEST };
        !self.is_familiar(conjecture) && length(conjecture) > longest.min(LONGEST_UNFAMILIAR)
            || conjecture.subterms().any(is_made_up)
    }

    /// Whether each function in `conjecture` occurs in the goal outside its quantified hypotheses.
    pub fn is_familiar(&self, conjecture: &Term) -> bool {
        conjecture.free_vars().iter().all(|symbol| self.parts.contains(symbol))
    }

    /// Whether a conjecture that holds just if the conclusion does is worth saying: it is shorter,
    /// or is what the conclusion comes to in other variables of the goal, or has another predicate.
    pub fn is_news(&self, conjecture: &Term) -> bool {
        let [own, goal] = [conjecture, &self.conclusion];
        let is_lost = |variable: &Term| variable.ty().as_fun().is_none() && !own.has_free(variable);
        length(own) < length(goal)
            || length(own) == length(goal) && predicate(own) != predicate(goal)
            || self.is_familiar(own) && goal.free_vars().iter().any(is_lost)
    }

    /// Whether `conjecture` is no shorter than the conclusion, and has all its variables.
    pub fn resembles_conclusion(&self, conjecture: &Term) -> bool {
        length(conjecture) >= length(&self.conclusion)
            && self.conclusion.free_vars().iter().all(|variable| conjecture.has_free(variable))
    }

    pub fn is_under_binder(&self, conjecture: &Term) -> bool {
        self.bound.iter().any(|variable| conjecture.has_free(variable))
    }

    /// Of terms that mean the same, people prefer the short ones with no repeated argument and no
    /// negative number, and then those about inputs, which come first, to those about what was
    /// computed from them.
    pub fn plainness(&self, term: &Term) -> (usize, usize) {
        let ages = term.subterms().filter_map(|part| self.ages.get(part));
        let arguments = term.spine().1;
        let repeats = arguments.len() - arguments.iter().collect::<Set<_>>().len();
        let is_negative = matches!(number::as_operation::<2>(term), Some((_, Op::Lt, [_, high]))
            if number::as_numeral(high).is_some_and(|own| own.is_zero()));
        let written = term.as_not().filter(|atom| atom.as_eq().is_some()).unwrap_or(term);
        (length(written) + repeats + usize::from(is_negative), ages.sum())
    }
}
