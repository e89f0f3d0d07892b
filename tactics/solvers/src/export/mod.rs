//! HOL formulas as an SMT-LIB problem. Nothing here is trusted: a wrong translation costs a proof.
//!
//! No name of the user's reaches the solver. Sorts are `S0`, symbols `f0` and assertions `a0`.
//! Variable 1 of quantifier 7 is `x7_1`, or the function `w7_1` if it stands for a witness.

mod graph;
mod meanings;
mod operators;
mod quantifiers;

use std::fmt::Write;
use std::rc::Rc;

use holm_formats::smtlib::Script;
use holm_formats::smtlib::vocabulary::{self as hol, Shape};
use holm_logic::prelude::*;
use rustc_hash::FxHashMap;

pub use graph::{Graph, NodeId, Operands};
pub use quantifiers::Quantifier;

/// The deepest term that is translated, which takes several large stack frames a level.
const MAX_DEPTH: u32 = 30_000;

/// Which truth value of a formula would make the assertions true.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Polarity {
    True,
    False,
    Either,
}

impl std::ops::Not for Polarity {
    type Output = Polarity;

    fn not(self) -> Polarity {
        match self {
            Polarity::True => Polarity::False,
            Polarity::False => Polarity::True,
            Polarity::Either => Polarity::Either,
        }
    }
}

/// A problem in SMT-LIB, and what its names stand for.
#[derive(Default)]
pub struct Export {
    /// The declarations and assertions.
    pub text: String,
    pub graph: Graph,
    /// The node of each assertion.
    pub roots: Vec<NodeId>,
    pub sorts: Vec<Type>,
    pub symbols: Vec<Term>,
    pub quantifiers: Vec<Quantifier>,
    /// The quantifier that a node stands for.
    pub marks: FxHashMap<NodeId, usize>,
    sort_names: FxHashMap<Type, Rc<str>>,
    /// A function has one symbol for each number of arguments.
    symbol_names: FxHashMap<(Term, usize), Rc<str>>,
    nodes: FxHashMap<(Term, Polarity), NodeId>,
    has_quantifier: FxHashMap<Term, bool>,
    /// The free variables that stand for the bound ones around the current term.
    scope: Vec<quantifiers::Variable>,
    /// If the problem asks for a model, what its symbols mean.
    meanings: Option<meanings::Meanings>,
}

/// The name of the constant at the head of a term, or nothing, and its arguments.
pub fn operation(term: &Term) -> (&str, Vec<&Term>) {
    let (head, arguments) = term.spine();
    (head.as_const().map_or("", |constant| constant.name()), arguments)
}

impl Export {
    pub fn new(assertions: &[Term]) -> Result<Export> {
        let mut export = Export::default();
        export.add_roots(assertions)?;
        export.graph.write(&export.roots, &mut export.text)?;
        Ok(export)
    }

    fn add_roots(&mut self, assertions: &[Term]) -> Result<()> {
        for assertion in assertions {
            if assertion.depth() > MAX_DEPTH {
                fail!("the problem is too deep to send to a solver");
            }
            let root = self.node(assertion, Polarity::True)?;
            self.roots.push(root);
        }
        Ok(())
    }

    /// What gives SMT-LIB's operators, and this problem's sorts, their meanings in a reply.
    pub fn script(&self) -> Script {
        let named = |(index, ty): (usize, &Type)| (format!("S{index}"), ty.clone());
        Script::with_sorts(self.sorts.iter().enumerate().map(named))
    }

    /// Naturals are integers, which their declarations keep from being negative.
    fn sort(&mut self, ty: &Type) -> Rc<str> {
        if let Some(name) = self.sort_names.get(ty).cloned() {
            self.refer_to(&name);
            return name;
        }
        let name: Rc<str> = match hol::shape(ty) {
            Shape::Bool => "Bool".into(),
            Shape::Int | Shape::Nat => "Int".into(),
            Shape::Real => "Real".into(),
            Shape::Word(width) => format!("(_ BitVec {width})").into(),
            Shape::Map(key, value) => {
                format!("(Array {} {})", self.sort(&key), self.sort(&value)).into()
            }
            Shape::Function(..) | Shape::Other => {
                let name: Rc<str> = format!("S{}", self.sorts.len()).into();
                self.sorts.push(ty.clone());
                self.sort_names.insert(ty.clone(), name.clone());
                if self.declare_datatype(ty, &name).is_none() {
                    let _ = writeln!(self.text, "(declare-sort {name} 0)");
                }
                name
            }
        };
        self.sort_names.insert(ty.clone(), name.clone());
        name
    }

    fn declare(&mut self, name: &str, arguments: &[NodeId], range: &Type) {
        let domain: Vec<Rc<str>> = arguments.iter().map(|&node| self.graph.sort(node)).collect();
        let sort = self.sort(range);
        let _ = writeln!(self.text, "(declare-fun {name} ({}) {sort})", domain.join(" "));
        if hol::shape(range) == Shape::Nat && domain.is_empty() {
            let _ = writeln!(self.text, "(assert (<= 0 {name}))");
        } else if hol::shape(range) == Shape::Nat {
            let binders: String =
                domain.iter().enumerate().map(|(n, sort)| format!("(n{n} {sort})")).collect();
            let names: String = (0..domain.len()).map(|n| format!(" n{n}")).collect();
            let _ = writeln!(self.text, "(assert (forall ({binders}) (<= 0 ({name}{names}))))");
        }
    }

