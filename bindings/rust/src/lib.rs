//! Translates a SPIR-V module to WGSL from `build.rs`, by running the installed `spirv-weave` command.
//!
//! ```no_run
//! # let module = std::path::Path::new("shader.spv");
//! // `module` is the file that spirv-builder made, such as `result.module.unwrap_single()`.
//! spirv_weave_build::Build::new(module).name("shader").translate();
//! ```
//!
//! The crate being built then has `shader.wgsl`, its source map `shader.wgsl.map` and its reflection
//! `shader.wgsl.json` in `OUT_DIR`:
//!
//! ```ignore
//! const WGSL: &str = include_str!(concat!(env!("OUT_DIR"), "/shader.wgsl"));
//! ```
//!
//! The command is the one that the `SPIRV_WEAVE` environment variable names, or else `spirv-weave` on `PATH`.

mod cargo;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::{env, fmt, io};

const COMMAND_VARIABLE: &str = "SPIRV_WEAVE";

/// One translation, and how to run it.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `translate` is called"]
pub struct Build {
    module: PathBuf,
    name: Option<OsString>,
    flags: Vec<OsString>,
}

/// The files that a translation wrote to `OUT_DIR`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// `NAME.wgsl`.
    pub wgsl: PathBuf,
    /// `NAME.wgsl.map`, from the WGSL to the Rust.
    pub source_map: PathBuf,
    /// `NAME.wgsl.json`: entry points, bindings and needed features.
    pub reflection: PathBuf,
}

/// Why there is no translation.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// `OUT_DIR` is not set, so this is not a build script.
    NoOutDir,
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

impl Build {
    /// Prepares to translate `module`, a SPIR-V binary or assembly file.
    pub fn new(module: impl AsRef<Path>) -> Self {
        Self {
            module: module.as_ref().to_owned(),
            name: None,
            flags: Vec::new(),
        }
    }

    /// Names the files that are written. By default they take the module's name, without its extension.
    pub fn name(mut self, name: impl AsRef<OsStr>) -> Self {
        self.name = Some(name.as_ref().to_owned());
        self
    }

    /// Adds one argument of the command, such as `--flip-y` or `--entry-point=main_fs`.
    pub fn flag(mut self, flag: impl AsRef<OsStr>) -> Self {
        self.flags.push(flag.as_ref().to_owned());
        self
    }

    /// Translates the module. On failure, reports the diagnostics as cargo's errors, which fails the build, and ends
    /// the build script.
    pub fn translate(&self) -> Output {
        match self.try_translate() {
            Ok(output) => output,
            Err(error @ Error::NoOutDir) => panic!("{error}"),
            Err(error) => {
                print!("{}", cargo::messages(&error.to_string(), cargo::Level::Error));
                // Any other status would make cargo print the script's whole output after the errors.
                std::process::exit(0)
            }
        }
    }

    /// Translates the module, and leaves a failure to the caller. Like [`translate`](Self::translate), it shows
    /// warnings as cargo's, and tells cargo to run the script again when the module or the command changes.
    pub fn try_translate(&self) -> Result<Output, Error> {
        let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or(Error::NoOutDir)?);
        let name = self.name.as_deref().or(self.module.file_stem()).unwrap_or_default();
        let file = |extension| out_dir.join(concatenated(name, extension));
        let output = Output {
            wgsl: file(".wgsl"),
            source_map: file(".wgsl.map"),
            reflection: file(".wgsl.json"),
        };

        let command = find_command();
        println!("cargo::rerun-if-env-changed={COMMAND_VARIABLE}");
        cargo::rerun_if_changed(&self.module);
        cargo::rerun_if_changed(&command);

        let run = Command::new(&command)
            .args(&self.flags)
            .arg(Path::new(".").join(&self.module)) // so that a name that starts with `-` is not a flag
            .arg("-o")
            .arg(&output.wgsl)
            .arg(concatenated("--source-map=", &output.source_map))
            .arg(concatenated("--reflect=", &output.reflection))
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
        Ok(output)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoOutDir => write!(out, "OUT_DIR is not set: call spirv-weave-build from build.rs"),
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

fn concatenated(first: impl AsRef<OsStr>, second: impl AsRef<OsStr>) -> OsString {
    let mut both = first.as_ref().to_owned();
    both.push(second);
    both
}

/// The command's full path where it can be found, because cargo is to watch that file.
fn find_command() -> PathBuf {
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
