//! Constants, type operators, and the two principles that define them.
//!
//! A defined thing is identified by its name *and* its definition. Defining a name again in
//! another way makes another thing, so no earlier theorem can speak of it.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use crate::table::{Interned, hash_text, mix};
use crate::theorem::Conclusion;
use crate::{Error, Kind, Name, Result, Step, Term, Thm, Type};

/// A constant, with its most general type.
#[derive(Clone, PartialEq, Eq)]
pub struct Const(Rc<ConstNode>);

#[derive(PartialEq, Eq)]
struct ConstNode {
    hash: u64,
    name: Name,
    ty: Type,
    origin: Origin,
}

/// What a constant means.
#[derive(PartialEq, Eq)]
pub enum Origin {
    /// Equality.
    Equality,
    /// Hilbert's choice operator.
    Select,
    /// An abbreviation for this closed term.
    Defined(Term),
    /// The map from representatives into a defined type.
    Abs(TypeOp),
    /// The map from a defined type to its representatives.
    Rep(TypeOp),
}

/// A defined type operator.
#[derive(Clone)]
pub struct TypeOp(Rc<(u64, Subtype)>);

/// A new type as the part of an old one where a predicate holds.
#[derive(Clone)]
pub struct Subtype {
    /// The name of the type operator.
    pub name: Name,
    /// The name of the map into the new type.
    pub abs_name: Name,
    /// The name of the map out of it.
    pub rep_name: Name,
    /// The predicate's type variables, in the order of the operator's arguments.
    pub parameters: Vec<Type>,
    /// `⊢ predicate t`, for any term `t`.
    pub witness: Thm,
}

thread_local! {
    static EQUALITY: Const = {
        let a = Type::var("a");
        Const::new("=".into(), Type::fun(&a, &Type::fun(&a, &Type::bool())), Origin::Equality)
    };
}

impl Const {
    fn new(name: Name, ty: Type, origin: Origin) -> Self {
        let meaning = match &origin {
            Origin::Equality | Origin::Select => 0,
            Origin::Defined(body) => body.structural_hash(),
            Origin::Abs(operator) | Origin::Rep(operator) => operator.structural_hash(),
        };
        Self(Rc::new(ConstNode { hash: mix(hash_text(&name), meaning), name, ty, origin }))
    }

    /// `= : 'a -> 'a -> bool`.
    pub fn equality() -> Self {
        EQUALITY.with(Self::clone)
    }

    /// `select : ('a -> bool) -> 'a`.
    pub fn select() -> Self {
        let a = Type::var("a");
        Self::new("select".into(), Type::fun(&Type::fun(&a, &Type::bool()), &a), Origin::Select)
    }

    /// Defines a constant as a closed term whose type shows all its type variables.
    pub fn define(name: impl Into<Name>, body: &Term) -> Result<Self> {
        let mut shown = Vec::new();
        body.ty().collect_variables(&mut shown);
        require_closed(body, &shown)?;
        Ok(Self::new(name.into(), body.ty().clone(), Origin::Defined(body.clone())))
    }

    /// Derives `⊢ c = body` for a defined constant, and `⊢ c = c` for any other.
    pub fn definition(&self) -> Result<Thm> {
        let Origin::Defined(body) = self.origin() else { return Thm::refl(&self.term()) };
        let conclusion = Conclusion::equation(self.term(), body.clone())?;
        Ok(Thm::outright(conclusion, || Step::Definition(self.clone())))
    }

    /// This constant at its most general type.
    pub fn term(&self) -> Term {
        Term::intern(Kind::Const(self.clone()), self.ty())
    }

    /// The name. Different constants may share one.
    #[inline]
    pub fn name(&self) -> &Name {
        &self.0.name
    }

    /// The most general type.
    #[inline]
    pub fn ty(&self) -> &Type {
        &self.0.ty
    }

    /// What this constant means.
    #[inline]
    pub fn origin(&self) -> &Origin {
        &self.0.origin
    }

    #[inline]
    pub(crate) fn structural_hash(&self) -> u64 {
        self.0.hash
    }
}

