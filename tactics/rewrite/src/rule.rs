//! Facts read as rewrite rules. A rule's theorem is made only when it first fires.

use std::cell::OnceCell;
use std::rc::Rc;

use holm_goal::Given;
use holm_logic::Entry;
use holm_logic::matching::Match;
use holm_logic::prelude::*;

/// The number of nodes above which a term counts as large.
const LARGE: u32 = 500;

/// A theorem that is made when first needed. The rules of one conjunction share their first steps.
#[derive(Clone)]
struct Proof(Rc<(OnceCell<Thm>, Derivation)>);

type Derivation = Box<dyn Fn() -> Result<Thm>>;

impl Proof {
    fn new(prove: impl Fn() -> Result<Thm> + 'static) -> Self {
        Self(Rc::new((OnceCell::new(), Box::new(prove))))
    }

    fn theorem(&self) -> Result<Thm> {
        let (made, prove) = &*self.0;
        if let Some(known) = made.get() {
            return Ok(known.clone());
        }
        let theorem = prove()?;
        Ok(made.get_or_init(|| theorem).clone())
    }
}

/// `conditions -> left = right`, for all values of `variables`.
#[derive(Clone)]
pub struct Rule(Rc<Parts>);

/// What a [`Rule`] consists of.
pub struct Parts {
    /// The fact that it comes from, as a script would cite it.
    pub name: Name,
    /// What stands for anything.
    pub variables: Vec<Term>,
    /// The type variables that do not.
    pub rigid: Vec<Type>,
    /// What must hold for it to apply.
    pub conditions: Vec<Term>,
    /// What it replaces.
    pub left: Term,
    /// What it puts there.
    pub right: Term,
    proof: Proof,
}

impl std::ops::Deref for Rule {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

/// A fact, part of the way to its equations. `proof` gives `conditions ⊢ claim`.
#[derive(Clone)]
struct Reading {
    name: Name,
    variables: Vec<Term>,
    rigid: Vec<Type>,
    conditions: Vec<Term>,
    avoid: Vec<Term>,
    claim: Term,
    proof: Proof,
}

impl Reading {
    fn then(&self, claim: &Term, step: impl Fn(Thm) -> Result<Thm> + 'static) -> Self {
        let before = self.proof.clone();
        let proof = Proof::new(move || step(before.theorem()?));
        Self { claim: claim.clone(), proof, ..self.clone() }
    }

    fn equation(self, left: &Term, right: &Term) -> Rule {
        let Self { name, variables, rigid, conditions, proof, .. } = self;
        let (left, right) = (left.clone(), right.clone());
        Rule(Rc::new(Parts { name, variables, rigid, conditions, left, right, proof }))
    }

    fn rules(self) -> Result<Vec<Rule>> {
        let mut rules = Vec::new();
        self.read(&mut rules, &mut Set::default()).map(|()| rules)
    }

    /// `seen` holds the conjunctions that have been read, each with its variables and conditions.
    fn read(self, rules: &mut Vec<Rule>, seen: &mut Set<[Vec<Term>; 3]>) -> Result<()> {
        let claim = self.claim.clone();
        match claim.formula() {
            Formula::Forall(predicate) if predicate.as_abs().is_some() => {
                let (new, body) = claim
                    .strip_forall(&[&self.avoid[..], &self.variables, &self.conditions].concat())?;
                let values = new.clone();
                let mut next = self.then(&body, move |theorem| theorem.spec_all(&values));
                next.variables.extend(new);
                next.read(rules, seen)?;
            }
            Formula::Imp(condition, rest) if !rest.is_false() => {
                let mut next = self.then(rest, |theorem| theorem.undischarge());
                next.conditions.push(condition.clone());
                next.read(rules, seen)?;
            }
            Formula::Imp(denied, _) => {
                let own = denied.clone();
                self.then(&denied.not()?, move |theorem| theorem.undischarge()?.not_intro(&own))
                    .read(rules, seen)?;
            }
            Formula::And(left, right) => {
                interrupt::check()?;
                if seen.insert([
                    vec![claim.clone()],
                    self.variables.clone(),
                    self.conditions.clone(),
                ]) {
                    self.then(left, |theorem| theorem.left()).read(rules, seen)?;
                    self.then(right, |theorem| theorem.right()).read(rules, seen)?;
                }
            }
            Formula::Eq(left, right) => rules.push(self.equation(left, right)),
            Formula::Not(denied) => rules.push(
                self.then(&claim, |theorem| theorem.eq_false())
                    .equation(denied, &connective::falsity()),
            ),
            _ => rules.push(
                self.then(&claim, |theorem| theorem.eq_true())
                    .equation(&claim, &connective::truth()),
            ),
        }
        Ok(())
    }
}

impl Rule {
    /// The rules in a named fact, whose proof stays unread for now.
    pub fn of_fact(name: &Name, fact: &Fact) -> Result<Vec<Self>> {
        let (variables, body) = fact.stripped()?;
        let (premises, conclusion) = body.strip_imp();
        let (premises, conclusion) =
            if conclusion.is_false() { (Vec::new(), body) } else { (premises, conclusion) };
        let (own, count) = (fact.clone(), premises.len());
        let reading = Reading {
            name: name.clone(),
            variables: variables.clone(),
            rigid: Vec::new(),
            conditions: premises.into_iter().cloned().collect(),
            avoid: Vec::new(),
            claim: conclusion.clone(),
            proof: Proof::new(move || own.rule(count)),
        };
        reading.rules()
    }

