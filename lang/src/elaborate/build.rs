//! The third pass: from a settled draft to a kernel term.

use std::cell::Cell;
use std::rc::Rc;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use holm_logic::kernel::Binders;
use holm_logic::{Const, Term, Type};
use holm_syntax::ast::Span;

use super::unify::Ty;
use super::{Draft, Elaborator, letter, type_too_large};
use crate::diagnostic::{Diagnostic, Result};
use crate::names;

/// What a variable of the text stands for.
#[derive(Clone)]
pub(super) enum Value<'d> {
    /// The variable of the binder that has this many binders around it.
    Bound(u32, Type),
    /// The scrutinee of a `match`, or a part of it. Each use would build it again, so it keeps the
    /// latest result, with the number of binders that were around that.
    Draft(&'d Draft, Rc<Cell<Option<(u32, Term)>>>),
}

impl<'d> Value<'d> {
    pub fn of(draft: &'d Draft) -> Self {
        Self::Draft(draft, Rc::default())
    }
}

/// Builds one term.
pub(super) struct Builder<'b, 'e, 'd> {
    pub elaborator: &'b mut Elaborator<'e>,
    /// By variable. One with no value is a declaration's parameter, and stays free.
    pub values: Vec<Option<Value<'d>>>,
    /// Those around the part being built.
    pub binders: Binders,
    /// How many cases the matches have been split into so far.
    pub cases: usize,
    span: Span,
}

impl Elaborator<'_> {
    pub(super) fn build(&mut self, draft: &Draft, span: Span) -> Result<Term> {
        let values = vec![None; self.variables.len()];
        let binders = Binders::default();
        let term = Builder { elaborator: self, values, binders, cases: 0, span }.term(draft);
        if self.types.has_overflowed() { Err(type_too_large(span)) } else { term }
    }

    /// The kernel type. An unknown becomes a type variable that nothing else mentions.
    pub(super) fn fix(&mut self, ty: Ty) -> Type {
        for unknown in self.types.unknowns(ty) {
            if self.types.view(unknown).is_some() {
                continue;
            }
            let mark = if self.is_open { "?" } else { "" };
            let variable = loop {
                let variable = Type::var(format!("{mark}{}", letter(self.letters_tried)));
                self.letters_tried += 1;
                if !self.mentioned.contains(&variable) {
                    break variable;
                }
            };
            let rigid = self.types.known(&variable);
            self.types.unify(unknown, rigid);
            self.invented.push(variable);
        }
        self.types.finish(ty)
    }

    /// A variable of the text, as a free variable.
    pub(super) fn free(&mut self, variable: usize) -> Term {
        let ty = self.fix(self.variables[variable].ty);
        Term::var(self.variables[variable].name.as_str(), &ty)
    }

    pub(super) fn hole(&mut self, index: usize) -> Term {
        Term::var(format!("?{}", index + 1), &self.fix(self.holes[index].0))
    }
}

impl<'d> Builder<'_, '_, 'd> {
    /// Reports what the kernel refuses, such as a term that is too deep.
    pub fn checked<T>(
        &self,
        result: std::result::Result<T, impl Into<holm_logic::Error>>,
    ) -> Result<T> {
        result
            .map_err(|error| Diagnostic::from_logic(self.span, &error.into(), self.elaborator.env))
    }

    pub fn apply(&self, function: Term, arguments: &[Term]) -> Result<Term> {
        self.checked(
            arguments.iter().try_fold(function, |function, argument| function.app(argument)),
        )
    }

    /// A constant applied to arguments, at the instance that gives `result`.
    pub fn call(&self, constant: &Const, arguments: &[Term], result: &Type) -> Result<Term> {
        let ty = arguments.iter().rfold(result.clone(), |range, x| Type::fun(x.ty(), &range));
        self.apply(self.checked(Term::constant(constant, &ty))?, arguments)
    }

    /// The library's constant behind some notation.
    pub fn builtin(&self, name: &str) -> Result<Const> {
        names::notation(self.elaborator.env, name)
            .ok_or_else(|| names::undefined_notation(name, self.span))
    }

    pub fn value(&mut self, value: &Value<'d>) -> Result<Term> {
        let depth = self.binders.depth();
        match value {
            Value::Bound(level, ty) => self.checked(Term::bound(depth - level - 1, ty)),
            Value::Draft(draft, latest) => {
                let known = latest.take().filter(|(own, term)| *own == depth || term.loose() == 0);
                let term = known.map_or_else(|| self.term(draft), |(_, term)| Ok(term))?;
                latest.set(Some((depth, term.clone())));
                Ok(term)
            }
        }
    }

    pub fn term(&mut self, draft: &'d Draft) -> Result<Term> {
        self.elaborator.may_go_on(self.span)?;
        crate::stack::deeper(|| match draft {
            Draft::Term(term) => Ok(term.clone()),
            Draft::Variable(variable) => self.variable(*variable),
            Draft::Constant(..) | Draft::Choice(_) => self.head(draft),
            Draft::Field(..) => self.application(draft, &[]),
            Draft::Apply(function, arguments) => self.application(function, arguments),
            Draft::Lambda(variable, body) => self.lambda(*variable, body),
            Draft::Collection(constants, items) => self.collection(constants, items),
            Draft::Number(value, ty, span) => self.numeral(value, *ty, *span),
            Draft::Hole(index) => Ok(self.elaborator.hole(*index)),
            Draft::Match(cases) => self.compile(cases),
            Draft::Update(constructor, base, fields) => self.update(constructor, base, fields),
        })
    }

