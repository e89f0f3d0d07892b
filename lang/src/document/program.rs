//! Programs: stating the theorem of one, proving its obligations, and adding it.

use std::cell::LazyCell;
use std::rc::Rc;

use holm_goal::{Context, Goal};
use holm_logic::{Derived, Fact, Item, Space, Term, Thm, axioms, connective, interrupt};
use holm_syntax::ast::{self, Declaration};

use super::{Document, Proofs, Report, Verdict, When};
use crate::diagnostic::{Diagnostic, Result};
use crate::program::bounded::is_plainly_wrong;
use crate::program::conditions::Conditions;
use crate::program::diagnose::Doctor;
use crate::program::obligation::{Failure, Obligation, check_cases};
use crate::program::{Program, read};

/// A program that is read and waits for its proof.
#[derive(Clone)]
struct Pending {
    program: Rc<Program>,
    claim: Term,
    proof: Option<ast::Tactic>,
    proofs: Proofs,
}

/// What came of a program's obligations.
#[derive(Default)]
struct Attempts<'o> {
    theorems: Vec<Thm>,
    failures: Vec<(&'o Obligation, Failure)>,
    /// Whether a proof was searched for, for want of a certificate.
    has_searched: bool,
}

impl Pending {
    fn attempt<'o>(&self, context: &Context, obligations: &'o [Obligation]) -> Attempts<'o> {
        let mut attempts = Attempts::default();
        let is_wrong = LazyCell::new(|| is_plainly_wrong(context.env, &self.program));
        for obligation in obligations {
            let search = || {
                attempts.has_searched = true;
                obligation.prove(context, self.proof.as_ref(), &|| *is_wrong)
            };
            let blame = |error| {
                Failure::Error(Diagnostic::from_logic(obligation.span, &error, context.env))
            };
            match self.proofs.prove(context, &obligation.goal, search, blame) {
                Ok((theorem, _)) => attempts.theorems.push(theorem),
                Err(failure) => attempts.failures.push((obligation, failure)),
            }
            if !attempts.failures.is_empty() && interrupt::check_now().is_err() {
                break;
            }
        }
        attempts
    }

    /// The theorem of exactly the claim, whatever the condition generator did.
    fn conclude(&self, conditions: Conditions, theorems: &[Thm]) -> holm_logic::Result<Thm> {
        let theorem = conditions.conclude(theorems)?;
        axioms::require_sequent(&theorem, &[], &self.claim)?;
        Ok(Thm::refl(&self.claim)?.eq_mp(&theorem)?)
    }

    fn admitted(&self) -> holm_logic::Result<Thm> {
        let parameters = &self.program.parameters;
        let statement = connective::forall(parameters, &self.claim)?;
        axioms::sorry(&self.program.name.text, &statement)?.spec_all(parameters)
    }

    fn deferred(self) -> Fact {
        Fact::lazy(self.program.parameters.clone(), self.claim.clone(), move || {
            let prove = || {
                let conditions = Conditions::of(&self.program).ok()?;
                check_cases(&conditions.obligations, self.proof.as_ref()).ok()?;
                let Attempts { theorems, failures, .. } =
                    self.attempt(&self.proofs.context(), &conditions.obligations);
                let is_proved = failures.is_empty();
                drop(failures);
                is_proved.then(|| self.conclude(conditions, &theorems).ok())?
            };
            match interrupt::apart(self.proofs.settings.timeout, prove) {
                Some(theorem) => Ok(theorem),
                None => interrupt::check_now().and_then(|()| self.admitted()),
            }
        })
    }
}

