//! Structural induction: it is the induction rule of a function that visits each child.

use holm_data::{Datatype, fresh_variables};
use holm_goal::Context;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::{Size, view};
use crate::deduce::{self, Induction};
use crate::function::{self, Definition};
use crate::publish;
use crate::slots::{self, FST, SND};

holm_logic::type_ops! { LIST = "list"; }
constants! { MEM = "list.mem"; }
lemmas! {
    MEM_LESS = "_wf.mem_less";
    ETA = "prod.eta";
}

/// The most induction hypotheses that one field may bring.
const MAX_CHILDREN: usize = 256;

/// A value of the family inside another: `value`, for all `variables` that meet the `conditions`.
struct Child {
    variables: Vec<Term>,
    conditions: Vec<Term>,
    value: Term,
}

struct Finder<'a> {
    env: &'a Env,
    types: &'a [Type],
    sizes: &'a [Size],
}

impl Finder<'_> {
    fn size(&self, value: &Term) -> Option<Term> {
        self.sizes.iter().find_map(|size| size.constant.term().app(value).ok())
    }

    /// The children in the variable `value`, with variables apart from `avoid`.
    fn children(&self, value: &Term, avoid: &[Term]) -> Result<Vec<Child>> {
        if self.types.contains(value.ty()) {
            return Ok(vec![Child {
                variables: Vec::new(),
                conditions: Vec::new(),
                value: value.clone(),
            }]);
        }
        let Some(size) = self.size(value) else { return Ok(Vec::new()) };
        let container = view(self.env, value.ty())?;
        let mut children = Vec::new();
        if let Some([element]) = LIST.matches(value.ty()) {
            let member = fresh_variables(&[Term::var("y", element)], avoid);
            children.extend(self.under(&member, &MEM.call(&[&member[0], value])?, avoid)?);
        } else if container.size_equations()?.is_empty() {
            for number in 0..container.constructors().len() {
                let (fields, pattern) = container.pattern(number, avoid)?;
                children.extend(self.under(&fields, &value.equals(&pattern)?, avoid)?);
            }
        } else {
            for child in self.types.iter().map(|ty| fresh_var("y", ty, avoid)) {
                let is_smaller =
                    self.size(&child).map(|own| Number::Nat.op(Op::Lt).call(&[&own, &size]));
                children.push(Child {
                    variables: vec![child.clone()],
                    conditions: is_smaller.into_iter().collect::<Result<_>>()?,
                    value: child,
                });
            }
        }
        if children.len() > MAX_CHILDREN {
            fail!(
                "a field holds the declared types in more than {MAX_CHILDREN} places, which is the limit"
            );
        }
        Ok(children)
    }

    /// The children in `parts`, where `condition` holds of those.
    fn under(&self, parts: &[Term], condition: &Term, avoid: &[Term]) -> Result<Vec<Child>> {
        let mut children = Vec::new();
        for part in parts {
            for mut child in self.children(part, &[avoid, parts].concat())? {
                let (mut variables, mut condition) = (parts.to_vec(), condition.clone());
                // `(k, v) in xs` reads better than `y in xs -> y = (k, v)`.
                if let Some((_, pattern)) = child.conditions.first().and_then(Term::as_eq) {
                    condition = condition.subst(&[], &[(part.clone(), pattern.clone())])?;
                    variables.retain(|variable| variable != part);
                    child.conditions.remove(0);
                }
                child.variables.splice(..0, variables);
                child.conditions.insert(0, condition);
                children.push(child);
            }
        }
        Ok(children)
    }

    /// A function on `datatype` that calls one of `visits` on each child, and does nothing else.
    fn visitor(&self, datatype: &Datatype, function: &Term, visits: &[Term]) -> Result<Definition> {
        let parameters = vec![Term::var("the value", datatype.ty())];
        let body = datatype.case(&parameters[0], &[], |_, fields| {
            let mut calls = Vec::new();
            for child in fields
                .iter()
                .map(|field| self.children(field, fields))
                .collect::<Result<Vec<_>>>()?
                .into_iter()
                .flatten()
            {
                let call = visits.iter().find_map(|visit| visit.app(&child.value).ok());
                calls.extend(
                    call.map(|call| deduce::rule(&child.variables, &child.conditions, &call))
                        .transpose()?,
                );
            }
            // Unlike `/\`, an equation makes no call a condition of the next.
            Ok(calls.iter().try_rfold(connective::truth(), |later, call| call.equals(&later))?)
        })?;
        Ok(Definition {
            function: function.clone(),
            measures: self.size(&parameters[0]).into_iter().collect(),
            parameters,
            body,
        })
    }
}

