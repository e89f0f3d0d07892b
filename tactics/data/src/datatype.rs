//! A datatype at one instance, as its facts describe it.

use holm_logic::matching::Match;
use holm_logic::prelude::*;
use holm_logic::{Entry, Space};

use crate::alternatives::{Alternatives, disjuncts};

/// A datatype at one instance of its parameters. Constructors go by their number.
#[derive(Clone)]
pub struct Datatype {
    env: Env,
    entry: Entry,
    ty: Type,
    constructors: Vec<Name>,
    cases: Fact,
    /// `exists xs, t = C xs` for each constructor.
    clauses: Vec<Term>,
}

/// Some value of type `ty`.
pub fn arbitrary(ty: &Type) -> Result<Term> {
    connective::select(&Term::lambda("x", ty, &connective::truth())?)
}

/// Variables like `wanted`, renamed apart from each other and from those of `avoid`.
pub fn fresh_variables(wanted: &[Term], avoid: &[Term]) -> Vec<Term> {
    let mut taken = avoid.to_vec();
    for variable in wanted {
        taken.push(fresh_var(variable.as_var().map_or("x", |name| name), variable.ty(), &taken));
    }
    taken.split_off(avoid.len())
}

/// The entry of the type operator of `ty`, and the full names of its constructors.
fn constructor_names<'e>(env: &'e Env, ty: &Type) -> Option<(&'e Entry, &'e str)> {
    let entry = env.type_entry(ty.as_app()?.0)?;
    Some((entry, env.tag_of(entry, "constructors")?))
}

/// `⊢ (C xs = D ys) = false`, if `equation` has different constructors on its sides.
pub fn distinguish(env: &Env, equation: &Term) -> Result<Option<Thm>> {
    let Some((left, right)) = equation.as_eq() else { return Ok(None) };
    let (Some(c), Some(d)) = (left.head().as_const(), right.head().as_const()) else {
        return Ok(None);
    };
    let is_listed = |(_, names): (_, &str)| {
        [c, d].iter().all(|constant| names.split(' ').any(|name| *name == **constant.name()))
    };
    if c == d || !constructor_names(env, left.ty()).is_some_and(is_listed) {
        return Ok(None);
    }
    Datatype::of(env, left.ty()).map_or(Ok(None), |datatype| datatype.distinguish(left, right))
}

impl Datatype {
    /// The datatype that `ty` is. Nothing is replayed.
    pub fn of(env: &Env, ty: &Type) -> Option<Self> {
        let (entry, names) = constructor_names(env, ty)?;
        let last = |name: &str| name.rsplit('.').next().unwrap_or(name).into();
        let constructors: Vec<Name> = names.split(' ').map(last).collect();
        let cases = env.type_fact(ty.as_app()?.0, "cases")?;
        let (subject, claim) = cases.stripped().ok()?;
        let mut types = Vec::new();
        subject.first()?.ty().matches(ty, &mut types);
        let claim = claim.subst(&types, &[]).ok()?;
        let clauses = disjuncts(&claim, constructors.len()).ok()?.into_iter().cloned().collect();
        let (env, entry, ty) = (env.clone(), entry.clone(), ty.clone());
        Some(Self { env, entry, ty, constructors, cases, clauses })
    }

    /// The type.
    pub fn ty(&self) -> &Type {
        &self.ty
    }

    /// The constructors' names, without the type's.
    pub fn constructors(&self) -> &[Name] {
        &self.constructors
    }

    /// The fact `T.role`.
    pub fn fact(&self, role: &str) -> Result<Fact> {
        self.named_fact(&format!("{}.{role}", self.entry.name()))
    }

    fn named_fact(&self, name: &str) -> Result<Fact> {
        let entry = self.env.companion(&self.entry, Space::Fact, name);
        entry.ok_or_else(|| error!("the fact `{name}` is missing"))?.fact()
    }

    /// The equations of the size of this type, and of the sizes of the types that it is nested in.
    pub fn size_equations(&self) -> Result<Vec<Fact>> {
        let names = self.env.tag_of(&self.entry, "sizes").map_or("", |names| names);
        names.split_whitespace().map(|name| self.named_fact(name)).collect()
    }

    /// Variables for a constructor's fields, apart from `avoid`, and the value made of them.
    pub fn pattern(&self, constructor: usize, avoid: &[Term]) -> Result<(Vec<Term>, Term)> {
        let (fields, equation) = self.clauses[constructor].strip_exists(avoid)?;
        let Some((_, value)) = equation.as_eq() else { fail!("{} is not an equation", equation) };
        Ok((fields, value.clone()))
    }

    /// The value that a constructor makes of `fields`.
    pub fn construct(&self, constructor: usize, fields: &[Term]) -> Result<Term> {
        let (variables, pattern) = self.pattern(constructor, &[])?;
        let values: Vec<_> = variables.into_iter().zip(fields.iter().cloned()).collect();
        Ok(pattern.subst(&[], &values)?)
    }

    /// The constructor and fields of `value`, if it is written as a constructor's pattern.
    pub fn view(&self, value: &Term) -> Option<(usize, Vec<Term>)> {
        let head = value.head().as_const()?;
        let constructor = self.clauses.iter().position(|mut clause| {
            while let Some((.., body)) = clause.as_exists().and_then(Term::as_abs) {
                clause = body;
            }
            clause.as_eq().is_some_and(|(_, pattern)| pattern.head().as_const() == Some(head))
        })?;
        let (fields, pattern) = self.pattern(constructor, &[]).ok()?;
        let mut found = Match::new(&fields, &self.ty.variables());
        found.extend(&pattern, value).then_some(())?;
        Some((constructor, found.values().iter().cloned().collect::<Option<_>>()?))
    }

