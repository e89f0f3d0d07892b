//! The requests of `holm repl --json`, one a line.

#![no_main]

#[allow(dead_code)]
#[path = "../../repl/src/render.rs"]
mod render;
#[allow(dead_code)]
#[path = "../../repl/src/json/request.rs"]
mod request;
#[path = "../../repl/src/json/states.rs"]
mod states;

libfuzzer_sys::fuzz_target!(|lines: &[u8]| holm_fuzz::limited(|| {
    let mut states = states::States::new(None, holm_fuzz::settings()).expect("no file is read");
    for request in lines.split(|&byte| byte == b'\n').flat_map(request::Request::parse) {
        assert!(states.answer(&request)["status"].is_string(), "an answer has no status");
    }
}));
