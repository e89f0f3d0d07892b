//! Bit-vector reasoning for holm.
