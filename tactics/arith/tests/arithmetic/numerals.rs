//! Numerals of many lengths and patterns of digits, against big integers.

use dashu_int::{IBig, UBig};
use holm_logic::kernel;
use holm_logic::number::{self, Number, Op};
use holm_logic::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Bytes of zeros and of ones make long shifts and long carries.
fn natural() -> impl Strategy<Value = UBig> {
    let byte = || prop_oneof![4 => any::<u8>(), 1 => Just(0), 1 => Just(255)];
    let bytes = |lengths| prop::collection::vec(byte(), lengths);
    let any_length = prop_oneof![3 => bytes(0..3), 3 => bytes(3..20), 1 => bytes(70..170)];
    any_length.prop_map(|bytes| UBig::from_le_bytes(&bytes))
}

fn computed(op: Op, a: &UBig, b: &UBig) -> Result<Option<IBig>> {
    let term = Number::Nat.op(op).call(&[number::nat(a)?, number::nat(b)?])?;
    let equation = conv::equation(&term, holm_arith::evaluate(&term)?)?;
    assert!(equation.hyps().is_empty() && *equation.lhs()? == term);
    Ok(number::as_numeral(equation.rhs()?))
}

proptest! {
    #![proptest_config(Config {
        cases: 120,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn operators_give_the_right_numerals(a in natural(), b in natural()) {
        holm_stdlib::load().unwrap();
        let (whole, divisor) = (&a * &b + &a, &b + 2u8);
        prop_assert_eq!(computed(Op::Add, &a, &b).unwrap(), Some((&a + &b).into()));
        prop_assert_eq!(computed(Op::Sub, &(&a + &b), &b).unwrap(), Some(a.clone().into()));
        prop_assert_eq!(computed(Op::Mul, &a, &b).unwrap(), Some((&a * &b).into()));
        prop_assert_eq!(computed(Op::Mod, &whole, &divisor).unwrap(), Some((&whole % &divisor).into()));
    }
}

#[test]
fn a_product_takes_far_fewer_inferences_than_it_has_pairs_of_digits() {
    holm_stdlib::load().unwrap();
    let (a, b) = (UBig::from(7u8).pow(1183), UBig::from(3u8).pow(2095));
    let before = kernel::inferences();
    assert_eq!(computed(Op::Mul, &a, &b).unwrap(), Some((&a * &b).into()));
    let cost = kernel::inferences() - before;
    assert!(cost < 600_000, "{cost} inferences");
}

#[test]
fn what_is_kept_from_one_calculation_does_not_spoil_the_record_of_the_next() {
    holm_stdlib::load().unwrap();
    let [a, b] = [7u8, 3].map(|base| number::nat(&UBig::from(base).pow(450)).unwrap());
    let product = Number::Nat.op(Op::Mul).call(&[a, b]).unwrap();
    let unrecorded_steps = |most: u64| {
        kernel::record_until(kernel::inferences().saturating_add(most));
        let theorem = holm_arith::evaluate(&product).unwrap().unwrap();
        let (mut pending, mut seen) = (vec![&theorem], Set::default());
        let mut count = 0;
        while let Some(theorem) = pending.pop() {
            match theorem.step() {
                _ if !seen.insert(theorem.address()) => {}
                Some(step) => pending.extend(step.premises()),
                None => count += 1,
            }
        }
        count
    };
    assert_eq!(unrecorded_steps(u64::MAX), 1);
    kernel::record_proofs(true);
    assert_eq!(unrecorded_steps(2_000), 1);
    // Only the library's lemmas are left, of which a product needs few.
    assert!((2..30).contains(&unrecorded_steps(u64::MAX)));
}
