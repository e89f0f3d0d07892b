//! `holm register-why3`: adds holm to Why3's provers, which Frama-C's WP uses too.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use holm_lang::store::write_atomically;

use crate::batch;
use crate::open::Folders;

const DRIVER: &str = include_str!("tasks.drv");
const SMTLIB_DRIVER: &str = include_str!("holm.drv");

/// Why3 refuses a configuration that does not say which format it is in.
const EMPTY_CONFIGURATION: &str = "[main]\nmagic = 14\n";

#[derive(clap::Args)]
pub struct Arguments {
    /// Why3's configuration [default: $WHY3CONFIG, or else ~/.why3.conf]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Have Why3 encode goals in plain SMT-LIB, with triggers and source lines but no induction
    #[arg(long)]
    smtlib: bool,
    #[command(flatten)]
    folders: Folders,
}

pub fn run(arguments: Arguments) -> ExitCode {
    let registered = register(arguments).and_then(|path| {
        batch::print(&format!("holm is now a prover in {}", path.display()))?;
        batch::print("try `why3 prove -P holm FILE.mlw`, or `frama-c -wp -wp-prover holm FILE.c`")
    });
    registered.map_or_else(batch::refuse, |()| ExitCode::SUCCESS)
}

fn register(Arguments { config, smtlib, folders }: Arguments) -> Result<PathBuf, String> {
    let config = config.or_else(|| env::var_os("WHY3CONFIG").map(PathBuf::from));
    let config = config.or_else(|| Some(env::home_dir()?.join(".why3.conf")));
    let config = config.ok_or("there is no home folder: give --config")?;
    let about = |error: std::io::Error| format!("{}: {error}", config.display());
    let path = config.canonicalize().or_else(|_| std::path::absolute(&config)).map_err(about)?;
    let old = match fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        read => read.map_err(about)?,
    };
    let old = if old.trim().is_empty() { EMPTY_CONFIGURATION } else { &old };
    let holm =
        env::current_exe().map_err(|error| format!("cannot find holm's own path: {error}"))?;
    let driver = path.with_extension("holm.drv");
    let entry = entry(&holm, &driver, folders).map_err(|error| format!("no such path: {error}"))?;
    let driver_text = driver_text(if smtlib { SMTLIB_DRIVER } else { DRIVER })?;
    write_atomically(&driver, driver_text.as_bytes()).map_err(about)?;
    let configuration = format!("{}\n\n{entry}", without_holm(old).trim_end());
    write_atomically(&path, configuration.as_bytes()).map_err(about)?;
    Ok(path)
}

/// A driver may name its files once only, so Why3's rules for SMT-LIB cannot be imported.
fn driver_text(template: &str) -> Result<String, String> {
    let folder = drivers_folder()?;
    let path = format!("{folder}/smt-libv2.gen");
    let rules = fs::read_to_string(&path).map_err(|error| format!("{path}: {error}"))?;
    let rules: Vec<&str> = rules.lines().filter(|line| !line.starts_with("filename ")).collect();
    Ok(template.replace("@THEORIES@", &rules.join("\n")).replace("@DRIVERS@", &escape(&folder)))
}

fn drivers_folder() -> Result<String, String> {
    match Command::new("why3").arg("--print-datadir").output() {
        Ok(output) if output.status.success() => {
            Ok(format!("{}/drivers", String::from_utf8_lossy(&output.stdout).trim_end()))
        }
        Ok(output) => Err(format!("`why3 --print-datadir` failed with {}", output.status)),
        Err(error) => Err(format!("cannot run why3: {error}")),
    }
}

/// Text for the inside of a string of Why3's.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}

fn entry(holm: &Path, driver: &Path, folders: Folders) -> std::io::Result<String> {
    let quoted =
        |path: &Path| format!("\"{}\"", escape(&path.to_string_lossy()).replace('%', "%%"));
    let mut command = format!("{} smt --timeout %t --memory %m", quoted(holm));
    for (option, folder) in [("proofs", folders.proofs), ("save-failed", folders.save_failed)] {
        if let Some(folder) = folder {
            command += &format!(" --{option} {}", quoted(&std::path::absolute(folder)?));
        }
    }
    let command = escape(&format!("{command} %f"));
    let (driver, version) = (escape(&driver.to_string_lossy()), env!("CARGO_PKG_VERSION"));
    Ok(format!(
        "[prover]\nname = \"holm\"\nversion = \"{version}\"\nshortcut = \"holm\"\n\
         command = \"{command}\"\ndriver = \"{driver}\"\nin_place = false\ninteractive = false\n"
    ))
}

/// A configuration without the section that an earlier registration added.
fn without_holm(configuration: &str) -> String {
    let lines: Vec<&str> = configuration.split_inclusive('\n').collect();
    let names_holm = |line: &&str| line.split_whitespace().collect::<String>() == "name=\"holm\"";
    let sections = lines.chunk_by(|_, next| !next.starts_with('['));
    let is_ours = |lines: &[&str]| lines[0].trim() == "[prover]" && lines.iter().any(names_holm);
    sections.filter(|section| !is_ours(section)).flatten().copied().collect()
}
