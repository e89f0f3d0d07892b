//! A declaration with an error declares nothing. What follows it must not then be read, and called
//! proved, as if it spoke of the library's thing of the same name.

use holm_logic::{Env, Space, fail};
use holm_syntax::ast::{Declaration, DeclarationKind, Name};

use crate::names;

/// The constants and types that `declaration` is meant to bring into scope.
fn promised(declaration: &Declaration) -> Vec<(Space, &Name)> {
    use DeclarationKind::*;
    let constant = |name| (Space::Constant, name);
    match &declaration.kind {
        Def(definitions) => definitions.iter().map(|own| constant(&own.name)).collect(),
        Inductive(predicates) => predicates.iter().map(|own| constant(&own.name)).collect(),
        Section(_, parameters) => parameters.iter().map(|own| constant(&own.name)).collect(),
        Datatype(types) => {
            let constructors = types.iter().flat_map(|own| &own.constructors);
            let names = types.iter().map(|own| (Space::Type, &own.head.name));
            names.chain(constructors.map(|own| constant(&own.name))).collect()
        }
        Record(head, _) | Abbreviation(head, _) | Typedef(head, ..) => {
            vec![(Space::Type, &head.name)]
        }
        Invalid { name: Some(name), is_theorem: false, .. } => {
            vec![constant(name), (Space::Type, name)]
        }
        _ => Vec::new(),
    }
}

/// Makes it an error to use a name from elsewhere that the ill-formed `declaration` would hide.
pub fn withhold(env: &mut Env, declaration: &Declaration) {
    for (space, Name { text, .. }) in promised(declaration) {
        let meanings = names::entries(env, space, text);
        if meanings.first().is_some_and(|first| first.module() != env.module()) {
            let name = text.clone();
            let refuse = move || fail!("`{name}` cannot be used: its declaration has an error");
            env.declare_lazy(space, text, refuse);
        }
    }
}
