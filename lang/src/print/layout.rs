//! Terms as documents: names, applications and operators.

use std::collections::HashMap;

use holm_logic::{Const, Kind, Term, TermExt, Type, interrupt};
use holm_syntax::lexer::{self, Token};
use pretty::RcDoc;

use super::Printer;
use super::locals::{Locals, marked};
use crate::notation::{INFIXES, Meaning, Operator, PREFIXES, Shape, UserInfix};
use crate::{elaborate, implicit, names};

pub(super) type Doc = RcDoc<'static>;

/// The name of the variable that stands for a part left out.
pub(super) const ELLIPSIS: &str = "..";

/// The precedence of what extends as far to the right as it can: binders, `let` and `if`.
pub(super) const OPEN: u32 = 0;
pub(super) const APPLICATION: u32 = 200;
pub(super) const ATOM: u32 = 201;

/// Something that is printed only where the term would otherwise read back as another.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    /// `(c : T)`
    ConstantType,
    /// `nat.add a b` for `a + b`
    NoNotation,
    /// `list.length` for `length`
    FullName,
    /// `fun (x : T) => t`
    BinderType,
    /// `(1 : nat)`, `([] : list nat)`
    LiteralType,
}

impl Detail {
    pub const MOST_UNWELCOME_FIRST: [Detail; 5] =
        [Self::NoNotation, Self::ConstantType, Self::FullName, Self::BinderType, Self::LiteralType];
}

/// Where a term stands.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// The least precedence that needs no parentheses.
    least: u32,
    /// Nothing follows that a binder could swallow.
    is_last: bool,
}

impl Place {
    pub const ALONE: Place = Place { least: OPEN, is_last: true };
    pub const ARGUMENT: Place = Place { least: ATOM, is_last: false };

    /// The form, in parentheses if it needs them here.
    fn fit(self, (doc, precedence): Form) -> Doc {
        let fits = if precedence == OPEN { self.is_last } else { precedence >= self.least };
        if fits { doc } else { enclose("(", doc, ")") }
    }
}

/// A document and the precedence of its outermost form.
pub(super) type Form = (Doc, u32);

/// The printing of one term.
pub(super) struct Layout<'p> {
    pub printer: &'p Printer<'p>,
    /// The term's free variables.
    pub free: Locals,
    /// Those of them that are not among the printer's locals, and so stand before these.
    strangers: Locals,
    /// The names given to the bound variables, innermost last.
    pub bound: Vec<String>,
    /// Each place that could take a detail, and whether it does.
    pub details: Vec<(Detail, bool)>,
    /// For each kind of detail of each subterm: how often it has been met in this printing, and
    /// the index in `details` of each occurrence.
    occurrences: HashMap<(usize, u8), (usize, Vec<usize>)>,
    /// Whether a detail met for the first time is shown.
    pub is_explicit: bool,
    /// An `in` here would end a `let`.
    pub in_let_value: bool,
    /// Every variable so far has a name that can be typed.
    pub is_readable: bool,
}

pub(super) fn text(text: impl Into<String>) -> Doc {
    RcDoc::text(text.into())
}

pub(super) fn enclose(open: &str, inner: Doc, close: &str) -> Doc {
    text(open).append(inner.nest(open.chars().count() as isize)).append(text(close)).group()
}

/// `head`, then `rest` on the same line or else indented below.
pub(super) fn hang(head: Doc, rest: Doc) -> Doc {
    head.append(RcDoc::line().append(rest).nest(2)).group()
}

impl<'p> Layout<'p> {
    pub fn new(printer: &'p Printer<'p>, term: &Term) -> Self {
        let free = term.free_vars();
        let strangers = Locals::new(free.iter().rev().filter(|own| !printer.locals.contains(own)));
        let (bound, details, occurrences, is_explicit, in_let_value) = Default::default();
        Layout {
            printer,
            free: Locals::new(&free),
            strangers,
            bound,
            details,
            occurrences,
            is_explicit,
            in_let_value,
            is_readable: true,
        }
    }

