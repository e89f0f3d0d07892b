//! Variables of types that `typedef` has made, which tests cannot choose values for directly.

use holm_logic::prelude::*;
use holm_logic::type_ops;

use crate::Counterexample;
use crate::evaluate::{Machine, Sort};

constants! { TO_BAG = "list.to_bag"; }
type_ops! { BAG = "bag"; }

/// Each such variable, and a term for it in a new variable of a type that has values.
pub struct Subtypes(Vec<(Term, Term)>);

impl Subtypes {
    /// Puts those terms in `claims`, and before them what their variables must satisfy.
    pub fn remove(env: &Env, claims: &mut Vec<Term>) -> Result<Subtypes> {
        let (mut machine, mut seen) = (Machine::new(env), Set::default());
        let (mut pairs, mut conditions) = (Vec::new(), Vec::new());
        for variable in
            claims.iter().flat_map(Term::free_vars).filter(|own| seen.insert(own.clone()))
        {
            let ty = variable.ty();
            let (Sort::Opaque, Some((operator, arguments))) = (&*machine.sort(ty), ty.as_app())
            else {
                continue;
            };
            let name = format!("\\{}", pairs.len());
            let value = if BAG.matches(ty).is_some() {
                TO_BAG.call(&[Term::var(
                    name,
                    &Type::app(&library::type_op("list")?, arguments.to_vec())?,
                )])?
            } else {
                let mut types = Vec::new();
                operator.ty().matches(ty, &mut types);
                let predicate = operator.predicate().subst(&types, &[])?;
                let representative = Term::var(name, predicate.ty().uncurry().0[0]);
                conditions.push(predicate.beta_apply(&representative)?);
                Term::constant(&operator.abs(), &Type::fun(representative.ty(), ty))?
                    .app(&representative)?
            };
            pairs.push((variable, value));
        }
        for claim in claims.iter_mut() {
            *claim = claim.subst(&[], &pairs)?;
        }
        claims.splice(..0, conditions);
        Ok(Subtypes(pairs))
    }

    /// Turns the values of the new variables into those of the goal's own.
    pub fn restore(&self, found: &mut Counterexample) -> Result<()> {
        found.doubt.take_if(|_| !self.0.is_empty());
        for (variable, value) in &mut found.values {
            if let Some((own, term)) = self.0.iter().find(|(_, term)| term.has_free(variable)) {
                *value = term.subst(&[], &[(variable.clone(), value.clone())])?;
                *variable = own.clone();
            }
        }
        Ok(())
    }
}
