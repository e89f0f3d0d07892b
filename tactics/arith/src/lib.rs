//! Arithmetic for holm: numerals, polynomials and linear constraints.
