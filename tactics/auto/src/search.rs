//! The search: rounds of growing effort, each from the cheapest method to the dearest.

use holm_goal::{Context, Given, Goal, Pattern, Progress};
use holm_logic::prelude::*;
use holm_refute::{Trials, Verdict};

use crate::calls::with_facts;
use crate::induction::{self, Induction};
use crate::lemmas::Lemmas;
use crate::order::Order;
use crate::theory::{Theory, is_inductive};

/// So many steps of `smt` take as long as one step of this search.
pub const SMT_STEPS_PER_STEP: u64 = 8;
/// And so many of the evaluator.
const EVALUATION_STEPS_PER_STEP: u64 = 40;
/// The most inductions that are tried on one goal.
const MOST_INDUCTIONS: usize = 3;
/// How deeply splits on `if` and `match` may nest.
const MOST_BRANCHINGS: u32 = 12;

/// How hard to try on a goal.
#[derive(Clone, Copy)]
pub struct Effort {
    /// How deeply lemmas may rest on further lemmas.
    pub lemmas: u32,
    /// How many nested splits may be made only so that a call unfolds.
    pub splits: u32,
    /// Whether to conjecture equations by comparing small terms.
    pub explores: bool,
    /// The budget of `smt` for a goal that simplification leaves.
    pub smt: u64,
    /// How many splits on `if` and `match` stand above this goal.
    pub branchings: u32,
}

impl Effort {
    pub const NONE: Self =
        Self { lemmas: 0, splits: 2, explores: false, smt: 15_000, branchings: 0 };

    pub fn covers(self, other: Self) -> bool {
        self.lemmas >= other.lemmas && (self.explores || !other.explores)
    }
}

/// The rounds of induction, each with the hundredths of the budget that it may spend.
const ROUNDS: [(Effort, u64); 5] = [
    (Effort::NONE, 10),
    (Effort { lemmas: 1, ..Effort::NONE }, 5),
    (Effort { lemmas: 3, explores: true, ..Effort::NONE }, 40),
    (Effort { lemmas: 2, splits: 3, ..Effort::NONE }, 20),
    (Effort { lemmas: 5, explores: true, splits: 3, smt: 60_000, branchings: 0 }, 100),
];

pub struct Search<'a> {
    pub context: &'a Context<'a>,
    pub facts: Vec<Given>,
    pub theory: Theory,
    pub lemmas: Lemmas,
    pub trials: Trials,
    pub order: Order<'a>,
    /// The rules that simplification has used.
    pub fired: Vec<Name>,
    /// The first goal that nothing closed since this was last cleared.
    stuck: Option<Goal>,
    pub spent: u64,
    budget: u64,
}

impl<'a> Search<'a> {
    pub fn new(
        context: &'a Context<'a>,
        goal: &Goal,
        facts: &[Given],
        budget: u64,
    ) -> Result<Self> {
        let mut terms = goal.terms();
        terms.reverse();
        terms.extend(facts.iter().map(|given| given.theorem.concl().clone()));
        let (theory, trials, order) =
            (Theory::of(context.env, &terms)?, Trials::new(context.env), Order::new(context.env));
        Ok(Self {
            context,
            facts: facts.to_vec(),
            theory,
            lemmas: Lemmas::default(),
            trials,
            order,
            fired: Vec::new(),
            stuck: None,
            spent: 0,
            budget,
        })
    }

    /// Counts work, and fails once the budget is spent.
    pub(crate) fn charge(&mut self, steps: u64) -> Result<()> {
        interrupt::check()?;
        self.spent += steps + self.trials.take_steps() / EVALUATION_STEPS_PER_STEP;
        if self.spent > self.budget {
            fail!("the budget is spent");
        }
        Ok(())
    }

    /// The theorem of `goal`, or an error that says where the search stood.
    pub fn run(&mut self, goal: &Goal) -> Result<Thm> {
        let opened = holm_basic::intros(goal)?.then(|goal| match goal.target.as_not() {
            Some(denied) if is_inductive(self.context.env, denied) => {
                holm_basic::introduce(goal, &Pattern::Wildcard)
            }
            _ => Ok(Progress::unchanged(goal.clone())),
        })?;
        let goal = &opened.subgoals[0];
        self.refuse_if_false(goal)?;
        let claim = connective::implication(&goal.claims(), &goal.target)?;
        self.lemmas.pending.push(connective::forall(&claim.free_vars(), &claim)?);
        let is_inductive = induction::is_called_for(self.context.env, goal);
        // `smt` gets what is left at the end, and much of the budget where induction has no place.
        let whole = self.budget;
        self.budget = if is_inductive { whole / 10 * 9 } else { whole / 2 };
        let mut account = Vec::new();
        if let Some(theorem) =
            Error::attempt(self.search(goal, is_inductive, &mut account))?.flatten()
        {
            return opened.justify(&[theorem]);
        }
        let stuck = self.stuck.take().filter(|_| account.is_empty());
        account.extend(stuck.map(|stuck| describe(error!("it is left with"), &stuck, goal)));
        let (is_spent, left) =
            (self.spent > self.budget, whole.saturating_sub(self.spent.min(self.budget)));
        let share = left.min(if is_inductive { whole / 10 } else { whole / 2 });
        let facts = [&self.facts[..], &self.theory.axioms].concat();
        match (holm_smt::SMT.run)(
            self.context,
            goal,
            &with_facts(&facts, Some(share * SMT_STEPS_PER_STEP)),
        ) {
            Ok(progress) => opened.justify(&[progress.justify(&[])?]),
            Err(error) if error.stop().is_some() => Err(error),
            Err(error) => Err(self.failure(
                is_spent.then_some(whole),
                account,
                (!is_inductive).then_some(&error),
            )),
        }
    }

