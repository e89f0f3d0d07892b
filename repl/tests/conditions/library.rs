//! The library's committed certificates against its sources.

use std::collections::BTreeSet;

use holm_logic::certificate::Digest;
use holm_logic::env::Event;
use holm_logic::{Space, axioms, library};
use holm_stdlib::Shelf;

use crate::checking::Project;
use crate::repository;

#[test]
fn the_embedded_certificates_are_those_that_the_sources_give() {
    let project = Project::new(&[]);
    std::os::unix::fs::symlink(
        repository().join("stdlib/theories"),
        project.path().join("theories"),
    )
    .unwrap();
    let run = project.run("library --folder .");
    assert_eq!(run.code, Some(0), "{}{}", run.stdout, run.stderr);
    let (built, embedded) =
        (Shelf::read(&project.path().join("certificates")).unwrap(), holm_stdlib::shelf().unwrap());
    assert!(built.theories().eq(embedded.theories()));
    for theory in built.theories() {
        let hashes = [&built, embedded].map(|shelf| shelf.get(theory).unwrap().0.source_hash);
        assert_eq!(hashes[0], hashes[1], "{theory} is stale: run `holm library`");
    }
    // The proofs may differ, since tactics change. What they prove may not.
    let (built, embedded) = (contents(&built), contents(embedded));
    assert_eq!(built.symmetric_difference(&embedded).next(), None, "run `holm library --fresh`");
}

/// Each name and attribute, with the digest of what it stands for.
fn contents(shelf: &Shelf) -> BTreeSet<(String, Digest)> {
    let read = || {
        shelf.install(shelf.theories()).unwrap();
        let describe = |event| match event {
            Event::Entry(entry) => (entry.name().to_string(), entry.digest().unwrap()),
            Event::Tag(tag) => (
                format!("{} {} {}", tag.entry.name(), tag.key, tag.value),
                tag.entry.digest().unwrap(),
            ),
        };
        library::env().events_since(0).map(describe).collect()
    };
    std::thread::scope(|scope| scope.spawn(read).join().unwrap())
}

#[test]
fn every_fact_replays_from_the_three_axioms() {
    holm_stdlib::load().unwrap();
    let env = library::env();
    let facts: Vec<_> = env.entries().filter(|entry| entry.space() == Space::Fact).collect();
    assert!(facts.len() > 1000);
    for entry in facts {
        assert_eq!(
            axioms::assumptions(&entry.fact().unwrap().thm().unwrap()),
            [],
            "{}",
            entry.name()
        );
    }
}
