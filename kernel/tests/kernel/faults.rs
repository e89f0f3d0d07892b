//! Faults that other HOL kernels have had, and inputs that strain one.

use std::slice::from_ref;

use holm_kernel::{Const, Kind, MAX_DEPTH, Term, Thm, Type, collect_garbage, record_proofs};

use crate::{abs, app, assume, eq, proves, refl, refuses, subtype, vars, witness};

fn on_a_large_stack(test: fn()) {
    std::thread::Builder::new().stack_size(256 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn substitution_does_not_capture() {
    let [x, y, z] = vars("x y z");
    assert_eq!(abs(&x, &y).subst(&[], &[(y, x.clone())]).unwrap(), abs(&z, &x));
}

#[test]
fn beta_does_not_capture() {
    let [x, y, z] = vars("x y z");
    let redex = app(&abs(&y, &abs(&x, &y)), &x);
    proves(Thm::beta(&redex), &[], &eq(&redex, &abs(&z, &x)));
}

#[test]
fn type_instantiation_does_not_merge_a_free_variable_with_a_bound_one() {
    let ([x, p], x_bool) = (vars("x p"), Term::var("x", &Type::bool()));
    let to_bool = [(x.ty().clone(), Type::bool())];
    assert_eq!(abs(&x, &x_bool).subst(&to_bool, &[]).unwrap(), abs(&p, &x_bool));
    assert_eq!(abs(&x_bool, &x).subst(&to_bool, &[]).unwrap(), abs(&p, &x_bool));
}

#[test]
fn a_variable_of_a_hypothesis_cannot_be_abstracted() {
    let [f, x, y] = vars("f x y");
    refuses!(assume(&eq(&app(&f, &x), &y)).abs(&x), FreeInHypothesis { .. });
    assert!(assume(&eq(&x, &y)).abs(&Term::var("x", &Type::bool())).is_ok());
}

#[test]
fn a_definition_cannot_hide_a_type_variable() {
    let [f, x, y, p] = vars("f x y p");
    let is_singleton = eq(&abs(&x, &abs(&y, &x)), &abs(&x, &abs(&y, &y)));
    refuses!(Const::define("c", &is_singleton), HiddenTypeVariable(_));
    let unused_binder = app(&abs(&f, &abs(&p, &p)), &abs(&x, &x));
    refuses!(Const::define("c", &unused_binder), HiddenTypeVariable(_));
}

#[test]
fn a_definition_cannot_hold_a_free_variable() {
    let [x, y] = vars("x y");
    refuses!(Const::define("c", &abs(&x, &y)), FreeInDefinition(_));
}

#[test]
fn a_type_needs_a_witness_without_hypotheses() {
    let [p, q] = vars("p q");
    refuses!(subtype(&[], assume(&app(&abs(&p, &p), &q))), WitnessHasHypothesis(_));
}

#[test]
fn equality_is_not_known_by_its_name() {
    let [x, y] = vars("x y");
    let impostor = Const::define("=", &abs(&x, &abs(&y, &eq(&x, &x)))).unwrap();
    assert_eq!(impostor.ty(), Const::equality().ty());
    for relation in [impostor.term(), Term::var("=", impostor.ty())] {
        refuses!(assume(&app(&app(&relation, &x), &y)).sym(), NotAnEquation(_));
    }
}

#[test]
fn a_name_defined_again_is_another_constant() {
    let [p, q] = vars("p q");
    let [old, new] = [&p, &q].map(|body| Const::define("c", &abs(&p, &abs(&q, body))).unwrap());
    refuses!(
        old.definition().unwrap().sym().unwrap().trans(&new.definition().unwrap()),
        MiddleTermsDiffer { .. }
    );
}

#[test]
fn a_name_defined_again_is_another_type() {
    let [p] = vars("p");
    let (old, new) =
        (subtype(&[], witness(&p)).unwrap(), subtype(&[], witness(&abs(&p, &p))).unwrap());
    assert_ne!(old.ty(), new.ty());
    refuses!(new.rep().term().app(&Term::var("n", &old.ty())), BadApplication { .. });
}

#[test]
fn binding_many_variables_checks_what_the_wrapper_adds() {
    let [x, p] = vars("x p");
    let smuggled = Term::bound(0, &Type::bool()).unwrap();
    refuses!(Term::bind(&[x, p.clone()], &p, |inner| inner.app(&smuggled)), WrongType { .. });
}

#[test]
fn an_axiom_marks_all_that_follows_even_through_a_type() {
    let [p, q] = vars("p q");
    let claim = app(&abs(&p, &p), &q);
    let marked = Thm::axiom(&claim).unwrap();
    let t = subtype(&[], marked.clone()).unwrap();
    let equation = marked.deduct_antisym(&assume(&p)).unwrap();
    let consequences = [
        t.abs_rep(),
        t.rep_abs(),
        equation.sym(),
        equation.abs(&q),
        refl(&claim).trans(&equation),
        refl(&abs(&p, &p)).app(&equation),
        refl(&claim).eq_mp(&marked),
        Ok(assume(&p).prove_hyp(&marked)),
        marked.subst(&[], &[(q, p)]),
    ];
    for consequence in consequences {
        assert_eq!(consequence.unwrap().axioms(), from_ref(&claim));
    }
}

#[test]
fn a_term_that_is_astronomical_as_a_tree_costs_only_its_nodes() {
    let [p, q] = vars("p q");
    let tower = |base: &Term| (0..300).fold(base.clone(), |below, _| eq(&below, &below));
    assert_eq!(tower(&p).size(), u32::MAX);
    assert!(!tower(&p).has_free(&Term::var("p", &Type::ind())));
    assert!(tower(&p) < tower(&q));
    let redex = app(&abs(&p, &tower(&p)), &q);
    proves(Thm::beta(&redex), &[], &eq(&redex, &tower(&q)));
    assert!(format!("{redex:?}").len() < 10_000);
}

#[test]
fn depth_is_limited_and_the_limit_can_be_reached() {
    on_a_large_stack(|| {
        let [f, x, y] = vars("f x y");
        let tower =
            |base: &Term, height| (0..height).fold(base.clone(), |below, _| app(&f, &below));
        let tallest = tower(&x, MAX_DEPTH - 1);
        assert_eq!(tallest.subst(&[], &[(x, y.clone())]).unwrap(), tower(&y, MAX_DEPTH - 1));
        refuses!(f.app(&tallest), TooDeep);
        refuses!(Thm::refl(&tallest), TooDeep);
        refuses!(Term::abs(&y, &tallest), TooDeep);
        refuses!(Term::bound(u32::MAX, y.ty()), TooDeep);
    });
}

#[test]
fn binders_keep_their_names() {
    let [f, x, y] = vars("f x y");
    let (first, second) = (eq(&f, &abs(&x, &x)), eq(&f, &abs(&y, &y)));
    assert_eq!(first, second);
    assert!(matches!(second.as_eq().unwrap().1.kind(), Kind::Abs(name, _) if &**name == "y"));
    // The class outlives its first member.
    drop(first);
    collect_garbage();
    assert_eq!(eq(&f, &abs(&x, &x)), second);
}

#[test]
fn memory_is_given_back_and_a_long_proof_is_freed_without_recursion() {
    let [f, x] = vars("f x");
    let before = collect_garbage();
    record_proofs(true);
    let proof = (0..200_000).fold(refl(&x), |below, _| refl(&f).app(&below).unwrap());
    assert!(collect_garbage() >= before + 200_000);
    drop(proof);
    assert_eq!(collect_garbage(), before);
}

/// Searches skip terms that are older than the variable, so age must survive renaming and freeing.
#[test]
fn a_variable_is_found_whatever_the_ages_of_terms() {
    let [f, x, y] = vars("f x y");
    let older = abs(&x, &app(&f, &x));
    for _ in 0..2 {
        let [g] = vars("g");
        let first = abs(&x, &app(&g, &app(&older, &x)));
        let renamed = abs(&y, &app(&g, &app(&older, &y)));
        drop(first);
        holm_kernel::collect_garbage();
        assert!(renamed.has_free(&g) && renamed.has_free(&f) && !older.has_free(&g));
        assert!(!renamed.subst(&[], &[(g.clone(), f.clone())]).unwrap().has_free(&g));
        refuses!(assume(&eq(&renamed, &older)).abs(&g), FreeInHypothesis { .. });
    }
}
