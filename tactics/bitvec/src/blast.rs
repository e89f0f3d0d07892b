//! Bit-blasting, as evaluation in the kernel.
//!
//! A formula evaluates to the formula of a literal of the circuit. A bounded natural number
//! evaluates to its *digits*: a binary numeral that may have `bits.cons literal` in place of
//! `nat.bit0` and `nat.bit1`. A word is known by its `to_nat`, which the library's lemmas turn into
//! arithmetic on such numbers. So words that are constant evaluate to plain numerals.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use holm_logic::conv::Change;
use holm_logic::library::Lemma;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use crate::circuit::Lit;
use crate::digits::Operator;
use crate::gates::Gates;
use crate::ring::Polynomials;
use crate::tautology::{ITE_FALSE, ITE_TRUE};
use crate::vocabulary::{
    self, DIV, MAJORITY, MAX_WIDTH, MOD, Meaning, Ring, TO_NAT, WIDTH, is_word, width,
};

constants! {
    DIMENSION = "dimension";
    LET = "let_in";
}

lemmas! {
    LET_IS = "let_eq";
    WORD_EQ = "word.eq_iff_to_nat";
    WORD_ADD = "word.to_nat_add";
    WORD_MUL = "word.to_nat_mul";
    WORD_ITE = "word.to_nat_ite";
    WORD_UNKNOWN = "bits.word_unknown";
    DIMENSION_UNIT = "dimension_unit";
    DIMENSION_EVEN = "dimension_bit0";
    DIMENSION_ODD = "dimension_bit1";
}

#[derive(Default)]
pub struct Blaster {
    pub gates: Gates,
    /// The words and atoms that became inputs of the circuit.
    pub unknowns: Vec<Term>,
    /// What each term has evaluated to.
    pub(crate) known: Map<Term, Change>,
    /// Whether each natural number has digits.
    bounded: Map<Term, bool>,
    /// How many applications each term is a part of.
    uses: Map<Term, u32>,
    /// `word = definition`, for unknown words that have not been met yet.
    definitions: Map<Term, Thm>,
    pub(crate) polynomials: Polynomials,
    /// For a word, a numeral and that the word is its base plus that.
    pub(crate) displaced: Map<Term, (Term, Thm)>,
    /// The quotients and remainders that have circuits.
    pub(crate) divisions: Vec<Term>,
}

/// Whether `word` applies an operator that the solver knows, if the widths are fixed.
pub fn is_operation(word: &Term) -> bool {
    Ring::of(word).is_some() || vocabulary::meaning(word).is_some() || word.as_ite().is_some()
}

