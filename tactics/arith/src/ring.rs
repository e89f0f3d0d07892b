//! Equations that hold in every commutative ring, and the `ring` tactic.

use holm_goal::{Call, Context, Goal, Progress, Tactic};
use holm_logic::conv::Change;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use crate::expand::Expander;
use crate::operator::{literal, operation, sort_of};
use crate::replay::Normalizer;
use crate::shape::{Shape, is_interpreted, is_number_type};

lemmas! {
    SPLIT_QUOTIENT = "arith.real_div_unfold";
}

/// The `ring` tactic.
pub const RING: Tactic = Tactic {
    name: "ring",
    syntax: "ring",
    help: "Proves an equation whose sides are the same polynomial over `nat`, `int`, `real` or words. \
           It sees through casts, truncated subtraction and division by a numeral, and also \
           normalises the arguments of other functions. It uses no hypothesis; `arith` does.",
    example: "theorem square (a b : int) : (a + b) ^ 2 = a ^ 2 + 2 * a * b + b ^ 2 by ring",
    run: ring,
};

fn ring(context: &Context, goal: &Goal, _: &Call) -> Result<Progress> {
    let Some((left, right)) = goal.target.as_eq() else {
        let error = error!("`ring` proves equations, and {} is not one", goal.target);
        let is_bound = matches!(goal.target.formula(), Formula::Forall(_) | Formula::Imp(..));
        return Err(error.note(if is_bound {
            error!("use `intro` first")
        } else {
            error!("try `arith`")
        }));
    };
    let failure = match ring_equal(left, right) {
        Ok(theorem) => return Ok(Progress::done(theorem)),
        Err(failure) => failure,
    };
    // A truncated difference is a polynomial in each of two cases, which `arith` can tell apart.
    let is_truncated = |term: &Term| matches!(operation(term), Some((Number::Nat, Op::Sub, _)));
    if failure.stop().is_none() && goal.target.subterms().any(is_truncated) {
        let bare = Goal { hypotheses: Default::default(), ..goal.clone() };
        return Error::attempt(context.run("arith", &bare, &Call::default()))?.ok_or(failure);
    }
    Err(failure)
}

/// Proves `left = right` if the sides have the same normal form, and otherwise shows both.
pub fn ring_equal(left: &Term, right: &Term) -> Result<Thm> {
    let mut rewriter = Rewriter::default();
    // Expanding is far quicker than proving, and refuses what is too large.
    if is_number_type(left.ty())
        && rewriter.expander.expand(left)? == rewriter.expander.expand(right)?
        && let Some(theorem) = rewriter.normalizer.identity(left, right)?
    {
        return Ok(theorem);
    }
    let left = conv::equation(left, rewriter.normalize(left)?)?;
    let right = conv::equation(right, rewriter.normalize(right)?)?;
    if left.rhs()? != right.rhs()? {
        return Err(error!("the two sides differ as polynomials")
            .note(error!("the left side is {}", left.rhs()?))
            .note(error!("the right side is {}", right.rhs()?)));
    }
    Ok(left.trans(&right.sym()?)?)
}

/// Multiplies out and collects every polynomial in a term.
#[derive(Default)]
struct Rewriter {
    expander: Expander,
    normalizer: Normalizer,
    known: Map<Term, Change>,
}

impl Rewriter {
    fn normalize(&mut self, term: &Term) -> Result<Change> {
        let inner = self.below_operators(term)?;
        let polynomial = conv::result(term, &inner).clone();
        if !is_interpreted(&polynomial) {
            return Ok(inner);
        }
        let expanded = self.expander.expand(&polynomial)?;
        let normal = self.expander.leaves.term_in(sort_of(term)?, &expanded);
        // A remainder in `nat` has a negative coefficient, which `nat` cannot show.
        let normal = match normal {
            Ok(normal) if normal != polynomial => self.normalizer.identity(&polynomial, &normal)?,
            _ => None,
        };
        conv::then(inner, normal)
    }

    fn continue_from(&mut self, equation: Thm) -> Result<Change> {
        let rest = self.below_operators(equation.rhs()?)?;
        conv::then(Some(equation), rest)
    }

    /// Normalise the arguments of the leaves.
    fn below_operators(&mut self, term: &Term) -> Result<Change> {
        if let Some(known) = self.known.get(term) {
            return Ok(known.clone());
        }
        let change = match (Shape::of(term), operation(term)) {
            (Shape::Number(_), _) => None,
            (Shape::Leaf, _) if term.as_abs().is_some() => {
                conv::under_binder(term, &[], |_, body| self.normalize(body))?
            }
            (Shape::Leaf, Some((Number::Real, Op::Div, parts)))
                if literal(parts[0]).is_none_or(|n| !n.is_one()) =>
            {
                self.continue_from(SPLIT_QUOTIENT.apply(&parts, &[])?)?
            }
            (Shape::Unfold(power), Some((Number::Int | Number::Real, Op::Pow, _))) => {
                self.continue_from(power.equation()?)?
            }
            (Shape::Leaf, _) => conv::arguments(term, &mut |argument| self.normalize(argument))?,
            _ => conv::arguments(term, &mut |operand| self.below_operators(operand))?,
        };
        self.known.insert(term.clone(), change.clone());
        Ok(change)
    }
}
