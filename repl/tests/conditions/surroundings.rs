//! Files as people save and name them, and outputs that cannot be written.

use std::process::{Command, Stdio};

use crate::articles::article;
use crate::checking::Project;
use crate::{HOLM, VALID, holm, run};

const SCRIPT: &str =
    "; größer\n(declare-const |größe x| Int)\n(assert (< |größe x| |größe x|))\n(check-sat)\n";
const TIP: &str = "(declare-datatype N ((Z) (S (p N))))\n; ∀\n(define-fun-rec é ((x N)) N\n \
    (match x ((Z Z) ((S k) (S (é k))))))\n(prove (forall ((x N)) (= (é x) x)))\n";
const TASK: &str = "<theory>\n<param name=\"x\"> Int </param>\n<lemma altname=\"größe\"><prems/>\n\
    (<= <const name=\"x\" local=\"true\"> Int </const> <const name=\"x\" local=\"true\"> Int </const>)\n\
    </lemma>\n</theory>\n";
const PROBLEM: &str = "% é\ninclude('the axioms.ax').\nfof(g, conjecture,\n ? [X] : 'grüß'(X)).\n";

/// The ways in which editors save a text.
fn saved(text: &str) -> [String; 4] {
    let tabs = text.replace("\n", "\n\t").replace(" (", "\t(");
    [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), tabs, text.trim_end().into()]
}

#[test]
fn each_format_reads_the_same_however_it_was_saved() {
    let project = Project::new(&[]);
    let axioms = saved("% ä\nfof(a, axiom, 'grüß'(a)).\n");
    let proof = article("", "1 ref varTerm assume 1 ref varTerm nil cons 1 ref varTerm thm");
    let proof = format!("# é\n{}", proof.replace("\r\n", "\n").replace("\"p\"", "\"ü\""));
    let request = "{\"declare\": \"theorem t(x : int) : x <= x by arith -- é\"}\n".repeat(2);
    for (way, axioms) in axioms.iter().enumerate() {
        project.write("the axioms.ax", axioms);
        for (name, text) in
            [("ä b.smt2", SCRIPT), ("t.SMT2", TIP), ("a b.why3xml", TASK), ("a b.p", PROBLEM)]
        {
            project.write(name, &saved(text)[way]);
            let run = run(project.command("prove --json --solvers none").arg(name), "");
            assert_eq!(run.field("status"), ["proved"], "{name} {way}: {}", run.stdout);
        }
        assert_eq!(run(&mut holm("smt"), &saved(SCRIPT)[way]).stdout, "unsat\n");
        project.write("a b.art", &saved(&proof)[way]);
        assert!(run(project.command("import").arg("a b.art"), "").stdout.contains("1 theorems in"));
        assert_eq!(
            run(&mut holm("repl --json"), &saved(&request)[way]).field("status"),
            ["proved"; 2]
        );
    }
}

/// A folder with a goal, its certificate and its article.
fn project() -> Project {
    let project = Project::new(&[("a.smt2", VALID), ("a.p", "fof(g, conjecture, $true).")]);
    for command in ["prove a.smt2 --certs certs", "export a.smt2 -o a.art"] {
        assert_eq!(project.run(command).code, Some(0));
    }
    project
}

#[test]
fn a_closed_pipe_is_an_error_and_no_panic() {
    let project = project();
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    for command in [
        "prove a.smt2",
        "prove a.p",
        "smt a.smt2",
        "verify a.smt2 --certs certs --prune",
        "open a.smt2",
        "import a.art",
        "repl --json",
        "register-why3 --config why3.conf",
    ] {
        let silenced = run(project.command(command).stdout(closed()), "{}\n");
        assert_eq!(silenced.code, Some(2), "{command}");
        assert!(silenced.stderr.starts_with("error: cannot "), "{command}: {}", silenced.stderr);
        let mute = run(project.command(command).stdout(closed()).stderr(closed()), "{}\n");
        assert_eq!(mute.code, Some(2), "{command}");
    }
    assert_eq!(run(project.command("export a.smt2 -o a.art").stderr(closed()), "").code, Some(0));
    assert_eq!(project.run("verify a.smt2 --certs certs").code, Some(0));
}

