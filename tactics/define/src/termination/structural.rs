//! Compares sums of sizes part by part. That is all that structural recursion needs, so it works
//! before any arithmetic is there, and its proofs are short.

use holm_logic::number::{self, Number, Op};
use holm_logic::prelude::*;

lemmas! {
    LE_REFL = "nat.le_refl";
    ZERO_LE = "nat.zero_le";
    LE_OF_LT = "nat.le_of_lt";
    LE_TRANS = "nat.le_trans";
    LE_LT = "_wf.le_lt";
    LT_LE = "_wf.lt_le";
    LT_SUCC = "_wf.lt_succ";
    LE_LEFT = "_wf.le_left";
    LE_RIGHT = "_wf.le_right";
    LE_BOTH = "_wf.le_both";
    LT_FIRST = "_wf.lt_first";
    LT_SECOND = "_wf.lt_second";
}

/// The sides of a comparison on `nat`, and whether it is strict.
fn as_comparison(claim: &Term) -> Option<(&Term, &Term, bool)> {
    match number::as_operation(claim)? {
        (Number::Nat, order @ (Op::Lt | Op::Le), [a, b]) => Some((a, b, order == Op::Lt)),
        _ => None,
    }
}

fn as_sum(term: &Term) -> Option<[&Term; 2]> {
    Number::Nat.op(Op::Add).matches(term)
}

fn is_numeral(term: &Term, value: u8) -> bool {
    number::as_nat(term) == Some(value.into())
}

/// `⊢ claim`, if it is a comparison that the shapes of its sides and the `known` ones decide.
pub(super) fn prove(known: &[Thm], claim: &Term) -> Result<Option<Thm>> {
    let Some((a, b, strict)) = as_comparison(claim) else { return Ok(None) };
    Comparer { known, tried: Map::default() }.compare(a, b, strict)
}

struct Comparer<'a> {
    known: &'a [Thm],
    /// A comparison that is being tried counts as failed, which stops cycles.
    tried: Map<(Term, Term, bool), Option<Thm>>,
}

impl Comparer<'_> {
    fn compare(&mut self, a: &Term, b: &Term, strict: bool) -> Result<Option<Thm>> {
        let key = (a.clone(), b.clone(), strict);
        if let Some(known) = self.tried.get(&key) {
            return Ok(known.clone());
        }
        self.tried.insert(key.clone(), None);
        let proof = match as_sum(b) {
            _ if !strict && a == b => Some(LE_REFL.apply(&[a], &[])?),
            _ if !strict && is_numeral(a, 0) => Some(ZERO_LE.apply(&[b], &[])?),
            Some(parts) => self.below_sum(a, parts, strict)?,
            None => None,
        };
        let proof = if proof.is_some() { proof } else { self.through_known(a, b, strict)? };
        self.tried.insert(key, proof.clone());
        Ok(proof)
    }

    fn below_sum(&mut self, a: &Term, [b, c]: [&Term; 2], strict: bool) -> Result<Option<Thm>> {
        if strict
            && is_numeral(c, 1)
            && let Some(at_most) = self.compare(a, b, false)?
        {
            return LT_SUCC.apply(&[a, b], &[&at_most]).map(Some);
        }
        for (part, lemma) in [(b, &LE_LEFT), (c, &LE_RIGHT)] {
            if let Some(below) = self.compare(a, part, strict)? {
                return chain(&below, &lemma.apply(&[b, c], &[])?).map(Some);
            }
        }
        let Some([x, y]) = as_sum(a) else { return Ok(None) };
        let ways: &[_] = if strict {
            &[(true, false, &LT_FIRST), (false, true, &LT_SECOND)]
        } else {
            &[(false, false, &LE_BOTH)]
        };
        for &(first, second, lemma) in ways {
            if let Some(first) = self.compare(x, b, first)?
                && let Some(second) = self.compare(y, c, second)?
            {
                return lemma.apply(&[x, y, b, c], &[&first, &second]).map(Some);
            }
        }
        Ok(None)
    }

    fn through_known(&mut self, a: &Term, b: &Term, strict: bool) -> Result<Option<Thm>> {
        for known in self.known {
            let Some((middle, _, is_strict)) =
                as_comparison(known.concl()).filter(|view| view.1 == b)
            else {
                continue;
            };
            if let Some(below) = self.compare(a, middle, strict && !is_strict)? {
                let whole = chain(&below, known)?;
                return if is_strict && !strict {
                    LE_OF_LT.apply(&[a, b], &[&whole])
                } else {
                    Ok(whole)
                }
                .map(Some);
            }
        }
        Ok(None)
    }
}

/// Transitivity, for two comparisons of which at most one is strict.
fn chain(first: &Thm, second: &Thm) -> Result<Thm> {
    let (Some((a, b, strict_first)), Some((_, c, strict_second))) =
        (as_comparison(first.concl()), as_comparison(second.concl()))
    else {
        fail!("{} and {} are not comparisons", first.concl(), second.concl());
    };
    let lemma = if strict_first {
        &LT_LE
    } else if strict_second {
        &LE_LT
    } else {
        &LE_TRANS
    };
    lemma.apply(&[a, b, c], &[first, second])
}
