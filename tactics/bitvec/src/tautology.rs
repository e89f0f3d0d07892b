//! Proofs by truth table, for formulas of a few variables.

use holm_logic::prelude::*;

use crate::vocabulary::MAJORITY;

lemmas! {
    CASES = "bool_cases";
    NOT_TRUE = "not_true";
    NOT_FALSE = "not_false";
    TRUE_AND = "true_and";
    FALSE_AND = "false_and";
    TRUE_OR = "true_or";
    FALSE_OR = "false_or";
    TRUE_IMP = "true_imp";
    FALSE_IMP = "false_imp";
    TRUE_IFF = "true_iff";
    FALSE_IFF = "false_iff";
    pub ITE_TRUE = "ite_true";
    pub ITE_FALSE = "ite_false";
    MAJORITY_IS = "bits.majority";
}

/// Proves `claim`, whose atoms are variables.
pub fn prove(claim: &Term) -> Result<Thm> {
    by_cases(claim, &claim.free_vars(), &mut Vec::new())
}

/// `row` holds `variable = constant` for the first variables.
fn by_cases(claim: &Term, variables: &[Term], row: &mut Vec<Thm>) -> Result<Thm> {
    let Some(variable) = variables.get(row.len()) else {
        return conv::equation(claim, truth_value(claim, row)?)?.holds()?.fit(claim);
    };
    let mut case = |value| {
        row.push(Thm::assume(&variable.equals(&connective::boolean(value))?)?);
        let theorem = by_cases(claim, variables, row);
        row.pop();
        theorem
    };
    CASES.apply(&[variable], &[])?.or_cases(&case(true)?, &case(false)?)
}

/// Changes `formula` to `true` or `false`, deciding each connective by its first operand.
fn truth_value(formula: &Term, row: &[Thm]) -> Result<conv::Change> {
    let (if_true, if_false) = match formula.formula() {
        Formula::True | Formula::False => return Ok(None),
        Formula::Not(_) => (&NOT_TRUE, &NOT_FALSE),
        Formula::And(..) => (&TRUE_AND, &FALSE_AND),
        Formula::Or(..) => (&TRUE_OR, &FALSE_OR),
        Formula::Imp(..) => (&TRUE_IMP, &FALSE_IMP),
        Formula::Eq(..) => (&TRUE_IFF, &FALSE_IFF),
        Formula::Ite(..) => (&ITE_TRUE, &ITE_FALSE),
        _ if MAJORITY.matches::<3>(formula).is_some() => (&MAJORITY_IS, &MAJORITY_IS),
        _ => return Ok(row.iter().find(|case| case.lhs().ok() == Some(formula)).cloned()),
    };
    let mut is_first = true;
    let inner = conv::arguments(formula, &mut |operand| match std::mem::take(&mut is_first) {
        true => truth_value(operand, row),
        false => Ok(None),
    })?;
    let operands = conv::result(formula, &inner).spine().1;
    let step = match operands[0].is_true() {
        true => if_true.rewrite(conv::result(formula, &inner))?,
        false => if_false.rewrite(conv::result(formula, &inner))?,
    };
    let Some(step) = step else { fail!("{} has no truth value", formula) };
    let rest = truth_value(step.rhs()?, row)?;
    conv::then(conv::then(inner, Some(step))?, rest)
}
