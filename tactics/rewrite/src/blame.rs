//! Naming the rules behind a rewriting that does not end.

use holm_logic::prelude::*;

/// How many of the last rewrites stand for a loop.
pub const RECENT: usize = 24;

/// The names, each once and as a script would cite it. A built-in rewrite has none.
pub fn list<'a>(names: impl IntoIterator<Item = &'a Name>) -> Option<String> {
    let mut cited: Vec<String> = Vec::new();
    for name in names.into_iter().filter(|name| !name.is_empty()) {
        let name = format!("`{}`", name.trim_end_matches(".equations"));
        if cited.len() < RECENT && !cited.contains(&name) {
            cited.push(name);
        }
    }
    (!cited.is_empty()).then(|| cited.join(", "))
}
