//! `holm export` and `holm import`, with HOL Light's kernel as a second opinion.

use std::process::Command;

use crate::certificates::CONDITION;
use crate::checking::{DEVELOPMENT, Project};
use crate::{repository, run};

/// The line on which HOL Light's kernel accepts or rejects the article.
fn second_opinion(project: &Project, article: &str) -> String {
    let folder = repository().join("tests/hol-light");
    let mut command = Command::new(folder.join("kernel"));
    let reader = std::fs::read_to_string(folder.join("article.ml")).unwrap();
    let run = run(command.env("ARTICLE", project.path().join(article)), &reader);
    let verdict = run
        .lines()
        .into_iter()
        .find(|line| line.starts_with("ACCEPTED") || line.starts_with("REJECTED"));
    verdict.unwrap_or_else(|| panic!("{}{}", run.stdout, run.stderr)).into()
}

#[test]
fn another_kernel_accepts_the_whole_library() {
    let project = Project::new(&[]);
    let exported = project.run("export Std -o library.art");
    let count: usize =
        exported.stderr.split(' ').nth(1).and_then(|n| n.parse().ok()).expect(&exported.stderr);
    assert!(count > 1000);
    assert_eq!(second_opinion(&project, "library.art"), format!("ACCEPTED {count} theorems"));
}

#[test]
fn both_kernels_accept_what_is_exported_and_reject_it_once_tampered_with() {
    let arrays = "(declare-const |a \"1\".| (Array Int Int)) (declare-const |i\n| Int)
        (assert (not (= (store |a \"1\".| |i\n| (select |a \"1\".| |i\n|)) |a \"1\".|))) (check-sat)";
    let project =
        Project::new(&[("a.holm", DEVELOPMENT), ("b.smt2", CONDITION), ("c.smt2", arrays)]);
    for source in ["a.holm", "b.smt2", "c.smt2"] {
        assert_eq!(project.run(&format!("export {source} -o out.art")).code, Some(0));
        assert!(second_opinion(&project, "out.art").starts_with("ACCEPTED"));
        let imported = project.run("import out.art");
        assert!(imported.stdout.contains("other assumptions: 0"), "{}", imported.stdout);

        let article = std::fs::read_to_string(project.path().join("out.art")).unwrap();
        project.write("tampered.art", &article.replace("\ntrans\n", "\neqMp\n"));
        assert!(second_opinion(&project, "tampered.art").starts_with("REJECTED"));
        let refused = project.run("import tampered.art");
        assert!(
            refused.code == Some(2) && refused.stderr.contains("tampered.art:"),
            "{}",
            refused.stderr
        );
    }
}

#[test]
fn what_rests_on_an_assumption_is_not_exported() {
    for text in ["axiom a : 1 = 2", "theorem a : 1 = 2 by sorry", "theorem a : 1 = 2 by arith"] {
        let project = Project::new(&[("a.holm", text)]);
        assert_eq!(project.run("export a.holm -o out.art").code, Some(1));
        assert!(!project.path().join("out.art").exists());
    }
}

/// Stores the type `bool` under 0 and the variable `p` under 1.
const PRELUDE: &str = r#""bool" typeOp nil opType 0 def pop "p" 0 ref var 1 def pop"#;

pub fn article(version: &str, commands: &str) -> String {
    [version, PRELUDE, commands]
        .join(" ")
        .split_whitespace()
        .map(|word| format!("{word}\r\n"))
        .collect()
}

#[test]
fn an_article_uses_what_earlier_ones_prove_and_assumes_the_rest() {
    // Version 5 proves `c = fun p => p`, as the definition of `c`; version 6 takes that as given.
    let equation = r#"nil "=" const "->" typeOp "->" typeOp 0 ref 0 ref nil cons cons opType 2 def
        "->" typeOp 2 ref 0 ref nil cons cons opType nil cons cons opType constTerm
        3 ref 2 ref constTerm appTerm 1 ref 1 ref varTerm absTerm appTerm"#;
    let first = format!(
        r#""c" 1 ref 1 ref varTerm absTerm defineConst 4 def pop 3 def pop 4 ref {equation} thm"#
    );
    let second = format!(r#""c" const 3 def pop {equation} axiom sym sym {equation} thm"#);
    let project =
        Project::new(&[("1.art", &article("", &first)), ("2.art", &article("6 version", &second))]);
    let linked = project.run("import 1.art 2.art");
    assert!(
        linked.stdout.contains("2 theorems in 2 articles"),
        "{}{}",
        linked.stdout,
        linked.stderr
    );
    assert_eq!(linked.code, Some(0));
    let alone = project.run("import 2.art");
    assert!(alone.code == Some(1) && alone.stdout.contains("  assumes "), "{}", alone.stdout);
}

#[test]
fn a_bad_article_is_refused_with_its_line() {
    let cases = [
        ("", "pop", "15: the stack is empty"),
        ("", "7 ref", "16: nothing is stored under 7"),
        ("", "0 ref refl", "17: a term is needed, but the stack has a type"),
        ("", "1 ref varTerm refl sym", "19: this command needs version 6"),
        ("", "1 ref varTerm assume nil 1 ref varTerm thm", "23: the proof assumes"),
        ("", "\"open", "15: a name must end"),
        ("", "frobnicate", "15: there is no such command"),
        ("7 version", "", "2: holm reads versions 5 and 6"),
    ];
    for (version, commands, error) in cases {
        let run = Project::new(&[("a.art", &article(version, commands))]).run("import a.art");
        assert!(
            run.code == Some(2) && run.stderr.contains(&format!("a.art:{error}")),
            "{}",
            run.stderr
        );
    }
}
