//! Runs of a program with a bound on the turns of each loop. On unknown inputs this gives a formula
//! that holds if no such run goes wrong. On known ones it is an interpreter.

use holm_logic::prelude::*;
use holm_syntax::ast::Span;

use super::long_arrays::LongArrays;
use super::meaning::tuple;
use super::{Call, Claim, Duty, Loop, Program, Statement, name_of, rules};

/// The most nodes that a value or a condition may have, and the most statements that are run.
const LARGEST_TERM: u32 = 100_000;
const MOST_STATEMENTS: usize = 5_000;

/// Which runs are made, and what is checked on them.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub turns: usize,
    /// Whether invariants and measures are checked, though they are no part of the contract.
    pub checks_annotations: bool,
    /// Whether each turn must change the state.
    pub checks_progress: bool,
}

/// What a run did at one statement.
pub(super) enum Event {
    /// Each variable, with its new value.
    Stored(Vec<(Term, Term)>),
    Tested(Term, bool),
    Returned,
}

/// A claim that runs meet.
pub(super) struct Demand {
    pub claim: Claim,
    /// That the claim holds there, if the run gets there.
    pub condition: Term,
    /// The variables of the claim, with their values there.
    pub values: Vec<(Term, Term)>,
    /// How many events come before it.
    pub time: usize,
}

/// The runs of one program.
pub(super) struct Runs<'a> {
    env: &'a Env,
    bound: Bound,
    arrays: &'a LongArrays,
    /// Values for the parameters, and for the choices of `havoc`.
    inputs: &'a [(Term, Term)],
    pub demands: Vec<Demand>,
    /// What every run does, callees aside.
    pub events: Vec<(Span, Event)>,
    /// Whether the bound cut a run short.
    pub is_cut: bool,
    /// The calls and the turns that are under way, which tell one choice from another.
    trail: Vec<usize>,
    statements: usize,
}

#[derive(Clone)]
struct State {
    /// The condition under which a run gets here.
    alive: Term,
    values: Vec<Term>,
}

/// One call of a program.
struct Frame<'p> {
    program: &'p Program,
    types: Vec<(Type, Type)>,
    arguments: Vec<Term>,
    /// Where the outermost program makes the call that led here.
    site: Option<Span>,
    /// The states in which it returns.
    exits: Vec<State>,
}

/// `p /\ q`, or one of them if the other is settled.
fn both(p: &Term, q: &Term) -> Result<Term> {
    if p.is_true() || q.is_false() {
        Ok(q.clone())
    } else if q.is_true() || p.is_false() {
        Ok(p.clone())
    } else {
        p.and(q)
    }
}

/// The state of the runs that reach `a` or `b`. Of those, `test` holds for the first.
fn merge(test: &Term, a: State, b: State) -> Result<State> {
    if a.alive.is_false() || b.alive.is_false() {
        return Ok(if a.alive.is_false() { b } else { a });
    }
    let choose =
        |(x, y): (&Term, &Term)| if x == y { Ok(x.clone()) } else { connective::ite(test, x, y) };
    let values = a.values.iter().zip(&b.values).map(choose).collect::<Result<_>>()?;
    Ok(State { alive: a.alive.or(&b.alive)?, values })
}

/// The values of `a` and `b` are those of two branches, which lost no run of those in `before`.
fn rejoin(test: &Term, before: &Term, started: [&Term; 2], a: State, b: State) -> Result<State> {
    let is_whole = a.alive == *started[0] && b.alive == *started[1];
    let merged = merge(test, a, b)?;
    Ok(if is_whole { State { alive: before.clone(), ..merged } } else { merged })
}

/// Each type variable of `program`, with a numeral if it is the width of a word, and else with `int`.
pub(super) fn ground_types(program: &Program) -> Result<Vec<(Type, Type)>> {
    let (int, constant) = (number::Number::Int.ty()?, program.constant()?);
    let widths = holm_refute::usual_widths(&[constant.term()])?;
    let ground = |variable: Type| {
        let width = widths.iter().find(|(own, _)| *own == variable).cloned();
        width.unwrap_or((variable, int.clone()))
    };
    Ok(constant.ty().variables().into_iter().map(ground).collect())
}

