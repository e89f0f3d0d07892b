//! Decisions about tokens that need more context than one token of lookahead gives the grammar.

use crate::ast::Span;
use crate::lexer::Token::{self, Doc, Fixed, Name, Operator};
use crate::lexer::{DECLARATION_WORDS, SOFT_DECLARATION_WORDS, SOFT_TACTIC_WORDS, Spanned};

/// Cuts a file into declarations, so that each is parsed, and can fail, on its own.
pub fn declarations<'s>(source: &str, tokens: &[Spanned<'s>]) -> Vec<Vec<Spanned<'s>>> {
    let mut pieces: Vec<Vec<Spanned>> = Vec::new();
    let mut defined = Vec::new();
    // `in_prelude`: the current piece holds only a doc comment and attributes so far.
    let (mut in_prelude, mut depth, mut open_matches) = (false, 0_usize, 0_usize);
    let mut in_program = false;
    for (index, &(mut token, span)) in tokens.iter().enumerate() {
        let previous = pieces.last().and_then(|piece| piece.last()).map(|(token, _)| *token);
        if let Name(word) = token
            && SOFT_DECLARATION_WORDS.contains(&word)
            && !(in_program && depth > 0 && word == "assume")
        {
            // Once a file defines `eval`, the `eval` of `map eval xs` is that name.
            let at_margin = source[..span.start].ends_with('\n');
            let is_free = at_margin || in_prelude || (depth == 0 && !defined.contains(&word));
            if (is_free && previous.is_none_or(can_end_declaration))
                || previous == Some(Fixed("qed"))
            {
                token = Fixed(word);
            } else if matches!(previous, Some(Fixed("def" | "and" | "inductive"))) {
                defined.push(word);
            }
        }
        let is_keyword = is_declaration_word(token) || (token == Fixed("end") && open_matches == 0);
        let is_prelude = matches!(token, Doc(_) | Fixed("@["));
        if matches!(token, Doc(_)) && !tokens.get(index + 1).is_some_and(|next| takes_doc(next.0)) {
            continue;
        }
        if pieces.is_empty() || ((is_keyword || is_prelude) && !in_prelude) {
            pieces.push(Vec::new());
            (depth, open_matches) = (0, 0);
        }
        in_program = token == Fixed("program") || (in_program && !is_keyword);
        in_prelude = is_prelude || (in_prelude && !is_keyword);
        match token {
            Fixed("match") => (depth, open_matches) = (depth + 1, open_matches + 1),
            Fixed("end") if !is_keyword => {
                (depth, open_matches) = (depth.saturating_sub(1), open_matches - 1);
            }
            Fixed("(" | "[" | ".[" | "{" | "⟨" | "proof") => depth += 1,
            Fixed(")" | "]" | "}" | "⟩" | "qed") => depth = depth.saturating_sub(1),
            _ => {}
        }
        if let Some(piece) = pieces.last_mut() {
            piece.push((token, span));
        }
    }
    pieces
}

/// Whether the token is the keyword of a declaration.
pub fn is_declaration_word(token: Token) -> bool {
    matches!(token, Fixed(word)
        if DECLARATION_WORDS.contains(&word) || SOFT_DECLARATION_WORDS.contains(&word))
}

fn takes_doc(token: Token) -> bool {
    is_declaration_word(token)
        || token == Fixed("@[")
        || matches!(token, Name(word) if SOFT_DECLARATION_WORDS.contains(&word))
}

fn can_end_declaration(token: Token) -> bool {
    match token {
        Fixed(word) => {
            [")", "]", "}", "⟩", "qed", "end", "_"].contains(&word)
                || SOFT_TACTIC_WORDS.contains(&word)
        }
        Operator(symbol) => symbol == "|-" || symbol == "*",
        _ => true,
    }
}

/// How deep a term or a proof may nest. Everything after the parser recurses on it.
pub const MAX_NESTING: usize = 110_000;

/// How many levels a token may add to all that follows it. Some take more stack than others.
fn levels(token: Token, previous: Option<Token>) -> usize {
    match token {
        Fixed("(") if matches!(previous, Some(Operator(_))) => 0,
        Fixed("(" | "," | "=") | Token::Field(_) => 1,
        Fixed("[" | ".[" | "{" | "⟨" | "<;>" | "match" | "if" | "let" | "fun") => 5,
        Fixed("forall" | "exists" | "exists!" | "select") => 5,
        Fixed("try" | "repeat" | "all_goals" | "have" | "obtain" | "suffices" | "show") => 5,
        Operator(text) => text.len().div_ceil(3),
        _ => 0,
    }
}

