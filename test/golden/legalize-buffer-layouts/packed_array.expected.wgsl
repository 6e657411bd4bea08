// Translated from SPIR-V by spirv-weave.

struct Kernel {
  weights: array<vec4<f32>, 2>,
}

struct Out {
  value: f32,
}

@group(0) @binding(0) var<uniform> kernel: Kernel;
@group(0) @binding(1) var<storage, read_write> out: Out;

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) index: u32) {
  out.value = kernel.weights[index / 4u][index % 4u];
}
