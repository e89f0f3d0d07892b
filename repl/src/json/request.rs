//! What a client of `holm repl --json` may ask.

use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    #[serde(default)]
    pub id: Value,
    #[serde(default)]
    pub state: u64,
    pub declare: Option<String>,
    pub step: Option<String>,
    pub forget: Option<Vec<u64>>,
    pub cancel: Option<Value>,
    pub timeout: Option<f64>,
}

impl Request {
    pub fn parse(line: &[u8]) -> serde_json::Result<Request> {
        serde_json::from_slice(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line))
    }
}

/// The answer to a request that cannot be carried out.
pub fn refusal(message: impl ToString) -> Value {
    json!({ "status": "error", "error": { "message": message.to_string() } })
}
