//! Datatypes and definitions as solvers have them built in, which they need to find a model.

use std::fmt::Write;
use std::rc::Rc;

use holm_logic::number::{Number, Op};
use holm_logic::prelude::*;
use holm_refute::{Request, Role};

use super::quantifiers::Variable;
use super::{Export, NodeId, Polarity};

/// What a problem for a model has besides one for a proof.
#[derive(Default)]
pub struct Meanings {
    datatypes: Map<Type, Vec<Term>>,
    roles: Map<Term, Role>,
    /// The datatypes whose declarations have begun and are not written, with their constructors.
    unwritten: Vec<(Rc<str>, String)>,
    /// The earliest of those that the fields seen last have referred to.
    earliest: usize,
    /// The defined functions that have been used: their names, and what they are equal to.
    functions: Vec<(Rc<str>, Term)>,
}

impl Export {
    /// The problem whose models are those that `request` asks for, as far as SMT-LIB can say so.
    pub fn for_model(Request { claims, datatypes, roles }: Request) -> Result<Export> {
        let meanings = Some(Meanings { datatypes, roles, ..Meanings::default() });
        let mut export = Export { meanings, ..Export::default() };
        export.add_roots(&claims)?;
        export.define_functions()?;
        export.graph.write(&export.roots, &mut export.text)?;
        Ok(export)
    }

    pub fn has_definitions(&self) -> bool {
        self.meanings.as_ref().is_some_and(|meanings| !meanings.functions.is_empty())
    }

    /// Whether a symbol of this problem makes values of a datatype.
    pub fn is_constructor(&self, symbol: &Term) -> bool {
        let constructors = |ty| self.meanings.as_ref()?.datatypes.get(ty);
        constructors(symbol.ty().uncurry().1).is_some_and(|own| own.contains(symbol))
    }

    /// Notes a use of the sort `name`, which may belong to a datatype that is being declared.
    pub(super) fn refer_to(&mut self, name: &Rc<str>) {
        if let Some(meanings) = &mut self.meanings
            && let Some(place) = meanings.unwritten.iter().position(|(own, _)| own == name)
        {
            meanings.earliest = meanings.earliest.min(place);
        }
    }

    /// Declares `ty` as `name` if it is a datatype, with any that it is mutually recursive with.
    pub(super) fn declare_datatype(&mut self, ty: &Type, name: &Rc<str>) -> Option<()> {
        let meanings = self.meanings.as_mut()?;
        let (constructors, place) = (meanings.datatypes.get(ty)?.clone(), meanings.unwritten.len());
        let outer = std::mem::replace(&mut meanings.earliest, place);
        meanings.unwritten.push((name.clone(), String::new()));
        let mut text = String::new();
        for constructor in &constructors {
            let fields = constructor.ty().uncurry().0;
            let (symbol, _) = self.symbol(constructor, fields.len());
            let _ = write!(text, "({symbol}");
            for (number, field) in fields.into_iter().enumerate() {
                let _ = write!(text, " ({symbol}_{number} {})", self.sort(field));
            }
            text.push(')');
        }
        let meanings = self.meanings.as_mut()?;
        meanings.unwritten[place].1 = text;
        if meanings.earliest >= place {
            let part = |(name, body)| (format!("({name} 0)"), format!("({body})"));
            let (names, bodies): (String, String) =
                meanings.unwritten.drain(place..).map(part).unzip();
            let _ = writeln!(self.text, "(declare-datatypes ({names}) ({bodies}))");
        }
        meanings.earliest = meanings.earliest.min(outer);
        Some(())
    }

    /// The node for a term whose head means more in a model than it need in a proof.
    pub(super) fn meaning(&mut self, term: &Term) -> Result<Option<NodeId>> {
        let (head, arguments) = term.spine();
        let Some(meanings) = &self.meanings else { return Ok(None) };
        let is_whole = term.ty().as_fun().is_none();
        Ok(Some(match (meanings.roles.get(head).cloned(), &arguments[..]) {
            (_, [first, rest @ ..]) if head.as_abs().is_some() => {
                self.node(&head.beta_apply(first)?.apply::<&Term>(rest)?, Polarity::Either)?
            }
            (Some(Role::Constructor), _) if is_whole => {
                self.sort(term.ty());
                let (symbol, operands) =
                    (self.symbol(head, arguments.len()).0, self.values(&arguments)?);
                self.apply(symbol, &operands, term.ty())
            }
            (Some(Role::Tester(number)), [subject]) => self.test(subject, number)?,
            (Some(Role::Selector(number, field)), [subject]) => {
                let (constructor, operand) = self.constructor(subject, number)?;
                let own = self.apply(format!("{constructor}_{field}"), &[operand], term.ty());
                if head.as_var().is_none_or(|name| name.starts_with('\\')) {
                    return Ok(Some(own));
                }
                let operands = [self.test(subject, number)?, own, self.uninterpreted(term)?];
                self.apply("ite", &operands, term.ty())
            }
            (Some(Role::Case), [subject, branches @ ..]) if is_whole => {
                let chosen = self.choice(subject, branches)?;
                self.node(&chosen, Polarity::Either)?
            }
            (Some(Role::Defined(function)), _)
                if is_whole && arguments.iter().all(|own| own.ty().as_fun().is_none()) =>
            {
                let (symbol, is_new) = self.symbol(head, arguments.len());
                if let Some(meanings) = self.meanings.as_mut().filter(|_| is_new) {
                    meanings.functions.push((symbol.clone(), function));
                }
                let operands = self.values(&arguments)?;
                self.apply(symbol, &operands, term.ty())
            }
            _ => return Ok(None),
        }))
    }

