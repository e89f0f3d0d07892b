//! A TIP problem as a `.holm` file, with real datatypes and recursive definitions, so that induction
//! applies. The input must have passed the SMT-LIB reader, which checks its sorts.
//!
//! The invariant: **the theorem of the file implies the goal**. What holm would read differently has
//! no translation: a selector that may meet another constructor, `div`, `mod`, and other theories.
//!
//! ```
//! let problem = b"(declare-datatype N ((Z) (S (p N)))) (prove (forall ((n N)) (distinct (S n) n)))";
//! let source = holm_formats::tip::translate(problem, 1).unwrap();
//! assert!(source.starts_with("datatype N' = | Z' | S' N'\n"));
//! ```

use rustc_hash::FxHashSet;

use crate::sexp::{Kind, Reader, Sexp};
use crate::smtlib::Script;

/// How a name starts if its symbol does not start with a letter.
const OPERATOR: &str = "op__";

/// The file for the goal of this number, counting from 1. Its last declaration is the theorem.
pub fn translate(text: &[u8], goal: usize) -> Option<String> {
    let (mut reader, mut file, mut goals) = (Reader::new(text), File::default(), 0);
    loop {
        let command = reader.read().ok()??;
        if !Script::is_query(&command) {
            file.command(&command)?;
            continue;
        }
        goals += 1;
        if let (true, Some(("prove", [claim]))) = (goals == goal, command.form()) {
            let claim = file.polymorphic(claim).and_then(|claim| file.term(claim))?;
            let File { text, parameters, premises, .. } = file;
            return Some(format!("{text}theorem goal{parameters} : {premises}{claim}\nby auto\n"));
        }
    }
}

/// A name that no other symbol has, and that is no keyword and no name of the library.
fn name(symbol: &Sexp) -> Option<String> {
    let text = symbol.symbol()?;
    let spell = |c: char| {
        if c.is_ascii_alphanumeric() { c.to_string() } else { format!("_{:x}_", u32::from(c)) }
    };
    let start = if text.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { OPERATOR };
    Some(format!("{start}{}'", text.chars().map(spell).collect::<String>()))
}

/// What `each` makes of the items, with `separator` between.
fn joined(
    items: &[Sexp],
    separator: &str,
    each: impl FnMut(&Sexp) -> Option<String>,
) -> Option<String> {
    Some(items.iter().map(each).collect::<Option<Vec<_>>>()?.join(separator))
}

#[derive(Default)]
struct File {
    text: String,
    /// The theorem's parameters and premises, from declarations and assertions.
    parameters: String,
    premises: String,
    /// Declared sorts, and the sort parameters of the command at hand. Both become type variables.
    sorts: FxHashSet<String>,
    sort_parameters: FxHashSet<String>,
    /// Every symbol that was declared or bound, and so may hide an operator.
    symbols: FxHashSet<String>,
    functions: FxHashSet<String>,
    constructors: FxHashSet<String>,
}

impl File {
    fn command(&mut self, command: &Sexp) -> Option<()> {
        self.sort_parameters.clear();
        let declaration = match command.form()? {
            ("set-logic" | "set-info" | "set-option", _) => return Some(()),
            ("declare-sort", [sort, arity]) if arity.small_number() == Some(0) => {
                return self.sorts.insert(name(sort)?).then_some(());
            }
            ("declare-const", [symbol, sort]) => return self.declare(symbol, &[], sort),
            ("declare-fun", [symbol, domains, sort]) => {
                return self.declare(symbol, domains.list()?, sort);
            }
            ("assert", [claim]) => {
                let premise = self.term(claim)?;
                self.premises += &format!("{premise} -> ");
                return Some(());
            }
            ("declare-datatype", [sort, body]) => {
                format!("datatype {}", self.datatype(sort, body)?)
            }
            ("declare-datatypes", [sorts, bodies]) => {
                let each = sorts
                    .list()?
                    .iter()
                    .zip(bodies.list()?)
                    .map(|(sort, body)| self.datatype(sort.list()?.first()?, body));
                format!("datatype {}", each.collect::<Option<Vec<_>>>()?.join("\nand "))
            }
            (keyword @ ("define-fun" | "define-fun-rec"), [head @ .., body]) => {
                let (own, head, body) = (name(head.first()?)?, self.head(head)?, self.term(body)?);
                // In its own body the name is still the built-in operator, but a `def` would recurse.
                if keyword == "define-fun" && own.starts_with(OPERATOR) && body.contains(&own) {
                    return None;
                }
                format!("def {head} := {body}")
            }
            ("define-funs-rec", [heads, bodies]) => {
                let head =
                    |head: &Sexp| self.polymorphic(head).and_then(|head| self.head(head.list()?));
                let heads = heads.list()?.iter().map(head).collect::<Option<Vec<_>>>()?;
                let each = heads
                    .iter()
                    .zip(bodies.list()?)
                    .map(|(head, body)| Some(format!("{head} := {}", self.term(body)?)));
                format!("def {}", each.collect::<Option<Vec<_>>>()?.join("\nand "))
            }
            _ => return None,
        };
        self.text += &(declaration + "\n");
        Some(())
    }

