//! The line editor: history, completion, hints and highlighting.

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;

use holm_goal::Registry;
use holm_lang::names;
use holm_logic::{Env, Space};
use holm_syntax::lexer::{self, Token};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::DefaultHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Context, Editor, Helper};

use super::commands::COMMANDS;
use super::session::Session;
use super::style::Style;
use super::{Line, journal};

pub struct Terminal {
    editor: Editor<Assistant, DefaultHistory>,
    history: Option<PathBuf>,
}

impl Terminal {
    pub fn new() -> io::Result<Terminal> {
        let config = Config::builder().completion_type(CompletionType::List).max_history_size(2000);
        let editor = config.and_then(|config| Editor::with_config(config.build()));
        let (mut editor, history) =
            (editor.map_err(io::Error::other)?, journal::folder().map(|f| f.join("history")));
        if let Some(path) = &history {
            let _ = editor.load_history(path);
        }
        Ok(Terminal { editor, history })
    }

    pub fn width(&mut self) -> usize {
        self.editor.dimensions().map_or(80, |(columns, _)| usize::from(columns).max(20))
    }

    /// Reads a line, which may be a further line of an input.
    pub fn read(&mut self, session: &mut Session, is_further: bool) -> io::Result<Line> {
        let proof = session.state.proof.as_ref();
        let prompt = match proof {
            Some(proof) => format!("{}{}> ", proof.name(), " {".repeat(proof.depth())),
            None => "holm> ".into(),
        };
        let prompt =
            if is_further { format!("{:>1$}", "... ", prompt.chars().count()) } else { prompt };
        let goal = proof.and_then(|proof| proof.goals.first());
        let variables =
            goal.iter().flat_map(|goal| goal.variables.iter().filter_map(|v| v.as_var()));
        let hypotheses = goal.iter().flat_map(|goal| goal.hypotheses.iter().map(|h| &h.name));
        self.editor.set_helper(Some(Assistant {
            env: session.state.document.env().clone(),
            registry: session.settings.registry.clone(),
            locals: hypotheses.chain(variables).map(|name| name.to_string()).collect(),
            in_proof: proof.is_some(),
        }));
        let line = self.editor.readline(&prompt);
        session.width = self.width();
        match line {
            Ok(text) => Ok(Line::Text(text)),
            Err(ReadlineError::Interrupted) => Ok(Line::Cancelled),
            Err(ReadlineError::Eof) => Ok(Line::End),
            Err(error) => Err(io::Error::other(error)),
        }
    }

    /// Adds a whole input to the history, on disk too where that can be done.
    pub fn remember(&mut self, input: &str) {
        if let (Ok(true), Some(path)) =
            (self.editor.add_history_entry(input.trim_end()), &self.history)
        {
            let _ = self.editor.append_history(path);
        }
    }
}

/// What the editor knows while one line is typed.
struct Assistant {
    env: Env,
    registry: Registry,
    locals: Vec<String>,
    in_proof: bool,
}

impl Assistant {
    /// The words that may follow `before`.
    fn words(&self, before: &str) -> Vec<&str> {
        let tactics = || self.registry.tactics().iter().map(|tactic| tactic.name);
        let previous = lexer::tokens(before).last().map(|(token, _)| *token);
        let is_step = match previous {
            Some(Token::Fixed(word)) => {
                [";", "{", "}", "<;>", "by", "proof", "try", "repeat", "all_goals"].contains(&word)
            }
            _ => previous.is_none() && self.in_proof,
        };
        match before.trim() {
            ":" => COMMANDS.iter().map(|command| command.name).collect(),
            ":help" => tactics().chain(["tactics"]).collect(),
            _ if is_step => tactics().chain(["qed"]).collect(),
            "" => [lexer::DECLARATION_WORDS, lexer::SOFT_DECLARATION_WORDS].concat(),
            _ => {
                let global = [Space::Fact, Space::Constant, Space::Type]
                    .into_iter()
                    .flat_map(|space| names::visible(&self.env, space));
                let global = global.flat_map(|name| [name, names::last_part(name)]);
                self.locals.iter().map(String::as_str).chain(global).collect()
            }
        }
    }
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        at: usize,
        context: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        if [":load ", ":open ", ":save ", ":save! "].iter().any(|command| line.starts_with(command))
        {
            return FilenameCompleter::new().complete(line, at, context);
        }
        let before =
            line[..at].trim_end_matches(|c: char| c.is_alphanumeric() || "_.'?".contains(c));
        let mut words = self.words(before);
        words.retain(|word| word.starts_with(&line[before.len()..at]));
        words.sort_unstable();
        words.dedup();
        let pair = |word: &str| Pair { display: word.into(), replacement: word.into() };
        Ok((before.len(), words.into_iter().map(pair).collect()))
    }
}

/// What may follow a tactic's or a command's name. It is shown, and never inserted.
struct Usage(String);

impl Hint for Usage {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Usage;

    fn hint(&self, line: &str, at: usize, _: &Context) -> Option<Usage> {
        let word = line
            .trim_start()
            .strip_suffix(' ')
            .filter(|_| at == line.len() && crate::render::has_colour())?;
        let usage = match word.strip_prefix(':') {
            Some(name) => COMMANDS.iter().find(|command| command.name == name)?.argument,
            None => self
                .registry
                .get(word)
                .filter(|_| self.in_proof)?
                .syntax
                .lines()
                .next()?
                .strip_prefix(word)?,
        };
        Some(Usage(usage.trim_start().into()))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let (mut painted, mut end) = (String::new(), 0);
        for (token, span) in lexer::tokens(line) {
            let style = match token {
                Token::Fixed(word) if word.starts_with(char::is_alphabetic) => Style::Keyword,
                Token::Name(word) if self.in_proof && self.registry.get(word).is_some() => {
                    Style::Heading
                }
                Token::Number(_) | Token::Char(_) | Token::String(_) => Style::Literal,
                _ => continue,
            };
            painted += &line[end..span.start];
            painted += &style.paint(&line[span.range()]);
            end = span.end;
        }
        (painted + &line[end..]).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        Style::Faint.paint(hint).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor && crate::render::has_colour()
    }
}

impl Validator for Assistant {}

impl Helper for Assistant {}
