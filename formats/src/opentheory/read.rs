//! The stack machine that runs an article. Each line is one command.

use holm_logic::certificate::{limited, limited_subst};
use holm_logic::prelude::*;
use holm_logic::{Subtype, axioms};

use super::object::{List, Object, Operator};
use super::{Article, Linker};

struct Machine<'a> {
    linker: &'a Linker,
    version: i64,
    commands_run: usize,
    stack: Vec<Object>,
    dictionary: Map<i64, Object>,
    article: Article,
}

pub(super) fn run(linker: &Linker, text: &str) -> Result<Article, (usize, Error)> {
    let (stack, dictionary, article) = Default::default();
    let mut machine = Machine { linker, version: 5, commands_run: 0, stack, dictionary, article };
    let text = text.trim_start_matches('\u{feff}');
    for (place, line) in text.lines().map(str::trim_ascii).enumerate() {
        if !line.is_empty() && !line.starts_with('#') {
            machine.line(line).map_err(|error| (place + 1, error))?;
            machine.commands_run += 1;
        }
    }
    if machine.commands_run == 0 {
        return Err((1, error!("the article holds no command")));
    }
    Ok(machine.article)
}

/// Namespaces are kept as dots in the name, so an escaped dot keeps its backslash.
fn unquote(quoted: &str) -> Result<Name> {
    let (mut name, mut characters) = (String::new(), quoted.chars().skip(1));
    while let Some(character) = characters.next() {
        match character {
            '"' if characters.next().is_none() => return Ok(name.into()),
            '"' => break,
            '\\' => match characters.next() {
                Some('.') => name += "\\.",
                escaped => name.extend(escaped),
            },
            _ => name.push(character),
        }
    }
    fail!("a name must end with its line, in a quote")
}

