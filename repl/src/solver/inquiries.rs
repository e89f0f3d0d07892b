//! Answers the commands that ask about the solver, or about its last verdict.

use std::time::Duration;

use holm_formats::sexp::{Kind, Sexp};

use super::labels;
use super::session::Session;
use crate::condition::Evidence;
use crate::condition::model::symbol;

/// What `set-option` has set.
#[derive(Default)]
pub struct Settings {
    pub print_success: bool,
    pub timeout: Option<Duration>,
}

impl Settings {
    /// Options that only steer another solver's search are accepted, and have no effect.
    fn set(&mut self, option: &str, value: &Sexp) {
        match option.to_lowercase().as_str() {
            ":print-success" => self.print_success = value.word() == Some("true"),
            ":timeout" | ":tlimit-per" => {
                let limit = value.small_number().filter(|limit| (1..u32::MAX).contains(limit));
                self.timeout = limit.map(|limit| Duration::from_millis(limit.into()));
            }
            _ => {}
        }
    }
}

impl Session<'_> {
    pub(super) fn success(&self, settings: &Settings) {
        if settings.print_success {
            self.output.respond("success");
        }
    }

    /// `goals` is how many queries there have been.
    pub(super) fn answer(
        &mut self,
        command: &str,
        operands: &[Sexp],
        settings: &mut Settings,
        goals: usize,
    ) {
        let keyword = operands.first().and_then(Sexp::keyword).unwrap_or_default();
        let response = match (command, operands) {
            ("set-option", [_, value]) => {
                settings.set(keyword, value);
                return self.success(settings);
            }
            ("set-option" | "set-info", _) => return self.success(settings),
            ("echo", [Sexp { kind: Kind::String(text), .. }]) => text.to_string(),
            ("get-info", [_]) if keyword == ":all-statistics" => format!("(:goals {goals})"),
            ("get-info", [_]) => self.info(keyword),
            ("get-option", [_]) if keyword == ":print-success" => {
                settings.print_success.to_string()
            }
            ("get-unsat-core" | "get-unsat-assumptions", []) => {
                let Some((problem, Evidence::Refutation(theorem))) = &self.last_query else {
                    return self
                        .output
                        .error("there is no core, as the last query was not refuted");
                };
                let named = if command == "get-unsat-core" { &problem.named[..] } else { &[] };
                let used = |(_, formula): &&(_, _)| theorem.has_hyp(formula);
                let names = named.iter().filter(used).map(|(name, _)| symbol(name));
                let literals = problem.assumptions.iter().filter(|a| theorem.has_hyp(&a.formula));
                let literals = literals.map(|assumption| format!("{:#}", assumption.source));
                format!("({})", names.chain(literals).collect::<Vec<_>>().join(" "))
            }
            ("labels", []) => format!("(labels {})", self.labels().join(" ")),
            ("get-model" | "get-value" | "eval", _) => {
                return match self.read_model(command, operands) {
                    Ok(lines) => lines.iter().for_each(|line| self.output.respond(line)),
                    Err(error) => self.output.error(&error),
                };
            }
            _ => "unsupported".into(),
        };
        self.output.respond(&response);
    }

    /// The lines of the answer to a question about the model.
    fn read_model(&mut self, command: &str, operands: &[Sexp]) -> Result<Vec<String>, String> {
        let Some((problem, Evidence::Model(model))) = &mut self.last_query else {
            return Err("model is not available".into());
        };
        if command == "get-model" {
            return Ok(model.definitions(&problem.semantics));
        }
        let mut value = |source: &Sexp| {
            let (term, semantics) =
                self.script.question(source).map_err(|error| error.to_string())?;
            model.value(&term, &semantics).ok_or(format!("cannot evaluate {source}"))
        };
        match (command, operands, operands.first().and_then(Sexp::list)) {
            ("eval", [source, ..], _) => Ok(vec![value(source)?]),
            (_, [_], Some(sources)) => {
                let pairs =
                    sources.iter().map(|source| Ok(format!("({source:#} {})", value(source)?)));
                Ok(vec![format!("({})", pairs.collect::<Result<Vec<_>, String>>()?.join(" "))])
            }
            _ => Err("expected a list of terms".into()),
        }
    }

    fn labels(&mut self) -> Vec<String> {
        let (problem, assignment) = match &mut self.last_query {
            Some((problem, Evidence::Assignment(assignment))) => (&*problem, assignment.clone()),
            Some((problem, Evidence::Model(model))) => {
                (&*problem, model.assignment(&problem.hypotheses))
            }
            _ => return Vec::new(),
        };
        labels::find(&self.script, &problem.hypotheses, &assignment)
            .iter()
            .map(|label| symbol(label))
            .collect()
    }

    fn info(&mut self, keyword: &str) -> String {
        let value = match keyword {
            ":name" => "\"holm\"",
            ":version" => concat!("\"", env!("CARGO_PKG_VERSION"), "\""),
            ":authors" => "\"the holm project\"",
            ":error-behavior" => "continued-execution",
            // For any other reason Boogie asks for labels, and reports no failure if there are none.
            ":reason-unknown" if self.labels().is_empty() => "\"timeout\"",
            ":reason-unknown" => "incomplete",
            ":rlimit" => "0",
            _ => return "unsupported".into(),
        };
        format!("({keyword} {value})")
    }
}
