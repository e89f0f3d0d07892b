//! Arrays that are too long to write out, as an index needs to overflow. Each is taken to be
//! `array.make length element`, so that a search has two values to find for it.

use holm_goal::Goal;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::name_of;
use super::safety::{GET, LENGTH, binary, bounds, int};

constants! {
    MAKE = "array.make";
    ARBITRARY = "arbitrary";
}

struct LongArray {
    parameter: Term,
    length: Term,
    element: Term,
}

/// The parameters that are taken to be such arrays.
pub(super) struct LongArrays {
    arrays: Vec<LongArray>,
    /// `array.length a` and `array.get a` for each, with what they are then.
    uses: Map<Term, Term>,
}

impl LongArrays {
    /// The arrays among `parameters`.
    pub fn among(parameters: &[Term]) -> Result<Self> {
        let (mut arrays, mut uses) = (Vec::new(), Map::default());
        let index = Term::var("i#", &Number::Int.ty()?);
        for parameter in parameters {
            let Ok(get) = GET.call(&[parameter]) else { continue };
            let part = |role: &str, ty| Term::var(format!("{}#{role}", name_of(parameter)), ty);
            let value = get.app(&index)?;
            let (length, element) = (part("length", index.ty()), part("element", value.ty()));
            let inside = connective::conjunction(&bounds(&length, &index)?.map(|(_, own)| own))?;
            let outside = Term::constant(&ARBITRARY.get()?, value.ty())?;
            uses.insert(get, Term::abs(&index, &connective::ite(&inside, &element, &outside)?)?);
            uses.insert(LENGTH.call(&[parameter])?, length.clone());
            arrays.push(LongArray { parameter: parameter.clone(), length, element });
        }
        Ok(Self { arrays, uses })
    }

    pub fn is_empty(&self) -> bool {
        self.arrays.is_empty()
    }

    /// `term`, in which the arrays' lengths and elements are read off.
    pub fn resolve(&self, term: &Term) -> Result<Term> {
        if self.is_empty() {
            return Ok(term.clone());
        }
        let term = term.replace(&mut |part| self.uses.get(part).cloned())?;
        Ok(conv::result(&term, &conv::beta_normalize(&term)?).clone())
    }

    /// `goal` in terms of the lengths and elements, unless it uses an array in another way.
    pub fn restate(&self, mut goal: Goal) -> Result<Option<Goal>> {
        for hypothesis in goal.hypotheses.iter_mut() {
            hypothesis.claim = self.resolve(&hypothesis.claim)?;
        }
        for LongArray { parameter, length, element } in &self.arrays {
            goal.variables.retain(|variable| variable != parameter);
            if goal.terms().iter().any(|term| term.has_free(parameter)) {
                return Ok(None);
            }
            let name = format!("{}#", name_of(parameter));
            goal = goal.with_variable(length.clone()).with_variable(element.clone());
            goal = goal.with_hypothesis(name, binary(Op::Le, &int(0)?, length)?);
        }
        Ok(Some(goal))
    }

    /// Each array with its value, given those of the lengths and elements.
    pub fn values(&self, found: &[(Term, Term)]) -> Result<Vec<(Term, Term)>> {
        let value = |own: &LongArray| {
            let made = MAKE.call(&[&own.length, &own.element])?.subst(&[], found)?;
            Ok((own.parameter.clone(), made))
        };
        self.arrays.iter().map(value).collect()
    }
}
