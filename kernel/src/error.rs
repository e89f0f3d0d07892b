//! Why the kernel refused.

use crate::{Const, Term, Type, TypeOp};

/// The result of a kernel operation.
pub type Result<T> = std::result::Result<T, Error>;

/// A refused operation, with what was wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// A type operator got another number of arguments than it takes.
    WrongArity { operator: TypeOp, given: usize },
    /// A term is applied to an argument that it does not take.
    BadApplication { function: Term, argument: Term },
    /// A term does not have the type that its place needs.
    WrongType { term: Term, expected: Type },
    /// A constant is used at a type that is no instance of its own.
    NotAnInstance { constant: Const, ty: Type },
    /// A variable was needed.
    NotAVariable(Term),
    /// A type variable was needed.
    NotATypeVariable(Type),
    /// A term has a bound variable without its binder.
    LooseVariable(Term),
    /// A term is nested deeper than [`crate::MAX_DEPTH`].
    TooDeep,
    /// An equation was needed.
    NotAnEquation(Term),
    /// An abstraction applied to an argument was needed.
    NotARedex(Term),
    /// Two equations do not meet.
    MiddleTermsDiffer { left: Term, right: Term },
    /// A theorem does not prove the left side of the equation that it is used with.
    PremiseDiffers { expected: Term, found: Term },
    /// A variable to be bound is free in a hypothesis.
    FreeInHypothesis { variable: Term, hypothesis: Term },
    /// A definition has a free variable.
    FreeInDefinition(Term),
    /// A definition depends on a type variable that the defined thing does not show.
    HiddenTypeVariable(Type),
    /// A type definition lists a parameter twice, or one that its predicate lacks.
    BadTypeParameter(Type),
    /// A type definition's witness has a hypothesis.
    WitnessHasHypothesis(Term),
    /// A type definition's witness is not a predicate applied to a term.
    NotAWitness(Term),
}
