//! A theory of the library as bytes: its names, each with a statement and a proof to replay.
//!
//! Loading reads the names alone. A statement is decoded, and a proof replayed, when first needed.

use serde::{Deserialize, Serialize};

use crate::certificate::{Citable, Reader, Writer};
use crate::env::{Event, Source};
use crate::{Entry, Env, Item, Result, Set, Space, error, fail, library};

/// What an archive says of itself.
#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    /// The theory's name, such as `Std.Nat`.
    pub module: String,
    /// The theories that it imports directly.
    pub imports: Vec<String>,
    /// The hash of its source text.
    pub source_hash: [u8; 32],
    /// Whether every declaration checked, with nothing assumed.
    pub is_complete: bool,
}

#[derive(Serialize, Deserialize)]
enum Record<'a> {
    Entry {
        space: Space,
        name: &'a str,
        doc: Option<&'a str>,
        line: u32,
        statement: &'a [u8],
        proof: &'a [u8],
    },
    Tag {
        space: Space,
        name: &'a str,
        key: &'a str,
        value: &'a str,
    },
}

/// Within the library a name has one meaning, so it serves as the key of a citation.
const READER: Reader = Reader { cited: &cited, given: &[], may_assume: true };

fn cited(space: Space, name: &[u8]) -> Result<Entry> {
    library::entry(space, &String::from_utf8_lossy(name))
}

fn unreadable(cause: postcard::Error) -> crate::Error {
    error!("the library's archive is damaged: {cause}")
}

/// The archive of all that `env` gained after its length was `start`, with proofs recorded.
pub fn write(header: &Header, env: &Env, start: usize) -> Result<Vec<u8>> {
    let imported = env.entries().filter(|entry| entry.module() != env.module());
    let mut earlier: Set<usize> = imported.map(Entry::address).collect();
    let key = |entry: &Entry| Ok(entry.name().as_bytes().to_vec());
    let mut bytes = postcard::to_stdvec(header).map_err(unreadable)?;
    for event in env.events_since(start) {
        let is_earlier = |entry: &Entry| earlier.contains(&entry.address());
        let citable = Citable::new(env, &is_earlier);
        let (mut statement, mut proof) = (Writer::new(citable, &key), Writer::new(citable, &key));
        let (Event::Entry(entry) | Event::Tag(crate::env::Tag { entry, .. })) = &event;
        let (space, name) = (entry.space(), &**entry.name());
        if env.get(space, name).map(Entry::address) != Some(entry.address()) {
            fail!("the library declares `{name}` twice");
        }
        if let Event::Tag(tag) = &event {
            let record = Record::Tag { space, name, key: &tag.key, value: &tag.value };
            bytes = postcard::to_extend(&record, bytes).map_err(unreadable)?;
            continue;
        }
        statement.put_item(entry.item()?)?;
        if let Item::Fact(fact) = entry.item()? {
            proof.put_theorem(&fact.thm()?)?;
        }
        let (statement, proof) = (&statement.finish(), &proof.finish());
        let Source { doc, line } = entry.source();
        let record =
            Record::Entry { space, name, doc: doc.as_deref(), line: *line, statement, proof };
        bytes = postcard::to_extend(&record, bytes).map_err(unreadable)?;
        earlier.insert(entry.address());
    }
    Ok(bytes)
}

/// The header of an archive.
pub fn header(archive: &[u8]) -> Result<Header> {
    postcard::from_bytes(archive).map_err(unreadable)
}

/// Adds the theory in `archive` to `env`, which has its imports and is to be this thread's library.
pub fn load(archive: &'static [u8], env: &mut Env) -> Result<()> {
    let (header, mut rest): (Header, _) = postcard::take_from_bytes(archive).map_err(unreadable)?;
    env.enter_module(&header.module);
    while !rest.is_empty() {
        let record;
        (record, rest) = postcard::take_from_bytes(rest).map_err(unreadable)?;
        match record {
            Record::Entry { space, name, doc, line, statement, proof } => {
                if let Some(other) = env.get(space, name) {
                    fail!("both {} and {} declare `{name}`", other.module(), header.module);
                }
                env.set_source(Source { doc: doc.map(Into::into), line });
                env.declare_lazy(space, name, move || {
                    READER.item(statement, move || READER.theorem(proof))
                });
            }
            Record::Tag { space, name, key, value } => {
                let Some(entry) = env.get(space, name).cloned() else {
                    fail!("{} marks `{name}`, which is not declared", header.module);
                };
                env.tag(&entry, key, value);
            }
        }
    }
    Ok(())
}
