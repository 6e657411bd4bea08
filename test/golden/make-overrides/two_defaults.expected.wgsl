// Translated from SPIR-V by spirv-weave.

@id(5) override first: u32 = 3u;

struct global5_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> global5: global5_block;

@compute @workgroup_size(1)
fn main() {
  var first = first;
  let second = select(first, 4u, first == 3u);
  global5.member0[0] = first;
  global5.member0[1] = second;
}