/// Declares the facts by which recursion through lists and pairs is seen to terminate.
fn hints(env: &mut Env, sizes: &[Size], own: usize) -> Result<()> {
    for Size { constant, equations } in sizes.iter().skip(own) {
        let value = conv::argument_for(&constant.term(), &[])?;
        let equation = &equations[equations.len() - 1].1;
        let fields = equation.lhs()?.free_vars();
        let (name, theorem) = if LIST.matches(value.ty()).is_some() {
            let Some(of_element) = sizes
                .iter()
                .map(|size| size.constant.term())
                .find(|size| size.app(&fields[0]).is_ok())
            else {
                continue;
            };
            let each = equation.generalize_all(&fields)?;
            (
                "mem",
                MEM_LESS
                    .apply(&[&of_element, &constant.term(), &fields[0], &fields[1]], &[&each])?,
            )
        } else if slots::as_product(value.ty()).is_some() {
            let parts = [FST.call(&[&value])?, SND.call(&[&value])?];
            let instance = equation.subst(&[], &crate::equate::paired(&fields, &parts))?;
            (
                "parts",
                ETA.apply(&[&value], &[])?.sym()?.ap_term(&constant.term())?.trans(&instance)?,
            )
        } else {
            continue;
        };
        let entry = publish::fact(
            env,
            &format!("{}_{name}", constant.name()),
            &theorem.concl().free_vars(),
            theorem,
        )?;
        env.tag(&entry, "termination", "");
    }
    Ok(())
}

/// The induction principle with a claim for each of `types`.
fn principle(context: &Context, env: &Env, types: &[Type], sizes: &[Size]) -> Result<Induction> {
    let visit = |(number, ty)| Term::var(format!("visit {number}"), &Type::fun(ty, &Type::bool()));
    let visits: Vec<Term> = types.iter().enumerate().map(visit).collect();
    let finder = Finder { env, types, sizes };
    let visitor = |(ty, function)| finder.visitor(&view(env, ty)?, function, &visits);
    let definitions = types.iter().zip(&visits).map(visitor).collect::<Result<Vec<_>>>()?;
    let mut induction = function::induction_along(context, env, &definitions)?;
    for (subjects, conclusion) in &mut induction.conclusions {
        let t = Term::var("t", subjects[0].ty());
        *conclusion =
            conclusion.subst(&[], &[(std::mem::replace(&mut subjects[0], t.clone()), t)])?;
    }
    Ok(induction)
}

/// Declares `T.induct` for each of `types`. If they recurse through a recursive container other than
/// `list`, there is no membership to speak of, so `T.nested_induct` has a claim for each container.
pub(super) fn induction(
    context: &Context,
    env: &mut Env,
    types: &[Type],
    sizes: &[Size],
) -> Result<()> {
    hints(env, sizes, types.len())?;
    let induction = principle(context, env, types, sizes)?;
    let names: Vec<&str> =
        types.iter().filter_map(Type::as_app).map(|(operator, _)| &**operator.name()).collect();
    publish::induction(env, &names, &[], &induction, &[])?;

    let measured = sizes.iter().filter_map(|size| size.constant.ty().as_fun());
    let all: Vec<Type> = measured.map(|(domain, _)| domain.clone()).collect();
    for container in all.iter().skip(types.len()).filter(|ty| LIST.matches(ty).is_none()) {
        if !view(env, container)?.size_equations()?.is_empty() {
            let nested = principle(context, env, &all, sizes)?;
            let rule = deduce::close(&[], &nested.cases, &publish::all_at_once(&nested)?)?;
            let name = format!("{}.nested_induct", names[0]);
            return publish::fact(env, &name, &nested.motives, rule).map(drop);
        }
    }
    Ok(())
}
