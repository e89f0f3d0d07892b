//! `--certs` and `holm verify`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use holm_logic::certificate::{Citable, Reader, Writer};
use holm_logic::prelude::*;

use crate::checking::{DEVELOPMENT, Project};
use crate::{Run, run};

pub const CONDITION: &str = "(declare-fun f (Int) Int) (declare-const a Int)
    (assert (forall ((x Int)) (< x (f x)))) (assert (< (f (f a)) (+ a 2))) (check-sat)";

fn certified() -> Project {
    let project = Project::new(&[("a.holm", DEVELOPMENT), ("b.smt2", CONDITION)]);
    assert_eq!(project.run("check . --certs certs").code, Some(0));
    assert_eq!(project.run("prove . --certs certs").code, Some(0));
    project
}

fn verify(project: &Project, options: &str) -> Run {
    run(project.command(&format!("verify . --certs certs --json {options}")).env("PATH", ""), "")
}

fn stored(project: &Project) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths =
        std::fs::read_dir(project.path().join("certs")).unwrap().map(|file| file.unwrap().path());
    paths.map(|path| (path.file_name().unwrap().into(), std::fs::read(path).unwrap())).collect()
}

/// A seeded supply of numbers below a bound.
fn dice() -> impl FnMut(usize) -> usize {
    let mut state = 1_u64;
    move |sides| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % sides
    }
}

#[test]
fn verify_runs_no_tactic() {
    let project = certified();
    project.write("a.holm", &DEVELOPMENT.replace("arith", "no_such_tactic"));
    let run = verify(&project, "");
    assert_eq!(run.field("by"), ["certificate"; 4], "{}", run.stdout);
    assert_eq!(run.code, Some(0));
}

#[test]
fn verify_holds_certificates_to_the_source() {
    let project = certified();
    for (old, new) in
        [("2 * n", "3 * n"), ("n + n", "n + n + 0"), ("unfold double; arith", "sorry")]
    {
        project.write("a.holm", &DEVELOPMENT.replace(old, new));
        assert_eq!(
            verify(&project, "").field("status"),
            ["unknown", "unknown", "proved", "proved"],
            "{new}"
        );
    }
    project.write("a.holm", &DEVELOPMENT.replace("n - 2", "n + 2"));
    assert_eq!(verify(&project, "").field("status")[0], "error");
}

#[test]
fn bytes_are_stable_and_unrelated_edits_cause_no_churn() {
    let (project, before) = (certified(), stored(&certified()));
    assert_eq!(stored(&project), before);
    project.write(
        "a.holm",
        &format!(
            "-- New.\ntheorem new : 1 < 2 by arith\n{}",
            DEVELOPMENT.replace(" by ", "\r\n\tby ")
        ),
    );
    assert_eq!(project.run("check . --certs certs --fresh").code, Some(0));
    let after = stored(&project);
    assert_eq!(after.len(), before.len() + 1);
    assert!(before.iter().all(|(name, bytes)| after[name] == *bytes));

    project.write("a.holm", DEVELOPMENT);
    project.write("certs/notes.cert", "not holm's");
    assert_eq!(verify(&project, "--prune").code, Some(0));
    assert_eq!(stored(&project).len(), before.len() + 1);
    assert_eq!(verify(&project, "").code, Some(0));
}

#[test]
fn a_certificate_outlives_the_name_of_a_fact_that_it_cites() {
    let project = certified();
    project.write("a.holm", &DEVELOPMENT.replace("theorem double_eq", "theorem renamed"));
    assert_eq!(
        project.run("check . --certs certs --json -j 1").field("by"),
        ["script", "certificate", "certificate"]
    );
}

#[test]
fn a_bad_certificate_is_explained_and_then_replaced() {
    let project = Project::new(&[("b.smt2", CONDITION)]);
    project.run("prove . --certs certs");
    let (name, good) = stored(&project).pop_first().unwrap();
    let other = stored(&certified()).into_values().find(|bytes| *bytes != good).unwrap();
    let altered = [&good[..99], &[!good[99]], &good[100..]].concat();
    let later = [&good[..8], &[200], &good[9..]].concat();
    let cases = [
        (&good[..5], "cut short"),
        (&good[..100], "cut short"),
        (&altered, "altered"),
        (&other, "another goal"),
        (&later, "format 200"),
        (b"text, and no more", "not a certificate"),
    ];
    for (bytes, explanation) in cases {
        std::fs::write(project.path().join("certs").join(&name), bytes).unwrap();
        let run = verify(&project, "");
        assert!(run.field("message")[0].contains(explanation), "{}", run.stdout);
        assert_eq!(run.code, Some(1));
        assert_eq!(project.run("prove . --certs certs --json").field("by"), ["smt"]);
        assert_eq!(verify(&project, "").code, Some(0));
    }
}

#[test]
fn runs_that_share_a_folder_or_are_killed_leave_whole_certificates() {
    let goal = |n| {
        format!("(push 1) (declare-const x Int) (assert (< (+ x {n}) x)) (check-sat) (pop 1)\n")
    };
    let (project, mut roll) =
        (Project::new(&[("b.smt2", &(0..300).map(goal).collect::<String>())]), dice());
    for _ in 0..20 {
        let start =
            || project.command("prove . --certs certs").stdout(Stdio::null()).spawn().unwrap();
        for mut child in [start(), start()] {
            std::thread::sleep(Duration::from_micros(roll(15_000) as u64));
            child.kill().unwrap();
            child.wait().unwrap();
        }
        for message in verify(&project, "").field("message") {
            assert!(
                message.is_empty() || message.starts_with("there is no certificate"),
                "{message}"
            );
        }
    }
    assert_eq!(project.run("prove . --certs certs").code, Some(0));
    assert_eq!(verify(&project, "").code, Some(0));
}

/// The checksum would catch these, so they are made below it, in the block.
#[test]
fn no_mutation_of_a_proof_panics_or_assumes_anything() {
    holm_stdlib::load().unwrap();
    holm_logic::kernel::record_proofs(true);
    let mut roll = dice();
    for name in ["nat.add_comm", "int.mul_add", "not_not"] {
        let theorem = library::fact(name).unwrap().thm().unwrap();
        let (env, is_other) = (library::env(), |entry: &holm_logic::Entry| &**entry.name() != name);
        let key = |entry: &holm_logic::Entry| Ok(entry.name().as_bytes().to_vec());
        let mut writer = Writer::new(Citable::new(&env, &is_other), &key);
        writer.put_theorem(&theorem).unwrap();
        let block = writer.finish();
        let cited = |space, key: &[u8]| library::entry(space, &String::from_utf8_lossy(key));
        let reader = Reader { cited: &cited, given: &[], may_assume: false };
        assert_eq!(reader.theorem(&block).unwrap().concl(), theorem.concl());
        let mut refused = 0;
        for _ in 0..2000 {
            let (mut mutant, place) = (block.clone(), roll(block.len()));
            match roll(4) {
                0 => mutant.truncate(place),
                1 => drop(mutant.remove(place)),
                2 => mutant.insert(place, roll(40) as u8),
                _ => mutant[place] ^= 1 << roll(8),
            }
            match reader.theorem(&mutant) {
                Ok(other) => assert_eq!(holm_logic::axioms::assumptions(&other), []),
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 1000);
    }
}

/// These files were written by the first release. They must never be made again.
#[test]
fn certificates_of_format_1_still_replay() {
    let mut command = crate::holm("verify . --certs certificates --json");
    let run = run(command.current_dir(crate::repository().join("tests/format-1")), "");
    assert_eq!(run.field("by"), ["certificate"; 4], "{}", run.stdout);
}
