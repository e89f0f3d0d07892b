//! The holm proof language: elaboration, printing and the document engine.

pub mod declare;
pub mod diagnostic;
pub mod document;
pub mod elaborate;
mod implicit;
pub mod inspect;
pub mod names;
pub mod notation;
pub mod print;
mod program;
pub mod script;
pub mod search;
mod stack;
pub mod store;
