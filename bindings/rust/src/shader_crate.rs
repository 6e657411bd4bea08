//! Compiles a shader crate to rust-gpu's post-inline dump, which still has inlined frames and panic messages.
//!
//! spirv-builder puts codegen arguments in `RUSTFLAGS`, where each change compiles `core` again, and drops them if
//! `RUSTGPU_CODEGEN_ARGS` is set. Ours concern only the link, so they go to the shader's package alone, as the
//! `rustflags` of its profile.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, iter};

use crate::builder::{Builder, BACKEND_VARIABLE};
use crate::{cargo, watch};

const DUMP_ARGUMENT: &str = "--dump-post-inline";

/// rust-gpu's validator refuses pointers that we legalize, and spirv-opt begins by running it.
const LINK_ARGUMENTS: [&str; 3] = ["--no-spirv-val", "--no-spirv-opt", "--spirv-metadata=full"];

/// rust-gpu refuses `u8` or an image's size without these. WGSL output has them all, and legalized SPIR-V declares only
/// the integer types that it uses; the other two are part of every Vulkan.
const CAPABILITIES: &str = "-Ctarget-feature=+Int8,+Int16,+Int64,+ImageQuery,+DerivativeControl";

/// rustc leaves a small function that calls nothing to the crates that use it, so such an entry point would vanish.
const KEEP_ENTRY_POINTS: &str = "-Zcross-crate-inline-threshold=never";

/// Returns the dump, `CRATE.spv`, and has cargo watch its sources. Each `index` has its own dump, since one crate may be
/// linked with itself under other features.
pub fn compile(builder: &dyn Builder, out_dir: &Path, index: usize) -> Result<PathBuf, Box<dyn Error>> {
    let package = Package::at(builder.crate_path())?;
    let given = given_arguments(builder);
    let folder = match value_of(DUMP_ARGUMENT, &given) {
        Some(theirs) => theirs.into(),
        None => without_white_space(out_dir.join(format!("{}.{index}.dump", package.name))),
    };
    // rust-gpu refuses an argument that is given twice.
    let is_given = |argument: &str| given.iter().any(|each| name_of(each) == name_of(argument));
    let mut rustflags: Vec<String> = (LINK_ARGUMENTS.map(String::from).into_iter())
        .chain([format!("{DUMP_ARGUMENT}={}", folder.display())])
        .filter(|argument| !is_given(argument))
        .map(|argument| format!("-Cllvm-args={argument}"))
        .chain([CAPABILITIES, KEEP_ENTRY_POINTS].map(String::from))
        .collect();

    // Cargo does not know of the dump. If it has gone, or is of another link than the one that cargo found fresh, a
    // new flag forces the link.
    for _ in 0..2 {
        let module = compile_with(builder, &package.name, &rustflags)?;
        let dump = (package.working_folder.join(&folder)).join(module.file_name().unwrap_or_default());
        if watch::modified(&dump).is_some_and(|dumped| Some(dumped) <= watch::modified(&module)) {
            watch::sources(&module, out_dir);
            return Ok(dump);
        }
        let now = SystemTime::now().duration_since(UNIX_EPOCH)?;
        rustflags.push(format!("--cfg=spirv_weave_link_{}", now.as_nanos()));
    }
    Err(format!("rust-gpu wrote no dump to `{}`", folder.display()).into())
}

struct Package {
    name: String,
    /// Where cargo runs rustc for it.
    working_folder: PathBuf,
}

impl Package {
    fn at(folder: &Path) -> Result<Self, Box<dyn Error>> {
        let manifest = folder.canonicalize()?.join("Cargo.toml");
        let metadata = cargo_metadata::MetadataCommand::new()
            .current_dir(folder)
            .no_deps()
            .exec()?;
        let package = (metadata.packages.iter())
            .find(|package| package.manifest_path.canonicalize().is_ok_and(|path| path == manifest))
            .ok_or("the folder has no Cargo.toml with a [package]")?;
        let in_workspace = package.manifest_path.starts_with(&metadata.workspace_root);
        Ok(Self {
            name: package.name.to_string(),
            working_folder: if in_workspace {
                metadata.workspace_root.into()
            } else {
                folder.into()
            },
        })
    }
}

