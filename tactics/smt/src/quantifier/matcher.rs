//! Incremental E-matching: only nodes near a change are matched again.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::agenda::Agenda;
use super::index::Index;
use super::matching;
use super::pattern::{Pattern, Trigger};
use crate::egraph::{Egraph, NodeId, Symbol};

/// How far above a change a node may be and still be matched again.
const HEIGHT_LIMIT: usize = 8;

/// From this weight on, a trigger gets only an allowance of steps: a base, and a share of all.
const FAR_FETCHED: u32 = 2;
const BASE_ALLOWANCE: u64 = 2000;
const ALLOWANCE_SHARE: u64 = 200;

/// A part of an enabled trigger.
#[derive(Clone, Copy)]
struct Entry {
    trigger: u32,
    part: u32,
}

#[derive(Default)]
struct SymbolUse {
    /// The enabled parts that begin with the symbol.
    entries: Vec<Entry>,
    /// Whether a pattern has it below its top.
    nested: bool,
}

/// The sizes to go back to when a level is left.
struct Level {
    enabled: usize,
    nodes: usize,
}

pub struct Matcher {
    pub index: Index,
    pub agenda: Agenda,
    /// Work done, in the units of the step budget.
    pub steps: u64,
    triggers: Vec<Trigger>,
    /// For each trigger, the generation at which it was last enabled.
    generations: Vec<u32>,
    /// For each trigger, the steps spent on matching it.
    efforts: Vec<u64>,
    /// The most steps that a far-fetched trigger may have taken so far.
    allowance: u64,
    enabled: Vec<u32>,
    symbols: Vec<SymbolUse>,
    /// Pairs of symbols of which a pattern has the second directly below the first.
    nestings: FxHashSet<(Symbol, Symbol)>,
    /// For each node that is a ground argument in a pattern, the symbols directly above it there.
    anchors: FxHashMap<NodeId, SmallVec<[Symbol; 2]>>,
    /// How many of the enabled triggers and of the relevant nodes have been matched.
    matched: Level,
    levels: Vec<Level>,
    /// For each node, the last round in which it was matched, and in which it was climbed from.
    rounds: Vec<(u32, u32)>,
    round: u32,
}

impl Matcher {
    pub fn new() -> Matcher {
        Matcher {
            index: Index::default(),
            agenda: Agenda::new(),
            steps: 0,
            triggers: Vec::new(),
            generations: Vec::new(),
            efforts: Vec::new(),
            allowance: 0,
            enabled: Vec::new(),
            symbols: Vec::new(),
            nestings: FxHashSet::default(),
            anchors: FxHashMap::default(),
            matched: Level { enabled: 0, nodes: 0 },
            levels: Vec::new(),
            rounds: Vec::new(),
            round: 0,
        }
    }

    pub fn add_node(&mut self, sort: Symbol) {
        self.index.add_node(sort);
        self.rounds.push((0, 0));
    }

    fn symbol_mut(&mut self, symbol: Symbol) -> &mut SymbolUse {
        if self.symbols.len() <= symbol.index() {
            self.symbols.resize_with(symbol.index() + 1, SymbolUse::default);
        }
        &mut self.symbols[symbol.index()]
    }

    pub fn add_trigger(&mut self, trigger: Trigger) {
        for part in &trigger.parts {
            part.pattern.walk(&mut |pattern| {
                let Pattern::App(outer, args) = pattern else { return };
                for arg in args {
                    match arg {
                        Pattern::App(inner, _) => {
                            self.nestings.insert((*outer, *inner));
                            self.symbol_mut(*inner).nested = true;
                        }
                        Pattern::Ground(node) => {
                            let above = self.anchors.entry(*node).or_default();
                            if !above.contains(outer) {
                                above.push(*outer);
                            }
                        }
                        Pattern::Slot(_) | Pattern::Any => {}
                    }
                }
            });
        }
        self.triggers.push(trigger);
        self.generations.push(0);
        self.efforts.push(0);
    }

    pub fn trigger_count(&self) -> u32 {
        self.triggers.len() as u32
    }

    pub fn trigger(&self, id: u32) -> &Trigger {
        &self.triggers[id as usize]
    }

    pub fn enable(&mut self, trigger: u32, generation: u32) {
        self.generations[trigger as usize] = generation;
        self.enabled.push(trigger);
    }

    /// Put on the agenda the matches that have come about since the last call.
    /// `steps` is all the work of the search so far.
    pub fn update(&mut self, egraph: &mut Egraph, steps: u64) {
        self.allowance = BASE_ALLOWANCE + steps / ALLOWANCE_SHARE;
        let mut changed = std::mem::take(&mut egraph.changes.reparented);
        let mut moved = std::mem::take(&mut egraph.changes.moved);
        if self.matched.enabled > 0 {
            self.round += 1;
            changed.extend(&self.index.nodes()[self.matched.nodes..]);
            self.follow_anchors(&moved, &mut changed, egraph);
            self.match_around(&mut changed, &mut moved, egraph);
        }
        changed.clear();
        moved.clear();
        (egraph.changes.reparented, egraph.changes.moved) = (changed, moved);
        for at in self.matched.enabled..self.enabled.len() {
            self.start(self.enabled[at], egraph);
        }
        self.matched = Level { enabled: self.enabled.len(), nodes: self.index.nodes().len() };
    }

