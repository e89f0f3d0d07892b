//! Answers the commands of one SMT-LIB script.

use std::io::Read;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use holm_formats::sexp::{Kind, Reader, Sexp};
use holm_formats::smtlib::{Problem, Query, Request, Script};

use super::labels;
use super::output::Output;
use crate::batch::watch::{Limit, Watch};
use crate::batch::{Options, Outcome};
use crate::condition::model::symbol;
use crate::condition::{Effort, Evidence, Prover};
use crate::open::{self, Proofs};

pub struct Session<'a> {
    script: Script,
    prover: Prover,
    proofs: Proofs,
    /// The whole script, unless it comes over a pipe.
    text: Rc<[u8]>,
    watch: &'a Watch<()>,
    output: Output,
    default_timeout: Duration,
    settings: Settings,
    goals: usize,
    last_query: Option<(Problem, Evidence)>,
    well_formed: bool,
}

/// What `set-option` has set.
#[derive(Default)]
struct Settings {
    print_success: bool,
    timeout: Option<Duration>,
}

impl<'a> Session<'a> {
    pub fn new(
        options: &Options,
        effort: Effort,
        proofs: Proofs,
        watch: &'a Watch<()>,
        output: Output,
    ) -> Self {
        let (script, settings, goals, last_query) = Default::default();
        let (prover, default_timeout) =
            (Prover::new(options, effort).suggesting(options.json), options.limits.timeout);
        Session {
            script,
            prover,
            proofs,
            text: Rc::default(),
            watch,
            output,
            default_timeout,
            settings,
            goals,
            last_query,
            well_formed: true,
        }
    }

    /// [`Session::run`] on a file, whose comments then name the hypotheses of a saved goal.
    pub fn run_file(&mut self, path: &Path) -> bool {
        match open::read_script(path) {
            Ok(text) => self.text = text.into(),
            Err(error) => {
                self.output.error(&format!("cannot read {}: {error}", path.display()));
                return false;
            }
        }
        self.run(&*self.text.clone())
    }

    /// Runs a script to its end. Returns whether it was well-formed.
    pub fn run(&mut self, input: impl Read) -> bool {
        let mut reader = Reader::new(input);
        loop {
            match reader.read() {
                Ok(Some(command)) if self.execute(&command) => {}
                Ok(_) => return self.well_formed,
                Err(error) => {
                    self.output.error(&error.to_string());
                    return false;
                }
            }
        }
    }

    /// Returns whether to go on.
    fn execute(&mut self, command: &Sexp) -> bool {
        match self.script.run(command) {
            Ok(Request::Done) => {
                self.success();
                if let Some(("reset", _)) = command.form() {
                    self.settings = Settings::default();
                }
            }
            Ok(Request::Check(query)) => return self.check(&query),
            Ok(Request::Other(name, operands)) => self.answer(name, operands),
            Ok(Request::Exit) => {
                self.success();
                return false;
            }
            Err(error) => {
                let reason = self.watch.resume().map(|reason| format!(": {reason}"));
                self.output.error(&format!("{error}{}", reason.unwrap_or_default()));
                (self.well_formed, self.last_query) = (false, None);
            }
        }
        true
    }

    fn success(&self) {
        if self.settings.print_success {
            self.output.respond("success");
        }
    }

    fn check(&mut self, query: &Query) -> bool {
        (self.goals, self.last_query) = (self.goals + 1, None);
        let limit = Limit::Enforced(self.settings.timeout.unwrap_or(self.default_timeout));
        let outcome = self.watch.guard((), limit, || match self.script.problem(query) {
            Ok(problem) => {
                let (script, search) = (&mut self.script, || self.prover.decide(&problem));
                let (outcome, evidence) =
                    self.proofs.decide((script, &self.text), &problem, search);
                self.last_query = Some((problem, evidence));
                outcome
            }
            Err(error) => Outcome::error(error),
        });
        let (goal, line) = (format!("goal {}", self.goals), Some(query.place.line));
        match outcome {
            Some(outcome) => self.output.verdict(&Outcome { goal, line, ..outcome }),
            None => self.last_query = None,
        }
        !self.watch.is_abandoned()
    }

    fn answer(&mut self, command: &str, operands: &[Sexp]) {
        let keyword = operands.first().and_then(Sexp::keyword).unwrap_or_default();
        let response = match (command, operands) {
            ("set-option", [_, value]) => {
                self.set(keyword, value);
                return self.success();
            }
            ("set-option" | "set-info", _) => return self.success(),
            ("echo", [Sexp { kind: Kind::String(text), .. }]) => text.to_string(),
            ("get-info", [_]) => self.info(keyword),
            ("get-option", [_]) if keyword == ":print-success" => {
                self.settings.print_success.to_string()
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
                let literals = literals.map(|assumption| assumption.source.to_string());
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

    /// Options that only steer another solver's search are accepted, and have no effect.
    fn set(&mut self, option: &str, value: &Sexp) {
        match option.to_lowercase().as_str() {
            ":print-success" => self.settings.print_success = value.word() == Some("true"),
            ":timeout" | ":tlimit-per" => {
                let limit = value.small_number().filter(|limit| (1..u32::MAX).contains(limit));
                self.settings.timeout = limit.map(|limit| Duration::from_millis(limit.into()));
            }
            _ => {}
        }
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
            let term = self.script.apply(source, &[]).map_err(|error| error.to_string())?;
            let semantics = self.script.semantics(&term).map_err(|error| error.to_string())?;
            model.value(&term, &semantics).ok_or(format!("cannot evaluate {source}"))
        };
        match (command, operands, operands.first().and_then(Sexp::list)) {
            ("eval", [source, ..], _) => Ok(vec![value(source)?]),
            (_, [_], Some(sources)) => {
                let pairs =
                    sources.iter().map(|source| Ok(format!("({source} {})", value(source)?)));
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
            ":all-statistics" => return format!("(:goals {})", self.goals),
            _ => return "unsupported".into(),
        };
        format!("({keyword} {value})")
    }
}
