//! Building and taking apart terms and types, beyond what the kernel needs.

use std::borrow::Borrow;

use crate::{Const, Kind, Map, Name, Result, Set, Term, Type, fail};

/// A variable named `base`, or `base` and a number, whose name no free variable of `avoid` has.
pub fn fresh_var<T: Borrow<Term>>(base: &str, ty: &Type, avoid: &[T]) -> Term {
    let mut variable = Term::var(base, ty);
    let mut taken: Set<Name> = Set::default();
    let mut searched_bits = 0;
    for number in 1.. {
        // Each bit of the filter is searched once, however many names are tried.
        let bits = variable.variable_bits() & !searched_bits;
        searched_bits |= bits;
        for term in avoid {
            term.borrow().find_free(bits, |found| {
                taken.extend(found.as_var().cloned());
                false
            });
        }
        if variable.as_var().is_some_and(|name| !taken.contains(name)) {
            break;
        }
        variable = Term::var(format!("{base}{number}"), ty);
    }
    variable
}

/// More operations on types.
pub trait TypeExt {
    /// `a1 -> .. -> an -> result`.
    fn curried<T: Borrow<Type>>(arguments: &[T], result: &Type) -> Type;
    /// The argument types and the final result.
    fn uncurry(&self) -> (Vec<&Type>, &Type);
    /// The type variables, from left to right.
    fn variables(&self) -> Vec<Type>;
}

impl TypeExt for Type {
    fn curried<T: Borrow<Type>>(arguments: &[T], result: &Type) -> Type {
        arguments.iter().rfold(result.clone(), |range, domain| Type::fun(domain.borrow(), &range))
    }

    fn uncurry(&self) -> (Vec<&Type>, &Type) {
        let (mut arguments, mut result) = (Vec::new(), self);
        while let Some((domain, range)) = result.as_fun() {
            arguments.push(domain);
            result = range;
        }
        (arguments, result)
    }

    fn variables(&self) -> Vec<Type> {
        let mut found = Vec::new();
        self.collect_variables(&mut found);
        found
    }
}

/// More operations on constants.
pub trait ConstExt {
    /// This constant applied to `arguments`, at the type instance that they need.
    fn call<T: Borrow<Term>>(&self, arguments: &[T]) -> Result<Term>;
}

impl ConstExt for Const {
    fn call<T: Borrow<Term>>(&self, arguments: &[T]) -> Result<Term> {
        if !self.ty().has_variables() {
            return self.term().apply(arguments);
        }
        let (mut pairs, mut rest) = (Vec::new(), self.ty());
        for argument in arguments {
            let Some((domain, range)) = rest.as_fun() else { break };
            // A mismatch is reported by `apply`, with the terms at fault.
            domain.matches(argument.borrow().ty(), &mut pairs);
            rest = range;
        }
        Term::constant(self, &self.ty().subst(&pairs))?.apply(arguments)
    }
}

/// More operations on terms.
pub trait TermExt {
    /// `self a1 .. an`.
    fn apply<T: Borrow<Term>>(&self, arguments: &[T]) -> Result<Term>;
    /// `fun x1 .. xn => body`.
    fn abs_all(variables: &[Term], body: &Term) -> Result<Term>;
    /// What is applied: `f` in `f a1 .. an`.
    fn head(&self) -> &Term;
    /// `f` and `a1 .. an` in `f a1 .. an`.
    fn spine(&self) -> (&Term, Vec<&Term>);
    /// The constant and arguments of `c a1 .. aN`, with exactly `N` arguments.
    fn as_call<const N: usize>(&self) -> Option<(&Const, [&Term; N])>;
    /// The bound variable's name and type, and the body, in which it is loose.
    fn as_abs(&self) -> Option<(&Name, &Type, &Term)>;
    /// A fresh variable and the body of this abstraction with it, apart from `avoid` too.
    fn open(&self, avoid: &[Term]) -> Result<(Term, Term)>;
    /// `self argument`, with the redex reduced if `self` is an abstraction.
    fn beta_apply(&self, argument: &Term) -> Result<Term>;
    /// The free variables, each once, from left to right.
    fn free_vars(&self) -> Vec<Term>;
    /// Each distinct subterm once, parents first, from left to right. Some have loose variables.
    fn subterms(&self) -> impl Iterator<Item = &Term>;
    /// Replaces the outermost subterms for which `replacement` gives a term. It is also asked about
    /// subterms with loose variables, and what it gives must have none.
    fn replace(&self, replacement: &mut dyn FnMut(&Term) -> Option<Term>) -> Result<Term>;
}

