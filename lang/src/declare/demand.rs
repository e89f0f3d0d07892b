//! What each definition must satisfy. This decides what a definition means: it is trusted, and so is
//! [`inductive::hypothesis`], which states a part of it.

use holm_data::Datatype;
use holm_define::datatype::{self, Declaration, stand_in};
use holm_define::function::Definition;
use holm_define::inductive::{self, Rule};
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;
use holm_logic::{Space, axioms};

/// The latest constant named `name`, at its most general type.
fn constant(env: &Env, name: &str) -> Result<Term> {
    let entry = env.get(Space::Constant, name).ok_or_else(|| error!("`{name}` was not defined"))?;
    Ok(entry.constant()?.term())
}

/// Requires that the fact `name` is proved and states `forall parameters, claim`.
fn demand(env: &Env, name: &str, parameters: &[Term], claim: &Term) -> Result<()> {
    interrupt::check_now()?;
    let fact =
        env.get(Space::Fact, name).ok_or_else(|| error!("`{name}` was not proved"))?.fact()?;
    let wanted = connective::forall(parameters, claim)?;
    if fact.statement()? != wanted {
        fail!("`{name}` should state {}, but states {}", wanted, fact.statement()?);
    }
    axioms::require_sequent(&fact.thm()?, &[], fact.claim())
}

/// Pairs each variable with the constant of its name, applied to `fixed`.
fn meanings<'t>(
    env: &Env,
    fixed: &[Term],
    variables: impl Iterator<Item = &'t Term>,
) -> Result<Vec<(Term, Term)>> {
    variables.map(|v| Ok((v.clone(), constant(env, name_of(v))?.apply(fixed)?))).collect()
}

fn name_of(variable: &Term) -> &str {
    variable.as_var().map_or("", |name| name)
}

/// Each function equals its body.
pub(super) fn functions(env: &Env, fixed: &[Term], definitions: &[Definition]) -> Result<()> {
    let meanings = meanings(env, fixed, definitions.iter().map(|d| &d.function))?;
    for Definition { function, parameters, body, .. } in definitions {
        let equation = function.apply(parameters)?.equals(body)?.subst(&[], &meanings)?;
        demand(env, name_of(function), &[fixed, parameters].concat(), &equation)?;
    }
    Ok(())
}

/// `mk` and `rep` are a bijection between the new type and the values that satisfy `predicate`.
pub(super) fn typedef(env: &Env, name: &str, predicate: &Term) -> Result<()> {
    let (mk, rep) = (constant(env, &format!("{name}.mk"))?, constant(env, &format!("{name}.rep"))?);
    let (x, r) = (conv::argument_for(&rep, &[])?, conv::argument_for(&mk, &[])?);
    let (rep_x, rep_mk_r) = (rep.app(&x)?, rep.app(&mk.app(&r)?)?);
    let returns = predicate.beta_apply(&r)?.implies(&rep_mk_r.equals(&r)?)?;
    demand(env, &format!("{name}.rep_mk"), &[r], &returns)?;
    demand(env, &format!("{name}.mk_rep"), std::slice::from_ref(&x), &mk.app(&rep_x)?.equals(&x)?)?;
    demand(env, &format!("{name}.rep_spec"), &[x], &predicate.beta_apply(&rep_x)?)
}

/// A predicate variable over `types`, which is apart from all that users can write.
fn motive(number: usize, types: &[&Type]) -> Term {
    Term::var(format!("motive {number}"), &Type::curried(types, &Type::bool()))
}

fn variables(types: &[&Type]) -> Vec<Term> {
    types.iter().enumerate().map(|(place, ty)| Term::var(format!("subject {place}"), ty)).collect()
}

