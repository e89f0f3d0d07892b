//! Goals that each method must prove, and near misses that it must not.

use crate::{check, failure, proves};

#[test]
fn ring_proves_identities() {
    proves(
        "ring",
        "(a + b) ^ 3 = a ^ 3 + 3 * a * b * (a + b) + b ^ 3
         (a * a + b * b) * (c * c + d * d) = (a * c - b * d) ^ 2 + (a * d + b * c) ^ 2
         (m + n) * (m + n) = m * m + 2 * m * n + n * n
         (x - 1 / 3) * (x + 1 / 3) = x ^ 2 - 1 / 9
         (x + y) / z = x / z + y / z
         x / 0 = 0 * y
         a ^ 0 + 0 * b = 1
         a ^ (1 + 2) = a * a * a
         2 ^ (n + 1) = 2 ^ n + (2 : nat) ^ n
         a ^ (2 * n + m) = (a ^ n) ^ 2 * a ^ m
         (x * y) ^ n = y ^ n * x ^ n
         (a ^ m) ^ n = a ^ (n * m)
         a % 7 + 7 * (a / 7) = a
         f (a + b) + f (b + a) = 2 * f (a + b)
         (fun i => f (i + a)) = fun i => f (a + i)",
    );
}

#[test]
fn ring_sees_through_casts_and_truncation() {
    proves(
        "ring",
        "int.of_nat (m * (n + 1)) = int.of_nat m * int.of_nat n + int.of_nat m
         real.of_int (a - b * b) = real.of_int a - real.of_int b ^ 2
         real.of_nat (n ^ 2 + 1) = real.of_int (int.of_nat n) * real.of_nat n + 1
         nat.succ n * 2 = 2 * n + 2
         n + 5 - 2 = n + 3
         m - n - k = m - (n + k)
         (m - n) * k = m * k - n * k
         (m + n) * (m - n) = m * m - n * n",
    );
}

#[test]
fn ring_shows_both_normal_forms() {
    let message = failure("(a + b) ^ 2 = a * a + b * b", "ring").unwrap();
    assert!(message.contains("left side is `a ^ 2 + 2 * a * b + b ^ 2`"), "{message}");
    assert!(message.contains("right side is `a ^ 2 + b ^ 2`"), "{message}");
}

#[test]
fn ring_refuses_what_it_cannot_do() {
    for (claim, expected) in [
        ("m - n + n = m", "differ as polynomials"),
        ("x / x = 1", "differ as polynomials"),
        ("a <= a + 1", "proves equations"),
        ("(a + b + c + d + q + r) ^ 1000 = 0", "too large"),
    ] {
        let message = failure(claim, "ring").unwrap();
        assert!(message.contains(expected), "{claim}: {message}");
    }
}

#[test]
fn arith_decides_linear_goals() {
    proves(
        "arith",
        "x < y -> y < z -> x < z
         x < y -> x < (x + y) / 2
         3 * x + 2 * y = 10 -> x - y = 0 -> x = 2
         a < b -> a + 1 <= b
         n = 0 \\/ 1 <= n
         a != b -> a < b \\/ b < a
         123456789012345678901234567890 * a <= 1 -> a <= 0
         a <= b -> b <= a -> f a = f b",
    );
}

#[test]
fn arith_uses_integrality_without_bounds() {
    proves(
        "arith",
        "2 * a + 1 != 4 * b
         a = 2 * b -> a != 2 * c + 1
         a = 3 * b + 1 -> a = 5 * c + 2 -> a % 15 = 7
         ~(1 <= 3 * a - 3 * b /\\ 3 * a - 3 * b <= 2)
         ~(27 <= 11 * a + 13 * b /\\ 11 * a + 13 * b <= 45 /\\ -10 <= 7 * a - 9 * b /\\ 7 * a - 9 * b <= 4)
         (a + b) / 2 = (b + a) / 2
         a / 2 / 3 = a / 6
         (a + 4 * b) % 4 = a % 4
         a % -3 = a % 3
         n / 2 + (n + 1) / 2 = n",
    );
}

#[test]
fn arith_knows_operators_and_casts() {
    proves(
        "arith",
        "abs (a - c) <= abs (a - b) + abs (b - c)
         min x y + max x y = x + y
         m - n + n = max m n
         int.of_nat (int.to_nat a) = max a 0
         real.of_int a < real.of_int b -> real.of_int a + 1 <= real.of_int b
         real.of_nat n < 1 / 2 -> n = 0
         real.floor x + real.floor y <= real.floor (x + y)
         real.floor (real.of_int a / 2) = a / 2
         0 < b -> a % b < b
         a / 0 = 0 /\\ n % 0 = n
         n / m <= n
         0 < (2 : nat) ^ n",
    );
}

#[test]
fn arith_multiplies() {
    proves(
        "arith",
        "a = b + 1 -> a * a = b * b + 2 * b + 1
         2 * c = a * (a + 1) -> b = a + 1 -> 2 * (c + b) = b * (b + 1)
         0 <= x -> x <= 1 -> y <= z -> y <= x * y + (1 - x) * z /\\ x * y + (1 - x) * z <= z
         0 <= a -> a < c -> 0 <= b -> b < d -> a * d + b < c * d
         0 < a -> 0 < b -> 0 < c -> 0 < a * b * c
         a * b = 0 -> a = 0 \\/ b = 0
         a * a != 2
         a <= a * a
         x * y + y * z + z * x <= x * x + y * y + z * z
         (x * z + y * w) ^ 2 <= (x * x + y * y) * (z * z + w * w)
         0 <= r -> r < b -> (b * q + r) / b = q
         b != 0 -> a * b % b = 0
         (a + c * b) % b = a % b
         (a % b * c) % b = (a * c) % b
         a % b = 0 -> b % c = 0 -> a % c = 0
         0 <= a -> a < b -> 0 <= c -> c < b -> (d + a) % b = (d + c) % b -> a = c
         0 < m -> n * m / m = n
         y != 0 -> w != 0 -> x / y + z / w = (x * w + z * y) / (y * w)
         x / y * (z / w) = x * z / (y * w)
         a = b -> f (a * c) = f (c * b)",
    );
}

#[test]
fn arith_ends_on_false_goals() {
    for claim in [
        "m - n + n = m",
        "x < y -> x + 1 <= y",
        "a <= b -> a * c <= b * c",
        "x * x != 2",
        "x / x = 1",
        "a % b < b",
        "a ^ 3 + b ^ 3 + c ^ 3 != 33",
        "7 * a + 12 * b + 31 * c != 17",
    ] {
        let message = failure(claim, "arith").unwrap();
        assert!(message.contains("found no proof"), "{claim}: {message}");
    }
}

#[test]
fn the_manual_is_right() {
    let blocks = include_str!("../../../../docs/arithmetic.md").split("```holm").skip(1);
    let reports: Vec<_> =
        blocks.flat_map(|block| check(block.split("```").next().unwrap())).collect();
    assert!(reports.len() > 5);
    for report in reports {
        assert!(report.verdict.is_proved(), "{}", report.name);
    }
}
