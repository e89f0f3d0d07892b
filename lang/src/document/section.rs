//! Sections: parameters and assumptions that several declarations share, and their instances.
//!
//! Nothing stays open in what a section declares: a definition takes the parameters that it uses,
//! and a theorem has the assumptions as premises. Only how they are written differs inside it,
//! which [`crate::implicit`] sees to.

use holm_goal::Goal;
use holm_logic::env::{Event, Source};
use holm_logic::prelude::*;
use holm_logic::{Entry, Item, Space};
use holm_syntax::ast::{self, Span};

use super::{Document, Report, Verdict};
use crate::diagnostic::{Diagnostic, Result};
use crate::{elaborate, implicit, names, script};

/// The tag that gives a fact's section, and how many of its premises are the section's.
const MEMBER: &str = "section";

/// The section that is open.
#[derive(Clone)]
pub(super) struct Section {
    name: String,
    pub parameters: Vec<Term>,
    pub assumptions: Vec<(Name, Term)>,
    /// The length of the environment where the section began.
    start: usize,
}

/// The hidden fact that holds a finished section's parameters and assumptions.
fn summary_name(section: &str) -> String {
    format!("{section}._section")
}

fn declared_since(env: &Env, start: usize) -> impl Iterator<Item = Entry> + use<> {
    env.events_since(start).filter_map(|event| match event {
        Event::Entry(entry) => Some(entry),
        Event::Tag(_) => None,
    })
}

impl Document {
    /// The parameters of the open section.
    pub fn locals(&self) -> &[Term] {
        self.section.as_ref().map_or(&[], |section| &section.parameters)
    }

    pub(super) fn begin_section(
        &mut self,
        name: &ast::Name,
        written: &[ast::Binder],
    ) -> Result<()> {
        if let Some(open) = &self.section {
            let error = Diagnostic::new(name.span, "sections do not nest");
            return Err(error.note(format!("close the open one first, by `end {}`", open.name)));
        }
        let earlier = self.env.get(Space::Fact, &summary_name(&name.text));
        if earlier.is_some_and(|earlier| earlier.module() == self.env.module()) {
            return Err(Diagnostic::new(
                name.span,
                format!("there is a section `{}` already", name.text),
            ));
        }
        let parameters = elaborate::parameters(&self.env, &[], written)?;
        let (name, start) = (name.text.clone(), self.env.length());
        self.section = Some(Section { name, parameters, assumptions: Vec::new(), start });
        Ok(())
    }

    pub(super) fn assume(&mut self, statement: &ast::Statement) -> Result<()> {
        let (name, span) = (statement.name.text.as_str(), statement.name.span);
        let Some(section) = &mut self.section else {
            let error = Diagnostic::new(span, "`assume` belongs in a section");
            return Err(error.note("open one, as in `section name (x : T)`, or state an `axiom`"));
        };
        if section.assumptions.iter().any(|(other, _)| **other == *name) {
            return Err(Diagnostic::new(span, format!("there is an assumption `{name}` already")));
        }
        let stated = elaborate::statement(&self.env, &section.parameters, statement)?;
        let claim = connective::forall(&stated.parameters, &stated.claim);
        let claim = claim.map_err(|error| Diagnostic::from_logic(span, &error, &self.env))?;
        section.assumptions.push((name.into(), claim));
        Ok(())
    }

    /// Makes what was declared from `start` on a member of the open section. Each fact among it
    /// has `premises` of the assumptions.
    pub(super) fn enrol(&mut self, start: usize, premises: usize) {
        let Some(section) = &self.section else { return };
        for entry in declared_since(&self.env, start) {
            // A function's own fact, or a predicate's `cases`, tells which parameters it took.
            let own = |name: &str| {
                self.env.get(Space::Fact, name).filter(|own| own.module() == entry.module())
            };
            let fact = match entry.space() {
                Space::Constant => {
                    own(entry.name()).or_else(|| own(&format!("{}.cases", entry.name())))
                }
                _ => Some(&entry),
            };
            let Some(fact) = fact.and_then(|fact| fact.fact().ok()) else { continue };
            let taken =
                fact.parameters().iter().filter(|variable| section.parameters.contains(variable));
            implicit::hide(&mut self.env, &entry, &taken.cloned().collect::<Vec<_>>(), premises);
            if entry.space() == Space::Fact {
                self.env.tag(&entry, MEMBER, &format!("{} {premises}", section.name));
            }
        }
    }

    pub(super) fn end_section(&mut self, name: Option<&ast::Name>, span: Span) -> Result<()> {
        let Some(section) = self.section.take() else {
            return Err(Diagnostic::new(span, "this `end` closes no section and no `match`"));
        };
        declared_since(&self.env, section.start)
            .for_each(|entry| implicit::reveal(&mut self.env, &entry));
        let mut claims = section.assumptions.iter().map(|(_, claim)| claim);
        let summary = claims.try_rfold(Thm::truth(), |theorem, claim| theorem.discharge(claim));
        let summary = summary.map_err(|error| Diagnostic::from_logic(span, &error, &self.env))?;
        self.env.declare(
            &summary_name(&section.name),
            Item::Fact(Fact::new(section.parameters, summary)),
        );
        match name.filter(|name| name.text != section.name) {
            Some(other) => {
                Err(Diagnostic::new(other.span, format!("the open section is `{}`", section.name)))
            }
            None => Ok(()),
        }
    }

