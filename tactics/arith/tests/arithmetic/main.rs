//! Arithmetic as users meet it: theorems checked against the library.

mod cost;
mod goals;
mod numerals;
mod random;

use std::path::Path;

use holm_goal::Settings;
use holm_lang::document::{Document, Importer, Report, SourceFile, When};

/// The reports on the declarations in `text`.
fn check(text: &str) -> Vec<Report> {
    holm_stdlib::load().unwrap();
    let settings = Settings { registry: holm_tactics::registry(), ..Settings::default() };
    let path = Path::new("test.holm");
    Document::new(path, &Importer::new(settings))
        .run_file(&SourceFile::new(path, text.into()), When::Now)
}

/// Why `tactic` does not prove `claim`, or `None` if it does.
fn failure(claim: &str, tactic: &str) -> Option<String> {
    let parameters = "(m n k : nat) (a b c d q r : int) (x y z w : real) (f : int -> int)";
    let report = check(&format!("theorem t {parameters} : {claim} by {tactic}")).remove(0);
    let error = report.error().map(|error| [vec![error.message], error.notes].concat().join("\n"));
    assert_eq!(report.verdict.is_proved(), error.is_none(), "{claim}");
    error
}

/// Every line of `claims` is proved.
fn proves(tactic: &str, claims: &str) {
    let claims = claims.lines().map(str::trim).filter(|claim| !claim.is_empty());
    let failures = claims.filter_map(|claim| Some(format!("{claim}\n{}", failure(claim, tactic)?)));
    let failures: Vec<_> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
