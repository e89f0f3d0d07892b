//! The structural tactics of holm.
