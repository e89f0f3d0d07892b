//! One file's page: its source, with names linked and the goal at each step.

use holm_lang::document::{Document, SourceFile};
use holm_lang::inspect::{Inspection, Meaning};
use holm_lang::print::Printer;
use holm_logic::Entry;
use holm_syntax::ast::Declaration;
use holm_syntax::lexer::{self, Token};
use html_escape::{encode_double_quoted_attribute, encode_text};

use super::{Modules, frame};
use crate::render;

pub struct Page {
    pub module: String,
    pub imports: Vec<String>,
    pub html: String,
    /// Each thing that it declares: its name, its link and its statement.
    pub entries: Vec<[String; 3]>,
    pub errors: usize,
}

fn link(modules: &Modules, entry: &Entry) -> Option<String> {
    Some(format!("{}#L{}", modules.get(&**entry.module())?.page, entry.source().line))
}

fn styled(class: &str, text: &str) -> String {
    if text.trim().is_empty() {
        text.into()
    } else {
        format!("<span class=\"{class}\">{}</span>", encode_text(text))
    }
}

impl Page {
    /// Checks `file` in `document`.
    pub fn new(
        document: &mut Document,
        file: &SourceFile,
        imports: Vec<String>,
        modules: &Modules,
    ) -> Self {
        let (mut source, mut written, mut entries, mut errors) = (String::new(), 0, Vec::new(), 0);
        for declaration in holm_syntax::parse(file.text()) {
            let line = file.line_of(&declaration);
            let inspection = Inspection::new(document, &declaration, line);
            source += &styled("comment", &file.text()[written..declaration.span.start]);
            source += &format!("<span class=\"line\" id=\"L{line}\"></span>");
            source += &marked_up(document, file, &declaration, &inspection, modules);
            written = declaration.span.end;
            if let Some(error) = inspection.report.error() {
                source += &styled("error", &render::plain(&error));
                errors += 1;
            }
            let printer = Printer::new(&inspection.env);
            let listed = |entry: &Entry| {
                Some([entry.name().to_string(), link(modules, entry)?, printer.entry(entry).ok()?])
            };
            entries.extend(inspection.declared.iter().filter_map(listed));
        }
        source += &styled("comment", &file.text()[written..]);
        let module = document.env().module().to_string();
        let html = frame(&modules[&module].title, &format!("<pre>\n{source}</pre>"));
        Self { module, imports, html, entries, errors }
    }
}

fn marked_up(
    document: &Document,
    file: &SourceFile,
    declaration: &Declaration,
    inspection: &Inspection,
    modules: &Modules,
) -> String {
    let (text, printer) = (&file.text()[declaration.span.range()], Printer::new(&inspection.env));
    let (mut html, mut written, steps) = (String::new(), 0, inspection.steps());
    let context = document.context("");
    for (token, span) in lexer::tokens(text) {
        let (word, offset) = (&text[span.range()], declaration.span.start + span.start);
        html += &styled("comment", &text[written..span.start]);
        written = span.end;
        let step = steps.binary_search_by_key(&offset, |step| step.0).ok().filter(|_| word != "{");
        if let Some(place) = step {
            html += &format!(
                "<span class=\"step\" tabindex=\"0\">{}</span>",
                styled("goal", &printer.goal(steps[place].1))
            );
        }
        html += &match token {
            Token::Name(name)
                if step.is_some() && context.settings.registry.get(name).is_some() =>
            {
                styled("keyword", word)
            }
            Token::Name(name) => match (
                modules.get(name).filter(|_| inspection.declared.is_empty()),
                inspection.meaning(name, offset),
            ) {
                (Some(module), _) => {
                    format!("<a href=\"{}\">{}</a>", module.page, encode_text(word))
                }
                (_, Some(Meaning::Declared(entries))) => linked(word, &entries, &printer, modules),
                _ => encode_text(word).into(),
            },
            Token::Fixed(_) if word.starts_with(char::is_alphabetic) => styled("keyword", word),
            Token::Number(_) | Token::Char(_) | Token::String(_) => styled("literal", word),
            Token::Doc(_) => styled("comment", word),
            _ => encode_text(word).into(),
        };
    }
    html
}

/// `word` as a link to its first meaning, with all of them as its title.
fn linked(word: &str, entries: &[Entry], printer: &Printer, modules: &Modules) -> String {
    let meanings: Vec<_> = entries.iter().filter_map(|entry| printer.entry(entry).ok()).collect();
    let target = entries
        .iter()
        .find_map(|entry| link(modules, entry))
        .map(|link| format!(" href=\"{link}\""));
    let title = encode_double_quoted_attribute(&meanings.join("\n")).into_owned();
    format!("<a{} title=\"{title}\">{}</a>", target.unwrap_or_default(), encode_text(word))
}
