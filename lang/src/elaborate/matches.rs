//! Compiles a `match` to nested `T.case` constants, and to `if` for literals. The first arm that
//! matches wins. A missing case, and an arm that nothing reaches, are errors.

use holm_logic::{Const, Set, Term, Type};
use holm_syntax::ast::Span;

use super::Draft;
use super::build::{Builder, Value};
use super::patterns::{MAX_OFFSET, Match, Pattern, small};
use crate::diagnostic::{Diagnostic, Result};
use crate::names;

/// The most cases that the matches of one term may be split into.
pub(super) const MAX_CASES: usize = 500_000;

pub(super) fn too_many_cases(span: Span) -> Diagnostic {
    let message =
        format!("this `match` splits into more than {MAX_CASES} cases, which is the limit");
    Diagnostic::new(span, message).note("match on fewer things at once")
}

/// A pattern, from which `peeled` successors have been taken.
#[derive(Clone, Copy)]
struct Test<'d> {
    subject: usize,
    pattern: &'d Pattern,
    peeled: usize,
}

/// An arm that may still match: what is left to test, and the subject of each variable so far.
#[derive(Clone)]
struct Row<'d> {
    arm: usize,
    tests: Vec<Test<'d>>,
    bindings: Vec<(usize, usize)>,
}

/// The scrutinee, or a part of it.
struct Subject<'d> {
    value: Value<'d>,
    /// What it is known to be in the case at hand, and its fields, to name a missing case.
    known: Option<(String, Vec<usize>)>,
}

struct Compiler<'c, 'b, 'e, 'd> {
    builder: &'c mut Builder<'b, 'e, 'd>,
    source: &'d Match,
    result: Type,
    subjects: Vec<Subject<'d>>,
    reached: Vec<bool>,
}

impl<'d> Builder<'_, '_, 'd> {
    pub(super) fn compile(&mut self, source: &'d Match) -> Result<Term> {
        let row = |(arm, written): (usize, &'d super::patterns::Arm)| {
            let tests = vec![Test { subject: 0, pattern: &written.pattern, peeled: 0 }];
            Row { arm, tests, bindings: Vec::new() }
        };
        let mut compiler = Compiler {
            result: self.elaborator.fix(source.result),
            builder: self,
            source,
            subjects: vec![Subject { value: Value::of(&source.scrutinee), known: None }],
            reached: vec![false; source.arms.len()],
        };
        let term = compiler.rows(source.arms.iter().enumerate().map(row).collect())?;
        match compiler.reached.iter().position(|reached| !reached) {
            None => Ok(term),
            Some(arm) => Err(Diagnostic::new(source.arms[arm].span, "this case is never reached")
                .note("the cases above it match all that it does: remove it, or move it up")),
        }
    }
}

