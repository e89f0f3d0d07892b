//! The commands that made a script's state, from which a new worker makes it again.

use holm_formats::Place;
use holm_formats::sexp::{Reader, Sexp};
use holm_formats::smtlib::Script;

/// A command's text, and where it stood.
struct Entry {
    text: Box<[u8]>,
    place: Place,
    /// How many scopes were open after it, or `None` if no `pop` takes it back.
    depth: Option<u64>,
}

/// Holds nothing that has been popped, so it is no larger than the state.
#[derive(Default)]
pub struct Journal(Vec<Entry>);

impl Journal {
    /// Notes a command that is no query and no inquiry, once `script` has run it.
    pub fn record(&mut self, command: &Sexp, text: &[u8], script: &Script) {
        let (place, depth) = (command.place, script.depth());
        // After a fault, or with global declarations, closed scopes may have left a trace.
        let can_forget = script.fault().is_none() && !script.has_global_declarations();
        let depth = match command.form().map_or("", |(name, _)| name) {
            "reset" if can_forget => return self.0.clear(),
            "reset-assertions" if can_forget => {
                return self.0.retain(|entry| entry.depth.is_none());
            }
            "pop" if can_forget => return self.pop(depth, place),
            "set-logic" | "set-option" => None,
            _ => Some(depth),
        };
        self.0.push(Entry { text: text.into(), place, depth });
    }

    fn pop(&mut self, depth: u64, place: Place) {
        let last = self.0.iter().rposition(|entry| entry.depth.is_some_and(|own| own <= depth));
        let reached = last.and_then(|index| self.0[index].depth).unwrap_or_default();
        let mut options = self.0.split_off(last.map_or(0, |index| index + 1));
        options.retain(|entry| entry.depth.is_none());
        options.dedup_by(|a, b| a.text == b.text);
        self.0.extend(options);
        // One `push` opened several scopes, and some are still open.
        if reached < depth {
            let text = format!("(push {})", depth - reached).into_bytes().into();
            self.0.push(Entry { text, place, depth: Some(depth) });
        }
    }

    pub fn replay(&self, mut run: impl FnMut(&Sexp)) {
        for Entry { text, place, .. } in &self.0 {
            // It was read once. If it cannot be now, what stands for it is a fault.
            run(&Reader::at(*place, &**text).read().ok().flatten().unwrap_or_else(Sexp::empty));
        }
    }
}
