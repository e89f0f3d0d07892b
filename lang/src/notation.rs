//! Operators: their precedences and meanings, and how a flat chain of them is grouped.

use holm_logic::{Const, Env, Space};
use holm_syntax::ast::{self, Associativity, Link, Span};
use holm_syntax::limits::{MAX_NESTING, too_deep};

use crate::diagnostic::{Diagnostic, Result};
use crate::names;

/// What an operator stands for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Meaning<'a> {
    /// The library's constant of this name.
    Constant(&'a str),
    /// `T.name`, for the type `T` that the shape points to.
    Method(&'a str, Shape),
    /// Whatever this name means outside all binders.
    Function(&'a str),
    /// Equality of truth values.
    Iff,
    /// This other operator, with its operands swapped.
    Swapped(&'a str),
    /// The negation of this other operator.
    Negated(&'a str),
}

/// What all the constants behind an operator have in common. `T` selects among them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    /// `T -> T`
    Unary,
    /// `T -> T -> T`
    Binary,
    /// `T -> T -> bool`
    Relation,
    /// `T -> _ -> T`
    Scaling,
    /// `_ -> T -> bool`
    Membership,
    /// `T -> _ -> _`
    Lookup,
}

/// An infix or prefix operator. A higher precedence binds tighter.
#[derive(Clone, Copy)]
pub(crate) struct Operator<'a> {
    pub symbol: &'a str,
    pub precedence: u32,
    pub associativity: Associativity,
    pub meaning: Meaning<'a>,
}

const fn operator<'a>(
    symbol: &'a str,
    precedence: u32,
    associativity: Associativity,
    meaning: Meaning<'a>,
) -> Operator<'a> {
    Operator { symbol, precedence, associativity, meaning }
}

use Associativity::{Left, None as Neither, Right};
use Meaning::{Constant, Function, Iff, Method, Negated, Swapped};
use Shape::{Binary, Membership, Relation, Scaling, Unary};

/// The built-in infix operators.
pub(crate) const INFIXES: &[Operator] = &[
    operator("<->", 20, Neither, Iff),
    operator("->", 25, Right, Constant("imp")),
    operator("\\/", 30, Right, Constant("or")),
    operator("/\\", 35, Right, Constant("and")),
    operator("=", 50, Neither, Constant("=")),
    operator("!=", 50, Neither, Negated("=")),
    operator("<=", 50, Neither, Method("le", Relation)),
    operator("<", 50, Neither, Method("lt", Relation)),
    operator(">=", 50, Neither, Swapped("<=")),
    operator(">", 50, Neither, Swapped("<")),
    operator("in", 50, Neither, Method("mem", Membership)),
    operator("∉", 50, Neither, Negated("in")),
    operator("⊆", 50, Neither, Method("subset", Relation)),
    operator("∣", 50, Neither, Method("dvd", Relation)),
    operator("|||", 55, Left, Method("or", Binary)),
    operator("^^^", 56, Left, Method("xor", Binary)),
    operator("&&&", 57, Left, Method("and", Binary)),
    operator("::", 60, Right, Constant("list.Cons")),
    operator("++", 60, Right, Method("append", Binary)),
    operator("+", 65, Left, Method("add", Binary)),
    operator("-", 65, Left, Method("sub", Binary)),
    operator("∪", 65, Left, Method("union", Binary)),
    operator("\\", 65, Left, Method("diff", Binary)),
    operator("*", 70, Left, Method("mul", Binary)),
    operator("/", 70, Left, Method("div", Binary)),
    operator("%", 70, Left, Method("mod", Binary)),
    operator("∩", 70, Left, Method("inter", Binary)),
    operator("<<<", 72, Left, Method("shl", Scaling)),
    operator(">>>", 72, Left, Method("lshr", Scaling)),
    operator("^", 80, Right, Method("pow", Scaling)),
    operator("∘", 90, Right, Function("comp")),
];

/// The prefix operators.
pub(crate) const PREFIXES: &[Operator] = &[
    operator("~", 40, Right, Constant("not")),
    operator("-", 75, Right, Method("neg", Unary)),
    operator("~~~", 85, Right, Method("not", Unary)),
];

impl Operator<'_> {
    /// The least precedences that may stand, without parentheses, on its left and on its right.
    pub fn operand_precedences(&self) -> (u32, u32) {
        let tighter = |side| self.precedence + u32::from(self.associativity != side);
        (tighter(Left), tighter(Right))
    }
}

