//! `holm check --fix`: puts the proofs that `hammer` finds in the place of `hammer` and `sorry`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use holm_goal::{Context, Settings, Tactic};
use holm_lang::diagnostic::Diagnostic;
use holm_lang::document::{Document, Importer, SourceFile, When};
use holm_lang::script;
use holm_lang::store::{Store, write_atomically};
use holm_logic::interrupt;
use holm_syntax::ast::{Declaration, DeclarationKind};
use holm_syntax::lexer;

use crate::batch::{self, Options};

const GAPS: [&str; 2] = ["hammer", "sorry"];

fn has_gap(text: &str) -> bool {
    lexer::tokens(text).iter().any(|(_, span)| GAPS.contains(&&text[span.range()]))
}

/// `settings`, with both kinds of gap doing what `tactic` does.
fn with_gaps(settings: &Settings, tactic: Tactic) -> Settings {
    let gaps = GAPS.map(|name| Tactic { name, syntax: name, ..tactic });
    Settings { registry: settings.registry.clone().with(&gaps), ..settings.clone() }
}

/// What the tactics said, if the proof of this theorem goes through.
fn remarks(
    document: &Document,
    theorem: &Declaration,
    settings: &Settings,
) -> Option<Vec<Diagnostic>> {
    let DeclarationKind::Theorem(statement, Some(proof)) = &theorem.kind else { return None };
    let stated = document.state(theorem, statement).ok()?;
    let context = Context::new(document.env(), settings, stated.name());
    interrupt::with_timeout(settings.timeout, || script::prove(&context, stated.goal(), proof))
        .ok()?;
    let print = |remark| Diagnostic::from_logic(theorem.span, &remark, document.env());
    Some(context.remarks.take().into_iter().map(print).collect())
}

/// The new text of a theorem, if a gap in it is filled and the result has been checked.
fn fixed(
    document: &Document,
    text: &str,
    theorem: &Declaration,
    settings: &Settings,
) -> Option<String> {
    let (sorry, old) = (*settings.registry.get("sorry")?, &text[theorem.span.range()]);
    let searching = with_gaps(settings, Tactic { run: holm_hammer::hammer_or_sorry, ..sorry });
    let found = has_gap(old).then(|| remarks(document, theorem, &searching))??;
    let new = holm_hammer::apply_suggestions(text, theorem.span.range(), &found);
    let [parsed] = &holm_syntax::parse(&new)[..] else { return None };
    (new != old && remarks(document, parsed, &with_gaps(settings, sorry)).is_some()).then_some(new)
}

/// Fills the gaps in the files that a check of `paths` takes, or gives the status to exit with.
pub fn all(
    paths: &[PathBuf],
    options: &Options,
    settings: &Settings,
    store: &Arc<Store>,
) -> Result<(), ExitCode> {
    let mut files =
        options.shard.select(&batch::find(paths, &[super::EXTENSION]).map_err(batch::refuse)?);
    // A theory of the library would be proved from itself.
    files.retain(|file| !super::checker::is_theory(file));
    let (settings, store) = (settings.clone(), store.clone());
    let status = batch::alone(move || {
        holm_stdlib::load().map_err(|error| error.to_string())?;
        files.iter().try_for_each(|file| fix(file, &settings, &store))?;
        Ok(ExitCode::SUCCESS)
    });
    if status == ExitCode::SUCCESS { Ok(()) } else { Err(status) }
}

/// Fills the gaps of one file. One that cannot be read is left for the check to report.
fn fix(path: &Path, settings: &Settings, store: &Arc<Store>) -> Result<(), String> {
    let Some(source) = SourceFile::read(path).ok().filter(|source| has_gap(source.text())) else {
        return Ok(());
    };
    let importer = Importer::with_store(settings.clone(), Some(store.clone()));
    let (mut document, text) = (Document::new(path, &importer), source.text());
    let (mut result, mut done, mut names) = (String::new(), 0, Vec::new());
    for declaration in holm_syntax::parse(text) {
        let new = fixed(&document, text, &declaration, settings);
        let report = document.run_in(&source, &declaration, When::OnDemand);
        if let Some(new) = new {
            result +=
                &text[std::mem::replace(&mut done, declaration.span.end)..declaration.span.start];
            result += &new;
            names.push(format!("{}:{} {}", path.display(), report.line, report.name));
        }
    }
    if names.is_empty() {
        return Ok(());
    }
    let refuse =
        |cause: &dyn std::fmt::Display| format!("{} was not fixed: {cause}", path.display());
    if std::fs::read(path).map_err(|cause| refuse(&cause))? != text.as_bytes() {
        return Err(refuse(&"it has changed meanwhile"));
    }
    write_atomically(path, (result + &text[done..]).as_bytes()).map_err(|cause| refuse(&cause))?;
    names.iter().for_each(|name| batch::tell(format_args!("fixed   {name}")));
    Ok(())
}
