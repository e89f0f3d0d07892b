//! Instances of polymorphic facts at the types that a goal uses.

use holm_logic::number::Op;
use holm_logic::prelude::*;

/// How often the instances found may lead to more.
const ROUNDS: usize = 3;
const INSTANCES_PER_FACT: usize = 24;

type Substitution = Vec<(Type, Type)>;

/// A theorem, in which the type variables other than `rigid` stand for any type.
pub struct Schema {
    pub theorem: Thm,
    pub rigid: Vec<Type>,
}

/// The constants and the types that some formulas use, in the order in which they were met.
#[derive(Default)]
pub struct Vocabulary {
    pub constants: Vec<Term>,
    pub types: Vec<Type>,
    /// Whether a power has an exponent that is no numeral, so that arithmetic cannot expand it.
    pub has_open_power: bool,
    seen: Set<Term>,
}

/// The connectives occur at every type that anything else does, so they say nothing.
fn is_logical(constant: &Const) -> bool {
    matches!(&**constant.name(), "=" | "forall" | "exists" | "ite" | "let_in" | "trigger")
}

impl Vocabulary {
    pub fn add(&mut self, formula: &Term) {
        for term in formula.subterms() {
            if let Some((_, Op::Pow, [_, exponent])) = number::as_operation(term) {
                self.has_open_power |= number::as_numeral(exponent).is_none();
            }
            if matches!(term.kind(), Kind::App(..) | Kind::Abs(..))
                || !self.seen.insert(term.clone())
            {
                continue;
            }
            match term.as_const() {
                Some(constant) if is_logical(constant) => {}
                Some(_) => {
                    self.constants.push(term.clone());
                    self.add_type(term.ty().uncurry().1);
                }
                None => self.add_type(term.ty().uncurry().1),
            }
        }
    }

    fn add_type(&mut self, ty: &Type) {
        if !self.types.contains(ty) {
            self.types.push(ty.clone());
        }
    }

    /// Extend `partial` in every way that gives all `open` type variables a value.
    fn complete(
        &self,
        own: &Vocabulary,
        open: &[Type],
        partial: Substitution,
        found: &mut Vec<Substitution>,
    ) {
        let is_open = |variable: &Type| partial.iter().all(|(known, _)| known != variable);
        let Some(variable) = open.iter().find(|variable| is_open(variable)) else {
            return found.push(partial);
        };
        let mut extensions: Vec<Substitution> = Vec::new();
        let extend = |pattern: &Type, ty: &Type| {
            let mut extended = partial.clone();
            pattern.matches(ty, &mut extended).then_some(extended)
        };
        for pattern in own.constants.iter().filter(|c| c.ty().variables().contains(variable)) {
            let uses = self.constants.iter().filter(|used| used.as_const() == pattern.as_const());
            for extended in uses.filter_map(|used| extend(pattern.ty(), used.ty())) {
                if !extensions.contains(&extended) {
                    extensions.push(extended);
                }
            }
        }
        // With no constant in common, the type of one of the fact's variables has to do.
        if extensions.is_empty() {
            let holders = own.types.iter().filter(|ty| ty.variables().contains(variable));
            let pattern = holders.max_by_key(|ty| ty.size()).unwrap_or(variable);
            extensions.extend(self.types.iter().filter_map(|ty| extend(pattern, ty)));
        }
        for extended in extensions {
            if found.len() < INSTANCES_PER_FACT {
                self.complete(own, open, extended, found);
            }
        }
    }

    /// The instances of `schemas` that suit this vocabulary, which grows by theirs.
    pub fn instances(&mut self, schemas: &[Schema]) -> Result<Vec<Thm>> {
        let (mut instances, mut known) = (Vec::new(), Set::default());
        let mut counts = vec![0; schemas.len()];
        for _ in 0..ROUNDS {
            let before = instances.len();
            for (Schema { theorem, rigid }, count) in schemas.iter().zip(&mut counts) {
                let mut own = Vocabulary::default();
                own.add(theorem.concl());
                let fixed =
                    rigid.iter().map(|variable| (variable.clone(), variable.clone())).collect();
                let mut found = Vec::new();
                self.complete(&own, &theorem.concl().type_variables(), fixed, &mut found);
                for types in found {
                    let instance = theorem.subst(&types, &[])?;
                    if *count < INSTANCES_PER_FACT && known.insert(instance.concl().clone()) {
                        *count += 1;
                        instances.push(instance);
                    }
                }
            }
            if instances.len() == before {
                break;
            }
            instances[before..].iter().for_each(|instance| self.add(instance.concl()));
        }
        Ok(instances)
    }
}
