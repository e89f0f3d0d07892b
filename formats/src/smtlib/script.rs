//! A script's commands, and the stack of assertions that they build.

use holm_logic::prelude::*;

use super::At;
use super::binders::attribute;
use super::declarations::par;
use super::instances::Axiom;
use super::problem::{Assumption, Query};
use super::signature::{Mark, Signature};
use super::sorts::Binding;
use crate::sexp::{Sexp, Text};
use crate::{Error, Place, Result};

/// Commands that change neither the declarations nor the assertions.
const INQUIRIES: [&str; 7] = ["echo", "eval", "labels", "display", "simplify", "help", "set-info"];

/// The state of an SMT-LIB script.
#[derive(Default)]
pub struct Script {
    pub(super) signature: Signature,
    pub(super) assertions: Vec<Assertion>,
    pub(super) polymorphic: Vec<Axiom>,
    levels: Vec<Level>,
    /// The sum of their counts.
    depth: u64,
    global_declarations: bool,
    pub(super) has_binding_patterns: bool,
    /// The first command that failed and has not been popped. While there is one, the state is
    /// not what the script's author meant, and no problem is given out.
    fault: Option<Error>,
    /// The first failure that no `pop` takes back.
    lasting_fault: Option<Error>,
}

pub(super) struct Assertion {
    pub formula: Term,
    pub place: Place,
    /// What `:named` calls it.
    pub name: Option<Text>,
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

    /// Whether the command of this name leaves the state as it is, and asks for no verdict.
    pub fn is_inquiry(name: &str) -> bool {
        name.starts_with("get-") || INQUIRIES.contains(&name)
    }

    /// Carries out a command. If it fails, so does each [`Script::problem`] that depends on it.
    pub fn run<'a>(&mut self, command: &'a Sexp) -> Result<Request<'a>> {
        let name = command.form().map_or("", |(name, _)| name);
        let is_scoped = ["assert", "declare-", "define-"].iter().any(|own| name.starts_with(own));
        let may_start = if is_scoped { command.place.check() } else { Ok(()) };
        may_start.and_then(|()| self.dispatch(command)).map_err(|error| {
            // On an interrupted thread an error says nothing of the input.
            let mut error = interrupt::check_now().at(error.place).err().unwrap_or(error);
            error.stop = error.stop.or(command.is_unread().then_some(interrupt::Stop::Timeout));
            if Script::is_query(command) {
                // A query leaves no trace.
            } else if is_scoped && !self.global_declarations {
                self.fault.get_or_insert_with(|| error.clone());
            } else {
                self.lasting_fault.get_or_insert_with(|| error.clone());
            }
            error
        })
    }

    fn dispatch<'a>(&mut self, command: &'a Sexp) -> Result<Request<'a>> {
        let (name, operands) = command.form().ok_or_else(|| command.expected("a command"))?;
        let count = |count: &Sexp| count.small_number().ok_or_else(|| count.expected("a number"));
        let place = command.place;
        match (name, operands) {
            ("assert", [formula]) => self.assert(formula)?,
            ("assert-not", [source]) => {
                let formula = self.negation(source)?;
                self.assertions.push(Assertion { formula, place: source.place, name: None });
            }
            ("assert-inductive" | "assert-coinductive", [_]) if self.global_declarations => {
                return Err(place.error("this cannot be asserted while declarations are global"));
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
                self.signature.real_numerals = super::has_real_numerals(logic);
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
            _ if name == "set-option" || Script::is_inquiry(name) => {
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
        } else if global && self.signature.has_fixed_points {
            fail!("this option cannot change after an inductive predicate");
        }
        self.global_declarations = global;
        Ok(())
    }

    fn assert(&mut self, source: &Sexp) -> Result<()> {
        let (place, (parameters, body)) = (source.place, par(source));
        let (formula, parameters) = self.signature.with_parameters(parameters, |terms| {
            Ok((terms.assertion(body)?, terms.parameters.clone()))
        })?;
        if parameters.is_empty() {
            let attributes =
                body.form().filter(|(head, _)| *head == "!").map_or(&[][..], |(_, rest)| rest);
            let name = attribute(attributes, ":named").next().and_then(Sexp::symbol);
            self.assertions.push(Assertion { formula, place, name: name.cloned() });
        } else {
            self.polymorphic
                .push(Axiom { place: Some(place), ..Axiom::new(parameters, formula, None) });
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
            self.depth += u64::from(count);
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
            self.depth -= u64::from(popped);
            (count, level.count) = (count - popped, level.count - popped);
            self.levels.extend(Some(level).filter(|level| level.count > 0));
        }
        Ok(())
    }

    fn reset_assertions(&mut self) {
        (self.levels, self.depth) = Default::default();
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
        self.signature.labels.newest(&(formula.clone(), value))
    }

    /// How many scopes are open.
    pub fn depth(&self) -> u64 {
        self.depth
    }

    /// Whether declarations outlive their scopes.
    pub fn has_global_declarations(&self) -> bool {
        self.global_declarations
    }

    /// The failed command that a query made now would depend on.
    pub fn fault(&self) -> Option<&Error> {
        self.lasting_fault.as_ref().or(self.fault.as_ref())
    }
}
