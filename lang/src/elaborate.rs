//! From the syntax tree to kernel types and terms. This decides what a statement means: it is trusted.
//!
//! There are three passes. `infer` makes a [`Draft`], whose types may hold unknowns. `choose`
//! and `settle` decide what each overloaded name means. `build` makes the kernel term, with `matches` compiling
//! each `match` to the `T.case` constants.

mod build;
mod choose;
mod declarations;
mod infer;
mod matches;
mod patterns;
mod records;
mod scope;
mod settle;
mod types;
mod unify;

use dashu_int::UBig;
use holm_logic::{Const, Env, Map, Term, Type, interrupt};
use holm_syntax::ast::{self, Span};
use holm_syntax::limits::{self, MAX_NESTING};

pub use crate::names::did_you_mean;
pub(crate) use declarations::taken;
pub use declarations::{
    Definition, Inductive, Statement, arguments, definitions, inductives, parameters, statement,
};
pub use types::{Pending, ty, ty_with};

use crate::diagnostic::{Diagnostic, Result};
use choose::Choice;
use patterns::Match;
use scope::Scope;
use unify::{Ty, Unifier};

/// Elaborates a term. `locals` are the free variables in scope, and a later one hides an earlier.
pub fn term(
    env: &Env,
    locals: &[Term],
    written: &ast::Term,
    expected: Option<&Type>,
) -> Result<Term> {
    let mut elaborator = Elaborator::new(env, locals);
    let draft = elaborator.whole(written, expected, &[])?;
    elaborator.refuse_holes()?;
    elaborator.build(&draft, written.span)
}

/// A term that is still to be matched against another.
pub struct Open {
    pub term: Term,
    /// A new variable for each `_`, from left to right.
    pub holes: Vec<Term>,
    /// A new type variable for each type that nothing fixed.
    pub type_holes: Vec<Type>,
}

/// Elaborates a term that may hold `_`. The `flexible` variables of `expected` stand for any type.
pub fn open_term(
    env: &Env,
    locals: &[Term],
    written: &ast::Term,
    expected: Option<&Type>,
    flexible: &[Type],
) -> Result<Open> {
    let mut elaborator = Elaborator::new(env, locals);
    elaborator.is_open = true;
    let draft = elaborator.whole(written, expected, flexible)?;
    let term = elaborator.build(&draft, written.span)?;
    let holes = (0..elaborator.holes.len()).map(|index| elaborator.hole(index)).collect();
    Ok(Open { term, holes, type_holes: elaborator.invented })
}

/// A term whose types and overloaded names may not be settled yet.
#[derive(Clone)]
enum Draft {
    Term(Term),
    /// An index into [`Elaborator::variables`].
    Variable(usize),
    Constant(Const, Ty),
    /// An index into [`Elaborator::choices`].
    Choice(usize),
    /// `owner.name`, by the choice for `name`.
    Field(usize, Box<Draft>),
    Apply(Box<Draft>, Vec<Draft>),
    Lambda(usize, Box<Draft>),
    /// The constant that adds an element and the one that has none, and the elements.
    Collection(Box<[Draft; 2]>, Vec<Draft>),
    Number(UBig, Ty, Span),
    /// An index into [`Elaborator::holes`].
    Hole(usize),
    Match(Box<Match>),
    /// A record's constructor, the old record, and each field's new value, or else its selector.
    Update(Box<Draft>, Box<Draft>, Vec<std::result::Result<Draft, Draft>>),
}

impl Draft {
    fn apply(self, arguments: Vec<Draft>) -> Draft {
        Draft::Apply(self.into(), arguments)
    }
}

/// A variable that the text itself introduces.
struct Variable {
    name: String,
    ty: Ty,
}

/// The state of one elaboration.
struct Elaborator<'e> {
    env: &'e Env,
    locals: Map<&'e str, &'e Term>,
    types: Unifier,
    variables: Vec<Variable>,
    scope: Scope,
    /// How deep in the text inference is.
    depth: usize,
    /// How many arms of `match`es have been inferred. One with several patterns counts for each.
    arms: usize,
    /// The functions being defined, which are looked up as constants are.
    recursive: Vec<usize>,
    choices: Vec<Choice>,
    /// The types of the numerals.
    numerals: Vec<Ty>,
    holes: Vec<(Ty, Span)>,
    /// The type variables that the text or its context mention.
    mentioned: Vec<Type>,
    /// The type variables made for types that nothing fixed.
    invented: Vec<Type>,
    /// How many names have been tried for those.
    letters_tried: usize,
    is_open: bool,
}

impl<'e> Elaborator<'e> {
    fn new(env: &'e Env, locals: &'e [Term]) -> Self {
        let mut mentioned = Vec::new();
        locals.iter().for_each(|local| local.ty().collect_variables(&mut mentioned));
        Elaborator {
            env,
            locals: locals.iter().filter_map(|own| Some((&**own.as_var()?, own))).collect(),
            types: Unifier::default(),
            variables: Vec::new(),
            scope: Scope::default(),
            depth: 0,
            arms: 0,
            recursive: Vec::new(),
            choices: Vec::new(),
            numerals: Vec::new(),
            holes: Vec::new(),
            mentioned,
            invented: Vec::new(),
            letters_tried: 0,
            is_open: false,
        }
    }

