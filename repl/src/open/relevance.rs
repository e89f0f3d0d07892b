//! Orders hypotheses by how much they have to do with the goal.

use holm_formats::smtlib::Datatype;
use holm_logic::prelude::*;

use super::statement::{Hypothesis, Origin};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    /// It speaks of the goal's variables, or of those of another such hypothesis.
    Known,
    /// It speaks only of functions and types that those use.
    Related,
    Background,
}

impl Group {
    pub fn heading(self) -> &'static str {
        match self {
            Group::Known => "What is known of the goal's variables",
            Group::Related => "The definitions, rules and axioms of their functions and types",
            Group::Background => "Background",
        }
    }
}

/// Sets each hypothesis's group, and sorts them by it.
pub fn arrange(hypotheses: &mut [Hypothesis], target: &Term, datatypes: &[Datatype]) -> Result<()> {
    let symbols: Vec<Vec<Term>> =
        hypotheses.iter().map(|hypothesis| hypothesis.claim.free_vars()).collect();
    let constructors = |datatype: &Datatype| {
        datatype.constructors.iter().map(|each| each.constructor.clone()).collect::<Vec<_>>()
    };
    let all_constructors: Set<Term> = datatypes.iter().flat_map(constructors).collect();
    let is_value =
        |symbol: &Term| symbol.ty().as_fun().is_none() && !all_constructors.contains(symbol);
    let mut reached: Set<Term> = target.free_vars().into_iter().collect();
    type Joins<'a> = &'a dyn Fn(&Hypothesis, &[Term], &Set<Term>) -> bool;
    let mut grow = |group: Group, joins: Joins| {
        let mut is_growing = true;
        while std::mem::take(&mut is_growing) && interrupt::check_now().is_ok() {
            for (hypothesis, own) in hypotheses.iter_mut().zip(&symbols) {
                if hypothesis.group == Group::Background && joins(hypothesis, own, &reached) {
                    (hypothesis.group, is_growing) = (group, true);
                    reached.extend(own.iter().cloned());
                }
            }
        }
    };
    grow(Group::Known, &|hypothesis, own, reached| match hypothesis.origin {
        Origin::Assertion => own.iter().any(|symbol| is_value(symbol) && reached.contains(symbol)),
        _ => hypothesis.origin == Origin::Premise,
    });
    grow(Group::Related, &|hypothesis, own, reached| {
        let is_reached = |symbol: &Term| {
            let is_met = |ty| reached.iter().any(|other| other.ty().uncurry().1 == ty);
            reached.contains(symbol)
                || all_constructors.contains(symbol) && is_met(symbol.ty().uncurry().1)
        };
        match &hypothesis.origin {
            Origin::Definition(symbol) => reached.contains(symbol),
            Origin::Law => false,
            _ => !own.is_empty() && own.iter().all(is_reached),
        }
    });
    hypotheses.sort_by_key(|hypothesis| hypothesis.group);
    interrupt::check_now()
}
