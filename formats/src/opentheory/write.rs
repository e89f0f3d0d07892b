//! Writing recorded proofs as an article that defines all that it uses.

use std::fmt::Write;

use holm_logic::Origin;
use holm_logic::kernel::Step;
use holm_logic::prelude::*;

/// The place of an object in the article's dictionary.
type Key = usize;

/// What a command takes from the stack.
enum Operand {
    Stored(Key),
    Name(String),
    List(Vec<Operand>),
}

use Operand::{List, Stored};

/// The article that exports `theorems`, whose steps were recorded down to the axioms.
pub fn write(theorems: &[Thm]) -> Result<String> {
    let mut writer = Writer { text: "6\nversion\n".into(), ..Writer::default() };
    for (name, constant) in super::standard_constants() {
        writer.taken.insert(name.into());
        writer.standard.insert(constant, name);
    }
    writer.taken.extend(["bool", "ind", "->"].map(String::from));
    for theorem in theorems {
        let mut hypotheses: Vec<_> = theorem.hyps().iter().collect();
        hypotheses.sort();
        let proof = writer.theorem(theorem)?;
        let hypotheses =
            hypotheses.into_iter().map(|h| writer.term(h).map(Stored)).collect::<Result<_>>()?;
        let claim = writer.term(theorem.concl())?;
        writer.command::<0>(&[Stored(proof), List(hypotheses), Stored(claim)], "thm");
    }
    Ok(writer.text)
}

#[derive(Default)]
struct Writer {
    text: String,
    keys_used: Key,
    standard: Map<Const, &'static str>,
    /// The names of constants and of types. Two that share one in holm must not here.
    taken: Set<String>,
    types: Map<Type, Key>,
    /// The operator, its two maps and their two laws.
    operators: Map<TypeOp, [Key; 5]>,
    /// The constant and its definition, if it has one.
    constants: Map<Const, (Key, Option<Key>)>,
    variables: Map<Term, Key>,
    terms: Map<Term, Key>,
    /// By address. The theorem keeps the address in use.
    theorems: Map<usize, (Key, Thm)>,
}

/// A name that has no namespace, no line break and nothing but ASCII, and differs from all others.
fn plain(name: &str) -> Operand {
    Operand::Name(escaped(name, false))
}

fn escaped(name: &str, keeps_dots: bool) -> String {
    let is_kept = |byte: u8| {
        (byte.is_ascii_graphic() && !b"%.".contains(&byte)) || (keeps_dots && byte == b'.')
    };
    name.bytes()
        .map(|byte| if is_kept(byte) { char::from(byte).into() } else { format!("%{byte:02x}") })
        .collect()
}

fn variable_name(ty: &Type) -> Operand {
    plain(if let TypeKind::Var(name) = ty.kind() { name } else { "" })
}

