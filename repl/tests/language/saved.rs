//! Source text as other systems and editors save it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Desk, expect};

const SOURCE: &str = "-- 😀\ndef 두배 (số ё e\u{301} : int) := số + ё + e\u{301}
theorem wrong (p : bool) : p by {\t/- 😀 -/ intro h   }";

/// `text` with each kind of line ending, with and without a byte-order mark.
fn forms(text: &str) -> impl Iterator<Item = String> {
    let ended = ["\n", "\r\n", "\r"].into_iter().map(|end| text.replace('\n', end));
    ended.flat_map(|text| [format!("\u{feff}{text}"), text])
}

#[test]
fn check_counts_lines_however_they_end() {
    for text in forms(SOURCE) {
        expect(Desk::new().check(&text), 1, &["checked.holm:3 wrong", "checked.holm:3:"]);
    }
}

#[test]
fn piped_commands_are_read_however_lines_end() {
    for text in forms(":unicode\ntheorem t (p : bool) : p -> p\n\tintro h\nexact h") {
        expect(Desk::new().run("repl", &text), 0, &["⊢ p → p", "Proved `t`"]);
    }
}

#[test]
fn a_saved_file_keeps_its_line_endings_and_may_have_a_quoted_name() {
    let desk = Desk::new();
    desk.write("my work.holm", "-- Mine.\r\ntheorem t : true by sorry\r\n");
    let input = ":open \"my work.holm\"\ntrivial\n:save \"my work.holm\"\n";
    expect(desk.run("repl", input), 0, &["Saved my work.holm"]);
    let saved = desk.read("my work.holm");
    assert!(saved.contains("trivial") && !saved.replace("\r\n", "").contains('\n'), "{saved:?}");
}

/// The first diagnostic that the language server gives for `text`.
pub fn first_diagnostic(mut server: std::process::Command, text: &str) -> Value {
    let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let document = json!({ "uri": "file:///my%20work.holm", "version": 1, "text": text });
    for message in [
        json!({ "id": 0, "method": "initialize", "params": { "capabilities": {} } }),
        json!({ "method": "initialized", "params": {} }),
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
    ] {
        let message = message.to_string();
        let framed = format!("Content-Length: {}\r\n\r\n{message}", message.len());
        server.stdin.as_ref().unwrap().write_all(framed.as_bytes()).unwrap();
    }
    let mut output = BufReader::new(server.stdout.take().unwrap());
    let first = loop {
        let header: Vec<String> = output.by_ref().lines().take(2).map(Result::unwrap).collect();
        let length = header[0].trim_start_matches("Content-Length: ").parse().unwrap();
        let message: Value = serde_json::from_reader(output.by_ref().take(length)).unwrap();
        if let Some(first) = message["params"]["diagnostics"].get(0) {
            break first.clone();
        }
    };
    server.kill().unwrap();
    server.wait().unwrap();
    first
}

#[test]
fn the_language_server_marks_a_step_and_nothing_after_it() {
    let last = SOURCE.lines().last().unwrap();
    let start = last.split_once("intro").unwrap().0.encode_utf16().count();
    let at = |character| json!({ "line": 2, "character": character });
    for text in forms(SOURCE) {
        let desk = Desk::new();
        let range = &first_diagnostic(desk.holm("lsp --solvers none"), &text)["range"];
        assert_eq!(*range, json!({ "start": at(start), "end": at(start + "intro h".len()) }));
    }
}
