//! The corners of SMT-LIB's meaning, where a wrong reading would give a wrong verdict.

use crate::prove;

const LIST: &str = "(declare-datatypes ((L 0)) (((nil) (cons (hd Int) (tl L)))))";
const GENERIC: &str = "(declare-datatypes ((L 1)) ((par (a) ((nil) (cons (hd a) (tl (L a)))))))";

fn expect(status: &str, scripts: &[&str]) {
    let all: String =
        scripts.iter().map(|script| format!("{script} (check-sat) (reset)\n")).collect();
    let run = prove(&all.replace("LIST", LIST).replace("GENERIC", GENERIC), "--steps 300000");
    assert_eq!(run.lines().len(), scripts.len(), "{}{}", run.stdout, run.stderr);
    for ((script, found), line) in scripts.iter().zip(run.field("status")).zip(run.lines()) {
        assert!(status.split(" or ").any(|allowed| allowed == found), "{script}\n{line}");
    }
}

#[test]
fn satisfiable_scripts_are_not_proved() {
    expect("refuted or unknown", &[
        // Division by zero is some function of the dividend, and another for each operator.
        "(assert (= (div 1 0) 7)) (assert (= (div 2 0) 8)) (assert (= (mod 1 0) (- 9)))",
        "(declare-const y Int) (assert (= y 0)) (assert (= (div 1 y) 7)) (assert (= (mod 1 y) 3))",
        "(assert (= (/ 1.0 0.0) 7.5)) (assert (= (div 1 (- 0)) 3))",
        "(declare-fun div0 (Int) Int) (assert (distinct (div0 1) (div 1 0)))",
        // Names.
        "(declare-const x Int) (assert (let ((x 1) (y x)) (distinct x y)))",
        "(declare-const x Int) (assert (let ((y x)) (exists ((x Int)) (distinct x y))))",
        "(assert (forall ((x Int)) (let ((y x)) (exists ((x Int)) (distinct x y)))))",
        "(declare-const x Int) (define-fun c () Int x) (assert (exists ((x Int)) (distinct x c)))",
        "(define-fun f ((y Int)) Bool (exists ((x Int)) (distinct x y))) (declare-const x Int) (assert (f x))",
        "(define-fun f ((y Int)) Bool (exists ((x Int)) (distinct x y))) (assert (forall ((x Int)) (f x)))",
        "(declare-const x Int) (define-fun g () Int x) (define-fun f ((x Int)) Int (- x g)) (assert (= (f 1) 5))",
        "(declare-fun abs (Int) Int) (assert (< (abs 1) 0))",
        "(declare-fun int.add (Int Int) Int) (assert (= (int.add 1 1) 3))",
        "(declare-const |1| Int) (assert (= |1| 2))",
        "(declare-const -1 Int) (assert (= -1 2))",
        "LIST (declare-fun is-nil (L) Bool) (assert (not (is-nil nil)))",
        "(push) (declare-const x Int) (assert (= x 1)) (pop) (declare-const x Int) (assert (= x 2))",
        "(push 2) (assert false) (pop 1)",
        "(assert false) (reset-assertions)",
        // A sort may have any size, whatever the sizes of the others.
        "(declare-sort U 0) (assert (forall ((a U) (b U)) (= a b)))",
        "(declare-sort S 1) (declare-sort S_Int 0) (assert (forall ((a S_Int) (b S_Int)) (= a b)))
         (assert (exists ((a (S Int)) (b (S Int))) (distinct a b)))",
        "(declare-sort S 1) (assert (forall ((a (S Int)) (b (S Int))) (= a b)))
         (assert (exists ((a (S Bool)) (b (S Bool))) (distinct a b)))",
        "(declare-datatype U ((u))) (declare-const a U) (assert (= a u))",
        // A selector may do anything with another constructor's value.
        "LIST (assert (= (tl nil) nil))",
        "LIST (assert (= (tl nil) (cons 1 nil)))",
        "GENERIC (assert (= (hd (as nil (L Int))) 4)) (assert (hd (as nil (L Bool))))",
        "(declare-datatype T ((leaf) (node (kids (Array Int T))))) (declare-const t T)
         (assert (= (select (kids t) 0) leaf)) (assert ((_ is node) t))",
        "(define-fun-rec f ((x Int)) Int (f x)) (assert (= (f 0) 5))",
        // Each instance of a lambda is a function of its own.
        "(declare-sort U 0) (assert (forall ((a U) (b U)) (= a b)))
         (define-fun one (par (t) (((w t)) (Array Int Bool))) (lambda ((i Int)) (forall ((a t) (b t)) (= a b))))
         (declare-const u U) (assert (select (one u) 0)) (assert (not (select (one true) 0)))",
        "(define-fun k ((c Int)) (Array Int Int) (lambda ((i Int)) c))
         (assert (distinct (select (k 1) 0) (select (k 2) 0)))",
        // Floats are not their own equality, and one string has many spellings.
        "(declare-const f Float32) (assert (not (fp.eq f f)))",
        r#"(assert (= "a" "\u{61}"))"#,
        r#"(assert (= (str.len "a""b") 3)) (assert (= (str.len "\u{61}") 1))"#,
        r#"(declare-fun str.len (String) Int) (assert (< (str.len "a") 0))"#,
        "(set-info :status unsat) (assert true) ; (assert false)\n",
        r#"(set-info :source |) (assert false) (|) (echo ") "" (assert false) (")"#,
    ]);
}

