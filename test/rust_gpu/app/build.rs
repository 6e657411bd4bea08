use spirv_weave_build::Build;

fn main() {
    let build = if cfg!(feature = "by-hand") {
        let result = spirv_builder::SpirvBuilder::new("shader", "spirv-unknown-vulkan1.2")
            .rustc_codegen_spirv_location(std::env::var("SPIRV_WEAVE_RUST_GPU_BACKEND").unwrap())
            .build()
            .unwrap();
        Build::new(result.module.unwrap_single())
    } else {
        Build::from_crate("shader")
    };
    build.legalize();
    build.flag("-Oconfig=flags.txt").translate();
}
