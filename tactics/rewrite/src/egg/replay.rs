//! From an explanation to a theorem, or to a `calc` for the user.

use std::rc::Rc;

use egg::TreeTerm;
use holm_logic::Piece;
use holm_logic::conv::Change;
use holm_logic::prelude::*;

use super::graph::{Node, Reason};
use super::search::Search;

/// The longest `calc` that is shown.
const MOST_LINES: usize = 100;

type Step = Rc<TreeTerm<Node>>;

/// A part of an explanation: the terms at its ends, and the change between them.
#[derive(Clone)]
struct Stretch {
    first: Term,
    change: Change,
}

impl Stretch {
    fn last(&self) -> &Term {
        conv::result(&self.first, &self.change)
    }
}

/// Explanations share their parts, and would be exponential as trees.
struct Replay<'s, 'a> {
    search: &'s Search<'a>,
    known: Map<*const TreeTerm<Node>, Stretch>,
}

impl Replay<'_, '_> {
    fn chain(&mut self, steps: &[Step]) -> Result<Stretch> {
        let mut whole: Option<Stretch> = None;
        for step in steps {
            let next = self.step(step)?;
            whole = Some(match whole {
                None => next,
                Some(before) => {
                    let link = self.link(before.last(), &next.first, step)?;
                    Stretch {
                        change: conv::then(conv::then(before.change, link)?, next.change)?,
                        first: before.first,
                    }
                }
            });
        }
        whole.ok_or_else(|| error!("an explanation is empty"))
    }

    fn step(&mut self, step: &Step) -> Result<Stretch> {
        if let Some(known) = self.known.get(&Rc::as_ptr(step)) {
            return Ok(known.clone());
        }
        interrupt::check()?;
        let parts =
            step.child_proofs.iter().map(|part| self.chain(part)).collect::<Result<Vec<_>>>()?;
        let first =
            step.node.build(&parts.iter().map(|part| part.first.clone()).collect::<Vec<_>>())?;
        let change = match &step.node {
            Node::Leaf(_) => None,
            Node::App(_) => conv::app(&first, parts[0].change.clone(), parts[1].change.clone())?,
            Node::Abs(variable, _) => {
                parts[0].change.as_ref().map(|body| body.abs(variable)).transpose()?
            }
        };
        self.known
            .insert(Rc::as_ptr(step), Stretch { first: first.clone(), change: change.clone() });
        Ok(Stretch { first, change })
    }

    /// The reason for the union that `step` crosses, and whether it is crossed backwards.
    fn reason(&self, from: &Term, to: &Term, step: &Step) -> Option<(&Reason, bool)> {
        step.forward_rule.or(step.backward_rule)?;
        let reason = |a: &Term, b: &Term| self.search.graph.reasons.get(&(a.clone(), b.clone()));
        reason(from, to).map(|found| (found, false)).or_else(|| Some((reason(to, from)?, true)))
    }

    fn link(&mut self, from: &Term, to: &Term, step: &Step) -> Result<Change> {
        let Some((reason, is_backward)) = self.reason(from, to, step) else { return Ok(None) };
        let (left, right) = if is_backward { (to, from) } else { (from, to) };
        let equation = match reason.clone() {
            Reason::Computed(equation) => equation,
            Reason::Rearranged(bag) => self.search.bags[bag].equate(left, right)?,
            Reason::Rule { rule, types, values, conditions } => {
                let mut equation =
                    rule.theorem()?.subst(&types, &values)?.fit(&left.equals(right)?)?;
                for (condition, explanation) in rule.conditions.iter().zip(&conditions) {
                    let proof = self.prove(&condition.subst(&types, &values)?, explanation)?;
                    equation = holm_basic::edit::cut(&equation, &proof);
                }
                equation
            }
        };
        Ok(Some(if is_backward { equation.sym()? } else { equation }))
    }

