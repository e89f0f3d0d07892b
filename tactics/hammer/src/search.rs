//! The search for a one-line proof: cheap attempts first, and the external provers last.

use std::cell::RefCell;

use holm_goal::{Context, Goal, ProofState, Settings};
use holm_lang::script;
use holm_logic::Entry;
use holm_logic::prelude::*;
use holm_refute::Effort;
use holm_solvers::Selection;

use crate::portfolio::{Plan, within_share};
use crate::rank::Ranker;
use crate::{first_order, trial};

/// A prover, how many of the best facts it gets, and its budget.
#[derive(Clone, Copy)]
struct Slice(&'static str, usize, u64);

const QUICK: [Slice; 3] =
    [Slice("smt", 6, 200_000), Slice("smt", 16, 400_000), Slice("fol", 24, 300_000)];
const WIDE: [Slice; 2] = [Slice("smt", 48, 1_500_000), Slice("fol", 80, 1_000_000)];
const DEEP: [Slice; 3] =
    [Slice("smt", 24, 4_000_000), Slice("fol", 40, 3_000_000), Slice("smt", 128, 4_000_000)];
/// The facts for the external provers, and the budget of the built-in ones beside them.
const EXTERNAL: (usize, u64) = (64, 3_000_000);
/// The budget of a prover on the few facts that another has found.
const REPLAY_STEPS: u64 = 4_000_000;
const AUTO_STEPS: u64 = 1_000_000;
const MOST_INDUCTIONS: usize = 3;

/// A proof, and the theorem that running it gave.
pub struct Line {
    pub text: String,
    pub theorem: Thm,
    pub needs_solver: bool,
}

/// A first step, which may be empty, and the goals that it leaves with their ranked facts.
struct Opening {
    text: String,
    goals: Vec<(Goal, Vec<Entry>)>,
}

struct Search<'a> {
    context: &'a Context<'a>,
    /// The settings with no external solver.
    alone: Settings,
    goal: &'a Goal,
    ranker: Ranker<'a>,
    /// Facts that were found to prove `false`, and so every goal.
    contradictory: RefCell<Vec<Entry>>,
}

/// ` [a, b]`, or nothing.
fn list(facts: &[Entry]) -> String {
    let names = Vec::from_iter(facts.iter().map(|entry| &**entry.name()));
    if names.is_empty() { String::new() } else { format!(" [{}]", names.join(", ")) }
}

fn first(facts: &[Entry], count: usize) -> &[Entry] {
    &facts[..count.min(facts.len())]
}

impl Opening {
    fn line(&self, prover: &str, facts: &[Entry]) -> String {
        match (&self.text[..], self.goals.is_empty()) {
            (text, true) => text.into(),
            ("", _) => format!("{prover}{}", list(facts)),
            (text, _) => format!("{{ {text} <;> {prover}{} }}", list(facts)),
        }
    }
}

/// A proof of `goal`, or else an error that names the facts that seemed best.
pub fn search(context: &Context, goal: &Goal) -> Result<Line> {
    let example = Error::attempt(holm_refute::refute(context.env, goal, Effort::Quick))?.flatten();
    if let Some(example) = example.filter(|example| example.checked) {
        return Err(
            error!("`hammer` cannot prove this goal, which is false").note(example.describe())
        );
    }
    let alone = Settings { solvers: Vec::new(), ..context.settings.clone() };
    let search = Search {
        context,
        alone,
        goal,
        ranker: Ranker::new(context.env)?,
        contradictory: RefCell::default(),
    };
    let plain =
        Opening { text: String::new(), goals: vec![(goal.clone(), search.ranker.rank(goal))] };
    within_share(0.97, || search.run(&plain))?.flatten().ok_or_else(|| {
        let contradictory = search.contradictory.take();
        if !contradictory.is_empty() {
            return error!(
                "`hammer` found only a proof from facts that contradict each other:{}",
                list(&contradictory)
            )
            .note(error!("one of them rests on a false axiom or a false `sorry`"));
        }
        error!("`hammer` found no proof")
            .note(error!(
                "the facts that seemed most relevant:{}",
                list(first(&plain.goals[0].1, 8))
            ))
            .note(error!("if the goal is true, state a step towards it with `have`"))
    })
}

/// Returns from the function with what an attempt has found, if it has.
macro_rules! try_out {
    ($attempt:expr) => {
        if let Some(found) = $attempt? {
            return Ok(Some(found));
        }
    };
}

