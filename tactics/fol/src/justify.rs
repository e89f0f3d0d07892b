//! The theorems of the steps that led to clause form.

use holm_logic::conv::Change;
use holm_logic::prelude::*;

use crate::clausify::{Assumption, Rule, Step, complement, scratch};

lemmas! {
    IF_TRUE = "ite_true";
    IF_FALSE = "ite_false";
}

constants! {
    LET_IN = "let_in";
    TRIGGER = "trigger";
}

fn is_sugar(term: &Term) -> bool {
    LET_IN.matches::<2>(term).or_else(|| TRIGGER.matches(term)).is_some()
}

/// Removes `let`, triggers and redexes.
pub fn plain(formula: &Term) -> Result<Change> {
    let mut change = None;
    if formula.subterms().any(is_sugar) {
        let mut unfold = |term: &Term| is_sugar(term).then(|| conv::unfold(term)).transpose();
        change = conv::bottom_up(formula, &[], &|_| true, &mut unfold)?;
    }
    let reduced = conv::beta_normalize(conv::result(formula, &change))?;
    conv::then(change, reduced)
}

/// Rewrites each occurrence of the left side of `equation` outside of binders, once.
pub fn replace(term: &Term, equation: &Thm) -> Result<Change> {
    let old = equation.lhs()?;
    match term.as_app() {
        _ if term == old => Ok(Some(equation.clone())),
        Some((f, x)) if term.size() > old.size() => {
            conv::app(term, replace(f, equation)?, replace(x, equation)?)
        }
        _ => Ok(None),
    }
}

/// From `⊢ p = q`, proves `p` or `~p` from the same of `q`.
pub fn backwards(equation: &Thm, holds: bool) -> Result<Thm> {
    let equation = match holds {
        true => equation.clone(),
        false => equation.ap_term(&connective::with(|c| c.not.term()))?,
    };
    Ok(equation.sym()?.eq_mp(&Thm::assume(equation.rhs()?)?)?)
}

fn truth_value(premise: &Assumption) -> Result<Thm> {
    let given = Thm::assume(&premise.claim()?)?;
    if premise.holds { given.eq_true() } else { given.eq_false() }
}

pub struct Justifier<'a> {
    steps: &'a [Step],
    definitions: Map<&'a Term, &'a Term>,
    proved: Map<usize, Thm>,
}

impl<'a> Justifier<'a> {
    pub fn new(steps: &'a [Step], definitions: &'a [(Term, Term)]) -> Self {
        let definitions = definitions.iter().map(|(symbol, value)| (symbol, value)).collect();
        Self { steps, definitions, proved: Map::default() }
    }

    /// `⊢ false` from the assumptions that a step leaves, its assertion, and definitions.
    pub fn step(&mut self, number: usize) -> Result<Thm> {
        if let Some(known) = self.proved.get(&number) {
            return Ok(known.clone());
        }
        interrupt::check()?;
        let absurd = |holds: Thm| Thm::assume(&holds.concl().not()?)?.contradict(&holds);
        let theorem = match &self.steps[number] {
            Step::Assertion(assertion) => absurd(Thm::assume(assertion)?.convert(plain)?)?,
            Step::Definition(name) => absurd(self.unfold(name)?)?,
            Step::Name(name, true) => absurd(backwards(&self.unfold(name)?, true)?)?,
            Step::Name(name, false) => absurd(backwards(&self.unfold(name)?.sym()?, true)?)?,
            Step::Expansion { parent, target, rule, premises } => {
                self.step(*parent)?.prove_hyp(&self.expansion(target, rule, premises)?)
            }
        };
        self.proved.insert(number, theorem.clone());
        Ok(theorem)
    }

    /// `⊢ name = what it stands for`, from its symbol's definition.
    fn unfold(&self, name: &Term) -> Result<Thm> {
        let Some((function, argument)) = name.as_app() else {
            return Ok(Thm::assume(&name.equals(self.definitions[name])?)?);
        };
        let applied = self.unfold(function)?.ap_thm(argument)?;
        Ok(applied.trans(&Thm::beta(applied.rhs()?)?)?)
    }

    /// `exists predicate ⊢ predicate witness`
    fn witnessed(&self, claim: &Term, predicate: &Term, witness: &Term) -> Result<Thm> {
        let same = self.unfold(witness)?.ap_term(predicate)?;
        let chosen = conv::equation(same.rhs()?, conv::beta_head(same.rhs()?)?)?;
        same.trans(&chosen)?.sym()?.eq_mp(&Thm::assume(claim)?.chosen()?)?.convert(conv::beta_head)
    }

