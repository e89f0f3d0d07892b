//! Definition packages of holm: functions, datatypes and inductive predicates.
