//! A named theorem's statement and proof, which is replayed when first needed.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::rc::Rc;

use crate::matching::Match;
use crate::{Derived, Map, Name, Propositional, Result, Term, Thm, Type, axioms, connective, fail};

/// A theorem as its user stated it: parameters, and a claim in which they are free.
#[derive(Clone)]
pub struct Fact(Rc<Stated>);

struct Stated {
    parameters: Vec<Term>,
    claim: Term,
    prove: Box<dyn Fn() -> Result<Thm>>,
    /// The forms derived so far; see [`Fact::form`].
    forms: RefCell<Vec<Option<Thm>>>,
    variables: std::cell::OnceCell<(Vec<Term>, Term)>,
    /// The names that it has been declared by.
    names: RefCell<Vec<Name>>,
}

thread_local! {
    /// For the address of each form of a named fact, that fact's names.
    static NAMES: RefCell<Map<usize, Vec<Name>>> = RefCell::default();
}

/// The names, in any environment, of the facts of which `theorem` is a form.
pub(crate) fn names_of(theorem: &Thm) -> Vec<Name> {
    NAMES.with_borrow(|names| names.get(&theorem.address()).cloned().unwrap_or_default())
}

fn list(theorem: &Thm, name: &Name) {
    NAMES.with_borrow_mut(|names| names.entry(theorem.address()).or_default().push(name.clone()));
}

impl Drop for Stated {
    fn drop(&mut self) {
        let unlist = |all: &RefCell<Map<usize, Vec<Name>>>| {
            let mut all = all.borrow_mut();
            for form in self.forms.get_mut().iter().flatten().map(Thm::address) {
                let Some(listed) = all.get_mut(&form) else { continue };
                for name in self.names.get_mut().iter() {
                    listed.iter().position(|own| own == name).map(|place| listed.remove(place));
                }
                if listed.is_empty() {
                    all.remove(&form);
                }
            }
        };
        // The table is gone already if the thread is ending.
        let _ = NAMES.try_with(unlist);
    }
}

const OPEN: usize = 0;
const CLOSED: usize = 1;
const RULE: usize = 2;

/// The instance of `theorem` with `values` for the first `variables`, and types to suit.
pub(crate) fn instantiate<T: Borrow<Term>>(
    theorem: &Thm,
    variables: &[Term],
    mut types: Vec<(Type, Type)>,
    values: &[T],
) -> Result<Thm> {
    let mut terms = Vec::with_capacity(values.len());
    for (variable, value) in variables.iter().zip(values) {
        let value: &Term = value.borrow();
        if !variable.ty().matches(value.ty(), &mut types) {
            let expected = variable.ty().subst(&types);
            fail!("{} has type {}, where {} is needed", value, value.ty(), expected);
        }
        let variable = match variable.as_var() {
            Some(name) if variable.ty() != value.ty() => Term::var(name.clone(), value.ty()),
            _ => variable.clone(),
        };
        terms.push((variable, value.clone()));
    }
    if types.is_empty() && terms.is_empty() {
        return Ok(theorem.clone());
    }
    Ok(theorem.subst(&types, &terms)?)
}

impl Fact {
    /// A fact whose claim is the conclusion of `theorem`.
    pub fn new(parameters: Vec<Term>, theorem: Thm) -> Self {
        let proof = theorem.clone();
        let fact = Self::lazy(parameters, theorem.concl().clone(), move || Ok(proof.clone()));
        fact.0.forms.borrow_mut().push(Some(theorem));
        fact
    }

    /// A fact whose theorem `prove` gives when it is first needed, to be checked against `claim`.
    pub fn lazy(
        parameters: Vec<Term>,
        claim: Term,
        prove: impl Fn() -> Result<Thm> + 'static,
    ) -> Self {
        let (forms, variables, names) = Default::default();
        Self(Rc::new(Stated { parameters, claim, prove: Box::new(prove), forms, variables, names }))
    }

    /// The variables before the colon.
    pub fn parameters(&self) -> &[Term] {
        &self.0.parameters
    }

    /// What stands after the colon. Needs no replay.
    pub fn claim(&self) -> &Term {
        &self.0.claim
    }

    /// `forall parameters, claim`. Needs no replay.
    pub fn statement(&self) -> Result<Term> {
        connective::forall(self.parameters(), self.claim())
    }

    /// The parameters and the variables of the claim's leading `forall`s, and what stands under
    /// them. Needs no replay.
    pub fn stripped(&self) -> Result<&(Vec<Term>, Term)> {
        if let Some(known) = self.0.variables.get() {
            return Ok(known);
        }
        let (inner, body) = self.claim().strip_forall(self.parameters())?;
        Ok(self.0.variables.get_or_init(|| ([self.parameters(), &inner].concat(), body)))
    }

