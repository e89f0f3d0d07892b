//! SMT-LIB terms as a graph, and their text with each shared part written once.

use std::fmt::Write;
use std::rc::Rc;

use holm_logic::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The longest problem that is sent to a solver, in bytes.
const MAX_TEXT: usize = 64 << 20;

/// A shared part with more nodes than this gets a name.
const SMALL: u32 = 6;

pub type NodeId = usize;
pub type Operands = SmallVec<[NodeId; 3]>;

enum Form {
    /// `(head operands...)`, or a bare `head`.
    Apply(Rc<str>),
    /// `(binders (! operand attributes :pattern ...))`.
    Quantifier { binders: String, attributes: String, patterns: Vec<Operands> },
}

struct Node {
    form: Form,
    operands: Operands,
    sort: Rc<str>,
    /// The nodes of the bound variables that are free in it, in order.
    free: Operands,
    size: u32,
    uses: u32,
    named: bool,
}

/// A node's operands are older than it is.
#[derive(Default)]
pub struct Graph {
    nodes: Vec<Node>,
}

impl Graph {
    pub fn apply(
        &mut self,
        head: impl Into<Rc<str>>,
        operands: &[NodeId],
        sort: &Rc<str>,
    ) -> NodeId {
        let mut free = Operands::new();
        let mut size = 1u32;
        for &operand in operands {
            self.nodes[operand].uses += 1;
            free.extend_from_slice(&self.nodes[operand].free);
            size = size.saturating_add(self.nodes[operand].size);
        }
        free.sort_unstable();
        free.dedup();
        let (form, sort) = (Form::Apply(head.into()), sort.clone());
        self.nodes.push(Node {
            form,
            operands: operands.into(),
            sort,
            free,
            size,
            uses: 0,
            named: false,
        });
        self.nodes.len() - 1
    }

    pub fn variable(&mut self, name: &str, sort: &Rc<str>) -> NodeId {
        let id = self.apply(name, &[], sort);
        self.nodes[id].free.push(id);
        id
    }

    pub fn quantifier(
        &mut self,
        keyword: &str,
        variables: &[NodeId],
        body: NodeId,
        attributes: String,
        patterns: Vec<Operands>,
    ) -> NodeId {
        let mut binders = format!("{keyword} (");
        for &variable in variables {
            let Node { form: Form::Apply(name), sort, .. } = &self.nodes[variable] else {
                continue;
            };
            binders += &format!("({name} {sort})");
        }
        binders += ")";
        let id = self.apply("", &[body], &self.nodes[body].sort.clone());
        let mut free = std::mem::take(&mut self.nodes[id].free);
        patterns.iter().flatten().for_each(|&part| free.extend_from_slice(&self.nodes[part].free));
        free.retain(|variable| !variables.contains(variable));
        free.sort_unstable();
        free.dedup();
        let node = &mut self.nodes[id];
        (node.free, node.form) = (free, Form::Quantifier { binders, attributes, patterns });
        id
    }

    pub fn free(&self, node: NodeId) -> &[NodeId] {
        &self.nodes[node].free
    }

    pub fn operands(&self, node: NodeId) -> &[NodeId] {
        &self.nodes[node].operands
    }

    pub fn sort(&self, node: NodeId) -> Rc<str> {
        self.nodes[node].sort.clone()
    }

    /// Adds parts of `body` to a pattern until it holds all `variables`. Returns whether solvers
    /// will take the result. They ignore one that lacks a variable, and may infer one that loops.
    pub fn complete_pattern(
        &self,
        parts: &mut Operands,
        variables: &[NodeId],
        body: NodeId,
    ) -> bool {
        for variable in variables {
            let holds_it = |node: &&NodeId| self.free(**node).contains(variable);
            if !parts.iter().any(|part| holds_it(&part)) {
                let path = std::iter::successors(Some(&body), |&&node| {
                    self.operands(node).iter().find(holds_it)
                });
                let outside =
                    path.take_while(|&&node| matches!(self.nodes[node].form, Form::Apply(_)));
                let is_symbol = |&&node: &&NodeId| matches!(&self.nodes[node].form, Form::Apply(head) if head.starts_with('f'));
                let Some(&part) = outside.filter(is_symbol).find(|&&node| self.is_pattern(node))
                else {
                    return false;
                };
                parts.push(part);
            }
        }
        parts.iter().all(|&part| self.is_pattern(part))
    }

