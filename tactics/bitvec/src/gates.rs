//! A circuit whose nodes are formulas, with the theorems that tie the two together.
//!
//! What has to be proved about a gate depends only on its shape: its kind, and which inputs are
//! constant, negated or equal. Each shape is proved once by truth table, and then instantiated.

use holm_logic::conv::Change;
use holm_logic::prelude::*;

use crate::circuit::{Circuit, Gate, Lit};
use crate::tautology;
use crate::vocabulary::MAJORITY;

/// Past this many gates, a problem is refused. Each takes about 2 kB with its theorems.
pub const MAX_GATES: usize = 400_000;

/// Fails if a circuit may not have this many gates.
pub fn require_room(gates: usize) -> Result<()> {
    if gates > MAX_GATES {
        fail!("the circuit for these words has more than {MAX_GATES} gates");
    }
    Ok(())
}

/// A gate's inputs renamed to the nodes 1, 2 and 3, in their order.
struct Shape {
    nodes: Vec<usize>,
}

impl Shape {
    fn of(inputs: &[Lit]) -> Self {
        let mut nodes: Vec<_> = inputs.iter().map(|lit| lit.node()).chain([0]).collect();
        nodes.sort_unstable();
        nodes.dedup();
        Self { nodes }
    }

    /// Any node but the inputs becomes the one after them.
    fn rename(&self, lit: Lit) -> Lit {
        let place = self.nodes.iter().position(|&node| node == lit.node());
        Lit::new(place.unwrap_or(self.nodes.len()), lit.is_negated())
    }
}

pub struct Gates {
    circuit: Circuit,
    /// The formula of each literal, made when first needed for the negated ones.
    formulas: Vec<Option<Term>>,
    literals: Map<Term, Lit>,
    /// `true`, and the variables that stand for a shape's inputs.
    placeholders: [Term; 4],
    /// By a connective's name and the shape of its operands.
    simplifications: Map<(Name, Gate), Thm>,
    clauses: Map<(Gate, [Lit; 3]), Thm>,
}

impl Default for Gates {
    fn default() -> Self {
        let (truth, falsity) = (connective::truth(), connective::falsity());
        let [a, b, c] = ["a", "b", "c"].map(|name| Term::var(name, &Type::bool()));
        Self {
            circuit: Circuit::default(),
            formulas: vec![Some(truth.clone()), Some(falsity.clone())],
            literals: Map::from_iter([(truth.clone(), Lit::TRUE), (falsity, Lit::FALSE)]),
            placeholders: [truth, a, b, c],
            simplifications: Map::default(),
            clauses: Map::default(),
        }
    }
}

/// The formula of `gate`, given those of its inputs.
fn formula_of(gate: Gate, mut input: impl FnMut(Lit) -> Result<Term>) -> Result<Term> {
    match gate {
        Gate::True => Ok(connective::truth()),
        Gate::Input => fail!("an input has no formula of its own"),
        Gate::And([a, b]) => input(a)?.and(&input(b)?),
        Gate::Iff([a, b]) => Ok(input(a)?.equals(&input(b)?)?),
        Gate::Ite([test, yes, no]) => connective::ite(&input(test)?, &input(yes)?, &input(no)?),
        Gate::Majority([a, b, c]) => MAJORITY.call(&[input(a)?, input(b)?, input(c)?]),
    }
}

impl Gates {
    pub fn circuit(&self) -> &Circuit {
        &self.circuit
    }

    /// The literal whose formula this is.
    pub fn literal(&self, formula: &Term) -> Option<Lit> {
        self.literals.get(formula).copied()
    }

    pub fn require_literal(&self, formula: &Term) -> Result<Lit> {
        self.literal(formula).ok_or_else(|| error!("{} is no node of the circuit", formula))
    }

    pub fn formula(&mut self, lit: Lit) -> Result<Term> {
        if let Some(known) = &self.formulas[lit.index()] {
            return Ok(known.clone());
        }
        let formula = match lit.is_negated() {
            true => self.formula(!lit)?.not()?,
            false => formula_of(self.circuit.gate(lit.node()), |input| self.formula(input))?,
        };
        self.formulas[lit.index()] = Some(formula.clone());
        self.literals.insert(formula.clone(), lit);
        Ok(formula)
    }

    /// See [`Circuit::keep_whole`].
    pub fn keep_whole(&mut self, formula: &Term) -> Result<()> {
        self.require_literal(formula).map(|lit| self.circuit.keep_whole(lit))
    }

