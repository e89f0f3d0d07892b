//! Words, in proofs and in SMT-LIB files.

use super::{Desk, expect};

fn proves(source: &str) {
    expect(Desk::new().check(source), 0, &[]);
}

#[test]
fn bv_decide_proves_facts_of_bits_sums_and_quotients() {
    proves(
        "theorem average (x y : word 32) :
           (x &&& y) + ((x ^^^ y) >>> 1) = (x >>> 1) + (y >>> 1) + (x &&& y &&& 1) by bv_decide
         theorem shifts : forall (x y : word 16), y < 16 -> (x <<< y) >>> y <= x by bv_decide
         theorem quotient (x y : word 5) : y * x.sdiv y + x.srem y = x by bv_decide
         theorem named (x y : word 8) : let d := x - y in d = 0 -> x = y by bv_decide
         theorem counted (x y : word 8) : (x &&& 15).to_nat + y.to_nat < 271 by bv_decide
         theorem logic (p q r : bool) : (p -> q) -> (q -> r) -> p -> r by bv_decide",
    );
}

#[test]
fn wide_products_need_no_search() {
    proves(
        "theorem polynomial (x y z : word 64) : x * (y + z) < 9 -> z * x + y * x < 9
           by bv_decide (steps := 1000)
         theorem substituted (x y p q : word 64) : p = x * y -> q = y * x -> p = q
           by bv_decide (steps := 1000)
         theorem shifted (x y : word 64) : (x <<< 3) + y + (x <<< 1) = y + 10 * x
           by bv_decide (steps := 1000)",
    );
}

#[test]
fn an_equation_that_leads_back_to_its_word_is_no_definition() {
    proves("theorem circle (x y : word 8) : x = y + 1 -> y = x + 1 -> false by bv_decide");
    let run = Desk::new()
        .check("theorem wrong (x y : word 8) : x = y + 1 -> y = x - 1 -> false by bv_decide");
    expect(run, 1, &["counterexample"]);
}

#[test]
fn a_false_goal_shows_its_counterexample() {
    let run = Desk::new().check("theorem grows (x : word 8) : x < x + 1 by bv_decide");
    expect(run, 1, &["the goal is false", "255 (0xff)"]);
}

#[test]
fn a_failure_says_what_stood_in_the_way() {
    let check = |source| Desk::new().check(source);
    let opaque = "def twice (x : word 8) : word 8 := x + x
                  theorem even (x : word 8) : twice x &&& 1 = 0 by bv_decide";
    expect(check(opaque), 1, &["may be a counterexample", "did not look inside `twice x`"]);
    proves(&format!("{opaque} [twice]"));
    expect(check("theorem any (x : word 'n) : x &&& x = x by bv_decide"), 1, &["needs a width"]);
    let hard = "theorem hard (x y : word 16) : y * (x / y) + x % y = x by bv_decide (steps := 9)";
    expect(check(hard), 1, &["in 9 steps", "(steps := 36)"]);
}

#[test]
fn simp_and_ring_compute_with_words() {
    proves(
        "theorem wraps : (200 : word 8) + 100 = 44 by simp
         theorem signed : (-3 : word 8).to_int = -3 /\\ (-3 : word 8).slt 2 by simp
         theorem square (x y : word 'n) : (x + y) * (x - y) = x * x - y * y by ring
         theorem modular (x : word 8) : (x + 128) * 2 = x + x by ring",
    );
}

#[test]
fn smt_mixes_words_with_functions_maps_quantifiers_and_numbers() {
    proves(
        "theorem function (f : word 8 -> int) (x y : word 8) : x ^^^ y = 0 -> f x = f y by smt
         theorem finite (f : word 1 -> int) (x : word 1) : f x = f 0 \\/ f x = f 1 by smt
         theorem memory (m : map (word 32) (word 8)) (p : word 32) (v : word 8) :
           (m.set (p + 1) v).[p] = m.[p] by smt
         theorem masked (f : word 32 -> word 32) (x : word 32) :
           (forall y, f y = y &&& 255) -> f (f x + 1) < 256 by smt
         theorem number (x : word 32) (n : nat) : n = (x &&& 15).to_nat -> n < 16 by smt
         theorem counter (i n : word 64) : i < n -> (i + 1).to_nat = i.to_nat + 1 by smt
         theorem back (k : int) : -128 <= k -> k < 128 -> (word.of_int k : word 8).to_int = k by smt",
    );
}

#[test]
fn prove_tells_valid_bit_vector_conditions_from_others() {
    let desk = Desk::new();
    let prove = |bound: &str| {
        let script = format!(
            "(declare-fun m () (Array (_ BitVec 8) (_ BitVec 8))) (declare-const i (_ BitVec 8))
             (assert (not (< (bv2nat (bvlshr (select m i) #x04)) {bound}))) (check-sat)"
        );
        desk.write("goal.smt2", &script);
        desk.run("prove --solvers none goal.smt2", "").0
    };
    assert_eq!([prove("16"), prove("15")], [0, 1]);
}
