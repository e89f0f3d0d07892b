//! The terms that are not simply rewritten from the inside out, and the built-in rewrites.

use holm_data::{Datatype, SplitKind};
use holm_logic::conv::Change;
use holm_logic::matching::Match;
use holm_logic::prelude::*;

use super::Simplifier;
use super::arithmetic::expose_offsets;
use crate::Rule;

lemmas! {
    ITE_TRUE = "ite_true";
    ITE_FALSE = "ite_false";
    AND_IMP = "and_imp";
    UNDER_PREMISE = "imp_congr_right";
    UNDER_THEN = "ite_congr_then";
    UNDER_ELSE = "ite_congr_else";
}

/// A premise with more conjuncts than this is long.
const LONG_PREMISE: usize = 24;
/// A term with no more nodes than this, as a tree, counts as small however much it shares.
const SMALL_TREE: u32 = 20_000;
/// How many times its distinct subterms a larger term may have as a tree, to count as one.
const LITTLE_SHARING: usize = 16;

/// The largest branch of `whole`, as a tree, that is simplified with its guard as a fact. Results
/// are shared only within one context, so this keeps the work linear in the DAG.
pub fn largest_in_context(whole: &Term) -> u32 {
    let is_tree = || whole.size() as usize <= LITTLE_SHARING * whole.subterms().count();
    if whole.size() > SMALL_TREE && is_tree() { whole.size() } else { SMALL_TREE }
}

/// What is done with a term before the rules are tried on it.
pub enum Form {
    /// It has its simplest form.
    Finished(Change),
    /// Its parts have theirs.
    Inside(Change),
    /// Nothing yet.
    Ordinary,
}

/// One step of computation at the top of `term`: a redex, an operator on numerals, or an equation
/// between different constructors.
pub fn compute(env: &Env, term: &Term) -> Result<Change> {
    match term.as_app() {
        None => Ok(None),
        Some((f, _)) if f.as_abs().is_some() => Ok(Some(Thm::beta(term)?)),
        Some(_) => holm_basic::decide_atom(env, term),
    }
}

/// `⊢ term = its branch`, for a `let`, and for an `if` or a `match` whose subject decides it.
pub fn take_branch(kind: &SplitKind, term: &Term) -> Result<Change> {
    match kind {
        SplitKind::If => choose_branch(term),
        SplitKind::Match(datatype) => reduce_match(datatype, term),
        SplitKind::Let => {
            let applied = conv::unfold(term)?;
            let filled = conv::beta_head(applied.rhs()?)?;
            conv::then(Some(applied), filled)
        }
    }
}

/// `⊢ term = its branch`, if `term` is a `match` on `datatype` whose subject shows its constructor.
fn reduce_match(datatype: &Datatype, term: &Term) -> Result<Change> {
    let subject = term.spine().1[0];
    if let Some((constructor, _)) = datatype.view(subject) {
        return datatype.reduce(term, constructor).map(Some);
    }
    if number::Number::of(subject.ty()).is_none() {
        return Ok(None);
    }
    let (_, successor) = datatype.pattern(1, &[])?;
    let Some(exposed) = Error::attempt(expose_offsets(&successor, subject))?.flatten() else {
        return Ok(None);
    };
    let shown = holm_data::replace_subject(term, &exposed)?;
    Ok(Some(shown.trans(&datatype.reduce(shown.rhs()?, 1)?)?))
}

/// `⊢ (fun x => g x) = g`, if that is `argument`, and `function` does not write it as a binder.
pub fn contract(function: &Term, argument: &Term) -> Result<Change> {
    let is_binder = |name: &str| {
        matches!(name, "forall" | "exists" | "select" | "exists_unique" | "let_in" | "set.collect")
            || name.ends_with(".case")
    };
    if argument.as_abs().is_none()
        || function.head().as_const().is_some_and(|constant| is_binder(constant.name()))
    {
        return Ok(None);
    }
    conv::eta(argument)
}

