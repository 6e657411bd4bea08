//! Prints the WGSL that build.rs made. A real program hands it to `wgpu::Device::create_shader_module`.

const WGSL: &str = include_str!(concat!(env!("OUT_DIR"), "/gradient.wgsl"));

fn main() {
    print!("{WGSL}");
}
