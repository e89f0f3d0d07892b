//! Values as terms, and back.

use holm_logic::prelude::*;

use crate::Counterexample;
use crate::evaluate::{MAP, Machine, Meaning, SET, Sort, Value};

constants! {
    REAL_DIV = "real.div";
    MAP_SET = "map.set";
    INSERT = "set.insert";
    COLLECT = "set.collect";
}

fn library_constant(name: &str, ty: &Type) -> Option<Term> {
    Term::constant(&library::constant(name).ok()?, ty).ok()
}

impl Machine {
    /// The term for a known value. The elements of `'a` are the variables `a1`, `a2` and so on.
    pub fn term(&mut self, value: &Value, ty: &Type) -> Option<Term> {
        if value.is_huge() { None } else { self.written(value, ty) }
    }

    fn written(&mut self, value: &Value, ty: &Type) -> Option<Term> {
        match (value, &*self.sort(ty), ty.kind()) {
            (Value::Bool(truth), ..) => Some(connective::boolean(*truth)),
            (Value::Int(number), Sort::Element, TypeKind::Var(name)) => {
                let mut name = format!("{name}{}", number + 1);
                while self.knows(&name) {
                    name.push('_');
                }
                Some(Term::var(name, ty))
            }
            (Value::Int(number), Sort::Number(_) | Sort::Word(_), _) => {
                number::numeral(ty, number).ok()
            }
            (Value::Real(number), Sort::Number(_), _) => {
                let [above, below] =
                    [number.numerator().clone(), number.denominator().clone().into()]
                        .map(|part| number::numeral(ty, &part).ok());
                if number.denominator().is_one() {
                    above
                } else {
                    REAL_DIV.call(&[above?, below?]).ok()
                }
            }
            (Value::Data(number, fields), Sort::Data(variants), _) => {
                let variant = &variants[*number];
                let fields =
                    fields.iter().zip(&variant.fields).map(|(field, ty)| self.written(field, ty));
                variant.constructor.apply(&fields.collect::<Option<Vec<_>>>()?).ok()
            }
            (Value::Table(..), Sort::Function(domain, range), _) => {
                self.table(value, ty, domain, range)
            }
            (Value::Closure(_), Sort::Function(domain, range), _) if SET.matches(ty).is_some() => {
                let empty = Value::constant(domain, Value::Bool(false));
                let members = self.members(value, domain).ok()?.into_iter().rev();
                let table =
                    members.fold(empty, |set, own| set.updated(domain, own, Value::Bool(true)));
                self.table(&table, ty, domain, range)
            }
            _ => self.source(value).filter(|term| term.ty() == ty),
        }
    }

    fn table(&mut self, mut table: &Value, ty: &Type, domain: &Type, range: &Type) -> Option<Term> {
        let mut entries = Vec::new();
        while let [key, result, other] = table.parts() {
            entries.push((self.written(key, domain)?, self.written(result, range)?));
            table = other;
        }
        let usual = self.written(table.parts().first()?, range)?;
        let mut seen = Set::default();
        entries.retain(|(key, result)| seen.insert(key.clone()) && *result != usual);
        let mut entries = entries.iter().rev();
        if MAP.matches(ty).is_some() {
            let constant =
                library_constant("map.const", &Type::fun(range, ty))?.app(&usual).ok()?;
            return entries
                .try_fold(constant, |map, (key, result)| MAP_SET.call(&[&map, key, result]).ok());
        } else if SET.matches(ty).is_some() && usual.is_false() {
            let empty = library_constant("set.empty", ty)?;
            return entries.try_fold(empty, |set, (key, _)| INSERT.call(&[key, &set]).ok());
        }
        let x = Term::var("x", domain);
        let body = entries.try_fold(usual, |otherwise, (key, result)| {
            connective::ite(&x.equals(key).ok()?, result, &otherwise).ok()
        })?;
        let function = Term::abs(&x, &body).ok()?;
        if ty.as_fun().is_some() { Some(function) } else { COLLECT.call(&[function]).ok() }
    }

    /// The values of those of `unknowns` that have been given one.
    pub fn describe(&mut self, unknowns: &[Term], checked: bool) -> Counterexample {
        let (mut values, mut omitted) = (Vec::new(), Vec::new());
        for unknown in unknowns {
            let value = self.get(unknown);
            if let (Meaning::Free, false) =
                (self.meaning(unknown).0, matches!(value, Value::Unknown(_)))
            {
                match self.term(&value, unknown.ty()) {
                    Some(term) => values.push((unknown.clone(), term)),
                    None => omitted.push(unknown.clone()),
                }
            }
        }
        Counterexample { values, omitted, sizes: Vec::new(), checked, doubt: None }
    }

    /// The value of a term that has no loose variable.
    pub fn value(&mut self, term: &Term) -> Value {
        let node = self.compile(term);
        self.run(&node, crate::CHECKING_FUEL)
    }
}
