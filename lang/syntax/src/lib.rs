//! The lexer, grammar and syntax tree of the holm proof language.
