//! The library as its users meet it: its `simp` set, its edge cases and its manual.

use std::fmt::Write;
use std::path::Path;

use holm_syntax::ast::{Declaration, DeclarationKind};

use crate::manual::blocks;
use crate::{Desk, expect};

fn is_simp(declaration: &Declaration) -> bool {
    declaration.attributes.iter().any(|attribute| attribute.name.text == "simp")
}

/// A theory sees only its imports, so a rule that loops with one of another theory, or that another
/// keeps from ever applying, shows only with the whole library at hand.
#[test]
fn the_whole_simp_set_proves_each_of_its_rules() {
    let theories = Path::new(env!("CARGO_MANIFEST_DIR")).join("../stdlib/theories");
    let (mut goals, mut count) = (String::new(), 0);
    for file in std::fs::read_dir(theories).unwrap() {
        let source = std::fs::read_to_string(file.unwrap().path()).unwrap();
        for declaration in holm_syntax::parse(&source).iter().filter(|found| is_simp(found)) {
            let DeclarationKind::Theorem(statement, Some(proof)) = &declaration.kind else {
                continue;
            };
            let written = source[statement.name.span.end..proof.span.start].trim_end();
            let claim = ["by", ":="].iter().fold(written, |text, word| text.trim_end_matches(word));
            let name = statement.name.text.replace('.', "_");
            writeln!(goals, "theorem again_{name}{claim} by simp").unwrap();
            count += 1;
        }
    }
    assert!(count > 1000, "only {count} rules were found");
    expect(Desk::new().check(&goals), 0, &[&format!("{count} of {count} proved")]);
}

#[test]
fn the_edge_cases_are_as_documented() {
    let source = "
        theorem subtraction : (2 : nat) - 5 = 0 /\\ to_nat (-3) = 0 by simp
        theorem by_zero (a : int) : a / 0 = 0 /\\ a % 0 = a by simp
        theorem euclidean : -7 / 2 = -4 /\\ -7 % 2 = 1 /\\ 7 / -2 = -3 /\\ 7 % -2 = 1 by simp
        theorem truncating : tdiv (-7) 2 = -3 /\\ tmod (-7) 2 = -1 /\\ tdiv 7 (-2) = -3
        by simp [tdiv, tmod]
        theorem zeros : 0 ^ 0 = 1 /\\ nat.gcd 0 0 = 0 /\\ log2 0 = 0 by simp [log2]
        theorem past_the_end : [1, 2].[2] = arbitrary /\\ [1, 2].set 2 9 = [1, 2]
        by simp [list.get_nil]
        theorem before_the_start (a : array int) : a.[-1] = arbitrary /\\ a.set (-1) 9 = a
        by simp [array.get, array.set]
        theorem infinite : card (univ : set nat) = 0 := card_of_infinite nat.infinite_univ
        theorem backwards (f : int -> int) : sum_range f 5 2 = 0 by simp
    ";
    expect(Desk::new().check(source), 0, &["9 of 9 proved"]);
}

/// The theorems would hold of many wrong definitions too, so these pin the intended ones.
#[test]
fn definitions_give_the_expected_values() {
    let claims = [
        r"gcd 1071 462 = 21 /\ lcm 4 6 = 12 /\ prime 97 /\ ~prime 91 /\ 3 ∣ -12 /\ odd 7",
        r"factorial 5 = 120 /\ fib 10 = 55 /\ binomial 5 2 = 10",
        r"nat.sqrt 24 = 4 /\ nat.sqrt 25 = 5 /\ log2 1000 = 9",
        r"sort (<=) [3, 1, 2, 1] = [1, 1, 2, 3] /\ dedup [1, 2, 1] = [2, 1]",
        r"sublist [1, 3] [1, 2, 3] /\ ~sublist [3, 1] [1, 2, 3] /\ perm [1, 2, 2] [2, 1, 2]",
        r"card ({1, 2, 2}) = 2 /\ {1, 2} = {2, 1} /\ {1} != {1, 2}",
        r"sum_over ({1, 2, 2}) (fun x => x * x) = 5",
        r"count 1 (to_bag [1, 1, 2] - to_bag [1]) = 1 /\ card (to_bag [1, 1] + to_bag [2]) = 3",
        r"array.sorted (<=) (array.of_list [1, 2, 2]) /\ ~array.sorted (<) (array.make 2 0)",
        r#"list.split ',' "a,,b" = ["a", "", "b"] /\ to_string 407 = "407""#,
        r#"to_upper 'q' = 'Q' /\ "ab" < "abc" /\ "abc" < "b""#,
    ];
    let theorem = |(place, claim)| format!("theorem value{place} : {claim} by decide\n");
    let source: String = claims.iter().enumerate().map(theorem).collect();
    expect(Desk::new().check(&source), 0, &["11 of 11 proved"]);
}

#[test]
fn the_snippets_of_the_library_page_check() {
    let source = blocks(include_str!("../../../docs/library.md"), "holm").concat();
    expect(Desk::new().check(&source), 0, &["3 of 3 proved"]);
}
