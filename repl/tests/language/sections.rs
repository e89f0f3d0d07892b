//! Sections, their instances, and operators that users declare.

use crate::{Desk, expect};

const ORDER: &str = "
section order (le : 'a -> 'a -> bool) (unused : nat)
assume trans x y z : le x y -> le y z -> le x z
def same (x y : 'a) : bool := le x y /\\ le y x
infix 50 === := same
theorem same_trans (x y z : 'a) : x === y -> y === z -> x === z
by { unfold same; intro (a, b) (c, d); exact (trans x y z a c, trans z y x d b) }
theorem same_self (x y : 'a) : same x y -> same y x -> same x x := same_trans x y x
theorem by_apply (x y : 'a) : same x y -> same y x -> same y y
by { intro h k; apply same_trans _ x <;> assumption }
end order
";

#[test]
fn outside_its_section_a_theorem_has_the_assumptions_as_premises() {
    let shown = [
        "same : ('a -> 'a -> bool) -> 'a -> 'a -> bool",
        "theorem same_self (le : 'a -> 'a -> bool) (x y : 'a) :",
        "(forall x1 y1 z : 'a, le x1 y1 -> le y1 z -> le x1 z) ->",
        "same le x x",
    ];
    expect(Desk::new().run("repl", &format!("{ORDER}:show same_self")), 0, &shown);
}

#[test]
fn an_instance_discharges_them_even_in_another_file() {
    let desk = Desk::new();
    desk.write("Order.holm", ORDER);
    let source = "import Order
        instance ints := order (<=) 0 by arith
        theorem used (a b : int) : same (<=) a b -> same (<=) b a -> same (<=) a a := ints.same_self a b";
    expect(desk.check(source), 0, &["proved"]);
}

#[test]
fn an_instance_with_a_gap_marks_what_uses_it() {
    let source = format!(
        "{ORDER} instance bad := order (!=) 0 by sorry
        theorem wrong : same (!=) 0 1 -> same (!=) 1 0 -> same (!=) 0 0 := bad.same_self 0 1"
    );
    expect(Desk::new().check(&source), 1, &["wrong", "rests on unproved `bad`"]);
}

#[test]
fn a_false_assumption_does_not_leave_its_section() {
    let source = "section s assume no : false theorem inside : false := no end s
        theorem outside : false := inside";
    expect(Desk::new().check(source), 1, &["outside"]);
}

#[test]
fn misuse_is_explained() {
    let table = [
        ("assume h : true", "belongs in a section"),
        ("section a section b", "do not nest"),
        ("section a end b", "the open section is `a`"),
        ("end", "closes no section"),
        ("section order end instance i := ordr", "did you mean `order`?"),
        ("section a (n : nat) end instance i := a", "its parameters are: n : nat"),
        ("section a assume h : true end instance i := a", "need a proof"),
        ("section a (n : nat) theorem t (n : nat) : n = n by rfl", "already taken"),
        ("infixl 65 + := min", "define `T.add`"),
        ("infixl 65 <+> := plsu", "unknown name `plsu`"),
    ];
    for (source, part) in table {
        expect(Desk::new().check(source), 2, &[part]);
    }
}