    /// `instance name := section arguments by proof` declares `name.fact` for each fact of the section.
    pub(super) fn instance(
        &mut self,
        name: &ast::Name,
        (section, arguments): (&ast::Name, &[ast::Term]),
        proof: Option<&ast::Tactic>,
        report: &mut Report,
    ) -> Result<()> {
        let summary = self.summary(section)?;
        let env = self.env.clone();
        let blame = |error: Error| Diagnostic::from_logic(name.span, &error, &env);
        let fact = summary.fact().map_err(blame)?;
        let instance = Instance::read(&env, &fact, section, arguments)?;
        let assumptions = fact.thm().and_then(|theorem| instance.of(&theorem)).map_err(blame)?;
        let claims = assumptions.concl().strip_imp().0;
        let goal = Goal::new(&[], connective::conjunction(&claims).map_err(blame)?);
        let proofs = self.proofs(&name.text);
        let context = proofs.context();
        let mut proved = match proof {
            _ if claims.is_empty() => Thm::truth(),
            Some(proof) => {
                proofs
                    .prove(&context, &goal, || script::prove(&context, goal.clone(), proof), blame)?
                    .0
            }
            None => {
                let error = Diagnostic::new(name.span, "the section's assumptions need a proof");
                let goal = Some(crate::print::Printer::new(&env).goal(&goal));
                return Err(Diagnostic {
                    goal,
                    ..error.note("add `by TACTIC`, or `proof STEPS qed`")
                });
            }
        };
        report.take_remarks(&context);
        report.verdict = Verdict::of_theorems([proved.clone()]);
        let mut premises = Vec::new();
        for _ in 1..claims.len() {
            premises.push(proved.left().map_err(blame)?);
            proved = proved.right().map_err(blame)?;
        }
        premises.push(proved);

        let mut extended = env.clone();
        for tag in env.tagged(MEMBER).iter().filter(|tag| tag.entry.module() == summary.module()) {
            let Some((_, count)) =
                tag.value.split_once(' ').filter(|(own, _)| *own == section.text)
            else {
                continue;
            };
            let member = tag.entry.fact().and_then(|member| {
                instance
                    .of_member(&member, &premises[..count.parse().unwrap_or(0).min(premises.len())])
            });
            let (owner, rest) = tag.entry.name().split_once('.').unwrap_or_default();
            let own_name =
                if env.get(Space::Type, owner).is_some() { rest } else { tag.entry.name() };
            extended.set_source(Source { line: report.line, ..tag.entry.source().clone() });
            let entry = extended
                .declare(&format!("{}.{own_name}", name.text), Item::Fact(member.map_err(blame)?));
            if count != "0" && env.tag_of(&tag.entry, "simp").is_some() {
                holm_goal::mark_rule(&mut extended, &entry, "simp");
            }
        }
        self.env = extended;
        Ok(())
    }

    fn summary(&self, section: &ast::Name) -> Result<Entry> {
        self.env.get(Space::Fact, &summary_name(&section.text)).cloned().ok_or_else(|| {
            let mut error = Diagnostic::new(
                section.span,
                format!("no finished section is named `{}`", section.text),
            );
            let sections =
                self.env.entries().filter_map(|entry| entry.name().strip_suffix("._section"));
            error.notes.extend(names::did_you_mean(&section.text, sections));
            error
        })
    }
}

/// Values for a section's type variables and parameters.
struct Instance {
    parameters: Vec<Term>,
    types: Vec<(Type, Type)>,
    terms: Vec<(Term, Term)>,
}

impl Instance {
    fn read(
        env: &Env,
        summary: &Fact,
        section: &ast::Name,
        written: &[ast::Term],
    ) -> Result<Instance> {
        let parameters = summary.parameters().to_vec();
        if written.len() != parameters.len() {
            let wanted = crate::print::Printer::new(env).declarations(&parameters).join(", ");
            let error =
                Diagnostic::new(section.span, "give one term for each parameter of the section");
            return Err(error.note(format!("its parameters are: {wanted}")));
        }
        let (values, mut types) = (elaborate::arguments(env, &parameters, written)?, Vec::new());
        let mut pair = |(parameter, value): (&Term, Term)| {
            parameter.ty().matches(value.ty(), &mut types);
            Some((Term::var(parameter.as_var()?.clone(), value.ty()), value))
        };
        let terms = parameters.iter().zip(values).filter_map(&mut pair).collect();
        Ok(Instance { parameters, types, terms })
    }

    fn of(&self, theorem: &Thm) -> holm_logic::Result<Thm> {
        theorem.subst(&self.types, &self.terms)?.convert(conv::beta_normalize)
    }

    fn of_member(&self, member: &Fact, premises: &[Thm]) -> holm_logic::Result<Fact> {
        let theorem = premises
            .iter()
            .try_fold(self.of(&member.thm()?)?, |theorem, premise| theorem.mp(premise))?;
        let own = member.parameters().iter().filter(|variable| !self.parameters.contains(variable));
        let own = own.map(|variable| variable.subst(&self.types, &[]));
        Ok(Fact::new(own.collect::<Result<_, _>>()?, theorem))
    }
}
