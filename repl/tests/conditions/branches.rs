//! Conditions of programs with many branches in a row, which must not cost a case for each path.

use crate::{each, holm, run};

const WORDS: &str = "(define-sort W () (_ BitVec 16)) (define-sort Memory () (Array W W))";
const RECORD: &str = "(declare-datatypes ((Pair 0)) (((pair (low Int) (high Int)))))";

fn status(script: &str) -> String {
    let mut command = holm("prove --json --solvers none --timeout 0 --steps 30000000 /dev/stdin");
    run(&mut command, &format!("{script} (check-sat)")).field("status").concat()
}

/// A variable `x` that each of some conditionals may change. In `change`, `@` is its old value and
/// `$` the number of the conditional.
struct Program<'a> {
    prelude: &'a str,
    sort: &'a str,
    count: usize,
    change: &'a str,
}

impl Program<'_> {
    fn changed(&self, n: usize) -> String {
        self.change.replace('@', &format!("x{n}")).replace('$', &n.to_string())
    }

    /// The verdicts on `claim`, with joins as Why3 writes them and as Boogie does. In `claim`,
    /// `@` is the last value.
    fn verdicts(&self, premise: &str, claim: &str) -> [String; 2] {
        let (sort, count) = (self.sort, self.count);
        let declare = |n| format!("(declare-const c{n} Bool) (declare-const x{n} {sort})");
        let head = format!("{} {} (assert {premise})", self.prelude, each(count + 1, declare));
        let claim = claim.replace('@', &format!("x{count}"));
        let join = |n| format!("(assert (= x{} (ite c{n} {} x{n})))", n + 1, self.changed(n));
        let block = |from_end| {
            let n = count - 1 - from_end;
            let (next, changed) = (n + 1, self.changed(n));
            format!(
                "(let ((rest (and (=> c{n} (= x{next} {changed}) rest) \
                 (=> (not c{n}) (= x{next} x{n}) rest))))"
            )
        };
        let blocks =
            format!("(let ((rest {claim})) {} rest{})", each(count, block), ")".repeat(count));
        [
            format!("{} (assert (not {claim}))", each(count, join)),
            format!("(assert (not {blocks}))"),
        ]
        .map(|body| status(&format!("{head} {body}")))
    }
}

#[test]
fn a_bound_is_carried_past_many_branches() {
    let doubling = Program { prelude: "", sort: "Int", count: 30, change: "(* 2 @)" };
    assert_eq!(doubling.verdicts("(<= 0 x0)", "(<= 0 @)"), ["proved"; 2]);
    assert_eq!(doubling.verdicts("(<= (- 1) x0)", "(<= 0 @)"), ["refuted"; 2]);
    let damping = Program { sort: "Real", change: "(+ 0.25 (* 0.75 @))", ..doubling };
    assert_eq!(damping.verdicts("(<= 0 x0 1)", "(<= 0 @ 1)"), ["proved"; 2]);
}

#[test]
fn a_field_that_no_branch_writes_keeps_its_value() {
    let change = "(pair (+ (low @) 1) (high @))";
    let program = Program { prelude: RECORD, sort: "Pair", count: 30, change };
    assert_eq!(program.verdicts("true", "(= (high @) (high x0))"), ["proved"; 2]);
    assert_eq!(program.verdicts("true", "(= (low @) (low x0))"), ["refuted"; 2]);
}

#[test]
fn a_place_that_no_branch_writes_keeps_its_value() {
    let (prelude, sort) = ("(declare-const p Int) (declare-const q Int)", "(Array Int Int)");
    let program = Program { prelude, sort, count: 30, change: "(store @ (+ p $) q)" };
    assert_eq!(program.verdicts("(< q p)", "(= (select @ q) (select x0 q))"), ["proved"; 2]);
    assert_eq!(program.verdicts("(<= q p)", "(= (select @ q) (select x0 q))"), ["refuted"; 2]);
}

#[test]
fn addresses_a_constant_apart_are_different() {
    let prelude = format!("{WORDS} (declare-const p W)");
    let change = "(store @ (bvadd p (_ bv1 16) (_ bv$ 16)) p)";
    let program = Program { prelude: &prelude, sort: "Memory", count: 30, change };
    assert_eq!(program.verdicts("true", "(= (select @ p) (select x0 p))"), ["proved"; 2]);
    let wrapped = "(let ((q (bvsub p #xffff))) (= (select @ q) (select x0 q)))";
    assert_eq!(program.verdicts("true", wrapped), ["refuted"; 2]);
}

#[test]
fn the_one_path_that_breaks_a_claim_about_words_and_memory_is_found() {
    let prelude = format!("{WORDS} (declare-const m Memory)");
    let change = "(bvadd @ (bvand (select m (_ bv$ 16)) #x0003))";
    let program = Program { prelude: &prelude, sort: "W", count: 16, change };
    assert_eq!(program.verdicts("(= x0 #x0000)", "(bvult @ (_ bv48 16))"), ["refuted"; 2]);
    assert_eq!(program.verdicts("(= x0 #x0000)", "(bvule @ (_ bv48 16))"), ["proved"; 2]);
}

#[test]
fn a_remainder_of_wide_words_is_below_its_divisor() {
    let words = "(declare-const x (_ BitVec 32)) (declare-const y (_ BitVec 32))";
    let denial = "(assert (not (and (bvult (bvurem x y) y) (bvule (bvudiv x y) x))))";
    assert_eq!(status(&format!("{words} (assert (distinct y #x00000000)) {denial}")), "proved");
    assert_eq!(status(&format!("{words} {denial}")), "refuted");
}
