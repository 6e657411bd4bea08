//! Finds and reads the dep-info file that cargo writes for a shader crate, `CRATE.spv.d`, which lists its sources.
//!
//! That serves whether we ran spirv-builder or the caller did.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// How many levels below the application's parent folder a shader crate is looked for.
const SEARCH_DEPTH: usize = 3;

/// The path of `TARGET-FOLDER/TARGET/PROFILE/CRATE.spv.d`, with its links resolved.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct DepInfo(PathBuf);

impl DepInfo {
    /// Those that may describe `module`.
    pub fn find(module: &Path, out_dir: &Path) -> BTreeSet<Self> {
        // A build with a module for each entry point writes CRATE.spvs/ENTRY.spv.
        let folder_of_modules = module
            .parent()
            .filter(|folder| folder.extension() == Some("spvs".as_ref()));
        let stem = folder_of_modules.unwrap_or(module).file_stem().unwrap_or_default();
        let name = crate::concatenated(stem, ".spv.d");
        let within = |folder: &Path| folder.join(&name).canonicalize().ok().map(Self);
        if let Some(above) = module.ancestors().skip(1).find_map(within) {
            return [above].into();
        }

        // A dump or a copy is elsewhere, so look where spirv-builder builds by default: in the application's target
        // folder, or else in that of a shader crate nearby.
        let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        let below = |folders: Vec<PathBuf>| -> BTreeSet<Self> {
            (folders.iter())
                .flat_map(|folder| ["spirv-builder", "target/spirv-builder"].map(|name| folder.join(name)))
                .flat_map(|folder| entries(&folder))
                .flat_map(|target| ["release", "debug"].map(|profile| within(&target.join(profile))))
                .flatten()
                .collect()
        };
        let mut found = below(module.ancestors().chain(out_dir.ancestors()).map(Into::into).collect());
        if is_from_rust_gpu(module) {
            found.extend(below(source_folders(package.parent().unwrap_or(&package))));
        }
        found
    }

    /// The files that the shader was made of, without those that its own build wrote.
    pub fn sources(&self) -> Vec<PathBuf> {
        let target_folder = self.0.ancestors().nth(3).unwrap_or(&self.0);
        let mut files = prerequisites(&fs::read_to_string(&self.0).unwrap_or_default());
        files.retain(|file| file.canonicalize().is_ok_and(|file| !file.starts_with(target_folder)));
        files
    }

    /// The variables that `env!` and `option_env!` read, which only rustc's own dep-info files name. Those are in
    /// `deps`, or in cargo's newer layout in `build/PACKAGE/HASH/out`.
    pub fn variables(&self) -> BTreeSet<String> {
        let units = entries(&self.0.with_file_name("build")).flat_map(|package| entries(&package));
        let folders = units
            .map(|unit| unit.join("out"))
            .chain([self.0.with_file_name("deps")]);
        let mut names = BTreeSet::new();
        for file in folders.flat_map(|folder| entries(&folder)) {
            if file.extension() == Some("d".as_ref()) {
                let text = fs::read_to_string(file).unwrap_or_default();
                let settings = text.lines().filter_map(|line| line.strip_prefix("# env-dep:"));
                names.extend(settings.filter_map(|setting| setting.split('=').next().map(String::from)));
            }
        }
        names
    }
}

/// Whether the header of `module` names rust-gpu as its generator.
pub fn is_from_rust_gpu(module: &Path) -> bool {
    const MAGIC: u32 = 0x0723_0203;
    const GENERATOR: u16 = 27;
    let bytes = fs::read(module).unwrap_or_default();
    bytes.starts_with(&MAGIC.to_le_bytes()) && bytes.get(10..12) == Some(&GENERATOR.to_le_bytes())
}

pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// `root` and the folders near it that may be a crate's.
fn source_folders(root: &Path) -> Vec<PathBuf> {
    let is_searched = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        path.is_dir() && !name.starts_with('.') && name != "target" && name != "node_modules"
    };
    let mut level = vec![root.to_owned()];
    let mut folders = level.clone();
    for _ in 0..SEARCH_DEPTH {
        level = level
            .iter()
            .flat_map(|each| entries(each))
            .filter(is_searched)
            .collect();
        folders.extend_from_slice(&level);
    }
    folders
}

/// The files after the colon of a Makefile rule, in which cargo escapes only spaces.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let files = rule.lines().next().and_then(|line| line.split_once(": "));
    (files.unwrap_or_default().1.replace("\\ ", "\0").split(' '))
        .filter(|file| !file.is_empty())
        .map(|file| file.replace('\0', " ").into())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prerequisites_keep_spaces_and_drive_letters() {
        assert_eq!(
            prerequisites("C:\\my\\ app\\a.spv.json: C:\\my\\ app\\lib.rs /b.rs\n"),
            ["C:\\my app\\lib.rs", "/b.rs"].map(PathBuf::from)
        );
        assert!(prerequisites("").is_empty());
    }
}