    pub fn whole(&mut self, term: &Term) -> Doc {
        self.occurrences.values_mut().for_each(|(met, _)| *met = 0);
        self.term(term, Place::ALONE)
    }

    pub fn render(&mut self, label: &str, term: &Term) -> String {
        let indent = if label.is_empty() { 0 } else { label.chars().count().min(4) };
        let doc = text(label).append(self.whole(term).nest(indent as isize));
        doc.pretty(self.printer.width).to_string()
    }

    pub fn reads_back(&mut self, term: &Term) -> bool {
        let text = self.whole(term).pretty(usize::MAX / 2).to_string();
        holm_syntax::parse_term(&text).is_ok_and(|written| {
            // A goal is often printed because the time is up.
            let read = || elaborate::term(self.printer.env, &self.scope_of(&text), &written, None);
            interrupt::apart(None, read).is_ok_and(|read| read == *term)
        })
    }

    /// The free variable that `name` means.
    fn free_named(&self, name: &str) -> Option<&Term> {
        self.printer.locals.get(name).or_else(|| self.strangers.get(name))
    }

    /// The variables in scope that bear on what `text` means.
    fn scope_of(&self, text: &str) -> Vec<Term> {
        let words = lexer::stream(text).filter_map(|(token, _)| match token {
            Token::Name(word) | Token::Fixed(word) => Some(word),
            _ => None,
        });
        let names = words
            .flat_map(|word| word.match_indices('.').map(|(dot, _)| &word[..dot]).chain([word]));
        let named = names.filter_map(|name| self.free_named(name).cloned());
        self.printer
            .locals
            .type_holders()
            .chain(self.strangers.type_holders())
            .chain(named)
            .collect()
    }

    /// Drops those of these details that the term reads back without, the later ones first.
    pub fn drop_needless(&mut self, places: &[usize], term: &Term, attempts: &mut u32) {
        if places.is_empty() || *attempts == 0 {
            return;
        }
        *attempts -= 1;
        places.iter().for_each(|&place| self.details[place].1 = false);
        if !self.reads_back(term) {
            places.iter().for_each(|&place| self.details[place].1 = true);
            if places.len() > 1 {
                let (earlier, later) = places.split_at(places.len() / 2);
                self.drop_needless(later, term, attempts);
                self.drop_needless(earlier, term, attempts);
            }
        }
    }

    /// Whether this occurrence of a subterm is printed with this detail.
    pub fn shows(&mut self, detail: Detail, term: &Term) -> bool {
        let (met, places) = self.occurrences.entry((term.address(), detail as u8)).or_default();
        if *met == places.len() {
            places.push(self.details.len());
            self.details.push((detail, self.is_explicit));
        }
        *met += 1;
        self.details[places[*met - 1]].1
    }

    pub fn term(&mut self, term: &Term, place: Place) -> Doc {
        let (head, mut arguments) = term.spine();
        if let Some(constant) = head.as_const() {
            let unwritten = implicit::arguments(self.printer.env, constant);
            if arguments.iter().copied().take(unwritten.len()).ne(&unwritten) {
                let name = text(names::absolute(self.printer.env, constant));
                let function = self.ascribed(Detail::ConstantType, head, name);
                return place.fit(self.applied(function, &arguments));
            }
            arguments.drain(..unwritten.len());
        }
        let form = match head.kind() {
            Kind::Abs(..) if arguments.is_empty() => Some(self.function(term)),
            Kind::Const(constant) => self.notation(term, constant, &arguments, place),
            _ => None,
        };
        place.fit(form.unwrap_or_else(|| self.application(term, head, &arguments)))
    }

    fn notation(
        &mut self,
        term: &Term,
        constant: &Const,
        arguments: &[&Term],
        place: Place,
    ) -> Option<Form> {
        self.literal(term)
            .or_else(|| self.binder(term, constant, arguments))
            .or_else(|| self.operation(term, constant, arguments, place))
            .or_else(|| self.structure(term, constant, arguments))
    }

