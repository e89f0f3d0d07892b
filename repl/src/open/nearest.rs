//! Tries a stored script on a goal that has changed, and says how it changed.

use holm_goal::{Goal, Hypothesis};
use holm_lang::print::Printer;
use holm_logic::prelude::*;

use super::folder::{Checked, Stored};
use super::matching::{Renaming, likeness};
use super::naming::{Wishes, type_name};
use super::statement::Statement;

/// The least [`likeness`] at which one formula is taken for an edited form of another.
pub const ALIKE: usize = 60;

/// How the goal of a stored proof lines up with a new statement.
pub struct Alignment<'a> {
    pub stored: &'a Stored,
    old: &'a Checked,
    /// The new statement, under the old goal's names.
    new: Goal,
}

impl<'a> Alignment<'a> {
    pub fn new(stored: &'a Stored, old: &'a Checked, statement: &Statement) -> Result<Self> {
        let (claims, readable) = (statement.claims(), statement.readable()?);
        let mut renaming = Renaming::default();
        let mut wishes = Wishes::default();
        renaming = renaming.with(&old.goal.target, &statement.target).unwrap_or(renaming);
        // A large formula has few matches, and settles what the small ones mean.
        let mut pending: Vec<&Hypothesis> = old.goal.hypotheses.iter().collect();
        pending.sort_by_key(|hypothesis| std::cmp::Reverse(hypothesis.claim.size()));
        pending.retain(|hypothesis| {
            let free = (0..claims.len()).filter(|index| !wishes.hypotheses.contains_key(index));
            let fits =
                |index: usize| Some((index, renaming.with(&hypothesis.claim, &claims[index])?));
            let differs = |index: usize| readable.hypotheses[index].claim != hypothesis.claim;
            let best = free.filter_map(fits).min_by_key(|(index, _)| differs(*index));
            let Some((index, extended)) = best else { return true };
            wishes.hypotheses.insert(index, hypothesis.name.clone());
            renaming = extended;
            false
        });
        for hypothesis in pending.into_iter().filter(|each| old.lemma.has_hyp(&each.claim)) {
            let free = (0..claims.len()).filter(|index| !wishes.hypotheses.contains_key(index));
            let rated = free.map(|index| (likeness(&hypothesis.claim, &claims[index]), index));
            if let Some((ALIKE.., index)) = rated.max() {
                wishes.hypotheses.insert(index, hypothesis.name.clone());
            }
        }
        for (before, now) in &renaming.types {
            wishes.types.extend(type_name(before).map(|name| (now.clone(), name.clone())));
        }
        for (before, now) in &renaming.symbols {
            wishes.symbols.extend(before.as_var().map(|name| (now.clone(), name.clone())));
        }
        Ok(Alignment { stored, old, new: statement.renamed(&wishes)? })
    }

    /// Each hypothesis that the old proof used, with what goes by its name now.
    fn used(&self) -> impl Iterator<Item = (&Hypothesis, Option<&Hypothesis>)> {
        let used = self.old.goal.hypotheses.iter().filter(|old| self.old.lemma.has_hyp(&old.claim));
        used.map(|old| (old, self.new.hypothesis(&old.name)))
    }

    /// How near the goals are, from 0 to 100.
    pub fn nearness(&self) -> usize {
        let rate = |(old, new): (&Hypothesis, Option<&Hypothesis>)| {
            new.map_or(0, |new| likeness(&old.claim, &new.claim))
        };
        let target = likeness(&self.old.goal.target, &self.new.target);
        let rates: Vec<usize> = self.used().map(rate).chain([target]).collect();
        (target + rates.iter().sum::<usize>() / rates.len()) / 2
    }

    /// The theorem that the old script makes of the new goal, or why it fails.
    pub fn rerun(&self) -> Result<Thm, String> {
        let (name, proof, _) = self.stored.script().ok_or("it has no script")?;
        let context = self.old.document.context(name);
        holm_lang::script::prove(&context, self.new.clone(), proof).map_err(|error| {
            format!("line {}: {}", self.stored.file.source.line_at(error.span.start), error.message)
        })
    }

    /// The target and the used hypotheses that differ: `-` before the old, and `+` before the new.
    pub fn changes(&self) -> Vec<String> {
        let printer = Printer::new(self.old.document.env());
        let mut lines = Vec::new();
        let mut compare = |label: &str, old: &Term, new: Option<&Term>| {
            if new != Some(old) {
                lines.push(printer.after(&format!("- {label} "), old));
                lines.extend(new.map(|new| printer.after(&format!("+ {label} "), new)));
            }
        };
        for (old, new) in self.used() {
            compare(&format!("{} :", old.name), &old.claim, new.map(|new| &new.claim));
        }
        compare("|-", &self.old.goal.target, Some(&self.new.target));
        lines
    }
}
