//! Words as polynomials: terms that the laws of the ring make equal need only one circuit.
//!
//! The proofs are those of `int`, carried over by `word.of_int`.

use std::collections::BTreeMap;
use std::rc::Rc;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, RemEuclid};
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use crate::blast::rewrite;
use crate::vocabulary::{MAX_WIDTH, NOT, OF_NAT, Ring, TO_INT, width};

/// A term whose polynomial would have more monomials, or a higher degree, counts as an atom.
const MAX_MONOMIALS: usize = 256;
const MAX_DEGREE: usize = 32;

lemmas! {
    LIFT_ADD = "bits.lift_add";
    LIFT_SUB = "bits.lift_sub";
    LIFT_MUL = "bits.lift_mul";
    LIFT_NEG = "bits.lift_neg";
    LIFT_NOT = "bits.lift_not";
    LIFT_NUMERAL = "bits.lift_numeral";
    OF_INT_TO_INT = "word.of_int_to_int";
    CONGRUENT = "bits.lift_congruent";
}

/// Coefficients by monomial, which is a sorted list of atoms' numbers.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Polynomial(BTreeMap<Vec<u32>, IBig>);

impl Polynomial {
    fn constant(value: impl Into<IBig>) -> Self {
        Self::from_iter([(Vec::new(), value.into())])
    }

    /// `self + factor * other`.
    fn plus(&self, factor: i8, other: &Self) -> Self {
        let scaled = other.0.iter().map(|(monomial, c)| (monomial.clone(), c * factor));
        self.0.clone().into_iter().chain(scaled).collect()
    }

    fn times(&self, other: &Self) -> Option<Self> {
        type Summand<'a> = (&'a Vec<u32>, &'a IBig);
        let pairs = self.0.iter().flat_map(|left| other.0.iter().map(move |right| (left, right)));
        let product = |((m, c), (n, d)): (Summand, Summand)| {
            let mut monomial = [&m[..], n].concat();
            monomial.sort_unstable();
            (monomial, c * d)
        };
        (self.0.len() * other.0.len() <= 4 * MAX_MONOMIALS).then(|| pairs.map(product).collect())
    }

    fn is_small(&self) -> bool {
        let is_small =
            |(m, c): (&Vec<u32>, &IBig)| m.len() <= MAX_DEGREE && c.bit_len() <= 2 * MAX_WIDTH;
        self.0.len() <= MAX_MONOMIALS && self.0.iter().all(is_small)
    }

    /// With coefficients modulo the number of words in `ty`, if that is fixed.
    fn reduced(&self, ty: &Type) -> Self {
        let Some(modulus) = width(ty).map(|width| IBig::ONE << width) else { return self.clone() };
        self.0.iter().map(|(m, c)| (m.clone(), c.rem_euclid(&modulus).into())).collect()
    }
}

impl FromIterator<(Vec<u32>, IBig)> for Polynomial {
    fn from_iter<I: IntoIterator<Item = (Vec<u32>, IBig)>>(terms: I) -> Self {
        let mut sum = BTreeMap::<_, IBig>::new();
        terms.into_iter().for_each(|(monomial, c)| *sum.entry(monomial).or_default() += c);
        sum.retain(|_, c| !c.is_zero());
        Self(sum)
    }
}

/// A word as the sum of another and a constant.
#[derive(Clone)]
pub struct Offset {
    pub base: Term,
    pub distance: IBig,
    /// Whether the base is constant too.
    pub is_constant: bool,
}

#[derive(Default)]
pub struct Polynomials {
    atoms: Vec<Term>,
    /// Each word's polynomial, and whether the word is an atom.
    expansions: Map<Term, (Rc<Polynomial>, bool)>,
    /// A word that has a circuit, for each polynomial.
    remembered: Map<(Type, Polynomial), Term>,
    /// `word = word.of_int integer`
    lifted: Map<Term, Thm>,
    /// The first word met with each polynomial but for its constant, and that constant.
    bases: Map<(Type, Polynomial), (Term, IBig)>,
    offsets: Map<Term, Offset>,
}

impl Polynomials {
    fn expand(&mut self, word: &Term) -> Result<Rc<Polynomial>> {
        if let Some((known, _)) = self.expansions.get(word) {
            return Ok(known.clone());
        }
        interrupt::check()?;
        let expansion = match (Ring::of(word), NOT.matches(word), OF_NAT.matches(word)) {
            (Some(Ring::Add(x, y)), ..) => Some(self.expand(x)?.plus(1, &*self.expand(y)?)),
            (Some(Ring::Sub(x, y)), ..) => Some(self.expand(x)?.plus(-1, &*self.expand(y)?)),
            (Some(Ring::Mul(x, y)), ..) => self.expand(x)?.times(&*self.expand(y)?),
            (Some(Ring::Neg(x)), ..) => Some(Polynomial::default().plus(-1, &*self.expand(x)?)),
            (_, Some([x]), _) => Some(Polynomial::constant(-1).plus(-1, &*self.expand(x)?)),
            (.., Some([natural])) => number::as_nat(natural).map(Polynomial::constant),
            _ => None,
        };
        let expansion = expansion.filter(Polynomial::is_small);
        let is_atom = expansion.is_none();
        let polynomial = Rc::new(expansion.unwrap_or_else(|| {
            self.atoms.push(word.clone());
            Polynomial::from_iter([(vec![self.atoms.len() as u32 - 1], IBig::ONE)])
        }));
        self.expansions.insert(word.clone(), (polynomial.clone(), is_atom));
        Ok(polynomial)
    }