    fn variable(&mut self, variable: usize) -> Result<Term> {
        match self.values[variable].clone() {
            Some(value) => self.value(&value),
            None => Ok(self.elaborator.free(variable)),
        }
    }

    /// Goes under a binder, and gives its variable.
    pub fn enter(&mut self, ty: &Type) -> Value<'d> {
        self.binders.enter(ty);
        Value::Bound(self.binders.depth() - 1, ty.clone())
    }

    /// Leaves the innermost binder, and gives its abstraction.
    pub fn leave(&mut self, name: String, body: Term) -> Result<Term> {
        let abstraction = self.binders.leave(name, body);
        self.checked(abstraction)
    }

    fn lambda(&mut self, variable: usize, body: &'d Draft) -> Result<Term> {
        let ty = self.elaborator.fix(self.elaborator.variables[variable].ty);
        self.values[variable] = Some(self.enter(&ty));
        let body = self.term(body)?;
        self.leave(self.binder_name(variable).into(), body)
    }

    fn collection(&mut self, [add, empty]: &[Draft; 2], items: &'d [Draft]) -> Result<Term> {
        let add = self.head(add)?;
        let items = items.iter().map(|item| self.term(item)).collect::<Result<Vec<_>>>()?;
        let empty = self.head(empty)?;
        self.checked(items.iter().try_rfold(empty, |rest, item| add.app(item)?.app(&rest)))
    }

    pub fn binder_name(&self, variable: usize) -> &str {
        match self.elaborator.variables[variable].name.as_str() {
            "_" => "x",
            name => name,
        }
    }

    /// A constant, perhaps with the parameters of its section, or a function being defined.
    pub fn head(&mut self, draft: &Draft) -> Result<Term> {
        match draft {
            Draft::Constant(constant, ty) => {
                let ty = self.elaborator.fix(*ty);
                self.checked(Term::constant(constant, &ty))
            }
            Draft::Choice(choice) => {
                self.head(&self.elaborator.choices[*choice].made().draft.clone())
            }
            Draft::Variable(function) => Ok(self.elaborator.free(*function)),
            Draft::Term(parameter) => Ok(parameter.clone()),
            Draft::Apply(function, parameters) => {
                let (function, parameter) = (self.head(function)?, self.head(&parameters[0])?);
                self.apply(function, &[parameter])
            }
            _ => unreachable!("a name means a constant or a function being defined"),
        }
    }

    fn application(&mut self, function: &'d Draft, arguments: &'d [Draft]) -> Result<Term> {
        let mut arguments: Vec<_> = arguments.iter().collect();
        let mut term = match function {
            Draft::Field(choice, owner) => self.method(*choice, owner, &mut arguments),
            _ => self.term(function),
        }?;
        for argument in arguments {
            let argument = self.term(argument)?;
            term = self.apply(term, &[argument])?;
        }
        Ok(term)
    }

    /// The function of `owner.name`. The owner takes its place among the `arguments`.
    fn method(
        &mut self,
        index: usize,
        owner: &'d Draft,
        arguments: &mut Vec<&'d Draft>,
    ) -> Result<Term> {
        let choice = &self.elaborator.choices[index];
        let position = choice.made().position;
        if position > arguments.len() {
            let message = format!("`{}` needs {position} more argument(s) here", choice.shown);
            return Err(Diagnostic::new(choice.span, message));
        }
        arguments.insert(position, owner);
        self.head(&Draft::Choice(index))
    }

    fn update(
        &mut self,
        constructor: &Draft,
        base: &'d Draft,
        fields: &'d [std::result::Result<Draft, Draft>],
    ) -> Result<Term> {
        let (mut record, base) = (self.head(constructor)?, [self.term(base)?]);
        for field in fields {
            let value = match field {
                Ok(value) => self.term(value)?,
                Err(selector) => self.head(selector).and_then(|get| self.apply(get, &base))?,
            };
            record = self.apply(record, &[value])?;
        }
        Ok(record)
    }

    /// A `nat` in binary, under `T.of_nat` for any other type `T`.
    fn numeral(&mut self, value: &UBig, ty: Ty, span: Span) -> Result<Term> {
        let (ty, env) = (self.elaborator.fix(ty), self.elaborator.env);
        let mut number = self.builtin("nat.zero")?.term();
        if *value != UBig::ZERO {
            let digits = [self.builtin("nat.bit0")?.term(), self.builtin("nat.bit1")?.term()];
            for place in (0..value.bit_len()).rev() {
                number = self.checked(digits[usize::from(value.bit(place))].app(&number))?;
            }
        }
        if *number.ty() == ty {
            return Ok(number);
        }
        let casts =
            ty.as_app().map(|(op, _)| names::versions(env, &format!("{}.of_nat", op.name())));
        let number = [number];
        casts.iter().flatten().find_map(|cast| self.call(cast, &number, &ty).ok()).ok_or_else(
            || {
                let ty = crate::print::Printer::new(env).ty(&ty);
                Diagnostic::new(span, format!("this is a number, but `{ty}` is expected here"))
            },
        )
    }
}
