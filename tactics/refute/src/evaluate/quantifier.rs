//! Quantifiers. One instance may decide one. Otherwise it is unknown, unless its type is finite or
//! its own guards leave finitely many values that could decide it.

use std::rc::Rc;

use dashu_int::IBig;
use holm_logic::Type;
use holm_logic::number::{Number, Op};

use super::Machine;
use super::code::{Code, Node};
use super::primitive::Primitive::Arithmetic;
use super::sorts::{Listing, Sort};
use super::value::{Hole, Junction, UNKNOWN, Value};

/// What a variable's value must be like. The default allows all.
#[derive(Clone, Default)]
struct Range {
    low: Option<IBig>,
    high: Option<IBig>,
    among: Option<Vec<Value>>,
}

impl Range {
    fn among(values: Vec<Value>) -> Range {
        Range { among: Some(values), ..Range::default() }
    }

    fn and(self, other: Range) -> Range {
        let high = self.high.into_iter().chain(other.high).min();
        Range { low: self.low.max(other.low), high, among: self.among.or(other.among) }
    }

    fn or(self, other: Range) -> Range {
        Range {
            low: self.low.min(other.low),
            high: self.high.zip(other.high).map(|(a, b)| a.max(b)),
            among: self.among.zip(other.among).map(|(a, b)| [a, b].concat()),
        }
    }
}

/// The values to try for a variable, and whether no other can matter.
pub(super) type Candidates<'a> = (Box<dyn Iterator<Item = Value> + 'a>, bool);

