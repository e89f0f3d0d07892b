//! Asks E, and proves again what it claims: from the clauses that it used, or else lemma by lemma.

use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use holm_fol::{Outcome, Problem};
use holm_logic::prelude::*;
use holm_solvers::{Process, Solver, numbered};
use holm_tptp::syntax::{self, Expr, Form};

use crate::portfolio::{UNHURRIED, by_smt};

/// The budgets for the whole goal from E's clauses, and for one of its lemmas.
const CORE_STEPS: u64 = 400_000;
const LEMMA_STEPS: u64 = 2_000_000;
/// How deep a formula of E's may be.
const DEPTH_LIMIT: usize = 2_000;

/// E at work.
pub struct Run {
    _process: Process,
    output: Receiver<Vec<u8>>,
}

impl Run {
    /// Starts E, if it is installed.
    pub fn start(problem: &Problem) -> Result<Option<Run>> {
        let Some(program) = Solver::Eprover.program() else { return Ok(None) };
        let left = |end: Instant| end.saturating_duration_since(Instant::now()).as_secs() + 1;
        let seconds = interrupt::deadline().map_or(UNHURRIED.as_secs(), left);
        let mut command = Command::new(program);
        command.args([
            "--auto-schedule",
            "--silent",
            "--proof-object",
            &format!("--cpu-limit={seconds}"),
        ]);
        let (sender, output) = mpsc::channel();
        let started =
            Process::start(&mut command, problem.to_string(), move |text| drop(sender.send(text)));
        Ok(Some(Run {
            _process: started.map_err(|cause| error!("eprover did not start: {cause}"))?,
            output,
        }))
    }

    /// What E printed, if it ends within `wait`.
    pub fn output(&self, wait: Duration) -> Option<String> {
        Some(String::from_utf8_lossy(&self.output.recv_timeout(wait).ok()?).into())
    }
}

/// The refutation of `problem` that E's output leads to.
pub fn follow(problem: &Problem, output: &str) -> Result<Thm> {
    let Some((_, rest)) = output.split_once("SZS output start CNFRefutation") else {
        fail!("eprover found no proof")
    };
    let derivation =
        Vec::from_iter(rest.lines().take_while(|line| !line.contains("SZS output end"))).join("\n");
    let rebuilt = syntax::parse(&derivation).and_then(|steps| rebuild(problem, &steps));
    interrupt::check_now()?;
    problem.finish(
        rebuilt.map_err(|error| {
            error!("eprover claims a proof, which holm could not rebuild: {error}")
        })?,
    )
}

/// `⊢ false` from `facts`, of which the last `goals` guide the search.
fn refute(facts: &[Thm], goals: usize, steps: u64) -> Result<Option<Thm>> {
    let claims = Vec::from_iter(facts.iter().map(|fact| fact.concl().clone()));
    let found = match holm_fol::refute(&claims, goals, steps)? {
        Outcome::Refuted(theorem) => Some(theorem),
        _ => by_smt(&claims, steps / 2)?,
    };
    let discharge = |theorem: Thm, fact: &Thm| {
        if theorem.has_hyp(fact.concl()) { theorem.prove_hyp(fact) } else { theorem }
    };
    Ok(found.map(|theorem| facts.iter().fold(theorem, discharge)))
}

