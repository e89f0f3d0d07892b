//! Long numerals, large terms and endless rewriting, under caps on time and memory.

use dashu_int::UBig;

use crate::{Run, capped, run, write};

fn check(text: &str, options: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let mut command = capped(&format!("check --fresh --solvers none --jobs 1 {options}"));
    command.arg(write(folder.path(), "large.holm", text)).env("XDG_CACHE_HOME", folder.path());
    run(&mut command, "")
}

#[track_caller]
fn proves(text: &str) {
    let run = check(text, "--timeout 0");
    assert_eq!(run.code, Some(0), "{:.2000}{:.2000}", run.stdout, run.stderr);
}

/// The text fails, and the message has each of `parts`.
#[track_caller]
fn fails(text: &str, options: &str, parts: &[&str]) {
    let run = check(text, &format!("--json {options}"));
    let message = run.field("message").concat();
    assert!(parts.iter().all(|part| message.contains(part)), "{text}\n{message:.2000}");
}

fn joined(numbers: impl Iterator<Item = usize>, with: &str, text: fn(usize) -> String) -> String {
    numbers.map(text).collect::<Vec<_>>().join(with)
}

/// `first` under 200 levels of `step`, in which `#` stands for the level below.
fn shared(first: &str, step: &str) -> String {
    let level = |n: usize| format!("let x{} := {} in ", n + 1, step.replace('#', &format!("x{n}")));
    format!("(let x0 := {first} in {} x200)", (0..200).map(level).collect::<String>())
}

#[test]
fn numerals_of_a_thousand_digits_multiply_and_divide() {
    let (a, b) = (UBig::from(7u8).pow(1183), UBig::from(3u8).pow(2095));
    let dividend = &a * &b + 5u8;
    let script = format!(
        "(declare-const x Int) (assert (= (* {a} x) (- {dividend} 5))) (assert (distinct x {b}))
         (check-sat)"
    );
    let run = run(&mut capped("prove --json --solvers none --timeout 0 /dev/stdin"), &script);
    assert_eq!(run.field("status"), ["proved"], "{:.2000}", run.stdout);
    proves(&format!("theorem t : ({dividend} : int) % {a} = 5 /\\ {b} < ({a} : nat) by decide"));
}

#[test]
fn each_tactic_computes_with_long_numerals() {
    let (a, b) = (UBig::from(7u8).pow(300), UBig::from(3u8).pow(700));
    for tactic in ["simp", "ring", "arith", "smt", "egg"] {
        let value = &a * &b + 1u8;
        proves(&format!("theorem t : (7 ^ 300 * {b} + {a} / {a} : int) = {value} by {tactic}"));
    }
}

#[test]
fn words_that_equations_make_constant_are_multiplied_as_numbers() {
    let (a, b) = (UBig::from(7u8).pow(700), UBig::from(3u8).pow(1200));
    let product = (&a * &b + 1u8) % (UBig::ONE << 2048);
    proves(&format!("theorem t (x : word 2048) : x = {a} -> x * {b} + 1 = {product} by bv_decide"));
}

#[test]
fn numbers_past_the_limits_are_refused() {
    let parts = ["too large to compute", "39,000 digits"];
    fails("eval (2 ^ 10 ^ 9 : nat)", "--timeout 0", &parts);
    fails("theorem t : (3 ^ 10 ^ 30 % 2 : int) = 1 by decide", "--timeout 0", &parts);
    fails("theorem t : 0 < ((10 ^ 100 + 7) ^ 1000 : int) by arith", "--timeout 0", &parts);
    proves("theorem t : (1 ^ 10 ^ 30 : nat) = 1 /\\ (2 ^ 20000 / 2 ^ 19998 : nat) = 4 by decide");
}

#[test]
fn absurd_widths_are_refused() {
    fails("eval (3 : word 1000000000) * 5", "--timeout 0", &["8192 bits"]);
    let masked = |width| format!("theorem t (x y : word {width}) : x * y &&& x <= x by bv_decide");
    fails(&masked(1_000_000_000), "--timeout 0", &["a width from 1 to 8192"]);
    fails(&masked(2048), "--timeout 0", &["more than 400000 gates"]);
}

#[test]
fn a_looping_rewrite_names_its_rule() {
    let looping = |rule: &str, tactic: &str, says: &str| {
        let text = format!(
            "theorem t (f g : nat -> nat) (l : list nat -> nat) : ({rule}) -> f 3 = l [1]
             by {{ intro again; {tactic} }}"
        );
        fails(&text, "--timeout 0", &[says, "`again`"]);
    };
    looping("forall n, f n = f (n + 1)", "simp [again]", "nested 20000");
    looping("forall n, f n = f (2 * n + 1)", "simp [again]", "after 200000 rewrites");
    looping("forall x, l x = l (x ++ x)", "simp [again]", "keeps rewriting with");
    looping("forall n, f n = f (f n)", "repeat rw [again]", "2000 repetitions");
    looping("forall n, f n = f (g n)", "egg [again]", "most of its terms came from");
    let premises = "theorem t (f g : nat -> nat) :
        (forall n, f n = g (n + 1)) -> (forall n, g n = f (n + 1)) -> f 0 = 0 by simp";
    fails(premises, "--timeout 0", &["by a premise"]);
}

#[test]
fn a_looping_computation_names_its_rule() {
    let text = |next: &str| {
        format!(
            "def f (n : nat) : nat := 0
             @[compute] theorem again (n : nat) : f n = f ({next}) by simp [f]
             eval f 1"
        )
    };
    fails(&text("1 - n"), "--timeout 0", &["leads back to it", "`again`"]);
    fails(&text("n + 1"), "--timeout 1", &["time limit", "`again`"]);
}

#[test]
fn shared_terms_are_rewritten_as_graphs() {
    let (conjunction, calls) = (shared("p", "# /\\ q /\\ #"), shared("a", "d # #"));
    proves(&format!(
        "def d (x y : nat) : nat := x
         theorem conjuncts (p q : bool) : {conjunction} -> p
         by {{ intro h; simp only [let_eq] at h; simp [h] }}
         theorem unfolded (a : nat) : {calls} = a by {{ simp only []; unfold d; rfl }}
         theorem counted (a : nat) : d {calls} (a + 0) = d {calls} a
         by {{ repeat rw [let_eq]; rw (occurrence := 1) [nat.add_zero] }}"
    ));
}

#[test]
fn long_sums_lists_and_implications_take_little() {
    let summand = |n| format!("f {n}");
    let (up, down) = (joined(0..4000, " + ", summand), joined((0..4000).rev(), " + ", summand));
    proves(&format!("theorem t (f : nat -> int) : {up} = {down} by ring"));
    let premise = |n| format!("p {n}");
    let (premises, all) = (joined(0..2000, " -> ", premise), joined(0..2000, " /\\ ", premise));
    proves(&format!("theorem t (p : nat -> bool) : {premises} -> {all} by simp"));
    proves(&format!("theorem t (p : nat -> bool) : {all} -> p 7 /\\ {all} by simp"));
    proves(
        "theorem t : length (reverse (map (fun x => x + 1) (list.range 4000))) = 4000 by decide",
    );
}
