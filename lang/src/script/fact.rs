//! Fact expressions: `h`, `le_trans h k`, `h a _`, `(h x).1`, `h.symm` and `<- h`.
//!
//! Arguments fill a fact's variables and premises in order. A fact given where a variable is due
//! goes to the next premise, and the variables before that are found by matching.

use holm_basic::instance::{Instance, Part, Plan};
use holm_basic::unify::{self, Unifier};
use holm_goal::{Given, Goal};
use holm_logic::prelude::*;
use holm_logic::{Entry, Space};
use holm_syntax::ast::{self, Link, TermKind};

use super::locals;
use crate::{elaborate, implicit, names};

/// Reads fact expressions in the context of a goal.
pub struct Reader<'a> {
    env: &'a Env,
    goal: &'a Goal,
}

/// One meaning of a fact expression, with its arguments given.
struct Candidate {
    instance: Instance,
    unifier: Unifier,
    /// Arguments made of numerals alone, which wait for the rest to settle their type.
    numerals: Vec<(Term, ast::Term)>,
}

/// Elaborates `written` at the type `expected`, with an unknown for each `_`.
pub fn open_term(
    env: &Env,
    locals: &[Term],
    written: &ast::Term,
    expected: &Type,
    unifier: &mut Unifier,
) -> Result<Term> {
    let expected = unifier.resolve_type(expected);
    let flexible: Vec<Type> =
        expected.variables().into_iter().filter(unify::is_unknown_type).collect();
    let open = elaborate::open_term(env, locals, written, Some(&expected), &flexible)?;
    let types: Vec<_> = open.type_holes.into_iter().map(|ty| (ty, unifier.fresh_type())).collect();
    let mut holes = Vec::new();
    for hole in &open.holes {
        let hole = hole.subst(&types, &[])?;
        let unknown = unifier.fresh("x", hole.ty());
        holes.push((hole, unknown));
    }
    let term = open.term.subst(&types, &holes)?;
    if !unifier.unify_types(term.ty(), &expected) {
        return Err(error!("{} has type {}, where {} is needed", term, term.ty(), expected)
            .at(written.span.range()));
    }
    Ok(term)
}

/// `term` with its unknowns named for a message, as in `?n`.
pub fn shown(term: &Term) -> Result<Term> {
    let rename = |unknown: Term| {
        let plain = Term::var(format!("?{}", unify::plain_name(&unknown)), unknown.ty());
        (unknown, plain)
    };
    Ok(term.subst(&[], &unify::unknowns(term).into_iter().map(rename).collect::<Vec<_>>())?)
}

fn part_named(name: &str) -> Option<Part> {
    match name {
        "1" | "left" | "mp" => Some(Part::First),
        "2" | "right" | "mpr" => Some(Part::Second),
        "symm" => Some(Part::Symmetric),
        _ => None,
    }
}

fn is_numeric(written: &ast::Term) -> bool {
    match &written.kind {
        TermKind::Number(_) => true,
        TermKind::Chain(links) => links.iter().all(|link| match link {
            Link::Operand(operand) => is_numeric(operand),
            Link::Operator(_) => true,
        }),
        _ => false,
    }
}

/// What each attempt gives, or else the error of the one that got furthest in the source.
fn successes<T>(attempts: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut found, mut furthest) = (Vec::new(), None::<Error>);
    let place = |error: &Error| error.span().map(|span| span.start);
    for attempt in attempts {
        match attempt {
            Ok(value) => found.push(value),
            Err(error) if error.stop().is_some() => return Err(error),
            Err(error) if furthest.as_ref().is_none_or(|old| place(old) < place(&error)) => {
                furthest = Some(error)
            }
            Err(_) => {}
        }
    }
    match furthest {
        Some(error) if found.is_empty() => Err(error),
        _ => Ok(found),
    }
}

impl<'a> Reader<'a> {
    pub fn new(env: &'a Env, goal: &'a Goal) -> Self {
        Self { env, goal }
    }

