//! Goals, facts and errors as text.

use holm_goal::{Goal, Hypothesis};
use holm_logic::{Entry, Error, Fact, Item, Piece, Term};

use super::Printer;

/// Terms in a message have parts left out past this many nodes.
const LIMIT_IN_MESSAGES: u32 = 400;

/// Of a goal's hypotheses, the latest are shown, up to about this many nodes in all.
const LIMIT_IN_GOALS: u32 = 50_000;

impl Printer<'_> {
    /// A goal: its case, its variables, its hypotheses and its target, each on a line.
    pub fn goal(&self, goal: &Goal) -> String {
        let case = goal.case.iter().map(|case| format!("case {}", case.name));
        let mut nodes = 0;
        let fits = |hypothesis: &&Hypothesis| {
            nodes += u64::from(hypothesis.claim.size().min(self.limit));
            nodes <= LIMIT_IN_GOALS.into()
        };
        let hidden = goal.hypotheses.len() - goal.hypotheses.iter().rev().take_while(fits).count();
        let shown = Goal { hypotheses: goal.hypotheses.skip(hidden), ..goal.clone() };
        let note = (hidden > 0).then(|| format!("({hidden} earlier hypotheses are not shown)"));
        case.chain(note).chain(self.goal_lines(&shown)).collect::<Vec<_>>().join("\n")
    }

    /// The variables, the hypotheses and last the target of a goal. One may take several lines.
    pub fn goal_lines(&self, goal: &Goal) -> Vec<String> {
        let variables: Vec<Term> = goal.variables.iter().cloned().collect();
        let printer = self.clone().locals(&variables);
        let mut lines = printer.declarations(&variables);
        for hypothesis in &goal.hypotheses {
            lines.push(printer.after(&format!("{} : ", hypothesis.name), &hypothesis.claim));
        }
        lines.push(printer.after(&format!("{} ", self.symbol("|-")), &goal.target));
        lines
    }

    /// `x y : T` for each run of variables of one type.
    pub fn declarations(&self, variables: &[Term]) -> Vec<String> {
        let run = |run: &[Term]| {
            let names: Vec<_> = run.iter().map(|variable| self.variable(variable)).collect();
            format!("{} : {}", names.join(" "), self.ty(run[0].ty()))
        };
        variables.chunk_by(|a, b| a.ty() == b.ty()).map(run).collect()
    }

    /// `name (x y : T) : claim`, as a theorem is stated.
    pub fn statement(&self, name: &str, parameters: &[Term], claim: &Term) -> String {
        let printer = self.clone().locals(parameters);
        let runs = printer.declarations(parameters);
        let head = runs.iter().fold(name.to_string(), |head, run| format!("{head} ({run})"));
        let line = format!("{head} : {}", printer.term(claim));
        if !line.contains('\n') && line.chars().count() <= self.width {
            return line;
        }
        format!("{head} :\n{}", printer.after("  ", claim))
    }

    /// A fact, as it was stated.
    pub fn fact(&self, name: &str, fact: &Fact) -> String {
        self.statement(name, fact.parameters(), fact.claim())
    }

    /// What a name stands for: a constant's type, a type's constructors, or a fact's statement.
    pub fn entry(&self, entry: &Entry) -> holm_logic::Result<String> {
        let name = entry.name();
        Ok(match entry.item()? {
            Item::Constant(constant) => format!("{name} : {}", self.ty(constant.ty())),
            Item::Type(operator) => {
                let constructors = crate::names::constructors(self.env, operator).into_iter();
                let lines =
                    constructors.map(|c| format!("\n  | {} : {}", c.name(), self.ty(c.ty())));
                format!("type {}{}", self.ty(&operator.ty()), lines.collect::<String>())
            }
            Item::Abbreviation(parameters, ty) => {
                let head = parameters
                    .iter()
                    .fold(name.to_string(), |head, p| format!("{head} {}", self.ty(p)));
                format!("type {head} = {}", self.ty(ty))
            }
            Item::Fact(fact) => {
                let mark = if self.env.tag_of(entry, "simp").is_some() { "@[simp] " } else { "" };
                self.fact(&format!("{mark}theorem {name}"), fact)
            }
        })
    }

    /// The message of an error, without its notes.
    pub fn error(&self, error: &Error) -> String {
        let printer = self.clone().limit(LIMIT_IN_MESSAGES).width(usize::MAX / 2);
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Term(term) => format!("`{}`", printer.term(term)),
            Piece::Source(term) => self.clone().width(usize::MAX / 2).term(term),
            Piece::Type(ty) => format!("`{}`", printer.ty(ty)),
        };
        error.pieces().iter().map(piece).collect()
    }
}
