//! Verdicts as JUnit XML: a suite for each file and a case for each goal.

use super::Status;
use super::report::{Entry, details};

pub fn document(entries: &[Entry]) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += &format!("<testsuites name=\"holm\" {}>\n", totals(entries));
    for suite in entries.chunk_by(|a, b| a.file == b.file) {
        xml += &format!("  <testsuite name=\"{}\" {}>\n", escape(&suite[0].file), totals(suite));
        xml.extend(suite.iter().map(case));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn totals(entries: &[Entry]) -> String {
    let count = |status| entries.iter().filter(|entry| entry.outcome.status == status).count();
    let (tests, errors) = (entries.len(), count(Status::Error));
    let failures = tests - errors - count(Status::Proved);
    let time = entries.iter().fold(0.0, |time, entry| time + entry.outcome.seconds);
    format!("tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\" time=\"{time:.3}\"")
}

fn case(Entry { file, outcome }: &Entry) -> String {
    let (file, goal, time) = (escape(file), escape(&outcome.goal), outcome.seconds);
    let start = format!("    <testcase classname=\"{file}\" name=\"{goal}\" time=\"{time:.3}\"");
    let tag = match outcome.status {
        Status::Proved => return start + "/>\n",
        Status::Refuted | Status::Unknown => "failure",
        Status::Error => "error",
    };
    let (status, details) = (outcome.status.name(), escape(&details(outcome)));
    let message = details.lines().next().unwrap_or(status);
    format!("{start}><{tag} type=\"{status}\" message=\"{message}\">{details}</{tag}></testcase>\n")
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\n' | '\t' => escaped.push(character),
            // XML 1.0 has no way to write these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}