#[test]
fn unsatisfiable_scripts_are_proved() {
    expect(
        "proved",
        &[
            "(declare-const x Int) (assert (distinct |x| x))",
            "(declare-const x Int) (declare-const y Int) (assert (= x y)) (assert (distinct (div x 0) (div y 0)))",
            "(assert (not (=> false true false)))",
            "(assert (< 1 2 2))",
            "(declare-const n Int) (assert (distinct (* 2 (div (* n (+ n 1)) 2)) (* n (+ n 1))))",
            "(declare-const n Int) (assert (distinct (mod (- (* n n n) n) 3) 0))",
            "(assert (= ((_ int2bv 4) 2) #x0))",
            "(assert (or (bvsmul_noovfl #x4 #x2) (bvsmul_noudfl #x4 #xd) (not (bvsmul_noovfl #x4 #xd))))",
            "(declare-const c Int) (assert (forall ((x Int)) (= c x)))",
            "(declare-const n Int) (assert (forall ((m Int)) (=> (< n m) (distinct (mod m 5) 3))))",
            "(declare-const a Real) (declare-const b Real) (assert (< a b))
             (assert (forall ((z Real)) (or (<= z a) (<= b z))))",
            r#"(declare-const s String) (assert (or (= "a" "b") (= (str.++ "a" s "b") s)))"#,
            "(assert (! false :named a))",
            "(declare-const p Bool) (assert (or (! p :named q) false)) (assert (not q))",
            "(define-sort Pair (k) (Array k k)) (declare-const a (Pair Int)) (assert (distinct (select (store a 1 2) 1) 2))",
            "(declare-const a (Array Int Int Bool)) (assert (select (store a 1 2 false) 1 2))",
            "(assert (distinct (select (lambda ((x Int)) (+ x 1)) 2) 3))",
            "(declare-fun f (Int) Int) (declare-fun f (Bool) Int) (assert (distinct (f (> 1 0)) (f true)))",
            "(set-option :global-declarations true) (push) (declare-const x Int) (pop) (assert (< x x))",
            "(define-fun-rec f ((x Int)) Int (ite (<= x 0) 0 (+ 2 (f (- x 1))))) (assert (distinct (f 2) 4))",
            "(define-funs-rec ((even ((n Int)) Bool) (odd ((n Int)) Bool))
           ((or (= n 0) (odd (- n 1))) (and (> n 0) (even (- n 1))))) (assert (not (even 2)))",
            "LIST (declare-const l L) (assert (= l (cons 1 (cons 2 l))))",
            "LIST (assert (= nil (cons 1 nil)))",
            "LIST (declare-const l L) (assert (not (is-nil l))) (assert (not ((_ is cons) l)))",
            "LIST (assert (distinct 3 (match (cons 3 nil) ((nil 0) ((cons h t) h)))))",
            "LIST (assert (distinct 5 (match (cons 3 nil) ((other 5) ((cons h t) h) (nil 0)))))",
            "LIST (assert (distinct (cons 4 nil) ((_ update-field hd) (cons 3 nil) 4)))",
            "GENERIC (assert (distinct 1 (hd (hd (cons (cons 1 (as nil (L Int))) (as nil (L (L Int))))))))",
            "GENERIC (declare-datatype R ((rose (kids (L R))))) (declare-const r R)
         (assert (= r (rose (cons r (as nil (L R))))))",
            "(declare-datatypes (a) ((L nil (cons (hd a) (tl L))))) (assert (hd (cons false (as nil (L Bool)))))",
            "(declare-datatypes () ((C red green))) (declare-const c C) (assert (distinct c red green))",
            "(declare-fun id (par (a) (a) a)) (assert (par (a) (forall ((x a)) (= (id x) x))))
         (assert (or (id false) (distinct (id 1) 1)))",
            "(declare-const s String) (assert (= s \"a\")) (assert (distinct (str.len s) (str.len \"a\")))",
            "(declare-const f Float32) (assert (distinct (fp.add RNE f f) (fp.add roundNearestTiesToEven f f)))",
        ],
    );
}

