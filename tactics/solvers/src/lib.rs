//! The bridge from holm to external solvers.
