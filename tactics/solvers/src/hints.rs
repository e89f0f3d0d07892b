//! Turns a solver's answer into hints for the built-in prover.

use holm_formats::sexp::Sexp;
use holm_formats::smtlib::Script;
use holm_formats::smtlib::vocabulary::{self as hol, Shape};
use holm_logic::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::answer::{Answer, Instance, Names, numbered, positioned};
use crate::export::{Export, NodeId, operation};

/// A solver does not say which instance of an outer quantifier an inner one's belongs to, so all
/// pairs are tried, up to this many.
const MAX_INSTANCES: usize = 5000;

/// How deep a solver's term may be. Its names may be circular.
pub const MAX_DEPTH: usize = 2000;

/// Values for the variables of the enclosing universal quantifiers.
type Binding = Vec<(Term, Term)>;

#[derive(Default)]
pub struct Hints {
    /// The assertions that the solver needed.
    pub core: Vec<Term>,
    /// Closed quantifiers, with values for their variables.
    pub instances: Vec<(Term, Vec<Term>)>,
    /// The variables that the instances use for the witnesses of closed claims of existence.
    pub witnesses: FxHashMap<Term, Vec<Term>>,
}

struct Reading<'a> {
    export: &'a Export,
    /// Gives SMT-LIB's operators their meaning.
    script: Script,
    names: Names<'a>,
    named: FxHashMap<&'a str, Option<Term>>,
    /// The values that each quantifier was instantiated with, where they are known.
    tuples: FxHashMap<usize, Vec<Vec<Option<Term>>>>,
    visited: FxHashSet<(usize, Term)>,
    witnessed: FxHashMap<(usize, Binding), Vec<Term>>,
    hints: Hints,
}

impl Hints {
    pub fn read(answer: &Answer, export: &Export, assertions: &[Term]) -> Result<Hints> {
        let mut core = answer.core().unwrap_or_else(|| (0..assertions.len()).collect());
        core.retain(|&index| index < assertions.len());
        core.sort_unstable();
        core.dedup();
        let (instances, names) = answer.instances(|q| Some(&export.quantifiers.get(q)?.exported));
        let (named, tuples, visited, witnessed, hints) = Default::default();
        let mut reading = Reading {
            export,
            script: export.script(),
            names,
            named,
            tuples,
            visited,
            witnessed,
            hints,
        };
        for instance in &instances {
            interrupt::check()?;
            reading.add(instance);
        }
        for &index in &core {
            reading.expand(export.roots[index], &mut Binding::new())?;
        }
        let core = core.into_iter().map(|index| assertions[index].clone()).collect();
        Ok(Hints { core, ..reading.hints })
    }
}

/// `term` at `ty`. Solvers see naturals as integers.
fn convert(term: Term, ty: &Type) -> Option<Term> {
    let cast = |name| match (number::as_numeral(&term), operation(&term)) {
        (Some(value), _) if value >= 0.into() => number::numeral(ty, &value).ok(),
        (_, ("int.of_nat", operands)) => Some(operands[0].clone()),
        _ => hol::call(name, std::slice::from_ref(&term), ty).ok(),
    };
    match (hol::shape(term.ty()), hol::shape(ty)) {
        (Shape::Nat, Shape::Int) => cast("int.of_nat"),
        (Shape::Int, Shape::Nat) => cast("int.to_nat"),
        (Shape::Int, Shape::Real) => cast("real.of_int"),
        _ => (term.ty() == ty).then_some(term),
    }
}

/// `function` on the arguments that a solver gave it.
pub fn applied(function: &Term, arguments: Vec<Term>) -> Option<Term> {
    arguments.into_iter().try_fold(function.clone(), |function, argument| {
        function.beta_apply(&convert(argument, function.ty().as_fun()?.0)?).ok()
    })
}

