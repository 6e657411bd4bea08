fn main() {
    // In a rust-gpu project, the path is the module that spirv-builder has just made.
    spirv_weave_build::Build::new("../gradient.spvasm").translate();
}
