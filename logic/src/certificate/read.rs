//! Replaying a block through the kernel.

use super::{INSTRUCTIONS, Instruction, limited, limited_subst};
use crate::{
    Const, Entry, Error, Fact, Item, Result, Space, Subtype, Term, TermExt, Thm, Type, TypeOp,
    error, interrupt,
};

/// Replays blocks.
pub struct Reader<'a> {
    /// Finds what a block cites by this key.
    pub cited: &'a dyn Fn(Space, &[u8]) -> Result<Entry>,
    /// The terms that the writer was promised that the reader has.
    pub given: &'a [Term],
    /// Whether a block may have an axiom of its own, and not only through what it cites.
    pub may_assume: bool,
}

#[derive(Default)]
struct Tables {
    types: Vec<Type>,
    operators: Vec<TypeOp>,
    constants: Vec<Const>,
    terms: Vec<Term>,
    theorems: Vec<Thm>,
}

struct Cursor<'a>(&'a [u8]);

#[cold]
fn damaged(how: &str) -> Error {
    error!("the certificate is damaged: {how}")
}

impl<'a> Cursor<'a> {
    #[inline]
    fn number(&mut self) -> Result<usize> {
        let mut value = 0;
        for shift in [0, 7, 14, 21, 28] {
            let (&byte, rest) = self.0.split_first().ok_or_else(|| damaged("it is cut short"))?;
            self.0 = rest;
            value |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(damaged("a number is too large"))
    }

    fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.number()?;
        self.0.split_off(..length).ok_or_else(|| damaged("it is cut short"))
    }

    fn text(&mut self) -> Result<&'a str> {
        std::str::from_utf8(self.bytes()?).map_err(|_| damaged("a name is not UTF-8"))
    }

    #[inline]
    fn pick<'t, T>(&mut self, table: &'t [T]) -> Result<&'t T> {
        table
            .iter()
            .nth_back(self.number()?)
            .ok_or_else(|| damaged("a step uses what no step made"))
    }

    fn picks<T: Clone>(&mut self, count: usize, table: &[T]) -> Result<Vec<T>> {
        (0..count).map(|_| self.pick(table).cloned()).collect()
    }

    fn pairs<T: Clone>(&mut self, table: &[T]) -> Result<Vec<(T, T)>> {
        (0..self.number()?)
            .map(|_| Ok((self.pick(table)?.clone(), self.pick(table)?.clone())))
            .collect()
    }
}

