//! Terms, types and goals as text. This decides what the user believes was proved: it is trusted.
//!
//! What is printed reads back as the same term, because the printer reads it back. It first tries
//! the plainest text. If that would mean something else, it spells out everything, and then drops
//! each type and qualifier that the reading does not need.

mod binders;
mod goals;
mod layout;
mod locals;
mod sugar;
mod types;

use std::rc::Rc;

use holm_logic::{Env, Kind, Term, Type, interrupt, number};

use layout::{Detail, Layout};
use locals::Locals;

/// Terms with more nodes than this, as trees, have parts left out unless the limit is raised.
const DEFAULT_LIMIT: u32 = 4000;

/// How many nodes may be read back to find each kind of detail that a term does not need, and how
/// many once the time is up.
const EFFORT: u32 = 100_000;
const LATE_EFFORT: u32 = 4_000;

/// Prints with the names and notation of an environment.
#[derive(Clone)]
pub struct Printer<'a> {
    env: &'a Env,
    locals: Rc<Locals>,
    width: usize,
    unicode: bool,
    limit: u32,
}

impl<'a> Printer<'a> {
    /// A printer of ASCII, 100 columns wide, with no variables in scope.
    pub fn new(env: &'a Env) -> Self {
        Printer { env, locals: Rc::default(), width: 100, unicode: false, limit: DEFAULT_LIMIT }
    }

    /// Breaks lines to fit in this many columns.
    pub fn width(self, width: usize) -> Self {
        Printer { width, ..self }
    }

    /// Prints `∀` for `forall`, and so on.
    pub fn unicode(self, unicode: bool) -> Self {
        Printer { unicode, ..self }
    }

    /// The variables in scope. One that a later one hides is printed with a mark, as `x#1`.
    pub fn locals(self, locals: &[Term]) -> Self {
        Printer { locals: Locals::new(locals).into(), ..self }
    }

    /// Prints about this many nodes of a term, and `..` for the rest.
    pub fn limit(self, limit: u32) -> Self {
        Printer { limit, ..self }
    }

    /// Text that reads back as `term`, unless it is past the limit or has a variable with no name.
    pub fn term(&self, term: &Term) -> String {
        self.after("", term)
    }

    /// Like [`Printer::term`], after a label such as `h : `, with further lines indented.
    pub fn after(&self, label: &str, term: &Term) -> String {
        crate::stack::deeper(|| self.checked_text(label, term))
    }

    fn checked_text(&self, label: &str, term: &Term) -> String {
        let shown = elide(term, self.limit);
        let mut layout = Layout::new(self, &shown);
        layout.whole(&shown);
        if layout.is_readable && !layout.reads_back(term) {
            layout.is_explicit = true;
            layout.details.iter_mut().for_each(|(_, is_shown)| *is_shown = true);
            if layout.reads_back(term) {
                let effort = if interrupt::check_now().is_ok() { EFFORT } else { LATE_EFFORT };
                for kind in Detail::MOST_UNWELCOME_FIRST {
                    let of_kind = |place: &usize| layout.details[*place].0 == kind;
                    let places: Vec<_> = (0..layout.details.len()).filter(of_kind).collect();
                    layout.drop_needless(&places, term, &mut (effort / term.size()).clamp(1, 200));
                }
            }
        }
        layout.render(label, &shown)
    }

    /// The plainest text for a term, whatever that would read back as.
    pub(crate) fn sketch(&self, term: &Term) -> String {
        Layout::new(self, term).render("", term)
    }

    /// The name by which one of the locals is printed.
    pub fn variable(&self, variable: &Term) -> String {
        locals::marked(variable, self.locals.hiders(variable))
    }

    /// Text that reads back as `ty`.
    pub fn ty(&self, ty: &Type) -> String {
        types::print(self, ty)
    }

    /// A symbol in the chosen alphabet.
    fn symbol<'s>(&self, ascii: &'s str) -> &'s str {
        let mut spellings = holm_syntax::lexer::SPELLINGS.iter();
        let is_wanted = self.unicode && !["*", "-", "=>", "fun"].contains(&ascii);
        spellings.find(|pair| is_wanted && pair.1 == ascii).map_or(ascii, |pair| pair.0)
    }
}

/// `term` with about `budget` nodes left, and a variable named `..` in place of each part cut off.
/// A numeral stays whole.
fn elide(term: &Term, budget: u32) -> Term {
    let kept = match term.kind() {
        _ if term.size() <= budget.max(1) => return term.clone(),
        _ if number::as_numeral(term).is_some() => return term.clone(),
        _ if budget < 8 => None,
        Kind::App(function, argument) => {
            let share =
                function.size().min((budget / 2).max(budget.saturating_sub(argument.size())));
            elide(function, share).app(&elide(argument, (budget - share).saturating_sub(1))).ok()
        }
        Kind::Abs(name, body) => term.ty().as_fun().and_then(|(domain, _)| {
            Term::lambda(name.clone(), domain, &elide(body, budget - 1)).ok()
        }),
        _ => None,
    };
    kept.unwrap_or_else(|| Term::var(layout::ELLIPSIS, term.ty()))
}
