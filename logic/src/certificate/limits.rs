//! Keeps a short proof from asking for astronomical work, by a type that doubles at each step.

use crate::{Result, Term, TermExt, Thm, Type, fail, interrupt};

/// The most nodes that a type may have as a tree, which is what operations on it cost.
const MAX_TYPE_SIZE: u32 = 1 << 20;

/// `ty`, unless it is too large for a stored proof.
#[inline]
pub fn limited(ty: &Type) -> Result<Type> {
    if ty.size() > MAX_TYPE_SIZE {
        fail!("a type has more than {MAX_TYPE_SIZE} nodes");
    }
    Ok(ty.clone())
}

/// [`Thm::subst`], unless it makes a type too large.
#[inline]
pub fn limited_subst(theorem: &Thm, types: &[(Type, Type)], terms: &[(Term, Term)]) -> Result<Thm> {
    let instance = theorem.subst(types, terms)?;
    if types.iter().any(|(_, value)| value.size() > 1) {
        let claims = instance.hyps().iter().chain([instance.concl()]);
        claims.flat_map(Term::subterms).try_for_each(|part| limited(part.ty()).map(drop))?;
    }
    // Each of these steps may double the number of terms, so none may go unchecked.
    interrupt::check_now()?;
    Ok(instance)
}
