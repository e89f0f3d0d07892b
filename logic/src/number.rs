//! The number types, their operators and their numerals.
//!
//! A `nat` numeral is binary: `zero`, `bit0 n` for `2n`, and `bit1 n` for `2n + 1`, with no
//! `bit0 zero`. Any other type `T` writes `T.of_nat n`, and `T.neg (T.of_nat n)` below zero.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig, Word};

use crate::library::{self, Constant, TypeName};
use crate::{Const, Result, Term, TermExt, Type, constants, fail};

constants! {
    /// The numeral 0 of `nat`.
    pub ZERO = "nat.zero";
    /// Appends the binary digit 0.
    pub BIT0 = "nat.bit0";
    /// Appends the binary digit 1.
    pub BIT1 = "nat.bit1";
}

/// A type that `arith` and `ring` know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Number {
    Nat,
    Int,
    Real,
}

macro_rules! operators {
    ($($operator:ident = $name:literal,)*) => {
        /// An operator of a number type, though not each type has each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        pub enum Op { $($operator,)* }

        const OPERATORS: usize = [$($name),*].len();
        static CONSTANTS: [[Constant; OPERATORS]; 3] = [
            [$(Constant::new(concat!("nat.", $name))),*],
            [$(Constant::new(concat!("int.", $name))),*],
            [$(Constant::new(concat!("real.", $name))),*],
        ];

        fn operator_named(name: &str) -> Option<Op> {
            match name { $($name => Some(Op::$operator),)* _ => None }
        }
    };
}

operators! {
    Add = "add", Sub = "sub", Mul = "mul", Div = "div", Mod = "mod", Pow = "pow", Neg = "neg",
    Le = "le", Lt = "lt", Abs = "abs", Min = "min", Max = "max", Succ = "succ",
    OfNat = "of_nat", OfInt = "of_int", ToNat = "to_nat", Floor = "floor",
}

static TYPES: [TypeName; 3] = [TypeName::new("nat"), TypeName::new("int"), TypeName::new("real")];

impl Number {
    /// The number type that `ty` is.
    pub fn of(ty: &Type) -> Option<Self> {
        [Self::Int, Self::Nat, Self::Real]
            .into_iter()
            .find(|&n| TYPES[n as usize].matches(ty).is_some())
    }

    /// The type.
    pub fn ty(self) -> Result<Type> {
        TYPES[self as usize].apply(&[])
    }

    /// This type's operator: `Number::Int.op(Op::Add).call(&[a, b])`.
    pub fn op(self, operator: Op) -> &'static Constant {
        &CONSTANTS[self as usize][operator as usize]
    }

    /// The numeral for `value`.
    pub fn numeral(self, value: &IBig) -> Result<Term> {
        let magnitude = nat(&value.unsigned_abs())?;
        let unsigned =
            if self == Self::Nat { magnitude } else { self.op(Op::OfNat).call(&[magnitude])? };
        match self {
            _ if *value >= IBig::ZERO => Ok(unsigned),
            Self::Nat => fail!("{value} is not a natural number"),
            _ => self.op(Op::Neg).call(&[unsigned]),
        }
    }
}

/// The type that owns `constant` and the operator that it is: `int.to_nat` is `(Int, ToNat)`.
pub fn operator(constant: &Const) -> Option<(Number, Op)> {
    let (number, name) = match constant.name().split_once('.')? {
        ("nat", name) => (Number::Nat, name),
        ("int", name) => (Number::Int, name),
        ("real", name) => (Number::Real, name),
        _ => return None,
    };
    let operator = operator_named(name)?;
    number.op(operator).is(constant).then_some((number, operator))
}

/// The operator and arguments, if `term` is an operator of a number type applied to exactly `N`.
pub fn as_operation<const N: usize>(term: &Term) -> Option<(Number, Op, [&Term; N])> {
    let (head, arguments) = term.as_call()?;
    operator(head).map(|(number, operator)| (number, operator, arguments))
}

/// The `nat` numeral for `value`.
pub fn nat(value: &UBig) -> Result<Term> {
    let zero = ZERO.get()?.term();
    if value.is_zero() {
        return Ok(zero);
    }
    let digits = [BIT0.get()?.term(), BIT1.get()?.term()];
    let append = |high: Term, place| digits[usize::from(value.bit(place))].app(&high);
    Ok((0..value.bit_len()).rev().try_fold(zero, append)?)
}

/// The value of a `nat` numeral.
pub fn as_nat(mut term: &Term) -> Option<UBig> {
    let (mut words, mut word, mut place) = (Vec::new(), 0 as Word, 0);
    // Each digit is looked up once, and then known by its term.
    let (mut digits, mut is_odd) = ([None; 2], true);
    while let Some((digit, high)) = term.as_app() {
        is_odd = digits[1] == Some(digit);
        if !is_odd && digits[0] != Some(digit) {
            is_odd = [&BIT0, &BIT1]
                .iter()
                .position(|own| digit.as_const().is_some_and(|c| own.is(c)))?
                == 1;
            digits[usize::from(is_odd)] = Some(digit);
        }
        if place == Word::BITS {
            words.push(word);
            (word, place) = (0, 0);
        }
        (word, term, place) = (word | Word::from(is_odd) << place, high, place + 1);
    }
    (is_odd && ZERO.is(term.as_const()?)).then(|| match words.is_empty() {
        true => word.into(),
        false => UBig::from_words(&[words, vec![word]].concat()),
    })
}

/// The numeral for `value` in `nat`, or in any type `T` for which the library has `T.of_nat`.
pub fn numeral(ty: &Type, value: &IBig) -> Result<Term> {
    if let Some(number) = Number::of(ty) {
        return number.numeral(value);
    }
    let Some((owner, _)) = ty.as_app() else { fail!("{} has no numerals", ty) };
    let apply = |name: &str, argument: Term| -> Result<Term> {
        let function = library::constant(&format!("{}.{name}", owner.name()))?;
        Ok(Term::constant(&function, &Type::fun(argument.ty(), ty))?.app(&argument)?)
    };
    let unsigned = apply("of_nat", nat(&value.unsigned_abs())?)?;
    if *value >= IBig::ZERO { Ok(unsigned) } else { apply("neg", unsigned) }
}

/// The value of a numeral of any type, as [`numeral`] writes it. `-0` is none.
pub fn as_numeral(term: &Term) -> Option<IBig> {
    if let Some(magnitude) = own_operand(term, ".neg") {
        let magnitude = as_nat(own_operand(magnitude, ".of_nat")?)?;
        return (!magnitude.is_zero()).then(|| -IBig::from(magnitude));
    }
    as_nat(own_operand(term, ".of_nat").unwrap_or(term)).map(IBig::from)
}

/// `x`, if `term` is the library's `T.name x` and has the type `T`.
fn own_operand<'t>(term: &'t Term, dot_name: &str) -> Option<&'t Term> {
    let (head, [operand]) = term.as_call()?;
    let is_own = head.name().strip_suffix(dot_name)? == &**term.ty().as_app()?.0.name();
    let is_librarys =
        || operator(head).is_some() || library::constant(head.name()).is_ok_and(|c| c == *head);
    (is_own && is_librarys()).then_some(operand)
}