    /// When a pattern's ground argument moves to another class, that class's own parents may match.
    fn follow_anchors(&mut self, moved: &[NodeId], changed: &mut Vec<NodeId>, egraph: &Egraph) {
        let mut seen = FxHashSet::default();
        for &node in moved {
            for &outer in self.anchors.get(&node).into_iter().flatten() {
                if seen.insert((egraph.root(node), outer)) {
                    let parents = egraph.parents(node);
                    self.steps += 1 + parents.len() as u64 / 8;
                    changed.extend(parents.iter().filter(|&&own| egraph.symbol(own) == outer));
                }
            }
        }
    }

    /// Match the nodes that `changed`, and whatever a pattern could have above them or above
    /// the nodes that `moved` to another class.
    fn match_around(
        &mut self,
        changed: &mut Vec<NodeId>,
        moved: &mut Vec<NodeId>,
        egraph: &Egraph,
    ) {
        for _ in 0..HEIGHT_LIMIT {
            for node in changed.drain(..) {
                if self.index.offers(node, egraph)
                    && std::mem::replace(&mut self.rounds[node.index()].0, self.round) != self.round
                {
                    self.match_node(node, egraph);
                    moved.push(node);
                }
            }
            moved.retain(|&node| {
                self.symbols.get(egraph.symbol(node).index()).is_some_and(|used| used.nested)
                    && self.index.contains(node)
                    && std::mem::replace(&mut self.rounds[node.index()].1, self.round) != self.round
            });
            let key = |&node: &NodeId| (egraph.root(node), egraph.symbol(node));
            moved.sort_unstable_by_key(key);
            moved.dedup_by_key(|node| key(node));
            for node in moved.drain(..) {
                let (parents, inner) = (egraph.parents(node), egraph.symbol(node));
                self.steps += 1 + parents.len() as u64 / 8;
                let nests =
                    |&&parent: &&NodeId| self.nestings.contains(&(egraph.symbol(parent), inner));
                changed.extend(parents.iter().filter(nests));
            }
            if changed.is_empty() {
                break;
            }
        }
    }

    fn match_node(&mut self, node: NodeId, egraph: &Egraph) {
        for symbol in [egraph.symbol(node), self.index.sort(node)] {
            for at in 0..self.symbols.get(symbol.index()).map_or(0, |used| used.entries.len()) {
                self.match_entry(self.symbols[symbol.index()].entries[at], node, egraph);
            }
        }
    }

    /// Match a trigger that has just been enabled against all relevant nodes.
    fn start(&mut self, trigger: u32, egraph: &Egraph) {
        let mut rarest = (usize::MAX, 0);
        for part in 0..self.trigger(trigger).parts.len() {
            let symbol = self.trigger(trigger).parts[part].symbol;
            self.symbol_mut(symbol).entries.push(Entry { trigger, part: part as u32 });
            rarest = rarest.min((self.index.with_symbol(symbol).len(), part));
        }
        let (count, part) = rarest;
        let symbol = self.trigger(trigger).parts[part].symbol;
        for at in 0..count {
            let node = self.index.with_symbol(symbol)[at];
            if self.index.offers(node, egraph) {
                self.match_entry(Entry { trigger, part: part as u32 }, node, egraph);
            }
        }
    }

    fn match_entry(&mut self, entry: Entry, node: NodeId, egraph: &Egraph) {
        let trigger = &self.triggers[entry.trigger as usize];
        let effort = &mut self.efforts[entry.trigger as usize];
        let is_spent = trigger.weight >= FAR_FETCHED && *effort > self.allowance;
        let is_repeat = matches!(trigger.parts[entry.part as usize].pattern, Pattern::Slot(_))
            && !self.index.offers_class(node, egraph);
        if is_spent || is_repeat || self.agenda.count(trigger.owner) >= trigger.limit {
            return;
        }
        let floor = self.generations[entry.trigger as usize];
        let mut matches = 0;
        let found = |slots: &[NodeId], generation: u32| {
            matches += 1;
            self.agenda.add((entry.trigger, trigger), slots, generation.max(floor), egraph);
            self.agenda.count(trigger.owner) < trigger.limit
        };
        let looked_at =
            matching::search((egraph, &self.index), trigger, (entry.part as usize, node), found);
        let steps = 1 + looked_at / 8 + matches;
        *effort += steps;
        self.steps += steps;
    }

    pub fn push(&mut self) {
        self.levels.push(Level { enabled: self.enabled.len(), nodes: self.index.nodes().len() });
        self.agenda.push();
    }

    pub fn backtrack(&mut self, level: usize, egraph: &Egraph) {
        let Level { enabled, nodes } = self.levels[level];
        self.levels.truncate(level);
        for &trigger in &self.enabled[enabled..self.matched.enabled] {
            for part in &self.triggers[trigger as usize].parts {
                self.symbols[part.symbol.index()].entries.pop();
            }
        }
        self.enabled.truncate(enabled);
        self.index.truncate(nodes, egraph);
        self.matched = Level { enabled, nodes };
        self.agenda.backtrack(level);
    }
}
