//! The command-line options that batch commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use holm_solvers::Selection;

/// The time limit that stands for none.
pub const FOREVER: Duration = Duration::from_secs(u32::MAX as u64);

/// What one goal may spend, and on what.
#[derive(clap::Args, Clone, Debug)]
pub struct Limits {
    /// Give up on a goal after this long; 0 means never
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub timeout: Duration,
    /// Give up on a goal that needs more memory than this; 0 means never
    #[arg(long, value_name = "MEGABYTES", default_value_t = 2048)]
    pub memory: u32,
    /// The external solvers to ask for hints: `none`, or a list such as `z3,cvc5,eprover`
    /// [default: those found]
    #[arg(long, value_name = "LIST")]
    pub solvers: Option<Selection>,
}

impl Limits {
    /// The solvers that may be started.
    pub fn solvers(&self) -> Selection {
        self.solvers.clone().unwrap_or_else(Selection::all)
    }
}

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    #[command(flatten)]
    pub limits: Limits,
    /// How many goals to work on at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Store certificates in this folder, and reuse them
    #[arg(long, value_name = "DIR")]
    pub certs: Option<PathBuf>,
    /// Print one JSON object a line for each goal, and nothing else
    #[arg(long)]
    pub json: bool,
    /// Also write the verdicts as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Split the files into N shares and take share I, counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
}

fn seconds(text: &str) -> Result<Duration, String> {
    match text.parse().map(Duration::try_from_secs_f64) {
        Ok(Ok(Duration::ZERO)) => Ok(FOREVER),
        Ok(Ok(duration)) => Ok(duration.min(FOREVER)),
        _ => Err("expected a number of seconds, such as 10 or 0.5".into()),
    }
}

/// One of several equal shares of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub fn is_whole(self) -> bool {
        self.count == 1
    }

    /// Deals the files out in turn, because neighbours tend to be equally hard.
    pub fn select(self, files: &[PathBuf]) -> Vec<PathBuf> {
        files.iter().skip(self.index - 1).step_by(self.count).cloned().collect()
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(index, count)| (index.parse(), count.parse())) {
            Some((Ok(index), Ok(count))) if (1..=count).contains(&index) => {
                Ok(Shard { index, count })
            }
            _ => Err("expected I/N with I from 1 to N, such as 2/8"),
        }
    }
}