/// The rules hold, and the predicates are the least of which they do.
pub(super) fn predicates(
    env: &Env,
    fixed: &[Term],
    predicates: &[Term],
    rules: &[Rule],
) -> Result<()> {
    let meanings = meanings(env, fixed, predicates.iter())?;
    let motives: Vec<Term> =
        predicates.iter().enumerate().map(|(n, p)| motive(n, &p.ty().uncurry().0)).collect();
    let as_motives: Vec<_> = predicates.iter().cloned().zip(motives.clone()).collect();
    let mut cases = Vec::new();
    for rule in rules {
        let name = format!("{}.{}", name_of(rule.conclusion.head()), rule.name);
        demand(env, &name, fixed, &rule.claim()?.subst(&[], &meanings)?)?;
        let mut premises = rule
            .premises
            .iter()
            .map(|premise| premise.subst(&[], &meanings))
            .collect::<Result<Vec<_>, _>>()?;
        for premise in &rule.premises {
            premises.extend(inductive::hypothesis(premise, &meanings, &motives)?);
        }
        let case = connective::implication(&premises, &rule.conclusion.subst(&[], &as_motives)?)?;
        cases.push(connective::forall(&rule.variables, &case)?);
    }
    for ((predicate, holds), motive) in meanings.iter().zip(&motives) {
        let subjects = variables(&predicate.ty().uncurry().0);
        let claim = connective::implication(
            &cases,
            &holds.apply(&subjects)?.implies(&motive.apply(&subjects)?)?,
        )?;
        demand(
            env,
            &format!("{}.induct", name_of(predicate)),
            &[fixed, &motives, &subjects].concat(),
            &claim,
        )?;
    }
    Ok(())
}

/// `match` gives each constructor's fields back, which makes them distinct and injective. They make
/// every value, and each in finitely many steps: by induction, or for nested types by a size.
pub(super) fn datatypes(
    env: &Env,
    parameters: &[Type],
    declarations: &[Declaration],
) -> Result<()> {
    let meaning = |Declaration { name, .. }: &Declaration| {
        let entry = env.get(Space::Type, name).ok_or_else(|| error!("`{name}` was not defined"))?;
        Ok((stand_in(name), Type::app(&entry.type_op()?, parameters.to_vec())?))
    };
    let types = declarations.iter().map(meaning).collect::<Result<Vec<_>>>()?;
    let motives: Vec<Term> =
        types.iter().enumerate().map(|(number, (_, ty))| motive(number, &[ty])).collect();
    let holds = |value: &Term| motives.iter().find_map(|motive| motive.app(value).ok());
    let (mut cases, mut is_nested) = (Vec::new(), false);
    for (Declaration { name, constructors, .. }, (_, ty)) in declarations.iter().zip(&types) {
        let fields = constructors
            .iter()
            .map(|c| c.fields.iter().map(|field| field.subst(&types, &[])).collect());
        let fields = fields.collect::<Result<Vec<Vec<Term>>, _>>()?;
        let (branches, subject) = (datatype::branches(&fields, parameters), variables(&[ty]));
        require_general(&branches, &fields, parameters)?;
        let names = constructors.iter().map(|constructor| &*constructor.name);
        listing(env, name, "constructors", names)?;
        let (case, mut clauses) = (constant(env, &format!("{name}.case"))?, Vec::new());
        for ((constructor, fields), branch) in constructors.iter().zip(&fields).zip(&branches) {
            let value = constant(env, &format!("{name}.{}", constructor.name))?.apply(fields)?;
            let equation = case.app(&value)?.apply(&branches)?.equals(&branch.apply(fields)?)?;
            demand(
                env,
                &format!("{name}.case_{}", constructor.name),
                &[&fields[..], &branches].concat(),
                &equation,
            )?;
            for (field, _) in fields.iter().zip(&constructor.selectors).filter(|pair| *pair.1) {
                let selector = format!("{name}.{}", name_of(field));
                let equation = constant(env, &selector)?.app(&value)?.equals(field)?;
                demand(env, &format!("{selector}_{}", constructor.name), fields, &equation)?;
            }
            clauses.push(connective::exists(fields, &subject[0].equals(&value)?)?);
            let hypotheses: Vec<Term> = fields.iter().filter_map(holds).collect();
            let step = connective::implication(
                &hypotheses,
                &holds(&value).unwrap_or_else(connective::falsity),
            )?;
            cases.push(connective::forall(fields, &step)?);
            is_nested |=
                fields.iter().any(|field| holds(field).is_none() && holds_any(field.ty(), &types));
        }
        demand(env, &format!("{name}.cases"), &subject, &connective::disjunction(&clauses)?)?;
    }
    if is_nested {
        return sizes(env, &types);
    }
    for (Declaration { name, .. }, motive) in declarations.iter().zip(&motives) {
        let subject = variables(&motive.ty().uncurry().0);
        let claim = connective::implication(&cases, &motive.apply(&subject)?)?;
        demand(env, &format!("{name}.induct"), &[&motives[..], &subject].concat(), &claim)?;
    }
    Ok(())
}

