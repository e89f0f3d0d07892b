//! A TIP goal, proved by `auto` on its translation to a `.holm` file.

use std::path::Path;

use holm_goal::Settings;
use holm_lang::document::{Document, Importer, SourceFile, When};
use holm_lang::store::Purpose;

use super::Prover;
use crate::batch::Outcome;

impl Prover {
    /// The verdict on the goal of this number in `text`, if it has a translation and that is proved.
    pub fn by_induction(&self, path: &Path, text: &[u8], goal: usize) -> Option<Outcome> {
        let source = SourceFile::new(path, holm_formats::tip::translate(text, goal)?);
        let only_replays =
            self.store.as_ref().is_some_and(|store| store.purpose() == Purpose::Verify);
        let registry = if only_replays { Default::default() } else { holm_tactics::registry() };
        let importer =
            Importer::with_store(Settings { registry, ..Settings::default() }, self.store.clone());
        let mut document = Document::new(path, &importer);
        let is_proved = holm_syntax::parse(source.text()).iter().all(|declaration| {
            document.run_in(&source, declaration, When::Now).verdict.is_proved()
        });
        is_proved.then(|| Outcome::proved(if only_replays { "certificate" } else { "auto" }))
    }
}
