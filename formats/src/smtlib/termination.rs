//! Whether recursive equations terminate, and so are sure to have a solution.
//!
//! The arguments must shrink lexicographically, in some order of their positions. One shrinks if it
//! is a field of the parameter, or the parameter less a numeral, under tests that say that there
//! is such a field or that the parameter is above some numeral.

use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use super::datatypes::Constructor;
use super::signature::Signature;
use super::vocabulary as hol;

/// How many terms and tests are looked at, as a tree, before the answer is no.
const FUEL: usize = 1_000_000;

/// `symbol variables = body`
pub struct Equation {
    pub symbol: Term,
    pub variables: Vec<Term>,
    pub body: Term,
}

impl Equation {
    pub fn formula(&self) -> Result<Term> {
        hol::definition(&self.variables, &self.symbol.apply(&self.variables)?, &self.body)
    }
}

/// How an argument compares with the caller's parameter in the same position.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Smaller,
    Same,
    Unknown,
}

struct Call {
    caller: usize,
    callee: usize,
    changes: Vec<Change>,
}

struct Walk<'a> {
    signature: &'a mut Signature,
    equations: &'a [Equation],
    /// By name, since a polymorphic function may call itself at other sorts.
    functions: Map<&'a str, usize>,
    bits: u64,
    caller: usize,
    /// The truth values of tests, without which the term at hand does not matter.
    path: Vec<(&'a Term, bool)>,
    calls: Vec<Call>,
    fuel: usize,
}

impl Signature {
    /// Whether `equations` are seen to terminate, and none of `elsewhere` speaks of them.
    pub fn terminates(&mut self, equations: &[Equation], elsewhere: &[Term]) -> bool {
        let symbols = || equations.iter().map(|equation| &equation.symbol);
        let functions: Map<&str, usize> = symbols().map(hol::name).zip(0..).collect();
        let bits = symbols().fold(0, |bits, symbol| bits | symbol.variable_bits());
        let is_own = |symbol: &Term| functions.contains_key(hol::name(symbol));
        if elsewhere.iter().any(|term| term.find_free(bits, is_own).is_some()) {
            return false;
        }
        let (caller, path, calls) = Default::default();
        let mut walk =
            Walk { signature: self, equations, functions, bits, caller, path, calls, fuel: FUEL };
        for (caller, equation) in equations.iter().enumerate() {
            walk.caller = caller;
            if walk.visit(&equation.body).is_none() {
                return false;
            }
        }
        walk.all_shrink().is_some()
    }
}