/// `⊢ (if true then a else b) = a`, and likewise for `false`.
fn choose_branch(term: &Term) -> Result<Change> {
    match term.as_ite() {
        Some((test, a, b)) if test.is_true() => ITE_TRUE.apply(&[a, b], &[]).map(Some),
        Some((test, a, b)) if test.is_false() => ITE_FALSE.apply(&[a, b], &[]).map(Some),
        _ => Ok(None),
    }
}

impl Simplifier<'_> {
    pub(super) fn special_form(&mut self, term: &Term) -> Result<Form> {
        let Some((function, argument)) = term.as_app() else { return Ok(Form::Ordinary) };
        if term.head().as_abs().is_some() {
            let equation = match function.as_abs() {
                Some(_) => {
                    let simple = conv::app(term, None, self.visit(argument)?)?;
                    let reduced = Thm::beta(conv::result(term, &simple))?;
                    conv::then(simple, Some(reduced))?
                }
                None => conv::beta_head(term)?,
            };
            return self.finish(conv::equation(term, equation)?);
        }
        let Some(head) = term.head().as_const() else { return Ok(Form::Ordinary) };
        self.defaults.meet(self.env, head.name())?;
        if let Some((premise, _)) = term.as_imp() {
            if let Some(change) = self.curry(term, premise)? {
                return Ok(Form::Finished(Some(change)));
            }
            return self.implication(term, premise).map(Form::Inside);
        }
        match SplitKind::of(self.env, term) {
            Some(kind) => self.branching(term, &kind),
            None => self.by_congruence_rule(term, head),
        }
    }

    fn finish(&mut self, equation: Thm) -> Result<Form> {
        self.go_on(None, equation).map(Form::Finished)
    }

    /// Simplifies the subject of an `if`, a `match` or a `let` first, and only the branch that is taken.
    fn branching(&mut self, term: &Term, kind: &SplitKind) -> Result<Form> {
        let subject = self.subject(term.spine().1[0], kind)?;
        let known =
            subject.map(|equation| holm_data::replace_subject(term, &equation)).transpose()?;
        let term = conv::result(term, &known).clone();
        let taken = take_branch(kind, &term)?;
        if taken.is_some() {
            return self.finish(conv::equation(&term, conv::then(known, taken)?)?);
        }
        self.open_guards += 1;
        let branches = match kind {
            SplitKind::If => self.both_branches(&term)?,
            _ => conv::arguments(&term, &mut |argument| self.visit(argument))?,
        };
        self.open_guards -= 1;
        Ok(Form::Inside(conv::then(known, branches)?))
    }

    /// Simplifies what a branching term depends on. The prover may decide a condition.
    pub(super) fn subject(&mut self, subject: &Term, kind: &SplitKind) -> Result<Change> {
        let change = self.visit(subject)?;
        let test = conv::result(subject, &change).clone();
        if !matches!(kind, SplitKind::If) || self.options.prover.is_none() {
            return Ok(change);
        }
        let decided = match self.ask_prover(&test)? {
            Some(proof) => Some(proof.eq_true()?),
            None => self.ask_prover(&test.not()?)?.map(|proof| proof.eq_false()).transpose()?,
        };
        conv::then(change, decided)
    }

    fn in_context(&mut self, assumption: &Term, term: &Term) -> Result<Change> {
        if term.size() > self.largest_in_context || assumption.is_true() {
            return self.visit(term);
        }
        self.assuming(std::slice::from_ref(assumption), term)
    }

    /// Takes the first conjunct off a long premise. The default rules would do that only after
    /// simplifying the whole, and so go over the whole again for each conjunct.
    fn curry(&mut self, term: &Term, premise: &Term) -> Result<Change> {
        let mut rests = std::iter::successors(Some(premise), |rest| Some(rest.as_and()?.1));
        if rests.nth(LONG_PREMISE).is_none()
            || !self.options.defaults
            || self.disabled.contains("and_imp")
        {
            return Ok(None);
        }
        for rule in Rule::of_fact(&"and_imp".into(), &AND_IMP.fact()?)? {
            if let Some(found) = rule.matches(term) {
                return self.go_on(Some(&rule), rule.instance(&found, term, &[])?);
            }
        }
        Ok(None)
    }

    fn implication(&mut self, term: &Term, premise: &Term) -> Result<Change> {
        let first = self
            .visit(premise)?
            .map(|equation| holm_data::replace_subject(term, &equation))
            .transpose()?;
        let term = conv::result(term, &first).clone();
        let Some((premise, conclusion)) = term.as_imp().filter(|(premise, _)| !premise.is_false())
        else {
            return Ok(first);
        };
        let second = match self.in_context(premise, conclusion)? {
            Some(inner) if inner.has_hyp(premise) => Some(
                UNDER_PREMISE
                    .apply(&[premise, conclusion, inner.rhs()?], &[&inner.discharge(premise)?])?,
            ),
            inner => conv::app(&term, None, inner)?,
        };
        conv::then(first, second)
    }

    fn both_branches(&mut self, term: &Term) -> Result<Change> {
        let Some((test, a, b)) = term.as_ite() else { return Ok(None) };
        let first = match self.in_context(test, a)? {
            Some(inner) if inner.has_hyp(test) => {
                Some(UNDER_THEN.apply(&[test, a, inner.rhs()?, b], &[&inner.discharge(test)?])?)
            }
            Some(inner) => Some(inner.ap_term(&term.head().app(test)?)?.ap_thm(b)?),
            None => None,
        };
        let (term, denial) = (conv::result(term, &first).clone(), test.not()?);
        let second = match (self.in_context(&denial, b)?, term.as_ite()) {
            (Some(inner), Some((_, a, _))) if inner.has_hyp(&denial) => {
                Some(UNDER_ELSE.apply(&[test, a, b, inner.rhs()?], &[&inner.discharge(&denial)?])?)
            }
            (inner, _) => conv::app(&term, None, inner)?,
        };
        conv::then(first, second)
    }

    /// Simplifies the parts of `term` as a fact marked `@[cong]` says. Each premise of such a fact
    /// is `forall xs, assumptions -> part = new`, where `new` is a variable applied to the `xs`.
    fn by_congruence_rule(&mut self, term: &Term, head: &Const) -> Result<Form> {
        let Some(fact) = self.defaults.congruence(head.name()) else { return Ok(Form::Ordinary) };
        let (variables, body) = fact.stripped()?;
        let (premises, conclusion) = body.strip_imp();
        let mut found = Match::new(variables, &[]);
        if term.size() > self.largest_in_context
            || !conclusion.as_eq().is_some_and(|(left, _)| found.extend(left, term))
        {
            return Ok(Form::Ordinary);
        }
        let (mut proofs, mut is_changed) = (Vec::new(), false);
        for premise in &premises {
            // What has no value yet gets a name that the term cannot hold.
            let mut hidden = found.clone();
            for open in found.unsolved() {
                let ty = open.ty().subst(found.types());
                hidden.extend(
                    open,
                    &Term::var(format!("#{}", open.as_var().map_or("", |name| name)), &ty),
                );
            }
            let (bound, inner) = hidden
                .term(premise)?
                .strip_forall(&[&self.avoid[..], std::slice::from_ref(term)].concat())?;
            let (assumptions, equation) = inner.strip_imp();
            let Some((part, _)) = equation.as_eq() else { return Ok(Form::Ordinary) };
            let assumptions: Vec<Term> = assumptions.into_iter().cloned().collect();
            let change = if assumptions.is_empty() {
                self.visit(part)?
            } else {
                self.assuming(&assumptions, part)?
            };
            is_changed |= change.is_some();
            let proof = assumptions
                .iter()
                .try_rfold(conv::equation(part, change)?, |proof, p| proof.discharge(p))?;
            let proof = proof.generalize_all(&bound)?;
            if !found.extend(premise, proof.concl()) {
                return Ok(Form::Ordinary);
            }
            proofs.push(proof);
        }
        if !is_changed {
            return Ok(Form::Inside(None));
        }
        let (types, terms) = found.substitution()?;
        let mut equation = found.rewrite(&fact.rule(premises.len())?, term)?;
        for (premise, proof) in premises.iter().zip(&proofs) {
            equation = equation.prove_hyp(&proof.fit(&premise.subst(&types, &terms)?)?);
        }
        Ok(Form::Inside(Some(equation)))
    }
}
