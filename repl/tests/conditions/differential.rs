//! Random small problems over every operator, on which holm must agree with z3 and cvc5.
//!
//! `HOLM_SEED` chooses other problems, and `HOLM_ROUNDS` more of them.

use std::process::Command;

use crate::{prove, run};

const PRELUDE: &str = "
    (set-logic ALL) (declare-sort U 0)
    (declare-datatypes ((L 0)) (((nil) (cons (hd Int) (tl L)))))
    (declare-const b Bool) (declare-const i Int) (declare-const r Real) (declare-const l L)
    (declare-const v (_ BitVec 4)) (declare-const a (Array Int Int)) (declare-const u U)
    (declare-fun f (Int) Int) (declare-fun g (U Int) U)
    (define-fun twice ((i Int)) Int (+ i i))
    (define-fun above ((j Int)) Bool (exists ((i Int)) (= i (+ j 1))))\n";

/// For each sort, its letter and the forms of its terms. `$X` is a term of sort X, and `$N` and `$Q`
/// are an integer and a real other than zero. The standard fixes the value of each.
const DETERMINED: &[(char, &[&str])] = &[
    (
        'B',
        &[
            "(not $B)",
            "(and $B $B $B)",
            "(or $B $B $B)",
            "(xor $B $B $B)",
            "(=> $B $B $B)",
            "(= $B $B $B)",
            "(= $I $I $I)",
            "(= $L $L)",
            "(distinct $V $V $V)",
            "(distinct $I $I $I)",
            "(< $I $I $I)",
            "(<= $I $I $I)",
            "(> $I $I $I)",
            "(>= $I $I $I)",
            "(< $R $R)",
            "(>= $R $R)",
            "(is_int $R)",
            "(ite $B $B $B)",
            "((_ is cons) $L)",
            "((_ is nil) $L)",
            "(bvult $V $V)",
            "(bvule $V $V)",
            "(bvugt $V $V)",
            "(bvuge $V $V)",
            "(bvslt $V $V)",
            "(bvsle $V $V)",
            "(bvsgt $V $V)",
            "(bvsge $V $V)",
        ],
    ),
    (
        'I',
        &[
            "(+ $I $I $I)",
            "(- $I)",
            "(- $I $I $I)",
            "(* $I $N)",
            "(div $I $N)",
            "(mod $I $N)",
            "(abs $I)",
            "(to_int $R)",
            "(ite $B $I $I)",
            "(select $A $I)",
            "(twice $I)",
            "(bv2nat $V)",
            "(let ((i $I) (j $I)) (let ((i j) (j i)) (- i j)))",
            "(hd (cons $I $L))",
            "(match $L ((nil $I) ((cons h t) (+ h $I))))",
        ],
    ),
    (
        'R',
        &[
            "(+ $R $R)",
            "(- $R)",
            "(- $R $R $R)",
            "(* $R $Q)",
            "(/ $R $Q $Q)",
            "(to_real $I)",
            "(ite $B $R $R)",
        ],
    ),
    (
        'V',
        &[
            "(bvnot $V)",
            "(bvneg $V)",
            "(bvand $V $V $V)",
            "(bvor $V $V)",
            "(bvxor $V $V)",
            "(bvnand $V $V)",
            "(bvnor $V $V)",
            "(bvxnor $V $V)",
            "(bvadd $V $V $V)",
            "(bvsub $V $V)",
            "(bvmul $V $V)",
            "(bvudiv $V $V)",
            "(bvurem $V $V)",
            "(bvsdiv $V $V)",
            "(bvsrem $V $V)",
            "(bvsmod $V $V)",
            "(bvshl $V $V)",
            "(bvlshr $V $V)",
            "(bvashr $V $V)",
            "((_ extract 5 2) (concat $V $V))",
            "((_ zero_extend 3) (bvcomp $V $V))",
            "((_ sign_extend 2) ((_ extract 3 2) $V))",
            "((_ repeat 2) ((_ extract 1 0) $V))",
            "((_ rotate_left 5) $V)",
            "((_ rotate_right 1) $V)",
            "((_ int2bv 4) $I)",
        ],
    ),
    ('L', &["(cons $I $L)", "(tl (cons $I $L))", "(ite $B $L $L)"]),
    ('A', &["(store $A $I $I)"]),
];

/// Forms whose value depends on the model.
const OPEN: &[(char, &[&str])] = &[
    (
        'B',
        &[
            "b",
            "(= $U $U)",
            "(= $A $A)",
            "(= $I $I)",
            "(above $I)",
            "(forall ((i Int)) $B)",
            "(exists ((i Int) (b Bool)) $B)",
            "(forall ((u U)) (= u $U))",
            "(let ((b $B) (i $I)) $B)",
        ],
    ),
    (
        'I',
        &[
            "i",
            "(f $I)",
            "(div $I $I)",
            "(mod $I $I)",
            "(div $I 0)",
            "(mod $I 0)",
            "(hd $L)",
            "(* $I $I)",
        ],
    ),
    ('R', &["r", "(/ $R $R)", "(/ $R 0.0)"]),
    ('V', &["v"]),
    ('L', &["l", "(tl $L)"]),
    ('A', &["a"]),
    ('U', &["(g $U $I)"]),
];

const LEAVES: &[(char, &[&str])] = &[
    ('B', &["true", "false"]),
    ('I', &["0", "1", "2", "7", "(- 1)", "(- 7)", "18"]),
    ('N', &["1", "2", "3", "(- 2)", "(- 5)"]),
    ('R', &["0.0", "1.0", "2.50", "(- 0.25)", "(- 3.0)"]),
    ('Q', &["2.0", "0.5", "(- 3.0)"]),
    ('V', &["#x0", "#x1", "#b0010", "#x3", "(_ bv7 4)", "#x8", "#xb", "#xF"]),
    ('L', &["nil", "(cons 1 nil)"]),
    ('A', &["((as const (Array Int Int)) 3)"]),
    ('U', &["u"]),
];

