//! The definition packages of holm, and the tactics `induction` and `cases`.
//!
//! Each package makes constants and types by the kernel's two definition principles, proves what
//! describes them, and declares that as facts with conventional names. None adds an axiom.

pub mod datatype;
mod deduce;
mod equate;
pub mod function;
pub mod inductive;
mod publish;
mod slots;
mod tactics;
mod termination;
pub mod typedef;

pub use tactics::TACTICS;
