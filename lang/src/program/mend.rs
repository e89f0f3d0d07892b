//! The search for the invariants or the precondition that a program lacks.
//!
//! All guesses are put on trial together, since one invariant often needs another. Those that are not
//! proved go, until the rest prove each other. Then those go that no open obligation needs.

use std::ops::Range;

use holm_goal::Context;
use holm_logic::prelude::*;
use holm_syntax::ast::Span;

use super::conditions::Conditions;
use super::guesses::{guesses, is_about};
use super::obligation::{Obligation, attempt};
use super::{Claim, Duty, Loop, Program, Statement, loops, name_of};

/// For how many obligations a hypothesis is sought, and for how many invariants.
const MOST_ABDUCED: usize = 3;
const MOST_MENDED: usize = 16;
/// For how many loops guesses are made.
const MOST_LOOPS: usize = 4;
/// How often guesses are added for the sake of others.
const MOST_ROUNDS: usize = 2;
/// The prover's steps for each obligation of a trial, and how many it may fail on in all.
const STEPS: u64 = 100_000;
const MOST_FAILURES: usize = 250;

/// Clauses that are proved to settle some obligations.
pub(super) struct Remedy<'a> {
    pub clauses: Vec<Clause>,
    pub settled: Vec<&'a Obligation>,
}

/// Something to add to a program.
pub(super) enum Clause {
    /// An invariant, itself proved, for the loop whose test stands there.
    Invariant(Term, Span),
    Precondition(Term),
}

/// Looks for clauses that settle some of the `open` obligations, and tells of each as it is found.
pub(super) fn seek_remedies<'a>(
    context: &Context,
    program: &Program,
    open: &[&'a Obligation],
    mut tell: impl FnMut(Remedy<'a>),
) -> Result<()> {
    let mut wanted = Vec::new();
    for &obligation in open.iter().take(MOST_ABDUCED) {
        for term in lacking(context, obligation)? {
            // Past a loop, a precondition would more often rule out the loop than mend anything.
            if !obligation.loops.is_empty() {
                wanted.push(in_own_words(obligation, &term)?);
            } else if term.free_vars().iter().all(|own| program.parameters.contains(own)) {
                let clauses = vec![Clause::Precondition(term)];
                tell(Remedy { clauses, settled: vec![obligation] });
                break;
            }
        }
    }
    let looping = open.iter().copied().filter(|own| !own.loops.is_empty());
    let looping: Vec<_> = looping.take(MOST_MENDED).collect();
    if looping.is_empty() {
        return Ok(());
    }
    let guessed = invariants_to_try(program, &looping, &wanted)?;
    let mut trial = Trial { context, program, guessed, proofs: Map::default(), failures: 0 };
    trial.remedy(looping)?.into_iter().for_each(tell);
    Ok(())
}

fn lacking(context: &Context, obligation: &Obligation) -> Result<Vec<Term>> {
    Ok(Error::attempt(holm_refute::abduce(context.env, &obligation.goal))?.unwrap_or_default())
}

/// A term of the goal of `obligation`, with the program's variables for their versions.
fn in_own_words(obligation: &Obligation, term: &Term) -> Result<Term> {
    let variable = |(shown, version): &(Term, Term)| {
        (shown.clone(), Term::var(name_of(version), version.ty()))
    };
    Ok(term.subst(&[], &obligation.versions.iter().map(variable).collect::<Vec<_>>())?)
}

fn invariants_to_try<'p>(
    program: &'p Program,
    open: &[&Obligation],
    wanted: &[Term],
) -> Result<Vec<(Term, &'p Loop)>> {
    let mut claims = Vec::new();
    for obligation in open.iter().filter(|own| own.claim.ty().is_bool()) {
        claims.push(obligation.claim.clone());
        if obligation.duty == Duty::Postcondition {
            claims.push(in_own_words(obligation, &obligation.goal.target)?);
        }
    }
    // A loop keeps an invariant only if the loops in it do.
    let is_concerned = |own: &&Loop| open.iter().any(|other| other.loops.contains(&own.span));
    let concerned = loops(&program.body).filter(is_concerned);
    let mut seen = Set::default();
    let all = concerned.flat_map(|own| [own].into_iter().chain(loops(&own.body)));
    let all = all.filter(|own| seen.insert(own.span.start));
    let mut found = Vec::new();
    for own in all.take(MOST_LOOPS) {
        let guessed = guesses(program, own, wanted, &claims)?;
        found.extend(guessed.into_iter().map(|guess| (guess, own)));
    }
    Ok(found)
}

