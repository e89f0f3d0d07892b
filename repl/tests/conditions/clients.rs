//! holm's other clients: an editor, a program, and a browser.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::checking::Project;
use crate::{HOLM, repository, run};

const SOURCE: &str = "/-- Twice the <script>number</script>. -/
def double (n : int) : int := n + n
theorem second (p q : bool) : p ∧ q → q by { intro both; exact both.2 }
theorem wrong : /- 😀 -/ double 2 = 5 by { unfold double; arith }
theorem gap (xs : list int) : length (reverse xs) = length xs by sorry
";

#[test]
fn neovim_gets_diagnostics_goals_definitions_and_proofs() {
    let project = Project::new(&[("é a.holm", SOURCE)]);
    let mut neovim = Command::new("nvim");
    neovim
        .args(["--headless", "-n", "-i", "NONE", "-u"])
        .arg(repository().join("editors/neovim/holm.lua"));
    neovim.arg("-S").arg(repository().join("repl/tests/conditions/editor.lua")).arg("+qall!");
    let folder = Path::new(HOLM).parent().unwrap().display();
    neovim.env("PATH", format!("{folder}:/usr/bin:/bin")).env("XDG_CACHE_HOME", project.path());
    let run = run(neovim.current_dir(project.path()), "");
    let arith = SOURCE.lines().nth(3).unwrap().find("arith").unwrap();
    let expected = [
        ("opened", &*format!("[3, {arith}, ")),
        ("opened", "`gap` uses `sorry`"),
        ("goal", r"both : p /\\ q\n|- q"),
        ("hypothesis", r"```holm\np /\\ q\n```"),
        ("doc", "double : int -> int"),
        ("doc", "Twice the"),
        ("own", r#""line": 1"#),
        ("library", "def list.reverse"),
        ("completion", r#"["both", "#),
        ("outline", r#"["double", "second", "wrong", "gap"]"#),
        ("hammered", " 1"),
        ("mended", " 0"),
    ];
    for (label, part) in expected {
        let is_shown =
            run.lines().iter().any(|line| line.starts_with(label) && line.contains(part));
        assert!(is_shown, "{label}: {part}\n{}{}", run.stdout, run.stderr);
    }
}

fn converse(requests: &[Value]) -> Vec<Value> {
    let input: String = requests.iter().map(|request| format!("{request}\n")).collect();
    let run = run(&mut crate::holm("repl --json --solvers none"), &input);
    run.lines().into_iter().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn statuses(answers: &[Value]) -> Vec<&str> {
    answers.iter().map(|answer| answer["status"].as_str().unwrap()).collect()
}

#[test]
fn a_program_branches_from_numbered_states() {
    let answers = converse(&[
        json!({"declare": "theorem t (p q : bool) : p /\\ q -> q"}),
        json!({"state": 1, "step": "intro h"}),
        json!({"state": 2, "step": "exact h.1"}),
        json!({"state": 2, "step": "sorry"}),
        json!({"state": 2, "step": "exact h.2", "id": "last"}),
        json!({"state": 3, "declare": "theorem u (p : bool) : p /\\ p -> p by exact t p p"}),
        json!({"forget": [2]}),
        json!({"state": 2, "step": "exact h.2"}),
        json!({"nonsense": 1}),
    ]);
    assert_eq!(
        statuses(&answers),
        ["open", "open", "error", "unknown", "proved", "unknown", "done", "error", "error"]
    );
    assert_eq!(answers[1]["goals"][0]["hypotheses"], json!([{"name": "h", "claim": "p /\\ q"}]));
    assert_eq!((&answers[4]["id"], &answers[5]["sorries"]), (&json!("last"), &json!(["t"])));
}

#[test]
fn a_timeout_or_a_cancellation_ends_only_its_request() {
    let ackermann = "def a (m n : nat) : nat := if m = 0 then n + 1 else if n = 0 then a (m - 1) 1 else a (m - 1) (a m (n - 1))";
    let answers = converse(&[
        json!({"declare": format!("{ackermann} theorem t : a 4 4 = a 4 4")}),
        json!({"state": 1, "step": "decide", "timeout": 0.001}),
        json!({"state": 1, "step": "decide", "timeout": 600, "id": 7}),
        json!({"cancel": 7}),
        json!({"state": 1, "step": "rfl"}),
    ]);
    assert_eq!(statuses(&answers), ["open", "timeout", "cancelled", "proved"]);
}

#[test]
fn the_protocols_example_is_what_holm_answers() {
    let page = std::fs::read_to_string(repository().join("docs/api.md")).unwrap();
    let lines = |mark: &'static str| page.lines().filter_map(move |line| line.strip_prefix(mark));
    let [requests, answers] = ["→ ", "← "].map(|mark| {
        lines(mark).map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>()
    });
    assert!(!answers.is_empty());
    assert_eq!(converse(&requests), answers);
}

#[test]
fn pages_link_names_show_goals_and_keep_users_text_as_text() {
    let user = "import \"<b>.holm\"\ntheorem twice : double 1 = 1 + 1 by rw [double]";
    let project = Project::new(&[("<b>.holm", SOURCE), ("index.holm", user)]);
    assert_eq!(project.run("doc . --no-library -o site --solvers none").code, Some(1));
    let page =
        |name: &str| std::fs::read_to_string(project.path().join("site").join(name)).unwrap();
    assert!(
        page("index-2.html")
            .contains("<a href=\"-b-.html#L2\" title=\"double : int -&gt; int\">double</a>")
    );
    assert!(
        page("-b-.html").contains("both : p /\\ q\n|- q") && page("-b-.html").contains("id=\"L2\"")
    );
    assert!(
        page("-b-.html").contains("&lt;script&gt;number") && !page("index.html").contains("<b>")
    );
    assert!(page("index.html").contains("<path") && page("entries.js").contains("index-2.html#L2"));
}

#[test]
fn the_doctor_tells_working_missing_and_broken_solvers_apart() {
    let doctor = |z3: &str| run(crate::holm("doctor").env("HOLM_Z3", z3), "");
    let (healthy, missing, broken) =
        (run(&mut crate::holm("doctor"), ""), doctor("/no/z3"), doctor("/bin/true"));
    assert!(healthy.lines().iter().all(|line| line.starts_with("works")), "{}", healthy.stdout);
    assert!(missing.stdout.contains("missing  z3") && missing.stdout.contains("apt install z3"));
    assert!(broken.stdout.contains("BROKEN   z3"), "{}", broken.stdout);
    assert_eq!([healthy.code, missing.code, broken.code], [Some(0), Some(0), Some(1)]);
}

#[test]
fn the_binary_works_alone_with_no_home_and_no_solver() {
    let project = Project::new(&[]);
    std::fs::hard_link(HOLM, project.path().join("holm"))
        .or_else(|_| std::fs::copy(HOLM, project.path().join("holm")).map(drop))
        .unwrap();
    for (command, example) in [("prove", "search.smt2"), ("check", "basics.holm")] {
        let mut holm = Command::new(project.path().join("holm"));
        holm.env_clear().env("HOME", "/dev/null").current_dir(project.path());
        assert_eq!(
            run(holm.arg(command).arg(repository().join("examples").join(example)), "").code,
            Some(0)
        );
    }
    assert!(run(&mut crate::holm("completions bash"), "").stdout.contains("--timeout"));
}

#[test]
fn a_repl_that_cannot_print_says_so() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let run = run(crate::holm("repl").stdout(full), "eval 1 + 1\n");
    assert!(run.code == Some(2) && run.stderr.contains("cannot print"), "{}", run.stderr);
}