impl Document {
    pub(super) fn program(
        &mut self,
        declaration: &Declaration,
        written: &ast::Program,
        report: &mut Report,
    ) -> Result<()> {
        let (name, env) = (&written.name, self.env.clone());
        let blame = |error| Diagnostic::from_logic(name.span, &error, &env);
        let fact_name = format!("{}.correct", name.text);
        if let Some(attribute) = declaration.attributes.first() {
            return Err(Diagnostic::new(attribute.name.span, "a program takes no attribute"));
        } else if self.section.is_some() {
            return Err(Diagnostic::new(name.span, "a program cannot stand in a section"));
        } else if let Some(other) =
            env.get(Space::Fact, &fact_name).filter(|other| other.module() == env.module())
        {
            let error = Diagnostic::new(name.span, format!("`{}` is already declared", name.text));
            return Err(error.note(format!("the first is on line {}", other.source().line)));
        }
        let program = Rc::new(read::program(&env, written)?);
        let constant = program.constant().map_err(blame)?;
        let claim = program.claim(&constant).map_err(blame)?;
        let conditions = Conditions::of(&program).map_err(blame)?;
        read::remember(&claim, &program);
        let pending = Pending {
            program,
            claim,
            proof: written.proof.clone(),
            proofs: self.proofs(&name.text),
        };
        let fact = if self.when == When::OnDemand {
            conditions.obligations.iter().for_each(|own| pending.proofs.want(&own.goal));
            pending.deferred()
        } else {
            let theorem = match self.verify(&pending, conditions, report) {
                Ok(theorem) => {
                    report.verdict = Verdict::of_theorems([theorem.clone()]);
                    theorem
                }
                Err(error) => {
                    report.verdict = Verdict::Failed(error);
                    pending.admitted().map_err(blame)?
                }
            };
            Fact::new(pending.program.parameters.clone(), theorem)
        };
        self.env.declare(&constant.name().clone(), Item::Constant(constant));
        self.env.declare(&fact_name, Item::Fact(fact));
        Ok(())
    }

    /// The goal that `case name` proves, in the proof of this program.
    pub fn obligation(&self, written: &ast::Program, name: &str) -> Result<Goal> {
        let refuse = |message: String| Diagnostic::new(written.name.span, message);
        let conditions = Conditions::of(&read::program(&self.env, written)?)
            .map_err(|error| Diagnostic::from_logic(written.name.span, &error, &self.env))?;
        match conditions.obligations.into_iter().find(|own| own.name == name) {
            Some(Obligation { goal, proof: None, .. }) => Ok(goal),
            Some(_) => Err(refuse(format!("`{name}` has its proof after its `assert`"))),
            None => Err(refuse(format!("there is no obligation `{name}`"))),
        }
    }

    fn verify(
        &self,
        pending: &Pending,
        conditions: Conditions,
        report: &mut Report,
    ) -> Result<Thm> {
        check_cases(&conditions.obligations, pending.proof.as_ref())?;
        let (context, program) = (pending.proofs.context(), &*pending.program);
        let doctor = Doctor { context: &context, program, source: self.source.as_deref() };
        let Attempts { theorems, failures, has_searched } =
            pending.attempt(&context, &conditions.obligations);
        report.take_remarks(&context);
        if !failures.is_empty() {
            let mut error = doctor.report(&failures);
            report.open_obligations = failures.iter().map(|(own, _)| own.name.clone()).collect();
            if has_searched {
                // Running out of time here costs only the explanation.
                let examine = || doctor.examine(&failures, &mut error, &mut report.findings).ok();
                super::failure::examining(&context, examine);
            }
            return Err(error);
        }
        drop(failures);
        let gap = axioms::Assumption::Sorry(program.name.text.as_str().into());
        let proved = conditions.obligations.iter().zip(&theorems);
        let skipped = proved.filter(|(_, theorem)| axioms::assumptions(theorem).contains(&gap));
        report.open_obligations = skipped.map(|(own, _)| own.name.clone()).collect();
        let theorem = pending.conclude(conditions, &theorems);
        report.is_replayed = !has_searched && !theorems.is_empty();
        let contract = Goal::new(&program.parameters, pending.claim.clone());
        context.remarks.borrow_mut().extend(super::vacuity(&self.env, &contract));
        report.take_remarks(&context);
        report.remarks.extend(doctor.assumptions());
        theorem.map_err(|error| Diagnostic::from_logic(program.name.span, &error, &self.env))
    }
}
