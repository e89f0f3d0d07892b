//! Types with unknowns, and their unification.

use std::cell::Cell;

use holm_logic::{Map, Type, TypeKind, TypeOp};

/// A type that may hold unknowns: an index into [`Unifier`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ty(usize);

/// The top of a type, without its arguments.
#[derive(Clone, PartialEq)]
pub enum Head {
    /// `bool`, `ind`, or a type variable that the user wrote.
    Rigid(Type),
    Function,
    Operator(TypeOp),
}

enum Node {
    Unknown,
    Same(Ty),
    Known(Head, Vec<Ty>),
}

/// The most nodes that a type may have as a tree. Nested pairs can double it at each `let`.
pub const MAX_TYPE_SIZE: usize = 20_000;
/// The most that is looked at of a function's type, which may hold many types of that size.
const MOST_VISITS: usize = 50 * MAX_TYPE_SIZE;

/// The types of one elaboration.
#[derive(Default)]
pub struct Unifier {
    nodes: Vec<Node>,
    /// For each unknown, a bound on the length of the paths that lead to it.
    heights: Vec<u32>,
    /// The kernel type of each node that is known to hold no unknown.
    settled: Vec<Option<Type>>,
    imported: Map<Type, Ty>,
    /// The unknowns that have been given values, in order.
    assigned: Vec<Ty>,
    overflowed: Cell<bool>,
}

impl Unifier {
    fn add(&mut self, node: Node) -> Ty {
        self.nodes.push(node);
        self.heights.push(0);
        self.settled.push(None);
        Ty(self.nodes.len() - 1)
    }

    /// Whether a type has grown past [`MAX_TYPE_SIZE`]. From then on, no answer here is complete.
    pub fn has_overflowed(&self) -> bool {
        self.overflowed.get()
    }

    /// The unknowns that have been given values since the last call.
    pub fn take_assigned(&mut self) -> Vec<Ty> {
        std::mem::take(&mut self.assigned)
    }

    pub fn unknown(&mut self) -> Ty {
        self.add(Node::Unknown)
    }

    pub fn bool(&mut self) -> Ty {
        self.known(&Type::bool())
    }

    pub fn function(&mut self, domains: &[Ty], range: Ty) -> Ty {
        let arrow = |range, &domain| self.add(Node::Known(Head::Function, vec![domain, range]));
        domains.iter().rev().fold(range, arrow)
    }

    /// A kernel type, whose variables are rigid.
    pub fn known(&mut self, ty: &Type) -> Ty {
        self.import(ty, &[])
    }

    /// A kernel type with a new unknown for each variable.
    pub fn instance(&mut self, scheme: &Type) -> Ty {
        let mut variables = Vec::new();
        scheme.collect_variables(&mut variables);
        self.flexible(scheme, &variables)
    }

    /// A kernel type with a new unknown for each of `variables`.
    pub fn flexible(&mut self, ty: &Type, variables: &[Type]) -> Ty {
        let pairs: Vec<_> = variables.iter().map(|v| (v.clone(), self.unknown())).collect();
        self.import(ty, &pairs)
    }

    /// A kernel type, with the variables in `pairs` replaced.
    fn import(&mut self, ty: &Type, pairs: &[(Type, Ty)]) -> Ty {
        let is_settled = pairs.is_empty() || !ty.has_variables();
        if is_settled && let Some(&known) = self.imported.get(ty) {
            return known;
        }
        let head = match ty.kind() {
            TypeKind::Fun(..) => Head::Function,
            TypeKind::App(operator, _) => Head::Operator(operator.clone()),
            _ => match pairs.iter().find(|pair| pair.0 == *ty) {
                Some(pair) => return pair.1,
                None => Head::Rigid(ty.clone()),
            },
        };
        let arguments = ty.kind().children().map(|child| self.import(child, pairs)).collect();
        let node = self.add(Node::Known(head, arguments));
        if is_settled {
            self.settled[node.0] = Some(ty.clone());
            self.imported.insert(ty.clone(), node);
        }
        node
    }

    fn find(&self, mut ty: Ty) -> Ty {
        while let Node::Same(other) = self.nodes[ty.0] {
            ty = other;
        }
        ty
    }

    /// The top of a type, unless it is still unknown.
    pub fn view(&self, ty: Ty) -> Option<(&Head, &[Ty])> {
        match &self.nodes[self.find(ty).0] {
            Node::Known(head, arguments) => Some((head, arguments)),
            _ => None,
        }
    }

    /// The defined operator at the top of a type.
    pub fn operator(&self, ty: Ty) -> Option<&TypeOp> {
        match self.view(ty)? {
            (Head::Operator(operator), _) => Some(operator),
            _ => None,
        }
    }

    /// The domain and range of what is already known to be a function.
    pub fn as_function(&self, ty: Ty) -> Option<(Ty, Ty)> {
        match self.view(ty)? {
            (Head::Function, &[domain, range]) => Some((domain, range)),
            _ => None,
        }
    }

    /// The domain and range of what is, or can still become, a function.
    pub fn split_function(&mut self, ty: Ty) -> Option<(Ty, Ty)> {
        if self.view(ty).is_none() {
            let (domain, range) = (self.unknown(), self.unknown());
            let function = self.function(&[domain], range);
            self.unify(ty, function);
        }
        self.as_function(ty)
    }