    /// Another word with the polynomial of `word`: a numeral, an atom, or one that is remembered.
    pub fn simpler(&mut self, word: &Term) -> Result<Option<Term>> {
        let polynomial = self.expand(word)?.reduced(word.ty());
        let found = match Vec::from_iter(polynomial.0.iter().take(2))[..] {
            [] => Some(number::numeral(word.ty(), &IBig::ZERO)?),
            [(monomial, c)] if monomial.is_empty() => Some(number::numeral(word.ty(), c)?),
            [(monomial, c)] if monomial.len() == 1 && c.is_one() => {
                Some(self.atoms[monomial[0] as usize].clone())
            }
            _ => self.remembered.get(&(word.ty().clone(), polynomial)).cloned(),
        };
        Ok(found.filter(|found| found != word))
    }

    /// Offers `word` to later calls of [`Polynomials::simpler`].
    pub fn remember(&mut self, word: &Term) -> Result<()> {
        let polynomial = self.expand(word)?.reduced(word.ty());
        self.remembered.entry((word.ty().clone(), polynomial)).or_insert_with(|| word.clone());
        Ok(())
    }

    /// Whether the two words are the same polynomial.
    pub fn agree(&mut self, left: &Term, right: &Term) -> Result<bool> {
        Ok(self.expand(left)?.reduced(left.ty()) == self.expand(right)?.reduced(left.ty()))
    }

    /// Words of one fixed width that differ by a constant get the same base.
    pub fn offset(&mut self, word: &Term) -> Result<Offset> {
        if let Some(known) = self.offsets.get(word) {
            return Ok(known.clone());
        }
        let mut polynomial = self.expand(word)?.reduced(word.ty());
        let constant = polynomial.0.remove(&Vec::new()).unwrap_or_default();
        let is_constant = polynomial.0.is_empty();
        let entry = self.bases.entry((word.ty().clone(), polynomial));
        let (base, start) = entry.or_insert_with(|| (word.clone(), constant.clone()));
        let offset = Offset { base: base.clone(), distance: constant - &*start, is_constant };
        self.offsets.insert(word.clone(), offset.clone());
        Ok(offset)
    }

    /// Proves `left = right`. At a fixed width, `modulus` proves `2 ^ left.width = numeral`.
    pub fn equal(&mut self, left: &Term, right: &Term, modulus: Option<&Thm>) -> Result<Thm> {
        let difference = self.expand(left)?.plus(-1, &*self.expand(right)?);
        if !self.agree(left, right)? {
            fail!("{} and {} differ as polynomials", left, right);
        }
        let (left_is, right_is) = (self.lift(left)?, self.lift(right)?);
        let (p, q) = (integer(&left_is)?, integer(&right_is)?);
        let Some((modulus, width)) =
            modulus.zip(width(left.ty())).filter(|_| !difference.0.is_empty())
        else {
            let same = holm_arith::ring_equal(p, q)?.ap_term(left_is.rhs()?.head())?;
            return Ok(left_is.trans(&same)?.trans(&right_is.sym()?)?);
        };
        let int = |operator| Number::Int.op(operator);
        let mut multiple = Number::Int.numeral(&IBig::ZERO)?;
        for (monomial, c) in &difference.0 {
            let times = |product, &atom: &u32| {
                int(Op::Mul).call(&[product, TO_INT.call(&[&self.atoms[atom as usize]])?])
            };
            let term = monomial.iter().try_fold(Number::Int.numeral(&(c >> width))?, times)?;
            multiple = int(Op::Add).call(&[term, multiple])?;
        }
        let offset = int(Op::Mul).call(&[&int(Op::OfNat).call(&[modulus.rhs()?])?, &multiple])?;
        let same = holm_arith::ring_equal(p, &int(Op::Add).call(&[q, &offset])?)?;
        let values = [left, right, p, q, modulus.rhs()?, &multiple];
        CONGRUENT.apply(&values, &[&left_is, &right_is, modulus, &same])
    }

    /// Proves `word = word.of_int integer`, for a word that has been expanded.
    fn lift(&mut self, word: &Term) -> Result<Thm> {
        if let Some(known) = self.lifted.get(word) {
            return Ok(known.clone());
        }
        let is_atom = self.expansions.get(word).is_none_or(|&(_, is_atom)| is_atom);
        let operands = word.spine().1;
        let lemma = match Ring::of(word) {
            _ if is_atom => return Ok(OF_INT_TO_INT.apply(&[word], &[])?.sym()?),
            Some(Ring::Add(..)) => &LIFT_ADD,
            Some(Ring::Sub(..)) => &LIFT_SUB,
            Some(Ring::Mul(..)) => &LIFT_MUL,
            Some(Ring::Neg(_)) => &LIFT_NEG,
            None if NOT.matches::<1>(word).is_some() => &LIFT_NOT,
            None => return rewrite(word, &LIFT_NUMERAL),
        };
        let premises = operands.iter().map(|x| self.lift(x)).collect::<Result<Vec<_>>>()?;
        let integers = premises.iter().map(integer).collect::<Result<Vec<_>>>()?;
        let theorem = lemma.apply(&[operands, integers].concat(), &Vec::from_iter(&premises))?;
        self.lifted.insert(word.clone(), theorem.clone());
        Ok(theorem)
    }
}

/// The integer in `word = word.of_int integer`.
fn integer(lifted: &Thm) -> Result<&Term> {
    let image = lifted.rhs()?;
    image.as_app().map(|(_, integer)| integer).ok_or_else(|| error!("{} is no cast", image))
}
