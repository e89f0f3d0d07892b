//! A statement as a proof file: a section that assumes the hypotheses, and a theorem to fill in.

use std::io::Write;
use std::path::Path;

use holm_goal::{Goal, Settings};
use holm_lang::document::{Document, Importer};
use holm_lang::print::Printer;
use holm_logic::prelude::*;
use holm_syntax::ast::DeclarationKind;

use super::naming::identifier;
use super::sharing::MAX_SIZE;
use super::statement::Statement;

const WIDTH: usize = 100;

fn commented(text: &str) -> String {
    text.lines().map(|line| format!("-- {line}").trim_end().to_string() + "\n").collect()
}

/// `section name (x : T) ...`, filled into lines.
fn heading(name: &str, parameters: &[String]) -> String {
    let mut lines = vec![format!("section {name}")];
    for parameter in parameters {
        match lines.last_mut().filter(|line| line.len() + parameter.len() + 3 <= WIDTH) {
            Some(line) => *line += &format!(" ({parameter})"),
            None => lines.push(format!("  ({parameter})")),
        }
    }
    lines.join("\n") + "\n"
}

/// The file for `statement`, of which `goal` is the readable form, with a remark at its top.
pub fn document(statement: &Statement, goal: &Goal, remark: &str) -> Result<String> {
    if goal.terms().iter().any(|term| term.size() > MAX_SIZE) {
        fail!(
            "a quantifier holds over {MAX_SIZE} nodes once each `let` is expanded: too many to write"
        );
    }
    let (env, variables) = (library::env(), Vec::from_iter(goal.variables.iter().cloned()));
    let printer = Printer::new(&env).locals(&variables).width(WIDTH).limit(MAX_SIZE);
    let name = identifier(&statement.name, "goal");
    let target = printer.clone().width(WIDTH - 3).after("|- ", &goal.target);
    let parts = [&statement.notes.join("\n"), &target, remark].map(commented);
    let mut text =
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("--\n");
    text += &format!("\n{}", heading(&name, &printer.declarations(&variables)));
    let mut last = None;
    for (own, hypothesis) in statement.hypotheses.iter().zip(&goal.hypotheses) {
        if last.replace(own.group) != Some(own.group) {
            text += &format!("\n-- {}\n", own.group.heading());
        }
        text += &printer.after(&format!("assume {} : ", hypothesis.name), &hypothesis.claim);
        text += "\n";
    }
    let theorem = printer.after(&format!("theorem {name} : "), &goal.target);
    // The printer takes a reading that was interrupted for one that failed.
    interrupt::check_now()?;
    Ok(format!("{text}\n{theorem}\nproof\n  sorry\nqed\n\nend {name}\n"))
}

/// The file for `statement`, once it has been read back as the same hypotheses and target.
pub fn checked_document(statement: &Statement) -> Result<String> {
    let goal = statement.readable()?;
    let text = document(statement, &goal, "")?;
    let mut read = Document::new(Path::new("goal"), &Importer::new(Settings::default()));
    for declaration in holm_syntax::parse(&text) {
        if let DeclarationKind::Theorem(written, _) = &declaration.kind
            && read.state(&declaration, written).is_ok_and(|own| own.goal().terms() == goal.terms())
        {
            return Ok(text);
        }
        read.run(&declaration, 0);
    }
    fail!("the goal does not read back as it was written, which is a bug in holm")
}

/// Writes a file whole or not at all, and fails if there is one already.
pub fn new_file(path: &Path, text: &str) -> std::io::Result<()> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut file = tempfile::Builder::new().make_in(folder, create)?;
    file.write_all(text.as_bytes())?;
    file.persist_noclobber(path)?;
    Ok(())
}
