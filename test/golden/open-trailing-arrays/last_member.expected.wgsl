// Translated from SPIR-V by spirv-weave.

@id(0) override constant2: u32 = 4u;

struct global5_block {
  member0: u32,
  member1: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> global5: global5_block;

@compute @workgroup_size(1)
fn main() {
  var constant2 = constant2;
  global5.member1[global5.member0] = constant2;
}
