//! Writing a block: the recorded steps that a theorem rests on, each once.

use std::hash::{Hash, Hasher};

use super::{Citable, Instruction};
use crate::kernel::Step;
use crate::{
    Const, Entry, Item, Kind, Map, Origin, Result, Term, TermExt, Thm, Type, TypeKind, TypeOp, fail,
};

/// The kinds of object. Each has its own numbering.
#[derive(Clone, Copy)]
enum Table {
    Types,
    Operators,
    Constants,
    Terms,
    Theorems,
}

/// An operand. One that refers to an object is written as the distance back to it.
#[derive(Clone, Copy)]
enum Operand<'a> {
    Object(Table, usize),
    Number(usize),
    Bytes(&'a [u8]),
}

type Object = Operand<'static>;

/// A theorem, as equal to all that state the same. Its equation is never built.
struct Sequent(Thm);

impl Sequent {
    /// Long lists of hypotheses cost more to compare than sharing their theorems saves.
    fn of(theorem: &Thm) -> Option<Self> {
        (theorem.hyp_count() <= 16).then(|| Self(theorem.clone()))
    }

    fn parts(&self) -> (&Term, Option<&Term>, &[Term]) {
        match self.0.sides().ok() {
            Some((left, right)) => (left, Some(right), self.0.hyps()),
            None => (self.0.concl(), None, self.0.hyps()),
        }
    }
}

impl PartialEq for Sequent {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl Eq for Sequent {}

impl Hash for Sequent {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().hash(state);
    }
}

/// Enough for a usual proof, whose tables would otherwise be rebuilt seven times as they grow.
const USUAL_STEPS: usize = 448;

fn roomy<K, V>() -> Map<K, V> {
    Map::with_capacity_and_hasher(USUAL_STEPS, Default::default())
}

/// Writes one block.
pub struct Writer<'a> {
    citable: Citable<'a>,
    key: &'a dyn Fn(&Entry) -> Result<Vec<u8>>,
    bytes: Vec<u8>,
    counts: [usize; 5],
    types: Map<Type, Object>,
    operators: Map<TypeOp, Object>,
    constants: Map<Const, Object>,
    /// By address, so that binders keep their names. The term keeps the address in use.
    terms: Map<usize, (Object, Term)>,
    given: Map<Term, Object>,
    theorems: Map<usize, (Object, Thm)>,
    sequents: Map<Sequent, Object>,
    /// Empty between steps, and kept for its room.
    operands: Vec<Object>,
}

fn text(name: &str) -> Operand<'_> {
    Operand::Bytes(name.as_bytes())
}

impl<'a> Writer<'a> {
    /// A writer that cites an entry of `citable` by what `key` gives for it.
    pub fn new(citable: Citable<'a>, key: &'a dyn Fn(&Entry) -> Result<Vec<u8>>) -> Self {
        Self {
            citable,
            key,
            bytes: Vec::new(),
            counts: [0; 5],
            types: Map::default(),
            operators: Map::default(),
            constants: Map::default(),
            terms: roomy(),
            given: Map::default(),
            theorems: roomy(),
            sequents: roomy(),
            operands: Vec::new(),
        }
    }

    /// Promises that the reader has `term` at this place in its list, so no part of it is written.
    pub fn given(&mut self, place: usize, term: &Term) {
        self.write(Instruction::Given, &[Operand::Number(place)]);
        for part in term.subterms() {
            let object = self.next(Table::Terms);
            self.given.insert(part.clone(), object);
        }
    }

    /// Adds a theorem, whose steps were recorded, to the block's results.
    pub fn put_theorem(&mut self, theorem: &Thm) -> Result<()> {
        self.theorem(theorem).map(|object| self.write(Instruction::YieldThm, &[object]))
    }

    /// Adds an item to the block's results. Of a fact, that is the statement alone.
    pub fn put_item(&mut self, item: &Item) -> Result<()> {
        let (instruction, objects): (_, Result<Vec<_>>) = match item {
            Item::Constant(constant) => {
                (Instruction::YieldConst, Ok(vec![self.constant(constant)?]))
            }
            Item::Type(operator) => (Instruction::YieldTypeOp, Ok(vec![self.operator(operator)?])),
            Item::Abbreviation(parameters, body) => (
                Instruction::YieldType,
                parameters.iter().chain([body]).map(|t| self.ty(t)).collect(),
            ),
            Item::Fact(fact) => {
                let terms = fact.parameters().iter().chain([fact.claim()]);
                (Instruction::YieldTerm, terms.map(|term| self.term(term)).collect())
            }
        };
        objects?.into_iter().for_each(|object| self.write(instruction, &[object]));
        Ok(())
    }