/// What tells an obligation from others, whichever invariants are on trial.
type Key = (usize, Duty, Term, usize);

/// The place of the guess of this number, which no text has.
fn place_of(guess: usize) -> Span {
    Span { start: usize::MAX - guess, end: usize::MAX }
}

struct Trial<'a> {
    context: &'a Context<'a>,
    program: &'a Program,
    guessed: Vec<(Term, &'a Loop)>,
    /// The latest theorem for each obligation. Most survive the loss of a guess.
    proofs: Map<Key, Thm>,
    failures: usize,
}

impl<'p> Trial<'p> {
    fn remedy<'a>(&mut self, mut open: Vec<&'a Obligation>) -> Result<Option<Remedy<'a>>> {
        // A faulty proof of the user's own may be all that leaves one open.
        let easy = self.settled(&[], &open)?;
        open.retain(|own| easy.iter().all(|other| other.name != own.name));
        if open.is_empty() {
            return Ok(None);
        }
        let (mut rounds, mut examined) = (0, 0);
        let (kept, settled) = loop {
            let (kept, count) = (self.survivors()?, self.guessed.len());
            let settled = self.settled(&kept, &open)?;
            if settled.len() < open.len() && rounds < MOST_ROUNDS {
                self.guess_supports(examined..count, &kept)?;
            }
            if self.guessed.len() == count {
                break (kept, settled);
            }
            (rounds, examined) = (rounds + 1, count);
        };
        if settled.is_empty() {
            return Ok(None);
        }
        let mut kept = self.fewest(kept, &settled)?;
        kept.sort_by_key(|&guess| (self.guessed[guess].1.span.start, self.guessed[guess].0.size()));
        let clause = |guess: usize| {
            let (term, own) = self.guessed[guess].clone();
            Clause::Invariant(term, own.span)
        };
        Ok(Some(Remedy { clauses: kept.into_iter().map(clause).collect(), settled }))
    }

    /// The guesses that are proved together.
    fn survivors(&mut self) -> Result<Vec<usize>> {
        let mut kept: Vec<usize> = (0..self.guessed.len()).collect();
        while !kept.is_empty() {
            let (before, obligations) = (kept.len(), self.obligations(&kept)?);
            for guess in std::mem::take(&mut kept) {
                if self.proves(&obligations, |own| own.span == place_of(guess))? {
                    kept.push(guess);
                }
            }
            if kept.len() == before {
                break;
            }
        }
        Ok(kept)
    }

    /// Those of the `open` obligations that follow from the guesses that are `kept`.
    fn settled<'a>(
        &mut self,
        kept: &[usize],
        open: &[&'a Obligation],
    ) -> Result<Vec<&'a Obligation>> {
        let (obligations, mut settled) = (self.obligations(kept)?, Vec::new());
        for &obligation in open {
            if self.proves(&obligations, |own| is_same(own, obligation))? {
                settled.push(obligation);
            }
        }
        Ok(settled)
    }

    /// The guesses that are `kept`, less those that neither another nor a `settled` obligation needs.
    fn fewest(&mut self, mut kept: Vec<usize>, settled: &[&Obligation]) -> Result<Vec<usize>> {
        let is_due = |own: &Obligation| {
            own.span.end == usize::MAX || settled.iter().any(|other| is_same(own, other))
        };
        // One may be needed only by another that goes later.
        for _ in 0..2 {
            let before = kept.len();
            for place in (0..kept.len()).rev() {
                let fewer = [&kept[..place], &kept[place + 1..]].concat();
                if self.proves(&self.obligations(&fewer)?, is_due)? {
                    kept = fewer;
                }
            }
            if kept.len() == before {
                break;
            }
        }
        Ok(kept)
    }

    /// Guesses what the first equations `among` the guesses that hold on entry, and are not `kept`,
    /// lack for a turn to preserve them.
    fn guess_supports(&mut self, among: Range<usize>, kept: &[usize]) -> Result<()> {
        let mut tries = 0;
        for guess in among.filter(|guess| !kept.contains(guess)) {
            let (term, own_loop) = self.guessed[guess].clone();
            if term.as_eq().is_none() || tries == MOST_ABDUCED {
                continue;
            }
            let all = self.obligations(&[kept, &[guess]].concat())?;
            let is_due = |own: &Obligation, duty| own.span == place_of(guess) && own.duty == duty;
            if self.proves(&all, |own| is_due(own, Duty::Entry))?
                && let Some(turn) = all.iter().find(|own| is_due(own, Duty::Preserved))
            {
                tries += 1;
                self.guess_for(turn, own_loop)?;
            }
        }
        Ok(())
    }

    /// Guesses that the loop `own` keeps what the obligation of its `turn` lacks, or claims.
    fn guess_for(&mut self, turn: &Obligation, own: &'p Loop) -> Result<()> {
        let is_about = is_about(self.program, own);
        for support in lacking(self.context, turn)?.iter().chain([&turn.goal.target]) {
            let support = in_own_words(turn, support)?;
            let is_known = |known: &(Term, &Loop)| known.0 == support && known.1.span == own.span;
            if is_about(&support) && !self.guessed.iter().any(is_known) {
                self.guessed.push((support, own));
            }
        }
        Ok(())
    }

    /// The program's obligations, once these guesses are among its invariants.
    fn obligations(&self, guesses: &[usize]) -> Result<Vec<Obligation>> {
        let mut mended = self.program.clone();
        for &guess in guesses {
            let (term, own) = &self.guessed[guess];
            let claim = Claim::new(Duty::Entry, term.clone(), place_of(guess));
            strengthen(&mut mended.body, own.span, &claim);
        }
        Ok(Conditions::of(&mended)?.obligations)
    }

    fn proves(&mut self, all: &[Obligation], is_due: impl Fn(&Obligation) -> bool) -> Result<bool> {
        for (place, own) in all.iter().enumerate().filter(|(_, own)| is_due(own)) {
            let earlier = all[..place].iter().filter(|other| is_same(other, own)).count();
            let key = (own.span.start, own.duty, own.claim.clone(), earlier);
            if self.proofs.get(&key).is_some_and(|known| own.goal.check(known).is_ok()) {
                continue;
            } else if self.failures == MOST_FAILURES {
                return Ok(false);
            }
            match attempt(self.context, &own.goal, &script(own))? {
                Some(theorem) => self.proofs.insert(key, theorem),
                None => {
                    self.failures += 1;
                    return Ok(false);
                }
            };
        }
        Ok(true)
    }
}

/// `auto` unfolds functions, as equations often need. It is slow to fail, so tests come first.
fn script(obligation: &Obligation) -> String {
    let (smt, tests, auto) = (STEPS, STEPS / 5, 2 * STEPS);
    match obligation.claim.as_eq() {
        Some(_) => format!(
            "first [smt (steps := {smt}) | {{ refute (steps := {tests}); auto (steps := {auto}) }}]"
        ),
        None => format!("smt (steps := {smt})"),
    }
}

fn is_same(a: &Obligation, b: &Obligation) -> bool {
    (a.span, a.duty, &a.claim) == (b.span, b.duty, &b.claim)
}

fn strengthen(block: &mut [Statement], span: Span, invariant: &Claim) {
    for statement in block {
        match statement {
            Statement::While(own) if own.span == span => own.invariants.push(invariant.clone()),
            Statement::While(own) => strengthen(&mut own.body, span, invariant),
            Statement::If(branch) => {
                strengthen(&mut branch.yes, span, invariant);
                strengthen(&mut branch.no, span, invariant);
            }
            _ => {}
        }
    }
}
