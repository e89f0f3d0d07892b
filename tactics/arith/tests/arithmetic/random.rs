//! Random terms and formulas, against machine arithmetic.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::failure;

const SIDE: i128 = 5;

/// A term over `a` and `b`, with its value at each point of a square around the origin.
#[derive(Clone, Debug)]
struct Sample {
    text: String,
    values: Vec<i128>,
}

impl Sample {
    fn new(text: impl Into<String>, value: impl Fn(i128, i128) -> i128) -> Sample {
        let points = (-SIDE..=SIDE).flat_map(|a| (-SIDE..=SIDE).map(move |b| (a, b)));
        Sample { text: text.into(), values: points.map(|(a, b)| value(a, b)).collect() }
    }

    fn number(n: i128) -> Sample {
        Sample::new(format!("({n} : int)"), |_, _| n)
    }

    fn apply(&self, operator: &str, other: &Sample) -> Sample {
        let value = |(&x, &y): (&i128, &i128)| match operator {
            "+" => x + y,
            "-" => x - y,
            "*" => x * y,
            "/" => x.checked_div_euclid(y).unwrap_or(0),
            "%" => x.checked_rem_euclid(y).unwrap_or(x),
            "min" => x.min(y),
            _ => x.max(y),
        };
        let (left, right) = (&self.text, &other.text);
        let text = match operator {
            "min" | "max" => format!("({operator} {left} {right})"),
            _ => format!("({left} {operator} {right})"),
        };
        Sample { text, values: self.values.iter().zip(&other.values).map(value).collect() }
    }
}

fn operator(among: &'static [&'static str]) -> impl Strategy<Value = &'static str> {
    prop::sample::select(among)
}

fn ground() -> impl Strategy<Value = Sample> {
    let leaf = prop_oneof![-3..4i128, -1_000_000_000..1_000_000_000i128].prop_map(Sample::number);
    leaf.prop_recursive(2, 4, 2, |inner| {
        (inner.clone(), operator(&["+", "-", "*", "/", "%", "min", "max"]), inner)
            .prop_map(|(x, operator, y)| x.apply(operator, &y))
    })
}

fn linear() -> impl Strategy<Value = Sample> {
    let number = || (-7..8i128).prop_map(Sample::number);
    let variables = [Sample::new("a", |a, _| a), Sample::new("b", |_, b| b)];
    prop_oneof![3 => prop::sample::select(variables.to_vec()), 1 => number()].prop_recursive(
        4,
        12,
        2,
        move |inner| {
            prop_oneof![
                (inner.clone(), operator(&["+", "-", "min", "max"]), inner.clone()),
                (inner, operator(&["*", "/", "%"]), number()),
            ]
            .prop_map(|(x, operator, y)| x.apply(operator, &y))
        },
    )
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn numerals_compute(term in ground()) {
        prop_assert_eq!(failure(&format!("{} = {}", term.text, term.values[0]), "ring"), None);
    }

    #[test]
    fn fractions_compute([p, q, r, s] in prop::array::uniform4(-40..40i64)) {
        prop_assume!(q != 0 && s != 0);
        let (x, y) = (format!("(({p} : real) / ({q}))"), format!("(({r}) / ({s}))"));
        let claim = format!("{x} * {y} - {y} + {x} = ({}) / ({})", p * r - r * q + p * s, q * s);
        prop_assert_eq!(failure(&claim, "ring"), None);
    }

    /// The least bound is proved, and one less is not.
    #[test]
    fn bounded_integer_goals_are_decided(term in linear()) {
        let greatest = *term.values.iter().max().unwrap();
        let claim = |bound| format!("abs a <= {SIDE} -> abs b <= {SIDE} -> {} <= {bound}", term.text);
        prop_assert_eq!(failure(&claim(greatest), "arith"), None);
        let message = failure(&claim(greatest - 1), "arith");
        prop_assert!(message.as_ref().is_some_and(|m| m.contains("found no proof")), "{message:?}");
    }
}
