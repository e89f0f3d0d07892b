//! Recursion through other datatypes, as in `rose = Rose (list rose)`.
//!
//! The family is first defined with a copy of each container, `list rose` here. Recursive functions
//! convert between container and copy, and the real constructors, `match` and sizes are the raw ones
//! with those conversions around them.

use holm_data::Datatype;
use holm_goal::Context;
use holm_logic::Space;
use holm_logic::prelude::*;

use super::{
    Built, Constructor, Declaration, Family, Size, branches, clauses, stand_in, subject, total,
    universe, view,
};
use crate::deduce;
use crate::equate::Rewriter;
use crate::function::{self, Definition};
use crate::publish::name_of;

/// The most containers that one declaration may recurse through.
const MAX_CONTAINERS: usize = 16;
/// The most constructors that those may have between them.
const MAX_COPIED: usize = 200;

/// The datatypes that hold a declared type, at the instances at which the fields reach them.
pub(super) fn containers(env: &Env, declarations: &[Declaration]) -> Result<Vec<Datatype>> {
    let members: Vec<Type> =
        declarations.iter().map(|declaration| stand_in(&declaration.name)).collect();
    let mut found: Vec<Datatype> = Vec::new();
    for Declaration { name, span, constructors } in declarations {
        for constructor in constructors {
            let mut pending: Vec<Type> =
                constructor.fields.iter().rev().map(|field| field.ty().clone()).collect();
            while let Some(ty) = pending.pop() {
                let is_plain = !ty.variables().iter().any(|variable| members.contains(variable));
                if is_plain || members.contains(&ty) || found.iter().any(|known| *known.ty() == ty)
                {
                    continue;
                }
                let Some(container) = Datatype::of(env, &ty) else {
                    let through = ty.as_app().map_or("a function type".into(), |(operator, _)| {
                        format!("`{}`", operator.name())
                    });
                    return Err(error!("the constructor `{}` makes `{name}` recursive through {through}", constructor.name)
                        .note(error!("recursion may pass only through datatypes, such as `list`, `option` and pairs"))
                        .at(span.clone()));
                };
                for number in (0..container.constructors().len()).rev() {
                    pending.extend(
                        container
                            .pattern(number, &[])?
                            .0
                            .iter()
                            .rev()
                            .map(|field| field.ty().clone()),
                    );
                }
                found.push(container);
                if found.len() > MAX_CONTAINERS {
                    return Err(error!("`{name}` is nested through more than {MAX_CONTAINERS} types, which is the limit").at(span.clone()));
                }
                if found.iter().map(|own| own.constructors().len()).sum::<usize>() > MAX_COPIED {
                    return Err(error!("`{name}` is nested through types with more than {MAX_COPIED} constructors in all, which is the limit").at(span.clone()));
                }
            }
        }
    }
    Ok(found)
}

/// The declarations with copies in place of the containers, and then those of the copies.
fn with_copies(declarations: &[Declaration], containers: &[Datatype]) -> Result<Vec<Declaration>> {
    let Declaration { name: owner, span, .. } = &declarations[0];
    let name = |number: usize| format!("{owner}._copy{}", number + 1);
    let mut all = declarations.to_vec();
    for (number, container) in containers.iter().enumerate() {
        let constructor = |(number, name): (usize, &Name)| {
            let fields = container.pattern(number, &[])?.0;
            Ok(Constructor { name: name.to_string(), selectors: vec![false; fields.len()], fields })
        };
        let constructors =
            container.constructors().iter().enumerate().map(constructor).collect::<Result<_>>()?;
        all.push(Declaration { name: name(number), span: span.clone(), constructors });
    }
    for field in all.iter_mut().flat_map(|d| &mut d.constructors).flat_map(|c| &mut c.fields) {
        if let Some(number) = containers.iter().position(|container| container.ty() == field.ty()) {
            *field = Term::var(name_of(field), &stand_in(&name(number)));
        }
    }
    Ok(all)
}

/// The functions in one direction between containers and copies.
struct Conversion {
    definitions: Vec<Definition>,
    /// Each type that is converted, with the function for it.
    functions: Vec<(Type, Term)>,
}

