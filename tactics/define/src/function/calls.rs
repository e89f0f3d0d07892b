//! Finds the recursive calls, and proves that a body depends on the functions only through them.
//!
//! Each function has a twin. The walk equates the body that calls the twins with the body itself,
//! and where it meets a call it assumes that twin and function agree there.

use holm_data::{Branch, Split, replace_subject};
use holm_logic::Space;
use holm_logic::matching::Match;
use holm_logic::prelude::*;

use super::Definition;
use super::equations::split_depth;
use super::scope::Step;
use crate::deduce::{self, Induction};
use crate::equate::{applied, beta, paired};

lemmas! {
    AND_CONG = "_wf.and_cong";
    OR_CONG = "_wf.or_cong";
    IMP_CONG = "_wf.imp_cong";
}

/// A recursive call. Functions go by their number.
pub(crate) struct Call {
    pub caller: usize,
    pub callee: usize,
    pub arguments: Vec<Term>,
    /// The way from the top of the body to the call.
    pub scope: Vec<Step>,
    /// How many of those steps are the splits at the top, which make the cases of the induction.
    pub spine: usize,
}

pub(super) struct Calls {
    pub calls: Vec<Call>,
    pub twins: Vec<Term>,
    pub motives: Vec<Term>,
    /// Variables that no scope may use again.
    pub reserved: Vec<Term>,
    /// For each function, `body[twins] = body`, given that they agree at its calls.
    pub congruences: Vec<Thm>,
}

impl Calls {
    pub fn find(env: &Env, definitions: &[Definition]) -> Result<Self> {
        let functions: Vec<Term> =
            definitions.iter().map(|definition| definition.function.clone()).collect();
        let mut reserved = functions.clone();
        for Definition { parameters, body, measures, .. } in definitions {
            let outer = measures.iter().chain([body]).flat_map(Term::free_vars);
            reserved.extend(outer.filter(|variable| {
                !parameters.contains(variable) && !functions.contains(variable)
            }));
        }
        let parameters = definitions.iter().map(|definition| &definition.parameters[..]);
        let taken = [reserved.clone(), parameters.clone().flatten().cloned().collect()].concat();
        let twins: Vec<Term> =
            functions.iter().map(|f| Term::var(format!("{f:?} twin"), f.ty())).collect();
        let motives = Induction::motives(parameters, &taken);
        reserved.extend_from_slice(&motives);
        let mut walk = Walk {
            env,
            definitions,
            caller: 0,
            taken: Vec::new(),
            scope: Vec::new(),
            calls: Vec::new(),
            assumed: Set::default(),
            splits: Map::default(),
        };
        let mut congruences = Vec::new();
        for (caller, Definition { parameters, body, .. }) in definitions.iter().enumerate() {
            (walk.caller, walk.taken) = (caller, [&reserved[..], parameters].concat());
            walk.assumed.clear();
            let twin = body.subst(&[], &paired(&functions, &twins))?;
            congruences.push(walk.equate(&twin, body, Place::Spine(split_depth(env, body)))?);
        }
        Ok(Self { calls: walk.calls, twins, motives, reserved, congruences })
    }
}

#[derive(Clone, Copy)]
enum Place {
    /// Among the splits at the top, of which this many more levels count.
    Spine(usize),
    /// Below this many of them.
    Below(usize),
}

struct Walk<'a> {
    env: &'a Env,
    definitions: &'a [Definition],
    caller: usize,
    taken: Vec<Term>,
    scope: Vec<Step>,
    calls: Vec<Call>,
    assumed: Set<(Term, usize)>,
    splits: Map<Term, (Vec<Term>, Thm)>,
}

