//! Building abstractions inside one another, in time linear in the whole.

use hashbrown::HashTable;

use crate::table::Interned;
use crate::{Error, Kind, Name, Result, Term, Type};

/// The binders around a part of a term that is being built, outermost first.
///
/// [`Term::lambda`] looks through its whole body, so nesting it is quadratic. Here each part is
/// looked at once, and compared with all the binders around it.
#[derive(Default)]
pub struct Binders(Vec<Binder>);

struct Binder {
    domain: Type,
    /// Terms whose loose variables have the types of this binder and of those before it.
    agreeing: HashTable<Term>,
}

impl Binders {
    /// How many binders have been entered and not left.
    pub fn depth(&self) -> u32 {
        self.0.len() as u32
    }

    /// Goes under a binder whose variable has the type `domain`.
    pub fn enter(&mut self, domain: &Type) {
        self.0.push(Binder { domain: domain.clone(), agreeing: HashTable::new() });
    }

    /// Leaves the innermost binder, and gives its abstraction over `body`.
    pub fn leave(&mut self, name: impl Into<Name>, body: Term) -> Result<Term> {
        let agreement = self.require_agreement(&body);
        let binder = self.0.pop().ok_or_else(|| Error::LooseVariable(body.clone()))?;
        agreement?;
        let term = Term::abstraction(name.into(), &Type::fun(&binder.domain, body.ty()), body)?;
        self.remember(&term);
        Ok(term)
    }

    fn remember(&mut self, term: &Term) {
        if let Some(Binder { agreeing, .. }) = self.0.last_mut().filter(|_| term.loose() > 0) {
            agreeing.insert_unique(term.structural_hash(), term.clone(), Term::structural_hash);
        }
    }

    fn require_agreement(&mut self, term: &Term) -> Result<()> {
        let is_known = |binder: &Binder| {
            binder.agreeing.find(term.structural_hash(), |known| known == term).is_some()
        };
        if term.loose() == 0 || self.0.last().is_some_and(is_known) {
            return Ok(());
        }
        match (term.kind(), term.ty().as_fun()) {
            (Kind::App(function, argument), _) => {
                self.require_agreement(function)?;
                self.require_agreement(argument)?;
            }
            (Kind::Abs(_, body), Some((domain, _))) => {
                self.enter(domain);
                let agreement = self.require_agreement(body);
                self.0.pop();
                agreement?;
            }
            _ => {
                let binder = self.0.iter().rev().nth(term.loose() as usize - 1);
                let binder = binder.ok_or_else(|| Error::LooseVariable(term.clone()))?;
                return term.require_type(&binder.domain);
            }
        }
        self.remember(term);
        Ok(())
    }
}
