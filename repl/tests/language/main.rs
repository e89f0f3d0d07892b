//! The proof language and the REPL, run as users run them.

mod definitions;
mod hammer;
mod library;
mod loops;
mod manual;
mod meaning;
mod piped;
mod printing;
mod programs;
mod saved;
mod scale;
mod sections;
mod tactics;
mod terminal;
mod words;

use std::path::PathBuf;
use std::process::Command;

/// A scratch folder, which is holm's working folder and holds its history.
struct Desk(tempfile::TempDir);

/// An exit status, and all that was printed.
type Run = (i32, String);

impl Desk {
    fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn holm(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_holm"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env("XDG_STATE_HOME", self.path("state")).env("TERM", "xterm").env("NO_COLOR", "1");
        command
    }

    fn run(&self, arguments: &str, input: &str) -> Run {
        self.feed(self.holm(arguments), input)
    }

    fn feed(&self, mut command: Command, input: &str) -> Run {
        self.write("stdin", input);
        let stdin = std::fs::File::open(self.path("stdin")).unwrap();
        let output = command.stdin(stdin).output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    fn check(&self, source: &str) -> Run {
        self.write("checked.holm", source);
        self.run("check --solvers none checked.holm", "")
    }
}

/// Asserts the status of a run, and that it printed `parts` in this order.
#[track_caller]
fn expect((status, output): Run, expected: i32, parts: &[&str]) {
    assert_eq!(status, expected, "{output}");
    parts.iter().fold(output.as_str(), |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in its place in:\n{output}")).1
    });
}
