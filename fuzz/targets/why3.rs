//! Why3's XML, and the script that it is translated to.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| holm_fuzz::limited(|| {
    if let Ok(script) = holm_formats::why3::translate(text) {
        holm_fuzz::each_problem(script.as_bytes(), |script, goal| drop(script.principles(&goal)));
    }
}));
