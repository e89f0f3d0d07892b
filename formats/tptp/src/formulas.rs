//! Types, terms and formulas.

use holm_logic::certificate::limited;
use holm_logic::number::Number;
use holm_logic::prelude::*;

use crate::arithmetic;
use crate::connectives::{close, connect, connect_all, operator, quantified};
use crate::syntax::{Expr, Form};

/// How deep formulas may nest. They are read by recursion, which must fit a worker's stack.
const DEPTH_LIMIT: usize = 125_000;
/// Each pair of distinct objects takes a hypothesis.
const OBJECT_LIMIT: usize = 500;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Dialect {
    /// Its variables need no quantifier.
    Clause,
    #[default]
    Untyped,
    Typed,
    HigherOrder,
}

/// What has been declared, and the variables in scope.
#[derive(Default)]
pub struct Signature {
    sorts: Set<String>,
    symbols: Map<String, Term>,
    objects: Vec<Term>,
    /// The terms, some of them functions, whose values are of the sort `$rat`.
    pub rationals: Vec<Term>,
    /// The number types and the arithmetic functions that occur.
    pub mentioned: Set<String>,
    is_higher_order: bool,
    dialect: Dialect,
    scope: Vec<Term>,
    /// Where in the scope each name stands, innermost last.
    positions: Map<String, Vec<usize>>,
    depth: usize,
}

fn individual() -> Type {
    Type::var("$i")
}

fn show(ty: &Type) -> String {
    match (ty.kind(), Number::of(ty)) {
        (TypeKind::Var(name), _) => name.to_string(),
        (TypeKind::Fun(domain, range), _) => format!("({} > {})", show(domain), show(range)),
        (_, Some(Number::Int)) => "$int".into(),
        (_, Some(_)) => "$real".into(),
        _ => "$o".into(),
    }
}

fn require(term: Term, ty: &Type, written: &Expr) -> Result<Term> {
    match term.ty() == ty {
        true => Ok(term),
        false => Err(error!("this has the type {}, not {}", show(term.ty()), show(ty))
            .at(written.span.clone())),
    }
}

fn differ_pairwise(terms: &[Term]) -> Result<Vec<Term>> {
    if terms.len() > OBJECT_LIMIT {
        fail!("more than {OBJECT_LIMIT} distinct objects are not supported");
    }
    let pairs = terms.iter().enumerate().flat_map(|(n, a)| terms[..n].iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| b.equals(a)?.not()).collect()
}

impl Signature {
    /// What holds of the distinct objects and of the rational numbers.
    pub fn background(&self) -> Result<Vec<Term>> {
        let mut facts = differ_pairwise(&self.objects)?;
        let has = |word: &str| self.mentioned.contains(word);
        if has("$rat") && self.is_higher_order {
            fail!("`$rat` is not supported together with THF");
        } else if has("$quotient")
            && (has("$rat") || has("$to_rat"))
            && (has("$real") || has("$to_real"))
        {
            // The two types would share their quotients by zero.
            fail!("`$quotient` is not supported in a problem with both `$rat` and `$real`");
        } else if has("$rat") {
            facts.extend(arithmetic::rational_facts(&self.rationals)?);
        }
        Ok(facts)
    }

    fn enter(&mut self, dialect: Dialect) {
        self.dialect = dialect;
        self.is_higher_order |= dialect == Dialect::HigherOrder;
    }

    pub fn declare(&mut self, dialect: Dialect, declaration: &Expr) -> Result<()> {
        self.enter(dialect);
        let Form::Typed(symbol, written) = &declaration.form else {
            fail!("expected `name : type`")
        };
        let (Form::Call(..), Some(name)) = (&symbol.form, symbol.name()) else {
            fail!("expected `name : type`")
        };
        if !name.starts_with(|c: char| c == '\'' || c.is_ascii_lowercase()) {
            fail!("`{name}` cannot be declared");
        } else if written.name() == Some("$tType") {
            self.sorts.insert(name.into());
            return Ok(());
        }
        let symbol = Term::var(name, &self.ty(written)?);
        if self.symbols.insert(name.into(), symbol.clone()).is_some_and(|old| old != symbol) {
            fail!("`{name}` has another type already");
        }
        let result = if let Form::Chain(_, rest) = &written.form {
            &rest[rest.len() - 1].1
        } else {
            &**written
        };
        self.rationals.extend((result.name() == Some("$rat")).then_some(symbol));
        Ok(())
    }

    /// Goes one level deeper.
    fn descend(&mut self, written: &Expr) -> Result<()> {
        self.depth += 1;
        if self.depth > DEPTH_LIMIT {
            return Err(
                error!("this is nested more than {DEPTH_LIMIT} deep").at(written.span.clone())
            );
        }
        interrupt::check()
    }

    /// Comes back with the result for `written`, and gives an error its place.
    fn ascend<T>(&mut self, written: &Expr, result: Result<T>) -> Result<T> {
        self.depth -= 1;
        result.map_err(|error| error.at(written.span.clone()))
    }

