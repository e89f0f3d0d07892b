//! Every operator of words against plain Rust arithmetic: on numerals, and as a circuit.

use holm_bitvec::{Outcome, Solver, evaluate, ring_equal};
use holm_logic::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// A word as Rust sees it.
#[derive(Clone, Copy, Debug)]
struct Word {
    width: u32,
    value: i128,
}

impl Word {
    fn new(width: u32, value: i128) -> Self {
        Self { width, value: value.rem_euclid(1 << width) }
    }

    fn signed(self) -> i128 {
        self.value - (self.value >> (self.width - 1) << self.width)
    }

    fn numeral(self) -> Term {
        number::numeral(&word_type(self.width), &self.value.into()).unwrap()
    }
}

fn word_type(width: u32) -> Type {
    let apply = |name, arguments| Type::app(&library::type_op(name).unwrap(), arguments).unwrap();
    let digit =
        |high, place: u32| apply(["bit0", "bit1"][(width >> place & 1) as usize], vec![high]);
    apply("word", vec![(0..width.ilog2()).rev().fold(apply("unit", Vec::new()), digit)])
}

fn call(name: &str, arguments: &[&Term], result: &Type) -> Term {
    let ty = Type::curried(&Vec::from_iter(arguments.iter().map(|a| a.ty())), result);
    let constant = library::constant(&format!("word.{name}")).unwrap();
    Term::constant(&constant, &ty).unwrap().apply(arguments).unwrap()
}

