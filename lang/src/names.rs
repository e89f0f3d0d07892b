//! What the names of constants and types mean, for both the elaborator and the printer.
//!
//! `Std.name` is the library's, and `Top.name` the latest of exactly that name. They reach what a
//! user's name or a variable hides.

use holm_logic::library::{self, PREFIX};
use holm_logic::{Const, Entry, Env, Item, Space, Type, TypeExt, TypeKind, TypeOp};
use holm_syntax::ast::Span;

use crate::diagnostic::Diagnostic;

const TOP: &str = "Top.";

/// Comparing two names is quadratic in their length.
const LONGEST_GUESS: usize = 100;

/// The `length` of `list.length`.
pub fn last_part(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(_, last)| last)
}

/// The entry that notation stands for. A user's name never changes what notation means.
fn in_library(env: &Env, space: Space, name: &str) -> Option<Entry> {
    library::entry(space, name).ok().or_else(|| env.get(space, name).cloned())
}

/// Whether a name begins with `Std.` or `Top.`.
pub(crate) fn is_absolute(name: &str) -> bool {
    name.starts_with(PREFIX) || name.starts_with(TOP)
}

/// What a name may mean, best first.
pub fn entries(env: &Env, space: Space, name: &str) -> Vec<Entry> {
    if let Some(name) = name.strip_prefix(PREFIX) {
        in_library(env, space, name).into_iter().collect()
    } else if let Some(name) = name.strip_prefix(TOP) {
        env.get(space, name).into_iter().cloned().collect()
    } else {
        env.resolve(space, name).into_iter().cloned().collect()
    }
}

fn constants<'e>(entries: impl IntoIterator<Item = &'e Entry>) -> Vec<Const> {
    let mut found = Vec::new();
    for constant in entries.into_iter().filter_map(|entry| entry.constant().ok()) {
        if !found.contains(&constant) {
            found.push(constant);
        }
    }
    found
}

/// The constants that a name may mean, best first.
pub(crate) fn meanings(env: &Env, name: &str) -> Vec<Const> {
    constants(&entries(env, Space::Constant, name))
}

/// Every `T.name`.
pub(crate) fn overloads(env: &Env, name: &str) -> Vec<Const> {
    let is_qualified = |entry: &&Entry| {
        entry.space() == Space::Constant
            && **entry.name() != *name
            && last_part(entry.name()) == name
    };
    match env.get(Space::Constant, name) {
        Some(exact) if !exact.in_library() => constants(env.entries().filter(is_qualified)),
        _ => constants(env.resolve(Space::Constant, name).into_iter().filter(is_qualified)),
    }
}

/// The constants of exactly this name: the latest, and the library's if that hides it.
pub(crate) fn versions(env: &Env, name: &str) -> Vec<Const> {
    let Some(latest) = env.get(Space::Constant, name) else { return Vec::new() };
    let hidden = if latest.in_library() { None } else { in_library(env, Space::Constant, name) };
    constants(std::iter::once(latest).chain(&hidden))
}

/// The constant behind some notation.
pub(crate) fn notation(env: &Env, name: &str) -> Option<Const> {
    in_library(env, Space::Constant, name)?.constant().ok()
}

/// Whether a constant comes from outside the library.
pub(crate) fn is_users(env: &Env, constant: &Const) -> bool {
    env.constant_entry(constant).is_none_or(|entry| !entry.in_library())
}

/// Whether `constant` is among the meanings of `name`.
pub(crate) fn may_mean(env: &Env, name: &str, constant: &Const) -> bool {
    let entries = env.resolve(Space::Constant, name);
    let mut named = entries.iter().filter(|entry| entry.name() == constant.name());
    named.any(|entry| entry.constant().is_ok_and(|found| found == *constant))
}

/// A name for a constant that nothing can hide. One that has none is marked with `#`.
pub(crate) fn absolute(env: &Env, constant: &Const) -> String {
    let names = [PREFIX, TOP].map(|prefix| format!("{prefix}{}", constant.name()));
    let is_library = !is_users(env, constant);
    let mut usable = names.into_iter().skip(usize::from(!is_library));
    let found = usable.find(|name| meanings(env, name).contains(constant));
    found.unwrap_or_else(|| format!("{}#", constant.name()))
}

