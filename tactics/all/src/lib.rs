//! The registry of every holm tactic.
