// Translated from SPIR-V by spirv-weave.

struct global4_block {
  member0: array<u32, 4>,
}

@group(0) @binding(0) var<storage, read_write> global4: global4_block;

fn runtime_u32(value: u32) -> u32 { return value; }

@compute @workgroup_size(1)
fn main() {
  if global4.member0[0] == 9u {
    let v20 = 9u;
    global4.member0[runtime_u32(v20)] = 0u;
  }
}
