//! Type inference for `match` and its patterns.

use dashu_int::UBig;
use holm_logic::Set;
use holm_syntax::ast::{self, Span, TermKind};

use super::infer::Typed;
use super::matches::{MAX_CASES, too_many_cases};
use super::unify::Ty;
use super::{Draft, Elaborator};
use crate::diagnostic::{Diagnostic, Result};
use crate::names;
use crate::notation::{self, Grouped};

/// The largest `n` in a pattern `k + n`, and the largest numeral that may stand beside one.
pub(super) const MAX_OFFSET: usize = 1000;

/// A `match` whose types are inferred.
#[derive(Clone)]
pub(super) struct Match {
    pub scrutinee: Draft,
    pub arms: Vec<Arm>,
    pub result: Ty,
    pub span: Span,
}

#[derive(Clone)]
pub(super) struct Arm {
    pub pattern: Pattern,
    pub body: Draft,
    pub span: Span,
}

#[derive(Clone)]
pub(super) enum Pattern {
    Wildcard,
    Variable(usize),
    Constructor(Draft, Vec<Pattern>),
    /// A numeral, a character or a string, compared with `=`.
    Literal(Draft),
    Truth(bool),
    /// `p + n` on `nat`.
    Plus(Box<Pattern>, usize),
}

impl Elaborator<'_> {
    pub(super) fn match_(
        &mut self,
        scrutinee: &ast::Term,
        written: &[ast::Arm],
        result: Ty,
        span: Span,
    ) -> Result<Draft> {
        let (scrutinee, ty) = self.typed(scrutinee)?;
        let mut arms = Vec::new();
        for arm in written {
            let body = |this: &mut Self| Ok((this.infer(&arm.body, result)?, result));
            arms.push(self.arm(&arm.pattern, ty, body)?.0);
        }
        Ok(Draft::Match(Box::new(Match { scrutinee, arms, result, span })))
    }

    /// A `match` of one arm, for a binder that is a tuple.
    pub(super) fn destructure(
        &mut self,
        scrutinee: Draft,
        ty: Ty,
        pattern: &ast::Term,
        body: impl FnOnce(&mut Self) -> Result<Typed>,
    ) -> Result<Typed> {
        let (arm, result) = self.arm(pattern, ty, body)?;
        let only = Match { scrutinee, arms: vec![arm], result, span: pattern.span };
        Ok((Draft::Match(only.into()), result))
    }

    fn arm(
        &mut self,
        written: &ast::Term,
        ty: Ty,
        body: impl FnOnce(&mut Self) -> Result<Typed>,
    ) -> Result<(Arm, Ty)> {
        let outer = self.scope.length();
        let pattern = self.whole_pattern(written, ty)?;
        let (body, result) = body(self)?;
        self.scope.truncate(outer);
        Ok((Arm { pattern, body, span: written.span }, result))
    }

    /// The pattern of an arm, whose variables it brings into scope.
    fn whole_pattern(&mut self, written: &ast::Term, ty: Ty) -> Result<Pattern> {
        self.arms += 1;
        if self.arms > MAX_CASES {
            return Err(too_many_cases(written.span));
        }
        let (outer, mut seen) = (self.scope.length(), Set::default());
        let pattern = self.pattern(&Grouped::Operand(written), ty)?;
        if let Some(twice) = self.scope.names(outer).find(|name| !seen.insert(*name)) {
            let message = format!("this pattern binds `{twice}` twice");
            return Err(Diagnostic::new(written.span, message)
                .note("use two names, and compare them by `if`"));
        }
        Ok(pattern)
    }

    fn pattern(&mut self, written: &Grouped, ty: Ty) -> Result<Pattern> {
        self.nested(written.span(), 1, |this| this.pattern_form(written, ty))
    }

    fn pattern_form(&mut self, written: &Grouped, ty: Ty) -> Result<Pattern> {
        let span = written.span();
        match written {
            Grouped::Operand(term) => self.operand_pattern(term, ty),
            Grouped::Infix("::", _, _, parts) => {
                let cons = self.builtin("list.Cons", span)?;
                self.constructed(cons, &parts[..], ty, span)
            }
            Grouped::Infix("+", _, _, parts) => {
                let offset = match &parts[1] {
                    Grouped::Operand(ast::Term { kind: TermKind::Number(n), .. }) => small(n),
                    _ => None,
                };
                let message = format!("in a pattern `k + n`, `n` is a numeral up to {MAX_OFFSET}");
                let offset = offset.ok_or_else(|| Diagnostic::new(parts[1].span(), message))?;
                let nat = self.builtin("nat.zero", span)?.1;
                self.require(span, nat, ty)?;
                Ok(Pattern::Plus(self.pattern(&parts[0], nat)?.into(), offset))
            }
            _ => Err(not_a_pattern(span)),
        }
    }

    fn operand_pattern(&mut self, term: &ast::Term, ty: Ty) -> Result<Pattern> {
        let span = term.span;
        match &term.kind {
            TermKind::Hole => Ok(Pattern::Wildcard),
            TermKind::Name(name) if name == "true" || name == "false" => {
                let bool = self.types.bool();
                self.require(span, bool, ty)?;
                Ok(Pattern::Truth(name == "true"))
            }
            TermKind::Name(name) => self.named_pattern(name, &[], ty, span),
            TermKind::Apply(head, fields) => self.named_pattern(
                head.as_name().ok_or_else(|| not_a_pattern(span))?,
                fields,
                ty,
                span,
            ),
            TermKind::Number(_) | TermKind::Char(_) | TermKind::String(_) => {
                Ok(Pattern::Literal(self.infer(term, ty)?))
            }
            TermKind::Chain(links) => match notation::group(self.env, links)? {
                Grouped::Prefix(sign, _, number)
                    if sign.symbol == "-"
                        && matches!(*number, Grouped::Operand(ast::Term { kind: TermKind::Number(n), .. }) if *n != UBig::ZERO) =>
                {
                    Ok(Pattern::Literal(self.infer(term, ty)?))
                }
                grouped => self.pattern(&grouped, ty),
            },
            TermKind::Ascribe(inner, written) => {
                let stated = self.annotation(Some(written))?;
                self.require(span, stated, ty)?;
                self.pattern(&Grouped::Operand(inner), ty)
            }
            TermKind::List(items) => self.sequence(items, ["list.Cons", "list.Nil"], ty, span),
            TermKind::Tuple(items) => self.sequence(items, ["prod.Pair", "unit.Unit"], ty, span),
            _ => Err(not_a_pattern(span)),
        }
    }

    /// A list or a tuple, by the names of the constants that join items and that have none.
    fn sequence(
        &mut self,
        items: &[ast::Term],
        names @ [join, empty]: [&str; 2],
        ty: Ty,
        span: Span,
    ) -> Result<Pattern> {
        let Some((first, rest)) = items.split_first() else {
            let empty = self.builtin(empty, span)?;
            return self.constructed(empty, &[], ty, span);
        };
        if rest.is_empty() && join == "prod.Pair" {
            return self.pattern(&Grouped::Operand(first), ty);
        }
        let constructor = self.builtin(join, span)?;
        let types = self.field_types(&constructor, 2, ty, span)?;
        let first = self.pattern(&Grouped::Operand(first), types[0])?;
        let rest = self.nested(span, 1, |this| this.sequence(rest, names, types[1], span))?;
        Ok(Pattern::Constructor(constructor.0, vec![first, rest]))
    }

    /// A constructor with its fields, or a variable.
    fn named_pattern(
        &mut self,
        name: &str,
        fields: &[ast::Term],
        ty: Ty,
        span: Span,
    ) -> Result<Pattern> {
        let known = self.types.operator(ty).map(|operator| names::constructors(self.env, operator));
        let is_plain = fields.is_empty() && !name.contains('.');
        let may_be_variable = is_plain && !name.starts_with(char::is_uppercase);
        let is_named = |constant: &holm_logic::Const| names::last_part(constant.name()) == name;
        let mut found: Vec<_> = known.iter().flatten().filter(|c| is_named(c)).cloned().collect();
        // A name in lower case is a constructor only where the type is known to have it, or the
        // user made it, so that no addition to the library changes what a pattern means.
        if found.is_empty() && !(may_be_variable && self.types.view(ty).is_some()) {
            found = names::constructors_named(self.env, name);
            found.retain(|constant| !may_be_variable || names::is_users(self.env, constant));
        }
        match self.constant_among(name, found, span)? {
            Some(constructor) => {
                let fields: Vec<_> = fields.iter().map(Grouped::Operand).collect();
                self.constructed(constructor, &fields, ty, span)
            }
            None if may_be_variable => Ok(Pattern::Variable(self.introduce(name, ty))),
            None => {
                let error = Diagnostic::new(span, format!("`{name}` is not a constructor"));
                let all: Vec<_> =
                    known.iter().flatten().map(|c| names::last_part(c.name())).collect();
                Err(match all[..] {
                    [] if is_plain => error.note("a variable in a pattern begins in lower case"),
                    [] => error,
                    _ => error.note(format!("those of this type are `{}`", all.join("`, `"))),
                })
            }
        }
    }

    fn constructed(
        &mut self,
        constructor: Typed,
        fields: &[Grouped],
        ty: Ty,
        span: Span,
    ) -> Result<Pattern> {
        let types = self.field_types(&constructor, fields.len(), ty, span)?;
        let fields = fields.iter().zip(types).map(|(field, ty)| self.pattern(field, ty));
        Ok(Pattern::Constructor(constructor.0, fields.collect::<Result<_>>()?))
    }

    /// The types of a constructor's fields, of which it must have as many as are `given`.
    fn field_types(
        &mut self,
        (constructor, whole): &Typed,
        given: usize,
        ty: Ty,
        span: Span,
    ) -> Result<Vec<Ty>> {
        let (mut domains, mut result) = (Vec::new(), *whole);
        while let Some((domain, range)) = self.types.as_function(result) {
            domains.push(domain);
            result = range;
        }
        // Constructors of one name may differ in their numbers of fields.
        while matches!(constructor, Draft::Choice(_))
            && domains.len() < given
            && let Some((domain, range)) = self.types.split_function(result)
        {
            domains.push(domain);
            result = range;
        }
        if domains.len() != given {
            let wanted = domains.len();
            let plural = if wanted == 1 { "" } else { "s" };
            let message = format!("this constructor has {wanted} field{plural}, not {given}");
            return Err(
                Diagnostic::new(span, message).note("write `_` for each field that you ignore")
            );
        }
        self.require(span, result, ty)?;
        Ok(domains)
    }
}

/// A numeral that may be taken apart into successors.
pub(super) fn small(number: &UBig) -> Option<usize> {
    usize::try_from(number).ok().filter(|&n| n <= MAX_OFFSET)
}

fn not_a_pattern(span: Span) -> Diagnostic {
    Diagnostic::new(span, "this is not a pattern").note(
        "patterns are made of constructors, variables, `_`, literals, tuples, lists and `k + 1`",
    )
}