type Operator<T> = (&'static str, fn(Word, Word) -> T);

const BINARY: [Operator<i128>; 16] = [
    ("add", |x, y| x.value + y.value),
    ("sub", |x, y| x.value - y.value),
    ("mul", |x, y| x.value.wrapping_mul(y.value)),
    ("div", |x, y| x.value.checked_div(y.value).unwrap_or(-1)),
    ("mod", |x, y| x.value.checked_rem(y.value).unwrap_or(x.value)),
    ("sdiv", |x, y| {
        x.signed().checked_div(y.signed()).unwrap_or(if x.signed() < 0 { 1 } else { -1 })
    }),
    ("srem", |x, y| x.signed().checked_rem(y.signed()).unwrap_or(x.value)),
    ("smod", |x, y| match y.signed() {
        0 => x.value,
        y => y.signum() * (x.signed() * y.signum()).rem_euclid(y),
    }),
    ("and", |x, y| x.value & y.value),
    ("or", |x, y| x.value | y.value),
    ("xor", |x, y| x.value ^ y.value),
    ("shl", |x, y| x.value << y.value.min(64)),
    ("lshr", |x, y| x.value >> y.value.min(64)),
    ("ashr", |x, y| x.signed() >> y.value.min(64)),
    ("min", |x, y| x.value.min(y.value)),
    ("max", |x, y| x.value.max(y.value)),
];

const RELATIONS: [Operator<bool>; 4] = [
    ("le", |x, y| x.value <= y.value),
    ("lt", |x, y| x.value < y.value),
    ("sle", |x, y| x.signed() <= y.signed()),
    ("slt", |x, y| x.signed() < y.signed()),
];

/// Each operator applied to `a` and `b`, with what it must give if those are `x` and `y`.
fn applications([a, b]: [&Term; 2], [x, y]: [Word; 2], k: u32) -> Vec<(Term, Term)> {
    let (width, natural) = (x.width, number::nat(&k.into()).unwrap());
    let word = |name, arguments: &[&Term], width, value| {
        (call(name, arguments, &word_type(width)), Word::new(width, value).numeral())
    };
    let truth = |name, arguments: &[&Term], holds| {
        (call(name, arguments, &Type::bool()), connective::boolean(holds))
    };
    let rotated = |by: u32| x.value << by | x.value >> (width - by);
    let mut all = vec![
        word("neg", &[a], width, -x.value),
        word("not", &[a], width, !x.value),
        word("abs", &[a], width, x.signed().abs()),
        word("rotate_left", &[a, &natural], width, rotated(k % width)),
        word("rotate_right", &[a, &natural], width, rotated(width - k % width)),
        word("concat", &[a, b], width + k + 1, x.value << width | y.value),
        word("extract", &[&natural, a], 3, x.value >> k),
        word("zero_extend", &[a], k + 1, x.value),
        word("sign_extend", &[a], k + 1, x.signed()),
        truth("msb", &[a], x.signed() < 0),
        truth("bit", &[a, &natural], x.value >> k & 1 == 1),
        (a.equals(b).unwrap(), connective::boolean(x.value == y.value)),
    ];
    all.extend(BINARY.map(|(name, meaning)| word(name, &[a, b], width, meaning(x, y))));
    all.extend(RELATIONS.map(|(name, meaning)| truth(name, &[a, b], meaning(x, y))));
    all
}

/// Runs `test` on seeded pairs of words, rich in corner values, and a small number.
fn for_words(cases: u32, widths: &'static [u32], test: impl Fn([Word; 2], u32)) {
    holm_stdlib::load().unwrap();
    let words = prop::sample::select(widths).prop_flat_map(|width| {
        let near_sign = (-1..2i128).prop_map(move |offset| (1 << (width - 1)) + offset);
        let word = prop_oneof![-2..5i128, near_sign, any::<i128>(), any::<i128>()];
        [word.clone(), word].prop_map(move |values| values.map(|value| Word::new(width, value)))
    });
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let run = |(words, k)| {
        test(words, k);
        Ok(())
    };
    runner.run(&(words, 0..12u32), run).unwrap();
}

fn decide(mut solver: Solver, claims: &[Term]) -> Outcome {
    let facts: Vec<_> = claims.iter().map(|claim| Thm::assume(claim).unwrap()).collect();
    let outcome = solver.refute(&facts, &mut 10_000_000).unwrap();
    if let Outcome::Refuted(theorem) = &outcome {
        assert!(theorem.concl().is_false() && theorem.hyps().iter().all(|h| claims.contains(h)));
    }
    outcome
}

#[test]
fn operators_on_numerals_evaluate_as_in_rust() {
    for_words(60, &[1, 2, 3, 5, 8, 32, 63], |[x, y], k| {
        let (a, int) = (x.numeral(), number::Number::Int);
        let mut all = applications([&a, &y.numeral()], [x, y], k);
        let signed = int.numeral(&x.signed().into()).unwrap();
        let natural = number::nat(&(x.value as u128).into()).unwrap();
        all.push((call("to_nat", &[&a], natural.ty()), natural));
        all.push((call("of_int", &[&signed], a.ty()), a.clone()));
        all.push((call("to_int", &[&a], signed.ty()), signed));
        for (term, value) in all {
            let theorem = evaluate(&term).unwrap().unwrap_or_else(|| panic!("{term:?} stays"));
            assert!(theorem.hyps().is_empty());
            assert_eq!(theorem.concl(), &term.equals(&value).unwrap());
        }
        assert!(evaluate(&a).unwrap().is_none());
    });
}

#[test]
fn circuits_give_what_rust_gives_and_nothing_else() {
    for_words(30, &[1, 2, 3, 4, 5, 7], |[x, y], k| {
        let [a, b] = ["a", "b"].map(|name| Term::var(name, &word_type(x.width)));
        let inputs = a.equals(&x.numeral()).unwrap().and(&b.equals(&y.numeral()).unwrap()).unwrap();
        let equations =
            applications([&a, &b], [x, y], k).into_iter().map(|(t, v)| t.equals(&v).unwrap());
        let all = connective::conjunction(&Vec::from_iter(equations)).unwrap();
        let other = [inputs.clone(), all.not().unwrap()];
        assert!(matches!(decide(Solver::default(), &other), Outcome::Refuted(_)));
        assert!(matches!(decide(Solver::default(), &[inputs, all]), Outcome::Satisfied));
    });
}

#[test]
fn a_model_solves_its_equation() {
    for_words(20, &[8, 16], |[x, y], _| {
        let (ty, odd) = (word_type(x.width), Word::new(x.width, x.value | 1));
        let unknown = Term::var("a", &ty);
        let claim = call("mul", &[&odd.numeral(), &unknown], &ty).equals(&y.numeral()).unwrap();
        let mut solver = Solver::default();
        let outcome = solver.refute(&[Thm::assume(&claim).unwrap()], &mut 10_000_000).unwrap();
        assert!(matches!(outcome, Outcome::Satisfied), "an odd word has an inverse");
        let value = i128::try_from(solver.value(&unknown).unwrap()).unwrap();
        assert_eq!(Word::new(x.width, value * odd.value).value, y.value);
    });
}

#[test]
fn coefficients_count_modulo_the_number_of_words() {
    for_words(20, &[1, 8, 63], |[x, y], _| {
        let ty = word_type(x.width);
        let times =
            |c: i128| call("mul", &[&Word::new(x.width, c).numeral(), &Term::var("a", &ty)], &ty);
        let sum = call("add", &[&times(x.value), &times(y.value)], &ty);
        let right = times(x.value + y.value);
        assert_eq!(ring_equal(&sum, &right).unwrap().concl(), &sum.equals(&right).unwrap());
        assert!(ring_equal(&sum, &times(x.value + y.value + 1)).is_err());
    });
}