/// The parameters of a named type, and what it is in terms of them.
pub(crate) fn type_named(env: &Env, name: &str) -> Option<(Vec<Type>, Type)> {
    match entries(env, Space::Type, name).first()?.item().ok()? {
        Item::Type(operator) => Some((operator.ty().as_app()?.1.to_vec(), operator.ty())),
        Item::Abbreviation(parameters, ty) => Some((parameters.clone(), ty.clone())),
        _ => None,
    }
}

/// The name by which the library's type `name` can be written here.
pub(crate) fn notation_type(env: &Env, name: &str) -> String {
    let is_hidden = env.get(Space::Type, name).is_some_and(|entry| !entry.in_library())
        && library::entry(Space::Type, name).is_ok();
    if is_hidden { format!("{PREFIX}{name}") } else { name.into() }
}

/// The name by which the top of a type can be written here. One that has none is marked with `#`.
pub(crate) fn type_name(env: &Env, ty: &Type) -> String {
    let Some((operator, _)) = ty.as_app() else {
        return notation_type(env, if *ty.kind() == TypeKind::Bool { "bool" } else { "ind" });
    };
    let is_this = |entry: &Entry| entry.type_op().is_ok_and(|found| found == *operator);
    match env.get(Space::Type, operator.name()) {
        Some(latest) if !is_this(latest) => match in_library(env, Space::Type, operator.name()) {
            Some(entry) if is_this(&entry) => format!("{PREFIX}{}", operator.name()),
            _ => format!("{}#", operator.name()),
        },
        _ => operator.name().to_string(),
    }
}

/// The constants that a tag of a type lists by name.
fn listed(env: &Env, operator: &TypeOp, key: &str) -> Option<Vec<Const>> {
    let owner = env.type_entry(operator)?;
    let constant = |name| env.companion(owner, Space::Constant, name)?.constant().ok();
    env.tag_of(owner, key)?.split_whitespace().map(constant).collect()
}

/// The constructors of a datatype, in order. Any other type has none.
pub fn constructors(env: &Env, operator: &TypeOp) -> Vec<Const> {
    listed(env, operator, "constructors").unwrap_or_default()
}

/// The constructors that a name may mean.
pub(crate) fn constructors_named(env: &Env, name: &str) -> Vec<Const> {
    let mut found = meanings(env, name);
    found.retain(|constant| {
        let result = constant.ty().uncurry().1.as_app();
        let owner = result.and_then(|(operator, _)| env.type_entry(operator));
        let tag = owner.and_then(|owner| env.tag_of(owner, "constructors"));
        tag.is_some_and(|names| names.split_whitespace().any(|name| *name == **constant.name()))
    });
    found
}

/// The `T.case` constant of a datatype, and its constructors.
pub(crate) fn datatype(env: &Env, operator: &TypeOp) -> Option<(Const, Vec<Const>)> {
    let name = format!("{}.case", operator.name());
    let case = env.companion(env.type_entry(operator)?, Space::Constant, &name)?.constant().ok()?;
    Some((case, listed(env, operator, "constructors")?))
}

/// The types of a constructor's fields where it makes a value of type `ty`.
pub(crate) fn field_types(constructor: &Const, ty: &Type) -> Vec<Type> {
    let (fields, result) = constructor.ty().uncurry();
    let mut instance = Vec::new();
    result.matches(ty, &mut instance);
    fields.into_iter().map(|field| field.subst(&instance)).collect()
}

/// The one constructor of a record, and the selector of each of its fields.
pub(crate) struct Record {
    pub constructor: Const,
    pub fields: Vec<Const>,
}

/// What makes a type a record, if it is one.
pub(crate) fn record(env: &Env, operator: &TypeOp) -> Option<Record> {
    let fields = listed(env, operator, "fields")?;
    Some(Record { constructor: constructors(env, operator).pop()?, fields })
}

/// The names of one space that users are meant to see.
pub fn visible(env: &Env, space: Space) -> impl Iterator<Item = &str> {
    let entries = env.entries().filter(move |entry| entry.space() == space && !entry.is_hidden());
    entries.map(|entry| &**entry.name())
}

