//! One face for the releases of spirv-builder.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

/// Names a `rustc_codegen_spirv` library that is already built.
pub const BACKEND_VARIABLE: &str = "SPIRV_WEAVE_RUST_GPU_BACKEND";

/// The `SpirvBuilder` of a release whose feature is on: `rust-gpu-0_10` or `rust-gpu-0_11`.
pub trait ShaderBuilder: Builder {}

pub trait Builder: Debug + Send + Sync + 'static {
    fn crate_path(&self) -> &Path;
    fn profile(&self) -> &'static str;
    fn asks_for_metadata(&self) -> bool;
    fn extra_args(&self) -> &[String];
    /// Returns the module that rust-gpu ships.
    fn compile(&self, backend: Option<PathBuf>) -> Result<PathBuf, String>;
}

macro_rules! implement {
    ($release:ident) => {
        impl ShaderBuilder for $release::SpirvBuilder {}

        impl Builder for $release::SpirvBuilder {
            fn crate_path(&self) -> &Path {
                self.path_to_crate.as_deref().unwrap_or(Path::new(""))
            }

            fn profile(&self) -> &'static str {
                if self.release {
                    "release"
                } else {
                    "dev"
                }
            }

            fn asks_for_metadata(&self) -> bool {
                self.spirv_metadata != $release::SpirvMetadata::None
            }

            fn extra_args(&self) -> &[String] {
                &self.extra_args
            }

            fn compile(&self, backend: Option<PathBuf>) -> Result<PathBuf, String> {
                let mut builder = self.clone().multimodule(false);
                builder.rustc_codegen_spirv_location = builder.rustc_codegen_spirv_location.or(backend);
                builder.build_script.dependency_info = Some(false); // `watch` knows more.
                builder.build_script.cargo_color_always.get_or_insert(true);
                match builder.build() {
                    Ok(result) => Ok(result.module.unwrap_single().to_owned()),
                    Err($release::SpirvBuilderError::MissingRustcCodegenSpirvDylib) => Err(format!(
                        "there is no rust-gpu compiler\n  = help: add spirv-builder to [build-dependencies], in the \
                         release that the `rust-gpu-*` feature names, or set {BACKEND_VARIABLE}"
                    )),
                    Err(error) => Err(error.to_string()),
                }
            }
        }
    };
}

#[cfg(feature = "rust-gpu-0_10")]
implement!(spirv_builder_0_10);
#[cfg(feature = "rust-gpu-0_11")]
implement!(spirv_builder_0_11);

#[cfg(all(feature = "rust-gpu-0_10", not(feature = "rust-gpu-0_11")))]
pub use spirv_builder_0_10::SpirvBuilder as Newest;
#[cfg(feature = "rust-gpu-0_11")]
pub use spirv_builder_0_11::SpirvBuilder as Newest;
