//! A problem as a person would state it: named hypotheses, and a target that is not negated.

use holm_formats::smtlib::{Problem, Script};
use holm_logic::axioms;
use holm_logic::prelude::*;

use super::comments::Comments;
use super::relevance::{self, Group};
use super::sharing::{Abbreviation, Sharing};

constants! { TRIGGER = "trigger"; }

/// The most hypotheses of a problem that a person is shown.
const MAX_HYPOTHESES: usize = 50_000;

/// Where a hypothesis comes from.
#[derive(Clone, PartialEq)]
pub enum Origin {
    Assertion,
    /// The goal has it as a premise, or it says what an abbreviation stands for.
    Premise,
    /// It defines or inverts this symbol.
    Definition(Term),
    /// It is a rule of induction, or the cases of a datatype.
    Principle,
    /// The reader made it, to give a datatype or a theory its meaning.
    Law,
}

pub struct Hypothesis {
    /// What the verifier calls it. Several may share a name, and it may be unfit to type.
    pub name: String,
    pub origin: Origin,
    pub group: Group,
    /// It follows from the problem's hypotheses and the goal's premises.
    pub theorem: Thm,
    /// What that concludes, with the statement's abbreviations.
    pub claim: Term,
}

/// How the goal was taken apart.
enum Opening {
    Variables(Vec<Term>),
    Premise(Term),
}

pub struct Statement {
    pub name: String,
    /// What the verifier says of the goal, such as its source line.
    pub notes: Vec<String>,
    pub hypotheses: Vec<Hypothesis>,
    pub target: Term,
    openings: Vec<Opening>,
    /// The variables that name large parts, each with its part.
    abbreviations: Vec<(Term, Term)>,
    /// The hypothesis that denies the goal. Without one, the target is `false`.
    denial: Option<Term>,
    /// All that a refutation may rest on.
    allowed: Vec<Term>,
}

/// The symbol that a formula defines or inverts, what the formula is called, and its theorem
/// without the trigger, which would get in the way of `rw` and `apply`.
fn as_definition(formula: &Term) -> Result<Option<(Term, &'static str, Thm)>> {
    let (variables, theorem) = Thm::assume(formula)?.spec_fresh(&[])?;
    let (call, theorem) = match TRIGGER.matches(theorem.concl()) {
        Some([call, _]) => (call.clone(), conv::unfold(theorem.concl())?.eq_mp(&theorem)?),
        None if variables.is_empty() => {
            let left = formula.as_eq().or(formula.as_imp()).map_or(formula, |(left, _)| left);
            (left.clone(), theorem)
        }
        None => return Ok(None),
    };
    let role = match (theorem.concl().as_eq(), theorem.concl().as_imp()) {
        _ if call.head().as_var().is_none() => return Ok(None),
        (Some((left, _)), _) if *left == call => "def",
        (_, Some((premise, _))) if *premise == call => "inversion",
        _ => return Ok(None),
    };
    Ok(Some((call.head().clone(), role, theorem.generalize_all(&variables)?)))
}

fn name_of(symbol: &Term) -> &str {
    symbol.as_var().map_or("", |name| name)
}

impl Statement {
    /// The problem that `script` has just given. `text` is the script's, if that is at hand.
    pub fn new(script: &mut Script, problem: &Problem, text: &[u8]) -> Result<Statement> {
        if problem.hypotheses.len() > MAX_HYPOTHESES {
            fail!("the goal has over {MAX_HYPOTHESES} hypotheses: too many to write");
        }
        let comments = Comments::new(text);
        let denied = problem.hypotheses.last().and_then(|last| last.as_not());
        let denial = denied.and(problem.hypotheses.last()).cloned();
        let places: Map<&Term, _> =
            problem.places.iter().map(|(formula, at)| (formula, *at)).collect();
        let names: Map<&Term, _> =
            problem.named.iter().rev().map(|(name, formula)| (formula, name)).collect();
        let place = denial.as_ref().and_then(|denial| places.get(denial).copied());
        let notes = place.map(|place| comments.above(place)).unwrap_or_default();
        let name = notes.iter().find_map(|note| note.strip_prefix("Goal ")).unwrap_or("goal");
        let mut statement = Statement {
            name: name.into(),
            notes,
            hypotheses: Vec::new(),
            target: denied.cloned().unwrap_or_else(connective::falsity),
            openings: Vec::new(),
            abbreviations: Vec::new(),
            denial,
            allowed: problem.hypotheses.clone(),
        };
        for principle in script.principles(problem)? {
            statement.add(&principle.name, Origin::Principle, &Thm::assume(&principle.formula)?)?;
            statement.allowed.push(principle.formula);
        }
        let given = problem.hypotheses.len() - usize::from(denied.is_some());
        for formula in &problem.hypotheses[..given] {
            interrupt::check()?;
            let stated = places.get(formula).map(|&place| match names.get(formula) {
                Some(name) => name.to_string(),
                None => comments.above(place).pop().unwrap_or_default(),
            });
            match stated {
                Some(name) => statement.add(&name, Origin::Assertion, &Thm::assume(formula)?)?,
                None => statement.add_implied(formula, problem)?,
            }
        }
        statement.open_target()?;
        let mut seen = Set::default();
        statement.hypotheses.retain(|each| seen.insert(each.theorem.concl().clone()));
        statement.abbreviate()?;
        relevance::arrange(&mut statement.hypotheses, &statement.target, &problem.datatypes)?;
        Ok(statement)
    }

