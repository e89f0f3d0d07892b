//! Clause form, with a trace and no theorems.
//!
//! A clause is kept as a set of assumptions that cannot all hold. Each step replaces one by simpler
//! ones that imply it. Skolem functions, names of subformulas and lifted `fun`s are fresh variables,
//! each with a defining equation.

use holm_logic::prelude::*;

/// A subformula gets a name if it would make more clauses than this.
const NAMING_THRESHOLD: u32 = 24;
/// The most steps that one assertion may take. Its other clauses are left out.
const STEP_LIMIT: usize = 200_000;
/// A clause is left out if it has an atom that is larger than this as a tree, since the search
/// walks terms as trees.
const LARGEST_ATOM: u32 = 20_000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Assumption {
    pub term: Term,
    pub holds: bool,
    /// An equation of functions that is not to be taken pointwise.
    is_whole: bool,
}

pub fn assumption(term: &Term, holds: bool) -> Assumption {
    Assumption { term: term.clone(), holds, is_whole: false }
}

impl Assumption {
    pub fn claim(&self) -> Result<Term> {
        if self.holds { Ok(self.term.clone()) } else { self.term.not() }
    }
}

/// Why some assumptions imply another.
#[derive(Clone)]
pub enum Rule {
    Connective,
    Instance(Term),
    Witness(Term),
    Pointwise,
    /// The branch of this `if` that the first premise decides is put in its place.
    Branch(Term),
    /// The truth value that the first premise gives a formula is put in its place.
    Value,
    /// This defined term is put in the place of what it stands for.
    Named(Term),
}

pub enum Step {
    /// The assertion does not hold.
    Assertion(Term),
    /// This defined term differs from what it stands for.
    Definition(Term),
    /// This defined formula does not have this value, but what it stands for does.
    Name(Term, bool),
    Expansion {
        parent: usize,
        target: Assumption,
        rule: Rule,
        premises: Vec<Assumption>,
    },
}

/// The step that made a clause, its atoms, and what is still to be taken apart.
#[derive(Clone)]
pub struct Draft {
    pub step: usize,
    pub atoms: Vec<Assumption>,
    pending: Vec<Assumption>,
}

type Branches = Vec<(Rule, Vec<Assumption>)>;

#[derive(Default)]
pub struct Clausifier {
    pub steps: Vec<Step>,
    /// Each new symbol with its value, oldest first.
    pub definitions: Vec<(Term, Term)>,
    /// The variables of clauses.
    pub variables: Set<Term>,
    /// The names that the assertions use.
    pub taken: Set<Name>,
    symbols: Map<Term, Term>,
    bound: Map<Term, Term>,
    explained: Set<(Term, bool)>,
    counts: Map<(Term, bool), u32>,
    drafts: Vec<Draft>,
    names: usize,
}

/// A variable that occurs in no clause.
pub fn scratch(ty: &Type) -> Term {
    Term::var("|scratch", ty)
}

fn domain(function: &Term) -> Result<&Type> {
    Ok(function.ty().as_fun().ok_or_else(|| error!("{} is not a function", function))?.0)
}

/// `fun x => ~ predicate x`
pub fn complement(predicate: &Term) -> Result<Term> {
    let x = scratch(domain(predicate)?);
    Ok(Term::abs(&x, &predicate.beta_apply(&x)?.not()?)?)
}

/// `term` with `new` for each occurrence of `old` outside of binders.
fn replaced(term: &Term, old: &Term, new: &Term) -> Result<Term> {
    term.replace(&mut |part| match part == old {
        true => Some(new.clone()),
        false => part.as_abs().map(|_| part.clone()),
    })
}

/// The ways in which an assumption follows from its parts, if its top is a connective.
fn alternatives(term: &Term, holds: bool) -> Option<Vec<Vec<Assumption>>> {
    let (all, any) = (|a, b| vec![vec![a, b]], |a, b| vec![vec![a], vec![b]]);
    Some(match (term.formula(), holds) {
        (Formula::True, true) | (Formula::False, false) => vec![Vec::new()],
        (Formula::True | Formula::False, _) => Vec::new(),
        (Formula::Not(p), _) => vec![vec![assumption(p, !holds)]],
        (Formula::And(p, q), true) | (Formula::Or(p, q), false) => {
            all(assumption(p, holds), assumption(q, holds))
        }
        (Formula::And(p, q) | Formula::Or(p, q), _) => {
            any(assumption(p, holds), assumption(q, holds))
        }
        (Formula::Imp(p, q), true) => any(assumption(p, false), assumption(q, true)),
        (Formula::Imp(p, q), false) => all(assumption(p, true), assumption(q, false)),
        (Formula::Eq(p, q), _) if p.ty().is_bool() => [true, false]
            .map(|value| vec![assumption(p, value), assumption(q, value == holds)])
            .into(),
        _ => return None,
    })
}

