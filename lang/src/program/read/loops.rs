//! `while` and `for`. It is trusted.

use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;
use holm_syntax::ast::{self, Counting, Link, Span, TermKind};

use super::Reader;
use crate::diagnostic::{Diagnostic, Result};
use crate::elaborate;
use crate::program::safety::{LENGTH, LIST_LENGTH, SET, SWAP, binary, is_int};
use crate::program::{Claim, Duty, Loop, Statement, modified, name_of};

constants! {
    NIL = "list.Nil";
    WORD_TO_NAT = "word.to_nat";
}

/// A `for` as the parts of a `while`.
struct Count {
    start: Term,
    test: Term,
    next: Term,
    /// That the counter is between its start and the first value that fails the test.
    invariants: [Term; 2],
}

impl Count {
    fn new(head: &Counting, number: Number, i: &Term, bounds: &[Term]) -> holm_logic::Result<Self> {
        let one = number.numeral(&1.into())?;
        let step = number.op(if head.is_upward { Op::Add } else { Op::Sub });
        let after = |value: &Term| step.call(&[value, &one]);
        let before = |order, a: &Term, b: &Term| {
            number.op(order).call(&if head.is_upward { [a, b] } else { [b, a] })
        };
        let start = if head.includes[0] { bounds[0].clone() } else { after(&bounds[0])? };
        let (order, stop) = match head.includes[1] {
            true => (Op::Le, after(&bounds[1])?),
            false => (Op::Lt, bounds[1].clone()),
        };
        let is_within = before(Op::Le, i, &stop)?.or(&i.equals(&start)?)?;
        let invariants = [before(Op::Le, &start, i)?, is_within];
        Ok(Self { start, test: before(order, i, &bounds[1])?, next: after(i)?, invariants })
    }
}

impl Reader<'_> {
    pub(super) fn repeat(
        &mut self,
        written: &ast::Term,
        clauses: &[ast::Term],
        decreasing: &[ast::Term],
        commands: &[ast::Command],
    ) -> Result<()> {
        let start = self.block.len();
        let test = self.expression(written, Some(&Type::bool()))?;
        let mut body = self.nested(commands)?;
        // The test is evaluated again after each turn.
        body.extend_from_slice(&self.block[start..]);
        let mut own = self.annotated(test, body, clauses, written.span)?;
        if let Some(span) = decreasing.iter().map(|measure| measure.span).reduce(Span::to) {
            let measures = decreasing.iter().map(|measure| self.measure(measure));
            (own.measures, own.measures_span) = (measures.collect::<Result<_>>()?, span);
        }
        self.block.push(Statement::While(own));
        Ok(())
    }

    /// The bounds are evaluated once, before the loop.
    pub(super) fn count(
        &mut self,
        head: &Counting,
        clauses: &[ast::Term],
        commands: &[ast::Command],
    ) -> Result<()> {
        let (span, visible, (number, ty)) = (head.span, self.scope.len(), self.counted(head)?);
        let bounds = head.bounds.iter().map(|bound| self.expression(bound, Some(&ty)));
        let mut bounds = bounds.collect::<Result<Vec<_>>>()?;
        let range = self.logic(span, self.safety().widest(&[&bounds[0], &bounds[1]]))?;
        let counter = self.declare(&head.counter, (ty, range))?;
        self.add_to_state(&counter)?;
        bounds.iter().try_for_each(|bound| self.check_fit(&counter, bound, span))?;
        self.counters.push(counter.clone());
        let mut body = self.nested(commands)?;
        self.counters.pop();

        let changes = modified(&body);
        for (bound, role) in bounds.iter_mut().zip(["start", "end"]) {
            if changes.iter().any(|variable| bound.has_free(variable)) {
                *bound = self.keep(&format!("{}_{role}", head.counter.text), bound, span)?;
            }
        }
        let mut lengths = Vec::new();
        for array in self.scope.clone() {
            if let Ok(length) = LENGTH.call(&[&array])
                && changes.contains(&array)
                && keeps_length(&body, &array)
            {
                let first = self.keep(&format!("{}_length", name_of(&array)), &length, span)?;
                lengths.push(self.logic(span, length.equals(&first).map_err(Error::from))?);
            }
        }
        let Count { start, test, next, invariants } =
            self.logic(span, Count::new(head, number, &counter, &bounds))?;
        let assign = |value, declares| Statement::Assign {
            values: vec![(counter.clone(), value)],
            declares,
            span,
        };
        self.block.push(assign(start, true));
        body.push(assign(next, false));
        // After the last turn the counter may be past its machine type, where no statement sees it.
        self.ranges.0.remove(&counter);
        let mut own = self.annotated(test, body, clauses, span)?;
        let supplied = invariants.into_iter().chain(lengths);
        own.invariants.extend(supplied.map(|claim| Claim::new(Duty::Entry, claim, span)));
        self.block.push(Statement::While(own));
        self.scope.truncate(visible);
        Ok(())
    }

    /// A new variable, which no text can name, that holds what `value` is now.
    fn keep(&mut self, name: &str, value: &Term, span: Span) -> Result<Term> {
        let copy = fresh_var(name, value.ty(), &[&self.scope[..], &self.variables].concat());
        self.add_to_state(&copy)?;
        self.hidden.push(copy.clone());
        let values = vec![(copy.clone(), value.clone())];
        self.block.push(Statement::Assign { values, declares: true, span });
        Ok(copy)
    }

    /// The type of the bounds of a `for`.
    fn counted(&self, head: &Counting) -> Result<(Number, Type)> {
        let [first, last] = head.bounds.clone().map(Link::Operand);
        let sign = Link::Operator(ast::Name { text: "<=".into(), span: head.span });
        let both = ast::Term { kind: TermKind::Chain([first, sign, last].into()), span: head.span };
        let both = self.formula(&both)?;
        match number::as_operation(&both) {
            Some((Number::Int, _, [first, _])) => Ok((Number::Int, first.ty().clone())),
            Some((Number::Nat, _, [first, _])) if head.is_upward => {
                Ok((Number::Nat, first.ty().clone()))
            }
            _ => Err(Diagnostic::new(head.span, "a `for` counts an `int`, or a `nat` upward")),
        }
    }

    /// A loop with its invariants, and with the measure that its test suggests.
    fn annotated(
        &self,
        test: Term,
        body: Vec<Statement>,
        clauses: &[ast::Term],
        span: Span,
    ) -> Result<Loop> {
        let (scope, changes) = (self.scope[self.parameters..].to_vec(), modified(&body));
        let changed: Vec<Term> =
            scope.iter().filter(|own| changes.contains(own)).cloned().collect();
        let mut invariants = self.in_range(&changed, span)?;
        for clause in clauses {
            invariants.push(Claim::new(Duty::Entry, self.formula(clause)?, clause.span));
        }
        let measures = self.logic(span, distance(&test))?.into_iter().collect();
        Ok(Loop { test, invariants, measures, measures_span: span, body, scope, span })
    }

    fn measure(&self, written: &ast::Term) -> Result<Term> {
        let term = elaborate::term(self.env, &self.scope, written, None)?;
        as_int(&term).or_else(|| length(&term)).ok_or_else(|| {
            Diagnostic::new(
                written.span,
                "a measure is an `int`, a `nat`, a word, a list or an array",
            )
        })
    }
}

