//! Inferences and search steps, which unlike times are the same on every run.
//!
//! Each test has a thread of its own, and so starts with none of the library replayed.

use holm_logic::kernel::inferences;

use crate::proves;

fn inferences_for(tactic: &str, claims: &str) -> u64 {
    holm_stdlib::load().unwrap();
    let before = inferences();
    proves(tactic, claims);
    inferences() - before
}

#[test]
fn linear_integer_arithmetic_rests_on_little() {
    let claims = "a <= b -> a <= a + (b - a) / 2 /\\ a + (b - a) / 2 <= b
                  3 * a - 7 * b < 5 -> 2 * b = c -> 6 * a - 7 * c != 11
                  m - n + n = max m n /\\ n % 3 <= 2 /\\ min a b <= abs a";
    let (cold, warm) = (inferences_for("arith", claims), inferences_for("arith", claims));
    assert!(cold - warm < 15_000, "{cold} inferences at first, then {warm}");
    assert!(warm < 2_500, "{warm} inferences");
}

#[test]
fn linear_real_arithmetic_rests_on_a_bounded_amount() {
    let claim = "3 * x < 2 * y -> y / 3 <= z -> x < 2 * z";
    let (cold, warm) = (inferences_for("arith", claim), inferences_for("arith", claim));
    assert!(cold - warm < 40_000, "{cold} inferences at first, then {warm}");
}

#[test]
fn a_chain_of_bounds_costs_little_a_link() {
    let chain = |length: u64| {
        let links = (0..length).map(|i| format!("f {i} < f {} -> ", i + 1));
        format!("{}f 0 + {length} <= f {length}", links.collect::<String>())
    };
    let measure = move || {
        proves("arith", &chain(7));
        inferences_for("arith", &chain(500))
    };
    let worker = std::thread::Builder::new().stack_size(64 << 20).spawn(measure);
    let cost = worker.unwrap().join().unwrap();
    assert!(cost < 500 * 80, "{cost} inferences");
}

#[test]
fn a_dense_system_takes_few_steps() {
    const SIZE: usize = 40;
    let coefficient =
        |row: usize, place: usize| [3, -2, 1, -4, 2, -1, -3][(row * 5 + place * 3) % 7];
    let column =
        |row: usize, place: usize| (row * [1, 7, 11][place] + place * (row / SIZE + 3)) % SIZE;
    let (mut claim, mut total, mut slack) = (String::new(), [0; SIZE], 0);
    for row in 0..2 * SIZE {
        let terms = [0, 1, 2].map(|place| (coefficient(row, place), column(row, place)));
        // Every row holds at the point where each `f i` is `i`, and the first half add up.
        let room = if row < SIZE { row as i64 % 4 } else { 30 };
        let bound = terms.iter().map(|&(c, i)| c * i as i64).sum::<i64>() + room;
        claim +=
            &format!("{} <= {bound} -> ", terms.map(|(c, i)| format!("({c}) * f {i}")).join(" + "));
        if row < SIZE {
            terms.iter().for_each(|&(c, i)| total[i] += c);
            slack += bound;
        }
    }
    let sum: Vec<_> = total.iter().enumerate().map(|(i, c)| format!("({c}) * f {i}")).collect();
    proves("arith (steps := 1500000)", &format!("{claim}{} <= {slack}", sum.join(" + ")));
}
