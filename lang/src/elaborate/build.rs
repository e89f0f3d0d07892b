//! The third pass: from a settled draft to a kernel term.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use holm_logic::{Const, Term, Type};
use holm_syntax::ast::Span;

use super::unify::Ty;
use super::{Draft, Elaborator, letter};
use crate::diagnostic::{Diagnostic, Result};
use crate::names;

/// What a variable of the text stands for.
#[derive(Clone)]
pub(super) enum Value<'d> {
    /// The variable of the binder that has this many binders around it.
    Bound(u32, Type),
    /// The scrutinee of a `match`, or a part of it.
    Draft(&'d Draft),
}

/// Builds one term.
pub(super) struct Builder<'b, 'e, 'd> {
    pub elaborator: &'b mut Elaborator<'e>,
    /// By variable. One with no value is a declaration's parameter, and stays free.
    pub values: Vec<Option<Value<'d>>>,
    /// How many binders are around the part being built.
    pub depth: u32,
    /// How many cases the matches have been split into so far.
    pub cases: usize,
    span: Span,
}

impl Elaborator<'_> {
    pub(super) fn build(&mut self, draft: &Draft, span: Span) -> Result<Term> {
        let values = vec![None; self.variables.len()];
        Builder { elaborator: self, values, depth: 0, cases: 0, span }.term(draft)
    }

    /// The kernel type. An unknown becomes a type variable that nothing else mentions.
    pub(super) fn fix(&mut self, ty: Ty) -> Type {
        let mut unknowns = Vec::new();
        self.types.collect_unknowns(ty, &mut unknowns);
        for unknown in unknowns {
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
        self.types.export(ty, &mut |_| unreachable!("every unknown has just been fixed"))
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
        match value {
            Value::Bound(level, ty) => self.checked(Term::bound(self.depth - level - 1, ty)),
            Value::Draft(draft) => self.term(draft),
        }
    }

    pub fn term(&mut self, draft: &'d Draft) -> Result<Term> {
        self.elaborator.may_go_on(self.span)?;
        match draft {
            Draft::Term(term) => Ok(term.clone()),
            Draft::Variable(variable) => match self.values[*variable].clone() {
                Some(value) => self.value(&value),
                None => Ok(self.elaborator.free(*variable)),
            },
            Draft::Constant(..) | Draft::Choice(_) => self.head(draft),
            Draft::Field(..) => self.application(draft, &[]),
            Draft::Apply(function, arguments) => self.application(function, arguments),
            Draft::Lambda(variable, body) => {
                let ty = self.elaborator.fix(self.elaborator.variables[*variable].ty);
                self.values[*variable] = Some(Value::Bound(self.depth, ty.clone()));
                self.depth += 1;
                let body = self.term(body)?;
                self.depth -= 1;
                self.checked(Term::lambda(self.binder_name(*variable), &ty, &body))
            }
            Draft::Number(value, ty, span) => self.numeral(value, *ty, *span),
            Draft::Hole(index) => Ok(self.elaborator.hole(*index)),
            Draft::Match(cases) => self.compile(cases),
            Draft::Update(constructor, base, fields) => self.update(constructor, base, fields),
        }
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
        let function = match function {
            Draft::Field(index, owner) => {
                let choice = &self.elaborator.choices[*index];
                let position = choice.made().position;
                if position > arguments.len() {
                    let message =
                        format!("`{}` needs {position} more argument(s) here", choice.shown);
                    return Err(Diagnostic::new(choice.span, message));
                }
                arguments.insert(position, owner);
                self.head(&Draft::Choice(*index))?
            }
            _ => self.term(function)?,
        };
        let arguments = arguments.into_iter().map(|argument| self.term(argument));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        self.apply(function, &arguments)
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
