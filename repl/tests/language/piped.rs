//! The REPL on piped input.

use crate::{Desk, expect};

const FILE: &str = "-- Kept.
def double (n : nat) : nat :=
  n + n

theorem fine (p : bool) : p -> p
proof
  intro h;
  exact h -- Kept too.
qed

theorem chain (a b c : int) :
  a = b -> b = c -> a = c
proof
  intro h k;
  calc a = b by exact h
    _ = c by exact k
qed

theorem both (p : bool) : p -> p /\\ p
proof
  intro h;
  split;
  {
    exact h
  }
  { exact h }
qed

theorem last : double 0 = 0 + 0
  by rw [double]
";

#[test]
fn a_file_may_be_piped_in_and_saved_again() {
    for text in
        [FILE.into(), FILE.replace('\n', "\r\n"), format!("\u{feff}{}", FILE.replace("  ", "\t"))]
    {
        let desk = Desk::new();
        let run = desk.run("", &format!("{text}:save out.holm"));
        assert!(!run.1.contains("rror"), "{}", run.1);
        expect(run, 0, &["Proved `fine`", "Proved `chain`", "Proved `both`", "Proved `last`"]);
        expect(desk.run("check out.holm", ""), 0, &["4 of 4"]);
        assert!(desk.read("out.holm").contains("-- Kept too."));
    }
}

#[test]
fn a_failed_step_keeps_the_state_and_is_not_saved() {
    let desk = Desk::new();
    let input = "theorem t (p : bool) : p -> p\nintro h\nexact k\nqed\n)\nexact h\n:save t.holm";
    expect(desk.run("", input), 0, &["`k`", "not finished", "expected", "Proved `t`"]);
    assert_eq!(
        desk.read("t.holm"),
        "theorem t (p : bool) : p -> p\nproof\n  intro h;\n  exact h;\nqed\n"
    );
}

#[test]
fn the_status_tells_whether_all_was_proved() {
    let table = [
        ("theorem t : false", 1, "`t` is not proved"),
        ("theorem t : false\nsorry", 1, "rests on the `sorry`"),
        ("theorem t : false by rfl\n:axioms t", 1, "nothing is named `t`"),
        ("theorem t : false\ndef x := 1", 1, "set aside"),
        ("theorem t : false\n:abort", 0, "set aside"),
        ("theorem t : true -> true by { intro h exact h }", 1, "is a `;` missing"),
        ("theorem t : x", 2, "unknown name `x`"),
        ("def f := (1 +", 2, "expected a term"),
        ("axiom a : false\ntheorem t : false := a\n:axioms t", 0, "the axiom `a`"),
    ];
    for (input, status, part) in table {
        expect(Desk::new().run("", input), status, &[part]);
    }
    expect(Desk::new().run("repl missing.holm", ""), 2, &["cannot read"]);
}

#[test]
fn undo_takes_back_steps_and_declarations() {
    let input = "def x := 1\n:undo\ndef x := true\ntheorem t : x -> x\nintro h\nexact h\n:undo\n:undo\n:redo\nassumption";
    expect(
        Desk::new().run("", input),
        0,
        &["x : bool", "Proved", "Undone", "h : x", "|- x -> x", "Redone", "Proved"],
    );
}

#[test]
fn a_file_opens_inside_its_first_gap() {
    let desk = Desk::new();
    desk.write(
        "work.holm",
        &FILE.replace("    exact h\n", "    sorry\n").replace("rw [double]", "assumption"),
    );
    let run = desk.run("repl work.holm", "exact h\n}\nexact h\nrw [double]\n:save");
    expect(
        run,
        0,
        &["Opened `both` at line 24", "Proved `both`", "Opened `last`", "Reached the end", "Saved"],
    );
    expect(desk.run("check work.holm", ""), 0, &["4 of 4"]);
    assert!(desk.read("work.holm").starts_with(&FILE[..FILE.find("theorem both").unwrap()]));
}

#[test]
fn saving_loses_nothing() {
    let desk = Desk::new();
    let broken = FILE.replace("exact h -- ", "sorry -- ");
    desk.write("work.holm", &broken);
    expect(
        desk.run("", "def x := 1\n:save work.holm"),
        0,
        &["holds text that this session does not"],
    );
    for input in [":save", ":abort\n:save", ":skip\n:save"] {
        desk.run("repl work.holm", input);
        assert_eq!(desk.read("work.holm"), broken);
    }
    desk.run("", "def x := 1\n:save! work.holm");
    assert_eq!(desk.read("work.holm"), "def x := 1\n");
}

#[test]
fn imports_still_resolve_where_the_session_is_saved() {
    let desk = Desk::new();
    desk.write("sub/Base.holm", "def one := 1");
    desk.write("sub/Main.holm", "import Base\ndef two := one + one");
    let input = ":load sub/Main.holm\ntheorem t : two = one + one by rw [two]\n:save all.holm";
    expect(desk.run("", input), 0, &["Loaded", "Proved"]);
    expect(desk.run("check all.holm", ""), 0, &["1 of 1"]);
}

#[test]
fn facts_are_found_and_shown() {
    let table = [
        (":find add_comm", "int.add_comm (a b : int) : a + b = b + a"),
        (":find \"mul_z\", (_ : nat)", "nat.mul_zero"),
        (":find x = x + 0", "nat.add_zero"),
        (":find let_in", "let_in"),
        (":find _ + lett_in", "did you mean `let_in`?"),
        (":show funext", "Functions that agree everywhere are equal."),
        (":show funext", "stdlib/theories/Logic.holm:"),
        (":show funex", "did you mean `funext`?"),
        (":axioms int.add_comm", "HOL's axioms alone"),
        (":help rw", "Example:"),
        (":help tactics", "assumption"),
        ("datatype prod = P\n:type ((1, P) : int * prod)", "(1, P) : int * prod"),
        (":hepl", "did you mean `help`?"),
        (":unicode\n:type forall x, x <= 0", "∀ x : int, x ≤ 0 : bool"),
    ];
    for (input, part) in table {
        expect(Desk::new().run("", input), 0, &[part]);
    }
}