/// Whether `block` changes only elements of `array`, and says of its loops what keeps that in view.
fn keeps_length(block: &[Statement], array: &Term) -> bool {
    let edited = |value: &Term| {
        let call = SET.matches::<3>(value).or_else(|| SWAP.matches(value));
        call.map(|[owner, ..]| owner.clone())
    };
    let is_edit =
        |value: &Term| std::iter::successors(Some(value.clone()), edited).any(|own| own == *array);
    let is_of_length = |claim: &&Term| {
        claim.as_eq().is_some_and(|(left, _)| LENGTH.matches(left) == Some([array]))
    };
    block.iter().all(|statement| match statement {
        _ if !modified(std::slice::from_ref(statement)).contains(array) => true,
        Statement::Assign { values, .. } => {
            values.iter().all(|(target, value)| target != array || is_edit(value))
        }
        Statement::If(own) => keeps_length(&own.yes, array) && keeps_length(&own.no, array),
        Statement::While(own) => {
            own.invariants.iter().any(|claim| claim.term.conjuncts().iter().any(is_of_length))
                && keeps_length(&own.body, array)
        }
        _ => false,
    })
}

fn as_int(term: &Term) -> Option<Term> {
    if is_int(term) {
        return Some(term.clone());
    }
    let natural = Number::of(term.ty())
        .map_or_else(|| WORD_TO_NAT.call(&[term]).ok(), |_| Some(term.clone()));
    Number::Int.op(Op::OfNat).call(&[natural?]).ok()
}

/// The length of a list or an array.
fn length(term: &Term) -> Option<Term> {
    LENGTH.call(&[term]).ok().or_else(|| as_int(&LIST_LENGTH.call(&[term]).ok()?))
}

/// The measure of a loop that gives none: how far the first comparison of its test is from failing.
fn distance(test: &Term) -> holm_logic::Result<Option<Term>> {
    for part in test.conjuncts() {
        let unequal = part.as_not().and_then(Term::as_eq);
        let ordered = number::as_operation(part).and_then(|(_, operator, [left, right])| {
            matches!(operator, Op::Le | Op::Lt).then_some((left, right))
        });
        let Some((left, right)) = ordered.or(unequal) else { continue };
        let Some((left, right)) = as_int(left).zip(as_int(right)) else { continue };
        let gap = binary(Op::Sub, &right, &left)?;
        return if unequal.is_some() {
            Number::Int.op(Op::Abs).call(&[gap]).map(Some)
        } else {
            Ok(Some(gap))
        };
    }
    let unequal = test.conjuncts().into_iter().filter_map(|part| part.as_not()?.as_eq());
    Ok(unequal.filter(|(_, right)| NIL.matches::<0>(right).is_some()).find_map(|own| length(own.0)))
}