    /// What stands under `par`, if that is there, with its parameters noted.
    fn polymorphic<'s>(&mut self, whole: &'s Sexp) -> Option<&'s Sexp> {
        let Some(("par", [parameters, inner])) = whole.form() else { return Some(whole) };
        for parameter in parameters.list()? {
            self.sort_parameters.insert(name(parameter)?);
        }
        Some(inner)
    }

    fn bind(&mut self, symbol: &Sexp) -> Option<String> {
        let name = name(symbol)?;
        self.symbols.insert(name.clone());
        Some(name)
    }

    /// Binds a variable in a pattern, where holm would take a constructor's name for that constructor.
    fn bind_in_pattern(&mut self, symbol: &Sexp) -> Option<String> {
        self.bind(symbol).filter(|name| !self.constructors.contains(name))
    }

    /// Binds the name of a function or a constructor. Overloading has no translation.
    fn bind_new(&mut self, symbol: &Sexp) -> Option<String> {
        let name = self.bind(symbol)?;
        self.functions.insert(name.clone()).then_some(name)
    }

    fn declare(&mut self, symbol: &Sexp, domains: &[Sexp], range: &Sexp) -> Option<()> {
        let ty = joined(&[domains, std::slice::from_ref(range)].concat(), " -> ", |sort| {
            self.sort(sort)
        })?;
        let name = self.bind_new(symbol)?;
        self.parameters += &format!(" ({name} : {ty})");
        Some(())
    }

    fn datatype(&mut self, sort: &Sexp, body: &Sexp) -> Option<String> {
        let constructors = self.polymorphic(body)?.list()?;
        let mut text = name(sort).filter(|_| sort.symbol().is_some_and(|own| &**own != "Int"))?;
        if let Some(("par", [parameters, _])) = body.form() {
            text +=
                &format!(" {}", joined(parameters.list()?, " ", |parameter| self.sort(parameter))?);
        }
        text += " =";
        for constructor in constructors {
            let (symbol, fields) = constructor.list()?.split_first()?;
            text += &format!(" | {}", self.bind_new(symbol)?);
            self.constructors.insert(name(symbol)?);
            for field in fields {
                let [selector, sort] = field.list()? else { return None };
                if constructors.len() == 1 {
                    text += &format!(" ({} : {})", self.bind_new(selector)?, self.sort(sort)?);
                } else {
                    // The file lacks the selector, so it does not check if the problem uses it.
                    self.bind_new(selector)?;
                    text += &format!(" {}", self.sort(sort)?);
                }
            }
        }
        Some(text)
    }

    /// `f (x : T) : U`, from `f ((x T)) U` or `f (par (a) (((x T)) U))`.
    fn head(&mut self, head: &[Sexp]) -> Option<String> {
        let (symbol, signature) = match head {
            [symbol, signature] => (symbol, self.polymorphic(signature)?.list()?),
            _ => head.split_first()?,
        };
        let [parameters, range] = signature else { return None };
        Some(format!(
            "{} {} : {}",
            self.bind_new(symbol)?,
            self.binders(parameters)?,
            self.sort(range)?
        ))
    }

    fn binders(&mut self, binders: &Sexp) -> Option<String> {
        joined(binders.list()?, " ", |binder| {
            let [variable, sort] = binder.list()? else { return None };
            Some(format!("({} : {})", self.bind(variable)?, self.sort(sort)?))
        })
    }

    fn sort(&self, sort: &Sexp) -> Option<String> {
        if let Some(("=>", parts)) = sort.form() {
            return Some(format!("({})", joined(parts, " -> ", |part| self.sort(part))?));
        } else if let Some(parts) = sort.list() {
            return Some(format!("({})", joined(parts, " ", |part| self.sort(part))?));
        }
        let own = name(sort)?;
        Some(match sort.word() {
            _ if self.sort_parameters.contains(&own) => {
                format!("'p_{}", own.trim_end_matches('\''))
            }
            _ if self.sorts.contains(&own) => format!("'s_{}", own.trim_end_matches('\'')),
            Some("Bool") => "bool".into(),
            Some("Int") => "int".into(),
            _ => own,
        })
    }

    fn is_own(&self, symbol: &Sexp) -> bool {
        name(symbol).is_some_and(|name| self.symbols.contains(&name))
    }

    fn term(&mut self, term: &Sexp) -> Option<String> {
        let (head, operands) = match &term.kind {
            Kind::List(items) => items.split_first()?,
            Kind::Number(digits) => {
                return digits
                    .bytes()
                    .all(|b| b.is_ascii_digit())
                    .then(|| format!("({digits} : int)"));
            }
            _ if self.is_own(term) => return name(term),
            _ => {
                return term
                    .word()
                    .filter(|word| matches!(*word, "true" | "false"))
                    .map(Into::into);
            }
        };
        if head.list().is_some() || self.is_own(head) {
            return Some(format!("({})", joined(term.list()?, " ", |part| self.term(part))?));
        }
        let text = match (head.word()?, operands) {
            // Without its sorts the symbol is at least as general.
            ("_", [symbol, ..]) | ("!", [symbol, ..]) => self.term(symbol)?,
            ("as", [symbol, sort]) => format!("{} : {}", self.term(symbol)?, self.sort(sort)?),
            (word @ ("forall" | "exists"), [binders, body]) => {
                format!("{word} {}, {}", self.binders(binders)?, self.term(body)?)
            }
            ("lambda", [binders, body]) => {
                format!("fun {} => {}", self.binders(binders)?, self.term(body)?)
            }
            ("let", [bindings, body]) => self.let_in(bindings.list()?, body)?,
            ("match", [subject, arms]) => format!(
                "match {} with {} end",
                self.term(subject)?,
                joined(arms.list()?, " ", |arm| self.arm(arm))?
            ),
            ("ite", [test, a, b]) => {
                format!("if {} then {} else {}", self.term(test)?, self.term(a)?, self.term(b)?)
            }
            (operator, _) => operation(
                operator,
                &operands.iter().map(|operand| self.term(operand)).collect::<Option<Vec<_>>>()?,
            )?,
        };
        Some(format!("({text})"))
    }

    /// The bindings are parallel, so they go through a tuple.
    fn let_in(&mut self, bindings: &[Sexp], body: &Sexp) -> Option<String> {
        let values = joined(bindings, ", ", |binding| self.term(binding.list()?.get(1)?))?;
        let names =
            joined(bindings, ", ", |binding| self.bind_in_pattern(binding.list()?.first()?))?;
        Some(format!("let ({names}) := ({values}) in {}", self.term(body)?))
    }

    fn arm(&mut self, arm: &Sexp) -> Option<String> {
        let [pattern, body] = arm.list()? else { return None };
        let (head, fields) =
            pattern.list().and_then(<[Sexp]>::split_first).unwrap_or((pattern, &[]));
        let mut pattern = if head.word() == Some("_") { "_".into() } else { self.bind(head)? };
        for field in fields {
            let is_wildcard = field.word() == Some("_");
            pattern += " ";
            pattern += &if is_wildcard { "_".into() } else { self.bind_in_pattern(field)? };
        }
        Some(format!("| {pattern} => {}", self.term(body)?))
    }
}

