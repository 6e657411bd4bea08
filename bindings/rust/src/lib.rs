//! Builds a rust-gpu shader crate into WGSL from `build.rs`.
//!
//! ```ignore
//! spirv_weave_build::Build::from_crate("shader").translate();
//! ```
//!
//! The crate being built then has `shader.wgsl`, its source map `shader.wgsl.map` and its reflection
//! `shader.wgsl.json` in `OUT_DIR`:
//!
//! ```ignore
//! const WGSL: &str = include_str!(concat!(env!("OUT_DIR"), "/shader.wgsl"));
//! ```
//!
//! `from_crate` needs the feature for your release of spirv-builder, `rust-gpu-0_10` or `rust-gpu-0_11`. Without one,
//! this crate has no dependencies, and takes a module that is already compiled:
//!
//! ```no_run
//! spirv_weave_build::Build::new("shader.spv").translate();
//! ```
//!
//! Either way cargo runs the build script again when, and only when, something that the output depends on changes.
//!
//! The command is the one that the `SPIRV_WEAVE` environment variable names, or else `spirv-weave` on `PATH`.

#[cfg(any(feature = "rust-gpu-0_10", feature = "rust-gpu-0_11"))]
mod builder;
mod cargo;
mod command;
mod dep_info;
mod error;
#[cfg(any(feature = "rust-gpu-0_10", feature = "rust-gpu-0_11"))]
mod shader_crate;
mod watch;

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

#[cfg(any(feature = "rust-gpu-0_10", feature = "rust-gpu-0_11"))]
pub use builder::ShaderBuilder;
pub use error::Error;

/// One translation, and how to run it.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `translate` or `legalize` is called"]
pub struct Build {
    input: Input,
    name: Option<OsString>,
    flags: Vec<OsString>,
}

#[derive(Clone, Debug)]
enum Input {
    Module(PathBuf),
    #[cfg(any(feature = "rust-gpu-0_10", feature = "rust-gpu-0_11"))]
    Crate(std::sync::Arc<dyn builder::Builder>),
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

#[cfg(any(feature = "rust-gpu-0_10", feature = "rust-gpu-0_11"))]
impl Build {
    /// Prepares to compile the shader crate in the folder `path`, for `spirv-unknown-vulkan1.2`, and to translate it.
    pub fn from_crate(path: impl AsRef<Path>) -> Self {
        Self::from_builder(builder::Newest::new(path, "spirv-unknown-vulkan1.2"))
    }

    /// As [`from_crate`](Self::from_crate), with a `SpirvBuilder` that has your target, capabilities or features.
    pub fn from_builder(builder: impl ShaderBuilder) -> Self {
        Self::with_input(Input::Crate(std::sync::Arc::new(builder)))
    }
}

impl Build {
    /// Prepares to translate `module`, a SPIR-V binary or assembly file. If spirv-builder made it, cargo watches its
    /// sources too.
    pub fn new(module: impl AsRef<Path>) -> Self {
        Self::with_input(Input::Module(module.as_ref().to_owned()))
    }

    fn with_input(input: Input) -> Self {
        Self {
            input,
            name: None,
            flags: Vec::new(),
        }
    }

    /// Names the files that are written. By default they take the shader crate's name, with `_` for `-`, or the
    /// module's, without its extension.
    pub fn name(mut self, name: impl AsRef<OsStr>) -> Self {
        self.name = Some(name.as_ref().to_owned());
        self
    }

    /// Adds one argument of the command, such as `--flip-y` or `--entry-point=main_fs`.
    pub fn flag(mut self, flag: impl AsRef<OsStr>) -> Self {
        self.flags.push(flag.as_ref().to_owned());
        self
    }

    /// Writes WGSL. On failure, reports the diagnostics as cargo's errors, which fails the build, and ends the build
    /// script.
    pub fn translate(&self) -> Output {
        self.try_translate().unwrap_or_else(|error| error.fail_build())
    }

    /// Writes WGSL, and leaves a failure to the caller. Like [`translate`](Self::translate), it shows warnings as
    /// cargo's, and tells cargo what to watch.
    pub fn try_translate(&self) -> Result<Output, Error> {
        let (module, stem) = self.prepare()?;
        let file = |extension| PathBuf::from(concatenated(&stem, extension));
        let output = Output {
            wgsl: file(".wgsl"),
            source_map: file(".wgsl.map"),
            reflection: file(".wgsl.json"),
        };
        let mut arguments = self.flags.clone();
        arguments.extend([
            module.into(),
            "-o".into(),
            output.wgsl.clone().into(),
            concatenated("--source-map=", &output.source_map),
            concatenated("--reflect=", &output.reflection),
        ]);
        command::run(&arguments)?;
        Ok(output)
    }

    /// Writes `NAME.spv` to `OUT_DIR`: SPIR-V for Vulkan, which spirv-val has passed. The flags follow
    /// `--legalize-rust-gpu`, so they may be spirv-opt's. Fails as [`translate`](Self::translate) does.
    pub fn legalize(&self) -> PathBuf {
        self.try_legalize().unwrap_or_else(|error| error.fail_build())
    }

    /// As [`legalize`](Self::legalize), but leaves a failure to the caller.
    pub fn try_legalize(&self) -> Result<PathBuf, Error> {
        let (module, stem) = self.prepare()?;
        let output = concatenated(stem, ".spv");
        let mut arguments = vec!["--legalize-rust-gpu".into()];
        arguments.extend_from_slice(&self.flags);
        arguments.extend(["--validate".into(), module.into(), "-o".into(), output.clone()]);
        command::run(&arguments)?;
        Ok(output.into())
    }

    /// Returns the module to read, compiled if need be, and `OUT_DIR/NAME`.
    fn prepare(&self) -> Result<(PathBuf, PathBuf), Error> {
        let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or(Error::NoOutDir)?);
        let module = match &self.input {
            Input::Module(module) => {
                watch::module(module, &out_dir);
                module.clone()
            }
            #[cfg(any(feature = "rust-gpu-0_10", feature = "rust-gpu-0_11"))]
            Input::Crate(builder) => {
                shader_crate::compile(builder.as_ref(), &out_dir).map_err(|reason| Error::NotCompiled {
                    path: builder.crate_path().to_owned(),
                    reason: reason.to_string(),
                })?
            }
        };
        let stem = out_dir.join(self.name.as_deref().or(module.file_stem()).unwrap_or_default());
        Ok((Path::new(".").join(module), stem)) // so that a name that starts with `-` is not a flag
    }
}

fn concatenated(first: impl AsRef<OsStr>, second: impl AsRef<OsStr>) -> OsString {
    let mut both = first.as_ref().to_owned();
    both.push(second);
    both
}
