//! Finds the definitions, datatypes and instances of polymorphic axioms that a problem needs.
//!
//! Whatever is left out only weakens the hypotheses.

use std::rc::Rc;

use holm_logic::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::datatypes::Datatype;
use super::signature::Signature;
use super::sorts::Instantiation;
use super::strings;
use super::vocabulary as hol;
use crate::Place;

/// How many times the instances that were added may call for further ones.
const ROUNDS: usize = 12;
/// How many instances one polymorphic axiom may have.
const PER_AXIOM: usize = 40;
/// How many sorts an instance may be made of, beyond the largest that the assertions have.
const GROWTH: usize = 2;

/// A formula that holds at all sorts for its parameters.
#[derive(Clone)]
pub struct Axiom {
    pub parameters: Rc<[Type]>,
    pub formula: Term,
    /// The symbol that it defines, whose uses say which instances are needed.
    pub defines: Option<Term>,
    /// Whether it is a recursive definition that was not seen to terminate.
    pub may_loop: bool,
    /// Where it was asserted, if it is an assertion.
    pub place: Option<Place>,
}

impl Axiom {
    pub fn new(parameters: Rc<[Type]>, formula: Term, defines: Option<Term>) -> Axiom {
        Axiom { parameters, formula, defines, may_loop: false, place: None }
    }
}

/// The hypotheses that give meaning to the symbols of some assertions.
pub struct Background {
    pub hypotheses: Vec<Term>,
    /// The datatypes that they characterise.
    pub datatypes: Vec<Datatype>,
    /// The instances of polymorphic assertions, and where those stand.
    pub places: Vec<(Term, Place)>,
}

/// The symbols and sorts of some terms, in the order of their discovery.
#[derive(Default)]
pub(super) struct Uses {
    seen: FxHashSet<Term>,
    /// The types at which each symbol occurs.
    symbols: FxHashMap<Name, Vec<Type>>,
    pub variables: Vec<Term>,
    pub sorts: Vec<Type>,
    seen_sorts: FxHashSet<Type>,
}

impl Uses {
    pub fn add(&mut self, term: &Term, signature: &Signature) {
        let (mut pending, mut next) = (Vec::new(), Some(term));
        while let Some(term) = next.take().or_else(|| pending.pop()) {
            match term.kind() {
                // A small term is quicker to walk again than to remember.
                _ if term.size() > 32 && !self.seen.insert(term.clone()) => {}
                Kind::App(function, argument) => {
                    pending.push(argument);
                    next = Some(function);
                }
                Kind::Abs(_, body) => {
                    next = Some(body);
                    self.add_sort(term.ty(), signature);
                }
                Kind::Var(name) if self.seen.insert(term.clone()) => {
                    self.symbols.entry(name.clone()).or_default().push(term.ty().clone());
                    self.variables.push(term.clone());
                    self.add_sort(term.ty(), signature);
                }
                _ => {}
            }
        }
    }

    pub fn add_sort(&mut self, ty: &Type, signature: &Signature) {
        if self.seen_sorts.insert(ty.clone()) {
            signature.sorts.arguments(ty).iter().for_each(|ty| self.add_sort(ty, signature));
            if !matches!(hol::shape(ty), hol::Shape::Function(..)) {
                self.sorts.push(ty.clone());
            }
        }
    }
}

/// A polymorphic axiom, and what is known of its instances.
struct Template<'a> {
    axiom: &'a Axiom,
    /// The symbols to match against the problem's, or else the sorts, which have no name.
    patterns: Vec<(Option<Name>, Type)>,
    done: FxHashSet<Instantiation>,
}

