//! Conjecturing equations: small terms are enumerated, and those that agree on every test are equal.

use holm_logic::matching::Match;
use holm_logic::prelude::*;
use holm_refute::{Sample, Trials, Verdict};

const TESTS: usize = 32;
/// The first tests have the smallest values, on which nothing overflows. They sort terms into buckets.
const KEY: usize = 12;
const LARGEST_TERM: usize = 7;
const MOST_TERMS: usize = 14_000;
const MOST_EQUATIONS: usize = 250;

/// A term that is the smallest of those known to equal it.
struct Class {
    term: Term,
    values: Vec<Option<Sample>>,
}

struct Explorer<'t> {
    trials: &'t mut Trials,
    variables: Vec<Term>,
    classes: Vec<Class>,
    /// The classes by type and size.
    by_size: Map<(Type, usize), Vec<usize>>,
    buckets: Map<(Type, Vec<u64>), Vec<usize>>,
    /// The larger side first.
    equations: Vec<(Term, Term)>,
    terms: usize,
}

/// Equations between terms made of `functions` that pass the tests, smallest first.
pub fn conjectures(trials: &mut Trials, functions: &[Term]) -> Result<Vec<(Term, Term)>> {
    let (by_size, buckets) = Default::default();
    let mut explorer = Explorer {
        trials,
        variables: Vec::new(),
        classes: Vec::new(),
        by_size,
        buckets,
        equations: Vec::new(),
        terms: 0,
    };
    explorer.add_variables(functions)?;
    for size in 1..=LARGEST_TERM {
        // A size is done whole or not at all, so that no function is favoured.
        let count: usize = functions
            .iter()
            .map(|function| explorer.count(&function.ty().uncurry().0, size - 1))
            .sum();
        if explorer.terms + count > MOST_TERMS || explorer.equations.len() > MOST_EQUATIONS {
            break;
        }
        for function in functions {
            explorer.extend(
                function,
                &function.ty().uncurry().0,
                size - 1,
                size,
                &mut Vec::new(),
            )?;
        }
    }
    Ok(explorer.equations)
}

impl Explorer<'_> {
    fn add_variables(&mut self, functions: &[Term]) -> Result<()> {
        let mut seen = Set::default();
        let domains: Vec<&Type> =
            functions.iter().flat_map(|function| function.ty().uncurry().0).collect();
        for &ty in domains.iter().filter(|ty| seen.insert(**ty)) {
            let is_closed_under = |function: &Term| {
                let (domains, range) = function.ty().uncurry();
                range == ty && domains.iter().filter(|domain| **domain == ty).count() > 1
            };
            let count = if ty.as_fun().is_some() {
                1
            } else {
                2 + usize::from(functions.iter().any(is_closed_under))
            };
            for _ in 0..count {
                let size = |test: usize| if test < KEY { 1 + test / 4 } else { 3 + test % 3 };
                let values = (0..TESTS).map(|test| self.trials.sample(ty, size(test))).collect();
                let variable = Term::var(format!("v{}", self.variables.len() + 1), ty);
                self.variables.push(variable.clone());
                self.classify(variable, values, 1)?;
            }
        }
        Ok(())
    }

    fn of_size(&self, ty: &Type, size: usize) -> &[usize] {
        self.by_size.get(&(ty.clone(), size)).map_or(&[], |classes| classes)
    }

    /// The number of ways to fill `domains` with terms of this total size.
    fn count(&self, domains: &[&Type], room: usize) -> usize {
        let [first, rest @ ..] = domains else { return usize::from(room == 0) };
        (1..=room)
            .map(|size| {
                self.of_size(first, size).len().saturating_mul(self.count(rest, room - size))
            })
            .fold(0, usize::saturating_add)
    }

    fn extend(
        &mut self,
        function: &Term,
        domains: &[&Type],
        room: usize,
        size: usize,
        chosen: &mut Vec<usize>,
    ) -> Result<()> {
        let [first, rest @ ..] = domains else {
            return if room == 0 { self.consider(function, chosen, size) } else { Ok(()) };
        };
        for own in (1..=room).filter(|own| !rest.is_empty() || *own == room) {
            for class in self.of_size(first, own).to_vec() {
                chosen.push(class);
                self.extend(function, rest, room - own, size, chosen)?;
                chosen.pop();
            }
        }
        Ok(())
    }

    fn consider(&mut self, function: &Term, arguments: &[usize], size: usize) -> Result<()> {
        interrupt::check()?;
        self.terms += 1;
        let term = function
            .apply(&arguments.iter().map(|&class| &self.classes[class].term).collect::<Vec<_>>())?;
        for (left, right) in self.equations.iter().filter(|(left, _)| left.head() == function) {
            let mut found = Match::new(&self.variables, &[]);
            if found.extend(left, &term) && found.term(right)? < term {
                return Ok(());
            }
        }
        let mut values = Vec::with_capacity(TESTS);
        for test in 0..TESTS {
            let given: Option<Vec<&Sample>> =
                arguments.iter().map(|&class| self.classes[class].values[test].as_ref()).collect();
            values.push(given.and_then(|given| self.trials.call(function, &given)));
            if test < KEY && values[test].is_none() {
                return Ok(());
            }
        }
        // A term that often overflows would seem equal to any that agrees on the smallest values.
        if values.iter().filter(|value| value.is_none()).count() > TESTS / 6 {
            return Ok(());
        }
        self.classify(term, values, size)
    }

    fn classify(&mut self, term: Term, values: Vec<Option<Sample>>, size: usize) -> Result<()> {
        let print = |value: &Option<Sample>| Some(value.as_ref()?.fingerprint);
        let Some(key) = values[..KEY].iter().map(print).collect::<Option<Vec<_>>>() else {
            return Ok(());
        };
        let key = (term.ty().clone(), key);
        let agrees = |class: &&Class| {
            class
                .values
                .iter()
                .zip(&values)
                .all(|(a, b)| a.is_none() || b.is_none() || print(a) == print(b))
        };
        let alike: Vec<Term> = self
            .buckets
            .get(&key)
            .into_iter()
            .flatten()
            .map(|&class| &self.classes[class])
            .filter(agrees)
            .map(|class| class.term.clone())
            .collect();
        for other in alike.into_iter().take(4) {
            let is_known = |(left, right): &(Term, Term)| {
                [(&term, &other), (&other, &term)].into_iter().any(|(a, b)| {
                    let mut found = Match::new(&self.variables, &[]);
                    left.head() == a.head() && found.extend(left, a) && found.extend(right, b)
                })
            };
            if self.equations.iter().any(is_known) {
                return Ok(());
            } else if matches!(self.trials.test(&term.equals(&other)?)?, Verdict::Plausible) {
                // What follows from the new equation need not be kept.
                let is_instance = |(a, b): &(Term, Term)| {
                    let mut found = Match::new(&self.variables, &[]);
                    a.head() == term.head() && found.extend(&term, a) && found.extend(&other, b)
                };
                let kept = self
                    .equations
                    .iter()
                    .filter(|equation| !is_instance(equation))
                    .cloned()
                    .collect();
                self.equations = kept;
                self.equations.push((term, other));
                return Ok(());
            }
        }
        self.by_size.entry((term.ty().clone(), size)).or_default().push(self.classes.len());
        self.buckets.entry(key).or_default().push(self.classes.len());
        self.classes.push(Class { term, values });
        Ok(())
    }
}