impl<'a> Runs<'a> {
    /// The runs of `program` on `inputs`, at its [`ground_types`]. It fails if they grow too large.
    pub fn of(
        env: &'a Env,
        program: &Program,
        bound: Bound,
        arrays: &'a LongArrays,
        inputs: &'a [(Term, Term)],
    ) -> Result<Self> {
        let (demands, events, trail) = Default::default();
        let mut runs = Self {
            env,
            bound,
            arrays,
            inputs,
            demands,
            events,
            is_cut: false,
            trail,
            statements: 0,
        };
        let types = ground_types(program)?;
        let arguments = program
            .parameters
            .iter()
            .map(|own| own.subst(&types, &[]))
            .collect::<Result<_, _>>()?;
        runs.procedure(
            Frame { program, types, arguments, site: None, exits: Vec::new() },
            connective::truth(),
        )?;
        Ok(runs)
    }

    /// The value of `term`, if the inputs settle it, and else the term.
    fn settle(&self, term: Term) -> Result<Term> {
        if term.size() > LARGEST_TERM {
            fail!("the runs are too large");
        }
        let term = self.arrays.resolve(&term)?;
        let can_settle = !self.inputs.is_empty() || term.variable_bits() == 0;
        Ok(can_settle
            .then(|| holm_refute::evaluate(self.env, &term, self.inputs))
            .flatten()
            .unwrap_or(term))
    }

    fn value(&self, frame: &Frame, state: &State, term: &Term) -> Result<Term> {
        let variables = frame.program.parameters.iter().chain(&frame.program.variables);
        let (mut apart, mut pairs) = (Vec::new(), Vec::new());
        for (place, (own, value)) in
            variables.zip(frame.arguments.iter().chain(&state.values)).enumerate()
        {
            // Two variables of one name may differ only in types that are about to become one.
            let stand_in = if frame.types.is_empty() {
                own.clone()
            } else {
                Term::var(format!("#{place}"), own.ty())
            };
            pairs.push((stand_in.subst(&frame.types, &[])?, value.clone()));
            apart.push((own.clone(), stand_in));
        }
        self.settle(term.subst(&[], &apart)?.subst(&frame.types, &pairs)?)
    }

    /// The input that gives `variable` its value here.
    fn choice(&self, frame: &Frame, variable: &Term, span: Span) -> Result<Term> {
        let name = format!("{}#{:?}{}", name_of(variable), self.trail, span.start);
        self.settle(Term::var(name, &variable.ty().subst(&frame.types)))
    }

    fn record(&mut self, frame: &Frame, state: &State, span: Span, event: Event) {
        if frame.site.is_none() && state.alive.is_true() {
            self.events.push((span, event));
        }
    }

    fn store(&mut self, frame: &Frame, state: &mut State, values: Vec<(Term, Term)>, span: Span) {
        for (own, slot) in frame.program.variables.iter().zip(&mut state.values) {
            if let Some((_, value)) = values.iter().find(|(target, _)| target == own) {
                *slot = value.clone();
            }
        }
        if !values.iter().all(|(target, _)| frame.program.hidden.contains(target)) {
            self.record(frame, state, span, Event::Stored(values));
        }
    }

    fn check(&mut self, frame: &Frame, state: &State, claim: Claim) -> Result<()> {
        for part in claim.term.conjuncts() {
            let value = self.value(frame, state, part)?;
            self.demand(frame, state, Claim { term: part.clone(), ..claim.clone() }, value)?;
        }
        Ok(())
    }