/// A record's fields are listed in their written order.
pub(super) fn record(
    env: &Env,
    Declaration { name, constructors, .. }: &Declaration,
) -> Result<()> {
    listing(env, name, "fields", constructors[0].fields.iter().map(name_of))
}

/// The type `owner` has a tag that lists its constants of these names. The elaborator reads it.
fn listing<'n>(
    env: &Env,
    owner: &str,
    key: &str,
    names: impl Iterator<Item = &'n str>,
) -> Result<()> {
    let listed = env.get(Space::Type, owner).and_then(|entry| env.tag_of(entry, key));
    let wanted = names.map(|name| format!("{owner}.{name}"));
    if !listed.is_some_and(|listed| listed.split(' ').eq(wanted)) {
        fail!("the {key} of `{owner}` are not listed as they were written");
    }
    Ok(())
}

/// The `branches` stand for any functions of their fields, to any type.
fn require_general(branches: &[Term], fields: &[Vec<Term>], parameters: &[Type]) -> Result<()> {
    let mut seen: Set<&Term> = fields.iter().flatten().collect();
    let is_general = |branch: &Term| {
        let result = branch.ty().uncurry().1;
        branch.as_var().is_some()
            && matches!(result.kind(), TypeKind::Var(_))
            && !parameters.contains(result)
    };
    if branches.len() != fields.len() || !branches.iter().all(|b| is_general(b) && seen.insert(b)) {
        fail!("the branches of the `match` are not distinct variables");
    }
    Ok(())
}

/// Whether one of the declared `types` is a part of `ty`.
fn holds_any(ty: &Type, types: &[(Type, Type)]) -> bool {
    types.iter().any(|(_, own)| own == ty)
        || ty.kind().children().any(|part| holds_any(part, types))
}

/// In every type that holds the declared ones, a value's size is more than its fields' together.
fn sizes(env: &Env, types: &[(Type, Type)]) -> Result<()> {
    let view = |ty: &Type| Datatype::of(env, ty).ok_or_else(|| error!("{} is not a datatype", ty));
    let (stated, mut proved) = (view(&types[0].1)?.size_equations()?, Set::default());
    for equation in &stated {
        axioms::require_sequent(&equation.thm()?, &[], equation.claim())?;
        proved.insert(equation.statement()?);
    }
    let functions: Vec<&Term> =
        stated.iter().filter_map(|equation| Some(equation.claim().as_eq()?.0.head())).collect();
    let size = |value: &Term| {
        functions
            .iter()
            .find_map(|size| size.app(value).ok())
            .ok_or_else(|| error!("{} has no size", value.ty()))
    };
    let (mut pending, mut seen): (Vec<Type>, _) =
        (types.iter().map(|(_, ty)| ty.clone()).collect(), Set::default());
    while let Some(ty) = std::iter::from_fn(|| pending.pop()).find(|ty| seen.insert(ty.clone())) {
        let datatype = view(&ty)?;
        for number in 0..datatype.constructors().len() {
            let (fields, value) = datatype.pattern(number, &[])?;
            let children: Vec<&Term> =
                fields.iter().filter(|field| holds_any(field.ty(), types)).collect();
            pending.extend(children.iter().map(|child| child.ty().clone()));
            let Some((first, rest)) = children.split_first() else { continue };
            let mut parts = rest.iter().map(|child| size(child)).chain([number::nat(&1u8.into())]);
            let sum = parts
                .try_fold(size(first)?, |sum, part| Number::Nat.op(Op::Add).call(&[sum, part?]))?;
            let equation = size(&value)?.equals(&sum)?;
            if !proved.contains(&connective::forall(&fields, &equation)?) {
                fail!("{} was not proved", equation);
            }
        }
    }
    Ok(())
}
