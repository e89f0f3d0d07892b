//! Stored theories.
