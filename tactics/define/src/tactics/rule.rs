//! An induction rule, taken apart: any fact that ends in a predicate variable.

use holm_data::Datatype;
use holm_goal::Given;
use holm_logic::prelude::*;
use holm_logic::{Entry, Space};

pub(super) struct Rule {
    pub name: Name,
    /// `cases, conditions ⊢ conclusion`
    pub theorem: Thm,
    /// What may be instantiated, the motives included.
    pub variables: Vec<Term>,
    pub rigid: Vec<Type>,
    pub motives: Vec<Term>,
    /// The premises that speak of a motive.
    pub cases: Vec<Term>,
    /// The others, such as the predicate that the induction is on.
    pub conditions: Vec<Term>,
    labels: Vec<Name>,
}

/// Fresh variables for the `forall`s of `claim`, its premises, and what it ends in.
pub(super) fn take_apart(claim: &Term, avoid: &[Term]) -> Result<(Vec<Term>, Vec<Term>, Term)> {
    let (variables, body) = claim.strip_forall(avoid)?;
    let (premises, conclusion) = body.strip_imp();
    Ok((variables, premises.into_iter().cloned().collect(), conclusion.clone()))
}

/// Whether `premise` speaks of the subjects of `conclusion`, as no case does.
fn is_condition(premise: &Term, conclusion: &Term) -> bool {
    conclusion
        .spine()
        .1
        .iter()
        .any(|subject| subject.as_var().is_some() && premise.has_free(subject))
}

impl Rule {
    /// The fact `owner.induct`, or else `owner_induct`.
    pub fn of_entry(env: &Env, owner: &Entry, avoid: &[Term]) -> Result<Option<Self>> {
        let named = |joint: &str| {
            env.companion(owner, Space::Fact, &format!("{}{joint}induct", owner.name()))
        };
        let Some(entry) = named(".").or_else(|| named("_")) else { return Ok(None) };
        Self::new(env, &Given::from_entry(entry)?, avoid).map(Some)
    }

    /// Its variables are apart from `avoid`. The fact's tag `cases` names the cases.
    pub fn new(env: &Env, given: &Given, avoid: &[Term]) -> Result<Self> {
        let mut variables =
            holm_data::fresh_variables(&given.variables, &[avoid, given.theorem.hyps()].concat());
        let mut theorem =
            given.theorem.subst(&[], &crate::equate::paired(&given.variables, &variables))?;
        let mut premises = Vec::new();
        loop {
            let (more, body) = theorem.spec_fresh(&[avoid, &variables].concat())?;
            variables.extend(more);
            theorem = body;
            let Some((premise, _)) = theorem.concl().as_imp() else { break };
            premises.push(premise.clone());
            theorem = theorem.undischarge()?;
        }
        // A mutual rule has motives that only its cases end in. A relation that it takes ends none.
        let (mut motives, mut ends) = (Vec::new(), Vec::new());
        for claim in theorem.concl().conjuncts() {
            ends.push(take_apart(claim, &variables)?.2);
        }
        for premise in premises.iter().filter(|premise| !is_condition(premise, theorem.concl())) {
            ends.push(take_apart(premise, &variables)?.2);
        }
        for head in ends.iter().map(Term::head) {
            if variables.contains(head) && !motives.contains(head) {
                motives.push(head.clone());
            }
        }
        if !motives.contains(ends[0].head()) {
            return Err(error!("`{}` is not an induction rule", given.name).note(error!(
                "it must end in `p x`, for a parameter `p`, but ends in {}",
                theorem.concl()
            )));
        }
        let (cases, conditions) = premises
            .into_iter()
            .partition(|premise| motives.iter().any(|motive| premise.has_free(motive)));
        let labels = given
            .entry
            .as_ref()
            .and_then(|entry| env.tag_of(entry, "cases"))
            .map_or("", |labels| labels);
        let labels = labels.split_whitespace().map(Name::from).collect();
        let mut rule = Self {
            name: given.name.clone(),
            theorem,
            variables,
            rigid: given.rigid.clone(),
            motives,
            cases,
            conditions,
            labels,
        };
        if rule.labels.len() != rule.cases.len() {
            rule.labels = rule.guess_labels(env)?;
        }
        Ok(rule)
    }

    pub fn uses_motive(&self, claim: &Term) -> bool {
        self.motives.iter().any(|motive| claim.has_free(motive))
    }

    /// The name of a case.
    pub fn label(&self, case: usize) -> &Name {
        &self.labels[case]
    }

    /// Names the cases after their constructors, or else `base` and `step`, or else by number.
    fn guess_labels(&self, env: &Env) -> Result<Vec<Name>> {
        let (mut constructors, mut roles) = (Vec::new(), Vec::new());
        let mut datatype: Option<Datatype> = None;
        for case in &self.cases {
            let (_, premises, conclusion) = take_apart(case, &self.variables)?;
            let is_step = premises.iter().any(|premise| self.uses_motive(premise));
            roles.push(Name::from(if is_step { "step" } else { "base" }));
            let Some((_, value)) = conclusion.as_app().filter(|(head, _)| head.as_var().is_some())
            else {
                continue;
            };
            datatype = datatype
                .filter(|known| known.ty() == value.ty())
                .or_else(|| Datatype::of(env, value.ty()));
            let Some(datatype) = &datatype else {
                let is_structural = self.conditions.is_empty()
                    && value.head().as_var().is_some()
                    && case.has_free(value.head());
                let name = super::assumed::constructor(value).filter(|_| is_structural);
                constructors.extend(name.cloned());
                continue;
            };
            let last = value.head().as_const().and_then(|head| head.name().rsplit('.').next());
            let named = datatype.constructors().iter().position(|name| Some(&**name) == last);
            let constructor = named.or_else(|| Some(datatype.view(value)?.0));
            constructors.extend(
                constructor.map(|constructor| datatype.constructors()[constructor].clone()),
            );
        }
        let are_apart =
            |names: &Vec<Name>| names.iter().collect::<Set<_>>().len() == self.cases.len();
        let numbered =
            || (1..=self.cases.len()).map(|number| format!("case{number}").into()).collect();
        let is_structural = constructors.len() == self.cases.len() && self.motives.len() > 1;
        Ok([constructors, roles]
            .into_iter()
            .find(|names| is_structural || are_apart(names))
            .unwrap_or_else(numbered))
    }
}
