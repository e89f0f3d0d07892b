//! From terms to literals and nodes.

use holm_arith::TermId;
use holm_logic::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Search;
use crate::egraph::{EQUALS, LEAF, NodeId, Symbol};
use crate::sat::{ClauseId, Lit, Var};
use crate::shape::{
    CONSTANT_MAP, MAP, SET, Shape, chosen_by, conjuncts, core, is_numeral, operands, shape,
};
use crate::trace::Step;

/// What a variable's formula says.
#[derive(Clone)]
pub enum Meaning {
    /// When it has the value `all`, every part is true; otherwise one is not.
    Junction {
        all: bool,
        parts: std::rc::Rc<[Lit]>,
    },
    /// It has the value of `then` if `case` is true, and otherwise that of `otherwise`.
    /// An equivalence is such a choice between its right side and the negation of that.
    Choice {
        case: Lit,
        then: Lit,
        otherwise: Lit,
    },
    /// When it has the value `universal` it claims all instances; otherwise some counterexample.
    Quantifier {
        universal: bool,
    },
    Equation {
        node: NodeId,
        numeric: bool,
    },
    /// A false equation: of a constant and a table that lacks it, or of words a constant apart.
    Absent,
    Comparison([NodeId; 2]),
    Predicate(NodeId),
}

pub struct Formula {
    pub term: Term,
    pub meaning: Meaning,
    /// The nodes that share its value, up to negation.
    pub nodes: SmallVec<[NodeId; 1]>,
}

/// What more than congruence is known of a node.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Plain,
    /// Arithmetic looks inside it.
    Arithmetic,
    /// A lemma says what it is: a conditional, a `let`, a redex, an abstraction or a choice.
    Defined,
    /// An updated or constant map.
    Map,
}

pub struct Subterm {
    pub term: Term,
    pub role: Role,
    /// For a formula, the literal that is true when it is.
    pub lit: Option<Lit>,
    pub is_numeric: bool,
    /// For a number that is the argument of a function, its name in arithmetic.
    pub number: Option<TermId>,
    /// An older node with the same normal form.
    pub twin: Option<NodeId>,
    /// The clauses that hold whenever it is relevant, once they have been made.
    pub lemmas: Option<SmallVec<[ClauseId; 2]>>,
}

#[derive(Default)]
pub struct Formulas {
    pub has_quantifier: bool,
    /// Whether any term is not a formula.
    pub has_objects: bool,
    pub has_maps: bool,
    variables: Vec<Formula>,
    subterms: Vec<Subterm>,
    literals: FxHashMap<Term, Lit>,
    /// The equations that the theories hear of.
    equations: FxHashMap<Term, Lit>,
    nodes: FxHashMap<Term, NodeId>,
    /// Conjunctions that went into a longer one. Met again, they get a variable and stay shared.
    flattened: FxHashSet<Term>,
    normal_forms: FxHashMap<TermId, NodeId>,
}

impl Formulas {
    pub fn get(&self, var: Var) -> &Formula {
        &self.variables[var.index()]
    }

    /// The formula of each variable.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.variables.iter().map(|formula| &formula.term)
    }

    pub fn subterm(&self, node: NodeId) -> &Subterm {
        &self.subterms[node.index()]
    }

    pub fn subterm_mut(&mut self, node: NodeId) -> &mut Subterm {
        &mut self.subterms[node.index()]
    }

    pub fn term(&self, node: NodeId) -> &Term {
        &self.subterm(node).term
    }

    pub fn was_flattened(&self, formula: &Term) -> bool {
        self.flattened.contains(formula)
    }

    pub fn known_node(&self, term: &Term) -> Option<NodeId> {
        self.nodes.get(term).copied()
    }

    /// The literal of a formula that has one.
    pub fn literal(&self, formula: &Term) -> Option<Lit> {
        self.literals.get(formula).copied()
    }
}