    fn application(&mut self, term: &Term, head: &Term, arguments: &[&Term]) -> Form {
        let function = match head.kind() {
            Kind::Var(_) => self.free_variable(head),
            Kind::Bound(index) => self.bound_variable(*index as usize),
            Kind::Const(constant) => self.constant(head, constant, term == head),
            _ => self.term(head, Place::ARGUMENT),
        };
        self.applied(function, arguments)
    }

    pub fn applied(&mut self, function: Doc, arguments: &[&Term]) -> Form {
        if arguments.is_empty() {
            return (function, ATOM);
        }
        let arguments: Vec<_> = arguments.iter().map(|x| self.term(x, Place::ARGUMENT)).collect();
        (hang(function, RcDoc::intersperse(arguments, RcDoc::line())), APPLICATION)
    }

    fn free_variable(&mut self, variable: &Term) -> Doc {
        let name = match variable.as_var() {
            Some(name) if &**name == ELLIPSIS => ELLIPSIS.into(),
            _ if self.strangers.contains(variable) => marked(
                variable,
                self.strangers.hiders(variable) + self.printer.locals.hiders(variable),
            ),
            _ => self.printer.variable(variable),
        };
        self.is_readable &= holm_syntax::is_name(&name);
        text(name)
    }

    fn bound_variable(&mut self, index: usize) -> Doc {
        let name = self.bound.iter().rev().nth(index);
        self.is_readable &= name.is_some();
        text(name.cloned().unwrap_or_else(|| format!("#{}", index - self.bound.len())))
    }

    /// Whether a variable in scope has this name.
    pub fn is_variable(&self, name: &str) -> bool {
        self.bound.iter().any(|bound| bound == name) || self.free_named(name).is_some()
    }

    /// Whether notation stands for this very constant under this name.
    pub fn is(&self, constant: &Const, name: &str) -> bool {
        **constant.name() == *name
            && names::notation(self.printer.env, name).as_ref() == Some(constant)
    }

    /// `doc`, or `(doc : ty)` if that detail is shown.
    pub fn ascribed(&mut self, detail: Detail, term: &Term, doc: Doc) -> Doc {
        if !self.shows(detail, term) {
            return doc;
        }
        enclose("(", hang(doc.append(" :"), text(self.printer.ty(term.ty()))), ")")
    }

    fn constant(&mut self, term: &Term, constant: &Const, stands_alone: bool) -> Doc {
        let symbol = self.section(term, constant);
        let is_overloaded = symbol.is_some() || constant.ty().has_variables();
        let name = match symbol {
            Some(symbol) => format!("({})", self.printer.symbol(symbol)),
            None => self.constant_name(term, constant),
        };
        if !is_overloaded || !implicit::arguments(self.printer.env, constant).is_empty() {
            return text(name);
        }
        let is_value = stands_alone && term.ty().as_fun().is_none();
        self.ascribed(
            if is_value { Detail::LiteralType } else { Detail::ConstantType },
            term,
            text(name),
        )
    }

