//! The ways to run a solver. Each wins goals that the others lose.

use std::process::Command;

use crate::Solver;
use crate::export::Export;

pub struct Attempt {
    pub solver: Solver,
    /// After how many of the built-in prover's steps it starts, even if others still run.
    pub due: u64,
    options: &'static str,
}

pub const ATTEMPTS: [Attempt; 4] = [
    // E-matching alone, as program verifiers set z3 up. It gives up quickly.
    Attempt {
        solver: Solver::Z3,
        due: 0,
        options: "auto_config=false smt.mbqi=false smt.case_split=3 smt.delay_units=true \
                  smt.qi.eager_threshold=100",
    },
    Attempt { solver: Solver::Cvc5, due: 1_500_000, options: "" },
    Attempt { solver: Solver::Z3, due: 2_500_000, options: "" },
    // Quantifiers stay as they were sent, so that no instance is lost.
    Attempt {
        solver: Solver::Cvc5,
        due: 4_000_000,
        options: "--enum-inst --miniscope-quant=off --prenex-quant=none --no-var-elim-quant \
                  --no-var-ineq-elim-quant --cond-var-split-quant=off --quant-dsplit=none",
    },
];

impl Attempt {
    /// Whether it makes only the instances that the problem's own triggers ask for.
    pub fn keeps_to_triggers(&self) -> bool {
        self.options.contains("smt.mbqi=false")
    }

    /// The command that reads a problem from standard input, if the solver is installed.
    pub fn command(&self) -> Option<Command> {
        let mut command = Command::new(self.solver.program()?);
        let always = match self.solver {
            Solver::Z3 => "-smt2 -in",
            Solver::Cvc5 => "--lang=smt2 --produce-proofs --dump-instantiations",
            Solver::Eprover => return None,
        };
        command.args(always.split_whitespace().chain(self.options.split_whitespace()));
        Some(command)
    }

    /// The commands that ask for a proof of `problem`.
    pub fn script(&self, problem: &str) -> String {
        let (options, proof) = match self.solver {
            Solver::Z3 => ("(set-option :produce-proofs true)", "(get-proof)"),
            _ => ("(set-logic ALL)", ""),
        };
        let cores = "(set-option :produce-unsat-cores true)";
        format!("{cores}\n{options}\n{problem}(check-sat)\n(get-unsat-core)\n{proof}\n")
    }
}

/// The command that looks for a model, for a second or so by the solver's own count of its work.
pub fn model_command(solver: Solver, export: &Export) -> Option<Command> {
    let has_quantifiers = export.quantifiers.iter().any(|own| own.witness_of.is_none());
    let options: &[&str] = match solver {
        Solver::Z3 => &["-smt2 -in rlimit=5000000"],
        Solver::Cvc5 => &[
            "--lang=smt2 --rlimit=300000 --model-u-print=decl-fun --nl-ext-tplanes",
            if has_quantifiers { "--finite-model-find --fmf-bound" } else { "" },
            if export.has_definitions() { "--fmf-fun" } else { "" },
        ],
        Solver::Eprover => return None,
    };
    let mut command = Command::new(solver.program()?);
    command.args(options.iter().flat_map(|some| some.split_whitespace()));
    Some(command)
}

/// The commands that ask for a model.
pub fn model_script(solver: Solver, export: &Export) -> String {
    let logic = if solver == Solver::Z3 { "" } else { "(set-logic ALL)" };
    format!("(set-option :produce-models true)\n{logic}\n{}(check-sat)\n(get-model)\n", export.text)
}
