//! Names the repeated and the deep parts of formulas that are too large to write as they stand.

use holm_logic::prelude::*;

/// The most nodes of a formula that is written as a tree. A `let` can make it far larger than its text.
pub const MAX_SIZE: u32 = 200_000;

/// The most nodes of a part that keeps its place: if it occurs again, and if it does not.
const MAX_REPEATED: u32 = 50;
const MAX_SINGLE: u32 = 200;

/// A new variable for a part of a formula.
pub struct Abbreviation {
    pub variable: Term,
    /// The part, with its own parts abbreviated.
    pub short: Term,
    pub whole: Term,
}

#[derive(Default)]
pub struct Sharing {
    /// Each speaks only of earlier ones.
    pub abbreviations: Vec<Abbreviation>,
    parents: Map<Term, u32>,
    shortened: Map<Term, Term>,
}

impl Sharing {
    /// `formula`, abbreviated if it is too large. A part that holds a bound variable gets no name.
    pub fn fit(&mut self, formula: &Term) -> Result<Term> {
        if formula.size() <= MAX_SIZE {
            return Ok(formula.clone());
        }
        let applications = formula.subterms().filter_map(Term::as_app);
        applications
            .for_each(|(_, argument)| *self.parents.entry(argument.clone()).or_default() += 1);
        self.shorten(formula)
    }

    fn shorten(&mut self, term: &Term) -> Result<Term> {
        if term.size() <= MAX_REPEATED {
            return Ok(term.clone());
        } else if let Some(known) = self.shortened.get(term) {
            return Ok(known.clone());
        }
        interrupt::check()?;
        let mut short = match (term.as_app(), term.as_abs()) {
            _ if number::as_numeral(term).is_some() => term.clone(),
            (Some((function, argument)), _) => {
                self.shorten(function)?.app(&self.shorten(argument)?)?
            }
            (_, Some((name, ty, body))) => Term::lambda(name.clone(), ty, &self.shorten(body)?)?,
            _ => term.clone(),
        };
        let is_repeated = self.parents.get(term).is_some_and(|&count| count > 1);
        let most = if is_repeated { MAX_REPEATED } else { MAX_SINGLE };
        if short.size() > most && term.loose() == 0 && term.ty().as_fun().is_none() {
            // No symbol of a script has a `|` in its name.
            let variable = Term::var(format!("|part{}", self.abbreviations.len() + 1), term.ty());
            let whole = term.clone();
            let short = std::mem::replace(&mut short, variable.clone());
            self.abbreviations.push(Abbreviation { variable, short, whole });
        }
        self.shortened.insert(term.clone(), short.clone());
        Ok(short)
    }
}
