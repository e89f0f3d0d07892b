//! Theorems and axioms: stating one, proving it, and adding it.

use holm_goal::{Context, Goal};
use holm_logic::{Derived, Fact, Item, Space, Term, Thm, axioms, connective, interrupt};
use holm_syntax::ast::{self, Declaration};

use super::{Document, Proofs, Report, Verdict, When, attribute};
use crate::diagnostic::{Diagnostic, Result};
use crate::{elaborate, script};

/// A theorem that is stated and waits for its proof.
#[derive(Clone)]
pub struct Stated {
    name: ast::Name,
    attributes: Vec<ast::Attribute>,
    /// Those of the section that it needs, and then its own.
    parameters: Vec<Term>,
    /// The section's assumptions are premises of this, and hypotheses of the goal.
    claim: Term,
    goal: Goal,
    is_in_library: bool,
}

impl Stated {
    /// The theorem's name.
    pub fn name(&self) -> &str {
        &self.name.text
    }

    /// What its proof must show.
    pub fn goal(&self) -> Goal {
        self.goal.clone()
    }

    /// The theorem, on the word of `assume`, which marks it.
    fn assumed(
        &self,
        assume: fn(&str, &Term) -> holm_logic::Result<Thm>,
    ) -> holm_logic::Result<Thm> {
        let statement = connective::forall(&self.parameters, &self.claim)?;
        assume(self.name(), &statement)?.spec_all(&self.parameters)
    }

    /// Its theorem, and whether that came from a certificate.
    fn prove(
        &self,
        proofs: &Proofs,
        context: &Context,
        proof: Option<&ast::Tactic>,
    ) -> Result<(Thm, bool)> {
        let Some(proof) = proof else {
            let error = Diagnostic::new(self.name.span, format!("`{}` has no proof", self.name()));
            return Err(error.note("add `by TACTIC`, or `proof STEPS qed`"));
        };
        let blame = |error| Diagnostic::from_logic(self.name.span, &error, context.env);
        let search = || {
            let theorem = script::prove(context, self.goal(), proof)?;
            if !self.is_in_library {
                context.remarks.borrow_mut().extend(super::vacuity(context.env, &self.goal));
            }
            Ok(theorem)
        };
        proofs.prove(context, &self.goal(), search, blame)
    }

    /// The theorem of the claim, given that of the goal.
    fn discharged(&self, theorem: &Thm) -> holm_logic::Result<Thm> {
        self.goal
            .claims()
            .iter()
            .try_rfold(theorem.clone(), |theorem, claim| theorem.discharge(claim))
    }

    fn fact(&self, theorem: &Thm) -> holm_logic::Result<Fact> {
        axioms::require_sequent(theorem, &[], &self.claim)?;
        // The proof may have renamed bound variables.
        let is_as_written = theorem.concl().address() == self.claim.address();
        let theorem =
            if is_as_written { theorem.clone() } else { Thm::refl(&self.claim)?.eq_mp(theorem)? };
        Ok(Fact::new(self.parameters.clone(), theorem))
    }
}

impl Document {
    /// Reads the statement of a theorem, which is part of `declaration`.
    pub fn state(&self, declaration: &Declaration, statement: &ast::Statement) -> Result<Stated> {
        let name = statement.name.clone();
        attribute::check(&declaration.attributes)?;
        if let Some(other) = self.env.get(Space::Fact, &name.text)
            && (self.is_theory || other.module() == self.env.module())
        {
            let place = format!("it is on line {} of {}", other.source().line, other.module());
            let error =
                Diagnostic::new(name.span, format!("there is a fact `{}` already", name.text));
            return Err(error.note(place));
        }
        let own = elaborate::statement(&self.env, self.locals(), statement)?;
        let mut goal = Goal::new(&[self.locals(), &own.parameters].concat(), own.claim);
        for (name, claim) in self.section.iter().flat_map(|section| &section.assumptions) {
            goal = goal.with_hypothesis(name.clone(), claim.clone());
        }
        let claim = connective::implication(&goal.claims(), &goal.target)
            .map_err(|error| Diagnostic::from_logic(name.span, &error, &self.env))?;
        let needed = self.locals().iter().filter(|local| claim.has_free(local)).cloned();
        let parameters = needed.chain(own.parameters).collect();
        let (attributes, is_in_library) = (declaration.attributes.clone(), self.is_theory);
        Ok(Stated { name, attributes, parameters, claim, goal, is_in_library })
    }

