//! From the syntax tree of a program to a [`Program`]. It is trusted.

mod loops;
mod places;

use std::cell::RefCell;
use std::rc::Rc;

use holm_logic::prelude::*;
use holm_logic::{Entry, Space};
use holm_syntax::ast::{self, CommandKind, Span, TermKind, Value};

use super::meaning::procedure_type;
use super::safety::{Range, Ranges, Safety};
use super::{Branch, Call, Claim, Duty, Program, Statement, flatten, name_of};
use crate::diagnostic::{Diagnostic, Result};
use crate::{elaborate, names};

/// Each statement holds the whole state, so the work grows with the cube of this.
const MOST_VARIABLES: usize = 256;
/// Each `else if` is a block inside the one before it.
const MOST_NESTED_BLOCKS: usize = 1_000;

thread_local! {
    /// The programs read so far, by their theorems' claims, which name their constants.
    static KNOWN: RefCell<Map<Term, Rc<Program>>> = RefCell::default();
}

/// Lets later programs call `program`, whose theorem makes this claim.
pub(crate) fn remember(claim: &Term, program: &Rc<Program>) {
    KNOWN.with_borrow_mut(|known| known.insert(claim.clone(), program.clone()));
}

/// Elaborates a program, and makes the checks of its expressions explicit.
pub(crate) fn program(env: &Env, written: &ast::Program) -> Result<Program> {
    let mut reader = Reader {
        env,
        name: &written.name,
        scope: Vec::new(),
        parameters: 0,
        results: Vec::new(),
        variables: Vec::new(),
        hidden: Vec::new(),
        ranges: Ranges::default(),
        counters: Vec::new(),
        block: Vec::new(),
        depth: 0,
    };
    let parameters = reader.binders(&written.parameters)?;
    let mut requires: Vec<Term> = reader
        .in_range(&parameters, written.name.span)?
        .into_iter()
        .map(|claim| claim.term)
        .collect();
    for term in &written.requires {
        requires.push(reader.formula(term)?);
    }
    reader.parameters = parameters.len();
    let results = reader.binders(&written.results)?;
    results.iter().try_for_each(|result| reader.add_to_state(result))?;
    reader.results = results.clone();
    let mut ensures = reader.in_range(&results, written.name.span)?;
    for claim in &ensures {
        reader.block.push(Statement::Assume(claim.term.clone(), None));
    }
    for term in &written.ensures {
        ensures.push(Claim::new(Duty::Postcondition, reader.formula(term)?, term.span));
    }
    written.body.iter().try_for_each(|command| reader.command(command))?;
    let Reader { variables, hidden, block: body, .. } = reader;
    let assumption = flatten(&body).into_iter().find_map(|statement| match statement {
        Statement::Assume(fact, Some(_)) => Some((written.name.text.clone(), fact.clone())),
        Statement::Call(call) => call.callee.assumption.clone(),
        _ => None,
    });
    Ok(Program {
        name: written.name.clone(),
        parameters,
        results,
        variables,
        hidden,
        requires,
        ensures,
        body,
        assumption,
        meaning: Default::default(),
    })
}

struct Reader<'a> {
    env: &'a Env,
    name: &'a ast::Name,
    /// The parameters, and then the variables that may be named here.
    scope: Vec<Term>,
    /// How many parameters there are.
    parameters: usize,
    results: Vec<Term>,
    variables: Vec<Term>,
    hidden: Vec<Term>,
    ranges: Ranges,
    /// Those of the `for`s around this place, which no statement may change.
    counters: Vec<Term>,
    /// The statements of the innermost block so far.
    block: Vec<Statement>,
    /// How many blocks are around that.
    depth: usize,
}

/// A type, and the machine type that was written for its integers.
type Declared = (Type, Option<Range>);