struct Generator {
    state: u64,
    open: bool,
}

fn setting(name: &str) -> u64 {
    std::env::var(name).map_or(1, |value| value.parse().expect(name))
}

impl Generator {
    fn new(open: bool) -> Generator {
        Generator { state: setting("HOLM_SEED"), open }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % bound
    }

    fn term(&mut self, sort: char, depth: usize) -> String {
        let table = match depth {
            // cvc5 refuses some equations between constant arrays.
            _ if self.open && sort == 'A' && depth == 0 => OPEN,
            _ if self.open && self.below(2) == 0 => OPEN,
            0 => LEAVES,
            _ => DETERMINED,
        };
        let forms = table.iter().chain(LEAVES).find(|entry| entry.0 == sort).unwrap().1;
        match forms[self.below(forms.len())] {
            form if depth == 0 && form.contains('$') => self.term(sort, 0),
            form => self.fill(form, depth.saturating_sub(1)),
        }
    }

    fn fill(&mut self, form: &str, depth: usize) -> String {
        let mut pieces = form.split('$');
        let start = pieces.next().unwrap().to_string();
        pieces.fold(start, |text, piece| {
            text + &self.term(piece.as_bytes()[0].into(), depth) + &piece[1..]
        })
    }
}

/// Runs each formula past holm and both solvers. Returns holm's status and the solvers' answers.
fn compare(formulas: &[String]) -> Vec<(String, [String; 2])> {
    let queries =
        formulas.iter().map(|formula| format!("(push 1) (assert {formula}) (check-sat) (pop 1)\n"));
    let script = PRELUDE.to_string() + &queries.collect::<String>();
    let answers =
        ["z3 -in -t:300", "cvc5 --lang=smt2 --incremental --tlimit-per=300"].map(|line| {
            let words: Vec<&str> = line.split(' ').collect();
            let answers = run(Command::new(words[0]).args(&words[1..]), &script);
            assert_eq!(
                answers.lines().len(),
                formulas.len(),
                "{line}: {}{}",
                answers.stdout,
                answers.stderr
            );
            answers.stdout.lines().map(String::from).collect::<Vec<_>>()
        });
    let ours = prove(&script, "--steps 300000");
    assert_eq!(ours.lines().len(), formulas.len());
    let judge = |(index, (status, line)): (usize, (String, &str))| {
        let theirs = answers.each_ref().map(|answers| answers[index].clone());
        let contradicts = |answer: &String| {
            matches!((&*status, &**answer), ("proved", "sat") | ("refuted", "unsat"))
        };
        let contradicted = theirs.iter().any(contradicts);
        assert!(status != "error" && !contradicted, "{}\n{theirs:?} {line}", formulas[index]);
        (status, theirs)
    };
    ours.field("status").into_iter().zip(ours.lines()).enumerate().map(judge).collect()
}

#[test]
fn every_operator_has_the_solvers_value() {
    let mut generator = Generator::new(false);
    let mut terms = Vec::new();
    for (_, forms) in DETERMINED.iter().filter(|(sort, _)| *sort != 'A') {
        for round in 0..4 * setting("HOLM_ROUNDS") as usize {
            terms.extend(forms.iter().map(|form| generator.fill(form, round % 4 / 3)));
        }
    }
    let requests: String =
        terms.iter().map(|term| format!("(eval {term}) (echo \";\")\n")).collect();
    let values =
        run(Command::new("z3").arg("-in"), &format!("{PRELUDE} (check-sat) {requests}")).stdout;
    let claims = terms.iter().zip(values.strip_prefix("sat").unwrap().split(';')).flat_map(
        |(term, value)| {
            ["=", "distinct"].map(|relation| format!("({relation} {term} {})", value.trim()))
        },
    );
    let claims: Vec<String> = claims.collect();
    let mut missed = Vec::new();
    for (claim, (status, answers)) in claims.iter().zip(compare(&claims)) {
        let is_false = claim.starts_with("(distinct");
        assert_eq!(answers, [if is_false { "unsat" } else { "sat" }; 2], "{claim}");
        missed.extend((status != if is_false { "proved" } else { "refuted" }).then_some(claim));
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn no_verdict_contradicts_a_solver() {
    let mut generator = Generator::new(true);
    let problems =
        (0..300 * setting("HOLM_ROUNDS")).map(|_| generator.fill("(and $B (not $B))", 3));
    let verdicts = compare(&problems.collect::<Vec<_>>());
    let proved = verdicts.iter().filter(|(status, _)| status == "proved").count();
    let unsatisfiable = verdicts.iter().filter(|(_, answers)| answers[0] == "unsat").count();
    assert!(proved > 50 && proved * 10 >= unsatisfiable * 9, "{proved} of {unsatisfiable}");
    let refuted = verdicts.iter().filter(|(status, _)| status == "refuted").count();
    let satisfiable = verdicts.iter().filter(|(_, answers)| answers[0] == "sat").count();
    assert!(refuted > 50 && refuted * 2 >= satisfiable, "{refuted} of {satisfiable}");
}

#[test]
fn a_solver_confirms_each_law_of_strings() {
    let laws = include_str!("../../../formats/src/smtlib/strings.smt2");
    for law in laws.lines().filter(|line| !line.starts_with(';')) {
        let script = format!("(set-logic ALL) (assert (not {law})) (check-sat)");
        let answer = run(
            Command::new("cvc5").args(["--lang=smt2", "--strings-exp", "--tlimit=60000"]),
            &script,
        );
        assert_eq!(answer.lines(), ["unsat"], "{law}");
    }
}
