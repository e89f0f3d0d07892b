//! A fact being instantiated, one variable or premise at a time.
//!
//! The steps are planned on terms with unknowns. Theorems are made only once the plan is complete,
//! so a fact that turns out not to fit is never replayed.

use holm_goal::{Given, Goal};
use holm_logic::Entry;
use holm_logic::prelude::*;

use crate::unify::{Unifier, is_unknown_type, plain_name};

/// A fact, and what has been done with it so far.
#[derive(Clone)]
pub struct Instance {
    /// What to call it in messages.
    pub name: Name,
    source: Source,
    /// The fact's type variables with their unknowns.
    types: Vec<(Type, Type)>,
    /// The fact's free variables with their unknowns.
    parameters: Vec<(Term, Term)>,
    parameters_taken: usize,
    steps: Vec<Step>,
    claim: Term,
}

#[derive(Clone)]
enum Source {
    Named(Fact),
    Proved(Thm),
}

#[derive(Clone)]
enum Step {
    Value(Term),
    Premise(Plan),
    Part(Part),
}

/// A way to take one claim from another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// The left of `/\`, or `<->` from left to right.
    First,
    /// The right of `/\`, or `<->` from right to left.
    Second,
    /// An equation or its negation, turned round.
    Symmetric,
}

/// How a claim is to be proved.
#[derive(Clone)]
pub enum Plan {
    /// It is left to prove.
    Missing(Term),
    /// By a fact.
    Fact(Box<Instance>),
    /// A conjunction, by its parts.
    Both(Box<Plan>, Box<Plan>),
    /// This `exists`, by this witness.
    Witness(Term, Term, Box<Plan>),
}

impl Instance {
    /// A named fact, with an unknown for each parameter and type variable.
    pub fn of_entry(entry: &Entry, unifier: &mut Unifier) -> Result<Self> {
        let fact = entry.fact()?;
        let source = Source::Named(fact.clone());
        Self::new(entry.name(), source, fact.parameters(), fact.claim(), &[], unifier)
    }

    /// A fact, with an unknown for each of its variables and flexible type variables.
    pub fn of(given: &Given, unifier: &mut Unifier) -> Result<Self> {
        if let Some(entry) = &given.entry {
            return Self::of_entry(entry, unifier);
        }
        let (source, claim) = (Source::Proved(given.theorem.clone()), given.theorem.concl());
        Self::new(&given.name, source, &given.variables, claim, &given.rigid, unifier)
    }

    fn new(
        name: &Name,
        source: Source,
        variables: &[Term],
        claim: &Term,
        rigid: &[Type],
        unifier: &mut Unifier,
    ) -> Result<Self> {
        let mut flexible = claim.type_variables();
        variables.iter().for_each(|variable| variable.ty().collect_variables(&mut flexible));
        flexible.retain(|ty| !rigid.contains(ty));
        let types: Vec<_> = flexible.into_iter().map(|ty| (ty, unifier.fresh_type())).collect();
        let (mut parameters, mut pairs) = (Vec::new(), Vec::new());
        for variable in variables {
            let unknown = unifier.fresh(plain_name(variable), &variable.ty().subst(&types));
            pairs.push((variable.subst(&types, &[])?, unknown.clone()));
            parameters.push((variable.clone(), unknown));
        }
        let claim = unifier.resolve(&claim.subst(&types, &pairs)?)?;
        let (name, steps) = (name.clone(), Vec::new());
        Ok(Self { name, source, types, parameters, parameters_taken: 0, steps, claim })
    }

    /// What it proves at this point.
    pub fn claim(&self, unifier: &Unifier) -> Result<Term> {
        unifier.resolve(&self.claim)
    }

    /// The unknown for the next parameter or `forall`, if one comes next.
    pub fn next_variable(&mut self, unifier: &mut Unifier) -> Result<Option<Term>> {
        if let Some((_, unknown)) = self.parameters.get(self.parameters_taken) {
            self.parameters_taken += 1;
            return Ok(Some(unknown.clone()));
        }
        let claim = self.claim(unifier)?;
        let Some(predicate) = claim.as_forall() else { return Ok(None) };
        let Some((domain, _)) = predicate.ty().as_fun() else { return Ok(None) };
        let unknown = unifier.fresh(predicate.as_abs().map_or("x", |(name, ..)| name), domain);
        self.claim = predicate.beta_apply(&unknown)?;
        self.steps.push(Step::Value(unknown.clone()));
        Ok(Some(unknown))
    }