    /// Proves `target` from `premises`.
    fn expansion(&self, target: &Assumption, rule: &Rule, premises: &[Assumption]) -> Result<Thm> {
        let Assumption { term, holds, .. } = target;
        let given = || Thm::assume(&premises[0].claim()?).map_err(Error::from);
        let rewritten =
            |equation: Thm| backwards(&conv::equation(term, replace(term, &equation)?)?, *holds);
        match (rule, term.formula()) {
            (Rule::Connective, _) => by_connective(target, premises),
            (Rule::Instance(value), _) if *holds => given()?.exists_intro(term, value),
            (Rule::Instance(value), _) => {
                given()?.contradict(&Thm::assume(term)?.spec(value)?)?.not_intro(term)
            }
            (Rule::Witness(witness), Formula::Exists(predicate)) => {
                given()?.contradict(&self.witnessed(term, predicate, witness)?)?.not_intro(term)
            }
            (Rule::Witness(witness), Formula::Forall(predicate)) => {
                let (fails, x) = (complement(predicate)?, scratch(witness.ty()));
                let some_fails = connective::with(|c| c.exists.call(&[&fails]))?;
                let absurd = self.witnessed(&some_fails, &fails, witness)?.contradict(&given()?)?;
                let member = predicate.beta_apply(&x)?;
                let example = Thm::assume(&member.not()?)?.exists_intro(&some_fails, &x)?;
                let none = absurd.not_intro(&some_fails)?;
                none.contradict(&example)?.by_contradiction(&member)?.generalize(&x)?.fit(term)
            }
            (Rule::Pointwise, _) if premises[0].term == *term => given(),
            (Rule::Pointwise, Formula::Eq(f, g)) => {
                let x = scratch(f.ty().uncurry().0[0]);
                if *holds {
                    return given()?
                        .spec(&x)?
                        .fit(&f.app(&x)?.equals(&g.app(&x)?)?)?
                        .extensionality();
                }
                let agree =
                    Thm::assume(term)?.ap_thm(&x)?.generalize(&x)?.fit(&premises[0].term)?;
                given()?.contradict(&agree)?.not_intro(term)
            }
            (Rule::Branch(part), _) => {
                let decided = truth_value(&premises[0])?;
                let (head, arguments) = part.spine();
                let tested = decided.ap_term(head)?.ap_thm(arguments[1])?.ap_thm(arguments[2])?;
                let lemma = if premises[0].holds { &IF_TRUE } else { &IF_FALSE };
                rewritten(tested.trans(&lemma.apply(&arguments[1..], &[])?)?)
            }
            (Rule::Value, _) => rewritten(truth_value(&premises[0])?),
            (Rule::Named(name), _) => rewritten(self.unfold(name)?.sym()?),
            _ => fail!("no rule of clause form fits {}", term),
        }
    }
}

fn by_connective(
    Assumption { term, holds, .. }: &Assumption,
    premises: &[Assumption],
) -> Result<Thm> {
    let given =
        premises.iter().map(|p| Ok(Thm::assume(&p.claim()?)?)).collect::<Result<Vec<_>>>()?;
    let whole = Thm::assume(term)?;
    if *holds {
        return match term.formula() {
            Formula::Not(_) => Ok(whole),
            Formula::And(..) => given[0].and(&given[1]),
            Formula::Or(p, q) if *p == premises[0].term => given[0].or_left(q),
            Formula::Or(p, _) => given[0].or_right(p),
            Formula::Imp(p, _) if premises[0].holds => given[0].discharge(p),
            Formula::Imp(p, q) => given[0].contradict(&Thm::assume(p)?)?.ex_falso(q)?.discharge(p),
            Formula::Eq(..) => {
                Ok(truth_value(&premises[0])?.trans(&truth_value(&premises[1])?.sym()?)?)
            }
            _ => Ok(Thm::truth()),
        };
    }
    let absurd = match term.formula() {
        Formula::Not(_) => whole.contradict(&given[0])?,
        Formula::And(p, _) if *p == premises[0].term => given[0].contradict(&whole.left()?)?,
        Formula::And(..) => given[0].contradict(&whole.right()?)?,
        Formula::Or(p, q) => whole.or_cases(
            &given[0].contradict(&Thm::assume(p)?)?,
            &given[1].contradict(&Thm::assume(q)?)?,
        )?,
        Formula::Imp(..) => given[1].contradict(&whole.mp(&given[0])?)?,
        Formula::Eq(..) if premises[0].holds => given[1].contradict(&whole.eq_mp(&given[0])?)?,
        Formula::Eq(..) => given[0].contradict(&whole.sym()?.eq_mp(&given[1])?)?,
        _ => whole,
    };
    absurd.not_intro(term)
}