    /// Every meaning of `written`.
    pub fn facts(&self, written: &ast::Term) -> Result<Vec<Given>> {
        let facts = match &written.kind {
            TermKind::Operator(symbol) if symbol == "*" => {
                self.goal.hypotheses.iter().map(Given::from_hypothesis).collect()
            }
            TermKind::Reversed(inner) => {
                let turn = |given: Given| Given { reversed: !given.reversed, ..given };
                Ok(self.facts(inner)?.into_iter().map(turn).collect())
            }
            TermKind::Name(name) if let Some(hypothesis) = self.goal.hypothesis(name) => {
                Ok(vec![Given::from_hypothesis(hypothesis)?])
            }
            TermKind::Name(name)
                if !names::entries(self.env, Space::Fact, name).is_empty()
                    && !self.is_local_part(written) =>
            {
                self.relevant(name).iter().map(|entry| implicit::whole(self.env, entry)).collect()
            }
            _ => successes(self.candidates(written)?.into_iter().map(|mut candidate| {
                self.settle_numerals(&mut candidate)?;
                candidate.instance.finish(self.goal, &mut candidate.unifier)
            })),
        };
        facts.map_err(|error| error.at(written.span.range()))
    }

    /// The theorem of `claim` that `written` stands for.
    pub fn prove(&self, written: &ast::Term, claim: &Term) -> Result<Thm> {
        if matches!(written.kind, TermKind::Apply(..)) {
            for mut candidate in self.candidates(written)? {
                if candidate.instance.conclude(claim, &mut candidate.unifier)?
                    && Error::attempt(self.settle_numerals(&mut candidate))?.is_some()
                {
                    return Plan::Fact(candidate.instance.into()).prove(
                        claim,
                        self.goal,
                        &mut candidate.unifier,
                    );
                }
            }
        }
        let mut unifier = Unifier::default();
        self.plan(written, claim, &mut unifier)?.prove(claim, self.goal, &mut unifier)
    }

    /// The meanings of `name`, without those for a type that the goal does not speak of. Reading a
    /// fact replays its proof, and a goal on integers should not pay for the reals.
    fn relevant(&self, name: &str) -> Vec<Entry> {
        let all = names::entries(self.env, Space::Fact, name);
        if all.len() < 2 {
            return all;
        }
        let (terms, mut seen, mut owners) = (self.goal.terms(), Set::default(), Set::default());
        let mut pending: Vec<&Type> = terms.iter().flat_map(Term::subterms).map(Term::ty).collect();
        while let Some(ty) = pending.pop() {
            if seen.insert(ty) {
                owners.extend(ty.as_app().map(|(operator, _)| &**operator.name()));
                pending.extend(ty.kind().children());
            }
        }
        let is_absent =
            |owner: &str| !owners.contains(owner) && self.env.get(Space::Type, owner).is_some();
        let is_relevant = |entry: &&Entry| {
            !entry.name().rsplit_once('.').is_some_and(|(owner, _)| is_absent(owner))
        };
        let relevant: Vec<Entry> = all.iter().filter(is_relevant).cloned().collect();
        if relevant.is_empty() { all } else { relevant }
    }

    /// Whether `written` is a hypothesis followed by names of parts, as in `h.symm`.
    fn is_local_part(&self, written: &ast::Term) -> bool {
        let Some((owner, field)) = written.as_field() else { return false };
        let is_hypothesis =
            owner.as_name().is_some_and(|name| self.goal.hypothesis(name).is_some());
        part_named(&field.text).is_some() && (is_hypothesis || self.is_local_part(&owner))
    }