    /// Infers a term that stands alone, and settles its choices.
    fn whole(&mut self, term: &ast::Term, ty: Option<&Type>, flexible: &[Type]) -> Result<Draft> {
        let expected = match ty {
            Some(ty) => {
                ty.collect_variables(&mut self.mentioned);
                self.types.flexible(ty, flexible)
            }
            None => self.types.unknown(),
        };
        let draft = self.infer(term, expected)?;
        self.settle()?;
        Ok(draft)
    }

    fn refuse_holes(&self) -> Result<()> {
        let Some(&(ty, span)) = self.holes.first() else { return Ok(()) };
        let message =
            format!("nothing can fill this `_`: write a term of type `{}`", self.show([ty])[0]);
        Err(Diagnostic::new(span, message))
    }

    /// A written type, or an unknown if none is written.
    fn annotation(&mut self, written: Option<&ast::Type>) -> Result<Ty> {
        let Some(written) = written else { return Ok(self.types.unknown()) };
        let mut holes = Vec::new();
        let ty = types::convert(self.env, written, &|_, _| None, &mut |_| {
            holes.push(Type::var(format!("_{}", holes.len())));
            Ok(holes[holes.len() - 1].clone())
        })?;
        ty.collect_variables(&mut self.mentioned);
        Ok(self.types.flexible(&ty, &holes))
    }

    /// Makes a variable and brings it into scope.
    fn introduce(&mut self, name: &str, ty: Ty) -> usize {
        self.variables.push(Variable { name: name.into(), ty });
        self.scope.push(name, self.variables.len() - 1);
        self.variables.len() - 1
    }

    /// Types for a message, with the same letter for the same unknown.
    fn show<const N: usize>(&self, types: [Ty; N]) -> [String; N] {
        let mut letters = Map::default();
        for unknown in types.iter().flat_map(|&ty| self.types.unknowns(ty)) {
            let next = letters.len();
            letters.entry(unknown).or_insert(next);
        }
        let mut name = |unknown| Type::var(format!("?{}", letter(letters[&unknown])));
        let printer = crate::print::Printer::new(self.env);
        types.map(|ty| printer.ty(&self.types.export(ty, &mut name)))
    }

    /// Fails if the work has been interrupted, or a type has grown too large.
    fn may_go_on(&self, span: Span) -> Result<()> {
        if self.types.has_overflowed() {
            return Err(type_too_large(span));
        }
        interrupt::check().map_err(|error| Diagnostic::from_logic(span, &error, self.env))
    }

    /// Runs `work` on a part of the text that lies this many `levels` deeper.
    fn nested<T>(
        &mut self,
        span: Span,
        levels: usize,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.descend(span, levels)?;
        let result = crate::stack::deeper(|| work(self));
        self.depth -= levels;
        result
    }

    fn descend(&mut self, span: Span, levels: usize) -> Result<()> {
        self.may_go_on(span)?;
        self.depth += levels;
        if self.depth > MAX_NESTING {
            return Err(Diagnostic::new(span, limits::too_deep()));
        }
        Ok(())
    }

    /// Requires that what stands at `span`, of type `found`, has the type `expected`.
    fn require(&mut self, span: Span, found: Ty, expected: Ty) -> Result<()> {
        if self.types.unify(found, expected) {
            return Ok(());
        } else if self.types.has_overflowed() {
            return Err(type_too_large(span));
        }
        let is_function = |ty| self.types.as_function(ty).is_some();
        let lacks_argument = is_function(found) && !is_function(expected);
        let [found, expected] = self.show([found, expected]);
        let message = format!("this has type `{found}`, but `{expected}` is expected here");
        let error = Diagnostic::new(span, message);
        let cast = match (found.as_str(), expected.as_str()) {
            ("nat", "int") => "int.of_nat",
            ("int", "nat") => "int.to_nat",
            ("nat", "real") => "real.of_nat",
            ("int", "real") => "real.of_int",
            ("real", "int") => "real.floor",
            (a, b) if a.starts_with('?') || b.starts_with('?') => {
                return Err(error.note("a type cannot contain itself"));
            }
            _ if lacks_argument => return Err(error.note("an argument may be missing")),
            _ => return Err(error),
        };
        Err(error.note(format!("numbers are never converted silently: `{cast}` does it")))
    }
}

/// `a` to `z`, then `a1` and so on.
fn letter(index: usize) -> String {
    let letter = char::from(b'a' + (index % 26) as u8);
    if index < 26 { letter.into() } else { format!("{letter}{}", index / 26) }
}

fn type_too_large(span: Span) -> Diagnostic {
    let limit = unify::MAX_TYPE_SIZE;
    Diagnostic::new(span, format!("this type has more than {limit} parts, which is the limit"))
}
