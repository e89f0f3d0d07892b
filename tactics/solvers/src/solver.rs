//! The solvers that holm knows, and how to call them.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solver {
    Z3,
    Cvc5,
    /// It reads no SMT-LIB, so it serves the first-order prover alone.
    Eprover,
}

impl Solver {
    pub const ALL: [Solver; 3] = [Solver::Z3, Solver::Cvc5, Solver::Eprover];

    pub fn name(self) -> &'static str {
        match self {
            Solver::Z3 => "z3",
            Solver::Cvc5 => "cvc5",
            Solver::Eprover => "eprover",
        }
    }

    pub fn named(name: &str) -> Option<Solver> {
        Solver::ALL.into_iter().find(|solver| solver.name() == name)
    }

    /// The program that `HOLM_Z3`, `HOLM_CVC5` or `HOLM_EPROVER` names, or else the one on the `PATH`.
    pub fn program(self) -> Option<PathBuf> {
        let candidates = match env::var_os(self.variable()) {
            Some(path) => vec![PathBuf::from(path)],
            None => env::split_paths(&env::var_os("PATH")?).map(|d| d.join(self.name())).collect(),
        };
        // Some verifiers can only be given holm as a link named `z3`.
        let holm = env::current_exe().and_then(|path| path.canonicalize()).ok();
        candidates.into_iter().find(|path| {
            path.metadata()
                .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
                && path.canonicalize().ok() != holm
        })
    }

    fn variable(self) -> String {
        format!("HOLM_{}", self.name().to_uppercase())
    }
}

/// The solvers that the user asks for. Parsing checks that they are installed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection(pub Vec<Solver>);

impl Selection {
    /// Every solver that turns out to be installed.
    pub fn all() -> Selection {
        Selection(Solver::ALL.to_vec())
    }
}

impl FromStr for Selection {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let mut solvers = Vec::new();
        for name in list.split(',').map(str::trim).filter(|_| list != "none") {
            let Some(solver) = Solver::named(name) else {
                return Err(format!(
                    "unknown solver `{name}`: give `none`, or any of `z3,cvc5,eprover`"
                ));
            };
            if solver.program().is_none() {
                let variable = solver.variable();
                return Err(format!("cannot find {name}: put it on the PATH, or set {variable}"));
            }
            if !solvers.contains(&solver) {
                solvers.push(solver);
            }
        }
        Ok(Selection(solvers))
    }
}
