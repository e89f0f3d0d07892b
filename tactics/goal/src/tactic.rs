//! Tactics, their registry, and what they may consult.

use std::cell::RefCell;
use std::time::Duration;

use holm_logic::prelude::*;

use crate::{Call, Goal, Progress};

/// One entry of the registry. Help, completion and the reference page are drawn from it.
#[derive(Clone, Copy)]
pub struct Tactic {
    /// What users type.
    pub name: &'static str,
    /// Its forms, such as `rw [fact, <- fact] at h`. A call may use only the clauses shown here.
    pub syntax: &'static str,
    /// What it does, in Markdown. The first sentence stands alone.
    pub help: &'static str,
    /// A whole theorem that uses it, which the tests check.
    pub example: &'static str,
    /// The tactic itself.
    pub run: fn(&Context, &Goal, &Call) -> Result<Progress>,
}

/// The tactics that scripts may call.
#[derive(Clone, Default)]
pub struct Registry(Vec<Tactic>);

impl Registry {
    /// Adds `tactics`. A later one replaces an earlier one of the same name.
    pub fn with(mut self, tactics: &[Tactic]) -> Self {
        self.0.retain(|old| tactics.iter().all(|new| new.name != old.name));
        self.0.extend_from_slice(tactics);
        self
    }

    /// The tactic of this name.
    pub fn get(&self, name: &str) -> Option<&Tactic> {
        self.0.iter().find(|tactic| tactic.name == name)
    }

    /// Every tactic, in the order in which they were added.
    pub fn tactics(&self) -> &[Tactic] {
        &self.0
    }
}

/// What holds for a whole run.
#[derive(Clone, Default)]
pub struct Settings {
    /// The tactics.
    pub registry: Registry,
    /// The external solvers that tactics may start, by name.
    pub solvers: Vec<String>,
    /// The time that one declaration may take.
    pub timeout: Option<Duration>,
}

/// What a tactic may consult besides its goal.
pub struct Context<'a> {
    /// The names in scope.
    pub env: &'a Env,
    /// What holds for the whole run.
    pub settings: &'a Settings,
    /// The declaration being proved, for `sorry` to name.
    pub declaration: &'a str,
    /// What tactics have to tell the user though they succeed, such as a shorter proof.
    pub remarks: RefCell<Vec<Error>>,
    /// Where [`Context::prove`] looks first.
    pub memory: Option<&'a dyn Memory>,
}

/// Proofs from earlier runs.
pub trait Memory {
    /// The stored theorem of `goal`, or else that of `search`, which is then stored.
    fn prove(
        &self,
        context: &Context,
        goal: &Goal,
        search: &mut dyn FnMut() -> Result<Thm>,
    ) -> Result<Thm>;
}

impl<'a> Context<'a> {
    /// A context with no remarks yet.
    pub fn new(env: &'a Env, settings: &'a Settings, declaration: &'a str) -> Self {
        Self { env, settings, declaration, remarks: RefCell::default(), memory: None }
    }

    /// The theorem of `goal`, from a certificate or else from `search`. A definition proves its
    /// side conditions through this, so that it can be verified with no tactic.
    pub fn prove(&self, goal: &Goal, mut search: impl FnMut() -> Result<Thm>) -> Result<Thm> {
        match self.memory {
            Some(memory) => memory.prove(self, goal, &mut search),
            None => search(),
        }
    }

    /// Runs the registry's tactic `name`.
    pub fn run(&self, name: &str, goal: &Goal, call: &Call) -> Result<Progress> {
        let Some(tactic) = self.settings.registry.get(name) else {
            fail!("there is no tactic `{name}`")
        };
        (tactic.run)(self, goal, call)
    }

    /// Tells the user something. Make the message with `error!`.
    pub fn remark(&self, message: Error) {
        self.remarks.borrow_mut().push(message);
    }
}
