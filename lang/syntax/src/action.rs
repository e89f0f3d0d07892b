//! The grammar's actions: from what was parsed as terms to binders, patterns and calls.

use dashu_int::UBig;

use crate::ast::*;
use crate::limits::{MAX_DIGITS, MAX_PATTERN_NESTING, MAX_TYPE_BYTES, MAX_TYPE_OPERATORS};

/// What the grammar's one entry point yields.
pub enum Parsed {
    Declaration(Box<Declaration>),
    Term(Term),
    Type(Type),
    Steps(Vec<Tactic>),
}

/// Text that fits the grammar but means nothing, and why.
pub struct Rejection(pub Span, pub String);

/// A place between two tokens. A phrase may end in parts that are absent, and the parser puts those
/// at the next token, so the start of a token also knows where the one before it ends.
#[derive(Clone, Copy, Debug, Default)]
pub struct Edge {
    /// Where a phrase that starts here starts.
    pub start: usize,
    /// Where a phrase that ends here ends.
    pub end: usize,
}

/// The bytes of the phrase between two edges.
pub fn span(left: Edge, right: Edge) -> Span {
    Span::new(left.start, right.end)
}

type Built<T> = Result<T, Rejection>;

fn reject<T>(span: Span, message: impl Into<String>) -> Built<T> {
    Err(Rejection(span, message.into()))
}

pub fn doc(text: &str) -> String {
    text.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n")
}

pub fn natural(literal: &Name) -> Built<UBig> {
    let text = literal.text.replace('_', "");
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0b", digits)) => (digits, 2),
        _ => (text.as_str(), 10),
    };
    if digits.len() > MAX_DIGITS {
        let message = format!("this numeral has more than {MAX_DIGITS} digits, which is the limit");
        return reject(literal.span, message);
    }
    UBig::from_str_radix(digits, radix).or_else(|_| {
        let examples = "write one as `42`, `0xff`, `0b101` or `1.5`, and a product as `2 * x`";
        reject(literal.span, format!("this is not a number: {examples}"))
    })
}

pub fn number(literal: &Name) -> Built<TermKind> {
    match literal.text.split_once('.') {
        Some((whole, fraction)) if !whole.contains(['x', 'b']) => {
            let digits = Name { text: format!("{whole}{fraction}"), span: literal.span };
            Ok(TermKind::Decimal(natural(&digits)?, fraction.len()))
        }
        _ => natural(literal).map(TermKind::Number),
    }
}

/// The text between a literal's quotes, with its escapes read.
pub fn unquote(literal: Name) -> Built<Name> {
    let mut chars = literal.text[1..literal.text.len() - 1].chars();
    let mut text = String::new();
    while let Some(c) = chars.next() {
        let Some(c) = (if c == '\\' { escape(&mut chars) } else { Some(c) }) else {
            let known = r#"\n \r \t \0 \\ \' \" \u{1f600}"#;
            return reject(literal.span, format!("unknown escape: the escapes are {known}"));
        };
        text.push(c);
    }
    Ok(Name { text, span: literal.span })
}

fn escape(chars: &mut std::str::Chars) -> Option<char> {
    Some(match chars.next()? {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        '0' => '\0',
        c @ ('\\' | '\'' | '"') => c,
        'u' => {
            let (digits, rest) = chars.as_str().strip_prefix('{')?.split_once('}')?;
            *chars = rest.chars();
            char::from_u32(u32::from_str_radix(digits, 16).ok()?)?
        }
        _ => return None,
    })
}

pub fn character(literal: Name) -> Built<TermKind> {
    Ok(TermKind::Char(unquote(literal)?.text.chars().next().unwrap_or_default()))
}

pub fn infix(
    associativity: Associativity,
    precedence: Name,
    symbol: Name,
    function: Name,
) -> Built<DeclarationKind> {
    if !matches!(crate::lexer::tokens(&symbol.text)[..], [(crate::Token::Operator(text), _)] if text == symbol.text)
    {
        return reject(symbol.span, "this cannot be an operator: choose symbols such as `<+>`");
    }
    match precedence.text.parse() {
        Ok(precedence @ 1..=99) => {
            Ok(DeclarationKind::Infix { associativity, precedence, symbol, function })
        }
        _ => reject(precedence.span, "a precedence is between 1 and 99: `+` has 65, `*` has 70"),
    }
}