    fn apply(&mut self, head: impl Into<Rc<str>>, operands: &[NodeId], ty: &Type) -> NodeId {
        let sort = self.sort(ty);
        self.graph.apply(head, operands, &sort)
    }

    fn connective(&mut self, head: &str, operands: &[NodeId]) -> NodeId {
        self.apply(head, operands, &Type::bool())
    }

    fn has_quantifier(&mut self, term: &Term) -> bool {
        let Kind::App(function, argument) = term.kind() else {
            return matches!(term.kind(), Kind::Abs(..));
        };
        if let Some(&known) = self.has_quantifier.get(term) {
            return known;
        }
        let found = self.has_quantifier(function) || self.has_quantifier(argument);
        self.has_quantifier.insert(term.clone(), found);
        found
    }

    fn node(&mut self, term: &Term, polarity: Polarity) -> Result<NodeId> {
        let matters = polarity != Polarity::Either && self.has_quantifier(term);
        let key = (term.clone(), if matters { polarity } else { Polarity::Either });
        if let Some(&node) = self.nodes.get(&key) {
            return Ok(node);
        }
        interrupt::check()?;
        let node = self.translate(term, key.1)?;
        self.nodes.insert(key, node);
        Ok(node)
    }

    fn values(&mut self, terms: &[&Term]) -> Result<Operands> {
        terms.iter().map(|term| self.node(term, Polarity::Either)).collect()
    }

    fn implication(
        &mut self,
        premise: &Term,
        conclusion: &Term,
        polarity: Polarity,
    ) -> Result<NodeId> {
        let operands = [self.node(premise, !polarity)?, self.node(conclusion, polarity)?];
        Ok(self.connective("=>", &operands))
    }

    /// Equivalences and conditionals that hold a quantifier are spelled out, so that each
    /// quantifier has one polarity, and the solver has no witnesses of its own to invent.
    fn translate(&mut self, term: &Term, polarity: Polarity) -> Result<NodeId> {
        let (name, arguments) = operation(term);
        let signed = polarity != Polarity::Either;
        let (head, operands) = match (name, &arguments[..]) {
            ("not", [p]) => (name, vec![self.node(p, !polarity)?]),
            ("and" | "or", [p, q]) => {
                (name, vec![self.node(p, polarity)?, self.node(q, polarity)?])
            }
            ("imp", [p, q]) => return self.implication(p, q, polarity),
            ("=", [p, q]) if signed && p.ty().is_bool() => {
                ("and", vec![self.implication(p, q, polarity)?, self.implication(q, p, polarity)?])
            }
            ("ite", [condition, p, q]) if signed => {
                let then = self.implication(condition, p, polarity)?;
                ("and", vec![then, self.implication(&condition.not()?, q, polarity)?])
            }
            ("trigger", [_, body]) => return self.node(body, polarity),
            ("forall" | "exists", [body]) if matches!(body.kind(), Kind::Abs(..)) => {
                return self.quantifier(term, name, polarity);
            }
            ("let_in", [value, function]) => {
                return self.node(&function.beta_apply(value)?, polarity);
            }
            _ => return self.application(term, name, &arguments),
        };
        Ok(self.connective(head, &operands))
    }

    #[inline(never)]
    fn application(&mut self, term: &Term, name: &str, arguments: &[&Term]) -> Result<NodeId> {
        if let Some(node) = self.operator(term, name, arguments)? {
            return Ok(node);
        }
        self.meaning(term)?.map_or_else(|| self.uninterpreted(term), Ok)
    }

    /// The name of `head` on so many arguments, and whether it is new.
    fn symbol(&mut self, head: &Term, arity: usize) -> (Rc<str>, bool) {
        let count = self.symbols.len();
        let name = self.symbol_names.entry((head.clone(), arity)).or_insert_with(|| {
            self.symbols.push(head.clone());
            format!("f{count}").into()
        });
        (name.clone(), self.symbols.len() > count)
    }

    fn uninterpreted(&mut self, term: &Term) -> Result<NodeId> {
        // The head of a symbol must be closed, so it takes the variables in it as arguments.
        let (head, arguments) = term.spine();
        let captured =
            self.captured(head).into_iter().map(|variable| variable.term).collect::<Vec<_>>();
        let head =
            captured.iter().try_rfold(head.clone(), |body, variable| Term::abs(variable, &body))?;
        let operands = self.values(&captured.iter().chain(arguments).collect::<Vec<_>>())?;
        let (name, is_new) = self.symbol(&head, operands.len());
        if is_new {
            self.declare(&name, &operands, term.ty());
        }
        Ok(self.apply(name, &operands, term.ty()))
    }
}