/// The tag of a function that holds the symbol which stands for it.
const SYMBOL: &str = "symbol";

/// The tag that holds a symbol's associativity, precedence and function.
fn infix_tag(symbol: &str) -> String {
    format!("infix {symbol}")
}

/// Makes `symbol` an infix operator for `function`.
pub fn declare_infix(
    env: &mut Env,
    associativity: Associativity,
    precedence: u32,
    symbol: &ast::Name,
    function: &ast::Name,
) -> Result<()> {
    let taken = |operator: &Operator| operator.symbol == symbol.text;
    if let Some(known) = INFIXES.iter().chain(PREFIXES).find(|operator| taken(operator)) {
        let error = Diagnostic::new(symbol.span, format!("`{}` is built in", known.symbol));
        return Err(match known.meaning {
            Method(name, _) => error.note(format!("to use it on your type `T`, define `T.{name}`")),
            _ => error.note("choose another symbol"),
        });
    }
    if ["<-", "|-"].contains(&symbol.text.as_str()) {
        return Err(Diagnostic::new(symbol.span, "this symbol is reserved: choose another"));
    }
    if names::meanings(env, &function.text).is_empty() {
        return Err(names::unknown_constant(env, &function.text, function.span, &[]));
    }
    let side = match associativity {
        Left => "left",
        Right => "right",
        Neither => "none",
    };
    for entry in names::entries(env, Space::Constant, &function.text) {
        env.tag(
            &entry,
            &infix_tag(&symbol.text),
            &format!("{side} {precedence} {}", function.text),
        );
        env.tag(&entry, SYMBOL, &symbol.text);
    }
    Ok(())
}

/// The constants that the latest declaration of `symbol` named.
pub(crate) fn declared_functions(env: &Env, symbol: &str) -> Vec<Const> {
    let tags = env.tagged(&infix_tag(symbol));
    let latest =
        tags.iter().rev().take_while(|tag| tags.last().is_some_and(|l| l.value == tag.value));
    let mut constants: Vec<_> = latest.filter_map(|tag| tag.entry.constant().ok()).collect();
    constants.reverse();
    constants
}

/// A user's operator, which owns its text.
pub(crate) struct UserInfix {
    symbol: String,
    declaration: String,
}

impl UserInfix {
    pub fn of_symbol(env: &Env, symbol: &str) -> Option<UserInfix> {
        let declaration = env.tagged(&infix_tag(symbol)).last()?.value.to_string();
        Some(UserInfix { symbol: symbol.into(), declaration })
    }

    pub fn of_constant(env: &Env, constant: &Const) -> Option<UserInfix> {
        UserInfix::of_symbol(env, env.tag_of(env.constant_entry(constant)?, SYMBOL)?)
    }

    pub fn operator(&self) -> Operator<'_> {
        let mut words = self.declaration.split(' ');
        let mut word = || words.next().unwrap_or_default();
        let associativity = match word() {
            "left" => Left,
            "right" => Right,
            _ => Neither,
        };
        let precedence = word().parse().unwrap_or_default();
        operator(&self.symbol, precedence, associativity, Function(word()))
    }
}

/// Calls `then` on the infix operator with this symbol, if there is one.
pub(crate) fn with_infix<T>(
    env: &Env,
    symbol: &str,
    then: impl FnOnce(Operator) -> T,
) -> Option<T> {
    match INFIXES.iter().find(|operator| operator.symbol == symbol) {
        Some(operator) => Some(then(*operator)),
        None => Some(then(UserInfix::of_symbol(env, symbol)?.operator())),
    }
}

/// A chain, grouped by precedence.
pub(crate) enum Grouped<'t> {
    Operand(&'t ast::Term),
    /// The operator, the span of the whole, and the operand.
    Prefix(Operator<'static>, Span, Box<Grouped<'t>>),
    /// The symbol, its span, the span of the whole, and the operands.
    Infix(&'t str, Span, Span, Box<[Grouped<'t>; 2]>),
}

impl Grouped<'_> {
    pub fn span(&self) -> Span {
        match self {
            Grouped::Operand(term) => term.span,
            Grouped::Prefix(_, whole, _) | Grouped::Infix(_, _, whole, _) => *whole,
        }
    }
}

