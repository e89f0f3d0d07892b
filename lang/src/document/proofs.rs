//! Getting a declaration's proofs: from a certificate if one fits, and else by its tactics.

use std::rc::Rc;
use std::sync::Arc;

use holm_goal::{Context, Goal, Memory, Settings};
use holm_logic::axioms::{self, Assumption};
use holm_logic::certificate::{Digest, Digester, Obligation};
use holm_logic::env::Event;
use holm_logic::{Env, Error, Result, Space, Thm, fail};
use holm_syntax::lexer::{self, Token};

use crate::store::{Label, Purpose, Store};

/// All that the proofs of one declaration need. They may be asked for long after it was read.
#[derive(Clone)]
pub(super) struct Proofs {
    pub env: Env,
    pub settings: Rc<Settings>,
    pub declaration: String,
    pub stored: Option<Stored>,
}

/// Where a declaration's certificates are, and what they must have been made from.
#[derive(Clone)]
pub(super) struct Stored {
    store: Arc<Store>,
    origin: Digest,
    has_sorry: bool,
}

impl Stored {
    /// `marks` is the digest of the attributes so far, which steer tactics though no proof names them.
    pub fn new(store: &Arc<Store>, text: &str, env: &Env, marks: Digest) -> Self {
        let (mut origin, mut has_sorry) = (Digester::default(), false);
        let tokens = lexer::tokens(text);
        for (_, span) in &tokens {
            has_sorry |= &text[span.range()] == "sorry";
            origin.bytes(&text[span.range()]);
        }
        // A cached proof is stale when anything has changed that might make its script fail.
        if let Purpose::Cache(build) = store.purpose() {
            origin.bytes(build).bytes(marks);
            for (token, _) in tokens {
                let Token::Name(name) = token else { continue };
                let prefixes = name.match_indices('.').map(|(end, _)| &name[..end]).chain([name]);
                let meanings = prefixes.flat_map(|name| {
                    [Space::Fact, Space::Constant, Space::Type]
                        .map(|space| env.resolve(space, name))
                });
                for entry in meanings.flatten().filter(|entry| !entry.in_library()) {
                    origin.bytes(&**entry.name()).bytes(entry.digest().unwrap_or_default());
                }
            }
        }
        Self { store: store.clone(), origin: origin.finish(), has_sorry }
    }
}

/// `marks`, extended by the attributes that `env` gained from this length on.
pub(super) fn extend_marks(marks: Digest, env: &Env, start: usize) -> Digest {
    env.events_since(start).fold(marks, |marks, event| {
        let Event::Tag(tag) = event else { return marks };
        let subject = tag.entry.digest().unwrap_or_default();
        Digester::default().bytes(marks).bytes(subject).bytes(&*tag.key).bytes(&*tag.value).finish()
    })
}

impl Proofs {
    /// What tactics may consult.
    pub fn context(&self) -> Context<'_> {
        Context { memory: Some(self), ..Context::new(&self.env, &self.settings, &self.declaration) }
    }

    fn label(&self, stored: &Stored, goal: &Goal) -> Label {
        let mut digester = Digester::default();
        let goal =
            digester.bytes(&self.declaration).terms(&goal.claims()).terms([&goal.target]).finish();
        // A cache holds the proofs of many files, and each may have its own of one theorem.
        let file = match stored.store.purpose() {
            Purpose::Cache(_) => digester.bytes(&**self.env.module()).finish(),
            Purpose::Keep | Purpose::Verify => goal,
        };
        Label { file, goal, origin: stored.origin }
    }

    /// Keeps the certificate of `goal` from being pruned, though it may never be replayed.
    pub fn want(&self, goal: &Goal) {
        if let Some(stored) = &self.stored {
            stored.store.want(self.label(stored, goal));
        }
    }

    /// The theorem of `goal`, and whether it came from a certificate.
    pub fn prove<E>(
        &self,
        context: &Context,
        goal: &Goal,
        search: impl FnOnce() -> Result<Thm, E>,
        blame: impl FnOnce(Error) -> E,
    ) -> Result<(Thm, bool), E> {
        let Some(stored) = &self.stored else { return Ok((search()?, false)) };
        let (label, store) = (self.label(stored, goal), &stored.store);
        let obligation =
            Obligation { env: &self.env, hypotheses: &goal.claims(), claim: &goal.target };
        let load = || {
            if stored.has_sorry {
                fail!("the proof uses `sorry`");
            }
            store.load(label, obligation)
        };
        match load() {
            Ok(theorem) => return Ok((theorem, true)),
            Err(error) if store.purpose() == Purpose::Verify || error.stop().is_some() => {
                return Err(blame(error));
            }
            Err(_) => {}
        }
        let theorem = store.record(search)?;
        let own_gap = Assumption::Sorry(self.declaration.as_str().into());
        // A cached proof would not say again what its tactics had to say.
        let has_remarks = store.purpose() != Purpose::Keep && !context.remarks.borrow().is_empty();
        if !has_remarks && !axioms::assumptions(&theorem).contains(&own_gap) {
            store.save(label, obligation, &theorem).unwrap_or_else(|error| context.remark(error));
        }
        Ok((Store::without_steps(&theorem).map_err(blame)?, false))
    }
}

impl Memory for Proofs {
    fn prove(
        &self,
        context: &Context,
        goal: &Goal,
        search: &mut dyn FnMut() -> Result<Thm>,
    ) -> Result<Thm> {
        Ok(Proofs::prove(self, context, goal, search, |error| error)?.0)
    }
}