/// A built-in operator on operands that are atoms or stand in parentheses.
fn operation(operator: &str, operands: &[String]) -> Option<String> {
    let pairs: Vec<String> = match (operator, operands) {
        ("not", [p]) => return Some(format!("~{p}")),
        ("-", [a]) => return Some(format!("-({a} : int)")),
        ("@", [_, ..]) => return Some(operands.join(" ")),
        ("and", [_, ..]) => return Some(operands.join(" /\\ ")),
        ("or", [_, ..]) => return Some(operands.join(" \\/ ")),
        ("=>", [_, _, ..]) => return Some(operands.join(" -> ")),
        ("+" | "-" | "*", [first, rest @ ..]) if !rest.is_empty() => {
            return Some(rest.iter().fold(format!("({first} : int)"), |text, operand| {
                format!("{text} {operator} {operand}")
            }));
        }
        ("=", [_, _, ..]) => {
            operands.windows(2).map(|pair| format!("({} = {})", pair[0], pair[1])).collect()
        }
        ("<" | "<=" | ">" | ">=", [_, _, ..]) => operands
            .windows(2)
            .map(|pair| format!("(({} : int) {operator} {})", pair[0], pair[1]))
            .collect(),
        ("distinct", [_, _, ..]) => (1..operands.len())
            .flat_map(|j| (0..j).map(move |i| format!("({} != {})", operands[i], operands[j])))
            .collect(),
        _ => return None,
    };
    Some(pairs.join(" /\\ "))
}