/// Groups a type by `->`, then `+`, then `*`, each to the right.
pub fn type_chain(mut types: Vec<Type>, mut operators: Vec<Name>) -> Built<Type> {
    if let Some(operator) = operators.get(MAX_TYPE_OPERATORS) {
        return reject(
            operator.span,
            format!("a type has at most {MAX_TYPE_OPERATORS} operators in a row"),
        );
    }
    let span = types[0].span.to(types[types.len() - 1].span);
    if span.range().len() > MAX_TYPE_BYTES {
        let message = format!("this type is over {MAX_TYPE_BYTES} bytes long, which is the limit");
        return reject(span, message);
    }
    let loosest = ["->", "+", "*"].iter().find_map(|s| operators.iter().position(|o| o.text == *s));
    let Some(at) = loosest else {
        return match operators.first() {
            Some(other) if ["=", "!=", "<", "<=", ">", ">="].contains(&other.text.as_str()) => {
                reject(
                    other.span,
                    "a claim is no type: write a premise after the colon, as `p -> ...`",
                )
            }
            Some(other) => reject(other.span, "types are joined by `->`, `*` or `+`"),
            None => Ok(types.remove(0)),
        };
    };
    let right = type_chain(types.split_off(at + 1), operators.split_off(at + 1))?;
    let operator = operators.remove(at);
    let left = type_chain(types, operators)?;
    let name = |text: &str| Name { text: text.into(), span: operator.span };
    let kind = match operator.text.as_str() {
        "->" => TypeKind::Function(left.into(), right.into()),
        "+" => TypeKind::Apply(name("Std.sum"), [left, right].into()),
        _ => TypeKind::Apply(name("Std.prod"), [left, right].into()),
    };
    Ok(Type { kind, span })
}

pub fn chain(mut links: Vec<Link>, last: Term) -> Term {
    if let Some(Link::Operator(first)) = links.first()
        && first.text == "<-"
    {
        let span = first.span.to(last.span);
        links.remove(0);
        return Term { kind: TermKind::Reversed(flat(links, last).into()), span };
    }
    flat(links, last)
}

fn flat(mut links: Vec<Link>, last: Term) -> Term {
    let Some(first) = links.first() else { return last };
    let span = first.span().to(last.span);
    links.push(Link::Operand(last));
    Term { kind: TermKind::Chain(links.into()), span }
}

/// `_ = b`, from the place of the hole and `= b`.
pub fn after_hole(start: usize, rest: Term) -> Term {
    let hole = Term { kind: TermKind::Hole, span: Span::new(start, start + 1) };
    let span = hole.span.to(rest.span);
    let TermKind::Chain(more) = &rest.kind else { return rest };
    let links = std::iter::once(Link::Operand(hole)).chain(more.iter().cloned());
    Term { kind: TermKind::Chain(links.collect()), span }
}

/// One term as it is, or several joined by `join`.
fn joined(mut terms: Vec<Term>, join: impl FnOnce(Vec<Term>) -> TermKind) -> Term {
    if terms.len() == 1 {
        return terms.remove(0);
    }
    Term { span: terms[0].span.to(terms[terms.len() - 1].span), kind: join(terms) }
}

pub fn application(atoms: Vec<Term>) -> Term {
    joined(atoms, |mut atoms| TermKind::Apply(atoms.remove(0).into(), atoms.into()))
}

pub fn alternatives(terms: Vec<Term>) -> Term {
    joined(terms, |terms| TermKind::Alternatives(terms.into()))
}

pub fn tuple(items: Vec<Term>, span: Span) -> Term {
    let term = joined(items, |items| TermKind::Tuple(items.into()));
    // A name's span stays exact, since `as_field` cuts it at the dots.
    if term.as_name().is_some() { term } else { Term { span, ..term } }
}

pub fn name(term: Term) -> Built<Name> {
    match term.kind {
        TermKind::Name(text) => Ok(Name { text, span: term.span }),
        _ => reject(term.span, "expected a name here"),
    }
}

fn binder(term: &Term, ty: Option<Type>) -> Built<Binder> {
    let (text, pattern) = match &term.kind {
        TermKind::Name(text) if text.contains('.') => {
            return reject(term.span, "a variable's name has no dot; a `,` ends the variables");
        }
        TermKind::Name(text) => (text.as_str(), None),
        TermKind::Hole => ("_", None),
        TermKind::Tuple(_) => ("_", Some(term.clone())),
        _ => return reject(term.span, "expected a variable, as in `x` or `(x y : nat)`"),
    };
    Ok(Binder { name: Name { text: text.into(), span: term.span }, ty, pattern })
}