impl TypeOp {
    /// Defines a type, given that its closed predicate holds of something.
    pub fn define(subtype: Subtype) -> Result<Self> {
        let Subtype { name, parameters, witness, .. } = &subtype;
        if let Some(hypothesis) = witness.hyps().first() {
            return Err(Error::WitnessHasHypothesis(hypothesis.clone()));
        }
        let claim = witness.concl();
        let (predicate, _) = claim.as_app().ok_or_else(|| Error::NotAWitness(claim.clone()))?;
        let used = require_closed(predicate, parameters)?;
        for (place, parameter) in parameters.iter().enumerate() {
            if !used.contains(parameter) || parameters[..place].contains(parameter) {
                return Err(Error::BadTypeParameter(parameter.clone()));
            }
        }
        Ok(Self(Rc::new((mix(hash_text(name), predicate.structural_hash()), subtype))))
    }

    /// How this type was defined.
    pub fn subtype(&self) -> &Subtype {
        &self.0.1
    }

    /// The name. Different operators may share one.
    pub fn name(&self) -> &Name {
        &self.subtype().name
    }

    /// The number of arguments.
    pub fn arity(&self) -> usize {
        self.subtype().parameters.len()
    }

    /// This operator applied to its own parameters.
    pub fn ty(&self) -> Type {
        Type::app(self, self.subtype().parameters.clone()).expect("the arity counts the parameters")
    }

    /// The predicate that picks the representatives.
    pub fn predicate(&self) -> &Term {
        self.predicate_and_member().0
    }

    fn predicate_and_member(&self) -> (&Term, &Term) {
        self.subtype().witness.concl().as_app().expect("the witness was checked")
    }

    /// The map from representatives into the type.
    pub fn abs(&self) -> Const {
        let ty = Type::fun(self.predicate_and_member().1.ty(), &self.ty());
        Const::new(self.subtype().abs_name.clone(), ty, Origin::Abs(self.clone()))
    }

    /// The map from the type to its representatives.
    pub fn rep(&self) -> Const {
        let ty = Type::fun(&self.ty(), self.predicate_and_member().1.ty());
        Const::new(self.subtype().rep_name.clone(), ty, Origin::Rep(self.clone()))
    }

    /// Derives `⊢ (λa. abs (rep a)) = (λa. a)`.
    pub fn abs_rep(&self) -> Result<Thm> {
        let a = Term::var("a", &self.ty());
        let round_trip = self.abs().term().app(&self.rep().term().app(&a)?)?;
        let conclusion = Conclusion::equation(Term::abs(&a, &round_trip)?, Term::abs(&a, &a)?)?;
        Ok(self.subtype().witness.follows(conclusion, || Step::AbsRep(self.clone())))
    }

    /// Derives `⊢ (λr. rep (abs r) = r) = (λr. predicate r)`.
    pub fn rep_abs(&self) -> Result<Thm> {
        let (predicate, member) = self.predicate_and_member();
        let r = Term::var("r", member.ty());
        let returns = self.rep().term().app(&self.abs().term().app(&r)?)?.equals(&r)?;
        let conclusion =
            Conclusion::equation(Term::abs(&r, &returns)?, Term::abs(&r, &predicate.app(&r)?)?)?;
        Ok(self.subtype().witness.follows(conclusion, || Step::RepAbs(self.clone())))
    }

    #[inline]
    pub(crate) fn structural_hash(&self) -> u64 {
        self.0.0
    }

    /// All that the operator's meaning depends on. The witness only shows that it has one.
    fn identity(&self) -> ([&Name; 3], &[Type], &Term) {
        let Subtype { name, abs_name, rep_name, parameters, .. } = self.subtype();
        ([name, abs_name, rep_name], parameters, self.predicate())
    }
}

/// Checks that `term` has no variable but the types in `shown`, and returns those that it uses.
fn require_closed(term: &Term, shown: &[Type]) -> Result<Vec<Type>> {
    term.require_no_loose()?;
    if let Some(variable) = term.find_free(u64::MAX, |_| true) {
        return Err(Error::FreeInDefinition(variable.clone()));
    }
    let used = term.type_variables();
    match used.iter().find(|variable| !shown.contains(variable)) {
        Some(hidden) => Err(Error::HiddenTypeVariable(hidden.clone())),
        None => Ok(used),
    }
}

impl PartialEq for TypeOp {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
            || self.0.0 == other.0.0 && self.identity() == other.identity()
    }
}

impl Eq for TypeOp {}

impl Hash for TypeOp {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.structural_hash());
    }
}

impl Hash for Const {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.structural_hash());
    }
}

impl fmt::Debug for TypeOp {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl fmt::Debug for Const {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}
