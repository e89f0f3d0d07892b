//! Literals, and the notation for `if`, tuples, lists, sets, records and lookups.

use dashu_int::UBig;
use holm_logic::{Const, Term, TermExt};
use pretty::RcDoc;

use super::layout::{
    APPLICATION, ATOM, Detail, Doc, Form, Layout, OPEN, Place, enclose, hang, is_method, text,
};
use crate::names;

fn commas(open: &str, items: Vec<Doc>, close: &str) -> Doc {
    enclose(open, RcDoc::intersperse(items, text(",").append(RcDoc::softline())), close)
}

fn escaped(c: char, quote: char) -> String {
    match c {
        '\'' | '"' if c != quote => c.into(),
        _ => c.escape_debug().collect(),
    }
}

impl Layout<'_> {
    /// The value of a `nat` in binary with no leading zero.
    fn binary(&self, mut term: &Term) -> Option<UBig> {
        // Each of the two digits is looked up once.
        let mut digits: [Option<&Const>; 2] = [None; 2];
        let (mut value, mut place, mut top_bit) = (UBig::ZERO, 0, true);
        while let Some((digit, rest)) = term.as_app() {
            let digit = digit.as_const()?;
            top_bit = **digit.name() == *"nat.bit1";
            if digits[usize::from(top_bit)].replace(digit) != Some(digit) {
                self.is(digit, if top_bit { "nat.bit1" } else { "nat.bit0" }).then_some(())?;
            }
            if top_bit {
                value.set_bit(place);
            }
            (term, place) = (rest, place + 1);
        }
        (top_bit && self.is(term.as_const()?, "nat.zero")).then_some(value)
    }

    /// The `n` of `T.of_nat n`, where that is how a numeral of its type is read.
    fn cast_numeral(&self, term: &Term) -> Option<UBig> {
        let (cast, number) = term.as_app()?;
        let cast = cast.as_const().filter(|cast| is_method(cast, term.ty(), "of_nat"))?;
        self.binary(number).filter(|_| {
            names::may_mean(self.printer.env, cast.name(), cast) || self.is(cast, cast.name())
        })
    }

    fn character(&self, term: &Term) -> Option<char> {
        term.as_app()?.0.as_const().filter(|cast| self.is(cast, "char.of_nat"))?;
        char::from_u32(self.cast_numeral(term)?.try_into().ok()?)
    }

    /// The elements of `add a (add b empty)`, by the names of `add` and `empty`, and that `empty`.
    fn elements<'t>(&self, mut term: &'t Term, [add, empty]: [&str; 2]) -> Option<Vec<&'t Term>> {
        let mut items = Vec::new();
        loop {
            let (head, arguments) = term.spine();
            match (head.as_const()?, &arguments[..]) {
                (constant, []) if self.is(constant, empty) => return Some(items),
                (constant, [item, rest]) if self.is(constant, add) => {
                    items.push(*item);
                    term = rest;
                }
                _ => return None,
            }
        }
    }

    fn items(&mut self, open: &str, items: &[&Term], close: &str) -> Doc {
        commas(open, items.iter().map(|item| self.term(item, Place::ALONE)).collect(), close)
    }

    pub(super) fn literal(&mut self, term: &Term) -> Option<Form> {
        if let Some(c) = self.character(term) {
            return Some((text(format!("'{}'", escaped(c, '\''))), ATOM));
        } else if let Some(value) = self.binary(term).or_else(|| self.cast_numeral(term)) {
            return Some((self.ascribed(Detail::LiteralType, term, text(value.to_string())), ATOM));
        } else if let Some(items) = self.elements(term, ["list.Cons", "list.Nil"]) {
            let chars: Option<String> =
                items.iter().map(|c| Some(escaped(self.character(c)?, '"'))).collect();
            let doc = match chars {
                _ if items.is_empty() => self.ascribed(Detail::LiteralType, term, text("[]")),
                Some(chars) => text(format!("\"{chars}\"")),
                None => self.items("[", &items, "]"),
            };
            return Some((doc, ATOM));
        }
        let items = self.elements(term, ["set.insert", "set.empty"])?;
        if items.is_empty() {
            let is_typed = self.shows(Detail::LiteralType, term);
            let typed = format!("({{}} : {})", self.printer.ty(term.ty()));
            return Some(if is_typed { (text(typed), ATOM) } else { (text("{}"), APPLICATION) });
        }
        (!self.shows(Detail::NoNotation, term)).then(|| (self.items("{", &items, "}"), APPLICATION))
    }

    pub(super) fn structure(
        &mut self,
        term: &Term,
        constant: &Const,
        arguments: &[&Term],
    ) -> Option<Form> {
        match *arguments {
            [] if self.is(constant, "unit.Unit") => Some((text("()"), ATOM)),
            [_, _, _] if self.is(constant, "ite") => {
                Some((self.conditional(arguments).group(), OPEN))
            }
            [first, mut rest] if self.is(constant, "prod.Pair") => {
                let mut items = vec![first];
                while let (head, parts) = rest.spine()
                    && let (true, &[item, more]) = (head.as_const() == Some(constant), &parts[..])
                {
                    items.push(item);
                    rest = more;
                }
                items.push(rest);
                Some((self.items("(", &items, ")"), ATOM))
            }
            _ => self
                .lookup(term, constant, arguments)
                .or_else(|| self.record(term, constant, arguments)),
        }
    }

    /// `if c then a else b`, with each `else if` at the same level.
    fn conditional(&mut self, parts: &[&Term]) -> Doc {
        let test = text("if ").append(self.term(parts[0], Place::ALONE).nest(3)).append(" then");
        let doc = hang(test, self.term(parts[1], Place::ALONE)).append(RcDoc::line());
        let (head, rest) = parts[2].spine();
        if rest.len() == 3 && head.as_const().is_some_and(|constant| self.is(constant, "ite")) {
            return doc.append("else ").append(self.conditional(&rest));
        }
        doc.append(hang(text("else"), self.term(parts[2], Place::ALONE)))
    }

    /// `a.[i]`, `p.1` or `r.field`, perhaps with further arguments.
    fn lookup(&mut self, term: &Term, constant: &Const, arguments: &[&Term]) -> Option<Form> {
        let (owner, mut rest) = arguments.split_first()?;
        let field = names::last_part(constant.name());
        let is_field = || {
            let record =
                owner.ty().as_app().and_then(|(op, _)| names::record(self.printer.env, op));
            record.is_some_and(|record| record.fields.contains(constant))
        };
        let suffix = match field {
            _ if !is_method(constant, owner.ty(), field) => return None,
            "fst" if self.is(constant, "prod.fst") => "1",
            "snd" if self.is(constant, "prod.snd") => "2",
            _ if is_field() => field,
            "get" if !rest.is_empty() => "",
            _ => return None,
        };
        if self.shows(Detail::NoNotation, term) {
            return None;
        }
        let mut doc = self.term(owner, Place::ARGUMENT).append(format!(".{suffix}"));
        if suffix.is_empty() {
            doc = doc.append(self.items("[", &rest[..1], "]"));
            rest = &rest[1..];
        }
        Some(self.applied(doc, rest))
    }

    /// `{ f := a, g := b }`, or `{ r with f := a }` where the other fields are those of `r`.
    fn record(&mut self, term: &Term, constant: &Const, arguments: &[&Term]) -> Option<Form> {
        let record = names::record(self.printer.env, term.ty().as_app()?.0)?;
        if record.constructor != *constant || self.shows(Detail::NoNotation, term) {
            return None;
        }
        let source = |index: usize| {
            let (selector, base) = arguments[index].as_app()?;
            (selector.as_const()? == &record.fields[index] && base.ty() == term.ty())
                .then_some(base)
        };
        let places = 0..arguments.len();
        let base = places.clone().find_map(source);
        let base = base.filter(|_| places.clone().any(|index| source(index) != base));
        let head = base
            .map(|base| self.term(base, Place::ALONE).append(" with").append(RcDoc::softline()));
        let field = |index: usize| {
            let name = names::last_part(record.fields[index].name());
            hang(text(format!("{name} :=")), self.term(arguments[index], Place::ALONE))
        };
        let fields: Vec<_> =
            places.filter(|&i| base.is_none() || source(i) != base).map(field).collect();
        let fields = RcDoc::intersperse(fields, text(",").append(RcDoc::line()));
        Some((enclose("{ ", head.unwrap_or_else(RcDoc::nil).append(fields), " }"), APPLICATION))
    }
}
