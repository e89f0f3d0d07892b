//! The condition generator. It runs a program on symbols, forwards, and collects obligations. Each
//! step also says how the kernel gets its weakest precondition, backwards, so none of it is trusted.

mod loops;

use holm_logic::prelude::*;

use super::meaning::{function, tuple};
use super::obligation::Obligation;
use super::path::{CHECKED, Path};
use super::rules::*;
use super::{Branch, Call, Claim, Duty, Program, Statement, at, name_of};

/// Makes a theorem from those of the obligations.
type Proof = Box<dyn FnOnce(&[Thm]) -> Result<Thm>>;

/// Makes `wp command post exit state` from the obligations' theorems, `post`, and the theorem that
/// `post` holds of the state after the command, if its end can be reached.
type Step = Box<dyn FnOnce(&[Thm], &Term, Option<Thm>) -> Result<Thm>>;

/// What is known after a command, if its end can be reached, and its [`Step`].
type Passage = (Option<Path>, Step);

/// A program's obligations, and how its theorem follows from theirs.
pub(crate) struct Conditions {
    pub obligations: Vec<Obligation>,
    proof: Proof,
}

impl Conditions {
    /// The conditions under which `program` meets its contract.
    pub fn of(program: &Program) -> Result<Self> {
        let (meaning, gives) = (program.meaning()?, program.gives()?);
        let [body, result] = parts(&meaning)?;
        let exit = MEETS.call(&[&result, &gives])?;
        let (obligations, counts) = Default::default();
        let mut generator =
            Generator { program, exit: exit.clone(), obligations, counts, versions: 0 };
        let state: Vec<Term> = program.variables.iter().map(|own| generator.version(own)).collect();
        let path = Path {
            state: state.clone(),
            versions: state.iter().cloned().collect(),
            facts: program.requires.iter().map(|fact| ("pre", fact.clone())).collect(),
            loops: im::Vector::new(),
        };
        let (end, step) = generator.block(&program.body, &body, path)?;
        let last = end.map(|path| generator.leave(&path)).transpose()?;
        let (constant, program) = (program.constant()?, program.clone());
        let proof = move |proved: &[Thm]| {
            let wp = step(proved, &exit, last.map(|last| last(proved)).transpose()?)?;
            let always =
                for_any_tuple(&state, &wp, |start| WP.call(&[&body, &exit, &exit, start]))?;
            let correct = PROCEDURE_CORRECT.apply(&[&body, &result, &gives], &[&always])?;
            let unfold = |equation: Thm, parameter| {
                let applied = equation.ap_thm(parameter)?;
                Ok::<_, Error>(applied.trans(&Thm::beta(applied.rhs()?)?)?)
            };
            let folded =
                program.parameters.iter().try_fold(constant.definition()?, unfold)?.sym()?;
            let correct =
                folded.ap_term(correct.concl().head())?.ap_thm(&gives)?.eq_mp(&correct)?;
            program.requires.iter().try_rfold(correct, |theorem, fact| theorem.discharge(fact))
        };
        Ok(Self { obligations: generator.obligations, proof: Box::new(proof) })
    }

    /// The program's theorem, given one for each obligation's goal.
    pub fn conclude(self, theorems: &[Thm]) -> Result<Thm> {
        let restored = self.obligations.iter().zip(theorems);
        let restored =
            restored.map(|(obligation, theorem)| theorem.subst(&[], &obligation.versions));
        (self.proof)(&restored.collect::<Result<Vec<_>, _>>()?)
    }
}

/// The arguments of a command's constant.
fn parts<const N: usize>(command: &Term) -> Result<[Term; N]> {
    let (_, parts) =
        command.as_call().ok_or_else(|| error!("{} is not the command that is due", command))?;
    Ok(parts.map(Term::clone))
}

fn reached(theorem: Option<Thm>) -> Result<Thm> {
    theorem.ok_or_else(|| error!("nothing is proved of the state after a command"))
}