    fn abbreviate(&mut self) -> Result<()> {
        let mut sharing = Sharing::default();
        for claim in
            self.hypotheses.iter_mut().map(|each| &mut each.claim).chain([&mut self.target])
        {
            *claim = sharing.fit(claim)?;
        }
        for Abbreviation { variable, short, whole } in sharing.abbreviations {
            self.hypotheses.push(Hypothesis {
                name: format!("{}_def", name_of(&variable)),
                origin: Origin::Premise,
                group: Group::Background,
                theorem: Thm::refl(&whole)?,
                claim: variable.equals(&short)?,
            });
            self.abbreviations.push((variable, whole));
        }
        Ok(())
    }

    /// Each conjunct is a hypothesis, so that a proof rests only on those that it uses.
    fn add(&mut self, name: &str, origin: Origin, theorem: &Thm) -> Result<()> {
        for theorem in theorem.conjuncts()?.into_iter().filter(|part| !part.concl().is_true()) {
            let (name, origin, claim) = (name.into(), origin.clone(), theorem.concl().clone());
            self.hypotheses.push(Hypothesis {
                name,
                origin,
                group: Group::Background,
                theorem,
                claim,
            });
        }
        Ok(())
    }

    /// Adds a hypothesis that the script does not assert in so many words.
    fn add_implied(&mut self, formula: &Term, problem: &Problem) -> Result<()> {
        let constructors = || problem.datatypes.iter().flat_map(|datatype| &datatype.constructors);
        let is_defined = |symbol: &Term| {
            constructors()
                .all(|each| !each.selectors.contains(symbol) && each.constructor != *symbol)
                && !matches!(name_of(symbol), "|tag" | "|size")
        };
        if let Some((symbol, role, theorem)) = as_definition(formula)?
            && is_defined(&symbol)
        {
            let name = format!("{}_{role}", name_of(&symbol));
            return self.add(&name, Origin::Definition(symbol), &theorem);
        }
        let own: Vec<_> =
            constructors().filter(|each| formula.has_free(&each.constructor)).collect();
        let name = match own[..] {
            [] => "law".into(),
            [only] => format!("{}_law", only.name),
            _ => "exhaustive".into(),
        };
        self.add(&name, Origin::Law, &Thm::assume(formula)?)
    }

    /// Introduces the goal's variables and premises.
    fn open_target(&mut self) -> Result<()> {
        let mut taken = connective::conjunction(&self.allowed)?.free_vars();
        loop {
            interrupt::check()?;
            let (variables, body) = self.target.strip_forall(&taken)?;
            taken.extend(variables.iter().cloned());
            self.openings.push(Opening::Variables(variables));
            let Some((premise, rest)) = body.as_imp() else {
                self.target = body;
                return Ok(());
            };
            self.add("h", Origin::Premise, &Thm::assume(premise)?)?;
            self.openings.push(Opening::Premise(premise.clone()));
            self.target = rest.clone();
        }
    }

    pub fn claims(&self) -> Vec<Term> {
        self.hypotheses.iter().map(|hypothesis| hypothesis.claim.clone()).collect()
    }

    /// The problem's refutation, given a theorem of the target from some of the hypotheses.
    /// It rests on HOL's axioms, the problem as it was read, and that problem's principles.
    pub fn conclude(&self, proof: &Thm) -> Result<Thm> {
        let proof = proof.subst(&[], &self.abbreviations)?;
        let used = self.hypotheses.iter().filter(|each| proof.has_hyp(each.theorem.concl()));
        let mut theorem = used.fold(proof.clone(), |proof, each| proof.prove_hyp(&each.theorem));
        for opening in self.openings.iter().rev() {
            theorem = match opening {
                Opening::Variables(variables) => theorem.generalize_all(variables)?,
                Opening::Premise(premise) => theorem.discharge(premise)?,
            };
        }
        if let Some(denial) = &self.denial {
            theorem = Thm::assume(denial)?.contradict(&theorem)?;
        }
        axioms::require_proved(&theorem, &self.allowed, &connective::falsity())?;
        Ok(theorem)
    }
}
