//! The forms that bind variables: `fun`, quantifiers, `let`, set-builders and `match`.

use holm_logic::{Const, Term, TermExt, Type};
use holm_syntax::lexer::{SOFT_DECLARATION_WORDS, SOFT_TACTIC_WORDS};
use pretty::RcDoc;

use super::layout::{ATOM, Detail, Doc, Form, Layout, OPEN, Place, enclose, hang, text};
use crate::names;

/// The names of the first `count` variables of a function, and its body below them.
fn open(mut function: &Term, count: usize) -> Option<(Vec<&str>, &Term)> {
    let mut variables = Vec::new();
    for _ in 0..count {
        let (name, _, body) = function.as_abs()?;
        variables.push(&**name);
        function = body;
    }
    Some((variables, function))
}

impl Layout<'_> {
    /// Brings a bound variable into scope, under a name like `hint` that hides no variable in use.
    fn bind(&mut self, hint: &str, in_pattern: bool) -> String {
        let is_plain = holm_syntax::is_name(hint)
            && !hint.contains(['.', '?'])
            && !(in_pattern && hint.starts_with(char::is_uppercase));
        let hint = if is_plain { hint } else { "x" };
        let is_free = |name: &String| {
            !(self.bound.contains(name)
                || self.free.get(name).is_some()
                || SOFT_TACTIC_WORDS.iter().chain(SOFT_DECLARATION_WORDS).any(|word| word == name)
                || name == "true"
                || name == "false"
                || in_pattern && !names::constructors_named(self.printer.env, name).is_empty())
        };
        let stem = hint.trim_end_matches(|c: char| c.is_ascii_digit());
        let first = self.bound.len().saturating_sub(20) + 1;
        let numbered = (first..).map(|number| format!("{stem}{number}"));
        let name =
            std::iter::once(hint.into()).chain(numbered).find(is_free).expect("there is no end");
        self.bound.push(name.clone());
        name
    }

    /// Prints `body`, and takes out of scope all but `outer` bound variables.
    fn body(&mut self, body: &Term, outer: usize) -> Doc {
        let doc = self.term(body, Place::ALONE);
        self.bound.truncate(outer);
        doc
    }

    /// `fun x (y : T) => t`
    pub(super) fn function(&mut self, mut term: &Term) -> Form {
        let (outer, mut words) = (self.bound.len(), vec![text("fun")]);
        while let Some((hint, ty, body)) = term.as_abs() {
            let name = self.bind(hint, false);
            let is_typed = self.shows(Detail::BinderType, term);
            words.push(text(if is_typed {
                format!("({name} : {})", self.printer.ty(ty))
            } else {
                name
            }));
            term = body;
        }
        let head = RcDoc::intersperse(words, RcDoc::softline()).append(" =>").nest(4);
        (hang(head, self.body(term, outer)), OPEN)
    }

    pub(super) fn binder(
        &mut self,
        term: &Term,
        constant: &Const,
        arguments: &[&Term],
    ) -> Option<Form> {
        let name = &**constant.name();
        let keyword = match (name, arguments.len()) {
            ("forall" | "exists" | "select" | "set.collect", 1) | ("let_in", 2) => name,
            ("exists_unique", 1) => "exists!",
            _ if name.ends_with(".case") => return self.cases(term, constant, arguments),
            _ => return None,
        };
        let function = arguments[arguments.len() - 1];
        let (hint, ty, body) = function.as_abs().filter(|_| self.is(constant, name))?;
        let outer = self.bound.len();
        Some(match name {
            "let_in" => {
                let value = self.let_value(arguments[0]);
                let variable = self.bind(hint, false);
                self.let_in(variable, value, body, outer)
            }
            "set.collect" => {
                let head = format!("{} : {} |", self.bind(hint, false), self.printer.ty(ty));
                (enclose("{", hang(text(head), self.body(body, outer)), "}"), ATOM)
            }
            _ => self.quantifier(keyword, constant, function),
        })
    }

    /// `forall x y : T, p`, or `forall (x : T) (y : U), p`.
    fn quantifier(&mut self, keyword: &str, constant: &Const, mut function: &Term) -> Form {
        let (outer, mut groups) = (self.bound.len(), Vec::<(String, &Type)>::new());
        let mut body = function;
        while let Some((hint, ty, inner)) = function.as_abs() {
            let name = self.bind(hint, false);
            match groups.last_mut() {
                Some((names, shared)) if *shared == ty => *names += &format!(" {name}"),
                _ => groups.push((name, ty)),
            }
            body = inner;
            let repeats = |head: &Term| {
                ["forall", "exists"].contains(&keyword) && head.as_const() == Some(constant)
            };
            match inner.as_app() {
                Some((head, next)) if repeats(head) => function = next,
                _ => break,
            }
        }
        let group = |(names, ty): &(String, &Type)| match groups.len() {
            1 => text(format!("{names} : {}", self.printer.ty(ty))),
            _ => text(format!("({names} : {})", self.printer.ty(ty))),
        };
        let variables =
            RcDoc::intersperse(groups.iter().map(group).collect::<Vec<_>>(), RcDoc::softline());
        let head = text(format!("{} ", self.printer.symbol(keyword))).append(variables.nest(4));
        (hang(head.append(","), self.body(body, outer)), OPEN)
    }

    fn let_value(&mut self, value: &Term) -> Doc {
        let before = std::mem::replace(&mut self.in_let_value, true);
        let doc = self.term(value, Place::ALONE);
        self.in_let_value = before;
        doc
    }

    fn let_in(&mut self, variable: String, value: Doc, body: &Term, outer: usize) -> Form {
        let binding = hang(text(format!("let {variable} :=")), value.append(" in"));
        (binding.append(RcDoc::line()).append(self.body(body, outer)).group(), OPEN)
    }

    /// `T.case t b1 .. bN` as a `match`, where each branch names its constructor's fields.
    fn cases(&mut self, term: &Term, constant: &Const, arguments: &[&Term]) -> Option<Form> {
        let (scrutinee, branches) = arguments.split_first()?;
        let (case, constructors) = names::datatype(self.printer.env, scrutinee.ty().as_app()?.0)?;
        // A `match` on a written pair would not mention `prod.case` at all.
        let is_pair =
            |term: &Term| term.spine().0.as_const().is_some_and(|c| self.is(c, "prod.Pair"));
        if case != *constant || branches.len() != constructors.len() || is_pair(scrutinee) {
            return None;
        }
        let arms = constructors.iter().zip(branches).map(|(constructor, branch)| {
            open(branch, names::field_types(constructor, scrutinee.ty()).len())
        });
        let arms = arms.collect::<Option<Vec<_>>>()?;
        if self.shows(Detail::NoNotation, term) {
            return None;
        }
        let outer = self.bound.len();
        if self.is(&constructors[0], "prod.Pair") {
            let value = self.let_value(scrutinee);
            let pattern = self.pattern(term, &constructors[0], &arms[0].0);
            return Some(self.let_in(pattern, value, arms[0].1, outer));
        }
        let mut doc = hang(text("match"), self.term(scrutinee, Place::ALONE).append(" with"));
        for (constructor, (variables, body)) in constructors.iter().zip(arms) {
            let head = text(format!("| {} =>", self.pattern(term, constructor, &variables)));
            doc = doc.append(RcDoc::line()).append(hang(head, self.body(body, outer)));
        }
        Some((doc.append(RcDoc::line()).append("end").group(), super::layout::APPLICATION))
    }

    /// A constructor applied to new variables.
    fn pattern(&mut self, term: &Term, constructor: &Const, hints: &[&str]) -> String {
        let mut words: Vec<_> = hints.iter().map(|hint| self.bind(hint, true)).collect();
        let name = &**constructor.name();
        match (name, self.is(constructor, name)) {
            ("nat.zero", true) => "0".into(),
            ("nat.succ", true) => format!("{} + 1", words[0]),
            ("list.Nil", true) => "[]".into(),
            ("list.Cons", true) => words.join(" :: "),
            ("prod.Pair" | "unit.Unit", true) => format!("({})", words.join(", ")),
            _ => {
                let is_full = self.shows(Detail::FullName, term);
                words.insert(0, if is_full { name } else { names::last_part(name) }.into());
                words.join(" ")
            }
        }
    }
}
