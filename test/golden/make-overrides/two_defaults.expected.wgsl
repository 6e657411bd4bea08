// Translated from SPIR-V by spirv-weave.

@id(5) override first: u32 = 3u;

@group(0) @binding(0) var<storage, read_write> global1: array<u32>;

@compute @workgroup_size(1)
fn main() {
  var first = first;
  let second = select(first, 4u, first == 3u);
  global1[0] = first;
  global1[1] = second;
}
