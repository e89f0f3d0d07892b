//! Random well-typed terms, printed and read back.

use holm_lang::print::Printer;
use holm_logic::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{read, read_type, signature};

/// Names that clash with each other, with constants and with keywords.
const NAMES: [&str; 9] = ["x", "y", "x1", "length", "list", "gcd", "zero", "None", "in"];
const TYPES: [&str; 14] = [
    "bool",
    "nat",
    "int",
    "Std.real",
    "real",
    "char",
    "'a",
    "'b",
    "account",
    "list nat",
    "set 'b",
    "int * option 'a",
    "word 8",
    "nat -> bool",
];

struct Generator {
    choices: std::vec::IntoIter<usize>,
    constants: Vec<Const>,
    types: Vec<Type>,
    locals: Vec<Term>,
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.choices.next().unwrap_or_default() % bound
    }

    fn ty(&mut self) -> Type {
        let index = self.below(self.types.len());
        self.types[index].clone()
    }

    fn term(&mut self, ty: &Type, bound: &mut Vec<Type>, depth: usize) -> Term {
        if let Some((domain, range)) = ty.as_fun().filter(|_| self.below(8) > 0) {
            bound.push(domain.clone());
            let body = self.term(range, bound, depth.saturating_sub(1));
            bound.pop();
            return Term::lambda(NAMES[self.below(NAMES.len())], domain, &body).unwrap();
        }
        let indices = (0..).zip(bound.iter().rev()).filter(|(_, own)| *own == ty);
        let mut leaves: Vec<_> =
            indices.map(|(index, _)| Term::bound(index, ty).unwrap()).collect();
        leaves.extend(self.locals.iter().filter(|local| local.ty() == ty).cloned());
        leaves.extend(self.numeral(ty));
        if !leaves.is_empty() && (depth == 0 || self.below(4) == 0) {
            return leaves.swap_remove(self.below(leaves.len()));
        }
        // Each constant, with each number of arguments that leaves the wanted type.
        let mut calls = Vec::new();
        for constant in &self.constants {
            let (domains, range) = constant.ty().uncurry();
            for count in 0..=if depth == 0 { 0 } else { domains.len() } {
                let mut instance = Vec::new();
                if Type::curried(&domains[count..], range).matches(ty, &mut instance) {
                    calls.push((constant.clone(), count, instance));
                }
            }
        }
        if calls.is_empty() {
            return signature::any(ty);
        }
        let (constant, count, mut instance) = calls.swap_remove(self.below(calls.len()));
        for variable in constant.ty().variables() {
            instance.push((variable, self.ty()));
        }
        let head = Term::constant(&constant, &constant.ty().subst(&instance)).unwrap();
        (0..count).fold(head, |function, _| {
            function.app(&self.term(function.ty().as_fun().unwrap().0, bound, depth - 1)).unwrap()
        })
    }

    fn numeral(&mut self, ty: &Type) -> Option<Term> {
        let nat = number::nat(&self.below(130).into()).unwrap();
        let cast = library::constant(&format!("{}.of_nat", ty.as_app()?.0.name())).ok();
        let cast = cast.and_then(|cast| Term::constant(&cast, &Type::fun(nat.ty(), ty)).ok());
        Some(cast.map_or(nat.clone(), |cast| cast.app(&nat).unwrap())).filter(|n| n.ty() == ty)
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn what_is_printed_reads_back(
        choices in prop::collection::vec(0..10_000_usize, 120),
        unicode: bool,
        width in 10..100_usize,
    ) {
        let env = signature::users_env();
        let constants = env.entries().filter_map(|entry| entry.constant().ok()).collect();
        let types = TYPES.iter().map(|ty| read_type(&env, ty)).collect();
        let mut generator = Generator { choices: choices.into_iter(), constants, types, locals: Vec::new() };
        let skipped = generator.below(6);
        generator.locals = NAMES[skipped..skipped + 2].iter().map(|name| Term::var(*name, &generator.ty())).collect();
        let ty = generator.ty();
        let term = generator.term(&ty, &mut Vec::new(), 4);
        let text = Printer::new(&env).locals(&generator.locals).unicode(unicode).width(width).term(&term);
        prop_assert_eq!(read(&env, &generator.locals, &text), Ok(term), "{}", text);
    }
}