impl Writer {
    fn push(&mut self, operand: &Operand) {
        // Writing to a string cannot fail.
        let _ = match operand {
            Stored(key) => writeln!(self.text, "{key}\nref"),
            Operand::Name(name) => {
                writeln!(self.text, "\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
            }
            List(elements) => {
                elements.iter().for_each(|element| self.push(element));
                write!(self.text, "nil\n{}", "cons\n".repeat(elements.len()))
            }
        };
    }

    /// Writes a command, and stores the `N` objects that it leaves, the lowest first.
    fn command<const N: usize>(&mut self, operands: &[Operand], command: &str) -> [Key; N] {
        operands.iter().for_each(|operand| self.push(operand));
        let keys = std::array::from_fn(|place| self.keys_used + place);
        self.keys_used += N;
        let _ = writeln!(self.text, "{command}");
        for key in keys.iter().rev() {
            let _ = writeln!(self.text, "{key}\ndef\npop");
        }
        keys
    }

    fn make(&mut self, operands: &[Operand], command: &str) -> Key {
        self.command::<1>(operands, command)[0]
    }

    fn unique(&mut self, name: &str) -> Operand {
        let mut name = escaped(name, true);
        while !self.taken.insert(name.clone()) {
            name.push('\'');
        }
        Operand::Name(name)
    }

    fn ty(&mut self, ty: &Type) -> Result<Key> {
        if let Some(&known) = self.types.get(ty) {
            return Ok(known);
        }
        let operator = match ty.kind() {
            TypeKind::Var(_) => None,
            TypeKind::Bool => Some(self.make(&[plain("bool")], "typeOp")),
            TypeKind::Ind => Some(self.make(&[plain("ind")], "typeOp")),
            TypeKind::Fun(..) => Some(self.make(&[plain("->")], "typeOp")),
            TypeKind::App(operator, _) => Some(self.operator(operator)?[0]),
        };
        let arguments =
            ty.kind().children().map(|child| self.ty(child).map(Stored)).collect::<Result<_>>()?;
        let key = match operator {
            Some(operator) => self.make(&[Stored(operator), List(arguments)], "opType"),
            None => self.make(&[variable_name(ty)], "varType"),
        };
        self.types.insert(ty.clone(), key);
        Ok(key)
    }

    fn operator(&mut self, operator: &TypeOp) -> Result<[Key; 5]> {
        if let Some(&known) = self.operators.get(operator) {
            return Ok(known);
        }
        let subtype = operator.subtype();
        let witness = Stored(self.theorem(&subtype.witness)?);
        let [name, abs, rep] =
            [&subtype.name, &subtype.abs_name, &subtype.rep_name].map(|n| self.unique(n));
        let parameters = List(subtype.parameters.iter().map(variable_name).collect());
        let keys = self.command(&[name, abs, rep, parameters, witness], "defineTypeOp");
        self.operators.insert(operator.clone(), keys);
        Ok(keys)
    }

    fn constant(&mut self, constant: &Const) -> Result<(Key, Option<Key>)> {
        if let Some(&known) = self.constants.get(constant) {
            return Ok(known);
        }
        let keys = match constant.origin() {
            Origin::Equality | Origin::Select => {
                (self.make(&[plain(constant.name())], "const"), None)
            }
            Origin::Abs(operator) => (self.operator(operator)?[1], None),
            Origin::Rep(operator) => (self.operator(operator)?[2], None),
            Origin::Defined(body) => {
                let body = Stored(self.term(body)?);
                let standard = self.standard.get(constant).map(|&name| Operand::Name(name.into()));
                let name = standard.unwrap_or_else(|| self.unique(constant.name()));
                let [key, definition] = self.command(&[name, body], "defineConst");
                (key, Some(definition))
            }
        };
        self.constants.insert(constant.clone(), keys);
        Ok(keys)
    }

    fn variable(&mut self, variable: &Term) -> Result<Operand> {
        if !self.variables.contains_key(variable) {
            let operands =
                [plain(variable.as_var().map_or("", |name| name)), Stored(self.ty(variable.ty())?)];
            let key = self.make(&operands, "var");
            self.variables.insert(variable.clone(), key);
        }
        Ok(Stored(self.variables[variable]))
    }

    fn term(&mut self, term: &Term) -> Result<Key> {
        if let Some(&known) = self.terms.get(term) {
            return Ok(known);
        }
        let (operands, command) = match term.kind() {
            Kind::App(f, x) => (vec![Stored(self.term(f)?), Stored(self.term(x)?)], "appTerm"),
            Kind::Const(c) => {
                (vec![Stored(self.constant(c)?.0), Stored(self.ty(term.ty())?)], "constTerm")
            }
            Kind::Var(_) => (vec![self.variable(term)?], "varTerm"),
            Kind::Abs(..) | Kind::Bound(_) => {
                let (variable, body) = term.open(&[])?;
                (vec![self.variable(&variable)?, Stored(self.term(&body)?)], "absTerm")
            }
        };
        let key = self.make(&operands, command);
        self.terms.insert(term.clone(), key);
        Ok(key)
    }

    /// Walks the proof with a stack of its own, since a proof may be millions of steps deep.
    fn theorem(&mut self, root: &Thm) -> Result<Key> {
        let mut pending = vec![root];
        while let Some(&theorem) = pending.last() {
            interrupt::check()?;
            let Some(step) = theorem.step() else {
                fail!("the proof of {} was not recorded", theorem.concl())
            };
            let is_unwritten = |theorem: &&Thm| !self.theorems.contains_key(&theorem.address());
            if let Some(premise) = step.premises().find(is_unwritten) {
                pending.push(premise);
            } else if let Some(theorem) = pending.pop().filter(is_unwritten) {
                let key = self.step(step)?;
                self.theorems.insert(theorem.address(), (key, theorem.clone()));
            }
        }
        Ok(self.theorems[&root.address()].0)
    }

    /// Writes a step whose premises have been written.
    fn step(&mut self, step: &Step) -> Result<Key> {
        let mut operands: Vec<_> =
            step.premises().map(|p| Stored(self.theorems[&p.address()].0)).collect();
        let (first, command) = match step {
            Step::Refl(term) => (Some(Stored(self.term(term)?)), "refl"),
            Step::Assume(term) => (Some(Stored(self.term(term)?)), "assume"),
            Step::Beta(term) => (Some(Stored(self.term(term)?)), "betaConv"),
            Step::Axiom(term) => {
                operands.push(Stored(self.term(term)?));
                (Some(List(Vec::new())), "axiom")
            }
            Step::Abs(variable, _) => (Some(self.variable(variable)?), "absThm"),
            Step::Subst(types, terms, _) => (Some(self.substitution(types, terms)?), "subst"),
            Step::Sym(_) => (None, "sym"),
            Step::Trans(..) => (None, "trans"),
            Step::App(..) => (None, "appThm"),
            Step::EqMp(..) => (None, "eqMp"),
            Step::DeductAntisym(..) => (None, "deductAntisym"),
            Step::ProveHyp(..) => (operands.pop(), "proveHyp"),
            Step::Definition(constant) => {
                return self
                    .constant(constant)?
                    .1
                    .ok_or_else(|| error!("`{}` has no definition", constant.name()));
            }
            Step::AbsRep(operator) => return Ok(self.operator(operator)?[3]),
            Step::RepAbs(operator) => return Ok(self.operator(operator)?[4]),
        };
        operands.splice(..0, first);
        Ok(self.make(&operands, command))
    }

    /// Each variable is listed once, with the value that the kernel gave it.
    fn substitution(&mut self, types: &[(Type, Type)], terms: &[(Term, Term)]) -> Result<Operand> {
        let (mut seen_types, mut seen_terms) = (Set::default(), Set::default());
        let types = types.iter().filter(|pair| seen_types.insert(&pair.0));
        let types = types.map(|(a, ty)| Ok(List(vec![variable_name(a), Stored(self.ty(ty)?)])));
        let types = List(types.collect::<Result<_>>()?);
        let terms = terms.iter().rev().filter(|pair| seen_terms.insert(&pair.0));
        let terms =
            terms.map(|(v, term)| Ok(List(vec![self.variable(v)?, Stored(self.term(term)?)])));
        Ok(List(vec![types, List(terms.collect::<Result<_>>()?)]))
    }
}
