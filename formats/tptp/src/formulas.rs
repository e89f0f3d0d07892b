//! Types, terms and formulas.

use holm_logic::certificate::limited;
use holm_logic::number::Number;
use holm_logic::prelude::*;

use crate::arithmetic;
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

/// The binary connective `name` between two formulas.
fn connect(name: &str, p: &Term, q: &Term) -> Result<Term> {
    match name {
        "&" => p.and(q),
        "|" => p.or(q),
        "=>" => p.implies(q),
        "<=" => q.implies(p),
        "<=>" => Ok(p.equals(q)?),
        "<~>" => p.equals(q)?.not(),
        "~|" => p.or(q)?.not(),
        "~&" => p.and(q)?.not(),
        _ => fail!("`{name}` cannot stand between formulas"),
    }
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

    /// Runs `read` one level deeper, and gives its errors the place of `written`.
    fn within<T>(
        &mut self,
        written: &Expr,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.depth += 1;
        let result = match self.depth > DEPTH_LIMIT {
            true => Err(error!("this is nested more than {DEPTH_LIMIT} deep")),
            false => interrupt::check().and_then(|()| read(self)),
        };
        self.depth -= 1;
        result.map_err(|error| error.at(written.span.clone()))
    }

    fn ty(&mut self, written: &Expr) -> Result<Type> {
        self.within(written, |this| match (&written.form, written.name()) {
            (_, Some("$i")) => Ok(individual()),
            (_, Some("$o")) => Ok(Type::bool()),
            (_, Some(name @ ("$int" | "$rat" | "$real"))) => {
                this.mentioned.insert(name.into());
                if name == "$int" { Number::Int } else { Number::Real }.ty()
            }
            (_, Some(name)) if this.sorts.contains(name) => Ok(Type::var(name)),
            (_, Some(name)) if name != "$tType" => fail!("the type `{name}` is not declared"),
            (Form::Chain(first, rest), _) if rest.iter().all(|link| link.0 == ">") => {
                let mut parts = match &first.form {
                    Form::Chain(first, rest) if rest.iter().all(|link| link.0 == "*") => {
                        operands(first, rest)
                    }
                    _ => vec![&**first],
                };
                parts.extend(rest.iter().map(|link| &link.1));
                let types =
                    parts.into_iter().map(|part| this.ty(part)).collect::<Result<Vec<_>>>()?;
                limited(&Type::curried(&types[..types.len() - 1], &types[types.len() - 1]))
            }
            _ => fail!("expected a type such as `($i * $int) > $o`; polymorphism is not supported"),
        })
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
    fn term(&mut self, written: &Expr, is_formula: bool) -> Result<Term> {
        let is_untyped = matches!(self.dialect, Dialect::Clause | Dialect::Untyped);
        self.within(written, |this| match &written.form {
            Form::Variable(name) => this.variable(name),
            Form::Number(text) if is_untyped => Ok(Term::var(*text, &individual())),
            Form::Number(text) => this.numeral(text),
            Form::Object(text) => {
                let object = Term::var(*text, &individual());
                if !this.objects.contains(&object) && this.objects.len() <= OBJECT_LIMIT {
                    this.objects.push(object.clone());
                }
                Ok(object)
            }
            Form::Call(name, arguments) => this.call(name, &Vec::from_iter(arguments), is_formula),
            Form::Chain(first, rest) => this.chain(rest, &operands(first, rest), is_formula),
            Form::Binding(binder, variables, body) => this.binding(binder, variables, body),
            Form::Typed(..) | Form::List(_) => {
                fail!("expected a term or a formula; tuples are not supported")
            }
        })
    }

    fn variable(&mut self, name: &str) -> Result<Term> {
        match self.position(name) {
            Some(position) => Ok(self.scope[position].clone()),
            None if self.dialect == Dialect::Clause => Ok(self.bind(name, &individual())),
            None => fail!("no quantifier binds `{name}`"),
        }
    }

    fn chain(&mut self, links: &[(&str, Expr)], parts: &[&Expr], is_formula: bool) -> Result<Term> {
        let name = links[0].0;
        if let Some((other, _)) =
            links[1..].iter().find(|link| link.0 != name || !["&", "|", "@"].contains(&name))
        {
            fail!("`{other}` after `{name}` needs parentheses");
        }
        match (name, parts[0].name()) {
            ("@", Some(head)) => self.call(head, &parts[1..], is_formula),
            ("@", None) => {
                let function = self.term(parts[0], false)?;
                self.applied(function, &parts[1..])
            }
            _ => {
                let formulas = parts.iter().map(|part| self.expect(part, &Type::bool()));
                let mut formulas = formulas.collect::<Result<Vec<_>>>()?;
                let last = formulas.remove(parts.len() - 1);
                formulas.iter().try_rfold(last, |right, left| connect(name, left, &right))
            }
        }
    }

    fn applied(&mut self, function: Term, arguments: &[&Expr]) -> Result<Term> {
        arguments.iter().try_fold(function, |function, written| match function.ty().as_fun() {
            Some((domain, _)) => Ok(function.app(&self.expect(written, domain)?)?),
            None => Err(error!("this is one argument too many").at(written.span.clone())),
        })
    }

    fn call(&mut self, name: &str, arguments: &[&Expr], is_formula: bool) -> Result<Term> {
        if let Some(symbol) = self.symbols.get(name) {
            return self.applied(symbol.clone(), arguments);
        }
        let bool = Type::bool();
        match (name, arguments) {
            ("$true" | "$false", []) => Ok(connective::boolean(name == "$true")),
            ("~", [p]) => self.expect(p, &bool)?.not(),
            ("~", []) => Ok(connective::with(|c| c.not.term())),
            ("=" | "!=", [a, b]) => {
                let left = self.term(a, false)?;
                let equation = left.equals(&self.expect(b, left.ty())?)?;
                if name == "=" { Ok(equation) } else { equation.not() }
            }
            ("!!" | "??", [predicate]) => {
                let predicate = self.term(predicate, false)?;
                connective::with(|c| {
                    if name == "!!" { &c.forall } else { &c.exists }.call(&[predicate])
                })
            }
            ("$ite" | "$ite_f" | "$ite_t", [test, yes, no]) => {
                let (test, yes) = (self.expect(test, &bool)?, self.term(yes, is_formula)?);
                connective::ite(&test, &yes, &self.expect(no, yes.ty())?)
            }
            (_, [first, rest @ ..]) if name.starts_with('$') && name != "$let" => {
                let mut values = vec![self.term(first, false)?];
                for other in rest {
                    values.push(self.expect(other, &values[0].ty().clone())?);
                }
                match name {
                    "$distinct" => connective::conjunction(&differ_pairwise(&values)?),
                    _ => {
                        self.mentioned.insert(name.into());
                        arithmetic::operation(name, &values)
                    }
                }
            }
            _ if name.starts_with(['$', '=', '!', '?']) => {
                fail!("`{name}` with {} arguments is not supported", arguments.len())
            }
            _ if !name.starts_with(|c: char| c == '\'' || c.is_ascii_lowercase()) => {
                let [p, q] = ["$p", "$q"].map(|name| Term::var(name, &bool));
                let body = connect(name, &p, &q)?;
                self.applied(Term::abs_all(&[p, q], &body)?, arguments)
            }
            _ if self.dialect == Dialect::HigherOrder => fail!("`{name}` is not declared"),
            _ => {
                let result = if is_formula { bool } else { individual() };
                let ty = Type::curried(&vec![individual(); arguments.len()], &result);
                self.applied(Term::var(name, &ty), arguments)
            }
        }
    }

    fn binding(&mut self, binder: &str, written: &[Expr], body: &Expr) -> Result<Term> {
        if self.dialect == Dialect::Clause {
            fail!("a clause has no quantifiers");
        }
        self.is_higher_order |= !["!", "?"].contains(&binder);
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
            self.is_higher_order |= variable.ty().as_fun().is_some();
            if ty.and_then(Expr::name) == Some("$rat") {
                guards.push(arithmetic::is_rational(&variable)?);
            }
        }
        let body =
            if binder == "^" { self.term(body, false)? } else { self.expect(body, &Type::bool())? };
        let variables = self.unbind(outer);
        interrupt::check()?;
        match (binder, &variables[..]) {
            ("!", _) => connective::forall(&variables, &connective::implication(&guards, &body)?),
            ("?", _) => connective::exists(
                &variables,
                &connective::conjunction(&[guards, vec![body]].concat())?,
            ),
            ("^", _) => Term::abs_all(&variables, &body),
            ("@+", [variable]) => connective::select(&Term::abs(variable, &body)?),
            _ => fail!("`{binder}` with these variables is not supported"),
        }
    }
}

fn operands<'e, 'a>(first: &'e Expr<'a>, rest: &'e [(&str, Expr<'a>)]) -> Vec<&'e Expr<'a>> {
    [first].into_iter().chain(rest.iter().map(|link| &link.1)).collect()
}