/// The first part of an atom that is no first-order term: a `fun`, an `if` or a formula.
fn obstacle(term: &Term) -> Option<&Term> {
    if term.as_abs().is_some() || term.as_ite().is_some() {
        return Some(term);
    }
    let (function, argument) = term.as_app()?;
    let is_formula = argument.ty().is_bool() && !argument.is_true() && !argument.is_false();
    obstacle(function).or_else(|| if is_formula { Some(argument) } else { obstacle(argument) })
}

impl Clausifier {
    /// The clauses of `formula`, which is `assertion` with no redex, and those of its new symbols.
    pub fn clauses(&mut self, assertion: &Term, formula: &Term) -> Result<Vec<Draft>> {
        let (mut finished, limit) = (Vec::new(), self.steps.len() + STEP_LIMIT);
        let root = self.root(Step::Assertion(assertion.clone()), Vec::new());
        self.drafts = vec![Draft { pending: vec![assumption(formula, false)], ..root }];
        while let Some(mut draft) = self.drafts.pop().filter(|_| self.steps.len() < limit) {
            interrupt::check()?;
            let Some(target) = draft.pending.pop() else {
                finished.push(draft);
                continue;
            };
            let branches = match self.deserves_name(&draft, &target) {
                true => self.name(&target)?,
                false => self.branches(&target)?,
            };
            self.expand(draft, target, branches);
        }
        Ok(finished)
    }

    fn root(&mut self, step: Step, atoms: Vec<Assumption>) -> Draft {
        self.steps.push(step);
        Draft { step: self.steps.len() - 1, atoms, pending: Vec::new() }
    }

    /// Goes on with each branch, or with `target` as an atom if it has none.
    fn expand(&mut self, mut draft: Draft, target: Assumption, branches: Option<Branches>) {
        let Some(branches) = branches else {
            draft.atoms.push(target);
            return self.drafts.push(draft);
        };
        let (parent, copies) = (draft.step, std::iter::repeat_n(draft, branches.len()));
        for ((rule, premises), mut next) in branches.into_iter().rev().zip(copies) {
            next.pending.extend(premises.iter().rev().cloned());
            next.step = self.steps.len();
            self.steps.push(Step::Expansion { parent, target: target.clone(), rule, premises });
            self.drafts.push(next);
        }
    }

    /// How many clauses an assumption makes if nothing is named.
    fn count(&mut self, Assumption { term, holds, .. }: &Assumption) -> u32 {
        if let Some(&known) = self.counts.get(&(term.clone(), *holds)) {
            return known;
        }
        let body = term.as_forall().or(term.as_exists()).and_then(Term::as_abs);
        let count = match (alternatives(term, *holds), body) {
            (Some(all), _) => {
                all.iter().fold(0, |sum: u32, parts| sum.saturating_add(self.product(parts)))
            }
            (_, Some((.., body))) => self.count(&assumption(body, *holds)),
            _ => 1,
        };
        self.counts.insert((term.clone(), *holds), count);
        count
    }

    fn product(&mut self, parts: &[Assumption]) -> u32 {
        parts.iter().fold(1, |product: u32, part| product.saturating_mul(self.count(part)))
    }

    fn deserves_name(&mut self, draft: &Draft, target: &Assumption) -> bool {
        let splits = alternatives(&target.term, target.holds).is_some_and(|all| all.len() > 1);
        splits
            && draft.atoms.len() + draft.pending.len() > 0
            && self.count(target).saturating_mul(self.product(&draft.pending)) > NAMING_THRESHOLD
    }

    fn name(&mut self, target: &Assumption) -> Result<Option<Branches>> {
        let (name, holds) = (self.define(&target.term)?, target.holds);
        if self.explained.insert((name.head().clone(), holds)) {
            let root = self.root(Step::Name(name.clone(), holds), vec![assumption(&name, !holds)]);
            let branches = self.branches(target)?;
            self.expand(root, target.clone(), branches);
        }
        Ok(Some(vec![(Rule::Named(name.clone()), vec![assumption(&name, holds)])]))
    }

