//! The syntax tree. Every node knows the bytes of the source that it came from.
//!
//! Terms and types share their parts, so a copy of one costs the same however deep it is.

use std::sync::Arc;

use dashu_int::UBig;

use crate::SyntaxError;

/// A range of bytes in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// The bytes from `start` up to `end`.
    pub fn new(start: usize, end: usize) -> Span {
        Span { start, end }
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Span) -> Span {
        Span::new(self.start.min(other.start), self.end.max(other.end))
    }

    /// The span as an index into the source.
    pub fn range(self) -> std::ops::Range<usize> {
        self.start..self.end
    }
}

/// A name, perhaps with dots (`nat.add_comm`), or an operator in its ASCII spelling.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// A type as written.
#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

/// The forms of a type.
#[derive(Clone, Debug, PartialEq)]
pub enum TypeKind {
    /// `'a`. The name keeps its quote.
    Variable(String),
    /// `list 'a` or `nat`; also `a * b`, which is `Std.prod a b`, and likewise `a + b`.
    Apply(Name, Arc<[Type]>),
    /// `a -> b`
    Function(Arc<Type>, Arc<Type>),
    /// The `32` of `word 32`.
    Number(UBig),
    /// `_`
    Hole,
}

/// A term, a `match` pattern or a fact expression, as written.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub kind: TermKind,
    pub span: Span,
}

/// The forms of a term.
#[derive(Clone, Debug, PartialEq)]
pub enum TermKind {
    /// `x`, `list.length`, and also `a.balance` and `h.symm`: see [`Term::as_field`].
    Name(String),
    /// `_`
    Hole,
    /// `42`, `0xff`, `0b101`
    Number(UBig),
    /// `1.25` is `Decimal(125, 2)`.
    Decimal(UBig, usize),
    /// `'c'`
    Char(char),
    /// `"text"`
    String(String),
    /// `f a b`, with at least one argument.
    Apply(Arc<Term>, Arc<[Term]>),
    /// Operands and operators in their written order. The elaborator knows the precedences.
    Chain(Arc<[Link]>),
    /// `(+)`, or the `*` of `simp [*]`.
    Operator(String),
    /// `(f x).name`, `h.1`
    Field(Arc<Term>, Name),
    /// `a.[i]`
    Index(Arc<Term>, Arc<Term>),
    /// `(t : T)`
    Ascribe(Arc<Term>, Arc<Type>),
    /// `forall x y, p`, `fun x => t`, `{x | p}` and the like.
    Bind(Quantifier, Arc<[Binder]>, Arc<Term>),
    /// `let x := value in body`
    Let(Arc<Binder>, Arc<Term>, Arc<Term>),
    /// `if c then a else b`
    If(Arc<Term>, Arc<Term>, Arc<Term>),
    /// `match t with | p => u end`. Several scrutinees or patterns make a tuple.
    Match(Arc<Term>, Arc<[Arm]>),
    /// `()`, `(a, b, c)`, `⟨a, b⟩`; never of one element.
    Tuple(Arc<[Term]>),
    /// `[a, b]`
    List(Arc<[Term]>),
    /// `{}`, `{a, b}`
    Set(Arc<[Term]>),
    /// `{ f := a, g := b }`, or with a base, `{ r with f := a }`.
    Record(Option<Arc<Term>>, Arc<[(Name, Term)]>),
    /// `(p | q)`, in patterns only.
    Alternatives(Arc<[Term]>),
    /// `<- h`, in a tactic's list only.
    Reversed(Arc<Term>),
    /// `(steps := 100)`. The parser moves a tactic's own to [`Call::options`].
    Setting(Name, Arc<Term>),
}

impl Term {
    /// The text of a plain or dotted name.
    pub fn as_name(&self) -> Option<&str> {
        match &self.kind {
            TermKind::Name(text) => Some(text),
            _ => None,
        }
    }

