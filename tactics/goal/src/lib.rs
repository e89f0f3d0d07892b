//! Goals, proof states and the interface of a holm tactic.