/// A term that `formula` says `variable` may equal. Solvers eliminate such variables unseen.
fn solve(formula: &Term, variable: &Term, fuel: &mut u32) -> Option<Term> {
    *fuel = fuel.checked_sub(1)?;
    match operation(formula) {
        ("=", sides) if sides.contains(&variable) => {
            sides.into_iter().find(|side| !side.has_free(variable)).cloned()
        }
        ("not" | "and" | "or" | "imp" | "trigger", parts) => {
            parts.into_iter().find_map(|part| solve(part, variable, fuel))
        }
        _ => None,
    }
}

impl<'a> Reading<'a> {
    fn add(&mut self, instance: &Instance<'a>) -> Option<()> {
        let variables = &self.export.quantifiers.get(instance.quantifier)?.variables;
        let mut tuple = vec![None; variables.len()];
        for &(position, value) in &instance.values {
            let ty = variables.get(position)?.ty();
            tuple[position] = Some(match (self.term(value, 0), value.word()) {
                (Some(term), _) => convert(term, ty)?,
                // One of the solver's own constants, for which any value may do.
                (None, Some(name)) => Term::var(format!("|{name}|"), ty),
                (None, None) => return None,
            });
        }
        let tuples = self.tuples.entry(instance.quantifier).or_default();
        tuples.extend(Some(tuple).filter(|tuple| !tuples.contains(tuple)));
        Some(())
    }

    fn term(&mut self, term: &'a Sexp, depth: usize) -> Option<Term> {
        let depth = Some(depth + 1).filter(|&depth| depth < MAX_DEPTH)?;
        if let Some(name) = term.word() {
            if !self.named.contains_key(name)
                && let Some(&value) = self.names.get(name)
            {
                self.named.insert(name, None);
                let value = self.term(value, depth);
                self.named.insert(name, value);
            }
            if let Some(known) = self.named.get(name) {
                return known.clone();
            }
        }
        let (head, operands) = match (term.form(), term.list()) {
            (Some(("let", [bindings, body])), _) => {
                for binding in bindings.list()? {
                    let (name, [value]) = binding.form()? else { return None };
                    let value = self.term(value, depth);
                    self.named.insert(name, value);
                }
                return self.term(body, depth);
            }
            (Some(("_", _)), _) | (_, None) => (term, &[][..]),
            (_, Some(items)) => items.split_first()?,
        };
        let arguments = operands.iter().map(|operand| self.term(operand, depth));
        let arguments = arguments.collect::<Option<Vec<Term>>>()?;
        self.apply(head, arguments)
    }

    fn apply(&mut self, head: &Sexp, arguments: Vec<Term>) -> Option<Term> {
        let name = head.word().unwrap_or_default();
        if let Some(symbol) = numbered(name, 'f') {
            return applied(self.export.symbols.get(symbol)?, arguments);
        }
        if let Some((number, position)) = positioned(name, 'w') {
            let variables = self.export.quantifiers.get(number)?.witness_of.as_ref()?;
            let pair = |(variable, value): (&Term, Term)| {
                Some((variable.clone(), convert(value, variable.ty())?))
            };
            let binding = variables.iter().zip(arguments).map(pair).collect::<Option<Binding>>()?;
            return self.witnesses(number, &binding).ok()?.get(position).cloned();
        }
        let integer = hol::int().ok()?;
        let widen = |term: Term| convert(term.clone(), &integer).unwrap_or(term);
        let arguments: Vec<Term> = arguments.into_iter().map(widen).collect();
        self.script.apply(head, &arguments).ok()
    }

    /// A quantified formula, with values for the variables of those around it.
    fn closed(&mut self, number: usize, binding: &Binding) -> Result<Term> {
        let pairs = self.captured(number, binding)?;
        Ok(self.export.quantifiers[number].formula.subst(&[], &pairs)?)
    }

