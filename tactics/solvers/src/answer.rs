//! What a solver printed: its unsat core, and the instances that its proof uses.
//!
//! The text may be cut short, or be nonsense. Whatever cannot be read is skipped.

use holm_formats::sexp::{Reader, Sexp};
use rustc_hash::FxHashMap;

/// The s-expressions that a solver printed after `unsat`.
pub struct Answer(Vec<Sexp>);

/// Why a solver's output holds no proof.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Silence {
    Satisfiable,
    Unknown,
    Missing,
}

impl Silence {
    pub fn describe(self) -> &'static str {
        match self {
            Silence::Satisfiable => "claims a counterexample",
            Silence::Unknown => "gave up",
            Silence::Missing => "ended with no answer",
        }
    }
}

/// Values for some variables of one quantifier, by their positions.
pub struct Instance<'a> {
    pub quantifier: usize,
    pub values: Vec<(usize, &'a Sexp)>,
}

/// The names that z3's proof gives to its terms. They are unique throughout the proof.
pub type Names<'a> = FxHashMap<&'a str, &'a Sexp>;

/// The number in a name such as `a12`.
pub fn numbered(name: &str, prefix: char) -> Option<usize> {
    name.strip_prefix(prefix)?.parse().ok()
}

/// The quantifier and the position in a name such as `x7_1`, to which z3 may add `!2`.
pub fn positioned(name: &str, prefix: char) -> Option<(usize, usize)> {
    let (quantifier, position) = name.split('!').next()?.split_once('_')?;
    Some((numbered(quantifier, prefix)?, position.parse().ok()?))
}

/// The first of `unsat`, `sat` and `unknown` in a solver's output, and what follows it.
pub fn verdict(output: &[u8]) -> Option<(&'static str, Vec<Sexp>)> {
    let mut reader = Reader::new(output);
    let mut items = std::iter::from_fn(|| reader.read().ok()?);
    let known =
        |item: Sexp| ["unsat", "sat", "unknown"].into_iter().find(|own| item.word() == Some(own));
    // Complaints about options come first.
    let word = items.by_ref().take(1000).find_map(known)?;
    Some((word, items.take(1 << 20).collect()))
}

impl Answer {
    /// Fails, with what the solver said, unless it claims `unsat`.
    pub fn read(output: &[u8]) -> Result<Answer, Silence> {
        match verdict(output) {
            Some(("unsat", rest)) => Ok(Answer(rest)),
            Some(("sat", _)) => Err(Silence::Satisfiable),
            Some(_) => Err(Silence::Unknown),
            None => Err(Silence::Missing),
        }
    }

    /// The numbers of the assertions in the core.
    pub fn core(&self) -> Option<Vec<usize>> {
        let numbers =
            |names: &[Sexp]| names.iter().map(|name| numbered(name.word()?, 'a')).collect();
        self.0.iter().find_map(|item| numbers(item.list()?))
    }

    /// `exported` gives the positions of a quantifier's variables, as the solver saw them.
    pub fn instances<'e>(
        &self,
        exported: impl Fn(usize) -> Option<&'e [usize]>,
    ) -> (Vec<Instance<'_>>, Names<'_>) {
        let (mut instances, mut names, mut steps) = (Vec::new(), Names::default(), Vec::new());
        let mut pending: Vec<&Sexp> = self.0.iter().collect();
        while let Some(item) = pending.pop() {
            match (item.form(), item.list()) {
                (Some(("instantiations", [name, tuples @ ..])), _) => {
                    let quantifier = name.word().and_then(|name| numbered(name, 'q'));
                    let Some((quantifier, positions)) =
                        quantifier.and_then(|q| Some((q, exported(q)?)))
                    else {
                        continue;
                    };
                    for tuple in
                        tuples.iter().filter_map(Sexp::list).filter(|t| t.len() == positions.len())
                    {
                        instances.push(Instance {
                            quantifier,
                            values: positions.iter().copied().zip(tuple).collect(),
                        });
                    }
                }
                (Some(("let", [bindings, body])), _) => {
                    for binding in bindings.list().unwrap_or_default() {
                        if let Some((name, [value])) = binding.form() {
                            names.entry(name).or_insert(value);
                            pending.push(value);
                        }
                    }
                    pending.push(body);
                }
                (_, Some([rule, conclusion])) if is_instantiation(rule) => {
                    steps.extend(rule.list().map(|items| (&items[2..], conclusion)));
                }
                (_, Some(items)) => pending.extend(items),
                _ => {}
            }
        }
        for (values, conclusion) in steps {
            let variables = instantiated(conclusion, &names).unwrap_or_default().iter();
            let variables = variables.zip(values).filter_map(|(variable, value)| {
                Some((positioned(variable.list()?.first()?.symbol()?, 'x')?, value))
            });
            // z3 may have merged several quantifiers into one.
            for part in variables.collect::<Vec<_>>().chunk_by(|a, b| a.0.0 == b.0.0) {
                let values = part.iter().map(|&((_, position), value)| (position, value)).collect();
                instances.push(Instance { quantifier: part[0].0.0, values });
            }
        }
        (instances, names)
    }
}

fn is_instantiation(rule: &Sexp) -> bool {
    matches!(rule.form(), Some(("_", [name, ..])) if name.word() == Some("quant-inst"))
}

/// The variables in `(or (not (forall (variables...) body)) instance)`.
fn instantiated<'a>(mut formula: &'a Sexp, names: &Names<'a>) -> Option<&'a [Sexp]> {
    for _ in 0..16 {
        formula = match formula.form() {
            Some(("forall", [variables, _])) => return variables.list(),
            Some(("or" | "not", [first, ..]) | ("let", [_, first])) => first,
            _ => names.get(formula.word()?)?,
        };
    }
    None
}
