//! The arguments of several functions as values of one type: a sum of tuples.

use holm_data::Datatype;
use holm_logic::prelude::*;

use crate::equate::{beta, substitute};
use crate::slots::PAIR;

holm_logic::type_ops! { SUM = "sum"; }

pub(super) struct Packing {
    env: Env,
    pub ty: Type,
    /// Each function's parameters, of which it has at least one.
    parameters: Vec<Vec<Term>>,
    /// The sum of the tuples from each function on, but for the last.
    sums: Vec<Datatype>,
}

/// A pattern for each value that is yet to be split, and the theorem about those patterns.
#[derive(Clone)]
struct Row<'a> {
    patterns: Vec<Term>,
    values: Vec<(Term, Term)>,
    proof: &'a Thm,
}

fn tuple(items: &[Term]) -> Result<Term> {
    let Some((last, rest)) = items.split_last() else {
        fail!("a recursive function needs a parameter")
    };
    rest.iter().try_rfold(last.clone(), |right, left| PAIR.call(&[left, &right]))
}

fn datatype(env: &Env, ty: &Type) -> Result<Datatype> {
    Datatype::of(env, ty).ok_or_else(|| error!("{} is not a datatype here", ty))
}

impl Packing {
    pub fn new(env: &Env, parameters: Vec<Vec<Term>>) -> Result<Self> {
        let mut tuples = parameters.iter().map(|own| tuple(own)).collect::<Result<Vec<_>>>()?;
        let mut ty = tuples.pop().map_or_else(Type::bool, |last| last.ty().clone());
        let mut sums = Vec::new();
        for tuple in tuples.iter().rev() {
            ty = SUM.apply(&[tuple.ty(), &ty])?;
            sums.insert(0, datatype(env, &ty)?);
        }
        Ok(Self { env: env.clone(), ty, parameters, sums })
    }

    /// The value that stands for a call of `function`.
    pub fn pack(&self, function: usize, arguments: &[Term]) -> Result<Term> {
        let mut packed = tuple(arguments)?;
        for (level, sum) in self.sums.iter().enumerate().take(function + 1).rev() {
            packed = sum.construct(usize::from(level < function), &[packed])?;
        }
        Ok(packed)
    }

    /// [`Packing::pack`] on the function's own parameters.
    pub fn generic(&self, function: usize) -> Result<Term> {
        self.pack(function, &self.parameters[function])
    }

    /// The function on packed values that has these bodies, in terms of the parameters.
    pub fn dispatch(&self, bodies: &[Term]) -> Result<Term> {
        let case = |ty: &Type, branches: &[Term]| -> Result<Term> {
            let arguments = [&[Term::bound(0, ty)?], branches].concat();
            Ok(Term::lambda("x", ty, &datatype(&self.env, ty)?.case_constant()?.call(&arguments)?)?)
        };
        let mut branches = Vec::new();
        for (parameters, body) in self.parameters.iter().zip(bodies) {
            let mut branch = body.clone();
            for (place, parameter) in parameters.iter().enumerate().rev() {
                branch = Term::abs(parameter, &branch)?;
                if place + 1 < parameters.len() {
                    branch = case(tuple(&parameters[place..])?.ty(), &[branch])?;
                }
            }
            branches.push(branch);
        }
        let Some(last) = branches.pop() else { fail!("there is no function") };
        self.sums
            .iter()
            .zip(branches)
            .try_rfold(last, |rest, (sum, own)| case(sum.ty(), &[own, rest]))
    }

    /// `⊢ dispatch packed = body[arguments]`, where `packed` stands for a call of `function`.
    pub fn reduce(&self, dispatch: &Term, function: usize, packed: &Term) -> Result<Thm> {
        let mut same = beta(&dispatch.app(packed)?)?;
        for (level, sum) in self.sums.iter().enumerate().take(function + 1) {
            same = same.trans(&sum.reduce(same.rhs()?, usize::from(level < function))?)?;
        }
        for _ in 1..self.parameters[function].len() {
            let pair = datatype(&self.env, same.rhs()?.spine().1[0].ty())?;
            same = same.trans(&pair.reduce(same.rhs()?, 0)?)?;
        }
        Ok(same)
    }

    /// Derives `forall x, claim`, from a proof for each function with its [`Packing::generic`] as `x`.
    pub fn cover(&self, x: &Term, claim: &Term, proofs: &[Thm]) -> Result<Thm> {
        let row = |(function, proof)| {
            Ok(Row { patterns: vec![self.generic(function)?], values: Vec::new(), proof })
        };
        let rows = proofs.iter().enumerate().map(row).collect::<Result<_>>()?;
        let avoid: Vec<Term> =
            proofs.iter().flat_map(Thm::hyps).flat_map(Term::free_vars).collect();
        self.split(vec![x.clone()], claim, rows, &avoid)?.generalize(x)
    }

    fn split(
        &self,
        mut subjects: Vec<Term>,
        claim: &Term,
        mut rows: Vec<Row>,
        avoid: &[Term],
    ) -> Result<Thm> {
        let Some(subject) = subjects.pop() else {
            return Ok(rows[0].proof.subst(&[], &rows[0].values)?);
        };
        let patterns: Vec<Term> = rows.iter_mut().filter_map(|row| row.patterns.pop()).collect();
        if patterns[0].as_var().is_some() {
            rows[0].values.push((patterns[0].clone(), subject));
            return self.split(subjects, claim, rows, avoid);
        }
        let datatype = datatype(&self.env, subject.ty())?;
        let cases = datatype.cases(&subject, &[avoid, std::slice::from_ref(claim)].concat())?;
        let mut proofs = Vec::new();
        for (constructor, branch) in cases.branches.iter().enumerate() {
            let refine = |(row, pattern): (&Row<'_>, &Term)| {
                let (_, fields) = datatype.view(pattern).filter(|view| view.0 == constructor)?;
                Some([&row.patterns[..], &fields].concat())
            };
            let refined = rows
                .iter()
                .zip(&patterns)
                .filter_map(|pair| Some(Row { patterns: refine(pair)?, ..pair.0.clone() }));
            let same = substitute(&[Thm::assume(&branch.condition)?], claim)?;
            let proof = self.split(
                [&subjects[..], &branch.variables].concat(),
                same.rhs()?,
                refined.collect(),
                avoid,
            )?;
            proofs.push(same.sym()?.eq_mp(&proof)?);
        }
        cases.join(claim, &proofs)
    }
}
