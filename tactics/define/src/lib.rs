//! The definition packages of holm.
//!
//! Each package makes constants and types by the kernel's two definition principles, proves what
//! describes them, and declares that as facts with conventional names. None adds an axiom.

pub mod function;
mod publish;
pub mod typedef;
