//! Words as a theory of the built-in prover, which asks for lemmas once a branch is complete.

use dashu_int::UBig;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use crate::blast::{Blaster, is_operation};
use crate::bridge::lemmas_about;
use crate::evaluate::is_computable;
use crate::vocabulary::{OF_INT, OF_NAT, TO_INT, TO_NAT, WIDTH, is_available, is_word, width};
use crate::{Outcome, Solver};

/// The steps of a first try, in which the circuits of earlier branches are used again.
const QUICK_STEPS: u64 = 100_000;
const LEMMA_STEPS: u64 = 200;
const FACT_STEPS: u64 = 100;
/// The steps of making a gate, and of loading it.
const GATE_STEPS: u64 = 50;
/// With at most this many numbers of words, each is compared with each other.
const FEW_NUMBERS: usize = 8;

/// What a branch of the search says.
#[derive(Default)]
pub struct Branch {
    /// The atoms that have a word as an operand, with their truth values.
    pub atoms: Vec<(Term, bool)>,
    /// The words, each with a number that it shares with those that are known to equal it.
    pub words: Vec<(Term, usize)>,
    /// The numbers that are functions of a word, with their values if those are natural.
    pub numbers: Vec<(Term, Option<UBig>)>,
    /// Whether the search has little else to try, so that those values are worth checking too.
    pub is_last_resort: bool,
}

/// What the theory makes of a branch.
pub enum Verdict {
    /// Theorems with no hypothesis, which the search should hold from now on.
    Lemmas(Vec<Thm>),
    /// `false`, from some of the atoms and from other claims that hold on the branch.
    Conflict(Thm),
    /// No objection. Each word of fixed width gets a term, which it shares with those that it may
    /// equal: its value as a last resort, and before that its circuit.
    Values(Map<Term, Term>),
}

/// The theory of words.
#[derive(Default)]
pub struct Theory {
    /// It checks branches. Its conflicts may rest on the facts that it was made from.
    pub solver: Solver,
    /// For lemmas, which must rest on nothing.
    blaster: Blaster,
    /// The atoms that arithmetic has been told about.
    told: Set<Term>,
    /// The work done so far.
    pub steps: u64,
}

impl Theory {
    /// Whether the library in use has what the theory needs. Its own sources do not.
    pub fn is_available() -> bool {
        is_available()
    }

    /// Whether `term` applies an operator of words to nothing but words of fixed widths.
    pub fn interprets(term: &Term) -> bool {
        is_operation(term) && term.spine().1.iter().all(|operand| width(operand.ty()).is_some())
    }

    /// Whether `term` needs [`Theory::explain`] as soon as it matters: it can be computed, or it
    /// turns a word into a number or a number into a word.
    pub fn explains(term: &Term) -> bool {
        let converts = [&TO_NAT, &TO_INT, &WIDTH, &OF_NAT, &OF_INT]
            .iter()
            .any(|c| c.matches::<1>(term).is_some());
        (is_computable(term) || converts && number::as_numeral(term).is_none()) && is_available()
    }

    /// Lemmas that give `term` as a numeral, or in the terms of arithmetic.
    pub fn explain(&mut self, term: &Term) -> Result<Vec<Thm>> {
        self.steps += LEMMA_STEPS;
        lemmas_about(term, &mut self.blaster)
    }

    /// Checks a branch, in at most about `limit` steps.
    pub fn check(&mut self, branch: &Branch, limit: u64) -> Result<Verdict> {
        let lemmas = self.tell_arithmetic(branch)?;
        if !lemmas.is_empty() {
            return Ok(Verdict::Lemmas(lemmas));
        }
        let mut claims = Vec::new();
        for (atom, holds) in branch.atoms.iter().filter(|(atom, _)| is_known(atom)) {
            claims.push(if *holds { atom.clone() } else { atom.not()? });
        }
        let words: Vec<_> =
            branch.words.iter().filter(|(word, _)| width(word.ty()).is_some()).collect();
        claims.extend(congruences(&branch.atoms, &words)?);
        // The fewer of arithmetic's values a conflict rests on, the more it says.
        let mut rounds = vec![claims];
        if branch.is_last_resort {
            rounds.extend([order(branch)?, bounds(branch)?]);
        }
        let (mut claims, mut own) = (Vec::new(), None);
        for more in rounds.into_iter().filter(|more| !more.is_empty()) {
            claims.extend(more);
            match self.refute(&claims, limit, &mut own)? {
                Outcome::Refuted(conflict) => return Ok(Verdict::Conflict(conflict)),
                Outcome::Satisfied => {}
                Outcome::OutOfSteps => return Ok(Verdict::Values(Map::default())),
            }
        }
        let value = |(word, _): &&(Term, usize)| match branch.is_last_resort {
            true => Ok((
                word.clone(),
                number::nat(&own.as_mut().unwrap_or(&mut self.solver).value(word)?)?,
            )),
            false => Ok((word.clone(), self.solver.blaster.value_of(word)?.rhs()?.clone())),
        };
        Ok(Verdict::Values(words.iter().map(value).collect::<Result<_>>()?))
    }

