//! The elaborator and the printer.

mod round_trip;
mod signature;

use holm_lang::elaborate;
use holm_lang::print::Printer;
use holm_logic::prelude::*;
use holm_syntax::ast::DeclarationKind;

fn read_type(env: &Env, text: &str) -> Type {
    elaborate::ty(env, &holm_syntax::parse_type(text).unwrap()).unwrap()
}

/// The term, or the error's message and notes.
fn read(env: &Env, locals: &[Term], text: &str) -> Result<Term, String> {
    let written = holm_syntax::parse_term(text).map_err(|error| error.message)?;
    let term = elaborate::term(env, locals, &written, None);
    term.map_err(|error| format!("{}; {}", error.message, error.notes.join("; ")))
}

fn locals(env: &Env) -> Vec<Term> {
    let typed = [
        ("n", "nat"),
        ("i", "int"),
        ("p", "bool"),
        ("xs", "list nat"),
        ("a", "account"),
        ("w", "word 8"),
    ];
    typed.iter().map(|(name, ty)| Term::var(*name, &read_type(env, ty))).collect()
}

#[test]
fn terms_print_as_users_write_them() {
    let table = [
        ("∀ x y, x + y ≥ 0 → ¬ x = y", "forall x y : int, 0 <= x + y -> x != y"),
        ("(1 : nat) + 2 = 3", "(1 : nat) + 2 = 3"),
        ("-i ^ 2 - (i - -1) = 0x10", "-i ^ 2 - (i - -1) = 16"),
        (
            "(p -> p) -> ~p \\/ (exists! x, x < n) <-> p",
            "(p -> p) -> ~p \\/ (exists! x : nat, x < n) <-> p",
        ),
        ("xs.map (fun x => x + 1) ++ n :: [1]", "map (fun x => x + 1) xs ++ [n, 1]"),
        (
            "let y := (n in xs) in if y then 1.5 else 2",
            "let y := (n in xs) in if y then (3 : Std.real) / 2 else 2",
        ),
        (
            "forall x in {1, n}, x in {y | y < 3}",
            "forall x : nat, x in {1, n} -> x in {y : nat | y < 3}",
        ),
        ("{ a with balance := a.balance <+> 1 }", "{ a with balance := a.balance <+> 1 }"),
        ("(\"a\\n\", 'b', (), (n, i).2)", "(\"a\\n\", 'b', (), (n, i).2)"),
        ("gcd 1 2 = int.of_nat (nat.gcd n 2)", "gcd 1 2 = int.of_nat (nat.gcd n 2)"),
        ("fun (length : nat) => xs.length + length", "fun length => list.length xs + length"),
        ("map (nat.add 1) xs = map ((-) n) xs", "map ((+) 1) xs = map ((-) n) xs"),
        ("forall n, n = i", "forall n : int, n = i"),
        ("~~~w &&& w >>> 1", "~~~w &&& w >>> 1"),
        ("fun (x, y) => x + y + n", "fun x => let (x1, y) := x in x1 + y + n"),
        (
            "match i, p with | -1, true => 1 | _ => i end",
            "if i = -1 then if p then 1 else i else i",
        ),
        (
            "match n with | 1 => 7 | k + 2 => k | _ => n end",
            "match n with | 0 => n | x + 1 => match x with | 0 => 7 | k + 1 => k end end",
        ),
        (
            "match xs with | [x] => x | _ => 0 end",
            "match xs with | [] => 0 | x :: x1 => match x1 with | [] => x | x2 :: x3 => 0 end end",
        ),
        // 256 is 0 in this type, so the second arm is still tried where the first fails.
        (
            "match w, p with | 256, true => 1 | 0, _ => 2 | _ => 3 end",
            "if w = 256 then if p then 1 else if w = 0 then 2 else 3 else if w = 0 then 2 else 3",
        ),
    ];
    let env = signature::users_env();
    let locals = locals(&env);
    for (written, printed) in table {
        let term = read(&env, &locals, written).unwrap();
        assert_eq!(Printer::new(&env).locals(&locals).term(&term), printed);
    }
}

#[test]
fn errors_say_what_to_do() {
    let table = [
        ("lenght xs", "did you mean `length`?"),
        ("m + 1", "a variable must be bound"),
        ("n + i", "`int.to_nat`"),
        ("p + p", "`+` is not defined on the type `bool`"),
        ("p && p", "did you mean `/\\`?"),
        ("0 <= n < 3", "do not chain"),
        ("xs = 1", "this is a number, but `list nat` is expected"),
        ("a.balanse", "did you mean `balance`?"),
        ("{ balance := 1 }", "lacks its field `length`"),
        ("fun f => f f", "cannot contain itself"),
        ("n n", "takes no argument"),
        ("_ + n", "nothing can fill"),
        ("(n : list)", "takes 1 argument"),
        ("match xs, n with | [], _ => 0 | _ :: _, k + 2 => k | _, 0 => 1 end", "`(_ :: _, 1)`"),
        ("match Some n with | None => 0 | Some 0 => 1 end", "no case for `Some _`"),
        ("match xs with | ys => 0 | [] => 1 end", "never reached"),
        ("match Some n with | Non => 0 | Some _ => 1 end", "`None`, `Some`"),
        ("match xs with | x :: x => 0 end", "binds `x` twice"),
    ];
    let env = signature::users_env();
    for (written, part) in table {
        let message = read(&env, &locals(&env), written).unwrap_err();
        assert!(message.contains(part), "{written}: {message}");
    }
}

#[test]
fn a_definition_gets_its_types_from_its_body() {
    let env = signature::library_env();
    let source = "def list.count xs := match xs with | [] => 0 | _ :: r => r.count + length r end";
    let DeclarationKind::Def(written) = &holm_syntax::parse(source)[0].kind else { panic!() };
    let definitions = elaborate::definitions(&env, &[], written).unwrap();
    assert_eq!(*definitions[0].function.ty(), read_type(&env, "list 'a -> nat"));
}

#[test]
fn a_hidden_variable_is_told_from_the_one_that_hides_it() {
    let env = signature::library_env();
    let locals = ["bool", "nat"].map(|ty| Term::var("x", &read_type(&env, ty)));
    let pair = library::constant("prod.Pair").unwrap().call(&locals).unwrap();
    assert_eq!(Printer::new(&env).locals(&locals).term(&pair), "(x#1, x)");
}

#[test]
fn huge_terms_and_types_are_cut_short() {
    let env = signature::library_env();
    let huge = (0..200).fold(Term::var("p", &Type::bool()), |p, _| p.and(&p).unwrap());
    let text = Printer::new(&env).term(&huge);
    assert!(text.contains("..") && text.len() < 100_000);
    let doubling = format!("let x := 1 in {} x", "let x := (x, x) in ".repeat(80));
    assert!(read(&env, &[], &doubling).unwrap_err().contains("the limit"));
}
