//! Boolean circuits with structural sharing, and their clauses. No terms and no theorems.

use std::ops::Not;

use holm_logic::Map;

/// A node of a circuit, or its negation. Older nodes come first in the order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(u32);

impl Lit {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn new(node: usize, negated: bool) -> Self {
        Self(2 * node as u32 + u32::from(negated))
    }

    pub fn node(self) -> usize {
        self.index() / 2
    }

    /// A place in a table that has two for each node.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn negated_if(self, condition: bool) -> Self {
        Self(self.0 ^ u32::from(condition))
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

/// What a node computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    True,
    Input,
    And([Lit; 2]),
    Iff([Lit; 2]),
    Ite([Lit; 3]),
    Majority([Lit; 3]),
}

impl Gate {
    pub fn inputs(&self) -> &[Lit] {
        match self {
            Self::True | Self::Input => &[],
            Self::And(inputs) | Self::Iff(inputs) => inputs,
            Self::Ite(inputs) | Self::Majority(inputs) => inputs,
        }
    }

    /// The same kind of gate on other inputs.
    pub fn map(self, rename: impl FnMut(Lit) -> Lit) -> Self {
        match self {
            Self::True | Self::Input => self,
            Self::And(inputs) => Self::And(inputs.map(rename)),
            Self::Iff(inputs) => Self::Iff(inputs.map(rename)),
            Self::Ite(inputs) => Self::Ite(inputs.map(rename)),
            Self::Majority(inputs) => Self::Majority(inputs.map(rename)),
        }
    }

    /// Calls `emit` with each of the clauses which say that `out` is this gate's value.
    pub fn clauses(self, out: Lit, mut emit: impl FnMut(&[Lit])) {
        match self {
            Self::True => emit(&[out]),
            Self::Input => {}
            Self::And([a, b]) => {
                emit(&[!out, a]);
                emit(&[!out, b]);
                emit(&[out, !a, !b]);
            }
            Self::Iff([a, b]) => Self::Ite([a, b, !b]).clauses(out, emit),
            Self::Ite([test, yes, no]) => {
                for (guard, value) in [(!test, yes), (test, no)] {
                    emit(&[guard, !value, out]);
                    emit(&[guard, value, !out]);
                }
            }
            Self::Majority([a, b, c]) => {
                for (x, y) in [(a, b), (a, c), (b, c)] {
                    emit(&[!x, !y, out]);
                    emit(&[x, y, !out]);
                }
            }
        }
    }
}

/// Gates, each after its inputs, and no two alike.
pub struct Circuit {
    gates: Vec<Gate>,
    /// How many gates read each node.
    readers: Vec<u32>,
    known: Map<Gate, Lit>,
}

impl Default for Circuit {
    fn default() -> Self {
        Self { gates: vec![Gate::True], readers: vec![0], known: Map::default() }
    }
}

impl Circuit {
    pub fn size(&self) -> usize {
        self.gates.len()
    }

    pub fn gate(&self, node: usize) -> Gate {
        self.gates[node]
    }

    pub fn is_shared(&self, lit: Lit) -> bool {
        self.readers[lit.node()] > 1
    }

    /// Has a node count as shared, so that it stays one literal of a clause.
    pub fn keep_whole(&mut self, lit: Lit) {
        self.readers[lit.node()] += 2;
    }

    /// The value of `gate`: a constant, one of its inputs, or a node that reads only its inputs.
    pub fn add(&mut self, gate: Gate) -> Lit {
        match gate {
            Gate::True => Lit::TRUE,
            Gate::Input => self.push(gate),
            Gate::And([a, b]) => self.and(a, b),
            Gate::Iff([a, b]) => self.iff(a, b),
            Gate::Ite([test, yes, no]) => self.ite(test, yes, no),
            Gate::Majority(inputs) => self.majority(inputs),
        }
    }

    fn and(&mut self, a: Lit, b: Lit) -> Lit {
        match (a.min(b), a.max(b)) {
            (Lit::TRUE, b) => b,
            (a, b) if a == Lit::FALSE || a == !b => Lit::FALSE,
            (a, b) if a == b => a,
            (a, b) => self.share(Gate::And([a, b])),
        }
    }

    fn iff(&mut self, a: Lit, b: Lit) -> Lit {
        let [low, high] = [a.min(b), a.max(b)].map(|lit| Lit::new(lit.node(), false));
        let same = match low {
            Lit::TRUE => high,
            _ if low == high => Lit::TRUE,
            _ => self.share(Gate::Iff([low, high])),
        };
        same.negated_if(a.is_negated() != b.is_negated())
    }