/// The first token that may be nested deeper than [`MAX_NESTING`].
pub fn too_deep(tokens: &[Spanned]) -> Option<Span> {
    // For each open bracket, the depths just outside and just inside it.
    let (mut depth, mut brackets, mut previous) = (0, Vec::new(), None);
    let deepest = tokens.iter().find(|&&(token, _)| {
        let outside = depth;
        depth += levels(token, previous.replace(token));
        match token {
            Fixed("(" | "[" | ".[" | "{" | "⟨" | "match") => brackets.push((outside, depth)),
            Fixed(")" | "]" | "}" | "⟩" | "end") => depth = brackets.pop().unwrap_or_default().0,
            Fixed(";" | "|") => depth = brackets.last().map_or(0, |bracket| bracket.1),
            Token::String(text) => return depth + text.len() > MAX_NESTING,
            _ => {}
        }
        depth > MAX_NESTING
    });
    deepest.map(|(_, span)| *span)
}

/// What is open between one pair of brackets.
#[derive(Default)]
struct Frame {
    /// The brackets are known to hold a term, so no step ends with them.
    is_term: bool,
    open_lets: usize,
    in_calc: bool,
    in_calc_proof: bool,
}

/// Whether `word`, between these tokens of a program, is the keyword of a statement.
fn is_command_word(previous: Token, word: &str, next: Option<Token>) -> bool {
    let begins = matches!(previous, Fixed("{" | "}" | ";"));
    let is_name = matches!(next, Some(Name(_)))
        || matches!(next, Some(Fixed(word)) if SOFT_TACTIC_WORDS.contains(&word));
    match word {
        "call" => (begins || previous == Fixed(":=")) && is_name,
        "assert" | "assume" | "havoc" => begins && !matches!(next, Some(Fixed(":=" | ".[" | ","))),
        _ => false,
    }
}

/// Tells apart the uses of `in`, `{`, `_` and the words of statements, and puts back each `;` left
/// out after a `}`.
pub fn disambiguate<'s>(tokens: &[Spanned<'s>]) -> Vec<Spanned<'s>> {
    let mut result = Vec::with_capacity(tokens.len());
    let (mut frame, mut outer) = (Frame::default(), Vec::new());
    let mut in_program = false;
    let peek = |index: usize| tokens.get(index).map(|(token, _)| *token);
    for (index, &(mut token, span)) in tokens.iter().enumerate() {
        let mut ends_step = false;
        in_program |= token == Fixed("program");
        match token {
            Name(word)
                if in_program && is_command_word(tokens[index - 1].0, word, peek(index + 1)) =>
            {
                token = Fixed(word);
            }
            Doc(_) if index > 0 => continue,
            Fixed("(" | "[" | ".[" | "@[" | "⟨" | "{" | "match") => {
                let is_set_builder = token == Fixed("{")
                    && matches!(peek(index + 1), Some(Name(_)))
                    && matches!(peek(index + 2), Some(Fixed("|" | ":" | "in") | Operator("in")));
                if is_set_builder {
                    token = Fixed("{|");
                }
                let is_operand =
                    in_program && matches!(tokens[index - 1].0, Operator(_) | Fixed("="));
                let inner = Frame { is_term: is_set_builder || is_operand, ..Frame::default() };
                outer.push(std::mem::replace(&mut frame, inner));
            }
            Fixed(")" | "]" | "⟩" | "}" | "end") => {
                ends_step = token == Fixed("}") && !frame.is_term;
                frame = outer.pop().unwrap_or_default();
            }
            Fixed("let") => frame.open_lets += 1,
            Fixed("in") if frame.open_lets > 0 => frame.open_lets -= 1,
            Fixed("in") => token = Operator("in"),
            Fixed("calc") => (frame.in_calc, frame.in_calc_proof) = (true, false),
            Fixed("by" | ":=") => frame.in_calc_proof = frame.in_calc && frame.open_lets == 0,
            Fixed(";") => (frame.in_calc, frame.in_calc_proof) = (false, false),
            Fixed("_")
                if frame.in_calc_proof
                    && matches!(peek(index + 1), Some(Operator(_) | Fixed("="))) =>
            {
                token = Fixed("calc _");
                frame.in_calc_proof = false;
            }
            _ => {}
        }
        result.push((token, span));
        if ends_step && peek(index + 1).is_some_and(begins_step) {
            result.push((Fixed(";"), Span::new(span.end, span.end)));
            (frame.in_calc, frame.in_calc_proof) = (false, false);
        }
    }
    result
}

fn begins_step(token: Token) -> bool {
    match token {
        Name(_) | Fixed("{" | "(" | "have" | "obtain" | "suffices" | "calc" | "all_goals") => true,
        Fixed(word) => SOFT_TACTIC_WORDS.contains(&word),
        _ => false,
    }
}
