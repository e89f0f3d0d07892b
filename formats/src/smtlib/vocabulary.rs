//! The library's types and constants that SMT-LIB's theories are read as.

use std::cell::RefCell;

use holm_logic::number::Number;
use holm_logic::prelude::*;
use holm_logic::type_ops;

/// The widest bit-vector.
const MAX_WIDTH: u64 = 1 << 16;

/// The most arrays and element sorts that one sort may be made of.
const MAX_SORT_SIZE: u32 = 10_000;

type_ops! {
    MAP = "map";
    WORD = "word";
    UNIT = "unit";
    BIT0 = "bit0";
    BIT1 = "bit1";
}

constants! {
    PAIR = "prod.Pair";
}

/// A type, as a sort.
#[derive(PartialEq, Eq)]
pub enum Shape {
    Bool,
    Nat,
    Int,
    Real,
    Word(u64),
    Map(Type, Type),
    Function(Type, Type),
    Other,
}

pub fn shape(ty: &Type) -> Shape {
    match (ty.kind(), ty.as_app().and_then(|_| Number::of(ty))) {
        (TypeKind::Var(_), _) => Shape::Other,
        (TypeKind::Bool, _) => Shape::Bool,
        (TypeKind::Fun(domain, range), _) => Shape::Function(domain.clone(), range.clone()),
        (_, Some(Number::Nat)) => Shape::Nat,
        (_, Some(Number::Int)) => Shape::Int,
        (_, Some(Number::Real)) => Shape::Real,
        _ => match (MAP.matches(ty), WORD.matches(ty)) {
            (Some([key, value]), _) => Shape::Map(key.clone(), value.clone()),
            (_, Some([width])) => type_number(width).map_or(Shape::Other, Shape::Word),
            _ => Shape::Other,
        },
    }
}

fn type_number(ty: &Type) -> Option<u64> {
    let number = match (BIT0.matches(ty), BIT1.matches(ty)) {
        (Some([half]), _) => 2 * type_number(half)?,
        (_, Some([half])) => 2 * type_number(half)? + 1,
        _ => UNIT.matches(ty).map(|_| 1)?,
    };
    (number <= MAX_WIDTH).then_some(number)
}

pub fn int() -> Result<Type> {
    Number::Int.ty()
}

pub fn real() -> Result<Type> {
    Number::Real.ty()
}

pub fn word(width: u64) -> Result<Type> {
    if !(1..=MAX_WIDTH).contains(&width) {
        fail!("a bit-vector's width must be from 1 to {MAX_WIDTH}, not {width}");
    }
    let append =
        |half: Type, place| if width >> place & 1 == 0 { &BIT0 } else { &BIT1 }.apply(&[&half]);
    WORD.apply(&[&(0..width.ilog2()).rev().try_fold(UNIT.apply(&[])?, append)?])
}

pub fn map(key: &Type, value: &Type) -> Result<Type> {
    if key.size().saturating_add(value.size()) > MAX_SORT_SIZE {
        fail!("this sort is too large");
    }
    MAP.apply(&[key, value])
}

/// The name of a free variable.
pub(super) fn name(variable: &Term) -> &str {
    variable.as_var().map_or("", |name| name)
}

/// What the script calls a symbol, which may be one of several with that name.
pub(super) fn declared_name(variable: &Term) -> &str {
    name(variable).split('|').next().unwrap_or_default()
}

pub(super) fn equal(a: &Term, b: &Term) -> Result<Term> {
    Ok(a.equals(b)?)
}

fn function_type(arguments: &[Term], range: &Type) -> Type {
    arguments.iter().rfold(range.clone(), |range, argument| Type::fun(argument.ty(), &range))
}

/// A free variable applied to `arguments`.
pub(super) fn uninterpreted(name: &str, arguments: &[Term], range: &Type) -> Result<Term> {
    Term::var(name, &function_type(arguments, range)).apply(arguments)
}

/// Instances of constants with their owners and names, by the types of the first argument and
/// the result.
type Heads = Map<(Type, Type), Vec<(String, String, Term)>>;

/// How many pairs of types are remembered. A long session brings ever new ones.
const MAX_HEADS: usize = 4096;

thread_local! {
    static HEADS: RefCell<Heads> = RefCell::default();
}

/// The library's constant `owner.name` applied to one or more arguments.
fn member(owner: &str, name: &str, arguments: &[Term], range: &Type) -> Result<Term> {
    let key = (arguments[0].ty().clone(), range.clone());
    let fits = |(own_owner, own_name, head): &&(String, String, Term)| {
        let mut ty = Some(head.ty());
        own_name == name
            && own_owner == owner
            && arguments.iter().all(|argument| {
                let (domain, rest) = ty.and_then(Type::as_fun).unzip();
                ty = rest;
                domain == Some(argument.ty())
            })
    };
    let known = HEADS.with_borrow(|heads| Some(heads.get(&key)?.iter().find(fits)?.2.clone()));
    if let Some(head) = known {
        return head.apply(arguments);
    }
    let full = if owner.is_empty() { name.to_string() } else { format!("{owner}.{name}") };
    let ty = function_type(arguments, range);
    let head = Term::constant(&library::constant(&full)?, &ty)?;
    HEADS.with_borrow_mut(|heads| {
        if heads.len() >= MAX_HEADS {
            heads.clear();
        }
        heads.entry(key).or_default().push((owner.into(), name.into(), head.clone()));
    });
    head.apply(arguments)
}

/// The library's constant of this full name, applied to one or more arguments.
pub fn call(name: &str, arguments: &[Term], range: &Type) -> Result<Term> {
    let (owner, name) = name.split_once('.').unwrap_or(("", name));
    member(owner, name, arguments, range)
}

fn owner(term: &Term) -> &str {
    term.ty().as_app().map_or("", |(operator, _)| operator.name())
}

/// An operator of the operands' type, with a result of that type.
pub fn operator(name: &str, operands: &[Term]) -> Result<Term> {
    member(owner(&operands[0]), name, operands, operands[0].ty())
}

pub(super) fn binary(name: &str, a: &Term, b: &Term) -> Result<Term> {
    operator(name, &[a.clone(), b.clone()])
}

pub(super) fn relation(name: &str, a: &Term, b: &Term) -> Result<Term> {
    member(owner(a), name, &[a.clone(), b.clone()], &Type::bool())
}

/// `formula`, marked with alternative patterns of one or more terms each.
pub(super) fn with_triggers(patterns: &[Vec<Term>], formula: Term) -> Result<Term> {
    patterns.iter().try_rfold(formula, |formula, parts| {
        let Some((last, others)) = parts.split_last() else { return Ok(formula) };
        let tuple =
            others.iter().try_rfold(last.clone(), |rest, part| PAIR.call(&[part, &rest]))?;
        call("trigger", &[tuple, formula], &Type::bool())
    })
}

/// `formula` for all values of `variables`, to be used where a pattern matches.
pub(super) fn rule(variables: &[Term], patterns: &[Vec<Term>], formula: Term) -> Result<Term> {
    match variables {
        [] => Ok(formula),
        _ => connective::forall(variables, &with_triggers(patterns, formula)?),
    }
}

/// `left = right` for all values of `variables`, to be used where `left` occurs.
pub(super) fn definition(variables: &[Term], left: &Term, right: &Term) -> Result<Term> {
    rule(variables, &[vec![left.clone()]], left.equals(right)?)
}