/// rustc splits codegen arguments at white space, so a folder with any gives way to one below rustc's working folder.
fn without_white_space(folder: PathBuf) -> PathBuf {
    if folder.to_str().is_some_and(|path| !path.contains(char::is_whitespace)) {
        return folder;
    }
    let mut hasher = DefaultHasher::new();
    folder.hash(&mut hasher);
    format!("target/spirv-weave/{:x}", hasher.finish()).into()
}

/// The codegen arguments that reach rust-gpu without us.
fn given_arguments(builder: &dyn Builder) -> Vec<String> {
    let arguments = env::var("RUSTGPU_CODEGEN_ARGS").unwrap_or_else(|_| builder.extra_args().join(" "));
    let rustflags = env::var("RUSTGPU_RUSTFLAGS").unwrap_or_default();
    let in_rustflags = rustflags
        .split_whitespace()
        .filter_map(|flag| flag.split_once("llvm-args="));
    (arguments.split_whitespace())
        .chain(in_rustflags.map(|(_, argument)| argument))
        .chain(builder.asks_for_metadata().then_some("--spirv-metadata"))
        .map(String::from)
        .collect()
}

fn name_of(argument: &str) -> &str {
    argument.split_once('=').map_or(argument, |(name, _)| name)
}

fn value_of<'a>(name: &str, arguments: &'a [String]) -> Option<&'a str> {
    let index = arguments.iter().position(|argument| name_of(argument) == name)?;
    let joined = arguments[index].split_once('=').map(|(_, value)| value);
    joined.or(arguments.get(index + 1).map(String::as_str))
}

/// Gives `rustflags` to `package` alone. The environment is spirv-builder's only way to take flags for cargo.
fn compile_with(builder: &dyn Builder, package: &str, rustflags: &[String]) -> Result<PathBuf, String> {
    const VARIABLE: &str = "RUSTGPU_CARGOFLAGS";
    static ENVIRONMENT: Mutex<()> = Mutex::new(());
    let _held = ENVIRONMENT.lock().unwrap_or_else(PoisonError::into_inner);

    cargo::rerun_if_env_changed(BACKEND_VARIABLE);
    let backend = env::var_os(BACKEND_VARIABLE).filter(|path| !path.is_empty());
    let theirs = env::var(VARIABLE).unwrap_or_default();
    let key = format!(
        "profile.{}.package.{}.rustflags",
        builder.profile(),
        toml_string(package)
    );
    let list = rustflags
        .iter()
        .map(|flag| toml_string(flag))
        .collect::<Vec<_>>()
        .join(",");
    env::set_var(
        VARIABLE,
        format!("{theirs} -Zprofile-rustflags --config={key}=[{list}]"),
    );
    let module = builder.compile(backend.map(PathBuf::from));
    env::set_var(VARIABLE, theirs);
    module
}

fn toml_string(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' | '\0'..=' ' | '\x7f' => format!("\\u{:04x}", u32::from(character)),
        _ => character.into(),
    });
    iter::once("\"".into()).chain(escaped).chain(["\"".into()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_one_toml_string() {
        assert_eq!(toml_string("C:\\é\",\""), r#""C:\u005cé\u0022,\u0022""#);
    }

    #[test]
    fn a_value_follows_an_equals_sign_or_a_space() {
        let arguments = ["--a=1=2", "--b", "3", "--c"].map(String::from);
        let values = ["--a", "--b", "--c", "--d"].map(|name| value_of(name, &arguments));
        assert_eq!(values, [Some("1=2"), Some("3"), None, None]);
    }
}
