//! The lemmas of natural deduction, proved from the connectives' definitions.
//!
//! Each derived rule in `rule.rs` is an instance of one of these, with its hypotheses proved.

use std::cell::OnceCell;
use std::slice::from_ref;

use crate::connective::{self, falsity, select, truth};
use crate::conv::{self, unfold};
use crate::{ConstExt, Derived, Fact, Propositional, Result, Term, TermExt, Thm, Type, axioms};

/// A theorem and the variables to instantiate in it.
#[derive(Clone)]
pub(crate) struct Schema {
    variables: Vec<Term>,
    theorem: Thm,
}

impl Schema {
    fn new(variables: &[&Term], theorem: Thm) -> Self {
        Self { variables: variables.iter().copied().cloned().collect(), theorem }
    }

    pub fn at(&self, values: &[&Term]) -> Result<Thm> {
        crate::fact::instantiate(&self.theorem, &self.variables, Vec::new(), values)
    }

    /// The instance at `values`, with hypotheses proved by `premises`.
    pub fn apply(&self, values: &[&Term], premises: &[&Thm]) -> Result<Thm> {
        Ok(premises.iter().fold(self.at(values)?, |theorem, premise| theorem.prove_hyp(premise)))
    }
}

macro_rules! base_lemmas {
    ($($(#[$sequent:meta])* $name:ident,)*) => {
        pub(crate) struct Base { $($(#[$sequent])* pub $name: Schema,)* }

        impl Base {
            /// Each lemma under a hidden name, for certificates to cite.
            fn facts(&self) -> Vec<(&'static str, Fact)> {
                let fact = |schema: &Schema| Fact::new(schema.variables.clone(), schema.theorem.clone());
                vec![$((concat!("_logic.", stringify!($name)), fact(&self.$name)),)*]
            }
        }
    };
}

base_lemmas! {
    /// `⊢ true`
    truth,
    /// `p, q ⊢ p /\ q`
    and,
    /// `p /\ q ⊢ p`
    left,
    /// `p /\ q ⊢ q`
    right,
    /// `p -> q, p ⊢ q`
    mp,
    /// `⊢ ((p /\ q) = p) = (p -> q)`
    imp,
    /// `forall P ⊢ P x`
    spec,
    /// `⊢ (P = fun x => true) = forall P`
    all,
    /// `P x ⊢ exists P`
    some,
    /// `exists P, forall x, P x -> q ⊢ q`
    choose,
    /// `p ⊢ p \/ q`
    or_left,
    /// `q ⊢ p \/ q`
    or_right,
    /// `p \/ q, p -> r, q -> r ⊢ r`
    cases,
    /// `false ⊢ p`
    ex_falso,
    /// `⊢ (p = false) = ~p`
    not,
    /// `~p, p ⊢ false`
    absurd,
    /// `⊢ (fun x => f x) = f`
    eta,
}

/// The lemmas that rest on choice, which are proved with the rules that [`Base`] gives.
pub(crate) struct Classical {
    /// `exists P ⊢ P (select P)`
    pub chosen: Schema,
    /// `⊢ p \/ ~p`
    pub excluded_middle: Schema,
    /// `⊢ (~p = false) = p`
    pub by_contradiction: Schema,
}

thread_local! {
    static BASE: Base = prove_base().expect("the base lemmas are proved");
    static CLASSICAL: OnceCell<Classical> = const { OnceCell::new() };
}

#[inline]
pub(crate) fn with<R>(body: impl FnOnce(&Base) -> R) -> R {
    BASE.with(body)
}

pub(crate) fn with_classical<R>(body: impl FnOnce(&Classical) -> R) -> R {
    let prove = || prove_classical().expect("the classical lemmas are proved");
    CLASSICAL.with(|lemmas| body(lemmas.get_or_init(prove)))
}

fn propositions() -> [Term; 3] {
    ["p", "q", "r"].map(|name| Term::var(name, &Type::bool()))
}

fn predicate_and_element() -> (Term, Term) {
    let a = Type::var("a");
    (Term::var("p", &Type::fun(&a, &Type::bool())), Term::var("x", &a))
}

/// Reduces the redexes on both sides of an equation.
fn reduce_sides(equation: &Thm) -> Result<Thm> {
    let (left, right) = equation.sides()?;
    let reduce = |side| conv::equation(side, conv::beta_normalize(side)?);
    Ok(reduce(left)?.sym()?.trans(equation)?.trans(&reduce(right)?)?)
}

fn prove_base() -> Result<Base> {
    let ([p, q, r], (set, x)) = (propositions(), predicate_and_element());
    let assume = |claim: &Term| -> Result<Thm> { Ok(Thm::assume(claim)?) };
    let opened = |claim: &Term| -> Result<Thm> { Ok(unfold(claim)?.eq_mp(&assume(claim)?)?) };
    let folded =
        |claim: &Term, body: &Thm| -> Result<Thm> { Ok(unfold(claim)?.sym()?.eq_mp(body)?) };

    let trivial = folded(&truth(), &Thm::refl(&Term::abs(&p, &p)?)?)?;
    let is_true = |theorem: &Thm| -> Result<Thm> { Ok(theorem.deduct_antisym(&trivial)?) };
    let holds = |equation: &Thm| -> Result<Thm> { Ok(equation.sym()?.eq_mp(&trivial)?) };

    let both = p.and(&q)?;
    let f = Term::var("f", &Type::fun(p.ty(), &Type::fun(p.ty(), p.ty())));
    let pairs = is_true(&assume(&p)?)?.ap_term(&f)?.app(&is_true(&assume(&q)?)?)?.abs(&f)?;
    let and = Schema::new(&[&p, &q], folded(&both, &pairs)?);
    let project = |part: &Term| -> Result<Schema> {
        let selector = Term::abs_all(&[p.clone(), q.clone()], part)?;
        Ok(Schema::new(&[&p, &q], holds(&reduce_sides(&opened(&both)?.ap_thm(&selector)?)?)?))
    };
    let (left, right) = (project(&p)?, project(&q)?);

    let follows = opened(&p.implies(&q)?)?.sym()?.eq_mp(&assume(&p)?)?;
    let mp = Schema::new(&[&p, &q], right.theorem.prove_hyp(&follows));
    let imp = Schema::new(&[&p, &q], unfold(&p.implies(&q)?)?.sym()?);
    let discharge = |premise: &Term, theorem: &Thm| {
        crate::rule::discharge([&and, &left, &imp], premise, theorem)
    };
    let detach = |implication: &Thm, premise: &Term, conclusion: &Term| {
        mp.apply(&[premise, conclusion], &[implication])
    };

    let every = connective::with(|c| c.forall.call(&[&set]))?;
    let spec = Schema::new(&[&set, &x], holds(&reduce_sides(&opened(&every)?.ap_thm(&x)?)?)?);
    let all = Schema::new(&[&set], unfold(&every)?.sym()?);
    let generalize = |variable: &Term, theorem: &Thm| {
        crate::rule::generalize(&all, variable, &is_true(theorem)?)
    };
    let specialize = |theorem: &Thm, value: &Term| crate::rule::specialize(&spec, theorem, value);

    let (any, member) = (connective::with(|c| c.exists.call(&[&set]))?, set.app(&x)?);
    let any_gives_q = connective::forall(from_ref(&x), &member.implies(&q)?)?;
    let gives_q = detach(&specialize(&assume(&any_gives_q)?, &x)?, &member, &q)?;
    let some = folded(&any, &generalize(&q, &discharge(&any_gives_q, &gives_q)?)?)?;
    let choose = detach(&specialize(&opened(&any)?, &q)?, &any_gives_q, &q)?;

    let (either, p_gives_r, q_gives_r) = (p.or(&q)?, p.implies(&r)?, q.implies(&r)?);
    let disjoin = |part: &Term| -> Result<Schema> {
        let by_cases = discharge(&p_gives_r, &discharge(&q_gives_r, &mp.at(&[part, &r])?)?)?;
        Ok(Schema::new(&[&p, &q], folded(&either, &generalize(&r, &by_cases)?)?))
    };
    let given_p = detach(&specialize(&opened(&either)?, &r)?, &p_gives_r, &q_gives_r.implies(&r)?)?;
    let cases = detach(&given_p, &q_gives_r, &r)?;

    let ex_falso = specialize(&opened(&falsity())?, &p)?;
    let absurd = detach(&opened(&p.not()?)?, &p, &falsity())?;
    let is_false = assume(&p.equals(&falsity())?)?.eq_mp(&assume(&p)?)?;
    let negated = folded(&p.not()?, &discharge(&p, &is_false)?)?;
    let not = ex_falso.deduct_antisym(&absurd)?.deduct_antisym(&negated)?;

    let extensionality = axioms::with(|axioms| Thm::axiom(&axioms.extensionality))?;
    let function = Term::var("f", &Type::fun(x.ty(), &Type::var("b")));
    Ok(Base {
        eta: Schema::new(&[&function], specialize(&extensionality, &function)?),
        or_left: disjoin(&p)?,
        or_right: disjoin(&q)?,
        some: Schema::new(&[&set, &x], some),
        choose: Schema::new(&[&set, &q], choose),
        cases: Schema::new(&[&p, &q, &r], cases),
        ex_falso: Schema::new(&[&p], ex_falso),
        not: Schema::new(&[&p], not),
        absurd: Schema::new(&[&p], absurd),
        truth: Schema::new(&[], trivial),
        and,
        left,
        right,
        mp,
        imp,
        spec,
        all,
    })
}

/// `⊢ p x -> p (select p)`
fn select_intro(set: &Term, x: &Term) -> Result<Thm> {
    axioms::with(|axioms| Thm::axiom(&axioms.choice))?.spec_all(&[set, x])
}

fn prove_classical() -> Result<Classical> {
    let ([p, b, _], (set, x)) = (propositions(), predicate_and_element());
    let each = select_intro(&set, &x)?.generalize(&x)?;
    let chosen = with(|base| base.choose.apply(&[&set, &set.app(&select(&set)?)?], &[&each]))?;
    let chosen = Schema::new(&[&set], chosen);

    // Diaconescu: choose from `b \/ p` and from `~b \/ p`. If `p` holds, the choices are one.
    let (not_p, given_p) = (p.not()?, Thm::assume(&p)?);
    let not_false = Thm::assume(&falsity())?.not_intro(&falsity())?;
    let choose = |literal: &Term, value: &Term, proof: &Thm| -> Result<Thm> {
        let claim = connective::exists(from_ref(&b), &literal.or(&p)?)?;
        let predicate = Term::abs(&b, &literal.or(&p)?)?;
        let exists = proof.or_left(&p)?.exists_intro(&claim, value)?;
        chosen.apply(&[&predicate], &[&exists])?.convert(conv::beta_head)
    };
    let (first, second) =
        (choose(&b, &truth(), &Thm::truth())?, choose(&b.not()?, &falsity(), &not_false)?);
    let same_sets = given_p.or_right(&b)?.deduct_antisym(&given_p.or_right(&b.not()?)?)?.abs(&b)?;
    let chooser = select(same_sets.lhs()?)?.head().clone();
    let same_choice = same_sets.ap_term(&chooser)?;
    let (u, v) = same_choice.sides()?;
    let clash = Thm::assume(&v.not()?)?.contradict(&same_choice.eq_mp(&Thm::assume(u)?)?)?;
    let (yes, no) = (given_p.or_left(&not_p)?, clash.not_intro(&p)?.or_right(&p)?);
    let excluded_middle = first.or_cases(&second.or_cases(&no, &yes)?, &yes)?;

    let given_not_p = Thm::assume(&not_p)?;
    let absurd = Thm::assume(&not_p.equals(&falsity())?)?.eq_mp(&given_not_p)?;
    let forward = excluded_middle.or_cases(&given_p, &absurd.ex_falso(&p)?)?;
    let backward = given_not_p.contradict(&given_p)?.refutes(&not_p)?;
    Ok(Classical {
        chosen,
        excluded_middle: Schema::new(&[&p], excluded_middle),
        by_contradiction: Schema::new(&[&p], backward.deduct_antisym(&forward)?),
    })
}

/// The facts that every library starts from.
pub(crate) fn facts() -> Result<Vec<(&'static str, Fact)>> {
    let fact = |schema: &Schema| Fact::new(schema.variables.clone(), schema.theorem.clone());
    let (set, x) = predicate_and_element();
    let [c, a, b] =
        [("c", &Type::bool()), ("a", x.ty()), ("b", x.ty())].map(|(n, t)| Term::var(n, t));
    let ite = unfold(&connective::ite(&c, &a, &b)?)?;
    let infinity = axioms::infinity()?;
    let mut facts = with(Base::facts);
    facts.push(("eta", with(|base| fact(&base.eta))));
    with_classical(|classical| {
        facts.push(("_logic.chosen", fact(&classical.chosen)));
        facts.push(("_logic.by_contradiction", fact(&classical.by_contradiction)));
        facts.push(("excluded_middle", fact(&classical.excluded_middle)));
    });
    facts.push(("select_intro", Fact::new(vec![set.clone(), x.clone()], select_intro(&set, &x)?)));
    facts.push(("infinity", Fact::new(Vec::new(), infinity)));
    facts.push(("ite_def", Fact::new(vec![c, a, b], ite)));
    Ok(facts)
}
