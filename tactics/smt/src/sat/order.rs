//! The order of decisions: variables of recent conflicts first, then older before newer.

use super::Var;

const ABSENT: u32 = u32::MAX;
const DECAY: f64 = 0.95;
const AGE: f64 = 1000.0;
const RESCALE_AT: f64 = 1e100;

/// A binary heap of variables by activity.
pub struct Order {
    activity: Vec<f64>,
    heap: Vec<Var>,
    place: Vec<u32>,
    increment: f64,
}

impl Order {
    pub fn new() -> Order {
        Order { activity: Vec::new(), heap: Vec::new(), place: Vec::new(), increment: 1.0 }
    }

    pub fn add_var(&mut self) {
        self.activity.push(0.0);
        self.place.push(ABSENT);
    }

    /// Whether the variable has taken part in a conflict.
    pub fn was_bumped(&self, var: Var) -> bool {
        self.activity[var.index()] > 0.0
    }

    pub fn insert(&mut self, var: Var) {
        if self.place[var.index()] == ABSENT {
            self.heap.push(var);
            self.sift_up(self.heap.len() - 1);
        }
    }

    pub fn pop(&mut self) -> Option<Var> {
        let last = self.heap.pop()?;
        let top = self.heap.first().copied().unwrap_or(last);
        self.place[top.index()] = ABSENT;
        if top != last {
            self.sift_down(last);
        }
        Some(top)
    }

    pub fn bump(&mut self, var: Var) {
        self.activity[var.index()] += self.increment;
        if self.place[var.index()] != ABSENT {
            self.sift_up(self.place[var.index()] as usize);
        }
    }

    pub fn decay(&mut self) {
        self.grow(1.0 / DECAY);
    }

    /// Makes all conflicts so far count for less than any to come.
    pub fn age(&mut self) {
        self.grow(AGE);
    }

    fn grow(&mut self, factor: f64) {
        self.increment *= factor;
        if self.increment > RESCALE_AT {
            self.increment /= RESCALE_AT;
            self.activity.iter_mut().for_each(|activity| *activity /= RESCALE_AT);
        }
    }

    fn precedes(&self, a: Var, b: Var) -> bool {
        let (x, y) = (self.activity[a.index()], self.activity[b.index()]);
        x > y || (x == y && a < b)
    }

    fn put(&mut self, at: usize, var: Var) {
        self.heap[at] = var;
        self.place[var.index()] = at as u32;
    }

    fn sift_up(&mut self, mut at: usize) {
        let var = self.heap[at];
        while at > 0 && self.precedes(var, self.heap[(at - 1) / 2]) {
            self.put(at, self.heap[(at - 1) / 2]);
            at = (at - 1) / 2;
        }
        self.put(at, var);
    }

    /// Put `var` at the top and let it sink.
    fn sift_down(&mut self, var: Var) {
        let mut at = 0;
        while 2 * at + 1 < self.heap.len() {
            let mut child = 2 * at + 1;
            if child + 1 < self.heap.len() && self.precedes(self.heap[child + 1], self.heap[child])
            {
                child += 1;
            }
            if !self.precedes(self.heap[child], var) {
                break;
            }
            self.put(at, self.heap[child]);
            at = child;
        }
        self.put(at, var);
    }
}
