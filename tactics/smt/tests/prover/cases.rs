//! One problem for each thing that the prover must know.

use holm_smt::{GaveUp, Options, Outcome, Reason, refute};

use crate::{hypotheses, is_refuted, solve};

/// Each claim follows from its premises, and does not if the first is left out.
fn proves(cases: &[(&[&str], &str)]) {
    for (premises, claim) in cases {
        let commands = |premises: &[&str]| {
            let asserted: String = premises.iter().map(|p| format!("(assert {p}) ")).collect();
            format!("{asserted}(assert (not {claim}))")
        };
        assert!(is_refuted(&commands(premises)), "{}", commands(premises));
        if let [_, others @ ..] = premises {
            let options = Options { steps: 100_000, ..Options::default() };
            assert!(matches!(solve(&commands(others), &options), Outcome::GaveUp(_)), "{claim}");
        }
    }
}

fn give_up(commands: &str, options: &Options) -> GaveUp {
    match solve(commands, options) {
        Outcome::GaveUp(gave_up) => gave_up,
        Outcome::Refuted(_) => panic!("refuted: {commands}"),
    }
}

#[test]
fn connectives_and_equality() {
    proves(&[
        (&[], "true"),
        (&["false"], "p"),
        (&[], "(= (= p (= q r)) (= (= p q) r))"),
        (&[], "(=> (=> (=> p q) p) p)"),
        (&[], "(= (= p (not p)) false)"),
        (&["(= a (f (f (f a))))", "(= a (f (f (f (f (f a))))))"], "(= a (f a))"),
        (&["(= p (not q))"], "(= (pick (not (not p))) (pick (not q)))"),
        (&[], "(or (= (pick p) (pick true)) (= (pick p) (pick false)))"),
        (&["(= a b)"], "(= (pick (= c a)) (pick (= b c)))"),
        (&["(P a)", "(P b)"], "(P (ite p a (ite q b a)))"),
    ]);
}

#[test]
fn theories_together() {
    proves(&[
        (&["(<= i j)", "(<= j i)"], "(= (h i) (h j))"),
        (&["(= a b)"], "(< (size (f a)) (+ (size (f b)) 1))"),
        (&["(<= 0 i 1)", "(= (h 0) (h 1))"], "(= (h i) (h 0))"),
        (&[], "(= (h (- (+ i 1) 1)) (h i))"),
        (&["(= i j)"], "(= (h (* i k)) (h (* k j)))"),
        (&["(= 2 (ite p (ite q 1 3) (ite r 2 3)))"], "(and r (not p))"),
        (&["(= (ite p 1 2) 1)", "(= i (ite p 1 2))"], "(= (h i) (h 1))"),
    ]);
}

#[test]
fn arrays() {
    proves(&[
        (&["(distinct i j)"], "(= (store (store m i 1) j 2) (store (store m j 2) i 1))"),
        (&[], "(= (store m i (select m i)) m)"),
        (&["(= (store m i 0) (store n i 0))", "(< i j)"], "(= (select m j) (select n j))"),
        (&["(= k (select m i))"], "(= (sum (store m i k)) (sum m))"),
        (&["(= m ((as const (Array Int Int)) 7))"], "(= (select m i) 7)"),
    ]);
}

#[test]
fn quantifiers() {
    let transitive = "(forall ((u U) (v U) (w U)) (=> (R u v) (R v w) (R u w)))";
    let sorted = "(forall ((s Int) (t Int)) (=> (<= s t) (<= (h s) (h t))))";
    proves(&[
        (&[transitive, "(R a b)", "(R b c)", "(R c (f a))"], "(R a (f a))"),
        (
            &[
                "(forall ((s Int)) (=> (< (h s) 0) (< (h (+ s 2)) 0)))",
                "(forall ((s Int)) (=> (< s i) (< (h s) 0)))",
            ],
            "(< (h i) 0)",
        ),
        (&[sorted, "(< (h i) (h j))"], "(< i j)"),
        (&["(forall ((s Int)) (< (h (+ s 1)) 0))"], "(< (h i) 0)"),
        (&["(forall ((u U)) (or (= u a) (= u b)))", "(P a)", "(P b)"], "(P c)"),
        (&["(forall ((u U)) (=> p (forall ((v U)) (R u v))))", "p"], "(R a b)"),
        (
            &["(exists ((u U)) (forall ((v U)) (R u v)))"],
            "(forall ((v U)) (exists ((u U)) (R u v)))",
        ),
        (&["(exists ((u U) (v U)) (and (R u v) (= u v)))"], "(exists ((u U)) (R u u))"),
        (&["(forall ((u U)) (! (= (f u) u) :pattern ((g u u))))"], "(= (f a) a)"),
        (&["(forall ((u U)) (=> (P u) (P (f u))))", "(P a)"], "(P (f (f (f (f (f (f a)))))))"),
        (&[], "(exists ((u U)) (=> (P u) (forall ((v U)) (P v))))"),
    ]);
}

