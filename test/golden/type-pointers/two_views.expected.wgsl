// Translated from SPIR-V by spirv-weave.

struct data_block {
  member0: u32,
  member1: u32,
}

@group(0) @binding(0) var<storage, read_write> data: data_block;

@compute @workgroup_size(1)
fn main() {
  data.member1 = u32(bitcast<f32>(data.member0));
}
