//! From terms to code: what each constant and symbol means.

use std::rc::Rc;

use holm_data::{SplitKind, fresh_variables};
use holm_formats::smtlib::Semantics;
use holm_logic::number::Number;
use holm_logic::prelude::*;
use holm_logic::{Origin, Space};

use super::code::{Code, Node};
use super::primitive::Primitive;
use super::sorts::{SET, Sort};
use super::value::{UNKNOWN, Value};
use super::{Definition, Machine};

#[derive(Clone)]
pub enum Meaning {
    /// A connective, a quantifier or equality.
    Logical,
    Value(Value),
    /// A free variable that the model gives a value.
    Free,
    Constructor(usize),
    Tester(usize),
    Selector(usize, usize),
    Case,
    /// The map into a type made by `typedef`, with that type's predicate.
    Abstraction(Term),
    /// Applies the argument in the first place to the one in the second.
    Lookup(usize, usize),
    /// `trigger t p`, which is `p`.
    Second,
    Member,
    /// See [`Code::Census`].
    Census(Type, fn(usize) -> Value),
    Primitive(Primitive),
    Defined(usize),
}

/// `term`, which speaks of a constant at the type `generic`, at the constant's type `actual`.
fn at_type(term: &Term, generic: &Type, actual: &Type) -> Option<Term> {
    let mut types = Vec::new();
    generic.matches(actual, &mut types).then(|| term.subst(&types, &[]).ok())?
}

/// The parameters and the body of the constant `head`, at its type, as its `def` wrote them.
pub fn equation(env: &Env, head: &Term) -> Option<(Vec<Term>, Term)> {
    let fact = env.constant_fact(head.as_const()?, "")?;
    let own = fact.claim().as_eq()?.0.head();
    let claim =
        at_type(fact.claim(), own.ty(), head.ty()).filter(|_| own.as_const() == head.as_const())?;
    let (left, body) = claim.as_eq()?;
    let parameters: Vec<Term> = left.spine().1.into_iter().cloned().collect();
    (claim.free_vars() == parameters).then(|| (parameters, body.clone()))
}

/// The closed `fun` that the constant `head` is equal to, as its `def` wrote it.
pub fn definition(env: &Env, head: &Term) -> Option<Term> {
    let (parameters, body) = equation(env, head)?;
    Term::abs_all(&parameters, &body).ok()
}

/// The inductive predicate `head`, as "one of its rules applies".
fn by_rules(env: &Env, head: &Term) -> Option<Term> {
    let entry = env.constant_entry(head.as_const()?)?;
    let mut rules = Vec::new();
    for name in env.tag_of(entry, "rules")?.split_whitespace() {
        let fact = env.companion(entry, Space::Fact, name)?.fact().ok()?;
        let claim = &fact.stripped().ok()?.1;
        rules.push(at_type(claim, claim.strip_imp().1.head().ty(), head.ty())?);
    }
    let arguments: Vec<Term> = head.ty().uncurry().0.iter().map(|ty| Term::var("x", ty)).collect();
    let arguments = fresh_variables(&arguments, &rules);
    let applies = |rule: &Term| -> Result<Term> {
        let (premises, conclusion) = rule.strip_imp();
        let (own, patterns) = conclusion.spine();
        if own != head || patterns.len() != arguments.len() {
            fail!("{} is no rule for {}", rule, head);
        }
        let (mut renamed, mut conditions) = (Vec::<(Term, Term)>::new(), Vec::new());
        for (argument, pattern) in arguments.iter().zip(patterns) {
            match pattern.as_var().is_some() && renamed.iter().all(|(old, _)| old != pattern) {
                true => renamed.push((pattern.clone(), argument.clone())),
                false => conditions.push(argument.equals(pattern)?),
            }
        }
        conditions.extend(premises.into_iter().cloned());
        let body = connective::conjunction(&conditions)?.subst(&[], &renamed)?;
        let mut hidden = body.free_vars();
        hidden.retain(|variable| !arguments.contains(variable));
        connective::exists(&hidden, &body)
    };
    let cases = rules.iter().map(applies).collect::<Result<Vec<_>>>().ok()?;
    Term::abs_all(&arguments, &connective::disjunction(&cases).ok()?).ok()
}

