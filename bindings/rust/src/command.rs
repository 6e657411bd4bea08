//! Finds and runs the `spirv-weave` command.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use crate::{cargo, watch, Error};

pub const COMMAND_VARIABLE: &str = "SPIRV_WEAVE";

/// Shows the command's warnings as cargo's, and has cargo watch the command and its flag files.
pub fn run(arguments: &[OsString]) -> Result<(), Error> {
    cargo::rerun_if_env_changed(COMMAND_VARIABLE);
    watch::flag_files(arguments);
    let diagnostics = succeeded(match chosen() {
        Some(name) => run_native(on_path(&name).unwrap_or(name), arguments)?,
        None => run_default(arguments)?,
    })?;
    print!("{}", cargo::messages(&diagnostics, cargo::Level::Warning));
    Ok(())
}

/// The command that the crate carries has no spirv-val.
pub fn can_validate() -> bool {
    chosen().is_some() || !cfg!(feature = "built-in")
}

fn chosen() -> Option<PathBuf> {
    env::var_os(COMMAND_VARIABLE)
        .filter(|name| !name.is_empty())
        .map(PathBuf::from)
}

#[cfg(feature = "built-in")]
fn run_default(arguments: &[OsString]) -> Result<(ExitStatus, Vec<u8>), Error> {
    Ok(crate::built_in::run(arguments))
}

#[cfg(not(feature = "built-in"))]
fn run_default(arguments: &[OsString]) -> Result<(ExitStatus, Vec<u8>), Error> {
    let name = PathBuf::from(format!("spirv-weave{}", env::consts::EXE_SUFFIX));
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts/build");
    let command = match on_path(&name) {
        Some(command) => command,
        None if cfg!(target_os = "linux") && script.is_file() => build(script)?,
        None => name,
    };
    run_native(command, arguments)
}

/// Builds the command of the repository that this crate is a part of, with all that it needs, in `OUT_DIR`.
#[cfg(not(feature = "built-in"))]
fn build(script: PathBuf) -> Result<PathBuf, Error> {
    let folder = Path::new(&env::var_os("OUT_DIR").ok_or(Error::NoOutDir)?).join("spirv-weave");
    let mut command = Command::new(&script);
    command.args(["-DWEAVE_PRECOMPILE_HEADERS=ON", "spirv-weave"]);
    // A build script has no business with the system's packages.
    command
        .env("WEAVE_BUILD", folder.join("build"))
        .env("WEAVE_APT", "check");
    if env::var_os("WEAVE_DEPS").is_none() {
        command.env("WEAVE_DEPS", folder.join("deps"));
    }
    succeeded(outcome(command, script)?)?;
    Ok(folder.join("build/bin/spirv-weave"))
}

fn run_native(program: PathBuf, arguments: &[OsString]) -> Result<(ExitStatus, Vec<u8>), Error> {
    cargo::rerun_if_changed(&program);
    let mut command = Command::new(&program);
    command.args(arguments);
    outcome(command, program)
}

/// The exit status and the diagnostics.
fn outcome(mut command: Command, program: PathBuf) -> Result<(ExitStatus, Vec<u8>), Error> {
    match command.env("NO_COLOR", "1").stdin(Stdio::null()).output() {
        Ok(run) => Ok((run.status, run.stderr)),
        Err(source) => Err(Error::NotRun {
            command: program,
            source,
        }),
    }
}

fn succeeded((status, diagnostics): (ExitStatus, Vec<u8>)) -> Result<String, Error> {
    let diagnostics = String::from_utf8_lossy(&diagnostics).into_owned();
    if status.success() {
        Ok(diagnostics)
    } else {
        Err(Error::Failed { status, diagnostics })
    }
}

/// The full path of a bare name, because cargo is to watch that file.
fn on_path(name: &Path) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH").filter(|_| name.components().count() == 1)?)
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
}
