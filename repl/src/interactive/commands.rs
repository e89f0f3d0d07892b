//! The commands, which begin with a colon. Help and completion are drawn from their table.

use std::path::Path;
use std::time::Duration;

use holm_lang::diagnostic::Result;
use holm_lang::names::did_you_mean;
use holm_logic::interrupt;

use super::files;
use super::proof::Proof;
use super::session::{Session, complain, refusal, typed};
use super::style::{Style, say, wrap};

pub struct Command {
    pub name: &'static str,
    /// What follows the name. In brackets if it may be left out.
    pub argument: &'static str,
    help: &'static str,
    run: fn(&mut Session, &str) -> Result<()>,
}

const fn command(
    name: &'static str,
    argument: &'static str,
    help: &'static str,
    run: fn(&mut Session, &str) -> Result<()>,
) -> Command {
    Command { name, argument, help, run }
}

/// A command may be cut short: the first that fits is meant.
#[rustfmt::skip]
pub const COMMANDS: &[Command] = &[
    command("help", "[TACTIC]", "Show this list, the tactics (`:help tactics`), or one of them", Session::help),
    command("undo", "", "Take back the last step or declaration", |session, _| session.travel(true)),
    command("redo", "", "Take back an `:undo`", |session, _| session.travel(false)),
    command("goals", "", "Show every goal in full", |session, _| session.proof().map(|_| session.show_goals(&[]))),
    command("type", "TERM", "Show the type of a term", Session::type_of),
    command("try", "", "Run the automation on the first goal, and say what works", Session::try_automation),
    command("tree", "", "Show the proof so far", |session, _| session.proof().map(|_| session.show_tree())),
    command("prove", "[NAME]", "Work on an obligation of the program that has failed", Session::begin_obligation),
    command("abort", "", "Give up the proof in progress", Session::abort),
    command("find", "QUERY", "Find facts by name, constant or pattern: `:find comm, _ ++ _`", Session::find),
    command("show", "NAME", "Show a fact, constant or type, with its doc comment and source", Session::show),
    command("axioms", "NAME", "List the axioms and gaps that a fact rests on", Session::axioms),
    command("load", "FILE", "Check a file and add what it declares", Session::load_named),
    command("open", "FILE", "Like `:load`, but stop in the first proof that fails or has a `sorry`", Session::open_named),
    command("skip", "", "Leave that proof as it is, and go to the next", |session, _| session.go_on(1)),
    command("next", "", "Go on with the opened file", |session, _| session.go_on(0)),
    command("save", "[FILE]", "Write the session as a file that `holm check` accepts", |session, path| session.save(path, false)),
    command("save!", "[FILE]", "Likewise, even over other text", |session, path| session.save(path, true)),
    command("unicode", "", "Print `∀` for `forall`, and so on", |session, _| session.set_unicode(true)),
    command("ascii", "", "Print plain ASCII", |session, _| session.set_unicode(false)),
    command("quit", "", "Leave; so does Ctrl-D", Session::quit),
];

/// What `:try` tries, the cheapest first, and for how long each.
const AUTOMATION: &[&str] = &[
    "assumption",
    "rfl",
    "simp",
    "simp [*]",
    "ring",
    "arith",
    "decide",
    "smt",
    "auto",
    "exact?",
    "refute",
];
const TIME_TO_TRY: Duration = Duration::from_secs(3);

impl Session {
    pub fn command(&mut self, text: &str) {
        let (word, argument) =
            text[1..].split_once(char::is_whitespace).unwrap_or((&text[1..], ""));
        let (word, argument) = (if word == "?" { "help" } else { word }, argument.trim());
        let outcome = match COMMANDS.iter().find(|command| command.name.starts_with(word)) {
            None => {
                let mut error = refusal(format!("there is no command `:{word}`"));
                error.notes.extend(did_you_mean(word, COMMANDS.iter().map(|command| command.name)));
                Err(error.note("`:help` lists the commands"))
            }
            Some(Command { name, argument: wanted, .. })
                if argument.is_empty() != wanted.is_empty() && !wanted.starts_with('[') =>
            {
                Err(refusal(format!("write `:{}`", format!("{name} {wanted}").trim_end())))
            }
            Some(command) => (command.run)(self, argument),
        };
        if let Err(error) = outcome {
            complain(&typed(argument), &error);
        }
    }

    fn proof(&self) -> Result<Proof> {
        self.state.proof.clone().ok_or_else(|| refusal("no proof is in progress"))
    }

