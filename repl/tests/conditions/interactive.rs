//! Goals that people prove: `holm open`, `--save-failed` and `--proofs`, alone and under Why3.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::{TempDir, tempdir};

use crate::{Run, holm, repository, run, write};

/// A folder to work in, with holm registered for Why3 there.
struct Project(TempDir);

impl Project {
    fn new(registration: &str) -> Project {
        let project = Project(tempdir().unwrap());
        let registered = project.holm(&format!("register-why3 {registration}"), "");
        assert_eq!(registered.code, Some(0), "{}", registered.stderr);
        project
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn run(&self, mut command: Command, input: &str) -> Run {
        command.current_dir(self.path()).env("WHY3CONFIG", self.path().join("why3.conf"));
        run(command.env("XDG_CACHE_HOME", self.path().join("cache")), input)
    }

    fn holm(&self, arguments: &str, input: &str) -> Run {
        self.run(holm(arguments), input)
    }

    /// How many goals of a program Why3 reports valid, and how many it does not.
    fn why3(&self, program: &str) -> (usize, usize) {
        write(self.path(), "program.mlw", program);
        let mut command = Command::new("why3");
        command.args("prove -P holm -t 5 -a split_vc program.mlw".split(' '));
        let Run { stdout, stderr, .. } = self.run(command, "");
        assert!(stdout.contains("result is") && !stdout.contains("ailure"), "{stdout}{stderr}");
        let valid = stdout.matches("result is: Valid").count();
        (valid, stdout.matches("result is").count() - valid)
    }

    fn saved(&self) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(self.path().join("proofs")).unwrap();
        entries.map(|entry| entry.unwrap().path()).collect()
    }

    /// `holm prove` on a script, with the folder of proofs.
    fn prove(&self, script: &str, options: &str) -> Run {
        write(self.path(), "goal.smt2", script);
        let fixed = "--solvers none --steps 200000 --proofs proofs";
        self.holm(&format!("prove {fixed} {options} goal.smt2"), "")
    }

