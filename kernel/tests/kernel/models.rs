//! Random sequences of rules, and small finite models to judge their theorems.
//! The fuzzer uses this file too.

use holm_kernel::{Kind, Term, Thm, Type, TypeKind};

use crate::random::Dice;

/// A type has the values `0..size`. A function is the number whose digits are its results.
pub struct Model {
    elements: u64,
    free: Vec<(Term, u64)>,
    bound: Vec<u64>,
}

impl Model {
    /// `None` for a type that is too large to enumerate.
    fn size(&self, ty: &Type) -> Option<u64> {
        match ty.kind() {
            TypeKind::Fun(domain, range) => self
                .size(range)?
                .checked_pow(self.size(domain)?.try_into().ok()?)
                .filter(|&size| size <= 1 << 16),
            TypeKind::Bool => Some(2),
            _ => Some(self.elements),
        }
    }

    fn value(&mut self, term: &Term) -> Option<u64> {
        if let Some((left, right)) = term.as_eq() {
            return Some(u64::from(self.value(left)? == self.value(right)?));
        }
        match term.kind() {
            Kind::Var(_) => self.free.iter().find(|pair| pair.0 == *term).map(|pair| pair.1),
            Kind::Bound(index) => Some(self.bound[self.bound.len() - 1 - *index as usize]),
            Kind::App(f, x) => {
                let base = self.size(term.ty())?;
                Some(self.value(f)? / base.pow(self.value(x)? as u32) % base)
            }
            Kind::Abs(_, body) => {
                let (base, _) = (self.size(body.ty())?, self.size(term.ty())?);
                (0..self.size(term.ty().as_fun()?.0)?).rev().try_fold(0, |digits, argument| {
                    self.bound.push(argument);
                    let digit = self.value(body);
                    self.bound.pop();
                    Some(digits * base + digit?)
                })
            }
            Kind::Const(_) => None,
        }
    }

    /// Whether `theorem` holds under the assignment that `seed` picks.
    pub fn satisfies(elements: u64, mut seed: u64, theorem: &Thm) -> Option<bool> {
        let mut model = Self { elements, free: Vec::new(), bound: Vec::new() };
        for term in theorem.hyps().iter().chain([theorem.concl()]) {
            term.find_free(u64::MAX, |variable| {
                seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                model.free.extend(
                    model.size(variable.ty()).map(|size| (variable.clone(), (seed >> 33) % size)),
                );
                false
            });
        }
        let hypotheses: Option<Vec<_>> = theorem.hyps().iter().map(|h| model.value(h)).collect();
        Some(hypotheses?.contains(&0) || model.value(theorem.concl())? == 1)
    }
}

fn infer(dice: &mut Dice, known: &[Thm]) -> holm_kernel::Result<Thm> {
    let ty = dice.ty();
    let (variable, term) = (Term::var(dice.name(), &ty), dice.named(&ty, 2).term());
    let (a, b) = (&known[dice.roll(known.len())], &known[dice.roll(known.len())]);
    match dice.roll(12) {
        0 => Thm::refl(&term),
        1 => Thm::assume(&dice.named(&Type::bool(), 2).term()),
        2 => Thm::beta(&Term::abs(&variable, a.concl())?.app(&term)?),
        3 => a.sym(),
        4 => a.trans(b).or_else(|_| a.trans(&Thm::assume(&a.sides()?.1.equals(&term)?)?)),
        5 => a.app(b),
        6 => a.abs(&variable),
        7 => a.eq_mp(b).or_else(|_| a.eq_mp(&Thm::assume(a.sides()?.0)?)),
        8 => a.deduct_antisym(b),
        9 => Ok(a.prove_hyp(b)),
        10 => a.subst(&[], &[(variable, term)]),
        _ => a.subst(&[(Type::var("a"), Type::bool())], &[(variable, term)]),
    }
}

/// Tries this many inferences, and panics on a false theorem. Returns how often a model could tell.
pub fn judge(dice: &mut Dice, inferences: usize) -> usize {
    let (mut known, mut judged) = (vec![Thm::assume(&Term::var("x", &Type::bool())).unwrap()], 0);
    for _ in 0..inferences {
        let Ok(theorem) = infer(dice, &known) else { continue };
        for seed in 0..8 {
            let verdict = Model::satisfies(1 + seed % 3, seed, &theorem);
            assert_ne!(verdict, Some(false), "{theorem:?}");
            judged += usize::from(verdict.is_some());
        }
        known.extend((theorem.concl().size() < 100).then_some(theorem));
    }
    judged
}
