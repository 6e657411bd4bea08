// Translated from SPIR-V by spirv-weave.

@id(0) override width: u32 = 12u;

@group(0) @binding(0) var<storage, read_write> global1: array<u32>;

@compute @workgroup_size(1)
fn main() {
  var width = width;
  let area = width * 6u;
  global1[0] = area << width;
}
