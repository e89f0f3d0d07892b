//! The line that `hammer` prints, and putting it in `hammer`'s place.

use std::collections::BTreeMap;
use std::ops::Range;

use holm_goal::{Call, Context, Goal, Progress};
use holm_lang::diagnostic::Diagnostic;
use holm_logic::axioms;
use holm_logic::prelude::*;

use crate::search::search;

const FOUND: &str = "`hammer` found: ";

pub fn hammer(context: &Context, goal: &Goal) -> Result<Progress> {
    let line = search(context, goal)?;
    let mut remark = error!("{FOUND}{}", line.text);
    if line.needs_solver {
        remark = remark
            .note(error!("this line needs an external solver, or a certificate from `--certs`"));
    }
    context.remark(remark);
    Ok(Progress::done(line.theorem))
}

/// `hammer` with a time limit of its own, which falls back on `sorry`.
pub fn hammer_or_sorry(context: &Context, goal: &Goal, _: &Call) -> Result<Progress> {
    interrupt::apart(context.settings.timeout, || hammer(context, goal)).or_else(|error| {
        interrupt::check_now()?;
        context.remark(error);
        Ok(Progress::done(axioms::sorry(context.declaration, &goal.target)?))
    })
}

/// This part of `text`, with each line that `hammer` found in the place of the step that found it.
/// A step that met several goals gives way to all their lines, unless it failed on one.
pub fn apply_suggestions(text: &str, part: Range<usize>, remarks: &[Diagnostic]) -> String {
    let mut steps = BTreeMap::<(usize, usize), Vec<Option<&str>>>::new();
    for Diagnostic { span, message, .. } in remarks {
        let (lines, line) =
            (steps.entry((span.start, span.end)).or_default(), message.strip_prefix(FOUND));
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    let (mut result, mut done) = (String::new(), part.start);
    for ((start, end), lines) in steps {
        if let Some(lines) = lines.into_iter().collect::<Option<Vec<_>>>()
            && done <= start
            && end <= part.end
        {
            let close = |line: &&str| {
                if line.starts_with('{') { line.to_string() } else { format!("{{ {line} }}") }
            };
            result += &text[std::mem::replace(&mut done, end)..start];
            result += &match lines[..] {
                [only] => only.into(),
                _ => format!("first [{}]", Vec::from_iter(lines.iter().map(close)).join(" | ")),
            };
        }
    }
    result + &text[done..part.end]
}
