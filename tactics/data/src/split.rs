//! `if`, `match` and `let` as one thing: a term whose value depends on the cases of a subject.

use holm_logic::prelude::*;

use crate::{Alternatives, Datatype, fresh_variables};

constants! { LET_IN = "let_in"; }
lemmas! {
    IF_POS = "if_pos";
    IF_NEG = "if_neg";
}

/// What a [`Split`] takes apart.
#[derive(Clone)]
pub enum SplitKind {
    /// `if c then a else b`, with the conditions `c` and `~c`.
    If,
    /// `let x := v in b`, with the one condition `x = v`.
    Let,
    /// `match t with ..`, with the conditions `t = C xs`.
    Match(Box<Datatype>),
}

/// The cases of an `if`, a `match` or a `let`.
pub struct Split {
    /// Which of them it is.
    pub kind: SplitKind,
    /// The condition, the scrutinee or the value.
    pub subject: Term,
    /// The cases, with variables named as the term names them.
    pub alternatives: Alternatives,
}

/// From `a = b`, derives `c a xs = c b xs`, where `term` is the left side.
pub fn replace_subject(term: &Term, equation: &Thm) -> Result<Thm> {
    let (head, arguments) = term.spine();
    arguments
        .iter()
        .skip(1)
        .try_fold(equation.ap_term(head)?, |same, argument| same.ap_thm(argument))
}

/// `defaults`, under the names that `branch` gives its parameters, and apart from `avoid`.
fn named_as_in(mut branch: &Term, defaults: &[Term], avoid: &[Term]) -> Vec<Term> {
    let mut rename = |default: &Term| match branch.as_abs() {
        Some((name, ty, body)) => {
            branch = body;
            Term::var(if &**name == "_" { "x" } else { name }, ty)
        }
        None => default.clone(),
    };
    fresh_variables(&defaults.iter().map(&mut rename).collect::<Vec<_>>(), avoid)
}

impl SplitKind {
    /// The kind of `term`, which may have loose variables.
    pub fn of(env: &Env, term: &Term) -> Option<Self> {
        if term.as_ite().is_some() {
            return Some(Self::If);
        } else if LET_IN.matches::<2>(term).is_some() {
            return Some(Self::Let);
        }
        let head = term.head().as_const().filter(|head| head.name().ends_with(".case"))?;
        let (_, arguments) = term.spine();
        let datatype = Datatype::of(env, arguments.first()?.ty())?;
        let is_whole = arguments.len() == datatype.constructors().len() + 1;
        (is_whole && datatype.case_constant().ok()? == *head).then(|| Self::Match(datatype.into()))
    }
}

impl Split {
    /// The cases of `term`, with variables apart from `avoid` and from its own.
    pub fn of(env: &Env, term: &Term, avoid: &[Term]) -> Result<Option<Self>> {
        let Some(kind) = SplitKind::of(env, term) else { return Ok(None) };
        let (_, arguments) = term.spine();
        let subject = arguments[0].clone();
        let avoid = [avoid, &term.free_vars()].concat();
        let alternatives = match &kind {
            SplitKind::If => {
                Alternatives::open(Thm::excluded_middle(&subject)?, vec![Vec::new(); 2])
            }
            SplitKind::Let => {
                let variable = named_as_in(arguments[1], &[Term::var("x", subject.ty())], &avoid);
                let claim = connective::exists(&variable, &variable[0].equals(&subject)?)?;
                Alternatives::open(
                    Thm::refl(&subject)?.exists_intro(&claim, &subject)?,
                    vec![variable],
                )
            }
            SplitKind::Match(datatype) => {
                let fields = |(constructor, branch): (usize, &&Term)| {
                    Ok(named_as_in(branch, &datatype.pattern(constructor, &[])?.0, &avoid))
                };
                let variables = arguments[1..].iter().enumerate().map(fields);
                Alternatives::open(datatype.exhaust(&subject)?, variables.collect::<Result<_>>()?)
            }
        }?;
        Ok(Some(Self { kind, subject, alternatives }))
    }

    /// `condition ⊢ term = its value in that branch`, for any term of this kind and subject.
    pub fn reduce(&self, term: &Term, branch: usize) -> Result<Thm> {
        let condition = Thm::assume(&self.alternatives.branches[branch].condition)?;
        match &self.kind {
            SplitKind::If => [&IF_POS, &IF_NEG][branch].apply(&term.spine().1, &[&condition]),
            SplitKind::Let => {
                let named = replace_subject(term, &condition.sym()?)?;
                let unfolded = named.trans(&conv::unfold(named.rhs()?)?)?;
                let reduced = conv::beta_head(unfolded.rhs()?)?;
                conv::equation(term, conv::then(Some(unfolded), reduced)?)
            }
            SplitKind::Match(datatype) => {
                let known = replace_subject(term, &condition)?;
                Ok(known.trans(&datatype.reduce(known.rhs()?, branch)?)?)
            }
        }
    }
}
