//! What a build script prints to talk to cargo: one instruction a line, so no text may bring a line break with it.

use std::path::Path;

#[derive(Clone, Copy)]
pub enum Level {
    Warning,
    Error,
}

pub fn rerun_if_changed(path: &Path) {
    // Cargo cannot be told any other path. It takes one that does not exist as always changed, which is safe.
    let path = path.to_string_lossy().replace(['\n', '\r'], " ");
    println!("cargo::rerun-if-changed={path}");
}

pub fn rerun_always(out_dir: &Path) {
    rerun_if_changed(&out_dir.join("this file never exists"));
}

pub fn rerun_if_env_changed(variable: &str) {
    println!("cargo::rerun-if-env-changed={}", variable.replace(['\n', '\r'], " "));
}

/// Instructions that show `diagnostics`, each at its own level. `level` holds until a line names one.
pub fn messages(diagnostics: &str, mut level: Level) -> String {
    let mut instructions = String::new();
    for mut line in diagnostics.split(['\n', '\r']).filter(|line| !line.is_empty()) {
        if let Some(message) = line.strip_prefix("error: ") {
            (level, line) = (Level::Error, message);
        } else if let Some(message) = line.strip_prefix("warning: ") {
            (level, line) = (Level::Warning, message);
        }
        let key = match level {
            Level::Warning => "warning",
            Level::Error => "error",
        };
        instructions += &format!("cargo::{key}={line}\n");
    }
    instructions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_diagnostic_keeps_its_level_and_its_snippet() {
        let diagnostics = "warning: slow\n  --> a.rs:1:2\n\nerror: wrong\n  = help: mend it\n";
        assert_eq!(
            messages(diagnostics, Level::Error),
            "cargo::warning=slow\ncargo::warning=  --> a.rs:1:2\ncargo::error=wrong\ncargo::error=  = help: mend it\n"
        );
    }

    #[test]
    fn source_text_cannot_become_an_instruction() {
        assert_eq!(
            messages("a\ncargo::rustc-cfg=x\rcargo::rustc-cfg=y", Level::Warning),
            "cargo::warning=a\ncargo::warning=cargo::rustc-cfg=x\ncargo::warning=cargo::rustc-cfg=y\n"
        );
    }
}
