//! The holm proof language: elaboration, printing and the document engine.
