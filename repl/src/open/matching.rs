//! Matches a lemma with a statement, up to a renaming of symbols and sorts.

use holm_logic::prelude::*;

/// How many matches of one hypothesis with another are tried for one lemma.
const BUDGET: usize = 200_000;

/// A lemma's symbols and sorts, each with the statement's.
#[derive(Clone, Default)]
pub struct Renaming {
    pub types: Vec<(Type, Type)>,
    pub symbols: Map<Term, Term>,
}

impl Renaming {
    /// This renaming, extended so that it turns `pattern` into `term`.
    pub fn with(&self, pattern: &Term, term: &Term) -> Option<Renaming> {
        let mut extended = (pattern.size() == term.size()).then(|| self.clone())?;
        let (mut pending, mut seen) = (vec![(pattern, term)], Set::default());
        while let Some((pattern, term)) = pending.pop() {
            if !seen.insert((pattern, term)) {
                continue;
            }
            let agrees = match (pattern.kind(), term.kind()) {
                (Kind::App(f, x), Kind::App(g, y)) => {
                    pending.extend([(x, y), (f, g)]);
                    continue;
                }
                (Kind::Abs(_, body), Kind::Abs(_, other)) => {
                    pending.push((body, other));
                    true
                }
                (Kind::Var(_), Kind::Var(_)) => {
                    extended.symbols.entry(pattern.clone()).or_insert_with(|| term.clone()) == term
                }
                (Kind::Const(a), Kind::Const(b)) => a == b,
                (Kind::Bound(a), Kind::Bound(b)) => a == b,
                _ => false,
            };
            if !agrees || !pattern.ty().matches(term.ty(), &mut extended.types) {
                return None;
            }
        }
        Some(extended)
    }

    /// An extension under which each pattern is one of the claims that stand beside it.
    fn complete(self, wanted: &[(&Term, Vec<&Term>)], budget: &mut usize) -> Option<Renaming> {
        let mut left = Vec::new();
        for (pattern, claims) in wanted {
            *budget = budget.checked_sub(claims.len())?;
            let fitting = claims.iter().filter(|claim| self.with(pattern, claim).is_some());
            let fitting: Vec<&Term> = fitting.copied().collect();
            left.push((*pattern, Some(fitting).filter(|fitting| !fitting.is_empty())?));
        }
        // The pattern with the fewest choices goes first, and narrows the others.
        left.sort_by_key(|(_, claims)| std::cmp::Reverse(claims.len()));
        let Some((pattern, claims)) = left.pop() else { return Some(self) };
        interrupt::check().ok()?;
        claims.iter().find_map(|claim| self.with(pattern, claim)?.complete(&left, budget))
    }

    fn apply(&self, lemma: &Thm) -> Result<Thm> {
        let pair =
            |(symbol, value): (&Term, &Term)| Ok((symbol.subst(&self.types, &[])?, value.clone()));
        let terms = self.symbols.iter().map(pair).collect::<Result<Vec<_>>>()?;
        Ok(lemma.subst(&self.types, &terms)?)
    }
}

/// The instance of `lemma` that proves `target` from some of `claims`, if a renaming gives one.
pub fn instance(lemma: &Thm, claims: &[Term], target: &Term) -> Result<Option<Thm>> {
    let Some(start) = Renaming::default().with(lemma.concl(), target) else { return Ok(None) };
    let mut patterns: Vec<&Term> = lemma.hyps().iter().collect();
    patterns.sort();
    let like = |pattern: &Term| claims.iter().filter(|c| c.size() == pattern.size()).collect();
    let wanted: Vec<_> = patterns.into_iter().map(|pattern| (pattern, like(pattern))).collect();
    start.complete(&wanted, &mut { BUDGET }).map(|renaming| renaming.apply(lemma)).transpose()
}

/// What each subterm looks like from afar, with no name of a symbol or a sort.
fn outline(term: &Term) -> Set<(u32, Option<Name>)> {
    let look = |part: &Term| (part.size(), part.head().as_const().map(|head| head.name().clone()));
    term.subterms().map(look).collect()
}

/// How alike two terms are, from 0 to 100.
pub fn likeness(a: &Term, b: &Term) -> usize {
    let (a, b) = (outline(a), outline(b));
    200 * a.intersection(&b).count() / (a.len() + b.len())
}