impl Reader<'_> {
    fn logic<T>(&self, span: Span, result: holm_logic::Result<T>) -> Result<T> {
        result.map_err(|error| Diagnostic::from_logic(span, &error, self.env))
    }

    fn safety(&self) -> Safety<'_> {
        Safety::new(self.env, &self.ranges)
    }

    fn formula(&self, written: &ast::Term) -> Result<Term> {
        elaborate::term(self.env, &self.scope, written, Some(&Type::bool()))
    }

    /// An expression that the program evaluates. Its checks are added to the block.
    fn expression(&mut self, written: &ast::Term, ty: Option<&Type>) -> Result<Term> {
        let term = elaborate::term(self.env, &self.scope, written, ty)?;
        self.guard(&term, written.span)?;
        Ok(term)
    }

    fn guard(&mut self, term: &Term, span: Span) -> Result<()> {
        for (duty, claim) in self.logic(span, self.safety().checks(term))? {
            self.block.push(Statement::Check(Claim::new(duty, claim, span)));
        }
        Ok(())
    }

    /// Reads `int32` and `array int32` as `int` and `array int`, with a range.
    fn ty(&self, written: &ast::Type) -> Result<Declared> {
        let machine = |ty: &mut ast::Type| match &mut ty.kind {
            ast::TypeKind::Apply(name, _) if self.env.get(Space::Type, &name.text).is_none() => {
                Range::named(&name.text).inspect(|_| name.text = "Std.int".into())
            }
            _ => None,
        };
        let mut plain = written.clone();
        let range = match &mut plain.kind {
            ast::TypeKind::Apply(name, parts) if name.text == "array" => {
                std::sync::Arc::make_mut(parts).first_mut().and_then(machine)
            }
            _ => machine(&mut plain),
        };
        Ok((elaborate::ty(self.env, &plain)?, range))
    }

    fn declare(&mut self, name: &ast::Name, (ty, range): Declared) -> Result<Term> {
        if self.scope.iter().any(|variable| name_of(variable) == name.text) {
            return Err(elaborate::taken(&name.text, name.span));
        }
        let variable = Term::var(name.text.as_str(), &ty);
        self.ranges.0.remove(&variable);
        self.ranges.0.extend(range.map(|range| (variable.clone(), range)));
        self.scope.push(variable.clone());
        Ok(variable)
    }

    /// A variable of an earlier block lends its place to a later one of its name and type.
    fn add_to_state(&mut self, variable: &Term) -> Result<()> {
        if !self.variables.contains(variable) {
            self.variables.push(variable.clone());
        }
        if self.variables.len() > MOST_VARIABLES {
            let message = format!("a program has at most {MOST_VARIABLES} variables");
            return Err(Diagnostic::new(self.name.span, message)
                .note("move a part into another, and `call` it"));
        }
        Ok(())
    }

    fn binders(&mut self, written: &[ast::Binder]) -> Result<Vec<Term>> {
        let binder = |binder: &ast::Binder| match &binder.ty {
            Some(ty) => self.declare(&binder.name, self.ty(ty)?),
            None => Err(needs_type(&binder.name)),
        };
        written.iter().map(binder).collect()
    }

    /// That each of `variables` with a machine type is within it.
    fn in_range(&self, variables: &[Term], span: Span) -> Result<Vec<Claim>> {
        let ranged = variables.iter().filter_map(|own| Some((own, *self.ranges.0.get(own)?)));
        let claim = |(variable, range): (&Term, Range)| {
            Ok(Claim::new(Duty::Range(range.name), self.logic(span, range.holds(variable))?, span))
        };
        ranged.map(claim).collect()
    }

    /// The variable of this name, which is about to change.
    fn target(&self, name: &str, span: Span) -> Result<Term> {
        match self.scope.iter().position(|variable| name_of(variable) == name) {
            Some(place) if self.counters.contains(&self.scope[place]) => {
                Err(Diagnostic::new(span, format!("`{name}` counts a `for`, so it cannot change"))
                    .note("a `while` leaves the steps to you"))
            }
            Some(place) if place >= self.parameters => Ok(self.scope[place].clone()),
            Some(_) => {
                Err(Diagnostic::new(span, format!("`{name}` is a parameter, so it cannot change"))
                    .note(format!("work on a copy: `var copy := {name};`")))
            }
            None => Err(Diagnostic::new(span, format!("there is no variable `{name}`"))
                .note(format!("declare it: `var {name} := ...;`"))),
        }
    }

    fn nested(&mut self, commands: &[ast::Command]) -> Result<Vec<Statement>> {
        let (outer, visible) = (std::mem::take(&mut self.block), self.scope.len());
        self.depth += 1;
        commands.iter().try_for_each(|command| self.command(command))?;
        self.depth -= 1;
        self.scope.truncate(visible);
        Ok(std::mem::replace(&mut self.block, outer))
    }

    fn command(&mut self, command: &ast::Command) -> Result<()> {
        let span = command.span;
        self.logic(span, interrupt::check())?;
        if self.depth > MOST_NESTED_BLOCKS {
            let limit = format!("{MOST_NESTED_BLOCKS} deep, which is the limit");
            return Err(Diagnostic::new(span, format!("blocks are nested more than {limit}")));
        }
        match &command.kind {
            CommandKind::Var(names, value) => self.var(names, value.as_ref(), span)?,
            CommandKind::Assign(places, Value::Terms(terms)) => {
                require_count(places.len(), terms.len(), span)?;
                let values = self.updates(places, terms, span)?;
                self.assign(values, false, span)?;
            }
            CommandKind::Assign(places, Value::Call(name, arguments)) => {
                let target = |place: &ast::Term| match place.as_name() {
                    Some(name) => self.target(name, place.span),
                    None => {
                        Err(Diagnostic::new(place.span, "the result of a call goes in a variable"))
                    }
                };
                let targets = places.iter().map(target).collect::<Result<_>>()?;
                let call = self.invocation(name, arguments, span)?;
                self.call(Call { targets, ..call })?;
            }
            CommandKind::Return(terms) => {
                if !terms.is_empty() {
                    require_count(self.results.len(), terms.len(), span)?;
                    let mut values = Vec::new();
                    for (result, term) in self.results.clone().into_iter().zip(terms) {
                        let value = self.expression(term, Some(result.ty()))?;
                        values.push((result, value));
                    }
                    self.assign(values, false, span)?;
                }
                self.block.push(Statement::Return(span));
            }
            CommandKind::Assert(term, proof) => {
                let claim = Claim::new(Duty::Assertion, self.formula(term)?, term.span);
                self.block
                    .push(Statement::Check(Claim { proof: proof.as_deref().cloned(), ..claim }));
            }
            CommandKind::Assume(term) => {
                self.block.push(Statement::Assume(self.formula(term)?, Some(span)))
            }
            CommandKind::Havoc(names) => {
                for name in names {
                    self.havoc(self.target(&name.text, name.span)?, name.span)?;
                }
            }
            CommandKind::If(written, yes, no) => {
                let test = self.expression(written, Some(&Type::bool()))?;
                let (yes, no) = (self.nested(yes)?, self.nested(no)?);
                let scope = self.scope[self.parameters..].to_vec();
                self.block.push(Statement::If(Branch { test, yes, no, scope, span: written.span }));
            }
            CommandKind::While { test, invariants, measures, body } => {
                self.repeat(test, invariants, measures, body)?;
            }
            CommandKind::For { head, invariants, body } => self.count(head, invariants, body)?,
        }
        Ok(())
    }

    fn havoc(&mut self, variable: Term, span: Span) -> Result<()> {
        let ranges = self.in_range(std::slice::from_ref(&variable), span)?;
        self.block.push(Statement::Havoc(variable, span));
        self.block.extend(ranges.into_iter().map(|claim| Statement::Assume(claim.term, None)));
        Ok(())
    }

    fn var(
        &mut self,
        names: &[(ast::Name, Option<ast::Type>)],
        value: Option<&Value>,
        span: Span,
    ) -> Result<()> {
        let written = names.iter().map(|(_, ty)| ty.as_ref().map(|ty| self.ty(ty)).transpose());
        let written: Vec<Option<Declared>> = written.collect::<Result<_>>()?;
        let (mut inferred, mut values, mut call) = (Vec::new(), Vec::new(), None);
        match value {
            Some(Value::Terms(terms)) => {
                require_count(names.len(), terms.len(), span)?;
                for (term, declared) in terms.iter().zip(&written) {
                    let value = self.expression(term, declared.as_ref().map(|(ty, _)| ty))?;
                    inferred
                        .push((value.ty().clone(), self.logic(span, self.safety().range(&value))?));
                    values.push(value);
                }
            }
            Some(Value::Call(name, arguments)) => {
                let own = call.insert(self.invocation(name, arguments, span)?);
                require_count(names.len(), own.callee.results.len(), span)?;
                for result in &own.callee.results {
                    let range = own.callee.ensures.iter().find_map(|claim| match claim.duty {
                        Duty::Range(name) if claim.term.has_free(result) => Range::named(name),
                        _ => None,
                    });
                    inferred.push((result.ty().subst(&own.types), range));
                }
            }
            None => {}
        }
        let mut targets = Vec::new();
        for (place, ((name, _), declared)) in names.iter().zip(written).enumerate() {
            let declared = declared.or_else(|| inferred.get(place).cloned());
            let variable = self.declare(name, declared.ok_or_else(|| needs_type(name))?)?;
            self.require_known_type(&variable, name)?;
            self.add_to_state(&variable)?;
            targets.push(variable);
        }
        match call {
            Some(call) => self.call(Call { targets, ..call }),
            None if value.is_some() => {
                self.assign(targets.into_iter().zip(values).collect(), true, span)
            }
            None => targets.into_iter().try_for_each(|variable| self.havoc(variable, span)),
        }
    }

    /// A program has no type variables but those of its parameters and results.
    fn require_known_type(&self, variable: &Term, name: &ast::Name) -> Result<()> {
        let signature = self.scope[..self.parameters].iter().chain(&self.results);
        let known: Vec<Type> = signature.flat_map(Term::type_variables).collect();
        if variable.type_variables().iter().all(|own| known.contains(own)) {
            return Ok(());
        }
        let (text, ty) = (&name.text, crate::print::Printer::new(self.env).ty(variable.ty()));
        let message = format!("`{text}` has the type `{ty}`, which the parameters do not fix");
        Err(Diagnostic::new(name.span, message)
            .note(format!("state one: `var {text} : T := ...;`")))
    }

    fn assign(&mut self, values: Vec<(Term, Term)>, declares: bool, span: Span) -> Result<()> {
        require_distinct(values.iter().map(|(target, _)| target), span)?;
        values.iter().try_for_each(|(target, value)| self.check_fit(target, value, span))?;
        self.block.push(Statement::Assign { values, declares, span });
        Ok(())
    }

    /// Checks that `value` is within the machine type of `target`, if that has one.
    fn check_fit(&mut self, target: &Term, value: &Term, span: Span) -> Result<()> {
        if let Some(&range) = self.ranges.0.get(target)
            && let Some(claim) = self.logic(span, self.ranges.storing(value, range))?
        {
            self.block.push(Statement::Check(Claim::new(Duty::Range(range.name), claim, span)));
        }
        Ok(())
    }

    /// A call with no targets yet.
    fn invocation(
        &mut self,
        name: &ast::Name,
        arguments: &[ast::Term],
        span: Span,
    ) -> Result<Call> {
        let known = |entry: Entry| {
            let contract = entry.fact().ok()?;
            Some((KNOWN.with_borrow(|known| known.get(contract.claim()).cloned())?, contract))
        };
        let entries = names::entries(self.env, Space::Fact, &format!("{}.correct", name.text));
        let Some((callee, contract)) = entries.into_iter().find_map(known) else {
            let error =
                Diagnostic::new(name.span, format!("there is no program `{}` above", name.text));
            return Err(error.note(match name.text == self.name.text {
                true => "a program cannot call itself: write a loop, or a recursive `def`",
                false => "a function needs no `call`",
            }));
        };
        if callee.parameters.len() != arguments.len() {
            let count = callee.parameters.len();
            let message =
                format!("`{}` has {count} parameters, not {}", name.text, arguments.len());
            return Err(Diagnostic::new(span, message));
        }
        // The claim ends in `totally_correct (name.run parameters) postcondition`.
        let generic = contract.claim().strip_imp().1.spine().1[0].head().clone();
        let head =
            ast::Term { kind: TermKind::Name(format!("{}.run", name.text)), span: name.span };
        let written = match arguments.is_empty() {
            true => head,
            false => ast::Term { kind: TermKind::Apply(head.into(), arguments.into()), span },
        };
        let (run, mut types) = (self.expression(&written, None)?, Vec::new());
        if run.head().as_const() != generic.as_const()
            || !generic.ty().matches(run.head().ty(), &mut types)
        {
            return Err(Diagnostic::new(
                name.span,
                format!("`{}.run` is not this program here", name.text),
            ));
        }
        Ok(Call { callee, contract, run, types, targets: Vec::new(), span })
    }

    fn call(&mut self, call: Call) -> Result<()> {
        let span = call.span;
        require_count(call.targets.len(), call.callee.results.len(), span)?;
        require_distinct(call.targets.iter(), span)?;
        if self.logic(span, procedure_type(&call.targets))? != *call.run.ty() {
            let message = "the results of this call do not have the types of these variables";
            return Err(Diagnostic::new(span, message));
        }
        for fact in &call.callee.requires {
            let fact = self.logic(span, call.instance(fact, &[]))?;
            self.block.push(Statement::Check(Claim::new(Duty::Precondition, fact, span)));
        }
        let ranges = self.in_range(&call.targets, span)?;
        self.block.push(Statement::Call(call));
        self.block.extend(ranges.into_iter().map(Statement::Check));
        Ok(())
    }
}

fn needs_type(name: &ast::Name) -> Diagnostic {
    Diagnostic::new(name.span, format!("`{0}` needs a type, as in `{0} : int`", name.text))
}

fn require_count(variables: usize, values: usize, span: Span) -> Result<()> {
    let message =
        format!("the numbers of variables and of values differ: {variables} and {values}");
    if variables == values { Ok(()) } else { Err(Diagnostic::new(span, message)) }
}

fn require_distinct<'t>(mut targets: impl Iterator<Item = &'t Term>, span: Span) -> Result<()> {
    let mut seen = Set::default();
    let Some(twice) = targets.find(|target| !seen.insert(*target)) else { return Ok(()) };
    Err(Diagnostic::new(span, format!("`{}` is assigned to twice here", name_of(twice))))
}
