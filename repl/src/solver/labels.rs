//! z3's labels, by which Boogie finds the assertion that failed and the path to it.

use holm_formats::sexp::Text;
use holm_formats::smtlib::Script;
use holm_logic::prelude::*;

/// A formula and a truth value for it.
type Claim<'a> = (&'a Term, bool);

struct Walk<'a> {
    assignment: Map<&'a Term, bool>,
    /// For each claim met, the claims that it follows from under the assignment, if it does.
    reasons: Map<Claim<'a>, Option<Vec<Claim<'a>>>>,
}

/// The labels on the formulas that make `hypotheses` true under `assignment`. Gives none unless one
/// of them marks a failure.
pub fn find(script: &Script, hypotheses: &[Term], assignment: &[(Term, bool)]) -> Vec<Text> {
    let assignment = assignment.iter().map(|(atom, value)| (atom, *value)).collect();
    let mut walk = Walk { assignment, reasons: Map::default() };
    let mut pending: Vec<Claim> = hypotheses.iter().map(|formula| (formula, true)).collect();
    pending.retain(|&claim| walk.holds(claim));
    let (mut labels, mut has_failure) = (Vec::new(), false);
    while let Some(claim) = pending.pop() {
        let Some(Some(reasons)) = walk.reasons.remove(&claim) else { continue };
        pending.extend(reasons);
        if let Some(label) = script.label(claim.0, claim.1) {
            labels.push(label.clone());
            has_failure |= !claim.1;
        }
    }
    if has_failure { labels } else { Vec::new() }
}

impl<'a> Walk<'a> {
    fn holds(&mut self, claim: Claim<'a>) -> bool {
        if !self.reasons.contains_key(&claim) {
            let way =
                self.ways(claim).into_iter().find(|way| way.iter().all(|&part| self.holds(part)));
            self.reasons.insert(claim, way);
        }
        self.reasons[&claim].is_some()
    }

    /// The lists of claims of which each would establish this one.
    fn ways(&self, (formula, value): Claim<'a>) -> Vec<Vec<Claim<'a>>> {
        let join = |both, a, b| if both { vec![vec![a, b]] } else { vec![vec![a], vec![b]] };
        let given = |holds| if holds { vec![Vec::new()] } else { Vec::new() };
        match formula.formula() {
            Formula::True => given(value),
            Formula::False => given(!value),
            Formula::Not(p) => vec![vec![(p, !value)]],
            Formula::And(p, q) => join(value, (p, value), (q, value)),
            Formula::Or(p, q) => join(!value, (p, value), (q, value)),
            Formula::Imp(p, q) => join(!value, (p, !value), (q, value)),
            Formula::Ite(c, p, q) => {
                vec![vec![(c, true), (p, value)], vec![(c, false), (q, value)]]
            }
            // The assignment leaves out quantifiers, but holds every variable that matters.
            _ => given(
                self.assignment
                    .get(formula)
                    .map_or(formula.as_var().is_none(), |&known| known == value),
            ),
        }
    }
}