impl<'a> Walk<'a> {
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.fuel = self.fuel.checked_sub(steps)?;
        Some(())
    }

    fn visit(&mut self, term: &'a Term) -> Option<()> {
        if term.variable_bits() & self.bits == 0 {
            return Some(());
        }
        self.spend(1)?;
        let (test, branches) = match term.formula() {
            Formula::And(test, rest) | Formula::Imp(test, rest) => (test, [Some(rest), None]),
            Formula::Or(test, rest) => (test, [None, Some(rest)]),
            _ => match term.as_ite() {
                Some((test, yes, no)) => (test, [Some(yes), Some(no)]),
                None => return self.visit_application(term),
            },
        };
        self.visit(test)?;
        for (branch, value) in branches.into_iter().zip([true, false]) {
            let (Some(branch), outer) = (branch, self.path.len()) else { continue };
            self.assume(test, value)?;
            self.visit(branch)?;
            self.path.truncate(outer);
        }
        Some(())
    }

    fn visit_application(&mut self, term: &'a Term) -> Option<()> {
        let (head, arguments) = term.spine();
        if let Some((_, _, body)) = head.as_abs() {
            self.visit(body)?;
        } else if let Some(&callee) = head.as_var().and_then(|name| self.functions.get(&**name)) {
            let pairs = arguments.iter().zip(&self.equations[self.caller].variables);
            let changes = pairs.map(|(argument, parameter)| self.change(argument, parameter));
            let changes = changes.collect();
            self.calls.push(Call { caller: self.caller, callee, changes });
        }
        arguments.into_iter().try_for_each(|argument| self.visit(argument))
    }

    fn assume(&mut self, test: &'a Term, value: bool) -> Option<()> {
        self.spend(1)?;
        match (test.formula(), value) {
            (Formula::Not(p), _) => self.assume(p, !value)?,
            (Formula::And(p, q), true) | (Formula::Or(p, q), false) => {
                self.assume(p, value)?;
                self.assume(q, value)?;
            }
            _ => self.path.push((test, value)),
        }
        Some(())
    }

    /// Whether the path has a test with this value that `fits`.
    fn knows(&mut self, value: bool, fits: impl Fn(&Term) -> bool) -> bool {
        self.spend(self.path.len()).is_some()
            && self.path.iter().any(|&(test, own)| own == value && fits(test))
    }

    fn change(&mut self, argument: &Term, parameter: &Term) -> Change {
        if argument == parameter {
            Change::Same
        } else if self.counts_down(argument, parameter) || self.is_within(argument, parameter) {
            Change::Smaller
        } else {
            Change::Unknown
        }
    }

    fn counts_down(&mut self, argument: &Term, parameter: &Term) -> bool {
        let Some((Number::Int, Op::Sub, [from, step])) = number::as_operation(argument) else {
            return false;
        };
        let bounds = |side: usize| {
            move |test: &Term| match number::as_operation::<2>(test) {
                Some((Number::Int, Op::Le | Op::Lt, sides)) => {
                    sides[side] == parameter && number::as_numeral(sides[1 - side]).is_some()
                }
                _ => false,
            }
        };
        from == parameter
            && number::as_numeral(step).is_some_and(|step| step > 0.into())
            && (self.knows(true, bounds(1)) || self.knows(false, bounds(0)))
    }

    /// Whether `part` is a field of `whole`, or a field of such a field.
    fn is_within(&mut self, part: &Term, whole: &Term) -> bool {
        let Some((selector, value)) = part.as_app() else { return false };
        let Ok(Some(datatype)) = self.signature.datatype(value.ty()) else { return false };
        let (owners, others): (Vec<_>, Vec<_>) =
            datatype.constructors.iter().partition(|each| each.selectors.contains(selector));
        let tests = |constructor: &Constructor, test: &Term| {
            let sides = [(value, &constructor.constructor), (&constructor.constructor, value)];
            test.as_app() == Some((&constructor.tester, value))
                || test.as_eq().is_some_and(|own| sides.contains(&own))
        };
        let [owner] = owners[..] else { return false };
        self.spend(others.len() + 1).is_some()
            && (self.knows(true, |test| tests(owner, test))
                || others.iter().all(|other| self.knows(false, |test| tests(other, test))))
            && (value == whole || self.is_within(value, whole))
    }

    /// Removes the calls that cannot recur for ever. Fails if any is left.
    fn all_shrink(&mut self) -> Option<()> {
        while !self.calls.is_empty() {
            let count = self.calls.len();
            self.spend(self.calls.iter().map(|call| call.changes.len() + 1).sum())?;
            let callers: Set<usize> = self.calls.iter().map(|call| call.caller).collect();
            let callees: Set<usize> = self.calls.iter().map(|call| call.callee).collect();
            self.calls
                .retain(|call| callers.contains(&call.callee) && callees.contains(&call.caller));
            if self.calls.len() < count {
                continue;
            }
            let width = self.calls.iter().map(|call| call.changes.len()).min()?;
            let at = |position: usize| self.calls.iter().map(move |call| call.changes[position]);
            let position = (0..width).find(|&position| {
                at(position).all(|change| change != Change::Unknown)
                    && at(position).any(|change| change == Change::Smaller)
            })?;
            self.calls.retain(|call| call.changes[position] == Change::Same);
        }
        Some(())
    }
}