    /// Adds a stated theorem, given the kernel's theorem of its goal.
    pub fn accept(&mut self, stated: &Stated, theorem: &Thm) -> Result<Verdict> {
        self.sequent = Some(theorem.clone());
        self.add(stated, &stated.discharged(theorem).map_err(|error| self.blame(stated, &error))?)
    }

    /// Adds a stated theorem, given the kernel's theorem of exactly its claim.
    fn add(&mut self, stated: &Stated, theorem: &Thm) -> Result<Verdict> {
        let fact = stated.fact(theorem).map_err(|error| self.blame(stated, &error))?;
        self.declare_fact(stated, fact);
        Ok(Verdict::of_theorems([theorem.clone()]))
    }

    fn declare_fact(&mut self, stated: &Stated, fact: Fact) {
        let start = self.env.length();
        let entry = self.env.declare(stated.name(), Item::Fact(fact));
        attribute::apply(&mut self.env, &stated.attributes, &entry);
        self.enrol(start, stated.goal.hypotheses.len());
    }

    /// Adds a stated theorem with no proof, which marks all that uses it.
    pub fn admit(&mut self, stated: &Stated) -> Result<Verdict> {
        let theorem = stated.assumed(axioms::sorry).map_err(|error| self.blame(stated, &error))?;
        self.add(stated, &theorem)
    }

    fn blame(&self, stated: &Stated, error: &holm_logic::Error) -> Diagnostic {
        Diagnostic::from_logic(stated.name.span, error, &self.env)
    }

    pub(super) fn axiom(
        &mut self,
        declaration: &Declaration,
        statement: &ast::Statement,
    ) -> Result<()> {
        if self.is_theory {
            return Err(Diagnostic::new(statement.name.span, "the library may not have an axiom"));
        }
        let stated = self.state(declaration, statement)?;
        let theorem = stated.assumed(axioms::axiom).map_err(|error| self.blame(&stated, &error))?;
        self.add(&stated, &theorem).map(drop)
    }

    fn defer(&mut self, stated: &Stated, proof: Option<ast::Tactic>) {
        self.proofs(stated.name()).want(&stated.goal);
        let (own, env, stored) = (stated.clone(), self.env.bookmark(), self.stored.clone());
        let settings = self.importer.settings().clone();
        let fact = Fact::lazy(stated.parameters.clone(), stated.claim.clone(), move || {
            let (env, settings, stored) = (env.restore(), settings.clone(), stored.clone());
            let proofs = Proofs { env, settings, declaration: own.name().into(), stored };
            let prove = || own.prove(&proofs, &proofs.context(), proof.as_ref());
            let theorem = match interrupt::apart(proofs.settings.timeout, prove) {
                Ok((theorem, _)) => own.discharged(&theorem)?,
                Err(_) => interrupt::check_now().and_then(|()| own.assumed(axioms::sorry))?,
            };
            own.fact(&theorem)?.thm()
        });
        self.declare_fact(stated, fact);
    }

    pub(super) fn theorem(
        &mut self,
        declaration: &Declaration,
        statement: &ast::Statement,
        proof: Option<&ast::Tactic>,
        report: &mut Report,
    ) -> Result<()> {
        let stated = self.state(declaration, statement)?;
        if self.when == When::OnDemand {
            self.defer(&stated, proof.cloned());
            return Ok(());
        }
        let proofs = self.proofs(stated.name());
        let context = proofs.context();
        let theorem = stated.prove(&proofs, &context, proof).map(|(theorem, is_replayed)| {
            report.is_replayed = is_replayed;
            theorem
        });
        report.take_remarks(&context);
        report.verdict = match theorem.and_then(|theorem| self.accept(&stated, &theorem)) {
            Ok(verdict) => verdict,
            Err(mut error) => {
                report.findings = super::Findings::explain(&context, &stated.goal, &mut error);
                // Examining it may have used up the time.
                holm_logic::interrupt::apart(None, || self.admit(&stated))
                    .map(|_| Verdict::Failed(error))?
            }
        };
        Ok(())
    }
}
