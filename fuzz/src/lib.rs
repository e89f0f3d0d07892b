//! What the fuzz targets share.

mod mutation;

use std::sync::Once;
use std::time::Duration;

use holm_formats::sexp::Reader;
use holm_formats::smtlib::{Problem, Request, Script};
use holm_goal::Settings;
use holm_logic::interrupt;
pub use mutation::mutate_text;

/// Runs `work` with the library, under a time limit. So a hang is work that ignores `--timeout`.
pub fn limited(work: impl FnOnce()) {
    static LIBRARY: Once = Once::new();
    LIBRARY.call_once(|| holm_stdlib::load().expect("the library loads"));
    interrupt::with_timeout(Some(Duration::from_millis(100)), work);
}

/// Every tactic, and no external solver.
pub fn settings() -> Settings {
    Settings { registry: holm_tactics::registry(), ..Settings::default() }
}

/// Runs a script, past its errors as `holm smt` does, and shows each goal's number and problem.
pub fn each_problem(text: &[u8], mut visit: impl FnMut(&mut Script, usize, Problem)) {
    let (mut reader, mut script, mut goals) = (Reader::new(text), Script::default(), 0);
    while let Ok(Some(command)) = reader.read() {
        goals += usize::from(Script::is_query(&command));
        if let Ok(Request::Check(query)) = script.run(&command)
            && let Ok(problem) = script.problem(&query)
        {
            visit(&mut script, goals, problem);
        }
    }
}

/// The last problem of a script of the project's own.
pub fn problem(text: &str) -> Problem {
    let mut last = None;
    interrupt::apart(None, || each_problem(text.as_bytes(), |_, _, problem| last = Some(problem)));
    last.expect("the script has a goal")
}