    /// `⊢ claim`, with the parameters free.
    pub fn thm(&self) -> Result<Thm> {
        self.form(OPEN)
    }

    /// `⊢ forall parameters, claim`.
    pub fn closed(&self) -> Result<Thm> {
        self.form(CLOSED)
    }

    /// The theorem of [`Fact::stripped`], with its first `premises` moved among the hypotheses.
    pub fn rule(&self, premises: usize) -> Result<Thm> {
        self.form(RULE + premises)
    }

    /// The instance with `values` for the first variables of [`Fact::stripped`], and with
    /// `premises` proving its first `->` premises. Costs one inference, and one for each premise.
    pub fn apply(&self, values: &[&Term], premises: &[&Thm]) -> Result<Thm> {
        self.apply_at(Vec::new(), values, premises)
    }

    /// [`Fact::apply`], also with values for type variables that no variable's type shows.
    pub fn apply_at(
        &self,
        types: Vec<(Type, Type)>,
        values: &[&Term],
        premises: &[&Thm],
    ) -> Result<Thm> {
        let (variables, _) = self.stripped()?;
        if values.len() > variables.len() {
            fail!("{} has {} variables, not {}", self.claim(), variables.len(), values.len());
        }
        let instance = instantiate(&self.rule(premises.len())?, variables, types, values)?;
        if let Some(stray) = premises.iter().find(|premise| !instance.has_hyp(premise.concl())) {
            fail!("{} is no premise of this instance of {}", stray.concl(), self.claim());
        }
        Ok(premises.iter().fold(instance, |theorem, premise| theorem.prove_hyp(premise)))
    }

    /// The conclusion that follows from `premises`, with the variables found by matching them.
    pub fn mp(&self, premises: &[&Thm]) -> Result<Thm> {
        let (variables, body) = self.stripped()?;
        let mut found = Match::new(variables, &[]);
        for (pattern, premise) in body.strip_imp().0.into_iter().zip(premises) {
            if !found.extend(pattern, premise.concl()) {
                fail!("{} does not match the premise {}", premise.concl(), pattern);
            }
        }
        premises.iter().try_fold(found.theorem(&self.rule(0)?)?, |theorem, premise| {
            let Some((wanted, _)) = theorem.concl().as_imp() else {
                fail!("{} has fewer than {} premises", self.claim(), premises.len());
            };
            theorem.mp(&premise.fit(wanted)?)
        })
    }

    /// `⊢ term = u`, if this fact is an equation whose left side matches `term`.
    pub fn rewrite(&self, term: &Term) -> Result<Option<Thm>> {
        let (variables, body) = self.stripped()?;
        let Some((left, _)) = body.as_eq() else { fail!("{} is not an equation", body) };
        let mut found = Match::new(variables, &[]);
        found.extend(left, term).then(|| found.rewrite(&self.rule(0)?, term)).transpose()
    }

    /// Lets certificates find this fact by `name`.
    pub(crate) fn add_name(&self, name: &Name) {
        self.0.names.borrow_mut().push(name.clone());
        RefCell::borrow(&self.0.forms).iter().flatten().for_each(|form| list(form, name));
    }

    /// The number of the form that `theorem` is, among those derived so far.
    pub(crate) fn form_of(&self, theorem: &Thm) -> Option<usize> {
        let is_it = |form: &Option<Thm>| form.as_ref().map(Thm::address) == Some(theorem.address());
        RefCell::borrow(&self.0.forms).iter().position(is_it)
    }

    /// Form 0 is [`Fact::thm`], 1 is [`Fact::closed`], and `2 + n` is `rule(n)`.
    pub(crate) fn form(&self, number: usize) -> Result<Thm> {
        if let Some(Some(known)) = RefCell::borrow(&self.0.forms).get(number) {
            return Ok(known.clone());
        }
        let theorem = match number {
            OPEN => {
                let theorem = (self.0.prove)()?;
                axioms::require_sequent(&theorem, &[], self.claim())?;
                theorem
            }
            CLOSED => self.thm()?.generalize_all(self.parameters())?,
            RULE => self.thm()?.spec_all(&self.stripped()?.0[self.parameters().len()..])?,
            _ if number - RULE > self.stripped()?.1.strip_imp().0.len() => {
                fail!("{} has fewer than {} premises", self.claim(), number - RULE)
            }
            _ => self.form(number - 1)?.undischarge()?,
        };
        let mut forms = self.0.forms.borrow_mut();
        let length = forms.len().max(number + 1);
        forms.resize(length, None);
        forms[number] = Some(theorem.clone());
        RefCell::borrow(&self.0.names).iter().for_each(|name| list(&theorem, name));
        Ok(theorem)
    }
}