    /// `⊢ subject = C1 \/ (exists x y, subject = C2 x y) \/ ..`
    pub fn exhaust(&self, subject: &Term) -> Result<Thm> {
        self.cases.apply(&[subject], &[])
    }

    /// The cases of `subject`, each with a condition `subject = C xs` and variables apart from `avoid`.
    pub fn cases(&self, subject: &Term, avoid: &[Term]) -> Result<Alternatives> {
        Alternatives::fresh(self.exhaust(subject)?, self.clauses.len(), avoid)
    }

    fn case_equation(&self, constructor: usize) -> Result<Fact> {
        self.fact(&format!("case_{}", self.constructors[constructor]))
    }

    /// The constant `T.case`.
    pub fn case_constant(&self) -> Result<Const> {
        let equation = self.case_equation(0)?;
        let head = equation.stripped()?.1.as_eq().and_then(|(left, _)| left.head().as_const());
        head.cloned().ok_or_else(|| error!("{} is no equation of a `match`", equation.claim()))
    }

    /// `match subject with ..`, where `branch` gives the value for a constructor and its fields.
    /// The fields are apart from `avoid`.
    pub fn case(
        &self,
        subject: &Term,
        avoid: &[Term],
        mut branch: impl FnMut(usize, &[Term]) -> Result<Term>,
    ) -> Result<Term> {
        let mut arguments = vec![subject.clone()];
        for constructor in 0..self.clauses.len() {
            let (fields, _) = self.pattern(constructor, avoid)?;
            arguments.push(Term::abs_all(&fields, &branch(constructor, &fields)?)?);
        }
        self.case_constant()?.call(&arguments)
    }

    /// `⊢ T.case (C xs) b1 .. bN = bi xs`, with the redexes of `bi xs` reduced.
    pub fn reduce(&self, term: &Term, constructor: usize) -> Result<Thm> {
        let equation = self.case_equation(constructor)?;
        let (variables, claim) = equation.stripped()?;
        let mut found = Match::new(variables, &[]);
        if !claim.as_eq().is_some_and(|(left, _)| found.extend(left, term)) {
            fail!("{} is no instance of the left side of {}", term, claim);
        }
        let (types, terms) = found.substitution()?;
        let chosen = equation.rule(0)?.subst(&types, &terms)?;
        if self.clauses[constructor].as_exists().is_none() {
            return Ok(chosen);
        }
        let reduced = conv::beta_head(chosen.rhs()?)?;
        conv::equation(term, conv::then(Some(chosen), reduced)?)
    }

    /// From `C xs = D ys`, derives that a `match` gives the same for both.
    fn observe(
        &self,
        equation: &Thm,
        constructors: [usize; 2],
        branch: impl FnMut(usize, &[Term]) -> Result<Term>,
    ) -> Result<Thm> {
        let test = self.case(equation.lhs()?, &[equation.concl().clone()], branch)?;
        let same = crate::replace_subject(&test, equation)?;
        let left = self.reduce(same.lhs()?, constructors[0])?;
        Ok(left.sym()?.trans(&same)?.trans(&self.reduce(same.rhs()?, constructors[1])?)?)
    }

    /// `⊢ (left = right) = false`, if they are made by different constructors.
    pub fn distinguish(&self, left: &Term, right: &Term) -> Result<Option<Thm>> {
        let (Some((c, _)), Some((d, _))) = (self.view(left), self.view(right)) else {
            return Ok(None);
        };
        if c == d {
            return Ok(None);
        }
        let equation = left.equals(right)?;
        let is_left = |constructor, _: &[Term]| Ok(connective::boolean(constructor == c));
        let absurd = self.observe(&Thm::assume(&equation)?, [c, d], is_left)?;
        absurd.eq_mp(&Thm::truth())?.refutes(&equation).map(Some)
    }

    /// From `C xs = C ys`, derives `x = y` for each field. `None` if `equation` has another form.
    pub fn inject(&self, equation: &Thm) -> Result<Option<Vec<Thm>>> {
        let (left, right) = equation.sides()?;
        let (Some((c, xs)), Some((d, _))) = (self.view(left), self.view(right)) else {
            return Ok(None);
        };
        if c != d || xs.is_empty() {
            return Ok((c == d).then(Vec::new));
        }
        let has_fields = |constructor, fields: &[Term]| {
            let compared = xs.iter().zip(fields).filter(|_| constructor == c);
            connective::conjunction(
                &compared.map(|(x, y)| x.equals(y)).collect::<Result<Vec<_>, _>>()?,
            )
        };
        let same = xs.iter().map(Thm::refl).collect::<Result<Vec<_>, _>>()?;
        self.observe(equation, [c, c], has_fields)?
            .eq_mp(&Thm::and_all(&same)?)?
            .conjuncts()
            .map(Some)
    }

    /// Defines a function on this instance by one `match`.
    pub fn define(
        &self,
        name: &str,
        branch: impl FnMut(usize, &[Term]) -> Result<Term>,
    ) -> Result<Const> {
        let subject = Term::var("t", &self.ty);
        let body = self.case(&subject, std::slice::from_ref(&subject), branch)?;
        Ok(Const::define(name, &Term::abs(&subject, &body)?)?)
    }

    /// `⊢ function value = ..`, for a function from [`Datatype::define`] and a constructor's value.
    pub fn evaluate(&self, function: &Const, constructor: usize, value: &Term) -> Result<Thm> {
        let unfolded = conv::unfold(&function.call(&[value])?)?;
        Ok(unfolded.trans(&self.reduce(unfolded.rhs()?, constructor)?)?)
    }
}
