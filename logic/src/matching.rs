//! Matching a pattern against a term, with higher-order patterns.

use crate::{Derived, Kind, Result, Set, Term, TermExt, Thm, Type, conv, fresh_var};

/// Values found so far for some variables and for type variables.
///
/// A variable applied to distinct bound variables, as in `forall x, p x`, matches any term. So does
/// one applied to terms that the rest of the pattern fixes, as in `p n` when `n` is known.
/// The pattern and the term may use the same variables without harm.
#[derive(Clone)]
pub struct Match<'a> {
    variables: &'a [Term],
    variable_bits: u64,
    values: Vec<Option<Term>>,
    types: Vec<(Type, Type)>,
}

/// The state of one call of [`Match::extend`].
#[derive(Default)]
struct Work {
    /// The applied variables, left until the rest is matched: pattern, term and open binders.
    postponed: Vec<(Term, Term, Vec<Term>)>,
    /// The large parts of the pattern that have been met outside all binders, with their terms.
    met: Set<(Term, Term)>,
}

/// From this size on, a part of a pattern that is shared is matched only once.
const LARGE: u32 = 200;

impl<'a> Match<'a> {
    /// Lets `variables` take values, and every type variable that is not in `rigid`.
    pub fn new(variables: &'a [Term], rigid: &[Type]) -> Self {
        Self {
            variables,
            variable_bits: variables.iter().fold(0, |bits, v| bits | v.variable_bits()),
            values: vec![None; variables.len()],
            types: rigid.iter().map(|ty| (ty.clone(), ty.clone())).collect(),
        }
    }

    /// Matches `pattern` against `term` too. After `false`, this match is of no further use.
    pub fn extend(&mut self, pattern: &Term, term: &Term) -> bool {
        let mut work = Work::default();
        if !self.visit(pattern, term, &mut Vec::new(), &mut work) {
            return false;
        }
        while let Some((pattern, term, mut binders)) = work.postponed.pop() {
            if !self.solve_applied(&pattern, &term, &mut binders, &mut work) {
                return false;
            }
        }
        true
    }

    /// Matches a type of the pattern against a type of the term.
    pub fn extend_type(&mut self, pattern: &Type, ty: &Type) -> bool {
        pattern.matches(ty, &mut self.types)
    }

    /// The value of each variable, in their order.
    pub fn values(&self) -> &[Option<Term>] {
        &self.values
    }

    /// The type variables with their values. A rigid one is its own value.
    pub fn types(&self) -> &[(Type, Type)] {
        &self.types
    }