impl Machine {
    pub fn compile(&mut self, term: &Term) -> Rc<Node> {
        if let Some(node) = self.compiled.get(term) {
            node.is_kept.set(!node.code.is_immediate());
            return node.clone();
        }
        let node =
            Node::new(self.code(term).unwrap_or(Code::Value(UNKNOWN)), term.loose() as usize);
        self.compiled.entry(term.clone()).or_insert(node).clone()
    }

    /// The `fun` that a closure was made from, if it depends on nothing that a model chooses.
    pub fn source(&mut self, function: &Value) -> Option<Term> {
        let Value::Closure(closure) = function else { return None };
        let is_own = |(_, node): &(&Term, &Rc<Node>)| Rc::ptr_eq(node, &closure.lambda);
        let term = self.compiled.iter().find(is_own)?.0.clone();
        let is_fixed = |own: &Term| matches!(self.meaning(own).0, Meaning::Constructor(_));
        (term.loose() == 0 && term.free_vars().iter().all(is_fixed)).then_some(term)
    }

    fn compile_all(&mut self, terms: &[&Term]) -> Vec<Rc<Node>> {
        terms.iter().map(|term| self.compile(term)).collect()
    }

    fn code(&mut self, term: &Term) -> Option<Code> {
        if let Some(sort) = Number::of(term.ty())
            && let Some(number) = number::as_numeral(term)
        {
            let value = if sort == Number::Real { Value::real(number) } else { Value::Int(number) };
            return Some(Code::Value(value));
        }
        Some(match (term.kind(), term.formula()) {
            (Kind::Bound(index), _) => Code::Bound(*index as usize),
            (Kind::Abs(_, body), _) => {
                Code::Lambda(term.ty().as_fun()?.0.clone(), self.compile(body))
            }
            (_, Formula::True) => Code::Value(Value::Bool(true)),
            (_, Formula::False) => Code::Value(Value::Bool(false)),
            (_, Formula::Not(p)) => Code::Not(self.compile(p)),
            (_, Formula::And(p, q)) => Code::Junction(false, [self.compile(p), self.compile(q)]),
            (_, Formula::Or(p, q)) => Code::Junction(true, [self.compile(p), self.compile(q)]),
            (_, Formula::Imp(p, q)) => {
                let fails = Node::new(Code::Not(self.compile(p)), p.loose() as usize);
                Code::Junction(true, [fails, self.compile(q)])
            }
            (_, Formula::Eq(a, b)) if a == b => Code::Value(Value::Bool(true)),
            (_, Formula::Eq(a, b)) => Code::Equal([self.compile(a), self.compile(b)]),
            (_, Formula::Ite(test, yes, no)) => {
                Code::Branch(self.compile(test), self.compile_all(&[yes, no]))
            }
            (_, Formula::Forall(predicate) | Formula::Exists(predicate)) => {
                let domain = predicate.ty().as_fun()?.0.clone();
                Code::Quantifier(term.as_exists().is_some(), domain, self.compile(predicate))
            }
            (_, Formula::Atom) => self.application(term)?,
        })
    }

