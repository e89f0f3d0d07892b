//! TPTP problems, which may include themselves as `problem.p`.

#![no_main]

use std::sync::LazyLock;

use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().expect("a folder"));

libfuzzer_sys::fuzz_target!(|text: &[u8]| holm_fuzz::limited(|| {
    let path = FOLDER.path().join("problem.p");
    std::fs::write(&path, text).expect("the file can be written");
    let _ = holm_tptp::Problem::read(&path).map_err(|fault| fault.to_string());
}));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    holm_fuzz::mutate_text(data, size, most, seed)
});
