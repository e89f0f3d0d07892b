//! Operators that are associative and commutative, whose operands are a bag.

use holm_logic::prelude::*;

use crate::Rule;

/// An operator with its two laws.
#[derive(Clone)]
pub struct Bag {
    /// `(x * y) * z = x * (y * z)`
    pub associative: Rule,
    /// `x * y = y * x`
    pub commutative: Rule,
}

/// The operator and operands of `f a b`.
pub fn as_binary(term: &Term) -> Option<(&Term, &Term, &Term)> {
    let (partial, b) = term.as_app()?;
    partial.as_app().map(|(operator, a)| (operator, a, b))
}

/// The operator, if `rule` is an unconditional `x * y = y * x`.
fn commutes(rule: &Rule) -> Option<&Term> {
    let (operator, x, y) = as_binary(&rule.left)?;
    let is_general = x != y
        && rule.variables.contains(x)
        && rule.variables.contains(y)
        && rule.conditions.is_empty();
    (is_general && as_binary(&rule.right)? == (operator, y, x)).then_some(operator)
}

/// Whether `rule` is an unconditional `(x * y) * z = x * (y * z)`.
fn associates(rule: &Rule) -> bool {
    let shape = || {
        let (operator, first, z) = as_binary(&rule.left)?;
        let (inner, x, y) = as_binary(first)?;
        let is_general =
            [x, y, z].iter().all(|v| rule.variables.contains(v)) && x != y && y != z && x != z;
        let regrouped = operator.apply(&[x, &operator.apply(&[y, z]).ok()?]).ok()?;
        Some(
            inner == operator
                && is_general
                && regrouped == rule.right
                && rule.conditions.is_empty(),
        )
    };
    shape() == Some(true)
}

/// The operands of `operator` in `term`, at any nesting.
pub fn operands<'t>(operator: &Term, term: &'t Term) -> Vec<&'t Term> {
    let (mut found, mut pending) = (Vec::new(), vec![term]);
    while let Some(term) = pending.pop() {
        match as_binary(term) {
            Some((own, a, b)) if own == operator => pending.extend([b, a]),
            _ => found.push(term),
        }
    }
    found
}

/// The operands joined by `operator`, nested to the right.
pub fn join(operator: &Term, operands: &[&Term]) -> Result<Term> {
    let Some((&last, rest)) = operands.split_last() else { fail!("{} has no operands", operator) };
    rest.iter().try_rfold(last.clone(), |right, &left| operator.apply(&[left, &right]))
}

impl Bag {
    /// The operators for which `rules` has both laws.
    pub fn among(rules: &[Rule]) -> Vec<Self> {
        let both_ways: Vec<Rule> = rules
            .iter()
            .flat_map(|rule| [rule.clone(), rule.reversed()])
            .filter(associates)
            .collect();
        let pair = |commutative: &Rule| {
            commutes(commutative)?;
            let associative =
                both_ways.iter().find(|rule| commutative.matches(&rule.left).is_some())?;
            Some(Self { associative: associative.clone(), commutative: commutative.clone() })
        };
        rules.iter().filter_map(pair).collect()
    }

    /// The operator at the top of `term`, if it is this one.
    pub fn operator<'t>(&self, term: &'t Term) -> Option<&'t Term> {
        self.commutative.matches(term).and(as_binary(term)).map(|(operator, ..)| operator)
    }

    /// `⊢ a = b`, for terms with the same operands.
    pub fn equate(&self, a: &Term, b: &Term) -> Result<Thm> {
        let Some(operator) = self.operator(a) else { fail!("{} cannot be rearranged", a) };
        Ok(self.sort(operator, a)?.trans(&self.sort(operator, b)?.sym()?)?)
    }

    fn use_law(law: &Rule, term: &Term) -> Result<Thm> {
        let Some(found) = law.matches(term) else {
            fail!("`{}` does not apply to {}", law.name, term)
        };
        law.instance(&found, term, &[])
    }

    /// `⊢ term = its operands in order`, by merging.
    fn sort(&self, operator: &Term, term: &Term) -> Result<Thm> {
        let Some((_, a, b)) = as_binary(term).filter(|parts| parts.0 == operator) else {
            return Ok(Thm::refl(term)?);
        };
        let halves = self.sort(operator, a)?.ap_term(operator)?.app(&self.sort(operator, b)?)?;
        Ok(halves.trans(&self.merge(operator, halves.rhs()?)?)?)
    }

    /// Sorts `a * b`, whose halves are sorted.
    fn merge(&self, operator: &Term, term: &Term) -> Result<Thm> {
        interrupt::check()?;
        let split = |term: &Term| {
            as_binary(term)
                .filter(|parts| parts.0 == operator)
                .map(|(_, a, b)| (a.clone(), b.clone()))
        };
        let first = |term: &Term| split(term).map_or(term.clone(), |(first, _)| first);
        let Some((a, b)) = split(term) else { return Ok(Thm::refl(term)?) };
        if first(&b) < first(&a) {
            let swapped = Self::use_law(&self.commutative, term)?;
            return Ok(swapped.trans(&self.merge(operator, swapped.rhs()?)?)?);
        }
        let Some((least, rest)) = split(&a) else { return Ok(Thm::refl(term)?) };
        let merged = self.merge(operator, &operator.apply(&[rest, b])?)?;
        Ok(Self::use_law(&self.associative, term)?
            .trans(&merged.ap_term(&operator.app(&least)?)?)?)
    }
}