    fn ty(&mut self, written: &Expr) -> Result<Type> {
        self.descend(written)?;
        let result = match &written.form {
            Form::Chain(first, rest) if rest.iter().all(|link| link.0 == ">") => {
                self.function_type(first, rest)
            }
            _ => self.sort(written.name()),
        };
        self.ascend(written, result)
    }

    fn sort(&mut self, name: Option<&str>) -> Result<Type> {
        match name {
            Some("$i") => Ok(individual()),
            Some("$o") => Ok(Type::bool()),
            Some(name @ ("$int" | "$rat" | "$real")) => {
                self.mentioned.insert(name.into());
                if name == "$int" { Number::Int } else { Number::Real }.ty()
            }
            Some(name) if self.sorts.contains(name) => Ok(Type::var(name)),
            Some(name) if name != "$tType" => fail!("the type `{name}` is not declared"),
            _ => fail!("expected a type such as `($i * $int) > $o`; polymorphism is not supported"),
        }
    }

    fn function_type(&mut self, first: &Expr, rest: &[(&str, Expr)]) -> Result<Type> {
        let mut parts = match &first.form {
            Form::Chain(first, rest) if rest.iter().all(|link| link.0 == "*") => {
                operands(first, rest)
            }
            _ => vec![first],
        };
        parts.extend(rest.iter().map(|link| &link.1));
        let mut types = Vec::new();
        for part in parts {
            types.push(self.ty(part)?);
        }
        limited(&Type::curried(&types[..types.len() - 1], &types[types.len() - 1]))
    }

    /// A closed formula.
    pub fn formula(&mut self, dialect: Dialect, written: &Expr) -> Result<Term> {
        self.enter(dialect);
        let formula = self.expect(written, &Type::bool())?;
        connective::forall(&self.unbind(0), &formula)
    }

    fn bind(&mut self, name: &str, ty: &Type) -> Term {
        self.positions.entry(name.into()).or_default().push(self.scope.len());
        self.scope.push(Term::var(name, ty));
        Term::var(name, ty)
    }

