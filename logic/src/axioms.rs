//! HOL's three axioms, users' assumptions, and the test that a theorem counts as proved.

use crate::connective::{exists, forall, select};
use crate::{
    Const, ConstExt, Derived, Name, Propositional, Result, Set, Term, TermExt, Thm, Type, conv,
    fail,
};

/// The statements of the three axioms.
pub struct Axioms {
    /// `forall f, (fun x => f x) = f`
    pub extensionality: Term,
    /// `forall p x, p x -> p (select p)`
    pub choice: Term,
    /// Some function on individuals is injective and not surjective.
    pub infinity: Term,
    /// A constant in [`Axioms::infinity`].
    pub injective: Const,
    /// The other one.
    pub surjective: Const,
}

thread_local! {
    static AXIOMS: Axioms = state().expect("the axioms are well formed");
}

/// Lends the statements of the three axioms.
pub fn with<R>(body: impl FnOnce(&Axioms) -> R) -> R {
    AXIOMS.with(body)
}

fn state() -> Result<Axioms> {
    let (a, ind) = (Type::var("a"), Type::ind());
    let (f, x) = (Term::var("f", &Type::fun(&a, &Type::var("b"))), Term::var("x", &a));
    let eta = Term::abs(&x, &f.app(&x)?)?.equals(&f)?;
    let extensionality = forall(&[f], &eta)?;

    let p = Term::var("p", &Type::fun(&a, &Type::bool()));
    let chosen = p.app(&x)?.implies(&p.app(&select(&p)?)?)?;
    let choice = forall(&[p, x], &chosen)?;

    let (x, b) = (Term::var("x", &a), Type::var("b"));
    let (f, other, y) =
        (Term::var("f", &Type::fun(&a, &b)), Term::var("y", &a), Term::var("y", &b));
    let is_one_to_one = f.app(&x)?.equals(&f.app(&other)?)?.implies(&x.equals(&other)?)?;
    let is_reached = exists(std::slice::from_ref(&x), &y.equals(&f.app(&x)?)?)?;
    let injective =
        Const::define("injective", &Term::abs(&f, &forall(&[x, other], &is_one_to_one)?)?)?;
    let surjective = Const::define("surjective", &Term::abs(&f, &forall(&[y], &is_reached)?)?)?;
    let f = [Term::var("f", &Type::fun(&ind, &ind))];
    let infinity = exists(&f, &injective.call(&f)?.and(&surjective.call(&f)?.not()?)?)?;
    Ok(Axioms { extensionality, choice, infinity, injective, surjective })
}

/// The axiom of infinity with `injective` and `surjective` spelled out.
pub(crate) fn infinity() -> Result<Thm> {
    with(|axioms| {
        let mut spell_out = |term: &Term| match term.as_call::<1>() {
            Some((head, _)) if [&axioms.injective, &axioms.surjective].contains(&head) => {
                conv::unfold(term).map(Some)
            }
            _ => Ok(None),
        };
        Thm::axiom(&axioms.infinity)?
            .convert(|claim| conv::bottom_up(claim, &[], &|_| true, &mut spell_out))
    })
}

/// Something that a theorem rests on beyond HOL's axioms.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    /// A gap in the proof of the declaration of this name.
    Sorry(Name),
    /// The user's axiom of this name.
    Axiom(Name),
    /// An axiom from elsewhere, such as an imported article.
    Foreign(Term),
}

/// `⊢ claim`, resting on the user's axiom `name`.
pub fn axiom(name: &str, claim: &Term) -> Result<Thm> {
    assume_marked(format!("axiom {name}"), claim)
}

/// `⊢ claim`, resting on a gap in the proof of the declaration `name`.
pub fn sorry(name: &str, claim: &Term) -> Result<Thm> {
    assume_marked(format!("sorry {name}"), claim)
}

/// The kernel's axiom is the claim under an identity function named `mark`, so it explains itself.
fn assume_marked(mark: String, claim: &Term) -> Result<Thm> {
    let p = Term::var("p", &Type::bool());
    let marked = Const::define(mark, &Term::abs(&p, &p)?)?.term().app(claim)?;
    Ok(conv::unfold(&marked)?.eq_mp(&Thm::axiom(&marked)?)?)
}

/// What `theorem` rests on beyond HOL's three axioms, in order. None, if it counts as proved.
pub fn assumptions(theorem: &Thm) -> Vec<Assumption> {
    let is_hols =
        |term: &Term| with(|a| [&a.extensionality, &a.choice, &a.infinity].contains(&term));
    let describe = |term: &Term| match term.as_call::<1>().and_then(|c| c.0.name().split_once(' '))
    {
        Some(("axiom", name)) => Assumption::Axiom(name.into()),
        Some(("sorry", name)) => Assumption::Sorry(name.into()),
        _ => Assumption::Foreign(term.clone()),
    };
    let mut found: Vec<_> = theorem.axioms().iter().filter(|a| !is_hols(a)).map(describe).collect();
    found.sort();
    found.dedup();
    found
}

/// Checks that `theorem` concludes `claim` from some of `hypotheses`, whatever it rests on.
pub fn require_sequent(theorem: &Thm, hypotheses: &[Term], claim: &Term) -> Result<()> {
    if !theorem.concludes(claim) {
        fail!("the proof shows {}, not {}", theorem.concl(), claim);
    }
    let allowed: Set<&Term> = hypotheses.iter().collect();
    match theorem.hyps().iter().filter(|hypothesis| !allowed.contains(hypothesis)).min() {
        Some(extra) => fail!("the proof assumes {}", extra),
        None => Ok(()),
    }
}

/// Checks that `theorem` concludes `claim` from some of `hypotheses` and HOL's axioms alone.
pub fn require_proved(theorem: &Thm, hypotheses: &[Term], claim: &Term) -> Result<()> {
    require_sequent(theorem, hypotheses, claim)?;
    match assumptions(theorem).first() {
        None => Ok(()),
        Some(Assumption::Sorry(name)) => fail!("the proof rests on `sorry` in `{name}`"),
        Some(Assumption::Axiom(name)) => fail!("the proof rests on the axiom `{name}`"),
        Some(Assumption::Foreign(term)) => fail!("the proof rests on the axiom {}", term),
    }
}
