//! Short formulas, in a goal's own terms, that might be the hypothesis that it lacks.

use holm_data::Datatype;
use holm_logic::Space;
use holm_logic::matching::Match;
use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;

use crate::claims::{TRIGGER, has_quantifier};

/// The most terms that are compared with each other.
const MOST_TERMS: usize = 28;
/// The largest term that is compared, and the largest atom, counted in symbols.
const LARGEST_TERM: usize = 7;
pub const LARGEST_ATOM: usize = 14;
const MOST_ATOMS: usize = 120;
/// The most hypotheses that conjectures are drawn from, the last ones.
const MOST_HYPOTHESES: usize = 500;
/// The most patterns for one variable and constructor.
const MOST_PATTERNS: usize = 12;
/// The most atoms whose arguments are varied.
const MOST_VARIED: usize = 3;
/// What it costs to give a predicate one argument twice.
const REPETITION: usize = 6;
/// The most instances of the library's lemmas that are used.
const MOST_LEMMAS: usize = 40;

/// The number of symbols in a term, a numeral being one, or more than any limit here.
pub fn length(term: &Term) -> usize {
    match term.kind() {
        _ if number::as_numeral(term).is_some() => 1,
        _ if term.size() > 500 => 500,
        Kind::App(function, argument) => length(function) + length(argument),
        Kind::Abs(_, body) => 1 + length(body),
        _ => 1,
    }
}

/// Conjectures from several sources, where each is drawn on in proportion to its weight.
pub fn merged<'a>(sources: impl IntoIterator<Item = (usize, &'a Vec<Term>)>) -> Vec<&'a Term> {
    let mut all = Vec::new();
    for (weight, source) in sources {
        all.extend(source.iter().enumerate().map(|(place, own)| (place * 60 / weight, own)));
    }
    all.sort_by_key(|&(turn, _)| turn);
    all.into_iter().map(|(_, conjecture)| conjecture).collect()
}

/// The conclusion, and then the hypotheses with no quantifier, those nearest to it first.
pub fn by_relevance(hypotheses: &[Term], conclusion: &Term) -> Vec<Term> {
    let plain = hypotheses.iter().rev().filter(|claim| !has_quantifier(claim));
    let mut left: Vec<_> = plain.take(MOST_HYPOTHESES).collect();
    let (mut found, mut next) = (vec![conclusion.clone()], 0);
    while let Some(claim) = found.get(next).filter(|_| next < MOST_ATOMS) {
        let mut variables = claim.free_vars();
        variables.retain(|variable| variable.ty().as_fun().is_none());
        let is_near = |other: &mut &Term| variables.iter().any(|variable| other.has_free(variable));
        found.extend(left.extract_if(.., is_near).cloned());
        next += 1;
    }
    found.extend(left.into_iter().cloned());
    found
}

/// Whether `term` is a short formula with no connective at its top.
pub fn is_atom(term: &Term) -> bool {
    let is_atomic = match term.formula() {
        Formula::Eq(left, _) => !left.ty().is_bool(),
        other => matches!(other, Formula::Atom),
    };
    is_atomic && term.ty().is_bool() && length(term) <= LARGEST_ATOM
}

/// Whether `term` is a short atom, and no equation or bound.
pub fn is_predicate(term: &Term) -> bool {
    is_atom(term)
        && term.as_app().is_some()
        && term.as_eq().is_none()
        && TRIGGER.matches::<2>(term).is_none()
        && number::as_operation::<2>(term).is_none()
}

/// Whether `term` is a product of two factors that both have a variable.
pub fn is_product(term: &Term) -> bool {
    matches!(number::as_operation::<2>(term), Some((_, Op::Mul, factors))
        if factors.iter().all(|own| own.variable_bits() != 0))
}

/// The negation of a formula as people write it: `b < a` for `~(a <= b)`.
pub fn opposite(formula: &Term) -> Result<Term> {
    match (formula.as_not(), number::as_operation(formula)) {
        (Some(inner), _) => Ok(inner.clone()),
        (_, Some((number, Op::Le, [a, b]))) => number.op(Op::Lt).call(&[b, a]),
        (_, Some((number, Op::Lt, [a, b]))) => number.op(Op::Le).call(&[b, a]),
        _ => formula.not(),
    }
}

/// The bound that is one stricter, if there is a next one.
pub fn tightened(bound: &Term) -> Result<Option<Term>> {
    Ok(match number::as_operation(bound) {
        Some((number, Op::Le, [a, b])) => Some(number.op(Op::Lt).call(&[a, b])?),
        Some((number, Op::Lt, [a, b])) if number != Number::Real => {
            let next = number.op(Op::Add).call(&[a, &number.numeral(&1.into())?])?;
            Some(number.op(Op::Lt).call(&[&next, b])?)
        }
        _ => None,
    })
}

