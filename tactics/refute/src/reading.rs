//! Guessing a model from an assignment that the prover could not refute. Nothing here is trusted.

use std::str::FromStr;

use dashu_ratio::RBig;
use holm_logic::number::Number;
use holm_logic::prelude::*;
use holm_smt::GaveUp;

use crate::evaluate::{Machine, Meaning, Sort, Value};
use crate::generate::Chance;

constants! {
    GET = "map.get";
    UPDATE = "map.set";
    CONSTANT = "map.const";
}

/// How often a value is drawn, to find one that no other class has.
const DRAWS: usize = 200;

/// Arguments, and the result for them.
type Row = (Vec<Value>, Value);

struct Reader<'a> {
    machine: &'a mut Machine,
    class_of: Map<&'a Term, usize>,
    members: Map<usize, Vec<&'a Term>>,
    /// The values that the prover gives outright.
    given: Map<&'a Term, Value>,
    values: Map<usize, Value>,
    /// For each class of maps, the terms that read from it, and those that update it.
    reads: Map<usize, Vec<&'a Term>>,
    updates: Map<usize, Vec<&'a Term>>,
    /// The values that each type has given out.
    taken: Map<Type, Vec<Value>>,
    chance: Chance,
}

fn parse(text: &str, ty: &Type) -> Option<Value> {
    match text.split(' ').next()? {
        word @ ("true" | "false") => Some(Value::Bool(word == "true")),
        number if Number::of(ty) == Some(Number::Real) => {
            RBig::from_str(number).ok().map(Value::real)
        }
        number => number.parse().ok().map(Value::Int),
    }
}

/// Gives `machine` the values that `gave_up` suggests for `unknowns`, and sizes for `types`.
pub fn read(
    machine: &mut Machine,
    gave_up: &GaveUp,
    unknowns: &[Term],
    types: &[Type],
) -> Result<()> {
    let (class_of, members, given, values, reads, updates, taken, chance) = Default::default();
    let mut reader =
        Reader { machine, class_of, members, given, values, reads, updates, taken, chance };
    reader.gather(gave_up);
    // Elements come first, so that the sizes are known when other values are drawn.
    for placed in gave_up.terms.iter().filter(|placed| types.contains(placed.term.ty())) {
        reader.value(&placed.term);
    }
    for ty in types {
        let size = reader.taken.get(ty).map_or(1, Vec::len);
        reader.machine.set_size(ty, size);
    }
    let mut rows: Map<&Term, Vec<Row>> =
        unknowns.iter().map(|unknown| (unknown, Vec::new())).collect();
    let atoms = gave_up.assignment.iter().map(|(atom, _)| atom);
    let numbers = gave_up.values.iter().map(|(term, _)| term);
    let (terms, mut seen) = (gave_up.terms.iter().map(|placed| &placed.term), Set::default());
    for term in terms.chain(atoms).chain(numbers).filter(|term| term.ty().as_fun().is_none()) {
        interrupt::check()?;
        let (head, arguments) = term.spine();
        if let Some(rows) = rows.get_mut(head).filter(|_| seen.insert(term)) {
            let arguments = arguments.into_iter().map(|argument| reader.value(argument)).collect();
            rows.push((arguments, reader.value(term)));
        }
    }
    for unknown in unknowns {
        let value =
            tabulate(reader.machine, unknown.ty(), &rows[unknown].iter().collect::<Vec<_>>(), 0)?;
        reader.machine.set(unknown, value);
    }
    Ok(())
}

/// The function with these rows, whose first `depth` arguments have been dealt with.
fn tabulate(machine: &mut Machine, ty: &Type, rows: &[&Row], depth: usize) -> Result<Value> {
    let Some((domain, range)) = ty.as_fun() else {
        return Ok(rows.first().map_or_else(|| machine.smallest(ty), |row| row.1.clone()));
    };
    let (mut table, mut left) = (machine.smallest(ty), rows.to_vec());
    while let Some(first) = left.first().copied() {
        interrupt::check()?;
        let key = &first.0[depth];
        let is_same = |row: &mut &Row| std::ptr::eq(*row, first) || row.0[depth].is_identical(key);
        let same: Vec<&Row> = left.extract_if(.., is_same).collect();
        table = table.updated(domain, key.clone(), tabulate(machine, range, &same, depth + 1)?);
    }
    Ok(table)
}

