//! Rewriting for holm: rw, simp and equality saturation.
