//! Inputs on which holm once panicked or hung. Most come from the targets in fuzz/.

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
