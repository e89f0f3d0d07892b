//! The comments in which Why3 and Frama-C name each assertion, and say where the goal comes from.

use holm_formats::Place;

/// The lines of a script.
pub struct Comments<'t>(Vec<&'t [u8]>);

impl<'t> Comments<'t> {
    pub fn new(script: &'t [u8]) -> Self {
        Comments(script.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).collect())
    }

    /// The comments just above the assertion whose formula starts at `place`.
    pub fn above(&self, place: Place) -> Vec<String> {
        let before = self.0.iter().take(place.line as usize).rev();
        let above = before.skip_while(|line| !line.starts_with(b"(assert")).skip(1);
        let text = |line: &&[u8]| {
            let line = String::from_utf8_lossy(line).replace(char::is_control, " ");
            line.trim_start_matches(';').trim().to_string()
        };
        let mut lines: Vec<_> = above.take_while(|line| line.starts_with(b";")).map(text).collect();
        lines.reverse();
        lines
    }
}
