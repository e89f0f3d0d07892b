//! The REPL on a pseudo-terminal.

use rexpect::session::{PtySession, spawn_command};

use crate::{Desk, expect};

struct Terminal(PtySession);

impl Terminal {
    fn start(command: std::process::Command, prompt: &str) -> Terminal {
        let mut session = spawn_command(command, Some(60_000)).unwrap();
        session.exp_string(prompt).unwrap();
        Terminal(session)
    }

    /// Types `keys`, and waits for each of `parts`. Returns what came before the last.
    #[track_caller]
    fn press(&mut self, keys: &str, parts: &[&str]) -> String {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
        parts.iter().map(|part| self.0.exp_string(part).unwrap()).collect()
    }
}

#[test]
fn a_proof_with_several_lines_completion_and_history() {
    let desk = Desk::new();
    let mut terminal = Terminal::start(desk.holm(""), "holm> ");
    terminal.press("theorem t (p : bool) :\r", &["... "]);
    terminal.press("p -> p /\\ p\r", &["goal 1 of 1", "t> "]);
    terminal.press("intro premise; split\r", &["goal 2 of 2", "t> "]);
    terminal.press("exact (\r", &["... "]);
    terminal.press("\x03", &["t> "]);
    terminal.press("exac\t", &["t"]);
    terminal.press(" premi\t\r", &["goal 1 of 1", "t> "]);
    terminal.press("\x1b[A\r", &["Proved `t`", "holm> "]);
    terminal.press(":sav\t t.holm\r", &["Saved", "holm> "]);
    terminal.press("\x04", &[]);
    assert!(!terminal.0.exp_eof().unwrap().contains("Unsaved"));
    expect(desk.run("check t.holm", ""), 0, &["1 of 1"]);

    let mut again = Terminal::start(desk.holm(""), "holm> ");
    again.press("\x1b[A", &[":save t.holm"]);
}

#[test]
fn control_c_stops_the_tactic_and_keeps_the_state() {
    let holes = 0..16;
    let pigeons: Vec<_> = (0..=16).map(|pigeon| format!("a{pigeon}")).collect();
    let mut premises = Vec::new();
    for (index, pigeon) in pigeons.iter().enumerate() {
        premises.push(
            holes.clone().map(|hole| format!("{pigeon} {hole}")).collect::<Vec<_>>().join(" \\/ "),
        );
        for other in &pigeons[..index] {
            premises
                .extend(holes.clone().map(|hole| format!("~({pigeon} {hole} /\\ {other} {hole})")));
        }
    }
    let desk = Desk::new();
    let statement = format!("{} : {} -> false", pigeons.join(" "), premises.join(" -> "));
    desk.write("hard.holm", &format!("theorem hard {statement} by sorry"));
    let mut terminal =
        Terminal::start(desk.holm("repl --solvers none --timeout 0 hard.holm"), "hard> ");
    // The editor leaves bracketed paste when it hands the line over.
    terminal.press("smt (steps := 1000000000000)\r", &["\x1b[?2004l"]);
    std::thread::sleep(std::time::Duration::from_millis(500));
    terminal.press("\x03", &["interrupted", "hard> "]);
    terminal.press("intro first_premise\r", &["first_premise : a0 0"]);
}

#[test]
fn work_survives_a_crash() {
    let desk = Desk::new();
    let mut terminal = Terminal::start(desk.holm(""), "holm> ");
    terminal.press("theorem t (p : bool) : p -> p\r", &["goal 1", "t> "]);
    terminal.press("intro kept\r", &["goal 1", "t> "]);
    terminal.0.process_mut().kill(rexpect::process::Signal::SIGKILL).unwrap();

    let mut again = Terminal::start(desk.holm(""), "unsaved work: `");
    let command = again.press("", &["`"]);
    again.press("", &["holm> "]);
    again.press(&format!("{command}\r"), &["Opened `t`", "kept : p"]);
}

#[test]
fn colour_is_used_unless_it_is_unwanted() {
    let desk = Desk::new();
    let mut coloured = desk.holm("");
    coloured.env_remove("NO_COLOR");
    for (command, has_colour) in [(coloured, true), (desk.holm(""), false)] {
        let shown = Terminal::start(command, "holm> ").press("theorem t : true\r", &["|- true"]);
        assert_eq!(shown.contains("\x1b[0m"), has_colour);
    }
}
