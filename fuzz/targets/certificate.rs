//! Certificates. An input is a block, or a file whose checksum is mended before it is opened.

#![no_main]

use holm_logic::certificate::{Digester, Obligation, Sealed};
use holm_logic::{Term, connective, library};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

/// The magic and the version. The checksum and two digests follow, of 16 bytes each.
const START: &[u8] = b"holmcert\x01";

thread_local! {
    static HYPOTHESES: Vec<Term> =
        holm_fuzz::problem(include_str!("../../tests/format-1/condition.smt2")).hypotheses;
}

/// What follows the digests, if this is a file.
fn compressed(input: &[u8]) -> Option<&[u8]> {
    input.strip_prefix(START)?.get(48..)
}

fuzz_target!(|input: &[u8]| holm_fuzz::limited(|| {
    let packed = compressed(input)
        .map_or_else(|| lz4_flex::block::compress_prepend_size(input), <[u8]>::to_vec);
    let body = [&[0; 32], &packed[..]].concat();
    let file = [START, &Digester::default().bytes(&body).finish(), &body].concat();
    let sealed = Sealed::open(&file).expect("the checksum is right");
    let _ = Sealed::open(input);
    HYPOTHESES.with(|all| {
        // Without its last assertion the problem has a model.
        let (env, claim) = (&library::env(), &connective::falsity());
        let _ = sealed.replay(Obligation { env, hypotheses: all, claim });
        let hypotheses = &[&all[..all.len() - 1], &[connective::truth()]].concat();
        assert!(sealed.replay(Obligation { env, hypotheses, claim }).is_err());
    });
}));

// Stored certificates are the seeds. Unpacking some lets mutations reach single instructions.
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let block = compressed(&data[..size])
        .filter(|_| seed.is_multiple_of(2))
        .and_then(|packed| lz4_flex::block::decompress(packed.get(4..)?, max_size).ok());
    match block.filter(|block| block.len() <= max_size) {
        Some(block) => {
            data[..block.len()].copy_from_slice(&block);
            block.len()
        }
        None => fuzzer_mutate(data, size, max_size),
    }
});
