//! What the stack machine of an article works on.

use std::rc::Rc;

use holm_logic::prelude::*;

/// A type operator: one known by its name alone until it gets its arguments, or a defined one.
#[derive(Clone)]
pub enum Operator {
    External(Name),
    Defined(TypeOp),
}

/// A list that shares its tail.
#[derive(Clone, Default)]
pub struct List(pub Option<Rc<(Object, List)>>);

impl List {
    pub fn cons(head: Object, tail: List) -> List {
        List(Some(Rc::new((head, tail))))
    }

    /// The elements, each of which must be what `view` takes.
    pub fn map<T>(&self, view: impl Fn(Object) -> Result<T>) -> Result<Vec<T>> {
        let cells = std::iter::successors(self.0.as_ref(), |cell| cell.1.0.as_ref());
        cells.map(|cell| view(cell.0.clone())).collect()
    }
}

/// A list that is long, or nested deep, is freed without recursion.
impl Drop for List {
    fn drop(&mut self) {
        let (mut next, mut pending) = (self.0.take(), Vec::new());
        while let Some(cell) = next.take().or_else(|| pending.pop()) {
            if let Some((head, mut tail)) = Rc::into_inner(cell) {
                next = tail.0.take();
                if let Object::List(mut inner) = head {
                    pending.extend(inner.0.take());
                }
            }
        }
    }
}

macro_rules! objects {
    ($($variant:ident($content:ty) $view:ident $description:literal,)*) => {
        #[derive(Clone)]
        pub enum Object { $($variant($content),)* }

        impl Object {
            fn description(&self) -> &'static str {
                match self { $(Self::$variant(_) => $description,)* }
            }

            $(pub fn $view(self) -> Result<$content> {
                match self {
                    Self::$variant(content) => Ok(content),
                    other => fail!("{} is needed, but the stack has {}", $description, other.description()),
                }
            })*
        }
    };
}

objects! {
    Number(i64) number "a number",
    Name(Name) name "a name",
    List(List) list "a list",
    Operator(Operator) operator "a type operator",
    Type(Type) ty "a type",
    Const(Const) constant "a constant",
    Var(Term) var "a variable",
    Term(Term) term "a term",
    Thm(Thm) theorem "a theorem",
}

impl Object {
    /// The elements of a list of two.
    pub fn pair(self) -> Result<(Object, Object)> {
        let elements = self.list()?;
        if let Some((first, List(Some(rest)))) = elements.0.as_deref()
            && let (second, List(None)) = &**rest
        {
            return Ok((first.clone(), second.clone()));
        }
        fail!("a list of two is needed")
    }
}
