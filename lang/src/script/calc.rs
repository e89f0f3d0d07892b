//! `calc`: a chain of relations, joined by transitivity.

use holm_basic::instance::{Instance, Plan};
use holm_basic::unify::Unifier;
use holm_goal::{Given, Goal, Progress};
use holm_logic::Space;
use holm_logic::prelude::*;
use holm_syntax::ast::{self, Link, Span, TermKind};

use super::structured::subgoal;
use super::{Blame, Failure, Interpreter, Outcome, locals};
use crate::elaborate;

/// The relation and its operands in `r a b`.
fn relation(claim: &Term) -> Result<(&Term, &Term, &Term)> {
    let parts = claim.as_app().and_then(|(partial, b)| partial.as_app().map(|(r, a)| (r, a, b)));
    parts.ok_or_else(|| error!("{} does not relate two terms", claim))
}

/// The last component of the name of the claim's relation, and the type's prefix, as `int.`.
fn relation_name(claim: &Term) -> (&str, &str) {
    let name = claim.head().as_const().map_or("", |constant| constant.name());
    name.split_at(name.rfind('.').map_or(0, |dot| dot + 1))
}

/// Whether the step is written with `>` or `>=`, so that its claim has the operands swapped.
fn is_swapped(written: &ast::Term, claim: &Term) -> bool {
    let is_greater = |link: &Link| matches!(link, Link::Operator(symbol) if symbol.text == ">" || symbol.text == ">=");
    matches!(relation_name(claim).1, "le" | "lt")
        && matches!(&written.kind, TermKind::Chain(links) if links.iter().any(is_greater))
}

