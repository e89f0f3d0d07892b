//! On random problems without quantifiers, the prover refutes exactly those that z3 does.

use std::io::Write;
use std::process::{Command, Stdio};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::{DECLARATIONS, is_refuted};

/// The forms of each sort, leaves first. An upper-case letter after `%` is a term of that sort.
const GRAMMAR: [(char, usize, &[&str]); 5] = [
    (
        'B',
        3,
        &[
            "p",
            "q",
            "r",
            "(not %B)",
            "(and %B %B)",
            "(or %B %B %B)",
            "(=> %B %B)",
            "(= %B %B)",
            "(ite %B %B %B)",
            "(= %U %U)",
            "(= %U %U)",
            "(P %U)",
            "(= %I %I)",
            "(<= %I %I)",
            "(< %I %I)",
            "(= %M %M)",
            "(< %R %R)",
            "(= %R %R)",
            "(and %B %B %B)",
        ],
    ),
    ('U', 3, &["a", "b", "c", "(f %U)", "(g %U %U)", "(ite %B %U %U)", "(pick %B)"]),
    (
        'I',
        5,
        &[
            "i",
            "j",
            "k",
            "0",
            "1",
            "(+ %I %I)",
            "(- %I 1)",
            "(* 2 %I)",
            "(h %I)",
            "(size %U)",
            "(select %M %I)",
            "(ite %B %I %I)",
            "(mod %I 3)",
            "(div %I 2)",
            "(sum %M)",
        ],
    ),
    ('M', 2, &["m", "n", "(store %M %I %I)", "(ite %B %M %M)"]),
    ('R', 3, &["x", "y", "0.5", "(+ %R %R)", "(ite %B %R %R)"]),
];

fn term(rng: &mut TestRng, sort: char, depth: usize) -> String {
    let (_, leaves, forms) = GRAMMAR.into_iter().find(|entry| entry.0 == sort).unwrap();
    let form = forms[rng.next_u32() as usize % if depth == 0 { leaves } else { forms.len() }];
    let mut pieces = form.split('%');
    let start = pieces.next().unwrap().to_owned();
    pieces.fold(start, |text, piece| {
        text + &term(rng, piece.chars().next().unwrap(), depth - 1) + &piece[1..]
    })
}

fn z3_refutes(problems: &[String]) -> Vec<bool> {
    let mut z3 =
        Command::new("z3").arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let checks: String =
        problems.iter().map(|p| format!("(push) {p} (check-sat) (pop)\n")).collect();
    write!(z3.stdin.take().unwrap(), "{DECLARATIONS}{checks}").unwrap();
    let answers = String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap();
    assert!(answers.lines().all(|answer| matches!(answer, "sat" | "unsat")), "{answers}");
    answers.lines().map(|answer| answer == "unsat").collect()
}

#[test]
fn agrees_with_z3() {
    let rng = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let mut clause =
        |depth| format!("(assert (or {} (not {})))", term(rng, 'B', depth), term(rng, 'B', depth));
    let problems: Vec<String> =
        (0..400).map(|n| (0..15 + n % 25).map(|_| clause(2 + n % 3)).collect()).collect();
    let expected = z3_refutes(&problems);
    let refutable = expected.iter().filter(|&&refuted| refuted).count();
    assert!((80..320).contains(&refutable), "{refutable} are refutable");
    for (problem, expected) in problems.iter().zip(expected) {
        assert_eq!(is_refuted(problem), expected, "{problem}");
        // A quantifier that says nothing turns relevancy on.
        let quantified =
            format!("(assert (forall ((u U)) (! (R u u) :pattern ((R u u))))) {problem}");
        assert_eq!(is_refuted(&quantified), expected, "{quantified}");
    }
}
