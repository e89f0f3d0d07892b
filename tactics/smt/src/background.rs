//! The facts that `smt` uses without being told: those of datatypes and of `exists!`.

use holm_data::Datatype;
use holm_logic::number::Number;
use holm_logic::prelude::*;

use crate::monomorph::{Schema, Vocabulary};

constants! {
    EXISTS_UNIQUE = "exists_unique";
}

fn schema(fact: &Fact) -> Result<Schema> {
    Ok(Schema { theorem: fact.closed()?, rigid: Vec::new() })
}

fn names(vocabulary: &Vocabulary) -> impl Iterator<Item = &str> {
    vocabulary.constants.iter().filter_map(Term::as_const).map(|constant| &**constant.name())
}

/// What holds of the constants and the types of a vocabulary.
pub fn background(env: &Env, vocabulary: &mut Vocabulary) -> Result<Vec<Thm>> {
    let (mut facts, mut schemas) = (Vec::new(), Vec::new());
    if vocabulary
        .constants
        .iter()
        .filter_map(Term::as_const)
        .any(|constant| EXISTS_UNIQUE.is(constant))
    {
        schemas.push(schema(&library::fact("exists_unique")?)?);
    }
    for ty in &vocabulary.types {
        let (Some(datatype), Some((operator, _))) = (Datatype::of(env, ty), ty.as_app()) else {
            continue;
        };
        let prefix = format!("{}.", operator.name());
        let mut functions: Vec<_> =
            names(vocabulary).filter_map(|name| name.strip_prefix(&prefix)).collect();
        if Number::of(ty).is_none() {
            facts.extend(holm_data::facts(env, ty)?);
        } else if functions.contains(&"case") {
            // Arithmetic knows all else about `nat`.
            functions = vec!["case"];
            facts.push(datatype.fact("cases")?.closed()?);
        } else {
            continue;
        }
        for function in functions {
            let equations = datatype
                .constructors()
                .iter()
                .map(|name| datatype.fact(&format!("{function}_{name}")));
            for equation in equations.flatten() {
                schemas.push(schema(&equation)?);
            }
        }
    }
    facts.extend(vocabulary.instances(&schemas)?);
    Ok(facts)
}
