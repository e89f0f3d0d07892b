//! The numbered states of `holm repl --json`. None ever changes, so a client may branch from any.

use std::path::Path;
use std::time::Duration;

use holm_goal::{Goal, ProofState, Settings};
use holm_lang::diagnostic::{Diagnostic, Result};
use holm_lang::document::{Document, Importer, SourceFile, Stated, Verdict, When};
use holm_lang::print::Printer;
use holm_lang::script;
use holm_logic::interrupt::{self, Stop};
use holm_logic::{Env, Map};
use holm_syntax::ast::{DeclarationKind, Span};
use serde_json::{Value, json};

use super::request::{Request, refusal};
use crate::render;

#[derive(Clone)]
struct State {
    document: Document,
    proof: Option<(Stated, ProofState)>,
}

pub struct States {
    states: Map<u64, State>,
    made: u64,
    timeout: Option<Duration>,
}

/// A new state, how it came about, and what tactics had to say.
type Reached = (State, Verdict, Vec<Diagnostic>);

impl States {
    pub fn new(path: Option<&Path>, settings: Settings) -> Result<Self, String> {
        // Each request has a time limit of its own.
        let timeout = settings.timeout;
        let importer = Importer::new(Settings { timeout: None, ..settings });
        let mut document = Document::new(path.unwrap_or(Path::new("session.holm")), &importer);
        if let Some(path) = path {
            let file = SourceFile::read(path)
                .map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
            if let Some(error) =
                document.run_file(&file, When::OnDemand).iter().find_map(|report| report.error())
            {
                return Err(render::error(&file, &error));
            }
        }
        Ok(Self {
            states: Map::from_iter([(0, State { document, proof: None })]),
            made: 1,
            timeout,
        })
    }

    pub fn answer(&mut self, request: &Request) -> Value {
        let Some(state) = self.states.get(&request.state) else {
            return refusal(format!("there is no state {}", request.state));
        };
        let Ok(timeout) = request.timeout.map(Duration::try_from_secs_f64).transpose() else {
            return refusal("`timeout` is a number of seconds");
        };
        let work = match (&request.declare, &request.step, &request.forget) {
            (Some(text), None, None) => (declare as fn(&State, &str) -> Result<Reached>, text),
            (None, Some(text), None) => (step as _, text),
            (None, None, Some(numbers)) => {
                numbers.iter().for_each(|number| drop(self.states.remove(number)));
                return json!({ "status": "done" });
            }
            _ => return refusal("a request has one of `declare`, `step`, `forget` and `cancel`"),
        };
        let (reached, stop) = interrupt::with_timeout(timeout.or(self.timeout), || {
            let stop = || interrupt::check_now().err().and_then(|error| error.stop());
            let reached = if stop().is_none() {
                work.0(state, work.1)
            } else {
                Err(Diagnostic::new(Span::default(), "interrupted"))
            };
            (reached, stop())
        });
        match reached {
            Ok(reached) => self.keep(reached),
            Err(Diagnostic { span, message, notes, goal }) => {
                let status = match stop {
                    Some(Stop::Timeout) => "timeout",
                    Some(Stop::Cancelled) => "cancelled",
                    Some(Stop::Memory) | None => "error",
                };
                json!({ "status": status, "error": { "message": message, "notes": notes, "goal": goal, "start": span.start, "end": span.end } })
            }
        }
    }

    fn keep(&mut self, (state, verdict, remarks): Reached) -> Value {
        let mut answer = json!({ "state": self.made, "remarks": remarks.iter().map(render::plain).collect::<Vec<_>>() });
        if let Some((_, proof)) = &state.proof {
            answer["status"] = "open".into();
            answer["goals"] =
                proof.goals().map(|goal| describe(state.document.env(), goal)).collect();
        } else if let Verdict::Accepted { axioms, gaps } = verdict {
            answer["status"] = if gaps.is_empty() { "proved" } else { "unknown" }.into();
            (answer["axioms"], answer["sorries"]) = (axioms.into(), gaps.into());
        }
        self.states.insert(self.made, state);
        self.made += 1;
        answer
    }
}

fn describe(env: &Env, goal: &Goal) -> Value {
    let locals: Vec<_> = goal.variables.iter().cloned().collect();
    let printer = Printer::new(env).locals(&locals).width(usize::MAX / 2);
    let variables =
        locals.iter().map(|v| json!({ "name": printer.variable(v), "type": printer.ty(v.ty()) }));
    let hypotheses =
        goal.hypotheses.iter().map(|h| json!({ "name": *h.name, "claim": printer.term(&h.claim) }));
    json!({
        "case": goal.case.as_ref().map(|case| &*case.name),
        "variables": variables.collect::<Value>(),
        "hypotheses": hypotheses.collect::<Value>(),
        "target": printer.term(&goal.target),
    })
}

/// Runs declarations. The last may be a theorem with no proof, which opens one.
fn declare(state: &State, text: &str) -> Result<Reached> {
    let whole = Span::new(0, text.len());
    if state.proof.is_some() {
        return Err(Diagnostic::new(whole, "this state is in the middle of a proof"));
    }
    let (mut document, declarations) = (state.document.clone(), holm_syntax::parse(text));
    let (mut axioms, mut gaps, mut remarks, mut proof) = (Vec::new(), Vec::new(), Vec::new(), None);
    for (place, declaration) in declarations.iter().enumerate() {
        if let DeclarationKind::Theorem(statement, None) = &declaration.kind
            && place + 1 == declarations.len()
        {
            let stated = document.state(declaration, statement)?;
            proof = Some((stated.clone(), ProofState::new(stated.goal())));
            break;
        }
        let report = document.run(declaration, 0);
        remarks.extend(report.remarks);
        match report.verdict {
            Verdict::Failed(error) | Verdict::IllFormed(error) => return Err(error),
            Verdict::Accepted { axioms: more, gaps: further } => {
                axioms.extend(more);
                gaps.extend(further);
            }
        }
    }
    if declarations.is_empty() {
        return Err(Diagnostic::new(whole, "this declares nothing"));
    }
    Ok((State { document, proof }, Verdict::Accepted { axioms, gaps }, remarks))
}

/// Runs steps. If no goal is left, the kernel's theorem of the original statement is added.
fn step(state: &State, text: &str) -> Result<Reached> {
    let (whole, mut document) = (Span::new(0, text.len()), state.document.clone());
    let Some((stated, proof)) = &state.proof else {
        return Err(Diagnostic::new(whole, "this state has no goal")
            .note("declare a theorem with no proof first"));
    };
    let (context, env) = (state.document.context(stated.name()), state.document.env());
    let proof = script::run(&context, proof, &holm_syntax::parse_steps(text)?)?;
    let remarks = context
        .remarks
        .take()
        .iter()
        .map(|remark| Diagnostic::from_logic(whole, remark, env))
        .collect();
    if proof.goal(0).is_some() {
        return Ok((
            State { document, proof: Some((stated.clone(), proof)) },
            Verdict::of_theorems([]),
            remarks,
        ));
    }
    let theorem = proof.finish().map_err(|error| Diagnostic::from_logic(whole, &error, env))?;
    let verdict = document.accept(stated, &theorem)?;
    Ok((State { document, proof: None }, verdict, remarks))
}
