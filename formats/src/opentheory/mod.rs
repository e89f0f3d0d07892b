//! OpenTheory articles: proofs that any HOL kernel can check. Versions 5 and 6 are read, and
//! version 6 is written.

mod link;
mod object;
mod read;
mod write;

use holm_logic::{Const, axioms, connective};
pub use link::{Article, Linker};
pub use write::write;

/// holm's own constants under the names that OpenTheory's standard library has for them.
fn standard_constants() -> Vec<(&'static str, Const)> {
    let mut constants = vec![("=", Const::equality()), ("select", Const::select())];
    connective::with(|c| {
        constants.extend([
            ("Data.Bool.T", c.truth.clone()),
            ("Data.Bool.F", c.falsity.clone()),
            ("Data.Bool.~", c.not.clone()),
            ("Data.Bool./\\", c.and.clone()),
            ("Data.Bool.\\/", c.or.clone()),
            ("Data.Bool.==>", c.imp.clone()),
            ("Data.Bool.!", c.forall.clone()),
            ("Data.Bool.?", c.exists.clone()),
            ("Data.Bool.cond", c.ite.clone()),
        ]);
    });
    axioms::with(|axioms| {
        constants.push(("Function.injective", axioms.injective.clone()));
        constants.push(("Function.surjective", axioms.surjective.clone()));
    });
    constants
}
