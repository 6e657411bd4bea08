// Translated from SPIR-V by spirv-weave.

struct global5_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> global5: global5_block;

@compute @workgroup_size(1)
fn main() {
  let v21 = global5.member0[0];
  let v22 = global5.member0[1];
  global5.member0[3] = max(min(v21, v22), min(max(v21, v22), global5.member0[2]));
}
