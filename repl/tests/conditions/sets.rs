//! Random claims about sets of integers, whose truth is worked out here, against the evaluator.

use crate::refuting::verdicts;

/// No expression tells integers apart that are this far from zero.
const FAR: i32 = 12;

/// An expression, and for each integer from `-FAR` to `FAR` whether it is an element.
struct Set(String, Vec<bool>);

struct Random(u64);

fn those(holds: impl Fn(i32) -> bool) -> Vec<bool> {
    (-FAR..=FAR).map(holds).collect()
}

impl Random {
    fn below(&mut self, bound: u64) -> i32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        ((self.0 >> 33) % bound) as i32
    }

    fn set(&mut self, depth: u32) -> Set {
        let (a, b) = (self.below(7) - 3, self.below(7) - 3);
        if depth == 0 {
            return match self.below(6) {
                0 => Set("(set.empty : set int)".into(), those(|_| false)),
                1 => Set(format!("(interval ({a}) ({b}))"), those(|x| a <= x && x < b)),
                2 => Set(format!("({{x : int | x < {a}}})"), those(|x| x < a)),
                3 => Set(
                    format!("(([{a}, {b}, {a}] : list int).to_set)"),
                    those(|x| x == a || x == b),
                ),
                _ => Set(format!("({{{a}, {b}}} : set int)"), those(|x| x == a || x == b)),
            };
        }
        let (Set(s, left), Set(t, right)) = (self.set(depth - 1), self.set(depth - 1));
        let has = |set: &[bool], x: i32| set[(x.clamp(-FAR, FAR) + FAR) as usize];
        let (text, members) = match self.below(8) {
            0 | 1 => (format!("{s} ∪ {t}"), those(|x| has(&left, x) || has(&right, x))),
            2 => (format!("{s} ∩ {t}"), those(|x| has(&left, x) && has(&right, x))),
            3 => (format!("{s} \\ {t}"), those(|x| has(&left, x) && !has(&right, x))),
            4 => (format!("set.compl {s}"), those(|x| !has(&left, x))),
            5 => (format!("set.insert ({a}) {s}"), those(|x| x == a || has(&left, x))),
            6 => (format!("set.erase ({a}) {s}"), those(|x| x != a && has(&left, x))),
            _ => (format!("set.image (fun x => x + 1) {s}"), those(|x| has(&left, x - 1))),
        };
        Set(format!("({text})"), members)
    }

    /// A claim, and whether it holds.
    fn claim(&mut self) -> (String, bool) {
        let depth = self.below(3) as u32;
        let (Set(s, left), Set(t, right)) = (self.set(depth), self.set(depth));
        let is_finite = !left[0] && !left[left.len() - 1];
        let count = if is_finite { left.iter().filter(|&&is_in| is_in).count() } else { 0 };
        match self.below(5) {
            0 => (format!("card {s} = {count}"), true),
            1 => (format!("finite {s}"), is_finite),
            2 => (format!("{s} = {t}"), left == right),
            3 => (format!("{s} ∪ {t} = {t} ∪ {s}"), true),
            _ => (format!("{s} ⊆ {t}"), left.iter().zip(right).all(|(&x, y)| y || !x)),
        }
    }
}

#[test]
fn only_false_claims_about_sets_are_refuted_and_most_are() {
    let mut random = Random(1);
    let claims: Vec<_> = (0..120).map(|_| random.claim()).collect();
    let refuted = |truth: bool| {
        let signed = |(text, holds): &(String, bool)| {
            format!(": {}({text})", if *holds == truth { "" } else { "~" })
        };
        let statements: Vec<String> = claims.iter().map(signed).collect();
        let found = verdicts(statements.iter().map(String::as_str), "assumption");
        assert!(found.iter().all(|verdict| verdict["status"] != "error"), "{found:?}");
        let both = statements.into_iter().zip(found);
        Vec::from_iter(both.filter(|(_, own)| own["status"] == "refuted").map(|(text, _)| text))
    };
    assert_eq!(refuted(true), [""; 0]);
    assert!(refuted(false).len() > 70, "{}", refuted(false).len());
}
