//! Proofs and statements as bytes. docs/certificates.md describes the format.
//!
//! A *block* is a list of instructions, each of which builds one type, term, definition or theorem
//! from earlier ones, through the kernel. So no block, however damaged, can give a false theorem.

mod citable;
mod digest;
mod limits;
mod read;
mod sealed;
mod write;

pub use citable::Citable;
pub use digest::{Digest, Digester};
pub use limits::{limited, limited_subst};
pub use read::Reader;
pub use sealed::{Obligation, Sealed};
pub use write::Writer;

macro_rules! instructions {
    ($($name:ident,)*) => {
        /// The first byte of an instruction is its place in this list, which only ever grows.
        #[derive(Clone, Copy)]
        enum Instruction { $($name,)* }

        const INSTRUCTIONS: &[Instruction] = &[$(Instruction::$name,)*];
    };
}

instructions! {
    TypeVar, Bool, Ind, Fun, TypeApp,
    CiteType, DefineType,
    CiteConst, DefineConst, Equality, Select, AbsConst, RepConst,
    Var, Const, Bound, App, Abs, Given,
    CiteFact, Refl, Assume, Beta, Axiom, Sym, AbsThm, Subst, Trans, AppThm, EqMp, DeductAntisym,
    ProveHyp, Definition, AbsRep, RepAbs,
    YieldType, YieldTypeOp, YieldConst, YieldTerm, YieldThm,
}
