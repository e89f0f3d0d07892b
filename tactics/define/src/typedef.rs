//! A new type, as the part of an old one where a predicate holds.

use holm_logic::prelude::*;
use holm_logic::{Item, Subtype};

use crate::publish;

/// A new type, with the laws of its maps `mk` from the old type and `rep` back.
pub(crate) struct Subset {
    pub operator: TypeOp,
    pub mk: Term,
    pub rep: Term,
    /// `⊢ mk (rep x) = x`
    pub mk_rep: Fact,
    /// `⊢ predicate r -> rep (mk r) = r`
    pub rep_mk: Fact,
    /// `⊢ predicate (rep x)`
    pub rep_spec: Fact,
}

/// From `⊢ f = g` between two abstractions, derives that their bodies agree at `value`.
fn at(equation: &Thm, value: &Term) -> Result<Thm> {
    let applied = equation.ap_thm(value)?;
    Ok(Thm::beta(applied.lhs()?)?.sym()?.trans(&applied)?.trans(&Thm::beta(applied.rhs()?)?)?)
}

impl Subset {
    /// Defines the type, given `⊢ predicate member`. The maps' names start with `prefix`.
    pub fn define(name: &str, prefix: &str, parameters: &[Type], witness: Thm) -> Result<Self> {
        let operator = TypeOp::define(Subtype {
            name: name.into(),
            abs_name: format!("{prefix}mk").into(),
            rep_name: format!("{prefix}rep").into(),
            parameters: parameters.to_vec(),
            witness,
        })?;
        let (mk, rep) = (operator.abs().term(), operator.rep().term());
        let x = Term::var("x", &operator.ty());
        let r = Term::var("r", rep.app(&x)?.ty());
        let returns = |value: &Term| -> Result<Thm> {
            let law = at(&operator.rep_abs()?, value)?;
            let is_redex = operator.predicate().as_abs().is_some();
            Ok(if is_redex { law.trans(&Thm::beta(law.rhs()?)?)? } else { law })
        };
        let mk_rep = at(&operator.abs_rep()?, &x)?;
        let rep_spec = returns(&rep.app(&x)?)?.eq_mp(&mk_rep.ap_term(&rep)?)?;
        let law = returns(&r)?;
        let rep_mk = law.sym()?.eq_mp(&Thm::assume(law.rhs()?)?)?.discharge(law.rhs()?)?;
        Ok(Self {
            mk_rep: Fact::new(vec![x.clone()], mk_rep),
            rep_mk: Fact::new(vec![r], rep_mk),
            rep_spec: Fact::new(vec![x], rep_spec),
            operator,
            mk,
            rep,
        })
    }
}

/// What must be proved before `predicate` can define a type: `exists x, predicate x`.
pub fn inhabited(predicate: &Term) -> Result<Term> {
    let x = conv::argument_for(predicate, &[])?;
    connective::exists(std::slice::from_ref(&x), &predicate.beta_apply(&x)?)
}

/// Declares the type `name` with `mk`, `rep` and their laws, given a proof of [`inhabited`].
pub fn declare(
    env: &mut Env,
    name: &str,
    parameters: &[Type],
    predicate: &Term,
    proof: &Thm,
) -> Result<()> {
    let mut predicate = predicate.clone();
    let member = connective::select(proof.concl().as_exists().unwrap_or(&predicate))?;
    // The kernel wants each parameter to occur in the predicate, so an unused one is put there.
    let used = predicate.type_variables();
    let unused: Vec<&Type> = parameters.iter().filter(|ty| !used.contains(ty)).collect();
    let written = predicate.clone();
    for ty in &unused {
        predicate = Term::lambda("_", ty, &predicate)?.app(&holm_data::arbitrary(ty)?)?;
    }
    let witness = proof.chosen()?.fit(&predicate.app(&member)?)?;
    let subset = Subset::define(name, &format!("{name}."), parameters, witness)?;
    env.declare(name, Item::Type(subset.operator.clone()));
    publish::constant(env, &subset.operator.abs());
    publish::constant(env, &subset.operator.rep());
    let (x, r) = (subset.mk_rep.parameters(), subset.rep_mk.parameters());
    let returns = subset.rep.app(&subset.mk.app(&r[0])?)?.equals(&r[0])?;
    let rep_mk = subset.rep_mk.thm()?.fit(&written.beta_apply(&r[0])?.implies(&returns)?)?;
    let rep_spec = subset.rep_spec.thm()?.fit(&written.beta_apply(&subset.rep.app(&x[0])?)?)?;
    publish::simp(env, &format!("{name}.mk_rep"), x, subset.mk_rep.thm()?)?;
    publish::fact(env, &format!("{name}.rep_mk"), r, rep_mk)?;
    publish::fact(env, &format!("{name}.rep_spec"), x, rep_spec)?;
    let y = Term::var("y", x[0].ty());
    let same = subset.rep.app(&x[0])?.equals(&subset.rep.app(&y)?)?;
    let back = |value: &Term| subset.mk_rep.apply(&[value], &[]);
    let forth =
        back(&x[0])?.sym()?.trans(&Thm::assume(&same)?.ap_term(&subset.mk)?)?.trans(&back(&y)?)?;
    let rep_inj = Thm::assume(forth.concl())?.ap_term(&subset.rep)?.deduct_antisym(&forth)?;
    publish::fact(env, &format!("{name}.rep_inj"), &[x[0].clone(), y], rep_inj).map(drop)
}
