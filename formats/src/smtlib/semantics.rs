//! What a model of a query must be.
//!
//! A [`Problem`](super::Problem) may be weaker than its query, so a model of it shows nothing. Here
//! nothing is left out in silence.

use holm_logic::prelude::*;

use super::datatypes::Datatype;
use super::instances::{Axiom, Uses};
use super::signature::Signature;
use super::sorts::Instantiation;
use super::vocabulary as hol;

/// The most symbols and sorts that definitions and datatypes may bring in. Some never end.
const MAX_GROWTH: usize = 2000;

/// How the names start of the invented symbols to which a model may give any value.
const UNSPECIFIED: [&str; 6] = ["|div0", "|mod0", "|real_div0", "|number", "|distinct", "|any"];

/// Unless there is a `caveat`, values for the free variables that make the assertions true are a
/// model of the query. A type variable that is no datatype may have any elements.
#[derive(Clone, Debug)]
pub struct Semantics {
    pub assertions: Vec<Term>,
    /// Each defined symbol, with the function that it is equal to.
    pub definitions: Vec<(Term, Term)>,
    pub datatypes: Vec<Datatype>,
    /// Defined symbols whose definitions are missing.
    pub undefined: Vec<Term>,
    /// The instances of sorts with parameters, as the script writes them.
    pub sort_names: Map<Type, String>,
    /// Why such values may not be a model.
    pub caveat: Option<&'static str>,
}

/// Nothing is known, so nothing is a model.
impl Default for Semantics {
    fn default() -> Self {
        Semantics {
            caveat: Some("the problem has no model semantics"),
            ..Semantics::exact(Vec::new())
        }
    }
}

impl Semantics {
    /// Assertions in which every free variable and type variable may be anything.
    pub fn exact(assertions: Vec<Term>) -> Semantics {
        let (definitions, datatypes, undefined, sort_names) = Default::default();
        Semantics { assertions, definitions, datatypes, undefined, sort_names, caveat: None }
    }

    /// Whether a symbol that is no part of a datatype or definition has a meaning all the same,
    /// so that a model may not give it one.
    pub fn is_opaque(symbol: &Term) -> bool {
        let name = hol::name(symbol);
        name.starts_with('|') && !UNSPECIFIED.iter().any(|start| name.starts_with(start))
    }

    /// Whether it has recursive definitions.
    pub fn has_programs(&self) -> bool {
        self.definitions.iter().any(|(symbol, _)| !is_lambda(symbol))
    }
}

fn is_lambda(symbol: &Term) -> bool {
    hol::name(symbol).starts_with("|lambda")
}

/// The function that an equation from [`hol::definition`] defines.
fn function(formula: &Term) -> Result<Term> {
    let (_, mut equation) = formula.strip_forall(&[])?;
    if equation.as_eq().is_none()
        && let Some((_, inner)) = equation.as_app()
    {
        equation = inner.clone();
    }
    let Some((mut call, value)) = equation.as_eq() else { fail!("{} defines nothing", formula) };
    let mut value = value.clone();
    while let Some((_, [array, key])) = call.as_call() {
        (call, value) = (array, hol::call("map.of_fun", &[Term::abs(key, &value)?], array.ty())?);
    }
    Term::abs_all(&call.spine().1.into_iter().cloned().collect::<Vec<_>>(), &value)
}

impl Signature {
    /// The recursive definitions under a conjecture are programs, as in TIP. Elsewhere they are
    /// assertions, which may have no model unless they terminate. `datatypes` are those in the
    /// assertions, if known.
    pub fn semantics(
        &mut self,
        assertions: Vec<Term>,
        datatypes: Option<&[Datatype]>,
        polymorphic: &[Axiom],
        is_conjecture: bool,
    ) -> Result<Semantics> {
        let (mut uses, mut semantics) = (Uses::default(), Semantics::exact(Vec::new()));
        match datatypes.filter(|_| self.axioms.is_empty() && !self.sorts.has_foreign()) {
            Some(known) => known.iter().for_each(|datatype| uses.add_sort(&datatype.ty, self)),
            None => assertions.iter().for_each(|assertion| uses.add(assertion, self)),
        }
        let limit = uses.variables.len() + uses.sorts.len() + MAX_GROWTH;
        let by_name =
            |axiom: &Axiom| Some((axiom.defines.as_ref()?.as_var()?.clone(), axiom.clone()));
        let mut axioms: Map<Name, Axiom> = self.axioms.iter().filter_map(by_name).collect();
        if self.has_fixed_points {
            axioms.clear();
            semantics.caveat = Some("a predicate is inductive");
        } else if !polymorphic.is_empty() {
            semantics.caveat = Some("an assertion holds at every sort");
        } else if !is_conjecture && self.axioms.iter().any(|axiom| axiom.may_loop) {
            semantics.caveat = Some("a recursive definition may have no solution");
        }
        let mut next = 0;
        while let Some(symbol) = uses.variables.get(next).filter(|_| next < limit).cloned() {
            next += 1;
            interrupt::check()?;
            let axiom = axioms.get(hol::name(&symbol));
            match axiom.map(|axiom| self.instance_for(axiom, &symbol)).transpose()? {
                Some(Some(formula)) => {
                    let function = function(&formula)?;
                    uses.add(&function, self);
                    semantics.definitions.push((symbol, function));
                }
                Some(None) => semantics.undefined.push(symbol),
                None => {}
            }
        }
        let mut next = 0;
        while let Some(ty) = uses.sorts.get(next).filter(|_| next < limit).cloned() {
            next += 1;
            interrupt::check()?;
            if matches!(ty.kind(), TypeKind::Var(_)) && !self.sorts.arguments(&ty).is_empty() {
                semantics.sort_names.insert(ty.clone(), self.sorts.describe(&ty));
            }
            if let Some(datatype) = self.datatype(&ty)? {
                datatype.fields().for_each(|field| uses.add_sort(&field, self));
                semantics.datatypes.push(Datatype::clone(&datatype));
            } else if self.sorts.foreign_name(&ty).is_some() {
                semantics.caveat = Some("holm does not interpret strings, sequences or floats");
            }
        }
        if uses.variables.len().max(uses.sorts.len()) > limit {
            semantics.caveat = Some("a definition or a datatype has too many instances");
        }
        Ok(Semantics { assertions, ..semantics })
    }

    /// The instance of a definition that speaks of `symbol`.
    fn instance_for(&mut self, axiom: &Axiom, symbol: &Term) -> Result<Option<Term>> {
        let Some(generic) = &axiom.defines else { return Ok(None) };
        let mut by = Instantiation::new();
        self.sorts.infer(&axiom.parameters, generic.ty(), symbol.ty(), &mut by);
        let fits = self.instantiate(generic, &by)? == *symbol;
        fits.then(|| self.instantiate(&axiom.formula, &by)).transpose()
    }
}