    /// Takes the variables from this position on out of scope.
    fn unbind(&mut self, outer: usize) -> Vec<Term> {
        let variables = self.scope.split_off(outer);
        for name in variables.iter().filter_map(Term::as_var) {
            self.positions.get_mut(&**name).and_then(Vec::pop);
        }
        variables
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name)?.last().copied()
    }

    fn expect(&mut self, written: &Expr, ty: &Type) -> Result<Term> {
        require(self.term(written, ty.is_bool())?, ty, written)
    }

    /// An undeclared symbol at the top is a predicate if `is_formula`, and else a function.
    ///
    /// The functions through which this recurses keep their frames small.
    fn term(&mut self, written: &Expr, is_formula: bool) -> Result<Term> {
        self.descend(written)?;
        let result = match &written.form {
            Form::Call(name, arguments) => self.call(name, &Vec::from_iter(arguments), is_formula),
            Form::Chain(first, rest) => self.chain(rest, &operands(first, rest), is_formula),
            Form::Binding(binder, variables, body) => self.binding(binder, variables, body),
            leaf => self.leaf(leaf),
        };
        self.ascend(written, result)
    }

    fn leaf(&mut self, form: &Form) -> Result<Term> {
        let is_untyped = matches!(self.dialect, Dialect::Clause | Dialect::Untyped);
        match form {
            Form::Variable(name) => self.variable(name),
            Form::Number(text) if is_untyped => Ok(Term::var(*text, &individual())),
            Form::Number(text) => self.numeral(text),
            Form::Object(text) => {
                let object = Term::var(*text, &individual());
                if !self.objects.contains(&object) && self.objects.len() <= OBJECT_LIMIT {
                    self.objects.push(object.clone());
                }
                Ok(object)
            }
            _ => fail!("expected a term or a formula; tuples are not supported"),
        }
    }

    fn variable(&mut self, name: &str) -> Result<Term> {
        match self.position(name) {
            Some(position) => Ok(self.scope[position].clone()),
            None if self.dialect == Dialect::Clause => Ok(self.bind(name, &individual())),
            None => fail!("no quantifier binds `{name}`"),
        }
    }

    fn chain(&mut self, links: &[(&str, Expr)], parts: &[&Expr], is_formula: bool) -> Result<Term> {
        match (operator(links)?, parts[0].name()) {
            ("@", Some(head)) => self.call(head, &parts[1..], is_formula),
            ("@", None) => {
                let function = self.term(parts[0], false)?;
                self.applied(function, &parts[1..])
            }
            (name, _) => {
                self.all(parts, &Type::bool()).and_then(|formulas| connect_all(name, formulas))
            }
        }
    }

    fn all(&mut self, written: &[&Expr], ty: &Type) -> Result<Vec<Term>> {
        let mut terms = Vec::new();
        for each in written {
            terms.push(self.expect(each, ty)?);
        }
        Ok(terms)
    }

    fn applied(&mut self, mut function: Term, arguments: &[&Expr]) -> Result<Term> {
        for written in arguments {
            let too_many = || error!("this is one argument too many").at(written.span.clone());
            let argument = self.expect(written, function.ty().as_fun().ok_or_else(too_many)?.0)?;
            function = function.apply(&[argument])?;
        }
        Ok(function)
    }

    fn call(&mut self, name: &str, arguments: &[&Expr], is_formula: bool) -> Result<Term> {
        match (name, arguments) {
            ("=" | "!=", [a, b]) => self.equation(name == "=", a, b),
            ("!!" | "??", [predicate]) => {
                self.term(predicate, false).and_then(|own| quantified(name, own))
            }
            ("$ite" | "$ite_f" | "$ite_t", [test, yes, no]) => {
                self.choice([test, yes, no], is_formula)
            }
            (_, [first, rest @ ..]) if name.starts_with('$') && name != "$let" => {
                self.defined(name, first, rest)
            }
            _ => {
                let function = self.function(name, arguments.len(), is_formula)?;
                self.applied(function, arguments)
            }
        }
    }

    fn equation(&mut self, holds: bool, a: &Expr, b: &Expr) -> Result<Term> {
        let left = self.term(a, false)?;
        let equation = left.equals(&self.expect(b, left.ty())?)?;
        if holds { Ok(equation) } else { equation.not() }
    }

    fn choice(&mut self, [test, yes, no]: [&Expr; 3], is_formula: bool) -> Result<Term> {
        let (test, yes) = (self.expect(test, &Type::bool())?, self.term(yes, is_formula)?);
        connective::ite(&test, &yes, &self.expect(no, yes.ty())?)
    }

    /// One of TPTP's own functions, all of whose arguments have one type.
    fn defined(&mut self, name: &str, first: &Expr, rest: &[&Expr]) -> Result<Term> {
        let first = self.term(first, false)?;
        let mut values = self.all(rest, first.ty())?;
        values.insert(0, first);
        if name == "$distinct" {
            return differ_pairwise(&values).and_then(|pairs| connective::conjunction(&pairs));
        }
        self.mentioned.insert(name.into());
        arithmetic::operation(name, &values)
    }

    /// What a symbol or a connective stands for, where it has this many arguments.
    fn function(&self, name: &str, arity: usize, is_formula: bool) -> Result<Term> {
        let bool = Type::bool();
        match (self.symbols.get(name), name) {
            (Some(symbol), _) => Ok(symbol.clone()),
            (_, "$true" | "$false") => Ok(connective::boolean(name == "$true")),
            (_, "~") => Ok(connective::with(|c| c.not.term())),
            _ if name.starts_with(['$', '=', '!', '?']) => {
                fail!("`{name}` with {arity} arguments is not supported")
            }
            _ if !name.starts_with(|c: char| c == '\'' || c.is_ascii_lowercase()) => {
                let [p, q] = ["$p", "$q"].map(|name| Term::var(name, &bool));
                let body = connect(name, &p, &q)?;
                Term::abs_all(&[p, q], &body)
            }
            _ if self.dialect == Dialect::HigherOrder => fail!("`{name}` is not declared"),
            _ => {
                let result = if is_formula { bool } else { individual() };
                Ok(Term::var(name, &Type::curried(&vec![individual(); arity], &result)))
            }
        }
    }

    fn binding(&mut self, binder: &str, written: &[Expr], body: &Expr) -> Result<Term> {
        self.is_higher_order |= !["!", "?"].contains(&binder);
        let (outer, guards) = (self.scope.len(), self.bind_all(written)?);
        let body =
            if binder == "^" { self.term(body, false) } else { self.expect(body, &Type::bool()) }?;
        close(binder, &self.unbind(outer), guards, body)
    }

    /// Brings a binder's variables into scope. Returns what is known of those that are rational.
    fn bind_all(&mut self, written: &[Expr]) -> Result<Vec<Term>> {
        if self.dialect == Dialect::Clause {
            fail!("a clause has no quantifiers");
        }
        let (outer, mut guards) = (self.scope.len(), Vec::new());
        for declared in written {
            let (variable, ty) = match &declared.form {
                Form::Typed(variable, ty) => (&**variable, Some(&**ty)),
                _ => (declared, None),
            };
            let Form::Variable(name) = variable.form else {
                return Err(error!("expected a variable").at(variable.span.clone()));
            };
            if self.position(name).is_some_and(|position| position >= outer) {
                return Err(error!("`{name}` is in this list twice").at(variable.span.clone()));
            }
            let sort = ty.map_or(Ok(individual()), |ty| self.ty(ty))?;
            let variable = self.bind(name, &sort);
            self.is_higher_order |= sort.as_fun().is_some();
            if ty.and_then(Expr::name) == Some("$rat") {
                guards.push(arithmetic::is_rational(&variable)?);
            }
        }
        Ok(guards)
    }
}

fn operands<'e, 'a>(first: &'e Expr<'a>, rest: &'e [(&str, Expr<'a>)]) -> Vec<&'e Expr<'a>> {
    [first].into_iter().chain(rest.iter().map(|link| &link.1)).collect()
}