impl Conversion {
    /// Defines them in `env`, and teaches `rewriter` their equations.
    fn define(
        context: &Context,
        env: &mut Env,
        name: &str,
        sources: &[Datatype],
        targets: &[Datatype],
        rewriter: &mut Rewriter,
    ) -> Result<Self> {
        let function = |(number, (source, target)): (usize, (&Datatype, &Datatype))| {
            (
                source.ty().clone(),
                Term::var(format!("{name}{}", number + 1), &Type::fun(source.ty(), target.ty())),
            )
        };
        let mut conversion = Self {
            definitions: Vec::new(),
            functions: sources.iter().zip(targets).enumerate().map(function).collect(),
        };
        for ((source, target), (_, function)) in
            sources.iter().zip(targets).zip(conversion.functions.clone())
        {
            let parameters = vec![Term::var("t", source.ty())];
            let body = source.case(&parameters[0], &parameters, |number, fields| {
                target.construct(number, &conversion.all(fields)?)
            })?;
            conversion.definitions.push(Definition {
                function,
                parameters,
                body,
                measures: Vec::new(),
            });
        }
        function::declare(context, env, &[], &conversion.definitions, &())?;
        for (_, function) in &mut conversion.functions {
            let entry = |space, name: &str| {
                env.get(space, name).ok_or_else(|| error!("`{name}` is missing"))
            };
            let name = name_of(function).to_owned();
            *function = entry(Space::Constant, &name)?.constant()?.term();
            for equation in
                entry(Space::Fact, &format!("{name}.equations"))?.fact()?.thm()?.conjuncts()?
            {
                rewriter.add(Fact::new(Vec::new(), equation))?;
            }
        }
        Ok(conversion)
    }

    fn one(&self, value: &Term) -> Result<Term> {
        let function = self.functions.iter().find(|(source, _)| source == value.ty());
        function.map_or_else(|| Ok(value.clone()), |(_, function)| Ok(function.app(value)?))
    }

    fn all(&self, values: &[Term]) -> Result<Vec<Term>> {
        values.iter().map(|value| self.one(value)).collect()
    }

    /// `⊢ back (self t) = t`, for each type that is converted.
    fn round_trips(
        &self,
        context: &Context,
        env: &Env,
        back: &Self,
        rewriter: &mut Rewriter,
    ) -> Result<Vec<Thm>> {
        let claim = |definition: &Definition| {
            Ok(back
                .one(&self.one(&definition.parameters[0])?)?
                .equals(&definition.parameters[0])?)
        };
        let claims = self.definitions.iter().map(claim).collect::<Result<Vec<_>>>()?;
        function::induction_along(context, env, &self.definitions)?.prove(
            &claims,
            |_, _, hypotheses, goal| {
                let Some((left, right)) = goal.as_eq() else {
                    fail!("{} is not an equation", goal)
                };
                rewriter.assume(hypotheses)?;
                rewriter.equate(left, right)
            },
        )
    }
}