    /// The library's quotient or remainder `node`, with its value for a divisor of 0.
    pub(super) fn total(&mut self, term: &Term, node: NodeId) -> Result<NodeId> {
        let (dividend, divisor, is_remainder) = match number::as_operation(term) {
            _ if self.meanings.is_none() => return Ok(node),
            Some((_, Op::Mod, [a, b])) => (a, b, true),
            Some((_, Op::Div, [a, b])) => (a, b, false),
            _ => return Ok(node),
        };
        if number::as_numeral(divisor).is_some_and(|known| !known.is_zero()) {
            return Ok(node);
        }
        let zero = number::numeral(term.ty(), &0.into())?;
        let by_zero = if is_remainder { dividend } else { &zero };
        let mut operands = self.values(&[&divisor.equals(&zero)?, by_zero])?;
        operands.push(node);
        Ok(self.apply("ite", &operands, term.ty()))
    }

    /// The name of a constructor of the type of `subject`, and the node of `subject`.
    fn constructor(&mut self, subject: &Term, number: usize) -> Result<(Rc<str>, NodeId)> {
        let node = self.node(subject, Polarity::Either)?;
        let constructors = self.meanings.as_ref().and_then(|own| own.datatypes.get(subject.ty()));
        let Some(constructor) = constructors.and_then(|own| own.get(number)).cloned() else {
            fail!("{} has no constructors", subject);
        };
        Ok((self.symbol(&constructor, constructor.ty().uncurry().0.len()).0, node))
    }

    fn test(&mut self, subject: &Term, number: usize) -> Result<NodeId> {
        let (constructor, operand) = self.constructor(subject, number)?;
        Ok(self.connective(&format!("(_ is {constructor})"), &[operand]))
    }

    /// A `match` as conditionals, with testers and selectors that are made for the purpose.
    fn choice(&mut self, subject: &Term, branches: &[&Term]) -> Result<Term> {
        let Some(Meanings { datatypes, roles, .. }) = &mut self.meanings else {
            fail!("no `match` is known")
        };
        if let (Some(nat), [zero, successor]) = (Number::of(subject.ty()), branches) {
            let before = nat.op(Op::Sub).call(&[subject, &nat.numeral(&1.into())?])?;
            let test = subject.equals(&nat.numeral(&0.into())?)?;
            return connective::ite(&test, zero, &successor.app(&before)?);
        }
        let mut call = |name: String, range: &Type, role| {
            let function = Term::var(name, &Type::fun(subject.ty(), range));
            roles.insert(function.clone(), role);
            function.app(subject)
        };
        let constructors = datatypes.get(subject.ty()).into_iter().flatten();
        let cases: Vec<_> = constructors.zip(branches).enumerate().collect();
        let mut chosen = None;
        for (number, (constructor, branch)) in cases.into_iter().rev() {
            let mut value = (*branch).clone();
            for (field, ty) in constructor.ty().uncurry().0.into_iter().enumerate() {
                let role = Role::Selector(number, field);
                value = value.app(&call(format!("\\{number}.{field}"), ty, role)?)?;
            }
            let test = call(format!("\\{number}"), &Type::bool(), Role::Tester(number))?;
            chosen = Some(
                chosen.map_or(Ok(value.clone()), |other| connective::ite(&test, &value, &other))?,
            );
        }
        chosen.ok_or_else(|| error!("{} has no constructors", subject))
    }

    /// Writes the functions that have been used, and those that they use.
    fn define_functions(&mut self) -> Result<()> {
        let (mut headers, mut bodies) = (String::new(), Vec::new());
        while let Some((name, function)) =
            self.meanings.as_ref().and_then(|own| own.functions.get(bodies.len())).cloned()
        {
            let (domains, range) = function.ty().uncurry();
            let mut call = function.clone();
            let _ = write!(headers, "({name} (");
            for (position, ty) in domains.into_iter().enumerate() {
                let (parameter, sort) = (format!("p{}_{position}", bodies.len()), self.sort(ty));
                let term = Term::var(format!("|{parameter}|"), ty);
                let node = self.graph.variable(&parameter, &sort);
                self.nodes.insert((term.clone(), Polarity::Either), node);
                call = call.app(&term)?;
                self.scope.push(Variable { term, quantifier: usize::MAX, position, node });
                let _ = write!(headers, "({parameter} {sort})");
            }
            let _ = write!(headers, ") {})", self.sort(range));
            bodies.push(self.node(&call, Polarity::Either)?);
            self.scope.clear();
        }
        if !bodies.is_empty() {
            let _ = write!(self.text, "(define-funs-rec ({headers}) (");
            for body in bodies {
                self.graph.write_scope(body, &mut self.text)?;
                self.text.push('\n');
            }
            self.text += "))\n";
        }
        Ok(())
    }
}
