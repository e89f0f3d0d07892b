//! Diagnostics for people, with the source that they speak of.

use std::cell::Cell;
use std::io::IsTerminal;
use std::ops::Range;

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind, Source};
use holm_lang::diagnostic::Diagnostic;
use holm_lang::document::SourceFile;

/// The most bytes in a line of source that is shown.
const LONGEST_LINE: usize = 1_000;

thread_local! {
    /// The index of the lines of the latest file, which may have many errors.
    static LAST_SOURCE: Cell<Option<Source<SourceFile>>> = const { Cell::new(None) };
}

/// Whether standard output takes colour.
pub fn has_colour() -> bool {
    std::io::stdout().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// An error, with its source lines and the goal on which a tactic failed.
pub fn error(file: &SourceFile, diagnostic: &Diagnostic) -> String {
    let name = file.path().display().to_string();
    let end = diagnostic.span.end.min(file.text().len());
    let place = (name.as_str(), diagnostic.span.start.min(end)..end);
    if touches_long_line(file.text(), place.1.clone()) {
        return format!("Error: {name}:{}: {}", file.line_at(place.1.start), plain(diagnostic));
    }
    let config = Config::new().with_index_type(IndexType::Byte).with_color(has_colour());
    let mut report = Report::build(ReportKind::Error, place.clone())
        .with_config(config)
        .with_message(&diagnostic.message)
        .with_label(Label::new(place).with_color(Color::Red).with_message("here"));
    report.with_helps(&diagnostic.notes);
    report
        .with_notes(diagnostic.goal.iter().map(|goal| format!("the goal is\n{}", goal.trim_end())));
    let is_same = |known: &Source<SourceFile>| std::ptr::eq(known.text(), file.text());
    let source = LAST_SOURCE.take().filter(is_same).unwrap_or_else(|| Source::from(file.clone()));
    let mut bytes = Vec::new();
    let written = report.finish().write_for_stdout((name.as_str(), &source), &mut bytes);
    LAST_SOURCE.set(Some(source));
    match written {
        Ok(()) => String::from_utf8_lossy(&bytes).into_owned(),
        Err(_) => plain(diagnostic),
    }
}

fn touches_long_line(text: &str, span: Range<usize>) -> bool {
    let (bytes, is_break) = (text.as_bytes(), |byte: &u8| matches!(byte, b'\n' | b'\r'));
    let start = bytes[..span.start].iter().rposition(is_break).unwrap_or(0);
    let end = bytes[span.end..].iter().position(is_break).map_or(bytes.len(), |at| span.end + at);
    bytes[start..end].split(is_break).any(|line| line.len() > LONGEST_LINE)
}

/// The words of a diagnostic alone.
pub fn plain(diagnostic: &Diagnostic) -> String {
    let lines = [&diagnostic.message].into_iter().chain(&diagnostic.notes).chain(&diagnostic.goal);
    lines.map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}