pub fn binders(atoms: Vec<Term>, shared: Option<Type>) -> Built<Vec<Binder>> {
    let mut binders = Vec::new();
    for atom in &atoms {
        match (&atom.kind, &shared) {
            (TermKind::Ascribe(..), Some(second)) => {
                return reject(second.span, "a variable before this already has a type");
            }
            (TermKind::Ascribe(names, ty), None) => {
                for word in names.words() {
                    binders.push(binder(word, Some((**ty).clone()))?);
                }
            }
            _ => {
                for word in atom.words() {
                    binders.push(binder(word, shared.clone())?);
                }
            }
        }
    }
    Ok(binders)
}

pub fn parameters(atoms: Vec<Term>) -> Built<Vec<Binder>> {
    let parameters = binders(atoms, None)?;
    match parameters.iter().find(|parameter| parameter.pattern.is_some()) {
        Some(tuple) => reject(tuple.name.span, "name this parameter, and take it apart by `let`"),
        None => Ok(parameters),
    }
}

/// `forall x < n, p` is `forall x, x < n -> p`; the other binders take `/\`.
pub fn bounded(
    quantifier: Quantifier,
    atoms: Vec<Term>,
    relation: Name,
    bound: Term,
    body: Term,
) -> Built<TermKind> {
    let binders = binders(atoms, None)?;
    let text = if quantifier == Quantifier::Forall { "->" } else { "/\\" };
    let connective = Name { text: text.into(), span: relation.span };
    let mut links = Vec::new();
    for Binder { name, pattern, .. } in &binders {
        let named = || Term { kind: TermKind::Name(name.text.clone()), span: name.span };
        let variable = Link::Operand(pattern.clone().unwrap_or_else(named));
        let guard = flat(vec![variable, Link::Operator(relation.clone())], bound.clone());
        links.extend([Link::Operand(guard), Link::Operator(connective.clone())]);
    }
    Ok(TermKind::Bind(quantifier, binders.into(), flat(links, body).into()))
}

/// Reads `a <= i < b`, or `a > i >= b`, with either comparison strict or not.
pub fn counting(head: Term) -> Built<Box<Counting>> {
    let links = if let TermKind::Chain(links) = &head.kind { &links[..] } else { &[] };
    let bound = |links: &[Link]| match links.split_last()? {
        (Link::Operand(last), others) => Some(flat(others.to_vec(), last.clone())),
        _ => None,
    };
    let found = links.windows(3).enumerate().find_map(|(place, window)| {
        let [Link::Operator(from), Link::Operand(counter), Link::Operator(to)] = window else {
            return None;
        };
        let signs = [from.text.as_str(), to.text.as_str()];
        let is_upward = signs.iter().all(|sign| ["<", "<="].contains(sign));
        (is_upward || signs.iter().all(|sign| [">", ">="].contains(sign))).then_some(())?;
        Some(Counting {
            counter: binder(counter, None).ok().filter(|own| own.pattern.is_none())?.name,
            bounds: [bound(&links[..place])?, bound(&links[place + 3..])?],
            includes: signs.map(|sign| sign.ends_with('=')),
            is_upward,
            span: head.span,
        })
    });
    found.map_or_else(|| reject(head.span, crate::explain::FOR), |found| Ok(found.into()))
}

pub fn set_of(variable: Term, ty: Option<Type>, body: Term) -> Built<TermKind> {
    Ok(TermKind::Bind(Quantifier::SetOf, binders(vec![variable], ty)?.into(), body.into()))
}

/// `let f x : T := v in b` binds `f` to `fun x => (v : T)`.
pub fn let_in(
    mut atoms: Vec<Term>,
    mut ty: Option<Type>,
    mut value: Term,
    body: Term,
) -> Built<TermKind> {
    let arguments = binders(atoms.split_off(1), None)?;
    if !arguments.is_empty() {
        let span = value.span;
        if let Some(result) = ty.take() {
            value = Term { kind: TermKind::Ascribe(value.into(), result.into()), span };
        }
        value =
            Term { kind: TermKind::Bind(Quantifier::Fun, arguments.into(), value.into()), span };
    }
    let span = atoms[0].span;
    match <[Binder; 1]>::try_from(binders(atoms, ty)?) {
        Ok([binder]) => Ok(TermKind::Let(binder.into(), value.into(), body.into())),
        Err(_) => reject(span, "`let` binds one name, or a tuple as in `let (a, b) := p in t`"),
    }
}

pub fn pattern(term: &Term) -> Built<Pattern> {
    nested_pattern(term, 0)
}

