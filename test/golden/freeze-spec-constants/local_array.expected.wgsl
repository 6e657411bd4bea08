// Translated from SPIR-V by spirv-weave.

@id(1) override SLOT: u32 = 1u;

struct global5_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> global5: global5_block;

@compute @workgroup_size(1)
fn main() {
  var SLOT = SLOT;
  var v20: array<u32, 8>;
  v20[SLOT] = 4u;
  global5.member0[0] = v20[SLOT];
}