impl Signature {
    /// What `assertions` need of `axioms`, of the datatypes and of the laws of strings.
    pub fn background(&mut self, assertions: &[Term], axioms: &[Axiom]) -> Result<Background> {
        let (ground, generic): (Vec<_>, Vec<_>) =
            axioms.iter().partition(|a| a.parameters.is_empty());
        let mut hypotheses: Vec<Term> = ground.iter().map(|axiom| axiom.formula.clone()).collect();
        let (mut datatypes, mut places) = (Vec::new(), Vec::new());
        if self.has_strings {
            hypotheses.extend(self.string_laws()?);
        } else if generic.is_empty() && self.datatypes.is_empty() {
            return Ok(Background { hypotheses, datatypes, places });
        }
        let mut uses = Uses::default();
        for term in assertions.iter().chain(&hypotheses) {
            interrupt::check()?;
            uses.add(term, self);
        }
        let mut largest = 1;
        for ty in &uses.sorts {
            interrupt::check()?;
            largest = largest.max(self.sorts.parts(ty).len());
        }
        let mut templates: Vec<Template> = generic.into_iter().map(|a| self.template(a)).collect();
        for _ in 0..ROUNDS {
            let before = hypotheses.len();
            for template in &mut templates {
                for by in self.instantiations(template, &uses)? {
                    let small = by.iter().all(|(_, ty)| self.sorts.parts(ty).len() <= largest);
                    if small && template.done.len() < PER_AXIOM && template.done.insert(by.clone())
                    {
                        let instance = self.instantiate(&template.axiom.formula, &by)?;
                        places.extend(template.axiom.place.map(|place| (instance.clone(), place)));
                        hypotheses.push(instance);
                    }
                }
            }
            if hypotheses.len() == before {
                break;
            }
            hypotheses[before..].iter().for_each(|term| uses.add(term, self));
        }
        hypotheses.extend(strings::literal_facts(&uses.variables)?);
        let mut next = 0;
        while let Some(ty) = uses.sorts.get(next).cloned() {
            next += 1;
            interrupt::check()?;
            if self.sorts.parts(&ty).len() <= largest + GROWTH
                && let Some(datatype) = self.datatype(&ty)?
            {
                datatype.fields().for_each(|field| uses.add_sort(&field, self));
                hypotheses.extend(self.characterise(&datatype)?);
                datatypes.push(Datatype::clone(&datatype));
            }
        }
        Ok(Background { hypotheses, datatypes, places })
    }

    fn template<'a>(&self, axiom: &'a Axiom) -> Template<'a> {
        let mut own = Uses::default();
        own.add(axiom.defines.as_ref().unwrap_or(&axiom.formula), self);
        let symbols =
            own.variables.iter().map(|symbol| (symbol.as_var().cloned(), symbol.ty().clone()));
        let mut patterns: Vec<(Option<Name>, Type)> = symbols.collect();
        let hidden = |ty: &Type| self.hidden(&axiom.parameters, ty).count();
        patterns.retain(|(_, ty)| hidden(ty) < axiom.parameters.len());
        if patterns.iter().all(|(_, ty)| hidden(ty) > 0) {
            // Larger sorts come later, and say more about where the axiom is of use.
            let sorts = own.sorts.iter().rev().filter(|ty| hidden(ty) < axiom.parameters.len());
            patterns.extend(sorts.map(|ty| (None, ty.clone())));
        }
        Template { axiom, patterns, done: FxHashSet::default() }
    }

    /// The ways to set all of a template's parameters so that its patterns occur in the problem.
    fn instantiations(&mut self, template: &Template, uses: &Uses) -> Result<Vec<Instantiation>> {
        let parameters = &template.axiom.parameters;
        let (mut partial, mut complete) = (vec![Instantiation::new()], Vec::new());
        for (name, pattern) in &template.patterns {
            let actuals = match name {
                Some(name) => uses.symbols.get(name).map_or(&[][..], |types| types),
                None if complete.is_empty() => &uses.sorts,
                None => break,
            };
            for index in 0..partial.len().min(PER_AXIOM) {
                interrupt::check()?;
                for actual in actuals {
                    let mut by = partial[index].clone();
                    self.sorts.infer(parameters, pattern, actual, &mut by);
                    if by.len() > partial[index].len()
                        && self.sorts.instantiate(pattern, &by)? == *actual
                    {
                        by.sort_by_key(|(set, _)| parameters.iter().position(|other| other == set));
                        if by.len() == parameters.len() {
                            complete.push(by)
                        } else {
                            partial.push(by)
                        }
                    }
                }
            }
        }
        if complete.is_empty() && template.axiom.defines.is_none() {
            // A parameter that nothing sets may be any sort.
            let mut by = partial.pop().unwrap_or_default();
            let unset = parameters.iter().filter(|p| by.iter().all(|(set, _)| set != *p));
            let unset: Vec<_> = unset.map(|parameter| (parameter.clone(), Type::bool())).collect();
            if template.patterns.is_empty() || !by.is_empty() {
                by.extend(unset);
                complete.push(by);
            }
        }
        Ok(complete)
    }
}
