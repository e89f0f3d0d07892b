//! Substitution against a naive one on named terms, which renames every binder.

use holm_kernel::{Term, Thm, Type};
use proptest::prelude::*;

use crate::random::Named;
use crate::{dice, seeded};

struct Naive<'a> {
    types: &'a [(Type, Type)],
    terms: &'a [(Term, Named)],
    /// The binders above, each with its new name.
    bound: Vec<(String, Type, String)>,
}

impl Naive<'_> {
    fn apply(&mut self, term: &Named) -> Box<Named> {
        Box::new(match term {
            Named::Var(name, ty) => {
                let new_type = ty.subst(self.types);
                if let Some(binder) = self.bound.iter().rfind(|b| b.0 == *name && b.1 == *ty) {
                    return Box::new(Named::Var(binder.2.clone(), new_type));
                }
                let free = Named::Var(name.clone(), new_type);
                self.terms
                    .iter()
                    .rfind(|pair| pair.0 == free.term())
                    .map_or(free, |pair| pair.1.clone())
            }
            Named::App(f, x) => Named::App(self.apply(f), self.apply(x)),
            Named::Eq(a, b) => Named::Eq(self.apply(a), self.apply(b)),
            Named::Abs(name, ty, body) => {
                let fresh = format!("fresh{}", self.bound.len());
                self.bound.push((name.clone(), ty.clone(), fresh.clone()));
                let body = self.apply(body);
                self.bound.pop();
                Named::Abs(fresh, ty.subst(self.types), body)
            }
        })
    }
}

fn naive(term: &Named, types: &[(Type, Type)], terms: &[(Term, Named)]) -> Term {
    Naive { types, terms, bound: Vec::new() }.apply(term).term()
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn substitution_agrees(mut dice in dice(500)) {
        let types = vec![(Type::var("a"), dice.ty()); dice.roll(2)];
        let term = dice.named(&Type::bool(), 6);
        let pair = |dice: &mut crate::random::Dice| {
            let ty = dice.ty();
            (Term::var(dice.name(), &ty), dice.named(&ty, 2))
        };
        let terms: Vec<_> = (0..dice.roll(16)).map(|_| pair(&mut dice)).collect();
        let pairs: Vec<_> = terms.iter().map(|(variable, value)| (variable.clone(), value.term())).collect();
        let theorem = Thm::assume(&term.term()).unwrap().subst(&types, &pairs).unwrap();
        let expected = naive(&term, &types, &terms);
        prop_assert_eq!(theorem.concl(), &expected);
        prop_assert_eq!(theorem.hyps(), [expected]);
    }

    #[test]
    fn beta_agrees(mut dice in dice(400)) {
        let ty = dice.ty();
        let (variable, argument) = (Term::var(dice.name(), &ty), dice.named(&ty, 3));
        let body = dice.named(&Type::bool(), 6);
        let redex = Term::abs(&variable, &body.term()).unwrap().app(&argument.term()).unwrap();
        let reduction = Thm::beta(&redex).unwrap();
        prop_assert_eq!(reduction.sides().unwrap().1, &naive(&body, &[], &[(variable, argument)]));
    }

    #[test]
    fn binding_at_once_is_binding_in_turn(mut dice in dice(400)) {
        let variables: Vec<_> = (0..dice.roll(16)).map(|_| Term::var(dice.name(), &dice.ty())).collect();
        let body = dice.named(&Type::bool(), 6).term();
        let in_turn = variables.iter().rfold(body.clone(), |body, variable| crate::abs(variable, &body));
        prop_assert_eq!(Term::bind(&variables, &body, Ok).unwrap(), in_turn);
    }
}

#[test]
fn types_that_are_astronomical_as_trees_are_quick() {
    let tower = |base: &Type| (0..200).fold(base.clone(), |ty, _| Type::fun(&ty, &ty));
    let (a, bool) = (Type::var("a"), Type::bool());
    let (mut pairs, mut variables) = (Vec::new(), Vec::new());
    assert!(tower(&a).matches(&tower(&bool), &mut pairs));
    assert_eq!(tower(&a).subst(&pairs), tower(&bool));
    tower(&a).collect_variables(&mut variables);
    assert_eq!(variables, std::slice::from_ref(&a));
    let (twice, mixed) = (Type::fun(&tower(&a), &tower(&a)), Type::fun(&tower(&bool), &tower(&a)));
    assert!(!twice.matches(&mixed, &mut Vec::new()));
}
