//! The printer on real statements.

use holm_lang::elaborate;
use holm_lang::print::Printer;
use holm_logic::{Space, library};

#[test]
fn every_fact_of_the_library_reads_back() {
    holm_stdlib::load().unwrap();
    let env = library::env();
    let mut wrong = Vec::new();
    let facts = env.entries().filter(|entry| entry.space() == Space::Fact && !entry.is_hidden());
    for (index, entry) in facts.enumerate() {
        let fact = entry.fact().unwrap();
        let printer = Printer::new(&env).locals(fact.parameters()).unicode(index % 2 == 0);
        let text = printer.limit(u32::MAX).term(fact.claim());
        let written = holm_syntax::parse_term(&text).ok();
        let read =
            written.and_then(|term| elaborate::term(&env, fact.parameters(), &term, None).ok());
        if read.as_ref() != Some(fact.claim()) {
            wrong.push(format!("{} : {text}", entry.name()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
