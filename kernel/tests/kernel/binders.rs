//! Abstractions that are built inside one another.

use holm_kernel::{Binders, Term, Type};

use crate::{abs, eq, refuses, vars};

fn bound(index: u32, like: &Term) -> Term {
    Term::bound(index, like.ty()).unwrap()
}

fn under(variables: &[&Term]) -> Binders {
    let mut binders = Binders::default();
    variables.iter().for_each(|variable| binders.enter(variable.ty()));
    binders
}

#[test]
fn they_give_the_terms_that_abstraction_does() {
    let [p, x] = vars("p x");
    let mut binders = under(&[&p, &x]);
    let inner = binders.leave("x", eq(&bound(1, &p), &eq(&bound(0, &x), &x))).unwrap();
    let [y] = vars("y");
    assert_eq!(binders.leave("p", inner).unwrap(), abs(&p, &abs(&y, &eq(&p, &eq(&y, &x)))));
    assert_eq!(binders.depth(), 0);
}

#[test]
fn a_variable_must_have_the_type_of_its_binder() {
    let [p, x] = vars("p x");
    refuses!(under(&[&p]).leave("p", bound(0, &x)), WrongType { .. });
    refuses!(under(&[&p, &x]).leave("x", bound(1, &x)), WrongType { .. });
    refuses!(under(&[&p]).leave("p", bound(1, &p)), LooseVariable(_));
    refuses!(under(&[]).leave("p", p.clone()), LooseVariable(_));
    let inner = Term::lambda("y", &Type::ind(), &bound(1, &x)).unwrap();
    refuses!(under(&[&p]).leave("p", inner), WrongType { .. });
}

#[test]
fn what_agreed_with_one_binder_is_compared_with_the_next() {
    let [p, x] = vars("p x");
    let mut binders = under(&[&x, &x]);
    let inner = binders.leave("y", bound(1, &x)).unwrap();
    binders.leave("x", inner.clone()).unwrap();
    binders.enter(p.ty());
    refuses!(binders.leave("p", inner.clone()), WrongType { .. });
    let mut binders = under(&[&x, &x]);
    binders.leave("y", bound(1, &x)).unwrap();
    binders.enter(p.ty());
    refuses!(binders.leave("p", inner), WrongType { .. });
}
