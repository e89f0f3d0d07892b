//! Unification of terms with unknowns, up to beta and eta. It makes no theorems.
//!
//! An unknown is a variable or type variable whose name begins with `?`, which no user can write.
//! Higher-order patterns are solved exactly. For other applications of an unknown, the solution
//! that a reader would expect is tried: argument by argument, or else by abstracting the arguments.

use holm_logic::prelude::*;

/// What is known of some unknowns. Clone it to try something that may fail.
#[derive(Clone, Default)]
pub struct Unifier {
    types: Vec<(Type, Type)>,
    values: Map<Name, Term>,
    made: usize,
    /// The [`Term::variable_bits`] of the variables that it made, so that searches skip other terms.
    bits: u64,
    /// Equations whose unknown is applied to something that is not yet a pattern.
    postponed: Vec<(Term, Term)>,
    solved: Set<(Term, Term)>,
}

/// Whether `term` is an unknown.
pub fn is_unknown(term: &Term) -> bool {
    term.as_var().is_some_and(|name| name.starts_with('?'))
}

/// Whether `ty` is an unknown.
pub fn is_unknown_type(ty: &Type) -> bool {
    matches!(ty.kind(), TypeKind::Var(name) if name.starts_with('?'))
}

/// The unknowns of `term`, from left to right, each once.
pub fn unknowns(term: &Term) -> Vec<Term> {
    unknowns_with(!0, term)
}

fn unknowns_with(bits: u64, term: &Term) -> Vec<Term> {
    let mut found = Vec::new();
    term.find_free(bits, |variable| {
        if is_unknown(variable) && !found.contains(variable) {
            found.push(variable.clone());
        }
        false
    });
    found
}

/// Whether `term` stands for the variable of a binder that unification has entered.
fn is_opened(term: &Term) -> bool {
    term.as_var().is_some_and(|name| name.starts_with('!'))
}

/// The name that a reader knows an unknown or an opened variable by.
pub fn plain_name(variable: &Term) -> &str {
    variable.as_var().and_then(|name| name.rsplit(['?', '!']).next()).unwrap_or("x")
}

/// `fun variable => body`, with the binder called `name`.
pub(crate) fn abstraction(name: &str, variable: &Term, body: &Term) -> Result<Term> {
    let function = Term::abs(variable, body)?;
    let Some((_, ty, body)) = function.as_abs() else { return Ok(function) };
    Ok(Term::lambda(name, ty, body)?)
}

fn arguments(term: &Term) -> Vec<Term> {
    term.spine().1.into_iter().cloned().collect()
}

impl Unifier {
    /// A new unknown of this type, for a variable called `name`.
    pub fn fresh(&mut self, name: &str, ty: &Type) -> Term {
        self.variable('?', name, ty)
    }

    fn variable(&mut self, mark: char, name: &str, ty: &Type) -> Term {
        self.made += 1;
        let variable = Term::var(format!("{mark}{}{mark}{name}", self.made), ty);
        self.bits |= variable.variable_bits();
        variable
    }

    /// The [`unknowns`] of a term that has none but this unifier's.
    pub fn unknowns(&self, term: &Term) -> Vec<Term> {
        unknowns_with(self.bits, term)
    }

    /// A new unknown type.
    pub fn fresh_type(&mut self) -> Type {
        self.made += 1;
        Type::var(format!("?t{}", self.made))
    }

    /// `ty` with what is known filled in.
    pub fn resolve_type(&self, ty: &Type) -> Type {
        ty.subst(&self.types)
    }

    /// `term` with what is known filled in, in beta normal form.
    pub fn resolve(&self, term: &Term) -> Result<Term> {
        let term = term.subst(&self.types, &[])?;
        let mut pairs = Vec::new();
        for unknown in self.unknowns(&term) {
            if let Some(value) = unknown.as_var().and_then(|name| self.values.get(name)) {
                pairs.push((unknown, self.resolve(value)?));
            }
        }
        let term = term.subst(&[], &pairs)?;
        Ok(conv::result(&term, &conv::beta_normalize(&term)?).clone())
    }

    /// The unknown types that have values, with those.
    pub fn types(&self) -> &[(Type, Type)] {
        &self.types
    }

    /// Makes two types equal, if that can be done.
    pub fn unify_types(&mut self, a: &Type, b: &Type) -> bool {
        let (a, b) = (self.resolve_type(a), self.resolve_type(b));
        match (a.kind(), b.kind()) {
            _ if a == b => true,
            _ if is_unknown_type(&a) => self.assign_type(a, b),
            _ if is_unknown_type(&b) => self.assign_type(b, a),
            (TypeKind::App(ours, _), TypeKind::App(theirs, _)) if ours != theirs => false,
            (TypeKind::App(..), TypeKind::App(..)) | (TypeKind::Fun(..), TypeKind::Fun(..)) => {
                a.kind().children().zip(b.kind().children()).all(|(a, b)| self.unify_types(a, b))
            }
            _ => false,
        }
    }

    fn assign_type(&mut self, unknown: Type, value: Type) -> bool {
        let mut variables = Vec::new();
        value.collect_variables(&mut variables);
        if variables.contains(&unknown) {
            return false;
        }
        let pair = [(unknown, value)];
        self.types.iter_mut().for_each(|known| known.1 = known.1.subst(&pair));
        self.types.extend(pair);
        true
    }

    /// Makes two terms equal, if that can be done. On failure nothing has changed.
    pub fn unify(&mut self, a: &Term, b: &Term) -> Result<bool> {
        self.attempt(|unifier| Ok(unifier.equate(a, b)? && unifier.settle()?))
    }