    /// The premise that comes next, if one does. That of `~p` is `p`.
    pub fn next_premise(&self, unifier: &Unifier) -> Result<Option<Term>> {
        Ok(match self.claim(unifier)?.formula() {
            Formula::Imp(premise, _) | Formula::Not(premise) => Some(premise.clone()),
            _ => None,
        })
    }

    /// Moves past [`Instance::next_premise`], which `plan` proves.
    pub fn supply(&mut self, plan: Plan, unifier: &Unifier) -> Result<()> {
        let claim = self.claim(unifier)?;
        self.claim = claim.as_imp().map_or_else(connective::falsity, |(_, rest)| rest.clone());
        self.parameters_taken = self.parameters.len();
        self.steps.push(Step::Premise(plan));
        Ok(())
    }

    /// Moves past the next variable or premise and leaves it open. False if there is none.
    pub fn skip(&mut self, unifier: &mut Unifier) -> Result<bool> {
        if self.next_variable(unifier)?.is_some() {
            return Ok(true);
        }
        let Some(premise) = self.next_premise(unifier)? else { return Ok(false) };
        self.supply(Plan::Missing(premise), unifier).map(|()| true)
    }

    /// Goes on with a part of the claim. False if it has no such part.
    pub fn project(&mut self, part: Part, unifier: &Unifier) -> Result<bool> {
        let claim = self.claim(unifier)?;
        self.claim = match (claim.formula(), part) {
            (Formula::And(left, _), Part::First) => left.clone(),
            (Formula::And(_, right), Part::Second) => right.clone(),
            (Formula::Eq(a, b), Part::Symmetric) => b.equals(a)?,
            (Formula::Eq(p, q), Part::First) if p.ty().is_bool() => p.implies(q)?,
            (Formula::Eq(p, q), Part::Second) if p.ty().is_bool() => q.implies(p)?,
            (Formula::Not(equation), Part::Symmetric) => match equation.as_eq() {
                Some((a, b)) => b.equals(a)?.not()?,
                None => return Ok(false),
            },
            _ => return Ok(false),
        };
        self.parameters_taken = self.parameters.len();
        self.steps.push(Step::Part(part));
        Ok(true)
    }