    /// Reads `t.f` as `(t, f)`. That includes a dotted name, for when nothing has the whole name.
    pub fn as_field(&self) -> Option<(Term, Name)> {
        match &self.kind {
            TermKind::Field(owner, field) => Some(((**owner).clone(), field.clone())),
            TermKind::Name(text) => {
                let (owner, field) = text.rsplit_once('.')?;
                let dot = self.span.start + owner.len();
                let span = Span::new(self.span.start, dot);
                let owner = Term { kind: TermKind::Name(owner.into()), span };
                Some((owner, Name { text: field.into(), span: Span::new(dot, self.span.end) }))
            }
            _ => None,
        }
    }

    /// Reads `a b c` as three words. Any other term is one word.
    pub fn words(&self) -> Vec<&Term> {
        match &self.kind {
            TermKind::Apply(head, rest) => std::iter::once(&**head).chain(&**rest).collect(),
            _ => vec![self],
        }
    }
}

/// An element of an operator chain.
#[derive(Clone, Debug, PartialEq)]
pub enum Link {
    Operand(Term),
    /// A run of symbols, which may be several operators, as in `x*-1`.
    Operator(Name),
}

impl Link {
    /// Where it stands.
    pub fn span(&self) -> Span {
        match self {
            Link::Operand(term) => term.span,
            Link::Operator(run) => run.span,
        }
    }
}

/// What binds a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Fun,
    Forall,
    Exists,
    /// `exists! x, p`
    ExistsUnique,
    /// `select x, p`: some `x` with `p`, if there is one.
    Select,
    /// `{x | p}`
    SetOf,
}

/// One bound variable or parameter. `(x y : T)` makes two.
#[derive(Clone, Debug, PartialEq)]
pub struct Binder {
    /// `_` if the variable has no name.
    pub name: Name,
    pub ty: Option<Type>,
    /// The tuple of `fun (a, b) => t`. A declaration's parameters have none.
    pub pattern: Option<Term>,
}

/// `| pattern => body`
#[derive(Clone, Debug, PartialEq)]
pub struct Arm {
    pub pattern: Term,
    pub body: Term,
}

/// How to name, or take apart, a hypothesis.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

/// The forms of a hypothesis pattern.
#[derive(Clone, Debug, PartialEq)]
pub enum PatternKind {
    Name(String),
    /// `_`
    Wildcard,
    /// `(x, hx, hy)` or `⟨x, hx, hy⟩`
    Tuple(Vec<Pattern>),
    /// `(ha | hb)`
    Alternatives(Vec<Pattern>),
}

/// A proof step.
#[derive(Clone, Debug, PartialEq)]
pub struct Tactic {
    pub kind: TacticKind,
    pub span: Span,
}

/// The forms of a proof step. Wherever a proof is due, `:= fact` is read as `by exact fact`.
#[derive(Clone, Debug, PartialEq)]
pub enum TacticKind {
    /// A tactic of the registry, `sorry` and `by_cases` included.
    Call(Box<Call>),
    /// `{ a; b }` or `proof a; b qed`
    Block(Vec<Tactic>),
    /// `(a; b)`: steps in sequence, which need not close a goal.
    Sequence(Vec<Tactic>),
    /// `case succ k ih { .. }`. The body is a block.
    Case { name: Name, patterns: Vec<Pattern>, body: Box<Tactic> },
    /// `have h : claim by proof`, or `obtain pattern : claim by proof`.
    /// `have h (x : T) : p` has the claim `forall (x : T), p`.
    Have { pattern: Option<Pattern>, claim: Term, proof: Box<Tactic> },
    /// `obtain pattern := fact`, or `have h := fact`.
    Obtain { pattern: Option<Pattern>, fact: Term },
    /// `suffices h : claim by proof`, where the proof gets the goal from the claim.
    Suffices { pattern: Option<Pattern>, claim: Term, proof: Box<Tactic> },
    /// `show claim`, perhaps with its proof.
    Show { claim: Term, proof: Option<Box<Tactic>> },
    /// `calc a = b by p  _ <= c by q`. Each later claim is a chain that begins with a hole.
    Calc(Vec<CalcStep>),
    /// `set x := value with h`
    Set { name: Name, ty: Option<Arc<Type>>, value: Arc<Term>, equation: Option<Name> },
    /// `try t`
    Try(Box<Tactic>),
    /// `repeat t`
    Repeat(Box<Tactic>),
    /// `all_goals t`
    AllGoals(Box<Tactic>),
    /// `first [a | b; c]`. An alternative of several steps is a sequence.
    First(Vec<Tactic>),
    /// `a <;> b`
    Then(Box<Tactic>, Box<Tactic>),
}

