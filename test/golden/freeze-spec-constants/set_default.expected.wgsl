// Translated from SPIR-V by spirv-weave.

@id(1) override SLOT: u32 = 1u;

struct global4_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> global4: global4_block;

@compute @workgroup_size(1)
fn main() {
  var SLOT = SLOT;
  var v19: array<u32, 12>;
  v19[SLOT] = 6u;
  global4.member0[0] = v19[SLOT];
}
