//! Types with unknowns, and their unification.

use holm_logic::{Type, TypeKind, TypeOp};

/// A type that may hold unknowns: an index into [`Unifier`].
#[derive(Clone, Copy, PartialEq)]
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

/// The types of one elaboration.
#[derive(Default)]
pub struct Unifier {
    nodes: Vec<Node>,
    /// For each unknown, a bound on the length of the paths that lead to it.
    heights: Vec<u32>,
    /// A type has grown past [`MAX_TYPE_SIZE`].
    pub overflowed: bool,
}

impl Unifier {
    fn add(&mut self, node: Node) -> Ty {
        self.nodes.push(node);
        self.heights.push(0);
        Ty(self.nodes.len() - 1)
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
    pub fn import(&mut self, ty: &Type, pairs: &[(Type, Ty)]) -> Ty {
        let head = match ty.kind() {
            TypeKind::Fun(..) => Head::Function,
            TypeKind::App(operator, _) => Head::Operator(operator.clone()),
            _ => match pairs.iter().find(|pair| pair.0 == *ty) {
                Some(pair) => return pair.1,
                None => Head::Rigid(ty.clone()),
            },
        };
        let arguments = ty.kind().children().map(|child| self.import(child, pairs)).collect();
        self.add(Node::Known(head, arguments))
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
        let (a, b) = (self.find(a), self.find(b));
        match (self.view(a), self.view(b)) {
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
                let pairs: Vec<_> = xs.iter().copied().zip(ys.iter().copied()).collect();
                f == g && pairs.into_iter().all(|(x, y)| self.unify(x, y))
            }
        }
    }

    fn assign(&mut self, unknown: Ty, value: Ty) -> bool {
        let (mut pending, mut size) = (vec![value], 0);
        while let Some(part) = pending.pop() {
            size += 1;
            self.overflowed |= size > MAX_TYPE_SIZE;
            if self.overflowed || self.find(part) == unknown {
                return false;
            }
            pending.extend(self.view(part).map_or(&[][..], |(_, arguments)| arguments));
        }
        self.nodes[unknown.0] = Node::Same(value);
        true
    }

    /// Whether two types could be made equal. Changes nothing.
    pub fn fits(&mut self, a: Ty, b: Ty) -> bool {
        let mut unknowns = Vec::new();
        self.collect_unknowns(a, &mut unknowns);
        self.collect_unknowns(b, &mut unknowns);
        let fits = self.unify(a, b);
        for unknown in unknowns {
            self.nodes[unknown.0] = Node::Unknown;
        }
        fits
    }

    /// Appends the unknowns of a type that `found` lacks, from left to right.
    pub fn collect_unknowns(&self, ty: Ty, found: &mut Vec<Ty>) {
        match self.view(ty) {
            Some((_, parts)) => parts.iter().for_each(|&part| self.collect_unknowns(part, found)),
            None if found.contains(&self.find(ty)) => {}
            None => found.push(self.find(ty)),
        }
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

    /// The kernel type, with whatever `fill` gives for each unknown.
    pub fn export(&self, ty: Ty, fill: &mut dyn FnMut(Ty) -> Type) -> Type {
        let Some((head, arguments)) = self.view(ty) else { return fill(self.find(ty)) };
        let arguments: Vec<_> = arguments.iter().map(|&part| self.export(part, fill)).collect();
        match head {
            Head::Rigid(ty) => ty.clone(),
            Head::Function => Type::fun(&arguments[0], &arguments[1]),
            Head::Operator(operator) => {
                Type::app(operator, arguments).expect("it was imported with this many arguments")
            }
        }
    }
}