/// `name only? (option := value)* (label :)? a, b  using r  generalizing x  with p  at h`
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub name: Name,
    /// `simp only [..]`
    pub only: bool,
    /// `smt (steps := 1000)`, `rw (occurrence := 2) [h]`
    pub options: Vec<(Name, Term)>,
    /// The `h` of `by_cases h : p`.
    pub label: Option<Name>,
    /// Terms between commas. `intro a b` has one: see [`Term::words`] and [`Pattern::from_term`].
    /// So has `simp [a, <- b]`: a list.
    pub arguments: Vec<Term>,
    pub using: Option<Term>,
    pub generalizing: Vec<Name>,
    pub with: Vec<Pattern>,
    pub at: Option<Location>,
}

/// `at h k`, `at h |-` or `at *`
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Location {
    pub hypotheses: Vec<Name>,
    /// `|-` or `⊢` is among the places.
    pub goal: bool,
    /// `*`: every hypothesis and the goal.
    pub everywhere: bool,
}

/// One line of a `calc`.
#[derive(Clone, Debug, PartialEq)]
pub struct CalcStep {
    pub claim: Term,
    pub proof: Tactic,
}

/// A top-level item. Its span includes the doc comment and the attributes.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub doc: Option<String>,
    pub attributes: Vec<Attribute>,
    pub kind: DeclarationKind,
    pub span: Span,
}

/// `simp` or `foo bar` in `@[simp, foo bar]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: Name,
    /// Names, numbers and strings, as text.
    pub arguments: Vec<Name>,
}

/// The forms of a declaration. Mutual ones are joined by `and`.
#[derive(Clone, Debug, PartialEq)]
pub enum DeclarationKind {
    /// `import Std.Nat`, or `import "folder/file.holm"`.
    Import(Name),
    /// `axiom name (x : T) : p`
    Axiom(Statement),
    /// `theorem` or `lemma`. Only the REPL accepts one with no proof.
    Theorem(Statement, Option<Tactic>),
    /// `attribute [simp] a b`
    Attribute(Vec<Attribute>, Vec<Name>),
    /// `def f .. := .. and g .. := ..`
    Def(Vec<Definition>),
    /// `datatype t 'a = A | B 'a and u = ..`
    Datatype(Vec<Datatype>),
    /// `record r 'a = { f : T, g : U }`
    Record(TypeHead, Vec<(Name, Type)>),
    /// `type t 'a = T`
    Abbreviation(TypeHead, Type),
    /// `typedef t 'a := predicate by proof`, where the goal is `exists x, predicate x`.
    Typedef(TypeHead, Term, Tactic),
    /// `inductive p (x : T) : U | rule : .. and q ..`
    Inductive(Vec<Inductive>),
    /// `eval t`
    Eval(Term),
    /// `infixl 65 +++ := name`
    Infix { associativity: Associativity, precedence: u32, symbol: Name, function: Name },
    /// `section name (le : 'a -> 'a -> bool)`
    Section(Name, Vec<Binder>),
    /// `assume name : p`, in a section.
    Assume(Statement),
    /// `end name`, of a section.
    End(Option<Name>),
    /// `instance name := section a b by proof`, where the goal is the section's assumptions.
    Instance { name: Name, section: Name, arguments: Vec<Term>, proof: Option<Tactic> },
    /// `program name (x : T) returns (r : U) requires p ensures q { .. }`
    Program(Box<Program>),
    /// Text that does not parse, with the name that it meant to declare, if that could be read.
    Invalid { error: SyntaxError, name: Option<Name>, is_theorem: bool },
}