    /// Makes `atom` an input of the circuit, unless it is one.
    pub fn input(&mut self, atom: &Term) -> Result<()> {
        if self.literal(atom).is_none() {
            let lit = self.add(Gate::Input)?;
            self.formulas[lit.index()] = Some(atom.clone());
            self.literals.insert(atom.clone(), lit);
        }
        Ok(())
    }

    fn add(&mut self, gate: Gate) -> Result<Lit> {
        require_room(self.circuit.size() + 1)?;
        let lit = self.circuit.add(gate);
        self.formulas.resize(2 * self.circuit.size(), None);
        Ok(lit)
    }

    /// Changes `formula`, a connective on the formulas of literals, to the formula of a literal.
    pub fn connect(&mut self, formula: &Term) -> Result<Change> {
        let (head, operands) = formula.spine();
        let mut lits = [Lit::TRUE; 3];
        for (lit, operand) in lits.iter_mut().zip(&operands) {
            *lit = self.require_literal(operand)?;
        }
        let [a, b, c] = lits;
        let (gate, is_negated) = match formula.formula() {
            Formula::Not(_) => (Gate::And([a, a]), true),
            Formula::And(..) => (Gate::And([a, b]), false),
            Formula::Or(..) => (Gate::And([!a, !b]), true),
            Formula::Imp(..) => (Gate::And([a, !b]), true),
            Formula::Eq(..) => (Gate::Iff([a, b]), false),
            Formula::Ite(..) => (Gate::Ite([a, b, c]), false),
            _ => (Gate::Majority([a, b, c]), false),
        };
        let out = self.add(gate)?.negated_if(is_negated);
        if self.formula(out)? == *formula {
            return Ok(None);
        }
        let shape = Shape::of(&lits);
        let Some(name) = head.as_const().map(Const::name) else { fail!("{} is no gate", formula) };
        let key = (name.clone(), gate.map(|lit| shape.rename(lit)));
        if !self.simplifications.contains_key(&key) {
            let operands = lits[..operands.len()].iter().map(|&lit| self.outline(&shape, lit));
            let general = head.apply(&operands.collect::<Result<Vec<_>>>()?)?;
            let theorem = tautology::prove(&general.equals(&self.outline(&shape, out)?)?)?;
            self.simplifications.insert(key.clone(), theorem);
        }
        let values = self.values(&shape)?;
        Ok(Some(self.simplifications[&key].subst(&[], &values)?))
    }

    /// Proves `(~l = false) = l` for the literal `l`.
    pub fn denial(&mut self, lit: Lit) -> Result<Thm> {
        let denied = self.formula(!lit)?.equals(&connective::falsity())?;
        conv::equation(&denied, self.connect(&denied)?)
    }

    /// Derives `false` from the negations of the literals in `clause`, a clause of `node`'s gate.
    pub fn clause(&mut self, node: usize, clause: &[Lit]) -> Result<Thm> {
        let gate = self.circuit.gate(node);
        let shape = Shape::of(gate.inputs());
        let renamed =
            [0, 1, 2].map(|place| shape.rename(*clause.get(place).unwrap_or(&Lit::FALSE)));
        let key = (gate.map(|lit| shape.rename(lit)), renamed);
        if !self.clauses.contains_key(&key) {
            let premises = clause.iter().map(|&lit| self.outline(&shape, !lit));
            let premises = premises.collect::<Result<Vec<_>>>()?;
            let proof =
                tautology::prove(&connective::implication(&premises, &connective::falsity())?)?;
            let theorem = premises.iter().try_fold(proof, |theorem, _| theorem.undischarge())?;
            self.clauses.insert(key, theorem);
        }
        let values = self.values(&shape)?;
        Ok(self.clauses[&key].subst(&[], &values)?)
    }

    /// The formula of `lit` down to the inputs of `shape`, with placeholders for those.
    fn outline(&self, shape: &Shape, lit: Lit) -> Result<Term> {
        let place = shape.rename(lit).node();
        match lit {
            Lit::FALSE => Ok(connective::falsity()),
            _ if lit.is_negated() => self.outline(shape, !lit)?.not(),
            _ if place < shape.nodes.len() => Ok(self.placeholders[place].clone()),
            _ => formula_of(self.circuit.gate(lit.node()), |input| self.outline(shape, input)),
        }
    }

    /// What the placeholders stand for.
    fn values(&mut self, shape: &Shape) -> Result<Vec<(Term, Term)>> {
        let value = |(place, &node): (usize, &usize)| {
            Ok((self.placeholders[place].clone(), self.formula(Lit::new(node, false))?))
        };
        shape.nodes.iter().enumerate().skip(1).map(value).collect()
    }
}