    /// The operator that, in parentheses, stands for a constant that lacks some of its operands.
    fn section(&mut self, term: &Term, constant: &Const) -> Option<&'static str> {
        let fixed = INFIXES.iter().chain(PREFIXES).find(|operator| {
            matches!(operator.meaning, Meaning::Constant(name) if self.is(constant, name))
        });
        let method = || {
            let owner = term.ty().as_fun()?.0;
            INFIXES.iter().filter(|operator| operator.symbol.is_ascii()).find(|operator| {
                matches!(operator.meaning, Meaning::Method(name, _) if is_method(constant, owner, name))
            })
        };
        let operator = fixed.or_else(|| method().filter(|_| !self.shows(Detail::NoNotation, term)));
        operator.map(|operator| operator.symbol)
    }

    /// The last part of the name where that can mean the constant, and else all of it.
    pub fn constant_name(&mut self, term: &Term, constant: &Const) -> String {
        let (env, full) = (self.printer.env, &**constant.name());
        let short = names::last_part(full);
        let is_usable = |this: &Self, name: &str| {
            holm_syntax::is_name(name) && !this.is_variable(name.split('.').next().unwrap_or(name))
        };
        // A cast such as `real.of_nat` says little without its type.
        let is_cast = short.starts_with("of_") || short.starts_with("to_");
        let may_be_short = short != full
            && !is_cast
            && is_usable(self, short)
            && names::may_mean(env, short, constant);
        if may_be_short && !self.shows(Detail::FullName, term) {
            short.into()
        } else if is_usable(self, full) && names::may_mean(env, full, constant) {
            full.into()
        } else {
            names::absolute(env, constant)
        }
    }

    /// A prefix or infix operator with its operands.
    fn operation(
        &mut self,
        term: &Term,
        constant: &Const,
        arguments: &[&Term],
        place: Place,
    ) -> Option<Form> {
        if let [claim] = arguments
            && self.is(constant, "not")
            && let Some((left, right)) = claim.as_eq().filter(|(left, _)| !left.ty().is_bool())
        {
            let unequal = INFIXES.iter().find(|operator| operator.symbol == "!=")?;
            return Some(self.infix(unequal, [left, right], place));
        }
        let user = UserInfix::of_constant(self.printer.env, constant);
        let operator = self.operator(term, constant, arguments, user.as_ref())?;
        Some(match *arguments {
            [left, right] => self.infix(&operator, [left, right], place),
            _ => {
                let least =
                    if operator.symbol == "-" { operator.precedence + 1 } else { APPLICATION };
                let operand = self.term(arguments[0], Place { least, is_last: false });
                (text(self.printer.symbol(operator.symbol)).append(operand), operator.precedence)
            }
        })
    }

    /// The operator that stands for this constant with these arguments.
    fn operator<'u>(
        &mut self,
        term: &Term,
        constant: &Const,
        arguments: &[&Term],
        user: Option<&'u UserInfix>,
    ) -> Option<Operator<'u>> {
        let table = match arguments.len() {
            1 => PREFIXES,
            2 => INFIXES,
            _ => return None,
        };
        let is_meant = |operator: &&Operator| match operator.meaning {
            _ if !self.printer.unicode && !operator.symbol.is_ascii() => false,
            Meaning::Iff => self.is(constant, "=") && arguments[0].ty().is_bool(),
            Meaning::Constant(name) => self.is(constant, name),
            Meaning::Method(name, shape) => {
                let owner = arguments[usize::from(shape == Shape::Membership)].ty();
                is_method(constant, owner, name)
            }
            Meaning::Function(name) => **constant.name() == *name,
            _ => false,
        };
        let user = user.filter(|_| arguments.len() == 2).map(UserInfix::operator);
        let operator = user.or_else(|| table.iter().find(is_meant).copied())?;
        let is_fixed = matches!(operator.meaning, Meaning::Iff | Meaning::Constant(_));
        (is_fixed || !self.shows(Detail::NoNotation, term)).then_some(operator)
    }

    fn infix(&mut self, operator: &Operator, [left, right]: [&Term; 2], place: Place) -> Form {
        let (left_least, right_least) = operator.operand_precedences();
        let is_enclosed = operator.precedence < place.least;
        let is_last = place.is_last || is_enclosed;
        let left = self.term(left, Place { least: left_least, is_last: false });
        let right = self.term(right, Place { least: right_least, is_last });
        let symbol = self.printer.symbol(operator.symbol);
        // A chain of one connective puts all its members on one line, or each on its own.
        let is_member = place.least == right_least && right_least == operator.precedence;
        let doc = left.append(format!(" {symbol}")).append(RcDoc::line());
        let doc = doc.append(right);
        let doc = if is_member && !is_enclosed { doc } else { doc.group() };
        if symbol == "in" && self.in_let_value {
            return (enclose("(", doc, ")"), ATOM);
        }
        (doc, operator.precedence)
    }
}

/// Whether `constant` is `T.name`, for the operator `T` of `owner`.
pub(super) fn is_method(constant: &Const, owner: &Type, name: &str) -> bool {
    let home = constant.name().strip_suffix(name).and_then(|rest| rest.strip_suffix('.'));
    home.is_some() && home == owner.as_app().map(|(operator, _)| &**operator.name())
}
