//! The theorems of random sequences of rules must be true in small finite models.

use holm_kernel::Thm;
use proptest::prelude::*;

use crate::models::{Model, judge};
use crate::{abs, dice, eq, seeded, vars};

#[test]
fn the_models_refute_a_falsehood() {
    let [x, y] = vars("x y");
    let falsehood = Thm::axiom(&eq(&abs(&x, &x), &abs(&x, &y))).unwrap();
    assert_eq!(Model::satisfies(2, 0, &falsehood), Some(false));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_theorem_is_true(mut dice in dice(1500)) {
        prop_assert!(judge(&mut dice, 80) > 0);
    }
}