    fn candidates(&self, written: &ast::Term) -> Result<Vec<Candidate>> {
        let start = |make: &dyn Fn(&mut Unifier) -> Result<Instance>| {
            let mut unifier = Unifier::default();
            Ok(Candidate { instance: make(&mut unifier)?, unifier, numerals: Vec::new() })
        };
        let of_given = |given: &Given| start(&|unifier| Instance::of(given, unifier));
        let entries = written
            .as_name()
            .filter(|_| !self.is_local_part(written))
            .map(|name| names::entries(self.env, Space::Fact, name));
        match (&written.kind, entries.unwrap_or_default(), written.as_field()) {
            (TermKind::Apply(head, arguments), ..) => {
                let mut facts: Vec<Option<Vec<Given>>> = vec![None; arguments.len()];
                successes(self.candidates(head)?.into_iter().map(|mut candidate| {
                    for (argument, facts) in arguments.iter().zip(&mut facts) {
                        self.supply(&mut candidate, argument, facts)
                            .map_err(|error| error.at(argument.span.range()))?;
                    }
                    Ok(candidate)
                }))
            }
            (TermKind::Name(name), ..) if let Some(hypothesis) = self.goal.hypothesis(name) => {
                Ok(vec![of_given(&Given::from_hypothesis(hypothesis)?)?])
            }
            (_, entries, _) if !entries.is_empty() => entries
                .iter()
                .map(|entry| match implicit::is_member(self.env, entry) {
                    true => of_given(&implicit::given(self.env, entry)?),
                    false => start(&|unifier| Instance::of_entry(entry, unifier)),
                })
                .collect(),
            (_, _, Some((owner, field))) if let Some(part) = part_named(&field.text) => {
                successes(self.facts(&owner)?.iter().map(|given| {
                    let Candidate { mut instance, mut unifier, .. } = of_given(given)?;
                    while !instance.project(part, &unifier)? {
                        if !instance.skip(&mut unifier)? {
                            let error =
                                error!("{} has no `.{}`", given.theorem.concl(), field.text);
                            return Err(error.at(field.span.range()));
                        }
                    }
                    of_given(&instance.finish(self.goal, &mut unifier)?)
                }))
            }
            _ => Err(self.unknown(written).at(written.span.range())),
        }
    }

    fn unknown(&self, written: &ast::Term) -> Error {
        let Some(name) = written.as_name() else {
            return error!("expected a fact: a hypothesis or a theorem, perhaps with arguments");
        };
        if self.goal.variable(name).is_some() {
            return error!("`{name}` is a variable, but a fact is needed here");
        }
        let globals = names::visible(self.env, Space::Fact);
        let advice = elaborate::did_you_mean(
            name,
            self.goal.hypotheses.iter().map(|h| &*h.name).chain(globals),
        );
        advice
            .into_iter()
            .fold(error!("there is no hypothesis or theorem `{name}`"), |error, advice| {
                error.note(error!("{advice}"))
            })
    }

    /// Whether `written` is a fact and not a term. The name of a `def` is both, and counts as a term.
    fn is_fact(&self, written: &ast::Term) -> bool {
        match &written.kind {
            TermKind::Apply(head, _) => self.is_fact(head),
            TermKind::Tuple(items) => items.iter().any(|item| self.is_fact(item)),
            TermKind::Name(name) if self.goal.hypothesis(name).is_some() => true,
            TermKind::Name(name) if self.goal.variable(name).is_some() => false,
            TermKind::Name(name) if !names::entries(self.env, Space::Constant, name).is_empty() => {
                false
            }
            TermKind::Name(name)
                if name == "rfl" || !names::entries(self.env, Space::Fact, name).is_empty() =>
            {
                true
            }
            _ => written.as_field().is_some_and(|(owner, _)| self.is_fact(&owner)),
        }
    }

    /// Gives `written` as the next argument. `facts` keeps its meanings for other candidates.
    fn supply(
        &self,
        candidate: &mut Candidate,
        written: &ast::Term,
        facts: &mut Option<Vec<Given>>,
    ) -> Result<()> {
        let Candidate { instance, unifier, numerals } = candidate;
        while let Some(unknown) = instance.next_variable(unifier)? {
            if is_numeric(written) && unify::is_unknown_type(&unifier.resolve_type(unknown.ty())) {
                numerals.push((unknown, written.clone()));
                return Ok(());
            } else if !self.is_fact(written) {
                return self.assign(&unknown, written, unifier);
            }
        }
        let Some(premise) = instance.next_premise(unifier)? else {
            fail!(
                "one argument too many: `{}` has come to {}",
                instance.name,
                shown(&instance.claim(unifier)?)?
            );
        };
        let plan = match (&written.kind, facts) {
            (TermKind::Apply(..), facts @ None) => {
                self.plan_by(facts.insert(self.facts(written)?), &premise, unifier)?
            }
            (_, Some(facts)) => self.plan_by(facts, &premise, unifier)?,
            _ => self.plan(written, &premise, unifier)?,
        };
        instance.supply(plan, unifier)
    }

