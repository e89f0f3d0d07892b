//! The lemmas that the search has proved, is proving, has failed on, or only conjectures.

use holm_goal::{Given, Goal};
use holm_logic::prelude::*;
use holm_rewrite::Rule;

use crate::explore;
use crate::induction::Induction;
use crate::search::{Effort, Search};

/// How many conjectures in a row may fail to be proved before a goal does without them.
const MOST_RETRIES: usize = 3;

/// How many statements may be pending above a conjecture that still looks for lemmas of its own.
const DEEPEST_CONJECTURE: usize = 6;

/// A proved lemma.
pub struct Lemma {
    pub given: Given,
    /// The induction that proved it, if one did.
    pub induction: Option<Induction>,
}

#[derive(Default)]
pub struct Lemmas {
    pub proved: Vec<Lemma>,
    /// Those of their rules that can be oriented.
    pub rules: Vec<Rule>,
    /// The statements being proved, outermost first.
    pub pending: Vec<Term>,
    /// Statements with the greatest effort that has failed on them, and how many lemmas it had.
    failed: Map<Term, (Effort, usize)>,
    /// The conjectures that express a function by others. They are worth proving unasked.
    definitions: Vec<Term>,
    /// Unproved equations, each with its rules, which assume it. `None` until they are first needed.
    conjectures: Option<Vec<(Term, Vec<Rule>)>>,
}

/// Whether the closed statement `special` is an instance of `general`, perhaps turned round.
fn is_instance(special: &Term, general: &Term) -> Result<bool> {
    let ((variables, pattern), (_, claim)) =
        (general.strip_forall(&[])?, special.strip_forall(&[])?);
    let turned = claim.as_eq().map(|(a, b)| b.equals(a)).transpose()?;
    Ok([claim]
        .iter()
        .chain(&turned)
        .any(|claim| holm_logic::matching::Match::new(&variables, &[]).extend(&pattern, claim)))
}

