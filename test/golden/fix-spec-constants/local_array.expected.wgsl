// Translated from SPIR-V by spirv-weave.

@id(1) override SLOT: u32 = 1u;

struct Struct6 {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> global5: Struct6;

@compute @workgroup_size(1)
fn main() {
  var SLOT = SLOT;
  var v20: array<u32, 8>;
  v20[SLOT] = 4u;
  global5.member0[0] = v20[SLOT];
}
