//! A datatype's theory as first-order facts, for provers that instantiate quantifiers.

use holm_logic::prelude::*;

use crate::{Datatype, arbitrary};

/// Closed facts that describe `ty`, or none if it is no datatype.
///
/// For each constructor there is `forall xs, tag (C xs) = i /\ field1 (C xs) = x1 /\ ..`, which
/// makes constructors distinct and injective. Then come the equations of the sizes, which rule out
/// cycles. The last is `forall t, t = C1 \/ (exists x y, t = C2 x y) \/ ..`.
pub fn facts(env: &Env, ty: &Type) -> Result<Vec<Thm>> {
    let (Some(datatype), Some((operator, _))) = (Datatype::of(env, ty), ty.as_app()) else {
        return Ok(Vec::new());
    };
    let names = datatype.constructors();
    let number = |constructor: usize, _: &[Term]| number::nat(&constructor.into());
    let tag =
        (names.len() > 1).then(|| datatype.define(&format!("{}._tag", operator.name()), number));
    let tag = tag.transpose()?;
    let mut facts = Vec::new();
    for (constructor, name) in names.iter().enumerate() {
        let (fields, value) = datatype.pattern(constructor, &[])?;
        let mut functions: Vec<Const> = tag.iter().cloned().collect();
        for (place, field) in fields.iter().enumerate() {
            let select = |other, fields: &[Term]| {
                if other == constructor { Ok(fields[place].clone()) } else { arbitrary(field.ty()) }
            };
            functions
                .push(datatype.define(&format!("{}._{name}_{place}", operator.name()), select)?);
        }
        let values =
            functions.iter().map(|function| datatype.evaluate(function, constructor, &value));
        facts.push(Thm::and_all(&values.collect::<Result<Vec<_>>>()?)?.generalize_all(&fields)?);
    }
    let mut types = Vec::new();
    operator.ty().matches(ty, &mut types);
    for equation in datatype.size_equations()? {
        facts.push(equation.closed()?.subst(&types, &[])?);
    }
    let subject = Term::var("t", ty);
    facts.push(datatype.exhaust(&subject)?.generalize(&subject)?);
    Ok(facts)
}
