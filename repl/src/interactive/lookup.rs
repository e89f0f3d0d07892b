//! The commands that look things up: `:find`, `:show`, `:axioms` and `:type`.

use holm_lang::diagnostic::{Diagnostic, Result};
use holm_lang::document::Verdict;
use holm_lang::{elaborate, names, search};
use holm_logic::{Entry, Space, Term, interrupt};
use holm_syntax::ast::Span;

use super::session::{Session, refusal};
use super::style::{Style, count, say};

/// How many facts `:find` prints.
const MOST_FOUND: usize = 40;

impl Session {
    /// The variables of the first goal, or else of the open section.
    fn locals(&self) -> Vec<Term> {
        let goal = self.state.proof.as_ref().and_then(|proof| proof.goals.first());
        goal.map_or_else(
            || self.state.document.locals().to_vec(),
            |goal| goal.variables.iter().cloned().collect(),
        )
    }

    pub fn find(&mut self, query: &str) -> Result<()> {
        let found = search::find(self.state.document.env(), &self.locals(), query)?;
        for (entry, fact) in found.iter().take(MOST_FOUND) {
            say(self.printer().fact(entry.name(), fact));
        }
        say(Style::Faint.paint(&match found.len() {
            0 => {
                "No fact is like that. Try fewer criteria, or `_` for a part of the pattern.".into()
            }
            total if total <= MOST_FOUND => format!("{}.", count(total, "fact")),
            total => format!(
                "The {MOST_FOUND} simplest of {total} facts. Add a criterion after a comma."
            ),
        }));
        Ok(())
    }

    /// What `name` may mean in any of `spaces`.
    fn meanings(&self, name: &str, spaces: &[Space]) -> Result<Vec<Entry>> {
        let env = self.state.document.env();
        let entries: Vec<_> =
            spaces.iter().flat_map(|&space| names::entries(env, space, name)).collect();
        if !entries.is_empty() {
            return Ok(entries);
        }
        let known = spaces.iter().flat_map(|&space| names::visible(env, space));
        let advice = names::did_you_mean(name, known)
            .unwrap_or_else(|| format!("`:find {name}` searches the names"));
        Err(refusal(format!("nothing is named `{name}`")).note(advice))
    }

    pub fn show(&mut self, name: &str) -> Result<()> {
        let (env, printer) = (self.state.document.env(), self.printer());
        let mut entries = self.meanings(name, &[Space::Type, Space::Constant, Space::Fact])?;
        entries.sort_by_key(|entry| (entry.module().clone(), entry.source().line));
        let place = |entry: &Entry| (entry.name().clone(), entry.module().clone());
        for group in entries.chunk_by(|a, b| place(a) == place(b)) {
            let source = group[0].source();
            source.doc.iter().for_each(|doc| say(Style::Faint.paint(&format!("/-- {doc} -/"))));
            for entry in group {
                say(printer
                    .entry(entry)
                    .map_err(|error| Diagnostic::from_logic(Span::default(), &error, env))?);
            }
            say(Style::Faint.paint(&match (
                group[0].module().strip_prefix(holm_logic::library::PREFIX),
                source.line,
            ) {
                (Some(_), 0) => "  built in".into(),
                (None, 0) => "  entered in this session".into(),
                (Some(theory), line) => {
                    format!("  from stdlib/theories/{}.holm:{line}", theory.replace('.', "/"))
                }
                (None, line) => format!("  from {}:{line}", group[0].module()),
            }));
        }
        Ok(())
    }

    pub fn axioms(&mut self, name: &str) -> Result<()> {
        let env = self.state.document.env();
        for entry in self.meanings(name, &[Space::Fact])? {
            let theorem = entry.fact().and_then(|fact| fact.thm());
            let theorem =
                theorem.map_err(|error| Diagnostic::from_logic(Span::default(), &error, env))?;
            let Verdict::Accepted { axioms, gaps } = Verdict::of_theorems([theorem]) else {
                continue;
            };
            let is_pure = axioms.is_empty() && gaps.is_empty();
            say(format!(
                "`{}` rests on HOL's axioms{}",
                entry.name(),
                if is_pure { " alone." } else { ", and on:" }
            ));
            axioms.iter().for_each(|axiom| say(format!("  the axiom `{axiom}`")));
            gaps.iter().for_each(|gap| say(format!("  the `sorry` or failed proof of `{gap}`")));
        }
        Ok(())
    }

    pub fn type_of(&mut self, text: &str) -> Result<()> {
        let locals = self.locals();
        let written = holm_syntax::parse_term(text)?;
        let read = || elaborate::term(self.state.document.env(), &locals, &written, None);
        let term = interrupt::with_timeout(self.settings.timeout, read)?;
        let printer = self.printer().locals(&locals);
        say(format!("{} : {}", printer.term(&term), printer.ty(term.ty())));
        Ok(())
    }
}
