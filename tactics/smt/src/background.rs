//! The facts that `smt` uses without being told: those of datatypes and of `exists!`, and those
//! marked `@[smt]`.

use holm_data::Datatype;
use holm_logic::number::{Number, Op};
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
pub struct Background {
    pub of_types: Vec<Thm>,
    /// The facts marked `@[smt]`.
    pub laws: Vec<Thm>,
}

impl Background {
    pub fn of(env: &Env, vocabulary: &mut Vocabulary) -> Result<Self> {
        // A law may bring in a `match`, and a datatype's facts the constructors that laws speak of.
        laws(env, vocabulary)?;
        Ok(Self { of_types: of_types(env, vocabulary)?, laws: laws(env, vocabulary)? })
    }
}

fn of_types(env: &Env, vocabulary: &mut Vocabulary) -> Result<Vec<Thm>> {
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

/// The marked facts whose functions are all in the vocabulary, which grows by theirs.
fn laws(env: &Env, vocabulary: &mut Vocabulary) -> Result<Vec<Thm>> {
    let (marks, mut facts) = (env.tagged("smt"), Vec::new());
    let mut waiting = Vec::from_iter(&marks);
    loop {
        let is_expanded = |constant: &&Const| {
            matches!(number::operator(constant), Some((_, Op::Pow))) && !vocabulary.has_open_power
        };
        let constants = vocabulary.constants.iter().filter_map(Term::as_const);
        let functions = constants.filter(|own| !is_expanded(own)).map(Const::name);
        let types = vocabulary.types.iter().filter_map(|ty| Some(ty.as_app()?.0.name()));
        let known: Set<&str> = functions.chain(types).map(|name| &**name).collect();
        let due = waiting
            .extract_if(.., |mark| mark.value.split_whitespace().all(|name| known.contains(name)));
        let schemas = due.map(|mark| schema(&mark.entry.fact()?)).collect::<Result<Vec<_>>>()?;
        if schemas.is_empty() {
            return Ok(facts);
        }
        facts.extend(vocabulary.instances(&schemas)?);
    }
}