/// `theorem`, no longer assuming what `proofs` prove.
fn without(theorem: Thm, proofs: &[Thm]) -> Thm {
    proofs.iter().rfold(theorem, |theorem, proof| theorem.prove_hyp(proof))
}

fn all(proofs: Vec<Proof>, proved: &[Thm]) -> Result<Vec<Thm>> {
    proofs.into_iter().map(|proof| proof(proved)).collect()
}

/// A command in a state.
struct Place {
    command: Term,
    exit: Term,
    state: Term,
}

impl Place {
    /// A rule whose variables are the command's parts, `post`, `exit`, the state, and `others`.
    fn apply(
        &self,
        rule: &library::Lemma,
        post: &Term,
        others: &[&Term],
        premises: &[&Thm],
    ) -> Result<Thm> {
        let values =
            [&self.command.spine().1[..], &[post, &self.exit, &self.state], others].concat();
        rule.apply(&values, premises)
    }

    /// The rule of `if` or `while`, given the value of its test and a theorem for each answer.
    fn split(
        &self,
        rule: &library::Lemma,
        post: &Term,
        test: &Thm,
        yes: &Thm,
        no: &Thm,
    ) -> Result<Thm> {
        let value = test.rhs()?;
        self.apply(
            rule,
            post,
            &[value],
            &[test, &yes.discharge(value)?, &no.discharge(&value.not()?)?],
        )
    }
}

struct Generator<'a> {
    program: &'a Program,
    /// What must hold of the state in which the program ends.
    exit: Term,
    obligations: Vec<Obligation>,
    /// How many obligations of each name there are.
    counts: Map<&'static str, usize>,
    versions: usize,
}

