// Translated from SPIR-V by spirv-weave.

enable wgpu_binding_array;

struct Params {
  scale: f32,
  direction: array<f32, 2>,
}

struct Out {
  value: f32,
}

@group(0) @binding(0) var<storage, read> params: binding_array<Params, 3>;
@group(0) @binding(1) var<storage, read_write> out: Out;

@compute @workgroup_size(1)
fn main() {
  out.value = params[2].direction[1];
}