impl Interpreter<'_> {
    pub(super) fn calc(
        &self,
        goal: &Goal,
        steps: &[ast::CalcStep],
        span: Span,
    ) -> Outcome<Progress> {
        // The chain so far, the term that it has reached, and whether that is its left operand.
        let (mut chain, mut reached, mut descends) = (None::<Thm>, None::<Term>, false);
        for step in steps {
            let claim = self
                .step_claim(goal, &step.claim, reached.as_ref())
                .blame(step.claim.span, goal)?;
            let (_, a, b) = relation(&claim).blame(step.claim.span, goal)?;
            let swapped = is_swapped(&step.claim, &claim);
            reached = Some(if swapped { a } else { b }.clone());
            let proof = self.close(&subgoal(goal, claim.clone()), &step.proof)?;
            let turn = |equation: Thm, needed: bool| {
                if needed && equation.sides().is_ok() { equation.sym() } else { Ok(equation) }
            };
            let join = |chain: Thm| match descends || swapped {
                true => self.join(goal, &turn(proof.clone(), true)?, &turn(chain, !descends)?),
                false => self.join(goal, &chain, &proof),
            };
            chain = Some(chain.map_or(Ok(proof.clone()), join).blame(step.claim.span, goal)?);
            descends |= swapped;
        }
        let Some(chain) = chain else {
            return Err(Failure::new(error!("`calc` needs a step"), span, Some(goal)));
        };
        self.weaken(goal, &chain).map(Progress::done).blame(span, goal)
    }

    /// The claim of a step. A `_` at its start is the term reached, and at its end the goal's right side.
    fn step_claim(&self, goal: &Goal, written: &ast::Term, reached: Option<&Term>) -> Result<Term> {
        let (mut written, mut locals, mut values) = (written.clone(), locals(goal), Vec::new());
        if let TermKind::Chain(links) = &mut written.kind {
            let links = std::sync::Arc::make_mut(links);
            let last = links.len() - 1;
            for (place, name) in [(0, "#left"), (last, "#right")] {
                let Link::Operand(ast::Term { kind: kind @ TermKind::Hole, .. }) =
                    &mut links[place]
                else {
                    continue;
                };
                let value = match (place, reached) {
                    (0, Some(reached)) => reached,
                    (0, None) => relation(&goal.target)?.1,
                    _ => relation(&goal.target)?.2,
                };
                *kind = TermKind::Name(name.into());
                locals.push(Term::var(name, value.ty()));
                values.push((Term::var(name, value.ty()), value.clone()));
            }
        }
        Ok(elaborate::term(self.context.env, &locals, &written, Some(&Type::bool()))?
            .subst(&[], &values)?)
    }

    /// From `r a b` and `s b c`, derives the relation of `a` and `c`.
    fn join(&self, goal: &Goal, first: &Thm, second: &Thm) -> Result<Thm> {
        let ((r, a, b), (s, middle, c)) = (relation(first.concl())?, relation(second.concl())?);
        match (first.concl().formula(), second.concl().formula()) {
            _ if b != middle => fail!("{} does not continue {}", second.concl(), first.concl()),
            (Formula::Eq(..), Formula::Eq(..)) => return Ok(first.trans(second)?),
            (_, Formula::Eq(..)) => return Ok(second.ap_term(&r.app(a)?)?.eq_mp(first)?),
            (Formula::Eq(..), _) => {
                return Ok(first.sym()?.ap_term(s)?.ap_thm(c)?.eq_mp(second)?);
            }
            (Formula::Imp(..), Formula::Imp(..)) => {
                return second.mp(&first.undischarge()?)?.discharge(a);
            }
            _ => {}
        }
        let ((owner, r), (_, s)) = (relation_name(first.concl()), relation_name(second.concl()));
        let names = match r == s {
            true => vec![format!("{owner}{r}_trans"), format!("{owner}{r}.trans")],
            false => vec![
                format!("{owner}{r}_of_{r}_of_{s}"),
                format!("{owner}{s}_of_{r}_of_{s}"),
                format!("{owner}{r}_{s}_trans"),
            ],
        };
        let relates = |claim: &Term| relation(claim).is_ok_and(|(_, x, y)| x == a && y == c);
        let Some(joined) = self.derive(goal, &names, &[first, second], &relates)? else {
            let advice =
                error!("it needs a hypothesis that does so, or a fact named `{}`", names[0]);
            return Err(error!("cannot join {} and {}", first.concl(), second.concl()).note(advice));
        };
        Ok(joined)
    }

    /// The goal's theorem, from a chain that proves it or something stronger.
    fn weaken(&self, goal: &Goal, chain: &Thm) -> Result<Thm> {
        let turned = chain.sym().ok();
        for theorem in std::iter::once(chain).chain(&turned) {
            if let Some(theorem) = Error::attempt(theorem.fit(&goal.target))? {
                return Ok(theorem);
            }
            let ((owner, wanted), (_, shown)) =
                (relation_name(&goal.target), relation_name(theorem.concl()));
            let name = format!("{owner}{wanted}_of_{}", if shown == "=" { "eq" } else { shown });
            if let Some(theorem) =
                self.derive(goal, &[name], &[theorem], &|claim| *claim == goal.target)?
            {
                return Ok(theorem);
            }
        }
        fail!("this shows {}, but the goal is {}", chain.concl(), goal.target)
    }

    /// What one of the named facts, or else a hypothesis, concludes from `premises`, if it `suits`.
    fn derive(
        &self,
        goal: &Goal,
        names: &[String],
        premises: &[&Thm],
        suits: &dyn Fn(&Term) -> bool,
    ) -> Result<Option<Thm>> {
        let named = names
            .iter()
            .filter_map(|name| self.context.env.get(Space::Fact, name))
            .map(Given::from_entry);
        'rules: for rule in named.chain(goal.hypotheses.iter().map(Given::from_hypothesis)) {
            let mut unifier = Unifier::default();
            let mut instance = Instance::of(&rule?, &mut unifier)?;
            for premise in premises {
                while instance.next_variable(&mut unifier)?.is_some() {}
                let Some(wanted) = instance.next_premise(&unifier)? else { continue 'rules };
                let Some(plan) =
                    Plan::by(&Given::from_theorem("step", premise), &wanted, &mut unifier)?
                else {
                    continue 'rules;
                };
                instance.supply(plan, &unifier)?;
            }
            if suits(&instance.claim(&unifier)?) {
                return instance.theorem(&unifier).map(Some);
            }
        }
        Ok(None)
    }
}
