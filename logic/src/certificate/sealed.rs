//! A user's certificate: one block, compressed, with what it was made for and a checksum.

use super::{Citable, Digest, Digester, Reader, Writer};
use crate::{Entry, Env, Result, Space, Term, Thm, axioms, error, fail};

const MAGIC: &[u8] = b"holmcert";
const VERSION: u8 = 1;
/// How many bytes of its digest a citation has before the name.
const KEY_LENGTH: usize = 8;
const MAX_BLOCK_MEGABYTES: usize = 512;

/// What a certificate must prove: `hypotheses ⊢ claim`, citing the names in `env`.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Obligation<'a> {
    pub env: &'a Env,
    pub hypotheses: &'a [Term],
    pub claim: &'a Term,
}

/// A certificate whose checksum is right, and which is yet to be replayed.
pub struct Sealed<'a> {
    /// The digest of the goal that it was made for.
    pub goal: Digest,
    /// The digest of how it was made, such as a script.
    pub origin: Digest,
    compressed: &'a [u8],
}

impl<'a> Sealed<'a> {
    /// The certificate of `theorem`, whose steps were recorded, which meets `obligation`.
    pub fn write(
        goal: Digest,
        origin: Digest,
        obligation: Obligation,
        theorem: &Thm,
    ) -> Result<Vec<u8>> {
        let key =
            |entry: &Entry| Ok([&entry.digest()?[..KEY_LENGTH], entry.name().as_bytes()].concat());
        let mut writer = Writer::new(Citable::new(obligation.env, &|_| true), &key);
        for (place, hypothesis) in obligation.hypotheses.iter().enumerate() {
            if theorem.has_hyp(hypothesis) {
                writer.given(place, hypothesis);
            }
        }
        writer.given(obligation.hypotheses.len(), obligation.claim);
        writer.put_theorem(theorem)?;
        let body = [&goal[..], &origin, &lz4_flex::block::compress_prepend_size(&writer.finish())]
            .concat();
        Ok([MAGIC, &[VERSION], &checksum(&body), &body].concat())
    }

    /// Reads the header, and checks the checksum.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let cut_short = || error!("the certificate is cut short");
        let Some(rest) = bytes.strip_prefix(MAGIC) else {
            return Err(if MAGIC.starts_with(bytes) {
                cut_short()
            } else {
                error!("this is not a certificate")
            });
        };
        let (&version, rest) = rest.split_first().ok_or_else(cut_short)?;
        if version != VERSION {
            fail!("the certificate has format {version}, and this holm reads format {VERSION}");
        }
        let (sum, body) = rest.split_first_chunk().ok_or_else(cut_short)?;
        if *sum != checksum(body) {
            fail!("the certificate is altered or cut short: its checksum is wrong");
        }
        let (&goal, rest) = body.split_first_chunk().ok_or_else(cut_short)?;
        let (&origin, compressed) = rest.split_first_chunk().ok_or_else(cut_short)?;
        Ok(Self { goal, origin, compressed })
    }

    /// Replays the certificate, and checks that its theorem meets `obligation`.
    pub fn replay(&self, Obligation { env, hypotheses, claim }: Obligation) -> Result<Thm> {
        let damaged = |cause| error!("the certificate is damaged: {cause}");
        let (size, data) = lz4_flex::block::uncompressed_size(self.compressed).map_err(damaged)?;
        if size > MAX_BLOCK_MEGABYTES << 20 {
            fail!("the certificate unpacks to more than {MAX_BLOCK_MEGABYTES} MB");
        }
        let block = lz4_flex::block::decompress(data, size).map_err(damaged)?;
        let given = &[hypotheses, std::slice::from_ref(claim)].concat();
        let theorem =
            Reader { cited: &|space, key| find(env, space, key), given, may_assume: false }
                .theorem(&block)?;
        axioms::require_sequent(&theorem, hypotheses, claim)?;
        Ok(theorem)
    }
}

fn checksum(bytes: &[u8]) -> Digest {
    Digester::default().bytes(bytes).finish()
}

/// The entry with the digest that `key` starts with. The name after it only saves a search.
fn find(env: &Env, space: Space, key: &[u8]) -> Result<Entry> {
    let Some((digest, name)) = key.split_at_checked(KEY_LENGTH) else {
        fail!("the certificate is damaged: a citation is cut short");
    };
    let name = String::from_utf8_lossy(name);
    let is_cited = |entry: &&Entry| {
        entry.space() == space && entry.digest().is_ok_and(|own| own.starts_with(digest))
    };
    let found = env.get(space, &name).filter(is_cited).or_else(|| env.entries().rfind(is_cited));
    found
        .cloned()
        .ok_or_else(|| error!("the certificate rests on `{name}`, which has changed or is gone"))
}
