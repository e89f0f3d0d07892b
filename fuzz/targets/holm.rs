//! Proof files: the parser, the elaborator, definitions, tactics and the printer.

#![no_main]

use std::path::Path;

use holm_lang::document::{Document, Importer, SourceFile, When};
use holm_lang::print::Printer;
use holm_logic::{Propositional, axioms};

libfuzzer_sys::fuzz_target!(|text: &str| holm_fuzz::limited(|| {
    let (path, importer) = (Path::new("fuzz.holm"), Importer::new(holm_fuzz::settings()));
    let (file, mut document) = (SourceFile::new(path, text.into()), Document::new(path, &importer));
    for declaration in holm_syntax::parse(file.text()) {
        if let Some(error) = document.run_in(&file, &declaration, When::Now).error() {
            assert!(file.text().get(error.span.range()).is_some(), "an error is in no place");
        } else if let Some(theorem) = document.last_sequent() {
            Printer::new(document.env()).term(theorem.concl());
            let is_outright = theorem.hyps().is_empty() && axioms::assumptions(theorem).is_empty();
            assert!(!(is_outright && theorem.concl().is_false()), "false is proved");
        }
    }
}));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    holm_fuzz::mutate_text(data, size, most, seed)
});
