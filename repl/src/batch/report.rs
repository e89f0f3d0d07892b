//! Prints verdicts as they come, a progress bar meanwhile, and a table at the end.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use holm_formats::one_line;
use holm_lang::store::write_atomically;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;

use super::{BAD_INPUT, Options, Outcome, Status, junit};

/// A goal's verdict, with its file.
#[derive(Serialize)]
pub struct Entry {
    pub file: String,
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// The goals that have one verdict.
#[derive(Clone, Copy, Default)]
struct Tally {
    goals: usize,
    seconds: f64,
    slowest: f64,
}

pub struct Report {
    json: bool,
    /// The file for JUnit XML, and what is to go there.
    junit: Option<(PathBuf, Vec<Entry>)>,
    /// In the order of [`Status::ALL`].
    tallies: [Tally; Status::ALL.len()],
    axioms: BTreeSet<String>,
    sorries: BTreeSet<String>,
    started: Instant,
    /// Draws only on a terminal.
    bar: ProgressBar,
}

impl Report {
    pub fn new(options: &Options, files: usize) -> Report {
        let target = match files {
            0 | 1 => ProgressDrawTarget::hidden(),
            _ => ProgressDrawTarget::stderr(),
        };
        let bar = ProgressBar::with_draw_target(Some(files as u64), target);
        if let Ok(style) = ProgressStyle::with_template("{wide_bar} {pos}/{len} files  {elapsed}") {
            bar.set_style(style);
        }
        let junit = options.junit.clone().map(|path| (path, Vec::new()));
        let (tallies, axioms, sorries) = Default::default();
        Report { json: options.json, junit, tallies, axioms, sorries, started: Instant::now(), bar }
    }

    pub fn goal(&mut self, file: &Path, outcome: Outcome) -> Result<(), String> {
        if outcome.is_aside {
            let say = |remark: &String| match self.json {
                true => writeln!(io::stderr(), "{remark}").map_err(|error| error.to_string()),
                false => print(remark),
            };
            return self.bar.suspend(|| outcome.remarks.iter().try_for_each(say));
        }
        let entry = Entry { file: file.display().to_string(), outcome };
        let text = match self.json {
            true => serde_json::to_string(&entry).map_err(|error| error.to_string())?,
            false => describe(&entry),
        };
        let Outcome { status, seconds, axioms, sorries, .. } = &entry.outcome;
        let tally = &mut self.tallies[*status as usize];
        (tally.goals, tally.seconds) = (tally.goals + 1, tally.seconds + seconds);
        tally.slowest = tally.slowest.max(*seconds);
        self.axioms.extend(axioms.iter().cloned());
        self.sorries.extend(sorries.iter().cloned());
        if let Some((_, entries)) = &mut self.junit {
            entries.push(entry);
        }
        self.bar.suspend(|| print(&text))
    }

    pub fn file_done(&mut self) {
        self.bar.inc(1);
    }

    /// Keeps the bar's clock running.
    pub fn tick(&self) {
        self.bar.tick();
    }

    pub fn close(self, needs_goals: bool) -> Result<ExitCode, String> {
        self.bar.finish_and_clear();
        if let Some((path, entries)) = &self.junit {
            write_atomically(path, junit::document(entries).as_bytes())
                .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        }
        if needs_goals && self.goals() == 0 {
            return Err("the input holds no goal".into());
        }
        if !self.json {
            print(&self.table())?;
        }
        Ok(ExitCode::from(match self.count(Status::Error) {
            0 => (self.count(Status::Proved) < self.goals()).into(),
            _ => BAD_INPUT,
        }))
    }

    fn count(&self, status: Status) -> usize {
        self.tallies[status as usize].goals
    }

    fn goals(&self) -> usize {
        self.tallies.iter().map(|tally| tally.goals).sum()
    }

    fn table(&self) -> String {
        let mut table = String::new();
        if self.goals() > 1 {
            table += "\nverdict   goals   seconds   slowest\n";
            for (status, Tally { goals, seconds, slowest }) in Status::ALL.iter().zip(self.tallies)
            {
                if goals > 0 {
                    table +=
                        &format!("{:7} {goals:7} {seconds:9.3} {slowest:9.3}\n", status.name());
                }
            }
        }
        for (label, names) in [("axioms used", &self.axioms), ("used without proof", &self.sorries)]
        {
            if !names.is_empty() {
                table += &format!("{label}: {}\n", Vec::from_iter(names.clone()).join(", "));
            }
        }
        let (proved, seconds) = (self.count(Status::Proved), self.started.elapsed().as_secs_f64());
        table + &format!("{proved} of {} proved in {seconds:.3} s", self.goals())
    }
}

/// Writes a line to standard output.
pub fn print(text: &str) -> Result<(), String> {
    writeln!(io::stdout(), "{text}").map_err(|error| format!("cannot write the results: {error}"))
}

fn describe(Entry { file, outcome }: &Entry) -> String {
    let line = outcome.line.map(|line| format!(":{line}")).unwrap_or_default();
    let by = outcome.by.as_ref().map(|by| format!("{by}, ")).unwrap_or_default();
    let (status, seconds) = (outcome.status.name(), outcome.seconds);
    let (file, goal) = (one_line(file), one_line(&outcome.goal));
    let mut text = format!("{status:7} {file}{line} {goal} ({by}{seconds:.3} s)");
    match &outcome.rendered {
        Some(rendered) => text += &format!("\n{}", rendered.trim_end()),
        None => details(outcome).lines().for_each(|line| text += &format!("\n        {line}")),
    }
    for line in outcome.remarks.iter().flat_map(|remark| remark.lines()) {
        text += &format!("\n        {line}");
    }
    if let Some(szs) = outcome.szs {
        text += &format!("\n% SZS status {szs} for {goal}");
    }
    text
}

/// Why a goal failed and what to do about it, in plain text.
pub fn details(outcome: &Outcome) -> String {
    let counterexample =
        outcome.counterexample.iter().map(|c| format!("counterexample: {}", one_line(c)));
    let suggestions = outcome.suggestions.iter().map(|suggestion| format!("try: {suggestion}"));
    let lines = outcome.message.iter().cloned().chain(counterexample).chain(suggestions);
    lines.collect::<Vec<_>>().join("\n")
}