impl Machine<'_> {
    #[inline]
    fn pop(&mut self) -> Result<Object> {
        self.stack.pop().ok_or_else(|| error!("the stack is empty"))
    }

    /// The two objects on top, the upper one last.
    fn two<A, B>(
        &mut self,
        lower: fn(Object) -> Result<A>,
        upper: fn(Object) -> Result<B>,
    ) -> Result<(A, B)> {
        let upper = upper(self.pop()?)?;
        Ok((lower(self.pop()?)?, upper))
    }

    fn rule(&mut self, rule: fn(&Thm, &Thm) -> holm_logic::kernel::Result<Thm>) -> Result<Object> {
        let (first, second) = self.two(Object::theorem, Object::theorem)?;
        Ok(Object::Thm(rule(&first, &second)?))
    }

    fn sequent(&mut self) -> Result<(Vec<Term>, Term)> {
        let (hypotheses, claim) = self.two(Object::list, Object::term)?;
        Ok((hypotheses.map(Object::term)?, claim))
    }

    fn line(&mut self, line: &str) -> Result<()> {
        interrupt::check()?;
        let made = match line.as_bytes()[0] {
            b'"' => Some(Object::Name(unquote(line)?)),
            b'-' | b'0'..=b'9' => {
                Some(Object::Number(line.parse().map_err(|_| error!("this is not a number"))?))
            }
            _ => self
                .command(line)
                .map_err(|error| error.note(error!("the command is `{line:.40}`")))?,
        };
        self.stack.extend(made);
        Ok(())
    }

    /// Runs a command, and gives what it leaves on top of the stack.
    fn command(&mut self, command: &str) -> Result<Option<Object>> {
        let missing = |key| error!("nothing is stored under {key}");
        Ok(Some(match command {
            "ref" => {
                let key = self.pop()?.number()?;
                self.dictionary.get(&key).cloned().ok_or_else(|| missing(key))?
            }
            "remove" => {
                let key = self.pop()?.number()?;
                self.dictionary.remove(&key).ok_or_else(|| missing(key))?
            }
            "def" => {
                let (object, key) = self.two(Ok, Object::number)?;
                self.dictionary.insert(key, object.clone());
                object
            }
            "nil" => Object::List(List::default()),
            "cons" => self
                .two(Ok, Object::list)
                .map(|(head, tail)| Object::List(List::cons(head, tail)))?,
            "hdTl" | "sym" | "trans" | "proveHyp" | "defineConstList" | "pragma"
                if self.version < 6 =>
            {
                fail!("this command needs version 6")
            }
            "hdTl" => {
                let Some((head, tail)) = self.pop()?.list()?.0.as_deref().cloned() else {
                    fail!("the list is empty")
                };
                self.stack.push(head);
                Object::List(tail)
            }
            "pop" | "pragma" => return self.pop().map(|_| None),
            "version" => return self.version().map(|()| None),
            "thm" => return self.export().map(|()| None),
            _ => self.logical_command(command)?,
        }))
    }

    fn logical_command(&mut self, command: &str) -> Result<Object> {
        Ok(match command {
            "varType" => Object::Type(Type::var(self.pop()?.name()?)),
            "typeOp" => Object::Operator(Operator::External(self.pop()?.name()?)),
            "opType" => {
                let (operator, arguments) = self.two(Object::operator, Object::list)?;
                let arguments = arguments.map(Object::ty)?;
                Object::Type(limited(&match operator {
                    Operator::External(name) => self.linker.ty(&name, arguments)?,
                    Operator::Defined(operator) => Type::app(&operator, arguments)?,
                })?)
            }
            "const" => Object::Const(self.linker.constant(&self.pop()?.name()?)?),
            "var" => self
                .two(Object::name, Object::ty)
                .map(|(name, ty)| Object::Var(Term::var(name, &ty)))?,
            "varTerm" => Object::Term(self.pop()?.var()?),
            "constTerm" => {
                let (constant, ty) = self.two(Object::constant, Object::ty)?;
                Object::Term(Term::constant(&constant, &ty)?)
            }
            "appTerm" => {
                let (function, argument) = self.two(Object::term, Object::term)?;
                Object::Term(function.app(&argument)?)
            }
            "absTerm" => {
                let (variable, body) = self.two(Object::var, Object::term)?;
                let function = Term::abs(&variable, &body)?;
                limited(function.ty())?;
                Object::Term(function)
            }
            "refl" => Object::Thm(Thm::refl(&self.pop()?.term()?)?),
            "assume" => Object::Thm(Thm::assume(&self.pop()?.term()?)?),
            "betaConv" => Object::Thm(Thm::beta(&self.pop()?.term()?)?),
            "sym" => Object::Thm(self.pop()?.theorem()?.sym()?),
            "trans" => self.rule(Thm::trans)?,
            "appThm" => self.rule(Thm::app)?,
            "eqMp" => self.rule(Thm::eq_mp)?,
            "deductAntisym" => self.rule(Thm::deduct_antisym)?,
            "proveHyp" => self.rule(|proof, theorem| Ok(theorem.prove_hyp(proof)))?,
            "absThm" => {
                let (variable, theorem) = self.two(Object::var, Object::theorem)?;
                let equation = theorem.abs(&variable)?;
                limited(equation.lhs()?.ty())?;
                Object::Thm(equation)
            }
            "subst" => {
                let ((types, terms), theorem) = self.two(Object::pair, Object::theorem)?;
                let types = types.list()?.map(|pair| {
                    pair.pair().and_then(|(a, t)| Ok((Type::var(a.name()?), t.ty()?)))
                })?;
                let terms = terms
                    .list()?
                    .map(|pair| pair.pair().and_then(|(v, t)| Ok((v.var()?, t.term()?))))?;
                Object::Thm(limited_subst(&theorem, &types, &terms)?)
            }
            "axiom" => {
                let (hypotheses, claim) = self.sequent()?;
                Object::Thm(self.linker.assume(&hypotheses, &claim, &mut self.article)?)
            }
            "defineConst" => {
                let (name, body) = self.two(Object::name, Object::term)?;
                let (constant, definition) = self.linker.define(name, &body)?;
                self.stack.push(Object::Const(constant));
                Object::Thm(definition)
            }
            "defineConstList" => Object::Thm(self.define_constants()?),
            "defineTypeOp" => Object::Thm(self.define_type()?),
            _ => fail!("there is no such command"),
        })
    }

    fn version(&mut self) -> Result<()> {
        self.version = self.pop()?.number()?;
        if self.commands_run != 1 {
            fail!("the version must come first");
        }
        if !(5..=6).contains(&self.version) {
            fail!("holm reads versions 5 and 6, not {}", self.version);
        }
        Ok(())
    }

    fn export(&mut self) -> Result<()> {
        let (hypotheses, claim) = self.sequent()?;
        let theorem = self.pop()?.theorem()?;
        axioms::require_sequent(&theorem, &hypotheses, &claim)?;
        // The theorem is exported as stated: with the article's names, and all its hypotheses.
        let stated = Thm::refl(&claim)?.eq_mp(&theorem)?;
        let weaken =
            |theorem: Thm, hypothesis| Thm::assume(hypothesis).map(|h| theorem.prove_hyp(&h));
        self.article.theorems.push(hypotheses.iter().try_fold(stated, weaken)?);
        Ok(())
    }

    /// From `v1 = t1, .. ⊢ p`, defines each `ci` as `ti` and derives `⊢ p[c/v]`.
    fn define_constants(&mut self) -> Result<Thm> {
        let (names, theorem) = self.two(Object::list, Object::theorem)?;
        let names =
            names.map(|pair| pair.pair().and_then(|(name, v)| Ok((name.name()?, v.var()?))))?;
        let (mut constants, mut values, mut definitions) = (Vec::new(), Vec::new(), Vec::new());
        for (name, variable) in names {
            let mut equations = theorem.hyps().iter().filter_map(Term::as_eq);
            let Some((_, body)) = equations.find(|(left, _)| **left == variable) else {
                fail!("no hypothesis defines {}", variable);
            };
            let (constant, definition) = self.linker.define(name, body)?;
            values.push((variable, definition.lhs()?.clone()));
            constants.push(Object::Const(constant));
            definitions.push(definition);
        }
        let theorem = definitions.iter().fold(theorem.subst(&[], &values)?, |t, d| t.prove_hyp(d));
        axioms::require_sequent(&theorem, &[], theorem.concl())?;
        let constants =
            constants.into_iter().rfold(List::default(), |tail, head| List::cons(head, tail));
        self.stack.push(Object::List(constants));
        Ok(theorem)
    }

    fn define_type(&mut self) -> Result<Thm> {
        let (parameters, witness) = self.two(Object::list, Object::theorem)?;
        let parameters = parameters.map(|name| name.name().map(Type::var))?;
        let (abs_name, rep_name) = self.two(Object::name, Object::name)?;
        let name = self.pop()?.name()?;
        let operator = TypeOp::define(Subtype { name, abs_name, rep_name, parameters, witness })?;
        let (mut abs_rep, mut rep_abs) = (operator.abs_rep()?, operator.rep_abs()?);
        if self.version < 6 {
            (abs_rep, rep_abs) = (pointwise(&abs_rep)?, pointwise(&rep_abs)?.sym()?);
        }
        let (abs, rep) = (Object::Const(operator.abs()), Object::Const(operator.rep()));
        self.stack.extend([
            Object::Operator(Operator::Defined(operator)),
            abs,
            rep,
            Object::Thm(abs_rep),
        ]);
        Ok(rep_abs)
    }
}

/// From `(λx. a) = (λx. b)`, derives `a = b`, as version 5 states a type's laws.
fn pointwise(equation: &Thm) -> Result<Thm> {
    let applied = equation.ap_thm(&equation.lhs()?.open(&[])?.0)?;
    let (left, right) = applied.sides()?;
    Ok(Thm::beta(left)?.sym()?.trans(&applied)?.trans(&Thm::beta(right)?)?)
}
