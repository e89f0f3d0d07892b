//! The first pass: type inference, from the syntax tree to a draft.

use dashu_int::UBig;
use dashu_int::ops::Gcd;
use holm_syntax::ast::{self, Binder, Quantifier, Span, TermKind};

use super::unify::{MAX_TYPE_SIZE, Ty};
use super::{Draft, Elaborator};
use crate::diagnostic::{Diagnostic, Result};
use crate::names;
use crate::notation::{self, Grouped, Meaning, Operator, Shape};

/// A draft and its type.
pub(super) type Typed = (Draft, Ty);

impl Elaborator<'_> {
    /// Drafts a term, which must have the type `expected`.
    pub(super) fn infer(&mut self, term: &ast::Term, expected: Ty) -> Result<Draft> {
        // Operators and binders count for themselves.
        let is_counted =
            matches!(term.kind, TermKind::Chain(_) | TermKind::Bind(..) | TermKind::Let(..));
        self.nested(term.span, (!is_counted).into(), |this| this.form(term, expected))
    }

    fn form(&mut self, term: &ast::Term, expected: Ty) -> Result<Draft> {
        let span = term.span;
        let typed = match &term.kind {
            TermKind::Chain(links) => return self.chain(links, expected),
            TermKind::Match(scrutinee, arms) => {
                return self.match_(scrutinee, arms, expected, span);
            }
            TermKind::Let(binder, value, body) => {
                return self.let_in(binder, value, body, expected);
            }
            TermKind::Record(base, fields) => self.record(base.as_deref(), fields, expected, span),
            TermKind::If(test, yes, no) => self.conditional([test, yes, no], expected, span),
            TermKind::Apply(head, arguments) => self.application(head, arguments),
            TermKind::Bind(Quantifier::Fun, binders, body) => self.lambda(binders, body, expected),
            TermKind::Bind(kind, binders, body) => self.quantified(*kind, binders, body, span),
            _ => self.simple(term),
        };
        self.expecting(typed, expected, span)
    }

    fn expecting(&mut self, typed: Result<Typed>, expected: Ty, span: Span) -> Result<Draft> {
        let (draft, ty) = typed?;
        self.require(span, ty, expected)?;
        Ok(draft)
    }

    fn chain(&mut self, links: &[ast::Link], expected: Ty) -> Result<Draft> {
        self.grouped(&notation::group(self.env, links)?, expected)
    }

    fn application(&mut self, head: &ast::Term, arguments: &[ast::Term]) -> Result<Typed> {
        let function = self.typed(head)?;
        self.call(function, arguments, head.span)
    }

    /// The branches profit from the type that is expected of the whole.
    fn conditional(&mut self, parts: [&ast::Term; 3], expected: Ty, span: Span) -> Result<Typed> {
        let function = self.builtin("ite", span)?;
        let range = |ty, _| Some(self.types.as_function(ty)?.1);
        if let Some(result) = parts.iter().try_fold(function.1, range) {
            self.types.unify(result, expected);
        }
        self.call(function, parts, span)
    }

    /// Drafts a term of any type.
    pub(super) fn typed(&mut self, term: &ast::Term) -> Result<Typed> {
        let ty = self.types.unknown();
        Ok((self.infer(term, ty)?, ty))
    }

    /// The forms that learn nothing from the expected type.
    fn simple(&mut self, term: &ast::Term) -> Result<Typed> {
        let span = term.span;
        let misplaced = |message| Err(Diagnostic::new(span, message));
        match &term.kind {
            TermKind::Name(name) => self.name(name, term),
            TermKind::Hole => {
                let ty = self.types.unknown();
                self.holes.push((ty, span));
                Ok((Draft::Hole(self.holes.len() - 1), ty))
            }
            TermKind::Number(value) => Ok(self.numeral(value.clone(), span)),
            TermKind::Decimal(digits, places) => self.decimal(digits, *places, span),
            TermKind::Char(c) => self.character(*c, span),
            TermKind::String(text) => {
                self.require_length(text.chars().count(), span)?;
                let element = self.character('\0', span)?.1;
                let chars = text.chars().map(|c| Ok(self.character(c, span)?.0));
                let chars = chars.collect::<Result<_>>()?;
                self.collection(["list.Cons", "list.Nil"], chars, element, span)
            }
            TermKind::List(items) | TermKind::Set(items) => {
                self.require_length(items.len(), span)?;
                let element = self.types.unknown();
                let items = items.iter().map(|item| self.infer(item, element));
                let items = items.collect::<Result<_>>()?;
                let is_list = matches!(term.kind, TermKind::List(_));
                let names =
                    if is_list { ["list.Cons", "list.Nil"] } else { ["set.insert", "set.empty"] };
                self.collection(names, items, element, span)
            }
            TermKind::Tuple(items) => self.tuple(items, span),
            TermKind::Operator(symbol) => self.section(symbol, span),
            TermKind::Field(owner, name) => self.field(owner, name),
            TermKind::Index(owner, index) => {
                let get = self.method("get", Shape::Lookup, ".[ ]", span);
                self.call(get, [&**owner, index], span)
            }
            TermKind::Ascribe(inner, ty) => {
                let ty = self.annotation(Some(ty))?;
                Ok((self.infer(inner, ty)?, ty))
            }
            TermKind::Alternatives(_) => misplaced("`|` belongs in a pattern; \"or\" is `\\/`"),
            TermKind::Reversed(_) => misplaced("`<-` reverses a rule, as in `rw [<- h]`"),
            _ => misplaced("`(name := value)` sets a tactic's option, and is no term"),
        }
    }

    /// The library's constant behind some notation.
    pub(super) fn builtin(&mut self, name: &str, span: Span) -> Result<Typed> {
        let constant = names::notation(self.env, name);
        let constant = constant.ok_or_else(|| names::undefined_notation(name, span))?;
        let ty = self.types.instance(constant.ty());
        Ok((Draft::Constant(constant, ty), ty))
    }

    /// The variable of this name, if one is in scope.
    pub(super) fn variable(&mut self, name: &str) -> Option<Typed> {
        if let Some(index) = self.scope.get(name) {
            return Some((Draft::Variable(index), self.variables[index].ty));
        }
        let local = *self.locals.get(name)?;
        Some((Draft::Term(local.clone()), self.types.known(local.ty())))
    }

    fn name(&mut self, name: &str, term: &ast::Term) -> Result<Typed> {
        if let Some(variable) = self.variable(name) {
            return Ok(variable);
        }
        let root = name.split_once('.').map(|(root, _)| root);
        let root_is_variable = root.is_some_and(|root| self.variable(root).is_some());
        if !root_is_variable && let Some(global) = self.global(name, term.span)? {
            return Ok(global);
        }
        if let Some((owner, field)) = term.as_field() {
            let is_constant = |end| !names::meanings(self.env, &name[..end]).is_empty();
            let is_type = root.is_some_and(|root| names::type_named(self.env, root).is_some());
            let mut dots = name.match_indices('.').skip(usize::from(is_type));
            if root_is_variable || dots.any(|(end, _)| is_constant(end)) {
                return self.field(&owner, &field);
            }
        }
        Err(self.unbound(name, term.span))
    }

    pub(super) fn unbound(&self, name: &str, span: Span) -> Diagnostic {
        let recursive = self.recursive.iter().map(|&index| self.variables[index].name.as_str());
        let mut locals: Vec<&str> = self.locals.keys().copied().collect();
        locals.sort_unstable();
        let nearby: Vec<&str> = self.scope.names(0).chain(recursive).chain(locals).collect();
        names::unknown_constant(self.env, name, span, &nearby)
    }

    fn field(&mut self, owner: &ast::Term, name: &ast::Name) -> Result<Typed> {
        let owner = self.typed(owner)?;
        self.projection(owner, name)
    }

    fn numeral(&mut self, value: UBig, span: Span) -> Typed {
        let ty = self.types.unknown();
        self.numerals.push(ty);
        (Draft::Number(value, ty, span), ty)
    }

    /// A decimal is a real fraction in its lowest terms.
    fn decimal(&mut self, digits: &UBig, places: usize, span: Span) -> Result<Typed> {
        let (divide, ty) = self.builtin("real.div", span)?;
        let real = self.types.split_function(ty).map_or(ty, |(domain, _)| domain);
        let scale = UBig::from(10_u8).pow(places);
        let common = digits.gcd(&scale);
        let number = |value| Draft::Number(value / &common, real, span);
        let parts = vec![number(digits), number(&scale)];
        Ok((if common == scale { number(digits) } else { divide.apply(parts) }, real))
    }

    fn character(&mut self, c: char, span: Span) -> Result<Typed> {
        let function = self.builtin("char.of_nat", span)?;
        let code = self.numeral(u32::from(c).into(), span);
        self.combine(function, vec![code], span)
    }

    /// Applies a function to arguments that are already drafted.
    pub(super) fn combine(
        &mut self,
        function: Typed,
        arguments: Vec<Typed>,
        span: Span,
    ) -> Result<Typed> {
        let (drafts, domains): (Vec<_>, Vec<_>) = arguments.into_iter().unzip();
        let range = self.types.unknown();
        let wanted = self.types.function(&domains, range);
        self.require(span, function.1, wanted)?;
        Ok((function.0.apply(drafts), range))
    }

    /// Applies a function to written arguments.
    pub(super) fn call<'t>(
        &mut self,
        function: Typed,
        arguments: impl IntoIterator<Item = &'t ast::Term>,
        span: Span,
    ) -> Result<Typed> {
        let arguments: Vec<_> = arguments.into_iter().map(Grouped::Operand).collect();
        self.call_grouped(function, &arguments.iter().collect::<Vec<_>>(), span)
    }

    fn call_grouped(
        &mut self,
        function: Typed,
        arguments: &[&Grouped],
        span: Span,
    ) -> Result<Typed> {
        let (function, whole) = function;
        let (mut ty, mut drafts) = (whole, Vec::with_capacity(arguments.len()));
        for argument in arguments {
            let Some((domain, range)) = self.types.split_function(ty) else {
                let mut error = self.surplus(whole, drafts.len(), span, argument.span());
                if let Grouped::Operand(ast::Term { kind: TermKind::List(items), .. }) = argument
                    && items.len() == 1
                {
                    error.notes.insert(0, "an element is written with a dot, as in `a.[i]`".into());
                } else if let Grouped::Operand(word) = argument {
                    error
                        .notes
                        .splice(..0, word.as_name().and_then(crate::names::habit).map(Into::into));
                }
                return Err(error);
            };
            drafts.push(self.grouped(argument, domain)?);
            ty = range;
        }
        if let Draft::Choice(choice) = function {
            self.try_choice(choice)?;
        }
        Ok((function.apply(drafts), ty))
    }

    fn surplus(&self, function: Ty, taken: usize, head: Span, argument: Span) -> Diagnostic {
        let [ty] = self.show([function]);
        if taken == 0 {
            let message = format!("this has type `{ty}`, so it takes no argument");
            return Diagnostic::new(head, message)
                .note("an operator or a `;` may be missing after it");
        }
        let message = format!("one argument too many: the function has type `{ty}`");
        Diagnostic::new(argument, message).note("parentheses, an operator or a `;` may be missing")
    }

    fn grouped(&mut self, chain: &Grouped, expected: Ty) -> Result<Draft> {
        let typed = match chain {
            Grouped::Operand(term) => return self.infer(term, expected),
            Grouped::Prefix(operator, span, operand) => self.nested(*span, 1, |this| {
                this.operation(*operator, operator.symbol, *span, &[operand])
            }),
            Grouped::Infix(symbol, span, _, operands) => self.nested(*span, 1, |this| {
                this.infix(symbol, symbol, *span, &[&operands[0], &operands[1]])
            }),
        };
        self.expecting(typed, expected, chain.span())
    }

    fn infix(
        &mut self,
        symbol: &str,
        shown: &str,
        span: Span,
        operands: &[&Grouped],
    ) -> Result<Typed> {
        let env = self.env;
        notation::with_infix(env, symbol, |operator| {
            self.operation(operator, shown, span, operands)
        })
        .unwrap_or_else(|| {
            Err(notation::unknown_operator(env, &ast::Name { text: symbol.into(), span }))
        })
    }

    fn operation(
        &mut self,
        operator: Operator,
        shown: &str,
        span: Span,
        operands: &[&Grouped],
    ) -> Result<Typed> {
        let function = match operator.meaning {
            Meaning::Constant(name) => self.builtin(name, span)?,
            Meaning::Method(name, shape) => self.method(name, shape, shown, span),
            Meaning::Function(name) => self.symbol_function(operator.symbol, name, span)?,
            Meaning::Iff => {
                let (equals, bool) = (self.builtin("=", span)?, self.types.bool());
                let connective = self.types.function(&[bool, bool], bool);
                self.require(span, equals.1, connective)?;
                equals
            }
            Meaning::Swapped(other) => {
                let (mut draft, ty) = self.infix(other, shown, span, operands)?;
                if let Draft::Apply(_, arguments) = &mut draft {
                    arguments.reverse();
                }
                return Ok((draft, ty));
            }
            Meaning::Negated(other) => {
                let (claim, not) =
                    (self.infix(other, shown, span, operands)?, self.builtin("not", span)?);
                return self.combine(not, vec![claim], span);
            }
        };
        self.call_grouped(function, operands, span)
    }

    /// `(+)`: an operator as a function.
    fn section(&mut self, symbol: &str, span: Span) -> Result<Typed> {
        let is_derived = |operator: Operator| {
            matches!(operator.meaning, Meaning::Swapped(_) | Meaning::Negated(_))
        };
        let prefix = notation::PREFIXES.iter().find(|prefix| prefix.symbol == symbol);
        match (notation::with_infix(self.env, symbol, is_derived), prefix) {
            (Some(true), _) => {}
            (None, Some(prefix)) => return self.operation(*prefix, symbol, span, &[]),
            _ => return self.infix(symbol, symbol, span, &[]),
        }
        let variables = ["x", "y"].map(|name| {
            let ty = self.types.unknown();
            self.introduce(name, ty)
        });
        let [x, y] = ["x", "y"].map(|name| ast::Term { kind: TermKind::Name(name.into()), span });
        let body =
            self.infix(symbol, symbol, span, &[&Grouped::Operand(&x), &Grouped::Operand(&y)]);
        self.scope.truncate(self.scope.length() - 2);
        Ok(variables.iter().rfold(body?, |body, &variable| self.close(variable, body)))
    }

    /// A list is nested as deep as it is long.
    fn require_length(&mut self, length: usize, span: Span) -> Result<()> {
        self.nested(span, length, |_| Ok(()))
    }

    /// `[a, b]` or `{a, b}`, by the names of the constants that add an element and that have none.
    fn collection(
        &mut self,
        names: [&str; 2],
        items: Vec<Draft>,
        element: Ty,
        span: Span,
    ) -> Result<Typed> {
        let ((add, add_ty), (empty, ty)) =
            (self.builtin(names[0], span)?, self.builtin(names[1], span)?);
        let wanted = self.types.function(&[element, ty], ty);
        self.require(span, add_ty, wanted)?;
        Ok((Draft::Collection([add, empty].into(), items), ty))
    }

    fn tuple(&mut self, items: &[ast::Term], span: Span) -> Result<Typed> {
        if 2 * items.len() > MAX_TYPE_SIZE {
            return Err(super::type_too_large(span));
        }
        let mut items = items.iter().map(|item| self.typed(item)).collect::<Result<Vec<_>>>()?;
        let Some(last) = items.pop() else { return self.builtin("unit.Unit", span) };
        items.into_iter().try_rfold(last, |rest, item| {
            let pair = self.builtin("prod.Pair", span)?;
            self.combine(pair, vec![item, rest], span)
        })
    }

    fn close(&mut self, variable: usize, (body, range): Typed) -> Typed {
        let ty = self.types.function(&[self.variables[variable].ty], range);
        (Draft::Lambda(variable, body.into()), ty)
    }

    /// A function of one binder, of type `domain` unless it says otherwise.
    fn abstraction(
        &mut self,
        binder: &Binder,
        domain: Ty,
        body: impl FnOnce(&mut Self) -> Result<Typed>,
    ) -> Result<Typed> {
        let outer = self.scope.length();
        let variable = self.bind(binder, domain)?;
        let body = self.nested(binder.name.span, 1, |this| match &binder.pattern {
            Some(pattern) => this.destructure(Draft::Variable(variable), domain, pattern, body),
            None => body(this),
        })?;
        self.scope.truncate(outer);
        Ok(self.close(variable, body))
    }

    fn bind(&mut self, binder: &Binder, domain: Ty) -> Result<usize> {
        let written = self.annotation(binder.ty.as_ref())?;
        self.require(binder.name.span, written, domain)?;
        Ok(self.introduce(&binder.name.text, domain))
    }

    fn lambda(&mut self, binders: &[Binder], body: &ast::Term, expected: Ty) -> Result<Typed> {
        let Some((binder, rest)) = binders.split_first() else {
            return Ok((self.infer(body, expected)?, expected));
        };
        let parts = self.types.split_function(expected);
        let (domain, range) = parts.unwrap_or_else(|| (self.types.unknown(), self.types.unknown()));
        self.abstraction(binder, domain, |this| this.lambda(rest, body, range))
    }

    fn quantified(
        &mut self,
        quantifier: Quantifier,
        binders: &[Binder],
        body: &ast::Term,
        span: Span,
    ) -> Result<Typed> {
        let Some((binder, rest)) = binders.split_first() else {
            let bool = self.types.bool();
            return Ok((self.infer(body, bool)?, bool));
        };
        let name = match quantifier {
            Quantifier::Forall => "forall",
            Quantifier::Exists => "exists",
            _ if !rest.is_empty() => {
                let message = "this binds one variable: for several, bind a tuple `(x, y)`";
                return Err(Diagnostic::new(rest[0].name.span, message));
            }
            Quantifier::ExistsUnique => "exists_unique",
            Quantifier::SetOf => "set.collect",
            _ => "select",
        };
        let (constant, domain) = (self.builtin(name, span)?, self.types.unknown());
        let predicate =
            self.abstraction(binder, domain, |this| this.quantified(quantifier, rest, body, span))?;
        self.combine(constant, vec![predicate], span)
    }

    fn let_in(
        &mut self,
        binder: &Binder,
        value: &ast::Term,
        body: &ast::Term,
        expected: Ty,
    ) -> Result<Draft> {
        let ty = self.annotation(binder.ty.as_ref())?;
        let (value, span) = (self.infer(value, ty)?, binder.name.span);
        let body = |this: &mut Self| Ok((this.infer(body, expected)?, expected));
        if let Some(pattern) = &binder.pattern {
            return Ok(self.nested(span, 1, |this| this.destructure(value, ty, pattern, body))?.0);
        }
        let (function, constant) =
            (self.abstraction(binder, ty, body)?, self.builtin("let_in", span)?);
        Ok(self.combine(constant, vec![(value, ty), function], span)?.0)
    }
}
