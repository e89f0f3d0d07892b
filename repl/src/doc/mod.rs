//! `holm doc`: static HTML for the library and for a user's files.

mod index;
mod page;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use holm_lang::document::{Document, Importer, SourceFile, import_path, module_name};
use holm_lang::store::write_atomically;
use holm_logic::library::PREFIX;
use holm_syntax::ast::DeclarationKind;
use page::Page;

use crate::batch::{self, Limits};
use crate::check;
use crate::library::Theory;

#[derive(clap::Args)]
pub struct Arguments {
    /// Proof files, or folders to search for `.holm` files
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder to write the pages to
    #[arg(long, short, value_name = "DIR", default_value = "holm-doc")]
    output: PathBuf,
    /// Leave out the library's pages, and the links to them
    #[arg(long, requires = "paths")]
    no_library: bool,
    #[command(flatten)]
    limits: Limits,
}

/// A documented file.
struct Module {
    title: String,
    /// The name of its page's file, which holds nothing that a URL would have to escape.
    page: String,
}

/// By the names that entries know them by.
type Modules = BTreeMap<String, Module>;

pub fn run(arguments: Arguments) -> ExitCode {
    batch::alone(move || generate(&arguments))
}

fn add(modules: &mut Modules, name: String, title: String) {
    let stem = title.trim_end_matches(".holm").replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let mut pages =
        (1..).map(|n| if n == 1 { format!("{stem}.html") } else { format!("{stem}-{n}.html") });
    let is_taken = |page: &str| {
        page.eq_ignore_ascii_case("index.html")
            || modules.values().any(|m| m.page.eq_ignore_ascii_case(page))
    };
    let page = pages.find(|page| !is_taken(page)).unwrap_or_default();
    modules.entry(name).or_insert(Module { title, page });
}

/// Exits with 1 if a page shows an error.
fn generate(
    Arguments { paths, output, no_library, limits }: &Arguments,
) -> Result<ExitCode, String> {
    holm_stdlib::load().map_err(|error| error.to_string())?;
    let (files, mut modules) = (batch::find(paths, &[check::EXTENSION])?, Modules::new());
    let sources = holm_stdlib::SOURCES.iter().filter(|_| !no_library);
    let theories: Vec<_> =
        sources.map(|(name, text)| Theory::new(SourceFile::new(name, (*text).into()))).collect();
    theories.iter().for_each(|theory| add(&mut modules, theory.name.clone(), theory.name.clone()));
    for path in &files {
        add(
            &mut modules,
            module_name(path),
            path.strip_prefix(".").unwrap_or(path).display().to_string(),
        );
    }

    let (mut pages, importer) = (Vec::new(), Importer::new(check::settings(limits)));
    for path in &files {
        let file = SourceFile::read(path)
            .map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
        let mut document = Document::new(path, &importer);
        let imports =
            holm_syntax::parse(file.text()).into_iter().filter_map(|declaration| match declaration
                .kind
            {
                DeclarationKind::Import(name) if name.text.starts_with(PREFIX) => Some(name.text),
                DeclarationKind::Import(name) => {
                    Some(module_name(&document.folder().join(import_path(&name.text))))
                }
                _ => None,
            });
        let imports = imports.collect();
        pages.push(Page::new(&mut document, &file, imports, &modules));
    }
    let shelf = holm_stdlib::shelf().map_err(|error| error.to_string())?;
    for theory in &theories {
        let page = |mut document: Document| {
            Ok(Page::new(&mut document, &theory.file, theory.imports.clone(), &modules))
        };
        pages.push(theory.within(shelf, Some(limits.timeout), page)?);
    }

    let write = |name: &str, text: &str| {
        let path = output.join(name);
        write_atomically(&path, text.as_bytes())
            .map_err(|cause| format!("cannot write {}: {cause}", path.display()))
    };
    pages.iter().try_for_each(|page| write(&modules[&page.module].page, &page.html))?;
    write("index.html", &index::page(&pages, &modules))?;
    write("entries.js", &index::entries(&pages))?;
    write("search.js", include_str!("search.js"))?;
    write("style.css", include_str!("style.css"))?;
    let errors: usize = pages.iter().map(|page| page.errors).sum();
    let (count, index) = (pages.len(), output.join("index.html"));
    batch::tell(format_args!(
        "wrote {count} pages, with {errors} errors; open {}",
        index.display()
    ));
    Ok(ExitCode::from(u8::from(errors > 0)))
}

/// A whole page around `body`, which is HTML.
fn frame(title: &str, body: &str) -> String {
    let title = html_escape::encode_text(title);
    format!(include_str!("frame.html"), title = title, body = body)
}