fn rebuild(problem: &Problem, steps: &[Expr]) -> Result<Thm> {
    let steps = Vec::from_iter(steps.iter().filter_map(|step| match &step.form {
        Form::Call(_, parts) if parts.len() >= 4 => Some((parts[0].name()?, &parts[2], &parts[3])),
        _ => None,
    }));
    // What each step rests on: itself once it is proved, and else what its parents rest on.
    let (mut grounds, mut core) = (Map::<&str, Vec<Thm>>::default(), Vec::new());
    for &(name, ..) in &steps {
        if let Some(number) = numbered(name, 'c') {
            let (theorem, is_goal) = problem.clause(number)?;
            grounds.insert(name, vec![theorem.clone()]);
            core.push((is_goal, theorem));
        }
    }
    core.sort_by_key(|(is_goal, _)| *is_goal);
    let goals = core.iter().filter(|(is_goal, _)| *is_goal).count();
    let mut all = Vec::from_iter(core.into_iter().map(|(_, theorem)| theorem));
    if let Some(theorem) = refute(&all, goals, CORE_STEPS)? {
        return Ok(theorem);
    }
    for &(name, formula, source) in steps.iter().filter(|step| numbered(step.0, 'c').is_none()) {
        let mut parents = Vec::new();
        names_in(source, 0, &mut parents);
        parents.retain(|parent| grounds.contains_key(parent));
        let mut seen = Set::default();
        let mut facts = Vec::from_iter(parents.iter().flat_map(|parent| &grounds[parent]).cloned());
        facts.retain(|fact| seen.insert(fact.concl().clone()));
        // A step from one parent only rearranges it, and one with a symbol of E's own has no meaning here.
        if let Some(lemma) = Error::attempt(read(problem, formula, &mut Vec::new(), 0))?
            && (parents.len() > 1 || lemma.is_false())
            && let Ok(denied) = lemma.not()
            && let Some(absurd) =
                refute(&[&facts[..], &[Thm::assume(&denied)?]].concat(), 1, LEMMA_STEPS)?
        {
            let theorem = absurd.by_contradiction(&lemma)?;
            if lemma.is_false() {
                return Ok(theorem);
            }
            all.push(theorem.clone());
            facts = vec![theorem];
        }
        grounds.insert(name, facts);
    }
    refute(&all, 0, LEMMA_STEPS)?
        .ok_or_else(|| error!("its clauses and lemmas gave no contradiction"))
}

fn names_in<'a>(source: &Expr<'a>, depth: usize, found: &mut Vec<&'a str>) {
    found.extend(source.name());
    if let (Form::Call(_, parts) | Form::List(parts), 0..DEPTH_LIMIT) = (&source.form, depth) {
        parts.iter().for_each(|part| names_in(part, depth + 1, found));
    }
}

/// A clause or a term over the problem's symbols.
fn read(problem: &Problem, written: &Expr, scope: &mut Vec<Term>, depth: usize) -> Result<Term> {
    let unknown = || error!("it is not in the problem's language");
    let mut each = |parts: &mut dyn Iterator<Item = &Expr>| -> Result<Vec<Term>> {
        parts.map(|part| read(problem, part, scope, depth + 1)).collect()
    };
    match &written.form {
        _ if depth > DEPTH_LIMIT => Err(unknown()),
        Form::Call(name, arguments) => match (*name, &each(&mut arguments.iter())?[..]) {
            ("$false", []) => Ok(connective::falsity()),
            ("~", [p]) => p.not(),
            ("=", [a, b]) => Ok(a.equals(b)?),
            ("!=", [a, b]) => a.equals(b)?.not(),
            (_, values) => problem.apply(numbered(name, 'f').ok_or_else(unknown)?, values),
        },
        Form::Chain(first, rest) if rest.iter().all(|link| link.0 == "|") => {
            connective::disjunction(&each(
                &mut [&**first].into_iter().chain(rest.iter().map(|link| &link.1)),
            )?)
        }
        Form::Variable(name) => {
            let is_named =
                |variable: &&Term| variable.as_var().is_some_and(|own| own[2..] == **name);
            scope.iter().rfind(is_named).cloned().ok_or_else(unknown)
        }
        Form::Binding("!", variables, body) => {
            let outer = scope.len();
            for declared in variables {
                let Form::Typed(variable, sort) = &declared.form else { return Err(unknown()) };
                let ty = sort.name().and_then(|sort| problem.sort_type(numbered(sort, 't')?));
                let (Form::Variable(name), Some(ty)) = (&variable.form, ty) else {
                    return Err(unknown());
                };
                scope.push(Term::var(format!("|e{name}"), ty));
            }
            let body = read(problem, body, scope, depth + 1)?;
            connective::forall(&scope.split_off(outer), &body)
        }
        _ => Err(unknown()),
    }
}
