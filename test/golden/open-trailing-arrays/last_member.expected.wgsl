// Translated from SPIR-V by spirv-weave.

@id(0) override constant1: u32 = 4u;

struct global1_block {
  member0: u32,
  member1: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> global1: global1_block;

@compute @workgroup_size(1)
fn main() {
  var constant1 = constant1;
  global1.member1[global1.member0] = constant1;
}
