//! The built-in SMT prover of holm and its replay.
