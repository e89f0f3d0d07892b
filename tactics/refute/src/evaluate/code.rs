//! Terms in a form that is quick to run.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use holm_logic::Type;

use super::primitive::Primitive;
use super::value::{UNKNOWN, Value};

pub struct Node {
    pub code: Code,
    /// How many of the enclosing binders it needs.
    pub loose: usize,
    /// Whether its value is worth keeping: it is closed, or occurs more than once.
    pub is_kept: Cell<bool>,
    /// Its last value, with the stamp of the circumstances in which it had it.
    pub kept: RefCell<(u64, Value)>,
}

pub enum Code {
    Value(Value),
    Bound(usize),
    /// A free variable, by its place in the model.
    Variable(usize),
    Lambda(Type, Rc<Node>),
    Not(Rc<Node>),
    /// A disjunction if the flag is true, and else a conjunction.
    Junction(bool, [Rc<Node>; 2]),
    /// `exists` if the flag is true, and else `forall`.
    Quantifier(bool, Type, Rc<Node>),
    Equal([Rc<Node>; 2]),
    /// An `if` or a `match`: a subject, and a function of the fields for each case.
    Branch(Rc<Node>, Vec<Rc<Node>>),
    Construct(usize, Vec<Rc<Node>>),
    /// Whether a value has this constructor.
    Test(usize, Rc<Node>),
    /// A field of one constructor. Values of the others are handed to `otherwise`.
    Select {
        constructor: usize,
        field: usize,
        subject: Rc<Node>,
        otherwise: Rc<Node>,
    },
    /// A representative, if it satisfies the predicate of its type.
    Abstract {
        predicate: Rc<Node>,
        representative: Rc<Node>,
    },
    Member([Rc<Node>; 2]),
    /// What follows from the number of a set's elements, which have this type, if it is finite.
    Census(Type, fn(usize) -> Value, Rc<Node>),
    Primitive(Primitive, Vec<Rc<Node>>),
    /// A defined function, by its number.
    Call(usize, Vec<Rc<Node>>),
    Apply(Rc<Node>, Vec<Rc<Node>>),
}

impl Node {
    pub fn new(code: Code, loose: usize) -> Rc<Node> {
        let is_kept = Cell::new(loose == 0 && !code.is_immediate());
        Rc::new(Node { code, loose, is_kept, kept: RefCell::new((0, UNKNOWN)) })
    }
}

impl Code {
    pub fn is_immediate(&self) -> bool {
        matches!(self, Code::Value(_) | Code::Bound(_) | Code::Variable(_) | Code::Lambda(..))
    }
}