pub(super) fn define(
    context: &Context,
    env: &Env,
    parameters: &[Type],
    declarations: &[Declaration],
    containers: &[Datatype],
) -> Result<Family> {
    let raw = universe::define(env, parameters, &with_copies(declarations, containers)?, "_raw.")?;
    let mut env = env.clone();
    raw.publish(&mut env)?;
    let views = raw
        .types
        .iter()
        .map(|built| view(&env, &built.operator.ty()))
        .collect::<Result<Vec<_>>>()?;
    let (own, copies) = views.split_at(declarations.len());
    let types: Vec<_> = declarations
        .iter()
        .zip(own)
        .map(|(d, view)| (stand_in(&d.name), view.ty().clone()))
        .collect();
    let containers = containers
        .iter()
        .map(|container| view(&env, &container.ty().subst(&types)))
        .collect::<Result<Vec<_>>>()?;

    let (owner, mut rewriter) = (&declarations[0].name, Rewriter::default());
    let to = Conversion::define(
        context,
        &mut env,
        &format!("{owner}._to"),
        &containers,
        copies,
        &mut rewriter,
    )?;
    let from = Conversion::define(
        context,
        &mut env,
        &format!("{owner}._from"),
        copies,
        &containers,
        &mut rewriter,
    )?;
    let round_trips = [
        to.round_trips(context, &env, &from, &mut rewriter)?,
        from.round_trips(context, &env, &to, &mut rewriter)?,
    ];
    let size_equations =
        raw.sizes.iter().flat_map(|size| &size.equations).map(|(_, equation)| equation);
    round_trips
        .iter()
        .flatten()
        .chain(size_equations)
        .try_for_each(|equation| rewriter.add_open(equation))?;

    let mut family = Family { types: Vec::new(), sizes: Vec::new() };
    let mut patterns = Vec::new();
    for ((declaration, raw), view) in declarations.iter().zip(&raw.types).zip(own) {
        raw.case_equations.iter().try_for_each(|equation| rewriter.add_open(equation))?;
        let fields = declaration
            .constructors
            .iter()
            .map(|c| c.fields.iter().map(|field| field.subst(&types, &[])).collect());
        let fields = fields.collect::<Result<Vec<Vec<Term>>, _>>()?;
        let built = wrap(declaration, view, &fields, parameters, [&to, &from], &mut rewriter)?;
        let value = |(constructor, fields): (&Const, Vec<Term>)| {
            Ok((fields.clone(), constructor.term().apply(&fields)?))
        };
        patterns
            .push(built.constructors.iter().zip(fields).map(value).collect::<Result<Vec<_>>>()?);
        family.types.push(built);
    }
    let mut sizes: Vec<Const> =
        raw.sizes[..own.len()].iter().map(|size| size.constant.clone()).collect();
    for (number, (container, raw)) in containers.iter().zip(&raw.sizes[own.len()..]).enumerate() {
        let t = Term::var("t", container.ty());
        let size = Const::define(
            format!("{owner}.size{}", number + 1),
            &Term::abs(&t, &raw.constant.term().app(&to.one(&t)?)?)?,
        )?;
        rewriter.add_definition(&size.term().app(&t)?)?;
        sizes.push(size);
        patterns.push(
            (0..container.constructors().len())
                .map(|number| container.pattern(number, &[]))
                .collect::<Result<_>>()?,
        );
    }
    for ((constant, patterns), raw) in sizes.iter().zip(patterns).zip(&raw.sizes) {
        let mut equations = Vec::new();
        for ((fields, value), (name, _)) in patterns.into_iter().zip(&raw.equations) {
            let parts = fields
                .iter()
                .filter_map(|field| sizes.iter().find_map(|size| size.term().app(field).ok()));
            equations.push((
                name.clone(),
                rewriter.equate(&constant.term().app(&value)?, &total(parts.collect())?)?,
            ));
        }
        family.sizes.push(Size { constant: constant.clone(), equations });
    }
    Ok(family)
}

/// The declared type, with constructors and a `match` that speak of the containers.
fn wrap(
    declaration: &Declaration,
    raw: &Datatype,
    fields: &[Vec<Term>],
    parameters: &[Type],
    [to, from]: [&Conversion; 2],
    rewriter: &mut Rewriter,
) -> Result<Built> {
    let (name, subject) = (&declaration.name, subject(raw.ty(), fields));
    let mut constructors = Vec::new();
    for (number, (declared, fields)) in declaration.constructors.iter().zip(fields).enumerate() {
        let value = Term::abs_all(fields, &raw.construct(number, &to.all(fields)?)?)?;
        constructors.push(Const::define(format!("{name}.{}", declared.name), &value)?);
        rewriter.add_definition(&constructors[number].term().apply(fields)?)?;
    }
    let branches = branches(fields, parameters);
    let arguments = [std::slice::from_ref(&subject), &branches].concat();
    let body = raw
        .case(&subject, &arguments, |number, fields| branches[number].apply(&from.all(fields)?))?;
    let case = Const::define(format!("{name}.case"), &Term::abs_all(&arguments, &body)?)?;
    let unfolded = conv::unfold(&case.term().apply(&arguments)?)?;
    let mut case_equations = Vec::new();
    for ((constructor, fields), branch) in constructors.iter().zip(fields).zip(&branches) {
        let instance =
            unfolded.subst(&[], &[(subject.clone(), constructor.term().apply(fields)?)])?;
        case_equations
            .push(instance.trans(&rewriter.equate(instance.rhs()?, &branch.apply(fields)?)?)?);
    }
    let (clauses, cases) = (clauses(&subject, &constructors, fields)?, raw.cases(&subject, &[])?);
    let mut proofs = Vec::new();
    for (number, (branch, implied)) in
        cases.branches.iter().zip(deduce::disjunct_rules(&clauses)?).enumerate()
    {
        let (known, fields) = (Thm::assume(&branch.condition)?, from.all(&branch.variables)?);
        let built = known
            .trans(&rewriter.equate(known.rhs()?, &constructors[number].term().apply(&fields)?)?)?;
        proofs.push(implied.prove_hyp(&deduce::witness(&clauses[number], &fields, &built)?));
    }
    let cases = cases.join(&connective::disjunction(&clauses)?, &proofs)?;
    let Some((operator, _)) = raw.ty().as_app() else { fail!("{} has no type operator", raw.ty()) };
    Ok(Built { operator: operator.clone(), constructors, case_equations, cases })
}