    fn assign(&self, unknown: &Term, written: &ast::Term, unifier: &mut Unifier) -> Result<()> {
        if written.kind == TermKind::Hole {
            return Ok(());
        }
        let value = open_term(self.env, &locals(self.goal), written, unknown.ty(), unifier)?;
        if !unifier.unify(unknown, &value)? {
            fail!("this must be {} to fit the rest", shown(&unifier.resolve(unknown)?)?);
        }
        Ok(())
    }

    fn settle_numerals(&self, candidate: &mut Candidate) -> Result<()> {
        candidate.numerals.iter().try_for_each(|(unknown, written)| {
            self.assign(unknown, written, &mut candidate.unifier)
        })
    }

    /// How `written` proves `wanted`.
    fn plan(&self, written: &ast::Term, wanted: &Term, unifier: &mut Unifier) -> Result<Plan> {
        let plan = match &written.kind {
            TermKind::Hole => Ok(Plan::Missing(wanted.clone())),
            TermKind::Tuple(items) => self.plan_tuple(items, wanted, unifier),
            TermKind::Name(name) if name == "rfl" && self.goal.hypothesis(name).is_none() => {
                let a = Term::var("a", &Type::var("a"));
                let rfl = Given::from_fact("rfl", &Fact::new(vec![a.clone()], Thm::refl(&a)?))?;
                self.plan_by(&[rfl], wanted, unifier)
            }
            _ => self.plan_by(&self.facts(written)?, wanted, unifier),
        };
        plan.map_err(|error| error.at(written.span.range()))
    }

    fn plan_tuple(
        &self,
        items: &[ast::Term],
        wanted: &Term,
        unifier: &mut Unifier,
    ) -> Result<Plan> {
        let wanted = unifier.resolve(wanted)?;
        match (items, wanted.formula()) {
            ([last], _) => self.plan(last, &wanted, unifier),
            ([first, rest @ ..], Formula::And(p, q)) => Ok(Plan::Both(
                self.plan(first, p, unifier)?.into(),
                self.plan_tuple(rest, q, unifier)?.into(),
            )),
            ([first, rest @ ..], Formula::Exists(predicate)) => {
                let like = conv::argument_for(predicate, &[])?;
                let witness = unifier.fresh(unify::plain_name(&like), like.ty());
                self.assign(&witness, first, unifier)?;
                let proof = self.plan_tuple(rest, &predicate.beta_apply(&witness)?, unifier)?;
                Ok(Plan::Witness(wanted.clone(), witness, proof.into()))
            }
            _ => fail!("a tuple proves a conjunction or an `exists`, not {}", shown(&wanted)?),
        }
    }

    fn plan_by(&self, facts: &[Given], wanted: &Term, unifier: &mut Unifier) -> Result<Plan> {
        for given in facts {
            if let Some(plan) = Plan::by(given, wanted, unifier)? {
                return Ok(plan);
            }
        }
        let wanted = unifier.resolve(wanted)?;
        let Some(given) = facts.first() else { fail!("this is no fact") };
        let claim = given.theorem.concl();
        let error = error!("this proves {}, but {} is needed", claim, shown(&wanted)?);
        if let Ok(theorem) = Part::Symmetric.of(&given.theorem)
            && Plan::by(&Given { theorem, entry: None, ..given.clone() }, &wanted, unifier)?
                .is_some()
        {
            return Err(error.note(error!("`.symm` after a fact turns it round")));
        }
        if claim.as_imp().is_some() && wanted.as_imp().is_none() {
            return Err(error.note(error!(
                "give its premises as arguments, or leave them as goals by `apply`"
            )));
        }
        Err(error)
    }
}
