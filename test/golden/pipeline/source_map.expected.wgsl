// Translated from SPIR-V by spirv-weave.

var<workgroup> shared_cell: u32;

fn runtime_u32(value: u32) -> u32 { return value; }

@compute @workgroup_size(1)
fn main() {
  let v1 = runtime_u32(3u) + 3u;
  shared_cell = shared_cell * v1;
}
