//! Inputs that could make holm panic, hang or misread. What the targets in fuzz/ find goes here.

use crate::checking::Project;
use crate::{capped, prove, run};

#[test]
fn a_match_on_a_datatype_that_was_refused_is_an_error() {
    let run =
        prove("(declare-datatype E ()) (declare-const e E) (assert (match e ())) (check-sat)", "");
    assert!(run.field("message")[0].contains("has no finite value"), "{}", run.stdout);
}

#[test]
fn a_failure_is_explained_without_running_an_exponential_function_for_ever() {
    let text =
        "theorem t (k : nat) : fib (k + 3) = fib (k + 1) + fib k + fib (k + 1) by simp [typo]";
    let project = Project::new(&[("a.holm", text)]);
    let run =
        run(capped("check --json --fresh --timeout 0 a.holm").current_dir(project.path()), "");
    assert_eq!(run.field("status"), ["unknown"]);
}

#[test]
fn an_empty_article_is_refused() {
    let project = Project::new(&[("a.art", "# nothing\n")]);
    assert!(project.run("import a.art").stderr.contains("a.art:1: the article holds no command"));
}

#[test]
fn an_article_may_nest_lists_deeper_than_the_stack() {
    let project = Project::new(&[("a.art", &format!("nil\n{}", "nil\ncons\n".repeat(5_000_000)))]);
    assert_eq!(run(capped("import a.art").current_dir(project.path()), "").code, Some(0));
}

#[test]
fn a_variable_of_a_task_may_not_capture_a_constant() {
    let (constant, variable) =
        (r#"<const name="x" local="true"> Int </const>"#, r#"<var name="x"> Int </var>"#);
    for (a, b) in [(constant, variable), (variable, constant)] {
        let task = format!(
            r#"<theory><param name="x"> Int </param><lemma><prems/>(= {a}{b})</lemma></theory>"#
        );
        let run = Project::new(&[("a.why3xml", &task)]).run("prove a.why3xml");
        assert!(run.stdout.contains("a variable hides `x`"), "{}", run.stdout);
    }
}
