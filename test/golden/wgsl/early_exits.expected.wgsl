// Translated from SPIR-V by spirv-weave.

struct Data {
  at: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(1)
fn main() {
  let v17 = data.at[0];
  if v17 >= 2u {
    return;
  }
  if v17 == 0u {
    data.at[1] = 1u;
  } else if v17 == 1u {
    data.at[1] = 2u;
  }
}
