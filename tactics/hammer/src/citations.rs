//! The names that the library's proofs mention.

use std::sync::OnceLock;

use holm_logic::Map;
use holm_syntax::lexer::{self, Token};

/// The names in the proof of the library's theorem `name`. Not all of them are those of facts.
pub fn of(name: &str) -> &'static [&'static str] {
    static TABLE: OnceLock<Map<&str, Vec<&str>>> = OnceLock::new();
    TABLE.get_or_init(table).get(name).map_or(&[], Vec::as_slice)
}

fn table() -> Map<&'static str, Vec<&'static str>> {
    let mut table = Map::default();
    for (_, source) in holm_stdlib::SOURCES {
        let tokens = Vec::from_iter(lexer::tokens(source).into_iter().map(|(token, _)| token));
        for theorem in tokens.split(|token| *token == Token::Fixed("theorem")).skip(1) {
            let Some(Token::Name(name)) = theorem.first() else { continue };
            let own = theorem.iter().take_while(|token| **token != Token::Fixed("def"));
            let proof =
                own.skip_while(|token| !matches!(token, Token::Fixed("by" | "proof" | ":=")));
            let mut cited = Vec::from_iter(proof.filter_map(|token| match token {
                Token::Name(word) => Some(*word),
                _ => None,
            }));
            cited.sort_unstable();
            cited.dedup();
            table.insert(*name, cited);
        }
    }
    table
}
