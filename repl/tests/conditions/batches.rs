//! Many files and goals at once.

use std::process::Command;

use tempfile::{TempDir, tempdir};

use crate::{HOLM, INVALID, VALID, holm, pigeonhole, prove, run, write};

fn folder_of(scripts: &[&str]) -> TempDir {
    let folder = tempdir().unwrap();
    for (index, script) in scripts.iter().enumerate() {
        write(folder.path(), &format!("{index}.smt2"), script);
    }
    folder
}

#[test]
fn the_exit_status_tells_the_worst_verdict() {
    for (script, code) in
        [(VALID, 0), (INVALID, 1), ("(assert x) (check-sat)", 2), ("(assert true)", 2), ("", 2)]
    {
        assert_eq!(prove(script, "").code, Some(code), "{script}");
    }
    for usage in [
        "prove",
        "prove missing.smt2",
        "prove --shard 3/2 .",
        "prove --solvers yices .",
        "prove --timeout=-1 .",
    ] {
        assert_eq!(run(&mut holm(usage), "").code, Some(2), "{usage}");
    }
    assert_eq!(run(holm("prove").arg(tempdir().unwrap().path()), "").code, Some(2));
}

#[test]
fn verdicts_keep_the_order_of_the_input() {
    let many = format!("(push) {VALID} (pop) (push) {INVALID} (pop)").repeat(20);
    let folder = folder_of(&[&many, VALID, "(", INVALID]);
    let run = run(holm("prove --json --solvers none --jobs 4").arg(folder.path()), "");
    let expected =
        [&["proved", "refuted"].repeat(20)[..], &["proved", "error", "refuted"]].concat();
    assert_eq!(run.field("status"), expected);
    assert_eq!(run.field("goal")[39], "goal 40");
}

#[test]
fn a_goal_over_its_limits_costs_only_that_goal() {
    let script = format!("(push) {} (check-sat) (pop) {VALID}", pigeonhole());
    let run = prove(&script, "--timeout 1");
    assert_eq!(run.field("status"), ["unknown", "proved"]);
    assert!(run.field("message")[0].starts_with("timed out"));

    let doubling = (1..40).map(|n| {
        format!("(define-fun f{n} ((x Int)) Int (+ (f{0} (+ x 1)) (f{0} (* x 2))))", n - 1)
    });
    let huge =
        format!("(define-fun f0 ((x Int)) Int x) {} (check-sat)", doubling.collect::<String>());
    let folder = folder_of(&[&huge, VALID]);
    let run =
        crate::run(holm("prove --json --solvers none --jobs 1 --memory 40").arg(folder.path()), "");
    assert!(run.field("message")[0].contains("out of memory"), "{}", run.stdout);
    assert_eq!(run.field("status")[1], "proved");
}

