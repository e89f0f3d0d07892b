//! Why3's XML, and the script that it is translated to.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| holm_fuzz::limited(|| {
    if let Ok(script) = holm_formats::why3::translate(text) {
        holm_fuzz::each_problem(script.as_bytes(), |script, _, goal| {
            drop(script.principles(&goal))
        });
    }
}));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    holm_fuzz::mutate_text(data, size, most, seed)
});