impl Search<'_> {
    /// The rules of `given` that rewrite downhill, turned round where that is needed.
    fn orient(&mut self, given: &Given) -> Result<Vec<Rule>> {
        let mut rules = Vec::new();
        for rule in Rule::of(given)? {
            let turned = rule.reversed();
            let is_permutative =
                rule.matches(&rule.right).is_some() && turned.matches(&rule.left).is_some();
            if rule.right.is_true()
                || rule.right.is_false()
                || is_permutative
                || self.order.is_greater(&rule.left, &rule.right)
            {
                rules.push(rule);
            } else if self.order.is_greater(&rule.right, &rule.left) {
                rules.push(turned);
            }
        }
        Ok(rules)
    }

    /// The theorem of a closed statement, which is then kept as a lemma.
    pub(crate) fn prove_lemma(&mut self, statement: &Term, effort: Effort) -> Result<Option<Thm>> {
        if let Some(known) =
            self.lemmas.proved.iter().find(|lemma| lemma.given.theorem.concludes(statement))
        {
            return Ok(Some(known.given.theorem.clone()));
        } else if !self.is_worth_trying(statement, effort)? {
            return Ok(None);
        }
        self.lemmas.pending.push(statement.clone());
        let outcome = self.prove_statement(statement, effort);
        self.lemmas.pending.pop();
        let Some((theorem, induction)) = outcome? else {
            self.lemmas.failed.insert(statement.clone(), (effort, self.lemmas.proved.len()));
            return Ok(None);
        };
        let mut given =
            Given::from_theorem(format!("lemma{}", self.lemmas.proved.len() + 1), &theorem);
        given.rigid = theorem.hyps().iter().flat_map(Term::type_variables).collect();
        // What simplification proves, it will prove again.
        if induction.is_some() {
            let rules = self.orient(&given)?;
            self.lemmas.rules.extend(rules);
            self.lemmas.proved.push(Lemma { given, induction });
        }
        Ok(Some(theorem))
    }

    fn is_worth_trying(&self, statement: &Term, effort: Effort) -> Result<bool> {
        let has_failed = |&(tried, lemmas): &(Effort, usize)| {
            tried.covers(effort) && lemmas == self.lemmas.proved.len()
        };
        for pending in &self.lemmas.pending {
            if is_instance(statement, pending)? {
                return Ok(false);
            }
        }
        Ok(!self.lemmas.failed.get(statement).is_some_and(has_failed))
    }

    fn prove_statement(
        &mut self,
        statement: &Term,
        effort: Effort,
    ) -> Result<Option<(Thm, Option<Induction>)>> {
        let opened = holm_basic::intros(&Goal::new(&[], statement.clone()))?;
        let goal = &opened.subgoals[0];
        let found = match self.prove(goal, Effort { splits: 0, ..Effort::NONE })? {
            Some(theorem) => Some((theorem, None)),
            None => {
                self.induct(goal, effort)?.map(|(theorem, induction)| (theorem, Some(induction)))
            }
        };
        found.map(|(theorem, induction)| Ok((opened.justify(&[theorem])?, induction))).transpose()
    }

    fn conjectures(&mut self) -> Result<Vec<(Term, Vec<Rule>)>> {
        if let Some(known) = &self.lemmas.conjectures {
            return Ok(known.clone());
        }
        let env = self.context.env;
        let is_users = |head: &Term| {
            head.as_const()
                .and_then(|c| env.constant_entry(c))
                .is_some_and(|entry| !entry.in_library())
        };
        let functions = self.vocabulary()?;
        let (mut conjectures, equations) =
            (Vec::new(), explore::conjectures(&mut self.trials, &functions)?);
        // A function with an accumulator is expressed by the one without, not the other way round.
        let mut ways: Vec<_> = equations.iter().flat_map(|(a, b)| [(b, a), (a, b)]).collect();
        ways.sort_by_key(|(left, _)| std::cmp::Reverse(left.spine().1.len()));
        for (left, right) in ways {
            if is_users(left.head()) && self.order.eliminate(left, right) {
                let claim = left.equals(right)?;
                self.lemmas.definitions.push(connective::forall(&claim.free_vars(), &claim)?);
            }
        }
        for (left, right) in equations {
            let claim = left.equals(&right)?;
            let statement = connective::forall(&claim.free_vars(), &claim)?;
            let rules =
                self.orient(&Given::from_theorem("conjecture", &Thm::assume(&statement)?))?;
            if claim.subterms().any(is_users) && !rules.is_empty() {
                conjectures.push((statement, rules));
            }
        }
        // A conjecture that a more general one rewrites is harder to prove, and adds nothing.
        let all = conjectures.clone();
        conjectures.retain(|(own, rules)| {
            let covers = |other: &Rule| {
                other.matches(&rules[0].left).is_some() && rules[0].matches(&other.left).is_none()
            };
            !all.iter().any(|(statement, others)| {
                statement != own
                    && covers(&others[0])
                    && others[0].matches(&others[0].right).is_none()
            })
        });
        Ok(self.lemmas.conjectures.insert(conjectures).clone())
    }

    /// The functions that conjectures are made of: the recursive ones, constructors and arithmetic.
    fn vocabulary(&self) -> Result<Vec<Term>> {
        let env = self.context.env;
        let mut functions = Vec::new();
        for head in &self.theory.constants {
            let Some(constant) = head.as_const() else { continue };
            let is_arithmetic = number::operator(constant).is_some_and(|(_, op)| {
                matches!(op, number::Op::Add | number::Op::Mul | number::Op::Pow)
            });
            if is_arithmetic || holm_rewrite::is_recursive(env, constant) {
                functions.push(head.clone());
            }
        }
        // A relation of the user's may be equality in disguise.
        for function in functions.clone() {
            if let ([a, b], true) =
                (&function.ty().uncurry().0[..], function.ty().uncurry().1.is_bool())
                && a == b
            {
                let equality = Term::constant(&Const::equality(), function.ty())?;
                functions.splice(..0, (!functions.contains(&equality)).then_some(equality));
            }
        }
        let types: Vec<Type> = functions
            .iter()
            .flat_map(|f| [f.ty().uncurry().0, vec![f.ty().uncurry().1]].concat())
            .cloned()
            .collect();
        let mut seen = Set::default();
        for ty in types.iter().filter(|ty| seen.insert(*ty)) {
            match holm_data::Datatype::of(env, ty) {
                _ if ty.is_bool() => functions
                    .splice(..0, [connective::truth(), connective::falsity()])
                    .for_each(drop),
                Some(datatype) if number::Number::of(ty).is_none() => {
                    for constructor in (0..datatype.constructors().len()).rev() {
                        functions.insert(0, datatype.pattern(constructor, &[])?.1.head().clone());
                    }
                }
                _ => {}
            }
        }
        Ok(functions)
    }

    /// Simplifies `goal` as if the conjectures held. If that closes it, proves those that it used.
    pub(crate) fn by_conjectures(&mut self, goal: &Goal, effort: Effort) -> Result<Option<Thm>> {
        // Conjectures are few and small, so they may rest on each other more deeply than other lemmas.
        let least = u32::from(self.lemmas.pending.len() < DEEPEST_CONJECTURE);
        let effort = Effort { lemmas: effort.lemmas.max(least), ..effort };
        let mut conjectures = self.conjectures()?;
        for statement in std::mem::take(&mut self.lemmas.definitions) {
            self.prove_lemma(&statement, effort)?;
        }
        'retry: for _ in 0..MOST_RETRIES {
            let mut usable = Vec::new();
            for (statement, rules) in &conjectures {
                if self.is_worth_trying(statement, effort)? {
                    usable.extend(rules.iter().cloned());
                }
            }
            self.charge(conjectures.len() as u64 * 10)?;
            let Some(mut theorem) = self.prove_assuming(goal, &usable, 3)? else { break };
            for (place, (statement, _)) in conjectures.clone().iter().enumerate() {
                if theorem.has_hyp(statement) && !goal.claims().contains(statement) {
                    match self.prove_lemma(statement, effort)? {
                        Some(lemma) => theorem = theorem.prove_hyp(&lemma),
                        None => {
                            conjectures.remove(place);
                            continue 'retry;
                        }
                    }
                }
            }
            return Ok(Some(theorem));
        }
        Ok(None)
    }

    /// Proves `goal` by simplification with `rules` too, and by at most `splits` nested splits.
    fn prove_assuming(&mut self, goal: &Goal, rules: &[Rule], splits: u32) -> Result<Option<Thm>> {
        let simplified = self.simplify(goal, rules)?;
        self.each(&simplified, |this, goal| {
            match this.split_branching(goal)?.filter(|_| splits > 0) {
                Some(cases) => {
                    this.each(&cases, |this, goal| this.prove_assuming(goal, rules, splits - 1))
                }
                None => this.by_arithmetic(goal),
            }
        })
    }
}