    /// Whether solvers take this for a pattern: an application with no connective or quantifier.
    fn is_pattern(&self, node: NodeId) -> bool {
        let node = &self.nodes[node];
        node.size < 200 && !node.operands.is_empty() && self.is_plain(node)
    }

    fn is_plain(&self, node: &Node) -> bool {
        let Form::Apply(head) = &node.form else { return false };
        !matches!(&**head, "ite" | "and" | "or" | "not" | "=>")
            && node.operands.iter().all(|&operand| self.is_plain(&self.nodes[operand]))
    }

    /// Writes a `define-fun` for each closed shared part, then an assertion named `aN` for each root.
    pub fn write(&mut self, roots: &[NodeId], out: &mut String) -> Result<()> {
        for id in 0..self.nodes.len() {
            let node = &self.nodes[id];
            if node.uses > 1 && node.size > SMALL && node.free.is_empty() {
                let _ = write!(out, "(define-fun d{id} () {} ", node.sort);
                self.write_node(id, out)?;
                *out += ")\n";
                self.nodes[id].named = true;
            }
        }
        for (index, &root) in roots.iter().enumerate() {
            *out += "(assert (! ";
            self.write_node(root, out)?;
            let _ = writeln!(out, " :named a{index}))");
        }
        Ok(())
    }

    fn write_node(&mut self, id: NodeId, out: &mut String) -> Result<()> {
        if out.len() > MAX_TEXT {
            fail!("the problem is too large to send to a solver");
        }
        let node = &self.nodes[id];
        let operands = node.operands.clone();
        match &node.form {
            _ if node.named => drop(write!(out, "d{id}")),
            Form::Apply(head) if operands.is_empty() => *out += head,
            Form::Apply(head) => {
                out.push('(');
                *out += head;
                self.write_all(&operands, out)?;
            }
            Form::Quantifier { binders, attributes, patterns } => {
                interrupt::check()?;
                let (attributes, patterns) = (attributes.clone(), patterns.clone());
                let _ = write!(out, "({binders} (! ");
                self.write_scope(operands[0], out)?;
                *out += &attributes;
                for pattern in patterns {
                    *out += " :pattern (";
                    self.write_all(&pattern, out)?;
                }
                *out += "))";
            }
        }
        Ok(())
    }

    fn write_all(&mut self, nodes: &[NodeId], out: &mut String) -> Result<()> {
        for &node in nodes {
            out.push(' ');
            self.write_node(node, out)?;
        }
        out.push(')');
        Ok(())
    }

    /// Writes the body of a quantifier or a function, with a `let` for each part that it holds twice.
    pub fn write_scope(&mut self, body: NodeId, out: &mut String) -> Result<()> {
        let (mut pending, mut visits) = (vec![body], FxHashMap::<NodeId, u32>::default());
        while let Some(id) = pending.pop() {
            let node = &self.nodes[id];
            if node.size > SMALL && !node.named {
                let count = visits.entry(id).or_default();
                *count += 1;
                if let (1, Form::Apply(_)) = (*count, &node.form) {
                    pending.extend(&node.operands);
                }
            }
        }
        let mut shared: Vec<NodeId> =
            visits.into_iter().filter(|(_, n)| *n > 1).map(|(id, _)| id).collect();
        shared.sort_unstable();
        for &id in &shared {
            let _ = write!(out, "(let ((d{id} ");
            self.write_node(id, out)?;
            *out += ")) ";
            self.nodes[id].named = true;
        }
        self.write_node(body, out)?;
        for id in shared {
            out.push(')');
            self.nodes[id].named = false;
        }
        Ok(())
    }
}