    fn application(&mut self, term: &Term) -> Option<Code> {
        let (head, arguments) = term.spine();
        if matches!(head.kind(), Kind::Abs(..) | Kind::Bound(_)) {
            return Some(Code::Apply(self.compile(head), self.compile_all(&arguments)));
        }
        let (meaning, arity) = self.meaning(head);
        if let Meaning::Defined(number) = meaning {
            return Some(Code::Call(number, self.compile_all(&arguments)));
        } else if arguments.len() < arity {
            let domains = head.ty().uncurry().0.into_iter().take(arity);
            let variables: Vec<Term> = domains.map(|ty| Term::var("x", ty)).collect();
            let variables = fresh_variables(&variables, std::slice::from_ref(head));
            let whole = Term::abs_all(&variables, &head.apply(&variables).ok()?).ok()?;
            return Some(Code::Apply(self.compile(&whole), self.compile_all(&arguments)));
        } else if arguments.len() > arity {
            let call = head.apply(&arguments[..arity]).ok()?;
            return Some(Code::Apply(self.compile(&call), self.compile_all(&arguments[arity..])));
        }
        let mut nodes = self.compile_all(&arguments);
        Some(match meaning {
            Meaning::Logical | Meaning::Defined(_) => return None,
            Meaning::Value(value) => Code::Value(value),
            Meaning::Free => Code::Variable(self.place(head)),
            Meaning::Constructor(number) if arity == 0 => {
                Code::Value(Value::Data(number, [].into()))
            }
            Meaning::Constructor(number) => Code::Construct(number, nodes),
            Meaning::Tester(number) => Code::Test(number, nodes.pop()?),
            Meaning::Selector(constructor, field) => {
                let otherwise = Node::new(Code::Variable(self.place(head)), 0);
                Code::Select { constructor, field, subject: nodes.pop()?, otherwise }
            }
            Meaning::Case => Code::Branch(nodes.remove(0), nodes),
            Meaning::Abstraction(predicate) => {
                Code::Abstract { predicate: self.compile(&predicate), representative: nodes.pop()? }
            }
            Meaning::Lookup(map, key) => Code::Apply(nodes[map].clone(), vec![nodes[key].clone()]),
            Meaning::Second => {
                Code::Junction(false, [self.compile(&connective::truth()), nodes.pop()?])
            }
            Meaning::Member => Code::Member(nodes.try_into().ok()?),
            Meaning::Census(element, result) => Code::Census(element, result, nodes.pop()?),
            Meaning::Primitive(primitive) => Code::Primitive(primitive, nodes),
        })
    }

    /// What a constant or a free variable means, and with how many arguments.
    pub fn meaning(&mut self, head: &Term) -> (Meaning, usize) {
        if let Some(known) = self.meanings.get(head) {
            return known.clone();
        }
        let found = match head.as_const() {
            None => (!Semantics::is_opaque(head)).then_some((Meaning::Free, 0)),
            Some(constant) => {
                self.built_in(constant, head).or_else(|| self.derived(constant, head))
            }
        };
        let found = found.unwrap_or((Meaning::Value(UNKNOWN), 0));
        self.meanings.entry(head.clone()).or_insert(found).clone()
    }

    pub(super) fn define(&mut self, function: Term, is_inductive: bool) -> (Meaning, usize) {
        self.definitions.push(Definition { function, is_inductive, node: None });
        (Meaning::Defined(self.definitions.len() - 1), 0)
    }

