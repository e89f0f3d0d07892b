//! Derived rules, named facts and certificates for holm.
