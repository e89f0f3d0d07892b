//! Models and suggestions as SMT-LIB writes them.

use holm_formats::smtlib::Semantics;
use holm_formats::smtlib::vocabulary::{Shape, shape};
use holm_logic::prelude::*;
use holm_refute::{Counterexample, ModelFinder};

/// The most values in a summary, and the most characters of each.
const MOST_LISTED: usize = 40;
const LONGEST: usize = 400;

/// The library's operators that SMT-LIB has a name for, without their number types.
const OPERATORS: &str = "not not,and and,or or,imp =>,= =,ite ite,add +,sub -,neg -,mul *,le <=,lt <,\
    int.div div,int.mod mod,real.div /,real.of_int to_real,real.floor to_int,map.get select,\
    map.set store,word.add bvadd,word.sub bvsub,word.neg bvneg,word.mul bvmul,word.div bvudiv,\
    word.mod bvurem,word.and bvand,word.or bvor,word.xor bvxor,word.not bvnot,word.shl bvshl,\
    word.lshr bvlshr,word.ashr bvashr,word.le bvule,word.lt bvult,word.sle bvsle,word.slt bvslt";

/// A name, quoted unless it is a simple symbol.
pub fn symbol(name: &str) -> String {
    let simple = |c: char| c.is_ascii_alphanumeric() || "~!@$%^&*_-+=<>.?/".contains(c);
    match name.chars().all(simple) && name.starts_with(|c: char| !c.is_ascii_digit()) {
        true => name.into(),
        false => format!("|{name}|"),
    }
}

/// The name in the script of a symbol that it declares.
fn declared(variable: &Term) -> Option<String> {
    variable.as_var()?.split('|').next().filter(|name| !name.is_empty()).map(symbol)
}

fn operator(name: &str) -> Option<&'static str> {
    let bare = name.strip_prefix("int.").or(name.strip_prefix("real."));
    let mut pairs = OPERATORS.split(',').filter_map(|pair| pair.split_once(' '));
    pairs.find(|(own, _)| *own == name || Some(*own) == bare).map(|(_, theirs)| theirs)
}

pub struct Writer<'a> {
    semantics: &'a Semantics,
    /// Whether variables that are no constructors stand for the elements of a sort.
    writes_values: bool,
}

impl<'a> Writer<'a> {
    pub fn new(semantics: &'a Semantics) -> Self {
        Writer { semantics, writes_values: false }
    }

    fn sort(&self, ty: &Type) -> String {
        match (shape(ty), self.semantics.sort_names.get(ty), ty.kind()) {
            (Shape::Bool, ..) => "Bool".into(),
            (Shape::Real, ..) => "Real".into(),
            (Shape::Word(width), ..) => format!("(_ BitVec {width})"),
            (Shape::Map(key, value), ..) => {
                format!("(Array {} {})", self.sort(&key), self.sort(&value))
            }
            (_, Some(name), _) => name.clone(),
            (.., TypeKind::Var(name)) => symbol(name),
            _ => "Int".into(),
        }
    }

    /// A term with no binder, if SMT-LIB can say it.
    pub fn term(&self, term: &Term) -> Option<String> {
        let mut text = String::new();
        self.write(term, &mut text).map(|()| text)
    }

    fn write(&self, term: &Term, out: &mut String) -> Option<()> {
        if let Some(number) = number::as_numeral(term) {
            let digits = number.to_string();
            let magnitude = digits.trim_start_matches('-');
            let text = match shape(term.ty()) {
                Shape::Word(width) if width % 4 == 0 => {
                    format!("#x{number:00$x}", width as usize / 4)
                }
                Shape::Word(width) => format!("#b{number:00$b}", width as usize),
                Shape::Real => format!("{magnitude}.0"),
                _ => magnitude.into(),
            };
            *out += &if digits.starts_with('-') { format!("(- {text})") } else { text };
            return Some(());
        }
        let (head, arguments) = term.spine();
        let name = match head.kind() {
            Kind::Const(constant) => match &**constant.name() {
                name @ ("true" | "false") => name.into(),
                "map.const" => format!("(as const {})", self.sort(term.ty())),
                name => operator(name)?.into(),
            },
            _ => self.variable(head)?,
        };
        let [open, close] = if arguments.is_empty() { ["", ""] } else { ["(", ")"] };
        out.extend([open, &name]);
        for argument in arguments {
            out.push(' ');
            self.write(argument, out)?;
        }
        *out += close;
        Some(())
    }

    fn variable(&self, variable: &Term) -> Option<String> {
        let name = variable.as_var()?;
        for own in self.semantics.datatypes.iter().flat_map(|datatype| &datatype.constructors) {
            let (name, sort) = (symbol(&own.name), || self.sort(variable.ty()));
            if own.tester == *variable {
                return Some(format!("(_ is {name})"));
            } else if own.constructor == *variable {
                let is_ambiguous = own.selectors.is_empty() && sort().starts_with('(');
                return Some(if is_ambiguous { format!("(as {name} {})", sort()) } else { name });
            }
        }
        match self.writes_values && !name.starts_with("x!") {
            true => Some(symbol(&format!("@{name}"))),
            false => declared(variable),
        }
    }

