//! `inductive`: the least predicates that are closed under some rules.
//!
//! A predicate holds where every family of predicates that is closed under the rules does. Since
//! the rules are monotone, that family is itself closed.

mod monotone;

use std::ops::Range;

use holm_data::fresh_variables;
use holm_logic::prelude::*;

use crate::deduce::{self, Induction};
use crate::equate::{applied, paired};
use crate::publish::{self, name_of};
use monotone::Monotone;

/// `forall variables, premises -> conclusion`, where the predicates are free variables.
#[derive(Clone)]
pub struct Rule {
    /// The name, without the predicate's.
    pub name: String,
    /// Its bytes in the source.
    pub span: Range<usize>,
    /// What it holds for all values of.
    pub variables: Vec<Term>,
    /// These may use the predicates, but only positively.
    pub premises: Vec<Term>,
    /// One of the predicates, applied to all its arguments.
    pub conclusion: Term,
}

impl Rule {
    /// The whole rule.
    pub fn claim(&self) -> Result<Term> {
        deduce::rule(&self.variables, &self.premises, &self.conclusion)
    }

    pub(crate) fn arguments(&self) -> Vec<Term> {
        self.conclusion.spine().1.into_iter().cloned().collect()
    }
}

/// The defined predicates, with what makes them the least.
pub(crate) struct Least {
    pub constants: Vec<Const>,
    /// Each predicate variable, with its constant applied to the fixed variables.
    pub meanings: Vec<(Term, Term)>,
    /// For each rule, `premises ⊢ conclusion`.
    pub rules: Vec<Thm>,
    /// A case has the rule's variables and premises, and then the hypotheses.
    pub induction: Induction,
}

/// Whether `premise` at a conjunction of two predicates says no more than it says at each.
fn distributes(premise: &Term, predicates: &[Term]) -> bool {
    match premise.formula() {
        _ if !predicates.iter().any(|predicate| premise.has_free(predicate)) => true,
        Formula::And(p, q) => distributes(p, predicates) && distributes(q, predicates),
        Formula::Imp(_, q) => distributes(q, predicates),
        Formula::Forall(body) => {
            body.as_abs().is_some_and(|(.., body)| distributes(body, predicates))
        }
        _ => predicates.contains(premise.head()),
    }
}

/// The hypothesis of an induction for `premise`, in which `holds` are the predicates' meanings.
/// `None` if it does not use the predicates.
pub fn hypothesis(
    premise: &Term,
    holds: &[(Term, Term)],
    motives: &[Term],
) -> Result<Option<Term>> {
    let predicates: Vec<Term> = holds.iter().map(|(predicate, _)| predicate.clone()).collect();
    if !predicates.iter().any(|predicate| premise.has_free(predicate)) {
        return Ok(None);
    } else if distributes(premise, &predicates) {
        return Ok(Some(premise.subst(&[], &paired(&predicates, motives))?));
    }
    let both = holds.iter().zip(motives).map(|((_, holds), motive)| conjoined(holds, motive));
    let instance = premise.subst(&[], &paired(&predicates, &both.collect::<Result<Vec<_>>>()?))?;
    Ok(Some(conv::result(&instance, &conv::beta_normalize(&instance)?).clone()))
}

/// Variables for all the arguments of `predicate`, apart from `avoid`.
fn subjects(predicate: &Term, avoid: &[Term]) -> Vec<Term> {
    let wanted: Vec<Term> =
        predicate.ty().uncurry().0.into_iter().map(|ty| Term::var("a", ty)).collect();
    fresh_variables(&wanted, avoid)
}

/// `fun xs => p xs /\ q xs`
fn conjoined(p: &Term, q: &Term) -> Result<Term> {
    let xs = subjects(p, &[p.clone(), q.clone()]);
    Term::abs_all(&xs, &p.apply(&xs)?.and(&q.apply(&xs)?)?)
}

