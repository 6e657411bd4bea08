//! Each line that ends in an error code must fail to compile with it.
#[path = "resources.wgsl.rs"]
mod shader;

use shader::pipelines::main::{buffers, Group2, Resources};

#[rustfmt::skip]
fn misuse(device: &wgpu::Device, all: Resources) {
    let _ = Resources { plian: all.plain, ..all }; // E0560
    let _ = Resources { push: all.Results, ..all }; // E0308
    let _ = Resources { shadow: all.albedo, ..all }; // E0308
    let _ = Group2 {}; // E0063
    let _ = buffers::Push::new(device, &shader::types::Push { bias: 0.0 }); // E0063
    let _ = buffers::Texels::new(device, &[[1.0, 2.0, 3.0]]); // E0308
    let _ = shader::Overrides { steps: Some(1.5), ..Default::default() }; // E0308
}

fn main() {
    let _ = misuse;
}