    fn fresh(&mut self, ty: &Type) -> Term {
        loop {
            self.names += 1;
            let name = Name::from(format!("|{}", self.names).as_str());
            if !self.taken.contains(&name) {
                return Term::var(name, ty);
            }
        }
    }

    /// A new symbol, applied to the clause variables of `value`, that stands for it.
    fn define(&mut self, value: &Term) -> Result<Term> {
        let mut variables = value.free_vars();
        variables.retain(|variable| self.variables.contains(variable));
        let function = Term::abs_all(&variables, value)?;
        if !self.symbols.contains_key(&function) {
            let symbol = self.fresh(function.ty());
            self.definitions.push((symbol.clone(), function.clone()));
            self.symbols.insert(function.clone(), symbol);
        }
        self.symbols[&function].apply(&variables)
    }

    /// The values at which a quantifier's predicate is taken: a variable, or both truth values.
    fn values(&mut self, predicate: &Term) -> Result<Vec<Term>> {
        let ty = domain(predicate)?;
        if ty.is_bool() {
            return Ok(vec![connective::truth(), connective::falsity()]);
        }
        if !self.bound.contains_key(predicate) {
            let variable = self.fresh(ty);
            self.variables.insert(variable.clone());
            self.bound.insert(predicate.clone(), variable);
        }
        Ok(vec![self.bound[predicate].clone()])
    }

    fn branches(&mut self, target: &Assumption) -> Result<Option<Branches>> {
        let Assumption { term, holds, is_whole } = target.clone();
        if let Some(all) = alternatives(&term, holds) {
            return Ok(Some(all.into_iter().map(|parts| (Rule::Connective, parts)).collect()));
        }
        let at = |predicate: &Term, value: &Term| -> Result<_> {
            Ok(vec![assumption(&predicate.beta_apply(value)?, holds)])
        };
        Ok(Some(match (term.formula(), holds) {
            (Formula::Forall(predicate), false) | (Formula::Exists(predicate), true) => {
                let instance =
                    |value: Term| Ok((Rule::Instance(value.clone()), at(predicate, &value)?));
                self.values(predicate)?.into_iter().map(instance).collect::<Result<_>>()?
            }
            (Formula::Forall(predicate) | Formula::Exists(predicate), _) => {
                let wanted = if holds { complement(predicate)? } else { predicate.clone() };
                let witness = self.define(&connective::select(&wanted)?)?;
                vec![(Rule::Witness(witness.clone()), at(predicate, &witness)?)]
            }
            (Formula::Eq(f, g), _) if f.ty().as_fun().is_some() && !is_whole => {
                let whole = Assumption { is_whole: true, ..target.clone() };
                vec![pointwise(f, g, holds)?, (Rule::Pointwise, vec![whole])]
            }
            _ if term.size() > LARGEST_ATOM => Vec::new(),
            _ => return obstacle(&term).map(|part| self.remove(target, part)).transpose(),
        }))
    }

    /// The branches in which `part` of an atom has given way to a first-order term.
    fn remove(&mut self, target: &Assumption, part: &Term) -> Result<Branches> {
        let with = |new: &Term| -> Result<_> {
            Ok(Assumption { term: replaced(&target.term, part, new)?, ..target.clone() })
        };
        if part.as_abs().is_some() {
            let name = self.define(part)?;
            if self.explained.insert((name.head().clone(), true)) {
                let root = self.root(Step::Definition(name.clone()), Vec::new());
                let differs = assumption(&name.equals(part)?, false);
                self.expand(root, differs, Some(vec![pointwise(&name, part, false)?]));
            }
            return Ok(vec![(Rule::Named(name.clone()), vec![with(&name)?])]);
        }
        let case = |value: bool| match part.as_ite() {
            Some((test, yes, no)) => {
                let branch = with(if value { yes } else { no })?;
                Ok((Rule::Branch(part.clone()), vec![assumption(test, value), branch]))
            }
            None => {
                Ok((Rule::Value, vec![assumption(part, value), with(&connective::boolean(value))?]))
            }
        };
        [true, false].into_iter().map(case).collect()
    }
}

fn pointwise(f: &Term, g: &Term, holds: bool) -> Result<(Rule, Vec<Assumption>)> {
    let x = scratch(domain(f)?);
    let agree = f.beta_apply(&x)?.equals(&g.beta_apply(&x)?)?;
    Ok((Rule::Pointwise, vec![assumption(&connective::forall(&[x], &agree)?, holds)]))
}