impl Walk<'_> {
    fn within(&mut self, step: Step, twin: &Term, term: &Term, place: Place) -> Result<Thm> {
        let outer = self.taken.len();
        self.taken.extend_from_slice(&step.variables);
        self.scope.push(step);
        let same = self.equate(twin, term, place);
        self.scope.pop();
        self.taken.truncate(outer);
        same
    }

    /// `⊢ twin = term`
    fn equate(&mut self, twin: &Term, term: &Term, place: Place) -> Result<Thm> {
        if twin == term {
            return Ok(Thm::refl(term)?);
        }
        interrupt::check()?;
        let spine = if let Place::Below(spine) = place { spine } else { self.scope.len() };
        let below = Place::Below(spine);
        if let Some(split) = Split::of(self.env, term, &self.taken)? {
            let inside =
                if let Place::Spine(left @ 1..) = place { Place::Spine(left - 1) } else { below };
            return self.branches(&split, twin, term, [below, inside]);
        }
        let (head, arguments) = term.spine();
        let callee = self.definitions.iter().position(|definition| definition.function == *head);
        let arity = callee.map(|callee| self.definitions[callee].parameters.len());
        if let Some(callee) = callee.filter(|_| arity == Some(arguments.len())) {
            return self.call(callee, twin, term, spine);
        } else if head.as_abs().is_some() && !arguments.is_empty() {
            let (left, right) = (beta(twin)?, beta(term)?);
            return Ok(left
                .trans(&self.equate(left.rhs()?, right.rhs()?, below)?)?
                .trans(&right.sym()?)?);
        } else if term.as_abs().is_some() || arity.is_some_and(|arity| arity > arguments.len()) {
            let x = conv::argument_for(term, &self.taken)?;
            let step = Step { variables: vec![x.clone()], conditions: Vec::new(), binds: false };
            return self.within(step, &twin.app(&x)?, &term.app(&x)?, below)?.extensionality();
        } else if let Some(instance) = self.congruence_rule(twin, term)? {
            return self.premises(instance, below);
        }
        let (Some((f, x)), Some((g, y))) = (twin.as_app(), term.as_app()) else {
            fail!("{} differs from {}", twin, term);
        };
        Ok(self.equate(f, g, below)?.app(&self.equate(x, y, below)?)?)
    }

    fn branches(
        &mut self,
        split: &Split,
        twin: &Term,
        term: &Term,
        [below, inside]: [Place; 2],
    ) -> Result<Thm> {
        let subject = self.equate(twin.spine().1[0], &split.subject, below)?;
        let same_subject = replace_subject(twin, &subject)?;
        let twin = same_subject.rhs()?;
        if twin == term {
            return Ok(same_subject);
        }
        let (variables, rule) = self.split_congruence(term)?;
        let (twins, parts) = (twin.spine().1, term.spine().1);
        let values: Vec<Term> = parts.iter().chain(&twins[1..]).copied().cloned().collect();
        let mut same = rule.subst(&[], &paired(&variables, &values))?;
        for (number, branch) in split.alternatives.branches.iter().enumerate() {
            let enter =
                |parts: &[&Term]| applied(&Thm::refl(parts[number + 1])?, &branch.variables);
            let agree = if twins[number + 1] == parts[number + 1] {
                Thm::refl(&parts[number + 1].apply(&branch.variables)?)?
            } else {
                let (left, right) = (enter(&twins)?, enter(&parts)?);
                let step = Step::into_branch(split, number);
                left.trans(&self.within(step, left.rhs()?, right.rhs()?, inside)?)?
                    .trans(&right.sym()?)?
            };
            let condition = std::slice::from_ref(&branch.condition);
            same = same.prove_hyp(&deduce::close(&branch.variables, condition, &agree)?);
        }
        Ok(same_subject.trans(&same)?)
    }

    /// Variables for the arguments of this split and for the twin's branches, and the theorem that
    /// the two are equal, assuming that each branch agrees under its condition. Proving that is
    /// quadratic in the branches, so it is done once.
    fn split_congruence(&mut self, term: &Term) -> Result<(Vec<Term>, Thm)> {
        let (head, arguments) = term.spine();
        if let Some(known) = self.splits.get(head) {
            return Ok(known.clone());
        }
        let generic =
            |(place, argument): (usize, &&Term)| Term::var(format!("part {place}"), argument.ty());
        let variables: Vec<Term> =
            arguments.iter().chain(&arguments[1..]).enumerate().map(generic).collect();
        let (own, twins) = variables.split_at(arguments.len());
        let (twin, term) = (head.app(&own[0])?.apply(twins)?, head.apply(own)?);
        let Some(split) = Split::of(self.env, &term, &[])? else { fail!("{} has no cases", term) };
        let mut proofs = Vec::new();
        for (number, Branch { variables, condition }) in
            split.alternatives.branches.iter().enumerate()
        {
            let (left, right) = (split.reduce(&twin, number)?, split.reduce(&term, number)?);
            let agree = deduce::rule(
                variables,
                std::slice::from_ref(condition),
                &left.rhs()?.equals(right.rhs()?)?,
            )?;
            let here =
                deduce::follow(&Thm::assume(&agree)?, variables, &[Thm::assume(condition)?])?;
            proofs.push(left.trans(&here)?.trans(&right.sym()?)?);
        }
        let rule = split.alternatives.join(&twin.equals(&term)?, &proofs)?;
        Ok(self.splits.entry(head.clone()).or_insert((variables, rule)).clone())
    }

    fn call(&mut self, callee: usize, twin: &Term, term: &Term, spine: usize) -> Result<Thm> {
        let ((head, theirs), (_, arguments)) = (twin.spine(), term.spine());
        let mut same = Thm::refl(head)?;
        for (twin, argument) in theirs.into_iter().zip(&arguments) {
            same = same.app(&self.equate(twin, argument, Place::Below(spine))?)?;
        }
        let (variables, conditions) = Step::flatten(&self.scope);
        let agree = deduce::rule(&variables, &conditions, &same.rhs()?.equals(term)?)?;
        let here =
            deduce::follow(&Thm::assume(&agree)?, &variables, &deduce::assume_all(&conditions)?)?;
        if self.assumed.insert((agree, spine)) {
            let arguments = arguments.into_iter().cloned().collect();
            self.calls.push(Call {
                caller: self.caller,
                callee,
                arguments,
                scope: self.scope.clone(),
                spine,
            });
        }
        Ok(same.trans(&here)?)
    }

    /// The instance `premises -> twin = term` of the fact `c_cong`, for a term `c a1 .. an`.
    fn congruence_rule(&self, twin: &Term, term: &Term) -> Result<Option<Thm>> {
        let named = |head: &Const| {
            let name = format!("{}_cong", head.name());
            self.env.companion(self.env.constant_entry(head)?, Space::Fact, &name)?.fact().ok()
        };
        let rule = match term.formula() {
            Formula::And(..) => Some(AND_CONG.fact()?),
            Formula::Or(..) => Some(OR_CONG.fact()?),
            Formula::Imp(..) => Some(IMP_CONG.fact()?),
            Formula::Atom => term.head().as_const().and_then(named),
            _ => None,
        };
        let Some(rule) = rule else { return Ok(None) };
        let (variables, body) = rule.stripped()?;
        let Some((left, right)) = body.strip_imp().1.as_eq() else { return Ok(None) };
        let mut found = Match::new(variables, &[]);
        if !(found.extend(left, twin) && found.extend(right, term)) {
            return Ok(None);
        }
        let (types, terms) = found.substitution()?;
        Ok(Some(rule.rule(0)?.subst(&types, &terms)?))
    }

    /// Proves each premise `forall xs, conditions -> a = b` of a congruence rule.
    fn premises(&mut self, mut rule: Thm, place: Place) -> Result<Thm> {
        while let Some((premise, _)) = rule.concl().as_imp() {
            let (variables, body) = premise.strip_forall(&self.taken)?;
            let (conditions, equation) = body.strip_imp();
            let conditions: Vec<Term> = conditions.into_iter().cloned().collect();
            let Some((twin, term)) = equation.as_eq() else {
                fail!("the premise {} of a congruence rule is not an equation", premise);
            };
            let step =
                Step { variables: variables.clone(), conditions: conditions.clone(), binds: true };
            let same = self.within(step, twin, term, place)?;
            rule = rule.mp(&deduce::close(&variables, &conditions, &same)?)?;
        }
        Ok(rule)
    }
}
