//! The logical connectives: their definitions, and building and viewing formulas.

use std::borrow::Borrow;

use crate::{Const, ConstExt, Map, Name, Origin, Result, Set, Term, TermExt, Type, fresh_var};

/// The top connective of a term.
#[derive(Clone, Copy, Debug)]
pub enum Formula<'a> {
    /// `true`
    True,
    /// `false`
    False,
    /// `~p`
    Not(&'a Term),
    /// `p /\ q`
    And(&'a Term, &'a Term),
    /// `p \/ q`
    Or(&'a Term, &'a Term),
    /// `p -> q`
    Imp(&'a Term, &'a Term),
    /// `a = b`, at any type: on `bool` it is `<->`.
    Eq(&'a Term, &'a Term),
    /// `if c then a else b`, at any type.
    Ite(&'a Term, &'a Term, &'a Term),
    /// `forall`, with its predicate, which need not be an abstraction.
    Forall(&'a Term),
    /// `exists`, likewise.
    Exists(&'a Term),
    /// Anything else.
    Atom,
}

/// The constants of logic, defined as OpenTheory defines them.
#[allow(missing_docs)]
pub struct Connectives {
    pub truth: Const,
    pub forall: Const,
    pub and: Const,
    pub imp: Const,
    pub exists: Const,
    pub or: Const,
    pub falsity: Const,
    pub not: Const,
    pub ite: Const,
}

thread_local! {
    static CONNECTIVES: Connectives = define().expect("the connectives' definitions are well formed");
}

/// Lends the constants of logic.
#[inline]
pub fn with<R>(body: impl FnOnce(&Connectives) -> R) -> R {
    CONNECTIVES.with(body)
}

fn define() -> Result<Connectives> {
    let (bool, a) = (Type::bool(), Type::var("a"));
    let [p, q, r] = ["p", "q", "r"].map(|name| Term::var(name, &bool));
    let [x, yes, no] = ["x", "a", "b"].map(|name| Term::var(name, &a));
    let set = Term::var("p", &Type::fun(&a, &bool));
    let f = Term::var("f", &Type::fun(&bool, &Type::fun(&bool, &bool)));
    let define = |name: &str, parameters: &[&Term], body: Term| -> Result<Const> {
        let parameters: Vec<Term> = parameters.iter().copied().cloned().collect();
        Ok(Const::define(name, &Term::abs_all(&parameters, &body)?)?)
    };

    let identity = Term::abs(&p, &p)?;
    let truth = define("true", &[], identity.equals(&identity)?)?;
    let t = truth.term();
    let forall = define("forall", &[&set], set.equals(&Term::abs(&x, &t)?)?)?;
    let all = |variable: &Term, body: &Term| forall.call(&[Term::abs(variable, body)?]);
    let pair = |p: &Term, q: &Term| -> Result<Term> { Ok(Term::abs(&f, &f.apply(&[p, q])?)?) };
    let and = define("and", &[&p, &q], pair(&p, &q)?.equals(&pair(&t, &t)?)?)?;
    let imp = define("imp", &[&p, &q], and.call(&[&p, &q])?.equals(&p)?)?;
    let implies = |p: &Term, q: &Term| imp.call(&[p, q]);
    let any_gives_q = all(&x, &implies(&set.app(&x)?, &q)?)?;
    let exists = define("exists", &[&set], all(&q, &implies(&any_gives_q, &q)?)?)?;
    let by_cases = implies(&implies(&p, &r)?, &implies(&implies(&q, &r)?, &r)?)?;
    let or = define("or", &[&p, &q], all(&r, &by_cases)?)?;
    let falsity = define("false", &[], all(&p, &p)?)?;
    let not = define("not", &[&p], implies(&p, &falsity.term())?)?;
    let branch = |test: &Term, value: &Term| implies(&p.equals(test)?, &x.equals(value)?);
    let branches = and.call(&[branch(&t, &yes)?, branch(&falsity.term(), &no)?])?;
    let ite = define("ite", &[&p, &yes, &no], Const::select().call(&[Term::abs(&x, &branches)?])?)?;
    Ok(Connectives { truth, forall, and, imp, exists, or, falsity, not, ite })
}

/// `true`
pub fn truth() -> Term {
    with(|c| c.truth.term())
}

/// `false`
pub fn falsity() -> Term {
    with(|c| c.falsity.term())
}

/// `true` or `false`.
pub fn boolean(value: bool) -> Term {
    if value { truth() } else { falsity() }
}

/// `if test then yes else no`
pub fn ite(test: &Term, yes: &Term, no: &Term) -> Result<Term> {
    with(|c| c.ite.call(&[test, yes, no]))
}

/// `forall x1 .. xn, body`, in one pass.
pub fn forall(variables: &[Term], body: &Term) -> Result<Term> {
    with(|c| quantify(&c.forall, variables, body))
}

/// `exists x1 .. xn, body`, in one pass.
pub fn exists(variables: &[Term], body: &Term) -> Result<Term> {
    with(|c| quantify(&c.exists, variables, body))
}

/// Something of which `predicate` holds, if there is any such thing.
pub fn select(predicate: &Term) -> Result<Term> {
    Const::select().call(&[predicate])
}

/// `p1 /\ .. /\ pn`, nested to the right; `true` for none.
pub fn conjunction<T: Borrow<Term>>(parts: &[T]) -> Result<Term> {
    let Some((last, rest)) = parts.split_last() else { return Ok(truth()) };
    rest.iter().try_rfold(last.borrow().clone(), |right, left| left.borrow().and(&right))
}

/// `p1 \/ .. \/ pn`, nested to the right; `false` for none.
pub fn disjunction<T: Borrow<Term>>(parts: &[T]) -> Result<Term> {
    let Some((last, rest)) = parts.split_last() else { return Ok(falsity()) };
    rest.iter().try_rfold(last.borrow().clone(), |right, left| left.borrow().or(&right))
}

/// `p1 -> .. -> pn -> conclusion`
pub fn implication<T: Borrow<Term>>(premises: &[T], conclusion: &Term) -> Result<Term> {
    premises.iter().try_rfold(conclusion.clone(), |right, left| left.borrow().implies(&right))
}

fn quantify(quantifier: &Const, variables: &[Term], body: &Term) -> Result<Term> {
    Ok(Term::bind(variables, body, |predicate| {
        Term::constant(quantifier, &Type::fun(predicate.ty(), &Type::bool()))?.app(&predicate)
    })?)
}

/// Opens the leading binders that `predicate` finds, in one pass, with variables named apart.
fn strip(
    term: &Term,
    avoid: &[Term],
    predicate: fn(&Term) -> Option<&Term>,
) -> Result<(Vec<Term>, Term)> {
    let (mut variables, mut body) = (Vec::new(), term);
    let avoid: Vec<&Term> = avoid.iter().chain([term]).collect();
    let (mut used, mut repeats) = (Set::<Name>::default(), Map::<&Name, usize>::default());
    while let Some((name, ty, inner)) = predicate(body).and_then(Term::as_abs) {
        let mut variable = fresh_var(name, ty, &avoid);
        while variable.as_var().is_some_and(|name| !used.insert(name.clone())) {
            let number = repeats.entry(name).and_modify(|number| *number += 1).or_insert(1);
            variable = fresh_var(&format!("{name}{number}"), ty, &avoid);
        }
        variables.push(variable);
        body = inner;
    }
    let body = body.instantiate(&variables)?;
    Ok((variables, body))
}

/// The parts that `split` finds at any nesting, from left to right.
fn flatten(term: &Term, split: fn(&Term) -> Option<(&Term, &Term)>) -> Vec<&Term> {
    let (mut parts, mut pending) = (Vec::new(), vec![term]);
    while let Some(term) = pending.pop() {
        match split(term) {
            Some((left, right)) => pending.extend([right, left]),
            None => parts.push(term),
        }
    }
    parts
}

/// Terms as formulas.
#[allow(missing_docs)]
pub trait Propositional {
    /// The top connective, to `match` on.
    fn formula(&self) -> Formula<'_>;

    fn not(&self) -> Result<Term>;
    fn and(&self, other: &Term) -> Result<Term>;
    fn or(&self, other: &Term) -> Result<Term>;
    fn implies(&self, other: &Term) -> Result<Term>;

    /// The conjuncts at any nesting, from left to right.
    fn conjuncts(&self) -> Vec<&Term>;
    /// The disjuncts at any nesting, from left to right.
    fn disjuncts(&self) -> Vec<&Term>;
    /// `p1 .. pn` and `q` in `p1 -> .. -> pn -> q`.
    fn strip_imp(&self) -> (Vec<&Term>, &Term);
    /// Fresh variables for the leading `forall`s, apart from `avoid` too, and the body with them.
    fn strip_forall(&self, avoid: &[Term]) -> Result<(Vec<Term>, Term)>;
    /// Fresh variables for the leading `exists`, apart from `avoid` too, and the body with them.
    fn strip_exists(&self, avoid: &[Term]) -> Result<(Vec<Term>, Term)>;
    /// Fresh variables for the leading `fun`s, apart from `avoid` too, and the body with them.
    fn strip_abs(&self, avoid: &[Term]) -> Result<(Vec<Term>, Term)>;

    fn is_true(&self) -> bool {
        matches!(self.formula(), Formula::True)
    }
    fn is_false(&self) -> bool {
        matches!(self.formula(), Formula::False)
    }
    fn as_not(&self) -> Option<&Term> {
        if let Formula::Not(p) = self.formula() { Some(p) } else { None }
    }
    fn as_and(&self) -> Option<(&Term, &Term)> {
        if let Formula::And(p, q) = self.formula() { Some((p, q)) } else { None }
    }
    fn as_or(&self) -> Option<(&Term, &Term)> {
        if let Formula::Or(p, q) = self.formula() { Some((p, q)) } else { None }
    }
    fn as_imp(&self) -> Option<(&Term, &Term)> {
        if let Formula::Imp(p, q) = self.formula() { Some((p, q)) } else { None }
    }
    fn as_ite(&self) -> Option<(&Term, &Term, &Term)> {
        if let Formula::Ite(c, a, b) = self.formula() { Some((c, a, b)) } else { None }
    }
    /// The predicate of a `forall`.
    fn as_forall(&self) -> Option<&Term> {
        if let Formula::Forall(predicate) = self.formula() { Some(predicate) } else { None }
    }
    /// The predicate of an `exists`.
    fn as_exists(&self) -> Option<&Term> {
        if let Formula::Exists(predicate) = self.formula() { Some(predicate) } else { None }
    }
}

impl Propositional for Term {
    fn formula(&self) -> Formula<'_> {
        with(|c| {
            if let Some((head, [a, b])) = self.as_call() {
                match head {
                    _ if *head.origin() == Origin::Equality => Formula::Eq(a, b),
                    _ if *head == c.and => Formula::And(a, b),
                    _ if *head == c.imp => Formula::Imp(a, b),
                    _ if *head == c.or => Formula::Or(a, b),
                    _ => Formula::Atom,
                }
            } else if let Some((head, [a])) = self.as_call() {
                match head {
                    _ if *head == c.not => Formula::Not(a),
                    _ if *head == c.forall => Formula::Forall(a),
                    _ if *head == c.exists => Formula::Exists(a),
                    _ => Formula::Atom,
                }
            } else {
                match (self.as_const(), self.as_call()) {
                    (Some(head), _) if *head == c.truth => Formula::True,
                    (Some(head), _) if *head == c.falsity => Formula::False,
                    (_, Some((head, [test, a, b]))) if *head == c.ite => Formula::Ite(test, a, b),
                    _ => Formula::Atom,
                }
            }
        })
    }

    fn not(&self) -> Result<Term> {
        with(|c| c.not.call(&[self]))
    }

    fn and(&self, other: &Term) -> Result<Term> {
        with(|c| c.and.call(&[self, other]))
    }

    fn or(&self, other: &Term) -> Result<Term> {
        with(|c| c.or.call(&[self, other]))
    }

    fn implies(&self, other: &Term) -> Result<Term> {
        with(|c| c.imp.call(&[self, other]))
    }

    fn conjuncts(&self) -> Vec<&Term> {
        flatten(self, Term::as_and)
    }

    fn disjuncts(&self) -> Vec<&Term> {
        flatten(self, Term::as_or)
    }

    fn strip_imp(&self) -> (Vec<&Term>, &Term) {
        let (mut premises, mut conclusion) = (Vec::new(), self);
        while let Some((premise, rest)) = conclusion.as_imp() {
            premises.push(premise);
            conclusion = rest;
        }
        (premises, conclusion)
    }

    fn strip_forall(&self, avoid: &[Term]) -> Result<(Vec<Term>, Term)> {
        strip(self, avoid, Term::as_forall)
    }

    fn strip_exists(&self, avoid: &[Term]) -> Result<(Vec<Term>, Term)> {
        strip(self, avoid, Term::as_exists)
    }

    fn strip_abs(&self, avoid: &[Term]) -> Result<(Vec<Term>, Term)> {
        strip(self, avoid, |term| Some(term))
    }
}