impl Search<'_> {
    pub(super) fn add_truth_values(&mut self) -> Result<()> {
        let truth = self.literal(&connective::truth())?;
        let falsity = self.literal(&connective::falsity())?;
        for (lit, theorem) in
            [(truth, Thm::truth()), (!falsity, Thm::refl(&connective::falsity())?.fails()?)]
        {
            let clause = self.sat.add(&[lit], Step::Lemma { theorem, lit });
            self.sat.revisit(clause);
            self.activate(lit)?;
        }
        Ok(())
    }

    /// The literal that is true when a closed formula is.
    pub(super) fn literal(&mut self, formula: &Term) -> Result<Lit> {
        if let Some(lit) = self.formulas.literal(formula) {
            return Ok(lit);
        }
        let (inner, value) = core(formula, true)?;
        let lit = match self.formulas.literal(&inner) {
            Some(lit) => lit,
            None => self.add_formula(&inner)?,
        };
        if inner != *formula {
            self.formulas.literals.insert(formula.clone(), lit.is(value));
        }
        Ok(lit.is(value))
    }

    fn add_formula(&mut self, formula: &Term) -> Result<Lit> {
        interrupt::check()?;
        let meaning = match shape(formula) {
            Shape::And(..) => self.junction(formula, true)?,
            Shape::Or(..) | Shape::Implies(..) => self.junction(formula, false)?,
            Shape::Equal(p, q) if p.ty().is_bool() => {
                let (case, then) = (self.literal(p)?, self.literal(q)?);
                Meaning::Choice { case, then, otherwise: !then }
            }
            Shape::If(case, then, otherwise) => Meaning::Choice {
                case: self.literal(case)?,
                then: self.literal(then)?,
                otherwise: self.literal(otherwise)?,
            },
            Shape::Quantifier { universal, .. } => {
                self.formulas.has_quantifier = true;
                Meaning::Quantifier { universal }
            }
            Shape::Equal(a, b) => match self.look_up(a, b)? {
                Some(meaning) => meaning,
                None => return self.add_equation(formula, a, b),
            },
            _ if holm_arith::is_atom(formula) => {
                let args = operands(formula);
                Meaning::Comparison([self.node(args[0])?, self.node(args[1])?])
            }
            _ => Meaning::Predicate(self.add_term(formula)?),
        };
        self.add_variable(formula, meaning)
    }

    fn add_equation(&mut self, formula: &Term, a: &Term, b: &Term) -> Result<Lit> {
        let sides = [self.node(a)?, self.node(b)?];
        let node = self.add_node(formula, EQUALS, &sides, Role::Plain)?;
        let numeric = self.formulas.subterm(sides[0]).is_numeric;
        self.add_variable(formula, Meaning::Equation { node, numeric })
    }

    /// The literal by which the theories hear of `a = b`, even if that is also a question to a table.
    pub(super) fn theory_equation(&mut self, a: &Term, b: &Term) -> Result<Lit> {
        let formula = a.equals(b)?;
        let known = self.formulas.equations.get(&formula).copied();
        known.map_or_else(|| self.add_equation(&formula, a, b), Ok)
    }

    pub(super) fn add_variable(&mut self, formula: &Term, meaning: Meaning) -> Result<Lit> {
        self.steps += 8;
        let var = self.sat.new_var();
        self.relevancy.add_var();
        if self.sweeping.is_under_way() {
            self.sat.order.bump(var);
        }
        self.formulas.literals.entry(formula.clone()).or_insert(var.is(true));
        if let Meaning::Equation { .. } = meaning {
            self.formulas.equations.insert(formula.clone(), var.is(true));
        }
        if let Meaning::Equation { numeric: true, .. } | Meaning::Comparison(_) = meaning {
            self.theories.arithmetic.add_atom(formula, var.0)?;
        }
        let node = match meaning {
            Meaning::Equation { node, .. } | Meaning::Predicate(node) => Some(node),
            _ => None,
        };
        let entry = Formula { term: formula.clone(), meaning, nodes: SmallVec::new() };
        self.formulas.variables.push(entry);
        node.into_iter().for_each(|node| self.link(node, var.is(true)));
        Ok(var.is(true))
    }

    fn link(&mut self, node: NodeId, lit: Lit) {
        self.formulas.subterm_mut(node).lit = Some(lit);
        self.formulas.variables[lit.var().index()].nodes.push(node);
    }

    /// The parts of a formula that is a conjunction when its value is `all`.
    fn junction(&mut self, formula: &Term, all: bool) -> Result<Meaning> {
        let mut parts = Vec::new();
        let mut open: Vec<_> = conjuncts(formula, all).into_iter().flatten().rev().collect();
        while let Some((part, value)) = open.pop() {
            let (part, value) = core(&part, value)?;
            match conjuncts(&part, value) {
                Some([first, second])
                    if self.formulas.literal(&part).is_none()
                        && self.formulas.flattened.insert(part.clone()) =>
                {
                    open.extend([second, first]);
                }
                _ => parts.push(self.literal(&part)?.is(value)),
            }
        }
        Ok(Meaning::Junction { all, parts: parts.into() })
    }

    /// The node of a closed term.
    pub(super) fn node(&mut self, term: &Term) -> Result<NodeId> {
        if let Some(&node) = self.formulas.nodes.get(term) {
            return Ok(node);
        }
        if !term.ty().is_bool() {
            return self.add_term(term);
        }
        let lit = self.literal(term)?;
        if let Some(&node) = self.formulas.nodes.get(term) {
            return Ok(node);
        }
        let node = self.add_node(term, LEAF, &[], Role::Plain)?;
        self.link(node, lit);
        Ok(node)
    }

    fn add_term(&mut self, term: &Term) -> Result<NodeId> {
        let role = match (shape(term), term.kind()) {
            (Shape::If(..) | Shape::Let { .. }, _) | (_, Kind::Abs(..)) => {
                return self.add_node(term, LEAF, &[], Role::Defined);
            }
            _ if is_numeral(term) => return self.add_node(term, LEAF, &[], Role::Arithmetic),
            (Shape::Redex { .. }, _) => Role::Defined,
            _ if self.signature.is_higher_order() && chosen_by(term).is_some() => Role::Defined,
            _ if holm_arith::is_interpreted(term) => Role::Arithmetic,
            _ if SET.matches::<3>(term).is_some() || CONSTANT_MAP.matches::<1>(term).is_some() => {
                Role::Map
            }
            _ => Role::Plain,
        };
        let (symbol, args) = self.signature.application(term);
        let args =
            args.into_iter().map(|arg| self.node(arg)).collect::<Result<SmallVec<[_; 4]>>>()?;
        if role != Role::Arithmetic {
            args.iter().try_for_each(|&arg| self.share(arg))?;
        }
        self.add_node(term, symbol, &args, role)
    }

    fn add_node(
        &mut self,
        term: &Term,
        symbol: Symbol,
        args: &[NodeId],
        role: Role,
    ) -> Result<NodeId> {
        interrupt::check()?;
        self.steps += 8;
        self.formulas.has_objects |= !term.ty().is_bool();
        self.words.occur |= holm_bitvec::is_word(term.ty());
        self.formulas.has_maps |= MAP.matches(term.ty()).is_some();
        let node = self.theories.egraph.add(symbol, args);
        self.matcher.add_node(self.signature.sort(term.ty()));
        self.formulas.nodes.insert(term.clone(), node);
        self.formulas.subterms.push(Subterm {
            term: term.clone(),
            role,
            lit: None,
            is_numeric: holm_arith::is_number_type(term.ty()),
            number: None,
            twin: None,
            lemmas: None,
        });
        Ok(node)
    }

    /// Have arithmetic keep a value for a number that a function is applied to.
    pub(super) fn share(&mut self, node: NodeId) -> Result<()> {
        let subterm = &mut self.formulas.subterms[node.index()];
        if subterm.is_numeric && subterm.number.is_none() {
            let number = self.theories.arithmetic.add_term(&subterm.term)?;
            let first = *self.formulas.normal_forms.entry(number).or_insert(node);
            subterm.number = Some(number);
            subterm.twin = Some(first).filter(|&first| first != node);
        }
        Ok(())
    }

    /// The literal of an atom that a theory has made.
    pub(super) fn theory_atom(&mut self, atom: &Term) -> Result<Lit> {
        match atom.as_eq() {
            Some((a, b)) => self.theory_equation(a, b),
            None => self.literal(atom),
        }
    }

    /// The literal that equates two nodes, in whichever direction it already exists.
    pub(super) fn equation(&mut self, left: NodeId, right: NodeId) -> Result<Lit> {
        let (a, b) = (self.formulas.term(left.min(right)), self.formulas.term(left.max(right)));
        match self.formulas.equations.get(&b.equals(a)?) {
            Some(&lit) => Ok(lit),
            None => self.theory_equation(&a.clone(), &b.clone()),
        }
    }
}
