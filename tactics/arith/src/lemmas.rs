//! The library's lemmas that each number type has its own copy of.

use holm_logic::library::Lemma;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use crate::certificate::Relation;

/// Declares a table of lemmas, and a function that gives its copy for each listed type `T`.
/// The `steps` are named `arith.T_name`, and the `facts` `T.name`.
macro_rules! table {
    ($(#[$doc:meta])* $table:ident for $($pattern:pat => $ty:literal),+; $fields:tt) => {
        table!(@declare $(#[$doc])* $table $fields);

        impl $table {
            pub fn of(sort: Number) -> &'static $table {
                match sort {
                    $($pattern => {
                        static TABLE: $table = table!(@fill $table $ty $fields);
                        &TABLE
                    })+
                }
            }
        }
    };
    (@declare $(#[$doc:meta])* $table:ident { steps: $($step:ident)*; facts: $($fact:ident)*; }) => {
        $(#[$doc])*
        pub(crate) struct $table { $(pub $step: Lemma,)* $(pub $fact: Lemma,)* }
    };
    (@fill $table:ident $ty:literal { steps: $($step:ident)*; facts: $($fact:ident)*; }) => {
        $table {
            $($step: Lemma::new(concat!("arith.", $ty, "_", stringify!($step))),)*
            $($fact: Lemma::new(concat!($ty, ".", stringify!($fact))),)*
        }
    };
}

table! {
    /// What all three types have.
    Common for Number::Nat => "nat", Number::Int => "int", Number::Real => "real"; {
        steps: le_of_add lt_of_add apart pow_one pow_even pow_odd;
        facts: not_le not_lt le_antisymm div_zero pow_zero;
    }
}

table! {
    /// What the two rings have. Terms of `nat` are cast to `int`.
    Ring for Number::Nat | Number::Int => "int", Number::Real => "real"; {
        steps:
            add_naturals add_swap add_smaller add_larger add_negatives
            mul_naturals mul_negative negative_mul mul_negatives positive
            atom multiple_of_atom merge_left merge_right merge_both merge_cancel scale
            factor_left factor_right shift shift_constant distribute negate subtract
            pow_add pow_step pow_succ pow_mul pow_multiple pow_pow mul_pow
            from_eq from_le from_lt weaken sum_eq sum_le product_eq product_le squeeze square
            product_zero product_positive;
        facts:
            zero_add add_zero zero_mul mul_zero one_mul mul_comm sub_eq_add_neg
            of_nat_nonneg mul_nonneg;
    }
}

impl Common {
    /// The equivalence of a denied inequality with the opposite one.
    pub fn negation(&self, relation: Relation) -> &Lemma {
        if relation == Relation::Less { &self.not_lt } else { &self.not_le }
    }
}

/// The conjunction of clauses `arith.T_operator_kind`, which the library has for some operators.
pub(crate) fn clauses(sort: Number, op: Op, kind: &str) -> Result<Fact> {
    library::fact(&format!("arith.{}_{kind}", sort.op(op).get()?.name().replace('.', "_")))
}