    fn built_in(&mut self, constant: &Const, head: &Term) -> Option<(Meaning, usize)> {
        let (domains, range) = head.ty().uncurry();
        let primitive = |primitive, arity| Some((Meaning::Primitive(primitive), arity));
        if let Some((number, operator)) = number::operator(constant) {
            return primitive(Primitive::Arithmetic(number, operator), domains.len());
        }
        let variables = domains.iter().map(|ty| Term::var("x", ty));
        let mut call = head.clone();
        for (arity, variable) in (1..).zip(variables) {
            call = call.app(&variable).ok()?;
            if !matches!(call.formula(), Formula::Atom) {
                return Some((Meaning::Logical, arity));
            } else if let Some(SplitKind::Match(_)) = SplitKind::of(&self.env, &call) {
                return Some((Meaning::Case, arity));
            }
        }
        if let Sort::Data(variants) = &*self.sort(range)
            && let Some(number) = variants.iter().position(|variant| variant.constructor == *head)
        {
            return Some((Meaning::Constructor(number), domains.len()));
        }
        library::constant(constant.name()).ok().filter(|own| own == constant)?;
        let keys = || Some(range.as_app()?.1.first()?.clone());
        let census =
            |result| Some((Meaning::Census(SET.matches(domains[0])?[0].clone(), result), 1));
        match &**constant.name() {
            "trigger" => Some((Meaning::Second, 2)),
            "prod.fst" => Some((Meaning::Selector(0, 0), 1)),
            "prod.snd" => Some((Meaning::Selector(0, 1), 1)),
            "list.mem" => Some((Meaning::Member, 2)),
            "set.mem" => Some((Meaning::Lookup(1, 0), 2)),
            "set.card" => census(Value::int),
            "set.finite" => census(|_| Value::Bool(true)),
            "nat.prime" => {
                let law = library::fact("nat.prime_iff_trial_division").ok()?;
                let function = Term::abs_all(law.parameters(), law.claim().as_eq()?.1).ok()?;
                Some(self.define(function, false))
            }
            "map.get" => Some((Meaning::Lookup(0, 1), 2)),
            "map.const" => primitive(Primitive::Constant(keys()?), 1),
            "map.set" => primitive(Primitive::Update(keys()?), 3),
            "nat.and" => primitive(Primitive::BitAnd, 2),
            "nat.or" => primitive(Primitive::BitOr, 2),
            "nat.xor" => primitive(Primitive::BitXor, 2),
            "word.shl" => primitive(Primitive::ShiftLeft(holm_bitvec::width(range)?), 2),
            "word.lshr" => primitive(Primitive::ShiftRight(holm_bitvec::width(range)?), 2),
            // The library proves that the counts which these give are those of a bag.
            "list.to_bag" | "bag.empty" | "bag.insert" | "bag.erase" | "bag.add" | "bag.filter" => {
                let (parameters, body) = equation(&self.env, head)?;
                let (abstraction, counts) = body.as_app()?;
                let unchecked = Term::var("|bag", abstraction.ty());
                self.meanings
                    .insert(unchecked.clone(), (Meaning::Primitive(Primitive::Identity), 1));
                let function = Term::abs_all(&parameters, &unchecked.app(counts).ok()?).ok()?;
                let is_abstraction = matches!(abstraction.as_const()?.origin(), Origin::Abs(_));
                is_abstraction.then(|| self.define(function, false))
            }
            "dimension" => {
                let word = Type::app(&library::type_op("word").ok()?, vec![domains[0].clone()]);
                Some((Meaning::Value(Value::int(holm_bitvec::width(&word.ok()?)?)), 1))
            }
            _ => None,
        }
    }

    /// The meaning of a constant by its rules, its `def` or the kernel's definition.
    fn derived(&mut self, constant: &Const, head: &Term) -> Option<(Meaning, usize)> {
        // Numbers and datatypes have values of their own, and not their representatives.
        let is_represented = |machine: &mut Self, ty: &Type| {
            !matches!(*machine.sort(ty), Sort::Number(_) | Sort::Data(_))
        };
        match (constant.origin(), head.ty().as_fun()) {
            (Origin::Defined(body), _) => Some(match by_rules(&self.env, head) {
                Some(function) => self.define(function, true),
                None => {
                    let kernels = || at_type(body, constant.ty(), head.ty());
                    self.define(definition(&self.env, head).or_else(kernels)?, false)
                }
            }),
            (Origin::Abs(operator), Some((_, ty))) if is_represented(self, ty) => {
                let predicate = at_type(operator.predicate(), constant.ty(), head.ty())?;
                Some((Meaning::Abstraction(predicate), 1))
            }
            (Origin::Rep(_), Some((ty, _))) if is_represented(self, ty) => {
                Some((Meaning::Primitive(Primitive::Identity), 1))
            }
            _ => None,
        }
    }
}
