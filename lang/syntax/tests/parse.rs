//! What parses, what does not, and what the user is told.

use holm_syntax::ast::{DeclarationKind, TacticKind};
use holm_syntax::{parse, parse_steps, parse_term};

fn errors(source: &str) -> Vec<String> {
    let message = |kind| match kind {
        DeclarationKind::Invalid { error, .. } => Some(error.message),
        _ => None,
    };
    parse(source).into_iter().filter_map(|declaration| message(declaration.kind)).collect()
}

const DECLARATIONS: &[&str] = &[
    "import Std.Nat",
    "/-- Doc. -/ @[simp, foo bar] theorem nat.t (a b : nat) : a + b = b + a by arith",
    "lemma u : ∀ x : ℕ, ∃! y, x ≤ y ∧ ¬ y ≠ x proof intro x; { use x, y } { sorry } qed",
    "axiom a : forall x in s, exists i < n, select y, y in {z | z in {1, 2}}",
    "attribute [simp] a b.c",
    "def f (n : nat) : bool := g n and g n := f (n - 1) decreasing n, m by arith",
    "eval let (a, b) := (0xff, 1.5) in let f x := (x in s) in 'a' :: \"b\\n\"",
    "def h x := match x, y with | 0, _ | _, [] => a.[i].f | k + 1, x :: _ => x*-1 end",
    "datatype t 'a = A | B (x : 'a) (list (u 'a)) and u 'a = | C (word 32)",
    "record r = { a : int, b : nat * nat -> bool }",
    "type table 'a = map nat 'a",
    "typedef pos := fun n => 0 < n by { use 1; arith }",
    "inductive p (x : 'a) : nat -> bool | base : p x 0 and q : bool | step n : p x n -> q",
    "infixl 65 <+> := plus",
    "section s (le : 'a -> 'a -> bool)",
    "assume refl : forall x, le x x",
    "end s",
    "instance i := s (<=) by arith",
];

#[test]
fn declarations_parse_whatever_the_layout() {
    for separator in [" ", "\n", "\r\n\t/- a /- nested -/ comment -/ -- and a line\n"] {
        let source = format!("\u{feff}{}", DECLARATIONS.join(separator));
        assert_eq!(errors(&source), [""; 0]);
        assert_eq!(parse(&source).len(), DECLARATIONS.len());
    }
}

#[test]
fn steps_parse() {
    let steps = [
        "have h (x : nat) : p x by simp only [a, <- b, *] at h |-",
        "have : p := h.1.symm a (f b)",
        "have h := k",
        "obtain (x, hx | ⟨_, b⟩) := h",
        "suffices h : p by exact h",
        "show p",
        "set x : nat := t with h",
        "by_cases h : x = 0 <;> try simp at *",
        "first [a; b | repeat c]",
        "all_goals (a; b)",
        "rw (occurrence := 2) [← h]",
        "induction x using rule generalizing y z",
        "case succ k ih { exact? }",
        "calc a = f _ + 1 by exact h _ <= c by { ring } _ < d := k",
    ];
    assert_eq!(parse_steps(&steps.join(";")).unwrap().len(), steps.len());
}

#[test]
fn options_and_only_leave_the_arguments() {
    let steps = parse_steps("simp (steps := 5) only [a]").unwrap();
    let TacticKind::Call(call) = &steps[0].kind else { panic!("not a call") };
    assert!(call.only);
    assert_eq!((call.options.len(), call.arguments[0].words().len()), (1, 1));
}

#[test]
fn eval_may_name_a_function() {
    let source = "def eval e := 1 + eval e\ndef all := map eval xs\neval eval 1";
    assert_eq!((errors(source).len(), parse(source).len()), (0, 3));
}

#[test]
fn each_bad_declaration_is_explained() {
    let source = "def f x = 1  def g := (1 +  theorem t : p and q  def ok := 1  def k := 2x";
    let expected = ["with `:=`", "a term after `+`", "conjunction", "not a number"];
    let found = errors(source);
    assert_eq!(found.len(), expected.len());
    for (message, part) in found.iter().zip(expected) {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn habits_from_other_languages_get_advice() {
    let table = [
        ("theorem t : p by intro h; exact h", "put several in `{ }`"),
        ("theorem t {n : nat} : p by rfl", "`(x : T)`"),
        ("theorem t : forall x. p", "`forall x, p`"),
        ("theorem t : |x| = x", "`abs x`"),
        ("theorem t (var : nat) : p", "reserved"),
        ("def f : nat -> nat | 0 => 1", "match x with"),
        ("def f := fun x -> x", "`fun x => t`"),
        ("datatype t = A : t", "lists its fields"),
        ("// comment", "`--`"),
    ];
    for (source, part) in table {
        assert!(errors(source)[0].contains(part), "{source}: {:?}", errors(source));
    }
}

#[test]
fn any_line_ending_ends_a_comment() {
    assert_eq!(parse("-- a\rdef x := 1 -- b\r\ndef y := 2 -- c").len(), 2);
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let deep = format!("{}p{}", "~(".repeat(300_000), ")".repeat(300_000));
    assert!(parse_term(&deep).unwrap_err().message.contains("the limit"));
}

#[test]
fn unfinished_input_is_told_from_wrong_input() {
    assert!(parse_term("if a then (b").unwrap_err().incomplete);
    assert!(parse_steps("{ intro h; /- ").unwrap_err().incomplete);
    assert!(!parse_term("a )").unwrap_err().incomplete);
}

#[test]
fn a_steps_span_ends_at_its_last_token() {
    for step in ["simp", "simp [a]", "intro h", "rw [a] at h", "have h : p by smt", "try sorry"] {
        let text = format!("{step}  /- after -/\n ; rfl");
        assert_eq!(&text[parse_steps(&text).unwrap()[0].span.range()], step);
    }
}