    /// The variables that have no value, as the pattern has them.
    pub fn unsolved(&self) -> impl Iterator<Item = &'a Term> {
        self.variables.iter().zip(&self.values).filter(|pair| pair.1.is_none()).map(|pair| pair.0)
    }

    /// The instance of `pattern`. Where a variable became a `fun`, redexes are reduced.
    pub fn term(&self, pattern: &Term) -> Result<Term> {
        let (types, terms) = self.substitution()?;
        let instance = pattern.subst(&types, &terms)?;
        if !self.makes_redex(pattern) {
            return Ok(instance);
        }
        Ok(conv::result(&instance, &conv::beta_normalize(&instance)?).clone())
    }

    /// The instance of `theorem`. Where a variable became a `fun`, the conclusion's redexes are
    /// reduced; [`Derived::fit`] then gives it the very form of the matched term.
    pub fn theorem(&self, theorem: &Thm) -> Result<Thm> {
        let (types, terms) = self.substitution()?;
        if types.is_empty() && terms.is_empty() {
            return Ok(theorem.clone());
        }
        let instance = theorem.subst(&types, &terms)?;
        if self.makes_redex(theorem.concl()) {
            instance.convert(conv::beta_normalize)
        } else {
            Ok(instance)
        }
    }

    /// `⊢ term = u`, the instance of the equation `rule`, whose left side matched `term`.
    pub fn rewrite(&self, rule: &Thm, term: &Term) -> Result<Thm> {
        let instance = self.theorem(rule)?;
        if instance.lhs()? == term {
            return Ok(instance);
        }
        Ok(conv::beta_eta_equal(term, instance.lhs()?)?.trans(&instance)?)
    }

    /// The arguments for [`Thm::subst`].
    #[allow(clippy::type_complexity)]
    pub fn substitution(&self) -> Result<(Vec<(Type, Type)>, Vec<(Term, Term)>)> {
        let types: Vec<_> = self.types.iter().filter(|(from, to)| from != to).cloned().collect();
        let mut terms = Vec::with_capacity(self.values.len());
        for (variable, value) in self.variables.iter().zip(&self.values) {
            let Some(value) = value else { continue };
            let variable =
                if types.is_empty() { variable.clone() } else { variable.subst(&types, &[])? };
            if variable != *value {
                terms.push((variable, value.clone()));
            }
        }
        Ok((types, terms))
    }

    fn makes_redex(&self, pattern: &Term) -> bool {
        let is_function =
            |value: &Option<Term>| value.as_ref().is_some_and(|v| v.as_abs().is_some());
        let is_applied =
            |(f, _): (&Term, &Term)| self.place(f).is_some_and(|p| is_function(&self.values[p]));
        self.values.iter().any(is_function)
            && pattern.subterms().filter_map(Term::as_app).any(is_applied)
    }

    #[inline]
    fn place(&self, term: &Term) -> Option<usize> {
        term.as_var()?;
        self.variables.iter().position(|variable| variable == term)
    }

    /// The pattern keeps its bound variables. The term is opened, with `binders` standing for them.
    fn visit(
        &mut self,
        pattern: &Term,
        term: &Term,
        binders: &mut Vec<Term>,
        work: &mut Work,
    ) -> bool {
        let is_fixed = pattern.variable_bits() & self.variable_bits == 0 && pattern.loose() == 0;
        if is_fixed && !pattern.has_type_variables() {
            return pattern == term;
        }
        let is_shareable = pattern.size() >= LARGE && binders.is_empty();
        if is_shareable && !work.met.insert((pattern.clone(), term.clone())) {
            return true;
        }
        match (pattern.kind(), term.kind()) {
            (Kind::Var(name), _) => match self.place(pattern) {
                Some(place) => self.assign(place, term, binders),
                None => term.as_var() == Some(name) && self.extend_type(pattern.ty(), term.ty()),
            },
            (Kind::Const(ours), Kind::Const(theirs)) => {
                ours == theirs && self.extend_type(pattern.ty(), term.ty())
            }
            (Kind::Bound(index), _) => binders.iter().rev().nth(*index as usize) == Some(term),
            (Kind::App(..), _) if !is_fixed && self.place(pattern.head()).is_some() => {
                work.postponed.insert(0, (pattern.clone(), term.clone(), binders.clone()));
                self.extend_type(pattern.ty(), term.ty())
            }
            (Kind::App(f, x), Kind::App(g, y)) => {
                self.visit(f, g, binders, work) && self.visit(x, y, binders, work)
            }
            (Kind::Abs(_, body), _) if self.extend_type(pattern.ty(), term.ty()) => {
                let Some(opened) = self.open(term, binders) else { return false };
                let matched = self.visit(body, &opened, binders, work);
                binders.pop();
                matched
            }
            _ => false,
        }
    }

    /// Applies `function` to a new variable, which it adds to `binders`.
    fn open(&self, function: &Term, binders: &mut Vec<Term>) -> Option<Term> {
        let name = function.as_abs().map_or("x", |(name, ..)| name);
        let known = self.values.iter().flatten();
        let avoid: Vec<&Term> = binders.iter().chain([function]).chain(known).collect();
        let variable = fresh_var(name, function.ty().as_fun()?.0, &avoid);
        let body = function.beta_apply(&variable).ok()?;
        binders.push(variable);
        Some(body)
    }

    fn assign(&mut self, place: usize, value: &Term, binders: &[Term]) -> bool {
        if value.loose() > 0 || binders.iter().any(|binder| value.has_free(binder)) {
            return false;
        }
        if let Some(known) = &self.values[place] {
            return known == value;
        }
        self.values[place] = Some(value.clone());
        self.variables[place].ty().matches(value.ty(), &mut self.types)
    }

    /// The instance of a part of the pattern, if all its variables have values.
    fn known(&self, pattern: &Term, binders: &[Term]) -> Option<Term> {
        let has_value = |ty: &Type| self.types.iter().any(|pair| pair.0 == *ty);
        if self.unsolved().any(|v| pattern.has_free(v))
            || !pattern.type_variables().iter().all(has_value)
        {
            return None;
        }
        let (types, terms) = self.substitution().ok()?;
        let instance = pattern.subst(&types, &terms).ok()?.instantiate(binders).ok()?;
        Some(conv::result(&instance, &conv::beta_normalize(&instance).ok()?).clone())
    }

    fn solve_applied(
        &mut self,
        pattern: &Term,
        term: &Term,
        binders: &mut Vec<Term>,
        work: &mut Work,
    ) -> bool {
        let (head, arguments) = pattern.spine();
        let Some(place) = self.place(head) else { return false };
        if let Some(value) = self.values[place].clone() {
            if value.as_abs().is_some()
                && let Some(instance) = self.known(pattern, binders)
            {
                return instance == *term || conv::beta_eta_equal(&instance, term).is_ok();
            }
        } else if let Some(known) =
            arguments.iter().map(|a| self.known(a, binders)).collect::<Option<Vec<_>>>()
        {
            return abstract_over(&known, term)
                .is_ok_and(|value| self.assign(place, &value, binders));
        }
        // With no more to go on, the arguments are matched against the term's last ones.
        let mut rest = term;
        for argument in arguments.iter().rev() {
            let Some((function, last)) = rest.as_app() else { return false };
            if !self.visit(argument, last, binders, work) {
                return false;
            }
            rest = function;
        }
        self.assign(place, rest, binders)
    }
}

/// A function that gives `term` when applied to `arguments`, and holds no occurrence of them.
pub fn abstract_over(arguments: &[Term], term: &Term) -> Result<Term> {
    let mut variables: Vec<Term> = Vec::new();
    for argument in arguments {
        let is_usable = argument.as_var().is_some() && !variables.contains(argument);
        let avoid: Vec<&Term> = variables.iter().chain(arguments).chain([term]).collect();
        variables.push(if is_usable {
            argument.clone()
        } else {
            fresh_var("x", argument.ty(), &avoid)
        });
    }
    let variable_for =
        &mut |part: &Term| Some(variables[arguments.iter().position(|a| a == part)?].clone());
    let mut body = if variables == arguments { term.clone() } else { term.replace(variable_for)? };
    while let (Some((f, x)), Some(last)) = (body.as_app(), variables.last())
        && x == last
        && !f.has_free(last)
    {
        body = f.clone();
        variables.pop();
    }
    Term::abs_all(&variables, &body)
}