    fn search(
        &mut self,
        goal: &Goal,
        is_inductive: bool,
        account: &mut Vec<Error>,
    ) -> Result<Option<Thm>> {
        // The goal as it stands may be easy for `smt`, and its given facts speak of it as it stands.
        if !is_inductive && let Some(theorem) = self.by_smt(goal, &self.facts.clone(), 300_000)? {
            return Ok(Some(theorem));
        }
        let direct = match is_inductive {
            true => Effort { smt: 40_000, splits: 1, ..Effort::NONE },
            false => Effort { smt: 2_000_000, ..Effort::NONE },
        };
        // A split that settles the goal should not wait for a long run of `smt`.
        if !is_inductive && let Some(theorem) = self.prove(goal, Effort::NONE)? {
            return Ok(Some(theorem));
        }
        if let Some(theorem) = self.prove(goal, direct)? {
            return Ok(Some(theorem));
        }
        account.extend(
            self.stuck
                .take()
                .map(|stuck| describe(error!("without induction, it is left with"), &stuck, goal)),
        );
        if let Some(theorem) = self.with_library_unfolded(goal, direct)? {
            return Ok(Some(theorem));
        }
        // Unfolding a definition may bring recursive calls to light.
        let simplified = self.simplify(goal, &[])?;
        let (outer, whole) = (self.lemmas.pending.clone(), self.budget);
        for (round, (effort, share)) in ROUNDS.into_iter().enumerate() {
            self.budget = whole.min(self.spent + whole / 100 * share);
            let outcome = self.each(&simplified, |this, part| {
                this.lemmas.pending = outer.clone();
                if effort.explores
                    && let Some(theorem) = this.by_conjectures(part, effort)?
                {
                    return Ok(Some(theorem));
                }
                // Lemmas proved since may simplify it further.
                let again = this.simplify(part, &[])?;
                this.each(&again, |this, part| match this.induct(part, effort)? {
                    Some((theorem, _)) => Ok(Some(theorem)),
                    None => this.by_lemma(part, effort),
                })
            });
            self.budget = whole;
            if let Some(theorem) = Error::attempt(outcome)?.flatten() {
                return Ok(Some(theorem));
            }
            let stuck = self.stuck.take().filter(|_| round == 0);
            account.extend(
                stuck.map(|stuck| {
                    describe(error!("after induction, it is left with"), &stuck, goal)
                }),
            );
        }
        Ok(None)
    }

    /// Proves `goal` with the library's plain definitions unfolded too, as they are not at first,
    /// since the library's facts speak of them folded.
    fn with_library_unfolded(&mut self, goal: &Goal, effort: Effort) -> Result<Option<Thm>> {
        let (extra, usual) =
            (self.theory.library_rules(self.context.env)?, self.theory.rules.len());
        if extra.is_empty() {
            return Ok(None);
        }
        self.theory.rules.extend(extra);
        let outcome = self.prove(goal, effort).and_then(|found| match found {
            None => Ok(self.induct(goal, Effort::NONE)?.map(|(theorem, _)| theorem)),
            found => Ok(found),
        });
        self.theory.rules.truncate(usual);
        self.stuck = None;
        outcome
    }

    /// Fails at once if a test shows that the goal is false.
    fn refuse_if_false(&mut self, goal: &Goal) -> Result<()> {
        let claim = connective::implication(&goal.claims(), &goal.target)?;
        let rests_on_more = self.facts.iter().any(|given| {
            given.entry.is_some() && !holm_logic::axioms::assumptions(&given.theorem).is_empty()
        });
        if claim.size() > 5_000 || rests_on_more {
            return Ok(());
        }
        let Verdict::False(example) = self.trials.test(&claim)? else { return Ok(()) };
        let error = error!("`auto` found no proof, and a test says that the goal is false");
        let values = example.describe();
        let start = error!("it fails for ");
        let note = start.pieces().iter().chain(values.pieces()).cloned().collect();
        Err(if example.values.is_empty() { error } else { error.note(note) })
    }

