//! The variables in scope, by name, so that printing a term costs nothing for those it lacks.

use holm_logic::{Map, Name, Term, Type};

/// Variables, of which a later one hides an earlier one of its name.
#[derive(Default)]
pub(super) struct Locals {
    by_name: Map<Name, Vec<Term>>,
    type_variables: Vec<Type>,
}

/// A variable's name, marked with how many others hide it.
pub(super) fn marked(variable: &Term, hiders: usize) -> String {
    let name = variable.as_var().map_or("", |name| name);
    if hiders == 0 { name.into() } else { format!("{name}#{hiders}") }
}

impl Locals {
    pub fn new<'t>(variables: impl IntoIterator<Item = &'t Term>) -> Self {
        let mut locals = Self::default();
        for variable in variables {
            let name = variable.as_var().cloned().unwrap_or_default();
            locals.by_name.entry(name).or_default().push(variable.clone());
            variable.ty().collect_variables(&mut locals.type_variables);
        }
        locals
    }

    fn namesakes(&self, variable: &Term) -> &[Term] {
        variable.as_var().and_then(|name| self.by_name.get(name)).map_or(&[], Vec::as_slice)
    }

    pub fn contains(&self, variable: &Term) -> bool {
        self.namesakes(variable).contains(variable)
    }

    /// How many of these hide `variable`. All its namesakes do, if it is not among them.
    pub fn hiders(&self, variable: &Term) -> usize {
        self.namesakes(variable).iter().rev().take_while(|other| *other != variable).count()
    }

    /// The variable that `name` means.
    pub fn get(&self, name: &str) -> Option<&Term> {
        self.by_name.get(name)?.last()
    }

    /// Nameless variables that mention the same type variables, which a reader must not invent.
    pub fn type_holders(&self) -> impl Iterator<Item = Term> {
        self.type_variables.iter().map(|ty| Term::var("", ty))
    }
}
