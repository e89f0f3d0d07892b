//! Hashes of statements that cover every definition under them, and no bound variable's name.
//!
//! A digest only finds things. What is found is still checked by the kernel.

use std::cell::RefCell;

use crate::{Const, Item, Kind, Map, Origin, Result, Term, Type, TypeKind, TypeOp};

/// The first half of a BLAKE3 hash.
pub type Digest = [u8; 16];

thread_local! {
    static CONSTANTS: RefCell<Map<Const, Digest>> = RefCell::default();
    static OPERATORS: RefCell<Map<TypeOp, Digest>> = RefCell::default();
}

/// Takes things one after another, and gives their digest. A shared part is written once.
#[derive(Default)]
pub struct Digester {
    bytes: Vec<u8>,
    types: Map<Type, u32>,
    terms: Map<Term, u32>,
}

impl Digester {
    /// Adds bytes, so that no two lists of them run together.
    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.record(b'b', &[bytes.as_ref().len() as u32]);
        self.bytes.extend_from_slice(bytes.as_ref());
        self
    }

    /// Adds terms.
    pub fn terms<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term>) -> &mut Self {
        for term in terms {
            let number = self.term(term);
            self.record(b't', &[number]);
        }
        self
    }

    /// Adds a constant, a type, or a fact's statement.
    pub fn item(&mut self, item: &Item) -> Result<&mut Self> {
        Ok(match item {
            Item::Constant(constant) => self.bytes(constant_digest(constant)),
            Item::Type(operator) => self.bytes(operator_digest(operator)),
            Item::Abbreviation(parameters, body) => self.types(parameters.iter().chain([body])),
            Item::Fact(fact) => {
                // A proof that cites a fact instantiates its variables by name.
                let (variables, body) = fact.stripped()?;
                self.record(b'p', &[fact.parameters().len() as u32]);
                self.terms(variables.iter().chain([body]))
            }
        })
    }

    /// The digest of all that was added.
    pub fn finish(&self) -> Digest {
        let mut digest = Digest::default();
        digest.copy_from_slice(&blake3::hash(&self.bytes).as_bytes()[..16]);
        digest
    }

    fn types<'t>(&mut self, types: impl Iterator<Item = &'t Type>) -> &mut Self {
        let numbers: Vec<_> = types.map(|ty| self.ty(ty)).collect();
        self.record(b'y', &[numbers.len() as u32]);
        self.record(b'y', &numbers);
        self
    }

    fn record(&mut self, tag: u8, numbers: &[u32]) {
        self.bytes.push(tag);
        numbers.iter().for_each(|number| self.bytes.extend_from_slice(&number.to_le_bytes()));
    }

    fn ty(&mut self, ty: &Type) -> u32 {
        if let Some(&known) = self.types.get(ty) {
            return known;
        }
        self.types(ty.kind().children());
        match ty.kind() {
            TypeKind::Var(name) => self.bytes(&**name).record(b'V', &[]),
            TypeKind::Bool => self.record(b'B', &[]),
            TypeKind::Ind => self.record(b'I', &[]),
            TypeKind::Fun(..) => self.record(b'F', &[]),
            TypeKind::App(operator, _) => self.bytes(operator_digest(operator)).record(b'O', &[]),
        }
        self.types.insert(ty.clone(), self.types.len() as u32);
        self.types.len() as u32 - 1
    }

    fn term(&mut self, term: &Term) -> u32 {
        if let Some(&known) = self.terms.get(term) {
            return known;
        }
        let (tag, numbers) = match term.kind() {
            Kind::App(f, x) => (b'a', [self.term(f), self.term(x)]),
            Kind::Abs(_, body) => (b'l', [self.term(body), self.ty(term.ty())]),
            Kind::Bound(index) => (b'i', [*index, self.ty(term.ty())]),
            Kind::Var(name) => (b'v', [0, self.bytes(&**name).ty(term.ty())]),
            Kind::Const(constant) => {
                (b'c', [0, self.bytes(constant_digest(constant)).ty(term.ty())])
            }
        };
        self.record(tag, &numbers);
        self.terms.insert(term.clone(), self.terms.len() as u32);
        self.terms.len() as u32 - 1
    }
}

fn constant_digest(constant: &Const) -> Digest {
    if let Some(known) = CONSTANTS.with_borrow(|known| known.get(constant).copied()) {
        return known;
    }
    let mut digester = Digester::default();
    digester.bytes(&**constant.name());
    let digest = match constant.origin() {
        Origin::Equality | Origin::Select => &mut digester,
        Origin::Defined(body) => digester.terms([body]),
        Origin::Abs(operator) => digester.bytes("abs").bytes(operator_digest(operator)),
        Origin::Rep(operator) => digester.bytes("rep").bytes(operator_digest(operator)),
    }
    .finish();
    CONSTANTS.with_borrow_mut(|known| known.insert(constant.clone(), digest));
    digest
}

fn operator_digest(operator: &TypeOp) -> Digest {
    if let Some(known) = OPERATORS.with_borrow(|known| known.get(operator).copied()) {
        return known;
    }
    let (mut digester, subtype) = (Digester::default(), operator.subtype());
    digester.bytes(&*subtype.name).bytes(&*subtype.abs_name).bytes(&*subtype.rep_name);
    let digest = digester.types(subtype.parameters.iter()).terms([operator.predicate()]).finish();
    OPERATORS.with_borrow_mut(|known| known.insert(operator.clone(), digest));
    digest
}