impl<'a> Reader<'a> {
    fn gather(&mut self, gave_up: &'a GaveUp) {
        self.given
            .extend(gave_up.assignment.iter().map(|(atom, truth)| (atom, Value::Bool(*truth))));
        let placed = gave_up.terms.iter().filter_map(|own| Some((&own.term, own.value.as_ref()?)));
        let texts = gave_up.values.iter().map(|(term, text)| (term, text)).chain(placed);
        self.given.extend(texts.filter_map(|(term, text)| Some((term, parse(text, term.ty())?))));
        for placed in &gave_up.terms {
            self.class_of.insert(&placed.term, placed.class);
            self.members.entry(placed.class).or_default().push(&placed.term);
        }
        for term in gave_up.terms.iter().map(|placed| &placed.term) {
            let (map, users) = match (GET.matches(term), UPDATE.matches(term)) {
                (Some([map, _]), _) => (map, &mut self.reads),
                (_, Some([map, _, _])) => (map, &mut self.updates),
                _ => continue,
            };
            if let Some(&class) = self.class_of.get(map) {
                users.entry(class).or_default().push(term);
            }
        }
    }

    fn value(&mut self, term: &Term) -> Value {
        if let Some(value) = self.given.get(term) {
            return value.clone();
        }
        let Some(&class) = self.class_of.get(term) else {
            let value = self.machine.value(term);
            return self.machine.completed(&value, term.ty());
        };
        if !self.values.contains_key(&class) {
            // This stands in while the value is made, should it depend on itself.
            self.values.insert(class, self.machine.smallest(term.ty()));
            let value = self.of_class(class, term.ty());
            self.values.insert(class, value);
        }
        self.values[&class].clone()
    }

    fn of_class(&mut self, class: usize, ty: &Type) -> Value {
        let members = self.members[&class].clone();
        if let Some(value) = members.iter().find_map(|member| self.given.get(member)) {
            return value.clone();
        }
        let value = match &*self.machine.sort(ty) {
            Sort::Element => Value::int(self.taken.get(ty).map_or(0, Vec::len)),
            Sort::Function(domain, range) => return self.map(class, domain, range),
            Sort::Data(_) => {
                let built = members.iter().find_map(|member| self.constructed(member));
                built.unwrap_or_else(|| self.fresh(ty))
            }
            _ => {
                let closed = members.iter().find(|member| member.variable_bits() == 0);
                let value = closed.map(|member| self.machine.value(member));
                return value.unwrap_or_else(|| self.machine.smallest(ty));
            }
        };
        self.taken.entry(ty.clone()).or_default().push(value.clone());
        value
    }

    fn constructed(&mut self, term: &Term) -> Option<Value> {
        let (head, fields) = term.spine();
        head.as_const().map(drop).or(head.as_var().map(drop))?;
        let (Meaning::Constructor(number), _) = self.machine.meaning(head) else { return None };
        Some(Value::Data(number, fields.into_iter().map(|field| self.value(field)).collect()))
    }

    /// A value that is unlikely to be that of another class, or a part of one.
    fn fresh(&mut self, ty: &Type) -> Value {
        let mut value = self.machine.smallest(ty);
        for draw in 0..DRAWS {
            value = self.machine.sample(ty, 6 + draw / 4, 10 + draw, &mut self.chance);
            let mut others = self.taken.get(ty).into_iter().flatten();
            if (value.size() > 4 || draw > DRAWS / 2)
                && !others.any(|other| other.is_identical(&value))
            {
                break;
            }
        }
        value
    }

    /// A map has the entries that are read from it, or from a map that differs only elsewhere.
    fn map(&mut self, class: usize, domain: &Type, range: &Type) -> Value {
        let (mut entries, mut usual) = (Vec::<(Value, Value)>::new(), None);
        let mut pending = std::collections::VecDeque::from([(class, Vec::<Value>::new())]);
        let mut seen = Set::from_iter([class]);
        while let Some((class, changed)) = pending.pop_front() {
            let users = [&self.members, &self.reads, &self.updates].map(|users| users.get(&class));
            let [members, reads, updates] = users.map(|terms| terms.cloned().unwrap_or_default());
            let mut found: Vec<[&Term; 2]> =
                reads.iter().filter_map(|read| Some([read.as_app()?.1, read])).collect();
            for update in members.iter().chain(&updates) {
                let Some([base, key, result]) = UPDATE.matches(update) else { continue };
                found.extend(members.contains(update).then_some([key, result]));
                for other in
                    [base, update].map(|map| self.class_of.get(map).copied()).into_iter().flatten()
                {
                    if seen.insert(other) {
                        pending.push_back((other, [&changed[..], &[self.value(key)]].concat()));
                    }
                }
            }
            for [key, result] in found {
                let key = self.value(key);
                let mut settled = changed.iter().chain(entries.iter().map(|(key, _)| key));
                if !settled.any(|other| other.is_identical(&key)) {
                    entries.push((key, self.value(result)));
                }
            }
            usual = usual.or(members.iter().find_map(|member| CONSTANT.matches::<1>(member)));
        }
        let usual = usual.map(|[result]| self.value(result));
        let base = Value::constant(domain, usual.unwrap_or_else(|| self.machine.smallest(range)));
        entries.into_iter().fold(base, |map, (key, result)| map.updated(domain, key, result))
    }
}