impl Generator<'_> {
    fn version(&mut self, variable: &Term) -> Term {
        self.versions += 1;
        Term::var(format!("{}#{}", name_of(variable), self.versions), variable.ty())
    }

    /// Gives each of `variables` a new version as its value.
    fn renew(&mut self, path: &mut Path, variables: &[Term]) -> Vec<Term> {
        let versions: Vec<Term> = variables.iter().map(|own| self.version(own)).collect();
        for (own, value) in self.program.variables.iter().zip(&mut path.state) {
            if let Some(place) = variables.iter().position(|variable| variable == own) {
                *value = versions[place].clone();
            }
        }
        path.versions.extend(versions.iter().cloned());
        versions
    }

    fn value(&self, term: &Term, path: &Path) -> Result<Term> {
        at(term, &self.program.variables, &path.state)
    }

    fn place(&self, command: &Term, path: &Path) -> Result<Place> {
        Ok(Place { command: command.clone(), exit: self.exit.clone(), state: tuple(&path.state)? })
    }

    /// Demands `claim` here, with an obligation for each conjunct.
    fn demand(&mut self, path: &Path, claim: &Claim) -> Result<Proof> {
        let value = self.value(&claim.term, path)?;
        let is_whole = claim.proof.is_some() || claim.duty.is_range();
        let (Some((left, right)), false) = (claim.term.as_and(), is_whole || path.knows(&value))
        else {
            return self.oblige(path, claim, &value);
        };
        let mut part = |term: &Term| {
            crate::stack::deeper(|| {
                self.demand(path, &Claim { term: term.clone(), ..claim.clone() })
            })
        };
        let (left, right) = (part(left)?, part(right)?);
        Ok(Box::new(move |proved| left(proved)?.and(&right(proved)?)))
    }

    /// Demands `value`, which is what `claim` says here.
    fn oblige(&mut self, path: &Path, claim: &Claim, value: &Term) -> Result<Proof> {
        if path.knows(value) {
            let known = Thm::assume(value)?;
            return Ok(Box::new(|_| Ok(known)));
        }
        interrupt::check()?;
        let (goal, versions) = path.goal(&self.program.parameters, value)?;
        let (word, place) = (claim.duty.word(), self.obligations.len());
        let count = self.counts.entry(word).or_default();
        *count += 1;
        let Claim { duty, term: claim, span, proof } = claim.clone();
        let (name, loops) = (format!("{word}{count}"), path.loops.clone());
        self.obligations.push(Obligation { name, duty, span, claim, goal, proof, versions, loops });
        Ok(Box::new(move |proved| Ok(proved[place].clone())))
    }

    /// Demands the postconditions, and proves `exit` of the state.
    fn leave(&mut self, path: &Path) -> Result<Proof> {
        let program = self.program;
        let proofs =
            program.ensures.iter().map(|claim| self.demand(path, claim)).collect::<Result<_>>()?;
        let ([result, gives], state) = (parts(&self.exit)?, tuple(&path.state)?);
        let given = reduce(&result, &path.state)?;
        let holds = reduce(&gives, &path.state[..program.results.len()])?;
        Ok(Box::new(move |proved| {
            let values = [&result, &gives, &state, given.rhs()?, holds.rhs()?];
            MEETS_INTRO.apply(&values, &[&given, &holds, &Thm::and_all(&all(proofs, proved)?)?])
        }))
    }

    fn block(&mut self, statements: &[Statement], command: &Term, path: Path) -> Result<Passage> {
        let (mut rest, mut path, mut steps) = (command.clone(), Some(path), Vec::new());
        for statement in statements {
            let Some(here) = path.take() else { break };
            let ([first, others], place) = (parts(&rest)?, self.place(&rest, &here)?);
            let (after, step) = self.statement(statement, &first, here)?;
            steps.push((place, others.clone(), step));
            (rest, path) = (others, after);
        }
        let end = path.as_ref().map(|path| self.place(&rest, path)).transpose()?;
        let step = move |proved: &[Thm], post: &Term, after: Option<Thm>| {
            let skip = |end: Place| end.apply(&WP_SKIP, post, &[], &[&reached(after)?]);
            let mut theorem = end.map(skip).transpose()?;
            for (place, others, step) in steps.into_iter().rev() {
                interrupt::check_now()?;
                let first = step(proved, &WP.call(&[&others, post, &place.exit])?, theorem)?;
                theorem = Some(place.apply(&WP_SEQ, post, &[], &[&first])?);
            }
            reached(theorem)
        };
        Ok((path, Box::new(step)))
    }

    fn statement(
        &mut self,
        statement: &Statement,
        command: &Term,
        mut path: Path,
    ) -> Result<Passage> {
        interrupt::check_now()?;
        let place = self.place(command, &path)?;
        // The value here of the command's first part, which is a function of the state.
        let first = command.spine().1.first().map(|part| reduce(part, &path.state)).transpose()?;
        let Some(first) = first else {
            let proof = self.leave(&path)?;
            return Ok((
                None,
                Box::new(move |proved, post, _| {
                    place.apply(&WP_LEAVE, post, &[], &[&proof(proved)?])
                }),
            ));
        };
        let value = first.rhs()?.clone();
        match statement {
            Statement::Assign { values, declares, .. } => {
                self.assign(values, *declares, place, first, path)
            }
            Statement::Check(claim) => {
                let proof = self.demand(&path, claim)?;
                if !path.knows(&value) {
                    let origin = if claim.duty == Duty::Assertion { "asserted" } else { CHECKED };
                    path = path.given(origin, value.clone());
                }
                let step = move |proved: &[Thm], post: &Term, after: Option<Thm>| {
                    let holds = proof(proved)?;
                    place.apply(
                        &WP_CHECK,
                        post,
                        &[&value],
                        &[&first, &holds, &reached(after)?.prove_hyp(&holds)],
                    )
                };
                Ok((Some(path), Box::new(step)))
            }
            Statement::Assume(_, span) => {
                let path =
                    path.given(if span.is_some() { "assumed" } else { "fits" }, value.clone());
                let step = move |_: &[Thm], post: &Term, after: Option<Thm>| {
                    place.apply(
                        &WP_SUPPOSE,
                        post,
                        &[&value],
                        &[&first, &reached(after)?.discharge(&value)?],
                    )
                };
                Ok((Some(path), Box::new(step)))
            }
            Statement::Havoc(variable, _) => {
                let targets = std::slice::from_ref(variable);
                let gives = function(targets, &connective::truth())?;
                let correct = ANYTHING_CORRECT.apply(&[&gives], &[&Thm::refl(&gives)?])?;
                self.store(targets, &gives, Box::new(|_| Ok(correct)), place, first, path)
            }
            Statement::Call(call) => self.call(call, place, first, path),
            Statement::If(branch) => self.branch(branch, place, first, path),
            Statement::While(own) => self.repeat(own, place, path),
            Statement::Return(_) => fail!("{} is no `return`", command),
        }
    }

    /// A `var` whose value is no atom gives that value its name. Other values are substituted.
    fn assign(
        &mut self,
        values: &[(Term, Term)],
        declares: bool,
        place: Place,
        next: Thm,
        before: Path,
    ) -> Result<Passage> {
        let (mut path, mut named) = (before.clone(), Vec::new());
        for (target, term) in values {
            let value = self.value(term, &before)?;
            if declares && value.as_var().is_none() && number::as_numeral(&value).is_none() {
                let version = self.renew(&mut path, std::slice::from_ref(target)).remove(0);
                path = path.given("value", version.equals(&value)?);
                named.push((version, value));
            } else if let Some(slot) = self.program.variables.iter().position(|own| own == target) {
                path.state[slot] = value;
            }
        }
        let step = move |_: &[Thm], post: &Term, after: Option<Thm>| {
            let same =
                named.iter().map(|(_, value)| Thm::refl(value)).collect::<Result<Vec<_>, _>>()?;
            let after = if named.is_empty() {
                reached(after)?
            } else {
                reached(after)?.subst(&[], &named)?
            };
            place.apply(&WP_ASSIGN, post, &[next.rhs()?], &[&next, &without(after, &same)])
        };
        Ok((Some(path), Box::new(step)))
    }

    fn call(&mut self, call: &Call, place: Place, run: Thm, path: Path) -> Result<Passage> {
        let mut proofs = Vec::new();
        for fact in &call.callee.requires {
            let claim = Claim::new(Duty::Precondition, call.instance(fact, &[])?, call.span);
            proofs.push(self.demand(&path, &claim)?);
        }
        let gives = self.value(&call.instance(&call.callee.gives()?, &[])?, &path)?;
        let (contract, types, callee) =
            (call.contract.clone(), call.types.clone(), run.rhs()?.clone());
        let correct = move |proved: &[Thm]| {
            let instance = contract.apply_at(types, &callee.spine().1, &[])?;
            all(proofs, proved)?.iter().try_fold(instance, |theorem, premise| theorem.mp(premise))
        };
        self.store(&call.targets, &gives, Box::new(correct), place, run, path)
    }

    /// Runs a procedure that is `correct` for `gives`, and stores its results in `targets`.
    fn store(
        &mut self,
        targets: &[Term],
        gives: &Term,
        correct: Proof,
        place: Place,
        run: Thm,
        mut path: Path,
    ) -> Result<Passage> {
        let (before, [_, store]) = (path.state.clone(), parts(&place.command)?);
        let results = self.renew(&mut path, targets);
        let (known, gives) = (reduce(gives, &results)?, gives.clone());
        for fact in known.rhs()?.conjuncts().into_iter().filter(|fact| !fact.is_true()) {
            path = path.given("called", fact.clone());
        }
        let step = move |proved: &[Thm], post: &Term, after: Option<Thm>| {
            let storing = reduce(&store, &results)?;
            let stored = storing.ap_thm(&place.state)?.trans(&reduce(storing.rhs()?, &before)?)?;
            let facts = known.eq_mp(&Thm::assume(known.lhs()?)?)?.conjuncts()?;
            let after = stored.sym()?.ap_term(post)?.eq_mp(&without(reached(after)?, &facts))?;
            let always = for_any_tuple(&results, &after.discharge(known.lhs()?)?, |whole| {
                gives.app(whole)?.implies(&post.app(&store.apply(&[whole, &place.state])?)?)
            })?;
            place.apply(&WP_CALL, post, &[run.rhs()?, &gives], &[&run, &correct(proved)?, &always])
        };
        Ok((Some(path), Box::new(step)))
    }

    /// Where both branches reach their ends, the paths are joined, so obligations do not multiply.
    fn branch(
        &mut self,
        branch: &Branch,
        place: Place,
        test: Thm,
        before: Path,
    ) -> Result<Passage> {
        let ([_, yes, no], value) = (parts(&place.command)?, test.rhs()?);
        let (yes_end, yes) =
            self.block(&branch.yes, &yes, before.clone().given("test", value.clone()))?;
        let (no_end, no) =
            self.block(&branch.no, &no, before.clone().given("test", value.not()?))?;
        let (path, join) = match (yes_end, no_end) {
            (Some(yes), Some(no)) => self
                .join(&branch.scope, before, [yes, no])
                .map(|(path, join)| (Some(path), Some(join)))?,
            (yes, no) => (yes.or(no), None),
        };
        let step = move |proved: &[Thm], post: &Term, after: Option<Thm>| {
            let [after_yes, after_no] = match join {
                Some(join) => join.part(&reached(after)?)?.map(Some),
                None => [after.clone(), after],
            };
            place.split(
                &WP_BRANCH,
                post,
                &test,
                &yes(proved, post, after_yes)?,
                &no(proved, post, after_no)?,
            )
        };
        Ok((path, Box::new(step)))
    }

    fn join(&mut self, scope: &[Term], mut path: Path, ends: [Path; 2]) -> Result<(Path, Join)> {
        let (known, versions, loops) = (path.facts.len(), path.versions.len(), path.loops.len());
        let variables = &self.program.variables;
        let slots = (0..variables.len()).filter(|&slot| {
            ends[0].state[slot] != ends[1].state[slot] || ends[0].state[slot] != path.state[slot]
        });
        let (slots, changed): (Vec<usize>, Vec<Term>) =
            slots.map(|slot| (slot, variables[slot].clone())).unzip();
        for end in &ends {
            path.versions.append(end.versions.skip(versions));
            path.loops.append(end.loops.skip(loops));
        }
        let joined = self.renew(&mut path, &changed);
        let side = |end: &Path| {
            let facts = end.facts.iter().skip(known).filter(|(origin, _)| *origin != CHECKED);
            let mut proofs =
                facts.map(|(_, fact)| Thm::assume(fact)).collect::<Result<Vec<_>, _>>()?;
            let mut claims: Vec<Term> = proofs.iter().map(|proof| proof.concl().clone()).collect();
            let values: Vec<_> = joined
                .iter()
                .cloned()
                .zip(slots.iter().map(|&slot| end.state[slot].clone()))
                .collect();
            for ((version, value), _) in
                values.iter().zip(&changed).filter(|(_, own)| scope.contains(own))
            {
                claims.push(version.equals(value)?);
                proofs.push(Thm::refl(value)?);
            }
            Ok::<_, Error>(Side {
                claim: connective::conjunction(&claims)?,
                values,
                proof: Thm::and_all(&proofs)?,
            })
        };
        let sides = [side(&ends[0])?, side(&ends[1])?];
        Ok((path.given("branch", sides[0].claim.or(&sides[1].claim)?), Join(sides)))
    }
}

/// One of two paths that were joined.
struct Side {
    /// What it adds to the facts, and that the new versions have its values.
    claim: Term,
    values: Vec<(Term, Term)>,
    /// The theorem of the claim at those values.
    proof: Thm,
}

struct Join([Side; 2]);

impl Join {
    /// From what holds on the joined path, derives the same on each side.
    fn part(&self, theorem: &Thm) -> Result<[Thm; 2]> {
        let [yes, no] = &self.0;
        let left = yes.proof.or_left(&no.claim.subst(&[], &yes.values)?)?;
        let right = no.proof.or_right(&yes.claim.subst(&[], &no.values)?)?;
        Ok([
            theorem.subst(&[], &yes.values)?.prove_hyp(&left),
            theorem.subst(&[], &no.values)?.prove_hyp(&right),
        ])
    }
}