    fn demand(&mut self, frame: &Frame, state: &State, claim: Claim, value: Term) -> Result<()> {
        if value.is_true() || state.alive.is_false() {
            return Ok(());
        }
        let shown = if value.is_false() { claim.term.free_vars() } else { Vec::new() };
        let shown = shown.into_iter().filter(|own| frame.program.variables.contains(own));
        let values = shown
            .map(|own| Ok((own.clone(), self.value(frame, state, &own)?)))
            .collect::<Result<_>>()?;
        let condition = if state.alive.is_true() { value } else { state.alive.implies(&value)? };
        let claim = Claim { span: frame.site.unwrap_or(claim.span), ..claim };
        self.demands.push(Demand { claim, condition, values, time: self.events.len() });
        Ok(())
    }

    /// The state in which the runs of a whole program end.
    fn procedure(&mut self, mut frame: Frame, alive: Term) -> Result<State> {
        let program = frame.program;
        let values =
            program.variables.iter().map(|own| self.choice(&frame, own, program.name.span));
        let start = State { alive, values: values.collect::<Result<_>>()? };
        let end = self.block(&mut frame, &program.body, start)?;
        self.leave(&frame, &end)?;
        frame
            .exits
            .into_iter()
            .try_rfold(end, |later, exit| merge(&exit.alive.clone(), exit, later))
    }

    fn leave(&mut self, frame: &Frame, state: &State) -> Result<()> {
        let mut claims = frame.program.ensures.iter().filter(|_| frame.site.is_none());
        claims.try_for_each(|claim| self.check(frame, state, claim.clone()))
    }

    fn block(
        &mut self,
        frame: &mut Frame,
        statements: &[Statement],
        mut state: State,
    ) -> Result<State> {
        for statement in statements {
            self.statements += 1;
            if self.statements > MOST_STATEMENTS || state.alive.size() > LARGEST_TERM {
                fail!("the runs are too long");
            } else if self.demands.last().is_some_and(|last| last.condition.is_false()) {
                // Every run has gone wrong, so what follows is of no interest.
                state.alive = connective::falsity();
            } else if !state.alive.is_false() {
                state = self.statement(frame, statement, state)?;
            }
        }
        Ok(state)
    }

    fn statement(
        &mut self,
        frame: &mut Frame,
        statement: &Statement,
        mut state: State,
    ) -> Result<State> {
        interrupt::check_now()?;
        match statement {
            Statement::Assign { values, span, .. } => {
                let pair = |(target, term): &(Term, Term)| {
                    Ok((target.clone(), self.value(frame, &state, term)?))
                };
                let values = values.iter().map(pair).collect::<Result<_>>()?;
                self.store(frame, &mut state, values, *span);
            }
            Statement::Check(claim) => self.check(frame, &state, claim.clone())?,
            Statement::Assume(fact, _) => {
                state.alive = both(&state.alive, &self.value(frame, &state, fact)?)?
            }
            Statement::Havoc(variable, span) => {
                let values = vec![(variable.clone(), self.choice(frame, variable, *span)?)];
                self.store(frame, &mut state, values, *span);
            }
            Statement::Return(span) => {
                self.record(frame, &state, *span, Event::Returned);
                self.leave(frame, &state)?;
                frame.exits.push(state.clone());
                state.alive = connective::falsity();
            }
            Statement::If(branch) => {
                let (test, yes, no) = self.fork(frame, &state, &branch.test, branch.span)?;
                let started = [yes.alive.clone(), no.alive.clone()];
                let (yes, no) =
                    (self.block(frame, &branch.yes, yes)?, self.block(frame, &branch.no, no)?);
                return rejoin(&test, &state.alive, started.each_ref(), yes, no);
            }
            Statement::While(own) => return self.repeat(frame, own, state, 0),
            Statement::Call(call) => return self.call(frame, call, state),
        }
        Ok(state)
    }

