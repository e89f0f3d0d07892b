//! The search: a theory solver for CDCL(T), which leaves certificates for the replay.

mod atoms;
mod branch;
mod constraints;
mod descent;
mod differences;
mod final_check;
mod form;
mod groebner;
mod lattice;
mod multiples;
mod nonlinear;
mod operators;
mod products;
mod propagate;
mod residues;
mod room;
mod simplex;
mod solver;
mod tableau;
mod value;
mod waypoints;

pub use final_check::Final;
pub use solver::{Solver, TermId};
pub use value::Value;
pub use waypoints::Waypoint;