impl Blaster {
    /// Takes the equations among the conjuncts of `fact` as definitions of unknown words.
    pub fn assume(&mut self, fact: &Thm) -> Result<()> {
        let (mut pending, mut seen) = (vec![fact.clone()], Set::default());
        while let Some(fact) = pending.pop() {
            match fact.concl().formula() {
                _ if !seen.insert(fact.concl().clone()) => {}
                Formula::And(..) => pending.extend([fact.right()?, fact.left()?]),
                Formula::Eq(left, right) if width(left.ty()).is_some() => {
                    let is_free =
                        |side| !is_operation(side) && !self.definitions.contains_key(side);
                    if is_free(left) {
                        self.definitions.insert(left.clone(), fact.clone());
                    } else if is_free(right) {
                        self.definitions.insert(right.clone(), fact.sym()?);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Notes which parts of `term` are shared, so that sums keep those apart.
    pub fn count_uses(&mut self, term: &Term) {
        if self.known.contains_key(term) {
            return;
        }
        for part in term.spine().1 {
            let uses = self.uses.entry(part.clone()).or_default();
            *uses += 1;
            if *uses == 1 {
                self.count_uses(part);
            }
        }
    }

    pub(crate) fn is_shared(&self, word: &Term) -> Result<bool> {
        let is_met = self.known.contains_key(&TO_NAT.call(&[word])?);
        Ok(is_met || self.uses.get(word).is_some_and(|&uses| uses > 1))
    }

    /// The literals of a word's bits, the lowest first, less those at the top that are false.
    pub fn bits(&mut self, word: &Term) -> Result<Vec<Lit>> {
        let (mut digits, mut bits) = (self.value_of(word)?.rhs()?.clone(), Vec::new());
        while digits.as_app().is_some() {
            let bit;
            (bit, digits) = self.low_bit(&digits)?;
            bits.push(bit);
        }
        Ok(bits)
    }

    /// Proves `word.to_nat = digits`.
    pub fn value_of(&mut self, word: &Term) -> Result<Thm> {
        self.equation(&TO_NAT.call(&[word])?)
    }

    /// Proves `2 ^ word.width = numeral`.
    pub fn modulus(&mut self, word: &Term) -> Result<Thm> {
        let two = number::nat(&UBig::from(2u8))?;
        self.equation(&Number::Nat.op(Op::Pow).call(&[two, WIDTH.call(&[word])?])?)
    }

    /// Proves `left = right` for words that are the same polynomial, at a fixed width or at any.
    pub fn ring_equal(&mut self, left: &Term, right: &Term) -> Result<Thm> {
        let modulus = width(left.ty()).map(|_| self.modulus(left)).transpose()?;
        self.polynomials.equal(left, right, modulus.as_ref())
    }

    /// [`Blaster::blast`], as an equation even if nothing changes.
    pub fn equation(&mut self, term: &Term) -> Result<Thm> {
        conv::equation(term, self.blast(term)?)
    }

    /// Evaluates a formula, or a natural number that [`Blaster::is_bounded`].
    pub fn blast(&mut self, term: &Term) -> Result<Change> {
        let is_formula = term.ty().is_bool();
        if is_formula && self.gates.literal(term).is_some() {
            return Ok(None);
        }
        if let Some(known) = self.known.get(term) {
            return Ok(known.clone());
        }
        interrupt::check()?;
        let change = if is_formula { self.formula(term)? } else { self.natural(term)? };
        self.known.insert(term.clone(), change.clone());
        Ok(change)
    }

    /// Goes on from `change` of `term` to the end.
    pub(crate) fn finish(&mut self, term: &Term, change: Change) -> Result<Change> {
        let rest = self.blast(conv::result(term, &change))?;
        conv::then(change, rest)
    }

    /// Rewrites `term` by `lemma`, and evaluates the result.
    pub(crate) fn unfold(&mut self, term: &Term, lemma: &Lemma) -> Result<Change> {
        self.finish(term, Some(rewrite(term, lemma)?))
    }

    /// Evaluates the arguments of `term`, and then `term` by `step`.
    pub(crate) fn strict(
        &mut self,
        term: &Term,
        step: impl FnOnce(&mut Self, &Term) -> Result<Change>,
    ) -> Result<Change> {
        match conv::arguments(term, &mut |argument| self.blast(argument))? {
            None => step(self, term),
            // The gate or the digits may be known already.
            changed => self.finish(term, changed),
        }
    }

    fn formula(&mut self, term: &Term) -> Result<Change> {
        if let Some(filled) = fill(term)? {
            return self.finish(term, Some(filled));
        }
        let connect = |this: &mut Self, term: &Term| this.gates.connect(term);
        match term.formula() {
            Formula::Not(_) | Formula::And(..) | Formula::Or(..) | Formula::Imp(..) => {
                self.strict(term, connect)
            }
            Formula::Ite(..) => self.conditional(term, connect),
            Formula::Eq(left, right) if left == right => Ok(Some(Thm::refl(left)?.eq_true()?)),
            Formula::Eq(left, _) if left.ty().is_bool() => self.strict(term, connect),
            Formula::Eq(left, right)
                if is_word(left.ty()) && self.polynomials.agree(left, right)? =>
            {
                Ok(Some(self.ring_equal(left, right)?.eq_true()?))
            }
            Formula::Eq(left, right) if width(left.ty()).is_some() => {
                if let Some(denial) = self.set_apart(left, right)? {
                    return Ok(Some(denial));
                }
                let change = self.unfold(term, &WORD_EQ)?;
                self.gates.keep_whole(conv::result(term, &change)).map(|()| change)
            }
            _ if MAJORITY.matches::<3>(term).is_some() => self.strict(term, connect),
            _ => match (Operator::of(term), vocabulary::meaning(term)) {
                (Some(operator), _) if self.has_operands(term) => self.operate(operator, term),
                (_, Some(Meaning::Term(lemma))) if self.has_operands(term) => {
                    self.unfold(term, lemma)
                }
                _ => {
                    self.unknowns.push(term.clone());
                    self.gates.input(term).map(|()| None)
                }
            },
        }
    }

    /// A branch that the test rules out is not evaluated.
    fn conditional(
        &mut self,
        term: &Term,
        otherwise: impl FnOnce(&mut Self, &Term) -> Result<Change>,
    ) -> Result<Change> {
        let Some((test, yes, no)) = term.as_ite() else { fail!("{} is no conditional", term) };
        match self.blast(test)? {
            Some(change) => {
                self.finish(term, Some(change.ap_term(term.head())?.ap_thm(yes)?.ap_thm(no)?))
            }
            None if test.is_true() => self.unfold(term, &ITE_TRUE),
            None if test.is_false() => self.unfold(term, &ITE_FALSE),
            None => self.strict(term, otherwise),
        }
    }

    fn natural(&mut self, term: &Term) -> Result<Change> {
        if let Some([word]) = TO_NAT.matches(term) {
            return self.word(term, word);
        }
        if let Some([element]) = DIMENSION.matches(term) {
            let lemma = match element.ty() {
                ty if vocabulary::EVEN.matches(ty).is_some() => &DIMENSION_EVEN,
                ty if vocabulary::ODD.matches(ty).is_some() => &DIMENSION_ODD,
                _ => &DIMENSION_UNIT,
            };
            return self.unfold(term, lemma);
        }
        match (Operator::of(term), vocabulary::meaning(term)) {
            (Some(operator), _) => self.operate(operator, term),
            (_, Some(Meaning::Term(lemma))) => self.unfold(term, lemma),
            _ if term.as_ite().is_some() => self.conditional(term, Self::select),
            _ => fail!("{} has no bound", term),
        }
    }

    /// Evaluates `value`, which is `word.to_nat`.
    fn word(&mut self, value: &Term, word: &Term) -> Result<Change> {
        let rewritten =
            |this: &mut Self, same: Thm| this.finish(value, Some(same.ap_term(value.head())?));
        if let Some(filled) = fill(word)? {
            return rewritten(self, filled);
        }
        if let Some(operation) = Ring::of(word) {
            let is_numeral = |operand| number::as_numeral(operand).is_some();
            match operation {
                Ring::Add(x, y) if is_numeral(x) && is_numeral(y) => {
                    return self.unfold(value, &WORD_ADD);
                }
                Ring::Mul(x, y) if is_numeral(x) && is_numeral(y) => {
                    return self.unfold(value, &WORD_MUL);
                }
                _ => {}
            }
            if let Some(simpler) = self.polynomials.simpler(word)? {
                let same = self.ring_equal(word, &simpler)?;
                return rewritten(self, same);
            }
            if self.is_constant_product(operation)? {
                return self.unfold(value, &WORD_MUL);
            }
            let sum = self.word_sum(word)?;
            self.polynomials.remember(word)?;
            return Ok(Some(sum));
        }
        match vocabulary::meaning(word).filter(|_| self.has_operands(word)) {
            Some(Meaning::Term(lemma)) => return rewritten(self, rewrite(word, lemma)?),
            Some(Meaning::Value(lemma)) => {
                if DIV.matches::<2>(word).or(MOD.matches(word)).is_some() {
                    self.divisions.push(word.clone());
                }
                return self.unfold(value, lemma);
            }
            None if word.as_ite().is_some() => return self.unfold(value, &WORD_ITE),
            None => {}
        }
        if let Some(definition) = self.definitions.remove(word) {
            // A hypothesis gives it bits, but no insides.
            self.unknowns.extend(word.as_var().is_none().then(|| word.clone()));
            let defined = rewritten(self, definition)?;
            // If the definition led back to the word, that has got bits of its own meanwhile.
            return Ok(self.known.get(value).cloned().unwrap_or(defined));
        }
        self.unknowns.push(word.clone());
        let modulus = self.modulus(word)?;
        let bits = self.fresh_digits(value, modulus.rhs()?)?;
        Ok(Some(WORD_UNKNOWN.apply(&[word, modulus.rhs()?], &[&modulus])?.trans(&bits)?))
    }

    /// Whether both factors turn out to be constant, so that their product needs no adders.
    pub(crate) fn is_constant_product(&mut self, operation: Ring) -> Result<bool> {
        let Ring::Mul(x, y) = operation else { return Ok(false) };
        let mut is_constant =
            |word| Ok::<_, Error>(number::as_nat(self.value_of(word)?.rhs()?).is_some());
        Ok(is_constant(x)? && is_constant(y)?)
    }

    /// Whether each argument of `term` is a formula, a word of fixed width or a bounded number.
    pub fn has_operands(&mut self, term: &Term) -> bool {
        let mut rest = term;
        while let Some((function, argument)) = rest.as_app() {
            let fits = match argument.ty() {
                ty if ty.is_bool() => true,
                ty if is_word(ty) => width(ty).is_some(),
                ty => Number::of(ty) == Some(Number::Nat) && self.is_bounded(argument),
            };
            if !fits {
                return false;
            }
            rest = function;
        }
        true
    }

    /// Whether a natural number is made of numerals and words of fixed width alone.
    pub fn is_bounded(&mut self, natural: &Term) -> bool {
        if self.known.contains_key(natural) {
            return true;
        }
        if let Some(&known) = self.bounded.get(natural) {
            return known;
        }
        let is_bounded = match (Operator::of(natural), DIMENSION.matches(natural)) {
            (Some(Operator::Pow), _) => self.has_operands(natural) && self.is_small_power(natural),
            (Some(_), _) => self.has_operands(natural),
            (_, Some([element])) => vocabulary::dimension(element.ty()).is_some(),
            _ => {
                let of_word = TO_NAT.matches::<1>(natural).or(WIDTH.matches(natural)).is_some();
                (of_word || natural.as_ite().is_some()) && self.has_operands(natural)
            }
        };
        self.bounded.insert(natural.clone(), is_bounded);
        is_bounded
    }

    fn is_small_power(&mut self, power: &Term) -> bool {
        let Some((_, operands)) = power.as_call() else { return false };
        let values =
            operands.map(|operand| number::as_nat(self.equation(operand).ok()?.rhs().ok()?));
        let [Some(base), Some(exponent)] = values else { return false };
        exponent * base.bit_len() <= UBig::from(4 * MAX_WIDTH)
    }
}

/// Puts the value in place of the variable, if `term` is a `let` or a redex.
fn fill(term: &Term) -> Result<Change> {
    match (term.as_app(), LET.matches::<2>(term)) {
        (Some((function, _)), _) if function.as_abs().is_some() => Ok(Some(Thm::beta(term)?)),
        (_, Some([value, body])) => LET_IS.apply(&[value, body], &[]).map(Some),
        _ => Ok(None),
    }
}

/// Rewrites `term` by `lemma`, which must apply.
pub(crate) fn rewrite(term: &Term, lemma: &Lemma) -> Result<Thm> {
    match lemma.rewrite(term)? {
        Some(equation) => Ok(equation),
        None => fail!("{} does not rewrite {}", lemma.fact()?.claim(), term),
    }
}
