//! Conversions: functions from a term `t` to a theorem `⊢ t = u`.
//!
//! One that may leave the term as it is returns an `Option`, and `None` saves the inference.

use crate::{Derived, Kind, Map, Result, Term, TermExt, Thm, fail, fresh_var, interrupt};

/// `⊢ t = u`, or `None` if the term `t` stays as it is.
pub type Change = Option<Thm>;

/// What `term` has become after `change`.
pub fn result<'a>(term: &'a Term, change: &'a Change) -> &'a Term {
    change.as_ref().and_then(|equation| equation.sides().ok()).map_or(term, |(_, right)| right)
}

/// The equation of `change`, which is reflexive if nothing changed.
pub fn equation(term: &Term, change: Change) -> Result<Thm> {
    Ok(change.map_or_else(|| Thm::refl(term), Ok)?)
}

/// One change after another.
pub fn then(first: Change, second: Change) -> Result<Change> {
    Ok(match (first, second) {
        (Some(first), Some(second)) => Some(first.trans(&second)?),
        (first, second) => first.or(second),
    })
}

/// The change to the application `term` that follows from changes to its two parts.
pub fn app(term: &Term, function: Change, argument: Change) -> Result<Change> {
    let Some((f, x)) = term.as_app() else { fail!("{} is not an application", term) };
    if function.is_none() && argument.is_none() {
        return Ok(None);
    }
    Ok(Some(equation(f, function)?.app(&equation(x, argument)?)?))
}

/// Applies `convert` to each argument of `f a1 .. an`, from left to right.
pub fn arguments(term: &Term, convert: &mut dyn FnMut(&Term) -> Result<Change>) -> Result<Change> {
    let Some((f, x)) = term.as_app() else { return Ok(None) };
    let function = arguments(f, convert)?;
    app(term, function, convert(x)?)
}

/// Applies `convert` to the body of an abstraction, opened with a variable apart from `avoid`.
pub fn under_binder(
    term: &Term,
    avoid: &[Term],
    convert: impl FnOnce(&Term, &Term) -> Result<Change>,
) -> Result<Change> {
    let (variable, body) = term.open(avoid)?;
    let Some(inner) = convert(&variable, &body)? else { return Ok(None) };
    let changed = inner.abs(&variable)?;
    // Keep the binder's name even where the variable had to take another.
    let Some((name, ty, _)) = term.as_abs().filter(|abs| Some(abs.0) != variable.as_var()) else {
        return Ok(Some(changed));
    };
    let Some((_, _, new_body)) = changed.rhs()?.as_abs() else { return Ok(Some(changed)) };
    Ok(Some(changed.trans(&Thm::refl(&Term::lambda(name.clone(), ty, new_body)?)?)?))
}

/// Applies `convert` once to each subterm, after its parts, and under binders too.
/// It skips the subterms that `enters` refuses. `avoid` holds the hypotheses that `convert` may use.
pub fn bottom_up(
    term: &Term,
    avoid: &[Term],
    enters: &dyn Fn(&Term) -> bool,
    convert: &mut dyn FnMut(&Term) -> Result<Change>,
) -> Result<Change> {
    BottomUp { avoid, enters, convert, memo: Map::default() }.visit(term)
}

struct BottomUp<'a> {
    avoid: &'a [Term],
    enters: &'a dyn Fn(&Term) -> bool,
    convert: &'a mut dyn FnMut(&Term) -> Result<Change>,
    memo: Map<Term, Change>,
}

impl BottomUp<'_> {
    fn visit(&mut self, term: &Term) -> Result<Change> {
        if !(self.enters)(term) {
            return Ok(None);
        }
        if let Some(known) = self.memo.get(term) {
            return Ok(known.clone());
        }
        interrupt::check()?;
        let inside = match term.kind() {
            Kind::App(f, x) => app(term, self.visit(f)?, self.visit(x)?)?,
            Kind::Abs(..) => under_binder(term, self.avoid, |_, body| self.visit(body))?,
            _ => None,
        };
        let top = (self.convert)(result(term, &inside))?;
        let change = then(inside, top)?;
        self.memo.insert(term.clone(), change.clone());
        Ok(change)
    }
}

/// Reduces `(fun x1 .. xk => b) a1 .. an` at its head, one argument after another.
pub fn beta_head(term: &Term) -> Result<Change> {
    let Some((f, _)) = term.as_app() else { return Ok(None) };
    let inside = app(term, beta_head(f)?, None)?;
    let top = beta_step(result(term, &inside))?;
    then(inside, top)
}

fn beta_step(term: &Term) -> Result<Change> {
    Ok(is_redex(term).then(|| Thm::beta(term)).transpose()?)
}

fn is_redex(term: &Term) -> bool {
    term.as_app().is_some_and(|(f, _)| f.as_abs().is_some())
}

/// Reduces every redex.
pub fn beta_normalize(term: &Term) -> Result<Change> {
    let mut change = None;
    // A reduction may make new redexes, which the next round finds.
    while let Some(round) = bottom_up(result(term, &change), &[], &Term::has_redex, &mut beta_step)?
    {
        change = then(change, Some(round))?;
    }
    Ok(change)
}

/// `⊢ (fun x => f x) = f`, if the term has that form.
pub fn eta(term: &Term) -> Result<Change> {
    let Some((f, x)) = term.as_abs().and_then(|(_, _, body)| body.as_app()) else {
        return Ok(None);
    };
    if f.loose() > 0 || !matches!(x.kind(), Kind::Bound(0)) {
        return Ok(None);
    }
    eta_of(f).map(Some)
}

/// `⊢ (fun x => f x) = f`, given `f`.
pub fn eta_of(function: &Term) -> Result<Thm> {
    crate::bootstrap::with(|base| base.eta.at(&[function]))
}

/// `⊢ a = b`, for terms that beta and eta reduction make the same.
pub fn beta_eta_equal(a: &Term, b: &Term) -> Result<Thm> {
    let (mut left, mut right) = (beta_normalize(a)?, beta_normalize(b)?);
    if result(a, &left) != result(b, &right) {
        let contract = |term: &Term, change: Change| {
            let contracted = bottom_up(result(term, &change), &[], &|_| true, &mut eta)?;
            then(change, contracted)
        };
        (left, right) = (contract(a, left)?, contract(b, right)?);
    }
    if result(a, &left) != result(b, &right) {
        fail!("{} differs from {}", a, b);
    }
    equation(a, then(left, right.map(|equation| equation.sym()).transpose()?)?)
}

/// Replaces the head constant of `c a1 .. an` by its kernel definition, applied to the arguments.
pub fn unfold(term: &Term) -> Result<Thm> {
    if let Some((f, x)) = term.as_app() {
        let applied = unfold(f)?.ap_thm(x)?;
        let reduced = beta_step(applied.rhs()?)?;
        return equation(term, then(Some(applied), reduced)?);
    }
    let Some(constant) = term.as_const() else { fail!("{} is not a constant", term) };
    let mut types = Vec::new();
    constant.ty().matches(term.ty(), &mut types);
    let definition = constant.definition()?;
    Ok(if constant.ty() == term.ty() { definition } else { definition.subst(&types, &[])? })
}

/// A variable for the argument of `function`, named after its binder and apart from `avoid`.
pub fn argument_for(function: &Term, avoid: &[Term]) -> Result<Term> {
    let Some((domain, _)) = function.ty().as_fun() else { fail!("{} is not a function", function) };
    let name = function.as_abs().map_or("x", |(name, ..)| name);
    Ok(fresh_var(name, domain, &avoid.iter().chain([function]).collect::<Vec<_>>()))
}
