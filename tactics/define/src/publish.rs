//! Giving names to what a package has made.

use holm_logic::axioms::require_sequent;
use holm_logic::prelude::*;
use holm_logic::{Entry, Item};

use crate::deduce::{self, Induction};

/// The name of a variable.
pub(crate) fn name_of(variable: &Term) -> &str {
    variable.as_var().map_or("x", |name| name)
}

/// Declares `constant` under its own name.
pub(crate) fn constant(env: &mut Env, constant: &Const) -> Entry {
    env.declare(constant.name(), Item::Constant(constant.clone()))
}

/// Declares a fact, which must have no hypothesis left.
pub(crate) fn fact(env: &mut Env, name: &str, parameters: &[Term], theorem: Thm) -> Result<Entry> {
    require_sequent(&theorem, &[], theorem.concl())?;
    Ok(env.declare(name, Item::Fact(Fact::new(parameters.to_vec(), theorem))))
}

/// Declares a fact that `simp` uses unasked.
pub(crate) fn simp(env: &mut Env, name: &str, parameters: &[Term], theorem: Thm) -> Result<Entry> {
    let entry = fact(env, name, parameters, theorem)?;
    holm_goal::mark_rule(env, &entry, "simp");
    Ok(entry)
}

/// The conjunction of all that `induction` concludes, under its cases.
pub(crate) fn all_at_once(induction: &Induction) -> Result<Thm> {
    let closed =
        induction.conclusions.iter().map(|(subjects, theorem)| theorem.generalize_all(subjects));
    Thm::and_all(&closed.collect::<Result<Vec<_>>>()?)
}

/// Declares `owner.induct` for each owner, and for several also the first's `mutual_induct`.
/// `labels` name the cases; with none, they are named after their constructors.
pub(crate) fn induction(
    env: &mut Env,
    owners: &[&str],
    fixed: &[Term],
    induction: &Induction,
    labels: &[String],
) -> Result<()> {
    let Induction { motives, cases, conclusions } = induction;
    let mut declare = |name: String, subjects: &[Term], theorem: &Thm| -> Result<Fact> {
        let parameters = [fixed, motives, subjects].concat();
        let entry = fact(env, &name, &parameters, deduce::close(&[], cases, theorem)?)?;
        if !labels.is_empty() {
            env.tag(&entry, "cases", &labels.join(" "));
        }
        entry.fact()
    };
    if let [(subjects, theorem)] = &conclusions[..] {
        return declare(format!("{}.induct", owners[0]), subjects, theorem).map(drop);
    }
    let all = all_at_once(induction)?;
    let all = declare(format!("{}.mutual_induct", owners[0]), &[], &all)?.thm()?;
    let all = deduce::follow(&all, &[], &deduce::assume_all(cases)?)?;
    for ((owner, (subjects, _)), part) in
        owners.iter().zip(conclusions).zip(deduce::parts(&all, owners.len())?)
    {
        declare(format!("{owner}.induct"), subjects, &part.spec_all(subjects)?)?;
    }
    Ok(())
}