impl TermExt for Term {
    fn apply<T: Borrow<Term>>(&self, arguments: &[T]) -> Result<Term> {
        Ok(arguments.iter().try_fold(self.clone(), |f, x| f.app(x.borrow()))?)
    }

    fn abs_all(variables: &[Term], body: &Term) -> Result<Term> {
        Ok(Term::bind(variables, body, Ok)?)
    }

    #[inline]
    fn head(&self) -> &Term {
        let mut head = self;
        while let Some((function, _)) = head.as_app() {
            head = function;
        }
        head
    }

    fn spine(&self) -> (&Term, Vec<&Term>) {
        let (mut head, mut arguments) = (self, Vec::new());
        while let Some((function, argument)) = head.as_app() {
            arguments.push(argument);
            head = function;
        }
        arguments.reverse();
        (head, arguments)
    }

    #[inline]
    fn as_call<const N: usize>(&self) -> Option<(&Const, [&Term; N])> {
        let (mut head, mut arguments) = (self, [self; N]);
        for argument in arguments.iter_mut().rev() {
            (head, *argument) = head.as_app()?;
        }
        Some((head.as_const()?, arguments))
    }

    #[inline]
    fn as_abs(&self) -> Option<(&Name, &Type, &Term)> {
        let Kind::Abs(name, body) = self.kind() else { return None };
        Some((name, self.ty().as_fun()?.0, body))
    }

    fn open(&self, avoid: &[Term]) -> Result<(Term, Term)> {
        let Some((name, ty, body)) = self.as_abs() else { fail!("{} is not a `fun`", self) };
        let variable = fresh_var(name, ty, &avoid.iter().chain([self]).collect::<Vec<_>>());
        let body = body.instantiate(std::slice::from_ref(&variable))?;
        Ok((variable, body))
    }

    fn beta_apply(&self, argument: &Term) -> Result<Term> {
        Ok(match self.kind() {
            Kind::Abs(_, body) => body.instantiate(std::slice::from_ref(argument))?,
            _ => self.app(argument)?,
        })
    }

    fn free_vars(&self) -> Vec<Term> {
        let (mut found, mut seen) = (Vec::new(), Set::default());
        self.find_free(u64::MAX, |variable| {
            if seen.insert(variable.address()) {
                found.push(variable.clone());
            }
            false
        });
        found
    }

    fn subterms(&self) -> impl Iterator<Item = &Term> {
        let (mut pending, mut seen) = (vec![self], Set::default());
        std::iter::from_fn(move || {
            let term = std::iter::from_fn(|| pending.pop()).find(|&term| seen.insert(term))?;
            match term.kind() {
                Kind::App(function, argument) => pending.extend([argument, function]),
                Kind::Abs(_, body) => pending.push(body),
                _ => {}
            }
            Some(term)
        })
    }

    fn replace(&self, replacement: &mut dyn FnMut(&Term) -> Option<Term>) -> Result<Term> {
        replace(self, replacement, &mut Map::default())
    }
}

fn replace(
    term: &Term,
    replacement: &mut dyn FnMut(&Term) -> Option<Term>,
    memo: &mut Map<usize, Term>,
) -> Result<Term> {
    if let Some(known) = memo.get(&term.address()) {
        return Ok(known.clone());
    }
    let result = match (replacement(term), term.as_app(), term.as_abs()) {
        (Some(new), ..) => new,
        (_, Some((f, x)), _) => {
            replace(f, replacement, memo)?.app(&replace(x, replacement, memo)?)?
        }
        (_, _, Some((name, ty, body))) => {
            let new = replace(body, replacement, memo)?;
            if new == *body { term.clone() } else { Term::lambda(name.clone(), ty, &new)? }
        }
        _ => term.clone(),
    };
    memo.insert(term.address(), result.clone());
    Ok(result)
}
