//! OpenTheory articles. Each is checked twice, so that it is linked with itself.

#![no_main]

use holm_formats::opentheory::Linker;
use holm_lang::print::Printer;
use holm_logic::{axioms, library};

libfuzzer_sys::fuzz_target!(|text: &str| holm_fuzz::limited(|| {
    let (env, mut linker) = (library::env(), Linker::default());
    let printer = Printer::new(&env);
    match linker.check(text) {
        Ok(article) => {
            for theorem in &article.theorems {
                printer.term(theorem.concl());
                let is_pure = axioms::assumptions(theorem).is_empty();
                assert!(is_pure || !article.assumptions.is_empty(), "an assumption is not listed");
            }
            let _ = linker.check(text);
        }
        Err((_, error)) => drop(printer.error(&error)),
    }
}));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    holm_fuzz::mutate_text(data, size, most, seed)
});
