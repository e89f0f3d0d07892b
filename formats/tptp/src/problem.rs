//! Statements and `include`.

use std::fmt;
use std::path::{Path, PathBuf};

use holm_logic::prelude::*;

use crate::formulas::{Dialect, Signature};
use crate::syntax::{Expr, Form, parse};

/// What a file asks.
pub struct Problem {
    /// What is to be refuted: the axioms, and then the negated conjectures.
    pub hypotheses: Vec<Term>,
    /// How many of them are negated conjectures.
    pub goals: usize,
    /// Whether a formula has the role `conjecture`.
    pub has_conjecture: bool,
    /// Whether it speaks of numbers.
    pub has_arithmetic: bool,
}

/// Why a file cannot be read.
pub struct Fault {
    /// The included file that is at fault, if it is not the problem's own.
    pub included: Option<PathBuf>,
    /// The line and the column in bytes, both from 1.
    pub place: Option<(u32, u32)>,
    /// What is wrong.
    pub error: Error,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(path) = &self.included {
            write!(out, "in {}, ", path.display())?;
        }
        if let Some((line, column)) = self.place {
            write!(out, "line {line} column {column}: ")?;
        }
        write!(out, "{}", self.error)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { included: None, place: None, error }
    }
}

/// The names that an `include` asks for, each with whether it has been met.
type Selection = Map<String, bool>;

#[derive(Default)]
struct Reader {
    signature: Signature,
    axioms: Vec<Term>,
    negated: Vec<Term>,
    conjectures: Vec<Term>,
    /// The files that are being read, outermost first.
    open: Vec<PathBuf>,
    selections: Vec<Selection>,
}

impl Problem {
    /// Reads the file at `path`. An included file is looked for beside the one that names it, and
    /// then in the folder that the environment variable `TPTP` names.
    pub fn read(path: &Path) -> Result<Self, Fault> {
        let mut reader = Reader::default();
        reader.file(path)?;
        let Reader { signature, axioms, mut negated, conjectures, .. } = reader;
        if axioms.len() + negated.len() + conjectures.len() == 0 {
            fail!("the file holds no formula");
        }
        if !conjectures.is_empty() {
            negated.push(connective::conjunction(&conjectures)?.not()?);
        }
        Ok(Self {
            has_arithmetic: !signature.mentioned.is_empty(),
            goals: negated.len(),
            hypotheses: [signature.background()?, axioms, negated].concat(),
            has_conjecture: !conjectures.is_empty(),
        })
    }
}

impl Reader {
    fn file(&mut self, path: &Path) -> Result<(), Fault> {
        let included = (!self.open.is_empty()).then(|| path.to_owned());
        let unreadable =
            |cause| Fault { included: included.clone(), ..error!("cannot read: {cause}").into() };
        let text = std::fs::read_to_string(path).map_err(unreadable)?;
        let locate = |error: Error| {
            let before =
                text[..error.span().map_or(0, |span| span.start)].trim_start_matches('\u{feff}');
            let column = before.len() - before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
            let ends = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
            let place = Some((ends as u32 + 1, column as u32 + 1));
            Fault { included: included.clone(), place, error }
        };
        self.open.push(path.canonicalize().unwrap_or_else(|_| path.into()));
        for statement in parse(&text).map_err(locate)? {
            let blame = |error: Error| locate(error.at(statement.span.clone()));
            match &statement.form {
                Form::Call("include", arguments) => {
                    let (file, selection) = self.included(path, arguments).map_err(blame)?;
                    let depth = self.selections.len();
                    self.selections.extend(selection);
                    self.file(&file)?;
                    let unmet =
                        self.selections.drain(depth..).flatten().filter(|(_, is_met)| !is_met);
                    if let Some((name, _)) = unmet.min() {
                        return Err(blame(error!("{} has no formula `{name}`", file.display())));
                    }
                }
                form => self.statement(form).map_err(blame)?,
            }
        }
        self.open.pop();
        Ok(())
    }

    fn included(&self, from: &Path, arguments: &[Expr]) -> Result<(PathBuf, Option<Selection>)> {
        let malformed = || error!("expected `include('file')` or `include('file', [name, name])`");
        let selection = match arguments {
            [_] => None,
            [_, Expr { form: Form::List(names), .. }] => {
                let names = names.iter().map(|name| Some((name.name()?.to_owned(), false)));
                Some(names.collect::<Option<_>>().ok_or_else(malformed)?)
            }
            _ => return Err(malformed()),
        };
        let name = arguments[0].name().ok_or_else(malformed)?.trim_matches('\'');
        let folders = from
            .parent()
            .map(Path::to_owned)
            .into_iter()
            .chain(std::env::var_os("TPTP").map(Into::into));
        let Some(path) = folders.map(|folder| folder.join(name)).find(|path| path.is_file()) else {
            fail!(
                "cannot find `{name}` beside this file, or in the folder that the variable TPTP names"
            )
        };
        if path.canonicalize().is_ok_and(|path| self.open.contains(&path)) {
            fail!("`{name}` includes itself");
        }
        Ok((path, selection))
    }

    fn statement(&mut self, statement: &Form) -> Result<()> {
        interrupt::check()?;
        let (dialect, arguments) = match statement {
            Form::Call("cnf", arguments) => (Dialect::Clause, arguments),
            Form::Call("fof", arguments) => (Dialect::Untyped, arguments),
            Form::Call("tff" | "tcf", arguments) => (Dialect::Typed, arguments),
            Form::Call("thf", arguments) => (Dialect::HigherOrder, arguments),
            _ => fail!("expected `cnf`, `fof`, `tff`, `tcf`, `thf` or `include`"),
        };
        let [name, role, formula, ..] = &arguments[..] else {
            fail!("expected a name, a role and a formula")
        };
        let name = name.name().ok_or_else(|| error!("expected a name").at(name.span.clone()))?;
        let mut is_selected = true;
        for selection in self.selections.iter_mut().rev() {
            is_selected =
                is_selected && selection.get_mut(name).map(|is_met| *is_met = true).is_some();
        }
        match role.name().unwrap_or_default() {
            "type" => self.signature.declare(dialect, formula)?,
            _ if !is_selected => {}
            "axiom" | "hypothesis" | "definition" | "assumption" | "lemma" | "theorem"
            | "corollary" | "plain" => {
                self.axioms.push(self.signature.formula(dialect, formula)?);
            }
            "negated_conjecture" => self.negated.push(self.signature.formula(dialect, formula)?),
            "conjecture" | "question" => {
                self.conjectures.push(self.signature.formula(dialect, formula)?);
            }
            other => {
                return Err(error!("the role `{other}` is not supported").at(role.span.clone()));
            }
        }
        Ok(())
    }
}
