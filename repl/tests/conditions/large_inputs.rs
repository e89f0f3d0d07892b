//! Inputs that are long, deep, or astronomical as trees, under caps on time and memory.

use holm_logic::certificate::{Digester, Reader, Sealed};

use crate::articles::article;
use crate::checking::Project;
use crate::{Run, capped, each, run};

const DEPTH: usize = 100_000;

/// A command on a file of this name and text. The caps are its only limits, unless it sets others.
fn on_file(command: &str, name: &str, text: &str) -> Run {
    let project = Project::new(&[(name, text)]);
    run(capped(command).arg(name).current_dir(project.path()), "")
}

fn prove(name: &str, text: &str) -> Run {
    on_file("prove --json --solvers none --jobs 1 --timeout 0", name, text)
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

const SYMBOLS: &str =
    "(declare-const x Int) (declare-fun f (Int) Int) (declare-fun g (Int Int) Int)";

#[test]
fn every_format_reads_terms_100000_deep() {
    let lets = nested("(let ((x (f x))) ", "(distinct x x)", ")", DEPTH);
    let binders = each(DEPTH / 10, |n| format!("(forall ((y{n} Int)) "));
    let quantified = format!("{binders}(< y0 y7){}", ")".repeat(DEPTH / 10));
    let (term, atom) = (nested("(f ", "x", ")", DEPTH), nested("f(", "a", ")", DEPTH));
    let sum = nested("(+ ", r#"<const name="x" local="true"> Int </const>"#, " 1)", DEPTH);
    let task = format!(
        r#"<theory><param name="x"> Int </param><lemma><prems/>
           <app><const name="HOL.eq"/>{sum}{sum}</app></lemma></theory>"#
    );
    for (name, text) in [
        ("lets.smt2", format!("{SYMBOLS} (assert {lets}) (check-sat)")),
        ("binders.smt2", format!("(assert {quantified}) (assert false) (check-sat)")),
        ("tip.smt2", format!("{SYMBOLS} (prove (= {term} {term}))")),
        ("deep.p", format!("fof(g, conjecture, p({atom}) => p({atom})).")),
        ("deep.why3xml", task),
    ] {
        assert_eq!(prove(name, &text).field("status"), ["proved"], "{name}");
    }
}

#[test]
fn what_is_past_a_limit_is_refused_by_name() {
    let doubling =
        |body: fn(usize) -> String| each(60, |n| format!("(define-sort S{} {})", n + 1, body(n)));
    let arrays = doubling(|n| format!("() (Array S{n} S{n})"));
    let pairs = doubling(|n| format!("(a) (S{n} (S{n} a))"));
    for (name, text, reason) in [
        ("a.smt2", format!("(define-sort S0 () Int) {arrays}"), "this sort is too large"),
        ("a.smt2", format!("(declare-sort S0 1) {pairs}"), "at most 1000 others"),
        ("a.smt2", "(declare-const w (_ BitVec 4000000000))".into(), "from 1 to 65536"),
        ("a.smt2", "(assert (= ((_ repeat 4000000000) #b1) #b1))".into(), "from 1 to 65536"),
        ("a.smt2", format!("(assert (< 0 {}))", "9".repeat(30_000)), "at most 20000 digits"),
        ("a.smt2", format!("(declare-fun f ({}) Int)", "Int ".repeat(200_000)), "100000 arguments"),
        ("a.p", format!("tff(a, axiom, $less(0, {})).", "9".repeat(30_000)), "20000 digits"),
        ("a.why3xml", "<app>".repeat(300_000), "nests over 250000 deep"),
    ] {
        let run = prove(name, &text);
        assert!(
            run.code == Some(2) && run.stdout.contains(reason),
            "{reason}: {:.500}",
            run.stdout
        );
    }
}

#[test]
fn long_literals_are_read() {
    let (digits, bits) = ("9".repeat(1000), "01".repeat(32_768));
    let script = format!(
        "(declare-const x Int) (declare-const w (_ BitVec 65536))
         (check-sat-assuming ((< (+ x {digits}) x)))
         (check-sat-assuming ((= w #b{bits}) (distinct w #x{})))",
        "5".repeat(16_384)
    );
    assert_eq!(prove("a.smt2", &script).field("status"), ["proved"; 2]);
}

#[test]
fn definitions_that_double_are_not_expanded_for_ever() {
    let chain = each(40, |n| format!("(define-fun h{} ((y Int)) Int (h{n} (h{n} y)))", n + 1));
    let script = format!(
        "{SYMBOLS} (define-fun h0 ((y Int)) Int (f y)) {chain}
         (assert (< (h40 x) (h40 x))) (check-sat)"
    );
    assert_eq!(prove("a.smt2", &script).field("status"), ["proved"]);
}

#[test]
fn a_large_distinct_means_the_same_inside_a_formula() {
    let status = |count: usize, assertion: &str| {
        let constants = each(count, |n| format!("(declare-const c{n} U)"));
        let assertion = assertion.replace("ALL", &each(count, |n| format!(" c{n}")));
        let script = format!("(declare-sort U 0) {constants} (assert {assertion}) (check-sat)");
        on_file("prove --json --solvers none --timeout 0 --steps 3000000", "a.smt2", &script)
            .field("status")
    };
    assert_eq!(status(5000, "(and (distinct ALL) (= c17 c4000))"), ["proved"]);
    for satisfiable in ["(and true (distinct ALL))", "(not (distinct ALL))"] {
        assert_eq!(status(400, satisfiable), ["refuted"], "{satisfiable}");
    }
    assert_ne!(status(400, "(exists ((u U)) (distinct u ALL))"), ["proved"]);
    assert_ne!(status(400, "(forall ((u U)) (distinct u ALL))"), ["refuted"]);
}

#[test]
fn reading_counts_against_the_time_limit() {
    // Each definition takes longer to read than the last, and the whole would take many minutes.
    let chain = each(20_000, |n| format!("(define-fun h{} ((y Int)) Int (h{n} (f y)))\n", n + 1));
    let slow = format!("{SYMBOLS} (define-fun h0 ((y Int)) Int y) {chain}");
    let slow =
        format!("{slow} {} (assert false)", "(assert (= x (h20000 (g x 1))))".repeat(20_000));
    for goals in [1, 3] {
        let script = format!("{slow} {}", "(check-sat)".repeat(goals));
        let run = on_file("prove --json --timeout 0.1", "a.smt2", &script);
        assert_eq!(run.field("message"), vec!["timed out while reading (see --timeout)"; goals]);
        assert_eq!(run.code, Some(1));
        let run = on_file("smt --timeout 0.1", "a.smt2", &script);
        assert_eq!((run.lines(), run.code), (vec!["unknown"; goals], Some(0)));
        assert!(run.stderr.starts_with("interrupted by timeout\n"));
    }
    let piped = format!("(push) {slow} (check-sat) (pop) (assert false) (check-sat)");
    assert_eq!(run(&mut capped("smt --timeout 1"), &piped).lines(), ["unknown", "unsat"]);
    let run = on_file("open --timeout 0.1", "a.smt2", &(slow + "(check-sat)"));
    assert!(run.code == Some(2) && run.stderr.contains("timed out after 0.1 s"), "{}", run.stderr);
}

#[test]
fn an_opened_goal_names_its_shared_parts_and_its_proof_counts() {
    let shared = nested("(let ((x (g x x))) ", "(and (< x 0) (< 0 x))", ")", 100);
    let project = Project::new(&[("a.smt2", &format!("{SYMBOLS} (assert {shared}) (check-sat)"))]);
    let opened = run(capped("open a.smt2").current_dir(project.path()), "");
    assert!(opened.stdout.contains("assume part2_def : part2 =") && opened.stdout.len() < 20_000);
    std::fs::create_dir(project.path().join("proofs")).unwrap();
    project.write("proofs/a.holm", &opened.stdout.replace("sorry", "smt"));
    let proved = project.run("prove a.smt2 --json --solvers none --proofs proofs");
    assert_eq!(proved.field("by"), ["proof proofs/a.holm"], "{}", proved.stdout);

    let bound = format!("{SYMBOLS} (assert (forall ((x Int)) {shared})) (check-sat)");
    assert!(on_file("open", "a.smt2", &bound).stderr.contains("too many to write"));
}

/// An article's commands for the type of functions between two stored types.
fn function(domain: u32, range: u32) -> String {
    format!(r#""->" typeOp {domain} ref {range} ref nil cons cons opType "#)
}

#[test]
fn an_article_may_share_terms_and_may_not_double_types() {
    let import = |options: &str, commands: &str| {
        on_file(&format!("import {options}"), "a.art", &article("6 version", commands))
    };
    let f =
        format!(r#"{} 2 def pop "f" {} var varTerm 2 def pop "#, function(0, 0), function(0, 2));
    let doubled = "2 ref 3 ref appTerm 3 ref appTerm 3 def pop ".repeat(200);
    let exported = "3 ref assume 3 ref nil cons 3 ref thm";
    let run = import("", &format!("{f} 1 ref varTerm 3 def pop {doubled} {exported}"));
    assert!(run.code == Some(0) && run.stdout.len() < 100_000, "{}", run.stderr);

    let variable = r#""a" varType 2 def pop "#;
    let written = format!("{} 2 def pop ", function(2, 2)).repeat(60);
    let subst = format!(
        r#""a" {} nil cons cons nil cons nil nil cons cons 3 ref subst 3 def pop "#,
        function(2, 2)
    );
    let instances = format!(r#""x" 2 ref var varTerm refl 3 def pop {}"#, subst.repeat(60));
    for commands in [written, instances] {
        let run = import("", &format!("{variable} {commands}"));
        assert!(run.stderr.contains("a type has more than 1048576 nodes"), "{}", run.stderr);
    }

    // Each round has twice as many different terms as the last.
    let instance = |name: String| {
        format!(
            r#"nil 1 ref 2 ref 1 ref varTerm appTerm "{name}" 0 ref var varTerm appTerm
               nil cons cons nil cons nil cons cons 3 ref subst appThm "#
        )
    };
    let round = |n| {
        format!("2 ref refl {} {} 3 def pop ", instance(format!("u{n}")), instance(format!("v{n}")))
    };
    let run =
        import("--memory 30", &format!("{f} 1 ref varTerm refl 3 def pop {}", each(60, round)));
    assert!(run.code == Some(2) && run.stderr.contains("out of memory"), "{}", run.stderr);
}

#[test]
fn a_certificate_may_not_double_types_or_unpack_without_bound() {
    // `'a`, `'a -> 'a`, `x : 'a` and `|- x = x`, and then the instance of the last theorem.
    let start = [0, 1, b'a', 3, 0, 0, 13, 1, b'x', 1, 20, 0];
    let block = [&start[..], &[26, 0, 1, 1, 0, 0].repeat(60)].concat();
    let cited = |_, _: &[u8]| Err(holm_logic::error!("nothing is cited"));
    let error =
        Reader { cited: &cited, given: &[], may_assume: false }.theorem(&block).unwrap_err();
    assert!(error.to_string().contains("a type has more than"), "{error}");

    let body = [&[0; 32][..], &(600_u32 << 20).to_le_bytes(), &vec![0; 3 << 20]].concat();
    let file = [b"holmcert\x01", &Digester::default().bytes(&body).finish()[..], &body].concat();
    let (env, claim) = (&holm_logic::library::env(), &holm_logic::connective::falsity());
    let obligation = holm_logic::certificate::Obligation { env, hypotheses: &[], claim };
    let error = Sealed::open(&file).unwrap().replay(obligation).unwrap_err();
    assert!(error.to_string().contains("unpacks to more than"), "{error}");
}
