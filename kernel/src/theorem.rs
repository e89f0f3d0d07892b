//! What a theorem holds. The rules that make one are in `rules.rs` and `definition.rs`.

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::rc::Rc;

use crate::term_set::TermSet;
use crate::{Const, Error, MAX_DEPTH, Result, Term, Type, TypeOp};

/// A proved sequent `hypotheses ⊢ conclusion`, with the axioms that its proof used.
#[derive(Clone)]
pub struct Thm(Rc<Sequent>);

struct Sequent {
    hypotheses: TermSet,
    axioms: TermSet,
    conclusion: Conclusion,
    step: Option<Box<Step>>,
}

#[derive(Clone)]
pub(crate) enum Conclusion {
    Term(Term),
    /// Most equations only feed the next rule, so the whole term is built when first asked for.
    Equation(Term, Term, OnceCell<Term>),
}

/// The last inference of a proof, named after its rule in [`Thm`], [`Const`] or [`TypeOp`].
#[allow(missing_docs)]
pub enum Step {
    Refl(Term),
    Assume(Term),
    Beta(Term),
    Axiom(Term),
    Sym(Thm),
    Abs(Term, Thm),
    Subst(Vec<(Type, Type)>, Vec<(Term, Term)>, Thm),
    Trans(Thm, Thm),
    App(Thm, Thm),
    EqMp(Thm, Thm),
    DeductAntisym(Thm, Thm),
    ProveHyp(Thm, Thm),
    Definition(Const),
    AbsRep(TypeOp),
    RepAbs(TypeOp),
}

thread_local! {
    static RECORDING: Cell<bool> = const { Cell::new(false) };
    static LAST_RECORDED: Cell<u64> = const { Cell::new(u64::MAX) };
    static INFERENCES: Cell<u64> = const { Cell::new(0) };
}

/// Sets whether theorems made on this thread from now on keep their [`Step`].
/// Returns the old setting.
pub fn record_proofs(recording: bool) -> bool {
    RECORDING.replace(recording)
}

/// Records no step once [`inferences`] has passed `count`. Returns the old setting.
pub fn record_until(count: u64) -> u64 {
    LAST_RECORDED.replace(count)
}

/// The number of inferences made on this thread.
pub fn inferences() -> u64 {
    INFERENCES.get()
}

impl Conclusion {
    /// The caller has checked that the sides have one type and no loose variable.
    #[inline]
    pub(crate) fn equation(left: Term, right: Term) -> Result<Self> {
        if left.depth().max(right.depth()) + 2 > MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        Ok(Self::Equation(left, right, OnceCell::new()))
    }
}

impl Step {
    /// The theorems that this step takes.
    pub fn premises(&self) -> impl DoubleEndedIterator<Item = &Thm> {
        let (first, second) = match self {
            Self::Sym(a) | Self::Abs(_, a) | Self::Subst(_, _, a) => (Some(a), None),
            Self::Trans(a, b)
            | Self::App(a, b)
            | Self::EqMp(a, b)
            | Self::DeductAntisym(a, b)
            | Self::ProveHyp(a, b) => (Some(a), Some(b)),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }
}

impl Thm {
    #[inline]
    pub(crate) fn new(
        hypotheses: TermSet,
        axioms: TermSet,
        conclusion: Conclusion,
        step: impl FnOnce() -> Step,
    ) -> Self {
        INFERENCES.set(INFERENCES.get() + 1);
        let is_recorded = RECORDING.get() && INFERENCES.get() <= LAST_RECORDED.get();
        let step = is_recorded.then(|| Box::new(step()));
        Self(Rc::new(Sequent { hypotheses, axioms, conclusion, step }))
    }

    #[inline]
    pub(crate) fn parts(&self) -> (&TermSet, &TermSet, &Conclusion) {
        (&self.0.hypotheses, &self.0.axioms, &self.0.conclusion)
    }

    /// The hypotheses, each once. Their order varies with the thread's history.
    #[inline]
    pub fn hyps(&self) -> &[Term] {
        self.0.hypotheses.terms()
    }

    /// The number of hypotheses, which is quicker than listing them.
    #[inline]
    pub fn hyp_count(&self) -> usize {
        self.0.hypotheses.len()
    }

    /// Whether `term` is a hypothesis.
    #[inline]
    pub fn has_hyp(&self, term: &Term) -> bool {
        self.0.hypotheses.contains(term)
    }

    /// The statements that the proof took through [`Thm::axiom`].
    pub fn axioms(&self) -> &[Term] {
        self.0.axioms.terms()
    }

    /// The conclusion. For an equation, [`Thm::sides`] is quicker.
    #[inline]
    pub fn concl(&self) -> &Term {
        match &self.0.conclusion {
            Conclusion::Term(term) => term,
            Conclusion::Equation(left, right, whole) => whole.get_or_init(|| {
                left.equals(right).expect("the types and depth were checked with the sides")
            }),
        }
    }

    /// The sides of the conclusion, if it is an equation.
    #[inline]
    pub fn sides(&self) -> Result<(&Term, &Term)> {
        match &self.0.conclusion {
            Conclusion::Term(term) => {
                term.as_eq().ok_or_else(|| Error::NotAnEquation(term.clone()))
            }
            Conclusion::Equation(left, right, _) => Ok((left, right)),
        }
    }

    /// Whether the conclusion is `term`.
    #[inline]
    pub fn concludes(&self, term: &Term) -> bool {
        match &self.0.conclusion {
            Conclusion::Term(conclusion) => conclusion == term,
            Conclusion::Equation(left, right, _) => term.as_eq() == Some((left, right)),
        }
    }

    /// The last inference, if it was made under [`record_proofs`].
    pub fn step(&self) -> Option<&Step> {
        self.0.step.as_deref()
    }

    /// A key that tells live theorems apart. It varies between runs.
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }
}

/// A recorded proof can be millions of steps deep, so it is freed without recursion.
impl Drop for Sequent {
    #[inline]
    fn drop(&mut self) {
        let (mut pending, mut next) = (Vec::new(), self.step.take());
        while let Some(step) = next {
            pending.extend(step.premises().cloned());
            drop(step);
            let mut freed = std::iter::from_fn(|| pending.pop());
            next = freed.find_map(|premise| Rc::into_inner(premise.0)?.step.take());
        }
    }
}

impl fmt::Debug for Thm {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?} |- {:?}", self.hyps(), self.concl())
    }
}