impl Least {
    /// The `fixed` variables may be free in the rules, and become each predicate's first parameters.
    pub fn define(env: &Env, fixed: &[Term], predicates: &[Term], rules: &[Rule]) -> Result<Self> {
        let closed =
            connective::conjunction(&rules.iter().map(Rule::claim).collect::<Result<Vec<_>>>()?)?;
        let mut avoid = [fixed, predicates].concat();
        avoid.extend(rules.iter().flat_map(|rule| rule.variables.clone()).collect::<Set<_>>());
        let subjects: Vec<Vec<Term>> =
            predicates.iter().map(|predicate| subjects(predicate, &avoid)).collect();
        let (mut constants, mut meanings, mut unfolded, mut weak) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (predicate, subjects) in predicates.iter().zip(&subjects) {
            let body = deduce::rule(
                predicates,
                std::slice::from_ref(&closed),
                &predicate.apply(subjects)?,
            )?;
            let constant = crate::function::define(predicate, &[fixed, subjects].concat(), &body)?;
            let meaning = constant.term().apply(fixed)?;
            let definition = conv::unfold(&meaning.apply(subjects)?)?;
            weak.push(
                definition
                    .eq_mp(&Thm::assume(definition.lhs()?)?)?
                    .spec_all(predicates)?
                    .undischarge()?,
            );
            unfolded.push(definition);
            meanings.push((predicate.clone(), meaning));
            constants.push(constant);
        }
        let number =
            |claim: &Term| predicates.iter().position(|predicate| predicate == claim.head());
        let at = |theorem: &Thm, predicate: usize, claim: &Term| {
            theorem.subst(
                &[],
                &paired(
                    &subjects[predicate],
                    &claim.spine().1.into_iter().cloned().collect::<Vec<_>>(),
                ),
            )
        };

        let lift = |known: &Thm, wanted: &Term| match number(wanted) {
            Some(predicate) => Ok(Some(at(&weak[predicate], predicate, wanted)?)
                .filter(|rule| rule.has_hyp(known.concl()))
                .map(|rule| rule.prove_hyp(known))),
            None => Ok(None),
        };
        let mut proofs = Vec::new();
        for (rule, assumed) in rules.iter().zip(deduce::parts(&Thm::assume(&closed)?, rules.len())?)
        {
            let Some(predicate) = number(&rule.conclusion) else {
                fail!("{} is none of the predicates", rule.conclusion)
            };
            let mut monotone = Monotone { env, predicates, lift: &lift, taken: avoid.clone() };
            let mut premise = |premise: &Term| {
                monotone.follows(&Thm::assume(&premise.subst(&[], &meanings)?)?, premise)
            };
            let blame = |error: Error| error.at(rule.span.clone());
            let premises = rule
                .premises
                .iter()
                .map(&mut premise)
                .collect::<Result<Vec<_>>>()
                .map_err(blame)?;
            let always = deduce::follow(&assumed, &rule.variables, &premises)?;
            let always = deduce::close(predicates, std::slice::from_ref(&closed), &always)?;
            proofs.push(
                at(&unfolded[predicate], predicate, &rule.conclusion)?.sym()?.eq_mp(&always)?,
            );
        }
        let motives = Induction::motives(subjects.iter().map(Vec::as_slice), &avoid);
        let conclusions = subjects.into_iter().zip(weak).collect();
        let induction = Induction { motives, cases: Vec::new(), conclusions };
        let mut least = Self { constants, meanings, rules: proofs, induction };
        least.strengthen(env, predicates, rules, &avoid)?;
        Ok(least)
    }

