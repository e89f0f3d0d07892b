//! `holm check`: its verdicts, imports, assumptions, and the cache.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::{Run, holm, run, write};

/// A folder to work in, with a cache of its own.
pub struct Project(TempDir);

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: &str) {
        write(self.path(), name, text);
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = holm(arguments);
        command.current_dir(self.path()).env("XDG_CACHE_HOME", self.path().join("cache"));
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        run(&mut self.command(arguments), "")
    }

    /// `holm check` on `a.holm`, which gets this text.
    fn check(&self, text: &str, options: &str) -> Run {
        self.write("a.holm", text);
        self.run(&format!("check a.holm --json --solvers none {options}"))
    }
}

pub const DEVELOPMENT: &str = "
def double (n : int) : int := n + n
def down (n : int) : int := if n <= 0 then 0 else down (n - 2)
theorem double_eq (n : int) : double n = 2 * n by { unfold double; arith }
theorem double_even (n : int) : double n % 2 = 0 by { rw [double_eq]; arith }
theorem apart (p q : bool) : p /\\ q -> q by { intro h; exact h.2 }
";

#[test]
fn one_bad_declaration_hides_none_after_it() {
    let text = "theorem a : (1 +  theorem b : 1 = 2 by arith theorem c : x = 1 by arith
        theorem d : 1 = 1 by rfl  theorem e : 2 = 1 by exact b.symm";
    let run = Project::new(&[]).check(text, "");
    assert_eq!(run.field("goal"), ["a", "b", "c", "d", "e"]);
    assert_eq!(run.field("status"), ["error", "refuted", "error", "proved", "unknown"]);
    assert_eq!(run.code, Some(2));
}

#[test]
fn an_edit_reproves_only_what_it_affects() {
    let project = Project::new(&[]);
    assert_eq!(project.check(DEVELOPMENT, "-j 1").field("by"), ["script"; 3]);
    assert_eq!(project.check(DEVELOPMENT, "").field("by"), ["certificate"; 3]);
    assert_eq!(project.check(DEVELOPMENT, "--fresh -j 1").field("by"), ["script"; 3]);
    let proof = DEVELOPMENT.replace("double; arith", "double; ring");
    assert_eq!(project.check(&proof, "-j 1").field("by"), ["script", "certificate", "certificate"]);
    let definition = proof.replace("n + n", "n * 2");
    assert_eq!(project.check(&definition, "-j 1").field("by"), ["script", "script", "certificate"]);
}

#[test]
fn the_cache_never_changes_a_verdict() {
    let project = Project::new(&[]);
    let by_simp = "def one : int := 1  @[simp] theorem one_eq : one = 1 by rw [one]
        theorem t : one + one = 2 by simp";
    let edits = [
        (DEVELOPMENT, "theorem double_eq", "theorem renamed", ["proved", "unknown"]),
        (DEVELOPMENT, "unfold double; arith", "sorry", ["unknown", "unknown"]),
        (DEVELOPMENT, "n + n", "n + n + 1", ["refuted", "unknown"]),
        (by_simp, "@[simp]", "", ["proved", "unknown"]),
    ];
    for (text, old, new, verdicts) in edits {
        assert_eq!(project.check(text, "").code, Some(0));
        assert_eq!(
            project.check(&text.replace(old, new), "").field("status")[..2],
            verdicts,
            "{new}"
        );
    }
    for file in std::fs::read_dir(project.path().join("cache/holm")).unwrap() {
        std::fs::write(file.unwrap().path(), "rubbish").unwrap();
    }
    assert_eq!(project.check(DEVELOPMENT, "").code, Some(0));
    let mut without_cache = project.command("check a.holm");
    assert_eq!(run(without_cache.env("XDG_CACHE_HOME", "/dev/null"), "").code, Some(0));
}

#[test]
fn workers_that_share_a_file_report_in_order() {
    let step = |n| format!("theorem t{n} (x : int) : x < x + {n} + 1 by arith [t{} x]\n", n - 1);
    let text = "theorem t0 (x : int) : x < x + 1 by arith\n".to_owned()
        + &(1..60).map(step).collect::<String>();
    let run = Project::new(&[]).check(&text, "--jobs 4");
    assert_eq!(run.field("goal"), (0..60).map(|n| format!("t{n}")).collect::<Vec<_>>());
    assert_eq!(run.code, Some(0), "{}", run.stdout);
}

#[test]
fn sorry_and_axioms_mark_what_rests_on_them_through_imports_and_caches() {
    let base = "axiom given (p : bool) : p -> p  theorem gap : 1 = 2 by sorry";
    let user = "import Base  theorem a : true -> true by exact given true
        theorem b : 2 = 1 by exact gap.symm  theorem c : 1 = 1 by rfl";
    let project = Project::new(&[("Base.holm", base), ("a.holm", user)]);
    for _ in 0..2 {
        let run = project.run("check a.holm --axioms");
        assert_eq!(run.code, Some(1));
        for line in [
            "rests on the axiom `given`",
            "rests on `sorry` in `gap`",
            "three axioms alone",
            "axioms used: given",
            "used without proof: gap",
            "2 of 3 proved",
        ] {
            assert!(run.stdout.contains(line), "{line}\n{}", run.stdout);
        }
    }
}

#[test]
fn a_cycle_of_imports_is_named() {
    let run = Project::new(&[("A.holm", "import B"), ("B.holm", "import A")]).run("check A.holm");
    assert_eq!(run.code, Some(2));
    assert!(run.stdout.contains("the imports form a cycle"), "{}", run.stdout);
}

#[test]
fn watching_checks_again_when_an_import_changes() {
    let user = "import Base  theorem t : size = 1 by rw [size]";
    let project = Project::new(&[("Base.holm", "def size : int := 1"), ("a.holm", user)]);
    let mut command = project.command("check a.holm --watch --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut verdicts = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut notices = BufReader::new(child.stderr.take().unwrap()).lines();
    let (first, _) = (verdicts.next(), notices.next());
    project.write("Base.holm", "def size : int := 22");
    let second = verdicts.next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(first.unwrap().unwrap().contains("\"proved\""));
    assert!(second.unwrap().unwrap().contains("\"refuted\""));
}
