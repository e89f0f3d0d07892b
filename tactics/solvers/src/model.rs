//! The model that a solver printed, as terms. Whatever cannot be read is left out.

use holm_formats::sexp::Sexp;
use holm_formats::smtlib::Script;
use holm_formats::smtlib::vocabulary::{self as hol, Shape};
use holm_logic::prelude::*;
use holm_refute::Proposal;

use crate::answer::{numbered, verdict};
use crate::export::Export;
use crate::hints::{MAX_DEPTH, applied};

/// The most terms that are read. Definitions may use each other twice over.
const MOST_TERMS: usize = 1_000_000;

struct Reading<'a> {
    export: &'a Export,
    script: Script,
    /// The parameters, the sort and the body of each function in the model.
    functions: Map<&'a str, (&'a [Sexp], &'a Sexp)>,
    /// The names in scope, the innermost last.
    bound: Vec<(&'a str, Term)>,
    elements: Map<&'a str, Term>,
    proposal: Proposal,
    terms: usize,
}

/// The model in `output`, unless the solver claims that there is none. One that follows `unknown`
/// is often a model all the same.
pub fn read(output: &[u8], export: &Export) -> Option<Proposal> {
    let (_, rest) = verdict(output).filter(|(word, _)| *word != "unsat")?;
    let items = rest
        .iter()
        .filter_map(Sexp::list)
        .find(|own| own.first().and_then(Sexp::word) != Some("error"))?;
    let (functions, bound, elements, proposal, terms) = Default::default();
    let script = export.script();
    let mut reading = Reading { export, script, functions, bound, elements, proposal, terms };
    let mut names = Vec::new();
    for item in items {
        match item.form() {
            Some(("define-fun", [name, parameters, _, body])) => {
                names.push(name.word()?);
                reading.functions.insert(name.word()?, (parameters.list()?, body));
            }
            Some(("declare-fun", [name, _, _])) => drop(reading.element(name.word()?)),
            _ => {}
        }
    }
    for name in names {
        let symbol = numbered(name, 'f').and_then(|number| export.symbols.get(number));
        if let Some(symbol) = symbol.filter(|symbol| symbol.as_var().is_some())
            && let Some(value) = reading.function(name, 0)
        {
            reading.proposal.values.insert(symbol.clone(), value);
        }
    }
    Some(reading.proposal)
}

impl<'a> Reading<'a> {
    /// The element that z3 calls `S0!val!1`, and cvc5 `@S0_1`.
    fn element(&mut self, name: &'a str) -> Option<Term> {
        let (sort, _) = name.trim_start_matches('@').split_once(['!', '_'])?;
        let ty = self.export.sorts.get(numbered(sort, 'S')?)?;
        let element = self.elements.entry(name).or_insert_with(|| {
            let all = self.proposal.elements.entry(ty.clone()).or_default();
            let element = Term::var(format!("\\e{}", all.len()), ty);
            all.push(element.clone());
            element
        });
        Some(element.clone())
    }

    fn sort(&self, sort: &Sexp, depth: usize) -> Option<Type> {
        match (sort.word(), sort.form()) {
            (Some("Bool"), _) => Some(Type::bool()),
            (Some("Int"), _) => hol::int().ok(),
            (Some("Real"), _) => hol::real().ok(),
            (Some(name), _) => self.export.sorts.get(numbered(name, 'S')?).cloned(),
            (_, Some(("_", [_, width]))) => hol::word(width.small_number()?.into()).ok(),
            (_, Some(("Array", [key, value]))) if depth < MAX_DEPTH => {
                hol::map(&self.sort(key, depth + 1)?, &self.sort(value, depth + 1)?).ok()
            }
            _ => None,
        }
    }

    fn function(&mut self, name: &str, depth: usize) -> Option<Term> {
        let (&(parameters, body), outer) =
            (self.functions.get(name)?, std::mem::take(&mut self.bound));
        let function = self.abstraction(parameters, body, depth);
        self.bound = outer;
        function
    }

    fn abstraction(
        &mut self,
        parameters: &'a [Sexp],
        body: &'a Sexp,
        depth: usize,
    ) -> Option<Term> {
        let mut named = Vec::new();
        for parameter in parameters {
            let (name, [sort]) = parameter.form()? else { return None };
            let place = self.bound.len() + named.len();
            let own = if place == 0 { "x".into() } else { format!("x{place}") };
            named.push((name, Term::var(own, &self.sort(sort, 0)?)));
        }
        let variables: Vec<Term> = named.iter().map(|(_, variable)| variable.clone()).collect();
        Term::abs_all(&variables, &self.within(named, body, depth)?).ok()
    }

    fn within(
        &mut self,
        named: Vec<(&'a str, Term)>,
        body: &'a Sexp,
        depth: usize,
    ) -> Option<Term> {
        let outer = self.bound.len();
        self.bound.extend(named);
        let term = self.term(body, depth);
        self.bound.truncate(outer);
        term
    }

    fn term(&mut self, term: &'a Sexp, depth: usize) -> Option<Term> {
        self.terms += 1;
        let depth =
            Some(depth + 1).filter(|&depth| depth < MAX_DEPTH && self.terms < MOST_TERMS)?;
        interrupt::check().ok()?;
        let (head, operands) = match (term.form(), term.list()) {
            (Some(("let", [bindings, body])), _) => {
                let mut named = Vec::new();
                for binding in bindings.list()? {
                    let (name, [value]) = binding.form()? else { return None };
                    named.push((name, self.term(value, depth)?));
                }
                return self.within(named, body, depth);
            }
            (Some(("lambda", [parameters, body])), _) => {
                return array(self.abstraction(parameters.list()?, body, depth)?);
            }
            (Some(("_", [kind, name])), _) if kind.word() == Some("as-array") => {
                return array(self.function(name.word()?, depth)?);
            }
            (Some(("as", [inner, _])), _) => return self.term(inner, depth),
            (Some(("_", _)), _) | (_, None) => (term, &[][..]),
            (_, Some(items)) => items.split_first()?,
        };
        let name = head.word().unwrap_or_default();
        if let Some((_, value)) = self.bound.iter().rfind(|(own, _)| *own == name) {
            return Some(value.clone());
        } else if let Some(element) = self.element(name) {
            return Some(element);
        }
        let arguments = operands.iter().map(|operand| self.term(operand, depth));
        let arguments = arguments.collect::<Option<Vec<Term>>>()?;
        let symbol = numbered(name, 'f').and_then(|number| self.export.symbols.get(number));
        match symbol.filter(|symbol| self.export.is_constructor(symbol)) {
            Some(constructor) => applied(constructor, arguments),
            None if self.functions.contains_key(name) => {
                applied(&self.function(name, depth)?, arguments)
            }
            None => self.script.apply(head, &arguments).ok(),
        }
    }
}

fn array(function: Term) -> Option<Term> {
    let Shape::Function(key, value) = hol::shape(function.ty()) else { return None };
    hol::call("map.of_fun", &[function], &hol::map(&key, &value).ok()?).ok()
}