    /// Runs `action`, and takes back what it did unless it returns true.
    pub fn attempt(&mut self, action: impl FnOnce(&mut Self) -> Result<bool>) -> Result<bool> {
        let mut trial = self.clone();
        let success = action(&mut trial)?;
        if success {
            *self = trial;
        }
        Ok(success)
    }

    /// Solves the equations that were put off, guessing where it must.
    pub fn settle(&mut self) -> Result<bool> {
        while !self.postponed.is_empty() {
            let known = self.values.len();
            for (a, b) in std::mem::take(&mut self.postponed) {
                if !self.equate(&a, &b)? {
                    return Ok(false);
                }
            }
            if self.values.len() == known && !self.postponed.is_empty() {
                let (flexible, other) = self.postponed.remove(0);
                return self.guess(&self.resolve(&flexible)?, &self.resolve(&other)?);
            }
        }
        Ok(true)
    }

    fn guess(&mut self, flexible: &Term, other: &Term) -> Result<bool> {
        let given = arguments(flexible);
        let by_abstraction = |unifier: &mut Self| {
            Ok(unifier.abstract_out(flexible.head(), &given, other)? && unifier.settle()?)
        };
        let by_argument = |unifier: &mut Self| match (flexible.as_app(), other.as_app()) {
            (Some((f, x)), Some((g, y))) => {
                Ok(unifier.equate(x, y)? && unifier.equate(f, g)? && unifier.settle()?)
            }
            _ => Ok(false),
        };
        if given.iter().all(|argument| self.unknowns(argument).is_empty()) {
            return Ok(self.attempt(by_abstraction)? || self.attempt(by_argument)?);
        }
        Ok(self.attempt(by_argument)? || self.attempt(by_abstraction)?)
    }

    /// Solves `unknown given = value` by abstracting every occurrence of the arguments.
    fn abstract_out(&mut self, unknown: &Term, given: &[Term], value: &Term) -> Result<bool> {
        let (mut body, mut variables) = (value.clone(), Vec::new());
        for argument in given {
            let variable = self.open(plain_name(argument), argument.ty());
            body = body.replace(&mut |part| (part == argument).then(|| variable.clone()))?;
            variables.push(variable);
        }
        self.assign(unknown, &variables, &body)
    }

    fn assign(&mut self, unknown: &Term, variables: &[Term], body: &Term) -> Result<bool> {
        let mut value = self.resolve(body)?;
        for variable in variables.iter().rev() {
            let variable = self.resolve(variable)?;
            value = match value.as_app() {
                Some((f, x)) if *x == variable && !f.has_free(x) => f.clone(),
                _ => abstraction(plain_name(&variable), &variable, &value)?,
            };
        }
        let escapes = |found: &Term| is_opened(found) || found.as_var() == unknown.as_var();
        match unknown.as_var() {
            Some(name) if value.find_free(self.bits, escapes).is_none() => {
                self.values.insert(name.clone(), value);
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    fn open(&mut self, name: &str, ty: &Type) -> Term {
        self.variable('!', name, ty)
    }

    /// Resolves `term` if its head is a known unknown or an abstraction with an argument.
    fn expose(&self, term: &Term) -> Result<Term> {
        match term.head().kind() {
            Kind::Var(name) if self.values.contains_key(name) => self.resolve(term),
            Kind::Abs(..) if term.as_app().is_some() => self.resolve(term),
            _ => Ok(term.clone()),
        }
    }

    fn equate(&mut self, a: &Term, b: &Term) -> Result<bool> {
        if a == b {
            return Ok(true);
        }
        interrupt::check()?;
        if !self.unify_types(a.ty(), b.ty()) {
            return Ok(false);
        }
        let (a, b) = (self.expose(a)?, self.expose(b)?);
        if is_unknown(a.head()) || is_unknown(b.head()) {
            return self.equate_flexible(&self.resolve(&a)?, &self.resolve(&b)?);
        }
        match (a.kind(), b.kind()) {
            (_, Kind::Abs(name, _)) | (Kind::Abs(name, _), _) => {
                let (a, b) = (self.resolve(&a)?, self.resolve(&b)?);
                let Some((domain, _)) = a.ty().as_fun() else { return Ok(false) };
                let variable = self.open(name, domain);
                self.equate(&a.app(&variable)?, &b.app(&variable)?)
            }
            (Kind::App(f, x), Kind::App(g, y)) => {
                let (pair, waiting) = ((a.clone(), b.clone()), self.postponed.len());
                if self.solved.contains(&pair) {
                    return Ok(true);
                }
                let equal = self.equate(f, g)? && self.equate(x, y)?;
                // Shared subterms would otherwise be compared once for each path to them.
                if equal && a.size() > 64 && self.postponed.len() == waiting {
                    self.solved.insert(pair);
                }
                Ok(equal)
            }
            (Kind::Const(c), Kind::Const(d)) => Ok(c == d),
            (Kind::Var(m), Kind::Var(n)) => Ok(m == n),
            _ => Ok(false),
        }
    }

    fn equate_flexible(&mut self, a: &Term, b: &Term) -> Result<bool> {
        if a == b {
            return Ok(true);
        }
        for (flexible, other) in [(a, b), (b, a)] {
            let given = arguments(flexible);
            let is_pattern = |(i, x): (usize, &Term)| is_opened(x) && !given[..i].contains(x);
            if is_unknown(flexible.head()) && given.iter().enumerate().all(is_pattern) {
                if self.assign(flexible.head(), &given, other)? {
                    return Ok(true);
                }
                if !is_unknown(other.head()) {
                    return Ok(false);
                }
            }
        }
        let (flexible, other) = if is_unknown(a.head()) { (a, b) } else { (b, a) };
        self.postponed.push((flexible.clone(), other.clone()));
        Ok(true)
    }
}
