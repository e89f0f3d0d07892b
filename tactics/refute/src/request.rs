//! What an external solver is told of some claims, and how its answer becomes values to check.

use holm_logic::prelude::*;

use crate::evaluate::{Machine, Meaning, Sort, UNKNOWN, Value};
use crate::generate::numeric;

/// The most defined functions that a solver is told of.
const MOST_DEFINITIONS: usize = 100;
/// The most entries in the table for one function, and the widest range of numbers that it fills.
const MOST_ENTRIES: usize = 20_000;
const WIDEST_RANGE: usize = 64;
/// The steps for one entry.
const ENTRY_FUEL: u64 = 100_000;

/// Claims for which a model is sought, with the meanings of their symbols.
#[derive(Default)]
pub struct Request {
    /// The claims.
    pub claims: Vec<Term>,
    /// The constructors of each datatype.
    pub datatypes: Map<Type, Vec<Term>>,
    /// The symbols that a model may not choose freely.
    pub roles: Map<Term, Role>,
}

/// What a symbol means. Constructors are given by their numbers.
#[derive(Clone)]
pub enum Role {
    /// It makes values of a datatype.
    Constructor,
    /// It tells whether a value has this constructor.
    Tester(usize),
    /// It gives this field of this constructor. What it gives for others is up to the model.
    Selector(usize, usize),
    /// It takes a value, and a function of the fields for each constructor.
    Case,
    /// It is equal to this closed function, in which it may occur.
    Defined(Term),
}

/// A solver's model. Nothing in it is believed.
#[derive(Default)]
pub struct Proposal {
    /// The variables that stand for the different elements of each type variable.
    pub elements: Map<Type, Vec<Term>>,
    /// A term for each unknown that has one. It may have `int` where the unknown has `nat`.
    pub values: Map<Term, Term>,
}

impl Request {
    pub(crate) fn new(machine: &mut Machine, claims: Vec<Term>) -> Result<Request> {
        let (mut request, mut pending) = (Request::default(), claims.clone());
        let (mut seen, mut types, mut definitions) = (Set::default(), Set::default(), 0);
        while let Some(term) = pending.pop() {
            interrupt::check()?;
            match term.kind() {
                _ if !seen.insert(term.clone()) => {}
                _ if number::as_numeral(&term).is_some() => {}
                Kind::App(function, argument) => {
                    pending.extend([function, argument].map(Term::clone))
                }
                Kind::Abs(_, body) => pending.push(body.clone()),
                Kind::Bound(_) => {}
                _ => {
                    request.add_type(machine, term.ty(), &mut types);
                    let role = role(machine, &term).filter(|role| {
                        !matches!(role, Role::Defined(_)) || definitions < MOST_DEFINITIONS
                    });
                    if let Some(Role::Defined(function)) = &role {
                        definitions += 1;
                        pending.push(function.clone());
                    }
                    request.roles.extend(role.map(|role| (term, role)));
                }
            }
        }
        Ok(Request { claims, ..request })
    }

    fn add_type(&mut self, machine: &mut Machine, ty: &Type, seen: &mut Set<Type>) {
        match seen.insert(ty.clone()).then(|| machine.sort(ty)).as_deref() {
            Some(Sort::Function(domain, range)) => {
                [domain, range].into_iter().for_each(|part| self.add_type(machine, part, seen));
            }
            Some(Sort::Data(variants)) => {
                let constructors = variants.iter().map(|variant| variant.constructor.clone());
                self.datatypes.insert(ty.clone(), constructors.collect());
                let fields = variants.iter().flat_map(|variant| &variant.fields);
                fields.for_each(|field| self.add_type(machine, field, seen));
            }
            _ => {}
        }
    }
}

fn role(machine: &mut Machine, symbol: &Term) -> Option<Role> {
    // Solvers have the operators on words built in.
    let is_built_in = symbol.as_const().is_some_and(|own| own.name().starts_with("word."));
    Some(match machine.meaning(symbol).0 {
        Meaning::Constructor(_) => Role::Constructor,
        Meaning::Tester(number) => Role::Tester(number),
        Meaning::Selector(number, field) => Role::Selector(number, field),
        Meaning::Case => Role::Case,
        Meaning::Defined(number) if !is_built_in => Role::Defined(machine.function(number).clone()),
        _ => return None,
    })
}

