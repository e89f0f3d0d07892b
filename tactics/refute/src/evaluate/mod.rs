//! The evaluator, on whose word a goal is called false.
//!
//! It has three truth values. A result that is known holds whatever the unknown parts are, so all
//! that is unspecified, too large, too slow or not yet chosen is simply unknown.

mod code;
mod compile;
mod primitive;
mod quantifier;
mod sorts;
mod value;

use std::rc::Rc;

use dashu_int::IBig;
use holm_formats::smtlib::Semantics;
use holm_logic::number::Op;
use holm_logic::prelude::*;
use smallvec::SmallVec;

use code::Code;
pub use code::Node;
pub use compile::{Meaning, definition, equation};
use primitive::Primitive;
use sorts::Listing;
pub use sorts::{MAP, SET, Sort, Variant};
use value::Closure;
pub use value::{Hole, Junction, UNKNOWN, Value};

/// How deeply calls may be nested, with the least fuel and with the most.
const DEPTHS: [u64; 2] = [150, 3_000];
/// How deeply closures may be nested in their own bodies.
const DEEPEST_CLOSURE: u32 = 10_000;
/// The most comparisons that one run notes.
const MOST_COMPARED: usize = 200;
/// The steps between two looks at the clock.
const POLL_INTERVAL: u64 = 20_000;
/// The stamp of a value that is the same in every model.
const ALWAYS: u64 = u64::MAX;

type Values = SmallVec<[Value; 3]>;

struct Definition {
    function: Term,
    /// Whether it is the least solution of its equation.
    is_inductive: bool,
    node: Option<Rc<Node>>,
}

/// A model, and the means to evaluate terms in it.
#[derive(Default)]
pub struct Machine {
    pub env: Env,
    sorts: Map<Type, Rc<Sort>>,
    listings: Map<(Type, u32), Rc<Listing>>,
    meanings: Map<Term, (Meaning, usize)>,
    definitions: Vec<Definition>,
    compiled: Map<Term, Rc<Node>>,
    /// The model: the sizes of type variables, and the values of free variables.
    sizes: Map<Type, usize>,
    places: Map<Term, usize>,
    values: Vec<Value>,
    /// The values of bound variables, the innermost last.
    stack: Vec<Value>,
    /// The calls of inductive predicates that are under way.
    assumed_false: Vec<(usize, Vec<Value>)>,
    /// Stamps for the present model and the present stack, and the last one given out.
    epoch: u64,
    frame: u64,
    stamps: u64,
    /// How often a result has depended on the model or on the limits.
    consulted: u64,
    depth: u64,
    deepest: u64,
    open_closures: u32,
    /// How many connectives are looking at their right side though their left is unknown.
    guesses: usize,
    /// Whether the last run went too deep where nothing unknown can have led it astray.
    pub has_run_away: bool,
    /// Numbers that the last run compared with values that wait for these holes.
    pub compared: Vec<(Hole, IBig)>,
    /// The work done so far.
    pub steps: u64,
    limit: u64,
    next_poll: u64,
}

impl Machine {
    pub fn new(env: &Env) -> Machine {
        Machine { env: env.clone(), ..Machine::default() }
    }

    /// Learns the datatypes and definitions of an SMT-LIB query.
    pub fn learn(&mut self, semantics: &Semantics) {
        for datatype in &semantics.datatypes {
            for (number, own) in datatype.constructors.iter().enumerate() {
                let arity = own.selectors.len();
                self.meanings
                    .insert(own.constructor.clone(), (Meaning::Constructor(number), arity));
                self.meanings.insert(own.tester.clone(), (Meaning::Tester(number), 1));
                for (field, selector) in own.selectors.iter().enumerate() {
                    self.meanings.insert(selector.clone(), (Meaning::Selector(number, field), 1));
                }
            }
            let variants = datatype.constructors.iter().map(|own| Variant::new(&own.constructor));
            self.sorts.insert(datatype.ty.clone(), Rc::new(Sort::Data(variants.collect())));
        }
        for (symbol, function) in &semantics.definitions {
            let meaning = self.define(function.clone(), false);
            self.meanings.insert(symbol.clone(), meaning);
        }
        for symbol in &semantics.undefined {
            self.meanings.insert(symbol.clone(), (Meaning::Value(UNKNOWN), 0));
        }
    }

    /// The function that a defined symbol stands for.
    pub fn function(&self, number: usize) -> &Term {
        &self.definitions[number].function
    }

