//! Defines terminating functions as the fixed point of one functional, and derives their equations.

use holm_logic::prelude::*;

use super::scope::Step;
use super::{Recursion, define};
use crate::deduce;
use crate::equate::{applied, paired, substitute};
use crate::slots::{self, Slots};

constants! { FIX = "_wf.fix"; }
lemmas! { FIX_EQ = "_wf.fix_eq"; }

/// All the functions as one, from packed arguments to a slot for each result.
struct Joint {
    /// A variable. Its name has a space, so no user's variable is the same.
    whole: Term,
    /// For each function, `fun parameters => slot (whole packed)`.
    parts: Vec<Term>,
}

impl Recursion<'_> {
    fn joint(&self, name: &str, results: &Slots) -> Result<Joint> {
        let packing = &self.relation.packing;
        let whole = Term::var(name, &Type::fun(&packing.ty, &results.ty));
        let mut parts = Vec::new();
        for (function, definition) in self.definitions.iter().enumerate() {
            let value = results.load(function, &whole.app(&packing.generic(function)?)?)?;
            parts.push(Term::abs_all(&definition.parameters, &value)?);
        }
        Ok(Joint { whole, parts })
    }

    /// The constants, and for each `⊢ f fixed parameters = body`.
    pub(super) fn fixpoint(&self, fixed: &[Term]) -> Result<(Vec<Const>, Vec<Thm>)> {
        let packing = &self.relation.packing;
        let functions: Vec<Term> = self.definitions.iter().map(|d| d.function.clone()).collect();
        let results =
            Slots::new(&self.definitions.iter().map(|d| d.body.ty().clone()).collect::<Vec<_>>())?;
        let (own, twin) =
            (self.joint("the function", &results)?, self.joint("the twin", &results)?);
        let mut bodies = Vec::new();
        for (function, definition) in self.definitions.iter().enumerate() {
            bodies.push(
                results.store(
                    function,
                    &definition.body.subst(&[], &paired(&functions, &own.parts))?,
                )?,
            );
        }
        let dispatch = packing.dispatch(&bodies)?;
        let functional = Term::abs(&own.whole, &dispatch)?;
        let mut steps = Vec::new();
        for function in 0..functions.len() {
            let packed = packing.generic(function)?;
            let entered = Thm::beta(&functional.app(&own.whole)?)?.ap_thm(&packed)?;
            steps.push(entered.trans(&packing.reduce(&dispatch, function, &packed)?)?);
        }
        let is_local = self.locality(&functional, &results, [&twin, &own], &steps)?;

        let solution = [(own.whole.clone(), FIX.call(&[&functional])?)];
        let constants = functions
            .iter()
            .zip(&own.parts)
            .map(|(f, part)| define(f, fixed, &part.subst(&[], &solution)?));
        let constants = constants.collect::<Result<Vec<_>>>()?;
        let meanings =
            constants.iter().map(|c| c.term().apply(fixed)).collect::<Result<Vec<_>>>()?;
        let unfolded = meanings.iter().map(conv::unfold).collect::<Result<Vec<_>>>()?;
        let named = assume_equal(&functions, &own.parts)?;
        let instance = [&solution[..], &paired(&functions, &meanings)].concat();
        let mut equations = Vec::new();
        for (function, definition) in self.definitions.iter().enumerate() {
            let values = [&self.relation.term, &functional, &packing.generic(function)?];
            let unrolled = FIX_EQ.apply(&values, &[&self.relation.founded, &is_local])?;
            let unrolled = unrolled.trans(&steps[function].subst(&[], &solution)?)?;
            let value = inside(|tuple| results.load(function, tuple), &unrolled)?;
            let body = substitute(&named, &definition.body)?.subst(&[], &instance)?;
            let result = Term::var("the result", body.rhs()?.ty());
            let loaded = slots::projections()?
                .equate(&results.load(function, &results.store(function, &result)?)?, &result)?;
            let value = value
                .trans(&loaded.subst(&[], &[(result, body.rhs()?.clone())])?)?
                .trans(&body.sym()?)?;
            equations.push(deduce::cut(
                applied(&unfolded[function], &definition.parameters)?.trans(&value)?,
                &unfolded,
            ));
        }
        Ok((constants, equations))
    }

    /// `⊢ forall x f g, (forall y, r y x -> f y = g y) -> functional f x = functional g x`
    fn locality(
        &self,
        functional: &Term,
        results: &Slots,
        [twin, own]: [&Joint; 2],
        steps: &[Thm],
    ) -> Result<Thm> {
        let packing = &self.relation.packing;
        let functions: Vec<Term> = self.definitions.iter().map(|d| d.function.clone()).collect();
        let [x, y] = ["the argument", "a lower argument"].map(|name| Term::var(name, &packing.ty));
        let agree_below = |x: &Term| {
            let same = twin.whole.app(&y)?.equals(&own.whole.app(&y)?)?;
            deduce::rule(std::slice::from_ref(&y), &[self.relation.term.apply(&[&y, x])?], &same)
        };
        let (twins_are, functions_are) =
            (assume_equal(&self.calls.twins, &twin.parts)?, assume_equal(&functions, &own.parts)?);
        let instance =
            [paired(&self.calls.twins, &twin.parts), paired(&functions, &own.parts)].concat();
        let trivial =
            instance.iter().map(|(_, part)| Thm::refl(part)).collect::<Result<Vec<_>, _>>()?;
        let joints = [twin.whole.clone(), own.whole.clone()];
        let mut proofs = Vec::new();
        for (function, step) in steps.iter().enumerate() {
            let below = Thm::assume(&agree_below(&packing.generic(function)?)?)?;
            let mut same = self.calls.congruences[function].clone();
            let calls = self.calls.calls.iter().zip(&self.relation.descents);
            for (call, descent) in calls.filter(|(call, _)| call.caller == function) {
                let agree =
                    below.spec(&packing.pack(call.callee, &call.arguments)?)?.mp(descent)?;
                let agree = applied(&twins_are[call.callee], &call.arguments)?
                    .trans(&inside(|tuple| results.load(call.callee, tuple), &agree)?)?
                    .trans(&applied(&functions_are[call.callee], &call.arguments)?.sym()?)?;
                let (variables, conditions) = Step::flatten(&call.scope);
                same = same.prove_hyp(&deduce::close(&variables, &conditions, &agree)?);
            }
            let same = deduce::cut(same.subst(&[], &instance)?, &trivial);
            let same = step
                .subst(&[], &[(own.whole.clone(), twin.whole.clone())])?
                .trans(&inside(|value| results.store(function, value), &same)?)?
                .trans(&step.sym()?)?;
            proofs.push(deduce::close(&joints, &[below.concl().clone()], &same)?);
        }
        let same =
            functional.apply(&[&twin.whole, &x])?.equals(&functional.apply(&[&own.whole, &x])?)?;
        packing.cover(&x, &deduce::rule(&joints, &[agree_below(&x)?], &same)?, &proofs)
    }
}

/// `x = t ⊢ x = t` for each pair.
fn assume_equal(variables: &[Term], values: &[Term]) -> Result<Vec<Thm>> {
    variables
        .iter()
        .zip(values)
        .map(|(variable, value)| Ok(Thm::assume(&variable.equals(value)?)?))
        .collect()
}

/// From `a = b`, derives `context a = context b`.
fn inside(context: impl Fn(&Term) -> Result<Term>, equation: &Thm) -> Result<Thm> {
    let hole = Term::var("the hole", equation.lhs()?.ty());
    let both = equation.ap_term(&Term::abs(&hole, &context(&hole)?)?)?;
    Ok(Thm::beta(both.lhs()?)?.sym()?.trans(&both)?.trans(&Thm::beta(both.rhs()?)?)?)
}
