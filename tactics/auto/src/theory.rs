//! The definitions that a goal rests on, and what keeps a call from unfolding.

use holm_data::SplitKind;
use holm_goal::Given;
use holm_logic::prelude::*;
use holm_logic::{Origin, Space};
use holm_refute::equation;
use holm_rewrite::{Rule, is_recursive, unfolding_rules};

/// The most functions that one goal brings in.
const MOST_FUNCTIONS: usize = 200;

/// What a goal's constants stand for.
#[derive(Default)]
pub struct Theory {
    /// The constants of the goal and of the user's definitions behind it, each at its types.
    pub constants: Vec<Term>,
    /// The user's definitions.
    pub definitions: Vec<Given>,
    /// Their rules for the simplifier.
    pub rules: Vec<Rule>,
    /// Their equations, and the rules of inductive predicates, for `smt`.
    pub axioms: Vec<Given>,
}

impl Theory {
    pub fn of(env: &Env, terms: &[Term]) -> Result<Self> {
        let (mut theory, mut seen, mut named) = (Self::default(), Set::default(), Set::default());
        let mut pending: Vec<Term> = terms.iter().rev().cloned().collect();
        while let Some(term) = pending.pop().filter(|_| theory.constants.len() < MOST_FUNCTIONS) {
            for head in term
                .subterms()
                .filter(|part| part.as_const().is_some() && seen.insert((*part).clone()))
            {
                theory.constants.push(head.clone());
                let Some(entry) = head.as_const().and_then(|constant| env.constant_entry(constant))
                else {
                    continue;
                };
                let is_new = named.insert(entry.address());
                let fact = |name: &str| env.companion(entry, Space::Fact, name);
                for rule in env
                    .tag_of(entry, "rules")
                    .filter(|_| is_new)
                    .iter()
                    .flat_map(|names| names.split(' '))
                    .filter_map(fact)
                {
                    pending.push(rule.fact()?.claim().clone());
                    theory.axioms.push(Given::from_entry(rule)?);
                }
                let (Some(whole), Some((_, body))) =
                    (fact(entry.name()).filter(|_| !entry.in_library()), equation(env, head))
                else {
                    continue;
                };
                pending.insert(0, body);
                if is_new {
                    theory.definitions.push(Given::from_entry(whole)?);
                    theory.rules.extend(unfolding_rules(env, whole)?);
                    theory.axioms.push(Given::from_entry(
                        fact(&format!("{}.equations", entry.name())).unwrap_or(whole),
                    )?);
                }
            }
        }
        Ok(theory)
    }

    /// The rules of the library's predicates and number-valued functions that are not recursive.
    pub fn library_rules(&self, env: &Env) -> Result<Vec<Rule>> {
        let mut rules = Vec::new();
        for head in &self.constants {
            let Some((constant, entry)) =
                head.as_const().and_then(|c| Some((c, env.constant_entry(c)?)))
            else {
                continue;
            };
            let (domains, range) = head.ty().uncurry();
            let is_arithmetic = holm_arith::is_number_type(range)
                && domains.iter().all(|ty| holm_arith::is_number_type(ty));
            let is_known = number::operator(constant).is_some()
                || ["nat.bit", "nat.zero", "word."]
                    .iter()
                    .any(|start| constant.name().starts_with(start));
            let is_plain = |body: &Term| {
                body.subterms()
                    .filter_map(Term::as_const)
                    .all(|c| matches!(c.origin(), Origin::Defined(_) | Origin::Equality))
            };
            if entry.in_library()
                && !is_known
                && !is_recursive(env, constant)
                && (range.is_bool() || is_arithmetic)
                && equation(env, head).is_some_and(|(_, body)| is_plain(&body))
                && let Some(fact) = env.constant_fact(constant, "")
            {
                rules.extend(Rule::of_fact(constant.name(), &fact)?);
            }
        }
        Ok(rules)
    }
}

/// Whether `claim` is an inductive predicate applied to its arguments.
pub fn is_inductive(env: &Env, claim: &Term) -> bool {
    let entry = claim.head().as_const().and_then(|constant| env.constant_entry(constant));
    entry.is_some_and(|entry| env.tag_of(entry, "rules").is_some())
}

/// The calls of recursive functions in `term`, outermost first, that have no bound variable.
pub fn recursive_calls<'t>(env: &Env, term: &'t Term) -> Vec<&'t Term> {
    let is_call =
        |part: &&Term| part.loose() == 0 && part.ty().as_fun().is_none() && part.as_app().is_some();
    term.subterms()
        .filter(is_call)
        .filter(|part| part.head().as_const().is_some_and(|head| is_recursive(env, head)))
        .collect()
}

/// The subject of the first `match` or `if` that stops `call` from unfolding.
pub fn blocker(env: &Env, call: &Term) -> Option<Term> {
    blocker_after(env, call).map(|(subject, _)| subject)
}

/// The [`blocker`], and the number of matches that are decided before it.
pub fn blocker_after(env: &Env, call: &Term) -> Option<(Term, usize)> {
    let (head, arguments) = call.spine();
    let (parameters, body) =
        equation(env, head).filter(|_| head.as_const().is_some_and(|c| is_recursive(env, c)))?;
    let pairs: Vec<_> = parameters.into_iter().zip(arguments.into_iter().cloned()).collect();
    let (mut body, mut passed) = (body.subst(&[], &pairs).ok()?, 0);
    loop {
        let (branching, kind) = body
            .subterms()
            .filter(|part| part.loose() == 0)
            .find_map(|part| Some((part, SplitKind::of(env, part)?)))?;
        let (_, parts) = branching.spine();
        let (branch, fields) = match &kind {
            SplitKind::If => return Some((parts[0].clone(), passed)),
            SplitKind::Let => (0, vec![parts[0].clone()]),
            SplitKind::Match(datatype) => match datatype.view(parts[0]) {
                Some(found) => found,
                None => return Some((parts[0].clone(), passed)),
            },
        };
        passed += usize::from(!matches!(kind, SplitKind::Let));
        body = fields
            .iter()
            .try_fold(parts[branch + 1].clone(), |function, field| function.beta_apply(field))
            .ok()?;
    }
}
