//! The equational reasoning that the packages share.

use holm_logic::conv::Change;
use holm_logic::prelude::*;

lemmas! {
    ITE_TRUE = "ite_true";
    ITE_FALSE = "ite_false";
}

/// From equations `x = t`, derives `term = term[t/x]`, replacing one variable after another.
pub(crate) fn substitute(equations: &[Thm], term: &Term) -> Result<Thm> {
    let mut same = Thm::refl(term)?;
    for equation in equations {
        if same.rhs()?.has_free(equation.lhs()?) {
            let both = equation.ap_term(&Term::abs(equation.lhs()?, same.rhs()?)?)?;
            let (before, after) = (Thm::beta(both.lhs()?)?, Thm::beta(both.rhs()?)?);
            same = same.trans(&before.sym()?.trans(&both)?.trans(&after)?)?;
        }
    }
    Ok(same)
}

/// The right side of what [`substitute`] derives.
pub(crate) fn substituted(equations: &[Thm], term: &Term) -> Result<Term> {
    equations.iter().try_fold(term.clone(), |term, equation| {
        Ok(term.subst(&[], &[(equation.lhs()?.clone(), equation.rhs()?.clone())])?)
    })
}

/// Each variable with its value, for `subst`.
pub(crate) fn paired(variables: &[Term], values: &[Term]) -> Vec<(Term, Term)> {
    variables.iter().cloned().zip(values.iter().cloned()).collect()
}

/// `⊢ (fun xs => b) ts = b[ts/xs]`, or `⊢ term = term` if it is no redex.
pub(crate) fn beta(term: &Term) -> Result<Thm> {
    conv::equation(term, conv::beta_head(term)?)
}

/// From `f = fun xs => b`, derives `f ts = b[ts/xs]`.
pub(crate) fn applied(definition: &Thm, arguments: &[Term]) -> Result<Thm> {
    let same = arguments.iter().try_fold(definition.clone(), |same, x| same.ap_thm(x))?;
    if arguments.is_empty() { Ok(same) } else { Ok(same.trans(&beta(same.rhs()?)?)?) }
}

/// Rewrites with terminating equations, innermost first, but not under binders.
#[derive(Default)]
pub(crate) struct Rewriter {
    rules: Map<Const, Vec<Fact>>,
    known: Map<Term, Change>,
}

impl Rewriter {
    /// Adds an equation whose left side starts with a constant.
    pub fn add(&mut self, rule: Fact) -> Result<()> {
        let head = rule.stripped()?.1.as_eq().and_then(|(left, _)| left.head().as_const());
        let Some(head) = head.cloned() else { fail!("{} is no rewrite rule", rule.claim()) };
        self.rules.entry(head).or_default().push(rule);
        self.known.clear();
        Ok(())
    }

    /// Adds an equation in which every free variable stands for anything.
    pub fn add_open(&mut self, equation: &Thm) -> Result<()> {
        self.add(Fact::new(equation.lhs()?.free_vars(), equation.clone()))
    }

    /// Adds the definition of the constant that `call` applies to variables.
    pub fn add_definition(&mut self, call: &Term) -> Result<()> {
        self.add_open(&conv::unfold(call)?)
    }

    /// Takes `equations` as they stand, in place of all that was rewritten so far.
    pub fn assume(&mut self, equations: &[Thm]) -> Result<()> {
        self.known.clear();
        for equation in equations {
            self.known.insert(equation.lhs()?.clone(), Some(equation.clone()));
        }
        Ok(())
    }

    /// `⊢ term = its normal form`
    pub fn normalize(&mut self, term: &Term) -> Result<Change> {
        if let Some(known) = self.known.get(term) {
            return Ok(known.clone());
        }
        interrupt::check()?;
        let step = match self.decide(term)? {
            Some(chosen) => Some(chosen),
            None => match conv::arguments(term, &mut |argument| self.normalize(argument))? {
                None => self.rewrite_top(term)?,
                inside => inside,
            },
        };
        let rest = step.as_ref().map(|step| self.normalize(step.rhs()?)).transpose()?;
        let change = conv::then(step, rest.flatten())?;
        self.known.insert(term.clone(), change.clone());
        Ok(change)
    }

    /// Picks the branch of an `if` whose condition is decided, without a look at the other.
    fn decide(&mut self, term: &Term) -> Result<Change> {
        let Some((condition, yes, no)) = term.as_ite() else { return Ok(None) };
        let decided = conv::equation(condition, self.normalize(condition)?)?;
        let lemma = match decided.rhs()?.formula() {
            Formula::True => &ITE_TRUE,
            Formula::False => &ITE_FALSE,
            _ => return Ok(None),
        };
        Ok(Some(holm_data::replace_subject(term, &decided)?.trans(&lemma.apply(&[yes, no], &[])?)?))
    }

    fn rewrite_top(&self, term: &Term) -> Result<Change> {
        let rules = term.head().as_const().and_then(|head| self.rules.get(head));
        rules.into_iter().flatten().find_map(|rule| rule.rewrite(term).transpose()).transpose()
    }

    /// `⊢ left = right`, if they have one normal form.
    pub fn equate(&mut self, left: &Term, right: &Term) -> Result<Thm> {
        let left = conv::equation(left, self.normalize(left)?)?;
        Ok(left.trans(&conv::equation(right, self.normalize(right)?)?.sym()?)?)
    }
}
