//! What follows from a datatype's `match`: injectivity, selectors, and the facts of a record.

use holm_data::{arbitrary, fresh_variables};
use holm_logic::Space;
use holm_logic::prelude::*;

use super::{Declaration, view};
use crate::deduce;
use crate::equate::{Rewriter, substitute};
use crate::publish::{self, name_of};

/// Declares `T.C_inj : C xs = C ys <-> x1 = y1 /\ ..` for each constructor with fields.
pub(super) fn injectivity(env: &mut Env, name: &str, ty: &Type) -> Result<()> {
    let datatype = view(env, ty)?;
    for (number, constructor) in datatype.constructors().iter().enumerate() {
        interrupt::check()?;
        let (xs, left) = datatype.pattern(number, &[])?;
        let primed: Vec<Term> =
            xs.iter().map(|x| Term::var(format!("{}'", name_of(x)), x.ty())).collect();
        let ys = fresh_variables(&primed, &xs);
        let equation = Thm::assume(&left.equals(&datatype.construct(number, &ys)?)?)?;
        let Some(fields) = datatype.inject(&equation)?.filter(|fields| !fields.is_empty()) else {
            continue;
        };
        let forward = Thm::and_all(&fields)?;
        let given = deduce::parts(&Thm::assume(forward.concl())?, fields.len())?;
        let backward =
            given.iter().try_fold(Thm::refl(left.head())?, |same, field| same.app(field))?;
        publish::simp(
            env,
            &format!("{name}.{constructor}_inj"),
            &[xs, ys].concat(),
            backward.deduct_antisym(&forward)?,
        )?;
    }
    Ok(())
}

/// Declares each selector `T.f`, with `T.f_C` for each constructor that has the field.
pub(super) fn selectors(env: &mut Env, declaration: &Declaration, ty: &Type) -> Result<()> {
    let datatype = view(env, ty)?;
    let mut selectors: Vec<(&str, Vec<(usize, usize)>)> = Vec::new();
    for (number, constructor) in declaration.constructors.iter().enumerate() {
        for (place, field) in
            constructor.fields.iter().enumerate().filter(|(place, _)| constructor.selectors[*place])
        {
            match selectors.iter_mut().find(|(name, _)| *name == name_of(field)) {
                Some((_, places)) => places.push((number, place)),
                None => selectors.push((name_of(field), vec![(number, place)])),
            }
        }
    }
    for (name, places) in selectors {
        interrupt::check()?;
        let result = datatype.pattern(places[0].0, &[])?.0[places[0].1].ty().clone();
        let selector =
            datatype.define(&format!("{}.{name}", declaration.name), |number, fields| {
                let place = places.iter().find(|(owner, _)| *owner == number);
                place.map_or_else(|| arbitrary(&result), |&(_, place)| Ok(fields[place].clone()))
            })?;
        publish::constant(env, &selector);
        for (number, _) in places {
            let (fields, value) = datatype.pattern(number, &[])?;
            let name = format!("{}_{}", selector.name(), datatype.constructors()[number]);
            publish::simp(env, &name, &fields, datatype.evaluate(&selector, number, &value)?)?;
        }
    }
    Ok(())
}

/// Marks the type as a record, and declares `T.eta`, `T.ext` and `T.ext_iff`.
pub(super) fn record(env: &mut Env, declaration: &Declaration) -> Result<()> {
    let name = &declaration.name;
    let entry = |space, name: &str| {
        env.get(space, name).cloned().ok_or_else(|| error!("`{name}` is missing"))
    };
    let owner = entry(Space::Type, name)?;
    let datatype = view(env, &owner.type_op()?.ty())?;
    let (mut selectors, mut names, mut rewriter) = (Vec::new(), Vec::new(), Rewriter::default());
    for field in declaration.constructors[0].fields.iter().map(name_of) {
        names.push(format!("{name}.{field}"));
        selectors.push(entry(Space::Constant, &format!("{name}.{field}"))?.constant()?.term());
        rewriter.add(datatype.fact(&format!("{field}_{}", datatype.constructors()[0]))?)?;
    }
    env.tag(&owner, "fields", &names.join(" "));
    let [r, s] = ["r", "s"].map(|name| Term::var(name, datatype.ty()));
    let fields = |record: &Term| {
        selectors.iter().map(|selector| selector.app(record)).collect::<Result<Vec<_>, _>>()
    };

    let claim = datatype.construct(0, &fields(&r)?)?.equals(&r)?;
    let cases = datatype.cases(&r, &[])?;
    let known = substitute(&[Thm::assume(&cases.branches[0].condition)?], &claim)?;
    let Some((left, right)) = known.rhs()?.as_eq() else { fail!("{} is not an equation", claim) };
    let eta = cases.join(&claim, &[known.sym()?.eq_mp(&rewriter.equate(left, right)?)?])?;
    let eta =
        publish::simp(env, &format!("{name}.eta"), std::slice::from_ref(&r), eta)?.fact()?.thm()?;

    let agree = fields(&r)?
        .iter()
        .zip(fields(&s)?)
        .map(|(a, b)| a.equals(&b))
        .collect::<Result<Vec<_>, _>>()?;
    let same = deduce::assume_all(&agree)?
        .iter()
        .try_fold(Thm::refl(eta.lhs()?.head())?, |same, field| same.app(field))?;
    let same = eta.sym()?.trans(&same)?.trans(&eta.subst(&[], &[(r.clone(), s.clone())])?)?;
    let ext = publish::fact(
        env,
        &format!("{name}.ext"),
        &[r.clone(), s.clone()],
        deduce::close(&[], &agree, &same)?,
    )?;
    env.tag(&ext, "ext", "");
    let each = selectors.iter().map(|selector| Thm::assume(same.concl())?.ap_term(selector));
    let forward = Thm::and_all(&each.collect::<Result<Vec<_>>>()?)?;
    let backward = deduce::cut(same, &deduce::parts(&Thm::assume(forward.concl())?, agree.len())?);
    publish::fact(env, &format!("{name}.ext_iff"), &[r, s], backward.deduct_antisym(&forward)?)
        .map(drop)
}