#[test]
fn no_verdict_depends_on_an_ill_formed_command() {
    let scripts = [
        "(assert 1)",
        "(assert (= 1 true))",
        "(assert (not true false))",
        "(assert (= #x00 #b0))",
        "(assert (= ((_ extract 8 0) #x00) #b000000000))",
        "(declare-const x (_ BitVec 0))",
        "(assert (= (str.len 1) 1))",
        "(assert (= (div 1.0 2) 0))",
        "(assert undeclared)",
        "(declare-const x Int) (declare-const x Int)",
        "(declare-const x Int) (declare-const x Bool) (assert (= x x))",
        "(declare-fun and (Bool Bool) Bool)",
        "(define-fun f ((x Int)) Int (f x))",
        "(assert (forall ((x Int) (x Int)) true))",
        "(assert (forall ((x Int)) (! (> x 0) :named n))) (assert n)",
        "(push) (declare-const x Int) (pop) (assert (= x x))",
        "(pop 1)",
        "(reset-asertions)",
        "(declare-datatype S ((more (rest S))))",
        "(declare-datatype S ((more (rest (Array Int S)))))",
        "(declare-datatype T ((base) (set (members (Array T Bool)))))",
        "(declare-datatype P (par (a) ((p (members (Array a Bool)))))) (declare-datatype T ((base) (set (of (P T)))))",
        "LIST (assert (match nil ((nil true))))",
        "(declare-fun c (par (a) () Bool))",
    ];
    let scripts = scripts.map(|script| format!("{script} (assert false)"));
    expect("error", &scripts.each_ref().map(String::as_str));
}

#[test]
fn a_fault_has_its_place_and_ends_with_its_scope() {
    let run =
        prove("(push)\n  (assert (+ 1 true))\n(check-sat) (pop) (assert false) (check-sat)", "");
    assert_eq!(run.field("status"), ["error", "proved"]);
    assert!(run.field("message")[0].starts_with("line 2 column 12: "), "{}", run.stdout);
    assert!(run.field("message")[0].contains("expected sort Int, found Bool"));
    assert_eq!(run.code, Some(2));
}

#[test]
fn a_fault_that_no_goal_depends_on_is_still_reported() {
    for tail in ["(assert y)", "(assert", ")", "(push) (assert y) (pop)", "|open"] {
        let run = prove(&format!("(assert false) (check-sat) {tail}"), "");
        assert_eq!(run.field("status"), ["proved", "error"], "{tail}");
    }
}

#[test]
fn assumptions_and_conjectures_hold_for_one_query() {
    let script =
        "(declare-const p Bool) (assert p) (check-sat-assuming ((not p))) (prove p) (check-sat)";
    assert_eq!(prove(script, "").field("status"), ["proved", "proved", "refuted"]);
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let script = "\u{feff}; é\r\n(declare-const\tx Int)\r\n(assert (< x x)) ; old Mac\r(check-sat)";
    assert_eq!(prove(script, "").field("status"), ["proved"]);
    assert!(prove(script, "").stdout.contains(r#""line":4"#));
}

#[test]
fn deep_and_shared_terms_are_read() {
    let depth = 100_000;
    let deep = format!("(assert {}false{}) (check-sat)", "(not ".repeat(depth), ")".repeat(depth));
    assert_eq!(prove(&deep, "").field("status"), ["proved"]);
    let doubled = "(let ((x (f x x))) ".repeat(200) + "(distinct x x)" + &")".repeat(200);
    let shared =
        format!("(declare-fun f (Int Int) Int) (assert (exists ((x Int)) {doubled})) (check-sat)");
    assert_eq!(prove(&shared, "").field("status"), ["proved"]);
    assert!(prove(&"(".repeat(300_000), "").field("message")[0].contains("nest over"));
}

#[test]
fn many_terms_are_distinct() {
    let names = |order: &[usize]| order.iter().map(|n| format!(" (c {n})")).collect::<String>();
    let mut order: Vec<usize> = (0..2000).collect();
    let up = format!("(assert (distinct{}))", names(&order));
    order.reverse();
    let script = format!(
        "(declare-sort U 0) (declare-fun c (Int) U) {up} (assert (distinct{})) (check-sat)
         (assert (= (c 7) (c 1500))) (check-sat)",
        names(&order)
    );
    assert_eq!(prove(&script, "--steps 1000000").field("status"), ["refuted", "proved"]);
}
