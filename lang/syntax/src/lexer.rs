//! Text to tokens. Unicode symbols become their ASCII spellings here.

use logos::{FilterResult, Lexer, Logos};

use crate::ast::Span;

/// A word or symbol of the source.
#[derive(Clone, Copy, Debug, PartialEq, Logos)]
#[logos(error = Fault)]
#[logos(skip r"[ \t\r\n\f\u{a0}\u{feff}]+")]
#[logos(skip(r"--[^\r\n]*", allow_greedy = true))]
#[logos(subpattern letter = r"[A-Za-z_À-ÖØ-öø-ɏΆΈ-κμ-ֆ\u{5d0}-\u{5ea}\u{620}-\u{64a}\u{900}-\u{10ff}Ḁ-ῼ\u{3041}-\u{9fff}가-힣]")]
#[logos(subpattern word = r"(?&letter)((?&letter)|[0-9'₀-₉\u{300}-\u{36f}])*")]
pub enum Token<'s> {
    /// A keyword or punctuation.
    #[regex(r"[()\[\]{},;:]|:=|<;>|\.\[|@\[|[⟨⟩∀∃λ↦⇒]|∃!|exists!", |lexer| ascii(lexer.slice()))]
    Fixed(&'s str),
    #[regex(r"(?&word)(\.(?&word))*\??|[ℕℤℝ]", |lexer| ascii(lexer.slice()))]
    Name(&'s str),
    #[regex(r"[-+*/\\^<>=~&|!%@#$]", symbol_run)]
    #[regex(r"::|[¬×÷·←-↥↧-⇑⇓-⇿∁∂∄-⋿⟀-⟧⟪-⟿⨀-⫿]", |lexer| ascii(lexer.slice()))]
    Operator(&'s str),
    /// `.name` or `.1`, without the dot.
    #[regex(r"\.((?&word)|[0-9]+)", |lexer| &lexer.slice()[1..])]
    Field(&'s str),
    #[regex(r"'[A-Za-zα-κμ-ω][A-Za-z0-9_]*")]
    TypeVariable(&'s str),
    #[regex(r"[0-9][0-9A-Za-z_]*(\.[0-9]+)?")]
    Number(&'s str),
    #[regex(r"'([^'\\\n]|\\[^\n]|\\u\{[0-9a-fA-F]+\})'")]
    Char(&'s str),
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    String(&'s str),
    #[token("/-", comment)]
    Doc(&'s str),
    /// Text that is no token.
    Bad(Fault),
}

/// Why some text is no token.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Fault {
    #[default]
    Stray,
    OpenComment,
}

/// A token and its place.
pub type Spanned<'s> = (Token<'s>, Span);

/// Words that always begin a declaration.
pub const DECLARATION_WORDS: &[&str] = &[
    "import",
    "axiom",
    "theorem",
    "lemma",
    "def",
    "datatype",
    "typedef",
    "inductive",
    "infix",
    "infixl",
    "infixr",
];

/// Words that begin a declaration where one can begin, and are names elsewhere.
pub const SOFT_DECLARATION_WORDS: &[&str] =
    &["eval", "type", "record", "attribute", "section", "assume", "instance", "program"];

/// The other reserved words.
pub const RESERVED_WORDS: &[&str] = &[
    "_",
    "proof",
    "qed",
    "by",
    "fun",
    "forall",
    "exists",
    "select",
    "let",
    "in",
    "if",
    "then",
    "else",
    "match",
    "with",
    "end",
    "and",
    "at",
    "using",
    "generalizing",
    "decreasing",
    "have",
    "obtain",
    "suffices",
    "calc",
    "all_goals",
    "requires",
    "ensures",
    "returns",
    "return",
    "var",
    "while",
    "invariant",
];

/// Words that begin a proof step, and are names in terms.
pub const SOFT_TACTIC_WORDS: &[&str] = &["case", "first", "repeat", "set", "show", "try"];

/// Each Unicode symbol that has an ASCII spelling. The printer prefers the first for each.
pub const SPELLINGS: &[(&str, &str)] = &[
    ("∀", "forall"),
    ("∃", "exists"),
    ("∃!", "exists!"),
    ("λ", "fun"),
    ("↦", "=>"),
    ("⇒", "=>"),
    ("→", "->"),
    ("⟶", "->"),
    ("↔", "<->"),
    ("←", "<-"),
    ("∧", "/\\"),
    ("∨", "\\/"),
    ("¬", "~"),
    ("≠", "!="),
    ("≤", "<="),
    ("≥", ">="),
    ("×", "*"),
    ("−", "-"),
    ("∈", "in"),
    ("⊢", "|-"),
    ("ℕ", "nat"),
    ("ℤ", "int"),
    ("ℝ", "real"),
];

fn ascii(text: &str) -> &str {
    if text.is_ascii() {
        return text;
    }
    SPELLINGS.iter().find(|(unicode, _)| *unicode == text).map_or(text, |(_, ascii)| ascii)
}

/// Extends an operator over the symbols after it, up to any comment.
fn symbol_run<'s>(lexer: &mut Lexer<'s, Token<'s>>) -> &'s str {
    while lexer.slice() != "=>" {
        let rest = lexer.remainder();
        let is_symbol = rest.starts_with(|c| "-+*/\\^<>=~&|!%@#$".contains(c));
        if !is_symbol || rest.starts_with("--") || rest.starts_with("/-") {
            break;
        }
        lexer.bump(1);
    }
    lexer.slice()
}

/// Skips a block comment, which may nest, and keeps the text of a doc comment.
fn comment<'s>(lexer: &mut Lexer<'s, Token<'s>>) -> FilterResult<&'s str, Fault> {
    let rest = lexer.remainder();
    let (mut depth, mut at) = (1, 0);
    while depth > 0 {
        match rest.as_bytes().get(at..at + 2) {
            Some(b"/-") => (depth, at) = (depth + 1, at + 2),
            Some(b"-/") => (depth, at) = (depth - 1, at + 2),
            Some(_) => at += 1,
            None => {
                lexer.bump(rest.len());
                return FilterResult::Error(Fault::OpenComment);
            }
        }
    }
    lexer.bump(at);
    rest[..at - 2].strip_prefix('-').map_or(FilterResult::Skip, FilterResult::Emit)
}

/// All the tokens of `source`.
pub fn tokens(source: &str) -> Vec<Spanned<'_>> {
    stream(source).collect()
}

/// The tokens of `source`, each read when it is asked for.
pub fn stream(source: &str) -> impl Iterator<Item = Spanned<'_>> {
    let classify = |token| match token {
        Ok(Token::Name(word))
            if [RESERVED_WORDS, DECLARATION_WORDS, SOFT_TACTIC_WORDS]
                .iter()
                .any(|words| words.contains(&word)) =>
        {
            Token::Fixed(word)
        }
        Ok(Token::Operator(symbol @ ("|" | "=" | "=>"))) => Token::Fixed(symbol),
        Ok(token) => token,
        Err(fault) => Token::Bad(fault),
    };
    let lexer = Token::lexer(source).spanned();
    lexer.map(move |(token, at)| (classify(token), Span::new(at.start, at.end)))
}

/// Whether the token is the keyword of a declaration.
pub(crate) fn is_declaration_word(token: Token) -> bool {
    matches!(token, Token::Fixed(word)
        if DECLARATION_WORDS.contains(&word) || SOFT_DECLARATION_WORDS.contains(&word))
}