    /// Makes two types equal, if that can be done.
    pub fn unify(&mut self, a: Ty, b: Ty) -> bool {
        let (mut next, mut pending) = (Some((a, b)), Vec::new());
        for _ in 0..MOST_VISITS {
            let Some((a, b)) = next.take().or_else(|| pending.pop()) else { return true };
            let (a, b) = (self.find(a), self.find(b));
            let agree = match (self.view(a), self.view(b)) {
                _ if a == b => true,
                (None, None) => {
                    // The lower points to the higher, which keeps paths short.
                    let (low, high) =
                        if self.heights[a.0] < self.heights[b.0] { (a, b) } else { (b, a) };
                    self.heights[high.0] = self.heights[high.0].max(self.heights[low.0] + 1);
                    self.assign(low, high)
                }
                (None, _) => self.assign(a, b),
                (_, None) => self.assign(b, a),
                (Some((f, xs)), Some((g, ys))) => {
                    pending.extend(xs.iter().copied().zip(ys.iter().copied()).rev());
                    f == g
                }
            };
            if !agree {
                return false;
            }
        }
        self.overflowed.set(true);
        false
    }

    fn assign(&mut self, unknown: Ty, value: Ty) -> bool {
        let mut occurs = false;
        self.visit_unknowns(value, MAX_TYPE_SIZE, |found| occurs |= found == unknown);
        if occurs || self.has_overflowed() {
            return false;
        }
        self.nodes[unknown.0] = Node::Same(value);
        self.assigned.push(unknown);
        true
    }

    /// Whether two types could be made equal. Changes nothing.
    pub fn fits(&mut self, a: Ty, b: Ty) -> bool {
        let before = self.assigned.len();
        let fits = self.unify(a, b);
        for unknown in self.assigned.drain(before..) {
            self.nodes[unknown.0] = Node::Unknown;
        }
        fits
    }

    /// Calls `visit` on each occurrence of an unknown, from left to right. A type with more than
    /// `limit` nodes overflows.
    fn visit_unknowns(&self, ty: Ty, limit: usize, mut visit: impl FnMut(Ty)) {
        let (mut next, mut pending, mut size) = (Some(ty), Vec::new(), 0);
        while let Some(part) = next.take().or_else(|| pending.pop()) {
            let part = self.find(part);
            size += self.settled[part.0].as_ref().map_or(1, Type::size) as usize;
            match &self.nodes[part.0] {
                _ if size > limit || self.has_overflowed() => return self.overflowed.set(true),
                _ if self.settled[part.0].is_some() => {}
                Node::Known(_, arguments) => pending.extend(arguments.iter().rev()),
                _ => visit(part),
            }
        }
    }

    /// Each occurrence of an unknown in a type, from left to right.
    pub fn unknowns(&self, ty: Ty) -> Vec<Ty> {
        let mut found = Vec::new();
        self.visit_unknowns(ty, MOST_VISITS, |unknown| found.push(unknown));
        found
    }

    fn same(&self, a: Ty, b: Ty) -> bool {
        match (self.view(a), self.view(b)) {
            (Some((f, xs)), Some((g, ys))) => {
                f == g && xs.iter().zip(ys).all(|(&x, &y)| self.same(x, y))
            }
            _ => self.find(a) == self.find(b),
        }
    }

    /// The most specific type of which all of `types` are instances.
    /// `seen` holds the unknown that stands for each disagreement so far.
    pub fn generalise(&mut self, types: &[Ty], seen: &mut Vec<(Vec<Ty>, Ty)>) -> Ty {
        let views: Option<Vec<_>> = types.iter().map(|&ty| self.view(ty)).collect();
        if let Some(views) = views
            && let Some(&(head, first)) = views.first()
            && views.iter().all(|view| view.0 == head)
        {
            let column = |i: usize| views.iter().map(|view| view.1[i]).collect::<Vec<_>>();
            let (head, columns) = (head.clone(), (0..first.len()).map(column).collect::<Vec<_>>());
            let arguments = columns.iter().map(|column| self.generalise(column, seen)).collect();
            return self.add(Node::Known(head, arguments));
        }
        let is_same = |known: &[Ty]| known.iter().zip(types).all(|(&a, &b)| self.same(a, b));
        seen.iter().find(|known| is_same(&known.0)).map(|known| known.1).unwrap_or_else(|| {
            let unknown = self.unknown();
            seen.push((types.to_vec(), unknown));
            unknown
        })
    }

    /// The kernel type, with whatever `fill` gives for each of its [`Unifier::unknowns`].
    pub fn export(&self, ty: Ty, fill: &mut dyn FnMut(Ty) -> Type) -> Type {
        let ty = self.find(ty);
        let (head, arguments) = match (&self.settled[ty.0], self.view(ty)) {
            _ if self.has_overflowed() => return Type::var("?"),
            (Some(known), _) => return known.clone(),
            (_, Some(view)) => view,
            (_, None) => return fill(ty),
        };
        let part = |&part: &Ty| crate::stack::deeper(|| self.export(part, fill));
        let arguments: Vec<_> = arguments.iter().map(part).collect();
        let whole = match head {
            Head::Rigid(ty) => ty.clone(),
            Head::Function => return Type::fun(&arguments[0], &arguments[1]),
            Head::Operator(operator) => {
                Type::app(operator, arguments).expect("it was imported with this many arguments")
            }
        };
        // Each unknown in it may have been small when it got its value, and have grown since.
        self.overflowed.set(self.has_overflowed() || whole.size() as usize > MAX_TYPE_SIZE);
        whole
    }

    /// The kernel type of one that has no unknown left.
    pub fn finish(&mut self, ty: Ty) -> Type {
        let whole = self.export(ty, &mut |_| unreachable!("every unknown has a value"));
        let ty = self.find(ty);
        self.settled[ty.0] = Some(whole.clone());
        whole
    }
}
