//! The text of a file, and its lines.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use holm_logic::interrupt;
use holm_syntax::ast::Declaration;

use super::report::name_of;

/// Source text with the name of its file. Copies share the text.
#[derive(Clone)]
pub struct SourceFile {
    path: PathBuf,
    text: Arc<String>,
    line_starts: Arc<[usize]>,
}

impl AsRef<str> for SourceFile {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl SourceFile {
    /// Text that came from `path`, or is to be shown as if it had.
    pub fn new(path: impl Into<PathBuf>, text: String) -> Self {
        let ends = text.match_indices(['\n', '\r']).map(|(at, _)| at);
        let ends = ends.filter(|&at| !text[at..].starts_with("\r\n"));
        let line_starts = [0].into_iter().chain(ends.map(|at| at + 1)).collect();
        Self { path: path.into(), text: text.into(), line_starts }
    }

    /// Reads a UTF-8 file.
    pub fn read(path: &Path) -> io::Result<Self> {
        Ok(Self::new(path, std::fs::read_to_string(path)?))
    }

    /// Where the text came from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Each declaration, parsed when it is asked for. One that is interrupted does not parse.
    pub fn declarations(&self) -> impl Iterator<Item = Declaration> {
        holm_syntax::declarations(&self.text, &|| interrupt::check().map_err(|e| e.to_string()))
    }

    /// The line of the byte at `offset`, counting from 1.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// The line on which `declaration` has its name.
    pub fn line_of(&self, declaration: &Declaration) -> u32 {
        self.line_at(name_of(declaration).map_or(declaration.span, |name| name.span).start)
    }
}
