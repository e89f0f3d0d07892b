//! Attributes: `@[simp]` before a declaration, and `attribute [simp] name` after it.

use holm_logic::{Entry, Env, Space};
use holm_syntax::ast::{Attribute, Name};

use crate::diagnostic::{Diagnostic, Result};
use crate::names;

/// Each attribute, with the kind of name that it marks.
const ATTRIBUTES: &[(&str, Space)] = &[
    ("simp", Space::Fact),
    ("smt", Space::Fact),
    ("cong", Space::Fact),
    ("compute", Space::Fact),
    ("ext", Space::Fact),
    ("recursive", Space::Fact),
    ("termination", Space::Fact),
    ("cases", Space::Fact),
    ("constructors", Space::Type),
];

fn space_of(attribute: &Attribute) -> Result<Space> {
    let Name { text, span } = &attribute.name;
    ATTRIBUTES.iter().find(|(name, _)| name == text).map(|&(_, space)| space).ok_or_else(|| {
        let known: Vec<_> = ATTRIBUTES.iter().map(|(name, _)| format!("`{name}`")).collect();
        Diagnostic::new(*span, format!("there is no attribute `{text}`"))
            .note(format!("the attributes are {}", known.join(", ")))
    })
}

pub(super) fn check(attributes: &[Attribute]) -> Result<()> {
    attributes.iter().try_for_each(|attribute| space_of(attribute).map(drop))
}

pub(super) fn apply(env: &mut Env, attributes: &[Attribute], entry: &Entry) {
    for Attribute { name, arguments } in attributes {
        let words: Vec<&str> = arguments.iter().map(|argument| argument.text.as_str()).collect();
        match name.text.as_str() {
            key @ ("simp" | "cong" | "compute") => holm_goal::mark_rule(env, entry, key),
            "smt" => holm_goal::mark_law(env, entry),
            key => env.tag(entry, key, &words.join(" ")),
        }
    }
}

pub(super) fn apply_to_name(env: &mut Env, attributes: &[Attribute], name: &Name) -> Result<()> {
    for attribute in attributes {
        let space = space_of(attribute)?;
        let entries = names::entries(env, space, &name.text);
        if entries.is_empty() {
            let mut error = Diagnostic::new(name.span, format!("`{}` is not declared", name.text));
            error.notes.extend(names::did_you_mean(&name.text, names::visible(env, space)));
            return Err(error);
        }
        for entry in entries {
            // A definition by patterns rewrites by its equations.
            let equations = env.companion(&entry, space, &format!("{}.equations", entry.name()));
            let entry =
                equations.filter(|_| attribute.name.text == "simp").unwrap_or(&entry).clone();
            apply(env, std::slice::from_ref(attribute), &entry);
        }
    }
    Ok(())
}
