//! Curried terms as first-order applications.
//!
//! A function is a symbol with the fewest arguments that it is ever given. Each further argument
//! goes through an "apply" symbol, so that equal functions have equal values by congruence.

use holm_logic::{Kind, Term, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::egraph::{EQUALS, LEAF, Symbol};
use crate::shape::{Args, spine};

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Function(Term, usize),
    Apply(Type),
    Sort(Type),
}

#[derive(Default)]
pub struct Signature {
    symbols: FxHashMap<Key, Symbol>,
    /// Absent if every function is known to get all its arguments.
    arities: Option<FxHashMap<Term, usize>>,
}

impl Signature {
    /// The signature of formulas in which functions may be values.
    pub fn higher_order(formulas: &[Term]) -> Signature {
        let mut arities = FxHashMap::default();
        let mut seen = FxHashSet::default();
        let mut open: Vec<&Term> = formulas.iter().collect();
        while let Some(term) = open.pop() {
            if !seen.insert(term) {
                continue;
            }
            let (head, args) = spine(term);
            match head.kind() {
                Kind::Abs(_, body) => open.push(body),
                Kind::Bound(_) => {}
                _ => {
                    let arity = arities.entry(head.clone()).or_insert(args.len());
                    *arity = args.len().min(*arity);
                }
            }
            open.extend(args);
        }
        Signature { arities: Some(arities), ..Signature::default() }
    }

    pub fn is_higher_order(&self) -> bool {
        self.arities.is_some()
    }

    fn symbol(&mut self, key: Key) -> Symbol {
        let next = Symbol(EQUALS.0 + 1 + self.symbols.len() as u32);
        *self.symbols.entry(key).or_insert(next)
    }

    /// The symbol that stands for all terms of a type.
    pub fn sort(&mut self, ty: &Type) -> Symbol {
        self.symbol(Key::Sort(ty.clone()))
    }

    /// The symbol and the arguments of a term.
    pub fn application<'a>(&mut self, term: &'a Term) -> (Symbol, Args<'a>) {
        let Some((function, last)) = term.as_app() else { return (LEAF, Args::new()) };
        let (head, args) = spine(term);
        let arity = match (head.kind(), &self.arities) {
            (Kind::Abs(..), _) => 0,
            (Kind::Var(_), Some(arities)) => arities.get(head).copied().unwrap_or(0),
            (_, Some(arities)) => arities.get(head).copied().unwrap_or(args.len()),
            (_, None) => args.len(),
        };
        if args.len() == arity {
            (self.symbol(Key::Function(head.clone(), arity)), args)
        } else {
            (self.symbol(Key::Apply(function.ty().clone())), [function, last].into_iter().collect())
        }
    }
}