    fn stamp(&mut self) -> u64 {
        self.stamps += 1;
        self.stamps
    }

    fn place(&mut self, variable: &Term) -> usize {
        let place = *self.places.entry(variable.clone()).or_insert(self.values.len());
        self.values.resize(self.places.len(), UNKNOWN);
        place
    }

    pub fn get(&self, variable: &Term) -> Value {
        self.places.get(variable).map_or(UNKNOWN, |&place| self.values[place].clone())
    }

    pub fn set(&mut self, variable: &Term, value: Value) {
        let place = self.place(variable);
        self.values[place] = value;
        self.epoch = self.stamp();
    }

    /// Whether a free variable has this name.
    pub fn knows(&self, name: &str) -> bool {
        self.places.keys().any(|variable| variable.as_var().is_some_and(|own| **own == *name))
    }

    /// The value of closed code, found in about `fuel` steps at the most.
    pub fn run(&mut self, node: &Rc<Node>, fuel: u64) -> Value {
        self.refuel(fuel);
        self.evaluate(node)
    }

    /// The value of a function on an argument.
    pub fn applied(&mut self, function: &Value, argument: &Value, fuel: u64) -> Value {
        self.refuel(fuel);
        self.apply(function, argument)
    }

    fn refuel(&mut self, fuel: u64) {
        if self.epoch == 0 || self.is_spent() {
            // What the last run kept may be unknown only for want of fuel.
            self.epoch = self.stamp();
        }
        self.compared.clear();
        self.limit = self.steps.saturating_add(fuel);
        (self.deepest, self.has_run_away) = ((fuel / 1_000).clamp(DEPTHS[0], DEPTHS[1]), false);
    }

    fn is_spent(&mut self) -> bool {
        if self.steps >= self.next_poll {
            // The caller's own check reports the interruption.
            match interrupt::check_now() {
                Ok(()) => self.next_poll = self.steps + POLL_INTERVAL,
                Err(_) => self.limit = 0,
            }
        }
        let is_spent = self.steps > self.limit
            || self.depth > self.deepest
            || self.open_closures > DEEPEST_CLOSURE;
        self.has_run_away |= self.depth > self.deepest && self.guesses == 0;
        self.consulted += u64::from(is_spent);
        is_spent
    }

    #[inline(always)]
    fn evaluate(&mut self, node: &Rc<Node>) -> Value {
        self.steps += 1;
        match &node.code {
            Code::Bound(index) => self.stack[self.stack.len() - 1 - index].clone(),
            _ if node.is_kept.get() => self.recall(node),
            _ => self.compute(node),
        }
    }

    fn recall(&mut self, node: &Rc<Node>) -> Value {
        let (stamp, consulted) =
            (if node.loose == 0 { self.epoch } else { self.frame }, self.consulted);
        if let (own, value) = &*node.kept.borrow()
            && (*own == stamp || *own == ALWAYS)
        {
            self.consulted += u64::from(*own != ALWAYS);
            return value.clone();
        }
        let value = self.compute(node);
        if node.loose > 0 || self.assumed_false.is_empty() {
            let is_constant = node.loose == 0 && self.consulted == consulted;
            *node.kept.borrow_mut() = (if is_constant { ALWAYS } else { stamp }, value.clone());
        }
        value
    }

    fn evaluate_all(&mut self, nodes: &[Rc<Node>]) -> Values {
        let mut values = SmallVec::new();
        for node in nodes {
            values.push(self.evaluate(node));
        }
        values
    }

