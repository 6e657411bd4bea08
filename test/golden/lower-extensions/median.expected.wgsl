// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> global1: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let v1 = global1[0];
  let v2 = global1[1];
  global1[3] = max(min(v1, v2), min(max(v1, v2), global1[2]));
}