/// The bounds that a strict bound or an equation gives.
pub fn loosened(formula: &Term) -> Result<Vec<Term>> {
    let pairs = match (formula.as_eq(), number::as_operation(formula)) {
        (Some((a, b)), _) => vec![[a, b], [b, a]],
        (_, Some((_, Op::Lt, sides))) => vec![sides],
        _ => Vec::new(),
    };
    let bound = |sides: [&Term; 2]| Some(Number::of(sides[0].ty())?.op(Op::Le).call(&sides));
    pairs.into_iter().filter_map(bound).collect()
}

/// What it costs to make a term the argument of a predicate. A numeral is seldom what is meant.
pub fn argument_cost(term: &Term) -> usize {
    length(term) + if term.variable_bits() == 0 { 3 } else { 0 }
}

/// The atoms in `formulas`, and their negations.
pub fn literals<'a>(formulas: impl IntoIterator<Item = &'a Term>) -> Result<Vec<Term>> {
    let parts = formulas.into_iter().flat_map(Term::subterms);
    let atoms = parts.filter(|part| part.loose() == 0 && is_atom(part));
    let both = atoms.take(MOST_ATOMS).map(|atom| Ok([atom.clone(), opposite(atom)?]));
    Ok(both.collect::<Result<Vec<_>>>()?.concat())
}

/// The small terms in `claims`, in their order, but for those `left_out`.
pub fn terms(claims: &[Term], left_out: &Set<&Term>) -> Vec<Term> {
    let (mut terms, mut seen) = (Vec::new(), Set::default());
    let mut pending: Vec<&Term> = claims.iter().rev().collect();
    while let Some(term) = pending.pop().filter(|_| terms.len() < MOST_TERMS) {
        if !seen.insert(term) || left_out.contains(term) {
            continue;
        }
        let is_value = !term.ty().is_bool() && term.ty().as_fun().is_none() && term.loose() == 0;
        if is_value && length(term) <= LARGEST_TERM {
            let variables = term.free_vars();
            let varies = variables.iter().any(|variable| variable.ty().as_fun().is_none());
            terms.extend((varies || variables.is_empty()).then(|| term.clone()));
        }
        match term.kind() {
            _ if number::as_numeral(term).is_some() => {}
            Kind::App(function, argument) => pending.extend([argument, function]),
            Kind::Abs(_, body) => pending.push(body),
            _ => {}
        }
    }
    terms
}

/// Bounds and equations between `terms`, first between the earliest. Zero comes before them, and
/// after them one, or the greatest word.
pub fn comparisons(terms: &[Term]) -> Result<Vec<Term>> {
    let (mut first, mut last, mut seen) = (Vec::new(), Vec::new(), Set::default());
    for ty in terms.iter().map(Term::ty).filter(|ty| seen.insert(*ty)) {
        let width = holm_bitvec::width(ty).filter(|width| *width <= u128::BITS as usize);
        if Number::of(ty).is_some() || width.is_some() {
            let mark = width.map_or(1, |width| u128::MAX >> (u128::BITS as usize - width));
            first.push(number::numeral(ty, &0.into())?);
            last.push(number::numeral(ty, &mark.into())?);
        }
    }
    let mut seen = Set::default();
    let terms = first.iter().chain(terms).chain(&last);
    let terms: Vec<_> = terms.filter(|term| seen.insert(*term)).collect();
    let mut found = Vec::new();
    for (place, b) in terms.iter().enumerate() {
        for a in terms[..place].iter().filter(|a| a.ty() == b.ty()) {
            let (a, b) = if a.variable_bits() == 0 { (*b, *a) } else { (*a, *b) };
            if a.variable_bits() == 0 {
                continue;
            }
            for (x, y) in [(a, b), (b, a)] {
                if let Some(number) = Number::of(a.ty()) {
                    for order in [Op::Le, Op::Lt] {
                        found.push(number.op(order).call(&[x, y])?);
                    }
                } else if holm_bitvec::is_word(a.ty()) {
                    for order in ["word.le", "word.lt"] {
                        found.push(library::constant(order)?.call(&[x, y])?);
                    }
                }
            }
            let equation = a.equals(b)?;
            found.extend([equation.not()?, equation]);
            for (x, y) in [(a, b), (b, a)] {
                if let Some(number @ (Number::Nat | Number::Int)) = Number::of(a.ty())
                    && x.as_var().and(y.as_var()).is_some()
                {
                    let next = number.op(Op::Add).call(&[y, &number.numeral(&1.into())?])?;
                    found.extend([number.op(Op::Le).call(&[x, &next])?, x.equals(&next)?]);
                }
            }
        }
    }
    Ok(found)
}

