//! The commands for OpenTheory articles.

pub mod export;
pub mod import;
