//! Tables: nested conditionals with a constant at every leaf, as program counters and enumerations give.
//!
//! That a table equals a constant is a matter of its conditions alone, so arithmetic never sees it.

use std::collections::BTreeSet;
use std::rc::Rc;

use holm_arith::TermId;
use holm_logic::{Map, Result, Term};

use super::{Meaning, Search};
use crate::shape::{Shape, is_linear, is_numeral, operands, shape};

/// The constants that a table or a constant can be.
type Entries = Rc<BTreeSet<TermId>>;

const ENTRY_LIMIT: usize = 500;

#[derive(Default)]
pub struct Tables(Map<Term, Option<Entries>>);

impl Search<'_> {
    /// The meaning of `left = right`, if that compares a table with a constant or is plainly false.
    pub(super) fn look_up(&mut self, left: &Term, right: &Term) -> Result<Option<Meaning>> {
        if self.words.offsets.differ(left, right)? {
            return Ok(Some(Meaning::Absent));
        }
        let (Shape::If(case, a, b), constant, table) = (match (shape(left), shape(right)) {
            (Shape::If(..), Shape::If(..)) => return Ok(None),
            (conditional @ Shape::If(..), _) => (conditional, right, left),
            (_, other) => (other, left, right),
        }) else {
            return Ok(None);
        };
        let Some(wanted) = self.entries(constant)? else { return Ok(None) };
        let Some(entries) = self.entries(table)? else { return Ok(None) };
        if entries.is_disjoint(&wanted) {
            return Ok(Some(Meaning::Absent));
        }
        let case = self.literal(case)?;
        let mut compare = |branch: &Term| {
            self.literal(&if table == left {
                branch.equals(constant)?
            } else {
                constant.equals(branch)?
            })
        };
        Ok(Some(Meaning::Choice { case, then: compare(a)?, otherwise: compare(b)? }))
    }

    fn entries(&mut self, term: &Term) -> Result<Option<Entries>> {
        if !holm_arith::is_number_type(term.ty()) {
            return Ok(None);
        }
        if let Some(known) = self.tables.0.get(term) {
            return Ok(known.clone());
        }
        let entries = match shape(term) {
            Shape::If(_, a, b) => match (self.entries(a)?, self.entries(b)?) {
                (Some(a), Some(b)) if b.is_subset(&a) => Some(a),
                (Some(a), Some(b)) if a.is_subset(&b) => Some(b),
                (Some(a), Some(b)) if a.len() + b.len() <= ENTRY_LIMIT => Some(Rc::new(&*a | &*b)),
                _ => None,
            },
            _ if is_constant(term) => {
                Some(Rc::new([self.theories.arithmetic.add_term(term)?].into()))
            }
            _ => None,
        };
        self.tables.0.insert(term.clone(), entries.clone());
        Ok(entries)
    }
}

/// Whether a term is a numeral, or a short sum of numerals.
fn is_constant(term: &Term) -> bool {
    is_numeral(term)
        || (term.size() < 200 && is_linear(term) && operands(term).into_iter().all(is_constant))
}
