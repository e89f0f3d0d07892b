//! `auto?`: a script for what the search found. Each short line is run before it is shown.

use holm_goal::{Given, Goal, Progress};
use holm_logic::Piece;
use holm_logic::prelude::*;

use crate::calls::with_facts;
use crate::induction::{self, Induction, Subject};
use crate::search::Search;

/// The budget of `smt` in a line that is to be quick.
const QUICK: u64 = 300_000;

fn text(words: impl Into<String>) -> Piece {
    Piece::Text(words.into())
}

fn list(facts: &[Given]) -> String {
    let cite = |given: &Given| format!("{}{}", if given.reversed { "<- " } else { "" }, given.name);
    if facts.is_empty() {
        String::new()
    } else {
        format!(" [{}]", facts.iter().map(cite).collect::<Vec<_>>().join(", "))
    }
}

impl Search<'_> {
    /// The script, once the search has proved `goal`.
    pub fn explain(&self, goal: &Goal) -> Result<Error> {
        let (mut script, mut goal, mut facts) = (Vec::new(), goal.clone(), self.facts.clone());
        facts.extend(
            self.theory
                .definitions
                .iter()
                .filter(|given| self.facts.iter().all(|own| own.name != given.name))
                .cloned(),
        );
        let alone = self.steps(&goal, &facts, None)?;
        for lemma in self.lemmas.proved.iter().filter(|_| alone.is_none()) {
            let (name, claim) = (&lemma.given.name, lemma.given.theorem.concl());
            let proof =
                self.steps(&goal.with_target(claim.clone()), &facts, lemma.induction.as_ref())?;
            script.extend([
                text(format!("have {name} : ")),
                Piece::Source(claim.clone()),
                text(" by { "),
            ]);
            script
                .extend(proof.unwrap_or_else(|| vec![text(format!("auto{}", list(&self.facts)))]));
            script.push(text(" };\n  "));
            goal = goal.with_hypothesis(name.clone(), claim.clone());
        }
        let last = if script.is_empty() { alone } else { self.steps(&goal, &facts, None)? };
        script.extend(last.unwrap_or_else(|| vec![text(format!("auto{}", list(&self.facts)))]));
        Ok([text("{ ")].into_iter().chain(script).chain([text(" }")]).collect())
    }

    /// One line that proves `goal`, with or without an induction.
    fn steps(
        &self,
        goal: &Goal,
        facts: &[Given],
        known: Option<&Induction>,
    ) -> Result<Option<Vec<Piece>>> {
        let opened = holm_basic::intros(goal)?.subgoals.swap_remove(0);
        let start = text(if opened.target == goal.target { "" } else { "intros; " });
        if known.is_none()
            && let Some(line) = self.closer(std::slice::from_ref(&opened), facts)?
        {
            return Ok(Some(vec![start, text(line)]));
        }
        for induction in induction::candidates(self.context.env, &opened).into_iter().take(3) {
            let Some(cases) = induction.apply(self.context, &opened)? else { continue };
            let Some(line) = self.closer(&cases.subgoals, facts)? else { continue };
            let subject = match induction.subject {
                Subject::Term(term) => Piece::Source(term),
                Subject::Derivation(name) => text(&*name),
            };
            let others = if induction.generalizing.is_empty() {
                String::new()
            } else {
                format!(" generalizing {}", induction.generalizing.join(" "))
            };
            return Ok(Some(vec![
                start,
                text("induction "),
                subject,
                text(format!("{others} <;> {line}")),
            ]));
        }
        Ok(None)
    }

    /// The plainest tactic that closes all of `goals`, with no fact that it can do without.
    fn closer(&self, goals: &[Goal], facts: &[Given]) -> Result<Option<String>> {
        let lines: [&[&str]; 6] = [
            &["simp"],
            &["arith"],
            &["simp_all"],
            &["simp_all", "arith"],
            &["smt"],
            &["simp_all", "smt"],
        ];
        for names in lines {
            let closes = |facts: &[Given]| {
                let run = |progress: Progress, (place, name): (usize, &&str)| {
                    let call = with_facts(
                        if place == 0 || *name == "smt" { facts } else { &[] },
                        (*name == "smt").then_some(QUICK),
                    );
                    progress.then(|goal| self.context.run(name, goal, &call))
                };
                let all =
                    Progress::new(goals.to_vec(), |_| fail!("only the goals that are left matter"));
                Ok::<_, Error>(
                    Error::attempt(names.iter().enumerate().try_fold(all, run))?
                        .is_some_and(|left| left.subgoals.is_empty()),
                )
            };
            if !closes(facts)? {
                continue;
            }
            let mut needed = facts.to_vec();
            for place in (0..needed.len()).rev() {
                let fact = needed.remove(place);
                if !closes(&needed)? {
                    needed.insert(place, fact);
                }
            }
            let step = |(place, name): (usize, &&str)| {
                format!(
                    "{name}{}",
                    if place == 0 || *name == "smt" { list(&needed) } else { String::new() }
                )
            };
            return Ok(Some(names.iter().enumerate().map(step).collect::<Vec<_>>().join(" <;> ")));
        }
        Ok(None)
    }
}
