//! Other tools' problem formats, to and from higher-order logic.