impl Machine {
    fn candidates<'a>(&mut self, range: Range, ty: &Type, listing: &'a Listing) -> Candidates<'a> {
        let is_nat = matches!(*self.sort(ty), Sort::Number(Number::Nat));
        let low = range.low.max(is_nat.then_some(IBig::ZERO));
        let is_exhaustive =
            listing.is_complete || range.among.is_some() || low.is_some() && range.high.is_some();
        let values: Box<dyn Iterator<Item = Value>> = match (range.among, low, range.high) {
            (Some(values), low, _) => Box::new(values.into_iter().filter(move |value| {
                !matches!((value, &low), (Value::Int(number), Some(low)) if number < low)
            })),
            (_, Some(low), Some(high)) => {
                let upwards = std::iter::successors(Some(low), |number| Some(number + IBig::ONE));
                Box::new(upwards.take_while(move |number| *number <= high).map(Value::Int))
            }
            (_, low, high) => {
                let ends = low.into_iter().chain(high.filter(|_| !is_nat)).map(Value::Int);
                Box::new(ends.chain(listing.values.iter().cloned()))
            }
        };
        (values, is_exhaustive)
    }

    /// The arguments on which one of these functions may be true.
    pub(super) fn support<'a>(
        &mut self,
        functions: &[&Value],
        ty: &Type,
        listing: &'a Listing,
    ) -> Candidates<'a> {
        let ranges = functions.iter().filter(|_| !listing.is_complete);
        let range = ranges.map(|function| self.range_of(function, true)).reduce(Range::or);
        self.candidates(range.unwrap_or_default(), ty, listing)
    }

    /// The elements of a set, each once, if they are finitely many. Or else what that waits for.
    pub fn members(&mut self, set: &Value, ty: &Type) -> Result<Vec<Value>, Option<Hole>> {
        let (listing, mut found) = (self.listing(ty), Vec::new());
        let (values, is_exhaustive) = self.support(&[set], ty, &listing);
        for value in values {
            if self.is_spent() {
                return Err(None);
            }
            let mut is_new = Junction::new(false);
            is_new.add(self.apply(set, &value));
            for earlier in &found {
                if is_new.so_far.is(false) || is_new.add(self.equal(earlier, &value).negated()) {
                    break;
                }
            }
            match is_new.so_far {
                Value::Bool(is_new) => found.extend(is_new.then_some(value)),
                unknown => return Err(unknown.hole()),
            }
        }
        if is_exhaustive { Ok(found) } else { Err(set.updates().1.hole()) }
    }

    #[inline(never)]
    pub(super) fn quantify(&mut self, decisive: bool, ty: &Type, predicate: &Rc<Node>) -> Value {
        let (listing, mut junction) = (self.listing(ty), Junction::new(decisive));
        let range = match listing.is_complete {
            true => Range::default(),
            false => self.range_under(predicate, decisive, &mut Vec::new(), 0),
        };
        let (values, is_exhaustive) = self.candidates(range, ty, &listing);
        for value in values {
            if self.is_spent() {
                return Value::Unknown(junction.so_far.hole());
            } else if junction.add(self.enter(predicate, [value])) {
                return junction.so_far;
            }
        }
        if !is_exhaustive {
            // The body may have one value whatever the variable's is.
            junction.add(self.enter(predicate, [UNKNOWN]));
        }
        junction.so_far
    }

    /// What an argument must be like for `function` to have the value `wanted`.
    fn range_of(&mut self, function: &Value, wanted: bool) -> Range {
        let (keys, base) = function.updates();
        let elsewhere = match (base, base.parts()) {
            (Value::Table(..), [usual]) if usual.is(!wanted) => Range::among(Vec::new()),
            (Value::Closure(closure), _) => self.inside(closure, |this| {
                this.range_under(&closure.lambda, wanted, &mut Vec::new(), 0)
            }),
            _ => Range::default(),
        };
        if keys.is_empty() { elsewhere } else { elsewhere.or(Range::among(keys)) }
    }

    /// [`Self::range`] in the body of `predicate`, whose own variable may have any value.
    fn range_under(
        &mut self,
        predicate: &Rc<Node>,
        wanted: bool,
        inner: &mut Vec<Range>,
        index: usize,
    ) -> Range {
        let Code::Lambda(_, body) = &predicate.code else { return Range::default() };
        let frame = self.frame;
        self.frame = self.stamp();
        self.stack.push(UNKNOWN);
        let range = self.range(body, wanted, inner, index);
        self.stack.pop();
        self.frame = frame;
        range
    }

    /// What the bound variable `index` must be like for `formula` to have the value `wanted`.
    /// `inner` has the ranges of the variables that are bound inside it.
    fn range(
        &mut self,
        formula: &Rc<Node>,
        wanted: bool,
        inner: &mut Vec<Range>,
        index: usize,
    ) -> Range {
        self.steps += 1;
        if matches!(&formula.code, Code::Value(value) if value.is(!wanted)) {
            return Range::among(Vec::new());
        } else if formula.loose <= index || self.is_spent() {
            return Range::default();
        }
        let is_variable = |node: &Node| matches!(node.code, Code::Bound(own) if own == index);
        match &formula.code {
            Code::Not(opposite) => self.range(opposite, !wanted, inner, index),
            Code::Junction(decisive, parts) => {
                let [left, right] =
                    parts.each_ref().map(|part| self.range(part, wanted, inner, index));
                if wanted == *decisive { left.or(right) } else { left.and(right) }
            }
            Code::Quantifier(decisive, _, predicate) if wanted == *decisive => {
                inner.push(self.range_under(predicate, wanted, &mut Vec::new(), 0));
                let range = self.range_under(predicate, wanted, inner, index + 1);
                inner.pop();
                range
            }
            Code::Equal([left, right]) if wanted => {
                let [a, b] = [(left, right), (right, left)].map(|(pattern, other)| {
                    let value = self.evaluate(other);
                    self.solve(pattern, value, index)
                });
                a.and(b)
            }
            Code::Primitive(
                Arithmetic(Number::Nat | Number::Int, order @ (Op::Le | Op::Lt)),
                sides,
            ) => {
                let [small, large] = [!wanted, wanted].map(|side| &sides[usize::from(side)]);
                let gap = IBig::from(u8::from((*order == Op::Lt) == wanted));
                let (mut range, (small_base, small_offset)) =
                    (Range::default(), self.shifted(small));
                if is_variable(small_base) {
                    range.high =
                        self.bounds(large, inner).high.map(|high| high - &gap - small_offset);
                }
                if is_variable(large) {
                    range.low = self.bounds(small, inner).low.map(|low| low + gap);
                }
                range
            }
            Code::Member([pattern, list]) if wanted && is_variable(pattern) => {
                let (list, mut elements) = (self.evaluate(list), Vec::new());
                let mut rest = &list;
                while let [first, others] = rest.parts() {
                    elements.push(first.clone());
                    rest = others;
                }
                Range {
                    among: matches!(rest, Value::Data(..)).then_some(elements),
                    ..Range::default()
                }
            }
            Code::Apply(function, keys) if keys.len() == 1 && is_variable(&keys[0]) => {
                let function = self.evaluate(function);
                self.range_of(&function, wanted)
            }
            _ => Range::default(),
        }
    }

    /// A whole number as a term plus a known number.
    fn shifted<'n>(&mut self, node: &'n Rc<Node>) -> (&'n Rc<Node>, IBig) {
        if let Code::Primitive(Arithmetic(Number::Nat | Number::Int, Op::Add), operands) =
            &node.code
            && let Value::Int(offset) = self.evaluate(&operands[1])
        {
            return (&operands[0], offset);
        }
        (node, IBig::ZERO)
    }

    fn bounds(&mut self, number: &Rc<Node>, inner: &[Range]) -> Range {
        match (&number.code, self.evaluate(number)) {
            (_, Value::Int(value)) => {
                Range { low: Some(value.clone()), high: Some(value), among: None }
            }
            (Code::Bound(index), _) => inner.iter().rev().nth(*index).cloned().unwrap_or_default(),
            _ => Range::default(),
        }
    }

    /// What the bound variable `index` must be for `pattern` to have `value`.
    fn solve(&mut self, pattern: &Rc<Node>, value: Value, index: usize) -> Range {
        let (pattern, offset) = self.shifted(pattern);
        match (&pattern.code, value) {
            (_, Value::Unknown(_)) => Range::default(),
            (Code::Bound(own), Value::Int(sum)) if *own == index => {
                Range::among(vec![Value::Int(sum - offset)])
            }
            (Code::Bound(own), value) if *own == index => Range::among(vec![value]),
            (Code::Construct(own, _), Value::Data(other, _)) if *own != other => {
                Range::among(Vec::new())
            }
            (Code::Construct(_, patterns), Value::Data(_, fields)) => {
                let each = patterns.iter().zip(fields.iter());
                each.fold(Range::default(), |range, (pattern, field)| {
                    range.and(self.solve(pattern, field.clone(), index))
                })
            }
            _ => Range::default(),
        }
    }
}