    fn compute(&mut self, node: &Rc<Node>) -> Value {
        match &node.code {
            Code::Value(value) => value.clone(),
            Code::Bound(_) => self.evaluate(node),
            Code::Variable(place) => {
                self.consulted += 1;
                self.values[*place].clone()
            }
            Code::Lambda(domain, _) => {
                let captured = self.stack[self.stack.len() - node.loose..].to_vec();
                let (domain, lambda) = (domain.clone(), node.clone());
                Value::Closure(Rc::new(Closure { domain, lambda, captured }))
            }
            Code::Not(inner) => self.evaluate(inner).negated(),
            Code::Junction(decisive, [left, right]) => {
                let mut junction = Junction::new(*decisive);
                if !junction.add(self.evaluate(left)) {
                    let is_guess = usize::from(!junction.so_far.is(!decisive));
                    self.guesses += is_guess;
                    junction.add(self.evaluate(right));
                    self.guesses -= is_guess;
                }
                junction.so_far
            }
            Code::Quantifier(decisive, ty, predicate) => self.quantify(*decisive, ty, predicate),
            Code::Equal([left, right]) => {
                let (left, right) = (self.evaluate(left), self.evaluate(right));
                self.equal(&left, &right)
            }
            Code::Branch(subject, cases) => match self.evaluate(subject) {
                Value::Bool(truth) => self.evaluate(&cases[usize::from(!truth)]),
                Value::Data(constructor, fields) => {
                    self.enter(&cases[constructor], fields.iter().cloned())
                }
                Value::Int(number) if number.is_zero() => self.evaluate(&cases[0]),
                Value::Int(number) => self.enter(&cases[1], [Value::Int(number - 1)]),
                other => Value::Unknown(other.hole()),
            },
            Code::Construct(constructor, fields) => {
                Value::Data(*constructor, fields.iter().map(|field| self.evaluate(field)).collect())
            }
            Code::Test(constructor, subject) => match self.evaluate(subject) {
                Value::Data(own, _) => Value::Bool(own == *constructor),
                other => Value::Unknown(other.hole()),
            },
            Code::Select { constructor, field, subject, otherwise } => match self.evaluate(subject)
            {
                Value::Data(own, fields) if own == *constructor => fields[*field].clone(),
                subject @ Value::Data(..) => self.enter(otherwise, [subject]),
                other => Value::Unknown(other.hole()),
            },
            Code::Abstract { predicate, representative } => {
                let value = self.evaluate(representative);
                match self.enter(predicate, [value.clone()]) {
                    Value::Bool(true) => value,
                    other => Value::Unknown(other.hole()),
                }
            }
            Code::Census(element, result, set) => {
                let set = self.evaluate(set);
                self.members(&set, element).map_or_else(Value::Unknown, |all| result(all.len()))
            }
            Code::Member([element, list]) => self.is_member(element, list),
            Code::Primitive(primitive, operands) => {
                let operands = self.evaluate_all(operands);
                if let (Primitive::Arithmetic(_, Op::Le | Op::Lt), [a, b]) =
                    (primitive, &operands[..])
                {
                    self.note_comparison(a, b, &[-1, 0, 1]);
                }
                match primitive::cost(&operands) {
                    0 => primitive.apply(&operands),
                    _ if self.is_spent() => UNKNOWN,
                    cost => {
                        self.steps += cost;
                        primitive.apply(&operands)
                    }
                }
            }
            Code::Call(number, arguments) => {
                let arguments = self.evaluate_all(arguments);
                self.call(*number, arguments)
            }
            Code::Apply(function, arguments) => {
                let arguments = self.evaluate_all(arguments);
                self.enter(function, arguments)
            }
        }
    }

    fn is_member(&mut self, element: &Rc<Node>, list: &Rc<Node>) -> Value {
        let (element, list) = (self.evaluate(element), self.evaluate(list));
        let (mut any, mut rest) = (Junction::new(true), &list);
        while let [first, others] = rest.parts() {
            if any.add(self.equal(&element, first)) {
                return any.so_far;
            }
            rest = others;
        }
        if let Value::Unknown(_) = rest {
            any.add(rest.clone());
        }
        any.so_far
    }

    fn call(&mut self, number: usize, arguments: Values) -> Value {
        if self.is_spent() {
            return UNKNOWN;
        }
        let node = self.definitions[number].node.clone().unwrap_or_else(|| {
            let node = self.compile(&self.function(number).clone());
            self.definitions[number].node.insert(node).clone()
        });
        let Definition { is_inductive, function, .. } = &self.definitions[number];
        let is_derivation = *is_inductive && function.ty().uncurry().0.len() == arguments.len();
        if is_derivation {
            // No shortest derivation of a claim needs that claim.
            let is_same = |(own, earlier): &(usize, Vec<Value>)| {
                *own == number && earlier.iter().zip(&arguments).all(|(a, b)| a.is_identical(b))
            };
            if self.assumed_false.iter().any(is_same) {
                return Value::Bool(false);
            }
            self.steps += self.assumed_false.len() as u64;
            self.assumed_false.push((number, arguments.to_vec()));
        }
        self.depth += 1;
        let result = self.enter(&node, arguments);
        self.depth -= 1;
        if is_derivation {
            self.assumed_false.pop();
        }
        result
    }

