//! Random tests that tell a prover which claims are worth a proof. The seeds are fixed.

use std::hash::{Hash, Hasher};

use holm_logic::prelude::*;

use crate::Counterexample;
use crate::evaluate::{Machine, Value};
use crate::generate::Chance;

const TESTS: usize = 240;
/// The steps for one evaluation.
const FUEL: u64 = 20_000;
/// The number of elements of each type variable.
const ELEMENTS: usize = 4;
/// The most parts of a value that is kept.
const LARGEST: usize = 400;

/// What the tests say of a claim.
pub enum Verdict {
    /// It held wherever it could be computed, which was often.
    Plausible,
    /// It fails for these values of its variables.
    False(Counterexample),
    /// It could seldom be computed.
    Untestable,
}

/// A value that is known in full.
#[derive(Clone)]
pub struct Sample {
    value: Value,
    /// Equal for values that are written alike, and hardly ever for others.
    pub fingerprint: u64,
}

/// Evaluates terms on random values.
pub struct Trials {
    machine: Machine,
    chance: Chance,
    /// The results of functions, by the fingerprints of their arguments.
    results: Map<(Term, u64), Option<Sample>>,
    counted: u64,
}

/// Adds `value` to a fingerprint, unless it has an unknown part, or more parts than `room`.
fn digest(value: &Value, hasher: &mut impl Hasher, room: &mut usize) -> Option<()> {
    *room = room.checked_sub(1)?;
    match value {
        Value::Unknown(_) | Value::Closure(_) => return None,
        Value::Bool(truth) => truth.hash(hasher),
        Value::Int(number) => i64::try_from(number).ok()?.hash(hasher),
        Value::Real(number) => number.hash(hasher),
        Value::Data(constructor, _) => constructor.hash(hasher),
        Value::Table(_, parts) => parts.len().hash(hasher),
    }
    value.parts().iter().try_for_each(|part| digest(part, hasher, room))
}

impl Sample {
    fn of(value: Value) -> Option<Sample> {
        let mut hasher = std::hash::DefaultHasher::new();
        digest(&value, &mut hasher, &mut { LARGEST })?;
        Some(Sample { value, fingerprint: hasher.finish() })
    }
}

impl Trials {
    /// Trials of the functions in `env`.
    pub fn new(env: &Env) -> Trials {
        let (chance, results, counted) = Default::default();
        Trials { machine: Machine::new(env), chance, results, counted }
    }

    /// The work done since the last call.
    pub fn take_steps(&mut self) -> u64 {
        self.machine.steps - std::mem::replace(&mut self.counted, self.machine.steps)
    }

    /// The next random value of `ty`, of about this size at the most.
    pub fn sample(&mut self, ty: &Type, size: usize) -> Option<Sample> {
        Sample::of(draw(&mut self.machine, ty, size, &mut self.chance))
    }

    /// The value of a closed function on `arguments`.
    pub fn call(&mut self, function: &Term, arguments: &[&Sample]) -> Option<Sample> {
        let mut hasher = std::hash::DefaultHasher::new();
        arguments.iter().for_each(|argument| argument.fingerprint.hash(&mut hasher));
        self.machine.steps += 4;
        let result = self.results.entry((function.clone(), hasher.finish())).or_insert_with(|| {
            let node = self.machine.compile(function);
            let start = self.machine.run(&node, FUEL);
            let apply = |function, own: &&Sample| self.machine.applied(&function, &own.value, FUEL);
            Sample::of(arguments.iter().fold(start, apply))
        });
        result.clone()
    }

    /// Tests `claim` for all values of its variables.
    pub fn test(&mut self, claim: &Term) -> Result<Verdict> {
        let (machine, variables) = (&mut self.machine, claim.free_vars());
        let types = claim.type_variables();
        types.iter().for_each(|ty| machine.set_size(ty, ELEMENTS));
        let (node, mut chance, mut passed) = (machine.compile(claim), Chance::default(), 0);
        for round in 0..TESTS {
            interrupt::check()?;
            for variable in &variables {
                let value = draw(machine, variable.ty(), 1 + round * 5 / TESTS, &mut chance);
                machine.set(variable, value);
            }
            match machine.run(&node, FUEL) {
                Value::Bool(true) => passed += 1,
                Value::Bool(false) => {
                    return Ok(Verdict::False(machine.describe(&variables, true)));
                }
                _ if round > 30 && passed < round / 3 => break,
                _ => {}
            }
        }
        Ok(if passed > TESTS / 4 { Verdict::Plausible } else { Verdict::Untestable })
    }
}

fn draw(machine: &mut Machine, ty: &Type, size: usize, chance: &mut Chance) -> Value {
    ty.variables().iter().for_each(|own| machine.set_size(own, ELEMENTS));
    // A table with few entries is nearly constant, and so tells few terms apart.
    let entries = if ty.as_fun().is_some() { 2 * ELEMENTS } else { 0 };
    machine.sample(ty, size + entries, size.clamp(2, 4), chance)
}