fn nested_pattern(term: &Term, depth: usize) -> Built<Pattern> {
    let patterns = |items: &[Term]| -> Built<_> {
        items.iter().map(|item| nested_pattern(item, depth + 1)).collect()
    };
    let kind = match &term.kind {
        _ if depth > MAX_PATTERN_NESTING => {
            let limit = format!("{MAX_PATTERN_NESTING} deep, which is the limit");
            return reject(term.span, format!("this pattern is nested more than {limit}"));
        }
        TermKind::Name(text) if !text.contains('.') => PatternKind::Name(text.clone()),
        TermKind::Hole => PatternKind::Wildcard,
        TermKind::Tuple(items) => PatternKind::Tuple(patterns(items)?),
        TermKind::Alternatives(items) => PatternKind::Alternatives(patterns(items)?),
        _ => return reject(term.span, "expected a name, `_`, or a pattern such as `(x, a | b)`"),
    };
    Ok(Pattern { kind, span: term.span })
}

pub fn patterns(terms: &[Term]) -> Built<Vec<Pattern>> {
    terms.iter().map(pattern).collect()
}

pub fn call(
    (tactic, label, mut arguments): (Name, Option<Term>, Vec<Term>),
    using: Option<Term>,
    generalizing: Option<Vec<Name>>,
    with: Option<Vec<Term>>,
    at: Option<Vec<Name>>,
) -> Built<TacticKind> {
    let (mut only, mut options) = (false, Vec::new());
    if let Some(first) = arguments.first() {
        let words = first.words();
        let has_list = words.iter().any(|word| matches!(word.kind, TermKind::List(_)));
        let mut rest = Vec::new();
        for word in &words {
            match &word.kind {
                TermKind::Name(text) if text == "only" && has_list && rest.is_empty() => {
                    only = true
                }
                TermKind::Setting(name, value) => options.push((name.clone(), (**value).clone())),
                _ => rest.push((*word).clone()),
            }
        }
        if rest.is_empty() {
            arguments.remove(0);
        } else if rest.len() < words.len() {
            arguments[0] = application(rest);
        }
    }
    Ok(TacticKind::Call(Box::new(Call {
        name: tactic,
        only,
        options,
        label: label.map(name).transpose()?,
        arguments,
        using,
        generalizing: generalizing.unwrap_or_default(),
        with: patterns(&with.unwrap_or_default())?,
        at: at.map(location).transpose()?,
    })))
}

fn location(places: Vec<Name>) -> Built<Location> {
    let mut location = Location::default();
    for place in places {
        match place.text.as_str() {
            "*" => location.everywhere = true,
            "|-" => location.goal = true,
            text if text.starts_with(|c: char| c.is_alphabetic() || c == '_') => {
                location.hypotheses.push(place);
            }
            _ => {
                return reject(place.span, "after `at` come hypotheses, `|-` for the goal, or `*`");
            }
        }
    }
    Ok(location)
}

pub fn exact(fact: Term) -> Tactic {
    let span = fact.span;
    let call = Call {
        name: Name { text: "exact".into(), span },
        only: false,
        options: Vec::new(),
        label: None,
        arguments: vec![fact],
        using: None,
        generalizing: Vec::new(),
        with: Vec::new(),
        at: None,
    };
    Tactic { kind: TacticKind::Call(call.into()), span }
}

pub fn then(first: Tactic, second: Tactic) -> Tactic {
    Tactic { span: first.span.to(second.span), kind: TacticKind::Then(first.into(), second.into()) }
}

pub fn sequence(mut steps: Vec<Tactic>) -> Tactic {
    if steps.len() == 1 {
        return steps.remove(0);
    }
    let span = steps[0].span.to(steps[steps.len() - 1].span);
    Tactic { kind: TacticKind::Sequence(steps), span }
}

pub fn have(atoms: Vec<Term>, mut claim: Term, proof: Tactic) -> Built<TacticKind> {
    let mut atoms = atoms.into_iter();
    let pattern = atoms.next().as_ref().map(pattern).transpose()?;
    let variables = binders(atoms.collect(), None)?;
    if !variables.is_empty() {
        let span = claim.span;
        claim =
            Term { kind: TermKind::Bind(Quantifier::Forall, variables.into(), claim.into()), span };
    }
    Ok(TacticKind::Have { pattern, claim, proof: proof.into() })
}

pub fn have_fact(atoms: Vec<Term>, fact: Term) -> Built<TacticKind> {
    match &atoms[..] {
        [_, extra, ..] => reject(extra.span, "with parameters, `have` needs its claim after a `:`"),
        _ => Ok(TacticKind::Obtain { pattern: patterns(&atoms)?.pop(), fact }),
    }
}
