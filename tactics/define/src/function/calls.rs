//! Finds the recursive calls, and proves that a body depends on the functions only through them.
//!
//! Each function has a twin. The walk equates the body that calls the twins with the body itself,
//! and where it meets a call it assumes that twin and function agree there.

use holm_data::{Split, replace_subject};
use holm_logic::Space;
use holm_logic::matching::Match;
use holm_logic::prelude::*;

use super::Definition;
use super::equations::split_depth;
use crate::deduce::{self, Induction};
use crate::equate::{beta, paired, substitute, substituted};

lemmas! {
    AND_CONG = "_wf.and_cong";
    OR_CONG = "_wf.or_cong";
    IMP_CONG = "_wf.imp_cong";
}

/// What entering a branch or a binder adds to the scope.
#[derive(Clone)]
pub(crate) struct Step {
    pub variables: Vec<Term>,
    pub conditions: Vec<Term>,
    /// Whether a condition `x = t` says what the variable `x` is, as in a `match` or a `let`.
    pub binds: bool,
}

impl Step {
    /// The step into a branch of `split`.
    pub fn into_branch(split: &Split, branch: usize) -> Self {
        let branch = split.alternatives.branches[branch].clone();
        let binds = !matches!(split.kind, holm_data::SplitKind::If);
        Self { variables: branch.variables, conditions: vec![branch.condition], binds }
    }

    /// All the variables of `steps`, and all the conditions.
    pub fn flatten(steps: &[Self]) -> (Vec<Term>, Vec<Term>) {
        let variables = steps.iter().flat_map(|step| step.variables.iter().cloned());
        (
            variables.collect(),
            steps.iter().flat_map(|step| step.conditions.iter().cloned()).collect(),
        )
    }
}

/// A scope in which the variables that it defines have been replaced by their values.
pub(crate) struct Settled {
    /// The parameters and the scope's variables that are left.
    pub variables: Vec<Term>,
    /// What else is known, in terms of those.
    pub conditions: Vec<Term>,
    equations: Vec<Thm>,
    /// The `conditions`, from the scope's own.
    proofs: Vec<Thm>,
}

impl Settled {
    pub fn new(parameters: &[Term], steps: &[Step]) -> Result<Self> {
        let (mut variables, mut equations, mut kept) =
            (parameters.to_vec(), Vec::new(), Vec::new());
        for step in steps {
            let start = variables.len();
            variables.extend_from_slice(&step.variables);
            for condition in &step.conditions {
                let known = substitute(&equations, condition)?.eq_mp(&Thm::assume(condition)?)?;
                let sides = known.sides().ok().filter(|(x, t)| step.binds && !t.has_free(x));
                let Some(place) = sides.and_then(|(x, _)| variables.iter().position(|v| v == x))
                else {
                    kept.push(known);
                    continue;
                };
                // The fields of a pattern take the place of the variable that it matched.
                let fields = if place < start {
                    variables.split_off(start.min(variables.len()))
                } else {
                    Vec::new()
                };
                variables.splice(place..=place, fields);
                equations.push(known);
            }
        }
        let settle = |known: &Thm| Ok(substitute(&equations, known.concl())?.eq_mp(known)?);
        let proofs = kept.iter().map(settle).collect::<Result<Vec<Thm>>>()?;
        let conditions = proofs.iter().map(|proof| proof.concl().clone()).collect();
        Ok(Self { variables, conditions, equations, proofs })
    }

    /// `term` with the variables replaced.
    pub fn settle(&self, term: &Term) -> Result<Term> {
        substituted(&self.equations, term)
    }

    /// Derives `claim` in the scope itself, from a proof of it as settled.
    pub fn restore(&self, claim: &Term, proof: Thm) -> Result<Thm> {
        Ok(substitute(&self.equations, claim)?.sym()?.eq_mp(&deduce::cut(proof, &self.proofs))?)
    }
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
        let mut proofs = Vec::new();
        for branch in 0..split.alternatives.branches.len() {
            let (left, right) = (split.reduce(twin, branch)?, split.reduce(term, branch)?);
            let same =
                self.within(Step::into_branch(split, branch), left.rhs()?, right.rhs()?, inside)?;
            proofs.push(left.trans(&same)?.trans(&right.sym()?)?);
        }
        Ok(same_subject.trans(&split.alternatives.join(&twin.equals(term)?, &proofs)?)?)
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