/// What people take for granted of `terms`: that a difference of natural numbers is not cut off, that
/// a divisor is positive, and that a variable is not negative.
pub fn usual_conditions(terms: &[Term]) -> Result<Vec<Term>> {
    let (mut found, mut signs) = (Vec::new(), Vec::new());
    for term in terms.iter().filter(|term| term.variable_bits() != 0) {
        let Some(number) = Number::of(term.ty()) else { continue };
        let zero = number.numeral(&0.into())?;
        match number::as_operation(term) {
            Some((Number::Nat, Op::Sub, [a, b])) => found.push(number.op(Op::Le).call(&[b, a])?),
            Some((_, Op::Div | Op::Mod, [_, b])) if b.variable_bits() != 0 => {
                found.push(number.op(Op::Lt).call(&[&zero, b])?);
            }
            _ if term.as_var().is_some() && number != Number::Nat => {
                signs.push(number.op(Op::Le).call(&[&zero, term])?);
            }
            _ => {}
        }
    }
    Ok([found, signs].concat())
}

/// That a division of integers among `terms` leaves no remainder.
pub fn exact_divisions(terms: &[Term]) -> Result<Vec<Term>> {
    let mut found = Vec::new();
    for operation in terms.iter().filter_map(number::as_operation::<2>) {
        if let (number @ (Number::Nat | Number::Int), Op::Div, operands) = operation {
            found.push(number.op(Op::Mod).call(&operands)?.equals(&number.numeral(&0.into())?)?);
        }
    }
    Ok(found)
}

/// The `most` cheapest ways to take one term from each list, where each term has its cost. A term
/// that is taken twice costs more.
pub fn tuples<'a>(choices: &[Vec<(&'a Term, usize)>], most: usize) -> Vec<Vec<&'a Term>> {
    let mut tuples = vec![(Vec::new(), 0)];
    for choice in choices {
        let longer = choice.iter().flat_map(|&(term, cost)| {
            tuples.iter().map(move |(tuple, total): &(Vec<&Term>, usize)| {
                let repetition = if tuple.contains(&term) { REPETITION } else { 0 };
                ([&tuple[..], &[term]].concat(), total + cost + repetition)
            })
        });
        tuples = longer.collect();
        tuples.sort_by_key(|&(_, cost)| cost);
        tuples.truncate(most);
    }
    tuples.into_iter().map(|(tuple, _)| tuple).collect()
}

/// The predicates in the first few `claims` with some of `terms` for arguments, as an invariant has
/// in an earlier state.
pub fn variants(claims: &[Term], terms: &[Term]) -> Result<Vec<Term>> {
    let atoms = claims.iter().take(MOST_VARIED).flat_map(|claim| claim.subterms());
    let atoms = atoms.filter(|atom| atom.loose() == 0 && is_predicate(atom));
    let mut found = Vec::new();
    for (rank, atom) in atoms.take(MOST_VARIED).enumerate() {
        let (head, arguments) = atom.spine();
        let choices = |argument: &&Term| {
            // What an argument is computed from is the likeliest to take its place.
            let near =
                claims.iter().filter(|claim| claim.as_eq().is_some_and(|(a, _)| a == *argument));
            let sources: Set<&Term> = near.chain([*argument]).flat_map(Term::subterms).collect();
            let others = terms.iter().filter(|own| own.ty() == argument.ty() && own != argument);
            let cost = |(rank, own)| {
                (own, if sources.contains(own) { 1 } else { 3 + rank / 3 } + argument_cost(own))
            };
            others.enumerate().map(cost).collect::<Vec<_>>()
        };
        let mut choices: Vec<_> = arguments.iter().map(choices).collect();
        choices.iter_mut().zip(arguments).for_each(|(choice, own)| choice.push((own, 0)));
        for (place, tuple) in tuples(&choices, MOST_ATOMS).iter().enumerate() {
            found.push(((rank + 1) * place, head.apply::<&Term>(tuple)?));
        }
    }
    found.sort_by_key(|&(cost, _)| cost);
    Ok(found.into_iter().map(|(_, atom)| atom).collect())
}