    fn captured(&mut self, number: usize, binding: &Binding) -> Result<Binding> {
        let mut pairs = binding.clone();
        let captured = &self.export.quantifiers[number].captured;
        for group in captured.chunk_by(|a, b| a.quantifier == b.quantifier) {
            if self.export.quantifiers[group[0].quantifier].witness_of.is_some() {
                interrupt::check()?;
                let witnesses = self.witnesses(group[0].quantifier, binding)?;
                pairs.extend(group.iter().map(|v| (v.term.clone(), witnesses[v.position].clone())));
            }
        }
        Ok(pairs)
    }

    fn witnesses(&mut self, number: usize, binding: &Binding) -> Result<Vec<Term>> {
        let key = (number, binding.clone());
        if let Some(known) = self.witnessed.get(&key) {
            return Ok(known.clone());
        }
        let claim = self.closed(number, binding)?;
        let serial = self.hints.witnesses.len();
        let variables = self.export.quantifiers[number].variables.iter().enumerate();
        let fresh =
            variables.map(|(n, variable)| Term::var(format!("|w{serial}_{n}|"), variable.ty()));
        let witnesses =
            self.hints.witnesses.entry(claim).or_insert_with(|| fresh.collect()).clone();
        self.witnessed.insert(key, witnesses.clone());
        Ok(witnesses)
    }

    /// Records the instances of the quantifiers below `node`, and of those inside the instances.
    fn expand(&mut self, node: NodeId, binding: &mut Binding) -> Result<()> {
        let (mut pending, mut seen) = (vec![node], FxHashSet::default());
        while let Some(node) = pending.pop().filter(|_| self.hints.instances.len() < MAX_INSTANCES)
        {
            interrupt::check()?;
            let operands = self.export.graph.operands(node);
            match self.export.marks.get(&node) {
                Some(&number) if self.export.quantifiers[number].witness_of.is_none() => {
                    self.instantiate(number, operands[operands.len() - 1], binding)?;
                }
                _ => pending.extend(operands.iter().filter(|&&operand| seen.insert(operand))),
            }
        }
        Ok(())
    }

    fn instantiate(&mut self, number: usize, body: NodeId, binding: &mut Binding) -> Result<()> {
        let quantifier = &self.export.quantifiers[number];
        let reported = self.tuples.get(&number).cloned();
        let solvable = |&position: &usize| {
            solve(&quantifier.body, &quantifier.variables[position], &mut 200).is_some()
        };
        let eliminated = || {
            quantifier
                .exported
                .iter()
                .all(solvable)
                .then(|| vec![vec![None; quantifier.variables.len()]])
        };
        let Some(tuples) = reported.or_else(eliminated) else { return Ok(()) };
        let formula = self.closed(number, binding)?;
        if !self.visited.insert((number, formula.clone())) {
            return Ok(());
        }
        for tuple in tuples {
            let outer = binding.len();
            let values = self.complete(number, tuple, binding)?;
            binding.extend(quantifier.variables.iter().cloned().zip(values.iter().cloned()));
            self.hints.instances.push((formula.clone(), values));
            self.expand(body, binding)?;
            binding.truncate(outer);
        }
        Ok(())
    }

    /// Finds values for the variables that the solver did not report.
    fn complete(
        &mut self,
        number: usize,
        tuple: Vec<Option<Term>>,
        binding: &Binding,
    ) -> Result<Vec<Term>> {
        let quantifier = &self.export.quantifiers[number];
        let variables = &quantifier.variables;
        let guess = |(value, variable): (Option<Term>, &Term)| {
            value
                .or_else(|| solve(&quantifier.body, variable, &mut 200))
                .unwrap_or_else(|| variable.clone())
        };
        let missing = tuple.iter().filter(|value| value.is_none()).count();
        let mut values: Vec<Term> = tuple.into_iter().zip(variables).map(guess).collect();
        for _ in 0..missing.min(4) {
            let mut pairs = self.captured(number, binding)?;
            pairs.extend(variables.iter().cloned().zip(values.iter().cloned()));
            values =
                values.iter().map(|value| Ok(value.subst(&[], &pairs)?)).collect::<Result<_>>()?;
        }
        Ok(values)
    }
}
