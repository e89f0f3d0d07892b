//! The kernel through its public interface.

mod binders;
mod faults;
mod hypotheses;
mod models;
mod random;
mod rules;
mod soundness;
mod substitution;

use holm_kernel::{Result, Subtype, Term, Thm, Type, TypeOp};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use random::Dice;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn dice(length: usize) -> impl Strategy<Value = Dice> {
    prop::collection::vec(any::<u8>(), length).prop_map(Dice)
}

/// Variables typed by their first letter: `p q r` are propositions, `x y z` have type `'a`,
/// `f g` have type `'a -> 'a`, and `s` has type `'a -> bool`.
fn vars<const N: usize>(names: &str) -> [Term; N] {
    let a = Type::var("a");
    let var = |name: &str| match &name[..1] {
        "p" | "q" | "r" => Term::var(name, &Type::bool()),
        "f" | "g" => Term::var(name, &Type::fun(&a, &a)),
        "s" => Term::var(name, &Type::fun(&a, &Type::bool())),
        _ => Term::var(name, &a),
    };
    names.split(' ').map(var).collect::<Vec<_>>().try_into().unwrap()
}

fn eq(left: &Term, right: &Term) -> Term {
    left.equals(right).unwrap()
}

fn app(function: &Term, argument: &Term) -> Term {
    function.app(argument).unwrap()
}

fn abs(variable: &Term, body: &Term) -> Term {
    Term::abs(variable, body).unwrap()
}

fn assume(claim: &Term) -> Thm {
    Thm::assume(claim).unwrap()
}

fn refl(term: &Term) -> Thm {
    Thm::refl(term).unwrap()
}

fn subtype(parameters: &[Type], witness: Thm) -> Result<TypeOp> {
    let [name, abs_name, rep_name] = ["t", "mk", "rep"].map(Into::into);
    TypeOp::define(Subtype { name, abs_name, rep_name, parameters: parameters.to_vec(), witness })
}

/// `⊢ (λv. v = v) member`, where `v` has the type of `member`.
fn witness(member: &Term) -> Thm {
    let v = Term::var("v", member.ty());
    Thm::beta(&app(&abs(&v, &eq(&v, &v)), member))
        .unwrap()
        .sym()
        .unwrap()
        .eq_mp(&refl(member))
        .unwrap()
}

#[track_caller]
fn proves(theorem: Result<Thm>, hypotheses: &[&Term], conclusion: &Term) {
    let theorem = theorem.unwrap();
    assert_eq!(theorem.concl(), conclusion);
    assert_eq!(theorem.hyps().len(), hypotheses.len(), "{theorem:?}");
    assert!(hypotheses.iter().all(|hypothesis| theorem.has_hyp(hypothesis)), "{theorem:?}");
}

macro_rules! refuses {
    ($result:expr, $($error:tt)*) => {{
        let result = $result;
        assert!(matches!(result, Err(holm_kernel::Error::$($error)*)), "{result:?}");
    }};
}
use refuses;