#[test]
fn people_get_a_table_and_ci_gets_junit() {
    let folder = folder_of(&[VALID, INVALID, "(assert |<&\">|) (check-sat)"]);
    let run = run(holm("prove --solvers none --junit report.xml .").current_dir(folder.path()), "");
    assert!(
        run.stdout.contains("verdict   goals") && run.stdout.contains("1 of 3 proved"),
        "{}",
        run.stdout
    );
    assert_eq!(run.stderr, "", "no progress bar without a terminal");
    let xml = std::fs::read_to_string(folder.path().join("report.xml")).unwrap();
    assert!(xml.contains(r#"tests="3" failures="1" errors="1""#), "{xml}");
    assert!(xml.contains("&lt;&amp;&quot;&gt;"), "{xml}");
}

#[test]
fn a_terminal_shows_progress() {
    let folder = folder_of(&[VALID, &(pigeonhole() + "(check-sat)")]);
    let mut command = holm("prove --solvers none --timeout 0.5");
    command.arg(folder.path()).env("TERM", "xterm");
    let mut terminal = rexpect::session::spawn_command(command, Some(30_000)).unwrap();
    terminal.exp_string("/2 files").unwrap();
    terminal.exp_string("of 2 proved").unwrap();
}

#[test]
fn gnu_parallel_spreads_shards_that_cover_each_file_once() {
    let folder = folder_of(&[VALID; 3]);
    let mut parallel = Command::new("parallel");
    parallel
        .args(["--will-cite", "-q", HOLM])
        .args("prove --json --shard {}/4 . ::: 1 2 3 4".split(' '));
    let run = run(parallel.current_dir(folder.path()).env("PARALLEL_HOME", folder.path()), "");
    let mut files = run.field("file");
    files.sort();
    assert_eq!(files, ["./0.smt2", "./1.smt2", "./2.smt2"]);
    assert_eq!(run.code, Some(0), "{}", run.stderr);
}

#[test]
fn a_certificate_is_reused_and_a_wrong_one_is_not_believed() {
    let folder = tempdir().unwrap();
    let options = format!("--certs {}", folder.path().display());
    assert_eq!(prove(VALID, &options).field("by"), ["smt"]);
    assert_eq!(prove(VALID, &options).field("by"), ["certificate"]);
    let files = || std::fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap().path());
    let first = std::fs::read(files().next().unwrap()).unwrap();
    let other = "(assert (= 1 2)) (check-sat)";
    prove(other, &options);
    files().for_each(|file| std::fs::write(file, &first).unwrap());
    assert_eq!(prove(other, &options).field("by"), ["smt"]);
}

#[test]
fn results_that_cannot_be_written_are_an_error_and_cost_no_older_report() {
    let folder = folder_of(&[VALID; 30]);
    write(folder.path(), "t.holm", "theorem t : true by trivial");
    for command in ["prove .", "check ."] {
        // Both streams go to a pipe that nobody reads any more.
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut closed = holm(command);
        closed.current_dir(folder.path()).stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(closed.status().unwrap().code(), Some(2), "{command}");
    }
    let report = write(folder.path(), "report.xml", "older");
    // A limit on the size of files fails writes as a full disk does.
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" prove --json --junit report.xml ."#;
    let full = run(Command::new("bash").args(["-c", script, HOLM]).current_dir(folder.path()), "");
    assert!(full.stderr.contains("cannot write report.xml"), "{}", full.stderr);
    assert_eq!((full.code, full.field("status").len()), (Some(2), 30));
    assert_eq!(std::fs::read_to_string(report).unwrap(), "older");
}

#[test]
fn a_report_goes_into_a_pipe_and_does_not_replace_it() {
    let folder = folder_of(&[VALID]);
    let pipe = folder.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn({
        let pipe = pipe.clone();
        move || std::fs::read_to_string(pipe).unwrap()
    });
    assert_eq!(run(holm("prove --junit pipe .").current_dir(folder.path()), "").code, Some(0));
    assert!(!pipe.is_file());
    assert!(reader.join().unwrap().contains(r#"tests="1""#));
}

#[test]
fn piped_goals_outlive_a_worker_that_hangs() {
    // To read a pipe that nobody writes to cannot be interrupted.
    let folder = tempdir().unwrap();
    assert!(Command::new("mkfifo").arg(folder.path().join("a.holm")).status().unwrap().success());
    let script = format!("(push) {VALID} (pop) (assert x) (check-sat)");
    // A shard does not list the unused proofs at its end, which would read that pipe again.
    let options = format!("--timeout 0.5 --shard 1/2 --proofs {}", folder.path().display());
    let run = prove(&script, &options);
    assert_eq!(run.field("status"), ["unknown", "error"]);
    assert!(run.field("message")[1].contains("`x`"), "{}", run.stdout);
}

#[test]
fn a_late_verdict_on_a_tptp_problem_has_its_status() {
    let folder = tempdir().unwrap();
    assert!(Command::new("mkfifo").arg(folder.path().join("stuck.p")).status().unwrap().success());
    let run = run(holm("prove --json --timeout 0.2 stuck.p").current_dir(folder.path()), "");
    assert_eq!((run.field("szs"), run.code), (vec!["Timeout".into()], Some(1)));
}
