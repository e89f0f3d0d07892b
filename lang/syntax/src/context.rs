//! Decisions about tokens that need more context than one token of lookahead gives the grammar.

use crate::ast::Span;
use crate::lexer::Token::{self, Doc, Fixed, Name, Operator};
use crate::lexer::{SOFT_TACTIC_WORDS, Spanned};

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
        "assert" | "assume" | "havoc" | "for" => {
            begins && !matches!(next, Some(Fixed(":=" | ".[" | ",")))
        }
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