/// Equations that give a variable among `terms` as one of `constructors` on other variables, as a
/// case of a `match` does.
pub fn patterns(terms: &[Term], constructors: &[Term]) -> Result<Vec<Term>> {
    let mut variables = terms.to_vec();
    variables.retain(|term| term.as_var().is_some() && !constructors.contains(term));
    let mut found = Vec::new();
    for (subject, constructor) in
        variables.iter().flat_map(|own| constructors.iter().map(move |c| (own, c)))
    {
        let (fields, ty) = constructor.ty().uncurry();
        let mut values = Vec::from_iter((ty == subject.ty()).then(|| constructor.clone()));
        for field in fields {
            let fits = variables.iter().filter(|own| own.ty() == field && *own != subject);
            let longer = values.iter().flat_map(|value| {
                fits.clone().filter(|own| !value.has_free(own)).map(|own| value.app(own))
            });
            values = longer.take(MOST_PATTERNS).collect::<Result<_, _>>()?;
        }
        for value in values {
            found.push(subject.equals(&value)?);
        }
    }
    Ok(found)
}

/// What people assume of lists, sets, arrays and datatypes: that one is not empty, holds an element,
/// holds another, or has a place.
pub fn of_collections(env: &Env, terms: &[Term]) -> Result<Vec<Term>> {
    let variables = Vec::from_iter(terms.iter().filter(|term| term.as_var().is_some()));
    let mut found = Vec::new();
    for &whole in variables.iter().filter(|own| Number::of(own.ty()).is_none()) {
        let Some((operator, _)) = whole.ty().as_app() else { continue };
        if let Some(datatype) = Datatype::of(env, whole.ty()) {
            for number in 0..datatype.constructors().len().min(MOST_PATTERNS) {
                let (fields, pattern) = datatype.pattern(number, &[])?;
                found.extend(fields.is_empty().then(|| whole.equals(&pattern)?.not()).transpose()?);
            }
        }
        let call = |name: &str, arguments: &[&Term]| {
            library::constant(&format!("{}.{name}", operator.name())).ok()?.call(arguments).ok()
        };
        let others = variables.iter().filter(|own| **own != whole);
        for atom in others
            .clone()
            .flat_map(|own| ["mem", "subset"].map(|name| call(name, &[own, whole])))
            .flatten()
        {
            found.extend([atom.not()?, atom]);
        }
        let Some(length) = call("length", &[whole]) else { continue };
        let Some(number) = Number::of(length.ty()) else { continue };
        let mut bounds = Vec::new();
        for index in others.filter(|own| own.ty() == length.ty()) {
            let low = number.op(Op::Le).call(&[&number.numeral(&0.into())?, index])?;
            let high = number.op(Op::Lt).call(&[index, &length])?;
            bounds.push(if number == Number::Nat { high } else { low.and(&high)? });
        }
        for (place, first) in bounds.iter().enumerate().take(MOST_VARIED) {
            found.push(first.clone());
            for second in &bounds[..place] {
                found.push(connective::conjunction(
                    &[second.conjuncts(), first.conjuncts()].concat(),
                )?);
            }
        }
    }
    Ok(found)
}

/// Instances of the lemmas that are named after a function in `claims`, and speak of a call of it.
pub fn lemmas(env: &Env, claims: &[Term]) -> Result<Vec<Term>> {
    let whole = connective::conjunction(claims)?;
    let is_call = |term: &&Term| {
        term.loose() == 0 && term.ty().as_fun().is_none() && term.variable_bits() != 0
    };
    let is_known =
        |head: &Const| number::operator(head).is_some() || head.name().starts_with("word.");
    let calls =
        whole.subterms().filter(is_call).filter(|term| matches!(term.formula(), Formula::Atom));
    let calls: Vec<_> = calls.filter_map(|call| Some((call, call.head().as_const()?))).collect();
    let mut instances = Vec::new();
    for (call, head) in calls.into_iter().filter(|(_, head)| !is_known(head)).take(MOST_TERMS) {
        let prefix = format!("{}_", head.name());
        for entry in env
            .entries()
            .filter(|entry| entry.space() == Space::Fact && entry.name().starts_with(&prefix))
        {
            let fact = entry.fact()?;
            let (variables, claim) = fact.stripped()?;
            let conclusion = claim.strip_imp().1;
            let mut found = Match::new(variables, &[]);
            let pattern = conclusion.as_eq().map_or(conclusion, |(left, _)| left);
            if found.extend(pattern, call) && found.unsolved().next().is_none() {
                let is_proved = holm_logic::axioms::assumptions(&fact.thm()?).is_empty();
                instances.extend(found.term(claim).ok().filter(|_| is_proved));
            }
        }
    }
    instances.truncate(MOST_LEMMAS);
    Ok(instances)
}