    fn failure(&self, spent: Option<u64>, account: Vec<Error>, of_smt: Option<&Error>) -> Error {
        let mut notes = account;
        let rules: Vec<String> = self
            .fired
            .iter()
            .filter(|name| self.context.env.get(holm_logic::Space::Fact, name).is_some())
            .take(12)
            .map(|name| format!("`{name}`"))
            .collect();
        notes.extend((!rules.is_empty()).then(|| error!("it rewrote with {}", rules.join(", "))));
        notes.extend(
            self.lemmas
                .proved
                .iter()
                .take(4)
                .map(|lemma| error!("on the way it proved {}", lemma.given.theorem.concl())),
        );
        notes.extend(of_smt.iter().flat_map(|error| error.notes()).take(8).cloned());
        notes.extend(spent.map(|steps| {
            error!("`auto (steps := {})` searches for longer", steps.saturating_mul(4))
        }));
        notes.into_iter().fold(error!("`auto` found no proof"), Error::note)
    }

    /// The theorem that `progress` gives, if `method` proves each goal that it leaves.
    pub(crate) fn each(
        &mut self,
        progress: &Progress,
        mut method: impl FnMut(&mut Self, &Goal) -> Result<Option<Thm>>,
    ) -> Result<Option<Thm>> {
        let mut theorems = Vec::new();
        for goal in &progress.subgoals {
            let Some(theorem) = method(self, goal)? else { return Ok(None) };
            theorems.push(theorem);
        }
        progress.justify(&theorems).map(Some)
    }

    /// Proves `goal` with no induction on it, though perhaps on lemmas.
    pub(crate) fn prove(&mut self, goal: &Goal, effort: Effort) -> Result<Option<Thm>> {
        let simplified = self.simplify(goal, &[])?;
        self.each(&simplified, |this, goal| this.prove_simplified(goal, effort))
    }

    fn prove_simplified(&mut self, goal: &Goal, effort: Effort) -> Result<Option<Thm>> {
        if effort.branchings < MOST_BRANCHINGS
            && let Some(cases) = self.split_branching(goal)?
        {
            // Splitting is exponential where `smt` is not, so it looks at the larger goals first.
            if effort.branchings % 4 == 3
                && let Some(theorem) = self.by_provers(goal, effort)?
            {
                return Ok(Some(theorem));
            }
            return self.each(&cases, |this, goal| {
                this.prove(goal, Effort { branchings: effort.branchings + 1, ..effort })
            });
        } else if let Some(theorem) = self.by_provers(goal, effort)? {
            return Ok(Some(theorem));
        }
        self.stuck.get_or_insert_with(|| goal.clone());
        let splits = induction::splits(self.context.env, goal, effort.splits > Effort::NONE.splits);
        let by_splitting = |this: &mut Self, effort: Effort| {
            for subject in splits.iter().take(2).filter(|_| effort.splits > 0) {
                let Some(cases) = this.split_on(goal, subject)? else { continue };
                if let Some(theorem) = this.each(&cases, |this, goal| {
                    this.prove(goal, Effort { splits: effort.splits - 1, ..effort })
                })? {
                    return Ok(Some(theorem));
                }
            }
            Ok::<_, Error>(None)
        };
        if let Some(theorem) = by_splitting(self, Effort { lemmas: 0, ..effort })? {
            return Ok(Some(theorem));
        } else if effort.lemmas == 0 {
            return Ok(None);
        }
        match self.by_lemma(goal, effort)? {
            None => {
                by_splitting(self, Effort { splits: effort.splits.saturating_sub(1), ..effort })
            }
            found => Ok(found),
        }
    }

    /// Proves `goal` by one of the inductions that suit it.
    pub(crate) fn induct(
        &mut self,
        goal: &Goal,
        effort: Effort,
    ) -> Result<Option<(Thm, Induction)>> {
        for induction in
            induction::candidates(self.context.env, goal).into_iter().take(MOST_INDUCTIONS)
        {
            self.charge(300)?;
            let Some(cases) = induction.apply(self.context, goal)? else { continue };
            if let Some(theorem) = self.each(&cases, |this, goal| this.prove(goal, effort))? {
                return Ok(Some((theorem, induction)));
            }
        }
        Ok(None)
    }
}

/// `start`, and then the target of `stuck` with the hypotheses that `original` lacks.
fn describe(start: Error, stuck: &Goal, original: &Goal) -> Error {
    let mut parts = vec![start, error!(" {}", stuck.target)];
    let new = stuck.claims().into_iter().filter(|claim| !original.claims().contains(claim));
    parts.extend(
        new.take(6).enumerate().map(|(place, claim)| {
            error!("{} {}", if place == 0 { ", given" } else { " and" }, claim)
        }),
    );
    parts.iter().flat_map(Error::pieces).cloned().collect()
}