    fn help(&mut self, topic: &str) -> Result<()> {
        let tactics = self.settings.registry.tactics();
        let forms = || {
            tactics.iter().map(|tactic| (tactic.name, tactic.syntax, tactic.help, tactic.example))
        };
        if topic.is_empty() {
            say("State a theorem with no proof, then enter its steps one at a time:\n");
            say(
                "  theorem swap (p q : bool) : p /\\ q -> q /\\ p\n  intro (hp, hq)\n  exact (hq, hp)\n",
            );
            say(
                "Any declaration of a .holm file may be entered. Tab completes; Ctrl-C stops a tactic.\n",
            );
            for Command { name, argument, help, .. } in COMMANDS {
                say(format!("  {:<16}{help}", format!(":{name} {argument}")));
            }
        } else if topic == "tactics" {
            for (name, _, help, _) in forms() {
                let summary = help
                    .split_inclusive(". ")
                    .next()
                    .unwrap_or(help)
                    .lines()
                    .next()
                    .unwrap_or_default();
                say(format!("  {name:<15}{}", summary.trim_end()));
            }
        } else if let Some((_, syntax, help, example)) = forms().find(|form| form.0 == topic) {
            say(format!(
                "{}\n\n{}\n\nExample:\n  {}",
                Style::Heading
                    .paint(&syntax.replace(&format!(" | {topic}"), &format!("\n{topic}"))),
                wrap(help, self.width),
                example.trim().replace('\n', "\n  ")
            ));
        } else if let Some(command) =
            COMMANDS.iter().find(|command| command.name == topic.trim_start_matches(':'))
        {
            say(format!(":{} {}\n{}", command.name, command.argument, command.help));
        } else {
            let mut error = refusal(format!("there is no tactic `{topic}`"));
            error.notes.extend(did_you_mean(topic, forms().map(|form| form.0)));
            return Err(error.note("`:help tactics` lists them"));
        }
        Ok(())
    }

    /// Undoes or redoes.
    pub fn travel(&mut self, is_back: bool) -> Result<()> {
        let (from, to) = match is_back {
            true => (&mut self.earlier, &mut self.undone),
            false => (&mut self.undone, &mut self.earlier),
        };
        let state = from.pop().ok_or_else(|| {
            refusal(format!("there is nothing to {}", if is_back { "undo" } else { "redo" }))
        })?;
        to.push(std::mem::replace(&mut self.state, state));
        say(if is_back { "Undone." } else { "Redone." });
        self.show_goals(&[]);
        Ok(())
    }

    fn abort(&mut self, _: &str) -> Result<()> {
        self.proof()?;
        self.checkpoint();
        let status = self.state.status;
        self.set_proof_aside();
        self.state.status = status;
        Ok(())
    }

    fn try_automation(&mut self, _: &str) -> Result<()> {
        let (proof, mut found) = (self.proof()?, Vec::new());
        for step in AUTOMATION {
            let name = step.split(' ').next().unwrap_or(step);
            if self.settings.registry.get(name).is_none() || interrupt::handle().stopped().is_some()
            {
                continue;
            }
            // A block must close its goal.
            match interrupt::with_timeout(Some(TIME_TO_TRY), || {
                self.advance(&proof, &format!("{{ {step} }}"))
            }) {
                Ok(_) => found.push(*step),
                Err(error) if name == "refute" && found.is_empty() => {
                    say(crate::render::plain(&holm_lang::diagnostic::Diagnostic {
                        goal: None,
                        ..error
                    }))
                }
                Err(_) => {}
            }
            if found.len() == 2 {
                break;
            }
        }
        say(match found[..] {
            [] => {
                "No automation closes this goal. Try `induction`, `cases`, or facts from `:find`."
                    .into()
            }
            _ => format!("This goal is closed by `{}`.", found.join("`, and by `")),
        });
        Ok(())
    }

    fn load_named(&mut self, path: &str) -> Result<()> {
        files::read(Path::new(path.trim_matches('"'))).map(|file| self.load(&file))
    }

    fn open_named(&mut self, path: &str) -> Result<()> {
        let file = files::read(Path::new(path.trim_matches('"')))?;
        if self.state.rest.is_some() {
            return Err(refusal("a file is open already")
                .note("`:load` adds another; `:next` goes on with this one"));
        }
        self.checkpoint();
        self.set_proof_aside();
        self.open(&file);
        Ok(())
    }

    fn go_on(&mut self, skipped: usize) -> Result<()> {
        if self.state.rest.is_none() {
            return Err(refusal("no file is open")
                .note("`:open FILE` opens one; `:abort` gives up a proof"));
        }
        self.checkpoint();
        match self.state.proof.as_ref().and_then(|proof| proof.origin.clone()) {
            Some(origin) => (self.state.proof, self.state.rest) = (None, Some(origin)),
            None => self.set_proof_aside(),
        }
        self.state.unproved.take_if(|program| program.after.is_some());
        self.resume_after(skipped);
        Ok(())
    }

    fn set_unicode(&mut self, unicode: bool) -> Result<()> {
        self.unicode = unicode;
        self.show_goals(&[]);
        Ok(())
    }

    fn quit(&mut self, _: &str) -> Result<()> {
        self.is_over = true;
        Ok(())
    }
}
