// Translated from SPIR-V by spirv-weave.

struct global4_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> global4: global4_block;

@compute @workgroup_size(1)
fn main() {
  var v19: array<u32, 8>;
  v19[3] = 4u;
  global4.member0[0] = v19[3];
}
