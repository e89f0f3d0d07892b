//! Bounds on `x - y` and on `x`, solved as shortest paths by Goldberg and Radzik's method.
//!
//! Pivoting along a chain of `n` such bounds fills the tableau with `n²` entries. This needs none.

use std::cmp::Ordering;

use super::form::Var;
use super::simplex::{Side, Simplex};
use super::value::Value;
use crate::certificate::Proof;
use crate::integer::Int;

/// How often each edge may be looked at, on average, before the simplex is left to go on.
const VISITS: usize = 200;

/// The value of `to` is at most that of the edge's node plus `weight`, by a bound of `var`.
struct Edge {
    to: usize,
    weight: Value,
    var: Var,
    side: Side,
}

/// A node for each variable, and a last one that stands for zero.
struct Graph {
    edges: Vec<Vec<Edge>>,
    values: Vec<Value>,
    /// The node and the number of the edge that last lowered each node.
    parents: Vec<Option<(usize, usize)>>,
    /// The last pass that reached each node.
    passes: Vec<usize>,
    visits: usize,
}

/// Moves the variables to values that keep all these bounds, or proves that there are none.
pub(super) fn relax(simplex: &mut Simplex) -> Result<(), Proof> {
    // Integers stay apart, so that no fraction is added to one.
    for integer in [true, false] {
        let mut graph = Graph::new(simplex, integer);
        let outcome = graph.solve();
        simplex.tableau.steps += graph.visits as u64;
        match outcome {
            Err(cycle) => return Err(simplex.sum_of_bounds(cycle.into_iter())),
            Ok(true) => graph.install(simplex, integer),
            Ok(false) => {}
        }
    }
    Ok(())
}

impl Graph {
    fn new(simplex: &Simplex, integer: bool) -> Graph {
        let value = |var| simplex.tableau.value(var).clone();
        let values: Vec<Value> = simplex.vars().map(value).chain([Value::ZERO]).collect();
        let (count, zero) = (values.len(), values.len() - 1);
        let mut edges: Vec<Vec<Edge>> = values.iter().map(|_| Vec::new()).collect();
        let is_own = |var: Var| simplex.is_integer(var) == integer;
        for var in simplex.vars().filter(|&var| simplex.is_bounded(var)) {
            let (plus, minus) = match simplex.definition(var).map(|form| &form.0[..]) {
                None if is_own(var) => (var as usize, zero),
                Some([(x, a), (y, b)])
                    if is_own(*x) && is_own(*y) && *a == -b && a.abs().is_one() =>
                {
                    if a.is_one() {
                        (*x as usize, *y as usize)
                    } else {
                        (*y as usize, *x as usize)
                    }
                }
                _ => continue,
            };
            for (side, from, to) in [(Side::Upper, minus, plus), (Side::Lower, plus, minus)] {
                let Some(bound) = simplex.bound(var, side).map(|bound| &bound.value) else {
                    continue;
                };
                let weight = if side == Side::Upper { bound.clone() } else { &Value::ZERO - bound };
                edges[from].push(Edge { to, weight, var, side });
            }
        }
        Graph { edges, values, parents: vec![None; count], passes: vec![0; count], visits: count }
    }

    /// How the limit that an edge sets compares with the value at its end.
    fn compare(&self, from: usize, edge: &Edge) -> Ordering {
        (&self.values[from] + &edge.weight).cmp(&self.values[edge.to])
    }

    /// Whether it has changed the values to a solution, or else the bounds of a negative cycle.
    fn solve(&mut self) -> Result<bool, Vec<(Var, Side, Int)>> {
        let size = self.values.len() + self.edges.iter().map(Vec::len).sum::<usize>();
        let (mut lowered, mut next_look) = (Vec::from_iter(0..self.values.len()), 0);
        for pass in 1.. {
            let order = self.downstream(std::mem::take(&mut lowered), pass);
            if order.is_empty() || self.visits > VISITS * size {
                return Ok(order.is_empty() && pass > 1);
            }
            for from in order.into_iter().rev() {
                for (number, edge) in self.edges[from].iter().enumerate() {
                    let limit = &self.values[from] + &edge.weight;
                    if limit < self.values[edge.to] {
                        (self.values[edge.to], self.parents[edge.to]) =
                            (limit, Some((from, number)));
                        lowered.push(edge.to);
                    }
                }
            }
            if self.visits >= next_look {
                next_look = self.visits + size;
                self.cycle().map_or(Ok(()), Err)?;
            }
        }
        unreachable!("the visits run out")
    }

    /// The nodes that a broken edge from one of `starts` may lower, each after those that it leads to.
    fn downstream(&mut self, starts: Vec<usize>, pass: usize) -> Vec<usize> {
        let (mut order, mut path) = (Vec::new(), Vec::new());
        for start in starts {
            let is_broken = |edge| self.compare(start, edge).is_lt();
            if self.passes[start] < pass && self.edges[start].iter().any(is_broken) {
                self.passes[start] = pass;
                path.push((start, 0));
            }
            self.visits += 1;
            while let Some((node, number)) = path.pop() {
                self.visits += 1;
                let Some(edge) = self.edges[node].get(number) else {
                    order.push(node);
                    continue;
                };
                path.push((node, number + 1));
                if self.passes[edge.to] < pass && self.compare(node, edge).is_le() {
                    self.passes[edge.to] = pass;
                    path.push((edge.to, 0));
                }
            }
        }
        order
    }

    /// A cycle of parents. Its weights add up to less than zero.
    fn cycle(&self) -> Option<Vec<(Var, Side, Int)>> {
        let mut walks = vec![usize::MAX; self.values.len()];
        let parent = |node: &usize| Some(self.parents[*node]?.0);
        let member = (0..walks.len()).find_map(|start| {
            let mut ancestors = std::iter::successors(Some(start), parent);
            let met = ancestors.find(|&node| {
                let is_met = walks[node] <= start;
                walks[node] = walks[node].min(start);
                is_met
            })?;
            (walks[met] == start).then_some(met)
        })?;
        let others =
            std::iter::successors(parent(&member), parent).take_while(|&own| own != member);
        let bounds = others.chain([member]).filter_map(|node| self.parents[node]);
        let edges = bounds.map(|(from, number)| &self.edges[from][number]);
        Some(edges.map(|edge| (edge.var, edge.side, Int::ONE)).collect())
    }

    fn install(&self, simplex: &mut Simplex, integer: bool) {
        let zero = &self.values[self.values.len() - 1];
        let free = |var: Var| match simplex.is_integer(var) == integer {
            true => &self.values[var as usize] - zero,
            false => self.values[var as usize].clone(),
        };
        let target = |var| {
            let terms = simplex.form(var).0.into_iter().map(|(x, c)| free(x).times(&c.into()));
            (var, terms.fold(Value::ZERO, |sum, term| &sum + &term))
        };
        let targets: Vec<_> =
            simplex.vars().filter(|&var| simplex.is_movable(var)).map(target).collect();
        targets.into_iter().for_each(|(var, value)| simplex.move_towards(var, value));
    }
}
