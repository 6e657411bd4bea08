// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> global1: u32;

const a: array<array<u32, 600>, 2> = composite1;

const composite1 = array<array<u32, 600>, 2>(array<u32, 600>(), array<u32, 600>());

fn a_at(index: u32, index_1: u32) -> u32 {
  return a[index][index_1];
}

@compute @workgroup_size(1)
fn main() {
  let v1 = a_at(1u, global1);
  global1 = v1 + 0u;
}
