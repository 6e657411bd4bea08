// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> global1: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let v1 = global1[0];
  global1[1] = (vec3<u32>(v1) + vec3<u32>(1u)).z;
}
