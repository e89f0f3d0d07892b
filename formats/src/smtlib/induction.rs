//! Inductive predicates, and the rules of induction that go with them and with datatypes.
//!
//! `(assert-inductive (and rule...))` says that the predicates which the rules conclude are the
//! least that are closed under them, and `assert-coinductive` that they are some fixed point.
//! Neither asserts the rules. Premises must be monotone in the predicates, as Why3 sees to.
//!
//! Inversion becomes a hypothesis of each problem. Induction quantifies over predicates, which
//! the automatic prover has no use for, so it is given apart, by [`Script::principles`].

use holm_logic::prelude::*;

use super::declarations::par;
use super::instances::Axiom;
use super::signature::Signature;
use super::vocabulary as hol;
use super::{At, Datatype, Problem, Script};
use crate::sexp::Sexp;

/// A claim that holds in every model of a script, though it is no hypothesis of its problems.
pub struct Principle {
    /// Such as `even_induct` or `list_Int_cases`.
    pub name: String,
    pub formula: Term,
}

/// What an induction proves of one type or predicate, with the name of that.
type Claim = (String, Term);

/// `forall variables, premises -> conclusion`
struct Rule {
    variables: Vec<Term>,
    premises: Vec<Term>,
    conclusion: Term,
}

/// Predicates and the rules that define them together.
struct Group {
    predicates: Vec<Term>,
    rules: Vec<Rule>,
}

/// A variable for each of `types`, apart from each other and from those of `avoid`.
fn variables<'t>(
    stem: &str,
    types: impl IntoIterator<Item = &'t Type>,
    avoid: &[Term],
) -> Vec<Term> {
    let mut taken = avoid.to_vec();
    for ty in types {
        taken.push(fresh_var(stem, ty, &taken));
    }
    taken.split_off(avoid.len())
}

fn arguments_for(function: &Term, stem: &str, avoid: &[Term]) -> Vec<Term> {
    variables(stem, function.ty().uncurry().0, avoid)
}

impl Rule {
    fn new(formula: &Term, avoid: &Term) -> Result<Rule> {
        let (mut taken, mut premises, mut rest) = (vec![avoid.clone()], vec![], formula.clone());
        loop {
            interrupt::check()?;
            let (more, body) = rest.strip_forall(&taken)?;
            taken.extend(more);
            let Some((premise, after)) = body.as_imp() else {
                return Ok(Rule { variables: taken.split_off(1), premises, conclusion: body });
            };
            premises.extend(premise.conjuncts().into_iter().cloned());
            rest = after.clone();
        }
    }

    /// That this rule concludes its predicate of `subjects`.
    fn applies_to(&self, subjects: &[Term]) -> Result<Term> {
        let (mut left, mut solved, mut parts) = (self.variables.clone(), vec![], vec![]);
        for (subject, argument) in subjects.iter().zip(self.conclusion.spine().1) {
            match left.iter().position(|variable| variable == argument) {
                Some(index) => solved.push((left.remove(index), subject.clone())),
                None => parts.push(subject.equals(argument)?),
            }
        }
        parts.extend(self.premises.iter().cloned());
        connective::exists(&left, &connective::conjunction(&parts)?.subst(&[], &solved)?)
    }
}

impl Group {
    fn new(formula: &Term) -> Result<Group> {
        let rules = formula.conjuncts().into_iter().map(|rule| Rule::new(rule, formula));
        let (rules, mut predicates) = (rules.collect::<Result<Vec<_>>>()?, Vec::new());
        for head in rules.iter().map(|rule| rule.conclusion.head()) {
            if head.as_var().is_none() || !formula.has_free(head) {
                fail!("each rule must conclude a declared predicate");
            }
            predicates.extend((!predicates.contains(head)).then(|| head.clone()));
        }
        Ok(Group { predicates, rules })
    }

    /// Terms that hold every name of the group.
    fn names(&self) -> Vec<Term> {
        let parts = |rule: &Rule| {
            [&rule.variables[..], &rule.premises, std::slice::from_ref(&rule.conclusion)].concat()
        };
        self.rules.iter().flat_map(parts).collect()
    }

    fn inversion(&self, predicate: &Term) -> Result<Term> {
        let subjects = arguments_for(predicate, "z", &self.names());
        let own = self.rules.iter().filter(|rule| rule.conclusion.head() == predicate);
        let cases = own.map(|rule| rule.applies_to(&subjects)).collect::<Result<Vec<_>>>()?;
        let atom = predicate.apply(&subjects)?;
        let claim = connective::implication(&[&atom], &connective::disjunction(&cases)?)?;
        hol::rule(&subjects, &[vec![atom]], claim)
    }

