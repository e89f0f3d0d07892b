//! The library as its users meet it: its `simp` set, its edge cases and its examples.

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
        ("nat.gcd 1071 462 = 21 /\\ lcm 4 6 = 12", "nat.gcd, lcm"),
        ("prime 97 /\\ ~prime 91", "prime_iff_trial_division, no_divisor_from"),
        ("factorial 5 = 120 /\\ fib 10 = 55 /\\ binomial 5 2 = 10", "fib, binomial"),
        ("nat.sqrt 24 = 4 /\\ nat.sqrt 25 = 5 /\\ log2 1000 = 9", "nat.sqrt, log2"),
        ("sort (<=) [3, 1, 2, 1] = [1, 1, 2, 3]", "sort, merge"),
        ("dedup [1, 2, 1] = [2, 1] /\\ card ({1, 2, 2}) = 2", "list.dedup"),
        ("sublist [1, 3] [1, 2, 3] /\\ ~sublist [3, 1] [1, 2, 3]", "sublist"),
        ("list.split ',' \"a,,b\" = [\"a\", \"\", \"b\"]", "list.split"),
        (
            "to_string 407 = \"407\" /\\ to_upper 'q' = 'Q'",
            "to_string, of_digit, to_upper, is_lower",
        ),
        ("\"ab\" < \"abc\" /\\ \"abc\" < \"b\"", "list.lt"),
    ];
    let theorem = |(place, (claim, rules)): (usize, &(&str, &str))| {
        format!("theorem value{place} : {claim} by simp [{rules}]\n")
    };
    let source: String = claims.iter().enumerate().map(theorem).collect();
    expect(Desk::new().check(&source), 0, &["10 of 10 proved"]);
}

#[test]
fn the_examples_on_primes_and_sorting_check() {
    for source in [
        include_str!("../../../examples/primes.holm"),
        include_str!("../../../examples/sorting.holm"),
    ] {
        expect(Desk::new().check(source), 0, &[]);
    }
}

#[test]
fn the_snippets_of_the_library_page_check() {
    let source = blocks(include_str!("../../../docs/library.md"), "holm").concat();
    expect(Desk::new().check(&source), 0, &["2 of 2 proved"]);
}
