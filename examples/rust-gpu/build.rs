fn main() {
    spirv_weave_build::Build::from_crate("shader")
        .rust()
        .typescript()
        .log(true)
        .translate();
}
