//! The verdict on one goal.

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Proved,
    Refuted,
    #[default]
    Unknown,
    /// The input is unreadable or ill-formed.
    Error,
}

impl Status {
    pub const ALL: [Status; 4] = [Status::Proved, Status::Refuted, Status::Unknown, Status::Error];

    pub fn name(self) -> &'static str {
        match self {
            Status::Proved => "proved",
            Status::Refuted => "refuted",
            Status::Unknown => "unknown",
            Status::Error => "error",
        }
    }
}

/// A line of `--json` output, but for its file.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Outcome {
    pub goal: String,
    pub status: Status,
    /// What found the proof or the counterexample.
    pub by: Option<String>,
    pub seconds: f64,
    /// The SZS status of a TPTP problem.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub szs: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<String>,
    /// The user's axioms that it rests on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub axioms: Vec<String>,
    /// The unproved declarations that it rests on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sorries: Vec<String>,
    /// What tactics had to say though they succeeded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    /// Whether one of the remarks is that a file could not be written.
    #[serde(skip)]
    pub has_lost_file: bool,
    /// Whether this is no verdict and is not counted. Only its `remarks` are shown.
    #[serde(skip)]
    pub is_aside: bool,
    /// A diagnostic with source excerpts, which people see in place of the fields above.
    #[serde(skip)]
    pub rendered: Option<String>,
}

impl Outcome {
    pub fn proved(by: impl Into<String>) -> Outcome {
        Outcome { status: Status::Proved, by: Some(by.into()), ..Outcome::default() }
    }

    pub fn unknown(message: impl ToString) -> Outcome {
        Outcome { message: Some(message.to_string()), ..Outcome::default() }
    }

    pub fn error(message: impl ToString) -> Outcome {
        Outcome { status: Status::Error, ..Outcome::unknown(message) }
    }
}