    fn inductions(&self) -> Result<Vec<Principle>> {
        let mut names = self.names();
        let motives = variables("motive", self.predicates.iter().map(Term::ty), &names);
        names.extend(motives.iter().cloned());
        let pairs: Vec<_> = self.predicates.iter().cloned().zip(motives.clone()).collect();
        let mut cases = Vec::new();
        for rule in &self.rules {
            interrupt::check()?;
            let mut premises = rule.premises.clone();
            for premise in &rule.premises {
                premises.extend(Some(premise.subst(&[], &pairs)?).filter(|ih| ih != premise));
            }
            let case = connective::implication(&premises, &rule.conclusion.subst(&[], &pairs)?)?;
            cases.push(connective::forall(&rule.variables, &case)?);
        }
        let mut claims = Vec::new();
        for (predicate, motive) in &pairs {
            let subjects = arguments_for(predicate, "z", &names);
            let [holds, follows] = [predicate, motive].map(|head| head.apply(&subjects));
            let claim = connective::implication(&[holds?], &follows?)?;
            claims.push((hol::name(predicate).to_string(), connective::forall(&subjects, &claim)?));
        }
        let mut principles = Vec::new();
        for (index, (name, claim)) in claims.iter().enumerate() {
            // The `induction` tactic takes the first motive for that of the conclusion.
            let mut motives = motives.clone();
            motives.swap(0, index);
            principles.push(principle(name, "induct", &motives, &cases, claim)?);
        }
        principles.extend(mutual(&motives, &cases, &claims)?);
        Ok(principles)
    }
}

fn principle(
    subject: &str,
    role: &str,
    motives: &[Term],
    cases: &[Term],
    claim: &Term,
) -> Result<Principle> {
    let formula = connective::forall(motives, &connective::implication(cases, claim)?)?;
    Ok(Principle { name: format!("{subject}_{role}"), formula })
}

/// The rule that proves all of several named claims at once.
fn mutual(motives: &[Term], cases: &[Term], claims: &[Claim]) -> Result<Option<Principle>> {
    let [(first, _), _, ..] = claims else { return Ok(None) };
    let all = connective::conjunction(&claims.iter().map(|(_, claim)| claim).collect::<Vec<_>>())?;
    principle(first, "mutual_induct", motives, cases, &all).map(Some)
}

impl Datatype {
    fn name(&self) -> String {
        match self.ty.kind() {
            TypeKind::Var(name) => name.to_string(),
            _ => String::new(),
        }
    }

    fn exhaustion(&self) -> Result<Principle> {
        let constructors: Vec<Term> =
            self.constructors.iter().map(|each| each.constructor.clone()).collect();
        let subject = fresh_var("z", &self.ty, &constructors);
        let mut cases = Vec::new();
        for constructor in constructors {
            let fields = arguments_for(&constructor, "x", &[constructor.clone(), subject.clone()]);
            let equation = subject.equals(&constructor.apply(&fields)?)?;
            cases.push(connective::exists(&fields, &equation)?);
        }
        principle(&self.name(), "cases", &[subject], &[], &connective::disjunction(&cases)?)
    }

    /// The types of `all` that a value of this one may hold.
    fn held(&self, all: &[Datatype]) -> Set<Type> {
        let (mut held, mut pending) = (Set::default(), self.fields().collect::<Vec<_>>());
        while let Some(ty) = pending.pop() {
            if let Some(inner) = all.iter().find(|inner| inner.ty == ty && held.insert(ty.clone()))
            {
                pending.extend(inner.fields());
            }
        }
        held
    }
}

/// The motives, the cases and the claims of an induction.
type Parts = (Vec<Term>, Vec<Term>, Vec<Claim>);

/// Structural induction on some datatypes together.
fn structural(group: &[&Datatype]) -> Result<Parts> {
    let all = group.iter().flat_map(|datatype| &datatype.constructors);
    let constructors: Vec<Term> = all.map(|each| each.constructor.clone()).collect();
    let types: Vec<Type> = group.iter().map(|each| Type::fun(&each.ty, &Type::bool())).collect();
    let motives = variables("motive", &types, &constructors);
    let holds = |value: &Term| {
        let index = group.iter().position(|datatype| datatype.ty == *value.ty())?;
        motives[index].app(value).ok()
    };
    let (mut cases, mut claims) = (Vec::new(), Vec::new());
    for constructor in &constructors {
        interrupt::check()?;
        let fields = arguments_for(constructor, "x", &constructors);
        let smaller: Vec<Term> = fields.iter().filter_map(holds).collect();
        let Some(conclusion) = holds(&constructor.apply(&fields)?) else {
            fail!("{} is no constructor", constructor)
        };
        cases.push(connective::forall(&fields, &connective::implication(&smaller, &conclusion)?)?);
    }
    for (datatype, motive) in group.iter().zip(&motives) {
        let subject = Term::var("z", &datatype.ty);
        let claim = connective::forall(std::slice::from_ref(&subject), &motive.app(&subject)?)?;
        claims.push((datatype.name(), claim));
    }
    Ok((motives, cases, claims))
}