impl Reader<'_> {
    /// The theorem that `block` proves.
    pub fn theorem(&self, block: &[u8]) -> Result<Thm> {
        self.run(block)?.theorems.pop().ok_or_else(|| damaged("it proves nothing"))
    }

    /// The item that `block` states. If that is a fact, `prove` gives its theorem on demand.
    pub fn item(&self, block: &[u8], prove: impl Fn() -> Result<Thm> + 'static) -> Result<Item> {
        let Tables { mut types, mut operators, mut constants, mut terms, .. } = self.run(block)?;
        let item = (terms.pop().map(|claim| Item::Fact(Fact::lazy(terms, claim, prove))))
            .or_else(|| types.pop().map(|body| Item::Abbreviation(types, body)))
            .or_else(|| operators.pop().map(Item::Type))
            .or_else(|| constants.pop().map(Item::Constant));
        item.ok_or_else(|| damaged("it states nothing"))
    }

    fn run(&self, block: &[u8]) -> Result<Tables> {
        let (mut input, mut made, mut results) =
            (Cursor(block), Tables::default(), Tables::default());
        while !input.0.is_empty() {
            interrupt::check()?;
            let instruction =
                INSTRUCTIONS.get(input.number()?).ok_or_else(|| damaged("a step is unknown"))?;
            self.execute(*instruction, &mut input, &mut made, &mut results)?;
        }
        Ok(results)
    }

    #[inline]
    fn execute(
        &self,
        instruction: Instruction,
        input: &mut Cursor,
        made: &mut Tables,
        results: &mut Tables,
    ) -> Result<()> {
        use Instruction as I;
        let Tables { types, operators, constants, terms, theorems } = made;
        let mut cited = |space| (self.cited)(space, input.bytes()?);
        match instruction {
            I::TypeVar => types.push(Type::var(input.text()?)),
            I::Bool => types.push(Type::bool()),
            I::Ind => types.push(Type::ind()),
            I::Fun => types.push(limited(&Type::fun(input.pick(types)?, input.pick(types)?))?),
            I::TypeApp => {
                let operator = input.pick(operators)?;
                types.push(limited(&Type::app(operator, input.picks(operator.arity(), types)?)?)?);
            }
            I::CiteType => operators.push(cited(Space::Type)?.type_op()?),
            I::DefineType => {
                let [name, abs_name, rep_name] =
                    [input.text()?, input.text()?, input.text()?].map(Into::into);
                let (witness, arity) = (input.pick(theorems)?.clone(), input.number()?);
                let parameters = input.picks(arity, types)?;
                operators.push(TypeOp::define(Subtype {
                    name,
                    abs_name,
                    rep_name,
                    parameters,
                    witness,
                })?);
            }
            I::CiteConst => constants.push(cited(Space::Constant)?.constant()?),
            I::DefineConst => constants.push(Const::define(input.text()?, input.pick(terms)?)?),
            I::Equality => constants.push(Const::equality()),
            I::Select => constants.push(Const::select()),
            I::AbsConst => constants.push(input.pick(operators)?.abs()),
            I::RepConst => constants.push(input.pick(operators)?.rep()),
            I::Var => terms.push(Term::var(input.text()?, input.pick(types)?)),
            I::Const => terms.push(Term::constant(input.pick(constants)?, input.pick(types)?)?),
            I::Bound => {
                let index = input.number()?.try_into().unwrap_or(u32::MAX);
                terms.push(Term::bound(index, input.pick(types)?)?);
            }
            I::App => terms.push(input.pick(terms)?.app(input.pick(terms)?)?),
            I::Abs => {
                let (name, body) = (input.text()?, input.pick(terms)?);
                let abstraction = Term::lambda(name, input.pick(types)?, body)?;
                limited(abstraction.ty())?;
                terms.push(abstraction);
            }
            I::Given => {
                let term = self
                    .given
                    .get(input.number()?)
                    .ok_or_else(|| damaged("it is for another goal"))?;
                terms.extend(term.subterms().cloned());
            }
            I::CiteFact => theorems.push(cited(Space::Fact)?.fact()?.form(input.number()?)?),
            I::Refl => theorems.push(Thm::refl(input.pick(terms)?)?),
            I::Assume => theorems.push(Thm::assume(input.pick(terms)?)?),
            I::Beta => theorems.push(Thm::beta(input.pick(terms)?)?),
            I::Axiom if !self.may_assume => return Err(damaged("it has an axiom of its own")),
            I::Axiom => theorems.push(Thm::axiom(input.pick(terms)?)?),
            I::Sym => theorems.push(input.pick(theorems)?.sym()?),
            I::AbsThm => {
                let equation = input.pick(theorems)?.abs(input.pick(terms)?)?;
                limited(equation.sides()?.0.ty())?;
                theorems.push(equation);
            }
            I::Subst => {
                let (theorem, types) = (input.pick(theorems)?, input.pairs(types)?);
                theorems.push(limited_subst(theorem, &types, &input.pairs(terms)?)?);
            }
            I::Trans => theorems.push(input.pick(theorems)?.trans(input.pick(theorems)?)?),
            I::AppThm => theorems.push(input.pick(theorems)?.app(input.pick(theorems)?)?),
            I::EqMp => theorems.push(input.pick(theorems)?.eq_mp(input.pick(theorems)?)?),
            I::DeductAntisym => {
                theorems.push(input.pick(theorems)?.deduct_antisym(input.pick(theorems)?)?)
            }
            I::ProveHyp => theorems.push(input.pick(theorems)?.prove_hyp(input.pick(theorems)?)),
            I::Definition => theorems.push(input.pick(constants)?.definition()?),
            I::AbsRep => theorems.push(input.pick(operators)?.abs_rep()?),
            I::RepAbs => theorems.push(input.pick(operators)?.rep_abs()?),
            I::YieldType => results.types.push(input.pick(types)?.clone()),
            I::YieldTypeOp => results.operators.push(input.pick(operators)?.clone()),
            I::YieldConst => results.constants.push(input.pick(constants)?.clone()),
            I::YieldTerm => results.terms.push(input.pick(terms)?.clone()),
            I::YieldThm => results.theorems.push(input.pick(theorems)?.clone()),
        }
        Ok(())
    }
}