    fn ite(&mut self, test: Lit, yes: Lit, no: Lit) -> Lit {
        match () {
            () if test.is_negated() => self.ite(!test, no, yes),
            () if test == Lit::TRUE || yes == no => yes,
            () if yes == !no => self.iff(test, yes),
            () if yes == Lit::TRUE || yes == test => !self.and(!test, !no),
            () if yes == Lit::FALSE || yes == !test => self.and(!test, no),
            () if no == Lit::TRUE || no == !test => !self.and(test, !yes),
            () if no == Lit::FALSE || no == test => self.and(test, yes),
            () if yes.is_negated() => !self.share(Gate::Ite([test, !yes, !no])),
            () => self.share(Gate::Ite([test, yes, no])),
        }
    }

    fn majority(&mut self, mut inputs: [Lit; 3]) -> Lit {
        inputs.sort_unstable();
        match inputs {
            [a, b, c] if a == b || b == c => b,
            [a, b, c] if a == !b => c,
            [a, b, c] if b == !c => a,
            [a, b, c] if a.is_negated() => !self.majority([!a, !b, !c]),
            [Lit::TRUE, b, c] => !self.and(!b, !c),
            _ => self.share(Gate::Majority(inputs)),
        }
    }

    fn share(&mut self, gate: Gate) -> Lit {
        if let Some(&known) = self.known.get(&gate) {
            return known;
        }
        let lit = self.push(gate);
        self.known.insert(gate, lit);
        lit
    }

    fn push(&mut self, gate: Gate) -> Lit {
        gate.inputs().iter().for_each(|input| self.readers[input.node()] += 1);
        self.gates.push(gate);
        self.readers.push(0);
        Lit::new(self.gates.len() - 1, false)
    }

    /// The nodes that `roots` depend on, oldest first.
    pub fn cone(&self, roots: impl IntoIterator<Item = Lit>) -> Vec<usize> {
        let mut reached = vec![false; self.size()];
        let (mut pending, mut cone) = (Vec::from_iter(roots), Vec::new());
        while let Some(lit) = pending.pop() {
            if !std::mem::replace(&mut reached[lit.node()], true) {
                cone.push(lit.node());
                pending.extend(self.gates[lit.node()].inputs());
            }
        }
        cone.sort_unstable();
        cone
    }

    /// For each of `roots`, a number that it shares with those that depend on a common node.
    pub fn components(&self, roots: &[Lit]) -> Vec<usize> {
        let mut leaders: Vec<usize> = (0..roots.len()).collect();
        let leader = |leaders: &mut [usize], mut root: usize| {
            while leaders[root] != root {
                leaders[root] = leaders[leaders[root]];
                root = leaders[root];
            }
            root
        };
        let mut owners = vec![None; self.size()];
        for (root, &lit) in roots.iter().enumerate() {
            let mut pending = vec![lit];
            while let Some(lit) = pending.pop() {
                match owners[lit.node()].replace(root) {
                    None => pending.extend(self.gates[lit.node()].inputs()),
                    Some(other) => {
                        let other = leader(&mut leaders, other);
                        leaders[other] = root;
                    }
                }
            }
        }
        (0..roots.len()).map(|root| leader(&mut leaders, root)).collect()
    }

    /// Gives the gates from the node `first` on the values that follow from those of the inputs.
    pub fn simulate(&self, assignment: &mut Assignment, first: usize) {
        assignment.0.resize(self.size(), false);
        for (node, gate) in self.gates.iter().enumerate().skip(first) {
            let value = |lit| assignment.holds(lit);
            assignment.0[node] = match *gate {
                Gate::True => true,
                Gate::Input => continue,
                Gate::And([a, b]) => value(a) && value(b),
                Gate::Iff([a, b]) => value(a) == value(b),
                Gate::Ite([test, yes, no]) => value(if value(test) { yes } else { no }),
                Gate::Majority([a, b, c]) => value(if value(a) == value(b) { a } else { c }),
            };
        }
    }
}

/// A truth value for each node.
#[derive(Clone, Default)]
pub struct Assignment(pub Vec<bool>);

impl Assignment {
    /// Gives the nodes that have no value yet one that looks random.
    pub fn scatter(&mut self, size: usize) {
        let mixed = |node: usize| (node as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0.extend((self.0.len()..size).map(|node| mixed(node).count_ones() % 2 == 1));
    }

    pub fn holds(&self, lit: Lit) -> bool {
        self.0.get(lit.node()).is_some_and(|&value| value) != lit.is_negated()
    }
}
