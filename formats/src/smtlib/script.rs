//! A script's commands, and the stack of assertions that they build.

use holm_logic::prelude::*;

use super::At;
use super::binders::attribute;
use super::datatypes::Datatype;
use super::declarations::par;
use super::instances::Axiom;
use super::semantics::Semantics;
use super::signature::{Mark, Signature};
use super::sorts::Binding;
use crate::sexp::{Sexp, Text};
use crate::{Error, Place, Result};

/// Commands that change neither the declarations nor the assertions.
const INQUIRIES: [&str; 7] = ["echo", "eval", "labels", "display", "simplify", "help", "set-info"];

/// The most terms whose distinctness is asserted pair by pair.
const MAX_PAIRWISE: usize = 24;

/// The state of an SMT-LIB script.
#[derive(Default)]
pub struct Script {
    pub(super) signature: Signature,
    /// Each assertion, and its `:named` name.
    assertions: Vec<(Term, Option<Text>)>,
    polymorphic: Vec<Axiom>,
    levels: Vec<Level>,
    global_declarations: bool,
    has_binding_patterns: bool,
    /// The first command that failed and has not been popped. While there is one, the state is
    /// not what the script's author meant, and no problem is given out.
    fault: Option<Error>,
    /// The first failure that no `pop` takes back.
    lasting_fault: Option<Error>,
}

/// What one `(push count)` saved.
struct Level {
    count: u32,
    signature: Mark,
    assertions: usize,
    polymorphic: usize,
    fault: Option<Error>,
}

/// What a command asks of whoever runs the script.
pub enum Request<'a> {
    /// Nothing: the command has been carried out.
    Done,
    Check(Query),
    /// A command that concerns the solver and not the problem, such as `get-info` or `set-option`,
    /// and its operands.
    Other(&'a str, &'a [Sexp]),
    Exit,
}

/// A `check-sat`, a `check-sat-assuming` or a `prove`.
pub struct Query {
    pub place: Place,
    /// Whether it is a `prove`.
    pub is_conjecture: bool,
    assumptions: Vec<Assumption>,
}

/// A formula that holds for one query only.
#[derive(Clone, Debug)]
pub struct Assumption {
    pub source: Sexp,
    pub formula: Term,
}

/// Formulas whose conjunction is to be refuted.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    /// What holds by definition, and then the assertions in their order.
    pub hypotheses: Vec<Term>,
    /// The hypotheses that have a `:named` name.
    pub named: Vec<(Text, Term)>,
    /// The hypotheses that `check-sat-assuming` gave, in their order.
    pub assumptions: Vec<Assumption>,
    /// The datatypes that the hypotheses characterise.
    pub datatypes: Vec<Datatype>,
    /// What a model must be. One of the hypotheses is not enough.
    pub semantics: Semantics,
    /// Whether the script turned off `smt.mbqi`, and so expects instances by its patterns alone.
    pub has_binding_patterns: bool,
}

impl Problem {
    /// The hypotheses that are no assertions.
    pub fn background(&self) -> Vec<Term> {
        let asserted: Set<&Term> = self.semantics.assertions.iter().collect();
        self.hypotheses.iter().filter(|claim| !asserted.contains(claim)).cloned().collect()
    }

    /// Checks that `theorem` refutes the hypotheses, from the axioms of HOL alone.
    pub fn check(&self, theorem: &Thm) -> holm_logic::Result<()> {
        holm_logic::axioms::require_proved(theorem, &self.hypotheses, &connective::falsity())
    }
}

impl Script {
    /// A script in which names stand for the given types.
    pub fn with_sorts(sorts: impl IntoIterator<Item = (String, Type)>) -> Script {
        let mut script = Script::default();
        for (name, body) in sorts {
            let alias = Binding::Alias { parameters: Default::default(), body };
            script.signature.sorts.names.bind(&name.into(), alias);
        }
        script
    }

    /// The function or constant `head`, applied to terms that have been read already.
    pub fn apply(&mut self, head: &Sexp, arguments: &[Term]) -> Result<Term> {
        self.signature.with_parameters(&[], |terms| match arguments {
            [] => terms.term(head),
            _ => terms.application(head, arguments),
        })
    }

    /// Whether a command asks for a verdict.
    pub fn is_query(command: &Sexp) -> bool {
        let name = command.form().map_or("", |(name, _)| name);
        matches!(name, "check-sat" | "check-sat-assuming" | "check-sat-using" | "prove")
    }