/// `name (x : T) : claim`
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub name: Name,
    pub parameters: Vec<Binder>,
    pub claim: Term,
}

/// `f (x : T) : U := body decreasing m by proof`
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    pub name: Name,
    pub parameters: Vec<Binder>,
    pub result: Option<Type>,
    pub body: Term,
    pub decreasing: Option<Decreasing>,
}

/// `decreasing m, n by proof`. Several measures are compared lexicographically.
#[derive(Clone, Debug, PartialEq)]
pub struct Decreasing {
    pub measures: Vec<Term>,
    pub proof: Option<Tactic>,
}

/// `tree 'a`, where a type is declared. The parameters keep their quotes.
#[derive(Clone, Debug, PartialEq)]
pub struct TypeHead {
    pub name: Name,
    pub parameters: Vec<Name>,
}

/// `tree 'a = Leaf | Node (tree 'a) 'a (tree 'a)`
#[derive(Clone, Debug, PartialEq)]
pub struct Datatype {
    pub head: TypeHead,
    pub constructors: Vec<Constructor>,
}

/// `Node (tree 'a) (value : 'a)`. A field may name its selector.
#[derive(Clone, Debug, PartialEq)]
pub struct Constructor {
    pub name: Name,
    pub fields: Vec<(Option<Name>, Type)>,
}

/// `reach (step : T) : U | refl : p | next (x : V) : q`
#[derive(Clone, Debug, PartialEq)]
pub struct Inductive {
    pub name: Name,
    pub parameters: Vec<Binder>,
    pub ty: Option<Type>,
    pub rules: Vec<Statement>,
}

/// A program and its contract.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub name: Name,
    pub parameters: Vec<Binder>,
    pub results: Vec<Binder>,
    pub requires: Vec<Term>,
    pub ensures: Vec<Term>,
    pub body: Vec<Command>,
    /// For the obligations that automation leaves.
    pub proof: Option<Tactic>,
}

/// A statement of a program. Its span leaves out the `;`.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub kind: CommandKind,
    pub span: Span,
}

/// The forms of a statement.
#[derive(Clone, Debug, PartialEq)]
pub enum CommandKind {
    /// `var x : T, y := a, b`
    Var(Vec<(Name, Option<Type>)>, Option<Value>),
    /// `x, a.[i] := u, v`. A `call` that stands alone assigns to nothing.
    Assign(Vec<Term>, Value),
    /// `return`, perhaps with a value for each result.
    Return(Vec<Term>),
    /// `assert p`, perhaps with its proof.
    Assert(Term, Option<Box<Tactic>>),
    /// `assume p`
    Assume(Term),
    /// `havoc x, y`
    Havoc(Vec<Name>),
    /// `if c { .. } else { .. }`
    If(Term, Vec<Command>, Vec<Command>),
    /// `while c invariant p decreasing m, n { .. }`
    While { test: Term, invariants: Vec<Term>, measures: Vec<Term>, body: Vec<Command> },
    /// `for a <= i < b invariant p { .. }`
    For { head: Box<Counting>, invariants: Vec<Term>, body: Vec<Command> },
}

/// The head of a `for`: `a <= i < b` counts up from `a`, and `a > i >= b` down from `a - 1`.
#[derive(Clone, Debug, PartialEq)]
pub struct Counting {
    pub counter: Name,
    /// The bound that it starts at, and the one that it ends at.
    pub bounds: [Term; 2],
    /// Whether the counter takes the value of each of those.
    pub includes: [bool; 2],
    pub is_upward: bool,
    pub span: Span,
}

/// What follows the `:=` of a statement.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `u, v`
    Terms(Vec<Term>),
    /// `call name a b`
    Call(Name, Vec<Term>),
}

/// How a chain of one operator is grouped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Associativity {
    Left,
    Right,
    None,
}
