//! Turns the parser's failures into messages that say what to do next.

use lalrpop_util::ParseError;

use crate::SyntaxError;
use crate::action::{Edge, Rejection};
use crate::ast::Span;
use crate::lexer::Token::{self, Bad, Fixed, Name, Operator};
use crate::lexer::{Fault, RESERVED_WORDS, Spanned, is_declaration_word};

/// Explains why `tokens`, which are from `source`, do not parse.
pub fn explain(
    source: &str,
    tokens: &[Spanned],
    error: ParseError<Edge, Token, Rejection>,
) -> SyntaxError {
    let (found, span, expected) = match error {
        ParseError::User { error: Rejection(span, message) } => {
            return SyntaxError { span, message, incomplete: false };
        }
        ParseError::UnrecognizedToken { token: (start, token, end), expected } => {
            (Some(token), crate::action::span(start, end), expected)
        }
        ParseError::ExtraToken { token: (start, token, end) } => {
            (Some(token), crate::action::span(start, end), Vec::new())
        }
        ParseError::UnrecognizedEof { expected, .. } => {
            (None, tokens.last().map(|last| last.1).unwrap_or_default(), expected)
        }
        ParseError::InvalidToken { location } => {
            (Some(Bad(Fault::Stray)), Span::new(location.start, location.start), Vec::new())
        }
    };
    let expected: Vec<&str> = expected.iter().map(|name| name.trim_matches('"')).collect();
    let text = &source[span.range()];
    let wanted = wanted(&expected);
    let head = tokens.iter().find(|(token, _)| is_declaration_word(*token));
    let head = head.map_or("", |(_, span)| &source[span.range()]);
    let before = &tokens[..tokens.partition_point(|(_, own)| own.start < span.start)];
    let (span, message) = match found {
        _ if head == "program"
            && let Some((word, advice)) = misused_word(before) =>
        {
            (word, advice.into())
        }
        _ if let Some(span) = double_colon(before) => {
            (span, "a quantifier's variables end with a comma, as in `forall k, p`".into())
        }
        Some(Bad(Fault::OpenComment)) => {
            (Span::new(span.start, span.start + 2), "this comment has no closing `-/`".into())
        }
        Some(Bad(_)) if text.starts_with('"') => {
            (span, "this string has no closing `\"` on its line".into())
        }
        Some(Bad(_)) if text.starts_with(['“', '”', '‘', '’']) => {
            (span, "this is a typographic quote: write a plain `\"` or `'`".into())
        }
        Some(Bad(_)) if text == "." => {
            (span, "a `.` cannot stand here: binders are `forall x, p` and `fun x => t`".into())
        }
        Some(Bad(_)) => (span, format!("`{}` cannot stand here", text.escape_debug())),
        Some(token) => {
            let hint =
                hint(head, token, &expected).map(|hint| format!(": {hint}")).unwrap_or_default();
            let found = if text.is_empty() { "a new step".into() } else { format!("`{text}`") };
            (span, format!("expected {wanted}, found {found}{hint}"))
        }
        None if tokens.is_empty() => (span, format!("expected {wanted}")),
        None => (span, format!("expected {wanted} after `{text}`")),
    };
    SyntaxError { span, message, incomplete: matches!(found, None | Some(Bad(Fault::OpenComment))) }
}

/// Advice for a statement that begins with a word from other languages, given the tokens that parse.
fn misused_word(before: &[Spanned]) -> Option<(Span, &'static str)> {
    let start = before.iter().rposition(|(token, _)| matches!(token, Fixed("{" | "}" | ";")))?;
    match before[start + 1..] {
        [(Name("break" | "continue"), span)] => Some((span, NO_JUMPS)),
        [(Name("for"), span), ref rest @ ..] if rest.iter().all(|t| t.0 != Fixed("invariant")) => {
            Some((span, FOR))
        }
        [(Name("int" | "bool" | "const"), span)] => Some((span, VAR)),
        [(Fixed("var"), span), ref rest @ .., (Fixed(","), _), (Name(_), _)]
            if rest.iter().any(|(token, _)| *token == Fixed(":=")) =>
        {
            Some((span, "several variables are declared as `var i, j := 0, 0;`"))
        }
        [(Name("ghost"), span)] => Some((span, GHOST)),
        [(Fixed("match"), span), ..] => Some((span, MATCH)),
        [] if let Some(open) = before.iter().rposition(|(token, _)| *token == Fixed("{"))
            && let [.., (Fixed("invariant"), _), (_, span)] = before[..=open] =>
        {
            Some((span, "an invariant takes no braces"))
        }
        _ => None,
    }
}

/// The `::` of `forall k :: p`, if the latest quantifier has one.
fn double_colon(before: &[Spanned]) -> Option<Span> {
    let start =
        before.iter().rposition(|(token, _)| matches!(token, Fixed("forall" | "exists")))?;
    let after_names = before[start + 1..].iter().find(|(token, _)| !matches!(token, Name(_)))?;
    (after_names.0 == Operator("::")).then_some(after_names.1)
}

const GHOST: &str =
    "leave out `ghost`: a program is not compiled, so any variable may serve a proof";
const MATCH: &str = "a `match` is a term and no statement: write `x := match .. end;`";
pub const FOR: &str = "a `for` is written `for 0 <= i < n { ... }`, or `for n > i >= 0 { ... }`";
const NO_JUMPS: &str =
    "there is no `break` or `continue`: use `return`, `if`, or a flag in the loop's test";
const VAR: &str = "a variable is declared by `var x := e;` or `var x : T := e;`";

