//! The comments in which Why3 and Frama-C name each assertion, and say where the goal comes from.

use holm_formats::Place;

pub struct Comments<'t> {
    lines: Vec<&'t [u8]>,
    /// The indices of the lines that start an assertion.
    assertions: Vec<usize>,
}

impl<'t> Comments<'t> {
    pub fn new(script: &'t [u8]) -> Self {
        let script = script.strip_prefix("\u{feff}".as_bytes()).unwrap_or(script);
        let lines: Vec<_> = script.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).collect();
        let assertions = (0..lines.len()).filter(|&at| lines[at].starts_with(b"(assert")).collect();
        Comments { lines, assertions }
    }

    /// The comments just above the assertion whose formula starts at `place`.
    pub fn above(&self, place: Place) -> Vec<String> {
        let earlier = self.assertions.partition_point(|&index| index < place.line as usize);
        let start = self.assertions[..earlier].last().copied().unwrap_or_default();
        let above = self.lines[..start].iter().rev();
        let text = |line: &&[u8]| {
            let line = String::from_utf8_lossy(line).replace(char::is_control, " ");
            line.trim_start_matches(';').trim().to_string()
        };
        let mut lines: Vec<_> = above.take_while(|line| line.starts_with(b";")).map(text).collect();
        lines.reverse();
        lines
    }
}
