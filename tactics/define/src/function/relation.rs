//! The well-founded relation on packed arguments that a lexicographic order stands for.

use holm_logic::prelude::*;

use super::Definition;
use super::calls::Call;
use super::packing::Packing;
use crate::termination::{Descent, Order};

constants! {
    EMPTY = "_wf.empty";
    LEX = "_wf.lex";
}
lemmas! {
    EMPTY_FOUNDED = "_wf.empty_founded";
    LEX_FOUNDED = "_wf.lex_founded";
    LEX_LESS = "_wf.lex_less";
    LEX_SAME = "_wf.lex_same";
}

pub(super) struct Relation {
    pub packing: Packing,
    /// `r`, where `r y x` means that `y` is below `x`.
    pub term: Term,
    /// `⊢ _wf.founded r`
    pub founded: Thm,
    /// For each call, `conditions ⊢ r arguments parameters`, both packed.
    pub descents: Vec<Thm>,
}

/// A measure on packed values, and the relation that decides where it is level.
struct Level {
    measure: Term,
    rest: Term,
}

impl Relation {
    pub fn new(
        env: &Env,
        definitions: &[Definition],
        calls: &[Call],
        order: &Order,
    ) -> Result<Self> {
        let packing =
            Packing::new(env, definitions.iter().map(|d| d.parameters.clone()).collect())?;
        let ty = &packing.ty;
        let mut term = Term::constant(&EMPTY.get()?, &Type::curried(&[ty, ty], &Type::bool()))?;
        let mut founded =
            EMPTY_FOUNDED.fact()?.apply_at(vec![(Type::var("a"), ty.clone())], &[], &[])?;
        let mut levels = Vec::new();
        for column in order.columns.iter().rev() {
            let measure = packing.dispatch(column)?;
            founded = LEX_FOUNDED.apply(&[&measure, &term], &[&founded])?;
            let whole = LEX.call(&[&measure, &term])?;
            levels.insert(0, Level { measure, rest: std::mem::replace(&mut term, whole) });
        }
        let descend = |(call, descent): (&Call, &Descent)| {
            let ends = [
                (call.callee, packing.pack(call.callee, &call.arguments)?),
                (call.caller, packing.generic(call.caller)?),
            ];
            related(&packing, &levels, &ends, descent)
        };
        let descents = calls.iter().zip(&order.descents).map(descend).collect::<Result<_>>()?;
        Ok(Self { packing, term, founded, descents })
    }
}

/// `ends` are the callee and the caller, each with its packed arguments.
fn related(
    packing: &Packing,
    levels: &[Level],
    ends: &[(usize, Term); 2],
    descent: &Descent,
) -> Result<Thm> {
    let Level { measure, rest } = &levels[0];
    let [(callee, y), (caller, x)] = ends;
    let (after, before) =
        (packing.reduce(measure, *callee, y)?, packing.reduce(measure, *caller, x)?);
    let values = [measure, rest, y, x, after.rhs()?, before.rhs()?];
    match descent {
        Descent::Less(less) => LEX_LESS.apply(&values, &[&after, &before, less]),
        Descent::Same(at_most, later) => LEX_SAME.apply(
            &values,
            &[&after, &before, at_most, &related(packing, &levels[1..], ends, later)?],
        ),
        Descent::Either(either, cases) => either.or_cases(
            &related(packing, levels, ends, &cases[0])?,
            &related(packing, levels, ends, &cases[1])?,
        ),
    }
}