    /// The block.
    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }

    fn number(&mut self, mut value: usize) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }

    fn write(&mut self, instruction: Instruction, operands: &[Operand]) {
        self.bytes.push(instruction as u8);
        for operand in operands {
            match *operand {
                Operand::Object(table, place) => {
                    self.number(self.counts[table as usize] - 1 - place)
                }
                Operand::Number(value) => self.number(value),
                Operand::Bytes(bytes) => {
                    self.number(bytes.len());
                    self.bytes.extend_from_slice(bytes);
                }
            }
        }
    }

    fn next(&mut self, table: Table) -> Object {
        self.counts[table as usize] += 1;
        Operand::Object(table, self.counts[table as usize] - 1)
    }

    fn make(&mut self, table: Table, instruction: Instruction, operands: &[Operand]) -> Object {
        self.write(instruction, operands);
        self.next(table)
    }

    fn ty(&mut self, ty: &Type) -> Result<Object> {
        if let Some(&known) = self.types.get(ty) {
            return Ok(known);
        }
        let (instruction, mut operands) = match ty.kind() {
            TypeKind::Var(name) => (Instruction::TypeVar, vec![text(name)]),
            TypeKind::Bool => (Instruction::Bool, vec![]),
            TypeKind::Ind => (Instruction::Ind, vec![]),
            TypeKind::Fun(..) => (Instruction::Fun, vec![]),
            TypeKind::App(operator, _) => (Instruction::TypeApp, vec![self.operator(operator)?]),
        };
        for child in ty.kind().children() {
            operands.push(self.ty(child)?);
        }
        let object = self.make(Table::Types, instruction, &operands);
        self.types.insert(ty.clone(), object);
        Ok(object)
    }

    fn operator(&mut self, operator: &TypeOp) -> Result<Object> {
        if let Some(&known) = self.operators.get(operator) {
            return Ok(known);
        }
        let object = if let Some(entry) = self.citable.operator(operator) {
            self.make(
                Table::Operators,
                Instruction::CiteType,
                &[Operand::Bytes(&(self.key)(entry)?)],
            )
        } else {
            let subtype = operator.subtype();
            let mut operands =
                [&subtype.name, &subtype.abs_name, &subtype.rep_name].map(|n| text(n)).to_vec();
            operands.extend([self.theorem(&subtype.witness)?, Operand::Number(operator.arity())]);
            for parameter in &subtype.parameters {
                operands.push(self.ty(parameter)?);
            }
            self.make(Table::Operators, Instruction::DefineType, &operands)
        };
        self.operators.insert(operator.clone(), object);
        Ok(object)
    }

    fn constant(&mut self, constant: &Const) -> Result<Object> {
        if let Some(&known) = self.constants.get(constant) {
            return Ok(known);
        }
        let key = self.citable.constant(constant).map(self.key).transpose()?;
        let (instruction, operands) = match (constant.origin(), &key) {
            (Origin::Equality, _) => (Instruction::Equality, vec![]),
            (Origin::Select, _) => (Instruction::Select, vec![]),
            (_, Some(key)) => (Instruction::CiteConst, vec![Operand::Bytes(key)]),
            (Origin::Defined(body), _) => {
                (Instruction::DefineConst, vec![text(constant.name()), self.term(body)?])
            }
            (Origin::Abs(operator), _) => (Instruction::AbsConst, vec![self.operator(operator)?]),
            (Origin::Rep(operator), _) => (Instruction::RepConst, vec![self.operator(operator)?]),
        };
        let object = self.make(Table::Constants, instruction, &operands);
        self.constants.insert(constant.clone(), object);
        Ok(object)
    }

    fn term(&mut self, term: &Term) -> Result<Object> {
        if let Some(&known) =
            self.terms.get(&term.address()).map(|known| &known.0).or_else(|| self.given.get(term))
        {
            return Ok(known);
        }
        let (instruction, operands) = match term.kind() {
            Kind::App(f, x) => (Instruction::App, [self.term(f)?, self.term(x)?]),
            Kind::Var(name) => (Instruction::Var, [text(name), self.ty(term.ty())?]),
            Kind::Const(constant) => {
                (Instruction::Const, [self.constant(constant)?, self.ty(term.ty())?])
            }
            Kind::Bound(index) => {
                (Instruction::Bound, [Operand::Number(*index as usize), self.ty(term.ty())?])
            }
            Kind::Abs(name, body) => (Instruction::Abs, [text(name), self.term(body)?]),
        };
        let object = match term.as_abs() {
            Some((_, domain, _)) => {
                let domain = self.ty(domain)?;
                self.make(Table::Terms, instruction, &[operands[0], operands[1], domain])
            }
            None => self.make(Table::Terms, instruction, &operands),
        };
        self.terms.insert(term.address(), (object, term.clone()));
        Ok(object)
    }

    /// Walks the proof with a stack of its own, since a proof may be millions of steps deep.
    fn theorem(&mut self, root: &Thm) -> Result<Object> {
        // A theorem is met without its step, and then again with it once its premises are written.
        let mut pending = vec![(root, None)];
        let mut written = Vec::new();
        while let Some((theorem, step)) = pending.pop() {
            if let (None, Some(&(known, _))) = (step, self.theorems.get(&theorem.address())) {
                written.push(known);
                continue;
            }
            let sequent = Sequent::of(theorem);
            let same = sequent.as_ref().and_then(|key| self.sequents.get(key)).copied();
            let first_premise = written.len() - step.map_or(0, |own: &Step| own.premises().count());
            let object = if let Some(same) = same {
                same
            } else if let Some(step) = step {
                self.step(step, &written[first_premise..])?
            } else if let Some((entry, form)) = self.citable.theorem(theorem) {
                let operands = [Operand::Bytes(&(self.key)(entry)?), Operand::Number(form)];
                self.make(Table::Theorems, Instruction::CiteFact, &operands)
            } else {
                let Some(step) = theorem.step() else {
                    fail!("the proof of {} was not recorded", theorem.concl())
                };
                pending.push((theorem, Some(step)));
                pending.extend(step.premises().rev().map(|premise| (premise, None)));
                continue;
            };
            self.sequents.extend(sequent.filter(|_| same.is_none()).map(|key| (key, object)));
            self.theorems.insert(theorem.address(), (object, theorem.clone()));
            written.truncate(first_premise);
            written.push(object);
        }
        Ok(written[0])
    }

    /// Writes a step whose premises have been written.
    fn step(&mut self, step: &Step, premises: &[Object]) -> Result<Object> {
        let mut operands = std::mem::take(&mut self.operands);
        operands.extend(premises);
        let (instruction, last) = match step {
            Step::Refl(term) => (Instruction::Refl, Some(self.term(term)?)),
            Step::Assume(term) => (Instruction::Assume, Some(self.term(term)?)),
            Step::Beta(term) => (Instruction::Beta, Some(self.term(term)?)),
            Step::Axiom(term) => (Instruction::Axiom, Some(self.term(term)?)),
            Step::Abs(variable, _) => (Instruction::AbsThm, Some(self.term(variable)?)),
            Step::Definition(constant) => (Instruction::Definition, Some(self.constant(constant)?)),
            Step::AbsRep(operator) => (Instruction::AbsRep, Some(self.operator(operator)?)),
            Step::RepAbs(operator) => (Instruction::RepAbs, Some(self.operator(operator)?)),
            Step::Sym(_) => (Instruction::Sym, None),
            Step::Trans(..) => (Instruction::Trans, None),
            Step::App(..) => (Instruction::AppThm, None),
            Step::EqMp(..) => (Instruction::EqMp, None),
            Step::DeductAntisym(..) => (Instruction::DeductAntisym, None),
            Step::ProveHyp(..) => (Instruction::ProveHyp, None),
            Step::Subst(types, terms, _) => {
                operands.push(Operand::Number(types.len()));
                for (variable, value) in types {
                    operands.extend([self.ty(variable)?, self.ty(value)?]);
                }
                operands.push(Operand::Number(terms.len()));
                for (variable, value) in terms {
                    operands.extend([self.term(variable)?, self.term(value)?]);
                }
                (Instruction::Subst, None)
            }
        };
        operands.extend(last);
        let object = self.make(Table::Theorems, instruction, &operands);
        operands.clear();
        self.operands = operands;
        Ok(object)
    }
}
