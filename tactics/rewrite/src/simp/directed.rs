//! Rules made fit for repeated use: oriented, and marked with when they may fire.

use holm_basic::instance::Part;
use holm_logic::Space;
use holm_logic::number::Op;
use holm_logic::prelude::*;

use super::arithmetic::{as_offset, is_numeral};
use crate::Rule;

/// When a rule may fire.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// Whenever it matches.
    Freely,
    /// Its sides are alike, so only if the result is smaller in the order of terms.
    Downhill,
    /// It is one pattern's equation of a recursive function, so only if that seems to end.
    Equation,
    /// It is a whole recursive definition, so only if its guard is decided too.
    Definition,
}

/// A rule of the simplifier.
pub struct Directed {
    pub rule: Rule,
    pub usage: Use,
    /// Its left side has a pattern such as `k + 1`, which also matches `3` and `n + 2`.
    pub has_offsets: bool,
}

/// Whether `constant` was defined by recursion.
pub fn is_recursive(env: &Env, constant: &Const) -> bool {
    env.constant_entry(constant).is_some_and(|entry| env.tag_of(entry, "recursive").is_some())
}

/// The rules of a fact. For a recursive definition by patterns, they are its equations.
pub fn unfolding_rules(env: &Env, entry: &holm_logic::Entry) -> Result<Vec<Rule>> {
    let equations = env.companion(entry, Space::Fact, &format!("{}.equations", entry.name()));
    Rule::of_entry(equations.filter(|_| env.tag_of(entry, "recursive").is_some()).unwrap_or(entry))
}

/// Whether `term` is a numeral, a truth value or an application of a constructor.
pub fn is_value(env: &Env, term: &Term) -> bool {
    let is_constructor = || {
        let names = env.tag_of(env.type_entry(term.ty().as_app()?.0)?, "constructors")?;
        let head = term.head().as_const()?;
        Some(names.split(' ').any(|name| *name == **head.name()))
    };
    is_numeral(term) || term.is_true() || term.is_false() || is_constructor() == Some(true)
}

/// Whether the rule could go on for ever on its own result, or leaves a variable open.
fn is_unusable(rule: &Rule) -> bool {
    let is_fixed = |variable: &Term| {
        rule.conditions.iter().chain([&rule.left]).any(|term| term.has_free(variable))
    };
    rule.variables.contains(&rule.left)
        || rule
            .variables
            .iter()
            .any(|variable| rule.right.has_free(variable) && !is_fixed(variable))
        || (rule.right.size() >= rule.left.size()
            && rule.right.subterms().any(|part| *part == rule.left))
}

/// The forms in which the simplifier uses `rule`. Only a fact of the goal's own may be turned round.
pub fn direct(env: &Env, rule: &Rule, is_local: bool) -> Result<Vec<Directed>> {
    let defined = rule.left.head().as_const().filter(|constant| {
        let role = rule.name.strip_prefix(&**constant.name());
        matches!(role, Some("" | ".equations")) && is_recursive(env, constant)
    });
    let mut usage = match defined {
        Some(constant) if *constant.name() == rule.name => Use::Definition,
        Some(_) => Use::Equation,
        None => Use::Freely,
    };
    let mut rule = rule.clone();
    if rule.left == rule.right {
        return Ok(Vec::new());
    } else if usage == Use::Freely {
        let turned = rule.reversed();
        let prefers_turned = is_local && is_value(env, &rule.left) && !is_value(env, &rule.right);
        if is_local && (prefers_turned || is_unusable(&rule)) && !is_unusable(&turned) {
            rule = turned;
        } else if is_unusable(&rule) || is_numeral(&rule.left) {
            rule = rule.derive(rule.left.equals(&rule.right)?, connective::truth(), |theorem| {
                theorem.eq_true()
            });
        } else if !rule.variables.is_empty()
            && rule.matches(&rule.right).is_some()
            && turned.matches(&rule.left).is_some()
        {
            usage = Use::Downhill;
        }
    }
    let mut rules = consequences(env, &rule, is_local)?;
    rules.push(rule);
    Ok(rules
        .into_iter()
        .map(|rule| Directed { has_offsets: has_offsets(&rule.left), rule, usage })
        .collect())
}

fn has_offsets(left: &Term) -> bool {
    let is_arithmetic = holm_arith::is_atom(left)
        || number::as_operation::<2>(left).is_some_and(|(_, op, _)| op != Op::Pow);
    let is_own = |part: &Term| part != left && as_offset(part).is_some();
    match is_arithmetic {
        true => left.spine().1.iter().any(|side| side.subterms().skip(1).any(is_own)),
        false => left.subterms().any(is_own),
    }
}

/// `b = a` from `a = b` as a claim, and what a comparison says of the other comparisons.
fn consequences(env: &Env, rule: &Rule, is_local: bool) -> Result<Vec<Rule>> {
    let (yes, no) = (connective::truth(), connective::falsity());
    if let Some((a, b)) = rule.left.as_eq() {
        return Ok(match rule.right.formula() {
            Formula::False => vec![rule.derive(b.equals(a)?, no, |theorem| {
                Part::Symmetric.of(&theorem.fails()?)?.eq_false()
            })],
            Formula::True => {
                vec![rule.derive(b.equals(a)?, yes, |theorem| theorem.holds()?.sym()?.eq_true())]
            }
            _ => Vec::new(),
        });
    }
    let comparison = number::as_operation(&rule.left).filter(|_| is_local && rule.right.is_true());
    let Some((sort, op @ (Op::Le | Op::Lt), [a, b])) = comparison else { return Ok(Vec::new()) };
    let owner = a.ty().as_app().map_or("", |(operator, _)| operator.name());
    let lemma = |name: &str| {
        env.get(Space::Fact, &format!("{owner}.{name}"))
            .filter(|entry| entry.in_library())?
            .fact()
            .ok()
    };
    let (Some(not_le), Some(not_lt), Some(le_of_lt), Some(ne_of_lt)) =
        (lemma("not_le"), lemma("not_lt"), lemma("le_of_lt"), lemma("ne_of_lt"))
    else {
        return Ok(Vec::new());
    };
    let denied = |rule: &Rule, opposite: Op, lemma: Fact| -> Result<Rule> {
        let (a, b) = (a.clone(), b.clone());
        let claim = sort.op(opposite).call(&[&b, &a])?;
        Ok(rule.derive(claim, no.clone(), move |theorem| {
            lemma.apply(&[&b, &a], &[])?.sym()?.eq_mp(&theorem.holds()?)?.eq_false()
        }))
    };
    if op == Op::Le {
        return Ok(vec![denied(rule, Op::Lt, not_lt)?]);
    }
    let weak = rule.derive(sort.op(Op::Le).call(&[a, b])?, yes, move |theorem| {
        le_of_lt.mp(&[&theorem.holds()?])?.eq_true()
    });
    let apart = rule.derive(a.equals(b)?, no.clone(), move |theorem| {
        ne_of_lt.mp(&[&theorem.holds()?])?.eq_false()
    });
    let mut rules = consequences(env, &apart, is_local)?;
    rules.extend([denied(rule, Op::Le, not_le)?, denied(&weak, Op::Lt, not_lt)?, weak, apart]);
    Ok(rules)
}