    /// Carries out a command. If it fails, so does each [`Script::problem`] that depends on it.
    pub fn run<'a>(&mut self, command: &'a Sexp) -> Result<Request<'a>> {
        self.dispatch(command).inspect_err(|error| {
            let name = command.form().map_or("", |(name, _)| name);
            let declares = name.starts_with("declare-") || name.starts_with("define-");
            if Script::is_query(command) {
                // A query leaves no trace.
            } else if (declares || name.starts_with("assert")) && !self.global_declarations {
                self.fault.get_or_insert_with(|| error.clone());
            } else {
                self.lasting_fault.get_or_insert_with(|| error.clone());
            }
        })
    }

    fn dispatch<'a>(&mut self, command: &'a Sexp) -> Result<Request<'a>> {
        let (name, operands) = command.form().ok_or_else(|| command.expected("a command"))?;
        let count = |count: &Sexp| count.small_number().ok_or_else(|| count.expected("a number"));
        let place = command.place;
        match (name, operands) {
            ("assert", [formula]) => self.assert(formula)?,
            ("assert-not", [formula]) => {
                let negation = self.negation(formula)?;
                self.signature.places.insert(negation.clone(), formula.place);
                self.assertions.push((negation, None));
            }
            ("assert-inductive", [rules]) => self.signature.fixed_point(rules, true)?,
            ("assert-coinductive", [rules]) => self.signature.fixed_point(rules, false)?,
            ("check-sat", assumptions) => return self.query(place, assumptions),
            ("check-sat-using", _) => return self.query(place, &[]),
            ("check-sat-assuming", [list]) => {
                return self.query(place, list.expect_list("a list of formulas")?);
            }
            ("prove", [formula]) => {
                let assumptions =
                    vec![Assumption { formula: self.negation(formula)?, source: formula.clone() }];
                return Ok(Request::Check(Query { place, is_conjecture: true, assumptions }));
            }
            ("push", []) => self.push(1),
            ("push", [levels]) => self.push(count(levels)?),
            ("pop", []) => self.pop(1).at(place)?,
            ("pop", [levels]) => self.pop(count(levels)?).at(place)?,
            ("reset", []) => *self = Script::default(),
            ("reset-assertions", []) => self.reset_assertions(),
            ("set-logic", [logic]) => {
                let logic = logic.expect_symbol("the name of a logic")?;
                self.signature.real_numerals =
                    ["LRA", "NRA", "RDL"].iter().any(|end| logic.ends_with(end));
            }
            ("set-option", [option, value])
                if matches!(option.keyword(), Some(":global-declarations" | ":global-decls")) =>
            {
                self.set_global(value.word() == Some("true")).at(place)?;
            }
            ("set-option", [option, value])
                if option.keyword().is_some_and(|key| key.eq_ignore_ascii_case(":smt.mbqi")) =>
            {
                self.has_binding_patterns = value.word() == Some("false");
            }
            ("exit", []) => return Ok(Request::Exit),
            _ if name == "set-option" || name.starts_with("get-") || INQUIRIES.contains(&name) => {
                return Ok(Request::Other(name, operands));
            }
            _ => match self.signature.declaration(name, operands) {
                Some(result) => result?,
                None => {
                    return Err(place.error(format!("unknown or malformed command `{command}`")));
                }
            },
        }
        Ok(Request::Done)
    }

    fn set_global(&mut self, global: bool) -> holm_logic::Result<()> {
        if global != self.global_declarations && !self.levels.is_empty() {
            fail!("this option cannot change after a `push`");
        }
        self.global_declarations = global;
        Ok(())
    }

    fn assert(&mut self, source: &Sexp) -> Result<()> {
        if let Some(("distinct", operands)) = source.form()
            && operands.len() > MAX_PAIRWISE
        {
            let formula = self.signature.with_parameters(&[], |terms| {
                let read =
                    operands.iter().map(|term| terms.term(term)).collect::<Result<Vec<_>>>()?;
                terms.numbered(&read).at(source.place)
            })?;
            self.assertions.push((formula, None));
            return Ok(());
        }
        let (parameters, body) = par(source);
        let (formula, parameters) = self.signature.with_parameters(parameters, |terms| {
            Ok((terms.formula(body)?, terms.parameters.clone()))
        })?;
        self.signature.places.insert(formula.clone(), source.place);
        if parameters.is_empty() {
            let attributes =
                body.form().filter(|(head, _)| *head == "!").map_or(&[][..], |(_, rest)| rest);
            let name = attribute(attributes, ":named").next().and_then(Sexp::symbol);
            self.assertions.push((formula, name.cloned()));
        } else {
            self.polymorphic.push(Axiom { parameters, formula, defines: None });
        }
        Ok(())
    }

    /// The negation of a conjecture, whose sort parameters are sorts that nothing is known of.
    fn negation(&mut self, conjecture: &Sexp) -> Result<Term> {
        let (parameters, body) = par(conjecture);
        self.signature.with_parameters(parameters, |terms| {
            terms.parameters = Default::default();
            terms.formula(body)?.not().at(body.place)
        })
    }

    fn query(&mut self, place: Place, assumptions: &[Sexp]) -> Result<Request<'static>> {
        let assumptions = self.signature.with_parameters(&[], |terms| {
            assumptions
                .iter()
                .map(|a| Ok(Assumption { formula: terms.formula(a)?, source: a.clone() }))
                .collect()
        })?;
        Ok(Request::Check(Query { place, is_conjecture: false, assumptions }))
    }

    fn push(&mut self, count: u32) {
        if count > 0 {
            let (assertions, polymorphic) = (self.assertions.len(), self.polymorphic.len());
            let (signature, fault) = (self.signature.mark(), self.fault.clone());
            self.levels.push(Level { count, signature, assertions, polymorphic, fault });
        }
    }

    fn pop(&mut self, mut count: u32) -> holm_logic::Result<()> {
        while count > 0 {
            let Some(mut level) = self.levels.pop() else {
                fail!("this pops more than was pushed")
            };
            self.restore(&level);
            let popped = count.min(level.count);
            (count, level.count) = (count - popped, level.count - popped);
            self.levels.extend(Some(level).filter(|level| level.count > 0));
        }
        Ok(())
    }

    fn reset_assertions(&mut self) {
        self.levels.clear();
        self.restore(&Level {
            count: 0,
            signature: Mark::default(),
            assertions: 0,
            polymorphic: 0,
            fault: None,
        });
    }

    fn restore(&mut self, level: &Level) {
        if !self.global_declarations {
            self.signature.undo(level.signature);
        }
        self.assertions.truncate(level.assertions);
        self.polymorphic.truncate(level.polymorphic);
        self.fault.clone_from(&level.fault);
    }

    /// The label that `:lblpos` or `:lblneg` gave to a formula with this truth value.
    pub fn label(&self, formula: &Term, value: bool) -> Option<&Text> {
        self.signature.labels.get(&(formula.clone(), value))
    }

    /// The failed command that a query made now would depend on.
    pub fn fault(&self) -> Option<&Error> {
        self.lasting_fault.as_ref().or(self.fault.as_ref())
    }

    /// What the symbols of `term` mean, for its value in a model.
    pub fn semantics(&mut self, term: &Term) -> holm_logic::Result<Semantics> {
        self.signature.semantics(vec![term.clone()], None, &[], true)
    }

    /// The problem of the query that [`Script::run`] has just returned.
    pub fn problem(&mut self, query: &Query) -> Result<Problem> {
        if let Some(fault) = self.fault() {
            return Err(fault.clone());
        }
        let (stated, assumptions) = (self.assertions.iter(), query.assumptions.clone());
        let named = stated
            .clone()
            .filter_map(|(formula, name)| Some((name.clone()?, formula.clone())))
            .collect();
        let assumed = assumptions.iter().map(|assumption| &assumption.formula);
        let assertions: Vec<Term> =
            stated.map(|(formula, _)| formula).chain(assumed).cloned().collect();
        let (mut hypotheses, datatypes) =
            self.signature.background(&assertions, &self.polymorphic).at(query.place)?;
        hypotheses.extend(assertions.iter().cloned());
        let semantics = (self.signature)
            .semantics(assertions, Some(&datatypes), &self.polymorphic, query.is_conjecture)
            .at(query.place)?;
        let has_binding_patterns = self.has_binding_patterns;
        Ok(Problem { hypotheses, named, assumptions, datatypes, semantics, has_binding_patterns })
    }
}
