// Translated from SPIR-V by spirv-weave.

@id(0) override width: u32 = 12u;

struct global5_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> global5: global5_block;

@compute @workgroup_size(1)
fn main() {
  var width = width;
  let area = width * 6u;
  global5.member0[0] = area << width;
}