#[test]
fn a_chain_of_joins_is_not_enumerated() {
    let link = |n: usize| {
        let route = |via| format!("(and (= x{n} {via}{n}) (= (f {via}{n}) x{}))", n + 1);
        let declarations =
            format!("(declare-const x{} U) (declare-const y{n} U) (declare-const z{n} U)", n + 1);
        format!("{declarations} (assert (or {} {}))", route('y'), route('z'))
    };
    let links: String = (0..40).map(link).collect();
    let image = format!("{}x0{}", "(f ".repeat(40), ")".repeat(40));
    assert!(is_refuted(&format!("(declare-const x0 U) {links} (assert (distinct x40 {image}))")));
}

#[test]
fn formulas_that_are_small_only_as_graphs() {
    let tower = |first: &str, step: &str, claim: &str| {
        format!(
            "(let ((t {first})) {}{claim}{})",
            format!("(let ((t {step})) ").repeat(80),
            ")".repeat(80)
        )
    };
    let (left, right) = (tower("a", "(g t t)", "t"), tower("b", "(g t t)", "t"));
    let everywhere = format!("(forall ((u U)) {})", tower("u", "(g t t)", "(=> (P u) (R u t))"));
    proves(&[
        (&["(= a b)"], &format!("(= {left} {right})")),
        (&["p"], &tower("p", "(and t (or q t))", "t")),
        (&[&tower("p", "(and t t)", "t")], "p"),
        (&["(< 0 i)"], &tower("i", "(+ t t)", "(< 0 t)")),
        (&["(< 0 i)"], &tower("i", "(ite (< t j) t t)", "(< 0 t)")),
        (&[&everywhere, "(P a)"], &format!("(R a {left})")),
    ]);
}

#[test]
fn the_hypotheses_are_those_needed() {
    let commands = "(assert (P c)) (assert (< i 0)) (assert (= x y)) (assert (< 0 i))";
    let Outcome::Refuted(theorem) = solve(commands, &Options::default()) else { panic!() };
    assert_eq!(theorem.hyps().len(), 2);
}

#[test]
fn saturation_shows_the_assignment() {
    let gave_up = give_up("(assert (< 3 i 5)) (assert (P a))", &Options::default());
    assert_eq!(gave_up.reason, Reason::Saturated);
    assert_eq!(gave_up.values[0].1, "4");
    assert_eq!(gave_up.assignment.len(), 3);
}

const LOOP: &str =
    "(assert (forall ((u U)) (! (=> (P u) (P (f u))) :pattern ((P u))))) (assert (P a))";

#[test]
fn a_matching_loop_ends_with_the_budget_and_is_named() {
    let options = Options { steps: 100_000, ..Options::default() };
    let (first, second) = (give_up(LOOP, &options), give_up(LOOP, &options));
    assert_eq!(first.reason, Reason::Budget);
    assert_eq!(first.instances[0].0, hypotheses(LOOP)[0]);
    assert_eq!(first.steps, second.steps);
}

#[test]
fn the_caller_can_stop_the_search() {
    let options =
        Options { steps: u64::MAX, poll: Some(&|steps| steps > 50_000), ..Options::default() };
    assert!(give_up(LOOP, &options).steps < 200_000);
}

#[test]
fn hints_stand_in_for_matching() {
    let formulas = hypotheses("(assert (forall ((u U)) (not (P u)))) (assert (P a))");
    let mut options = Options { quantifiers: false, ..Options::default() };
    assert!(matches!(refute(&formulas, &options).unwrap(), Outcome::GaveUp(_)));
    options.hints.push((formulas[0].clone(), vec![formulas[1].as_app().unwrap().1.clone()]));
    assert!(matches!(refute(&formulas, &options).unwrap(), Outcome::Refuted(_)));
}
