//! The LCF kernel of holm: types, terms, theorems and the rules of higher-order logic.
