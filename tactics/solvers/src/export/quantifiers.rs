//! Quantifiers. A claim of existence is replaced by its body at functions that give the witnesses.

use holm_formats::smtlib::vocabulary::{self as hol, Shape};
use holm_logic::prelude::*;

use super::{Export, NodeId, Operands, Polarity, operation};

/// A bound variable, opened.
#[derive(Clone)]
pub struct Variable {
    /// The free variable that stands for it.
    pub term: Term,
    pub quantifier: usize,
    pub position: usize,
    pub node: NodeId,
}

/// One occurrence of a run of quantifiers of one kind.
pub struct Quantifier {
    pub formula: Term,
    /// The variables of enclosing quantifiers that are free in `formula`.
    pub captured: Vec<Variable>,
    pub variables: Vec<Term>,
    /// The formula below the binders, in terms of `variables`.
    pub body: Term,
    /// For a claim of existence, the variables that its witnesses are functions of.
    pub witness_of: Option<Vec<Term>>,
    /// The positions of the variables that the solver was told of.
    pub exported: Vec<usize>,
}

impl Export {
    pub(super) fn captured(&self, term: &Term) -> Vec<Variable> {
        self.scope.iter().filter(|variable| term.has_free(&variable.term)).cloned().collect()
    }

    #[inline(never)]
    pub(super) fn quantifier(
        &mut self,
        formula: &Term,
        keyword: &str,
        polarity: Polarity,
    ) -> Result<NodeId> {
        let number = self.quantifiers.len();
        let (mut variables, mut body) = (Vec::new(), formula);
        while let (name, arguments) = operation(body)
            && let [abstraction] = arguments[..]
            && let (Kind::Abs(_, inner), Some((ty, _))) =
                (abstraction.kind(), abstraction.ty().as_fun())
            && name == keyword
        {
            variables.push(Term::var(format!("|x{number}_{}|", variables.len()), ty));
            body = inner;
        }
        let body = body.instantiate(&variables)?;
        let captured = self.captured(formula);
        let exists = polarity == if keyword == "exists" { Polarity::True } else { Polarity::False };
        let depends = |outer: &&Variable| {
            captured.iter().any(|v| self.graph.free(v.node).contains(&outer.node))
        };
        let (witness_of, arguments): (Vec<Term>, Operands) =
            self.scope.iter().filter(depends).map(|outer| (outer.term.clone(), outer.node)).unzip();
        let (formula, witness_of) = (formula.clone(), exists.then_some(witness_of));
        self.quantifiers.push(Quantifier {
            formula,
            captured,
            variables: variables.clone(),
            body: body.clone(),
            witness_of,
            exported: Vec::new(),
        });

        let outer = self.scope.len();
        for (position, term) in variables.into_iter().enumerate() {
            let node = if exists {
                let name = format!("w{number}_{position}");
                self.declare(&name, &arguments, term.ty());
                self.apply(name, &arguments, term.ty())
            } else {
                let sort = self.sort(term.ty());
                self.graph.variable(&format!("x{number}_{position}"), &sort)
            };
            self.nodes.insert((term.clone(), Polarity::Either), node);
            self.scope.push(Variable { term, quantifier: number, position, node });
        }
        let inner = self.node(&body, polarity)?;
        let node = match exists {
            true => self.wrap(inner),
            false => self.bind(keyword, outer, &body, inner)?,
        };
        self.scope.truncate(outer);
        self.marks.insert(node, number);
        Ok(node)
    }

    /// A new node with the same meaning, to carry a mark of its own.
    fn wrap(&mut self, formula: NodeId) -> NodeId {
        let truth = self.connective("true", &[]);
        self.connective("and", &[truth, formula])
    }

    /// Binds the variables in scope from `first` on.
    fn bind(
        &mut self,
        keyword: &str,
        first: usize,
        body: &Term,
        mut inner: NodeId,
    ) -> Result<NodeId> {
        let mut patterns = self.patterns(body)?;
        let own = self.scope[first..].to_vec();
        let number = own[0].quantifier;
        let used: Vec<&Variable> = own.iter().filter(|v| body.has_free(&v.term)).collect();
        let nodes: Operands = used.iter().map(|variable| variable.node).collect();
        self.quantifiers[number].exported = used.iter().map(|variable| variable.position).collect();
        if used.is_empty() {
            return Ok(self.wrap(inner));
        }
        patterns.retain_mut(|parts| self.graph.complete_pattern(parts, &nodes, inner));
        for natural in used.iter().filter(|v| hol::shape(v.term.ty()) == Shape::Nat) {
            let zero = self.apply("0", &[], natural.term.ty());
            let guard = self.connective("<=", &[zero, natural.node]);
            inner =
                self.connective(if keyword == "forall" { "=>" } else { "and" }, &[guard, inner]);
        }
        Ok(self.graph.quantifier(keyword, &nodes, inner, format!(" :qid q{number}"), patterns))
    }

    fn patterns(&mut self, mut body: &Term) -> Result<Vec<Operands>> {
        let mut patterns = Vec::new();
        while let ("trigger", arguments) = operation(body)
            && let [mut pattern, rest] = arguments[..]
        {
            let mut parts = Vec::new();
            while let ("prod.Pair", pair) = operation(pattern)
                && let [first, second] = pair[..]
            {
                parts.push(first);
                pattern = second;
            }
            parts.push(pattern);
            patterns.push(self.values(&parts)?);
            body = rest;
        }
        Ok(patterns)
    }
}