impl Search<'_> {
    fn run(&self, plain: &Opening) -> Result<Option<Line>> {
        let definitions = self.ranker.definitions(self.goal);
        let simplified = self.opening("simp".into())?;
        for opening in simplified.iter().filter(|opening| opening.goals.is_empty()).chain([plain]) {
            try_out!(self.slices(opening, &[Slice("smt", 0, 300_000)]));
        }
        let defined =
            Opening { text: String::new(), goals: vec![(self.goal.clone(), definitions.clone())] };
        try_out!(self.slices(plain, &QUICK));
        try_out!(self.slices(&defined, &WIDE[..1]));
        let mut openings = Vec::from_iter(simplified);
        for text in self.first_steps(&definitions) {
            openings.extend(self.opening(text)?);
        }
        for opening in &openings {
            try_out!(self.slices(opening, &QUICK));
        }
        try_out!(self.slices(plain, &WIDE));
        try_out!(self.auto(&definitions));
        try_out!(self.external(plain));
        for opening in &openings {
            try_out!(self.slices(opening, &WIDE));
        }
        try_out!(self.auto(first(&plain.goals[0].1, 10)));
        self.slices(plain, &DEEP)
    }

    /// Unfolding, extensionality, and induction on the variables that could need it.
    fn first_steps(&self, definitions: &[Entry]) -> Vec<String> {
        let variables = self.goal.target.free_vars();
        let name =
            |variable: &Term| variable.as_var().map(|name| name.to_string()).unwrap_or_default();
        let is_inductive = |variable: &&Term| {
            let rule = variable
                .ty()
                .as_app()
                .and_then(|(operator, _)| self.context.env.type_fact(operator, "induct"));
            rule.is_some() && self.goal.variables.contains(variable)
        };
        let mut subjects = Vec::from_iter(variables.iter().filter(is_inductive));
        subjects.sort_by_key(|variable| number::Number::of(variable.ty()).is_some());
        let inductions = subjects.into_iter().take(MOST_INDUCTIONS).map(|subject| {
            let others =
                variables.iter().filter(|other| *other != subject && other.ty().as_fun().is_none());
            match Vec::from_iter(others.map(name)).join(" ") {
                others if others.is_empty() => format!("induction {}", name(subject)),
                others => format!("induction {} generalizing {others}", name(subject)),
            }
        });
        let unfolding = (!definitions.is_empty()).then(|| format!("simp{}", list(definitions)));
        let is_conditional =
            matches!(self.goal.target.formula(), Formula::Imp(..) | Formula::Forall(_));
        let extension = if is_conditional { "(intros; ext)" } else { "ext" };
        unfolding.into_iter().chain([extension.into()]).chain(inductions).collect()
    }

    /// The state after running `text` on the goal, unless that fails.
    fn execute(&self, text: &str, settings: &Settings) -> Result<Option<ProofState>> {
        let context = Context::new(self.context.env, settings, self.context.declaration);
        let steps = holm_syntax::parse_steps(text).ok();
        let state = steps.and_then(|steps| {
            script::run(&context, &ProofState::new(self.goal.clone()), &steps).ok()
        });
        state.map_or_else(|| interrupt::check_now().map(|()| None), |state| Ok(Some(state)))
    }

    fn opening(&self, text: String) -> Result<Option<Opening>> {
        let ranked = |goal: &Goal| (goal.clone(), self.ranker.rank(goal));
        let state = self.execute(&text, &self.alone)?;
        Ok(state.map(|state| Opening { text, goals: state.goals().map(ranked).collect() }))
    }

    /// Runs a whole proof, on the facts themselves.
    fn confirm(&self, text: String, needs_solver: bool) -> Result<Option<Line>> {
        let state =
            self.execute(&text, if needs_solver { self.context.settings } else { &self.alone })?;
        Ok(state.and_then(|state| state.finish().ok()).map(|theorem| Line {
            text,
            theorem,
            needs_solver,
        }))
    }

    fn trial(
        &self,
        prover: &str,
        goal: &Goal,
        facts: &[Entry],
        steps: u64,
    ) -> Result<Option<Vec<Entry>>> {
        let context = Context::new(self.context.env, &self.alone, self.context.declaration);
        trial::used(facts, steps, |call| context.run(prover, goal, call))
    }

    /// Finds facts for each goal of an opening, by the first slice that proves it.
    fn slices(&self, opening: &Opening, slices: &[Slice]) -> Result<Option<Line>> {
        let (mut facts, mut hardest) = (Vec::<Entry>::new(), 0);
        for (goal, ranked) in opening.goals.iter().rev() {
            let attempt = |&slice: &Slice| {
                let Slice(prover, count, steps) = slice;
                Some(
                    self.trial(prover, goal, first(ranked, count), steps)
                        .transpose()?
                        .map(|used| (slice, used)),
                )
            };
            let Some((slice, mut used)) = slices.iter().find_map(attempt).transpose()? else {
                return Ok(None);
            };
            used.retain(|entry| facts.iter().all(|known| known.address() != entry.address()));
            facts.extend(used);
            hardest = hardest.max(slice.2);
        }
        self.shorten(opening, facts, hardest)
    }

    /// Whether `facts` prove `false` with little effort, given the goal's terms to match.
    fn contradict(&self, facts: &[Entry]) -> Result<bool> {
        if facts.iter().all(Entry::in_library) {
            return Ok(false);
        }
        let mention = Term::var("|mention", &Type::fun(&Type::bool(), &Type::bool()));
        let mentioned =
            mention.app(&connective::implication(&self.goal.claims(), &self.goal.target)?)?;
        let absurd = Goal::new(&[], connective::falsity()).with_hypothesis("h", mentioned);
        for prover in ["fol", "smt"] {
            if let Some(used) = self.trial(prover, &absurd, facts, QUICK[0].2)? {
                self.contradictory.replace(used);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The shortest line that a built-in prover makes of `facts`.
    fn shorten(&self, opening: &Opening, facts: Vec<Entry>, steps: u64) -> Result<Option<Line>> {
        let proves = |prover: &str, facts: &[Entry], steps: u64| -> Result<bool> {
            let fails = |(goal, _): &(Goal, _)| {
                self.trial(prover, goal, facts, steps).map(|used| used.is_none())
            };
            let failure = opening.goals.iter().map(fails).find(|fails| !matches!(fails, Ok(false)));
            Ok(failure.transpose()?.is_none())
        };
        for (prover, steps) in
            [("smt", steps), ("fol", steps), ("smt", REPLAY_STEPS), ("fol", REPLAY_STEPS)]
        {
            if !proves(prover, &facts, steps)? {
                continue;
            }
            let mut needed = facts.clone();
            within_share(0.4, || {
                for place in (0..needed.len()).rev() {
                    let fewer = [&needed[..place], &needed[place + 1..]].concat();
                    if proves(prover, &fewer, steps.min(QUICK[0].2))? {
                        needed = fewer;
                    }
                }
                Ok(())
            })?;
            if self.contradict(&needed)? {
                return Ok(None);
            }
            try_out!(self.confirm(opening.line(prover, &needed), false));
        }
        Ok(None)
    }

    /// `auto` with no facts if that does, and else with those of `facts` that it needs.
    fn auto(&self, facts: &[Entry]) -> Result<Option<Line>> {
        let proves = |facts: &[Entry]| {
            self.confirm(format!("auto (steps := {AUTO_STEPS}){}", list(facts)), false)
        };
        if proves(facts)?.is_none() || self.contradict(facts)? {
            return Ok(None);
        }
        let mut needed = facts.to_vec();
        within_share(0.3, || {
            if !facts.is_empty() && proves(&[])?.is_some() {
                needed.clear();
            }
            for place in (0..needed.len()).rev() {
                let fewer = [&needed[..place], &needed[place + 1..]].concat();
                if !fewer.is_empty() && proves(&fewer)?.is_some() {
                    needed = fewer;
                }
            }
            Ok(())
        })?;
        try_out!(
            within_share(0.5, || self.confirm(format!("auto{}", list(&needed)), false))
                .map(Option::flatten)
        );
        proves(&needed)
    }

    /// z3, cvc5 and E side by side with the built-in provers.
    fn external(&self, plain: &Opening) -> Result<Option<Line>> {
        let (solvers, (count, steps)) = (&Selection::of(self.context), EXTERNAL);
        if solvers.0.is_empty() {
            return Ok(None);
        }
        let plan = Plan { has_arithmetic: true, ..Plan::first_order(steps, solvers) };
        let race = |call: &_| first_order::by_plan(self.context, self.goal, call, plan);
        let found =
            within_share(0.5, || trial::used(first(&plain.goals[0].1, count), steps, race))?;
        let Some(facts) = found.flatten() else { return Ok(None) };
        try_out!(self.shorten(plain, facts.clone(), QUICK[1].2));
        if self.contradict(&facts)? {
            return Ok(None);
        }
        for prover in ["smt", "fol"] {
            try_out!(
                within_share(0.5, || self.confirm(plain.line(prover, &facts), true))
                    .map(Option::flatten)
            );
        }
        Ok(None)
    }
}
