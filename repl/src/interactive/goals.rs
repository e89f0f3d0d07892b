//! Shows the goals and the steps of the proof in progress.

use holm_goal::Goal;
use holm_logic::{Set, TermExt};

use super::session::Session;
use super::style::{Style, count, say};

/// After a step, this many goals are shown whole, and this many more by their targets.
const WHOLE_GOALS: usize = 3;
const TARGETS: usize = 10;
/// A context with more entries than this has some of its unchanged ones folded.
const CONTEXT_LINES: usize = 16;

/// Which of a goal's `count` lines to show, if there is `room` for so many besides the target:
/// first the hypotheses about the target's variables, and then the newest.
fn kept_lines(goal: &Goal, count: usize, room: usize) -> Set<usize> {
    let mut values = goal.target.free_vars();
    values.retain(|variable| variable.ty().as_fun().is_none());
    let first = count - 1 - goal.hypotheses.len();
    let is_related = |place: usize| {
        let hypothesis = place.checked_sub(first).and_then(|index| goal.hypotheses.get(index));
        hypothesis.is_some_and(|own| values.iter().any(|value| own.claim.has_free(value)))
    };
    let mut places: Vec<usize> = (0..count - 1).collect();
    places.sort_by_cached_key(|&place| (is_related(place), place));
    places.into_iter().rev().take(room).chain([count - 1]).collect()
}

impl Session {
    /// Shows the goals. What none of the goals `before` had is marked, and the rest may be folded.
    pub fn show_goals(&self, before: &[Goal]) {
        let Some(proof) = &self.state.proof else { return };
        if proof.goals.is_empty() {
            return say("No goal is left in this block: close it with `}`.");
        }
        let (printer, total) = (self.printer(), proof.goals.len());
        let shown = if before.is_empty() { total } else { WHOLE_GOALS + TARGETS };
        let old: Vec<String> =
            before.iter().take(WHOLE_GOALS).flat_map(|goal| printer.goal_lines(goal)).collect();
        for (index, goal) in proof.goals.iter().enumerate().take(shown) {
            let case =
                goal.case.as_ref().map(|case| format!(", case {}", case.name)).unwrap_or_default();
            say(Style::Heading.paint(&format!("goal {} of {total}{case}", index + 1)));
            let lines = printer.goal_lines(goal);
            let room = if index < WHOLE_GOALS { CONTEXT_LINES } else { 0 };
            let is_changed =
                |line: &String| !before.is_empty() && index < WHOLE_GOALS && !old.contains(line);
            let kept =
                kept_lines(goal, lines.len(), if before.is_empty() { usize::MAX } else { room });
            let is_folded =
                |(place, line): &(usize, &String)| !kept.contains(place) && !is_changed(line);
            let folded = lines.iter().enumerate().filter(is_folded).count();
            if folded > 0 {
                say(Style::Faint.paint(&format!("  ({folded} more: `:goals` shows all)")));
            }
            for (place, line) in lines.iter().enumerate() {
                let indented = line.replace('\n', "\n  ");
                if is_changed(line) {
                    say(Style::Changed.paint(&format!("* {indented}")));
                } else if kept.contains(&place) {
                    say(format!("  {indented}"));
                }
            }
        }
        if total > shown {
            say(format!("and {}: `:goals` shows all", count(total - shown, "more goal")));
        }
    }

    /// Shows the steps so far, each under the step that made its goal.
    pub fn show_tree(&self) {
        let Some(proof) = &self.state.proof else { return };
        // The indentation of each goal still to be worked on, the next one last.
        let (mut waiting, mut indent) = (vec![0], 0);
        for step in &proof.steps {
            // A block's steps stay under the goal that it took.
            if step.depth == 0 && !step.text.starts_with(['}', '-', '/']) {
                indent = waiting.pop().unwrap_or(indent);
            }
            let made = step.subgoals.unwrap_or_default();
            let count = if step.depth == 0 { made } else { 0 };
            waiting.extend(std::iter::repeat_n(indent + usize::from(made > 1), count));
            let outcome = match step.subgoals {
                Some(0) => Style::Success.paint("  done"),
                Some(2..) => Style::Faint.paint(&format!("  {made} goals")),
                _ => String::new(),
            };
            say(format!("{}{}{outcome}", "  ".repeat(indent + step.depth), step.text));
        }
        for goal in &proof.goals {
            let target = self.printer().goal_lines(goal).pop().unwrap_or_default();
            say(format!(
                "{}{}",
                "  ".repeat(waiting.pop().unwrap_or(indent) + proof.depth()),
                Style::Changed.paint(&target)
            ));
        }
    }
}