    /// Turns `closed, holds xs ⊢ predicate xs` into the induction whose cases may also assume their
    /// premises, by taking the predicates to be `fun xs => holds xs /\ motive xs`.
    fn strengthen(
        &mut self,
        env: &Env,
        predicates: &[Term],
        rules: &[Rule],
        avoid: &[Term],
    ) -> Result<()> {
        let Induction { motives, cases, conclusions } = &mut self.induction;
        let both = self
            .meanings
            .iter()
            .zip(&*motives)
            .map(|((_, holds), motive)| conjoined(holds, motive));
        let both = paired(predicates, &both.collect::<Result<Vec<_>>>()?);
        let definitions = both
            .iter()
            .map(|(p, value)| Thm::assume(&p.equals(value)?))
            .collect::<Result<Vec<_>, _>>()?;
        let unfold = |claim: &Term| {
            let (head, arguments) = claim.spine();
            let definition =
                predicates.iter().position(|p| p == head).map(|number| &definitions[number]);
            definition
                .map(|definition| {
                    applied(definition, &arguments.into_iter().cloned().collect::<Vec<_>>())
                })
                .transpose()
        };
        let lift = |known: &Thm, wanted: &Term| {
            let Some(unfolded) = unfold(known.concl())? else { return Ok(None) };
            let whole = unfolded.eq_mp(known)?;
            Ok([whole.left()?, whole.right()?, whole]
                .into_iter()
                .find(|part| part.concludes(wanted)))
        };
        let mut closed = Vec::new();
        for (rule, proof) in rules.iter().zip(&self.rules) {
            interrupt::check()?;
            let mut monotone =
                Monotone { env, predicates, lift: &lift, taken: [avoid, motives].concat() };
            let (mut premises, mut hypotheses) = (Vec::new(), Vec::new());
            for premise in deduce::assume_all(&rule.premises)? {
                premises.push(
                    monotone.follows(&premise, &premise.concl().subst(&[], &self.meanings)?)?,
                );
                if let Some(wanted) = hypothesis(premise.concl(), &self.meanings, motives)? {
                    hypotheses.push(monotone.follows(&premise, &wanted)?);
                }
            }
            let holds = deduce::cut(proof.clone(), &premises);
            premises.extend(hypotheses);
            let claims: Vec<Term> =
                premises.iter().map(|premise| premise.concl().clone()).collect();
            let case = deduce::rule(
                &rule.variables,
                &claims,
                &rule.conclusion.subst(&[], &paired(predicates, motives))?,
            )?;
            let whole =
                holds.and(&deduce::follow(&Thm::assume(&case)?, &rule.variables, &premises)?)?;
            let folded = conv::equation(&rule.conclusion, unfold(&rule.conclusion)?)?
                .sym()?
                .eq_mp(&whole)?;
            closed.push(deduce::close(&rule.variables, &rule.premises, &folded)?);
            cases.push(case);
        }
        let closed = Thm::and_all(&closed)?;
        let trivial =
            both.iter().map(|(_, value)| Thm::refl(value)).collect::<Result<Vec<_>, _>>()?;
        for ((subjects, weak), (_, holds)) in conclusions.iter_mut().zip(&self.meanings) {
            let strong = conv::equation(weak.concl(), unfold(weak.concl())?)?
                .eq_mp(&weak.prove_hyp(&closed))?
                .right()?;
            *weak = deduce::cut(strong.subst(&[], &both)?, &trivial)
                .discharge(&holds.apply(subjects)?)?;
        }
        Ok(())
    }

