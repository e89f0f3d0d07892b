//! For each rule, the cases that it accepts and those that it refuses.

use holm_kernel::{Const, Step, Term, Thm, Type, record_proofs};

use crate::{abs, app, assume, eq, proves, refl, refuses, subtype, vars, witness};

fn loose() -> Term {
    Term::bound(0, &Type::bool()).unwrap()
}

#[test]
fn term_formation() {
    let [f, x, p] = vars("f x p");
    assert_eq!(app(&f, &x).ty(), x.ty());
    assert_eq!(Term::lambda("v", p.ty(), &loose()).unwrap(), abs(&p, &p));
    refuses!(f.app(&p), BadApplication { .. });
    refuses!(x.app(&x), BadApplication { .. });
    refuses!(x.equals(&p), BadApplication { .. });
    refuses!(Term::abs(&app(&f, &x), &x), NotAVariable(_));
    refuses!(Term::abs(&p, &loose()), LooseVariable(_));
    refuses!(Term::lambda("v", x.ty(), &loose()), WrongType { .. });
    refuses!(loose().instantiate(&[x]), WrongType { .. });
    refuses!(Term::constant(&Const::equality(), f.ty()), NotAnInstance { .. });
    refuses!(Type::app(&subtype(&[], witness(&p)).unwrap(), vec![Type::bool()]), WrongArity { .. });
}

#[test]
fn reflexivity() {
    let [x] = vars("x");
    proves(Thm::refl(&x), &[], &eq(&x, &x));
    refuses!(Thm::refl(&loose()), LooseVariable(_));
}

#[test]
fn assumption() {
    let [p, x] = vars("p x");
    proves(Thm::assume(&p), &[&p], &p);
    refuses!(Thm::assume(&x), WrongType { .. });
    refuses!(Thm::assume(&loose()), LooseVariable(_));
}

#[test]
fn axiom() {
    let [p, x] = vars("p x");
    proves(Thm::axiom(&p), &[], &p);
    assert_eq!(Thm::axiom(&p).unwrap().axioms(), [p]);
    refuses!(Thm::axiom(&x), WrongType { .. });
    refuses!(Thm::axiom(&loose()), LooseVariable(_));
}

#[test]
fn beta() {
    let [f, x, y, p] = vars("f x y p");
    let redex = app(&abs(&x, &app(&f, &x)), &app(&f, &y));
    proves(Thm::beta(&redex), &[], &eq(&redex, &app(&f, &app(&f, &y))));
    refuses!(Thm::beta(&app(&f, &x)), NotARedex(_));
    refuses!(Thm::beta(&abs(&x, &x)), NotARedex(_));
    refuses!(Thm::beta(&app(&abs(&p, &p), &loose())), LooseVariable(_));
}

#[test]
fn symmetry() {
    let [x, y, p] = vars("x y p");
    proves(assume(&eq(&x, &y)).sym(), &[&eq(&x, &y)], &eq(&y, &x));
    refuses!(assume(&p).sym(), NotAnEquation(_));
}

#[test]
fn transitivity() {
    let [x, y, z, p] = vars("x y z p");
    let (xy, yz) = (eq(&x, &y), eq(&y, &z));
    proves(assume(&xy).trans(&assume(&yz)), &[&xy, &yz], &eq(&x, &z));
    proves(refl(&abs(&x, &x)).trans(&refl(&abs(&y, &y))), &[], &eq(&abs(&z, &z), &abs(&z, &z)));
    refuses!(assume(&yz).trans(&assume(&xy)), MiddleTermsDiffer { .. });
    refuses!(assume(&p).trans(&refl(&p)), NotAnEquation(_));
    refuses!(refl(&p).trans(&assume(&p)), NotAnEquation(_));
}

#[test]
fn application() {
    let [f, g, x, y, p] = vars("f g x y p");
    let (fg, xy) = (eq(&f, &g), eq(&x, &y));
    proves(assume(&fg).app(&assume(&xy)), &[&fg, &xy], &eq(&app(&f, &x), &app(&g, &y)));
    refuses!(assume(&fg).app(&refl(&p)), BadApplication { .. });
    refuses!(assume(&xy).app(&assume(&xy)), BadApplication { .. });
    refuses!(assume(&fg).app(&assume(&p)), NotAnEquation(_));
}

#[test]
fn abstraction() {
    let [f, g, x, p] = vars("f g x p");
    let pointwise = assume(&eq(&f, &g)).app(&refl(&x)).unwrap();
    proves(pointwise.abs(&x), &[&eq(&f, &g)], &eq(&abs(&x, &app(&f, &x)), &abs(&x, &app(&g, &x))));
    refuses!(pointwise.abs(&f), FreeInHypothesis { .. });
    refuses!(pointwise.abs(&app(&f, &x)), NotAVariable(_));
    refuses!(assume(&p).abs(&x), NotAnEquation(_));
}

