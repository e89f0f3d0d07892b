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
    /// The request on a line, or else the answer to that line, with its `id` if it has one.
    pub fn parse(line: &[u8]) -> Result<Request, Value> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        serde_json::from_slice(line).map_err(|cause| {
            let mut answer = refusal(format!("this is no request: {cause}"));
            answer["id"] = serde_json::from_slice::<Value>(line).unwrap_or_default()["id"].clone();
            answer
        })
    }
}

/// The answer to a request that cannot be carried out.
pub fn refusal(message: impl ToString) -> Value {
    json!({ "status": "error", "error": { "message": message.to_string() } })
}