    /// The value of a test, and the states in which it is true and false.
    fn fork(
        &mut self,
        frame: &Frame,
        state: &State,
        test: &Term,
        span: Span,
    ) -> Result<(Term, State, State)> {
        let value = self.value(frame, state, test)?;
        let mut opposite = value.not()?;
        if value.is_true() || value.is_false() {
            opposite = connective::boolean(value.is_false());
            self.record(frame, state, span, Event::Tested(test.clone(), value.is_true()));
        }
        let side =
            |fact| Ok::<_, Error>(State { alive: both(&state.alive, fact)?, ..state.clone() });
        Ok((value.clone(), side(&value)?, side(&opposite)?))
    }

    fn repeat(
        &mut self,
        frame: &mut Frame,
        own: &Loop,
        state: State,
        turn: usize,
    ) -> Result<State> {
        let checks_annotations = self.bound.checks_annotations && frame.site.is_none();
        for claim in
            own.invariants.iter().filter(|claim| checks_annotations && claim.duty == Duty::Entry)
        {
            let duty = if turn == 0 { Duty::Entry } else { Duty::Preserved };
            self.check(frame, &state, Claim { duty, ..claim.clone() })?;
        }
        let (test, inside, done) = self.fork(frame, &state, &own.test, own.span)?;
        if inside.alive.is_false() || turn == self.bound.turns {
            self.is_cut |= !inside.alive.is_false();
            return Ok(done);
        }
        self.trail.push(turn);
        let after = self.block(frame, &own.body, inside)?;
        self.trail.pop();
        if self.bound.checks_progress {
            self.demand_progress(frame, own, &state, &after)?;
        }
        if checks_annotations && !own.measures.is_empty() {
            let measures = |state| {
                own.measures
                    .iter()
                    .map(|term| self.value(frame, state, term))
                    .collect::<Result<Vec<_>>>()
            };
            let smaller = rules::compare(&measures(&after)?, &measures(&state)?)?.rhs()?.clone();
            let claim =
                |duty| Ok::<_, Error>(Claim::new(duty, tuple(&own.measures)?, own.measures_span));
            if let Some((bounded, _)) = smaller.as_and() {
                self.demand(
                    frame,
                    &State { alive: after.alive.clone(), ..state },
                    claim(Duty::Bounded)?,
                    self.settle(bounded.clone())?,
                )?;
            }
            self.demand(frame, &after, claim(Duty::Decreases)?, self.settle(smaller)?)?;
        }
        merge(&test, self.repeat(frame, own, after, turn + 1)?, done)
    }

    /// A turn that leaves the state as it was can be taken again and again.
    fn demand_progress(
        &mut self,
        frame: &Frame,
        own: &Loop,
        before: &State,
        after: &State,
    ) -> Result<()> {
        let values = frame.program.variables.iter().zip(before.values.iter().zip(&after.values));
        let changed =
            values.filter(|(variable, (old, new))| own.scope.contains(variable) && old != new);
        let same = changed.map(|(_, (old, new))| old.equals(new)).collect::<Result<Vec<_>, _>>()?;
        let advances = self.settle(connective::conjunction(&same)?.not()?)?;
        self.demand(frame, after, Claim::new(Duty::Advances, own.test.clone(), own.span), advances)
    }

    fn call(&mut self, frame: &Frame, call: &Call, mut state: State) -> Result<State> {
        let arguments = call.run.spine().1.into_iter().map(|term| self.value(frame, &state, term));
        let types =
            call.types.iter().map(|(own, ty)| (own.clone(), ty.subst(&frame.types))).collect();
        let (program, site) = (&*call.callee, frame.site.or(Some(call.span)));
        let callee = Frame {
            program,
            types,
            arguments: arguments.collect::<Result<_>>()?,
            site,
            exits: Vec::new(),
        };
        self.trail.push(call.span.start);
        let end = self.procedure(callee, state.alive)?;
        self.trail.pop();
        state.alive = end.alive;
        if !call.targets.is_empty() {
            self.store(
                frame,
                &mut state,
                call.targets.iter().cloned().zip(end.values).collect(),
                call.span,
            );
        }
        Ok(state)
    }
}