#[test]
fn modus_ponens_for_equality() {
    let [p, q, x, y] = vars("p q x y");
    proves(assume(&eq(&p, &q)).eq_mp(&assume(&p)), &[&eq(&p, &q), &p], &q);
    refuses!(assume(&eq(&p, &q)).eq_mp(&assume(&q)), PremiseDiffers { .. });
    refuses!(assume(&eq(&eq(&x, &y), &q)).eq_mp(&refl(&x)), PremiseDiffers { .. });
    refuses!(assume(&p).eq_mp(&assume(&p)), NotAnEquation(_));
}

#[test]
fn antisymmetry_of_deduction() {
    let [p, q] = vars("p q");
    let same = assume(&eq(&p, &q));
    let (p_from_q, q_from_p) = (same.sym().unwrap().eq_mp(&assume(&q)), same.eq_mp(&assume(&p)));
    proves(p_from_q.unwrap().deduct_antisym(&q_from_p.unwrap()), &[&eq(&p, &q)], &eq(&p, &q));
    // Each side keeps the hypothesis that only the other side may drop.
    proves(assume(&p).deduct_antisym(&assume(&q)), &[&p, &q], &eq(&p, &q));
    proves(assume(&p).deduct_antisym(&assume(&p)), &[], &eq(&p, &p));
}

#[test]
fn proving_a_hypothesis() {
    let [p, q, r] = vars("p q r");
    let by = |from: &Term, to: &Term| assume(&eq(from, to)).eq_mp(&assume(from)).unwrap();
    proves(Ok(by(&q, &r).prove_hyp(&by(&p, &q))), &[&p, &eq(&p, &q), &eq(&q, &r)], &r);
    proves(Ok(assume(&p).prove_hyp(&assume(&p))), &[&p], &p);
    proves(Ok(assume(&p).prove_hyp(&assume(&q))), &[&p, &q], &p);
}

#[test]
fn substitution() {
    let [f, x, y, p] = vars("f x y p");
    let swap = [(x.clone(), y.clone()), (y.clone(), x.clone())];
    proves(assume(&eq(&x, &y)).subst(&[], &swap), &[&eq(&y, &x)], &eq(&y, &x));
    let (to_bool, x_bool) = ([(x.ty().clone(), Type::bool())], Term::var("x", &Type::bool()));
    proves(refl(&x).subst(&to_bool, &[(x_bool, p.clone())]), &[], &eq(&p, &p));
    refuses!(refl(&x).subst(&[], &[(x.clone(), p.clone())]), WrongType { .. });
    refuses!(refl(&x).subst(&[], &[(app(&f, &x), y)]), NotAVariable(_));
    refuses!(refl(&p).subst(&[], &[(p.clone(), loose())]), LooseVariable(_));
    refuses!(refl(&p).subst(&[(Type::bool(), x.ty().clone())], &[]), NotATypeVariable(_));
}

#[test]
fn constant_definition() {
    let [x, y] = vars("x y");
    let identity = Const::define("id", &abs(&x, &x)).unwrap();
    proves(identity.definition(), &[], &eq(&identity.term(), &abs(&x, &x)));
    assert_eq!(identity, Const::define("id", &abs(&y, &y)).unwrap());
    assert_ne!(identity, Const::define("other", &abs(&x, &x)).unwrap());
    refuses!(Const::define("c", &loose()), LooseVariable(_));
}

#[test]
fn type_definition() {
    let [x, p] = vars("x p");
    let (a, b) = (x.ty().clone(), Type::var("b"));
    let t = subtype(std::slice::from_ref(&a), witness(&x)).unwrap();
    let (mk, rep, new) = (t.abs().term(), t.rep().term(), Term::var("n", &t.ty()));
    proves(t.abs_rep(), &[], &eq(&abs(&new, &app(&mk, &app(&rep, &new))), &abs(&new, &new)));
    let returns = abs(&x, &eq(&app(&rep, &app(&mk, &x)), &x));
    proves(t.rep_abs(), &[], &eq(&returns, &abs(&x, &app(t.predicate(), &x))));
    refuses!(subtype(&[], witness(&x)), HiddenTypeVariable(_));
    refuses!(subtype(&[a.clone(), a.clone()], witness(&x)), BadTypeParameter(_));
    refuses!(subtype(&[a.clone(), b], witness(&x)), BadTypeParameter(_));
    refuses!(subtype(&[a.clone(), Type::bool()], witness(&x)), BadTypeParameter(_));
    refuses!(subtype(&[a], refl(&x)), FreeInDefinition(_));
    refuses!(subtype(&[], Thm::axiom(&p).unwrap()), NotAWitness(_));
}

#[test]
fn steps_are_kept_only_on_request() {
    let [x] = vars("x");
    assert!(refl(&x).step().is_none());
    record_proofs(true);
    assert!(matches!(refl(&x).sym().unwrap().step(), Some(Step::Sym(_))));
}
