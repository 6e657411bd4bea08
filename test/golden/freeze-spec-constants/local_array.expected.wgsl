// Translated from SPIR-V by spirv-weave.

@id(1) override SLOT: u32 = 1u;

@group(0) @binding(0) var<storage, read_write> global1: array<u32>;

@compute @workgroup_size(1)
fn main() {
  var SLOT = SLOT;
  var v1: array<u32, 8>;
  v1[SLOT] = 4u;
  global1[0] = v1[SLOT];
}
