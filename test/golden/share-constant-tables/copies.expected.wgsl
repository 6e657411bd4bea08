// Translated from SPIR-V by spirv-weave.

struct global5_block {
  member0: u32,
}

@group(0) @binding(0) var<storage, read_write> global5: global5_block;

const a: array<array<u32, 600>, 2> = composite18;

const composite18 = array<array<u32, 600>, 2>(array<u32, 600>(), array<u32, 600>());

fn a_at(index: u32, index_1: u32) -> u32 {
  return a[index][index_1];
}

@compute @workgroup_size(1)
fn main() {
  let v39 = a_at(1u, global5.member0);
  global5.member0 = v39 + 0u;
}