/// The few things most worth naming among all that could come next.
fn wanted(expected: &[&str]) -> String {
    let has = |token| expected.contains(&token);
    let mut things: Vec<String> = Vec::new();
    if has("theorem") {
        return "a declaration, such as `theorem` or `def`".into();
    } else if has("while") {
        return "a statement or `}`".into();
    } else if has("ensures") || has("invariant") {
        let clauses = ["returns", "requires", "ensures", "invariant", "decreasing"];
        let clauses = clauses.iter().filter(|word| has(word)).map(|word| format!("`{word}`"));
        return format!("{} or `{{`", clauses.collect::<Vec<_>>().join(", "));
    } else if has("have") {
        things.push("a proof step".into());
    } else if has("forall") {
        things.push("a term".into());
    } else if has("type_variable") && has("_") && !has("operator") && !has("|") {
        things.push("a type".into());
    }
    let punctuation = [
        ")", "]", "⟩", "then", "else", "in", ";", "}", "qed", "=>", ",", "end", ":", ":=", "by",
        "proof",
    ];
    things.extend(punctuation.iter().filter(|t| has(t)).take(4).map(|t| format!("`{t}`")));
    if things.is_empty() {
        let single = ["with", "=", "{|", "{", "[", "|"].into_iter().find(|t| has(t));
        things.push(match single {
            _ if has("operator") && has("name") => "the end of the term".into(),
            Some(token) => format!("`{}`", if token == "{|" { "{ field : type }" } else { token }),
            None if has("name") => "a name".into(),
            None if has("number") => "a number".into(),
            None if has("operator") => "an operator".into(),
            None => "the end".into(),
        });
    }
    let last = things.pop().unwrap_or_default();
    if things.is_empty() { last } else { format!("{} or {last}", things.join(", ")) }
}

/// Advice for the mistakes that habits from other languages lead to. `head` begins the declaration.
fn hint(head: &str, found: Token, expected: &[&str]) -> Option<&'static str> {
    let has = |token| expected.contains(&token);
    if matches!(found, Token::Field(_)) && !has("name") {
        return Some("before a `.`, a record or a set takes parentheses");
    }
    let (Fixed(word) | Operator(word) | Name(word)) = found else { return None };
    let is_theorem = matches!(head, "theorem" | "lemma");
    let is_program = head == "program";
    Some(match word {
        "=" if is_program && has(":=") => "an assignment is written with `:=`",
        "+=" | "-=" | "*=" | "++" if is_program && has(":=") => "write it out, as in `i := i + 1`",
        "[" if is_program && has(":=") => "an element is written `a.[i]`",
        "(" if is_program && has("name") && !has("_") => {
            "`var` takes names, so write `var x, y := p.1, p.2;`"
        }
        "," if has(")") && !has(",") => {
            "each parameter has its own parentheses, as in `(m : int) (n : nat)`"
        }
        "example" if has("theorem") => "every theorem has a name, as in `theorem name : p by ..`",
        "let" if is_program && has("while") => VAR,
        "}" | ":=" | "var" | "while" | "if" | "return" if is_program && has(";") && !has("qed") => {
            "end the statement before it with `;`"
        }
        "then" if is_program && has("{") => "a statement is written `if c { ... } else { ... }`",
        "requires" | "returns" | "invariant" if is_program && has("{") => {
            "the order is `returns`, `requires`, `ensures`, and in a loop `invariant`, `decreasing`"
        }
        "|" if is_theorem && has("{|") && !has("forall") => {
            "after `induction x;` or `cases x;`, each case is written `case name x ih { ... }`"
        }
        "exists" if has("have") => "a witness is given by `use t`",
        "=" if head == "inductive" && has(":") => "a type is declared with `datatype`",
        "have" | "obtain" | "suffices" | "calc" | "all_goals" if has(";") => {
            "end the step before it with `;`"
        }
        ";" if is_theorem && expected.is_empty() => "`by` takes one step, so put several in `{ }`",
        ";" if expected.is_empty() || has("and") => "a declaration does not end with `;`",
        "·" | "-" | "+" | "*" if has("have") => "a goal's own steps go in `{ }`",
        "{" if has(";") => "put `;` before a block, and parentheses around a record or a set",
        "{" if has("name") => "as an argument, a record or a set takes parentheses",
        "}" if has("|") && !has(",") => "a parameter is written `(x : T)`, and a set `{x : T | p}`",
        "and" if !has("name") || has("operator") => "conjunction is written `/\\`",
        "=" if has(":=") => "a definition is written with `:=`",
        "," | "->" if has("=>") && !has("|") => "a function is written `fun x => t`",
        "->" if has("=>") => "a case is written `| pattern => t`",
        "=>" if has("by") || has(")") => "implication is written `->`",
        "|" if head == "def" && has(":=") => {
            "name the parameters, and write `:= match x with | ... end`"
        }
        "|" if has("forall") => "the absolute value is `abs x`",
        ":" if head == "datatype" => "a constructor lists its fields, as in `Node tree int tree`",
        ":" if is_theorem && has("name") && !has("_") => "every theorem has a name",
        "//" | "/*" | "#" => "a comment begins with `--`",
        "if" | "let" | "forall" | "exists" if has("name") && has("operator") => {
            "as an argument it takes parentheses"
        }
        "requires" | "ensures" | "returns" | "return" | "var" | "while" | "invariant" => RESERVED,
        _ if RESERVED_WORDS.contains(&word) && has("name") && !has("_") && !has("have") => RESERVED,
        _ => return None,
    })
}

const RESERVED: &str = "this word is reserved, so choose another name";
