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
#[cfg(feature = "built-in")]
mod built_in;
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
    /// Never empty.
    inputs: Vec<Input>,
    name: Option<OsString>,
    flags: Vec<OsString>,
    rust: bool,
    typescript: bool,
    log: bool,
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
    /// `NAME.wgsl.rs`, with [`Build::rust`].
    pub rust: Option<PathBuf>,
    /// `NAME.wgsl.ts`, with [`Build::typescript`].
    pub typescript: Option<PathBuf>,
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
            inputs: vec![input],
            name: None,
            flags: Vec::new(),
            rust: false,
            typescript: false,
            log: false,
        }
    }

    /// Puts the shaders of `other` in the same WGSL file, with one plan for their bindings. Its flags are added to
    /// these, and the name and the switches stay as they are.
    pub fn link(mut self, other: Self) -> Self {
        self.inputs.extend(other.inputs);
        self.flags.extend(other.flags);
        self
    }

    /// Also writes `NAME.wgsl.rs`: the WGSL, with typed pipelines, bind groups and buffers for wgpu.
    pub fn rust(mut self) -> Self {
        self.rust = true;
        self
    }

    /// Also writes `NAME.wgsl.ts`: the WGSL, with typed pipelines, bind groups and buffers for WebGPU.
    pub fn typescript(mut self) -> Self {
        self.typescript = true;
        self
    }

    /// Makes panics and `debug_printf!` visible. WGSL writes them to a buffer, which the generated host code creates
    /// and prints, so this implies [`rust`](Self::rust) unless [`typescript`](Self::typescript) is on. SPIR-V prints
    /// them through Vulkan's validation layers.
    pub fn log(mut self, on: bool) -> Self {
        self.log = on;
        self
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
        let (mut arguments, stem) = self.prepare()?;
        let file = |extension| PathBuf::from(concatenated(&stem, extension));
        let output = Output {
            wgsl: file(".wgsl"),
            source_map: file(".wgsl.map"),
            reflection: file(".wgsl.json"),
            rust: (self.rust || (self.log && !self.typescript)).then(|| file(".wgsl.rs")),
            typescript: self.typescript.then(|| file(".wgsl.ts")),
        };
        // Before the flags, of which one may choose the log's slot.
        arguments.extend(self.log.then(|| "--log".into()));
        arguments.extend_from_slice(&self.flags);
        arguments.extend([
            "-o".into(),
            output.wgsl.clone().into(),
            concatenated("--source-map=", &output.source_map),
            concatenated("--reflect=", &output.reflection),
        ]);
        arguments.extend(output.rust.iter().map(|file| concatenated("--rust=", file)));
        arguments.extend(output.typescript.iter().map(|file| concatenated("--typescript=", file)));
        command::run(&arguments)?;
        Ok(output)
    }

    /// Writes `NAME.spv` to `OUT_DIR`: SPIR-V for Vulkan. With a native command, spirv-val has passed it, and the
    /// flags, which follow `--legalize-rust-gpu`, may be spirv-opt's. Fails as [`translate`](Self::translate) does.
    pub fn legalize(&self) -> PathBuf {
        self.try_legalize().unwrap_or_else(|error| error.fail_build())
    }

    /// As [`legalize`](Self::legalize), but leaves a failure to the caller.
    pub fn try_legalize(&self) -> Result<PathBuf, Error> {
        let (mut arguments, stem) = self.prepare()?;
        let output = concatenated(stem, ".spv");
        arguments.extend(self.log.then(|| "--lower-abort=debug-printf".into()));
        arguments.push("--legalize-rust-gpu".into());
        arguments.extend_from_slice(&self.flags);
        arguments.extend(command::can_validate().then(|| "--validate".into()));
        arguments.extend(["-o".into(), output.clone()]);
        command::run(&arguments)?;
        Ok(output.into())
    }

    /// Returns the arguments that name the modules, which are compiled if need be, and `OUT_DIR/NAME`.
    fn prepare(&self) -> Result<(Vec<OsString>, PathBuf), Error> {
        let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or(Error::NoOutDir)?);
        let modules = (self.inputs.iter().enumerate()).map(|(index, input)| input.module(&out_dir, index));
        let modules = modules.collect::<Result<Vec<_>, _>>()?;
        let stem = out_dir.join(self.name.as_deref().or(modules[0].file_stem()).unwrap_or_default());
        let verb = (modules.len() > 1).then(|| "link".into());
        // With `./`, a name can be neither a flag nor a verb.
        let paths = modules.iter().map(|module| Path::new(".").join(module).into());
        Ok((verb.into_iter().chain(paths).collect(), stem))
    }
}

impl Input {
    /// Also tells cargo what to watch. `_index` tells the inputs of one link apart.
    fn module(&self, out_dir: &Path, _index: usize) -> Result<PathBuf, Error> {
        match self {
            Self::Module(module) => {
                watch::module(module, out_dir);
                Ok(module.clone())
            }
            #[cfg(any(feature = "rust-gpu-0_10", feature = "rust-gpu-0_11"))]
            Self::Crate(builder) => {
                shader_crate::compile(builder.as_ref(), out_dir, _index).map_err(|reason| Error::NotCompiled {
                    path: builder.crate_path().to_owned(),
                    reason: reason.to_string(),
                })
            }
        }
    }
}

fn concatenated(first: impl AsRef<OsStr>, second: impl AsRef<OsStr>) -> OsString {
    let mut both = first.as_ref().to_owned();
    both.push(second);
    both
}
