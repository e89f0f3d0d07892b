//! Mutations that keep a text's words whole and its parentheses balanced, so that it often parses.

use std::ops::Range;

/// The words of a text, and its parts in parentheses.
fn parts(text: &[u8]) -> Vec<Range<usize>> {
    let (mut parts, mut open, mut start) = (Vec::new(), Vec::new(), 0);
    for (at, byte) in text.iter().enumerate() {
        if byte.is_ascii_whitespace() || b"(),\"<>".contains(byte) {
            parts.extend((start < at).then_some(start..at));
            start = at + 1;
        }
        match byte {
            b'(' => open.push(at),
            b')' => parts.extend(open.pop().map(|first| first..at + 1)),
            _ => {}
        }
    }
    parts
}

/// For `fuzz_mutator!`. Half the time it is libFuzzer's, and else it replaces, adds or drops a part.
pub fn mutate_text(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let (text, parts) = (&data[..size], parts(&data[..size]));
    if parts.is_empty() || seed.is_multiple_of(2) {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let pick = |factor: u32| parts[(seed.wrapping_mul(factor) >> 8) as usize % parts.len()].clone();
    let (old, new) = (pick(0x9e37_79b9), &text[pick(0x85eb_ca6b)]);
    let (before, after) = (&text[..old.start], &text[old.end..]);
    let mutant = match seed / 2 % 8 {
        0 => [before, after].concat(),
        1 | 2 => [before, new, b" ", &text[old], after].concat(),
        _ => [before, new, after].concat(),
    };
    let size = mutant.len().min(max_size);
    data[..size].copy_from_slice(&mutant[..size]);
    size
}