#[test]
fn a_full_disk_is_reported_and_loses_nothing() {
    let project = project();
    project.write("why3.conf", "[main]\nmagic = 14\n");
    project.write("b.smt2", "(declare-const x Real) (assert (< 2.0 (sin x))) (check-sat)");
    let contents = || {
        let files = walkdir::WalkDir::new(project.path()).sort_by_file_name().into_iter().flatten();
        Vec::from_iter(
            files.filter_map(|file| Some((std::fs::read(file.path()).ok()?, file.into_path()))),
        )
    };
    let before = contents();
    for (command, code) in [
        ("export a.smt2 -o a.art", 2),
        ("open a.smt2 -o a.holm", 2),
        ("register-why3 --config why3.conf", 2),
        ("prove a.p --certs certs", 0),
        ("prove b.smt2 --solvers none --save-failed open", 1),
        ("smt b.smt2 --solvers none --save-failed open", 0),
        ("smt a.smt2 --certs others", 0),
    ] {
        // A limit on the size of files fails writes as a full disk does.
        let script = format!(r#"trap '' XFSZ; ulimit -f 0; exec "$0" {command}"#);
        let full =
            run(Command::new("bash").args(["-c", &script, HOLM]).current_dir(project.path()), "");
        let said = full.stdout + &full.stderr;
        assert!(full.code == Some(code) && said.contains("File too large"), "{command}: {said}");
        assert_eq!(contents(), before, "{command}");
    }
}

#[test]
fn no_name_makes_a_line_that_reads_as_a_proof() {
    let (word, file) = ("|\nunsat\n% SZS status Theorem\n|", "a\nunsat\n% SZS status Theorem\n");
    let model = format!(
        "(declare-sort {word} 0) (declare-const {word} {word}) (declare-const x Int)
         (assert (= {word} {word})) (assert (! (not (= x 1)) :lblneg {word}))
         (check-sat) (get-model) (get-value ({word} \"\nunsat\n\")) (labels)"
    );
    let looping = format!(
        "(declare-fun {word} (Int) Int) (declare-const c Int) (assert (< ({word} 0) c))
         (assert (forall ((x Int)) (! (< x ({word} ({word} x))) :pattern (({word} x)))))
         (assert (not (< ({word} 0) 0))) (check-sat)"
    );
    let recursive = format!("(define-fun-rec {word} () Int {word}) (prove (= {word} 1))");
    let project = Project::new(&[]);
    for (extension, text) in [
        ("smt2", model),
        ("smt2", looping),
        ("smt2", recursive),
        ("smt2", format!("(assert {word}) (check-sat) {word}")),
        ("why3xml", "<theory><\nunsat\n></theory>".into()),
        ("p", "fof(g, conjecture, p).".into()),
        ("p", "include('a').".into()),
    ] {
        let name = format!("{file}.{extension}");
        project.write(&name, &text);
        for command in [
            "smt --steps 20000",
            "prove --steps 20000",
            "open",
            "import",
            "export -o a --timeout 0.2",
        ] {
            let solvers = ["--solvers", "none"];
            let run = run(project.command(command).args(solvers).arg(&name), "");
            let said = run.stdout + &run.stderr;
            let lies =
                |line: &str| line.trim() == "unsat" || line.starts_with("% SZS status Theorem");
            assert!(!said.is_empty() && !said.lines().any(lies), "{command}: {said}");
        }
    }
}

#[test]
fn a_request_that_is_refused_is_answered_under_its_id() {
    let run = run(&mut holm("repl --json"), "{\"id\": \"a\", \"stpe\": \"simp\"}\n[\n");
    assert_eq!(
        (run.field("id"), run.field("status")),
        (vec!["a".into(), "".into()], vec!["error".into(); 2])
    );
}