    /// The value of `function` on `arguments`. A `fun` needs no closure for that.
    fn enter(
        &mut self,
        mut function: &Rc<Node>,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Value {
        let (height, frame, mut arguments) = (self.stack.len(), self.frame, arguments.into_iter());
        while let Code::Lambda(_, body) = &function.code
            && let Some(argument) = arguments.next()
        {
            self.stack.push(argument);
            function = body;
        }
        if self.stack.len() > height {
            self.frame = self.stamp();
        }
        let result = self.evaluate(function);
        self.stack.truncate(height);
        self.frame = frame;
        arguments.fold(result, |function, argument| self.apply(&function, &argument))
    }

    fn apply(&mut self, mut function: &Value, argument: &Value) -> Value {
        loop {
            match (function, function.parts()) {
                (Value::Table(..), [result]) => return result.clone(),
                (Value::Table(..), [key, result, other]) => match self.equal(argument, key) {
                    Value::Bool(true) => return result.clone(),
                    Value::Bool(false) => function = other,
                    unknown => return unknown,
                },
                (Value::Closure(closure), _) if !self.is_spent() => {
                    return self
                        .inside(closure, |this| this.enter(&closure.lambda, [argument.clone()]));
                }
                _ => return Value::Unknown(function.hole()),
            }
        }
    }

    /// Runs `work` with the values that `closure` has captured on the stack.
    #[inline]
    fn inside<T>(&mut self, closure: &Closure, work: impl FnOnce(&mut Self) -> T) -> T {
        let height = self.stack.len();
        self.stack.extend_from_slice(&closure.captured);
        self.open_closures += 1;
        let result = work(self);
        self.open_closures -= 1;
        self.stack.truncate(height);
        result
    }

    /// If one side waits for a hole, notes the numbers at these distances from the other.
    #[inline]
    fn note_comparison(&mut self, left: &Value, right: &Value, distances: &[i8]) {
        if let (Value::Unknown(Some(hole)), Value::Int(number))
        | (Value::Int(number), Value::Unknown(Some(hole))) = (left, right)
            && self.compared.len() < MOST_COMPARED
        {
            self.compared.extend(distances.iter().map(|distance| (*hole, number + distance)));
        }
    }

    pub fn equal(&mut self, left: &Value, right: &Value) -> Value {
        self.steps += 1;
        match (left, right) {
            (Value::Unknown(_), _) | (_, Value::Unknown(_)) => {
                self.note_comparison(left, right, &[0]);
                Value::Unknown(left.hole().or(right.hole()))
            }
            (Value::Data(c, _), Value::Data(d, _)) if c != d => Value::Bool(false),
            (Value::Data(..), _) if self.is_spent() => UNKNOWN,
            (Value::Data(_, a), Value::Data(_, b)) => {
                let mut all = Junction::new(false);
                let _ = a.iter().zip(b.iter()).any(|(a, b)| all.add(self.equal(a, b)));
                all.so_far
            }
            (Value::Table(domain, _), _) => self.equal_functions(domain, left, right),
            (Value::Closure(closure), _) => self.equal_functions(&closure.domain, left, right),
            _ => Value::Bool(left.is_identical(right)),
        }
    }

    #[inline(never)]
    fn equal_functions(&mut self, domain: &Type, left: &Value, right: &Value) -> Value {
        if self.is_spent() {
            return UNKNOWN;
        }
        let ((mut keys, left_base), (more, right_base)) = (left.updates(), right.updates());
        keys.extend(more);
        let (listing, mut all) = (self.listing(domain), Junction::new(false));
        let is_computed =
            [left_base, right_base].iter().any(|own| matches!(own, Value::Closure(_)));
        let sets = if is_computed { &[left, right][..] } else { &[] };
        let (others, is_exhaustive) = self.support(sets, domain, &listing);
        for key in keys.iter().cloned().chain(others) {
            let (a, b) = (self.apply(left, &key), self.apply(right, &key));
            if all.add(self.equal(&a, &b)) {
                return all.so_far;
            } else if self.is_spent() {
                return Value::Unknown(all.so_far.hole());
            }
        }
        if !is_exhaustive && !left_base.is_identical(right_base) {
            let elsewhere = match (left_base.parts(), right_base.parts()) {
                ([a], [b]) => self.equal(a, b),
                _ => Value::Unknown(left_base.hole().or(right_base.hole())),
            };
            let is_moot = elsewhere.is(false) && !self.has_more_than(domain, keys.len());
            all.add(if is_moot { UNKNOWN } else { elsewhere });
        }
        all.so_far
    }
}