    /// Makes it prove `wanted`, past as many `forall`s as that takes.
    pub fn conclude(&mut self, wanted: &Term, unifier: &mut Unifier) -> Result<bool> {
        self.parameters_taken = self.parameters.len();
        while !unifier.unify(&self.claim, wanted)? {
            if self.next_variable(unifier)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The premises that are left open, in order.
    pub fn missing(&self, unifier: &Unifier) -> Result<Vec<Term>> {
        let mut found = Vec::new();
        self.visit(&mut |term, is_premise| found.extend(is_premise.then(|| term.clone())));
        found.iter().map(|premise| unifier.resolve(premise)).collect()
    }

    /// The unknowns that have no value, in the order in which they were met.
    pub fn unsolved(&self, unifier: &Unifier) -> Result<Vec<Term>> {
        let mut terms = Vec::new();
        self.visit(&mut |term, _| terms.push(term.clone()));
        let mut found: Vec<Term> = Vec::new();
        for term in terms {
            let new = unifier.unknowns(&unifier.resolve(&term)?);
            found.extend(
                new.into_iter().filter(|unknown| !found.contains(unknown)).collect::<Vec<_>>(),
            );
        }
        Ok(found)
    }

    /// Gives each open unknown a variable or type variable that is new to `goal`.
    /// Returns those variables, and those type variables.
    pub fn close(&self, goal: &Goal, unifier: &mut Unifier) -> Result<(Vec<Term>, Vec<Type>)> {
        let mut types = Vec::new();
        let mut terms = Vec::new();
        self.visit(&mut |term, _| terms.push(term.clone()));
        terms.push(self.claim.clone());
        terms
            .iter()
            .flat_map(Term::type_variables)
            .for_each(|ty| unifier.resolve_type(&ty).collect_variables(&mut types));
        self.types
            .iter()
            .for_each(|pair| unifier.resolve_type(&pair.1).collect_variables(&mut types));
        // Most instances leave nothing open, and then the size of the goal must not matter.
        if types.iter().any(is_unknown_type) {
            types.extend(goal.terms().iter().flat_map(Term::type_variables));
        }
        let names = ('a'..='z').map(String::from).chain((1..).map(|number| format!("a{number}")));
        let unused = names.map(Type::var).filter(|ty| !types.contains(ty));
        let mut new_types = Vec::new();
        for (unknown, ty) in types.iter().filter(|ty| is_unknown_type(ty)).zip(unused) {
            unifier.unify_types(unknown, &ty);
            new_types.push(ty);
        }
        let (mut variables, unsolved) = (Vec::new(), self.unsolved(unifier)?);
        if !unsolved.is_empty() {
            terms.extend(goal.terms());
        }
        for unknown in unsolved {
            let variable = fresh_var(plain_name(&unknown), unknown.ty(), &terms);
            unifier.unify(&unknown, &variable)?;
            terms.push(variable.clone());
            variables.push(variable);
        }
        Ok((variables, new_types))
    }

    /// The fact that this has become. Open premises stand before its claim again.
    pub fn finish(&self, goal: &Goal, unifier: &mut Unifier) -> Result<Given> {
        let (variables, flexible) = self.close(goal, unifier)?;
        let missing = self.missing(unifier)?;
        let theorem =
            missing.iter().try_rfold(self.theorem(unifier)?, |theorem, p| theorem.discharge(p))?;
        let mut rigid: Vec<Type> =
            theorem.hyps().iter().chain([theorem.concl()]).flat_map(Term::type_variables).collect();
        variables.iter().for_each(|variable| variable.ty().collect_variables(&mut rigid));
        rigid.retain(|ty| !flexible.contains(ty));
        Ok(Given {
            name: self.name.clone(),
            theorem,
            variables,
            rigid,
            reversed: false,
            entry: None,
        })
    }

    /// The theorem of the claim, with the open premises among its hypotheses.
    pub fn theorem(&self, unifier: &Unifier) -> Result<Thm> {
        let types: Vec<_> =
            self.types.iter().map(|(from, to)| (from.clone(), unifier.resolve_type(to))).collect();
        let pair = |variable: &Term, value: &Term| -> Result<(Term, Term)> {
            Ok((variable.subst(&types, &[])?, unifier.resolve(value)?))
        };
        let mut pairs = self
            .parameters
            .iter()
            .map(|(variable, value)| pair(variable, value))
            .collect::<Result<Vec<_>>>()?;
        let (mut steps, mut premises) = (&self.steps[..], Vec::new());
        let general = match &self.source {
            Source::Proved(theorem) => theorem.clone(),
            // A fact keeps its forms without `forall` and `->`, which take fewer inferences.
            Source::Named(fact) => {
                let (variables, body) = fact.stripped()?;
                let bound = &variables[pairs.len()..];
                if steps.iter().take_while(|step| matches!(step, Step::Value(_))).count()
                    < bound.len()
                {
                    fact.thm()?
                } else {
                    for (variable, step) in bound.iter().zip(steps) {
                        if let Step::Value(value) = step {
                            pairs.push(pair(variable, value)?);
                        }
                    }
                    steps = &steps[bound.len()..];
                    for (premise, step) in body.strip_imp().0.into_iter().zip(steps) {
                        let Step::Premise(plan) = step else { break };
                        premises.push((premise.clone(), plan));
                    }
                    steps = &steps[premises.len()..];
                    fact.rule(premises.len())?
                }
            }
        };
        let is_same = types.iter().all(|(a, b)| a == b) && pairs.iter().all(|(a, b)| a == b);
        let mut theorem = if is_same { general } else { general.subst(&types, &pairs)? };
        for (premise, plan) in premises {
            let proof = plan.theorem(unifier)?.fit(&premise.subst(&types, &pairs)?)?;
            if !proof.has_hyp(proof.concl()) {
                theorem = theorem.prove_hyp(&proof);
            }
        }
        theorem = theorem.convert(conv::beta_normalize)?;
        steps.iter().try_fold(theorem, |theorem, step| step.apply(&theorem, unifier))
    }

    /// Calls `action` on each value and open premise, and says whether it is a premise.
    fn visit(&self, action: &mut dyn FnMut(&Term, bool)) {
        self.parameters.iter().for_each(|(_, unknown)| action(unknown, false));
        for step in &self.steps {
            match step {
                Step::Value(value) => action(value, false),
                Step::Premise(plan) => plan.visit(action),
                Step::Part(_) => {}
            }
        }
    }
}

impl Step {
    fn apply(&self, theorem: &Thm, unifier: &Unifier) -> Result<Thm> {
        match (self, theorem.concl().formula()) {
            (Self::Value(value), _) => {
                theorem.spec(&unifier.resolve(value)?)?.convert(conv::beta_normalize)
            }
            (Self::Premise(plan), Formula::Not(p)) => {
                theorem.contradict(&plan.theorem(unifier)?.fit(p)?)
            }
            (Self::Premise(Plan::Missing(_)), _) => theorem.undischarge(),
            (Self::Premise(plan), Formula::Imp(p, _)) => {
                theorem.mp(&plan.theorem(unifier)?.fit(p)?)
            }
            (Self::Part(part), _) => part.of(theorem),
            _ => fail!("{} has no premise", theorem.concl()),
        }
    }
}

impl Part {
    /// This part of `theorem`.
    pub fn of(self, theorem: &Thm) -> Result<Thm> {
        match (self, theorem.concl().formula()) {
            (Self::First, Formula::Eq(p, _)) => theorem.eq_mp(&Thm::assume(p)?)?.discharge(p),
            (Self::Second, Formula::Eq(..)) => Self::First.of(&theorem.sym()?),
            (Self::First, _) => theorem.left(),
            (Self::Second, _) => theorem.right(),
            (Self::Symmetric, Formula::Not(equation)) => {
                let Some((a, b)) = equation.as_eq() else {
                    fail!("{} is not an equation", equation)
                };
                let turned = b.equals(a)?;
                theorem.contradict(&Thm::assume(&turned)?.sym()?)?.not_intro(&turned)
            }
            (Self::Symmetric, _) => Ok(theorem.sym()?),
        }
    }
}

impl Plan {
    /// The plan that proves `wanted` by `given`, if it does. On failure nothing has changed.
    pub fn by(given: &Given, wanted: &Term, unifier: &mut Unifier) -> Result<Option<Self>> {
        let mut trial = unifier.clone();
        let mut instance = Instance::of(given, &mut trial)?;
        if instance.conclude(wanted, &mut trial)? {
            *unifier = trial;
            return Ok(Some(Self::Fact(instance.into())));
        }
        // What is wanted may have the `forall`s that the fact has as parameters.
        let Some((last, rest)) = given.variables.split_last() else { return Ok(None) };
        if unifier.resolve(wanted)?.as_forall().is_none() {
            return Ok(None);
        }
        let (theorem, variables) = (given.theorem.generalize(last)?, rest.to_vec());
        Self::by(&Given { theorem, variables, entry: None, ..given.clone() }, wanted, unifier)
    }

    /// The theorem, with the open premises among its hypotheses.
    pub fn theorem(&self, unifier: &Unifier) -> Result<Thm> {
        match self {
            Self::Missing(claim) => Ok(Thm::assume(&unifier.resolve(claim)?)?),
            Self::Fact(instance) => instance.theorem(unifier),
            Self::Both(left, right) => left.theorem(unifier)?.and(&right.theorem(unifier)?),
            Self::Witness(claim, witness, plan) => {
                let (claim, witness) = (unifier.resolve(claim)?, unifier.resolve(witness)?);
                let Some(predicate) = claim.as_exists() else {
                    fail!("{} is not an `exists`", claim)
                };
                plan.theorem(unifier)?
                    .fit(&predicate.beta_apply(&witness)?)?
                    .exists_intro(&claim, &witness)
            }
        }
    }

    /// The theorem of `claim`, which this plan must prove with nothing left open.
    pub fn prove(self, claim: &Term, goal: &Goal, unifier: &mut Unifier) -> Result<Thm> {
        let mut whole = Instance::new(
            &"".into(),
            Source::Proved(Thm::truth()),
            &[],
            claim,
            &claim.type_variables(),
            unifier,
        )?;
        whole.steps.push(Step::Premise(self.clone()));
        whole.close(goal, unifier)?;
        if let Some(open) = whole.missing(unifier)?.first() {
            let advice = error!("`apply` leaves such premises as new goals");
            return Err(error!("the premise {} is left to prove", open).note(advice));
        }
        self.theorem(unifier)?.fit(claim)
    }

    fn visit(&self, action: &mut dyn FnMut(&Term, bool)) {
        match self {
            Self::Missing(claim) => action(claim, true),
            Self::Fact(instance) => instance.visit(action),
            Self::Both(left, right) => [left, right].iter().for_each(|plan| plan.visit(action)),
            Self::Witness(_, witness, plan) => {
                action(witness, false);
                plan.visit(action);
            }
        }
    }
}