fn of_datatypes(all: &[Datatype]) -> Result<Vec<Principle>> {
    let held = all.iter().map(|datatype| interrupt::check().map(|()| datatype.held(all)));
    let held = held.collect::<Result<Vec<Set<Type>>>>()?;
    let mut principles = Vec::new();
    for (datatype, inside) in all.iter().zip(&held) {
        let (motives, cases, claims) = structural(&[datatype])?;
        principles.push(principle(&claims[0].0, "induct", &motives, &cases, &claims[0].1)?);
        principles.push(datatype.exhaustion()?);
        let is_mutual = |(other, within): &(&Datatype, &Set<Type>)| {
            inside.contains(&other.ty) && within.contains(&datatype.ty)
        };
        let group: Vec<_> = all.iter().zip(&held).filter(is_mutual).map(|pair| pair.0).collect();
        if group.first().is_some_and(|first| first.ty == datatype.ty) {
            let (motives, cases, claims) = structural(&group)?;
            principles.extend(mutual(&motives, &cases, &claims)?);
        }
    }
    Ok(principles)
}

impl Signature {
    /// Carries out `assert-inductive`, or else `assert-coinductive`.
    pub fn fixed_point(&mut self, source: &Sexp, is_least: bool) -> crate::Result<()> {
        self.has_fixed_points = true;
        let (parameters, body) = par(source);
        let (formula, parameters) = self.with_parameters(parameters, |terms| {
            Ok((terms.formula(body)?, terms.parameters.clone()))
        })?;
        let (group, symbols) = (Group::new(&formula).at(source.place)?, formula.free_vars());
        // Otherwise one instance of a predicate rests on rules at other sorts, which an instance
        // of `formula` lacks. Nothing is concluded then.
        let is_uniform = |predicate: &Term| {
            self.hidden(&parameters, predicate.ty()).next().is_none()
                && symbols.iter().filter(|symbol| symbol.as_var() == predicate.as_var()).count()
                    == 1
        };
        if !group.predicates.iter().all(is_uniform) {
            return Ok(());
        }
        for predicate in &group.predicates {
            source.place.check()?;
            let inversion = group.inversion(predicate).at(source.place)?;
            let axiom = Axiom::new(parameters.clone(), inversion, Some(predicate.clone()));
            self.axioms.push(axiom.clone());
            if is_least && *predicate == group.predicates[0] {
                self.inductive.push(Axiom { formula: formula.clone(), ..axiom });
            }
        }
        Ok(())
    }

    /// The instances of an inductive definition whose first predicate is among `symbols`.
    fn used_instances(&mut self, definition: &Axiom, symbols: &[Term]) -> Result<Vec<Term>> {
        let Axiom { parameters, formula, defines: Some(predicate), .. } = definition else {
            return Ok(Vec::new());
        };
        let mut instances = Vec::new();
        for symbol in symbols.iter().filter(|symbol| symbol.as_var() == predicate.as_var()) {
            let mut by = Vec::new();
            self.sorts.infer(parameters, predicate.ty(), symbol.ty(), &mut by);
            if by.len() == parameters.len() && self.instantiate(predicate, &by)? == *symbol {
                instances.push(self.instantiate(formula, &by)?);
            }
        }
        Ok(instances)
    }
}

impl Script {
    /// Induction for the inductive predicates and the datatypes of the problem that
    /// [`Script::problem`] has just returned, and the cases of each datatype.
    pub fn principles(&mut self, problem: &Problem) -> Result<Vec<Principle>> {
        let symbols = connective::conjunction(&problem.hypotheses)?.free_vars();
        let mut principles = Vec::new();
        for definition in self.signature.inductive.clone() {
            for rules in self.signature.used_instances(&definition, &symbols)? {
                principles.extend(Group::new(&rules)?.inductions()?);
            }
        }
        principles.extend(of_datatypes(&problem.datatypes)?);
        Ok(principles)
    }
}