enum Piece<'t> {
    Operand(&'t ast::Term),
    Prefix(Operator<'static>, Span),
    Infix(Operator<'t>, Span),
}

/// Groups a chain. A run of symbols is an infix operator, where one is due, and then prefixes.
pub(crate) fn group<'t>(env: &Env, links: &'t [Link]) -> Result<Grouped<'t>> {
    let mut pieces = Vec::with_capacity(links.len());
    for link in links {
        match link {
            Link::Operand(term) => pieces.push(Piece::Operand(term)),
            Link::Operator(run) => split(env, run, &mut pieces)?,
        }
    }
    Ok(climb(&mut pieces.into_iter().peekable(), 0, 0)?.0)
}

fn split<'t>(env: &Env, run: &'t ast::Name, pieces: &mut Vec<Piece<'t>>) -> Result<()> {
    let mut rest = run.text.as_str();
    while !rest.is_empty() {
        let infix_is_due = matches!(pieces.last(), Some(Piece::Operand(_)));
        let mut heads = (1..=rest.len().min(16)).rev().filter_map(|length| rest.get(..length));
        let found = heads.find_map(|symbol| {
            let piece = if infix_is_due {
                let shape = |found: Operator| (found.precedence, found.associativity);
                let (precedence, associativity) = with_infix(env, symbol, shape)?;
                Piece::Infix(operator(symbol, precedence, associativity, Iff), run.span)
            } else {
                Piece::Prefix(*PREFIXES.iter().find(|known| known.symbol == symbol)?, run.span)
            };
            Some((piece, symbol.len()))
        });
        let (piece, length) = found.ok_or_else(|| unknown_operator(env, run))?;
        pieces.push(piece);
        rest = &rest[length..];
    }
    Ok(())
}

/// The error for symbols that are no operator, or none that can stand where they do.
pub(crate) fn unknown_operator(env: &Env, run: &ast::Name) -> Diagnostic {
    let symbol = run.text.as_str();
    if with_infix(env, symbol, |_| ()).is_some() {
        return Diagnostic::new(run.span, format!("`{symbol}` needs a term on its left"));
    }
    let error = Diagnostic::new(run.span, format!("unknown operator `{symbol}`"));
    let usual = match symbol {
        "&&" | "&" => "/\\",
        "||" => "\\/",
        "!" => "~",
        "==" => "=",
        "<>" | "/=" | "~=" => "!=",
        "==>" => "->",
        "<=>" => "<->",
        "**" => "^",
        "@" => "++",
        "//" | "/*" | "#" => return error.note("a comment begins with `--`"),
        _ => return error.note(format!("declare it first, as in `infixl 65 {symbol} := name`")),
    };
    error.note(format!("did you mean `{usual}`?"))
}

type Pieces<'t> = std::iter::Peekable<std::vec::IntoIter<Piece<'t>>>;

/// The operand that begins here, with operators of precedence `least` or more, and its height.
/// It stands under `depth` operators.
fn climb<'t>(pieces: &mut Pieces<'t>, least: u32, depth: usize) -> Result<(Grouped<'t>, usize)> {
    let operand = |pieces: &mut Pieces<'t>, least, height: usize, span| {
        if depth + height >= MAX_NESTING {
            return Err(Diagnostic::new(span, too_deep()));
        }
        crate::stack::deeper(|| climb(pieces, least, depth + 1))
    };
    let (mut left, mut height) = match pieces.next() {
        Some(Piece::Operand(term)) => (Grouped::Operand(term), 0),
        Some(Piece::Prefix(operator, span)) => {
            let (inner, height) = operand(pieces, operator.precedence.max(least), 0, span)?;
            (Grouped::Prefix(operator, span.to(inner.span()), inner.into()), height + 1)
        }
        _ => unreachable!("a chain ends in an operand, and an infix follows only an operand"),
    };
    while let Some(&Piece::Infix(operator, span)) = pieces.peek()
        && operator.precedence >= least
    {
        pieces.next();
        let (right, below) = operand(pieces, operator.operand_precedences().1, height, span)?;
        height = height.max(below) + 1;
        if let Some(&Piece::Infix(next, at)) = pieces.peek()
            && next.precedence == operator.precedence
            && (operator.associativity != Left || next.associativity != Left)
        {
            return Err(no_chain(operator.symbol, next.symbol, at));
        }
        let whole = left.span().to(right.span());
        left = Grouped::Infix(operator.symbol, span, whole, Box::new([left, right]));
    }
    Ok((left, height))
}

fn no_chain(first: &str, second: &str, span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("`{first}` and `{second}` do not chain"))
        .note(format!("add parentheses, or write `a {first} b /\\ b {second} c`"))
}
