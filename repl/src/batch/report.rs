//! Prints verdicts as they come, a progress bar meanwhile, and a table at the end.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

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

pub struct Report {
    json: bool,
    junit: Option<PathBuf>,
    entries: Vec<Entry>,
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
        let (json, junit) = (options.json, options.junit.clone());
        Report { json, junit, entries: Vec::new(), started: Instant::now(), bar }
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
        self.entries.push(entry);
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
        if let Some(path) = &self.junit {
            std::fs::write(path, junit::document(&self.entries))
                .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        }
        if needs_goals && self.entries.is_empty() {
            return Err("the input holds no goal".into());
        }
        if !self.json {
            print(&self.table())?;
        }
        let statuses = || self.entries.iter().map(|entry| entry.outcome.status);
        Ok(ExitCode::from(match statuses().any(|status| status == Status::Error) {
            true => BAD_INPUT,
            false => statuses().any(|status| status != Status::Proved).into(),
        }))
    }

    /// A line that names each of the goals' assumptions of one kind, if there are any.
    fn assumed(&self, label: &str, kind: fn(&Outcome) -> &Vec<String>) -> String {
        let names = self.entries.iter().flat_map(|entry| kind(&entry.outcome)).map(String::as_str);
        let names = Vec::from_iter(std::collections::BTreeSet::from_iter(names));
        if names.is_empty() { String::new() } else { format!("{label}: {}\n", names.join(", ")) }
    }

    fn table(&self) -> String {
        let mut table = String::new();
        if self.entries.len() > 1 {
            table += "\nverdict   goals   seconds   slowest\n";
        }
        let mut proved = 0;
        for status in Status::ALL {
            let outcomes = self.entries.iter().map(|entry| &entry.outcome);
            let times: Vec<f64> =
                outcomes.filter(|outcome| outcome.status == status).map(|o| o.seconds).collect();
            let (name, count, total) = (status.name(), times.len(), times.iter().sum::<f64>());
            let slowest = times.into_iter().fold(0.0, f64::max);
            if count > 0 && self.entries.len() > 1 {
                table += &format!("{name:7} {count:7} {total:9.3} {slowest:9.3}\n");
            }
            if status == Status::Proved {
                proved = count;
            }
        }
        table += &self.assumed("axioms used", |outcome| &outcome.axioms);
        table += &self.assumed("used without proof", |outcome| &outcome.sorries);
        let (all, seconds) = (self.entries.len(), self.started.elapsed().as_secs_f64());
        table + &format!("{proved} of {all} proved in {seconds:.3} s")
    }
}

fn print(text: &str) -> Result<(), String> {
    writeln!(io::stdout(), "{text}").map_err(|error| format!("cannot write the results: {error}"))
}

fn describe(Entry { file, outcome }: &Entry) -> String {
    let line = outcome.line.map(|line| format!(":{line}")).unwrap_or_default();
    let by = outcome.by.as_ref().map(|by| format!("{by}, ")).unwrap_or_default();
    let (status, goal, seconds) = (outcome.status.name(), &outcome.goal, outcome.seconds);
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
    let counterexample = outcome.counterexample.iter().map(|c| format!("counterexample: {c}"));
    let suggestions = outcome.suggestions.iter().map(|suggestion| format!("try: {suggestion}"));
    let lines = outcome.message.iter().cloned().chain(counterexample).chain(suggestions);
    lines.collect::<Vec<_>>().join("\n")
}
