//! Some true facts about strings, whose operators are otherwise uninterpreted.

use holm_logic::prelude::*;

use super::signature::Signature;
use super::vocabulary as hol;
use crate::sexp::Reader;

/// The text of a variable that stands for a literal, if each of its bytes is one character.
fn plain_literal(symbol: &Term) -> Option<&str> {
    let text = hol::name(symbol).strip_prefix("|\"")?.strip_suffix('"')?;
    text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'\\').then_some(text)
}

impl Signature {
    /// The facts in `strings.smt2`, read where no name of the script's can change their meaning.
    pub fn string_laws(&mut self) -> Result<Vec<Term>> {
        let mut clean = Signature::default();
        std::mem::swap(&mut clean.sorts, &mut self.sorts);
        let names = std::mem::take(&mut clean.sorts.names);
        let mut reader = Reader::new(&include_bytes!("strings.smt2")[..]);
        let laws = std::iter::from_fn(|| reader.read().transpose());
        let laws = laws.map(|law| clean.with_parameters(&[], |terms| terms.formula(&law?)));
        let laws = laws.collect::<crate::Result<Vec<Term>>>();
        self.sorts = clean.sorts;
        self.sorts.names = names;
        laws.map_err(|error| error!("{}", error.message))
    }
}

/// The lengths of the literals among `symbols`, and a number for each that tells them apart.
pub fn literal_facts(symbols: &[Term]) -> Result<Vec<Term>> {
    let (mut facts, int) = (Vec::new(), hol::int()?);
    for (index, symbol) in symbols.iter().enumerate() {
        let Some(text) = plain_literal(symbol) else { continue };
        for (function, value) in [("|str.len", text.len()), ("|literal", index)] {
            let term = hol::uninterpreted(function, std::slice::from_ref(symbol), &int)?;
            facts.push(term.equals(&number::numeral(&int, &value.into())?)?);
        }
    }
    Ok(facts)
}
