// Translated from SPIR-V by spirv-weave.

struct global4_block {
  member0: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> global4: global4_block;

@compute @workgroup_size(1)
fn main() {
  let v20 = global4.member0[0];
  global4.member0[1] = (vec3<u32>(v20) + vec3<u32>(1u)).z;
}