    /// The theorem of `claim`, from the explanation of its sides, or of its truth value.
    fn prove(&mut self, claim: &Term, explanation: &[Step]) -> Result<Thm> {
        let stretch = self.chain(explanation)?;
        let equation = conv::equation(&stretch.first, stretch.change)?;
        match conv::result(claim, &conv::beta_normalize(claim)?).formula() {
            Formula::Eq(..) => equation.fit(claim),
            Formula::Not(_) => equation.fails()?.fit(claim),
            _ => equation.holds()?.fit(claim),
        }
    }

    /// Appends each rewrite of `steps`: the whole term after it, which `around` builds, and its proof.
    fn lines(
        &mut self,
        steps: &[Step],
        around: &dyn Fn(&Term) -> Result<Term>,
        lines: &mut Vec<(Term, String)>,
    ) -> Result<()> {
        let mut before: Option<Term> = None;
        for step in steps {
            let stretch = self.step(step)?;
            if let Some((reason, _)) =
                before.as_ref().and_then(|before| self.reason(before, &stretch.first, step))
            {
                lines.push((around(&stretch.first)?, self.facts(reason).join(", ")));
            }
            before = Some(stretch.last().clone());
            if stretch.change.is_none() || lines.len() > MOST_LINES {
                continue;
            }
            let mut parts = step
                .child_proofs
                .iter()
                .map(|part| Ok(self.chain(part)?.first))
                .collect::<Result<Vec<_>>>()?;
            for (place, part) in step.child_proofs.iter().enumerate() {
                let inside = |term: &Term| {
                    let mut parts = parts.clone();
                    parts[place] = term.clone();
                    around(&step.node.build(&parts)?)
                };
                self.lines(part, &inside, lines)?;
                parts[place] = self.chain(part)?.last().clone();
            }
        }
        Ok(())
    }

    /// The names of the facts behind one union.
    fn facts(&self, reason: &Reason) -> Vec<Name> {
        let mut names = match reason {
            Reason::Computed(_) => Vec::new(),
            Reason::Rearranged(bag) => {
                [&self.search.bags[*bag].associative, &self.search.bags[*bag].commutative]
                    .map(|law| law.name.clone())
                    .to_vec()
            }
            Reason::Rule { rule, conditions, .. } if conditions.is_empty() => {
                vec![rule.name.clone()]
            }
            Reason::Rule { .. } => self.search.fact_names(),
        };
        names.dedup();
        names
    }
}

impl Search<'_> {
    /// The theorem of the claim, once the sides have met.
    pub fn theorem(&mut self) -> Result<Thm> {
        let explanation = self.graph.explain(&self.sides[0], &self.sides[1])?;
        Replay { search: self, known: Map::default() }.prove(&self.claim, &explanation)
    }

    /// The proof as a `calc`, once the sides have met.
    pub fn calculation(&mut self) -> Result<Error> {
        let (explanation, mut lines) =
            (self.graph.explain(&self.sides[0], &self.sides[1])?, Vec::new());
        Replay { search: self, known: Map::default() }.lines(
            &explanation,
            &|term| Ok(term.clone()),
            &mut lines,
        )?;
        if lines.is_empty() {
            return Ok(error!("rfl"));
        } else if lines.len() > MOST_LINES {
            return Ok(error!("the proof has more than {MOST_LINES} steps"));
        }
        let mut text = vec![Piece::Text("calc".into())];
        for (place, (term, facts)) in lines.iter().enumerate() {
            let left = if place == 0 { self.sides[0].clone() } else { Term::var("_", term.ty()) };
            let (start, list) = (
                if place == 0 { " " } else { "\n  " },
                if facts.is_empty() { String::new() } else { format!(" [{facts}]") },
            );
            text.extend([
                Piece::Text(start.into()),
                Piece::Source(left.equals(term)?),
                Piece::Text(format!(" by egg{list}")),
            ]);
        }
        Ok(text.into_iter().collect())
    }
}