    /// [`Rule::of_fact`] for an entry of the environment.
    pub fn of_entry(entry: &Entry) -> Result<Vec<Self>> {
        Self::of_fact(entry.name(), &entry.fact()?)
    }

    /// The rules in a fact that the user gave: one for each conjunct. `p` is read as `p = true`,
    /// and `~p` as `p = false`.
    pub fn of(given: &Given) -> Result<Vec<Self>> {
        let rules = match &given.entry {
            Some(entry) => Self::of_entry(entry)?,
            None => {
                let Given { name, theorem, variables, rigid, .. } = given.clone();
                let (avoid, claim) = (theorem.hyps().to_vec(), theorem.concl().clone());
                let proof = Proof::new(move || Ok(theorem.clone()));
                Reading { name, variables, rigid, conditions: Vec::new(), avoid, claim, proof }
                    .rules()?
            }
        };
        Ok(if given.reversed { rules.iter().map(Self::reversed).collect() } else { rules })
    }

    /// The rules in a theorem, whose free variables and type variables are fixed.
    pub fn of_theorem(name: &str, theorem: &Thm) -> Result<Vec<Self>> {
        Self::of(&Given::from_theorem(name, theorem))
    }

    /// A rule like this one with other sides, whose theorem `step` derives from this one's.
    pub fn derive(
        &self,
        left: Term,
        right: Term,
        step: impl Fn(&Thm) -> Result<Thm> + 'static,
    ) -> Self {
        let old = self.clone();
        Self(Rc::new(Parts {
            name: self.name.clone(),
            variables: self.variables.clone(),
            rigid: self.rigid.clone(),
            conditions: self.conditions.clone(),
            left,
            right,
            proof: Proof::new(move || step(&old.theorem()?)),
        }))
    }

    /// This rule from right to left.
    pub fn reversed(&self) -> Self {
        self.derive(self.right.clone(), self.left.clone(), |theorem| Ok(theorem.sym()?))
    }

    /// `f = fun x => body`, if this rule is `f x = body` for a variable `x` that stands for anything.
    pub fn without_last_argument(&self) -> Result<Option<Self>> {
        let Some((f, x)) = self.left.as_app() else { return Ok(None) };
        if !self.variables.contains(x)
            || self.conditions.iter().chain([f]).any(|term| term.has_free(x))
        {
            return Ok(None);
        }
        let (function, variable) = (f.clone(), x.clone());
        let step = move |theorem: &Thm| {
            Ok(conv::eta_of(&function)?.sym()?.trans(&theorem.abs(&variable)?)?)
        };
        Ok(Some(self.derive(f.clone(), Term::abs(x, &self.right)?, step)))
    }

    /// `conditions ⊢ left = right`.
    pub fn theorem(&self) -> Result<Thm> {
        self.proof.theorem()
    }

    /// The values that make the left side `term`, if there are any.
    pub fn matches(&self, term: &Term) -> Option<Match<'_>> {
        let mut found = Match::new(&self.variables, &self.rigid);
        found.extend(&self.left, term).then_some(found)
    }

    /// A variable of `part` that `found` has no value for.
    pub fn open_variable<'a>(found: &Match<'a>, part: &Term) -> Option<&'a Term> {
        found.unsolved().find(|variable| part.has_free(variable))
    }

    /// `⊢ term = u`, for the values in `found`, given a theorem of each condition.
    pub fn instance(&self, found: &Match, term: &Term, proofs: &[Thm]) -> Result<Thm> {
        let mut theorem = self.plain_instance(found, term)?;
        if !proofs.is_empty() {
            let (types, terms) = found.substitution()?;
            for (condition, proof) in self.conditions.iter().zip(proofs) {
                theorem =
                    holm_basic::edit::cut(&theorem, &proof.fit(&condition.subst(&types, &terms)?)?);
            }
        }
        Ok(theorem)
    }

    /// Looking for redexes walks the whole result, which would make a `map` of a `fun` over a list
    /// quadratic. So in a large term they are left to the caller's next steps, if they can be.
    fn plain_instance(&self, found: &Match, term: &Term) -> Result<Thm> {
        if term.size() > LARGE {
            let (types, terms) = found.substitution()?;
            let instance = self.theorem()?.subst(&types, &terms)?;
            if instance.lhs()? == term {
                return Ok(instance);
            }
        }
        found.rewrite(&self.theorem()?, term)
    }

    /// Whether both are the same rule, not just alike.
    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
