// Translated from SPIR-V by spirv-weave.

@group(0) @binding(0) var<storage, read_write> global1: array<u32, 4>;

fn runtime_u32(value: u32) -> u32 { return value; }

@compute @workgroup_size(1)
fn main() {
  if global1[0] == 9u {
    let v1 = 9u;
    global1[runtime_u32(v1)] = 0u;
  }
}
