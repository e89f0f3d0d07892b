//! The answers to an editor's requests. `None` is the protocol's `null`.

use std::path::PathBuf;

use holm_goal::{Call, Goal};
use holm_lang::diagnostic::Diagnostic;
use holm_lang::document::Report;
use holm_lang::inspect::{Inspection, Meaning};
use holm_lang::print::Printer;
use holm_lang::store::write_atomically;
use holm_logic::{Entry, Space, interrupt};
use holm_syntax::ast::{DeclarationKind, Span};
use holm_syntax::lexer::{self, Token};
use serde_json::{Value, json};

use super::buffer::Buffer;
use super::server::uri_of;
use crate::{check, render};

// The protocol's numbers for the kinds of completions and of symbols.
const COMPLETION_FUNCTION: u8 = 3;
const COMPLETION_VARIABLE: u8 = 6;
const COMPLETION_CLASS: u8 = 7;
const COMPLETION_KEYWORD: u8 = 14;
const COMPLETION_REFERENCE: u8 = 18;
const SYMBOL_FUNCTION: u8 = 12;
const SYMBOL_CONSTANT: u8 = 14;
const SYMBOL_STRUCT: u8 = 23;

const MOST_COMPLETIONS: usize = 200;

/// The name under the cursor, or just before it.
fn name_at(buffer: &Buffer, offset: usize) -> Option<(String, Span)> {
    let span = buffer.declarations[buffer.place_at(offset)?].span;
    lexer::tokens(&buffer.file.text()[span.range()]).into_iter().find_map(|(token, own)| {
        let own = Span::new(span.start + own.start, span.start + own.end);
        let Token::Name(name) = token else { return None };
        (own.start..=own.end).contains(&offset).then(|| (name.into(), own))
    })
}

/// A block of Markdown that nothing in `text` can end.
fn code(text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}holm\n{text}\n{fence}")
}

fn goals_text(inspection: &Inspection, offset: usize) -> Option<String> {
    let goals = inspection.goals_at(offset)?;
    let printed: Vec<_> =
        goals.iter().map(|goal| Printer::new(&inspection.env).goal(goal)).collect();
    Some(if printed.is_empty() { "No goal is left.".into() } else { printed.join("\n\n") })
}

pub fn goals(buffer: &mut Buffer, params: &Value) -> Option<Value> {
    let offset = buffer.offset(&params["position"])?;
    Some(json!({ "text": goals_text(&*buffer.inspect(offset)?, offset)? }))
}

pub fn hover(buffer: &mut Buffer, params: &Value) -> Option<Value> {
    let offset = buffer.offset(&params["position"])?;
    let inspection = buffer.inspect(offset)?;
    let (printer, mut parts) = (Printer::new(&inspection.env), Vec::new());
    if let Some((name, span)) = name_at(buffer, offset) {
        let is_tactic =
            inspection.step_at(offset).is_some_and(|(step, _)| step.start == span.start);
        let context = buffer.before(0).context("");
        match (
            context.settings.registry.get(&name).filter(|_| is_tactic),
            inspection.meaning(&name, offset),
        ) {
            (Some(tactic), _) => parts.extend([code(tactic.syntax), tactic.help.into()]),
            (_, Some(Meaning::Variable(variable))) => {
                parts.push(code(&printer.declarations(&[variable]).concat()))
            }
            (_, Some(Meaning::Hypothesis(goal, claim))) => {
                let locals: Vec<_> = goal.variables.iter().cloned().collect();
                parts.push(code(&printer.locals(&locals).term(&claim)));
            }
            (_, Some(Meaning::Declared(entries))) => {
                for entry in entries {
                    parts.extend(printer.entry(&entry).ok().map(|text| code(&text)));
                    parts.extend(entry.source().doc.as_deref().map(code));
                }
            }
            (None, None) => {}
        }
    }
    parts.extend(goals_text(&inspection, offset).map(|text| code(&text)));
    (!parts.is_empty())
        .then(|| json!({ "contents": { "kind": "markdown", "value": parts.join("\n\n") } }))
}

/// The file that declares `entry`. A theory of the library is written out for the editor to open.
fn file_of(entry: &Entry) -> Option<PathBuf> {
    let Some(theory) = entry.module().strip_prefix(holm_logic::library::PREFIX) else {
        return Some(entry.module().to_string().into());
    };
    let (_, text) = holm_stdlib::SOURCES.iter().find(|(name, _)| *name == theory)?;
    let path = check::cache_folder()?.join("library").join(theory).with_extension(check::EXTENSION);
    let is_current = std::fs::read_to_string(&path).is_ok_and(|old| old == *text);
    (is_current || write_atomically(&path, text.as_bytes()).is_ok()).then_some(path)
}

pub fn definition(buffer: &mut Buffer, params: &Value) -> Option<Value> {
    let offset = buffer.offset(&params["position"])?;
    let (name, _) = name_at(buffer, offset)?;
    let inspection = buffer.inspect(offset)?;
    let Meaning::Declared(entries) = inspection.meaning(&name, offset)? else { return None };
    let location = |entry: &Entry| {
        let start = json!({ "line": entry.source().line.checked_sub(1)?, "character": 0 });
        let is_own = entry.module() == inspection.env.module();
        let uri = if is_own {
            params["textDocument"]["uri"].clone()
        } else {
            uri_of(&file_of(entry)?).into()
        };
        Some(json!({ "uri": uri, "range": { "start": start, "end": start } }))
    };
    Some(entries.iter().filter_map(location).collect())
}