    /// A hard branch gets a solver of its `own`, in which its equations are substituted.
    fn refute(&mut self, claims: &[Term], limit: u64, own: &mut Option<Solver>) -> Result<Outcome> {
        let facts = claims.iter().map(Thm::assume).collect::<Result<Vec<_>, _>>()?;
        *own = None;
        match attempt(&mut self.solver, &facts, QUICK_STEPS, &mut self.steps)? {
            Outcome::OutOfSteps => {
                let solver = own.insert(Solver::assuming(&facts)?.scattering());
                attempt(solver, &facts, limit, &mut self.steps)
            }
            outcome => Ok(outcome),
        }
    }

    /// Tries to refute formulas with all their cases at once, in about `limit` steps.
    pub fn refute_whole(&mut self, facts: &[Thm], limit: u64) -> Result<Outcome> {
        attempt(&mut self.solver, facts, limit, &mut self.steps)
    }

    /// Arithmetic hears of an atom if it has the number of an operand, or if there is no circuit.
    fn tell_arithmetic(&mut self, branch: &Branch) -> Result<Vec<Thm>> {
        let words = branch.numbers.iter().filter_map(|(number, _)| number.as_app());
        let counted: Set<&Term> = words.map(|(_, word)| word).collect();
        let is_numeric = |word: &&Term| {
            width(word.ty()).is_none()
                || counted.contains(word) && number::as_numeral(word).is_none()
        };
        let mut lemmas = Vec::new();
        for (atom, _) in &branch.atoms {
            if is_known(atom)
                && atom.spine().1.iter().any(is_numeric)
                && self.told.insert(atom.clone())
            {
                lemmas.extend(self.explain(atom)?);
            }
        }
        Ok(lemmas)
    }
}

/// Gives the search `limit` steps beyond those of loading the circuit, and adds all to `steps`.
fn attempt(solver: &mut Solver, facts: &[Thm], limit: u64, steps: &mut u64) -> Result<Outcome> {
    let size = |solver: &Solver| solver.blaster.gates.circuit().size() as u64;
    let before = size(solver);
    solver.prepare(facts)?;
    let allowed = limit.saturating_add(GATE_STEPS * size(solver));
    let mut left = allowed;
    let outcome = solver.refute(facts, &mut left);
    *steps += allowed - left + FACT_STEPS * facts.len() as u64;
    *steps += GATE_STEPS * (size(solver) - before);
    outcome
}

fn is_known(atom: &Term) -> bool {
    atom.as_eq().map_or_else(|| is_operation(atom), |(left, _)| is_word(left.ty()))
}

/// Equations between equal words, as far as the atoms do not already imply them.
fn congruences(atoms: &[(Term, bool)], words: &[&(Term, usize)]) -> Result<Vec<Term>> {
    let mut leaders: Map<&Term, &Term> = Map::default();
    let mut unite = |a, b| {
        let [a, b] = [a, b]
            .map(|term| std::iter::successors(Some(term), |t| leaders.get(t).copied()).last());
        a.zip(b).filter(|(a, b)| a != b).map(|(a, b)| leaders.insert(a, b)).is_some()
    };
    for (left, right) in
        atoms.iter().filter(|(_, holds)| *holds).filter_map(|(atom, _)| atom.as_eq())
    {
        unite(left, right);
    }
    let (mut firsts, mut equations) = (Map::default(), Vec::new());
    for (word, class) in words {
        let first = *firsts.entry(class).or_insert(word);
        if unite(word, first) {
            equations.push(first.equals(word)?);
        }
    }
    Ok(equations)
}

/// The terms `word.to_nat` of fixed widths, with arithmetic's values for them, the least first.
fn valued(branch: &Branch) -> Vec<(&UBig, &Term)> {
    let is_fixed = |number| {
        TO_NAT
            .matches(number)
            .is_some_and(|[word]| width(word.ty()).is_some() && number::as_numeral(word).is_none())
    };
    let numbers = branch.numbers.iter().filter(|(number, _)| is_fixed(number));
    let mut valued: Vec<_> =
        numbers.filter_map(|(number, value)| Some((value.as_ref()?, number))).collect();
    valued.sort_by_key(|&(value, _)| value);
    valued
}

/// How those numbers are ordered.
fn order(branch: &Branch) -> Result<Vec<Term>> {
    let (valued, mut claims) = (valued(branch), Vec::new());
    let reach = if valued.len() <= FEW_NUMBERS { FEW_NUMBERS } else { 1 };
    for (place, &(low, a)) in valued.iter().enumerate() {
        for &(high, b) in valued[place + 1..].iter().take(reach) {
            match low == high {
                true => claims.push(a.equals(b)?),
                false => claims.push(Number::Nat.op(Op::Lt).call(&[a, b])?),
            }
        }
    }
    Ok(claims)
}

/// Their values, each as two bounds, of which a conflict often needs only one.
fn bounds(branch: &Branch) -> Result<Vec<Term>> {
    let mut claims = Vec::new();
    for (value, number) in valued(branch) {
        let (value, at_most) = (number::nat(value)?, Number::Nat.op(Op::Le));
        claims.extend([at_most.call(&[&value, number])?, at_most.call(&[number, &value])?]);
    }
    Ok(claims)
}