    /// For each predicate, `⊢ holds xs <-> (exists ys, xs = ts /\ premises) \/ ..`
    fn inversions(&self, rules: &[Rule]) -> Result<Vec<Thm>> {
        let (mut claims, mut backward) = (Vec::new(), Vec::new());
        let mut forward: Vec<Option<(&[Term], Term, Thm)>> = vec![None; rules.len()];
        for ((predicate, holds), (subjects, _)) in
            self.meanings.iter().zip(&self.induction.conclusions)
        {
            let own: Vec<usize> = (0..rules.len())
                .filter(|&rule| rules[rule].conclusion.head() == predicate)
                .collect();
            let (mut clauses, mut proofs) = (Vec::new(), Vec::new());
            for &number in &own {
                let rule = &rules[number];
                let equations = subjects.iter().zip(rule.arguments()).map(|(x, t)| x.equals(&t));
                let parts = equations
                    .chain(rule.premises.iter().map(|p| p.subst(&[], &self.meanings)))
                    .collect::<Result<Vec<_>, _>>()?;
                let body = connective::conjunction(&parts)?;
                let parts = deduce::parts(&Thm::assume(&body)?, parts.len())?;
                let (equations, premises) = parts.split_at(subjects.len());
                let same = equations
                    .iter()
                    .try_fold(Thm::refl(holds)?, |same, equation| same.app(equation))?;
                proofs.push(same.sym()?.eq_mp(&deduce::cut(self.rules[number].clone(), premises))?);
                clauses.push(connective::exists(&rule.variables, &body)?);
            }
            for ((&number, clause), implied) in
                own.iter().zip(&clauses).zip(deduce::disjunct_rules(&clauses)?)
            {
                forward[number] = Some((subjects, clause.clone(), implied));
            }
            let claim = connective::disjunction(&clauses)?;
            let cases = holm_data::Alternatives::open(
                Thm::assume(&claim)?,
                own.iter().map(|&rule| rules[rule].variables.clone()).collect(),
            )?;
            backward.push(cases.join(&holds.apply(subjects)?, &proofs)?);
            claims.push(claim);
        }
        let forward = self.induction.prove(&claims, |number, variables, premises, _| {
            let (rule, Some((subjects, clause, implied))) = (&rules[number], &forward[number])
            else {
                fail!("a rule has no predicate")
            };
            let renamed = rule.conclusion.subst(&[], &paired(&rule.variables, variables))?;
            let values: Vec<Term> = renamed.spine().1.into_iter().cloned().collect();
            let parts = values.iter().map(Thm::refl).collect::<Result<Vec<_>, _>>()?;
            let body = Thm::and_all(&[&parts[..], &premises[..rule.premises.len()]].concat())?;
            let instance = paired(subjects, &values);
            Ok(implied.subst(&[], &instance)?.prove_hyp(&deduce::witness(
                &clause.subst(&[], &instance)?,
                variables,
                &body,
            )?))
        })?;
        backward
            .iter()
            .zip(&forward)
            .map(|(backward, forward)| Ok(backward.deduct_antisym(forward)?))
            .collect()
    }
}

/// Defines the predicates, and declares their rules, `p.cases` and `p.induct`.
pub fn declare(env: &mut Env, fixed: &[Term], predicates: &[Term], rules: &[Rule]) -> Result<()> {
    let least = Least::define(env, fixed, predicates, rules)?;
    let entries: Vec<_> =
        least.constants.iter().map(|constant| publish::constant(env, constant)).collect();
    let full_name = |rule: &Rule| format!("{}.{}", name_of(rule.conclusion.head()), rule.name);
    for (rule, proof) in rules.iter().zip(&least.rules) {
        let premises = rule
            .premises
            .iter()
            .map(|premise| premise.subst(&[], &least.meanings))
            .collect::<Result<Vec<_>, _>>()?;
        publish::fact(
            env,
            &full_name(rule),
            &[fixed, &rule.variables].concat(),
            deduce::close(&[], &premises, proof)?,
        )?;
    }
    let inversions = least.inversions(rules)?;
    for (number, (entry, inversion)) in entries.iter().zip(inversions).enumerate() {
        let subjects = &least.induction.conclusions[number].0;
        publish::fact(
            env,
            &format!("{}.cases", entry.name()),
            &[fixed, subjects].concat(),
            inversion,
        )?;
        let own = rules.iter().filter(|rule| *rule.conclusion.head() == predicates[number]);
        env.tag(entry, "rules", &own.map(full_name).collect::<Vec<_>>().join(" "));
        env.tag(entry, "indices", &subjects.len().to_string());
    }
    let labels: Vec<String> = rules.iter().map(|rule| rule.name.clone()).collect();
    publish::induction(
        env,
        &predicates.iter().map(name_of).collect::<Vec<_>>(),
        fixed,
        &least.induction,
        &labels,
    )
}