/// A note that names the candidates nearest to `name`, if any is near. The earlier win a tie.
pub fn did_you_mean<'c>(name: &str, candidates: impl Iterator<Item = &'c str>) -> Option<String> {
    let (wanted, length) = (name.to_lowercase(), name.chars().count());
    if length > LONGEST_GUESS {
        return None;
    }
    let (mut best, mut nearest) = (length.div_ceil(3).min(3), Vec::new());
    for candidate in candidates {
        let compared = if name.contains('.') { candidate } else { last_part(candidate) };
        if compared == name || compared.chars().count().abs_diff(length) > best {
            continue;
        }
        let distance = strsim::osa_distance(&wanted, &compared.to_lowercase());
        if distance < best {
            (best, nearest) = (distance, Vec::new());
        }
        if distance == best && nearest.len() < 3 && !nearest.contains(&compared) {
            nearest.push(compared);
        }
    }
    (!nearest.is_empty()).then(|| format!("did you mean `{}`?", nearest.join("` or `")))
}

/// The error for a name whose declaration has failed.
fn withheld(env: &Env, space: Space, name: &str, span: Span) -> Option<Diagnostic> {
    Some(Diagnostic::from_logic(span, &env.get(space, name)?.item().err()?, env))
}

/// What to write for a word of other verifiers' programs.
pub(crate) fn habit(word: &str) -> Option<&'static str> {
    match word {
        "decreases" | "variant" => Some("a measure is written after `decreasing`"),
        "old" => Some("a program's parameters never change, so its contract needs no `old`"),
        "call" => Some("a call is a statement of its own: `x := call name a b;`"),
        _ => None,
    }
}

/// The error for a name that is neither one of the variables `nearby` nor a constant.
pub(crate) fn unknown_constant(env: &Env, name: &str, span: Span, nearby: &[&str]) -> Diagnostic {
    if let Some(error) = withheld(env, Space::Constant, name, span) {
        return error;
    }
    let mut error = Diagnostic::new(span, format!("unknown name `{name}`"));
    let has = |space, part| env.get(space, &format!("{name}.{part}")).is_some();
    if has(Space::Constant, "run") && has(Space::Fact, "correct") {
        return error
            .note(format!("`{name}` is a program: another runs it by `r := call {name} ..;`"));
    }
    if let Some(advice) = habit(name) {
        return error.note(advice);
    }
    let is_short = name.chars().count() <= 2;
    let constants = (!is_short).then(|| visible(env, Space::Constant)).into_iter().flatten();
    error.notes.extend(did_you_mean(name, nearby.iter().copied().chain(constants)));
    if !env.resolve(Space::Fact, name).is_empty() {
        error.note(format!("`{name}` is a fact, and a term is expected here"))
    } else if type_named(env, name).is_some() {
        error.note(format!("`{name}` is a type, and a term is expected here"))
    } else if (is_short || error.notes.is_empty()) && !name.contains('.') {
        error.note(format!(
            "a variable must be bound: as a parameter `({name} : T)`, or by `forall {name},`"
        ))
    } else {
        error
    }
}

/// The error for a name that is no type.
pub(crate) fn unknown_type(env: &Env, name: &str, span: Span) -> Diagnostic {
    if let Some(error) = withheld(env, Space::Type, name, span) {
        return error;
    }
    let error = Diagnostic::new(span, format!("unknown type `{name}`"));
    match did_you_mean(name, visible(env, Space::Type)) {
        _ if name.chars().count() == 1 => {
            error.note(format!("a type variable is written `'{name}`"))
        }
        _ if name == "of" || name == "where" => error.note(format!("leave out `{name}`")),
        _ if matches!(
            name.trim_start_matches('u').strip_prefix("int"),
            Some("8" | "16" | "32" | "64")
        ) =>
        {
            error
                .note("only a program's variables have such types: elsewhere use `int` or `word n`")
        }
        _ if name == "Prop" => error.note("a proposition has the type `bool`"),
        Some(suggestion) => error.note(suggestion),
        None => error,
    }
}

/// The error for notation whose constant the library does not have, or not yet.
pub(crate) fn undefined_notation(name: &str, span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("this notation stands for `{name}`, which is not defined here"))
}
