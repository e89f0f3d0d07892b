//! A file as the editor has it, and how far it has been checked.

use std::path::PathBuf;
use std::rc::Rc;

use holm_lang::diagnostic::Diagnostic;
use holm_lang::document::{Document, Importer, Report, SourceFile, Verdict, When};
use holm_lang::inspect::Inspection;
use holm_logic::interrupt;
use holm_syntax::ast::{Declaration, Span};
use line_index::{LineIndex, WideEncoding, WideLineCol};
use serde_json::{Value, json};

use crate::batch::memory;
use crate::batch::watch::contain;
use crate::render;

pub struct Buffer {
    pub file: SourceFile,
    pub version: Value,
    pub declarations: Vec<Declaration>,
    lines: LineIndex,
    start: Document,
    /// For each declaration checked so far, its report and the document after it.
    checked: Vec<(Report, Document)>,
    /// The declaration that was last asked about.
    inspected: Option<(usize, Rc<Inspection>)>,
}

const ERROR: u8 = 1;
const WARNING: u8 = 2;
const INFORMATION: u8 = 3;

/// Runs `work`. `None` means that an edit stopped it, and its result is worth nothing.
fn unless_stale<T>(work: impl FnOnce() -> T) -> Option<T> {
    Some(memory::afresh(work)).filter(|_| interrupt::handle().stopped().is_none())
}

impl Buffer {
    pub fn new(path: PathBuf, importer: &Importer) -> Self {
        Self {
            start: Document::new(&path, importer),
            file: SourceFile::new(path, String::new()),
            version: Value::Null,
            declarations: Vec::new(),
            lines: LineIndex::new(""),
            checked: Vec::new(),
            inspected: None,
        }
    }

    /// Takes the new text, and keeps the results of the declarations before the first change.
    pub fn edit(&mut self, text: &str, version: Value) {
        let declarations = holm_syntax::parse(text);
        let is_kept = |(old, new): &(&Declaration, &Declaration)| {
            old.span == new.span && self.file.text()[old.span.range()] == text[new.span.range()]
        };
        self.checked
            .truncate(self.declarations.iter().zip(&declarations).take_while(is_kept).count());
        self.file = SourceFile::new(self.file.path(), text.into());
        // The protocol ends a line at a lone `\r` too, which the index does not.
        self.lines = LineIndex::new(&text.replace("\r\n", " \n").replace('\r', "\n"));
        (self.declarations, self.version, self.inspected) = (declarations, version, None);
    }

    /// Forgets all results, because a file that this one may import has changed.
    pub fn restart(&mut self, importer: &Importer) {
        (self.start, self.inspected) = (Document::new(self.file.path(), importer), None);
        self.checked.clear();
    }

    pub fn is_checked(&self) -> bool {
        self.checked.len() == self.declarations.len()
    }

    /// The document before the declaration at `place`, or as far as it has been checked.
    pub fn before(&self, place: usize) -> &Document {
        self.checked[..place.min(self.checked.len())]
            .last()
            .map_or(&self.start, |(_, document)| document)
    }

    /// Checks the next declaration, unless an edit comes first.
    pub fn advance(&mut self) -> Option<()> {
        let declaration = self.declarations.get(self.checked.len())?;
        let mut document = self.before(usize::MAX).clone();
        let report =
            unless_stale(|| contain(|| document.run_in(&self.file, declaration, When::Now)))?;
        let report = report.unwrap_or_else(|crash| Report {
            verdict: Verdict::IllFormed(Diagnostic::new(declaration.span, crash)),
            ..Report::new(declaration, 0)
        });
        self.checked.push((report, document));
        Some(())
    }

    /// The place of the last declaration that starts at or before `offset`.
    pub fn place_at(&self, offset: usize) -> Option<usize> {
        self.declarations
            .partition_point(|declaration| declaration.span.start <= offset)
            .checked_sub(1)
    }

    /// The steps and names of the declaration at `offset`.
    pub fn inspect(&mut self, offset: usize) -> Option<Rc<Inspection>> {
        let place = self.place_at(offset)?;
        while self.checked.len() < place {
            self.advance()?;
        }
        if self.inspected.as_ref().is_none_or(|(known, _)| *known != place) {
            let (declaration, mut document) =
                (&self.declarations[place], self.before(place).clone());
            let inspection = unless_stale(|| {
                Inspection::new(&mut document, declaration, self.file.line_of(declaration))
            })?;
            self.inspected = Some((place, Rc::new(inspection)));
        }
        self.inspected.as_ref().map(|(_, inspection)| inspection.clone())
    }

    /// The byte at a position of the protocol, whose columns count UTF-16 units.
    pub fn offset(&self, position: &Value) -> Option<usize> {
        let number = |name: &str| u32::try_from(position[name].as_u64()?).ok();
        let line = self.lines.line(number("line")?)?;
        let col = number("character")?.min(line.len().into());
        let place =
            self.lines.to_utf8(WideEncoding::Utf16, WideLineCol { line: number("line")?, col })?;
        let offset = usize::from(line.start()) + place.col.min(line.len().into()) as usize;
        Some(self.file.text().floor_char_boundary(offset))
    }

    pub fn range(&self, span: Span) -> Value {
        let position = |offset: usize| {
            let place =
                self.lines.line_col((self.file.text().floor_char_boundary(offset) as u32).into());
            let wide = self.lines.to_wide(WideEncoding::Utf16, place);
            json!({ "line": place.line, "character": wide.map_or(place.col, |wide| wide.col) })
        };
        json!({ "start": position(span.start), "end": position(span.end) })
    }

    /// What is to be said of the declarations checked so far.
    pub fn diagnostics(&self) -> Vec<Value> {
        let mut found = Vec::new();
        for (report, _) in &self.checked {
            let severity =
                if matches!(report.verdict, Verdict::Accepted { .. }) { WARNING } else { ERROR };
            let remarks = report.remarks.iter().map(|remark| (remark.clone(), INFORMATION));
            for (said, severity) in
                report.error().map(|error| (error, severity)).into_iter().chain(remarks)
            {
                found.push(json!({ "range": self.range(said.span), "severity": severity, "source": "holm", "message": render::plain(&said) }));
            }
        }
        found
    }
}
