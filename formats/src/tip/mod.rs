//! A TIP problem as a `.holm` file, with real datatypes and recursive definitions, so that induction
//! applies. The input must have passed the SMT-LIB reader, which checks its sorts.
//!
//! The invariant: **the theorem of the file implies the goal**. What holm would read differently has
//! no translation: a selector that may meet another constructor, a divisor that may be zero, an
//! overloaded name, and other theories.
//!
//! ```
//! let problem = b"(declare-datatype N ((Z) (S (p N)))) (prove (forall ((n N)) (distinct (S n) n)))";
//! let source = holm_formats::tip::translate(problem, 1).unwrap();
//! assert!(source.starts_with("datatype N' = | Z' | S' N'\n"));
//! ```

mod terms;

use rustc_hash::FxHashSet;

use crate::scoped::Scoped;
use crate::sexp::{Reader, Sexp};
use crate::smtlib::{Script, has_real_numerals};

/// How deep a term or a sort may nest. Each level copies the text of those below.
const MAX_DEPTH: usize = 1000;

/// The file for the goal of this number, counting from 1. Its last declaration is the theorem.
pub fn translate(text: &[u8], goal: usize) -> Option<String> {
    let (mut reader, mut file, mut goals) = (Reader::new(text), File::default(), 0);
    loop {
        let command = reader.read().ok()??;
        file.sort_parameters.clear();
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
    let start = if text.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "op__" };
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

/// What a name in scope stands for.
#[derive(Clone, Copy, PartialEq)]
enum Symbol {
    Variable,
    Function {
        arity: usize,
        is_polymorphic: bool,
        is_constructor: bool,
    },
    /// The file has nothing that means the same, as for a selector that may meet another constructor.
    Unusable,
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
    datatypes: FxHashSet<String>,
    symbols: Scoped<Symbol>,
    depth: usize,
}

/// A function's name, variables and range.
type Head<'s> = (&'s Sexp, &'s [Sexp], &'s Sexp);

