//! Finds and runs the `spirv-weave` command.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::{cargo, watch, Error};

pub const COMMAND_VARIABLE: &str = "SPIRV_WEAVE";

/// Shows the command's warnings as cargo's, and has cargo watch the command and its flag files.
pub fn run(arguments: &[OsString]) -> Result<(), Error> {
    let command = find();
    cargo::rerun_if_env_changed(COMMAND_VARIABLE);
    cargo::rerun_if_changed(&command);
    watch::flag_files(arguments);

    let run = Command::new(&command)
        .args(arguments)
        .env("NO_COLOR", "1")
        .stdin(Stdio::null())
        .output()
        .map_err(|source| Error::NotRun { command, source })?;
    let diagnostics = String::from_utf8_lossy(&run.stderr).into_owned();
    if !run.status.success() {
        return Err(Error::Failed {
            status: run.status,
            diagnostics,
        });
    }
    print!("{}", cargo::messages(&diagnostics, cargo::Level::Warning));
    Ok(())
}

/// The command's full path where it can be found, because cargo is to watch that file.
fn find() -> PathBuf {
    let name = match env::var_os(COMMAND_VARIABLE) {
        Some(name) if !name.is_empty() => PathBuf::from(name),
        _ => PathBuf::from(format!("spirv-weave{}", env::consts::EXE_SUFFIX)),
    };
    if name.components().count() > 1 {
        return name;
    }
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|folder| folder.join(&name))
        .find(|path| path.is_file())
        .unwrap_or(name)
}
