//! `datatype` and `record`.
//!
//! `universe` carves mutually recursive types out of one type of trees. For recursion through other
//! datatypes, `nested` adds a copy of each to the family, and converts between copy and original.
//! Either gives constructors, `match`, exhaustiveness and sizes, from which `derived` proves the rest.

mod children;
mod derived;
mod nested;
mod universe;

use std::ops::Range;

use holm_goal::Context;
use holm_logic::Item;
use holm_logic::prelude::*;

use crate::publish;

/// One of the types of a declaration.
#[derive(Clone)]
pub struct Declaration {
    /// Its name.
    pub name: String,
    /// The bytes of that in the source.
    pub span: Range<usize>,
    /// At least one.
    pub constructors: Vec<Constructor>,
}

/// A constructor, named without its type.
#[derive(Clone)]
pub struct Constructor {
    /// Its name.
    pub name: String,
    /// A variable for each field. In their types, [`stand_in`] stands for the declared types.
    pub fields: Vec<Term>,
    /// For each field, whether its variable's name is that of a selector.
    pub selectors: Vec<bool>,
}

/// The type variable that stands for the declared type `name`, at its own parameters.
pub fn stand_in(name: &str) -> Type {
    Type::var(format!("the type {name}"))
}

/// A defined datatype, before it has its names.
struct Built {
    operator: TypeOp,
    constructors: Vec<Const>,
    /// `⊢ case (C fields) branches = branch fields`, for each constructor.
    case_equations: Vec<Thm>,
    /// `⊢ t = C1 \/ (exists x y, t = C2 x y) \/ ..`
    cases: Thm,
}

/// The size of one type of a family, with an equation for each constructor.
struct Size {
    constant: Const,
    equations: Vec<(String, Thm)>,
}

/// The types that were defined together.
struct Family {
    types: Vec<Built>,
    /// None if nothing is recursive. Else those of the types, and then of what they are nested in.
    sizes: Vec<Size>,
}

impl Family {
    /// Declares all that makes these types datatypes.
    fn publish(&self, env: &mut Env) -> Result<()> {
        let mut sizes = Vec::new();
        for Size { constant, equations } in &self.sizes {
            publish::constant(env, constant);
            for (constructor, equation) in equations {
                sizes.push(format!("{}_{constructor}", constant.name()));
                publish::simp(
                    env,
                    &sizes[sizes.len() - 1],
                    &equation.lhs()?.free_vars(),
                    equation.clone(),
                )?;
            }
        }
        for Built { operator, constructors, case_equations, cases } in &self.types {
            let name = operator.name();
            let entry = env.declare(name, Item::Type(operator.clone()));
            for (constructor, equation) in constructors.iter().zip(case_equations) {
                publish::constant(env, constructor);
                let last = constructor.name().rsplit('.').next().unwrap_or_default();
                publish::simp(
                    env,
                    &format!("{name}.case_{last}"),
                    &equation.lhs()?.free_vars(),
                    equation.clone(),
                )?;
            }
            case_equations[0].lhs()?.head().as_const().map(|case| publish::constant(env, case));
            publish::fact(
                env,
                &format!("{name}.cases"),
                &cases.concl().free_vars(),
                cases.clone(),
            )?;
            env.tag(
                &entry,
                "constructors",
                &constructors.iter().map(|c| &**c.name()).collect::<Vec<_>>().join(" "),
            );
            if !sizes.is_empty() {
                env.tag(&entry, "sizes", &sizes.join(" "));
            }
        }
        Ok(())
    }
}

/// The name of a type's size, which gives way to a field called `size`.
fn size_name(declaration: &Declaration) -> String {
    let fields = declaration.constructors.iter().flat_map(|c| c.fields.iter().zip(&c.selectors));
    let is_taken = fields
        .filter(|(_, is_selector)| **is_selector)
        .any(|(field, _)| publish::name_of(field) == "size");
    format!("{}.{}size", declaration.name, if is_taken { "_" } else { "" })
}

/// Defines datatypes that may refer to each other, and declares them with their facts.
pub fn declare(
    context: &Context,
    env: &mut Env,
    parameters: &[Type],
    declarations: &[Declaration],
) -> Result<()> {
    let family = match nested::containers(env, declarations)? {
        containers if containers.is_empty() => universe::define(env, parameters, declarations, "")?,
        containers => nested::define(context, env, parameters, declarations, &containers)?,
    };
    family.publish(env)?;
    let types: Vec<Type> = family.types.iter().map(|built| built.operator.ty()).collect();
    for (declaration, ty) in declarations.iter().zip(&types) {
        derived::injectivity(env, &declaration.name, ty)?;
        derived::selectors(env, declaration, ty)?;
    }
    children::induction(context, env, &types, &family.sizes)
}

/// Defines a datatype with one constructor whose fields all have selectors, and declares it a record.
pub fn declare_record(
    context: &Context,
    env: &mut Env,
    parameters: &[Type],
    declaration: &Declaration,
) -> Result<()> {
    declare(context, env, parameters, std::slice::from_ref(declaration))?;
    derived::record(env, declaration)
}

/// The datatype that a package has just made, or relies on.
fn view(env: &Env, ty: &Type) -> Result<holm_data::Datatype> {
    holm_data::Datatype::of(env, ty).ok_or_else(|| error!("{} is not a datatype", ty))
}

/// Variables `b1 .. bN` for the branches of a `match` on constructors with these fields.
pub fn branches(fields: &[Vec<Term>], parameters: &[Type]) -> Vec<Term> {
    let names = std::iter::once("r".to_owned()).chain((1..).map(|number| format!("r{number}")));
    let result =
        names.map(Type::var).find(|ty| !parameters.contains(ty)).unwrap_or_else(Type::bool);
    let taken: Set<&str> = fields.iter().flatten().map(publish::name_of).collect();
    let names =
        (1..).map(|number| format!("b{number}")).filter(|name| !taken.contains(name.as_str()));
    let branch = |(fields, name): (&Vec<Term>, String)| {
        Term::var(name, &Type::curried(&fields.iter().map(Term::ty).collect::<Vec<_>>(), &result))
    };
    fields.iter().zip(names).map(branch).collect()
}

/// A variable for a value of `ty`, apart from all the `fields`.
fn subject(ty: &Type, fields: &[Vec<Term>]) -> Term {
    fresh_var("t", ty, &fields.concat())
}

/// `exists fields, subject = constructor fields`, for each constructor.
fn clauses(subject: &Term, constructors: &[Const], fields: &[Vec<Term>]) -> Result<Vec<Term>> {
    let clause = |(constructor, fields): (&Const, &Vec<Term>)| {
        connective::exists(fields, &subject.equals(&constructor.term().apply(fields)?)?)
    };
    constructors.iter().zip(fields).map(clause).collect()
}

/// `s1 + .. + sn + 1`, or 0 if there is no size to add.
fn total(sizes: Vec<Term>) -> Result<Term> {
    use holm_logic::number::{Number, Op};
    let last = number::nat(&usize::from(!sizes.is_empty()).into())?;
    let mut parts = sizes.into_iter().chain([last.clone()]);
    let first = parts.next().unwrap_or(last);
    parts.try_fold(first, |sum, part| Number::Nat.op(Op::Add).call(&[sum, part]))
}
