//! What to try after a step has failed.

use holm_data::{Datatype, SplitKind};
use holm_goal::Goal;
use holm_logic::Space;
use holm_logic::prelude::*;
use holm_syntax::ast;

use crate::names::last_part;

/// The tactics of Lean, Coq and Isabelle, and what does their job here.
const ELSEWHERE: &[(&str, &str)] = &[
    ("omega lia nia lra nra linarith nlinarith presburger positivity", "`arith`"),
    ("norm_num", "`simp` or `arith`"),
    ("simpl cbn cbv dsimp simp_rw autorewrite clarsimp", "`simp [f]`, `unfold f` or `compute`"),
    ("constructor econstructor", "`split`, `left`, `right`, `use` or `apply p.rule`"),
    ("destruct rcases inversion case_tac injection", "`cases` or `obtain`"),
    ("rintro", "`intro (a, b)`"),
    ("induct induct_tac elim fun_induction", "`induction`"),
    ("rewrite erw", "`rw [fact]`"),
    ("refl reflexivity", "`rfl`"),
    ("symmetry", "`symm`"),
    ("rule erule eapply refine", "`apply`"),
    ("assert pose", "`have h : p by ..`"),
    ("remember", "`set x := t with h`"),
    ("tauto intuition firstorder blast metis meson congruence grind", "`smt [facts]`"),
    ("aesop eauto force fastforce", "`auto`"),
    ("sledgehammer", "`hammer`"),
    ("discriminate", "`contradiction`"),
    ("f_equal", "`congr`"),
    ("funext extensionality", "`ext`"),
    ("native_decide vm_compute", "`decide`"),
    ("field field_simp ring_nf algebra", "`ring` or `arith`"),
    ("admit oops", "`sorry`"),
];

/// What to write for the tactic `name` of another proof assistant.
pub fn counterpart(name: &str) -> Option<&'static str> {
    ELSEWHERE.iter().find(|(names, _)| names.split(' ').any(|own| own == name)).map(|row| row.1)
}

/// A next move that `goal` suggests, where the call `written` has failed on it.
pub fn next_move(env: &Env, goal: &Goal, written: &ast::Call) -> Option<Error> {
    let tactic = written.name.text.as_str();
    let is_match = |part: &Term| matches!(SplitKind::of(env, part), Some(SplitKind::Match(_)));
    match tactic {
        "split" | "left" | "right" | "use" | "rfl" | "assumption"
            if matches!(goal.target.formula(), Formula::Forall(_) | Formula::Imp(..)) =>
        {
            Some(error!("`intro` comes first: the goal starts with a variable or a premise"))
        }
        "split" | "split_ifs" if goal.target.subterms().any(is_match) => {
            Some(error!("`split_match` splits the cases of a `match`"))
        }
        "simp" | "smt" | "arith" if written.at.is_none() => {
            let name = folded_definition(env, goal, written)?;
            if is_stuck(env, goal, &name) {
                let advice = error!("`{name}` is recursive: try `induction`, or `auto`");
                return goal.case.is_none().then_some(advice);
            }
            Some(match tactic {
                "arith" => error!("`arith` does not look inside `{name}`: try `simp [{name}]`"),
                _ => error!("`{name}` is unfolded only if it is named: try `{tactic} [{name}]`"),
            })
        }
        _ => None,
    }
}

/// Whether `name` is recursive, and the target never applies it to a constructor or a numeral.
fn is_stuck(env: &Env, goal: &Goal, name: &Name) -> bool {
    let is_value = |argument: &Term| {
        holm_logic::number::as_numeral(argument).is_some()
            || Datatype::of(env, argument.ty()).is_some_and(|ty| ty.view(argument).is_some())
    };
    let is_call = |part: &&Term| part.head().as_const().is_some_and(|head| head.name() == name);
    let mut arguments = goal.target.subterms().filter(is_call).flat_map(|call| call.spine().1);
    env.get(Space::Constant, name).is_some_and(|entry| env.tag_of(entry, "recursive").is_some())
        && !arguments.any(is_value)
}

/// A function of the user's that the target uses, and that the call does not name.
fn folded_definition(env: &Env, goal: &Goal, written: &ast::Call) -> Option<Name> {
    let listed = written.arguments.iter().flat_map(|argument| match &argument.kind {
        ast::TermKind::List(items) => items.iter().collect(),
        _ => argument.words(),
    });
    let named: Vec<&str> = listed.filter_map(ast::Term::as_name).map(last_part).collect();
    let entries = goal.target.subterms().filter_map(|part| env.constant_entry(part.as_const()?));
    let mut candidates = entries.filter(|entry| {
        let facts = [entry.name().to_string(), format!("{}.equations", entry.name())];
        let facts: Vec<_> = facts.iter().filter_map(|name| env.get(Space::Fact, name)).collect();
        let is_default = facts.iter().any(|fact| env.tag_of(fact, "simp").is_some());
        !entry.in_library()
            && env.tag_of(entry, "rules").is_none()
            && !named.contains(&last_part(entry.name()))
            && !facts.is_empty()
            && (written.name.text != "simp" || !is_default)
    });
    candidates.next().map(|entry| entry.name().clone())
}
