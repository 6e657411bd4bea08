//! Tells cargo what the output depends on: all of it, so that it is never stale, and nothing that the build script
//! itself writes, which would make the next build run the script again.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::cargo;
use crate::dep_info::{self, DepInfo};

/// What spirv-builder reads from the environment.
const RUST_GPU_VARIABLES: [&str; 3] = ["RUSTGPU_CODEGEN_ARGS", "RUSTGPU_RUSTFLAGS", "RUSTGPU_CARGOFLAGS"];

/// What decides how the sources below a folder are compiled, and is in no dep-info file.
const CONFIGURATION_FILES: [&str; 4] = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml", "rust-toolchain.toml"];

/// Watches a module that the caller gave, and its sources if spirv-builder made it.
pub fn module(module: &Path, out_dir: &Path) {
    let has_sources = sources(module, out_dir);
    let is_written_by_script = start_if_written_since(module, out_dir).is_some();
    if !has_sources || !is_written_by_script {
        cargo::rerun_if_changed(module);
    }

    // The marker remembers that the script makes the module, for the runs in which the shader is fresh.
    let marker = out_dir.join(crate::concatenated(
        module.file_name().unwrap_or_default(),
        ".unwatched",
    ));
    if !has_sources && (is_written_by_script || marker.exists()) && dep_info::is_from_rust_gpu(module) {
        let _ = fs::write(marker, "");
        cargo::rerun_always(out_dir);
        let message = format!(
            "the sources of `{}` cannot be found, so the build script runs in every build\n  \
             = help: use Build::from_crate, or pass the module's path as spirv-builder returns it",
            module.display()
        );
        print!("{}", cargo::messages(&message, cargo::Level::Warning));
    }
}

/// Watches what spirv-builder made `module` of. Returns whether that is known.
pub fn sources(module: &Path, out_dir: &Path) -> bool {
    RUST_GPU_VARIABLES.into_iter().for_each(cargo::rerun_if_env_changed);
    let dep_infos = DepInfo::find(module, out_dir);
    for dep_info in &dep_infos {
        let files = dep_info.sources();
        files.iter().for_each(|file| cargo::rerun_if_changed(file));
        configuration(&files, out_dir);
        for name in dep_info.variables() {
            cargo::rerun_if_env_changed(&name);
        }
    }
    !dep_infos.is_empty()
}

/// Watches the files that `-Oconfig` names.
pub fn flag_files(arguments: &[OsString]) {
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        let file = match argument.to_str().and_then(|flag| flag.strip_prefix("-Oconfig")) {
            Some("") => arguments.next().map(OsString::as_os_str),
            rest => rest.and_then(|rest| rest.strip_prefix('=')).map(OsStr::new),
        };
        if let Some(file) = file {
            cargo::rerun_if_changed(Path::new(file));
        }
    }
}

pub fn modified(file: &Path) -> Option<SystemTime> {
    fs::metadata(file).and_then(|metadata| metadata.modified()).ok()
}

/// When cargo started this script, if `file` has been written since.
fn start_if_written_since(file: &Path, out_dir: &Path) -> Option<SystemTime> {
    // The second is where cargo's newer layout has it.
    let stamps = ["invoked.timestamp", "run/invoked.timestamp"];
    let start = stamps.iter().find_map(|name| modified(&out_dir.with_file_name(name)))?;
    (modified(file)? > start).then_some(start)
}

fn configuration(sources: &[PathBuf], out_dir: &Path) {
    let folders: BTreeSet<&Path> = sources.iter().flat_map(|file| file.ancestors().skip(1)).collect();
    let candidates = (folders.iter()).flat_map(|folder| CONFIGURATION_FILES.map(|name| folder.join(name)));
    for file in candidates.filter(|file| file.is_file()) {
        // The shader's first build writes its lock file, which must be watched all the same. If it cannot be
        // dated back, the script runs once more.
        if let (true, Some(start)) = (file.ends_with("Cargo.lock"), start_if_written_since(&file, out_dir)) {
            let lock = fs::File::options().write(true).open(&file);
            let _ = lock.and_then(|lock| lock.set_modified(start));
        }
        cargo::rerun_if_changed(&file);
    }
}
