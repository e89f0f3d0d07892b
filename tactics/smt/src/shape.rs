//! How the prover sees terms. The search and the replay take formulas apart in this one way.

use holm_logic::number::Op;
use holm_logic::prelude::*;
use smallvec::SmallVec;

constants! {
    TRIGGER = "trigger";
    LET = "let_in";
    pub PAIR = "prod.Pair";
    pub GET = "map.get";
    pub SET = "map.set";
    pub CONSTANT_MAP = "map.const";
}

holm_logic::type_ops! {
    pub MAP = "map";
}

pub type Args<'a> = SmallVec<[&'a Term; 4]>;

/// A formula, and the truth value claimed for it.
pub type Signed = (Term, bool);

/// The top of a term.
#[derive(Clone, Copy)]
pub enum Shape<'a> {
    Not(&'a Term),
    And(&'a Term, &'a Term),
    Or(&'a Term, &'a Term),
    Implies(&'a Term, &'a Term),
    Equal(&'a Term, &'a Term),
    If(&'a Term, &'a Term, &'a Term),
    /// A quantifier with its abstraction. It claims all instances when its value is `universal`.
    Quantifier {
        universal: bool,
        abstraction: &'a Term,
    },
    Trigger {
        pattern: &'a Term,
        body: &'a Term,
    },
    /// `let_in value (fun _ => body)`, with the variable loose in `body`.
    Let {
        value: &'a Term,
        body: &'a Term,
    },
    /// `(fun _ => body) value`, likewise.
    Redex {
        value: &'a Term,
        body: &'a Term,
    },
    Other,
}

/// The function at the head of a term, and its arguments.
pub fn spine(mut term: &Term) -> (&Term, Args<'_>) {
    let mut args = Args::new();
    while let Some((function, argument)) = term.as_app() {
        args.push(argument);
        term = function;
    }
    args.reverse();
    (term, args)
}

/// The arguments of a term.
pub fn operands(term: &Term) -> Args<'_> {
    spine(term).1
}

fn body_of(abstraction: &Term) -> Option<&Term> {
    abstraction.as_abs().map(|(_, _, body)| body)
}

pub fn shape(term: &Term) -> Shape<'_> {
    let Some((function, value)) = term.as_app() else { return Shape::Other };
    if let Some(body) = body_of(function) {
        return Shape::Redex { value, body };
    }
    if function.head().as_const().is_none() {
        return Shape::Other;
    }
    let quantifier = |universal, abstraction| match body_of(abstraction) {
        Some(_) => Shape::Quantifier { universal, abstraction },
        None => Shape::Other,
    };
    match term.formula() {
        Formula::Not(p) => Shape::Not(p),
        Formula::And(p, q) => Shape::And(p, q),
        Formula::Or(p, q) => Shape::Or(p, q),
        Formula::Imp(p, q) => Shape::Implies(p, q),
        Formula::Ite(condition, a, b) => Shape::If(condition, a, b),
        Formula::Forall(abstraction) => quantifier(true, abstraction),
        Formula::Exists(abstraction) => quantifier(false, abstraction),
        _ => {
            if let Some((a, b)) = term.as_eq() {
                Shape::Equal(a, b)
            } else if let Some([pattern, body]) = TRIGGER.matches(term) {
                Shape::Trigger { pattern, body }
            } else if let Some([value, function]) = LET.matches(term) {
                body_of(function).map_or(Shape::Other, |body| Shape::Let { value, body })
            } else {
                Shape::Other
            }
        }
    }
}

/// Whether the top of a term is a sum, a difference, a multiple or a cast.
pub fn is_linear(term: &Term) -> bool {
    holm_arith::is_interpreted(term)
        && match number::as_operation(term) {
            Some((_, Op::Mul, [a, b])) => is_numeral(a) || is_numeral(b),
            Some((_, Op::Div | Op::Mod | Op::Pow, _)) => false,
            _ => true,
        }
}

/// The predicate of `select x, p`.
pub fn chosen_by(term: &Term) -> Option<&Term> {
    let (constant, [predicate]) = term.as_call()?;
    (*constant == Const::select()).then_some(predicate)
}

pub fn is_numeral(term: &Term) -> bool {
    number::as_numeral(term).is_some()
}

/// Whether the type is one of functions or of maps, which are equal if their values are.
pub fn is_extensional(ty: &Type) -> bool {
    ty.as_fun().is_some() || MAP.matches(ty).is_some()
}

/// The body of a `let` or of a redex, with the value in place of the variable.
pub fn fill(body: &Term, value: &Term) -> Result<Term> {
    Ok(body.instantiate(std::slice::from_ref(value))?)
}

/// What a formula says once a negation, a trigger or a `let` at its top is gone.
pub fn unwrap(formula: &Term, value: bool) -> Result<Option<Signed>> {
    Ok(match shape(formula) {
        Shape::Not(inner) => Some((inner.clone(), !value)),
        Shape::Trigger { body, .. } => Some((body.clone(), value)),
        Shape::Let { value: bound, body } => Some((fill(body, bound)?, value)),
        _ => None,
    })
}

/// [`unwrap`] as often as it applies.
pub fn core(formula: &Term, value: bool) -> Result<Signed> {
    let mut signed = (formula.clone(), value);
    while let Some(inner) = unwrap(&signed.0, signed.1)? {
        signed = inner;
    }
    Ok(signed)
}

/// The two claims that a claim amounts to, if it is a conjunction in effect.
pub fn conjuncts(formula: &Term, value: bool) -> Option<[Signed; 2]> {
    match (shape(formula), value) {
        (Shape::And(p, q), true) | (Shape::Or(p, q), false) => {
            Some([(p.clone(), value), (q.clone(), value)])
        }
        (Shape::Implies(p, q), false) => Some([(p.clone(), true), (q.clone(), false)]),
        _ => None,
    }
}

/// A run of quantifiers of one kind.
pub struct Prefix<'a> {
    /// The abstraction of each, outermost first.
    pub binders: SmallVec<[&'a Term; 4]>,
    /// The formula below them, with their variables loose.
    pub body: &'a Term,
}

impl<'a> Prefix<'a> {
    pub fn of(formula: &'a Term) -> Prefix<'a> {
        let mut prefix = Prefix { binders: SmallVec::new(), body: formula };
        let mut kind = None;
        while let Shape::Quantifier { universal, abstraction } = shape(prefix.body)
            && *kind.get_or_insert(universal) == universal
            && let Some(body) = body_of(abstraction)
        {
            prefix.binders.push(abstraction);
            prefix.body = body;
        }
        prefix
    }

    /// A variable for each binder, named by `rename` from the binder's own name.
    pub fn variables(&self, mut rename: impl FnMut(&str) -> String) -> Vec<Term> {
        self.binders.iter().filter_map(|binder| variable_for(binder, &mut rename)).collect()
    }

    /// The patterns of the triggers directly below the binders, and the formula below those.
    pub fn triggers(&self) -> (Args<'a>, &'a Term) {
        let (mut patterns, mut formula) = (Args::new(), self.body);
        while let Shape::Trigger { pattern, body } = shape(formula) {
            patterns.push(pattern);
            formula = body;
        }
        (patterns, formula)
    }
}

/// A free variable that can stand for the bound variable of an abstraction.
pub fn variable_for(abstraction: &Term, rename: impl FnOnce(&str) -> String) -> Option<Term> {
    let Kind::Abs(name, _) = abstraction.kind() else { return None };
    Some(Term::var(rename(name), abstraction.ty().as_fun()?.0))
}
