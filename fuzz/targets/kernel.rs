//! Sequences of the kernel's rules, whose theorems must be true in small finite models.

#![no_main]

#[path = "../../kernel/tests/kernel/models.rs"]
mod models;
#[path = "../../kernel/tests/kernel/random.rs"]
mod random;

libfuzzer_sys::fuzz_target!(|choices: &[u8]| {
    models::judge(&mut random::Dice(choices.to_vec()), choices.len() / 12);
});