impl<'d> Compiler<'_, '_, '_, 'd> {
    fn rows(&mut self, mut rows: Vec<Row<'d>>) -> Result<Term> {
        self.count_case()?;
        rows.iter_mut().for_each(bind_variables);
        crate::stack::deeper(|| self.decide(&rows))
    }

    fn count_case(&mut self) -> Result<()> {
        self.builder.cases += 1;
        if self.builder.cases > MAX_CASES {
            return Err(too_many_cases(self.source.span));
        }
        self.builder.elaborator.may_go_on(self.source.span)
    }

    /// Goes on with the first test of the first row.
    fn decide(&mut self, rows: &[Row<'d>]) -> Result<Term> {
        let Some(first) = rows.first() else { return Err(self.missing_case()) };
        let Some(&test) = first.tests.first() else { return self.take(first) };
        let mut column =
            rows.iter().flat_map(|row| &row.tests).filter(|t| t.subject == test.subject);
        let has_successors = column.any(|t| match t.pattern {
            Pattern::Constructor(..) | Pattern::Plus(..) => true,
            _ => t.peeled > 0,
        });
        match test.pattern {
            Pattern::Truth(_) => self.on_truth(test.subject, rows),
            Pattern::Literal(Draft::Number(..)) if has_successors => {
                self.on_constructors(test.subject, rows)
            }
            Pattern::Literal(_) if !has_successors && first.tests.len() == 1 => {
                self.on_literals(test.subject, rows)
            }
            Pattern::Literal(literal) => self.on_literal(test.subject, literal, rows),
            _ => self.on_constructors(test.subject, rows),
        }
    }

    /// The result of a row that has matched.
    fn take(&mut self, row: &Row<'d>) -> Result<Term> {
        self.reached[row.arm] = true;
        for &(variable, subject) in &row.bindings {
            self.builder.values[variable] = Some(self.subjects[subject].value.clone());
        }
        self.builder.term(&self.source.arms[row.arm].body)
    }

    fn missing_case(&self) -> Diagnostic {
        let message = format!("this `match` has no case for `{}`", self.describe(0, false));
        Diagnostic::new(self.source.span, message)
            .note("add that case, or `| _ => ...` for all the rest")
    }

    fn subject(&mut self, subject: usize) -> Result<Term> {
        self.builder.value(&self.subjects[subject].value.clone())
    }

    /// The rows that survive a case. `outcome` gives the tests that replace one on `subject`.
    fn surviving(
        &mut self,
        subject: usize,
        rows: &[Row<'d>],
        mut outcome: impl FnMut(&mut Self, Test<'d>) -> Result<Option<Vec<Test<'d>>>>,
    ) -> Result<Vec<Row<'d>>> {
        let mut left = Vec::new();
        for row in rows {
            match row.tests.iter().position(|test| test.subject == subject) {
                None => left.push(row.clone()),
                Some(at) => {
                    let Some(tests) = outcome(self, row.tests[at])? else { continue };
                    let mut row = row.clone();
                    row.tests.splice(at..=at, tests);
                    left.push(row);
                }
            }
        }
        Ok(left)
    }

    fn case(
        &mut self,
        subject: usize,
        known: Option<(String, Vec<usize>)>,
        rows: Vec<Row<'d>>,
    ) -> Result<Term> {
        let before = std::mem::replace(&mut self.subjects[subject].known, known);
        let term = self.rows(rows);
        self.subjects[subject].known = before;
        term
    }

    fn conditional(&self, parts: [Term; 3]) -> Result<Term> {
        self.builder.call(&self.builder.builtin("ite")?, &parts, &self.result)
    }

    /// Whether `value` has the library's type of this name, and not a user's that hides it.
    fn has_type(&self, value: &Term, name: &str) -> bool {
        let named = || names::type_named(self.builder.elaborator.env, &format!("Std.{name}"));
        value.ty().as_app().is_some_and(|(operator, _)| **operator.name() == *name)
            && named().is_some_and(|(_, ty)| ty == *value.ty())
    }

    fn is_library(&self, constant: &Const, name: &str) -> bool {
        names::notation(self.builder.elaborator.env, name).as_ref() == Some(constant)
    }

    fn on_truth(&mut self, subject: usize, rows: &[Row<'d>]) -> Result<Term> {
        let mut branch = |truth: bool| {
            let rows = self.surviving(subject, rows, |_, test| {
                Ok(matches!(test.pattern, Pattern::Truth(t) if *t == truth).then(Vec::new))
            })?;
            self.case(subject, Some((truth.to_string(), Vec::new())), rows)
        };
        let (yes, no) = (branch(true)?, branch(false)?);
        let condition = self.subject(subject)?;
        self.conditional([condition, yes, no])
    }

    /// [`Self::on_literal`] for a run of rows that test nothing else, in one pass over them.
    fn on_literals(&mut self, subject: usize, mut rows: &[Row<'d>]) -> Result<Term> {
        let (value, mut excluded, mut branches) = (self.subject(subject)?, Set::default(), vec![]);
        while let [row, later @ ..] = rows
            && let [Test { subject: own, pattern: Pattern::Literal(literal), .. }] = row.tests[..]
            && own == subject
        {
            self.count_case()?;
            let literal = self.builder.term(literal)?;
            if excluded.insert(literal.clone()) {
                branches.push((self.builder.checked(value.equals(&literal))?, self.take(row)?));
            }
            rows = later;
        }
        let others = self.surviving(subject, rows, |this, test| {
            let Pattern::Literal(other) = test.pattern else { return Ok(Some(vec![test])) };
            Ok((!excluded.contains(&this.builder.term(other)?)).then(|| vec![test]))
        })?;
        let last = self.case(subject, None, others)?;
        branches.into_iter().try_rfold(last, |no, (test, yes)| self.conditional([test, yes, no]))
    }

    fn on_literal(&mut self, subject: usize, literal: &'d Draft, rows: &[Row<'d>]) -> Result<Term> {
        let (value, literal) = (self.subject(subject)?, self.builder.term(literal)?);
        // Elsewhere two literals may be one value, as 0 and 256 are in `word 8`.
        let are_distinct = ["nat", "int", "real"].iter().any(|name| self.has_type(&value, name));
        let mut branch = |is_equal: bool| {
            let rows = self.surviving(subject, rows, |this, test| {
                let Pattern::Literal(other) = test.pattern else { return Ok(Some(vec![test])) };
                Ok(match (this.builder.term(other)? == literal, is_equal) {
                    (true, _) => is_equal.then(Vec::new),
                    (false, true) if are_distinct => None,
                    (false, _) => Some(vec![test]),
                })
            })?;
            let printer = crate::print::Printer::new(self.builder.elaborator.env);
            let known = is_equal.then(|| (printer.sketch(&literal), Vec::new()));
            self.case(subject, known, rows)
        };
        let (yes, no) = (branch(true)?, branch(false)?);
        self.conditional([self.builder.checked(value.equals(&literal))?, yes, no])
    }

    fn on_constructors(&mut self, subject: usize, rows: &[Row<'d>]) -> Result<Term> {
        if let Value::Draft(Draft::Apply(function, parts), _) = self.subjects[subject].value
            && let Draft::Constant(pair, _) = &**function
            && self.is_library(pair, "prod.Pair")
        {
            // `match a, b with` tests `a` and `b` themselves.
            return self
                .branch(subject, pair, parts.iter().map(Value::of).collect(), rows)
                .map(|found| found.0);
        }
        let value = self.subject(subject)?;
        let env = self.builder.elaborator.env;
        let datatype = value.ty().as_app().and_then(|(operator, _)| names::datatype(env, operator));
        let Some((case, constructors)) = datatype else {
            let ty = crate::print::Printer::new(env).ty(value.ty());
            return Err(Diagnostic::new(
                self.source.span,
                format!("`match` cannot take apart a `{ty}`"),
            ));
        };
        let mut arguments = vec![value.clone()];
        for constructor in &constructors {
            let types = names::field_types(constructor, value.ty());
            let fields = types.iter().map(|ty| self.builder.enter(ty)).collect();
            let (body, binders) = self.branch(subject, constructor, fields, rows)?;
            let close = |body, name| self.builder.leave(name, body);
            arguments.push(binders.into_iter().try_rfold(body, close)?);
        }
        self.builder.call(&case, &arguments, &self.result)
    }

    /// The case where `subject` is `constructor` applied to `fields`, and names for those.
    fn branch(
        &mut self,
        subject: usize,
        constructor: &Const,
        fields: Vec<Value<'d>>,
        rows: &[Row<'d>],
    ) -> Result<(Term, Vec<String>)> {
        let parts: Vec<_> = (self.subjects.len()..).take(fields.len()).collect();
        self.subjects.extend(fields.into_iter().map(|value| Subject { value, known: None }));
        let mut rows =
            self.surviving(subject, rows, |this, test| this.refine(test, constructor, &parts))?;
        rows.iter_mut().for_each(bind_variables);
        let name = |part: &usize| {
            let binding =
                rows.iter().flat_map(|row| &row.bindings).find(|binding| binding.1 == *part);
            binding.map_or("x", |binding| self.builder.binder_name(binding.0)).to_string()
        };
        let binders = parts.iter().map(name).collect();
        let term = self.case(subject, Some((constructor.name().to_string(), parts)), rows)?;
        Ok((term, binders))
    }

    /// What is left of a test once its subject is known to be `constructor` applied to `parts`.
    fn refine(
        &mut self,
        test: Test<'d>,
        constructor: &Const,
        parts: &[usize],
    ) -> Result<Option<Vec<Test<'d>>>> {
        let peel = || {
            parts.first().map(|&subject| vec![Test { subject, peeled: test.peeled + 1, ..test }])
        };
        Ok(match test.pattern {
            Pattern::Constructor(head, fields) => {
                let field = |(&subject, pattern)| Test { subject, pattern, peeled: 0 };
                let is_same = self.builder.head(head)?.as_const() == Some(constructor);
                is_same.then(|| parts.iter().zip(fields).map(field).collect())
            }
            Pattern::Plus(..) => peel(),
            Pattern::Literal(Draft::Number(value, _, span))
                if ["nat.zero", "nat.succ"]
                    .iter()
                    .any(|name| self.is_library(constructor, name)) =>
            {
                let message =
                    format!("beside a pattern `k + n`, a numeral is at most {MAX_OFFSET}");
                let value = small(value).ok_or_else(|| Diagnostic::new(*span, message))?;
                if value == test.peeled { parts.is_empty().then(Vec::new) } else { peel() }
            }
            _ => Some(vec![test]),
        })
    }

    /// A pattern for what is known of a subject.
    fn describe(&self, subject: usize, is_nested: bool) -> String {
        let Some((name, parts)) = &self.subjects[subject].known else { return "_".into() };
        let part = |index: usize, is_nested| self.describe(parts[index], is_nested);
        let text = match (name.as_str(), parts.len()) {
            ("nat.zero", _) => return "0".into(),
            ("list.Nil", 0) => return "[]".into(),
            ("prod.Pair", 2) => return format!("({}, {})", part(0, false), part(1, false)),
            ("list.Cons", 2) => format!("{} :: {}", part(0, true), part(1, false)),
            ("nat.succ", 1) => {
                let below = part(0, false);
                let (base, count) = below.rsplit_once(' ').map_or(("", &*below), |(b, n)| (b, n));
                match count.parse::<usize>() {
                    Ok(count) if base.is_empty() => return (count + 1).to_string(),
                    Ok(count) => format!("{base} {}", count + 1),
                    Err(_) => "_ + 1".into(),
                }
            }
            (_, 0) if !name.starts_with(char::is_alphabetic) => return name.clone(),
            (_, 0) => return names::last_part(name).into(),
            (_, count) => (0..count).fold(names::last_part(name).into(), |text, index| {
                format!("{text} {}", part(index, true))
            }),
        };
        if is_nested { format!("({text})") } else { text }
    }
}

/// Drops the tests that cannot fail, and notes the variables among them.
fn bind_variables(row: &mut Row) {
    row.tests.retain_mut(|test| {
        while let Pattern::Plus(inner, offset) = test.pattern
            && *offset == test.peeled
        {
            (test.pattern, test.peeled) = (inner, 0);
        }
        if let Pattern::Variable(variable) = test.pattern {
            row.bindings.push((*variable, test.subject));
        }
        !matches!(test.pattern, Pattern::Wildcard | Pattern::Variable(_))
    });
}