pub fn completion(buffer: &mut Buffer, params: &Value) -> Option<Value> {
    let offset = buffer.offset(&params["position"])?;
    let before = buffer.file.text()[..offset]
        .trim_end_matches(|c: char| c.is_alphanumeric() || "_.'".contains(c))
        .len();
    let (typed, range) =
        (buffer.file.text()[before..offset].to_owned(), buffer.range(Span::new(before, offset)));
    let inspection = buffer.inspect(offset);
    let goal: Option<&Goal> =
        inspection.as_ref().and_then(|found| found.goals_at(before)?.first().copied());
    let document = buffer.before(buffer.place_at(offset).unwrap_or(0));
    let (env, context) = (document.env(), document.context(""));

    let hypotheses =
        goal.iter().flat_map(|goal| goal.hypotheses.iter().map(|hypothesis| &*hypothesis.name));
    let variables =
        goal.iter().flat_map(|goal| goal.variables.iter().filter_map(|v| Some(&**v.as_var()?)));
    let locals = hypotheses.chain(variables).map(|name| (name, COMPLETION_VARIABLE));
    let tactics = context.settings.registry.tactics().iter().map(|tactic| tactic.name);
    let words = tactics
        .chain(lexer::DECLARATION_WORDS.iter().copied())
        .map(|word| (word, COMPLETION_KEYWORD));
    let declared = env.entries().rev().filter(|entry| !entry.is_hidden()).map(|entry| {
        let kind = match entry.space() {
            Space::Constant => COMPLETION_FUNCTION,
            Space::Type => COMPLETION_CLASS,
            Space::Fact => COMPLETION_REFERENCE,
        };
        (&**entry.name(), kind)
    });
    let fits = |name: &str| {
        name.starts_with(&typed) || holm_lang::names::last_part(name).starts_with(&typed)
    };
    let mut seen = holm_logic::Set::default();
    let found =
        locals.chain(words).chain(declared).filter(|(name, _)| fits(name) && seen.insert(*name));
    let item = |(name, kind): (&str, u8)| {
        let filter =
            if name.starts_with(&typed) { name } else { holm_lang::names::last_part(name) };
        json!({ "label": name, "kind": kind, "filterText": filter, "textEdit": { "range": range, "newText": name } })
    };
    let items: Vec<_> = found.take(MOST_COMPLETIONS).map(item).collect();
    Some(json!({ "isIncomplete": items.len() == MOST_COMPLETIONS, "items": items }))
}

pub fn outline(buffer: &mut Buffer, _: &Value) -> Option<Value> {
    use DeclarationKind::*;
    let symbols = buffer.declarations.iter().filter_map(|declaration| {
        let kind = match declaration.kind {
            Import(_) | Attribute(..) | Eval(_) | Infix { .. } | End(_) => return None,
            Datatype(_) | Record(..) | Abbreviation(..) | Typedef(..) => SYMBOL_STRUCT,
            Def(_) | Inductive(_) => SYMBOL_FUNCTION,
            _ => SYMBOL_CONSTANT,
        };
        let Report { name, span, .. } = Report::new(declaration, 0);
        Some(json!({ "name": name, "kind": kind, "range": buffer.range(declaration.span), "selectionRange": buffer.range(span) }))
    });
    Some(symbols.collect())
}

/// The one command. Editors ask for actions at each move of the cursor, so the search waits for it.
pub const HAMMER: &str = "holm.hammer";

pub fn actions(buffer: &mut Buffer, params: &Value) -> Option<Value> {
    let position = &params["range"]["start"];
    let offset = buffer.offset(position)?;
    let inspection = buffer.inspect(offset)?;
    let (step, _) = inspection.step_at(offset)?;
    let is_failed = inspection.report.error().is_some_and(|error| step.to(error.span) == step);
    let place = json!({ "textDocument": params["textDocument"], "position": position });
    let is_gap = ["sorry", "hammer"].contains(&&buffer.file.text()[step.range()]);
    (is_gap || is_failed)
        .then(|| json!([{ "title": "Prove with hammer", "command": HAMMER, "arguments": [place] }]))
}

/// The edit that puts `hammer`'s proof in the place of a step, or else `{"message": why not}`.
pub fn hammer(buffer: &mut Buffer, params: &Value) -> Option<Value> {
    let offset = buffer.offset(&params["position"])?;
    let inspection = buffer.inspect(offset)?;
    let (step, goal) = inspection.step_at(offset)?;
    let context = buffer.before(buffer.place_at(offset)?).context(&inspection.report.name);
    let print = |error| Diagnostic::from_logic(step, &error, context.env);
    if let Err(error) = interrupt::with_timeout(context.settings.timeout, || {
        context.run("hammer", goal, &Call::default())
    }) {
        return Some(json!({ "message": render::plain(&print(error)) }));
    }
    let remarks: Vec<_> = context.remarks.take().into_iter().map(print).collect();
    let proof = holm_hammer::apply_suggestions(buffer.file.text(), step.range(), &remarks);
    let uri = params["textDocument"]["uri"].as_str()?;
    Some(
        json!({ "edit": { "changes": { uri: [{ "range": buffer.range(step), "newText": proof }] } } }),
    )
}
