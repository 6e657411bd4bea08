use std::path::PathBuf;
use std::process::ExitStatus;
use std::{fmt, io};

use crate::cargo;
use crate::command::COMMAND_VARIABLE;

/// Why there is no output.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// `OUT_DIR` is not set, so this is not a build script.
    NoOutDir,
    /// rust-gpu did not compile the shader crate. rustc's diagnostics are on the build script's standard error.
    NotCompiled {
        /// The crate's folder.
        path: PathBuf,
        /// What spirv-builder or cargo said.
        reason: String,
    },
    /// The command could not be started.
    NotRun {
        /// What was tried.
        command: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The command refused the module or the flags.
    Failed {
        /// How it ended.
        status: ExitStatus,
        /// Its diagnostics, as it prints them on a terminal.
        diagnostics: String,
    },
}

impl Error {
    /// Reports this as cargo's errors, and ends the build script.
    pub(crate) fn fail_build(self) -> ! {
        assert!(!matches!(self, Self::NoOutDir), "{self}");
        print!("{}", cargo::messages(&self.to_string(), cargo::Level::Error));
        // Cargo prints the script's whole output after a status other than 0, which is noise unless rustc wrote it.
        std::process::exit(matches!(self, Self::NotCompiled { .. }).into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoOutDir => write!(out, "OUT_DIR is not set: call spirv-weave-build from build.rs"),
            Self::NotCompiled { path, reason } => {
                write!(out, "cannot compile the shader crate `{}`: {reason}", path.display())
            }
            Self::NotRun { command, source } => write!(
                out,
                "cannot run `{}`: {source}\n  = help: install spirv-weave on PATH, or set {COMMAND_VARIABLE} to it",
                command.display()
            ),
            Self::Failed { status, diagnostics } => {
                write!(out, "{diagnostics}error: spirv-weave failed ({status})")
            }
        }
    }
}

impl std::error::Error for Error {}