impl Proposal {
    /// Gives `machine` these values for `unknowns`, and sizes for `types`. Functions become tables,
    /// which are plainer but may differ from the solver's, unless it `keeps_functions`.
    pub(crate) fn load(
        &self,
        machine: &mut Machine,
        unknowns: &[Term],
        types: &[Type],
        keeps_functions: bool,
    ) {
        for ty in types {
            let elements = self.elements.get(ty).map_or(&[][..], Vec::as_slice);
            machine.set_size(ty, elements.len().max(1));
            for (number, element) in elements.iter().enumerate() {
                machine.set(element, Value::int(number));
            }
        }
        for unknown in unknowns {
            let value = self.values.get(unknown).map_or(UNKNOWN, |term| {
                let value = machine.value(term);
                match keeps_functions
                    && term.ty().as_fun().is_some()
                    && machine.fits(&value, unknown.ty())
                {
                    true => value,
                    false => Tabulator { machine, term, entries: 0 }.plain(&value, unknown.ty()),
                }
            });
            let value = machine.completed(&value, unknown.ty());
            machine.set(unknown, value);
        }
    }
}

/// Makes tables of the functions in the value of `term`.
struct Tabulator<'a> {
    machine: &'a mut Machine,
    term: &'a Term,
    entries: usize,
}

impl Tabulator<'_> {
    fn plain(&mut self, value: &Value, ty: &Type) -> Value {
        self.entries += 1;
        match (value, &*self.machine.sort(ty)) {
            _ if self.entries > MOST_ENTRIES => UNKNOWN,
            (Value::Data(number, fields), Sort::Data(variants)) if *number < variants.len() => {
                let fields = fields.iter().zip(&variants[*number].fields);
                value.with_parts(fields.map(|(field, ty)| self.plain(field, ty)).collect())
            }
            (Value::Table(..) | Value::Closure(_), Sort::Function(domain, range)) => {
                let mut keys = self.keys(domain);
                let mut at = |key: &Value| {
                    let result = self.machine.applied(value, key, ENTRY_FUEL);
                    self.plain(&result, range)
                };
                let usual = keys.pop().map_or(UNKNOWN, |key| at(&key));
                keys.into_iter().fold(
                    Value::constant(domain, usual.clone()),
                    |table, key| match at(&key) {
                        result if result.is_identical(&usual) => table,
                        result => table.updated(domain, key, result),
                    },
                )
            }
            _ if self.machine.fits(value, ty) => value.clone(),
            _ => UNKNOWN,
        }
    }

    /// The arguments that the term may tell apart, and last one that stands for all others.
    fn keys(&mut self, domain: &Type) -> Vec<Value> {
        let (listing, sort) = (self.machine.listing(domain), self.machine.sort(domain));
        if listing.is_complete {
            return listing.values.clone();
        }
        let mut keys = Vec::new();
        if let Sort::Number(_) | Sort::Word(_) = *sort {
            let mut numbers: Vec<_> = self.term.subterms().filter_map(number::as_numeral).collect();
            numbers.extend(numbers.iter().map(|own| -own).chain([0.into()]).collect::<Vec<_>>());
            numbers.sort();
            let largest = numbers[numbers.len() - 1].clone();
            if largest < WIDEST_RANGE.into() {
                let upwards = std::iter::successors(Some(-&largest), |own| Some(own + 1));
                numbers = upwards.take_while(|own| *own <= largest).collect();
            }
            keys.extend(numbers.into_iter().chain([largest + 1]).map(|own| numeric(&sort, own)));
        }
        let is_closed = |part: &&Term| part.ty() == domain && part.loose() == 0;
        for part in self.term.subterms().filter(is_closed).take(WIDEST_RANGE) {
            let value = self.machine.value(part);
            keys.insert(0, self.plain(&value, domain));
        }
        if !matches!(*sort, Sort::Number(_) | Sort::Word(_)) {
            let is_new = |own: &&Value| !keys.iter().any(|key| key.is_identical(own));
            keys.extend(listing.values.iter().rfind(is_new).cloned());
        }
        let mut distinct = Vec::<Value>::new();
        for key in keys.into_iter().rev().take(MOST_ENTRIES / WIDEST_RANGE) {
            if !distinct.iter().any(|other| other.is_identical(&key)) {
                distinct.insert(0, key);
            }
        }
        distinct
    }
}