    /// Saves the goal of a script, and puts `steps` in place of its `sorry`.
    fn fill_in(&self, script: &str, steps: &str) -> PathBuf {
        assert_eq!(self.prove(script, "--save-failed proofs").code, Some(1));
        let path = self.saved().remove(0);
        std::fs::write(&path, read(&path).replace("sorry", steps)).unwrap();
        path
    }
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

const SORTED: &str = "\
have ordered : forall k, p <= k -> k < length a1 -> (elts a1).[p] <= (elts a1).[k] \
by { intro k from; induction k <;> smt }
smt
qed
:save
";

#[test]
fn a_proof_survives_edits_under_why3() {
    let project = Project::new("--proofs proofs --save-failed proofs");
    let program = include_str!("programs/selection.mlw");
    let (valid, open) = project.why3(program);
    let [saved] = &project.saved()[..] else { panic!("{open} goals are open") };
    let session = project.holm(&format!("repl {}", saved.display()), SORTED);
    assert_eq!(session.code, Some(0), "{}{}", session.stdout, session.stderr);
    let proof = read(saved);
    assert_eq!(project.why3(program), (valid + 1, 0));
    let edits = [
        ("      let ref least", "      invariant { 0 <= i }\n      let ref least"),
        ("  = for i", "  = if length a > 1 then for i"),
        ("  use array.Array", "  use list.Length\n  use array.Array"),
    ];
    for (old, new) in edits {
        assert!(program.contains(old));
        assert_eq!(project.why3(&program.replace(old, new)).1, 0, "{new}");
    }
    assert_eq!(project.saved().len(), 1);
    assert_eq!(project.why3(&program.replace("a[p] <= a[q]", "a[p] < a[q]")), (valid, 1));
    assert_eq!(read(saved), proof);
}

#[test]
fn the_examples_need_their_proofs_and_no_more() {
    let examples = repository().join("examples/why3");
    let with = Project::new(&format!("--proofs {}", examples.join("proofs").display()));
    let without = Project::new("");
    for name in ["doubling", "squares", "mirror", "lists"] {
        let program = read(&examples.join(name).with_extension("mlw"));
        assert_eq!((without.why3(&program).1, with.why3(&program).1), (1, 0), "{name}");
    }
}

#[test]
fn the_driver_keeps_what_a_task_means() {
    let program = include_str!("programs/meaning.mlw");
    let project = Project::new("--save-failed proofs");
    let open = program.matches("goal open").count();
    assert_eq!(project.why3(program).1, open);
    // The goals that are refuted are not saved.
    assert!(project.saved().iter().any(|path| read(path).contains("endless_inversion")));
    for path in project.saved() {
        let (name, text) = (path.file_name().unwrap().to_string_lossy().into_owned(), read(&path));
        assert!(name.starts_with("open"), "{name}");
        assert!(!text.contains("endless_induct"), "{text}");
    }
}

#[test]
fn a_predicate_has_a_rule_only_if_it_is_defined_alike_at_every_sort() {
    let project = Project::new("");
    for (rule, has_rule) in [("(=> (p x) (p x))", true), ("(=> (p 0) (p x))", false)] {
        let script = format!(
            "(declare-fun p (par (a) (a) Bool)) (assert-inductive (par (a) (forall ((x a)) {rule})))
             (assert (p true)) (check-sat)"
        );
        write(project.path(), "goal.smt2", &script);
        let text = project.holm("open goal.smt2", "").stdout;
        let found = ["theorem", "p_induct", "p_inversion"].map(|part| text.contains(part));
        assert_eq!(found, [true, has_rule, has_rule], "{text}");
    }
}

#[test]
fn a_fixed_point_that_is_not_the_least_is_no_counterexample() {
    let script = "(declare-fun p (Int) Bool) (assert-inductive (=> (p 0) (p 0)))
        (assert (p 0)) (check-sat)";
    assert_eq!(crate::prove(script, "").field("status"), ["unknown"]);
}

#[test]
fn the_plain_driver_is_still_there() {
    let (valid, open) = Project::new("--smtlib").why3(include_str!("programs/largest.mlw"));
    assert!(valid > 4 && open == 0);
}

const COUNTING: &str = "\
(declare-datatypes ((Nat 0)) (((Z) (S (pred Nat)))))
(declare-fun count (Nat) Int) (declare-const n Nat) (declare-const |odd name| Int)
;; Base
(assert (= (count Z) 0))
;; Step
(assert (forall ((k Nat)) (! (= (count (S k)) (+ (count k) 1)) :pattern ((count (S k))))))
(assert (< |odd name| 7))
;; Goal positive
;; File \"count.mlw\", line 3
(assert (not (<= 0 (count n))))
(check-sat)";

const BY_INDUCTION: &str = "induction n; case Z { smt } case S k ih { smt [Step] }";

#[test]
fn an_opened_goal_has_the_verifiers_names_and_checks() {
    let project = Project::new("");
    write(project.path(), "goal.smt2", COUNTING);
    assert_eq!(project.holm("open goal.smt2 -o goal.holm", "").code, Some(0));
    let text = read(&project.path().join("goal.holm"));
    for part in ["line 3", "assume Base : count Z = 0", "odd_name < 7", "theorem positive : 0 <="] {
        assert!(text.contains(part), "{text}");
    }
    let checked = project.holm("check --json goal.holm", "");
    assert!(checked.lines().len() == 1 && checked.stdout.contains("sorry"), "{}", checked.stdout);
    assert_eq!(project.holm("open goal.smt2 -o goal.holm", "").code, Some(2));
    let session = project.holm("repl goal.smt2", "cases n\n:undo\ninduction n <;> smt\nqed\n");
    assert_eq!(session.code, Some(0), "{}{}", session.stdout, session.stderr);
    assert!(session.stdout.contains("case S"), "{}", session.stdout);
}

#[test]
fn open_says_what_is_wrong_with_its_input() {
    let project = Project::new("");
    let cases = [
        ("a.smt2", "(check-sat) (check-sat)", "it has 2 goals"),
        ("a.smt2", "(declare-const x Int)", "no goal"),
        ("a.smt2", "(assert x) (check-sat)", "unknown symbol `x`"),
        ("a.why3xml", "<theory name=\"t\"><lemma>", "never closed"),
        ("a.why3xml", "<theory name=\"t\"></theory>", "does not end in a goal"),
    ];
    for (name, text, message) in cases {
        write(project.path(), name, text);
        let refused = project.holm(&format!("open {name}"), "");
        assert!(refused.code == Some(2) && refused.stderr.contains(message), "{}", refused.stderr);
    }
}

#[test]
fn a_lemma_is_matched_up_to_renaming_and_replayed() {
    let project = Project::new("");
    let path = project.fill_in(COUNTING, BY_INDUCTION);
    let proof = read(&path);
    let renamed = COUNTING.replace("count ", "size ").replace("Nat", "Peano").replace("7", "8");
    for script in [COUNTING, &renamed] {
        let proved = project.prove(script, "--json --save-failed proofs --certs certs");
        assert!(proved.field("by")[0].starts_with("proof proofs/positive-"), "{}", proved.stdout);
        assert_eq!(
            project.holm("verify --certs certs --proofs proofs goal.smt2", "").code,
            Some(0)
        );
    }
    assert_eq!(project.holm("verify --certs certs goal.smt2", "").code, Some(1));
    assert_eq!((read(&path), project.saved().len()), (proof, 1));
}

#[test]
fn the_nearest_script_is_rerun_or_the_change_is_shown() {
    let project = Project::new("");
    project.fill_in(COUNTING, BY_INDUCTION);
    let rerun =
        project.prove(&COUNTING.replace("k) 1)", "k) 2)").replace("Step", "Next"), "--json");
    assert!(rerun.field("by")[0].starts_with("script"), "{}", rerun.stdout);
    let wrong = project.prove(&COUNTING.replace("(+ (count k)", "(- (count k)"), "");
    assert_eq!(wrong.code, Some(1));
    assert!(wrong.stdout.contains("- Step") && wrong.stdout.contains("+ Step"), "{}", wrong.stdout);
    assert!(wrong.stderr.contains("no goal uses proofs/positive-"), "{}", wrong.stderr);
}

#[test]
fn a_proof_with_a_gap_or_a_further_assumption_proves_nothing() {
    let project = Project::new("");
    let path = project.fill_in(COUNTING, "exact cheat _");
    let text = read(&path);
    let cheats = [
        format!("axiom cheat (x : int) : 0 <= x\n{text}"),
        format!("theorem cheat (x : int) : 0 <= x by sorry\n{text}"),
        format!("theorem cheat (x : int) : 0 <= x by arith\n{text}"),
        text.replace("theorem positive", "assume cheat (x : int) : 0 <= x\ntheorem positive"),
    ];
    for cheat in cheats {
        std::fs::write(&path, &cheat).unwrap();
        assert_eq!(project.prove(COUNTING, "--save-failed proofs").code, Some(1), "{cheat}");
        assert_eq!(read(&path), cheat);
    }
}
