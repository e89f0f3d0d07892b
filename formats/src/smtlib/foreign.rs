//! Theories that the library lacks: strings, sequences, regular expressions, floating point and
//! transcendental functions.
//!
//! Their operators are checked for their sorts, and become free variables. What holds for every
//! meaning of those holds for the intended one.

use holm_logic::prelude::*;

use super::terms::{Identifier, Terms};
use super::theories::fold;
use super::vocabulary::{self as hol, Shape};

/// The sorts of an operator's arguments and of its result, a letter each.
///
/// `B`, `I`, `R`, `M` and `T` are Bool, Int, Real, RoundingMode and String. `S` is a sequence, `E`
/// its element and `L` a regular expression over it. `F` is a float, `V` a bit-vector and `?` any
/// sort. `f` and `v` are the float and the bit-vector that the indices give. The letter before a
/// `+` may repeat.
fn rank(name: &str, indices: usize) -> Option<(&'static str, char)> {
    let sequence = name.strip_prefix("str.").or_else(|| name.strip_prefix("seq."));
    Some(match (sequence.unwrap_or(name), sequence.is_some(), indices) {
        ("++", true, 0) => ("S+", 'S'),
        ("len" | "to_int" | "to.int" | "to_code", true, 0) => ("S", 'I'),
        ("<" | "<=" | "prefixof" | "suffixof" | "contains", true, 0) => ("SS+", 'B'),
        ("at", true, 0) => ("SI", 'S'),
        ("nth", true, 0) => ("SI", 'E'),
        ("unit", true, 0) => ("E", 'S'),
        ("empty", true, 0) => ("", 'S'),
        ("rev", true, 0) => ("S", 'S'),
        ("update", true, 0) => ("SIS", 'S'),
        ("substr" | "extract", true, 0) => ("SII", 'S'),
        ("indexof", true, 0) => ("SSI", 'I'),
        ("replace" | "replace_all", true, 0) => ("SSS", 'S'),
        ("replace_re" | "replace_re_all", true, 0) => ("SLS", 'S'),
        ("is_digit", true, 0) => ("S", 'B'),
        ("from_int" | "from_code", true, 0) | ("int.to.str", false, 0) => ("I", 'T'),
        ("to_re" | "to.re", true, 0) => ("S", 'L'),
        ("in_re" | "in.re", true, 0) => ("SL", 'B'),
        (_, true, _) => return None,
        ("char", _, 1) => ("", 'T'),
        ("re.none" | "re.nostr" | "re.all" | "re.allchar", _, 0) => ("", 'L'),
        ("re.++" | "re.union" | "re.inter" | "re.diff", _, 0) => ("L+", 'L'),
        ("re.*" | "re.+" | "re.opt" | "re.comp", _, 0) | ("re.^" | "re.loop", _, 1 | 2) => {
            ("L", 'L')
        }
        ("re.range", _, 0) => ("SS", 'L'),
        ("RNE" | "RNA" | "RTP" | "RTN" | "RTZ", _, 0) => ("", 'M'),
        ("+oo" | "-oo" | "+zero" | "-zero" | "NaN", _, 2) => ("", 'f'),
        ("fp", _, 0) => ("VVV", 'f'),
        ("fp.abs" | "fp.neg", _, 0) => ("F", 'F'),
        ("fp.add" | "fp.sub" | "fp.mul" | "fp.div", _, 0) => ("MFF", 'F'),
        ("fp.fma", _, 0) => ("MFFF", 'F'),
        ("fp.sqrt" | "fp.roundToIntegral", _, 0) => ("MF", 'F'),
        ("fp.rem" | "fp.min" | "fp.max", _, 0) => ("FF", 'F'),
        ("fp.leq" | "fp.lt" | "fp.geq" | "fp.gt" | "fp.eq", _, 0) => ("FF+", 'B'),
        ("fp.isNormal" | "fp.isSubnormal" | "fp.isZero" | "fp.isInfinite", _, 0) => ("F", 'B'),
        ("fp.isNaN" | "fp.isNegative" | "fp.isPositive", _, 0) => ("F", 'B'),
        ("fp.to_real", _, 0) => ("F", 'R'),
        ("fp.to_ubv" | "fp.to_sbv", _, 1) => ("MF", 'v'),
        ("to_fp", _, 2) => ("?+", 'f'),
        ("to_fp_unsigned", _, 2) => ("MV", 'f'),
        ("sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "exp" | "sqrt", _, 0) => ("R", 'R'),
        ("real.pi" | "pi", _, 0) => ("", 'R'),
        ("partial-order" | "linear-order" | "tree-order", _, 1) => ("EE", 'B'),
        ("piecewise-linear-order", _, 1) => ("EE", 'B'),
        _ => return None,
    })
}

fn short_name(name: &str) -> &str {
    match name {
        "roundNearestTiesToEven" => "RNE",
        "roundNearestTiesToAway" => "RNA",
        "roundTowardPositive" => "RTP",
        "roundTowardNegative" => "RTN",
        "roundTowardZero" => "RTZ",
        _ => name,
    }
}

impl Terms<'_> {
    pub fn string(&mut self, text: &str) -> Term {
        self.signature.has_strings = true;
        Term::var(format!("|\"{text}\""), &self.signature.sorts.sequence(None))
    }

    pub fn foreign(&mut self, head: &Identifier, arguments: &[Term]) -> Result<Option<Term>> {
        let mut name = format!("|{}", short_name(head.name));
        let Some((domain, range)) = rank(&name[1..], head.indices.len()) else { return Ok(None) };
        self.signature.has_strings |= name.starts_with("|str.");
        let mut letters: Vec<char> = domain.trim_end_matches('+').chars().collect();
        if domain.ends_with('+') && letters.len() < arguments.len() {
            letters.resize(arguments.len(), letters[letters.len() - 1]);
        }
        if letters.len() != arguments.len() {
            fail!("wrong number of arguments for `{}`", head.name);
        }
        let mut numbers = Vec::new();
        for index in head.indices {
            let crate::sexp::Kind::Number(text) = &index.kind else { fail!("expected a numeral") };
            name += &format!(" {text}");
            numbers.extend(index.small_number());
        }
        if head.name == "fp"
            && let [Shape::Word(1), Shape::Word(e), Shape::Word(s)] =
                [0, 1, 2].map(|index| hol::shape(arguments[index].ty()))
        {
            numbers = vec![e as u32, s as u32 + 1];
        }
        let uses = letters.iter().copied().zip(arguments.iter().map(Term::ty));
        let known: Vec<_> = uses.chain(head.range.iter().map(|sort| (range, sort))).collect();
        let mut values = Vec::new();
        for (&letter, argument) in letters.iter().zip(arguments) {
            let sort = match (letter, hol::shape(argument.ty())) {
                ('?', _) | ('V', Shape::Word(_)) => argument.ty().clone(),
                _ => self.sort_of_letter(letter, &known, &numbers)?,
            };
            values.push(self.coerce(argument, &sort)?);
        }
        let range = self.sort_of_letter(range, &known, &numbers)?;
        if name.ends_with(".++") {
            let join =
                |a: &Term, b: &Term| hol::uninterpreted(&name, &[a.clone(), b.clone()], &range);
            return fold(&values, join).map(Some);
        }
        hol::uninterpreted(&name, &values, &range).map(Some)
    }

    fn sort_of_letter(
        &mut self,
        letter: char,
        known: &[(char, &Type)],
        indices: &[u32],
    ) -> Result<Type> {
        let sorts = &mut self.signature.sorts;
        let first = |wanted| known.iter().find(|(letter, _)| *letter == wanted).map(|(_, ty)| *ty);
        let inside = |ty: &Type| sorts.arguments(ty).first().cloned();
        let element = (first('S').and_then(inside).or_else(|| first('E').cloned()))
            .or_else(|| inside(&inside(first('L')?)?));
        let is_float = |ty: &&Type| sorts.foreign_name(ty).is_some_and(|n| n.contains("Floating"));
        Ok(match (letter, first('F').filter(is_float), indices) {
            ('B', ..) => Type::bool(),
            ('I', ..) => hol::int()?,
            ('R', ..) => hol::real()?,
            ('M', ..) => sorts.foreign("RoundingMode", Vec::new()),
            ('T', ..) => sorts.sequence(None),
            ('S', ..) => sorts.sequence(element),
            ('E', ..) => element.unwrap_or_else(Type::bool),
            ('L', ..) => {
                let sequence = sorts.sequence(element);
                sorts.foreign("RegEx", vec![sequence])
            }
            ('F', Some(float), _) => float.clone(),
            ('f', _, &[exponent, significand]) => sorts.float(exponent, significand),
            ('v', _, &[width]) => hol::word(width.into())?,
            ('F', ..) => fail!("expected a floating-point number"),
            _ => fail!("expected bit-vectors of suitable widths"),
        })
    }
}
