//! The theorems of the clauses that a refutation uses.

use holm_logic::conv::Change;
use holm_logic::prelude::*;

use crate::Problem;
use crate::bank::{Id, Literal};
use crate::justify::{Justifier, backwards, replace};
use crate::search::{ClauseId, Inference, Origin, Search, Side, Subsumption};

/// `⊢ false` from the assertions, by the derivation of the empty clause.
pub fn replay(problem: &Problem, search: &mut Search, empty: ClauseId) -> Result<Thm> {
    let (justifier, proved) = (problem.justifier(), Map::default());
    problem.finish(Replay { problem, search, justifier, proved }.clause(empty)?)
}

struct Replay<'a> {
    problem: &'a Problem,
    search: &'a mut Search,
    justifier: Justifier<'a>,
    proved: Map<ClauseId, Thm>,
}

/// Where the values of a clause's variables are.
#[derive(Clone, Copy)]
enum Values {
    Unifier(usize),
    Matcher,
}

/// The innermost normal form under `rules`, which are filed by their left sides.
fn normalize(term: &Term, rules: &Map<Term, Thm>) -> Result<Change> {
    let inside = match term.as_app() {
        Some((f, x)) => conv::app(term, normalize(f, rules)?, normalize(x, rules)?)?,
        None => None,
    };
    let Some(rule) = rules.get(conv::result(term, &inside)) else { return Ok(inside) };
    conv::then(conv::then(inside, Some(rule.clone()))?, normalize(rule.rhs()?, rules)?)
}

impl Replay<'_> {
    fn clause(&mut self, clause: ClauseId) -> Result<Thm> {
        if let Some(known) = self.proved.get(&clause) {
            return Ok(known.clone());
        }
        interrupt::check()?;
        let theorem = match self.search.clause(clause).origin.clone() {
            Origin::Input(number) => self.problem.prove_input(&mut self.justifier, number)?,
            Origin::Inferred(inference) => self.inference(inference)?,
            Origin::Rewritten(parent, rewrites) => self.rewriting(parent, &rewrites)?,
            Origin::Cut(parent, by) => self.cut(parent, by)?,
        };
        let theorem = self.problem.settle(
            theorem,
            &self.search.bank,
            &self.search.clause(clause).literals,
        )?;
        self.proved.insert(clause, theorem.clone());
        Ok(theorem)
    }

    fn value(&mut self, term: Id, values: Values) -> Result<Term> {
        let Search { bank, unifier, matcher, .. } = &mut *self.search;
        let value = match values {
            Values::Unifier(scope) => unifier.apply(bank, (term, scope)),
            Values::Matcher => matcher.apply(bank, term),
        };
        self.problem.decode(bank, value)
    }

    /// The instance of a clause that is proved already.
    fn instance(&mut self, clause: ClauseId, values: Values) -> Result<Thm> {
        let mut pairs = Vec::new();
        for variable in self.search.bank.variables(&self.search.clause(clause).literals) {
            pairs.push((
                self.problem.decode(&self.search.bank, variable)?,
                self.value(variable, values)?,
            ));
        }
        Ok(self.proved[&clause].subst(&[], &pairs)?)
    }

    /// The instance of a positive literal, from this side to the other, given the other literals.
    fn equation(&mut self, side: Side, values: Values) -> Result<Thm> {
        let Literal { left, right, .. } = self.search.literal(side);
        let claim = self.value(left, values)?.equals(&self.value(right, values)?)?;
        let equation = self.instance(side.clause, values)?.by_contradiction(&claim)?;
        Ok(if side.flipped { equation.sym()? } else { equation })
    }

    /// Applies `convert` to both sides of each literal.
    fn convert(&self, mut theorem: Thm, convert: impl Fn(&Term) -> Result<Change>) -> Result<Thm> {
        for hypothesis in self.problem.open_hypotheses(&theorem) {
            let equation = hypothesis.as_not().unwrap_or(&hypothesis);
            if let Some(same) = conv::arguments(equation, &mut |side| convert(side))? {
                theorem = theorem.prove_hyp(&backwards(&same, *equation == hypothesis)?);
            }
        }
        Ok(theorem)
    }

    fn inference(&mut self, inference: Inference) -> Result<Thm> {
        for parent in inference.parents() {
            self.clause(parent)?;
        }
        self.search.conclusion(inference);
        let first = Values::Unifier(0);
        match inference {
            Inference::Superposition { from, into, .. } => {
                let (equation, target) =
                    (self.equation(from, first)?, self.instance(into.clause, Values::Unifier(1))?);
                self.convert(target, |side| replace(side, &equation))
            }
            Inference::Resolution(side) => self.instance(side.clause, first),
            Inference::Factoring(side, other) => {
                let equation = self.equation(side, first)?;
                let value = self.value(self.search.sides(other).1, first)?;
                let joined = equation.trans(&Thm::assume(&equation.rhs()?.equals(&value)?)?)?;
                Thm::assume(&joined.concl().not()?)?.contradict(&joined)
            }
        }
    }

    fn rewriting(&mut self, parent: ClauseId, rewrites: &[(Side, Id)]) -> Result<Thm> {
        let mut rules = Map::default();
        for &(rule, term) in rewrites {
            self.clause(rule.clause)?;
            self.search.rewritten(rule, term);
            let equation = self.equation(rule, Values::Matcher)?;
            rules.insert(equation.lhs()?.clone(), equation);
        }
        let theorem = self.clause(parent)?;
        self.convert(theorem, |side| normalize(side, &rules))
    }

    fn cut(&mut self, parent: ClauseId, by: ClauseId) -> Result<Thm> {
        let (theorem, _) = (self.clause(parent)?, self.clause(by)?);
        let Search { bank, matcher, clauses, .. } = &mut *self.search;
        let mut literals = clauses[parent as usize].literals.clone();
        let Some(Subsumption::Cut(index)) =
            matcher.subsumes(bank, &clauses[by as usize].literals, &literals)
        else {
            fail!("a step of the first-order prover does not repeat")
        };
        literals[index].positive ^= true;
        let instance = self.instance(by, Values::Matcher)?;
        let cutter = self.problem.settle(instance, &self.search.bank, &literals)?;
        let (positive, negative) =
            if literals[index].positive { (cutter, theorem) } else { (theorem, cutter) };
        let claim = self
            .problem
            .opposite(&self.search.bank, Literal { positive: false, ..literals[index] })?;
        Ok(negative.prove_hyp(&positive.by_contradiction(&claim)?))
    }
}
