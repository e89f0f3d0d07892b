//! Written types to kernel types.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use holm_logic::{Env, Type};
use holm_syntax::ast::{self, Span, TypeKind};

use crate::diagnostic::{Diagnostic, Result};
use crate::names;

/// Gives the meaning of a type that is being declared, from its name and arguments.
pub type Pending<'a> = &'a dyn Fn(&str, &[Type]) -> Option<Type>;

/// Elaborates a type that has no holes.
pub fn ty(env: &Env, written: &ast::Type) -> Result<Type> {
    ty_with(env, written, &|_, _| None)
}

/// Like [`ty`], but `pending` is asked first about each name.
pub fn ty_with(env: &Env, written: &ast::Type, pending: Pending) -> Result<Type> {
    let mut refuse = |span| Err(Diagnostic::new(span, "nothing can fill this `_`: write the type"));
    convert(env, written, pending, &mut refuse)
}

pub(super) fn convert(
    env: &Env,
    written: &ast::Type,
    pending: Pending,
    hole: &mut dyn FnMut(Span) -> Result<Type>,
) -> Result<Type> {
    let mut part = |part: &ast::Type| crate::stack::deeper(|| convert(env, part, pending, hole));
    let ty = match &written.kind {
        TypeKind::Variable(name) => Ok(Type::var(&name[1..])),
        TypeKind::Function(domain, range) => Ok(Type::fun(&part(domain)?, &part(range)?)),
        TypeKind::Number(number) => numeral(env, number, written.span),
        TypeKind::Apply(name, arguments) => {
            let arguments = arguments.iter().map(part).collect::<Result<Vec<_>>>()?;
            match pending(&name.text, &arguments) {
                Some(ty) => Ok(ty),
                None => apply(env, &name.text, arguments, written.span, name.span),
            }
        }
        TypeKind::Hole => hole(written.span),
    }?;
    if ty.size() as usize > super::unify::MAX_TYPE_SIZE {
        return Err(super::type_too_large(written.span));
    }
    Ok(ty)
}

fn apply(env: &Env, name: &str, arguments: Vec<Type>, span: Span, at: Span) -> Result<Type> {
    let Some((parameters, body)) = names::type_named(env, name) else {
        return Err(names::unknown_type(env, name, at));
    };
    if parameters.len() != arguments.len() {
        let (wanted, given) = (parameters.len(), arguments.len());
        let plural = if wanted == 1 { "" } else { "s" };
        let message = format!("the type `{name}` takes {wanted} argument{plural}, not {given}");
        let error = Diagnostic::new(span, message);
        return Err(match (wanted, given) {
            (1, 0) => {
                error.note(format!("write it as in `{name} 'a`, or `({name} 'a)` inside another"))
            }
            _ => error,
        });
    }
    Ok(body.subst(&parameters.into_iter().zip(arguments).collect::<Vec<_>>()))
}

/// The type with `number` elements: `unit` is 1, `bit0 'n` is 2n and `bit1 'n` is 2n + 1.
fn numeral(env: &Env, number: &UBig, span: Span) -> Result<Type> {
    if !(1..=32).contains(&number.bit_len()) {
        return Err(Diagnostic::new(span, "a width is at least 1, and less than 2 ^ 32"));
    }
    let digit =
        |name, arguments| apply(env, &names::notation_type(env, name), arguments, span, span);
    (0..number.bit_len() - 1).rev().try_fold(digit("unit", Vec::new())?, |high, place| {
        digit(if number.bit(place) { "bit1" } else { "bit0" }, vec![high])
    })
}