impl File {
    fn command(&mut self, command: &Sexp) -> Option<()> {
        let declaration = match command.form()? {
            ("set-logic", [logic]) => return (!has_real_numerals(logic.symbol()?)).then_some(()),
            ("set-info" | "set-option", _) => return Some(()),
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
                self.datatypes(&[sort], std::slice::from_ref(body))?
            }
            ("declare-datatypes", [heads, bodies]) => {
                let sorts = heads.list()?.iter().map(|head| head.list()?.first());
                self.datatypes(&sorts.collect::<Option<Vec<_>>>()?, bodies.list()?)?
            }
            (keyword @ ("define-fun" | "define-fun-rec"), [head @ .., body]) => {
                let head = self.head(head)?;
                // In the body of a `define-fun` its name is still a theory's, but a `def` recurses.
                let meaning = self.function(head.1.len(), false);
                self.bind_new(
                    head.0,
                    if keyword == "define-fun" { Symbol::Unusable } else { meaning },
                )?;
                let definition = self.definition(head, body)?;
                self.symbols.bind(head.0.symbol()?, meaning);
                format!("def {definition}")
            }
            ("define-funs-rec", [heads, bodies]) => self.mutual(heads.list()?, bodies.list()?)?,
            _ => return None,
        };
        self.text += &(declaration + "\n");
        Some(())
    }

    /// What stands under `par`, if that is there, with its parameters in place of any others.
    fn polymorphic<'s>(&mut self, whole: &'s Sexp) -> Option<&'s Sexp> {
        self.sort_parameters.clear();
        let Some(("par", [parameters, inner])) = whole.form() else { return Some(whole) };
        for parameter in parameters.list()? {
            self.sort_parameters.insert(name(parameter)?).then_some(())?;
        }
        Some(inner)
    }

    fn function(&self, arity: usize, is_constructor: bool) -> Symbol {
        Symbol::Function { arity, is_polymorphic: !self.sort_parameters.is_empty(), is_constructor }
    }

    /// Binds the name of a function. Overloading has no translation.
    fn bind_new(&mut self, symbol: &Sexp, meaning: Symbol) -> Option<String> {
        self.symbols.newest(symbol.symbol()?).is_none().then_some(())?;
        self.symbols.bind(symbol.symbol()?, meaning);
        name(symbol)
    }

    fn declare(&mut self, symbol: &Sexp, domains: &[Sexp], range: &Sexp) -> Option<()> {
        let sorts = domains.iter().chain([range]).map(|sort| self.sort(sort));
        let ty = sorts.collect::<Option<Vec<_>>>()?.join(" -> ");
        let name = self.bind_new(symbol, self.function(domains.len(), false))?;
        self.parameters += &format!(" ({name} : {ty})");
        Some(())
    }

    fn datatypes(&mut self, sorts: &[&Sexp], bodies: &[Sexp]) -> Option<String> {
        for sort in sorts {
            // Earlier terms have the built-in sort of this name.
            (!matches!(&**sort.symbol()?, "Int" | "=>")).then_some(())?;
            self.datatypes.insert(name(sort)?);
        }
        let each = sorts.iter().zip(bodies).map(|(sort, body)| self.datatype(sort, body));
        Some(format!("datatype {}", each.collect::<Option<Vec<_>>>()?.join("\nand ")))
    }

    fn datatype(&mut self, sort: &Sexp, body: &Sexp) -> Option<String> {
        let (constructors, mut text) = (self.polymorphic(body)?.list()?, name(sort)?);
        if let Some(("par", [parameters, _])) = body.form() {
            text +=
                &format!(" {}", joined(parameters.list()?, " ", |parameter| self.sort(parameter))?);
        }
        text += " =";
        for constructor in constructors {
            let (symbol, fields) = constructor.list()?.split_first()?;
            text += &format!(" | {}", self.bind_new(symbol, self.function(fields.len(), true))?);
            for field in fields {
                let [selector, sort] = field.list()? else { return None };
                if constructors.len() == 1 {
                    let selector = self.bind_new(selector, self.function(1, false))?;
                    text += &format!(" ({selector} : {})", self.sort(sort)?);
                } else {
                    self.bind_new(selector, Symbol::Unusable)?;
                    text += &format!(" {}", self.sort(sort)?);
                }
            }
        }
        Some(text)
    }

    /// The parts of `f ((x T)) U`, or of `f (par (a) (((x T)) U))`.
    fn head<'s>(&mut self, head: &'s [Sexp]) -> Option<Head<'s>> {
        let (symbol, signature) = match head {
            [symbol, signature] => (symbol, self.polymorphic(signature)?.list()?),
            _ => head.split_first()?,
        };
        let [variables, range] = signature else { return None };
        Some((symbol, variables.list()?, range))
    }

    fn mutual(&mut self, heads: &[Sexp], bodies: &[Sexp]) -> Option<String> {
        for whole in heads {
            let (symbol, variables, _) =
                self.polymorphic(whole).and_then(|h| self.head(h.list()?))?;
            self.bind_new(symbol, self.function(variables.len(), false))?;
        }
        let each = heads.iter().zip(bodies).map(|(whole, body)| {
            let head = self.polymorphic(whole).and_then(|head| self.head(head.list()?))?;
            self.definition(head, body)
        });
        Some(format!("def {}", each.collect::<Option<Vec<_>>>()?.join("\nand ")))
    }

    fn definition(&mut self, (symbol, variables, range): Head, body: &Sexp) -> Option<String> {
        let (binders, body) = self.under(|file| file.binders(variables), body)?;
        Some(format!("{} {binders} : {} := {body}", name(symbol)?, self.sort(range)?))
    }

    /// Runs `write` one level deeper.
    fn deeper(&mut self, write: impl FnOnce(&mut Self) -> Option<String>) -> Option<String> {
        (self.depth < MAX_DEPTH && holm_logic::interrupt::check().is_ok()).then_some(())?;
        self.depth += 1;
        let text = write(self);
        self.depth -= 1;
        text
    }

    fn sort(&mut self, sort: &Sexp) -> Option<String> {
        let (head, arguments) = sort.list().map_or(Some((sort, &[][..])), <[Sexp]>::split_first)?;
        let own = name(head)?;
        let all = |file: &mut Self, separator| {
            file.deeper(|file| joined(arguments, separator, |argument| file.sort(argument)))
        };
        let variable = |kind| format!("'{kind}_{}", own.trim_end_matches('\''));
        Some(match (&**head.symbol()?, arguments) {
            (_, []) if self.sort_parameters.contains(&own) => variable('p'),
            (_, []) if self.sorts.contains(&own) => variable('s'),
            (_, []) if self.datatypes.contains(&own) => own,
            _ if self.datatypes.contains(&own) => format!("({own} {})", all(self, " ")?),
            ("Bool", []) => "bool".into(),
            ("Int", []) => "int".into(),
            ("=>", [_, _, ..]) => format!("({})", all(self, " -> ")?),
            _ => return None,
        })
    }
}
