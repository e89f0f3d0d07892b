//! A program and its contract as terms of `Std.Program`. It is trusted.

use holm_logic::prelude::*;

use super::{Program, Statement, at};

constants! {
    SKIP = "_program.skip";
    ASSIGN = "_program.assign";
    CHECK = "_program.check";
    SUPPOSE = "_program.suppose";
    LEAVE = "_program.leave";
    SEQ = "_program.seq";
    BRANCH = "_program.branch";
    LOOP = "_program.loop";
    CALL = "_program.call";
    ANYTHING = "_program.anything";
    PROCEDURE = "_program.procedure";
    TOTALLY_CORRECT = "program.totally_correct";
    PAIR = "prod.Pair";
    UNIT = "unit.Unit";
    UNCURRY = "function.uncurry";
}

holm_logic::type_ops! {
    OUTCOME = "_outcome";
}

/// `()`, the one value, or `(a, b, ..)`.
pub(super) fn tuple(values: &[Term]) -> Result<Term> {
    let Some((last, others)) = values.split_last() else { return Ok(UNIT.get()?.term()) };
    others.iter().try_rfold(last.clone(), |rest, value| PAIR.call(&[value, &rest]))
}

/// The function that takes the tuple of `variables` to `body`.
pub(super) fn function(variables: &[Term], body: &Term) -> Result<Term> {
    let nothing = Term::var("_#", tuple(&[])?.ty());
    let variables = if variables.is_empty() { std::slice::from_ref(&nothing) } else { variables };
    // The type of the function from each variable on, the last first.
    let mut types = Vec::new();
    let mut rest = variables[variables.len() - 1].clone();
    for variable in variables.iter().rev().skip(1) {
        rest = PAIR.call(&[variable, &rest])?;
        types.push(Type::fun(rest.ty(), body.ty()));
    }
    let (uncurry, mut types) = (UNCURRY.get()?, [None].into_iter().chain(types.iter().map(Some)));
    Ok(Term::bind(variables, body, |curried| match types.next().flatten() {
        Some(ty) => Term::constant(&uncurry, &Type::fun(curried.ty(), ty))?.app(&curried),
        None => Ok(curried),
    })?)
}

/// The type of the procedures that give `results`.
pub(super) fn procedure_type(results: &[Term]) -> Result<Type> {
    Ok(Type::fun(&OUTCOME.apply(&[tuple(results)?.ty()])?, &Type::bool()))
}

impl Program {
    /// The relation between the parameters, which are free in it, and how a run ends.
    pub fn meaning(&self) -> Result<Term> {
        if let Some(known) = self.meaning.get() {
            return Ok(known.clone());
        }
        let result = self.of_state(&tuple(&self.results)?)?;
        let meaning = PROCEDURE.call(&[self.block(&self.body)?, result])?;
        Ok(self.meaning.get_or_init(|| meaning).clone())
    }

    /// The constant that stands for the program.
    pub fn constant(&self) -> Result<Const> {
        let body = Term::abs_all(&self.parameters, &self.meaning()?)?;
        Ok(Const::define(format!("{}.run", self.name.text), &body)?)
    }

    /// That `constant` meets the contract.
    pub fn claim(&self, constant: &Const) -> Result<Term> {
        let run = constant.term().apply(&self.parameters)?;
        connective::implication(&self.requires, &TOTALLY_CORRECT.call(&[run, self.gives()?])?)
    }

    /// The postconditions, as a predicate on the results.
    pub(super) fn gives(&self) -> Result<Term> {
        let terms: Vec<&Term> = self.ensures.iter().map(|claim| &claim.term).collect();
        function(&self.results, &connective::conjunction(&terms)?)
    }

    fn of_state(&self, term: &Term) -> Result<Term> {
        function(&self.variables, term)
    }

    /// A constant that is a command by itself.
    fn simple(&self, constant: &library::Constant) -> Result<Term> {
        let state = tuple(&self.variables)?;
        let ty = Type::fun(state.ty(), &procedure_type(&self.variables)?);
        Ok(Term::constant(&constant.get()?, &ty)?)
    }

    fn block(&self, statements: &[Statement]) -> Result<Term> {
        let link = |rest, statement| SEQ.call(&[self.command(statement)?, rest]);
        statements.iter().try_rfold(self.simple(&SKIP)?, link)
    }

    fn command(&self, statement: &Statement) -> Result<Term> {
        interrupt::check_now()?;
        match statement {
            Statement::Assign { values, .. } => {
                ASSIGN.call(&[self.of_state(&tuple(&self.variables)?.subst(&[], values)?)?])
            }
            Statement::Check(claim) => CHECK.call(&[self.of_state(&claim.term)?]),
            Statement::Assume(term, _) => SUPPOSE.call(&[self.of_state(term)?]),
            Statement::Return(_) => self.simple(&LEAVE),
            Statement::If(own) => BRANCH.call(&[
                self.of_state(&own.test)?,
                self.block(&own.yes)?,
                self.block(&own.no)?,
            ]),
            Statement::While(own) => {
                LOOP.call(&[self.of_state(&own.test)?, self.block(&own.body)?])
            }
            Statement::Call(call) => self.call(&call.run, &call.targets),
            Statement::Havoc(variable, _) => {
                let targets = std::slice::from_ref(variable);
                self.call(&Term::constant(&ANYTHING.get()?, &procedure_type(targets)?)?, targets)
            }
        }
    }

    fn call(&self, run: &Term, targets: &[Term]) -> Result<Term> {
        let given =
            |(place, target): (usize, &Term)| Term::var(format!("given#{place}"), target.ty());
        let given: Vec<Term> = targets.iter().enumerate().map(given).collect();
        let store = self.of_state(&at(&tuple(&self.variables)?, targets, &given)?)?;
        CALL.call(&[self.of_state(run)?, function(&given, &store)?])
    }
}