    pub fn value(&self, value: &Term) -> Option<String> {
        Writer { writes_values: true, ..*self }.term(value)
    }

    /// The parameters of a function's table, and its body.
    fn function(&self, value: &Term) -> Option<(String, String)> {
        let domains = value.ty().uncurry().0.into_iter().enumerate();
        let parameters: Vec<Term> =
            domains.map(|(n, ty)| Term::var(format!("x!{n}"), ty)).collect();
        let sorted =
            parameters.iter().enumerate().map(|(n, x)| format!("(x!{n} {})", self.sort(x.ty())));
        Some((
            sorted.collect::<Vec<_>>().join(" "),
            self.value(&applied(value, &parameters).ok()?)?,
        ))
    }

    /// `x = 1, y = 2`, with the constants first.
    pub fn summary(&self, found: &Counterexample) -> String {
        let mut values: Vec<_> = found.values.iter().collect();
        values.sort_by_key(|(variable, _)| {
            (
                variable.ty().as_fun().is_some(),
                variable.ty().is_bool(),
                matches!(variable.ty().kind(), TypeKind::Var(_)),
            )
        });
        let entry = |(variable, value): &&(Term, Term)| {
            let text = match self.function(value)? {
                (parameters, body) if parameters.is_empty() => body,
                (parameters, body) => format!("(lambda ({parameters}) {body})"),
            };
            let more = if text.chars().count() > LONGEST { " ..." } else { "" };
            Some(format!("{} = {text:.LONGEST$}{more}", declared(variable)?))
        };
        let omitted = found.omitted.iter().filter_map(|own| Some(declared(own)? + " = ..."));
        let mut entries: Vec<String> =
            values.iter().filter_map(entry).chain(omitted).take(MOST_LISTED + 1).collect();
        if let Some(excess) = entries.get_mut(MOST_LISTED) {
            *excess = "...".into();
        }
        if entries.is_empty() { "any values".into() } else { entries.join(", ") }
    }
}

/// A table of tables on all its arguments.
fn applied(table: &Term, arguments: &[Term]) -> Result<Term> {
    match (table.as_ite(), arguments) {
        (_, []) => Ok(table.clone()),
        (Some((test, yes, no)), _) => {
            connective::ite(test, &applied(yes, arguments)?, &applied(no, arguments)?)
        }
        (None, [first, rest @ ..]) => applied(&table.beta_apply(first)?, rest),
    }
}

/// A checked model, which can be asked for more values.
pub struct Model {
    finder: ModelFinder,
    /// Its values, once someone has asked for them and they have been made simple.
    found: Option<Counterexample>,
}

impl Model {
    /// The model that `finder` has found.
    pub fn new(finder: ModelFinder) -> Model {
        Model { finder, found: None }
    }

    /// Its values, which stay the same from now on.
    pub fn values(&mut self) -> Option<&Counterexample> {
        self.found = self.found.take().or_else(|| self.finder.conclude());
        self.found.as_ref()
    }

    /// The answer to `get-model`.
    pub fn definitions(&mut self, semantics: &Semantics) -> Vec<String> {
        let Some(found) = self.values().filter(|found| found.omitted.is_empty()) else {
            return vec!["(error \"the model is too large to print\")".into()];
        };
        let writer = Writer::new(semantics);
        let own: Set<Term> = semantics.assertions.iter().flat_map(Term::free_vars).collect();
        let definition = |(variable, value): &(Term, Term)| {
            let (name, (parameters, body)) =
                (declared(own.get(variable)?)?, writer.function(value)?);
            let sort = writer.sort(variable.ty().uncurry().1);
            Some(format!("  (define-fun {name} ({parameters}) {sort} {body})"))
        };
        let definitions = found.values.iter().filter_map(definition);
        ["(".into()].into_iter().chain(definitions).chain([")".into()]).collect()
    }

    /// The value of a term, where `semantics` explains the symbols in it.
    pub fn value(&mut self, term: &Term, semantics: &Semantics) -> Option<String> {
        self.values()?;
        Writer::new(semantics).value(&self.finder.value(term, semantics)?)
    }

    /// The truth values of the closed formulas within `formulas`.
    pub fn assignment(&mut self, formulas: &[Term]) -> Vec<(Term, bool)> {
        self.values();
        let parts = formulas.iter().flat_map(|formula| formula.subterms());
        let parts = parts.filter(|part| part.ty().is_bool() && part.loose() == 0);
        parts.filter_map(|part| Some((part.clone(), self.finder.truth(part)?))).collect()
    }
}
